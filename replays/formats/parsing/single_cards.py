"""Playing moves that name a single card, and leave open where it lies or where it goes."""

from collections.abc import Hashable, Sequence
from typing import Literal

import attrs

from ....engine import Board, Card, Move, Place, Refusal, Rule
from ....engine.board import apply_moves, unordered
from ....engine.notation import ByCard
from ....engine.requests import outcomes
from ...auditing.referee import Referee
from ...auditing.report import RecordError
from ...games.findings import Check, Fault

# How many moves the search may try, beyond one pass through the record.
BUDGET = 50_000

# The moves so far, as a linked list: the last, and those before it.
_Path = tuple[Move, "_Path"] | None


@attrs.frozen
class Wish:
    """A card, and each place that it may be meant to go."""

    card: Card
    goals: tuple[Card | Place | Literal["cell", "empty"], ...]


def _rulings(board: Board, wish: Wish) -> list[Move | Refusal]:
    found = [ruling for goal in wish.goals for ruling in outcomes(board, ByCard(wish.card, goal))]
    for index, move in enumerate(found):
        if isinstance(move, Move) and move.count > 1:
            message = f"{wish.card} lies under {move.cards[1]}, and only single cards move here"
            found[index] = Refusal(Rule.CARD_NOT_FREE, message)
    # Nobody means a move from cell to cell where there is another meaning.
    return sorted(
        found, key=lambda m: isinstance(m, Move) and m.source.is_cell and m.target.is_cell
    )


def play_wishes(referee: Referee, wishes: Sequence[Wish]) -> None:
    """Play the first meanings that keep all the moves legal, or else as many as any can."""
    stack: list[tuple[int, Board, _Path]] = [(0, referee.board, None)]
    seen: set[Hashable] = set()
    reached, best, left, chose = 0, stack[0][2], BUDGET + len(wishes), False
    while stack and left and reached < len(wishes):
        (index, board, path), left = stack.pop(), left - 1
        if (key := (index, unordered(board))) in seen:
            continue
        seen.add(key)
        moves = [move for move in _rulings(board, wishes[index]) if isinstance(move, Move)]
        chose = chose or len(moves) > 1
        if moves and index >= reached:
            reached, best = index + 1, (moves[0], path)
        stack += [(index + 1, apply_moves(board, (m,)), (m, path)) for m in reversed(moves)]
    played = []
    while best:
        move, best = best
        played.append(move)
    referee.play(reversed(played))
    if chose:
        referee.assumed.append(
            "where a move could mean several, the one that lets the rest be played"
        )
    if reached == len(wishes):
        return
    if stack:
        message = "the moves leave too much open, and the search for their meaning gave up"
        raise RecordError(Fault(Check.UNDECIDED, message))
    refusal = _rulings(referee.board, wishes[reached])[0]
    assert isinstance(refusal, Refusal)
    marked = referee.marked(ByCard(wishes[reached].card, "cell"))
    raise referee.fault(Fault(refusal.rule, refusal.message, marked=marked))
