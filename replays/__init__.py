"""What people do with recorded games: play, compare, audit, share and solve them."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..engine.board import Board, as_svg
from ..events.results import Part
from ..events.storage import Summary
from .bundled import bundled_games
from .games.findings import Check, Fault, Findings
from .games.game import Game, Played, Position
from .games.graft import Stop
from .games.outline import Claim, DeletedLine, Line
from .games.playback import Frame, replay
from .games.position import Note, Opinion
from .library.library import Library
from .read_options import ReadOptions

if TYPE_CHECKING:
    from ..engine.solver import Difficulty, Grade, Kernel, Solution, Verdict, Why, grade
    from .auditing.report import Report
    from .competitions.entries import CompetitionEntry
    from .competitions.standings import Standing, rank
    from .formats.reading.pipeline import read_board, read_game
    from .games.clean_copy import only_lines
    from .games.diff import Change, Diff, Divergence, Elsewhere, Meeting, Span, diff
    from .library.feed import Logged, read_log
    from .library.practice import Exercise, before_losing_move, exercises, practice, puzzles
    from .library.statistics import Stats, stats
    from .sharing.audits import audit
    from .sharing.backups import backup
    from .sharing.exports import Exported, export, export_all, export_to, salvage
    from .sharing.imports import Imported, import_games, importing
    from .sharing.news import News
    from .sharing.sync import Synced, sync
    from .snapshots import Snapshot, snapshot
    from .solving.analysis import (
        Analysis,
        Hint,
        WhyMoveLost,
        analyze,
        can_be_won,
        hint,
        move_verdicts,
        solve,
    )
    from .solving.review import Mistake, Review, review
    from .solving.survey import Surveyed, SurveyRow, survey, survey_rows, win_rate

# Loaded on first use, so that showing a board does not wait for the solver and the importers.
_LAZY = {
    "auditing.report": ("Report",),
    "competitions.entries": ("CompetitionEntry",),
    "competitions.standings": ("Standing", "rank"),
    "games.clean_copy": ("only_lines",),
    "formats.reading.pipeline": ("read_board", "read_game"),
    "games.diff": ("Change", "Diff", "Divergence", "Elsewhere", "Meeting", "Span", "diff"),
    "library.feed": ("Logged", "read_log"),
    "library.practice": ("Exercise", "before_losing_move", "exercises", "practice", "puzzles"),
    "library.statistics": ("Stats", "stats"),
    "sharing.audits": ("audit",),
    "sharing.backups": ("backup",),
    "sharing.exports": ("Exported", "export", "export_all", "export_to", "salvage"),
    "sharing.imports": ("Imported", "import_games", "importing"),
    "sharing.news": ("News",),
    "snapshots": ("Snapshot", "snapshot"),
    "solving.analysis": (
        "Analysis",
        "Hint",
        "Solution",
        "Verdict",
        "WhyMoveLost",
        "analyze",
        "can_be_won",
        "hint",
        "move_verdicts",
        "solve",
    ),
    "sharing.sync": ("Synced", "sync"),
    "solving.review": ("Mistake", "Review", "review"),
    "solving.survey": ("SurveyRow", "Surveyed", "survey", "survey_rows", "win_rate"),
    ".engine.solver": ("Difficulty", "Grade", "Kernel", "Why", "grade"),
}

__all__ = [
    "Analysis",
    "Change",
    "Check",
    "Claim",
    "CompetitionEntry",
    "DeletedLine",
    "Diff",
    "Difficulty",
    "Divergence",
    "Elsewhere",
    "Exercise",
    "Exported",
    "Fault",
    "Findings",
    "Frame",
    "Game",
    "Grade",
    "Hint",
    "Imported",
    "Kernel",
    "Library",
    "Line",
    "Logged",
    "Meeting",
    "Mistake",
    "News",
    "Note",
    "Opinion",
    "Part",
    "Played",
    "Position",
    "ReadOptions",
    "Report",
    "Review",
    "Snapshot",
    "Solution",
    "Span",
    "Standing",
    "Stats",
    "Stop",
    "Summary",
    "SurveyRow",
    "Surveyed",
    "Synced",
    "Verdict",
    "Why",
    "WhyMoveLost",
    "analyze",
    "audit",
    "backup",
    "before_losing_move",
    "bundled_games",
    "can_be_won",
    "diff",
    "exercises",
    "export",
    "export_all",
    "export_to",
    "grade",
    "hint",
    "import_games",
    "importing",
    "move_verdicts",
    "only_lines",
    "practice",
    "puzzles",
    "rank",
    "read_board",
    "read_game",
    "read_log",
    "replay",
    "review",
    "salvage",
    "snapshot",
    "solve",
    "stats",
    "survey",
    "survey_rows",
    "sync",
    "win_rate",
]


@as_svg.register
def _draw_for_a_notebook(what: Board | Position) -> str:
    from .formats.pictures.still import svg

    return svg(what)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
