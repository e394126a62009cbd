"""Words that the terminal, the player, the browser and exported files have in common.

All of it is plain text, which each of them styles or escapes in its own way.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..engine import VARIANTS, Board, Card, Move, Status, play, write_move
from ..engine.house_rules import HouseRules, write_house_rules
from ..engine.wording import plain, plural
from ..events import Started
from ..events.opening import house_rules
from .games.game import Position
from .games.outline import DeletedLine, Line

if TYPE_CHECKING:  # these are slow to import
    from ..engine.solver import Solution
    from .games.diff import Diff, Divergence, Meeting
    from .solving.review import Review

# Not `??` and `?!`, which are people's opinions: a mark is what a review proved.
MARK_SIGNS = {"losing": "x", "wasted": "~"}
RESIGNED = "You resigned. Playing on to a win would still make it won."


def rank(card: Card) -> str:
    return "10" if card.rank == 10 else card[0]


def face(card: Card) -> str:
    """Such as `10♦`."""
    return rank(card) + card.suit.symbol


def route(move: Move) -> str:
    """Such as `from pile 2 to cell a`."""
    return f"from {move.source.label} to {move.target.label}"


def written(board: Board, moves: Iterable[Move]) -> Iterator[str]:
    for move in moves:
        yield write_move(board, move)
        board = play(board, move)


def game_title(
    variant: str | None,
    deal: int | None,
    cells: int | None,
    changed: HouseRules,
    *,
    always_cells: bool = False,
) -> str:
    """Such as `FreeCell deal 7 with 1 cell`. The usual cells go unsaid, unless `always_cells`."""
    row = VARIANTS.get(variant or "")
    title = row.title if row else plain(variant or "unknown rules")
    if deal:
        title += f" deal {deal}"
    if row and cells is not None and (always_cells or cells != row.rules.cells):
        title += f" with {plural(cells, 'cell')}"
    return f"{title} ({write_house_rules(changed)})" if changed else title


def start_title(start: Started) -> str:
    return game_title(start.variant, start.deal, start.board.rules.cells, house_rules(start))


def credit(by: str | None, help: str | None = None) -> str:
    """Such as ` by north (hint)`; empty for an anonymous player with no help."""
    return (f" by {plain(by)}" if by is not None else "") + (f" ({help})" if help else "")


def author(line: Line | DeletedLine) -> str:
    """Such as ` by north` or ` by the solver`; empty for an anonymous player's line."""
    return " by the solver" if line.solver else credit(line.by)


def singles(count: int) -> str:
    return plural(count, "single move")


def par_in_words(par: "Solution", unit: bool = True) -> str:
    """Without the `unit` for a sentence that has named it already."""
    count = singles if unit else str
    if par.is_shortest:
        return f"par {count(len(par.moves))}, the shortest"
    return f"par {len(par.moves)}; no win is under {count(par.at_least or 0)}"


def review_summary(found: "Review") -> str:
    """Such as `Won in 90 single moves; 4 wasted; par 82, the shortest.`"""
    won = found.position.status is Status.WON
    wasted = singles(found.wasted) if found.wasted and not won else found.wasted or "none"
    par = f"; {par_in_words(found.par, not (won or found.wasted))}" if found.par else ""
    return f"{conclusion(found)}; {wasted} wasted{par}."


def conclusion(found: "Review") -> str:
    """What a review proved of where a line was lost, such as `Lost at move 25 of 29`."""
    at, won, lost = found.position.at, found.analysis.last_winnable, found.analysis.first_unwinnable
    match found.outcome:
        case "won":
            return f"Won in {singles(found.single_moves)}"
        case "still winnable":
            return f"Still winnable after move {at}" if at else "Winnable"
        case "never winnable":
            return "It could never be won"
        case "undecided" if won is None:
            return "The solver could not tell in time"
        case "undecided":
            return f"Undecided after move {won}"
        case _ if found.analysis.losing_move:
            return f"Lost at move {lost} of {at}"
        case _ if won is None:
            return f"Lost by move {lost}, and perhaps from the start"
        case _:
            return f"Lost between moves {won + 1} and {lost}"


def who_took_longer(stretches: Sequence["Divergence"]) -> str:
    """Such as `the left takes 2 single moves more (9 against 7)`."""
    ours = sum(one.left.single_moves for one in stretches)
    theirs = sum(one.right.single_moves for one in stretches)
    if ours == theirs:
        return f"each takes {singles(ours)}"
    side, more = "left" if ours > theirs else "right", singles(abs(ours - theirs))
    return f"the {side} takes {more} more ({ours:,} against {theirs:,})"


def how_they_relate(left: Position, right: Position, found: "Diff") -> str:
    """A sentence on whether two lines meet; empty if there is nothing to say."""
    meeting = found.meeting
    if is_copy(found):
        return "They are the same line, up to which cell or empty pile was used."
    if left.status is right.status is Status.WON and not found.same_line:
        met = f" They last meet with {_where(meeting)}." if meeting else ""
        return f"Both are won, by different lines.{met}"
    if meeting is None:
        return "" if found.changed else "The positions are the same."
    order = "" if meeting.exact else ", up to the order of cells and piles"
    if (meeting.left, meeting.right) == (left.at, right.at):
        return f"Both reach the same position by different routes{order}."
    where = _where(meeting)
    return f"On the way, both reach the same position by different routes{order}: {where}."


def is_copy(found: "Diff") -> bool:
    """Whether the lines differ only in which empty cell or pile they used."""
    return found.same_line and bool(found.left or found.right)


def _where(meeting: "Meeting") -> str:
    return f"the left at @{meeting.left}, the right at @{meeting.right}"
