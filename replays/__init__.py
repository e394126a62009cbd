"""What people do with recorded games. Whatever the command line can do starts here."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..events.shelf import Summary
from .game import Game, Played
from .library import Library
from .position import Position

if TYPE_CHECKING:
    from .analysis import Analysis, Solution, Verdict, analyze, hint, solve
    from .comparison import Diff, diff
    from .outline import Line

# Loaded on first use, so that showing a board does not wait for the solver and the importers.
_LAZY = {
    "analysis": ("Analysis", "Solution", "Verdict", "analyze", "hint", "solve"),
    "comparison": ("Diff", "diff"),
    "outline": ("Line",),
}

__all__ = [
    "Analysis",
    "Diff",
    "Game",
    "Library",
    "Line",
    "Played",
    "Position",
    "Solution",
    "Summary",
    "Verdict",
    "analyze",
    "diff",
    "hint",
    "solve",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
