"""The manual's examples run, and it leaves out nothing that is public."""

import doctest
import functools
import importlib
import json
import pkgutil
import re

import attrs
import jsonschema
import pytest
from hypothesis import given

from cardlog import replays
from cardlog.engine import Rule, deal, legal_moves
from cardlog.events import Event, types
from cardlog.events.chain.codec import decode
from cardlog.events.errors import BadEventError
from cardlog.events.types import TAGS
from cardlog.replays import Check, Library, export
from support import COMMANDS, PACKAGES, ROOT, command_line, forge, steps, wander

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: name=(\S+))?\n(.*?)^```$", re.M | re.S)
SCHEMA = json.loads((ROOT / "docs" / "cardlog.schema.json").read_text())


def manual(page):
    return (ROOT / "docs" / page).read_text()


def path_of(page):
    return page.relative_to(ROOT).as_posix()


def has_examples(page):
    return any(kind in ("console", "pycon") for kind, _, _ in BLOCK.findall(page.read_text()))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=path_of)
def test_examples(cli, tmp_path, page):
    names = {}
    for kind, file, text in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(text)
        elif kind == "console":
            for line, wanted in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                if line.startswith("mkdir "):
                    (tmp_path / line.removeprefix("mkdir ")).mkdir()
                    continue
                ran = cli(line.removeprefix("cardlog "))
                matches = doctest.OutputChecker().check_output
                assert any(
                    matches(wanted, printed.rstrip("\n") + "\n", doctest.ELLIPSIS)
                    for printed in (ran.out + ran.err, ran.err + ran.out)
                ), str(ran)
                assert not ran.status or wanted != "...\n", str(ran)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                example, out=report.append, clear_globs=False
            )
            assert not report, "".join(report)
            names = example.globs


def test_the_examples_in_docstrings():
    names = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}
    runner, report = doctest.DocTestRunner(), []
    for package in PACKAGES[:3]:
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(found.name)
            for test in doctest.DocTestFinder().find(module, globs=names | vars(module)):
                test.globs["reduce"] = functools.reduce
                runner.run(test, out=report.append)
    assert not report, "".join(report)
    assert runner.tries > 30


def test_the_code_that_the_manual_quotes_is_the_real_code():
    quoted = re.findall(r"^```python\n# (\S+)\n(.*?)^```$", manual("architecture.md"), re.M | re.S)
    assert len(quoted) >= 4
    for file, text in quoted:
        source = iter(map(str.strip, (ROOT / file).read_text().splitlines()))
        for line in map(str.strip, text.splitlines()):
            assert line == "..." or line in source, f"{file} lacks {line}"


def test_the_library_names_no_flag():
    flag = re.compile(r"(?<![-!])(?<!\.py )--[a-z]")  # a benchmark's are not the product's
    layers = (ROOT / layer for layer in ("engine", "events", "replays"))
    sources = [file for layer in layers for file in layer.rglob("*.py")]
    assert [file.name for file in sources if flag.search(file.read_text())] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=path_of)
def test_links_lead_somewhere(page):
    assert page.name == "README.md" or f"({path_of(page)})" in PAGES[0].read_text()
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))


def flags_of(name):
    parameters = command_line()[name].params
    return flags_in(" ".join(flag for one in parameters for flag in one.opts + one.secondary_opts))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_listed_under_its_own_command(name):
    text = manual("commands.md")
    [usage] = re.findall(rf"^\| `cardlog {name}\b([^`]*)`", text, re.M)
    listed = flags_in(usage)
    if "READING" in usage:
        reading = flags_in(re.search(r"`READING` stands for[^.]*", text)[0])
        listed |= reading | {flag.replace("--", "--input-") for flag in reading & listed}
    assert listed == flags_of(name) - {"--json", "--db"}


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_a_command_is_shown_only_with_options_that_it_has(page):
    call = rf"(?:`|\bcardlog )({'|'.join(COMMANDS)})( [^`#\n]*)"
    for name, rest in re.findall(call, page.read_text()):
        assert flags_in(rest) <= flags_of(name) | {"--help"}, name + rest


