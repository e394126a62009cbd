"""A mark is a proof: held here to a search with no pruning, and to the ordinary rules."""

import json
import random
from functools import cache

import pytest

from cardlog.engine import Status, deal, expand, legal_moves, play, status
from cardlog.engine.board import unordered
from cardlog.replays import (
    Library,
    Verdict,
    audit,
    before_losing_move,
    bundled_games,
    import_games,
    move_verdicts,
    practice,
    puzzles,
    read_game,
    review,
    solve,
    stats,
)
from support import ROOT, WINS, rows, send, win

LOSS = bundled_games()["doublet-cell-loss"]


def can_win(board):
    """By trying every legal move, until all positions have been seen."""
    seen, waiting = {unordered(board)}, [board]
    while waiting:
        if status(board := waiting.pop()) is Status.WON:
            return True
        for move in sorted(legal_moves(board), key=lambda move: move.target == "h"):
            if (key := unordered(after := play(board, move))) not in seen:
                seen.add(key)
                waiting.append(after)
    return False


def singles(board, moves):
    count = 0
    for move in moves:
        count, board = count + len(expand(board, move)), play(board, move)
    return count


def check_better_lines(found):
    for mistake in found.mistakes:
        before, after = (found.position.seek(at) for at in (mistake.first - 1, mistake.last))
        reached = play(before.board, *mistake.better)
        if mistake.mark == "losing":
            assert status(reached) is Status.WON
        else:
            played = singles(before.board, after.moves[before.at :])
            assert reached == after.board
            assert played - singles(before.board, mistake.better) == mistake.saved > 0


@pytest.mark.parametrize("seed", range(4))
def test_doublet_cell_reviews_agree_with_an_exhaustive_search_at_every_move(library, seed):
    chance, (number, moves) = random.Random(seed), win("doublet-cell")
    game = library.new("doublet-cell", number)
    game.move(*moves[: chance.randrange(16)])
    for _ in range(12):
        if choices := list(legal_moves(game.board)):
            game.move(chance.choice(choices))
    found = review(game.position())
    # A win from one position is a win from all before it, and a proven loss lasts.
    last = found.analysis.last_winnable
    assert status(play(game.position(at=last).board, *found.analysis.rescue)) is Status.WON
    assert last == game.position().at or not can_win(game.position(at=last + 1).board)
    truth = [at <= last for at in range(game.position().at + 1)]
    assert [found.verdict(at) is Verdict.WINNABLE for at in range(len(truth))] == truth
    losing = [at for at in range(1, len(truth)) if truth[at - 1] and not truth[at]]
    assert [one.first for one in found.mistakes if one.mark == "losing"] == losing
    check_better_lines(found)


@pytest.mark.parametrize("row", WINS[::3], ids=lambda row: row["variant"])
def test_every_better_line_reaches_what_it_promises(library, row):
    end = library.new(row["variant"], row["deal"]).move(row["moves"]).position
    told = []
    found = review(end, progress=told.append)
    check_better_lines(found)
    assert (found.verdict(1), bool(told)) == (Verdict.WINNABLE, True)
    found.save()
    assert [step.at for step in end.game.position().steps() if step.mark] == [
        at for at in range(end.at + 1) if found.mistake(at)
    ]


def test_going_round_in_a_circle_is_wasted(library):
    found = review(library.new("freecell", 1).move("1a ab bc ca 2b").position)
    assert (found.wasted, [one.mark for one in found.mistakes]) == (3, ["wasted"])


def test_the_verdict_of_each_move_is_exact():
    board = read_game(LOSS).position(at=24).board
    found = move_verdicts(board)
    assert list(found) == list(legal_moves(board))
    assert found == {move: solve(play(board, move)).verdict for move in found}
    assert set(move_verdicts(deal("doublet-cell", 1)).values()) == {Verdict.UNWINNABLE}


