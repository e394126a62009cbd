"""Ranking a competition: what counts, for whom, and for how much."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlog.engine import (
    InputError,
    Move,
    Place,
    deal,
    decide,
    expand,
    legal_moves,
    play,
    write_move,
)
from cardlog.engine.board import unordered
from cardlog.replays import Library, audit, bundled_games, diff, export, rank, read_game
from cardlog.replays.games.fingerprint import fingerprint
from support import TESTS, WINS, layout, send, session

CASES = TESTS / "cases"
(DEAL, WIN), (OTHER_DEAL, OTHER_WIN) = [
    (row["deal"], row["moves"].split()) for row in WINS if row["variant"] == "freecell"
][:2]
CONDITIONS = f"--variant freecell --deal {DEAL}"


def detour(moves):
    """The same win, one move longer: its first card for a cell goes there through cell d."""
    at = next(n for n, move in enumerate(moves) if move.endswith("a"))
    return [*moves[:at], moves[at][:-1] + "d", "da", *moves[at + 1 :]]


def swapped(moves):
    """The same line, with cells a and b exchanged."""
    return renamed(moves, "ab", "ba")


def renamed(moves, old, new):
    parts = (move.partition("v") for move in moves)
    return [places.translate(str.maketrans(old, new)) + v + count for places, v, count in parts]


def judged(board, words):
    moves = []
    for word in words:
        moves.append(decide(board, word))
        board = play(board, word)
    return moves


def singly(words, number=DEAL):
    """The same line, with each run written out as single moves."""
    board, written = deal("freecell", number), []
    for move in judged(board, words):
        for single in expand(board, move):
            written.append(write_move(board, single))
            board = play(board, single)
    return written


LONGER, SINGLES = detour(WIN), len(singly(WIN))


def record(moves, player=None, number=DEAL, variant="FreeCell", **more):
    headers = {"Variant": variant, "Deal": number, "Player": player, **more}
    top = "".join(f"{key}: {value}\n" for key, value in headers.items() if value is not None)
    rows = (" ".join(moves[at : at + 15]) for at in range(0, len(moves), 15))
    return top + "\n" + "\n".join(rows) + "\n"


class Folder:
    def __init__(self, path):
        self.path = path

    def __setitem__(self, name, text):
        (file := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())

    def rank(self, variant="freecell", deals=(DEAL,), **conditions):
        return rank(self.path, variant=variant, deals=deals, **conditions)

    def entries(self, **conditions):
        found = (entry for row in self.rank(**conditions) for entry in row.entries)
        return {Path(entry.source).name: entry for entry in found}

    def table(self, **conditions):
        return [(row.rank, row.player, row.wins, row.moves) for row in self.rank(**conditions)]

    def only(self, **conditions):
        [entry] = self.entries(**conditions).values()
        return entry


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Folder(Path("entries"))


@pytest.fixture
def club(folder):
    quoted = "".join(f"> {row}\n" for row in record(detour(swapped(LONGER)), "west").splitlines())
    folder["win.txt"] = record(LONGER, "north")
    folder["shorter.txt"] = record(WIN, "south")
    folder["copy.txt"] = record(swapped(LONGER), "east")
    folder["illegal.txt"] = record([*WIN[:5], "1h", *WIN[5:]], "north-east")
    folder["deal.txt"] = record(OTHER_WIN, "south-east", OTHER_DEAL)
    folder["cells.txt"] = record(WIN, "south-west", Cells=6)
    folder["mail.txt"] = f"Here is mine again.\n\nOn Monday, west wrote:\n{quoted}"
    return folder


@pytest.fixture
def hand_out():
    """Each call gives a player's own copy of one log, which the club started."""
    libraries = [Library(":memory:", player="club")]
    original = libraries[0].new("freecell", DEAL)

    def to(player):
        libraries.append(library := Library(":memory:", player=player))
        send(original, library)
        return library

    to.original = original
    yield to
    for library in libraries:
        library.close()


def test_a_clubs_folder(club):
    assert club.table() == [
        (1, "south", 1, SINGLES),
        (2, "east", 1, SINGLES + 1),
        (2, "north", 1, SINGLES + 1),
        (4, "west", 1, SINGLES + 2),
        (5, "north-east", 0, 0),
        (5, "south-east", 0, 0),
        (5, "south-west", 0, 0),
    ]
    assert {name: (one.refused, one.same_as) for name, one in club.entries().items()} == {
        "win.txt": (None, ("entries/copy.txt",)),
        "shorter.txt": (None, ()),
        "copy.txt": (None, ("entries/win.txt",)),
        "illegal.txt": ("illegal", ()),
        "deal.txt": ("wrong-deal", ()),
        "cells.txt": ("wrong-rules", ()),
        "mail.txt": (None, ()),
    }