def test_a_command_that_is_said_to_print_a_class_has_its_fields():
    pinned = ROOT / "tests/__snapshots__/test_promises/test_the_json_fields_of_every_command.txt"
    said = re.findall(r"^\| `(\w+)`[^|]*\| (?:a|the) \[`(\w+)`", manual("scripting.md"), re.M)
    assert said
    for command, kind in said:
        printed = re.findall(rf"^{command}\.(\w+)", pinned.read_text(), re.M)
        assert set(printed) == set(attrs.fields_dict(getattr(replays, kind))), command


def test_every_rule_and_event_type_is_described():
    ids = manual("scripting.md")
    assert [rule for rule in (*Rule, *Check) if f"| `{rule}` |" not in ids] == []
    assert [tag for tag in TAGS.values() if f"| `{tag}` |" not in manual("log.md")] == []


@given(steps)
def test_what_is_exported_fits_the_schema(script):
    with Library(":memory:") as library:
        wander(game := library.new("bakers-two-deck", 1), script)
        lines = export(game).split("\n")[:-1]
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert [line for line in lines if not validator.is_valid(json.loads(line))] == []


def edits(body):
    """The body, and each way of dropping, adding or mistyping one of its fields."""
    yield body
    yield body | {"extra": 1}
    for key, value in body.items():
        yield {other: body[other] for other in body if other != key}
        yield body | {key: None}
        yield body | {key: "1" if isinstance(value, int) else 1}
        if isinstance(value, dict):
            yield from (body | {key: inner} for inner in edits(value))


BOARD = deal("freecell", 1, house_rules={"from-home": "yes", "runs": "free"})
MOVE = next(legal_moves(BOARD))
ONE_OF_EACH = [
    types.Started("freecell", 1, BOARD, "north", "today", "from-home=yes, runs=free", True, "0a1b"),
    types.Signed("south", solver=True, player_id="0a1b"),
    types.Aliased("Nroth", 1, "0a1b"),
    types.Moved(MOVE, auto=True, help="hint", solver=True, on=1, time=1_800_000_000, version=1),
    types.Shown(1, (MOVE,)),
    types.Helped(2, "solver"),
    types.TookBack("0a1b2c3d"),
    types.LeftOff(2, 1),
    types.Reached("idea", 2, "0a1b2c3d"),
    types.Labelled("0a1b2c3d", 2, 1, "idea"),
    types.LetGo("0a1b2c3d", 2),
    types.Discarded("0a1b2c3d", "north", 2, 1, solver=True, restored=True, player_id="0a1b"),
    types.Removed("idea"),
    types.Glyphed(2, "?!", 1),
    types.Hinted(1, MOVE),
    types.Undone(1),
    types.Redone(2),
    types.Forked("main-2", "0a1b2c3d"),
    types.Branched("idea (south)", 1, "0a1b2c3d", "idea", solver=True),
    types.Dropped("0a1b2c3d", 2, "idea"),
    types.Switched("main", 1),
    types.Renamed("main", "best (south)", "best", 2, 1),
    types.Noted(1, "hm", "0a1b2c3d", 1_800_000_000, 1),
    types.Edited(1, "0a1b2c3d", "ha", 1, replaces="0"),
    types.Deleted(1, "0a1b2c3d", with_line=True, revision="0"),
    types.Marked(3, 1, "wasted", 2, 1, withdrawn=True, winning=(MOVE,), losing=(MOVE,)),
    types.Counted(2, 1),
    types.Resigned(),
]


def test_the_schema_and_the_codec_accept_the_same_bodies():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    events = [json.loads(line) for line in forge(ONE_OF_EACH).splitlines()[1:]]
    tags = {TAGS[kind] for kind in Event.__args__}
    assert {event["type"] for event in events} == tags
    assert set(SCHEMA["$defs"]["event"]["properties"]["type"]["enum"]) == tags
    for event in events:
        for body in edits(event["body"]):
            try:
                decoded = bool(decode(event["type"], json.dumps(body)))
            except BadEventError:
                decoded = False
            assert validator.is_valid(event | {"body": body}) == decoded, body
