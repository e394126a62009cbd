"""Time travel, the feed, and finding games."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from random_play import Diary, change

from cardlog.engine import InputError, play
from cardlog.events import DamagedGameError, Moved
from cardlog.replays import Library, audit, export, import_games, read_log
from support import rows, send, tamper

NOON = datetime(2026, 12, 26, 12, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(at=NOON)
    ticking = SimpleNamespace(time=lambda: now.at.timestamp())
    monkeypatch.setattr("cardlog.events.storage.repository.time", ticking)
    return now


def showing(game):
    here = game.position()
    lines = [(one.name, one.length, one.at, one.notes) for one in game.lines()]
    return here.line, here.at, here.board, lines, game.players, game.result


def played_at_random(club, clock, seed):
    """North's game, what it showed after each command or merge, and the texts withdrawn."""
    chance, shown, withdrawn = random.Random(seed), [], set()
    copies = club("north", chance.choice(["north", "south"]), deal=2)
    for _ in range(70):
        clock.at += timedelta(minutes=1)
        ours, theirs = chance.sample(copies, 2)
        if chance.random() < 0.15:
            send(theirs.game(), ours)
        else:
            change(chance, ours.game(), Diary(withdrawn=withdrawn if ours is copies[0] else set()))
        game = copies[0].game()
        shown.append((len(game.events), clock.at, showing(game)))
    return game, shown, withdrawn


@pytest.mark.parametrize("seed", range(8))
def test_the_past_is_what_the_game_showed(club, clock, seed):
    game, shown, _ = played_at_random(club, clock, seed)
    for seq, _, then in shown:
        assert showing(game.as_of(seq)) == then
    for seq in range(1, len(game.events) + 1):
        assert len(game.as_of(seq).lines()) > 0


def test_a_time_gives_what_was_here_then_though_merged_moves_are_older(club, clock):
    here, there = club("north", "north")
    there.game().move("1a 1b")
    here.game().move("2a")
    before = showing(here.game())
    clock.at += timedelta(hours=2)
    send(there.game(), here)
    game = here.game()
    past = game.as_of(NOON + timedelta(hours=1))
    assert (showing(past), past.state.tree.size) == (before, 1)
    assert showing(game.as_of(clock.at)) == showing(game) != before


@pytest.mark.parametrize("seed", range(4))
def test_every_past_exports_a_sound_log_with_no_withdrawn_text(club, clock, seed, tmp_path):
    game, _, withdrawn = played_at_random(club, clock, seed)
    withdrawn -= {text for line in game.lines() for _, text in line.notes}
    for seq in range(1, len(game.events) + 1, 2):
        texts = [export(game.as_of(seq), format) for format in ("transcript", "text", "log")]
        assert not [gone for gone in withdrawn for text in texts if gone in text]
        (file := tmp_path / "past.cardlog").write_text(texts[-1])
        assert [report.fault for report in audit(file)] == [None]


@pytest.mark.parametrize(
    "how", ["", "--format text", "--format csv", "--format html", "--format markdown", "other"]
)
def test_no_format_exports_what_has_since_been_withdrawn(cli, library, how):
    library.new("freecell", 2, name="other")
    game = library.new("freecell", 1, name="g")
    game.branch("rude-name")
    game.move("1a")
    gone, edited, _ = game.note("rude note"), game.note("rude typo"), game.note("polite")
    seq = len(game.events)
    game.delete_note(gone)
    game.edit_note(edited, "mended")
    game.rename_line("rude-name", "idea")
    assert "rude note" in cli(f"show g@{{{seq}}}").out
    for more in ("", "--line rude-name") if how != "other" else ("",):
        ran = cli(f"export g@{{{seq}}} {how} {more}")
        assert (ran.status, "rude" in ran.out, "mended" in ran.out) == (0, False, False)
        assert "polite" in ran.out or "csv" in how
    with Library(":memory:") as friend:
        send(game, friend)
        send(game.as_of(seq), friend)
        assert sorted(friend.game().position("idea").notes) == ["mended", "polite"]


@pytest.fixture
def sunday(cli):
    for line in ("new freecell --deal 1 --name sunday", "move 6a 6b 6h", "undo -n 2", "move 1b"):
        cli(line)


def test_commands_that_read_take_the_past(cli, sunday):
    cli("export sunday -o a:b.cardlog")
    for ref in ("sunday@{4}", "@{4}", "./a:b.cardlog@{4}", "sunday@{5}:main@end", "@{5}@3"):
        assert cli(f"show {ref} --json").json[0]["at"] == 3
    for when in ("2027-01-15 08:00", "2027-01-15T09:30:00+01:00"):
        assert len(cli(f"tree 'sunday@{{{when}}}' --json").json) == 2
    assert len(cli("tree sunday@{4} --json").json) == 1
    assert len(cli("log sunday@{4} --json").json) == 4
    assert cli("diff sunday@{4} sunday --json").json[0]["common"] == 1
    assert cli("audit sunday@{4} --json").json[0]["moves"] == 3
    assert cli("snapshot sunday@{4} --update").out.endswith("/sunday@{4}.transcript\n")
    for command in ("moves", "replay", "hint", "rank --variant freecell --deal 1"):
        assert cli(f"{command} sunday@{{4}}").status == 0


