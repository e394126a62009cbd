"""A position with its heading, its last move and its notes."""

from collections.abc import Iterable, Iterator

import typer

from ...engine import VARIANTS, Board, Move, Status, play, write_move
from ...engine.house_rules import HouseRules, write_house_rules
from ...engine.wording import plural
from ...events import Started
from ...replays import Note, Opinion, Position
from ...replays.front import house_rules
from ..terminal import SCREEN, bold, dim, plain, screen_width, wrapped
from .board import draw_board, faces, landed


def status_word(status: str) -> str:
    if status == Status.PLAYING:
        return str(status)
    return typer.style(str(status), fg="green" if status == Status.WON else "red", bold=True)


# Not `??` and `?!`, which are people's opinions: a mark is what a review proved.
MARK_SIGNS = {"losing": "x", "wasted": "~"}


def mark_in_words(mark: str | None) -> str:
    """Such as `  x losing`; empty for no mark."""
    colour = "red" if mark == "losing" else "yellow"
    return "  " + typer.style(f"{MARK_SIGNS[mark]} {mark}", fg=colour, bold=True) if mark else ""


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


def move_in_words(move: Move) -> str:
    """Such as `7♣ 6♣ from pile 2 to pile 5`."""
    return f"{faces(move.cards)} from {move.source.label} to {move.target.label}"


def new_mark(new: bool) -> str:
    return typer.style("  new", fg="yellow", bold=True) if new else ""


def credit(by: str | None, help: str | None = None) -> str:
    """Such as ` by north (hint)`; empty for an anonymous player with no help."""
    return (f" by {plain(by)}" if by is not None else "") + (f" ({help})" if help else "")


def draw_notes(notes: Iterable[Note]) -> list[str]:
    return [
        typer.style(line, italic=True)
        for note in notes
        for part in f"{{{note.text}}}{credit(note.by)}".splitlines()
        for line in wrapped([plain(part)])
    ]


def _beside_the_board(text: str) -> list[str]:
    """Where the board is drawn narrow, so is the text around it, even in a pipe."""
    return wrapped([text]) if screen_width() < SCREEN else [text]


def heading(position: Position) -> list[str]:
    of = f" of {position.length}" if position.at != position.length else ""
    where = bold(plain(position.ref)) + dim(of)
    title = start_title(position.game.start)
    return _beside_the_board(f"{where}  {title}, {status_word(position.status)}")


def last_move(position: Position) -> list[str]:
    move = position.move
    if move is None:
        return []
    how = (" (automatic)" if position.auto else "") + credit(position.by, position.help)
    words = move_in_words(move) + (how and dim(how)) + mark_in_words(position.mark)
    glyphs = draw_glyphs(position.glyphs)
    return _beside_the_board(f"{position.at}. {bold(position.notation or '')}  {words}{glyphs}")


def draw_glyphs(glyphs: Iterable[Opinion]) -> str:
    """Such as `  !? by north`."""
    return "".join(f"  {typer.style(one.glyph, italic=True)}{credit(one.by)}" for one in glyphs)


def draw_position(position: Position) -> list[str]:
    board = draw_board(position.board, landed(position.board, position.move))
    below = last_move(position) + draw_notes(position.comments)
    if position.dead_end:
        offer = " `cardlog undo` goes back, and `cardlog resign` gives up." * position.game.stored
        below += map(bold, wrapped([f"Dead end: no card can ever go home again.{offer}"]))
    return [*heading(position), "", *board, *([""] if below else []), *below]


def written(board: Board, moves: Iterable[Move]) -> Iterator[str]:
    for move in moves:
        yield write_move(board, move)
        board = play(board, move)


def draw_moves(board: Board, moves: Iterable[Move], indent: str = "  ") -> list[str]:
    return wrapped(written(board, moves), indent)
