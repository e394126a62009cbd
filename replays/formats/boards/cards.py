"""Cards as files spell them. Only all of a file's cards together can settle its spelling."""

import re
from collections.abc import Iterable, Sequence

import attrs

from ....engine import Card
from ....engine.cards import RANKS, find_card
from ....engine.wording import quote
from ..format import FileLine, malformed
from ..lexer import BOARD_LABEL, RANK_FIRST, SUIT_FIRST, WORD, may_be_card, words_in
from ..written import Pile

_LETTERS = {letter: letter for letter in "ATJQK"}
_FROM_ONE = {str(number): rank for number, rank in enumerate(RANKS, 1)}
_FROM_ZERO = {str(number): rank for number, rank in enumerate(RANKS)}
_USUAL = _LETTERS | {str(number): RANKS[number - 1] for number in range(2, 11)}
# Unicode's playing cards, which have a knight between the jack and the queen.
_PICTURED = re.compile("[\U0001f0a1-\U0001f0de]")
_GAP = re.compile(r"[-*_.\u2010-\u2014]{1,3}|\[\]")


def card_at(lineno: int | None, word: str, column: int | None = None) -> Card:
    if card := find_card(word):
        return card
    hint = "Write cards like AS, TD, 10D or 7♣."
    raise malformed(f"{quote(word)} is not a card", lineno, column, hint)


def is_gap(word: str) -> bool:
    """Whether a word marks a place with no card."""
    return bool(_GAP.fullmatch(word))


def card_or_gap(lineno: int, word: re.Match[str]) -> Card | None:
    return None if is_gap(word[0]) else card_at(lineno, word[0], word.start() + 1)


def cards_in(lineno: int, text: str, start: int = 0) -> Pile:
    words = WORD.finditer(text, start)
    return tuple(find_card(word[0]) or card_at(lineno, word[0], word.start() + 1) for word in words)


@attrs.frozen
class Spelling:
    """`ranks` has our letter for each rank as written. `meaning` is what a report says of it."""

    ranks: dict[str, str]
    suit_first: bool = False
    meaning: str | None = None

    def card(self, word: str) -> Card | None:
        parts = _parts(word, self.suit_first)
        return find_card(self.ranks.get(parts[0], "") + parts[1]) if parts else None


_USUAL_SPELLING = Spelling(_USUAL)
NUMBERS = Spelling(_LETTERS | _FROM_ONE, meaning="ranks are numbers, with 1 for an ace")
_ZERO_FOR_TEN = Spelling(_USUAL | {"0": "T"}, meaning="0 is a ten")
_SUIT_THEN_ZERO = Spelling(_FROM_ZERO, True, "the suit comes first, and ranks run from 0 to 12")
_SUIT_THEN_ONE = Spelling(_FROM_ONE, True, "the suit comes first, and ranks run from 1 to 13")
_SUIT_THEN_LETTER = Spelling(_USUAL | {"1": "A"}, True, "the suit comes first")


def _parts(word: str, suit_first: bool) -> tuple[str, str] | None:
    """A card's rank and suit as written."""
    match = (SUIT_FIRST if suit_first else RANK_FIRST).fullmatch(word)
    if not match:
        return None
    rank, suit = match.group(2, 1) if suit_first else match.group(1, 2)
    return rank.upper().lstrip("0") or "0", suit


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
    return (_USUAL_SPELLING,)


def _card_words(text: str) -> list[str]:
    """A line's cards, unless it is a title that only mentions one."""
    label = BOARD_LABEL.match(text)
    words = words_in(text, label.end() if label else 0)
    cards = list(filter(may_be_card, words))
    return cards if 2 * len(cards) > len(words) else []


def with_letters(rows: Sequence[FileLine]) -> Sequence[FileLine]:
    """Unicode's playing cards as letters. fc-solve's web page takes the knight for the queen."""
    found = {
        ord(card) for _, text in rows if not text.isascii() for card in _PICTURED.findall(text)
    }
    # Any unfinished board shows a king, and only Unicode's own is the 14th of its suit.
    ranks = "?A23456789TJ?QK?" if any(code % 16 == 14 for code in found) else "?A23456789TJQK??"
    letters = {code: ranks[code % 16] + "SHDC"[code // 16 % 16 - 10] for code in found}
    return [(lineno, text.translate(letters)) for lineno, text in rows] if found else rows


def shows_cards(text: str) -> bool:
    """Whether a line is mostly cards, in any program's spelling."""
    return bool(_card_words(text[:500]))


def respelt(rows: Sequence[FileLine]) -> tuple[Sequence[FileLine], list[str]]:
    """A board's lines with our spelling in the same columns, and what was assumed."""
    rows = with_letters(rows)
    spelling = spellings_of(word for _, text in rows for word in _card_words(text))[0]
    if not spelling.meaning:
        return rows, []

    def ours(word: re.Match[str]) -> str:
        return (spelling.card(word[0]) or word[0]).rjust(len(word[0]))

    changed = [
        (lineno, WORD.sub(ours, text) if _card_words(text) else text) for lineno, text in rows
    ]
    return changed, [spelling.meaning]


def holds_a_deck(first_lines: Sequence[str]) -> bool:
    """Whether these lines are mostly different cards, in a spelling that could pass for moves."""
    words = [word for text in first_lines for word in _card_words(text[:500])]
    # No place is called s, so no list of moves has spades.
    spades = [word for word in words if "s" in word.lower() or "♠" in word]
    return len(spades) > 1 and len(set(words)) > 4