def test_saved_marks_show_everywhere_travel_and_change_no_result(cli, library):
    import_games(library, LOSS, name="lost")
    with Library(":memory:") as friend:
        send(library.game(), friend)
        friend.game().note("diverged")
        before = stats(library.games())
        assert cli("review --save").status == 0
        events = rows(library.path)
        assert (cli("review --save").status, rows(library.path)) == (0, events)
        send(library.game(), friend)
        assert friend.game().position("main", 25).mark == "losing"
        assert friend.game().position("rescue").status is Status.WON
    assert stats(library.games()) == before
    assert "@25 ?? losing" in cli("tree").out
    assert "25. 8c  8♦ from pile 8 to cell c  ?? losing" in cli("replay").out
    cli("export -o page.html")
    assert '[25,24,"losing"]' in (library.path.parent / "page.html").read_text()
    assert [one.verdict for one in audit(library.path.parent / "page.html")] == ["legal"]


def test_the_fields_of_a_review(cli, library):
    import_games(library, LOSS)
    found = cli("review --json").json
    assert [one["verdict"] for one in found] == ["winnable"] * 24 + ["unwinnable"] * 5
    assert [(one["at"], one["mark"], len(one["better"])) for one in found if one["mark"]] == [
        (25, "losing", 41)
    ]
    assert cli("review --all --json").json == found
    assert {one["verdict"] for one in cli("moves @24 --verdicts --json").json} == {
        "winnable",
        "unwinnable",
    }
    assert cli("analyze --save --json").json[0]["saved"] == "rescue"
    assert cli("show @25 --json").json[0]["mark"] == "losing"
    assert cli(f"review {LOSS} --save").status == 2


@cache
def hasty():
    lines = (ROOT / "benchmarks" / "hasty.jsonl").read_text().splitlines()
    return next(row for row in map(json.loads, lines) if row["dead_end"])


def test_a_dead_end_is_announced(cli):
    moves = " ".join(f"{source}-{target}v{count:x}" for source, target, count in hasty()["moves"])
    assert not cli(f"new bakers-two-deck --deal {hasty()['deal']} --json").json[0]["dead_end"]
    assert "Dead end" in cli(f"move {moves}").out
    assert cli("show --json").json[0].items() >= {"status": "playing", "dead_end": True}.items()


def test_practice_finds_your_own_losing_moves_and_stores_nothing(cli, library):
    lost = read_game(LOSS)
    for player in ("north", "south"):
        library.whoami(player)
        library.new("doublet-cell", lost.start.deal, name=player).move(*lost.position().moves)
    library.new("doublet-cell", lost.start.deal, name="fresh")
    events = rows(library.path)
    [puzzle] = puzzles(library)
    assert (puzzle.ref, before_losing_move(puzzle)) == ("south:main@24", None)
    attempt = practice(puzzle)
    assert (attempt.board, attempt.length) == (puzzle.board, 24)
    attempt.game.move(lost.position(at=25).move)
    assert [
        one["name"] for one in cli("practice --json").json + cli("practice north --json").json
    ] == ["south", "north"]
    assert (cli("practice").status, rows(library.path)) == (2, events)
    import_games(library, LOSS, name="unsigned")
    assert [one.game.name for one in puzzles(library)] == ["unsigned", "south"]


def test_the_kernel_can_be_forced(cli, monkeypatch):
    cli("new doublet-cell --deal 2217")
    monkeypatch.setenv("CARDLOG_KERNEL", "python")
    assert cli("solve --json").json[0]["kernel"] == "python"
    monkeypatch.setenv("CARDLOG_KERNEL", "steam")
    assert cli("solve").status == 2


@pytest.mark.parametrize("cells", [1, 2, 3])
def test_doublet_cell_always_deals_with_few_cells(cli, cells):
    assert cli(f"new doublet-cell --cells {cells}").status == 0
    assert cli("solve --json").json[0]["verdict"] == "winnable"


@pytest.mark.parametrize("command", ["solve", "analyze", "review"])
def test_saving_into_a_file_is_refused_before_any_search(cli, command, monkeypatch):
    monkeypatch.setattr(f"cardlog.replays.{command}", lambda *_, **__: pytest.fail("searched"))
    refused = cli(f"{command} {LOSS} --save")
    assert refused.status and "import" in refused.err
