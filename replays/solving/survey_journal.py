"""The file from which an interrupted survey resumes.

Its first line holds the settings. Each further line holds how many verdicts came before it, the
positions searched for each of its own, and a letter for each. Release 1 left out the positions.
A line starts with its newline and ends with its letters, so one that was cut short harms nothing.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from ...engine import InputError
from ...engine.solver import Verdict
from ...engine.wording import quote

_TITLE = "cardlog survey: "
_LETTERS = {Verdict.WINNABLE: "w", Verdict.UNWINNABLE: "u", Verdict.UNKNOWN: "?"}
_VERDICTS = {letter: verdict for verdict, letter in _LETTERS.items()}
_BATCH = re.compile(r"([0-9]{0,10})(?: ([0-9,]*))??(?: ([wu?]*))?")
_ELSEWHERE = "Name a new file to start afresh."


class Judged(NamedTuple):
    """A verdict, and how many positions were searched for it, if that is known."""

    verdict: Verdict
    positions: int | None


class Journal:
    """`judged` are those that the file held when it was opened, in order."""

    def __init__(self, path: Path, settings: str) -> None:
        self._path = path
        self.judged: list[Judged] = []
        with self._explained():
            text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
            if text:
                self._read(text.splitlines(), settings)
            self._file = path.open("ab", buffering=0)
            if not text:
                self._file.write((_TITLE + settings).encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def add(self, before: int, judged: Sequence[Judged]) -> None:
        positions = ",".join(str(one.positions) for one in judged)
        letters = "".join(_LETTERS[one.verdict] for one in judged)
        with self._explained():
            self._file.write(f"\n{before} {positions} {letters}".encode())

    def _read(self, lines: list[str], settings: str) -> None:
        if not lines[0].startswith(_TITLE):
            raise InputError(f"{self._path} is not a survey's file", _ELSEWHERE)
        if (theirs := lines[0].removeprefix(_TITLE).strip()) != settings:
            raise InputError(
                f"{self._path} is for another survey: {quote(theirs, 100)}",
                "Repeat those settings, or name a new file.",
            )
        for number, line in enumerate(lines[1:], 2):
            batch = _BATCH.fullmatch(line.strip())
            if batch and not batch[3]:
                continue
            if not batch or int(batch[1]) > len(self.judged) or not (found := _judged(batch)):
                raise InputError(f"{self._path} is damaged at line {number}", _ELSEWHERE)
            self.judged += found[len(self.judged) - int(batch[1]) :]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot use {self._path}: {error.strerror}", "Name a file that you can write."
            ) from None


def _judged(batch: re.Match[str]) -> list[Judged]:
    """A line's verdicts, or none if its positions do not fit them."""
    verdicts = [_VERDICTS[letter] for letter in batch[3]]
    if batch[2] is None:
        return [Judged(verdict, None) for verdict in verdicts]
    counts = batch[2].split(",")
    if len(counts) < len(verdicts) or not all(0 < len(count) < 20 for count in counts):
        return []
    return list(map(Judged, verdicts, map(int, counts)))
