"""The file from which an interrupted survey resumes.

Its first line holds the settings. Each further line holds how many deals came before it, then a
letter for each deal. A line starts with its newline, so one that was cut short harms no other.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from ...engine import InputError
from ...engine.solver import Verdict
from ...engine.wording import quote

_TITLE = "cardlog survey: "
_LETTERS = {Verdict.WINNABLE: "w", Verdict.UNWINNABLE: "u", Verdict.UNKNOWN: "?"}
_VERDICTS = {letter: verdict for verdict, letter in _LETTERS.items()}
_BATCH = re.compile(r"([0-9]{0,10})(?: ([wu?]*))?")
_ELSEWHERE = "Name a new file to start afresh."


class Journal:
    """`verdicts` are those that the file held when it was opened, in order."""

    def __init__(self, path: Path, settings: str) -> None:
        self._path = path
        self.verdicts: list[Verdict] = []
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

    def add(self, before: int, verdicts: Sequence[Verdict]) -> None:
        with self._explained():
            self._file.write(f"\n{before} {''.join(map(_LETTERS.__getitem__, verdicts))}".encode())

    def _read(self, lines: list[str], settings: str) -> None:
        if not lines[0].startswith(_TITLE):
            raise InputError(f"{self._path} is not a survey's file", _ELSEWHERE)
        if (found := lines[0].removeprefix(_TITLE).strip()) != settings:
            raise InputError(
                f"{self._path} is for another survey: {quote(found, 100)}",
                "Repeat those settings, or name a new file.",
            )
        for number, line in enumerate(lines[1:], 2):
            batch = _BATCH.fullmatch(line.strip())
            if batch and not batch[2]:
                continue
            if not batch or int(batch[1]) > len(self.verdicts):
                raise InputError(f"{self._path} is damaged at line {number}", _ELSEWHERE)
            new = batch[2][len(self.verdicts) - int(batch[1]) :]
            self.verdicts += map(_VERDICTS.__getitem__, new)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot use {self._path}: {error.strerror}", "Name a file that you can write."
            ) from None
