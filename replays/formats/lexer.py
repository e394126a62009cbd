"""A line as words: the moves and cards in it, and whether it is notation, a title or a remark."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from ...engine import UnreadableMoveError
from ...engine.cards import find_card
from ...engine.notation import Request, parse_move
from ...engine.wording import quote
from ...events.limits import MAX_EVENTS
from ..auditing.report import too_many_events
from ..games.findings import Check, Fault
from .format import FileLine, malformed

WORD = re.compile(r'[^\s,;|"\u200b]+')
# A move number matches too, but captures nothing.
_MOVE = re.compile(r'[0-9]+[.)]+|([^\s,;|"\u200b]+)')
_NOT_ONLY_SPACES = re.compile(r'[.),;|"\u200b]')
# What forums and editors put around a record: fences, code tags and ruled lines.
DECORATION = re.compile(r"\s*(?:```\w*|\[/?code\]|[-=_~*]{3,}|[,;]+)\s*$", re.I)
# `#617`, above the moves of standard notation or above a board. FreeCell Pro may write `F#617`.
DEAL_TITLE = re.compile(
    r"\s*(?:(?:freecell|game|deal)\s*){0,2}f?#\s?([0-9]+(?:,[0-9]{3})*)(?!\w)", re.I
)
_LONGEST_MOVE = 30
# A move with a glyph or a bracket on it. Without a digit it might be a word, as `Ed!` is.
_ANNOTATED = re.compile(r"\(*([0-9]+[a-o]|[a-o][0-9]+)[!?)]*", re.I)

# The labels of a board's lines.
FOUNDATIONS = re.compile(r"\s*(?:foundations?|founds?)\s*:", re.I)
FREECELLS = re.compile(r"\s*(?:free ?cells?|fc)\s*:", re.I)
PILE = re.compile(r"\s*:")
BOARD_LABEL = re.compile(f"{PILE.pattern}|{FOUNDATIONS.pattern}|{FREECELLS.pattern}", re.I)

_SUIT = "([CDHS♣♦♥♠♧♢♡♤])[\ufe0e\ufe0f]?"
_RANK = "(1[0-3]|0?[0-9]|[ATJQK])"
RANK_FIRST = re.compile(_RANK + _SUIT, re.I)
SUIT_FIRST = re.compile(_SUIT + _RANK, re.I)


def first_where(rows: Sequence[FileLine], test: Callable[[str], object]) -> int | None:
    """The index of the first row whose text passes the test."""
    return next((index for index, (_, text) in enumerate(rows) if test(text)), None)


def above_notes(lines: Iterable[str]) -> list[str]:
    """The lines above the first brace, since a note may quote anything."""
    return list(takewhile(lambda text: "{" not in text, lines))


def worded(rows: Iterable[FileLine]) -> list[FileLine]:
    """The rows that are neither blank nor decoration."""
    return [row for row in rows if row[1].strip() and not DECORATION.match(row[1])]


def words_in(text: str, start: int = 0) -> list[str]:
    """The words that have a letter or a digit."""
    return [word for word in WORD.findall(text, start) if any(map(str.isalnum, word))]


def as_move(word: str) -> Request | None:
    try:
        return parse_move(word) if len(word) < _LONGEST_MOVE else None
    except UnreadableMoveError:
        return None


def unreadable_move(text: str, hint: str | None = None) -> Fault:
    return Fault(Check.UNREADABLE_MOVE, f"cannot read {quote(text, 70)} as a move", hint=hint)


def may_be_card(word: str) -> bool:
    """Whether a word is a card in any program's spelling."""
    return bool(RANK_FIRST.fullmatch(word) or SUIT_FIRST.fullmatch(word))


def is_board_line(text: str) -> bool:
    """Whether a line is the foundations, the cells, or a pile with its colon."""
    return bool(BOARD_LABEL.match(text))


