"""Text as outlines, so that a picture looks the same whatever fonts are installed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from ....engine import Suit

# The size of the type in letters.txt.
_EM = 250
_SUITS = {suit.symbol: suit for suit in Suit}
_SUIT_WIDTH = 200
_MISSING = "□"
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f]")


@cache
def _letters() -> dict[str, tuple[int, str]]:
    """Each letter's width and outline, by a name such as `bold-41`."""
    rows = files(__package__).joinpath("letters.txt").read_text("ascii").splitlines()
    return {name: (int(width), path) for name, width, path in (row.split(",") for row in rows)}


def _name(letter: str, bold: bool = False) -> str:
    return f"{'bold' if bold and letter.isascii() else 'regular'}-{ord(letter):x}"


def outline(name: str) -> str:
    return _letters()[name][1]


def _tidy(text: str) -> str:
    """One line, with accents joined to their letters, and no invisible characters."""
    text = _VARIATION_SELECTOR.sub("", unicodedata.normalize("NFC", text))
    return " ".join("".join(each for each in text if unicodedata.category(each) != "Cf").split())


def _has(letter: str) -> bool:
    return letter in _SUITS or _name(letter) in _letters()


def can_draw(text: str) -> bool:
    return all(map(_has, set(_tidy(text))))


def drawable(text: str) -> str:
    """Users' text, ready to draw: a box stands for each letter that has no outline."""
    return "".join(letter if _has(letter) else _MISSING for letter in _tidy(text))


def _advance(letter: str, bold: bool) -> int:
    return _SUIT_WIDTH if letter in _SUITS else _letters()[_name(letter, bold)][0]


def width(text: str, size: float, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in text) * size / _EM


def draw(text: str, x: float, y: float, size: float, colour: str, bold: bool = False) -> str:
    """Text that starts at `x`, on the baseline `y`."""
    letters, left = [], 0
    for letter in text:
        if letter in _SUITS:
            place = f"translate({left + _SUIT_WIDTH // 2} -86) scale(1.8)"
            suit = _SUITS[letter].letter
            letters.append(f'<use xlink:href="#cardlog-suit-{suit}" transform="{place}"/>')
        elif letter != " ":
            letters.append(f'<use xlink:href="#cardlog-{_name(letter, bold)}" x="{left}"/>')
        left += _advance(letter, bold)
    place = f"translate({x:.1f} {y:.1f}) scale({size / _EM:g})"
    return f'<g fill="{colour}" transform="{place}">{"".join(letters)}</g>'


def centred(text: str, x: float, y: float, size: float, colour: str, bold: bool = False) -> str:
    """Text whose middle is at `x`."""
    return draw(text, x - width(text, size, bold) / 2, y, size, colour, bold)


def wrap(text: str, size: float, room: float, most: int) -> list[str]:
    """Users' text as at most `most` drawable lines that fit, with an ellipsis if more is left."""
    lines: list[str] = []
    for line in _lines(drawable(text), size, room - width("…", size)):
        if len(lines) == most:
            return [*lines[:-1], f"{lines[-1]}…"]
        lines.append(line)
    return lines


def _lines(text: str, size: float, room: float) -> Iterator[str]:
    line, used = "", 0.0
    for letter in text:
        line, used = line + letter, used + width(letter, size)
        if used > room:
            # A word that is longer than a line is cut.
            full, line = line.rsplit(" ", 1) if " " in line else (line[:-1], letter)
            used = width(line, size)
            yield full
    if line:
        yield line
