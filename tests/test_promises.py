"""What a release promises: its files open for ever, and its public names keep working.

The fixtures are never remade. The snapshots may gain lines, but must not lose or change one.
"""

import enum
import inspect
import json
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import chain, count

import attrs
import pytest

from cardlog.events import State
from cardlog.replays import Library, audit, export, import_games, read_game, read_log
from support import PACKAGES, TESTS, command_line, contents, rows, send

FIXTURES = TESTS / "fixtures"
FILES = {
    # Two copies of a game, each after release 1 had merged the other into it.
    "format-1-ours.cardlog": "e95f29bf95736a1f79f5b1d66314e1ffb77feb4f1b1ee56d4057561ccc36a257",
    "format-1-theirs.cardlog": "a61d9bde88d7cb1dc180d925b7d4a0730d75c673ffe99eda72670dacf6bec9eb",
    "format-1.cardlog": "96943ba5207f4ee3e02cd9720a707d9e1a582972518c00c67a92e845489dc689",
    "format-1.db": "30059cb453d3fd13950ef9c1b21baff352e8d3e9dc86da70907e79f51ddf2c7b",
    "format-1.html": "f48f63e8a31cf1c7aa1bbe174bcbf20c84f0e4f9e5d23662d36394ba6cc56c93",
    "format-2-reply.txt": "6187cbeeb8f4e934e6d4c6d1dcbe44b112fda39053d6373bbc58a21738ffe2af",
    "format-2.cardlog": "e908b7f8e547b29ad4a68f20aad517d9e5361b74df51a5265a5a54f0c9c19419",
    "format-2.db": "193fcadf74e23f7247fd3725dc3078ca1b3f4dcd79c99068b18e02e6c6af29ee",
    "format-2.html": "f6c20301e3ccc1f5ca2eea901a13b8e2226ecea08b2214133ea1b55740c71558",
    "format-3-reply.txt": "edea8d630e7b57a0b9c73f076a4fb45377ad911170c23eb8a72cbf1ca3ec845d",
    "format-3.cardlog": "834a77aa91035e9052494390c0d5da13ec151b1dd25f442485727033222230ba",
    "format-3.db": "5582537ab6b167169122e6d853b3232e0cc3d31cbbb6ad0487e915f3ebcfa374",
    "format-3.html": "b2a347f68551ebe1d34e4021c91ed479eaad0391463436b567d3e4c9dc6a5fa3",
    "format-4-reply.txt": "2a29e9efd840028a7b4dcb1a0e0097e31d77da4162ad36522d7e19a6615bda39",
    "format-4.cardlog": "1e2d85d519b62dc3ca6f19ba548536cfd766debe734ba8e77d3fe979432005fc",
    "format-4.db": "230a03871414aee66104db864212de97fd094de2fc70d3271c666073dcf82eb7",
    "format-4.html": "3de15707f8ca34a47859f37d194723423fe3e5f9a8c081e1cfcaad03fa74b1eb",
}
PUBLIC_IN_STATE = {"start", "board", "line", "at", "seq"}
NOT_PUBLIC = {"Game.log", "Game.check_stored", "Library.repository"}
FORMAT_1_TAGS = {
    "started",
    "moved",
    "undone",
    "redone",
    "forked",
    "branched",
    "switched",
    "renamed",
    "noted",
    "named",
    "selected",
    "hidden",
}
HEADS = {
    "every event": "9c5447fa932b3811190fe2b9b5591289515d656b4500b961bf7dd3ea37c55403",
    "mid-game é": "9560058070ea48b84358ae94cca5a7893f4b0b06b31379ec6c3179e9996fa599",
}
HEADS_2 = {
    "house rules é": "2788d560e02154b358327587dc57b4440790fb1e895e137e111f9f4b0b6998fa",
    "every event": "f8090d7bd1e20f0fb162a92c579a8f297cfa222541f31ec61ce9a105f37e7e1c",
}
FORMAT_2_TAGS = FORMAT_1_TAGS | {
    *("signed", "hinted", "dropped", "edited", "deleted", "marked", "counted", "resigned"),
    *("received", "introduced"),
}
HEADS_3 = {
    "house rules é": "b471f8453041e27a440e2c7a93c1b978ae4a65610a31c1510a06660ffa67ebbd",
    "won": "a3cca5e2c866ba160755909365351f9b2ff52fc2b35b37f96d65be7becb260ea",
    "every event": "a059046d967715a2d2f66452cf1c814363ca4da4d64874851dd95644d8c9d12f",
}
FORMAT_3_TAGS = FORMAT_2_TAGS - {"dropped"} | {
    *("shown", "helped", "took-back", "left-off", "reached", "labelled", "let-go", "removed"),
    *("discarded", "glyphed", "proved", "read", "reviewed"),
}
HEADS_4 = {
    "house rules é": "bdf3e770e589e11e3905214bfa0f102d1d25a301e60cfed2760c6228db5e0bb8",
    "won": "85809a1875cc135000b4cf77fa76a8e3f2e753cf1c09723d90b6e9b5cdb94bb2",
    "record": "a7a01a831577946ec0bc400bef501a7abe8890a32b032a2807c1854ae30bc9d6",
    "passed on": "5c97c2c83d54da3661212bb3ba48a55c5b5101a7239cf59de321f88fddf85883",
    "every event": "bf9e55af58a8f16410f313fb2d9e4969d8cfbb18b02b875f831ca67679d810e2",
}
FORMAT_4_TAGS = FORMAT_3_TAGS | {"aliased", "shared"}


