"""What the solver found: wins and par, why a game is lost, a review, and the sum of many."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from ... import replays
from ...engine import Board, Move, Suit, play, write_move
from ...engine.wording import plural
from ...replays import Position
from ...replays.front import real_choices, wording
from ..terminal import bold, dim, has_unicode, plain, wrapped
from .board import card_marks, draw_board
from .position import draw_moves, heading, mark_in_words, move_in_words

# A win of more moves than this is printed only on request.
_SHORT_WIN = 20
_MOVES_SHOWN = 40
_SUIT_LETTERS = {ord(suit.symbol): suit.letter for suit in Suit}


def draw_why(why: "replays.Why | None", indent: str = "") -> list[str]:
    if why is None:
        return []
    return wrapped([why.text if has_unicode() else why.text.translate(_SUIT_LETTERS)], indent)


def draw_furthest(lost: Position, why: "replays.Why") -> list[str]:
    """The moves that get most cards home, and the board after them with its stuck cards marked."""
    board, way = play(lost.board, *why.furthest), [f"No play gets further than @{lost.at}."]
    if why.furthest:
        way = [f"The furthest that play can get from @{lost.at}:"]
        way += draw_moves(lost.board, why.furthest)
    marked = " The stuck cards are marked." if why.stuck else ""
    home = f"{plural(board.cards_home, 'card')} home.{marked}"
    return [*way, "", *draw_board(board, card_marks(board, why.stuck)), "", home]


def distinct_moves(board: Board, moves: Sequence[Move]) -> list[str]:
    return [write_move(board, move) for move in real_choices(board, moves)]


def shows_rescue(found: "replays.Review", full: bool) -> bool:
    return full or len(found.analysis.rescue) <= _SHORT_WIN


def draw_rescue(found: "replays.Review", full: bool, indent: str = "") -> list[str]:
    """The moves that keep the win, and a whole win if it is short or was asked for."""
    before, rescue = found.position.seek(found.analysis.last_winnable or 0), found.analysis.rescue
    rows = []
    if found.instead:
        ways = distinct_moves(before.board, found.instead)
        rows = wrapped(["Instead, the win is kept by:", *ways], indent)
    win = f"{indent}From @{before.at} there is a win in {wording.singles(len(rescue))}"
    if not shows_rescue(found, full):
        return [*rows, dim(f"{win}; --full prints it.")]
    return [*rows, dim(f"{win}:"), *draw_moves(before.board, rescue, f"{indent}  ")]


def draw_review(found: "replays.Review", full: bool = False) -> list[str]:
    rows = [*heading(found.position), ""]
    for mistake in found.mistakes:
        losing = mistake.mark == "losing"
        rows += [*(_losing(found, mistake, full) if losing else _wasted(found, mistake)), ""]
    if found.analysis.why and not found.analysis.losing_move:
        why = draw_why(found.analysis.why, "  ")
        rows += [f"From @{found.analysis.first_unwinnable}:", *why, ""]
    if full and found.par and found.par.moves:
        rows += ["Par, from @0:", *draw_moves(found.position.seek(0).board, found.par.moves), ""]
    return [*rows, *map(bold, wrapped([wording.review_summary(found)]))]


def _losing(found: "replays.Review", mistake: "replays.Mistake", full: bool) -> list[str]:
    after = found.position.seek(mistake.last)
    assert after.move
    top = f"{after.at}. {bold(after.notation or '')}  {move_in_words(after.move)}"
    why = draw_why(found.analysis.why, "  ")
    return [top + mark_in_words("losing"), *why, *draw_rescue(found, full, "  ")]


def _wasted(found: "replays.Review", mistake: "replays.Mistake") -> list[str]:
    before = found.position.seek(mistake.first - 1)
    played = found.position.moves[before.at : mistake.last]
    way = "This is the same" if mistake.better else "They end where they began"
    return [
        f"Moves {mistake.first} to {mistake.last}{mark_in_words('wasted')}",
        *draw_moves(before.board, played[:_MOVES_SHOWN], "    "),
        *(["    ..."] if len(played) > _MOVES_SHOWN else []),
        dim(f"  {way}, {wording.singles(mistake.saved)} sooner{':' if mistake.better else '.'}"),
        *draw_moves(before.board, mistake.better, "    "),
    ]


def draw_totals(reviews: Sequence["replays.Review"]) -> list[str]:
    """The results, the moves over par, and where games were lost."""
    if not reviews:
        return ["There is no line to review."]
    outcomes = Counter(found.outcome for found in reviews).most_common()
    results = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes)
    rows = [*map(bold, wrapped([f"Reviewed {plural(len(reviews), 'line')}: {results}."]))]
    if wins := [found for found in reviews if found.over_par is not None]:
        over, wasted = mean(w.over_par or 0 for w in wins), mean(w.wasted for w in wins)
        rows += wrapped(
            [f"On average a win was {over:.1f} single moves over par, {wasted:.1f} of them wasted."]
        )
    losses = [f.position.seek(at) for f in reviews if (at := f.analysis.losing_move)]
    if losses:
        rows.append("Where games were lost:")
        rows += (f"  {plain(at.ref)}  {move_in_words(at.move)}" for at in losses if at.move)
    return rows