def holds_cards(text: str) -> bool:
    """Whether a line is mostly cards. `2c 3d 4h` counts, though these are moves as well."""
    words = words_in(text[:500])
    return 2 * sum(find_card(word) is not None for word in words) > len(words)


def surely_cards(text: str) -> bool:
    """Whether a line is mostly cards, and some of them could not be moves."""
    words = WORD.findall(text[:500])
    return any(not as_move(word) and find_card(word) for word in words) and holds_cards(text)


def holds_moves(text: str) -> bool:
    """Whether a line is mostly moves."""
    words = list(filter(None, _MOVE.findall(text[:500].partition("{")[0])))
    words = [found[1] if (found := _ANNOTATED.fullmatch(word)) else word for word in words]
    return 2 * sum(as_move(word) is not None for word in words) > len(words)


def deal_in_title(rows: Iterable[FileLine]) -> int | None:
    """The number in the first title such as `#617`."""
    titles = filter(None, (DEAL_TITLE.match(text) for _, text in rows))
    return next((int(title[1].replace(",", "")[:20]) for title in titles), None)


def skip_title(rows: Sequence[FileLine]) -> list[str]:
    """What to say of the lines above a record. They may be anything but moves or cards."""
    for lineno, text in worded(rows):
        # A lone number is a title more often than a move.
        word = text.strip(" \t,")
        named = word.isalpha() and word.istitle()  # Ed or Al
        if (holds_moves(text) or holds_cards(text)) and not (text.strip().isdigit() or named):
            raise malformed(
                f"{quote(text.strip())} stands above the start of the record",
                lineno,
                hint="Put the header first, then the board or the moves.",
            )
    return as_title(rows)


def as_title(rows: Sequence[FileLine]) -> list[str]:
    titles = worded(rows)
    if len(titles) > 1:
        return [f"lines {titles[0][0]}-{titles[-1][0]} are a title"]
    return [f"line {lineno} is a title" for lineno, _ in titles]


class WrittenMoves:
    """A record's moves as written. Where each stands is worked out only for a fault."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._firsts: list[int] = []
        self._pieces: list[tuple[int, int, str, list[int] | None]] = []
        self._numbered = False
        self._moves_before = 0

    def branch(self, moves_before: int) -> "WrittenMoves":
        """A variation of these moves, which is numbered if they are."""
        variation = WrittenMoves()
        variation._numbered, variation._moves_before = self._numbered, moves_before
        return variation

    def add(self, lineno: int, text: str, offset: int = 0) -> None:
        """Take the moves in a piece of a line that starts `offset` characters in."""
        if _NOT_ONLY_SPACES.search(text):
            kept = self._without_numbers(list(_MOVE.finditer(text)))
            found, starts = [match[0] for match in kept], [match.start() for match in kept]
        else:
            found, starts = text.split(), None
        if not found or (len(found) == 1 and DECORATION.match(text)):
            return
        self._firsts.append(len(self.words))
        self._pieces.append((lineno, offset, text, starts))
        self.words += found
        if len(self.words) >= MAX_EVENTS:
            raise too_many_events(lineno)

    def _without_numbers(self, matches: list[re.Match[str]]) -> list[re.Match[str]]:
        """`13.` could be a move with a full stop. Out of place, it stays, to be refused."""
        kept: list[re.Match[str]] = []
        for match in matches:
            digits = match[0].rstrip(".)")
            in_place = match is not matches[-1] and (self._numbered or match is matches[0])
            counts = digits == str(self._moves_before + len(self.words) + len(kept) + 1)
            counts = counts and (self._numbered or match is not matches[-1])
            if match[1] or not (in_place or counts or not as_move(digits)):
                kept.append(match)
            else:
                self._numbered = True
        return kept

    def locate(self, index: int) -> tuple[int, int]:
        """The line and column of a word."""
        piece = bisect_right(self._firsts, index) - 1
        lineno, offset, text, starts = self._pieces[piece]
        starts = starts or [match.start() for match in WORD.finditer(text)]
        return lineno, offset + starts[index - self._firsts[piece]] + 1
