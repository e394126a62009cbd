"""How much a log may hold, and which texts it takes."""

import re

from ..engine.errors import InputError
from ..engine.wording import quote

MAX_EVENTS = 1_000_000
MAX_LINE = 1_000_000
MAX_NAME = 100
# Small enough that a note fits a log's line of MAX_LINE bytes, even if every character is escaped.
MAX_TEXT = 100_000
LAST_TIME = 253_402_300_799  # the end of the year 9999

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_text(text: str) -> None:
    """Raise `InputError` unless a note or a header can hold this."""
    if len(text) > MAX_TEXT:
        raise InputError(
            f"a text of {len(text):,} characters is too long", f"The limit is {MAX_TEXT:,}."
        )
    if _SURROGATE.search(text):
        raise InputError(f"{quote(text)} is not valid Unicode", "Check the text's encoding.")