@pytest.mark.filterwarnings("ignore:.*holds no game")
def test_a_plain_record_is_judged_as_its_log_would_be(club, monkeypatch):
    def ranked():
        files = [*CASES.glob("saves/*.*"), *CASES.glob("notations/*.txt")]
        targets = ["entries", *bundled_games().values(), *files]
        return rank(*targets, variant="freecell", deals=[DEAL])

    quickly = ranked()
    monkeypatch.setattr("cardlog.replays.competitions.entries._plain_record", lambda report: None)
    assert ranked() == quickly


def test_what_an_organiser_sees(cli, club, transcript, tmp_path):
    lines = [
        f"rank entries {CONDITIONS} {how}" for how in ("", "--format markdown", "--format csv")
    ]
    assert session(cli, *lines, f"rank entries {CONDITIONS} --json") == transcript
    assert [file.name for file in tmp_path.iterdir()] == ["entries"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"rank entires {CONDITIONS}", "entires: "),
        (f"rank entries/lost.txt {CONDITIONS}", "no such file or folder"),
        (f"rank empty {CONDITIONS}", "the folder holds no files"),
        (f"rank entries/win.txt#2 {CONDITIONS}", "has no game 2"),
        ("rank entries --variant freecell", "--deal"),
        ("rank entries --deal 1", "--variant"),
        ("rank entries --variant frecell --deal 1", "Did you mean freecell?"),
        ("rank entries --variant freecell --deal 0", "there is no deal 0"),
        (f"rank entries {CONDITIONS} --cells 13", "13 cells"),
        (f"rank entries {CONDITIONS} --rule runs=long", "runs cannot be"),
        (f"rank entries {CONDITIONS} --format html", "markdown or csv"),
        (f"rank entries {CONDITIONS} --format csv --json", "only one"),
    ],
)
def test_a_mistake_in_the_command_makes_no_table(cli, club, line, said):
    Path("empty").mkdir()
    ran = cli(line)
    assert (ran.status, ran.out, said in ran.err) == (2, "", True), ran


def test_the_library_needs_a_target_and_a_deal(club):
    with pytest.raises(InputError, match="nothing to rank"):
        rank(variant="freecell", deals=[1])
    with pytest.raises(InputError, match="needs a deal"):
        club.rank(deals=[])


def test_an_audit_refuses_another_deal(cli, club):
    ran = cli(f"audit entries/deal.txt --deal {DEAL}")
    assert ran.status == 2
    assert f"the game is deal {OTHER_DEAL}, not deal {DEAL}" in ran.out


def test_standard_input_stored_games_and_a_file_named_twice(cli, club, library):
    library.new("freecell", DEAL, name="mine").move(*WIN)
    ran = cli(
        f"rank - mine entries/win.txt entries/win.txt {CONDITIONS} --json",
        record(WIN, "west").encode(),
    )
    sources = {row["player"]: [one["source"] for one in row["entries"]] for row in ran.json}
    assert sources == {"mine": ["mine"], "west": ["-"], "north": ["entries/win.txt"]}


def test_a_file_named_in_two_ways_is_no_copy_of_itself(folder):
    folder["north.txt"] = record(WIN)
    ways = ("entries", "./entries/north.txt", Path("entries").absolute())
    [row] = rank(*ways, variant="freecell", deals=[DEAL])
    assert [(one.source, one.same_as) for one in row.entries] == [("entries/north.txt", ())]


def test_a_stored_games_name_has_no_extension(library):
    names = ["club.north", "club.south"]
    for name in names:
        library.new("freecell", DEAL, name=name).move(*WIN)
    rows = rank(*names, variant="freecell", deals=[DEAL], library=library)
    assert [row.player for row in rows] == names


def test_only_the_warnings_that_the_conditions_answer_are_left_out(folder):
    folder["north.txt"] = record(WIN, Cells=6, Rules="runs=free", Weather="fine")
    conditions = {"deals": [OTHER_DEAL, DEAL], "cells": 6, "house_rules": {"runs": "free"}}
    entry = folder.only(**conditions)
    assert (entry.refused, ["unknown header" in text for text in entry.warnings]) == (None, [True])


