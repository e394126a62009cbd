"""Write the parts of the manual that come from the code: `python docs/generate.py`.

Each part stands between two comments in its page, and the rest of the page is written by hand.
"""

import enum
import inspect
import re
import sys
import textwrap
import types
import typing
from pathlib import Path

import attrs

from cardlog import cli, engine, events, replays
from cardlog.cli.app import COMMANDS, load_command
from cardlog.replays import testing

DOCS = Path(__file__).parent
PAGES = ("api.md", "commands.md")
PART = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.S)

PACKAGES = {package.__name__: package for package in (replays, testing, engine, events, cli)}
NAMES = {name: getattr(one, name) for one in reversed(PACKAGES.values()) for name in one.__all__}
ESSENTIALS = (
    *("Library", "Game", "Position", "read_game", "audit", "export", "import_games", "read_log"),
    *("diff", "solve", "review", "CardlogError"),
)
NOT_PUBLIC = {"Game": {"log", "check_stored"}, "Library": {"repository"}}
ONLY_PUBLIC = {
    "State": {"start", "seq", "line", "at", "board"},
    "ReplaySnapshot": set(),  # its members are for syrupy to call
}
# The values that users construct, besides the commands. They get the others from calls.
CONSTRUCTED = {"Library", "ReadOptions", "Card", "Place", "Board", "Move", "Rules"}
COMMON_OPTIONS = {"--json", "--db"}


def commands():
    rows = ["| Command | Does |", "|---|---|"]
    for name in COMMANDS:
        command = load_command(name)
        words = dict.fromkeys(filter(None, map(usage, command.params)))
        line = " ".join(["cardlog", name, *words]).replace("|", r"\|")
        rows.append(f"| `{line}` | {first_sentence(command.help)} |")
    return "\n".join(rows)


def usage(parameter):
    word = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        word = word.strip("[].") + "..." * (parameter.nargs < 0)
    elif COMMON_OPTIONS.intersection(parameter.opts):
        return None
    elif parameter.rich_help_panel == "Reading files":
        return "[READING]"
    else:
        flags = "|".join(sorted([*parameter.opts, *parameter.secondary_opts], key=len))
        word = flags if parameter.is_flag else f"{flags} {word}"
    repeats = "..." * (parameter.param_type_name == "option" and parameter.multiple)
    return (word if parameter.required else f"[{word}]") + repeats


def first_sentence(text):
    return re.split(r"(?<=\.)\s", " ".join(text.split()))[0]


def reference(package):
    """The essentials first, then the other functions, and then the other classes and values."""
    things = {name: getattr(package, name) for name in package.__all__}

    def order(name):
        rank = ESSENTIALS.index(name) if name in ESSENTIALS else len(ESSENTIALS)
        unions = [things[name] in typing.get_args(one) for one in (events.Event, events.Command)]
        return rank, not inspect.isfunction(things[name]), unions, name

    return "\n\n".join(entry(name, things[name]) for name in sorted(things, key=order))


def heading(name, thing):
    """`Diff` and `diff` need different anchors."""
    return f"class {name}" if inspect.isclass(thing) else name


def entry(name, thing):
    blocks = [f"### {heading(name, thing)}"]
    if inspect.isfunction(thing) or name in CONSTRUCTED or thing in typing.get_args(events.Command):
        blocks.append(f"```python\n{name}{signature(thing, width=100 - len(name))}\n```")
    if isinstance(thing, types.UnionType):
        kinds = [kind.__name__ for kind in typing.get_args(thing)]
        public = ", ".join(f"`{kind}`" for kind in sorted(kinds) if kind in events.__all__)
        others = "" if set(kinds) <= set(events.__all__) else ", and some that only cardlog builds"
        blocks.append(wrapped(f"The union of {public}{others}. Later releases may add to it."))
    elif not callable(thing):
        kind = type(next(iter(thing.values()))).__name__
        blocks.append(f"Each `{kind}` by its name: {', '.join(f'`{key}`' for key in thing)}.")
    else:
        blocks += map(wrapped, prose(thing).split("\n\n"))
    if inspect.isclass(thing):
        blocks += class_blocks(thing)
    return "\n\n".join(filter(None, blocks))


