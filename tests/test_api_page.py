"""The tables of docs/api.md hold every public name, with its real parameters and members.

A row's first cell says what it is about, and its `Members` cell lists fields and methods. In the
other cells a word in backticks must be a name that exists; a string value is written in quotes.
"""

import inspect
import re
from typing import NamedTuple, get_args

import attrs
import pytest

from cardlog import cli, engine, events, replays
from cardlog.engine.errors import Action
from cardlog.replays import testing
from support import ROOT

PACKAGES = (events, engine, replays, testing, cli)
NAMES = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}

NOT_PUBLIC = {replays.Game: {"log", "check_stored"}, replays.Library: {"repository"}}
ONLY_PUBLIC = {
    events.State: {"start", "seq", "line", "at", "board"},
    testing.ReplaySnapshot: set(),  # its members are for syrupy to call
    engine.Rule: set(),  # scripting.md lists these two enums
    replays.Check: set(),
}


class Entry(NamedTuple):
    """One name or call in a row's first cell, such as `Game.undo(count=1)`."""

    name: str
    parameters: str | None
    section: str
    row: dict[str, str]

    @property
    def owner(self):
        """The function or class, or for a method its class."""
        name = self.name.partition(".")[0]
        # Two packages have a `decide`.
        return events.decide if (name, self.section) == ("decide", "Events") else NAMES[name]

    @property
    def thing(self):
        method = self.name.partition(".")[2]
        return getattr(self.owner, method) if method else self.owner

    @property
    def listed(self):
        return calls(self.row.get("Members", ""))


def calls(cell):
    """Each `name` or `name(parameters)` of a cell that holds nothing else."""
    one = r"`([\w.]+)(?:\(([^`]*)\))?`"
    assert re.fullmatch(rf"({one}(, {one})*)?", cell), cell
    return [match.groups() for match in re.finditer(one, cell)]


def read_entries():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for section in page.split("\n## "):
        title = section.partition("\n")[0]
        for table in re.findall(r"(?:^\|.*\n)+", section + "\n", re.M):
            lines = table.splitlines()
            head, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
            for cells in rows:
                row = dict(zip(head[1:], cells[1:], strict=True))
                yield from (Entry(*call, title, row) for call in calls(cells[0]))


ENTRIES = list(read_entries())


def each_entry(wanted=lambda entry: True):
    return pytest.mark.parametrize("entry", list(filter(wanted, ENTRIES)), ids=lambda one: one.name)


def members(kind):
    if kind in ONLY_PUBLIC:
        return ONLY_PUBLIC[kind]
    ours = [base for base in kind.__mro__ if base.__module__.startswith("cardlog")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return {name for name in names if not name.startswith("_")} - NOT_PUBLIC.get(kind, set())


def real_signature(thing):
    """As a caller sees it: no annotations, no `self`, and no private fields."""
    fields = attrs.fields(thing) if inspect.isclass(thing) and attrs.has(thing) else ()
    hidden = {"self", *(field.alias for field in fields if field.name.startswith("_"))}
    parameters = inspect.signature(thing).parameters.values()
    return inspect.Signature(
        [one.replace(annotation=one.empty) for one in parameters if one.name not in hidden]
    )


def shown_signature(parameters):
    return inspect.signature(eval(f"lambda {parameters or ''}: None", dict(NAMES)))


def test_every_public_name_has_one_entry_and_nothing_else_has():
    public = [name for package in PACKAGES for name in package.__all__]
    shown = [entry.name for entry in ENTRIES if "." not in entry.name]
    assert sorted(shown) == sorted(public)


@each_entry(lambda entry: "." not in entry.name)
def test_an_entry_is_in_the_section_of_its_package(entry):
    sections = {"The engine": engine, "Events": events, "The command line": cli}
    if entry.section == "Errors":
        package = {"engine": engine, "events": events}[entry.row.get("Package", "engine")]
    else:
        package = testing if entry.name in testing.__all__ else sections.get(entry.section, replays)
    assert entry.name in package.__all__


@each_entry()
def test_parameters_and_their_defaults_are_the_real_ones(entry):
    if inspect.isfunction(entry.thing) or entry.thing in get_args(events.Command):
        assert entry.parameters is not None
    if entry.parameters is not None:
        assert shown_signature(entry.parameters) == real_signature(entry.thing)
    for name, parameters in entry.listed:
        member = getattr(entry.thing, name, None)
        assert inspect.isroutine(member) == (parameters is not None), name
        if parameters is not None:
            assert shown_signature(parameters) == real_signature(member), name


@each_entry(lambda entry: inspect.isclass(NAMES.get(entry.name)))
def test_a_class_shows_exactly_its_public_members(entry):
    kind = entry.thing
    shown = [name for name, _ in entry.listed]
    shown += [
        one.name.partition(".")[2] for one in ENTRIES if one.name.startswith(f"{entry.name}.")
    ]
    if attrs.has(kind):
        shown += shown_signature(entry.parameters).parameters
    wanted = members(kind)
    if (base := kind.__base__) is NAMES.get(base.__name__):
        assert f"`{base.__name__}`" in " ".join(entry.row.values())
        wanted -= members(base)
    assert sorted(shown) == sorted(wanted)


@each_entry()
def test_every_name_in_a_description_exists(entry):
    known = {*NAMES, *shown_signature(entry.parameters).parameters, "None", "CARDLOG_PLAYER"}
    if inspect.isclass(entry.owner):
        known |= members(entry.owner)
    for _, parameters in entry.listed:
        known |= set(shown_signature(parameters).parameters)
    for code in re.findall(r"`([^`]+)`", " ".join(entry.row.values())):
        if re.fullmatch(r"\w+", code):
            assert code in known
        elif dotted := re.fullmatch(r"(\w+)\.(\w+)", code):
            assert dotted[2] in members(NAMES[dotted[1]])


def test_the_unions_hold_what_the_page_says():
    unlisted = {kind.__name__ for kind in get_args(events.Command)} - set(events.__all__)
    assert unlisted == {"Graft", "AddMark", "WithdrawMark", "Extend", "Merge"}
    assert {kind.__name__ for kind in get_args(events.Event)} <= set(events.__all__)


def test_every_action_of_a_remedy_is_named():
    [entry] = (entry for entry in ENTRIES if entry.name == "Remedy")
    assert [action for action in get_args(Action) if f'`"{action}"`' not in entry.row["Is"]] == []
