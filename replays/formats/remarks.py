"""Telling what people say from what they record: greetings, sign-offs and notation.

A line is *notation* if it is a header, a note, part of a board, or mostly moves and cards. Any
other is a *remark* if it has a word and does not start with a move or a card. A slip such as `8hh`
counts as a move, so that it is refused rather than skipped.
"""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from ...engine.wording import quote
from . import lexer
from .format import FileLine
from .headers import SPELT_KEYS, header, known_key, still_in_note

QUOTE_MARK = re.compile(r"\s{0,3}> ?")
MAX_SIGN_OFF = 1000

# These are moves or cards, or a slip away from one. `1st`, `of` and `be` are not.
_MOVE_LIKE = re.compile(
    r"""(?![0-9]+(?:st|nd|rd|th)$) (?=.*[0-9]) (?=.*[a-z]) .{2,8}  # 3a, 8hh
    | h?(?:10|\w)[cdhs♣♦♥♠]:\w*                                  # KH:hoem
    | (?:[a-gk-o]-?h|[a-d]-?[a-d]){1,2} | [a-d]hh | h[a-d]h      # ah, ahbh, ahh""",
    re.I | re.X,
)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_NAMED_PILE = re.compile(r"\s*(?:pile|col|column|stack)\s*[0-9]{1,2}\s*:", re.I)
_MARKUP = re.compile(r"\s*</?[A-Za-z!?][^@:]*$")
_FULL_STOP = re.compile(r"(?<![^\s,])([^\s,.!]+)([.!]+)(?=\s|$)")
_LONGEST_LINE = 2000


def _words(text: str) -> list[str]:
    """A line's first words, which are enough to tell what it is."""
    words = (word.strip(".!?:()[]'*_") for word in lexer.WORD.findall(text[:200])[:12])
    return [word for word in words if any(map(str.isalnum, word))]


@lru_cache(1024)
def _is_move_like(word: str) -> bool:
    if word.lower() == "as" and word != "AS":
        return False
    return bool(_MOVE_LIKE.fullmatch(word) or lexer.may_be_card(word))


def is_notation(text: str) -> bool:
    """Whether a line is surely meant as part of a record, however badly it is typed."""
    if "{" in text or "}" in text or known_key(text) or _MARKUP.match(text[:_LONGEST_LINE]):
        return True
    if (found := header(text)) and get_close_matches(found[0], SPELT_KEYS, 1, 0.8):
        return True
    words = _words(text)
    move_like = any(map(_is_move_like, words))
    if lexer.PILE.match(text):
        return move_like or text.strip() == ":"
    if lexer.is_board_line(text) or _NAMED_PILE.match(text):
        return True
    if not move_like:
        # `12 34` and `ef` are moves, but Ed is a name.
        return bool(words) and all(map(lexer.as_move, words)) and not words[0].istitle()
    return 2 * sum(_is_move_like(word) or _is_pile_move(word) for word in words) >= len(words)


def _is_pile_move(word: str) -> bool:
    return word[0].isdigit() and bool(lexer.as_move(word))


def is_remark(text: str) -> bool:
    words = _words(text)
    if not words or _is_move_like(words[0]) or _is_pile_move(words[0]) or is_notation(text):
        return False
    spelt = (found for word in words if not _is_move_like(word) for found in _LETTERS.findall(word))
    return any(len(word) > 2 or word.istitle() or not word.isascii() for word in spelt)


def greeting_length(rows: Sequence[FileLine]) -> int:
    """How many of these rows, from the first, are a greeting."""
    length = 0
    for count, (_, text) in enumerate(rows, 1):
        if is_remark(text):
            length = count
        elif text.strip():
            break
    return length


