"""Two positions side by side."""

import shutil
from collections.abc import Sequence
from itertools import islice

from ...engine import Board, Place
from ...engine.board import unordered
from ...engine.places import HOME
from ...engine.wording import plural
from ...replays import Diff, Position
from ...replays.front import wording
from ..terminal import SCREEN, bold, dim, plain, screen_width, visible_width, wrapped
from .board import Highlight, draw_board, face, faces, side_by_side
from .position import status_word

_RIGHT_STARTS = SCREEN // 2 + 1
# How much is listed without --full: stretches, rows of each side, and moves that the two share.
_STRETCHES = 8
_ROWS = 12
_SHARED = 16


def draw_diff(left: Position, right: Position, found: Diff, full: bool) -> list[str]:
    """Long lists are cut short unless `full`."""
    lines = [*_columns(*([_title(side)] for side in (left, right))), ""]
    if not found.same_deal:
        titles = " and ".join(wording.start_title(side.game.start) for side in (left, right))
        lines += wrapped(
            [f"These are different deals ({titles}), so only the boards are compared."]
        )
    else:
        lines += [*_shared(left, found, full), *_ways(left, right, found, full)]
    if found.changed:
        sides = (("left", left.board, right.board), ("right", right.board, left.board))
        boards = (
            [dim(f"on the {side}"), *draw_board(ours, _differences(ours, theirs), narrow=True)]
            for side, ours, theirs in sides
        )
        lines += ["", *_columns(*boards), ""]
    if found.elsewhere and found.same_deal:
        lines += ["Cards that lie elsewhere:", *_elsewhere(found, full)]
    elif found.changed:
        lines.append(f"The boards differ in {plural(len(found.changed), 'place')}, marked *.")
    remark = wrapped([wording.how_they_relate(left, right, found)])
    return lines + ([""] if remark else []) + remark


def _columns(left: Sequence[str], right: Sequence[str]) -> list[str]:
    """Side by side; or one above the other, if the window or two decks leave no room for that."""
    widest = max(map(visible_width, [*left, *right]))
    cramped = len(left) > 1 and _RIGHT_STARTS + 1 + widest > shutil.get_terminal_size().columns
    if screen_width() < SCREEN or cramped:
        return [*left, *([""] if len(left) > 1 else []), *right]
    return side_by_side([f"{line}  " for line in left], right, _RIGHT_STARTS)


def _title(position: Position) -> str:
    return f"{bold(plain(position.ref))}, {status_word(position.status)}"


def _shared(position: Position, found: Diff, full: bool) -> list[str]:
    common, they = found.common, "As written, they" if wording.is_copy(found) else "They"
    if not common:
        return [f"{they} share the deal, and no moves."]
    first = 1 if full else max(1, common - _SHARED + 1)
    written = [step.notation or "" for step in position.steps(first, common)]
    return [
        f"{they} share {plural(common, 'move')}:",
        *wrapped((["..."] if first > 1 else []) + written, "  "),
    ]


def _ways(left: Position, right: Position, found: Diff, full: bool) -> list[str]:
    """Each stretch between two meetings, and then the moves after the last meeting."""
    lines, shown = [], found.stretches[: None if full else _STRETCHES]
    for one in shown:
        sides = ((left, one.left), (right, one.right))
        lines += ["", f"To the same position, {wording.who_took_longer([one])}:"]
        lines += _columns(*(_moves(end, span.first, span.last, full) for end, span in sides))
    if rest := found.stretches[len(shown) :]:
        lines += ["", dim(f"... {plural(len(rest), 'other way')} (--full shows all)")]
    if len(found.stretches) > 1:
        lines += ["", f"Over all of those, {wording.who_took_longer(found.stretches)}."]
    if unordered(left.board) != unordered(right.board):
        last = found.stretches[-1] if shown else None
        ours = _moves(left, (last.left.last if last else found.common) + 1, left.at, full)
        theirs = _moves(right, (last.right.last if last else found.common) + 1, right.at, full)
        lines += ["", *(["After that:"] if last else []), *_columns(ours, theirs)]
    return lines


def _moves(position: Position, first: int, last: int, full: bool) -> list[str]:
    if first > last:
        return [dim("(no moves)")]
    rows = []
    for step in islice(position.steps(first, last), None if full else _ROWS):
        cards = step.move.cards if step.move else ()
        shown = faces(cards) if len(cards) <= 4 else f"{face(cards[0])} to {face(cards[-1])}"
        rows.append(f"{step.at:>{len(str(position.at))}}. {step.notation:<7}{shown}")
    return rows + _more(last - first + 1 - len(rows))


def _more(count: int) -> list[str]:
    return [dim(f"... {count:,} more (--full shows all)")] if count else []


def _differences(ours: Board, theirs: Board) -> set[Highlight]:
    marks: set[Highlight] = set()
    for place in ours.places:
        here, there = ours.cards_at(place), theirs.cards_at(place)
        size = max(len(here), 1)
        marks |= {(place, n) for n in range(size) if here[n : n + 1] != there[n : n + 1]}
    tops = [[top for heights in board.foundations for top in heights] for board in (ours, theirs)]
    return marks | {(HOME, n) for n, top in enumerate(tops[0]) if tops[1][n : n + 1] != [top]}


def _elsewhere(found: Diff, full: bool) -> list[str]:
    def where(places: tuple[Place, ...]) -> str:
        return " and ".join(place.label for place in places)

    moved = found.elsewhere if full else found.elsewhere[:_ROWS]
    rows = _columns(
        [f"{face(one.card)} {where(one.left)}" for one in moved],
        [f"{face(one.card)} {where(one.right)}" for one in moved],
    )
    return rows + _more(len(found.elsewhere) - len(moved))
