"""The registry of file formats. It has each `Format` that a module here defines.

A module whose files cannot be read back gives `WRITERS` instead, by name.
Detection, reading, writing, extensions and the command line's help all come from this.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

import attrs

from .format import Format
from .writing import Writer


@cache
def _modules() -> list[ModuleType]:
    return [import_module(module.name) for module in walk_packages(__path__, f"{__name__}.")]


@cache
def formats() -> Mapping[str, Format]:
    """Every format that can be read, by its name, in the order they are tried on a file."""
    values = (value for module in _modules() for value in vars(module).values())
    found = (value for value in values if isinstance(value, Format))
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.order)}


def recognise(lines: Sequence[str]) -> Format | None:
    """The format of a file that starts with these lines."""
    # A copy's notes may quote any other format, so formats of copies are asked first.
    asked = sorted(formats().values(), key=lambda kind: not kind.is_copy)
    return next((kind for kind in asked if kind.recognises(lines)), None)


def writers() -> dict[str, Writer]:
    """The formats that can be written. None that is read writes a game too large to read back."""
    found = {
        name: attrs.evolve(kind.writer, write=kind.write_within_limits)
        for name, kind in formats().items()
        if kind.writer
    }
    for module in _modules():
        found |= getattr(module, "WRITERS", {})
    return dict(sorted(found.items(), key=lambda named: named[1].order))