@pytest.fixture
def frozen(tmp_path):
    return shutil.copy(FIXTURES / "format-1.db", tmp_path / "frozen.db")


def assert_it_exports_whole(game):
    with Library(":memory:") as other:
        send(game, other)
        assert contents(other.game(), times=True) == contents(game, times=True)
        assert [line.name for line in other.game().lines()] == [line.name for line in game.lines()]


def test_the_fixtures_are_untouched():
    assert {
        file.name: sha256(file.read_bytes()).hexdigest() for file in FIXTURES.iterdir()
    } == FILES


@pytest.mark.parametrize("readonly", [True, False])
def test_a_format_1_database_opens_whole(frozen, readonly):
    assert {row[3] for row in rows(frozen)} >= FORMAT_1_TAGS
    with Library(frozen, readonly=readonly) as library:
        for _ in range(2):
            listed = [(one.name, one.hidden, one.moves) for one in library.games(hidden=True)]
            assert listed == [("every event", False, 6), ("mid-game é", True, 1)]
            games = [library.game(name) for name in HEADS]
            assert [list(read_log(game))[-1].hash for game in games] == list(HEADS.values())
            for number, game in enumerate(games, 1):
                assert game.events == read_game(FIXTURES / "format-1.cardlog", number).events
                assert_it_exports_whole(game)
            assert library.game().name == "every event"
            library.reindex()
        assert {report.verdict for report in audit(library=library)} == {"legal"}


def test_a_format_1_database_can_be_played_on(frozen):
    with Library(frozen) as library:
        assert library.game().undo().at == 5


def test_a_format_1_log_and_page_import_whole(library):
    imported = import_games(library, FIXTURES / "format-1.cardlog", FIXTURES / "format-1.html")
    assert [one.outcome for one in imported] == ["added", "added", "unchanged"]
    assert {name: list(read_log(library.game(name)))[-1].hash for name in HEADS} == HEADS
    lines = [(line.name, line.length, line.notes) for line in library.game("every event").lines()]
    assert lines == [
        ("main", 7, ((7, 'a "note" \\ with <b>markup</b>,\na second line, ♥ and 🂡'),)),
        ("main-2", 7, ()),
        ("plan b", 7, ()),
        ("plan b-2", 8, ()),
        ("mark", 6, ()),
    ]


@pytest.mark.parametrize("readonly", [True, False])
def test_a_format_2_database_opens_whole(tmp_path, readonly):
    frozen = shutil.copy(FIXTURES / "format-2.db", tmp_path / "frozen.db")
    assert {row[3] for row in rows(frozen)} == FORMAT_2_TAGS
    with Library(frozen, readonly=readonly) as library:
        for _ in range(2):
            listed = [
                (one.name, one.hidden, one.result, one.takebacks, one.hints, one.house_rules)
                for one in library.games(hidden=True, everyone=True)
            ]
            rules = {"empty-pile": "kings", "from-home": "yes", "runs": "free"}
            assert listed == [
                ("house rules é", True, "lost", 0, 0, rules),
                ("every event", False, "playing", 4, 1, {}),
            ]
            for number, game in enumerate(map(library.game, HEADS_2), 1):
                assert game.events == read_game(FIXTURES / "format-2.cardlog", number).events
                assert_it_exports_whole(game)
            assert (library.player, library.game().name) == ("north", "every event")
            library.reindex()
        assert {report.verdict for report in audit(library=library)} == {"legal"}
        assert readonly or library.game().undo().at == 1


