"""The registry of file formats. Each module here gives its own in `FORMATS`.

Detection, reading, writing, extensions and the command line's help all come from this.
"""

from collections.abc import Mapping
from functools import cache, partial
from importlib import import_module
from pkgutil import iter_modules

import attrs

from ...engine import RefusedError
from ..game import Position
from .parsing.interface import Format, Writer


@cache
def formats() -> Mapping[str, Format]:
    """Every format by its name, in the order they are tried on a file."""
    modules = (module.name for module in iter_modules(__path__) if not module.ispkg)
    found = [kind for name in modules for kind in import_module(f".{name}", __name__).FORMATS]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.order)}


def writers() -> dict[str, Writer]:
    """The formats that can be written. None writes a game that is too large to be read back."""
    found = {
        name: attrs.evolve(kind.writer, write=partial(_within_limits, kind, kind.writer))
        for name, kind in formats().items()
        if kind.writer
    }
    return dict(sorted(found.items(), key=lambda named: named[1].order))


def _within_limits(kind: Format, writer: Writer, position: Position) -> str:
    text = writer.write(position)
    # One to spare, for the blank line that may part it from the next game.
    size, lines = len(text if text.isascii() else text.encode()) + 1, text.count("\n") + 1
    if size > kind.max_bytes or lines > kind.max_lines:
        raise RefusedError(
            f"this game could not be read back: {kind.limit}",
            "Use `format=log`, which can hold any game.",
        )
    return text
