"""Do the grades mean something? `python benchmarks/difficulty.py [VARIANT ...]`.

A seeded player, which shares nothing with the one that grades, tries deals of each grade. Then
deals of each grade are sought at random. Times are CPU times.
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from statistics import mean

from cardlog.engine import VARIANTS, Board, Move, Place, deal, safe_moves
from cardlog.engine.board import apply_moves
from cardlog.engine.legality import goes_home, is_won, judge
from cardlog.engine.places import HOME
from cardlog.engine.solver import Budget, Difficulty, grade, search
from cardlog.replays.solving.pick_deal import LAST_PICKED, listed_deals

DEALS, TRIES, PICKS = 150, 5, 20
BLUNDERS = 0.1  # how often the player digs for any card in reach, and not for the best


def _first_legal(board: Board, source: Place, targets: Sequence[Place]) -> Move | None:
    rulings = (judge(board, source, target, 1) for target in targets)
    return next((ruling for ruling in rulings if isinstance(ruling, Move)), None)


def _filled_piles(board: Board) -> list[Place]:
    return [place for place in board.places if place.is_pile and board.cards_at(place)]


def _out_of_a_cell(board: Board, targets: Sequence[Place]) -> Move | None:
    """The highest card in a cell that one of these piles takes."""
    cells = [place for place in board.places if place.is_cell and board.cards_at(place)]
    cells.sort(key=lambda cell: -board.cards_at(cell)[0].rank)
    return next(filter(None, (_first_legal(board, cell, targets) for cell in cells)), None)


def _tidied(board: Board) -> Board:
    board = apply_moves(board, safe_moves(board))
    while move := _out_of_a_cell(board, _filled_piles(board)):
        board = apply_moves(board, [move])
    return board


def _dug(board: Board, place: Place, covers: int) -> Board | None:
    """The board once the card under `covers` others is home, if there is room for them."""
    while covers:
        targets = [*_filled_piles(board), *board.empty_cells[:1], *board.empty_piles[:1]]
        if move := _first_legal(board, place, targets):
            covers -= 1
        elif not (move := _out_of_a_cell(board, board.empty_piles[:1])):
            return None
        board = apply_moves(board, [move])
    return _tidied(apply_moves(board, [Move(place, HOME, board.cards_at(place)[-1:])]))


def _digs(board: Board) -> Iterator[Board]:
    for place in board.places:
        for covers, card in enumerate(reversed(board.cards_at(place))):
            if goes_home(board, card) and (after := _dug(board, place, covers)):
                yield after


def digger_wins(board: Board, chance: random.Random) -> bool:
    """It digs out a card that can go home, mostly the one that leaves most room."""
    board = _tidied(board)
    while choices := list(_digs(board)):
        chance.shuffle(choices)
        roomiest = max(choices, key=lambda after: len(after.empty_cells + after.empty_piles))
        board = choices[0] if chance.random() < BLUNDERS else roomiest
    return is_won(board)


def _numbers(variant: str) -> Sequence[int]:
    return listed_deals() if variant == "doublet-cell" else range(1, LAST_PICKED + 1)


def _is_winnable(board: Board) -> bool:
    return bool(search(board, Budget(2000)).moves)


def win_rates(variant: str) -> None:
    numbers = _numbers(variant) if variant == "doublet-cell" else range(1, DEALS + 1)
    results: dict[Difficulty, list[bool]] = {difficulty: [] for difficulty in Difficulty}
    for number in numbers:
        if _is_winnable(board := deal(variant, number)):
            chance = random.Random(number)
            results[grade(board).difficulty] += (digger_wins(board, chance) for _ in range(TRIES))
    rates = (
        f"{difficulty} {mean(won or [0]):.1%} of tries at {len(won) // TRIES} deals"
        for difficulty, won in results.items()
    )
    print(f"{variant}: it wins {'; '.join(rates)}", flush=True)


def picking(variant: str) -> None:
    chance, numbers = random.Random(variant), _numbers(variant)
    times = []
    for wanted in [*Difficulty] * PICKS:
        start = time.process_time()
        boards = (deal(variant, chance.choice(numbers)) for _ in range(LAST_PICKED))
        next(b for b in boards if grade(b).difficulty is wanted and _is_winnable(b))
        times.append(time.process_time() - start)
    print(f"  a deal of a wanted grade: {mean(times):.3f} s, at most {max(times):.3f}")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(VARIANTS):
        sys.exit(f"no variant {', '.join(unknown)}; choose from {', '.join(VARIANTS)}")
    for name in sys.argv[1:] or VARIANTS:
        win_rates(name)
        if name in ("bakers-two-deck", "doublet-cell"):
            picking(name)