def test_a_format_2_log_page_and_reply_import_whole(library):
    files = [FIXTURES / f"format-2{kind}" for kind in (".cardlog", ".html", "-reply.txt")]
    imported = import_games(library, *files)
    assert [one.outcome for one in imported] == ["added", "added", "unchanged", "unchanged"]
    assert [one.report.warnings for one in imported[1:]] == [()] * 3
    assert {name: list(read_log(library.game(name)))[-1].hash for name in HEADS_2} == HEADS_2
    game = library.game("every event")
    assert [(line.name, line.by, line.solver, line.length) for line in game.lines()] == [
        ("main", "north", False, 2),
        ("rescue", "north", True, 65),
        ("better idea", "söuth", False, 25),
        ("holds it", "söuth", False, 3),
        ("short", "söuth", False, 3),
        ("main-2", "north", False, 29),
    ]
    notes = [(note.at, note.by, note.text) for line in game.lines() for note in line.comments]
    assert notes == [
        (24, "north", 'a "hard" one \\ with <b>markup</b>,\na second line, ♥ and 🂡'),
        (25, "söuth", "this keeps it"),
    ]
    assert game.position("main-2", 25).mark == "losing"
    assert game.position("better idea", 25).help == "hint"


@pytest.mark.parametrize("readonly", [True, False])
def test_a_format_3_database_opens_whole(tmp_path, readonly):
    frozen = shutil.copy(FIXTURES / "format-3.db", tmp_path / "frozen.db")
    assert {row[3] for row in rows(frozen)} == FORMAT_3_TAGS
    with Library(frozen, readonly=readonly) as library:
        for _ in range(2):
            listed = [
                (one.name, one.hidden, one.result, one.takebacks, one.hints, one.over_par)
                for one in library.games(hidden=True)
            ]
            assert listed == [
                ("house rules é", True, "lost", 0, 0, None),
                ("won", False, "won", 0, 2, 85 - 69),
                ("every event", False, "playing", 3, 1, None),
            ]
            for number, (name, head) in enumerate(HEADS_3.items(), 1):
                game, sent = library.game(name), read_game(FIXTURES / "format-3.cardlog", number)
                assert list(read_log(game))[-1].hash == head
                assert export(game, "transcript") == export(sent, "transcript")
                assert_it_exports_whole(game)
            assert [one.proved for line in game.lines() for one in line.claims] == [True]
            assert (library.player, library.game().name) == ("north", "every event")
            library.reindex()
        assert {report.verdict for report in audit(library=library)} == {"legal"}
        if not readonly:
            game.restore_line("scrap")
            assert game.position("scrap", 2).notes == ("gone with its line",)


def test_a_format_3_log_page_and_reply_import_whole(library):
    files = [FIXTURES / f"format-3{kind}" for kind in (".cardlog", ".html", "-reply.txt")]
    imported = import_games(library, *files)
    assert [one.outcome for one in imported] == [*["added"] * 3, "unchanged", "unchanged"]
    assert [one.report.warnings for one in imported[1:]] == [()] * 4
    game = library.game("every event")
    assert sorted((line.name, line.by, line.solver, line.length) for line in game.lines()) == [
        ("better idea", "söuth", False, 25),
        ("holds it", "söuth", False, 4),
        ("main", "north", False, 4),
        ("main-2", "north", False, 29),
        ("rescue", "north", True, 65),
        ("short", "söuth", False, 3),
    ]
    assert sorted(line.label for line in game.deleted_lines()) == ["regret", "scrap"]
    notes = [(note.at, note.by, note.text) for line in game.lines() for note in line.comments]
    assert notes == [
        (0, "north", "at first"),
        (24, "north", 'a "hard" one \\ with <b>markup</b>,\na second line, ♥ and 🂡'),
        (25, "söuth", "this keeps it"),
    ]
    lost, kept = game.position("main-2", 25), game.position("better idea", 25)
    assert (lost.mark, kept.help) == ("losing", "hint")
    glyphs = [(one.by, one.glyph) for position in (lost, kept) for one in position.glyphs]
    assert glyphs == [("north", "??"), ("söuth", "!")]
    parts = [(part.player, part.takebacks, part.hints) for part in game.players]
    assert parts == [("north", 3, 1), ("söuth", 2, 2)]