def test_more_deals_beat_fewer_moves_and_only_a_deals_best_win_counts(folder):
    games = [record(LONGER, "north"), record(WIN, "north"), record(WIN[:3], "north")]
    folder["north.txt"] = "\n".join([*games, record(OTHER_WIN, "north", OTHER_DEAL)])
    folder["south.txt"] = record(WIN, "south") + "\n" + record(WIN, "south")
    folder["west.txt"] = record(WIN[:1], "west")
    both = SINGLES + len(singly(OTHER_WIN, OTHER_DEAL))
    assert folder.table(deals=[DEAL, OTHER_DEAL, DEAL]) == [
        (1, "north", 2, both),
        (2, "south", 1, SINGLES),
        (3, "west", 0, 0),
    ]
    unfinished = folder.entries()["west.txt"]
    assert (unfinished.result, unfinished.moves, unfinished.refused) == ("playing", 1, None)


def test_an_entry_with_no_name_takes_its_files(folder):
    folder["north.txt"] = record(WIN) + "\n" + record(LONGER)
    folder["more/x.txt"] = record(WIN[:2], "north")
    folder["photo.txt"] = "\x89PNG\r\n\x1a\n\0\0"
    north, photo = folder.rank()
    assert (north.player, [one.named for one in north.entries]) == ("north", [False, False, True])
    assert [one.warnings for one in north.entries] == [()] * 3
    assert (photo.player, photo.entries[0].refused) == ("photo", "unreadable")


def test_nameless_files_of_one_name_in_two_folders_are_two_players(folder):
    folder["north/game.txt"], folder["south/game.txt"] = record(WIN), record(LONGER)
    rows = [(row.player, row.wins) for row in folder.rank()]
    assert rows == [("entries/north/game", 1), ("entries/south/game", 1)]


def test_bare_moves_are_read_under_the_conditions_as_the_deal_that_fits(folder):
    baker = next(row for row in WINS if row["variant"] == "bakers-game")
    folder["won.txt"] = baker["moves"]
    folder["begun.txt"] = " ".join(baker["moves"].split()[:30])
    folder["slip.txt"] = " ".join([*baker["moves"].split()[:30], "11"])
    found = folder.entries(variant="bakers-game", deals=[900, baker["deal"], 901])
    assert {name: (one.deal, one.result, one.refused) for name, one in found.items()} == {
        "won.txt": (baker["deal"], "won", None),
        "begun.txt": (baker["deal"], "playing", None),
        "slip.txt": (baker["deal"], None, "illegal"),
    }
    assert found["slip.txt"].reason.startswith(f"deal {baker['deal']}, move 31, line 1")


@pytest.mark.parametrize(
    ("headers", "conditions", "refused"),
    [
        ({"Cells": 6}, {"cells": 6}, None),
        ({}, {"cells": 6}, None),
        ({"Cells": 4}, {"cells": 6}, "wrong-rules"),
        ({}, {"cells": 1}, "wrong-rules"),
        ({"variant": None}, {"cells": 1}, "illegal"),
        ({}, {"variant": "bakers-game"}, "wrong-rules"),
        ({}, {"variant": "eight-off", "cells": 7}, "wrong-rules"),
        ({"Rules": "runs=free"}, {}, "wrong-rules"),
        ({"Rules": "runs=free"}, {"house_rules": {"runs": "free"}}, None),
        ({}, {"house_rules": {"build": "never"}}, "wrong-rules"),
        ({}, {"cells": 4, "house_rules": {"runs": "limited"}}, None),
    ],
)
def test_the_rules_are_conditions(folder, headers, conditions, refused):
    folder["north.txt"] = record(WIN, **headers)
    entry = folder.only(**conditions)
    assert (entry.refused, entry.warnings, bool(entry.reason)) == (refused, (), bool(refused))


