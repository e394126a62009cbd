"""The steps from a packed position, each with an estimate of the score that it leads to.

Every legal move of a single card is among them, up to the order of piles and cells. Runs and
several lifts at once are short cuts. This is the search's inner loop, hence one long function.
"""

from collections.abc import Iterator

from ...cards import KING
from ...rules import EmptyPile, Runs
from .packed import (
    FROM_CELL,
    FROM_HOME,
    LOWER,
    ONE,
    TO_CELLS,
    TO_HOME,
    PackedBoard,
    PileTable,
    home_top,
)

_ANY, _KINGS, _NONE, _FREE = EmptyPile.ANY, EmptyPile.KINGS, EmptyPile.NONE, Runs.FREE


def steps(table: PileTable, position: PackedBoard, last: int = -1) -> list[tuple[int, int]]:
    """Pairs of score and step. `last` is the pile that the step before left behind."""
    piles, cells, home = position
    top, below, cost, held, load = table.top, table.below, table.cost, table.held, table.load
    holders, cell_cost, tight, weights = table.holders, table.cell_cost, table.tight, table.weights
    guests, runs, dig = table.guests, table.run, weights.dig
    wanted = table.wants(home)[0]
    takes = table.rules.empty_pile
    free, empty = table.rules.cells - len(cells), piles.count(0)
    opens = 1 if takes is _ANY else 0
    spare = empty * opens
    room = free + spare
    filled = range(empty, len(piles))

    # The position's own score, and bits for the cards that it would help to uncover.
    score = movers = hold_cells = hold_runs = 0
    for card in cells:
        score += cell_cost[card]
        hold_cells |= holders[card]
    pull = [0] * len(piles)  # what each card on a pile costs by covering wanted ones
    for slot in filled:
        pile = piles[slot]
        cards = table.cards[pile]
        score += cost[pile]
        movers |= guests[top[pile]]
        hold_runs |= holders[cards[-runs[pile]]]
        buried = held[pile] & wanted
        while buried:
            card = buried.bit_length() - 1
            buried ^= 1 << card
            score += dig * (len(cards) - 1 - cards.rfind(card))
            pull[slot] += dig
    useful = wanted | movers | hold_cells | hold_runs

    found: list[tuple[int, int]] = []

    def build(card: int, count: int, base: int, step: int) -> None:
        for slot in filled:
            pile = piles[slot]
            if holders[card] >> top[pile] & 1:
                blocks = weights.run_over_suit if held[pile] & LOWER[card] else 0
                found.append((base + count * (load[pile] + pull[slot] + blocks), step | slot))

    for source, card in enumerate(cells, FROM_CELL):
        step, base = ONE | source << 5, score - cell_cost[card]
        if wanted >> card & 1:
            found.append((base + tight[room + 1] - weights.home, step | TO_HOME))
        if movers >> card & 1:
            build(card, 1, base + tight[room + 1], step)
        if empty and takes is not _NONE and (takes is not _KINGS or card & 15 == KING):
            found.append((base + weights.pile + weights.card + tight[room + 1 - opens], step))

    if table.rules.from_home:
        for source in _foundations(home, table.rules.decks):
            card = home_top(home, source)
            step, base = ONE | source << 5, score + weights.home + weights.idle
            build(card, 1, base + tight[room], step)
            if free:
                found.append((base + cell_cost[card] + tight[room - 1], step | TO_CELLS))
            if empty and (opens or (takes is _KINGS and card & 15 == KING)):
                found.append((base + weights.pile + weights.card + tight[room - opens], step))

    # A free run is no short cut, so each part of it has to be tried.
    any_run = table.rules.runs is _FREE
    longest = KING if any_run else (free + 1) << spare
    longest_to_empty = longest >> 1 if opens else longest
    for source in filled:
        pile = rest = piles[source]
        run = runs[pile]
        without = score - cost[pile] - (weights.follow if pile == last else 0)
        lifted = 0  # what the cards taken so far would cost in cells
        digging, count = free > 0, 0
        while rest and (count < run or digging):
            card, rest, count = top[rest], below[rest], count + 1
            lifted += cell_cost[card]
            under, gain = top[rest], 0
            splits = count != run and holders[card] >> under & 1
            if useful >> under & 1:
                if wanted >> under & 1:
                    gain += weights.frees_wanted
                if movers >> under & 1:
                    gain += weights.frees_mover
                if hold_cells >> under & 1:
                    gain += weights.frees_cell
                if hold_runs >> under & 1 and not splits:
                    gain += weights.frees_run
            elif count > run and rest:
                digging = count < free
                continue

            step = count << 10 | source << 5
            base = without + cost[rest] - count * pull[source] - gain
            left = room if rest else room + opens
            if count == 1 and wanted >> card & 1:
                found.append((base + tight[left] - weights.home, step | TO_HOME))
            if splits:
                base += weights.split
            if digging:
                if gain or not rest:
                    added = lifted - weights.deep * (count - 1)
                    found.append((base + added + tight[left - count], step | TO_CELLS))
                elif count == 1:
                    found.append((base + lifted + weights.idle + tight[left - 1], step | TO_CELLS))
                digging = count < free and not gain
            if count > run or count > longest:
                continue
            if movers >> card & 1:
                build(card, count, base + tight[left], step)
            if (
                empty
                and rest
                and (count == 1 or any_run or (count == run and count <= longest_to_empty))
                and (opens or (takes is _KINGS and card & 15 == KING))
            ):
                added = weights.pile + count * weights.card
                found.append((base + added + tight[left - opens], step))
    return found


def _foundations(home: int, decks: int) -> Iterator[int]:
    """The sources that have a card to give back; of two equal foundations, the lower."""
    for suit in range(4):
        lower, higher = home >> 8 * suit & 15, home >> 8 * suit + 4 & 15
        if lower:
            yield FROM_HOME + 2 * suit
        if decks == 2 and higher > lower:
            yield FROM_HOME + 2 * suit + 1
