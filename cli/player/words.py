"""Cards and moves as the screen spells them."""

import re

from ...engine import Card, CardlogError, IllegalMoveError, Move, Place, Refusal, Status, Suit
from ...engine.places import HOME
from ...engine.wording import duration, plural
from ...replays import Note, Played, Position
from ...replays.front import wording
from ..remedies import what_to_do
from ..terminal import plain

_CARD = re.compile(r"\b[A2-9TJQK][CDHS]\b")
_HOLLOW = str.maketrans("♦♥", "♢♡")


def pip(suit: Suit, hollow_red: bool) -> str:
    """A suit's symbol. Where there is no colour, the red suits are drawn hollow."""
    return suit.symbol.translate(_HOLLOW) if hollow_red else suit.symbol


def describe(move: Move) -> str:
    """Such as `7♣…5♣ from pile 2 to pile 5`: a run is given by its two ends."""
    last = f"…{wording.face(move.cards[-1])}" if move.count > 1 else ""
    return f"{wording.face(move.cards[0])}{last} {wording.route(move)}"


def destinations(source: Place, targets: tuple[Place, ...]) -> str:
    """Where cards in hand may go, by the keys that take them there."""
    piles = " ".join("10 (key 0)" if place == "10" else place for place in targets if place.is_pile)
    cells = " ".join(place for place in targets if place.is_cell)
    home = "home" if HOME in targets else ""
    ways = (home, piles and f"to pile {piles}", cells and f"to cell {cells}")
    return f"From {source.label}: {', or '.join(filter(None, ways)) or 'no legal move'}."


def arrival(position: Position) -> str:
    """How a position came about, and what has been noted on it."""
    move = position.move
    text = f"{position.at}. {describe(move)}" if move else "The deal"
    text += ", by itself" if position.auto else wording.credit(position.by, position.help)
    text += f" {wording.MARK_SIGNS[position.mark]} {position.mark}" if position.mark else ""
    text += "".join(f" {one.glyph}{wording.credit(one.by)}" for one in position.glyphs)
    return " ✎ ".join((text, *map(signed, position.comments)))


def signed(note: Note) -> str:
    return note.text if note.by is None else f"{one_line(note.by)}: {note.text}"


def reason(refusal: Refusal) -> str:
    return _CARD.sub(lambda found: wording.face(Card(found[0])), refusal.message)


def complaint(error: CardlogError) -> str:
    """An error as sentences. An illegal move's remedy, listing the moves, is left out."""
    if isinstance(error, IllegalMoveError):
        why = reason(error.refusal)
        return f"{error.message.removesuffix(error.refusal.message)}{why}."
    return f"{error.message}. {what_to_do(error.hint, error.remedy) or ''}".strip()


def one_line(text: str) -> str:
    """Users' text, safe to draw in one row."""
    return plain(" ".join(text.split()))


def played_in_words(played: Played, asked: int) -> str:
    """What came of playing `asked` moves. Any more that were played were automatic."""
    extra = played.count - asked
    last = played.position.seek(played.position.at - extra)
    text = f"{last.at}. {describe(last.move)}" if last.move else ""
    if extra:
        text += f"; {plural(extra, 'safe card')} went home"
    if played.kept:
        text += f". The old moves are kept as line {played.kept}"
    if played.position.status is Status.WON and (seconds := played.position.game.seconds):
        text += f". Won, after {duration(seconds)} of play"
    if played.position.status is Status.LOST:
        text += ". No move is left: u undoes, and w finds where it was lost"
    elif played.position.dead_end:
        text += ". Dead end: no card can ever go home again. u undoes, and R resigns"
    return f"{text}."
