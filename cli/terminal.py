"""Writing to the terminal: colour where wanted, ASCII where needed, and rows that fit."""

import json
import locale
import os
import re
import shutil
import sys
from collections.abc import Iterable
from typing import TextIO
from unicodedata import combining, east_asian_width

import typer

from ..engine.wording import plain as plain
from .as_json import as_object

SCREEN = 80
_NARROWEST = 20

_STYLE = re.compile("\x1b\\[[0-9;]*m")
_RESET = "\x1b[0m"
_ENCODER = json.JSONEncoder(default=as_object)


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or obeys_escapes(stream)


def obeys_escapes(stream: TextIO) -> bool:
    """Whether escape codes act on a terminal. The classic Windows console would show them raw."""
    if sys.platform == "win32" and stream.isatty():
        from rich.console import detect_legacy_windows  # slow to import

        if detect_legacy_windows():
            return False
    return is_terminal(stream)


def is_terminal(stream: TextIO) -> bool:
    """Whether a person is watching on a terminal that can redraw."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def has_unicode() -> bool:
    # Python writes UTF-8 even in the C locale, where the terminal may not understand it.
    encodings = [sys.stdout.encoding, *([locale.getencoding()] if os.name == "posix" else [])]
    return os.environ.get("TERM") != "dumb" and all("utf" in name.lower() for name in encodings)


def glyph(fancy: str, fallback: str) -> str:
    return fancy if has_unicode() else fallback


def dim(text: str) -> str:
    return typer.style(text, dim=True)


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def pad(text: str, width: int) -> str:
    """Styled text, filled with spaces to a width."""
    return text + " " * (width - visible_width(text))


def visible_width(text: str) -> int:
    """The columns that styled text takes: none for an accent, and two for a wide character."""
    bare = _STYLE.sub("", text)
    if bare.isascii():
        return len(bare)
    return sum(0 if combining(char) else 1 + (east_asian_width(char) in "WF") for char in bare)


def screen_width() -> int:
    """The columns to draw in: `SCREEN`, or fewer if the terminal or `COLUMNS` has fewer."""
    return max(_NARROWEST, min(SCREEN, shutil.get_terminal_size().columns))


def room(stream: TextIO) -> int:
    """The columns that a row may take. A pipe has no limit, so that a script gets rows whole."""
    return max(_NARROWEST, shutil.get_terminal_size().columns) if stream.isatty() else sys.maxsize


def folded(text: str, width: int, hanging: str = "") -> list[str]:
    """Styled text, broken between words. Each row after the first starts with `hanging`."""
    if visible_width(text) <= width:
        return [text]
    hanging = hanging if visible_width(hanging) <= width // 2 else ""
    rows, used, indent = [""], 0, visible_width(hanging)
    for gap, word in re.findall("( *)([^ ]+)", text):
        too_long = indent + visible_width(word) > width
        first, *rest = re.findall(f"{_STYLE.pattern}|.", word) if too_long else [word]
        for piece in (gap + first, *rest):
            if used + visible_width(piece) > width:
                # A style that is still on is ended here, and begun again after the indent.
                style = "".join(_STYLE.findall(rows[-1].rpartition(_RESET)[2]))
                rows[-1] += _RESET if style else ""
                rows.append(hanging + style)
                piece, used = piece.lstrip(" "), indent
            rows[-1] += piece
            used += visible_width(piece)
    return rows


def wrapped(words: Iterable[str], indent: str = "") -> list[str]:
    """A paragraph or a list of moves, filled into rows, even in a pipe."""
    text = " ".join(words)
    return folded(indent + text, screen_width(), indent) if text.strip() else []


def _fitted(stream: TextIO, rows: Iterable[str]) -> Iterable[str]:
    """Rows folded under their own indent. A lone word, such as an address, stays whole to copy."""
    if not stream.isatty():
        return rows
    width, fitted = room(stream), []
    for row in rows:
        bare = _STYLE.sub("", row)
        indent = " " * (len(bare) - len(bare.lstrip(" ")))
        fitted += folded(row, width, indent) if " " in bare else [row]
    return fitted


def _write(stream: TextIO, rows: Iterable[str]) -> None:
    text = "\n".join(rows) + "\n"
    stream.write(text if wants_colour(stream) else _STYLE.sub("", text))


def say(*rows: str) -> None:
    """Print results, folded to fit a terminal. Users' text must have been through `plain`."""
    _write(sys.stdout, _fitted(sys.stdout, rows))


def say_json(*objects: object) -> None:
    for one in objects:
        sys.stdout.write(_ENCODER.encode(one) + "\n")


def say_file(text: str | bytes) -> None:
    """Print a file's text: as UTF-8 whatever the locale, or on a terminal so that it is safe."""
    if isinstance(text, str) and sys.stdout.isatty():
        _write(sys.stdout, map(plain, text.removeprefix("\ufeff").removesuffix("\n").split("\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode() if isinstance(text, str) else text)


def remark(*rows: str) -> None:
    """Print to standard error, after whatever results came before."""
    sys.stdout.flush()
    _write(sys.stderr, _fitted(sys.stderr, rows))


def _tell(label: str, text: str) -> None:
    remark(*folded(f"{label} {plain(text)}", room(sys.stderr), " " * (visible_width(label) + 1)))


def warn(message: str) -> None:
    _tell(typer.style("warning:", fg="yellow", bold=True), message)


def complain(message: str, hint: str | None = None) -> None:
    _tell(typer.style("error:", fg="red", bold=True), message)
    if hint:
        _tell(bold("hint:"), hint)