def assert_it_is_format_4s_every_event(game):
    """North was once nroth, söuth began with no name, and a guest never took one."""
    assert Counter((line.label, line.by, line.solver, line.length) for line in game.lines()) == {
        ("main", "north", False, 3): 1,
        ("main-2", "north", False, 3): 1,
        ("main-3", "north", False, 29): 1,
        ("rescue", "north", True, 65): 1,
        ("better idea", "söuth", False, 25): 1,
        ("regret", "söuth", False, 2): 1,
        ("short", "söuth", False, 3): 1,
        ("main-2-2", None, False, 1): 1,
        ("main-2", None, False, 1): 1,
    }
    deleted = [(line.by, line.length) for line in game.deleted_lines()]
    assert sorted(deleted) == [("north", 2), ("söuth", 2)]
    assert {(note.at, note.by, note.text) for line in game.lines() for note in line.comments} == {
        (0, "north", "at first"),
        (1, None, "from a guest"),
        (2, "north", "on the laptop"),
        (2, "north", "on the desktop"),
        (24, "north", 'a "hard" one \\ with <b>markup</b>,\na second line, ♥ and 🂡'),
        (25, "söuth", "this keeps it"),
    }
    lost, kept = game.position("main-3", 25), game.position("better idea", 25)
    assert (lost.mark, kept.help) == ("losing", "hint")
    glyphs = [(one.by, one.glyph) for position in (lost, kept) for one in position.glyphs]
    assert glyphs == [("north", "??"), ("söuth", "!")]
    assert [(part.player, part.result, part.takebacks, part.hints) for part in game.players] == [
        (None, "lost", 1, 0),
        ("north", "playing", 3, 1),
        ("söuth", "playing", 2, 1),
    ]


@pytest.mark.parametrize("readonly", [True, False])
def test_a_format_4_database_opens_whole(tmp_path, readonly):
    frozen = shutil.copy(FIXTURES / "format-4.db", tmp_path / "frozen.db")
    assert {row[3] for row in rows(frozen)} == FORMAT_4_TAGS
    with Library(frozen, readonly=readonly) as library:
        for _ in range(2):
            listed = [
                (one.name, one.hidden, one.player, one.yours, one.result, one.over_par)
                for one in library.games(hidden=True)
            ]
            assert listed == [
                ("house rules é", True, "north", True, "lost", None),
                ("won", False, "north", True, "won", 85 - 69),
                ("record", False, None, False, "playing", None),
                ("passed on", False, "east", False, "playing", None),
                ("every event", False, "north", True, "playing", None),
            ]
            for number, (name, head) in enumerate(HEADS_4.items(), 1):
                game, sent = library.game(name), read_game(FIXTURES / "format-4.cardlog", number)
                assert list(read_log(game))[-1].hash == head
                assert export(game, "transcript") == export(sent, "transcript")
                assert_it_exports_whole(game)
            assert_it_is_format_4s_every_event(game)
            assert [one.proved for line in game.lines() for one in line.claims] == [True]
            assert (library.player, library.game().name) == ("north", "every event")
            library.reindex()
        assert {report.verdict for report in audit(library=library)} == {"legal"}
        if not readonly:
            game.restore_line("scrap")
            assert game.position("scrap", 2).notes == ("gone with its line",)


def test_a_format_4_log_page_and_reply_import_whole(library):
    files = [FIXTURES / f"format-4{kind}" for kind in (".cardlog", ".html", "-reply.txt")]
    imported = import_games(library, *files)
    assert [one.outcome for one in imported] == [*["added"] * 5, "unchanged", "unchanged"]
    assert [one.report.warnings for one in imported[1:]] == [()] * 6
    assert_it_is_format_4s_every_event(library.game("every event"))
    assert [one.player for one in library.games()] == ["north", "north", None, "east", "north"]


def test_a_record_keeps_the_id_that_its_content_gives(tmp_path):
    (file := tmp_path / "record.txt").write_text("Variant: FreeCell\nDeal: 1\n\n1a {hm} 1b\n")
    assert read_game(file).id == "7fd16c3d5b09443e"


