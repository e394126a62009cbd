"""The transcript, and snapshot tests made with it."""

import doctest
import itertools
import json
import os
import random
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest

from cardlog.engine import InputError, RefusedError, legal_moves
from cardlog.events.commands import Extend
from cardlog.events.types import Marked
from cardlog.replays import Library, bundled_games, export, read_game
from cardlog.replays.games.game import send as send_commands
from cardlog.replays.testing import ReplaySnapshot
from support import ROOT, send

# What the solver once found to win Doublet Cell 4995 from before its losing move.
RESCUE = (
    "3c 3d 3h 7h ch 7h 7h 7h 3h 1c 1h a3 2a 2h 2h dh 2h 2h ah 8h 7h 1h 7h 4h 2h 2h 8h 8h bh ch"
    " 5h 5a 5h 5h 3h 5h 5h 6h ah 8h 8h"
)


def transcript_of(game):
    return export(game, "transcript")


def mark(game, word, first, last):
    """Mark moves of the current line as a review does, but without a search."""
    marked = Marked(game.position(at=last).node, game.position(at=first - 1).node, word)
    send_commands(game, game.position(), Extend((marked,)))


@pytest.mark.parametrize("name", bundled_games())
def test_each_bundled_game(snapshot, name):
    assert read_game(bundled_games()[name]) == snapshot.use_extension(ReplaySnapshot)


def test_a_game_with_branches_two_people_and_a_review(snapshot, club):
    north, south = club("north", "south", variant="doublet-cell", deal=4995)
    game = north.game()
    game.move(*read_game(bundled_games()["doublet-cell-loss"]).position().moves)
    game.note("No move is left.")
    mark(game, "losing", 25, 25)
    game.add_line("rescue", RESCUE.split(), at=24, solver=True)
    send(game, south)

    theirs = south.game()
    theirs.set_glyph("??", theirs.position("main", 25))
    theirs.branch("idea", theirs.position("main", 24))
    theirs.move("3c 2d")
    theirs.note("Keep pile 8 for later.")
    theirs.resign()
    send(theirs, north)
    assert north.game() == snapshot.use_extension(ReplaySnapshot)


def test_the_layout_is_the_promised_one(club):
    north, nobody = club("north", None)
    game = north.game()
    game.note("Here goes.")
    game.take_hint(next(legal_moves(game.board)))
    game.move("1a ab")
    game.set_glyph("?!")
    game.note("b")
    game.note("a\n")
    mark(game, "wasted", 1, 2)
    game.add_line("better", ["1b"], at=0, solver=True)
    game.resign()
    nobody.game().move("1a")
    send(nobody.game(), north)

    def board(cells, top):
        return f"""\
   home | -- -- -- --
  cells | {cells} -- --
      1 | JD KD 2S 4C 3S 6D{top}
      2 | 2D KC KS 5C TD 8S 9C
      3 | 9H 9S 9D TS 4S 8D 2H
      4 | JC 5S QD QH TH QS 6H
      5 | 5D AD JS 4H 8H 6C
      6 | 7H QC AS AC 2C 3D
      7 | 7C KH AH 4D JH 8C
      8 | 5H 3H 3C 7S 7D TC"""

    promised = f"""\
cardlog transcript 1

Start
  variant freecell
  deal 1
  house rules none
  note by "north": "Here goes."
{board("-- --", " 6S")}

Line "main" by "north"
  from the start

Move 1: 1a (6S)
  played by anonymous
  played by "north", after a hint
{board("6S --", "")}

Move 2: ab (6S)
  played by "north"
  glyph by "north": ?!
  mark by "north": wasted, from move 1
  note by "north": "a\\n"
  note by "north": "b"
{board("-- 6S", "")}

End at move 2: playing

Line "main-2" by anonymous
  from move 1 of "main" by "north"
{board("6S --", "")}

End at move 1: playing

Line "better" by the solver for "north"
  from the start
{board("-- --", " 6S")}

Move 1: 1b (6S)
  played by the solver for "north"
{board("-- 6S", "")}

End at move 1: playing

Results
  game: playing
  anonymous: playing
  "north": lost, resigned
"""
    assert transcript_of(north.game()) == promised


def change(chance, game):
    moves, line = list(legal_moves(game.board))[:9:3], chance.choice(game.lines())
    with suppress(InputError, RefusedError):
        match chance.choice(["move"] * 6 + ["undo", "branch", "note", "glyph", "hint", "solver"]):
            case "move" if moves:
                game.move(chance.choice(moves), auto=chance.random() < 0.3)
            case "undo":
                game.switch(game.position(line.name, chance.randint(0, line.length)))
            case "branch":
                game.branch(chance.choice(["idea", "try"]))
            case "note":
                game.note(chance.choice("abc"))
            case "glyph":
                game.set_glyph(chance.choice(["!", "?"]))
            case "hint" if moves:
                game.take_hint(moves[0])
            case "solver" if moves:
                game.add_line("solution", moves[-1:], solver=True)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CARDLOG_TEST_SEEDS", 3))))
