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
    exercises,
    import_games,
    move_verdicts,
    practice,
    puzzles,
    read_game,
    review,
    solve,
    stats,
)
from cardlog.replays.wording import review_summary
from support import ROOT, WINS, rows, send, win

LOSS = bundled_games()["doublet-cell-loss"]
WIN = bundled_games()["doublet-cell-win"]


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
    if losing:
        before = game.position(at=last).board
        keep = [move for move in legal_moves(before) if solve(play(before, move)).moves]
        assert list(found.analysis.why.instead) == keep


@pytest.mark.parametrize("row", WINS[::3], ids=lambda row: row["variant"])
def test_every_better_line_reaches_what_it_promises(library, row):
    end = library.new(row["variant"], row["deal"]).move(row["moves"]).position
    told = []
    found = review(end, progress=told.append)
    check_better_lines(found)
    assert (found.verdict(1), bool(told)) == (Verdict.WINNABLE, True)
    assert found.par.at_least <= found.solver_moves <= found.single_moves - found.wasted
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
    assert "@25 x losing" in cli("tree").out
    assert "25. 8c  8♦ from pile 8 to cell c  x losing" in cli("replay").out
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


def test_a_loss_is_explained_alike_by_review_analyze_and_solve(cli):
    (why,) = [row["why"] for row in cli(f"review {LOSS} --json").json if row["why"]]
    assert why["text"] == (
        "After 8♦ to a cell, at most 19 cards can go home."
        " The 6♣, 6♦, 3♥ and 9♠ can never get there."
    )
    assert (why["most_home"], why["stuck"]) == (19, ["6C", "6D", "3H", "9S"])
    assert {move["from"] for move in why["instead"]} == {"3", "4", "6"}
    assert cli(f"analyze {LOSS} --json").json[0]["why"] == why
    solved = cli(f"solve {LOSS}@25 --json").json[0]["why"]
    assert (solved["furthest"], "instead" in solved) == (why["furthest"], False)


def test_the_furthest_play_can_be_kept_once_and_stepped_through(cli, library):
    import_games(library, LOSS)
    for _ in range(2):
        assert "[ 6♣]" in cli("review --furthest --save").out
    assert [line.name for line in library.game().lines()] == ["main", "rescue", "furthest"]
    assert library.resolve(":furthest@end").board.cards_home == 19


def test_saving_a_win_keeps_one_line_without_its_waste(cli, library):
    import_games(library, WIN)
    assert "Won in 85 single moves; 11 wasted; par 69, the shortest." in cli("review --save").out
    events, (main, better) = rows(library.path), library.game().lines()
    assert (len(main.marks), better.name, better.length, better.status) == (4, "better", 74, "won")
    assert (cli("review --save").status, rows(library.path)) == (0, events)


def test_with_no_time_par_is_still_true_and_is_not_counted(library):
    row = next(row for row in WINS if row["variant"] == "bakers-two-deck")
    end = library.new(row["variant"], row["deal"]).move(row["moves"]).position
    found = review(end, stop=lambda: True)
    assert found.par.at_least < found.solver_moves == found.single_moves - found.wasted
    assert f"par {found.solver_moves}; no win is under" in review_summary(found)
    found.take()
    assert (found.over_par, library.summary().over_par) == (None, None)


def test_stats_count_par_only_for_your_own_win_from_the_deal(cli, library):
    won = read_game(WIN).position()
    library.whoami("south")
    library.new("doublet-cell", 2217, name="theirs").move(*won.moves)
    library.whoami("north")
    borrowed = library.new("doublet-cell", 2217)
    line = borrowed.add_line("solution", won.moves[:-1], solver=True)
    borrowed.move(won.move, at=borrowed.position(line, won.at - 1))
    library.new("doublet-cell", board=won.seek(80).board).move(*won.moves[80:])
    library.new("doublet-cell", 2217, name="long").move(*won.moves)
    library.new("doublet-cell", 2217, name="short").move(*solve(won.seek(0).board).moves)
    import_games(library, LOSS, mine=True)
    assert cli("stats --json").json[0]["over_par"] is None
    cli("review --all")
    over = {game.name: game.over_par for game in library.games() if game.over_par is not None}
    assert over == {"long": 16, "short": 0}
    (total,) = cli("stats --json").json
    assert (total["win_rate"], total["over_par"], total["reviewed"]) == (2 / 3, 8, 2)


@pytest.mark.parametrize(
    ("command", "at", "helps"),
    [
        ("review", 24, ["hint", None]),
        ("analyze", 24, ["hint", None]),
        ("analyze --full", 24, ["hint", "solver"]),
        ("review --json", 24, ["hint", "solver"]),
        ("solve @24 --grade", 24, [None, None]),
        ("solve @24", 24, ["solver", "solver"]),
    ],
)
def test_only_what_is_printed_counts_as_help(cli, library, command, at, helps):
    import_games(library, LOSS)
    cli(command)
    game = library.game()
    end = game.move(*solve(game.position(at=at).board).moves[:2], at=at).position
    assert [end.seek(at + 1).help, end.help] == helps


def test_practice_offers_the_costliest_waste_after_the_losing_moves(cli, library):
    import_games(library, LOSS)
    import_games(library, WIN)
    lost, *wasted = exercises(library)
    assert (lost.position.at, lost.waste) == (24, None)
    assert [(one.position.at, one.waste.saved) for one in wasted] == [
        (39, 4), (71, 3), (28, 2), (51, 2)
    ]  # fmt: skip
    assert cli("practice --json").json[1].items() >= {"at": 39, "stretch": [40, 48]}.items()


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
