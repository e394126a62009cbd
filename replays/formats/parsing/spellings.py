"""Other programs' spellings of cards, which only all of a file's cards together can settle."""

import re
from collections.abc import Iterable, Sequence

import attrs

from ....engine import Card
from ....engine.cards import RANKS, find_card
from .interface import FileLine
from .words import WORD
from .written_board import FOUNDATIONS, FREECELLS, PILE

_SUIT = "([CDHS♣♦♥♠♧♢♡♤])[\ufe0e\ufe0f]?"
_RANK = "(1[0-3]|0?[0-9]|[ATJQK])"
_RANK_FIRST = re.compile(_RANK + _SUIT, re.I)
_SUIT_FIRST = re.compile(_SUIT + _RANK, re.I)
_LETTERS = {letter: letter for letter in "ATJQK"}
_FROM_ONE = {str(number): rank for number, rank in enumerate(RANKS, 1)}
_FROM_ZERO = {str(number): rank for number, rank in enumerate(RANKS)}
_USUAL = _LETTERS | {str(number): RANKS[number - 1] for number in range(2, 11)}


@attrs.frozen
class Spelling:
    """`ranks` has our letter for each rank as written. `meaning` is what a report says of it."""

    ranks: dict[str, str]
    suit_first: bool = False
    meaning: str | None = None

    def card(self, word: str) -> Card | None:
        parts = _parts(word, self.suit_first)
        return find_card(self.ranks.get(parts[0], "") + parts[1]) if parts else None


USUAL = Spelling(_USUAL)
NUMBERS = Spelling(_LETTERS | _FROM_ONE, meaning="ranks are numbers, with 1 for an ace")
_ZERO_FOR_TEN = Spelling(_USUAL | {"0": "T"}, meaning="0 is a ten")
_SUIT_THEN_ZERO = Spelling(_FROM_ZERO, True, "the suit comes first, and ranks run from 0 to 12")
_SUIT_THEN_ONE = Spelling(_FROM_ONE, True, "the suit comes first, and ranks run from 1 to 13")
_SUIT_THEN_LETTER = Spelling(_USUAL | {"1": "A"}, True, "the suit comes first")


def _parts(word: str, suit_first: bool) -> tuple[str, str] | None:
    """A card's rank and suit as written."""
    match = (_SUIT_FIRST if suit_first else _RANK_FIRST).fullmatch(word)
    if not match:
        return None
    rank, suit = match.group(2, 1) if suit_first else match.group(1, 2)
    return rank.upper().lstrip("0") or "0", suit


def may_be_card(word: str) -> bool:
    return bool(_RANK_FIRST.fullmatch(word) or _SUIT_FIRST.fullmatch(word))


def spellings_of(words: Iterable[str]) -> tuple[Spelling, ...]:
    """The spellings that these cards allow, the likelier first.

    A word that only a mix of spellings would explain is a slip, and is left to be refused.
    """
    distinct = set(words)
    after, before = (
        [parts[0] for word in distinct if (parts := _parts(word, suit_first))]
        for suit_first in (True, False)
    )
    if len(after) > len(before):
        if sum(rank in _LETTERS for rank in after) > sum(rank in ("11", "12") for rank in after):
            return (_SUIT_THEN_LETTER,)
        zeros, kings = after.count("0"), after.count("13")
        if zeros == kings == 0:
            return _SUIT_THEN_ZERO, _SUIT_THEN_ONE
        return (_SUIT_THEN_ONE if kings > zeros else _SUIT_THEN_ZERO,)
    ranks = set(before)
    if "0" in ranks and ranks.isdisjoint(("1", "10", "T")):
        return (_ZERO_FOR_TEN,)
    ones = "1" in ranks and ranks.isdisjoint("A0")
    courts = not ranks.isdisjoint(("11", "12", "13")) and ranks.isdisjoint("JQK")
    if (ones or (courts and "1" not in ranks)) and (courts or ranks.isdisjoint(("11", "12", "13"))):
        return (NUMBERS,)
    return (USUAL,)


def _cards_in(text: str) -> list[str]:
    """A line's cards, unless it is a title that only mentions one."""
    label = PILE.match(text) or FREECELLS.match(text) or FOUNDATIONS.match(text)
    words = WORD.findall(text, label.end() if label else 0)
    words = [word for word in words if any(map(str.isalnum, word))]
    cards = list(filter(may_be_card, words))
    return cards if 2 * len(cards) > len(words) else []


def respelt(rows: Sequence[FileLine]) -> tuple[Sequence[FileLine], list[str]]:
    """A board's lines with our spelling in the same columns, and what was assumed."""
    spelling = spellings_of(word for _, text in rows for word in _cards_in(text))[0]
    if not spelling.meaning:
        return rows, []

    def ours(word: re.Match[str]) -> str:
        return (spelling.card(word[0]) or word[0]).rjust(len(word[0]))

    changed = [(line, WORD.sub(ours, text) if _cards_in(text) else text) for line, text in rows]
    return changed, [spelling.meaning]


def holds_a_deck(head: Sequence[str]) -> bool:
    """Whether these lines are mostly different cards, in a spelling that could pass for moves."""
    words = [word for text in head for word in _cards_in(text[:500])]
    # No place is called s, so no list of moves has spades.
    spades = [word for word in words if "s" in word.lower() or "♠" in word]
    return len(spades) > 1 and len(set(words)) > 4
