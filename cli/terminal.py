"""Writing to the terminal: colour where it is wanted, ASCII where it is needed."""

import json
import locale
import os
import re
import shutil
import sys
import textwrap
from typing import Any, TextIO
from unicodedata import combining, east_asian_width

import typer

SCREEN = 80
_NARROWEST = 20

# Control characters, line separators, marks that reorder text, and halves of surrogate pairs.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLE = re.compile("\x1b\\[[0-9;]*m")


def plain(text: str) -> str:
    """Users' text on one line, with anything that could steer a terminal spelt out instead."""
    return _CONTROL.sub(lambda found: ascii(found.group())[1:-1], text)


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or is_terminal(stream)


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


def fitted(text: str) -> str:
    """Styled text, broken between words if the screen is narrow."""
    width = screen_width()
    if width == SCREEN:
        return text
    lines: list[str] = []
    for gap, word in re.findall("( *)([^ ]+)", text):
        if lines and visible_width(lines[-1] + gap + word) <= width:
            lines[-1] += gap + word
            continue
        lines.append("")
        for piece in re.findall(f"{_STYLE.pattern}|.", word):
            if visible_width(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(lines)


def _write(stream: TextIO, lines: tuple[str, ...]) -> None:
    text = "\n".join(lines) + "\n"
    stream.write(text if wants_colour(stream) else _STYLE.sub("", text))


def say(*lines: str) -> None:
    """Print results. Users' text in them must have been through `plain`."""
    _write(sys.stdout, lines)


def say_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(fields) + "\n")


def say_file(text: str) -> None:
    """Print a file's text: as UTF-8 whatever the locale, or on a terminal so that it is safe."""
    if sys.stdout.isatty():
        say(*map(plain, text.removeprefix("\ufeff").removesuffix("\n").split("\n")))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def remark(*lines: str) -> None:
    """Print to standard error, after whatever results came before."""
    sys.stdout.flush()
    _write(sys.stderr, lines)


def _tell(label: str, text: str) -> None:
    """On a terminal, break lines between words; a script gets each message on one line."""
    lines = [plain(text)]
    if is_terminal(sys.stderr):
        indent, width = " " * (visible_width(label) + 1), shutil.get_terminal_size().columns
        filled = textwrap.fill(lines[0], max(20, width - len(indent)), break_on_hyphens=False)
        lines = filled.replace("\n", f"\n{indent}").split("\n")
    remark(f"{label} {lines[0]}", *lines[1:])


def warn(message: str) -> None:
    _tell(typer.style("warning:", fg="yellow", bold=True), message)


def complain(message: str, hint: str | None = None) -> None:
    _tell(typer.style("error:", fg="red", bold=True), message)
    if hint:
        _tell(bold("hint:"), hint)
