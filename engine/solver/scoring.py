"""The compiled search's weights. They order the search, and never change a proof."""

from typing import NamedTuple

from ..rules import Build, EmptyPile, Rules


class Scoring(NamedTuple):
    """What a position costs; the lowest is tried first. Tuning starts from the defaults."""

    card: int = 60  # each card that is not home
    pile: int = 300  # each pile that is not empty
    pile_rank: int = 10  # each rank by which its buried card is below a king
    gap: int = 250  # each card that does not build on the one under it
    gap_relief: int = 10  # less for each gap already in its pile
    over_ranks: int = 10  # each rank by which such a card is above its pile's lowest
    over_suit: int = 80  # such a card above a lower one of its suit
    over_both: int = 30  # and above two or more
    run_over_suit: int = 50  # each card that builds, but above a lower one of its suit
    burial: int = 8  # each card above an ace; less above higher cards
    buries_holder: int = 30  # each gap above a card that it could build on
    dig: int = 20  # each card above the nearest copy of one that a foundation wants
    dig_near: int = 20  # each of the first four of those
    dig_next: int = 10  # each card above one that a foundation wants after that
    cell: int = 200  # each card in a cell
    cell_rank: int = 8  # each rank of that card
    cell_wait: int = 8  # each rank by which it is above its foundation
    no_room: int = 200  # no empty cell or pile
    room_1: int = 150  # at most one
    room_2: int = 100  # at most two
    room_3: int = 50  # at most three
    cell_dig: int = 10  # each card, up to four, above the nearest holder for a card in a cell
    run_dig: int = 10  # the same for the top run of a pile, if it covers anything
    uneven: int = 10  # each card by which a suit is ahead of the last
    move: int = 20  # each move made so far, but not those home
    stall: int = 30  # each position already met that had the same cards left to dig
    long_shot: int = 600  # coming back to a position for its steps that seldom help


class Guide(NamedTuple):
    """What a position costs besides, when a win is being shortened."""

    blocker: int = 400  # each card that must move, as it covers a lower one of its suit
    deadlock: int = 400  # each other card that must, as suits wait for each other; one deck only
    blocker_wait: int = 24  # each rank by which a card is above the lowest of its suit under it
    covers: int = 80  # each other card that covers a lower one
    covers_far: int = 50  # by four ranks or more
    covers_king: int = 40  # each king that covers anything
    twin_blocker: int = 80  # each card that covers a lower one, but might go home before its twin
    twin_in_cell: int = 50  # if that twin is waiting in a cell
    blocks_first: int = 100  # if no foundation has the lower one yet
    second_card: int = 80  # each card that a lower foundation lacks


def family(rules: Rules) -> str:
    """The variant whose weights serve these rules."""
    if rules.build in (Build.ALTERNATE_COLOURS, Build.ANY_SUIT):
        return "freecell"
    if rules.decks == 2:
        return "bakers-two-deck"
    return "bakers-game" if rules.empty_pile is EmptyPile.ANY else "seahaven"
