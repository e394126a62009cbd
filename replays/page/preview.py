"""What a page shows where its script does not run, as in a phone's preview of an attachment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice, zip_longest

from ...engine import Board, Card, Suit
from ...engine.wording import plural
from .. import wording
from ..games.game import Game, Position
from ..games.outline import Line
from . import view

# A browser that does run the script must still parse all this, so a huge game is cut short.
MOST_ITEMS = 5000


def markup(position: Position) -> str:
    """The board at this position, and then each line's own moves and notes."""
    game, start = position.game, position.game.start
    title = wording.game_title(start.variant, start.deal, start.board.rules.cells, {})
    about = " ".join([f"{title}.", *view.house_rules_in_words(game)])
    where = f"After move {position.at} of {position.line}" if position.at else "The start"
    items = (item for line in game.lines() for item in _line(game, line))
    return "\n".join(
        [
            f"<h1>{escape(game.name)}</h1>",
            "<aside>This is a preview. To play through the game or reply, open the file in a web"
            " browser with JavaScript on. If your phone will not, use a computer.</aside>",
            f"<p>{escape(f'{about} {where}:')}</p>",
            _board(position.board),
            "<p>A move names where its cards come from and where they go; h is home.</p>",
            *islice(items, MOST_ITEMS),
            "<aside>The rest is too long for a preview.</aside>" if next(items, None) else "",
        ]
    )


def _face(card: Card | None) -> str:
    if not card:
        return ""
    # The selector keeps a phone from drawing the suit as an emoji.
    face = f"{wording.face(card)}\ufe0e"
    return f"<em>{face}</em>" if card.red else f"<b>{face}</b>"


def _table(labels: Iterable[str], rows: Iterable[Iterable[Card | None]]) -> str:
    body = ("<tr>" + "".join(f"<td>{_face(card)}" for card in row) for row in rows)
    return f"<table><tr>{''.join(f'<th>{label}' for label in labels)}{''.join(body)}</table>"


def _board(board: Board) -> str:
    piles = [place for place in board.places if place.is_pile]
    cells = [place for place in board.places if place.is_cell]
    home = [Card.of(top, suit) if top else None for suit in Suit for top in board.foundations[suit]]
    top = _table(cells, [board.cells]) + _table("h" * len(home), [home])
    return f"<figure><div>{top}</div>{_table(piles, zip_longest(*board.piles))}</figure>"


def _line(game: Game, line: Line) -> Iterator[str]:
    first = line.forks_at + 1 if line.parent else 0
    if first > line.length:
        return
    notes = defaultdict[int, list[str]](list)
    for note in line.comments:
        by = f"<cite>{escape(note.by)}:</cite> " if note.by else ""
        text = "<br>".join(escape(note.text).splitlines())
        notes[note.at].append(f"<blockquote>{by}{text}</blockquote>")
    about = plural(line.length, "move") + ("" if line.status == "playing" else f", {line.status}")
    if author := wording.author(line):
        about += f",{author}"
    if line.parent:
        about += f". It leaves {line.parent} after move {line.forks_at}"
    yield f"<h2>{escape(line.name)}</h2><p>{escape(about)}.</p>"
    for step in game.position(line.name, line.length).steps(first):
        if step.move:
            glyphs = " ".join(one.glyph for one in step.glyphs)
            yield f"<span>{step.at}. {_face(step.move.cards[0])} {step.notation}{glyphs}</span>"
        yield from notes[step.at]