def signature(function):
    """The parameters as a caller sees them, without annotations."""
    parameters = inspect.signature(function).parameters.values()
    bare = (one.replace(annotation=one.empty) for one in parameters if one.name != "self")
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(list(bare))))


def describe(name, thing):
    if inspect.isfunction(thing):
        yield name + signature(thing)
    elif not inspect.isclass(thing):
        yield name
    elif issubclass(thing, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in thing)
    elif issubclass(thing, Exception):
        yield f"{name}({thing.__base__.__name__})"
        yield from (f"{name}.{field}" for field in inspect.get_annotations(thing))
    else:
        yield name + (signature(thing) if thing is Library else "")
        ours = [kind for kind in reversed(thing.__mro__) if kind.__module__.startswith("cardlog")]
        fields = [field for kind in ours for field in inspect.get_annotations(kind)]
        if attrs.has(thing):  # some Pythons also annotate a cached property, and others do not
            fields = [field for field in fields if field in attrs.fields_dict(thing)]
        for member in dict.fromkeys([*fields, *sorted(key for kind in ours for key in vars(kind))]):
            private = member.startswith("_") or f"{thing.__name__}.{member}" in NOT_PUBLIC
            if not private and (thing is not State or member in PUBLIC_IN_STATE):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def test_the_public_api(transcript):
    lines = [
        line
        for package in PACKAGES
        for name in package.__all__
        for line in describe(f"{package.__name__}.{name}", getattr(package, name))
    ]
    assert "\n".join(lines) + "\n" == transcript


def test_the_commands_and_their_options(transcript):
    def words(parameter):
        if parameter.param_type_name == "argument":
            word = parameter.name.upper() + ("..." if parameter.nargs < 0 else "")
            return word if parameter.required else f"[{word}]"
        flags = "|".join([*parameter.opts, *parameter.secondary_opts])
        return flags if parameter.is_flag else f"{flags} VALUE"

    commands = sorted(command_line().items())
    lines = [f"{name} {words(one)}\n" for name, command in commands for one in command.params]
    assert "".join(lines) == transcript


# Between them these bring out every field, the nested ones too.
JSON_SCRIPT = """
rules; examples; examples games; whoami; whoami nroth
import games/doublet-cell-loss.txt --mine --name lost
hint lost@24; solve lost@24 --grade --save; solve lost; moves lost@24 --verdicts
analyze lost --save; review lost --save; practice lost; note --glyph ??; note hm; show lost:main@25
import games/doublet-cell-win.txt --mine --name won; review won --save; practice won; stats
tree lost; note --at lost:main@25 --glyph ??; note --at lost:main@25 why; show lost:main@25
new doublet-cell --deal 2217 --name ours; move 5h 4h 8a 1b; undo -n 2; redo; move 2b; note first
branch idea --from :@2; move 8b 7a; graft :main-2 --from 2; graft won --from 60; switch :main
diff :main :idea; diff won won:better; replay --to 1; sync club ours; sync club --db other.db
whoami north --was nroth; rename ours:idea best; resign; branch --delete main-2; note second
branch --restore main-2; branch --promote best; move 7d; export -o ours.cardlog; export
export --format text; import ours.cardlog --db other.db; import false.txt; sync club
replay games/bakers-two-deck-win.txt --expand; new freecell --deal 1 --rule runs=free
rename ours mine; hide mine; list --all; unhide mine; log --all; backup copy.db; reindex
audit games false.txt; rank games false.txt --variant doublet-cell --deal 2217
snapshot won --update; snapshot won false.txt; survey doublet-cell --deals 1-2 --jobs 1; move 12
"""


