"""Writing games out: one or all, in any format that has a writer."""

from collections.abc import Callable, Iterator
from pathlib import Path

import attrs

from ...engine import CardlogError, InputError, RefusedError
from ...engine.wording import near_miss, quote
from ...events import DamagedGameError
from ...events.errors import CorruptPageError
from ...events.storage.summary import Summary
from ..formats import writers
from ..game import Game, Position
from ..library import Library, every_game, find, load, repository_of
from ..read_options import ReadOptions
from . import targets

DEFAULT_FORMAT = "log"


def choose_format(name: str | None, path: Path | None = None) -> str:
    """The format asked for, or else the one for the path's extension, or else the default."""
    known = writers()
    if name is None:
        extension = path.suffix.lower() if path else None
        return next((n for n, w in known.items() if extension in w.extensions), DEFAULT_FORMAT)
    if name.lower() not in known:
        hint = f"{near_miss(name, known) or ''} The formats are {', '.join(known)}."
        raise InputError(f"cannot export as {quote(name)}", hint.lstrip())
    return name.lower()


def export(what: Game | Position, format: str = DEFAULT_FORMAT) -> str:
    """A file's content. `log` and `html` hold the whole game; the others run up to the position.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> print(export(game.move("1a 1b").position, "text"), end="")
    Variant: FreeCell
    Deal: 1
    Result: playing
    <BLANKLINE>
    1a 1b
    """
    position = what.position() if isinstance(what, Game) else what
    return writers()[choose_format(format)].write(position)


@attrs.frozen
class Exported:
    """One game's part of a file, or the `error` that kept it out; both, if it was salvaged.

    `caveats` say what the format leaves out of it.
    """

    name: str
    text: str = ""
    error: CardlogError | None = None
    caveats: tuple[str, ...] = ()


def export_all(
    library: Library, format: str = DEFAULT_FORMAT, *, salvage: bool = False
) -> Iterator[Exported]:
    """Every game, hidden or not, as a stream. Their texts, joined, make one file.

    With `salvage`, a damaged game gives its sound part.
    """
    format = choose_format(format)
    followed = writers()[format].followed
    if followed is None:
        many = [name for name, writer in writers().items() if writer.followed]
        raise InputError(
            f"a file in format {format} holds only one game",
            f"For all games, use one of {', '.join(many)}.",
        )
    try:
        games = every_game(library)
    except CorruptPageError:
        if not salvage:
            raise
        return _joined(_from_cut_file(library.path, format), followed)
    return _joined((_exported(library, one, format, salvage) for one in games), followed)


def _from_cut_file(path: Path, format: str) -> Iterator[Exported]:
    """SQLite will not open a file that is cut short in the usual way."""
    with Library(path, readonly=True) as library:
        repository_of(library, cut_short=True)
        for summary in every_game(library):
            yield _exported(library, summary, format, salvaging=True)


def _exported(library: Library, summary: Summary, format: str, salvaging: bool) -> Exported:
    try:
        try:
            return _written(load(library, summary), format)
        except DamagedGameError as error:
            if not salvaging:
                raise
            game = salvage(library, summary.game)
            of = f" of {summary.events:,}" if summary.events else ""
            message = f"{error.message} (sound events: {len(game.events):,}{of})"
            error = DamagedGameError(message, error.hint)
            return _written(game, format, error)
    except (DamagedGameError, RefusedError) as error:
        return Exported(summary.name, error=error)


def _written(game: Game, format: str, error: CardlogError | None = None) -> Exported:
    position, writer = game.position(), writers()[format]
    return Exported(game.name, writer.write(position), error, tuple(writer.caveats(position)))


def _joined(parts: Iterator[Exported], followed: Callable[[str], str]) -> Iterator[Exported]:
    """Each text is held back until it is known whether another follows it."""
    held = None
    for part in parts:
        if not part.text:
            yield part
            continue
        if held:
            yield attrs.evolve(held, text=followed(held.text))
        held = part
    if held:
        yield held


def salvage(library: Library, name: str | None = None) -> Game:
    """A stored game's events up to the first that is damaged, as a game that can be exported."""
    summary = find(library, name)
    report = targets.audit_target(targets.stored(library, summary), ReadOptions(), salvage=True)
    if report.fault:
        raise DamagedGameError(
            f"nothing of game {summary.name} is sound: {report.fault.message}",
            "Other games are not affected. Restore this one from a backup or an export.",
        )
    return report.game()
