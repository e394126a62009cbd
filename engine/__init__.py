"""Cards, rule values, boards, deals, moves and notation. Pure: no files, clock or randomness."""

from .board import Board, Move
from .cards import Card, Suit
from .deals import deal
from .errors import (
    AmbiguousMoveError,
    CardlogError,
    InputError,
    RefusedError,
    Remedy,
    UnreadableMoveError,
)
from .moves import Status, expand, legal_moves, safe_moves, status
from .notation import write_move
from .places import Place
from .refusals import IllegalMoveError, Refusal, Rule
from .requests import decide, play
from .rules import Build, EmptyPile, Rules, Runs
from .variants import VARIANTS, Variant

__all__ = [
    "VARIANTS",
    "AmbiguousMoveError",
    "Board",
    "Build",
    "Card",
    "CardlogError",
    "EmptyPile",
    "IllegalMoveError",
    "InputError",
    "Move",
    "Place",
    "Refusal",
    "RefusedError",
    "Remedy",
    "Rule",
    "Rules",
    "Runs",
    "Status",
    "Suit",
    "UnreadableMoveError",
    "Variant",
    "deal",
    "decide",
    "expand",
    "legal_moves",
    "play",
    "safe_moves",
    "status",
    "write_move",
]