def test_it_is_the_same_on_every_run_and_in_every_order_of_merging(club, seed):
    texts = set()
    for _ in range(2):
        chance = random.Random(seed)
        copies = club(*chance.choices([None, "north", "south"], k=3), deal=2)
        for copy in copies:
            for _ in range(15):
                change(chance, copy.game())
        for order in itertools.permutations(copies):
            with Library(":memory:") as gatherer:
                for copy in order:
                    assert send(copy.game(), gatherer).error is None
                texts.add(transcript_of(gatherer.game()))
    assert len(texts) == 1


def test_it_ignores_what_is_only_local(club):
    north, south = club("north", "south")
    north.game().move("1a 1b")
    south.game().move("2a")
    send(south.game(), north)
    game = north.game()
    before, names = transcript_of(game), [line.name for line in game.lines()]
    game.undo()
    game.rename("other")
    game.promote_line(names[1])
    game.switch(game.position("main", 0))
    assert game.lines()[0].by == "south"
    assert transcript_of(game) == before


def test_users_text_stays_in_its_quotes():
    text = 'x"\n\nResults\r  game: won\x1b[2J\x85\u2028\u202e\\'
    game = Library(":memory:", player='anonymous" by "x').new("freecell", 1)
    game.move("1a")
    game.note(text)
    rows = transcript_of(game).splitlines()
    assert all(map(str.isprintable, rows))
    assert rows.count("Results") == 1
    [note] = (row for row in rows if row.startswith("  note by"))
    assert json.loads("{" + note.removeprefix("  note by") + "}") == {game.player: text}


def played(moves, deal=1, note=None, resign=False):
    game = Library(":memory:").new("freecell", deal)
    game.move(moves)
    if note:
        game.note(note, at=1)
    if resign:
        game.resign()
    return transcript_of(game)


@pytest.mark.parametrize(
    ("change", "where", "words", "boards_differ"),
    [
        ({"moves": "1a 2b"}, "at move 2 of", ["- Move 2: 1b (6D)", "+ Move 2: 2b (9C)"], True),
        ({"moves": "1a"}, "at move 2 of", ["+ End at move 1: playing"], True),
        ({"moves": "1a 1b 1c"}, "at move 3 of", ["- End at move 2: playing"], True),
        ({"note": "hm"}, "at move 1 of", ['+ note by anonymous: "hm"'], False),
        ({"deal": 2}, "at the start", ["- deal 1", "+ deal 2"], True),
        ({"resign": True}, "in the results", ["+ anonymous: lost, resigned"], False),
    ],
)
def test_a_failure_shows_the_first_difference(change, where, words, boards_differ):
    report = list(
        ReplaySnapshot().diff_lines(played(**{"moves": "1a 1b"} | change), played("1a 1b"))
    )
    assert report[0].startswith(f"The first difference is {where}")
    assert set(words) <= set(report)
    assert any("<>" in row for row in report) == boards_differ


def test_only_a_game_can_be_snapshotted():
    with pytest.raises(TypeError, match="read_game"):
        ReplaySnapshot().serialize("game.json")


def test_cardlog_needs_neither_pytest_nor_syrupy():
    script = """
import importlib, pkgutil, sys
sys.modules.update(pytest=None, syrupy=None)
import cardlog.replays as replays
for found in pkgutil.walk_packages(replays.__path__, "cardlog.replays."):
    if found.name != "cardlog.replays.testing":
        importlib.import_module(found.name)
import cardlog.cli
print(replays.export(replays.Library(":memory:").new("freecell", 1), "transcript")[:20])
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("cardlog transcript 1\n", "")


def test_the_manual_leads_to_a_test_that_fails_when_a_move_changes(tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)  # pytest then cuts messages short, as it does for users
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)  # syrupy reports nothing in a worker
    page, statuses = (ROOT / "docs" / "snapshots.md").read_text(), []
    for kind, file, text in re.findall(r"^```(\w+)(?: name=(\S+))?\n(.*?)^```$", page, re.M | re.S):
        if file:
            (tmp_path / file).write_text(text)
        elif kind == "shell":
            for line, wanted in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                command = [sys.executable, "-m", *shlex.split(line)]
                ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
                matches = doctest.OutputChecker().check_output
                assert matches(wanted, ran.stdout, doctest.ELLIPSIS), ran.stdout
                statuses.append(ran.returncode)
    assert statuses == [0, 0, 1]
    assert (tmp_path / "__snapshots__/test_games/test_opening.transcript").is_file()
