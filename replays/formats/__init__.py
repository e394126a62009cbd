"""The registry of file formats. Each module here gives its own in `FORMATS`.

Detection, reading, writing, extensions and the command line's help all come from this.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from .parsing.interface import Format, Writer


@cache
def formats() -> Mapping[str, Format]:
    """Every format by its name, in the order they are tried on a file."""
    modules = (module.name for module in iter_modules(__path__) if not module.ispkg)
    found = [kind for name in modules for kind in import_module(f".{name}", __name__).FORMATS]
    return {kind.name: kind for kind in sorted(found, key=lambda kind: kind.order)}


def writers() -> dict[str, Writer]:
    """The formats that can be written."""
    found = [(name, kind.writer) for name, kind in formats().items() if kind.writer]
    return dict(sorted(found, key=lambda named: named[1].order))
