"""What a release promises: its files open for ever, and its public names keep working.

The fixtures are never remade. The snapshots may gain lines, but must not lose or change one.
"""

import enum
import inspect
import re
import shutil
from hashlib import sha256

import pytest

from cardlog.events import State
from cardlog.events.types import TAGS
from cardlog.replays import Library, audit, export, import_games, read_game, read_log
from cardlog.replays.lines.diff import Change, Elsewhere, Meeting
from cardlog.replays.lines.graft import Stop
from cardlog.replays.solving.survey import Surveyed
from support import PACKAGES, TESTS, command_line, rows

FIXTURES = TESTS / "fixtures"
FILES = {
    "format-1.cardlog": "96943ba5207f4ee3e02cd9720a707d9e1a582972518c00c67a92e845489dc689",
    "format-1.db": "30059cb453d3fd13950ef9c1b21baff352e8d3e9dc86da70907e79f51ddf2c7b",
    "format-1.html": "f48f63e8a31cf1c7aa1bbe174bcbf20c84f0e4f9e5d23662d36394ba6cc56c93",
}
PUBLIC_IN_STATE = {"start", "board", "line", "at", "seq"}
HEADS = {
    "every event": "9c5447fa932b3811190fe2b9b5591289515d656b4500b961bf7dd3ea37c55403",
    "mid-game é": "9560058070ea48b84358ae94cca5a7893f4b0b06b31379ec6c3179e9996fa599",
}


@pytest.fixture
def frozen(tmp_path):
    return shutil.copy(FIXTURES / "format-1.db", tmp_path / "frozen.db")


def test_the_fixtures_are_untouched():
    assert {
        file.name: sha256(file.read_bytes()).hexdigest() for file in FIXTURES.iterdir()
    } == FILES


@pytest.mark.parametrize("readonly", [True, False])
def test_a_format_1_database_opens_whole(frozen, readonly):
    assert {row[3] for row in rows(frozen)} >= set(list(TAGS.values())[:12])
    with Library(frozen, readonly=readonly) as library:
        for _ in range(2):
            listed = [(one.name, one.hidden, one.moves) for one in library.games(hidden=True)]
            assert listed == [("every event", False, 6), ("mid-game é", True, 1)]
            games = [library.game(name) for name in HEADS]
            assert [list(read_log(game))[-1].hash for game in games] == list(HEADS.values())
            assert (
                "".join(map(export, games)).encode() == (FIXTURES / "format-1.cardlog").read_bytes()
            )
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
        for member in dict.fromkeys([*fields, *sorted(key for kind in ours for key in vars(kind))]):
            if not member.startswith("_") and (thing is not State or member in PUBLIC_IN_STATE):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def test_the_public_api(transcript):
    lines = [
        line
        for package in PACKAGES
        for name in package.__all__
        for line in describe(f"{package.__name__}.{name}", getattr(package, name))
    ]
    # These are never imported by name, but public calls return them.
    for returned in (Change, Elsewhere, Meeting, Stop, Surveyed):
        lines += (f"{returned.__name__}.{field}" for field in inspect.get_annotations(returned))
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
