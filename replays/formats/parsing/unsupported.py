"""Files that cardlog knows by sight, and refuses by name."""

import re
from collections.abc import Sequence

from ....engine import VARIANTS, Remedy
from ...auditing.report import RecordError
from ...games.findings import Check, Fault

SUPPORTED = (
    "cardlog reads its own logs, pages and text records, PySolFC and KPatience saves, FreeCell"
    " standard notation, the solutions of fc-solve and other solvers, and boards by pile, by row"
    " or in Solvitaire's JSON."
)
STOCK_GAME = "a Klondike or Spider layout, with a stock or face-down cards"
# The application id of exported tables, which tells them from a database of games.
TABLES_ID = b"CLTB"

_TABLES = (
    # A spreadsheet may save it again with a byte order mark, quotes or another separator.
    (rb"\W{0,4}game\W+name\W+variant\W+deal\W+cells\W+line\W+at\W", "a CSV table of moves"),
    (rb"SQLite format 3\x00.{52}" + TABLES_ID, "a SQLite file of tables"),
)
_MAGIC = (
    # Only ever matched: loading a pickle would run whatever code it holds.
    (
        rb"\x80[\x01-\x05]|(?:[SV]'?|[UX].{1,4})PySol|\([dl]p\d+\n",
        "a pickle other than a PySolFC save",
    ),
    (rb"SQLite format 3\x00", "a SQLite database (one of cardlog's is opened, rather than read)"),
    (rb"PK\x03\x04", "a zip archive or an office document"),
    (rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed file"),
    (rb"%PDF-", "a PDF document"),
    (rb"\{\\rtf", "a rich text (RTF) document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_STOCK = re.compile(r"^\s*(?:talon|stock|waste)\s*:|<(?:10|[2-9atjqk])[cdhs]>", re.I)


def other_game(program: str, game: str) -> RecordError:
    message = f"this is a {program} save of {game}, which is not one of cardlog's games"
    titles = ", ".join(variant.title for variant in VARIANTS.values())
    return RecordError(Fault(Check.UNSUPPORTED_FORMAT, message, hint=f"Its games are {titles}."))


def unsupported(kind: str) -> RecordError:
    message = f"this is {kind}, which cardlog does not read"
    return RecordError(Fault(Check.UNSUPPORTED_FORMAT, message, hint=SUPPORTED))


def refuse_binary(head: bytes, text: str) -> None:
    """Raise `RecordError` unless a file that starts with these bytes is text, and no table."""
    for magic, kind in _TABLES:
        if re.match(magic, head, re.S):
            message = f"this is {kind} that cardlog exported for analysis, and cannot read back"
            hint = "Tables hold no boards. To move games, export them as logs."
            raise RecordError(
                Fault(
                    Check.UNSUPPORTED_FORMAT, message, hint=hint, remedy=Remedy("export", ("log",))
                )
            )
    for magic, kind in _MAGIC:
        if re.match(magic, head, re.S):
            raise unsupported(kind)
    if len(_CONTROL.findall(text)) > len(text) // 50:
        raise unsupported("a binary file")


def refuse_other_games(head: Sequence[str]) -> None:
    """Raise `RecordError` if these first lines belong to another program's game."""
    if any(map(_STOCK.search, head)):
        raise unsupported(STOCK_GAME)


def unknown(head: Sequence[str]) -> RecordError:
    """The refusal of a file that no format recognises."""
    first = next((text.strip() for text in head if text.strip()), "")
    if not first:
        return RecordError(Fault(Check.UNREADABLE_FILE, "the file is empty", hint=SUPPORTED))
    kinds = {"<": "HTML or XML", "{": "JSON", "[": "JSON or PGN"}
    return unsupported(f"{kinds.get(first[0], 'text')} of an unknown kind")
