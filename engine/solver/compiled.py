"""Boards into the compiled search, and its moves out."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from ..board import Board, Move
from ..cards import DECK, KING, Card
from ..errors import InputError
from ..places import CELLS, HOME, PILES
from ..rules import Build, EmptyPile, Rules, Runs
from .budget import Budget, OutOfBudgetError
from .scoring import Scoring, family
from .tuned import FINDING, SHORTENING

try:
    from . import _kernel
except ImportError:
    IS_BUILT = False
else:
    IS_BUILT = True

_CODES: dict[Card | None, int] = {None: 0} | {card: card.suit << 4 | card.rank for card in DECK}
_CARDS = {_CODES[card]: card for card in DECK}
_PLACES = (*PILES, *CELLS, HOME)
_WINNABLE, _UNKNOWN = 1, 2
_MOVE_END = b"\xff"
_MOST = 2**62
_DEALS_A_SCAN = 50_000  # a hundredth of a second or so, which Ctrl-C has to wait for


def find_line(
    board: Board,
    budget: Budget,
    shortening_positions: int = 0,
    avoid: Iterable[Board] = (),
    finding: Scoring | None = None,
    shortening: Scoring | None = None,
) -> bytes | None:
    """A win for `read_line`, or None if there is none. Raises `OutOfBudgetError`."""
    kind = family(board.rules)
    try:
        answer = _kernel.search(
            _pack_rules(board.rules),
            _pack(board),
            tuple(map(_pack, avoid)),
            finding or FINDING[kind],
            shortening or SHORTENING[kind],
            shortening_positions,
            _positions_left(budget),
            min(budget.memory, _MOST),
            budget.stop,
        )
    except ValueError as error:
        raise InputError(f"cannot search: {error}") from error
    return _settle_up(budget, *answer)


def read_line(line: bytes) -> list[Move]:
    """The kernel's win as moves, which have yet to be judged."""
    return list(map(_read_move, line.split(_MOVE_END)[:-1]))


def order_home(board: Board, budget: Budget) -> list[Card] | None:
    """As `digging.order_home`."""
    answer = _kernel.dig(
        _pack_rules(board.rules), _pack(board), _positions_left(budget), budget.stop
    )
    order = _settle_up(budget, *answer)
    return None if order is None else [_CARDS[code] for code in order]


def scan(rules: Rules, first: int, last: int) -> Iterator[int]:
    """The deals of a range for which `digging.can_win_deal` is true."""
    while first <= last:
        end = min(first + _DEALS_A_SCAN, last + 1)
        first = _kernel.scan(_pack_rules(rules), first, end)
        if first < end:
            yield first
            first += 1


def _positions_left(budget: Budget) -> int:
    return _MOST if budget.limit is None else min(budget.limit - budget.spent, _MOST)


def _settle_up(budget: Budget, verdict: int, positions: int, win: bytes) -> bytes | None:
    budget.spent += positions
    if verdict == _UNKNOWN:
        raise OutOfBudgetError
    return win if verdict == _WINNABLE else None


# Making a move costs more than finding it, and the same ones come up again and again.
@lru_cache(maxsize=2**15)
def _read_move(packed: bytes) -> Move:
    return Move(_PLACES[packed[0]], _PLACES[packed[1]], tuple(_CARDS[code] for code in packed[2:]))


@cache
def _pack_rules(rules: Rules) -> tuple[int, int, int, int, int, bool, bool]:
    build, takes = list(Build).index(rules.build), list(EmptyPile).index(rules.empty_pile)
    free_runs = rules.runs is Runs.FREE
    return rules.decks, rules.piles, rules.cells, build, takes, rules.from_home, free_runs


def _pack(board: Board) -> bytes:
    code = _CODES.__getitem__
    home = [height for heights in board.foundations for height in (KING, *heights)[-2:]]
    piles = b"\0".join([bytes(map(code, pile)) for pile in board.piles])
    return bytes((*home, *map(code, board.cells))) + piles
