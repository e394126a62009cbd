"""Finding a win where piles are never built; `solver/digging.py` says why it is exact."""

from collections.abc import Callable, Sequence

from ...board import Board
from ...cards import DECK, Card
from ...deals import shuffle
from ...rules import Rules

# For each card, by its index in `DECK`: its pile and how many cards lie under it.
Spots = Sequence[tuple[int, int]]

_INDEX = {card: index for index, card in enumerate(DECK)}
# A card in a cell lies above the top of any pile, as one that has been lifted does.
_LOOSE = (0, len(DECK))


def order_home(board: Board, spend: Callable[[], None]) -> list[Card] | None:
    """An order in which all cards can go home, or None if there is none."""
    spots = [_LOOSE] * len(DECK)
    for slot, pile in enumerate(board.piles):
        for under, card in enumerate(pile):
            spots[_INDEX[card]] = slot, under
    order = _order_home(
        spots,
        [len(pile) for pile in board.piles],
        [4 * heights[0] + suit for suit, heights in enumerate(board.foundations)],
        len(board.empty_cells) + len(board.empty_piles) if board.cells else None,
        spend,
    )
    return None if order is None else [DECK[index] for index in order]


def can_win_deal(rules: Rules, number: int) -> bool:
    """Whether a deal with every card in the piles can be won. Making its board would cost more."""
    spots = [_LOOSE] * len(DECK)
    piles = rules.piles
    for dealt, card in enumerate(shuffle(number, 1)):
        spots[_INDEX[card]] = dealt % piles, dealt // piles
    heights = [len(range(slot, len(DECK), piles)) for slot in range(piles)]
    return _order_home(spots, heights, [0, 1, 2, 3], rules.cells or None, lambda: None) is not None


def _order_home(
    spots: Spots, heights: list[int], wanted: list[int], room: int | None, spend: Callable[[], None]
) -> list[int] | None:
    """An order in which all cards can go home. `room` is None if no cell can lift a card."""
    seen: set[tuple[int, ...]] = set()
    freed = 0 if room is None else 1

    def visit(room: int) -> list[int] | None:
        position = tuple(wanted)
        if position in seen:
            return None
        seen.add(position)
        spend()
        choices = []
        for card in position:
            if card < 52:
                slot, under = spots[card]
                lifts = heights[slot] - under - 1
                if lifts <= 0:
                    # Sending an uncovered card home is always safe.
                    choices = [(lifts, card)]
                    break
                if lifts <= room:
                    choices.append((lifts, card))
        if not choices:
            return [] if min(position) >= 52 else None
        for lifts, card in sorted(choices):
            slot, under = spots[card]
            height = heights[slot]
            wanted[card % 4] += 4
            if lifts < 0:
                rest = visit(room + freed)
            else:
                heights[slot] = under
                rest = visit(room - lifts + (0 if under else freed))
            if rest is not None:
                return [card, *rest]
            heights[slot] = height
            wanted[card % 4] = card
        return None

    return visit(room or 0)
