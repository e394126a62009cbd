"""Writing games out as text: one or all, in any format that has a writer."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import attrs

from ...engine import CardlogError, InputError, RefusedError
from ...engine.wording import near_miss, quote
from ...events import DamagedGameError
from ...events.errors import CorruptPageError
from ...events.storage.summary import Summary
from ..formats import writers
from ..formats.writing import Writer, not_text
from ..games.game import Game, Position
from ..library.library import Library, every_game, find, load, repository_of
from ..read_options import ReadOptions
from . import targets

T = TypeVar("T")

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
    """A file's text. `log`, `html` and `csv` hold the whole game; others run up to the position.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> print(export(game.move("1a 1b").position, "text"), end="")
    Variant: FreeCell
    Deal: 1
    Result: playing
    <BLANKLINE>
    1a 1b
    """
    return writers()[choose_format(format)].write(_position(what))


def _position(what: Game | Position) -> Position:
    return what.position() if isinstance(what, Game) else what


@attrs.frozen
class Exported:
    """One game's part of a file, or the `error` for which it was `left_out`.

    A salvaged game has both a part and an error. `caveats` say what the format omits from it.
    """

    name: str
    text: str = ""
    error: CardlogError | None = None
    caveats: tuple[str, ...] = ()
    left_out: bool = False


# Hears of each game in an export, as that goes on.
Tell = Callable[[Exported], None]
# A game unless it is too damaged, and what there is to say of it.
_Loaded = tuple[Game | None, Exported]


def export_all(
    library: Library, format: str = DEFAULT_FORMAT, *, salvage: bool = False
) -> Iterator[Exported]:
    """Every game, hidden or not, as a stream. Their texts, joined, make one file.

    With `salvage`, a damaged game gives its sound part.
    """
    format = choose_format(format)
    writer = writers()[format]
    if writer.fill:
        not_text()
    if writer.followed is None:
        many = [name for name, other in writers().items() if other.followed or other.fill]
        raise InputError(
            f"a file in format {format} holds only one game",
            f"For all games, use one of {', '.join(many)}.",
        )
    parts = (_written(*loaded, writer) for loaded in _load_all(library, salvage))
    return _joined(parts, writer.followed, writer.heading)


def export_texts(
    what: Game | Position | Library, format: str, salvage: bool, tell: Tell
) -> Iterator[str]:
    """A file's text in pieces, for one game or for all of a library's."""
    writer = writers()[format]
    if writer.pieces:
        games = export_games(what, salvage, tell)
        return _headed(writer.heading, (text for game in games for text in writer.pieces(game)))
    if isinstance(what, Library):
        parts: Iterable[Exported] = export_all(what, format, salvage=salvage)
    else:
        position = _position(what)
        text, caveats = writer.write(position), tuple(writer.caveats(position))
        parts = [Exported(position.game.name, text, caveats=caveats)]
    return _told(((part.text or None, part) for part in parts), tell)


def export_games(what: Game | Position | Library, salvage: bool, tell: Tell) -> Iterator[Game]:
    """The games to be written, with only one in memory at a time."""
    if isinstance(what, Library):
        return _told(_load_all(what, salvage), tell)
    game = _position(what).game
    return _told([(game, Exported(game.name))], tell)


def _told(parts: Iterable[tuple[T | None, Exported]], tell: Tell) -> Iterator[T]:
    for content, part in parts:
        tell(part)
        if content is not None:
            yield content


def _headed(heading: str, texts: Iterator[str]) -> Iterator[str]:
    yield heading + next(texts, "")
    yield from texts


def _load_all(library: Library, salvaging: bool) -> Iterator[_Loaded]:
    try:
        games = every_game(library)
    except CorruptPageError:
        if not salvaging:
            raise
        return _from_cut_file(library.path)
    return (_load(library, summary, salvaging) for summary in games)


def _from_cut_file(path: Path) -> Iterator[_Loaded]:
    """SQLite will not open a file that is cut short in the usual way."""
    with Library(path, readonly=True) as library:
        repository_of(library, cut_short=True)
        for summary in every_game(library):
            yield _load(library, summary, salvaging=True)


def _load(library: Library, summary: Summary, salvaging: bool) -> _Loaded:
    try:
        try:
            return load(library, summary), Exported(summary.name)
        except DamagedGameError as error:
            if not salvaging:
                raise
            game = salvage(library, summary.game)
            of = f" of {summary.events:,}" if summary.events else ""
            message = f"{error.message} (sound events: {len(game.events):,}{of})"
            return game, Exported(
                game.name, error=DamagedGameError(message, error.hint, error.remedy)
            )
    except (DamagedGameError, RefusedError) as error:
        return None, Exported(summary.name, error=error, left_out=True)


def _written(game: Game | None, part: Exported, writer: Writer) -> Exported:
    if game is None:
        return part
    position = game.position()
    try:
        text = writer.write(position)
    except (DamagedGameError, RefusedError) as error:
        return attrs.evolve(part, error=error, left_out=True)
    return attrs.evolve(part, text=text, caveats=tuple(writer.caveats(position)))


def _joined(
    parts: Iterator[Exported], followed: Callable[[str], str], heading: str
) -> Iterator[Exported]:
    """Each text is held back until it is known whether another follows it."""
    held = None
    for part in parts:
        if part.left_out:
            yield part
        elif held:
            yield attrs.evolve(held, text=followed(held.text))
            held = attrs.evolve(part, text=part.text.removeprefix(heading))
        else:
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
