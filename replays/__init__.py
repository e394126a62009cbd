"""What people do with recorded games: play, compare, audit, share and solve them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..events.shelf import Summary
from .game import Game, Played
from .library import Library
from .position import Position

if TYPE_CHECKING:
    from ..engine.solver import Solution, Verdict
    from .analysis import Analysis, Hint, analyze, hint, solve
    from .auditing import audit
    from .bundled import bundled_games
    from .comparison import Diff, diff
    from .exports import Exported, export, export_all, salvage
    from .formats.base import ReadOptions
    from .imports import Imported, import_games, importing
    from .outline import Line
    from .playback import Frame, Logged, read_log, replay
    from .reading import read_board, read_game
    from .report import Check, Fault, Report
    from .surveying import survey, win_rate
    from .tallies import Stats, stats

# Loaded on first use, so that showing a board does not wait for the solver and the importers.
_LAZY = {
    "analysis": ("Analysis", "Hint", "Solution", "Verdict", "analyze", "hint", "solve"),
    "auditing": ("audit",),
    "bundled": ("bundled_games",),
    "comparison": ("Diff", "diff"),
    "exports": ("Exported", "export", "export_all", "salvage"),
    "formats.base": ("ReadOptions",),
    "imports": ("Imported", "import_games", "importing"),
    "outline": ("Line",),
    "playback": ("Frame", "Logged", "read_log", "replay"),
    "reading": ("read_board", "read_game"),
    "report": ("Check", "Fault", "Report"),
    "surveying": ("survey", "win_rate"),
    "tallies": ("Stats", "stats"),
}

__all__ = [
    "Analysis",
    "Check",
    "Diff",
    "Exported",
    "Fault",
    "Frame",
    "Game",
    "Hint",
    "Imported",
    "Library",
    "Line",
    "Logged",
    "Played",
    "Position",
    "ReadOptions",
    "Report",
    "Solution",
    "Stats",
    "Summary",
    "Verdict",
    "analyze",
    "audit",
    "bundled_games",
    "diff",
    "export",
    "export_all",
    "hint",
    "import_games",
    "importing",
    "read_board",
    "read_game",
    "read_log",
    "replay",
    "salvage",
    "solve",
    "stats",
    "survey",
    "win_rate",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