def test_the_cards_say_which_deal_it_is(folder, library):
    def board(piles):
        return "".join(f": {' '.join(pile)}\n" for pile in piles)

    start, mirrored = deal("freecell", DEAL), renamed(WIN, "12345678", "87654321")
    folder["same.txt"] = board(start.piles) + record(WIN, number=None, variant=None)
    folder["mirrored.txt"] = board(start.piles[::-1]) + record(mirrored, number=None, variant=None)
    folder["other.txt"] = board(deal("freecell", 900).piles)
    midway = export(library.new("freecell", DEAL).move(*WIN[:20]).position, "board")
    folder["midway.txt"] = midway + record(WIN[20:], number=None, variant=None)
    found = folder.entries(deals=[OTHER_DEAL, DEAL])
    assert {name: (one.deal, one.refused) for name, one in found.items()} == {
        "same.txt": (DEAL, None),
        "mirrored.txt": (DEAL, None),
        "other.txt": (None, "wrong-deal"),
        "midway.txt": (None, "wrong-deal"),
    }
    assert found["same.txt"].same_as == ("entries/mirrored.txt",)
    assert (found["midway.txt"].result, "mid-way" in found["midway.txt"].reason) == ("won", True)


def test_notation_changes_nothing(folder, library):
    game = library.new("freecell", DEAL)
    game.move(*WIN)
    for format in ("log", "html", "text", "reply"):
        folder[format] = export(game, format)
    folder["singles"] = record(swapped(singly(WIN)))
    assert len(WIN) < SINGLES
    assert {(one.moves, len(one.same_as)) for one in folder.entries().values()} == {(SINGLES, 4)}


def test_moves_that_were_left_out_count_and_their_order_is_nobodys(folder):
    saved = read_game(CASES / "notations" / "macroxue.txt", 1)
    folder["short.sol"] = export(saved, "standard").replace(" (solver from move 1)", "")
    game = read_game(folder.path / "short.sol")
    words = [step.notation for step in game.position().steps(1)]
    assert sum(step.auto for step in game.position().steps()) > 10
    folder["whole.txt"] = record(words, number=game.start.deal)
    folder["reordered.txt"] = record([*words[:-2], words[-1], words[-2]], number=game.start.deal)
    found = folder.entries(deals=[game.start.deal])
    assert {one.moves for one in found.values()} == {len(singly(words, game.start.deal))}
    assert found["short.sol"].same_as == ("entries/reordered.txt", "entries/whole.txt")
    assert found["whole.txt"].same_as == ("entries/short.sol",)


def test_automatic_moves_on_another_line_do_not_make_a_copy(folder, library):
    game, reordered = library.new("freecell", DEAL), [*WIN[:-2], WIN[-1], WIN[-2]]
    for move in LONGER:
        if game.move(move, auto=True).count > 1:
            break
    assert game.position().auto
    won = game.move(*WIN, at=0).position
    assert not any(step.auto for step in won.steps())
    folder["north.cardlog"], folder["south.txt"] = export(game), record(reordered)
    assert not diff(won, read_game(folder.path / "south.txt").position()).same_line
    assert [(one.result, one.same_as) for one in folder.entries().values()] == [("won", ())] * 2


def test_a_free_run_with_no_room_is_no_cheaper_than_one_with_room():
    def cost(cells):
        board = layout("freecell", "9S 8H 7S | TH", cells)
        run = Move(Place("1"), Place("2"), board.piles[0])
        return fingerprint(board, [run], False).singles

    assert cost("- -") == cost("KS KH") == 5


@given(st.sampled_from(WINS), st.data())
def test_lines_are_the_same_just_when_their_boards_are_at_every_step(row, data):
    words = row["moves"].split()
    board = play(deal(row["variant"], row["deal"]), *words[: data.draw(st.integers(0, len(words)))])
    moves = list(legal_moves(board))

    def boards(move):
        singles = expand(board, move)
        return [unordered(play(board, *singles[: n + 1])) for n in range(len(singles))]

    seen = [(move, boards(move), fingerprint(board, [move], False)) for move in moves[:40]]
    for move, ours, one in seen:
        for _, theirs, other in seen:
            if one.same_as(other):
                assert ours == theirs
            elif ours != [unordered(board)]:  # not a mere change of cell or of empty pile
                assert ours != theirs, move


def test_copies_of_a_handed_out_log_are_each_by_whoever_moved(folder, hand_out):
    north, south, nameless, idle = (hand_out(name).game() for name in ("north", "south", None, "x"))
    north.move(*LONGER)
    south.move(*WIN)
    nameless.move(*WIN[:4])
    south.switch(south.position("main"))
    folder["1.cardlog"], folder["2.html"] = export(north), export(south, "html")
    folder["3.txt"], folder["west.cardlog"] = export(north, "reply"), export(nameless)
    folder["4.cardlog"] = export(idle)
    assert folder.table() == [
        (1, "south", 1, SINGLES),
        (2, "north", 1, SINGLES + 1),
        (3, "4", 0, 0),
        (3, "west", 0, 0),
    ]


