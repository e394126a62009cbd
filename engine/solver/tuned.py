"""Written by `python benchmarks/tune_solver.py --write`."""

# ruff: noqa: C408
# fmt: off
FINDING = {
    "freecell": dict(
        card=41, pile=1497, pile_rank=10, gap=593, gap_relief=15, over_ranks=38, over_suit=49,
        over_both=17, run_over_suit=191, burial=1, buries_holder=51, dig=98, dig_near=7, dig_next=8,
        cell=588, cell_rank=22, cell_wait=23, no_room=79, room_1=726, room_2=116, room_3=54,
        cell_dig=73, run_dig=156, uneven=23, move=40, stall=32, long_shot=710,
    ),
    "bakers-two-deck": dict(
        card=673, pile=1845, pile_rank=5, gap=605, gap_relief=43, over_ranks=21, over_suit=114,
        over_both=63, run_over_suit=67, burial=29, buries_holder=31, dig=28, dig_near=83,
        dig_next=10, cell=1016, cell_rank=5, cell_wait=41, no_room=605, room_1=698, room_2=217,
        room_3=80, cell_dig=5, run_dig=125, uneven=15, stall=94, move=10, long_shot=1660,
    ),
    "bakers-game": dict(
        card=92, pile=687, pile_rank=4, gap=297, gap_relief=7, over_ranks=15, over_suit=25,
        over_both=16, run_over_suit=31, burial=4, buries_holder=22, dig=56, dig_near=44,
        dig_next=13, cell=258, cell_rank=17, cell_wait=8, no_room=822, room_1=155, room_2=85,
        room_3=46, cell_dig=14, run_dig=41, uneven=7, move=16, stall=31, long_shot=744,
    ),
    "seahaven": dict(
        card=15, pile=225, pile_rank=8, gap=405, gap_relief=3, over_ranks=6, over_suit=22,
        over_both=44, run_over_suit=296, burial=8, buries_holder=15, dig=108, dig_near=7,
        dig_next=10, cell=669, cell_rank=9, cell_wait=2, no_room=388, room_1=219, room_2=261,
        room_3=41, cell_dig=8, run_dig=11, uneven=2, move=10, stall=59, long_shot=563,
    ),
}
SHORTENING = {
    "freecell": dict(
        card=40, pile=52, pile_rank=1, gap=21, gap_relief=8, over_ranks=3, over_suit=90,
        over_both=20, run_over_suit=8, burial=7, buries_holder=18, dig=41, dig_near=9, dig_next=14,
        cell=8, cell_rank=7, cell_wait=11, no_room=409, room_1=230, room_2=74, room_3=54,
        cell_dig=25, run_dig=5, uneven=4, stall=4, blocker=343, deadlock=446, blocker_wait=38,
        covers=72, covers_far=76, covers_last=52, covers_king=97, twin_blocker=115,
        twin_in_cell=120, blocks_first=198, second_card=88,
    ),
    "bakers-two-deck": dict(
        card=9, pile=204, pile_rank=1, gap=118, gap_relief=4, over_ranks=1, over_suit=33,
        over_both=3, run_over_suit=19, burial=4, buries_holder=23, dig=27, dig_near=12, dig_next=19,
        cell=14, cell_rank=16, cell_wait=5, no_room=243, room_1=161, room_2=31, room_3=213,
        cell_dig=11, run_dig=4, uneven=0, stall=6, blocker=212, deadlock=1327, blocker_wait=9,
        covers=104, covers_far=94, covers_last=107, covers_king=67, twin_blocker=123,
        twin_in_cell=74, blocks_first=187, second_card=40,
    ),
    "bakers-game": dict(
        card=23, pile=197, pile_rank=1, gap=61, gap_relief=5, over_ranks=1, over_suit=38,
        over_both=39, run_over_suit=3, burial=4, buries_holder=31, dig=37, dig_near=19, dig_next=5,
        cell=9, cell_rank=10, cell_wait=6, no_room=309, room_1=131, room_2=36, room_3=76,
        cell_dig=7, run_dig=8, uneven=2, move=10, stall=1, long_shot=916, blocker=770, deadlock=667,
        blocker_wait=36, covers=92, covers_far=61, covers_king=54, twin_blocker=113,
        twin_in_cell=33, blocks_first=109, second_card=96,
    ),
    "seahaven": dict(
        card=55, pile=152, pile_rank=3, gap=99, gap_relief=4, over_ranks=2, over_suit=31,
        over_both=45, run_over_suit=24, burial=2, buries_holder=20, dig=15, dig_near=17, dig_next=6,
        cell=21, cell_rank=14, cell_wait=4, no_room=302, room_1=81, room_2=43, room_3=124,
        cell_dig=32, run_dig=14, uneven=7, move=26, stall=3, long_shot=226, blocker=1040,
        deadlock=359, blocker_wait=17, covers=115, covers_far=82, covers_king=37, twin_blocker=114,
        twin_in_cell=17, blocks_first=118, second_card=53,
    ),
}
