"""The ids of lines and notes. Each is made once, and is then the same in every copy."""

import json
import re
from hashlib import sha256

from ..engine import Board

# Format 1 has no ids, so every copy derives them alike from what it does have.
_DERIVED = "="
_PROVISIONAL = "?"
_SUFFIXES = re.compile(r"(?<=.)(?:-[0-9]+)+\Z")
_SOLVERS = re.compile("(?:solution|rescue)(?:-.*)?", re.DOTALL)


def make_id(board: Board, *facts: object) -> str:
    """An id for what happened on this board. Only the very same facts give it again."""
    return sha256(json.dumps([board.piles, board.cells, *facts]).encode()).hexdigest()[:8]


def derived_line_id(name: str) -> str:
    """Forks and merges in format 1 only added suffixes to a line's name."""
    return _DERIVED + _SUFFIXES.sub("", name)


def is_derived(line_id: str) -> bool:
    return line_id.startswith(_DERIVED)


def provisional(line_id: str) -> str:
    """The id of a line from a record, which has none. The real line may arrive later."""
    return _PROVISIONAL + line_id


def is_provisional(line_id: str) -> bool:
    return line_id.startswith(_PROVISIONAL)


def derived_note_id(board: Board, depth: int, by: str | None, text: str) -> str:
    """For a note from format 1, or from a record."""
    return make_id(board, depth, by, text)


def is_solvers_name(name: str) -> bool:
    """Whether a line of this name in format 1 is the solver's."""
    return bool(_SOLVERS.fullmatch(name))
