"""What can be played in a position: legal moves, safe moves, and runs as single moves."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from . import legality
from .arguments import explains_arguments
from .board import Board, Move, apply_moves
from .cards import DECK, Card, Suit
from .places import HOME, Place
from .rules import Build

_RANK_ABOVE = {card.rank: [c for c in DECK if c.rank == card.rank + 1] for card in DECK[::4]}


class Status(StrEnum):
    """`lost` means that no move is legal, not that the game can no longer be won."""

    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


@explains_arguments
def legal_moves(board: Board) -> Iterator[Move]:
    """Every legal move. Those that differ only in an empty place or a run's length all count."""
    places, empty = board.places, board.empty_piles
    for source in places:
        cards = board.cards_at(source)
        if not cards:
            continue
        lengths = range(1, legality.run_length(board, cards) + 1)
        for target in (HOME, *places):
            for count in lengths if target in empty else (None,):
                move = legality.judge(board, source, target, count)
                if isinstance(move, Move):
                    yield move
    if board.rules.from_home:
        back = (
            Move(HOME, target, (card,)) for card in legality.home_tops(board) for target in places
        )
        yield from (move for move in back if legality.check_move(board, move) is None)


@explains_arguments
def status(board: Board) -> Status:
    """Won with every card home, lost with no legal move, and otherwise playing."""
    if legality.is_won(board):
        return Status.WON
    # Every stored move asks, so a quick look comes before the search through all moves.
    return Status.PLAYING if _has_single_move(board) or any(legal_moves(board)) else Status.LOST


def _has_single_move(board: Board) -> bool:
    """Whether a free card can go to a cell, home, or onto another."""
    if None in board.cells and any(board.piles):
        return True
    tops = [pile[-1] for pile in board.piles if pile]
    showing, builds_on = set(tops), board.rules.builds_on
    for card in (*filter(None, board.cells), *tops):
        if legality.goes_home(board, card):
            return True
        for below in showing.intersection(_RANK_ABOVE[card.rank]):
            if builds_on(card, below):
                return True
    return False


def is_safe(board: Board, card: Card) -> bool:
    """Whether `card` can go home now and could never be needed again."""
    # With two decks, wait until both foundations are ready: else this card might have to hold
    # the next lower one, or its twin might be the one that needs the foundation.
    if not legality.goes_home(board, card) or board.foundations[card.suit][-1] < card.rank - 1:
        return False
    build = board.rules.build
    if build is Build.SAME_SUIT or build is Build.NEVER or card.rank <= 2:
        return True
    for suit in Suit:
        height = board.foundations[suit][-1]
        if build is Build.ANY_SUIT or suit.red != card.red:
            if height < card.rank - 1:
                return False
        # A card of the other colour could come back onto this one, to hold one of this suit.
        elif board.rules.from_home and height < card.rank - 2:
            return False
    return True


@explains_arguments
def safe_moves(board: Board) -> list[Move]:
    """The moves that send safe cards home, one after another, until none is left."""
    moves: list[Move] = []
    while move := next(_safe_now(board), None):
        moves.append(move)
        board = apply_moves(board, (move,))
    return moves


def _safe_now(board: Board) -> Iterator[Move]:
    for place in board.places:
        top = board.cards_at(place)[-1:]
        if top and is_safe(board, top[0]):
            yield Move(place, HOME, top)


@explains_arguments
def expand(board: Board, move: Move) -> list[Move]:
    """A legal move as single moves, each of them legal.

    A single move is its own expansion, and so is a free run with no room to be carried.
    """
    if move.count > legality.carry_limit(board, move.target):
        return [move]
    spare = legality.spare_piles(board, move.target)
    return list(_carry(move.cards, move.source, move.target, board.empty_cells, spare))


def _carry(
    cards: tuple[Card, ...],
    source: Place,
    target: Place,
    cells: Sequence[Place],
    piles: Sequence[Place],
) -> Iterator[Move]:
    if len(cards) <= len(cells) + 1:
        parked = list(zip(reversed(cards[1:]), cells, strict=False))
        yield from (Move(source, cell, (card,)) for card, cell in parked)
        yield Move(source, target, cards[:1])
        yield from (Move(cell, target, (card,)) for card, cell in reversed(parked))
        return
    # Rest as few top cards in a spare pile as lets the others get across without it.
    rest, others = piles[0], piles[1:]
    split = (len(cells) + 1) << len(others)
    if len(cards) > split:
        yield from _carry(cards[split:], source, rest, cells, others)
    yield from _carry(cards[:split], source, target, cells, others)
    if len(cards) > split:
        yield from _carry(cards[split:], rest, target, cells, others)
