"""How much a log may hold, and which names and texts it takes."""

import re

from ..engine.errors import InputError
from ..engine.wording import quote

MAX_EVENTS = 1_000_000
MAX_LINE = 1_000_000
MAX_NAME = 100
# Even with every character escaped, a note's event fits a line of MAX_LINE bytes.
MAX_TEXT = 100_000

# Spelt out rather than `isprintable`, whose answer changes with Python's Unicode tables.
UNUSABLE_IN_NAME = re.compile("[:@#/\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_name(name: str) -> None:
    """Raise `InputError` unless a game or a line can be called this."""
    if found := UNUSABLE_IN_NAME.search(name):
        why = f"it holds {found.group()!r}"
    elif not name.strip(". "):
        why = "it is blank"
    elif name != name.strip():
        why = "it starts or ends with a space"
    elif name.startswith("-"):
        why = "it starts with a dash, like an option"
    elif len(name) > MAX_NAME:
        why = "it is too long"
    else:
        return
    raise InputError(
        f"{quote(name)} cannot be a name: {why}",
        f"A name has 1 to {MAX_NAME} characters, and none of : @ # /",
    )


def check_text(text: str) -> None:
    """Raise `InputError` unless a note or a header can hold this."""
    if len(text) > MAX_TEXT:
        raise InputError(
            f"a text of {len(text):,} characters is too long", f"The limit is {MAX_TEXT:,}."
        )
    if _SURROGATE.search(text):
        raise InputError(f"{quote(text)} is not valid Unicode", "Check the text's encoding.")
