"""What people do with recorded games: play, compare, audit, share and solve them."""

from typing import TYPE_CHECKING, Any

from ..engine.board import as_svg
from .lazy import import_lazily

# The public API. To a type checker, `X as X` says that X is exported.
if TYPE_CHECKING:
    from ..engine.solver import Difficulty as Difficulty
    from ..engine.solver import Grade as Grade
    from ..engine.solver import Kernel as Kernel
    from ..engine.solver import Solution as Solution
    from ..engine.solver import Verdict as Verdict
    from ..engine.solver import Why as Why
    from ..engine.solver import grade as grade
    from ..events.results import Part as Part
    from ..events.storage import Summary as Summary
    from .auditing.report import Report as Report
    from .bundled import bundled_games as bundled_games
    from .competitions.entries import CompetitionEntry as CompetitionEntry
    from .competitions.standings import Standing as Standing
    from .competitions.standings import rank as rank
    from .formats.reading.pipeline import read_board as read_board
    from .formats.reading.pipeline import read_game as read_game
    from .games.clean_copy import only_lines as only_lines
    from .games.diff import Change as Change
    from .games.diff import Diff as Diff
    from .games.diff import Divergence as Divergence
    from .games.diff import Elsewhere as Elsewhere
    from .games.diff import Meeting as Meeting
    from .games.diff import Span as Span
    from .games.diff import diff as diff
    from .games.findings import Check as Check
    from .games.findings import Fault as Fault
    from .games.findings import Findings as Findings
    from .games.game import Game as Game
    from .games.game import Played as Played
    from .games.game import Position as Position
    from .games.graft import Stop as Stop
    from .games.outline import Claim as Claim
    from .games.outline import DeletedLine as DeletedLine
    from .games.outline import Line as Line
    from .games.playback import Frame as Frame
    from .games.playback import replay as replay
    from .games.position import Note as Note
    from .games.position import Opinion as Opinion
    from .library.feed import Logged as Logged
    from .library.feed import read_log as read_log
    from .library.library import Library as Library
    from .library.practice import Exercise as Exercise
    from .library.practice import before_losing_move as before_losing_move
    from .library.practice import exercises as exercises
    from .library.practice import practice as practice
    from .library.practice import puzzles as puzzles
    from .library.statistics import Stats as Stats
    from .library.statistics import stats as stats
    from .read_options import ReadOptions as ReadOptions
    from .sharing.audits import audit as audit
    from .sharing.backups import backup as backup
    from .sharing.exports import Exported as Exported
    from .sharing.exports import export as export
    from .sharing.exports import export_all as export_all
    from .sharing.exports import export_to as export_to
    from .sharing.exports import salvage as salvage
    from .sharing.imports import Imported as Imported
    from .sharing.imports import import_games as import_games
    from .sharing.imports import importing as importing
    from .sharing.news import News as News
    from .sharing.sync import Synced as Synced
    from .sharing.sync import sync as sync
    from .snapshots import Snapshot as Snapshot
    from .snapshots import snapshot as snapshot
    from .solving.analysis import Analysis as Analysis
    from .solving.analysis import Hint as Hint
    from .solving.analysis import WhyMoveLost as WhyMoveLost
    from .solving.analysis import analyze as analyze
    from .solving.analysis import can_be_won as can_be_won
    from .solving.analysis import hint as hint
    from .solving.analysis import move_verdicts as move_verdicts
    from .solving.analysis import solve as solve
    from .solving.review import Mistake as Mistake
    from .solving.review import Review as Review
    from .solving.review import review as review
    from .solving.survey import Surveyed as Surveyed
    from .solving.survey import SurveyRow as SurveyRow
    from .solving.survey import survey as survey
    from .solving.survey import survey_rows as survey_rows
    from .solving.survey import win_rate as win_rate
else:
    __all__ = import_lazily(__name__)


@as_svg.register(object)
def _draw_for_a_notebook(board_or_position: Any) -> str:
    from .formats.pictures.still import svg

    return svg(board_or_position)