def test_a_tampered_log_is_not_blamed_on_whoever_started_it(folder, hand_out):
    (game := hand_out("north").game()).move(*WIN)
    rows = export(game).splitlines(keepends=True)
    folder["1.cardlog"] = "".join(rows[:20] + rows[21:])
    entry = folder.only()
    assert (entry.player, entry.refused, entry.result) == ("1", "tampered", None)


def test_the_shortest_win_counts_wherever_the_game_stands(folder, library):
    game = library.new("freecell", DEAL)
    for moves in (LONGER, WIN, detour(swapped(LONGER))):
        game.move(*moves, at=0)
    game.undo(5)
    folder["north.cardlog"] = export(game)
    [row] = folder.rank()
    assert (row.wins, row.moves, row.takebacks) == (1, SINGLES, 3)


def test_the_solvers_win_is_nobodys_and_its_moves_are_hints(cli, folder, library):
    cli("whoami north")
    cli(f"new freecell --deal {DEAL}")
    cli("solve --save")
    game = library.game()
    folder["north.cardlog"] = export(game)
    assert folder.table() == [(1, "north", 0, 0)]
    assert (folder.only().named, folder.only().refused) == (True, "borrowed")
    [solved] = [game.position(line.name, line.length) for line in game.lines() if line.solver]
    game.move(solved.move, at=solved.seek(solved.at - 1))
    folder["north.cardlog"] = export(game)
    [row] = folder.rank()
    [entry] = row.entries
    assert (row.wins, entry.result, entry.refused, entry.hints) == (0, "won", "borrowed", solved.at)


def test_another_players_win_in_a_log_is_not_the_senders(folder, hand_out):
    hand_out.original.move(*WIN)
    tried, finished = hand_out("north").game(), hand_out("south").game()
    tried.move(*LONGER[:30], at=0)
    finished.move(WIN[-1], at=len(WIN) - 1)
    folder["1.cardlog"], folder["2.cardlog"] = export(tried), export(finished)
    found = {row.player: [(e.result, e.refused) for e in row.entries] for row in folder.rank()}
    assert found == {
        "club": [("won", None)],
        "north": [("playing", None)],
        "south": [("won", "borrowed")],
    }


def test_a_win_stays_ranked_after_a_friend_tries_one_move(folder, hand_out):
    north, south = hand_out("north"), hand_out("south")
    north.game().move(*WIN)
    send(north.game(), south)
    south.game().move("8d", at=0)
    send(south.game(), north)
    folder["north.cardlog"] = export(north.game())
    assert folder.table() == [(1, "north", 1, SINGLES), (2, "south", 0, 0)]


def test_five_wins_in_one_game_are_five_entries(folder, hand_out):
    hub = hand_out("club")
    for name in "abcde":
        (game := hand_out(name).game()).move(*WIN)
        send(game, hub)
    folder["all.cardlog"] = export(hub.game())
    assert folder.table() == [(1, name, 1, SINGLES) for name in "abcde"]


def test_an_unaided_win_comes_before_a_shorter_one_with_help(folder, hand_out):
    north, south = hand_out("north").game(), hand_out("south").game()
    north.move(*LONGER)
    south.take_verdicts()
    south.move(*WIN)
    folder["1.cardlog"], folder["2.cardlog"] = export(north), export(south)
    rows = [(row.rank, row.player, row.wins, row.unaided, row.hints) for row in folder.rank()]
    assert rows == [(1, "north", 1, 1, 0), (2, "south", 1, 0, 1)]


def test_names_that_differ_in_case_or_spacing_are_one_player(folder):
    folder["1.txt"], folder["2.txt"] = record(WIN, "North Star"), record(WIN[:3], "north  star")
    folder["3.txt"] = record(WIN[:3], "NorthStar")
    assert [(row.player, len(row.entries)) for row in folder.rank()] == [("North Star", 3)]


@pytest.mark.parametrize("name", ["README.md", "README", "readme.txt", "rules.md", "logo.png"])
def test_a_file_that_is_no_game_is_named_and_is_no_player(cli, folder, name):
    folder["north.txt"], folder[name] = record(WIN), "# Week 1\n\nSend your games by Friday.\n"
    ran = cli(f"rank entries {CONDITIONS} --json")
    assert ([row["player"] for row in ran.json], f"{name} holds no game" in ran.err) == (
        ["north"],
        True,
    )