def class_blocks(kind):
    names = members(kind)
    if (base := kind.__base__) is NAMES.get(base.__name__):
        yield f"A kind of `{base.__name__}`."
        names = [name for name in names if name not in members(base)]
    if issubclass(kind, enum.Enum):
        yield wrapped(", ".join(f"`{one.name} = {one.value!r}`" for one in kind))
        names = [name for name in names if name not in kind.__members__]
    yield "\n".join(" ".join(f"- {member(kind, name)}".split()) for name in names)


def members(kind):
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("cardlog")]
    # Some Pythons annotate a cached property, and others do not.
    annotated = (name for base in ours for name in inspect.get_annotations(base))
    fields = attrs.fields_dict(kind) if attrs.has(kind) else annotated
    found = dict.fromkeys([*fields, *(name for base in ours for name in vars(base))])
    public = ONLY_PUBLIC.get(kind.__name__, found.keys() - NOT_PUBLIC.get(kind.__name__, set()))
    return [name for name in found if name in public and not name.startswith("_")]


def member(kind, name):
    value = inspect.getattr_static(kind, name, None)
    if isinstance(value, property):
        returns = inspect.get_annotations(value.fget)["return"]
        return f"`{name}: {spell(returns, value.fget)}` {prose(value)}"
    if inspect.isfunction(function := getattr(value, "__func__", value)):
        return f"`{name}{signature(function)}` {prose(function)}"
    for base in kind.__mro__:
        if name in (annotations := inspect.get_annotations(base)):
            return f"`{name}: {spell(annotations[name], base)}`"
    return f"`{name}`"


def signature(thing, width=None):
    """As a caller sees it, with no private fields. If too wide, a line for each parameter."""
    fields = attrs.fields(thing) if attrs.has(thing) else ()
    hidden = {"self", "cls", *(field.alias for field in fields if field.name.startswith("_"))}
    whole, words = inspect.signature(thing), []
    for one in whole.parameters.values():
        if one.kind is one.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        if one.name not in hidden:
            word = "*" * (one.kind is one.VAR_POSITIONAL) + one.name
            word += "" if one.annotation is one.empty else f": {spell(one.annotation, thing)}"
            words.append(word + ("" if one.default is one.empty else f" = {spell(one.default)}"))
    returns = "" if inspect.isclass(thing) else f" -> {spell(whole.return_annotation, thing)}"
    line = f"({', '.join(words)}){returns}"
    if width and len(line) > width:
        return "(\n" + "".join(f"    {word},\n" for word in words) + f"){returns}"
    return line


def spell(value, owner=None):
    """A type that annotates its `owner`, or else a default, alike on every Python."""
    origin, parts = typing.get_origin(value), typing.get_args(value)
    value = getattr(value, "__forward_arg__", value)
    if value is None or value is types.NoneType:
        return "None"
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, str):
        return unquoted(value, owner) if owner else f'"{value}"'
    if origin is typing.Literal:
        return " | ".join(map(spell, parts))
    if origin in (typing.Union, types.UnionType):
        for name in ("Event", "Command"):
            if set(union := typing.get_args(NAMES[name])) <= set(parts):
                parts = [name, *(part for part in parts if part not in union)]
        return " | ".join(spell(part, owner) for part in parts)
    if origin or isinstance(value, list):
        inner = ", ".join(spell(part, owner) for part in (parts if origin else value))
        return f"{origin.__name__ if origin else ''}[{inner}]"
    return "..." if value is ... else getattr(value, "__name__", None) or repr(value)


def unquoted(annotation, owner):
    """An annotation that was written as a string, with its module's private aliases spelt out."""
    scope = vars(sys.modules[owner.__module__])

    def expand(found):
        is_alias = found[0] not in NAMES and typing.get_args(scope.get(found[0]))
        return spell(scope[found[0]], owner) if is_alias else found[0]

    return re.sub(r"\w+", expand, annotation)


def prose(thing):
    """Its own docstring, without the examples."""
    return inspect.cleandoc(thing.__doc__ or "").partition(">>>")[0].strip()


def wrapped(text):
    return textwrap.fill(text, 120, break_long_words=False, break_on_hyphens=False)


def part(name):
    return commands() if name == "commands" else reference(PACKAGES[name])


def current(page):
    """The page's text, with its generated parts as the code now gives them."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return PART.sub(lambda found: f"{found[1]}\n{part(found[2])}\n\n{found[3]}", text)


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(current(page), encoding="utf-8")
