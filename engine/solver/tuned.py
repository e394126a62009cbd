"""Written by `python benchmarks/tune_solver.py --write`."""

from .scoring import Scoring

# fmt: off
FINDING = {
    "freecell": Scoring(
        card=289, pile=3506, pile_rank=9, gap=1624, gap_relief=6,
        over_ranks=17, over_suit=17, over_both=4, run_over_suit=126, burial=30,
        buries_holder=99, dig=260, dig_near=-5, dig_next=-2, cell=2777,
        cell_rank=7, cell_wait=10, no_room=128, room_1=218, room_2=189,
        room_3=201, cell_dig=164, run_dig=298, uneven=-1, move=216,
        stall=34,
    ),
    "bakers-two-deck": Scoring(
        card=1049, pile=1700, pile_rank=2, gap=668, gap_relief=50,
        over_ranks=20, over_suit=237, over_both=43, run_over_suit=105, burial=10,
        buries_holder=20, dig=35, dig_near=148, dig_next=11, cell=1118,
        cell_rank=33, cell_wait=21, no_room=239, room_1=59, room_2=163,
        room_3=93, cell_dig=49, run_dig=21, uneven=30, move=33,
        stall=39,
    ),
    "bakers-game": Scoring(
        card=106, pile=680, pile_rank=4, gap=350, gap_relief=7,
        over_ranks=13, over_suit=42, over_both=18, run_over_suit=86, burial=5,
        buries_holder=42, dig=49, dig_near=54, dig_next=7, cell=228,
        cell_rank=8, cell_wait=26, no_room=899, room_1=535, room_2=82,
        room_3=158, cell_dig=4, run_dig=51, uneven=12, move=9,
        stall=13,
    ),
    "seahaven": Scoring(
        card=77, pile=79, pile_rank=10, gap=228, gap_relief=2,
        over_ranks=9, over_suit=70, over_both=84, run_over_suit=318, burial=0,
        buries_holder=23, dig=48, dig_near=33, dig_next=22, cell=415,
        cell_rank=8, cell_wait=9, no_room=843, room_1=315, room_2=257,
        room_3=61, cell_dig=8, run_dig=29, uneven=8, move=16,
        stall=8,
    ),
}
SHORTENING = {
    "freecell": Scoring(
        card=181, pile=623, pile_rank=12, gap=344, gap_relief=8,
        over_ranks=46, over_suit=101, over_both=8, run_over_suit=62, burial=20,
        buries_holder=69, dig=107, dig_near=13, dig_next=3, cell=467,
        cell_rank=3, cell_wait=13, no_room=117, room_1=230, room_2=189,
        room_3=78, cell_dig=11, run_dig=26, uneven=16, move=20,
        stall=8,
    ),
    "bakers-two-deck": Scoring(
        card=70, pile=604, pile_rank=23, gap=658, gap_relief=14,
        over_ranks=27, over_suit=87, over_both=9, run_over_suit=45, burial=17,
        buries_holder=51, dig=79, dig_near=29, dig_next=8, cell=455,
        cell_rank=17, cell_wait=7, no_room=209, room_1=376, room_2=-10,
        room_3=130, cell_dig=18, run_dig=34, uneven=10, move=32,
        stall=20,
    ),
    "bakers-game": Scoring(
        card=54, pile=367, pile_rank=27, gap=259, gap_relief=3,
        over_ranks=19, over_suit=156, over_both=23, run_over_suit=83, burial=7,
        buries_holder=49, dig=21, dig_near=36, dig_next=4, cell=385,
        cell_rank=14, cell_wait=9, no_room=136, room_1=152, room_2=182,
        room_3=33, cell_dig=5, run_dig=8, uneven=10, move=7,
        stall=10,
    ),
    "seahaven": Scoring(
        card=60, pile=120, pile_rank=7, gap=187, gap_relief=6,
        over_ranks=20, over_suit=121, over_both=78, run_over_suit=162, burial=11,
        buries_holder=62, dig=11, dig_near=9, dig_next=17, cell=338,
        cell_rank=10, cell_wait=6, no_room=228, room_1=114, room_2=265,
        room_3=71, cell_dig=20, run_dig=9, uneven=6, move=21,
        stall=21,
    ),
}
