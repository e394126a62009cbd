"""A whole game as an article in Markdown: each line with its moves, notes, marks and diagrams."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest
from urllib.parse import quote

from ....engine import Card, RefusedError, Remedy, Suit
from ....engine.wording import plural
from ....events.results import first_player
from ... import wording
from ...games.game import Game, Position
from ...games.outline import Line
from ...games.position import Note
from ..writing import Output, WriteRequest, lines_in_view
from . import still, words
from .scene import render

MAX_DIAGRAMS = 500
_MOVES_A_PARAGRAPH = 20

# The Markdown that shows a position.
_Show = Callable[[Position], str]

_MARKUP = re.compile(r"[\\`*_\[\]{}#>|~]|^[-+=]|(?<=\d)[.)]$")
# HTML, formulas, mentions, references, emoji and links. GitHub finds most of these after it has
# undone backslashes and entities, so only code is safe from it; and chats show code too.
_LIVE = re.compile(r"[<$@]|&#?\w+;|#\w|gh-\d|:[\w+-]+:|://|www\.", re.I)


def _text(text: str) -> str:
    """Users' text on one line, which Markdown shows as it was typed."""
    return " ".join(map(_word, words.printable(text).split()))


def _word(word: str) -> str:
    if not _LIVE.search(word):
        return _MARKUP.sub(r"\\\g<0>", word)
    longest = max(map(len, re.findall("`*", word)))
    fence, gap = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{gap}{word}{gap}{fence}"


def write(request: WriteRequest) -> Output:
    """The article and its diagrams. With nowhere to put files, it has its boards as text."""
    game = request.position.game
    shown: dict[str, Position] = {}

    def link(position: Position) -> str:
        if len(shown) == MAX_DIAGRAMS:
            raise RefusedError(
                f"this article would have more than {MAX_DIAGRAMS} diagrams",
                "A web page can hold any number of notes.",
                Remedy("export", ("html",)),
            )
        name = f"{request.stem}-diagram-{len(shown) + 1}.png"
        shown[name] = position
        about = f"After move {position.at}" if position.at else "The deal"
        return f"![{about}]({quote(name, safe='', errors='surrogateescape')})"

    text = _article(game, _text_board if request.stem is None else link)
    diagrams = ((name, render(still.svg(there, notes=False))) for name, there in shown.items())
    return Output(text, lines_in_view(game), attachments=diagrams)


def _article(game: Game, show: _Show) -> str:
    lines = game.lines()
    branches: defaultdict[str | None, list[Line]] = defaultdict(list)
    for line in lines:
        branches[line.parent].append(line)
    blocks = [f"# {_text(wording.start_title(game.start))}"]
    if about := [_text(each) for each in (first_player(game.state), game.start.date) if each]:
        blocks.append(" · ".join(about))
    blocks.append(
        "A move names where its cards come from and where they go: piles by number, cells by"
        " letter, and `h` for home."
    )
    for line in lines:
        blocks += _heading(game, line)
        blocks += _moves(game, line, branches[line.name], show)
    return "\n\n".join(blocks) + "\n"


def _heading(game: Game, line: Line) -> Iterator[str]:
    yield f"## {'Variation' if line.parent else 'Line'}: {_text(line.name)}"
    about = f"{plural(line.length, 'move')}, {words.ending(game, line)}"
    if author := wording.author(line):
        about += f", {_text(author)}"
    if line.parent:
        where = f"after move {line.forks_at}" if line.forks_at else "at the deal"
        about += f". It leaves *{_text(line.parent)}* {where}"
    yield f"{about}."


def _moves(game: Game, line: Line, branches: list[Line], show: _Show) -> Iterator[str]:
    """The line's own moves in paragraphs, broken wherever there is something to show or say."""
    remarks: defaultdict[int, list[str]] = defaultdict(list)
    for first, last, mark in line.marks:
        moves = f"Move {last}" if first == last else f"Moves {first} to {last}"
        remarks[last].append(f"**{moves} {_sign(mark)}** {words.MARK_MEANINGS[mark]}")
    for note in line.comments:
        remarks[note.at].append(_note(note))
    for other in branches:
        remarks[other.forks_at].append(f"Variation *{_text(other.name)}* leaves here.")
    noted = {note.at for note in line.comments}
    paragraph: list[str] = []
    usual = wording.author(line).lstrip()
    first = line.forks_at + 1 if line.parent else 0
    if first > line.length:
        return
    for position in game.position(line.name, line.length).steps(first):
        at = position.at
        if at:
            paragraph.append(_move(position, usual))
        after = [show(position)] if not at or at in noted or position.mark == "losing" else []
        after += remarks[at]
        if paragraph and (after or at == line.length or len(paragraph) == _MOVES_A_PARAGRAPH):
            yield " ".join(paragraph)
            paragraph = []
        yield from after


def _move(position: Position, usual_credit: str) -> str:
    assert position.move
    text = f"**{position.at}.** {wording.face(position.move.cards[0])} `{position.notation}`"
    if position.mark:
        text += f" {_sign(position.mark)}"
    if position.glyphs:
        text += f" ({_text(words.glyphs(position))})"
    if (credit := words.credit(position)) != usual_credit:
        text += f" {_text(credit or 'by an anonymous player')}"
    return text


def _sign(mark: str) -> str:
    """Escaped, since two tildes would strike out the moves between them."""
    return wording.MARK_SIGNS[mark].replace("~", r"\~")


def _note(note: Note) -> str:
    rows = list(map(_text, note.text.strip().splitlines())) or [""]
    if note.by:
        rows[0] = f"**{_text(note.by)}:** {rows[0]}"
    # Two spaces at the end of a row keep its line break.
    return "  \n".join(f"> {row}" for row in rows)


def _text_board(position: Position) -> str:
    board = position.board

    def face(card: Card | None) -> str:
        return wording.face(card) if card else "-"

    cells = [f"{place} {face(board.cells[place.slot])}" for place in board.places if place.is_cell]
    home = [
        face(Card.of(top, suit) if top else None)
        for suit in Suit
        for top in board.foundations[suit]
    ]
    piles = [(place, *map(face, board.cards_at(place))) for place in board.places if place.is_pile]
    rows = [f"Cells  {'  '.join(cells) or 'none'}", f"Home   {'  '.join(home)}", ""]
    rows += (
        "".join(f"{each:>5}" for each in row).rstrip() for row in zip_longest(*piles, fillvalue="")
    )
    return "\n".join(["```text", *rows, "```"])