def without_sign_off(
    lines: Sequence[str], first: int, owns: Callable[[str], object], has_glyphs: bool = False
) -> tuple[list[str], list[str]]:
    """A record's lines, from line `first`, without what follows it; and what to say of that."""
    cut, said = _start_of_sign_off(lines, owns), []
    kept = list(lines[:cut])
    filled = (n for n in reversed(range(cut)) if lines[n].strip())
    last = next((n for n in filled if not lexer.DECORATION.match(lines[n])), None)
    if last is not None and not owns(lines[last]):
        kept[last], remark = _up_to_full_stop(lines[last], has_glyphs)
        if remark:
            said.append(f"{quote(remark)} on line {first + last} is a remark, and was skipped")
    if skipped := [n for n in range(cut, len(lines)) if lines[n].strip()]:
        top, end = first + skipped[0], first + skipped[-1]
        which = f"lines {top}-{end} are" if end > top else f"line {top} is"
        opening = quote(lines[skipped[0]].strip(), 25)
        said.append(f"{which} a sign-off ({opening}), which was skipped")
    return kept, said


def _start_of_sign_off(lines: Sequence[str], owns: Callable[[str], object]) -> int:
    """The first remark below the last line of notation; or mail's `--`, whatever is below it."""

    def is_record(text: str) -> bool:
        own = owns(text) or is_notation(text) or lexer.DEAL_TITLE.match(text)
        return bool(own) and not QUOTE_MARK.match(text)

    top = max(len(lines) - MAX_SIGN_OFF - 1, _end_of_notes(lines))
    end, below = len(lines), ""
    for index in reversed(range(top, end)):
        if (text := lines[index].rstrip()) == "--" and below and not is_record(below):
            end = index
        below = text or below
    filled = (index for index in reversed(range(top, end)) if lines[index].strip())
    found = (n for n in filled if is_record(lines[n]) or (n == top and "}" in lines[n]))
    last = next(found, None)
    if last is None:
        return len(lines)
    among_headers = any(map(header, lines[last + 1 : end])) and _only_headers(lines[: last + 1])
    for index in range(last + 1, end):
        text = lines[index]
        is_header = among_headers and header(text)
        if QUOTE_MARK.match(text) or (is_remark(text) and not is_header):
            return index
    return end


def _only_headers(lines: Sequence[str]) -> bool:
    """Until a record's moves begin, a line such as `Event: club night` is one more header."""
    has_moves = any(
        lexer.holds_moves(text) and not lexer.is_board_line(text)
        for text in lines
        if not header(text)
    )
    return not has_moves and any(map(known_key, lines))


def _end_of_notes(lines: Sequence[str]) -> int:
    """The index of the line on which the last note closes. Up to there, anything may be quoted."""
    closing = (n for n in reversed(range(len(lines))) if "}" in lines[n])
    last = next(closing, 0)
    if not last or not QUOTE_MARK.match(lines[last]):
        return last
    last, in_note = 0, False
    for index, text in enumerate(lines):
        if in_note or not QUOTE_MARK.match(text):
            last = index if "}" in text else last
            in_note = still_in_note(text, in_note)
    return last


def _up_to_full_stop(text: str, has_glyphs: bool) -> tuple[str, str]:
    """A line without the full stop after its last move, and the remark that follows that."""
    has_stop = "." in text or "!" in text
    if has_stop and "}" not in text and not header(text) and not lexer.DEAL_TITLE.match(text):
        stops = list(_FULL_STOP.finditer(text, max(len(text) - _LONGEST_LINE, 0)))
        for stop in stops:
            rest = text[stop.end() :].strip()
            # Where moves are numbered, `13.` is one more number.
            numbered = stop[1].isdigit() and stop is not stops[0] and stops[0][1].isdigit()
            if numbered or (rest and not is_remark(rest)):
                continue
            glyph = stop[2].rstrip(".")
            if lexer.as_move(stop[1]):
                kept = len(glyph) if has_glyphs and not rest and glyph in ("!", "!!") else 0
                return text[: stop.end(1) + kept], rest
            if has_glyphs and stop[2] == "." and lexer.as_move(stop[1].strip("()?")):
                return text[: stop.end(1)], rest
    return text, ""
