"""The solver's answers, as the screen says them."""

from collections.abc import Mapping

from ...engine import Move, Status, write_move
from ...engine.wording import plural
from ...replays import Analysis, Hint, Position, Verdict
from ...replays.solving.advice import Advice
from .words import describe

_CAN_I_WIN = {
    Verdict.WINNABLE: "Yes: you can still win.",
    Verdict.UNWINNABLE: "No: this cannot be won any more.",
    Verdict.UNKNOWN: "The solver could not tell in time.",
}
_MOVES_THAT = {
    Verdict.WINNABLE: "Still win",
    Verdict.UNWINNABLE: "Lose",
    Verdict.UNKNOWN: "Unknown",
}


def in_words(advice: Advice) -> str:
    match advice.found:
        case Hint() as found:
            return _hint_in_words(advice.asked, found)
        case Analysis() as found:
            return _analysis_in_words(advice.asked, found)
        case Verdict() as found:
            return _CAN_I_WIN[found]
        case found:
            return _verdicts_in_words(advice.asked, found)


def _verdicts_in_words(position: Position, found: Mapping[Move, Verdict]) -> str:
    """One empty cell is as good as another, so only moves to the first are named."""
    others = position.board.empty_cells[1:]
    named: dict[Verdict, list[str]] = {verdict: [] for verdict in _MOVES_THAT}
    for move, verdict in found.items():
        if move.target not in others:
            named[verdict].append(write_move(position.board, move))
    said = [
        f"{_MOVES_THAT[verdict]}: {' '.join(moves)}." for verdict, moves in named.items() if moves
    ]
    return " ".join(said) or "No move is legal."


def _hint_in_words(position: Position, found: Hint) -> str:
    if position.status is Status.WON:
        return "The game is won."
    if found.verdict is Verdict.UNWINNABLE:
        return "This cannot be won any more. Press w to see where it was lost."
    if not found.move:
        return "The solver found neither a win nor a move to suggest in time."
    why = f"wins in {found.moves_left}" if found.moves_left else "is a guess"
    move = f"{describe(found.move)} ({write_move(position.board, found.move)})"
    return f"{move} {why}. Enter plays it."


def _analysis_in_words(position: Position, found: Analysis) -> str:
    if position.status is Status.WON:
        return "Nowhere: the game is won."
    won, lost = found.last_winnable, found.first_unwinnable
    if won is None:
        if lost is None:
            return "The solver could not tell in time."
        if lost == 0:
            return "Nowhere: this deal could never be won."
        return f"It was lost by move {lost}, and perhaps from the deal."
    way = f"a win in {plural(len(found.rescue), 'move')}"
    if won == position.at:
        text = f"Not lost: there is {way} from here."
    elif found.losing_move:
        text = f"Move {lost} ({position.seek(won + 1).notation}) lost it. Here there was {way}."
    elif lost is None:
        text = f"Undecided after move {won}. Here there was {way}."
    else:
        text = f"Lost between moves {won + 1} and {lost}. Here there was {way}."
    return text + (" y keeps it as a line." if position.game.stored else "")
