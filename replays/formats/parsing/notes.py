"""Notes in braces, and the escapes that let a text record hold any text."""

import re

# The inside of a note up to its closing brace, or to the end of the line.
_INSIDE = re.compile(r"(?:[^\\}]+|\\.?)*+", re.S)

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.S)
_CODE = re.compile(r"\\u([0-9a-fA-F]{4})")
# What would end a line, be trimmed, or act on a terminal.
_UNSAFE = "\\A\\s|\\s\\Z|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]"
_IN_NOTE = re.compile(_UNSAFE)
_IN_HEADER = re.compile(_UNSAFE + r"|\n|\\(?=u[0-9a-fA-F]{4})")


def _code(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def write_note(text: str) -> str:
    return "{" + _IN_NOTE.sub(_code, re.sub(r"[\\{}]", r"\\\g<0>", text)) + "}"


def read_note(inside: str) -> str:
    """A note's text, without the spaces that pad it."""
    text = inside.strip()
    if (len(text) - len(text.rstrip("\\"))) % 2:
        text = inside.lstrip()[: len(text) + 1]  # the last space was escaped
    return _ESCAPE.sub(lambda match: match[2] or chr(int(match[1], 16)), text)


def write_header(text: str) -> str:
    return _IN_HEADER.sub(_code, text)


def read_header(value: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), value.strip())


def note_end(text: str, start: int = 0) -> int | None:
    """Where the note that is open at `start` closes, if it does on this line."""
    match = _INSIDE.match(text, start)
    return match.end() if match and match.end() < len(text) else None


def has_opening_brace(inside: str) -> bool:
    return "{" in inside and "{" in _ESCAPE.sub("", inside)


def ends_in_note(text: str, start: int = 0) -> bool:
    """Whether a note opens after `start` and is still open at the end of the line."""
    while (brace := text.find("{", start)) >= 0:
        end = note_end(text, brace + 1)
        if end is None:
            return True
        start = end + 1
    return False
