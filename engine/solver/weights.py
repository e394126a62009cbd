"""How promising a position looks. Weights order the search; they never change a proof."""

import attrs


@attrs.frozen
class Weights:
    """The search tries the lowest score first. `benchmarks/tune_solver.py` refines these."""

    # What a position costs.
    card: int = 30  # each card that is not home
    pile: int = 430  # each pile that is not empty
    gap: int = 248  # each card that does not build on the one under it
    gap_relief: int = 16  # less for each gap already in its pile
    over_ranks: int = 10  # each rank by which such a card is above its pile's lowest
    run_over_suit: int = 48  # each card that builds, but above a lower card of its suit
    burial: int = 7  # each card above an ace; less above higher cards
    dig: int = 32  # each card above one that a foundation wants
    cell: int = 222  # each card in a cell
    cell_rank: int = 10  # each rank of that card
    tight: int = 390  # each empty cell or pile fewer than four

    # What a step costs.
    split: int = 256  # breaking a run
    idle: int = 270  # lifting a card to a cell with nothing of use under it
    stall: int = 48  # each position already tried that had the same cards left to dig

    # What a step earns.
    home: int = 187  # sending a card home
    follow: int = 322  # going on with the pile that the last step took from
    deep: int = 211  # each card after the first that is lifted to a cell
    frees_wanted: int = 425  # uncovering a card that can go home
    frees_mover: int = 355  # uncovering one that can go on another pile
    frees_cell: int = 285  # uncovering one that can hold a card from a cell
    frees_run: int = 212  # uncovering one that can hold a pile's top run
