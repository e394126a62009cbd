"""Time played."""

from types import SimpleNamespace

import pytest

from cardlog.engine.wording import duration
from cardlog.replays import Library, bundled_games, stats
from support import send, win

NUMBER, MOVES = win("freecell")


@pytest.fixture
def wait(monkeypatch, cli):
    now = SimpleNamespace(at=1_800_000_000)
    ticking = SimpleNamespace(time=lambda: now.at)
    monkeypatch.setattr("cardlog.events.storage.repository.time", ticking)
    return lambda seconds: setattr(now, "at", now.at + seconds)


def play(game, wait, *gaps):
    """The next move of the win after each gap."""
    for gap in gaps:
        wait(gap)
        game.move(MOVES[game.position().at])


def test_long_pauses_and_all_but_moves_are_left_out(library, wait):
    game = library.new("freecell", NUMBER)
    assert game.seconds is None
    play(game, wait, 10, 300, 301, 7)
    library.whoami("north")
    play(game := library.game(), wait, 3)
    wait(20)
    game.note("hm")
    game.add_line("solution", MOVES[5:7], solver=True)
    assert game.seconds == library.summary().seconds == 320
    library.reindex()
    assert library.summary().seconds == 320


def test_each_has_their_own_time_in_every_copy(club, wait):
    north, south = club("north", "south", deal=NUMBER)
    play(north.game(), wait, 5, 5)
    send(north.game(), south)
    assert south.summary().seconds is None
    play(south.game(), wait, 100, 30, 40)
    play(north.game(), wait, 1000, 1)
    wait(60)
    send(south.game(), north)
    send(north.game(), south)
    for copy in (north, south):
        for _ in range(2):
            times = [next(copy.games(player=name)).seconds for name in ("north", "south")]
            assert (times, next(copy.games(everyone=True)).seconds) == ([11, 70], 81)
            copy.reindex()
    assert (north.summary().seconds, south.summary().seconds) == (11, 70)


def test_a_win_stops_the_clock_and_is_counted(cli, library, wait):
    for seconds in (200, 101):
        game = library.new("freecell", NUMBER)
        game.move(*MOVES[:-1])
        wait(seconds)
        assert f"Won, after {duration(seconds)} of play." in cli(f"move {MOVES[-1]}").out
        wait(9)
        game.move("1a", at=0)
    play(library.new("freecell", NUMBER), wait, 50)
    [total] = cli("stats --json").json
    assert [total[key] for key in ("seconds", "mean_seconds", "best_seconds")] == [351, 150.5, 101]
    assert [row["seconds"] for row in cli("list --json").json] == [200, 101, 50]
    assert "3:20" in cli("list").out
    assert cli("stats").out.split()[-3:] == ["5:51", "2:30", "1:41"]


@pytest.mark.parametrize("first", ["--mine", ""])
def test_a_record_has_no_time_even_once_it_is_played_on(cli, library, wait, first):
    file = bundled_games()["doublet-cell-loss"]
    for whose in (first, "--mine"):
        assert cli(f"import {file} {whose}").status == 0
    wait(5)
    library.game().move("1a", at=0)
    [total] = stats(library.games())
    assert (total.games, total.seconds, total.best_seconds) == (1, None, None)


def test_a_game_from_a_file_has_no_time_of_yours():
    game = Library(":memory:").new("freecell", 1).move("1a").position.game
    assert game.as_of(2).seconds is None


def test_a_duration_reads_as_a_clock_does():
    assert list(map(duration, (None, 0, 247, 3723))) == ["", "0:00", "4:07", "1:02:03"]
