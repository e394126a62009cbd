"""How promising a position looks. Weights order the search; they never change a proof."""

import attrs


@attrs.frozen
class Weights:
    """What each fault of a position costs. The search tries the cheapest position first."""

    card: float = 10  # a card that is not home
    gap: float = 20  # a card that does not build on the one under it
    over_suit: float = 20  # a gap above a lower card of the same suit
    over_any: float = 10  # a gap above any lower card
    over_ranks: float = 1  # each rank by which that card is lower
    run_over_suit: float = 8  # a card in a run above a lower card of the same suit
    burial: float = 2  # each card above an ace; less for higher cards
    low_base: float = 15  # a pile that starts with an ace; less for higher cards
    cell: float = 25  # a card in a cell
    cell_rank: float = 5  # more for a king there; less for lower cards
    pile: float = 15  # a pile that is not empty
    cramp: float = 100  # having no room; less with more
    dig: float = 3  # each card above one that a foundation wants
    uncover: float = 15  # credit for uncovering such a card
    early: float = 5  # sending home a card that may still be needed
    move: float = 3  # each move made so far
    stall: float = 1  # each position already tried at the same stage of the game
