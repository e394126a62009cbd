"""Who played what, with what help, and to what result."""

import pytest

from cardlog.engine import InputError, RefusedError, deal, play
from cardlog.replays import Library, audit, import_games, read_log, stats
from support import win

NUMBER, WIN = win("doublet-cell")


@pytest.fixture
def game(library):
    library.whoami("north")
    return library.new("doublet-cell", NUMBER)


@pytest.fixture
def south(library, game):
    with Library(library.path, player="south") as other:
        yield other.game()


def record(library, player=None):
    """The result, take-backs and hints, which the catalog and an audit must agree on."""
    [listed], [audited] = library.games(player=player, everyone=True), audit(library=library)
    found = [(one.result, one.takebacks, one.hints) for one in (listed, audited)]
    assert player or found[0] == found[1]
    return found[0]


def test_who_plays(library, monkeypatch):
    assert library.player is None
    library.whoami(" north ")
    assert Library(library.path).player == "north"
    monkeypatch.setenv("CARDLOG_PLAYER", "east")
    assert [Library(library.path, player=name).player for name in (None, "west")] == [
        "east",
        "west",
    ]
    library.whoami(None)
    assert library.player is None
    with pytest.raises(InputError):
        library.whoami("two\nlines")


def test_one_event_says_who_is_writing(game, south):
    game.move(*WIN[:2])
    south.move(*WIN[2:4])
    south.move(WIN[4])
    game.refresh()
    told = [(type(one.event).__name__, one.by) for one in read_log(game)]
    assert told == [
        ("Started", "north"),
        *[("Moved", "north")] * 2,
        ("Signed", "south"),
        ("Branched", "south"),
        *[("Moved", "south")] * 3,
    ]
    assert [step.by for step in game.position().steps(1)] == ["north"] * 2 + ["south"] * 3


def test_each_player_keeps_to_a_line_of_their_own(game, south, library):
    for move in WIN[:2]:
        south.move(move)
        game.move(move, at=game.position("main"))
        south.refresh()
        south.switch(south.position("main", south.position("main (south)").length))
    library.whoami(None)
    game.move(WIN[2])
    assert [(line.name, line.by, line.length) for line in game.lines()] == [
        ("main", "north", 2),
        ("main (south)", "south", 2),
        ("main-2", None, 3),
    ]


def test_a_win_stays_a_win_wherever_anyone_looks(game, library):
    game.move(*WIN)
    game.switch(game.position(at=18))
    game.add_line("solution", WIN[18:], solver=True)
    game.undo()
    assert (record(library), game.result, game.position().status) == (
        ("won", 1, 0),
        "won",
        "playing",
    )
    with pytest.raises(RefusedError):
        game.resign()


@pytest.mark.parametrize("player", [None, "north"])
def test_the_solvers_win_is_nobodys_until_a_person_plays_its_end(library, player):
    library.whoami(player)
    game = library.new("doublet-cell", NUMBER)
    game.add_line("solution", WIN, solver=True)
    game.switch(game.position("solution", len(WIN) - 2))
    game.redo(2)
    assert (game.position().status, record(library)) == ("won", ("playing", 0, 0))
    assert {step.help for step in game.position().steps(1)} == {"solver"}
    game.move(WIN[-1], at=len(WIN) - 1)
    assert record(library) == ("won", 0, len(WIN))


def test_only_the_move_that_a_hint_gave_is_marked_and_only_for_who_asked(game, south, library):
    first = game.move(WIN[0]).position.move
    game.undo()
    game.take_hint(first)
    assert game.move("1a").position.help is None
    assert south.move(WIN[0], at=0).position.help is None
    assert game.move(WIN[0], at=game.position("main", 0)).position.help == "hint"
    game.undo()
    game.move(WIN[0])
    assert (record(library, "north")[2], record(library, "south")[2]) == (1, 0)


def test_a_take_back_is_an_undo_or_a_new_move_from_an_earlier_position(game, library):
    game.move("1a")
    game.undo()
    game.move("2a")
    assert record(library)[1] == 1
    game.move("3a", at=0)
    game.branch("idea", 0)
    game.move("4a")
    game.switch(game.position(at=0))
    game.move("4a")
    assert record(library)[1] == 3


def test_resigning_loses_until_the_game_is_won(game, library):
    game.resign()
    game.move(*WIN[:-1])
    assert record(library)[0] == "lost"
    game.move(WIN[-1])
    assert record(library)[0] == "won"


def test_a_line_with_no_move_left_is_lost_until_another_is_played(library):
    game = library.new("doublet-cell", 1)
    game.move("1a 2b 4c 5d")
    game.undo(2)
    assert record(library)[0] == "lost"
    game.move("3c")
    assert record(library)[0] == "playing"


def test_each_player_has_their_own_record(game, south, library):
    game.move(WIN[0])
    game.resign()
    south.move(*WIN[1:])
    assert [record(library, name)[0] for name in (None, "north", "south")] == ["won", "lost", "won"]
    assert list(library.games(player="east")) == []
    # South's win has north's first move in it.
    assert [stats(library.games(player=name))[0].wins for name in ("north", "south")] == [0, 0]
    assert [one.borrowed for one in library.game().players] == [0, 1]


def test_a_game_that_began_midway_is_no_win(game, library, tmp_path):
    game.move(*WIN)
    nearly = play(deal("doublet-cell", NUMBER), *WIN[:-1])
    library.new("doublet-cell", board=nearly).move(WIN[-1])
    library.new("doublet-cell", board=nearly).resign()
    assert library.new("doublet-cell", board=play(nearly, WIN[-1])).result == "playing"
    [total] = stats(library.games())
    assert (total.games, total.wins, total.losses, total.streak) == (4, 1, 1, 1)


def test_other_cells_and_house_rules_are_counted_apart(library):
    library.new("freecell", 1)
    library.new("freecell", 1, cells=6)
    library.new("freecell", 1, house_rules={"runs": "free"})
    assert [(one.games, one.cells, one.house_rules) for one in stats(library.games())] == [
        (1, 4, {}),
        (1, 4, {"runs": "free"}),
        (1, 6, {}),
    ]
    assert [one.games for one in stats(library.games(), cells=6)] == [1]
    assert [one.games for one in stats(library.games(), house_rules={"runs": "free"})] == [1]


def test_any_record_of_the_same_cards_merges_into_a_game(game, library, tmp_path):
    game.move(*WIN[:2])
    head = f"Variant: Doublet Cell\nDeal: {NUMBER}\n"
    records = {
        "south": f"{head}Player: south\n\n{' '.join(WIN)} {{Done}}\n",
        "known": f"{head}\n{WIN[0]}\n",
        "other": "Variant: Doublet Cell\nDeal: 1\n\n1a\n",
    }
    for name, text in records.items():
        (tmp_path / name).write_text(text)
    files = [tmp_path / name for name in ("south", "south", "known", "other")]
    outcomes = [one.outcome for one in import_games(library, *files, into=game.name)]
    assert outcomes == ["merged", "unchanged", "unchanged", "refused"]
    lines = [(line.name, line.by, line.status) for line in library.game(game.name).lines()]
    assert lines == [("main", "north", "playing"), ("main (south)", "south", "won")]
    assert [record(library, name)[0] for name in ("north", "south")] == ["playing", "won"]
