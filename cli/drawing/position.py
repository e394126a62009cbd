"""A position with its heading, its last move and its notes."""

from collections.abc import Iterable

import typer

from ...engine import Board, Move, Status
from ...replays import Note, Opinion, Position
from ...replays.front import wording
from ..terminal import SCREEN, bold, dim, plain, screen_width, wrapped
from .board import draw_board, faces, landed


def status_word(status: str) -> str:
    if status == Status.PLAYING:
        return str(status)
    return typer.style(str(status), fg="green" if status == Status.WON else "red", bold=True)


def mark_in_words(mark: str | None) -> str:
    """Such as `  x losing`; empty for no mark."""
    if not mark:
        return ""
    colour = "red" if mark == "losing" else "yellow"
    return "  " + typer.style(f"{wording.MARK_SIGNS[mark]} {mark}", fg=colour, bold=True)


def move_in_words(move: Move) -> str:
    """Such as `7♣ 6♣ from pile 2 to pile 5`."""
    return f"{faces(move.cards)} {wording.route(move)}"


def new_mark(new: bool) -> str:
    return typer.style("  new", fg="yellow", bold=True) if new else ""


def draw_notes(notes: Iterable[Note]) -> list[str]:
    return [
        typer.style(line, italic=True)
        for note in notes
        for part in f"{{{note.text}}}{wording.credit(note.by)}".splitlines()
        for line in wrapped([plain(part)])
    ]


def _beside_the_board(text: str) -> list[str]:
    """Where the board is drawn narrow, so is the text around it, even in a pipe."""
    return wrapped([text]) if screen_width() < SCREEN else [text]


def heading(position: Position) -> list[str]:
    of = f" of {position.length}" if position.at != position.length else ""
    where = bold(plain(position.ref)) + dim(of)
    title = wording.start_title(position.game.start)
    return _beside_the_board(f"{where}  {title}, {status_word(position.status)}")


def last_move(position: Position) -> list[str]:
    move = position.move
    if move is None:
        return []
    how = (" (automatic)" if position.auto else "") + wording.credit(position.by, position.help)
    words = move_in_words(move) + (how and dim(how)) + mark_in_words(position.mark)
    glyphs = draw_glyphs(position.glyphs)
    return _beside_the_board(f"{position.at}. {bold(position.notation or '')}  {words}{glyphs}")


def draw_glyphs(glyphs: Iterable[Opinion]) -> str:
    """Such as `  !? by north`."""
    return "".join(
        f"  {typer.style(one.glyph, italic=True)}{wording.credit(one.by)}" for one in glyphs
    )


def draw_position(position: Position) -> list[str]:
    board = draw_board(position.board, landed(position.board, position.move))
    below = last_move(position) + draw_notes(position.comments)
    if position.dead_end:
        offer = " `cardlog undo` goes back, and `cardlog resign` gives up." * position.game.stored
        below += map(bold, wrapped([f"Dead end: no card can ever go home again.{offer}"]))
    return [*heading(position), "", *board, *([""] if below else []), *below]


def draw_moves(board: Board, moves: Iterable[Move], indent: str = "  ") -> list[str]:
    return wrapped(wording.written(board, moves), indent)
