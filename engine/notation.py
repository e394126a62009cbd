"""Moves as people write them."""

import re
from functools import lru_cache
from typing import Literal

import attrs

from .arguments import explains_arguments
from .board import Board, Move
from .cards import Card, find_card
from .errors import UnreadableMoveError
from .legality import run_length
from .places import HOME, PLACES, Place
from .wording import quote


@attrs.frozen
class ByPlace:
    """A request such as `3a` or `26v2`."""

    source: Place
    target: Place
    count: int | None = None


@attrs.frozen
class ByCard:
    """A request such as `5H:home` or `7C:8C`. The cards that lie on `card` move with it.

    `h5H:3` is `from_home`: it means the 5H on a foundation, and not its twin.
    """

    card: Card
    target: Card | Place | Literal["cell", "empty"]
    from_home: bool = False


Request = ByPlace | ByCard

_PLACE = "(10|[1-9a-hk-o])"
# Word processors and phones turn a hyphen into other dashes.
_DASH = "[-\u2010-\u2014\u2212]"
_BY_PLACE = re.compile(f"{_PLACE}{_DASH}?{_PLACE}(?:v(0?[1-9a-f]|[1-9a-f][0-9a-f]))?")
_WORDS: dict[str, Place | Literal["cell", "empty"]] = {
    **PLACES,
    "home": HOME,
    "cell": "cell",
    "empty": "empty",
}


@lru_cache(maxsize=4096)
def parse_move(text: str) -> Request:
    """The request that `text` spells. Raises `UnreadableMoveError`; judges nothing."""
    word = text.strip().lower()
    if match := _BY_PLACE.fullmatch(word):
        source, target, count = match.groups()
        return ByPlace(PLACES[source], PLACES[target], int(count, 16) if count else None)
    left, _, right = word.partition(":")
    card, goal = find_card(left), _WORDS.get(right) or find_card(right)
    if card and goal:
        return ByCard(card, goal)
    if goal and left.startswith(HOME) and (card := find_card(left[1:])):
        return ByCard(card, goal, from_home=True)
    raise UnreadableMoveError(
        f"cannot read {quote(text)} as a move",
        "Write source then destination (3a, 10h, 26v2), or name the card (5H:home, 7C:8C).",
    )


@explains_arguments
def write_move(board: Board, move: Move) -> str:
    """The notation for a move about to be made on `board`.

    The count is written from a pile onto an empty pile, where the ranks cannot decide it.
    A card from home is named, with `h` in front if its twin is free to move too.
    """
    source, target = move.source, move.target
    if source is HOME:
        card, held = move.cards[0], map(board.cards_at, board.places)
        twin_is_free = any(card in cards[-run_length(board, cards) :] for cards in held)
        return f"{HOME if twin_is_free else ''}{card}:{target}"
    between_piles = source.is_pile and target.is_pile
    text = f"{source}-{target}" if between_piles and "10" in (source, target) else source + target
    return f"{text}v{move.count:x}" if between_piles and not board.cards_at(target) else text
