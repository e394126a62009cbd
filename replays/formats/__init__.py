"""The registry of file formats. Each module here gives its own in `FORMATS`.

One whose files cannot be read back gives `WRITERS` instead, by name.
Detection, reading, writing, extensions and the command line's help all come from this.
"""

from collections.abc import Mapping
from functools import cache, partial
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

import attrs

from ...engine import RefusedError, Remedy
from ..games.game import Position
from .format import Format
from .writing import Writer


@cache
def _modules() -> list[ModuleType]:
    return [import_module(module.name) for module in walk_packages(__path__, f"{__name__}.")]


@cache
def formats() -> Mapping[str, Format]:
    """Every format that can be read, by its name, in the order they are tried on a file."""
    found = [kind for module in _modules() for kind in getattr(module, "FORMATS", ())]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.order)}


def writers() -> dict[str, Writer]:
    """The formats that can be written. None that is read writes a game too large to read back."""
    found = {
        name: attrs.evolve(kind.writer, write=partial(_within_limits, kind, kind.writer))
        for name, kind in formats().items()
        if kind.writer
    }
    for module in _modules():
        found |= getattr(module, "WRITERS", {})
    return dict(sorted(found.items(), key=lambda named: named[1].order))


def _within_limits(kind: Format, writer: Writer, position: Position) -> str:
    text = writer.write(position)
    # One to spare, for the blank line that may part it from the next game.
    size, lines = len(text if text.isascii() else text.encode()) + 1, text.count("\n") + 1
    if size > kind.max_bytes or lines > kind.max_lines:
        raise RefusedError(
            f"this game could not be read back: {kind.limit}",
            "A log can hold any game.",
            Remedy("export", ("log",)),
        )
    return text