def json_fields(value, path):
    """Each field's path, and what its value is."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from json_fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from json_fields(inner, f"{path}[]")
    kind = {bool: "boolean", int: "number", float: "number", str: "string", dict: "object"}
    yield path, "null" if value is None else kind.get(type(value), "array")


def test_the_json_fields_of_every_command(cli, tmp_path, transcript):
    (tmp_path / "club").mkdir()
    (tmp_path / "false.txt").write_text("Variant: Doublet Cell\nDeal: 2217\n\n5h 8h\n")
    kinds = defaultdict(set)
    for line in re.split("; |\n", JSON_SCRIPT.strip()):
        ran = cli(f"{line} --json")
        errors = [json.loads(row) for row in ran.err.splitlines() if row.startswith('{"error"')]
        for name, rows_printed in ((line.split()[0], ran.json), ("(stderr)", errors)):
            for path, kind in chain.from_iterable(json_fields(row, name) for row in rows_printed):
                kinds[path].add(kind)
    # The tests of `batch` and `serve` pin their few fields; `demo` prints other commands' objects.
    assert command_line().keys() - kinds.keys() == {"batch", "serve", "demo", "play"}
    # A field that is only ever null here may have any value elsewhere, so null is not pinned.
    fields = sorted((path, sorted(found - {"null"})) for path, found in kinds.items())
    assert "".join(" ".join([path, *found]) + "\n" for path, found in fields) == transcript


def test_a_format_1_database_is_changed_by_a_writer_only(frozen):
    before = frozen.read_bytes()
    with Library(frozen, readonly=True) as library:
        assert [(one.result, one.player) for one in library.games()] == [("playing", None)]
        assert (library.player, library.game().lines()[0].by) == (None, None)
    assert frozen.read_bytes() == before
    events = rows(frozen)
    with Library(frozen, player="north") as library:
        library.game().note("mine")
    assert set(events) < set(rows(frozen))
    assert frozen.read_bytes()[60:64] == (4).to_bytes(4)  # the user_version, which releases check


KILLED_MIGRATION = """
import os, sqlite3, sys
from cardlog.replays import Library

def connect(*arguments, real=sqlite3.connect, left=[int(sys.argv[2])], **settings):
    def count(statement):
        left[0] -= not statement.lstrip("- ").lower().startswith(("select", "pragma table"))
        if not left[0]:
            os._exit(9)
    connection = real(*arguments, **settings)
    connection.set_trace_callback(count)
    return connection

sqlite3.connect = connect
Library(sys.argv[1]).last_played()
"""


def test_a_migration_that_is_killed_at_any_point_loses_nothing(tmp_path):
    for statements in count(1, 3):
        copy = shutil.copy(FIXTURES / "format-1.db", tmp_path / f"{statements}.db")
        ran = subprocess.run([sys.executable, "-c", KILLED_MIGRATION, copy, str(statements)])
        with Library(copy) as library:
            assert {name: list(read_log(library.game(name)))[-1].hash for name in HEADS} == HEADS
            assert [one.hidden for one in library.games(hidden=True)] == [False, True]
        if ran.returncode != 9:
            break
    assert (ran.returncode, statements > 10) == (0, True)


@pytest.mark.parametrize("format", [1, 2, 4])
def test_importing_an_old_databases_own_files_adds_nothing(tmp_path, format):
    frozen = shutil.copy(FIXTURES / f"format-{format}.db", tmp_path / "frozen.db")
    files = [*FIXTURES.glob(f"format-{format}.[ch]*"), *FIXTURES.glob(f"format-{format}-reply*")]
    with Library(frozen) as library:
        before = rows(frozen)
        assert {one.outcome for one in import_games(library, *files)} == {"unchanged"}
        assert rows(frozen) == before


def test_a_format_1_page_is_still_held_to_its_log(tmp_path):
    page = (FIXTURES / "format-1.html").read_text()
    (tmp_path / "false.html").write_text(page.replace('["main-2",', '["best",'))
    reports = list(audit(FIXTURES / "format-1.html", tmp_path / "false.html"))
    assert [(one.verdict, one.warnings) for one in reports] == [("legal", ()), ("tampered", ())]


def test_copies_that_release_1_merged_merge_without_doubling(tmp_path):
    files = [FIXTURES / f"format-1-{side}.cardlog" for side in ("ours", "theirs")]
    with Library(":memory:", player="north") as one, Library(":memory:") as other:
        for library, order in ((one, files), (other, files[::-1])):
            import_games(library, order[0])
            import_games(library, order[1])
        one.game().move("2c")
        for sender, receiver in ((one, other), (other, one)):
            send(sender.game(), receiver)
        assert contents(one.game()) == contents(other.game())
        lines = [(line.by, line.solver, line.length) for line in one.game().lines()]
        assert sorted(length for by, solver, length in lines if not (by or solver)) == [
            1,
            2,
            2,
            2,
            3,
        ]
        assert [(by, solver) for by, solver, _ in lines if by or solver] == [
            (None, True),
            ("north", False),
        ]
        assert (one.game().result, len(contents(one.game())[1])) == ("playing", 2)