def test_a_hint_in_the_past_is_help_in_the_game(cli, sunday):
    [hint] = cli("hint sunday@{1} --json").json
    cli("switch @0")
    assert cli(f"move {hint['move']['from']}{hint['move']['to']} --json").json[0]["help"] == "hint"


@pytest.mark.parametrize(
    "line",
    [
        "move 1c -g PAST",
        "undo -g PAST",
        "switch PAST",
        "branch idea --from PAST",
        "note hm --at PAST",
        "rename PAST other",
        "hide PAST",
        "resign -g PAST",
        "solve PAST --save",
    ],
)
def test_commands_that_write_refuse_the_past(cli, sunday, library, line):
    before = rows(library.path)
    ran = cli(line.replace("PAST", "sunday@{4}"))
    assert (ran.status, "start a branch from sunday:main-2@3" in ran.err) == (2, True)
    assert rows(library.path) == before


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("0", "@{1} to @{7}"),
        ("8", "@{1} to @{7}"),
        ("-1", "@{1} to @{7}"),
        ("9" * 5000, "cannot read"),
        ("0001-01-01", "from @{2027-01-15 08:00:00} to"),
        ("9999-12-31", "from @{2027-01-15 08:00:00} to"),
        ("yesterday", "cannot read 'yesterday'"),
        ("", "cannot read"),
    ],
    ids=lambda text: text[:12],
)
def test_what_is_outside_the_game_gets_its_range(cli, sunday, when, words):
    ran = cli(f"show sunday@{{{when}}}")
    assert (ran.status, words in ran.err) == (2, True)


def test_a_record_has_no_times(library, tmp_path):
    (file := tmp_path / "game.txt").write_text("Variant: FreeCell\nDeal: 1\n\n1a 2b\n")
    import_games(library, file)
    assert library.game().as_of(2).position().at == 1
    with pytest.raises(InputError, match="have no times"):
        library.game().as_of(NOON)


@pytest.mark.parametrize("seed", range(4))
def test_the_feed_gives_each_moves_own_board_from_any_bookmark(club, clock, seed):
    game, _, _ = played_at_random(club, clock, seed)
    feed = list(read_log(game))
    assert [(one.game, one.seq, one.event) for one in feed] == [
        (game.id, *pair) for pair in enumerate(game.events, 1)
    ]
    for one in feed:
        if isinstance(one.event, Moved):
            before = game.as_of(one.seq - 1).state
            moves = [*before.tree.moves(one.event.on or before.cursor), one.event.move]
            assert (one.board, one.at) == (play(game.start.board, *moves), len(moves))
        else:
            assert one.board is None
    for after in range(len(feed) + 2):
        assert list(read_log(game, after)) == feed[after:]


def test_the_feed_has_every_game_and_is_not_stopped_by_a_damaged_one(cli, library):
    games = [library.new("freecell", number).move("1a 2b").position.game for number in (1, 2, 3)]
    one, two, three = (game.id for game in games)
    library.hide(three)
    told = [(each.game, each.seq) for each in read_log(library, {one: 3, two: 2})]
    assert told == [(two, 3), (three, 1), (three, 2), (three, 3)]
    printed = cli("log --all --after 2 --json").json
    assert [(row["game"], row["cards"]) for row in printed] == [
        (game.id, [game.board.cells[1]]) for game in games
    ]
    tamper(library.path, "UPDATE events SET time = 5 WHERE game = ?", one)
    read = []
    with pytest.raises(DamagedGameError):
        read.extend(read_log(library))
    assert {each.game for each in read} == {two, three}


@pytest.mark.parametrize("file", ["two.cardlog", "two.txt", "two.csv", "two.sqlite"])
def test_several_games_go_in_one_file(cli, library, file):
    for name in "abc":
        library.new("freecell", ord(name), name=name).move("1a")
    assert cli(f"export c a c -o {file} --json").json[0]["games"] == 2
    if file.endswith(("cardlog", "txt")):
        assert [report.deal for report in audit(file)] == [99, 97]
    elif file.endswith("csv"):
        assert [row.split(",")[1] for row in Path(file).read_text().splitlines()] == ["name", *"ca"]
    assert [cli(f"export {rest}").status for rest in ("a b -o x.svg", "a b@0", "a b --all")] == [
        2
    ] * 3


def test_a_search_matches_each_word_and_what_rows_show(library, clock):
    library.new("freecell", 1002, name="one").note("Baker’s friend")
    clock.at += timedelta(days=2)
    library.new("freecell", 7, name="two").resign()
    library.new("bakers-game", 1002, name="three")

    def found(text):
        return " ".join(game.name for game in library.games(find=text))

    assert found("freecell 1002") == found("1002  FREECELL friend") == "one"
    assert found("unfinished") == found("baker’s") == found("baker's") == "one three"
    assert found("December 28, lost") == "two"
    assert found("Dec 26") == found(library.game("one").id[:6]) == "one"
    assert found("Dec 2") == found("freecell nothing") == ""
