"""Doublet Cell, where piles are never built: its shortest win, and how far a lost game gets.

Lifting a card off a pile helps only to reach one that goes home, so lifts can wait until then.
The foundations therefore decide which cards have left their piles, and there are at most 14^4
such positions. That is few enough for both kernels to share this code.
"""

from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush

from ..board import Board, Move, ScratchBoard
from ..cards import DECK, KING, Card
from ..places import CELLS, HOME, PILES
from ..rules import Build, EmptyPile, Rules

# A set of cards has a bit for each, by its index in `DECK`.
_BITS = {card: 1 << index for index, card in enumerate(DECK)}
_ALL = (1 << len(DECK)) - 1
_SUITS = [sum(_BITS[card] for card in DECK[suit::4]) for suit in range(4)]
_LOST = 1000


def is_exact(rules: Rules) -> bool:
    """Whether digging is all there is to a game under these rules."""
    return (
        rules.decks == 1 and rules.build is Build.NEVER and rules.empty_pile is EmptyPile.FROM_CELL
    )


def dig_out(board: Board, order: Sequence[Card]) -> list[Move]:
    """The fewest moves that send these cards home in this order."""
    turns = {card: turn for turn, card in enumerate(order)}
    scratch, moves = ScratchBoard(board), []
    piles, cells = scratch.piles, scratch.cells

    def make(move: Move) -> None:
        moves.append(move)
        scratch.apply((move,))

    for card in order:
        if card in cells:
            make(Move(CELLS[cells.index(card)], HOME, (card,)))
            continue
        slot = next(slot for slot, pile in enumerate(piles) if card in pile)
        while (top := piles[slot][-1]) != card:
            if None not in cells:
                # The card that would keep its cell longest gives it up.
                last = max(filter(None, cells), key=lambda held: turns.get(held, len(DECK)))
                make(Move(CELLS[cells.index(last)], PILES[piles.index(())], (last,)))
            make(Move(PILES[slot], CELLS[cells.index(None)], (top,)))
        make(Move(PILES[slot], HOME, (card,)))
    return moves


def furthest(board: Board) -> tuple[list[Move], list[int]]:
    """Moves that get most cards home, and the greatest heights, as `explain_loss` takes them."""
    site = _Site(board)
    orders: dict[int, tuple[Card, ...]] = {site.home: ()}
    waiting, reached = [(site.home, site.lying)], site.home
    for home, lying in waiting:
        for card, covers in site.choices(home, lying):
            if home | card not in orders:
                orders[home | card] = (*orders[home], DECK[card.bit_length() - 1])
                waiting.append((home | card, lying & ~covers & ~card))
                reached |= card
    heights = [top for suit in _SUITS for top in (KING, (reached & suit).bit_count())]
    return dig_out(board, max(orders.values(), key=len)), heights


def shortest(board: Board, spend: Callable[[], None]) -> list[Move]:
    """The shortest win of a board that has one, by A*. `spend` may end it by raising.

    A win costs its lifts, and a move for each card that is parked: put on an empty pile to free
    its cell. The lifts still to come are known exactly, so only the parking has to be searched.
    """
    site = _Site(board)
    fewest: dict[int, int] = {_ALL: 0}

    def lifts_left(home: int, lying: int) -> int:
        if home not in fewest:
            spend()
            ways = (
                covers.bit_count() + lifts_left(home | card, lying & ~covers & ~card)
                for card, covers in site.choices(home, lying)
            )
            fewest[home] = min(ways, default=_LOST)
        return fewest[home]

    seen = set()
    # Among equal estimates, the position with most cards home comes first.
    waiting: list[tuple[int, int, int, int, int, int, tuple[int, ...]]] = [
        (0, 0, 0, site.home, site.lying, _cards(filter(None, board.cells)), ())
    ]
    while True:
        _, _, cost, home, lying, in_cells, order = heappop(waiting)
        if home == _ALL:
            return dig_out(board, [DECK[card.bit_length() - 1] for card in order])
        if (home, in_cells) in seen:
            continue
        seen.add((home, in_cells))
        spend()
        for card, covers in site.choices(home, lying):
            after = home | card, lying & ~covers & ~card
            if (left := lifts_left(*after)) >= _LOST:
                continue
            parked = max(in_cells.bit_count() + covers.bit_count() - board.rules.cells, 0)
            paid, longer = cost + covers.bit_count() + parked, (*order, card)
            for held in site.cells_after(in_cells, card, covers):
                heappush(waiting, (paid + left, -len(longer), paid, *after, held & ~card, longer))


class _Site:
    """A board as sets of cards: those `home`, and those still `lying` in their piles."""

    def __init__(self, board: Board) -> None:
        self.cells = board.rules.cells
        self.piles = [_cards(pile) for pile in board.piles]
        self.lying = sum(self.piles)
        self.home = _ALL - self.lying - _cards(filter(None, board.cells))
        self.top_down = {
            _BITS[card]: [_BITS[above] for above in pile[:at:-1]]
            for pile in board.piles
            for at, card in enumerate(pile)
        }
        self.above = {card: sum(above) for card, above in self.top_down.items()}

    def choices(self, home: int, lying: int) -> list[tuple[int, int]]:
        """Each card that there is room to send home next, with the cards that cover it."""
        found = []
        for suit in _SUITS:
            if out := suit & ~home:
                card = out & -out
                covers = self.above.get(card, 0) & lying
                if not covers:
                    return [(card, 0)]  # sending an uncovered card home never costs anything
                found.append((card, covers))
        places = self.cells and self.cells + sum(not pile & lying for pile in self.piles)
        room = places - (_ALL - home - lying).bit_count()
        return [(card, covers) for card, covers in found if covers.bit_count() <= room]

    def cells_after(self, in_cells: int, card: int, covers: int) -> set[int]:
        """What the cells may hold once a card is uncovered.

        Of one suit's cards the highest goes home last, so it is the only one worth parking.
        """
        ways = {in_cells}
        for lifted in self.top_down[card] if covers else ():
            if lifted & covers:
                if next(iter(ways)).bit_count() == self.cells:
                    ways = {
                        held ^ 1 << (held & suit).bit_length() - 1
                        for held in ways
                        for suit in _SUITS
                        if held & suit
                    }
                ways = {held | lifted for held in ways}
        return ways


def _cards(cards: Iterable[Card]) -> int:
    return sum(_BITS[card] for card in cards)
