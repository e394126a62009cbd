"""REFs: `GAME[@{WHEN}][:LINE][@N]`, where a file, or `FILE#3`, may stand for GAME."""

import os
import re

import attrs

from ...engine import InputError
from ...engine.wording import quote
from .game import Game, Position

STDIN = "-"

# The start of a Windows path, whose colon does not mark a line.
_DRIVE = re.compile(r"(\\\\[?.]\\)?[A-Za-z]:\\")


@attrs.frozen
class RefParts:
    """A REF taken apart. Each part is empty or None if it was left out."""

    game: str
    line: str | None = None
    at: str | None = None

    def locate(self, game: Game) -> Position:
        position = game.position(self.line)
        if self.at is None:
            return position
        if self.at.lower() == "end":
            return position.seek(position.length)
        if not re.fullmatch("[0-9]{1,18}", self.at):
            raise InputError(
                f"cannot read {quote('@' + self.at)} as a position",
                f"Choose from @0 to @{position.length}, or @end.",
            )
        return position.seek(int(self.at))


def parse_ref(text: str) -> RefParts:
    """A path may itself hold `:` or `@`, so a part is cut off only if the whole is no file.

    `:@5` is `@5` in a form that PowerShell does not swallow. Any `@{WHEN}` stays with the game.
    """
    game, brace, rest = text.rpartition("}")
    if "@{" in game and rest[:1] in ("", ":", "@") and not as_file(text):
        return attrs.evolve(parse_ref(rest), game=game + brace)
    at = line = None
    if "@" in text and not as_file(text):
        before, _, after = text.rpartition("@")
        if "/" not in after and "\\" not in after:
            text, at = before, after
    drive = _DRIVE.match(text)
    if ":" in text[drive.end() if drive else 0 :] and not as_file(text):
        before, _, after = text.rpartition(":")
        if "/" not in after:
            text, line = before, after if after or at is None else None
    return RefParts(text, line, at)


def is_content(text: str) -> bool:
    """Whether `text` is what a file would hold, given by mistake for its path."""
    return ("\n" in text or text.startswith('{"')) and not as_file(text)


def as_file(text: str) -> tuple[str, int | None] | None:
    """The path that `text` names, with the number after its `#`, if there is such a file."""
    if text == STDIN or os.path.exists(text):  # noqa: PTH110 (Path.exists raises on odd names)
        return text, None
    numbered = re.fullmatch("(.+)#([0-9]{1,18})", text, re.DOTALL)
    found = numbered and as_file(numbered[1])
    return (found[0], int(numbered[2])) if numbered and found and found[1] is None else None
