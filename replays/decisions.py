"""From a request to the events that carry it out. Pure: the caller appends them."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ..engine import (
    Board,
    CardlogError,
    IllegalMoveError,
    InputError,
    Move,
    Refusal,
    RefusedError,
    decide,
    safe_moves,
)
from ..engine.board import apply_moves
from ..engine.wording import near_miss, plural, quote
from ..events import (
    Branched,
    Event,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
    Switched,
    Undone,
)
from ..events.history import History, Line
from ..events.limits import check_name, check_text
from ..events.tree import ROOT
from .naming import free_line_name

_LINES_LISTED = 10


def split_moves(moves: Iterable[str | Move]) -> list[str | Move]:
    """`6h, 4h 1a` as three moves. Text with none in it stays, to be refused as unreadable."""
    each: list[str | Move] = []
    for move in moves:
        words = move.replace(",", " ").split() if isinstance(move, str) else []
        each.extend(words or [move])
    return each


def judge_moves(board: Board, requests: Sequence[str | Move], auto: bool = False) -> list[Moved]:
    """Every request as a legal move, then the safe moves if `auto`. Raises at the first fault."""
    played = []
    for number, request in enumerate(requests, 1):
        try:
            move = decide(board, request)
            if isinstance(move, Refusal):
                written = request if isinstance(request, str) else request.source + request.target
                raise IllegalMoveError(move, written.strip(), "`cardlog moves` lists legal moves.")
        except CardlogError as error:
            if len(requests) > 1:
                where = f"That is move {number} of the {len(requests)} given; none was played."
                error.hint = f"{where} {error.hint}"
            raise
        played.append(Moved(move))
        if auto or number < len(requests):  # else nothing reads the next board
            board = apply_moves(board, (move,))
    if auto:
        # Asked for by themselves, safe moves are a turn of their own for undo to take back.
        played += [Moved(m, auto=bool(played or n)) for n, m in enumerate(safe_moves(board))]
    return played


def play(history: History, moves: Sequence[Moved]) -> tuple[list[Event], int]:
    """Legal moves from where the line stands, and how many of them first repeat that line."""
    tree, (tip, cursor) = history.tree, history.lines[history.line]
    node, repeated, alike = cursor, 0, True
    for moved in moves if cursor != tip else ():
        child = history.child(node, moved)
        if child is None or not tree.leads_to(child, tip):
            break
        node, repeated = child, repeated + 1
        alike &= history.moved(child).auto == moved.auto
    # What was automatic last time may be by hand now, and undo must go by the latest.
    events: list[Event] = [Redone(node)] if repeated and alike else [*moves[:repeated]]
    if node != tip and repeated < len(moves):
        held = tree.children(tip) or sum(line.tip == tip for line in history.lines.values()) > 1
        events.append(Forked(None if held else free_line_name(history.line, history.lines)))
    return [*events, *moves[repeated:]], repeated


def undo(history: History, turns: int) -> list[Event]:
    """Take back moves, each with the automatic moves that it set off."""
    node, done = history.cursor, 0
    if node == ROOT:
        raise RefusedError("nothing to undo: this is the deal", _what_is_possible(history))
    while node != ROOT and done != turns:
        auto, node = history.moved(node).auto, history.tree.parent(node)
        done += node == ROOT or not auto
    _check_turns("undo", turns, done)
    return [Undone(node)]


def redo(history: History, turns: int) -> list[Event]:
    """Play undone moves again, each with the automatic moves that it set off."""
    tip, node = history.lines[history.line]
    if node == tip:
        raise RefusedError(
            f"nothing to redo: this is the tip of line {history.line}", _what_is_possible(history)
        )
    done = 0
    for ahead in chain.from_iterable(history.tree.spans(tip, node)):
        starts_turn = done == 0 or not history.moved(ahead).auto
        if starts_turn and done == turns:
            break
        node, done = ahead, done + starts_turn
    _check_turns("redo", turns, done)
    return [Redone(node)]


def _check_turns(verb: str, turns: int, possible: int) -> None:
    if turns < 1:
        raise InputError(f"cannot {verb} {turns} moves", "Give a number from 1 up.")
    if turns > possible:
        raise RefusedError(
            f"cannot {verb} {turns:,} moves", f"You can {verb} {plural(possible, 'move')} at most."
        )


def _what_is_possible(history: History) -> str:
    tip, cursor = history.lines[history.line]
    options = ["make a move"]
    if history.tree.depth(cursor):
        options.append("undo")
    if cursor != tip:
        options.append("redo")
    if len(history.lines) > 1:
        options.append("switch to another line")
    return f"You can {', or '.join(options)}."


def find_line(history: History, name: str) -> Line:
    if name not in history.lines:
        names = list(history.lines)
        listed = ", ".join(names[:_LINES_LISTED]) + (", ..." if names[_LINES_LISTED:] else ".")
        guess = near_miss(name, names)
        raise InputError(
            f"there is no line {quote(name)}", f"{guess or ''} The lines are {listed}".lstrip()
        )
    return history.lines[name]


def switch(history: History, line: str, node: int) -> list[Event]:
    """Stand at a node of a line."""
    if not history.tree.leads_to(node, find_line(history, line).tip):
        raise RefusedError(
            f"line {line} has changed, and no longer passes that position",
            "`cardlog tree` shows the lines as they are now.",
        )
    return [] if (line, node) == (history.line, history.cursor) else [Switched(line, node)]


def branch(history: History, name: str, node: int) -> list[Event]:
    _check_free(history, name)
    return [Branched(name, node)]


def add_line(history: History, name: str, node: int, moves: Iterable[Moved]) -> list[Event]:
    """A new line of legal moves from a node, leaving the player where they stand."""
    return [*branch(history, name, node), *moves, Switched(history.line, history.cursor)]


def rename_line(history: History, line: str, name: str) -> list[Event]:
    find_line(history, line)
    if name == line:
        return []
    _check_free(history, name)
    return [Renamed(line, name)]


def _check_free(history: History, name: str) -> None:
    check_name(name)
    if name in history.lines:
        raise InputError(
            f"there is already a line {quote(name)}",
            f"Switch to it, or choose another name, such as {free_line_name(name, history.lines)}.",
        )


def note(history: History, node: int, text: str) -> list[Event]:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give its text in quotes.")
    return [] if text in history.notes.get(node, ()) else [Noted(node, text)]
