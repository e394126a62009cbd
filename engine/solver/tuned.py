"""Written by `python benchmarks/tune_solver.py --write`."""

from .scoring import Scoring

# fmt: off
FINDING = {
    "freecell": Scoring(
        card=41, pile=1497, pile_rank=10, gap=593, gap_relief=15,
        over_ranks=38, over_suit=49, over_both=17, run_over_suit=191, burial=1,
        buries_holder=51, dig=98, dig_near=7, dig_next=8, cell=588,
        cell_rank=22, cell_wait=23, no_room=79, room_1=726, room_2=116,
        room_3=54, cell_dig=73, run_dig=156, uneven=23, move=40,
        stall=32, long_shot=710,
    ),
    "bakers-two-deck": Scoring(
        card=663, pile=1788, pile_rank=5, gap=425, gap_relief=4,
        over_ranks=21, over_suit=20, over_both=89, run_over_suit=94, burial=7,
        buries_holder=13, dig=64, dig_near=42, dig_next=18, cell=1124,
        cell_rank=9, cell_wait=9, no_room=535, room_1=931, room_2=171,
        room_3=64, cell_dig=11, run_dig=135, uneven=-1, move=2,
        stall=73, long_shot=1669,
    ),
    "bakers-game": Scoring(
        card=92, pile=687, pile_rank=4, gap=297, gap_relief=7,
        over_ranks=15, over_suit=25, over_both=16, run_over_suit=31, burial=4,
        buries_holder=22, dig=56, dig_near=44, dig_next=13, cell=258,
        cell_rank=17, cell_wait=8, no_room=822, room_1=155, room_2=85,
        room_3=46, cell_dig=14, run_dig=41, uneven=7, move=16,
        stall=31, long_shot=744,
    ),
    "seahaven": Scoring(
        card=15, pile=225, pile_rank=8, gap=405, gap_relief=3,
        over_ranks=6, over_suit=22, over_both=44, run_over_suit=296, burial=8,
        buries_holder=15, dig=108, dig_near=7, dig_next=10, cell=669,
        cell_rank=9, cell_wait=2, no_room=388, room_1=219, room_2=261,
        room_3=41, cell_dig=8, run_dig=11, uneven=2, move=10,
        stall=59, long_shot=563,
    ),
}
SHORTENING = {
    "freecell": Scoring(
        card=143, pile=474, pile_rank=15, gap=261, gap_relief=4,
        over_ranks=19, over_suit=107, over_both=50, run_over_suit=60, burial=14,
        buries_holder=53, dig=65, dig_near=33, dig_next=7, cell=163,
        cell_rank=9, cell_wait=13, no_room=235, room_1=114, room_2=88,
        room_3=120, cell_dig=17, run_dig=35, uneven=16, move=20,
        stall=11, long_shot=369,
    ),
    "bakers-two-deck": Scoring(
        card=37, pile=370, pile_rank=14, gap=551, gap_relief=14,
        over_ranks=16, over_suit=135, over_both=15, run_over_suit=48, burial=10,
        buries_holder=17, dig=36, dig_near=30, dig_next=2, cell=139,
        cell_rank=18, cell_wait=20, no_room=672, room_1=37, room_2=190,
        room_3=195, cell_dig=5, run_dig=6, uneven=8, move=21,
        stall=12, long_shot=504,
    ),
    "bakers-game": Scoring(
        card=42, pile=307, pile_rank=6, gap=271, gap_relief=14,
        over_ranks=26, over_suit=116, over_both=31, run_over_suit=49, burial=5,
        buries_holder=23, dig=31, dig_near=46, dig_next=11, cell=326,
        cell_rank=9, cell_wait=5, no_room=198, room_1=313, room_2=86,
        room_3=53, cell_dig=7, run_dig=15, uneven=14, move=29,
        stall=13, long_shot=960,
    ),
    "seahaven": Scoring(
        card=27, pile=150, pile_rank=10, gap=103, gap_relief=8,
        over_ranks=32, over_suit=100, over_both=23, run_over_suit=173, burial=2,
        buries_holder=52, dig=24, dig_near=25, dig_next=8, cell=125,
        cell_rank=5, cell_wait=12, no_room=148, room_1=165, room_2=70,
        room_3=55, cell_dig=15, run_dig=3, uneven=12, move=10,
        stall=18, long_shot=151,
    ),
}
