"""Serving another program: a command on each line of its pipe, and an answer to each."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from ...engine import InputError
from ...replays import Game, Library
from ...replays.front import OpenGames, find, split_when
from ..call import Call
from ..command import command
from ..running import INTERRUPTED, Outcome, run_command

MAX_REQUEST = 1 << 20
_HOW_TO_ASK = 'Write one JSON array of strings on each line, such as ["move", "5h"].'


class BatchLibrary(Library):
    """The library that the commands of a batch share.

    It keeps the latest games in memory, so that a move does not read its whole game again.
    """

    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self._games = OpenGames(self)

    def game(self, name: str | None = None) -> Game:
        name, when = split_when(name or "")
        game = self._games.find(find(self, name).game).game
        return game if when is None else game.as_of(when)

    def close(self) -> None:
        super().close()
        self._games = OpenGames(self)


@command()
def batch(call: Call) -> None:
    """Run commands for another program, keeping the database open between them.

    Each line of standard input is a JSON array of arguments, such as ["move", "5h"].

    Each is answered by a line of JSON: exit, rows (what --json prints) and error.

    Example: cardlog batch --db :memory:
    """
    call.refuse_in_batch("a batch cannot run another")
    program = call.find_root().command
    with BatchLibrary(call.db) as call.library, _private_pipes() as (requests, answers):
        for line in _lines(requests):
            answers.write(json.dumps(_answer(program, call.library, line)).encode() + b"\n")
            answers.flush()


def _lines(requests: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    while line := requests.readline(MAX_REQUEST + 1):
        rest = line
        while len(rest) > MAX_REQUEST and not rest.endswith(b"\n"):
            rest = requests.readline(MAX_REQUEST + 1)
        yield line


def _answer(program: Any, library: Library, line: bytes) -> dict[str, Any]:
    printed = io.BytesIO()
    try:
        words = _arguments(line)
    except InputError as error:
        outcome = Outcome(quiet=True)
        outcome.fail(error)
    else:
        output = io.TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True)
        with redirect_stdout(output):
            outcome = run_command(program, ["--json", *words], library)
    if outcome.status == INTERRUPTED:
        raise KeyboardInterrupt
    return {"exit": outcome.status, "rows": _rows(printed.getvalue()), "error": outcome.error}


def _arguments(line: bytes) -> list[str]:
    if len(line) > MAX_REQUEST:
        raise InputError(f"a request may have at most {MAX_REQUEST:,} bytes")
    try:
        words = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the line is not JSON in UTF-8: {error}", _HOW_TO_ASK) from None
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise InputError("the line is not an array of strings", _HOW_TO_ASK)
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for word in words for char in word):
        raise InputError("an argument holds a NUL, or half of a surrogate pair", "Leave it out.")
    return words


def _rows(printed: bytes) -> list[Any]:
    try:
        return [json.loads(row) for row in printed.splitlines()]
    except ValueError:  # --help and --version print prose, even under --json
        return [{"text": printed.decode()}]


@contextmanager
def _private_pipes() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Standard input and output, moved to where no command or worker process can reach them.

    Otherwise a request that named `-` or /dev/stdin as its file would swallow those after it.
    """
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as answers:
        with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 0)
            os.dup2(nowhere.fileno(), 1)
        usual, sys.stdin = sys.stdin, _NoInput()
        try:
            yield requests, answers
        finally:
            sys.stdin = usual
            os.dup2(requests.fileno(), 0)
            os.dup2(answers.fileno(), 1)


class _NoInput(io.StringIO):
    """Stands in for standard input, to refuse the command that asks for it."""

    @property
    def buffer(self) -> NoReturn:
        raise InputError("a command in a batch cannot read standard input", "Name a file.")
