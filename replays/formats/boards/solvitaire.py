"""A board in Solvitaire's JSON."""

from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from json import JSONDecodeError

from ....engine import Card, Suit
from ....engine.cards import KING
from ....engine.wording import quote
from ....events.chain import strict_json
from ....events.errors import BadEventError
from ...read_options import ReadOptions
from ..format import STOCK_GAME, FileLine, Format, malformed, unsupported
from ..lexer import DECORATION, first_where, skip_title
from ..written import WrittenBoard, WrittenGame
from .board import MAX_BOARD_BYTES
from .cards import NUMBERS, card_at

_PILES = "tableau piles"
_SHAPE = 'Write {"tableau piles": [["AH", "10D", ...], ...]}, buried card first.'


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = first_where(rows, lambda text: text.lstrip().startswith("{")) or 0
    body, lineno = [row for row in rows[first:] if not DECORATION.match(row[1])], rows[first][0]

    def listed(value: object, key: str) -> list[object]:
        if not isinstance(value, list):
            message = f"{quote(key)} does not hold the lists that it should"
            raise malformed(message, lineno, hint=_SHAPE)
        return value

    def card(value: object) -> Card:
        if isinstance(value, str) and (numbered := NUMBERS.card(value)):
            return numbered
        word = strict_json.dumps(value)
        places = ((n, text.find(word) + 1) for n, text in body if word in text)
        at, column = next(places, (lineno, None))
        return card_at(at, value if isinstance(value, str) else word, column)

    try:
        found = strict_json.loads("\n".join(text for _, text in body))
    except BadEventError as error:
        broken = error.__context__
        if body and isinstance(broken, JSONDecodeError):
            lineno = body[broken.lineno - 1][0]
        raise malformed(error.message, lineno, hint=_SHAPE) from None
    if found.get("stock") or found.get("waste"):
        raise unsupported(STOCK_GAME)
    for key, value in found.items():
        if value and key not in (_PILES, "cells", "foundations"):
            raise malformed(f"none of cardlog's games has a {quote(key)}", lineno, hint=_SHAPE)
    layout = WrittenBoard(lineno, assumed=skip_title(rows[:first]))
    piles = listed(found.get(_PILES), _PILES)
    layout.piles = [tuple(map(card, listed(pile, _PILES))) for pile in piles]
    cells = listed(found.get("cells", []), "cells")
    held = (value[0] if isinstance(value, list) and len(value) == 1 else value for value in cells)
    layout.cells = [None if value in ("", None, []) else card(value) for value in held]
    # A list of cards for each foundation; or one list, of every card home or only of the tops.
    foundations = listed(found.get("foundations", []), "foundations")
    loose = [card(value) for value in foundations if value and not isinstance(value, list)]
    for cards in (list(map(card, pile)) for pile in foundations if isinstance(pile, list) and pile):
        top = cards[-1]
        if cards not in ([top], [Card.of(rank + 1, top.suit) for rank in range(top.rank)]):
            raise malformed(f"the foundation under {top} is not in order", lineno)
        layout.home.append((top.suit, top.rank))
    layout.home += _heights(loose, every_card=(layout.cards + len(loose)) % 52 == 0)
    return WrittenGame(layout=layout)


def _heights(cards: list[Card], every_card: bool) -> list[tuple[Suit, int]]:
    """The foundations that these cards stack into, or else that they are the tops of."""
    left, stacked = Counter(cards), []
    for ace in (card for card in cards if card.rank == 1):
        height = 0
        while height < KING and left[following := Card.of(height + 1, ace.suit)]:
            left[following] -= 1
            height += 1
        stacked.append((ace.suit, height))
    if not left.total() and (every_card or len(cards) > 2 * len(Suit)):
        return stacked
    return [(top.suit, top.rank) for top in cards]


def _recognises(first_lines: Sequence[str]) -> bool:
    # Above the opening brace, the words are only a title's.
    body = dropwhile(lambda text: not text.lstrip(" \t[").startswith("{"), first_lines)
    return any(f'"{_PILES}"' in text for text in body)


FORMAT = Format(
    name="solvitaire", order=50, recognises=_recognises, parse=_parse, max_bytes=MAX_BOARD_BYTES
)
