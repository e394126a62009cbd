"""Dead ends: positions with moves left, from which no card can ever go home again.

Every board that is shown gets asked, so this stands apart from the solver and its imports. It takes
the compiled search's steps: cards are lifted to cells only to uncover another move.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from heapq import heappop, heappush

from .board import Board
from .cards import DECK, KING, Card, Suit
from .moves import Status, status
from .rules import EmptyPile, Rules, Runs

MOST_POSITIONS = 200

_Pile = tuple[Card, ...]
# The piles and the cards in cells, both sorted.
_Layout = tuple[tuple[_Pile, ...], tuple[Card, ...]]


def is_dead_end(board: Board, positions: int = MOST_POSITIONS) -> bool:
    """Whether moves remain, but a search of this many positions proves that none leads home.

    True is a proof. False may also mean that the search was too short.
    """
    if board.rules.from_home and board.cards_home:
        return False  # a card that can come back can go home again, and that is not searched
    wanted = {
        Card.of(height + 1, suit)
        for suit in Suit
        for height in board.foundations[suit]
        if height < KING
    }
    start = tuple(sorted(board.piles)), tuple(sorted(filter(None, board.cells)))
    if _sends_home(board.rules, start, wanted):
        return False
    # The fewer cards in cells, the likelier a way home, so those positions come first.
    seen, waiting = {start}, [(0, start)]
    while waiting:
        for layout in _steps(board.rules, heappop(waiting)[1]):
            if layout not in seen:
                if len(seen) >= positions or _sends_home(board.rules, layout, wanted):
                    return False
                seen.add(layout)
                heappush(waiting, (len(layout[1]), layout))
    return status(board) is Status.PLAYING


def _sends_home(rules: Rules, layout: _Layout, wanted: set[Card]) -> bool:
    piles, cells = layout
    reach = rules.cells - len(cells) + 1
    return not (wanted.isdisjoint(cells) and all(wanted.isdisjoint(p[-reach:]) for p in piles))


@cache
def _holders(rules: Rules) -> Mapping[Card, tuple[Card, ...]]:
    above = {card: DECK[4 * card.rank : 4 * card.rank + 4] for card in DECK}
    return {card: tuple(c for c in above[card] if rules.builds_on(card, c)) for card in DECK}


def _steps(rules: Rules, layout: _Layout) -> Iterator[_Layout]:
    """Where each move leads that lifts could uncover."""
    piles, cells = layout
    free, holders = rules.cells - len(cells), _holders(rules)
    # For each card that can be uncovered, and for None, the bare table: the pile and its height.
    spots: dict[Card | None, list[tuple[int, int]]] = {}
    for slot, pile in enumerate(piles):
        for height in range(max(len(pile) - free, 0), len(pile) + 1):
            spots.setdefault(pile[height - 1] if height else None, []).append((slot, height))

    def targets(card: Card) -> list[tuple[int, int]]:
        found = [spot for holder in holders[card] for spot in spots.get(holder, ())]
        takes = rules.empty_pile
        if takes is not EmptyPile.NONE and (takes is not EmptyPile.KINGS or card.rank == KING):
            found += spots.get(None, ())
        return found

    def after(source: int, left: int, run: _Pile, target: int, height: int) -> _Layout:
        changed, held = list(piles), list(cells)
        for slot, kept in ((source, left), (target, height)):
            held += changed[slot][kept:]
            changed[slot] = changed[slot][:kept]
        changed[target] += run
        for card in run:
            held.remove(card)
        return _settled(changed, held, holders)

    for card in cells:
        for target, height in targets(card):
            yield after(target, height, (card,), target, height)
    for source, pile in enumerate(piles):
        end = len(pile)  # of the run that the card leads
        for at in reversed(range(len(pile))):
            if at + 1 < len(pile) and pile[at] not in holders[pile[at + 1]]:
                end = at + 1
            if len(pile) - end > free:
                break
            for target, height in targets(pile[at]):
                if target == source:
                    if height < at:
                        yield after(source, height, pile[at : at + 1], target, height)
                    continue
                run, room = pile[at:end], free - (len(piles[target]) - height)
                if not height and rules.empty_pile is EmptyPile.FROM_CELL:
                    run, lifts = run[:1], len(pile) - at
                else:
                    lifts = len(pile) - (end if rules.runs is Runs.FREE else at + 1)
                if lifts <= room:
                    yield after(source, at, run, target, height)


def _settled(
    piles: list[_Pile], cells: list[Card], holders: Mapping[Card, tuple[Card, ...]]
) -> _Layout:
    """With cards moved from cells to any pile that holds them, which can always be taken back."""
    tops = {pile[-1]: slot for slot, pile in enumerate(piles) if pile}
    held = []
    for card in sorted(cells, key=lambda card: (-card.rank, card)):
        for holder in holders[card]:
            if holder in tops:
                tops[card] = slot = tops.pop(holder)
                piles[slot] += (card,)
                break
        else:
            held.append(card)
    return tuple(sorted(piles)), tuple(sorted(held))
