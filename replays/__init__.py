"""What people do with recorded games: play, compare, audit, share and solve them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..events.storage.summary import Summary
from .bundled import bundled_games
from .findings import Check, Fault
from .game import Game, Played, Position
from .library import Library
from .lines.notes import Note
from .lines.outline import Line
from .playback import Frame, Logged, read_log, replay
from .read_options import ReadOptions

if TYPE_CHECKING:
    from ..engine.solver import Solution, Verdict
    from .auditing.report import Report
    from .competitions.entries import CompetitionEntry
    from .competitions.standings import Standing, rank
    from .lines.diff import Diff, diff
    from .practising import before_losing_move, practice, puzzles
    from .records import read_board, read_game
    from .solving.analysis import Analysis, Hint, analyze, hint, solve
    from .solving.review import Mistake, Review, review
    from .solving.survey import SurveyRow, survey, survey_rows, win_rate
    from .solving.verdicts import can_be_won, move_verdicts
    from .totals import Stats, stats
    from .transfer.audits import audit
    from .transfer.backups import backup
    from .transfer.export_files import export_to
    from .transfer.exports import Exported, export, export_all, salvage
    from .transfer.imports import Imported, import_games, importing
    from .transfer.news import News

# Loaded on first use, so that showing a board does not wait for the solver and the importers.
_LAZY = {
    "auditing.report": ("Report",),
    "competitions.entries": ("CompetitionEntry",),
    "competitions.standings": ("Standing", "rank"),
    "lines.diff": ("Diff", "diff"),
    "transfer.news": ("News",),
    "practising": ("before_losing_move", "practice", "puzzles"),
    "solving.review": ("Mistake", "Review", "review"),
    "solving.verdicts": ("can_be_won", "move_verdicts"),
    "records": ("read_board", "read_game"),
    "solving.analysis": ("Analysis", "Hint", "Solution", "Verdict", "analyze", "hint", "solve"),
    "solving.survey": ("SurveyRow", "survey", "survey_rows", "win_rate"),
    "transfer.export_files": ("export_to",),
    "totals": ("Stats", "stats"),
    "transfer.audits": ("audit",),
    "transfer.backups": ("backup",),
    "transfer.exports": ("Exported", "export", "export_all", "salvage"),
    "transfer.imports": ("Imported", "import_games", "importing"),
}

__all__ = [
    "Analysis",
    "Check",
    "CompetitionEntry",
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
    "Mistake",
    "News",
    "Note",
    "Played",
    "Position",
    "ReadOptions",
    "Report",
    "Review",
    "Solution",
    "Standing",
    "Stats",
    "Summary",
    "SurveyRow",
    "Verdict",
    "analyze",
    "audit",
    "backup",
    "before_losing_move",
    "bundled_games",
    "can_be_won",
    "diff",
    "export",
    "export_all",
    "export_to",
    "hint",
    "import_games",
    "importing",
    "move_verdicts",
    "practice",
    "puzzles",
    "rank",
    "read_board",
    "read_game",
    "read_log",
    "replay",
    "review",
    "salvage",
    "solve",
    "stats",
    "survey",
    "survey_rows",
    "win_rate",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
