"""Cards, rule values, boards, deals, moves and notation. Pure: no files, clock or randomness."""

import inspect
import typing

# The public API. To a type checker, `X as X` says that X is exported.
from .board import Board as Board
from .board import Move as Move
from .cards import Card as Card
from .cards import Suit as Suit
from .deals import deal as deal
from .errors import AmbiguousMoveError as AmbiguousMoveError
from .errors import CardlogError as CardlogError
from .errors import InputError as InputError
from .errors import RefusedError as RefusedError
from .errors import Remedy as Remedy
from .errors import UnreadableMoveError as UnreadableMoveError
from .moves import Status as Status
from .moves import expand as expand
from .moves import legal_moves as legal_moves
from .moves import safe_moves as safe_moves
from .moves import status as status
from .notation import write_move as write_move
from .places import Place as Place
from .refusals import IllegalMoveError as IllegalMoveError
from .refusals import Refusal as Refusal
from .refusals import Rule as Rule
from .requests import decide as decide
from .requests import play as play
from .rules import Build as Build
from .rules import EmptyPile as EmptyPile
from .rules import Rules as Rules
from .rules import Runs as Runs
from .variants import VARIANTS as VARIANTS
from .variants import Variant as Variant

if not typing.TYPE_CHECKING:
    __all__ = [name for name in dir() if name[0] != "_" and not inspect.ismodule(globals()[name])]
