"""What the front ends in `cli/` may use besides the public API. Any release may change it."""

# Every name is imported for others to use.
# mypy: implicit-reexport
# ruff: noqa: F401

from typing import TYPE_CHECKING

from .lazy import import_lazily

if TYPE_CHECKING:
    from ..events.chain.codec import event_fields, foundations_by_suit
    from ..events.limits import MAX_NAME
    from ..events.lines import identities
    from ..events.moving import split_moves
    from ..events.names import MAIN
    from ..events.opening import house_rules
    from ..events.people import NOBODY, folded
    from ..events.results import first_player, players
    from ..events.tree import ROOT
    from ..events.types import TAGS, Glyph
    from . import page, wording
    from .formats import formats, writers
    from .formats.pictures.gif import MAX_FRAMES
    from .formats.tables.spreadsheet import csv_text
    from .formats.writing import not_text, sorted_names
    from .games.findings import IllegalRecordError
    from .games.game import proved_marks, your_signature
    from .games.past import split_when
    from .games.refs import STDIN, RefParts, parse_ref
    from .library.help import for_writing, mark_read, record_help, record_review
    from .library.library import by_activity, find, is_solvers, load, name_left_behind
    from .library.open_games import OpenGame, OpenGames, exercise_id, keep_review, line_id
    from .library.practice import record_practice_help
    from .library.session import Session, same_position
    from .library.statistics import stats_with_history
    from .page import view
    from .sharing.export_formats import choose_format
    from .sharing.exports import NotWrittenError, can_write, export_pieces
    from .sharing.imports import BATCH_GAMES, where_news_is
    from .sharing.overwriting import spare_the_database
    from .sharing.saving import save
    from .solving import advice
    from .solving.advice import Advice, Question
    from .solving.analysis import real_choices
    from .solving.pick_deal import cannot_be_won, pick_deal, wants_winnable
    from .solving.review import keep_line, played_lines
    from .solving.time_limits import HINT_SECONDS, SOLVE_SECONDS, SURVEY_SECONDS, ShouldStop
    from .wording import credit, game_title, start_title

import_lazily(__name__)