@pytest.mark.parametrize(("played", "credited"), [("north", "north"), (None, "south")])
def test_a_reply_whose_player_was_edited_is_one_persons_to_audit_and_rank(
    folder, hand_out, played, credited
):
    (game := hand_out(played).game()).move(*WIN)
    reply = export(game, "reply").replace("Player: north\n", "")
    folder["1.txt"] = reply.replace("Result:", "Player: south\nResult:")
    [report] = audit(folder.path)
    assert (report.player, folder.table()) == (credited, [(1, credited, 1, SINGLES)])


def test_each_person_who_moved_in_a_log_has_an_entry(folder, hand_out):
    north, south = hand_out("north"), hand_out("south")
    north.game().move(*LONGER)
    south.game().move(*WIN)
    send(south.game(), north)
    folder["1.cardlog"] = export(north.game())
    assert folder.table() == [(1, "south", 1, SINGLES), (2, "north", 1, SINGLES + 1)]


def test_saved_games_mail_and_solvers_output(folder):
    folder.path.mkdir()
    saves = ("freecell-ms617-won", "freecell-off-foundation", "bakers-ms24-won")
    for name in saves:
        shutil.copy(CASES / "saves" / f"pysol-{name}.pso", folder.path / name)
    found = folder.entries(deals=[617])
    assert [found[name].refused for name in saves] == [None, "wrong-rules", "wrong-rules"]
    assert (found[saves[0]].result, "from-home=yes" in found[saves[1]].reason) == ("won", True)
    [row] = rank(CASES / "saves" / "kpat-bakers-two-deck-1.kpat", variant="freecell", deals=[1])
    assert row.entries[0].refused == "wrong-rules"
    for name, by_solver in (("mail-attached.eml", False), ("macroxue.txt", True)):
        report, *_ = audit(CASES / "notations" / name)
        [row] = rank(report.source, variant=report.variant, deals=[report.deal])
        assert (row.wins, row.entries[0].refused) == ((0, "borrowed") if by_solver else (1, None))


NAMES = ["=1+1", "+north", "-south", "@east", "a|b *c* [d](e) <i>", "x" * 100, "北" * 50]


def test_names_stay_text(cli, folder):
    for number, name in enumerate(NAMES):
        folder[f"{number}.txt"] = record(WIN, name)
    folder["\t=\x1b[2J\r.txt"] = record(WIN)
    shown, markdown, table, as_json = (
        cli(f"rank entries {CONDITIONS} {how}").out
        for how in ("", "--format markdown", "--format csv", "--json")
    )
    assert "\x1b" not in shown + markdown + as_json
    assert max(len(row) + row.count("北") for row in shown.splitlines()) <= 80
    assert r"| a\|b \*c\* \[d\](e) \<i\> |" in markdown
    _, *rows = csv.reader(io.StringIO(table, newline=""))
    names = [json.loads(row)["player"] for row in as_json.splitlines()]
    assert set(NAMES) < set(names)
    assert [row[1].removeprefix("'") for row in rows] == names
    assert [cell for row in rows for cell in row if cell[0] in "=+-@\t\r"] == []


def test_diff_knows_a_copy_and_two_different_wins(cli, folder):
    for name, moves in (("win", WIN), ("copy", swapped(singly(WIN))), ("longer", LONGER)):
        folder[name] = record(moves)
    cli("import entries/win")
    cli("solve @0 --save")

    def compared(other):
        line = f"diff entries/win {other}"
        [found] = cli(f"{line} --json").json
        return found["same_line"], bool(found["meeting"]), cli(line).out.split("\n\n")[-1].strip()

    same = "They are the same line, up to which cell or empty pile was used."
    assert compared("entries/copy") == (True, True, same)
    assert compared("entries/win") == (True, False, "The positions are the same.")
    assert compared(":solution@end") == (False, False, "Both are won, by different lines.")
    same_line, met, said = compared("entries/longer")
    assert (same_line, met, "by different lines. They last meet" in said) == (False, True, True)


def test_a_json_entry_that_is_cut_off_is_refused_under_its_files_name(tmp_path):
    (tmp_path / "east.json").write_text('{"variant": "freecell", "deal": 1, "moves": ["1a", ')
    [row] = rank(tmp_path, variant="freecell", deals=[1])
    assert (row.player, row.entries[0].refused) == ("east", "unreadable")
