"""Telling a greeting or a sign-off from the record that it stands beside, and from a slip in it."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import islice

from ....engine.wording import quote
from .board_text import is_board_line
from .headers import KEYS, header, known_key
from .interface import FileLine, Format
from .spellings import may_be_card
from .words import DECORATION, WORD, as_move

QUOTE_MARK = re.compile(r"\s{0,3}> ?")

_PUNCTUATION = ".!?:()[]'*_"
_LETTERS = re.compile(r"[^\W\d_]+")
# `of`, `be` and `no` spell moves too, but only these are likelier to be moves than words.
_LETTER_MOVE = re.compile(r"[a-gk-o]-?h|[a-d]-?[a-d]", re.I)
_BY_CARD = re.compile(r"h?(?:10|\w)[cdhs♣♦♥♠]:\w*", re.I)
_COUNT = re.compile(r"\b[0-9]+(?= (?:moves|minutes|cells|tries)\b)|\b[0-9]+(?:st|nd|rd|th)\b")
_MARKUP = re.compile(r"\s*</?[A-Za-z!?][^@:]*$")
_FULL_STOP = re.compile(r"(?<![^\s,])([^\s,.!]+)([.!]+)(?=\s|$)")
_LONGEST = 2000
_LONGEST_SIGN_OFF = 1000


def _is_notation(word: str) -> bool:
    """Whether a word is a move or a card, or a slip of the finger away from one."""
    if word.isalpha() and word.isascii():
        if word.istitle() or word == "as":
            return False
        shorter = (word[:n] + word[n + 1 :] for n in range(len(word)) if len(word) == 3)
        glued = len(word) == 4 and all(map(_LETTER_MOVE.fullmatch, (word[:2], word[2:])))
        slip = "h" in word.lower() and any(map(_LETTER_MOVE.fullmatch, shorter))
        return glued or slip or bool(_LETTER_MOVE.fullmatch(word)) or may_be_card(word)
    short = len(word) <= 8 and any(map(str.isdigit, word))
    return short or bool(as_move(word) or _BY_CARD.fullmatch(word) or may_be_card(word))


def _words(text: str) -> list[str]:
    words = (word.strip(_PUNCTUATION) for word in WORD.findall(_COUNT.sub("", text[:_LONGEST])))
    return [word for word in words if any(map(str.isalnum, word))]


def is_prose(text: str, apart: bool = True) -> bool:
    """Whether a line is surely words. A short name is, if it stands `apart` from the record."""
    words = _words(text)
    notation = list(map(_is_notation, words))
    lettered = sum(
        known and not word.isdigit() for word, known in zip(words, notation, strict=True)
    )
    if not words or notation[0] or 2 * lettered >= len(words):
        return False
    shortest = 2 if apart or " " in text.strip() else 3
    return any(
        len(letters) >= (shortest if letters.istitle() else shortest + 1) or not letters.isascii()
        for word, known in zip(words, notation, strict=True)
        if not known
        for letters in _LETTERS.findall(word)
    )


def is_content(text: str) -> bool:
    """Whether a line is surely meant as part of a record, however badly it is typed."""
    if "{" in text or "}" in text or known_key(text) or _MARKUP.match(text[:_LONGEST]):
        return True
    found = header(text)
    if found and get_close_matches(found[0], KEYS, 1, 0.8):
        return True
    words = _words(text)
    notation = list(filter(_is_notation, words))
    if is_board_line(text):
        return bool(notation) or text.strip() == ":"
    if not any(map(_LETTERS.search, notation)):
        return bool(words) and all(map(as_move, words)) and not words[0].istitle()
    return 2 * len(notation) >= len(words)


def is_a_record(kind: Format, lines: Sequence[str]) -> bool:
    """Whether lines that a format recognises are more than a remark with a date or a few moves."""
    said = (text for text in lines if known_key(text) not in ("date", "result"))
    solid = any(is_content(text) or kind.owns(text) for text in said)
    return kind.sealed or (solid and not kind.last_resort)


def greeting_length(rows: Sequence[FileLine]) -> int:
    """How many of these rows, from the first, are a greeting."""
    length = 0
    for count, (_, text) in enumerate(rows, 1):
        if text.strip():
            if not is_prose(text) or is_content(text):
                break
            length = count
    return length


def without_sign_off(
    rows: Sequence[FileLine], owns: Callable[[str], object]
) -> tuple[list[FileLine], list[str]]:
    """The rows up to the end of the record itself, and what to say of the rest."""
    cut, said = _sign_off(rows, owns), []
    kept = list(rows[:cut])
    filled = (n for n in reversed(range(cut)) if rows[n][1].strip())
    last = next((n for n in filled if not DECORATION.match(rows[n][1])), None)
    if last is not None:
        line, text = rows[last]
        for stop in _FULL_STOP.finditer(text, max(len(text) - _LONGEST, 0)):
            rest = text[stop.end() :].strip()
            if as_move(stop[1]) and (not rest or (is_prose(rest) and not is_content(rest))):
                kept[last] = line, text[: stop.end(1)]
                said += [f"{quote(rest)} on line {line} is a remark, and was skipped"] * bool(rest)
                break
    if skipped := [row for row in rows[cut:] if row[1].strip()]:
        (first, text), end = skipped[0], skipped[-1][0]
        lines = f"lines {first}-{end} are" if end > first else f"line {first} is"
        said.append(f"{lines} a sign-off ({quote(text.strip(), 25)}), which was skipped")
    return kept, said


def _sign_off(rows: Sequence[FileLine], owns: Callable[[str], object]) -> int:
    """Where the first sentence after the last of the record stands."""

    def belongs(text: str) -> bool:
        return not QUOTE_MARK.match(text) and bool(owns(text) or is_content(text))

    cut = end = _signature(rows, belongs)
    filled = (index for index in reversed(range(end)) if rows[index][1].strip())
    for index in islice(filled, _LONGEST_SIGN_OFF + 1):
        text = rows[index][1]
        if belongs(text):
            return cut
        if QUOTE_MARK.match(text) or is_prose(text, apart=not rows[index - 1][1].strip()):
            cut = index
    return len(rows)


def _signature(rows: Sequence[FileLine], belongs: Callable[[str], bool]) -> int:
    """Where mail's `-- ` stands, below which there may be anything."""
    found, below = len(rows), ""
    for index in reversed(range(len(rows))):
        text = rows[index][1]
        if "}" in text and not QUOTE_MARK.match(text):
            break
        if text.rstrip() == "--" and below and not belongs(below):
            found = index
        below = text if text.strip() not in ("", "--") else below
    return found
