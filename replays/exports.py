"""Writing games out: choosing a format, and saving a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from ..engine import CardlogError, InputError, RefusedError
from ..engine.wording import near_miss, quote
from ..events import DamagedGameError
from ..events.shelf import Summary
from . import page, sources
from .formats import board, log, standard, text
from .formats.base import ReadOptions
from .game import Game
from .library import Library, every_game, find, load
from .position import Position

_WRITERS = {
    "log": lambda position: "".join(log.write(position.game)),
    "text": text.write,
    "html": page.write,
    "board": board.write,
    "standard": standard.write,
}
_EXTENSIONS = {
    ".txt": "text",
    ".html": "html",
    ".htm": "html",
    ".board": "board",
    ".sol": "standard",
}
WHOLE_GAMES = ("log", "html")
# The formats whose files can hold one game after another.
_MANY_GAMES = ("log", "text", "standard")


def choose_format(name: str | None, path: Path | None = None) -> str:
    """The format asked for, or else the one for the path's extension, or else `log`."""
    if name is None:
        return _EXTENSIONS.get(path.suffix.lower(), "log") if path else "log"
    if name.lower() not in _WRITERS:
        hint = f"{near_miss(name, _WRITERS) or ''} The formats are {', '.join(_WRITERS)}."
        raise InputError(f"cannot export as {quote(name)}", hint.lstrip())
    return name.lower()


def export(what: Game | Position, format: str = "log") -> str:
    """A file's content. `log` and `html` hold the whole game; the others run up to the position."""
    position = what.position() if isinstance(what, Game) else what
    return _WRITERS[choose_format(format)](position)


@attrs.frozen
class Exported:
    """One game's part of a file, or the `error` that kept it out; both, if it was salvaged."""

    name: str
    text: str = ""
    error: CardlogError | None = None


def export_all(
    library: Library, format: str = "log", *, salvage: bool = False
) -> Iterator[Exported]:
    """Every game, hidden or not, as a stream. Their texts, joined, make one file.

    With `salvage`, a damaged game gives its sound part.
    """
    format = choose_format(format)
    if format not in _MANY_GAMES:
        raise InputError(
            f"a file in format {format} holds only one game",
            f"For all games, use one of {', '.join(_MANY_GAMES)}.",
        )
    return _joined(
        (_exported(library, one, format, salvage) for one in every_game(library)), format
    )


def _exported(library: Library, summary: Summary, format: str, salvaging: bool) -> Exported:
    try:
        try:
            return Exported(summary.name, export(load(library, summary), format))
        except DamagedGameError as error:
            if not salvaging:
                raise
            return Exported(summary.name, export(salvage(library, summary.name), format), error)
    except (DamagedGameError, RefusedError) as error:
        return Exported(summary.name, error=error)


def _joined(parts: Iterator[Exported], format: str) -> Iterator[Exported]:
    """Each text is held back until it is known whether another follows it."""
    held = None
    for part in parts:
        if not part.text:
            yield part
            continue
        if held:
            joined = log.with_more(held.text) if format == "log" else f"{held.text}\n"
            yield attrs.evolve(held, text=joined)
        held = part
    if held:
        yield held


def salvage(library: Library, name: str | None = None) -> Game:
    """A stored game's events up to the first that is damaged, as a game that can be exported."""
    summary = find(library, name)
    report = sources.examine(sources.stored(library, summary), ReadOptions(), salvage=True)
    if report.fault:
        raise DamagedGameError(
            f"nothing of game {summary.name} is sound: {report.fault.message}",
            "Other games are not affected. Restore this one from a backup or an export.",
        )
    return report.game()


def save(path: Path, parts: Iterable[str], *, overwrite: bool = False) -> None:
    """Write beside `path` and then move into place, so that a failure leaves what was there."""
    try:
        if path.is_char_device() or path.is_fifo():
            _write(path, parts, "w")
            return
        if path.is_dir():
            raise InputError(f"{path} is a folder", "Name a file in it.")
        if os.path.lexists(path) and not overwrite:
            raise InputError(f"{path} already exists", "Choose another name, or pass --force.")
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".cardlog-{secrets.token_hex(4)}.tmp")
        try:
            _write(draft, parts, "x")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}",
            "Check that its folder exists, is writable and has room.",
        ) from None


def _write(path: Path, parts: Iterable[str], mode: str) -> None:
    with path.open(mode, encoding="utf-8", newline="") as file:
        file.writelines(parts)
        if mode == "x":
            file.flush()
            os.fsync(file.fileno())
