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
        card=141, pile=215, pile_rank=31, gap=230, gap_relief=4,
        over_ranks=20, over_suit=110, over_both=97, run_over_suit=81, burial=12,
        buries_holder=24, dig=50, dig_near=41, dig_next=7, cell=142,
        cell_rank=14, cell_wait=5, no_room=133, room_1=155, room_2=151,
        room_3=70, cell_dig=12, run_dig=21, uneven=8, move=17,
        stall=8, long_shot=263,
    ),
    "bakers-two-deck": Scoring(
        card=15, pile=678, pile_rank=13, gap=675, gap_relief=7,
        over_ranks=10, over_suit=232, over_both=11, run_over_suit=42, burial=2,
        buries_holder=20, dig=43, dig_near=26, dig_next=6, cell=257,
        cell_rank=8, cell_wait=30, no_room=653, room_1=300, room_2=125,
        room_3=50, cell_dig=14, run_dig=15, uneven=11, move=28,
        stall=18, long_shot=378,
    ),
    "bakers-game": Scoring(
        card=34, pile=331, pile_rank=6, gap=259, gap_relief=8,
        over_ranks=22, over_suit=160, over_both=23, run_over_suit=72, burial=7,
        buries_holder=29, dig=40, dig_near=42, dig_next=8, cell=279,
        cell_rank=8, cell_wait=4, no_room=212, room_1=297, room_2=120,
        room_3=38, cell_dig=8, run_dig=15, uneven=17, move=26,
        stall=6, long_shot=1031,
    ),
    "seahaven": Scoring(
        card=40, pile=113, pile_rank=9, gap=91, gap_relief=6,
        over_ranks=38, over_suit=106, over_both=14, run_over_suit=198, burial=1,
        buries_holder=49, dig=63, dig_near=25, dig_next=9, cell=205,
        cell_rank=3, cell_wait=15, no_room=190, room_1=102, room_2=79,
        room_3=50, cell_dig=12, run_dig=5, uneven=15, move=15,
        stall=15, long_shot=290,
    ),
}
