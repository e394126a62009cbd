"""What a position costs; the lowest is tried first. Weights never change a proof."""

from dataclasses import dataclass

import cython

from .native import Int


@cython.cclass
@dataclass
class Weights:
    """Tuning starts from the defaults, and the player that grades deals goes by them."""

    card: Int = 60  # each card that is not home
    pile: Int = 300  # each pile that is not empty
    pile_rank: Int = 10  # each rank by which its buried card is below a king
    gap: Int = 250  # each card that does not build on the one under it
    gap_relief: Int = 10  # less for each gap already in its pile
    over_ranks: Int = 10  # each rank by which such a card is above its pile's lowest
    over_suit: Int = 80  # such a card above a lower one of its suit
    over_both: Int = 30  # and above two or more
    run_over_suit: Int = 50  # each card that builds, but above a lower one of its suit
    burial: Int = 8  # each card above an ace; less above higher cards
    buries_holder: Int = 30  # each gap above a card that it could build on
    dig: Int = 20  # each card, up to eight, above the nearest copy of one that a foundation wants
    dig_near: Int = 20  # each of the first four of those
    dig_next: Int = 10  # each card above one that a foundation wants after that
    cell: Int = 200  # each card in a cell
    cell_rank: Int = 8  # each rank of that card
    cell_wait: Int = 8  # each rank by which it is above its foundation
    no_room: Int = 200  # no empty cell or pile
    room_1: Int = 150  # at most one
    room_2: Int = 100  # at most two
    room_3: Int = 50  # at most three
    cell_dig: Int = 10  # each card, up to four, above the nearest holder for a card in a cell
    run_dig: Int = 10  # the same for the top run of a pile, if it covers anything
    uneven: Int = 10  # each card by which a suit is ahead of the last
    stall: Int = 30  # each position already met that had the same cards left to dig

    # Only in looking for any win.
    move: Int = 20  # each move made so far, but not those home
    long_shot: Int = 600  # coming back to a position for its steps that seldom help

    # Only in shortening one.
    blocker: Int = 400  # each card that must move, as it covers a lower one of its suit
    deadlock: Int = 400  # each other card that must, as suits wait for each other; one deck only
    blocker_wait: Int = 24  # each rank by which a card is above the lowest of its suit under it
    covers: Int = 80  # each other card that covers a lower one
    covers_far: Int = 50  # by four ranks or more
    covers_last: Int = 40  # each card that covers a lower one, if its twin does too or is home
    covers_king: Int = 40  # each king that covers anything
    twin_blocker: Int = 80  # each card that covers a lower one, but might go home before its twin
    twin_in_cell: Int = 50  # if that twin is waiting in a cell
    blocks_first: Int = 100  # if no foundation has the lower one yet
    second_card: Int = 80  # each card that a lower foundation lacks
