"""Imports that wait until a name is used, so that showing a board does not load the solver."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path


def import_lazily(module_name: str) -> list[str]:
    """Give a module each name that it imports under `if TYPE_CHECKING`, on first use.

    The imports are read from its source, so type checkers and Python share one list. Returns the
    names, sorted.
    """
    module = sys.modules[module_name]
    source = ast.parse(Path(module.__file__ or "").read_bytes())
    block = next(statement for statement in source.body if isinstance(statement, ast.If))
    homes = {
        alias.name: "." * statement.level + (statement.module or "")
        for statement in block.body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    }

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        home = resolve_name(homes[name], module.__package__)
        # Unlike `import_module`, this also finds a name that is a submodule.
        return getattr(__import__(home, fromlist=[name]), name)

    vars(module).update(__getattr__=load, __dir__=lambda: list(vars(module) | homes))
    return sorted(homes)
