"""Written by `python benchmarks/tune_solver.py --write`."""

from .scoring import Guide, Scoring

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
SHORTENING = {k: (Scoring(card=10,pile=60,gap=60,gap_relief=2,over_suit=20,run_over_suit=20,cell=30,cell_rank=2,cell_wait=2,pile_rank=3,over_ranks=3,burial=2,dig=10,dig_near=5,dig_next=3,stall=5), Guide()) for k in FINDING}
