"""Small helpers for the sentences of messages."""

import re
from collections.abc import Iterable

# Control characters, line separators, marks that reorder text, and halves of surrogate pairs.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """A "Did you mean" hint, if something known is close to `word`."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    word = word.lower()
    close = get_close_matches(word, by_lower, n=1) or [n for n in by_lower if n.startswith(word)]
    return f"Did you mean {by_lower[close[0]]}?" if close and word else None


def quote(text: str, limit: int = 40) -> str:
    """Users' text as a message shows it: in quotes, escaped, and never very long."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def plain(text: str) -> str:
    """Users' text on one line, with anything that could steer a terminal spelt out instead."""
    return _CONTROL.sub(lambda found: ascii(found.group())[1:-1], text)


def plural(count: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float | None) -> str:
    """As a clock shows it, such as `4:07` or `1:02:03`; empty for None."""
    minutes, rest = divmod(round(seconds or 0), 60)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return "" if seconds is None else f"{start}:{rest:02}"
