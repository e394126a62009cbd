"""Writing games out: one or all, as text, as bytes or to a file, in any format with a writer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Literal, TypeVar, cast, overload

import attrs

from ...engine import Board, CardlogError, InputError, RefusedError
from ...engine.arguments import explains_arguments
from ...engine.errors import leave_out
from ...events import DamagedGameError
from ...events.errors import CorruptPageError
from ...events.storage import Summary
from ..formats import writers
from ..formats.writing import Output, Writer, WriteRequest, lines_in_view, not_text
from ..games.clean_copy import only_lines, past_to_send
from ..games.game import Game, Position, present
from ..library.library import Library, every_game, find, load
from ..read_options import ReadOptions
from . import targets
from .export_formats import DEFAULT_FORMAT, choose_format, writer_for
from .overwriting import spare_a_database_in_use, spare_the_database, spare_unread_play
from .saving import drafting, is_stream, save, write

T = TypeVar("T")


@attrs.frozen
class Exported:
    """One game's part of a file, or the `error` for which it was `left_out`.

    A salvaged game has both a part and an error. `caveats` say what the format omits from it.
    It holds so many `lines`, and notes by those in `notes_by`, where None has no name. It also
    carries the moves of so many `deleted_lines`, since results rest on them.
    """

    name: str
    text: str = ""
    error: CardlogError | None = None
    caveats: tuple[str, ...] = ()
    left_out: bool = False
    lines: int = 0
    notes_by: tuple[str | None, ...] = ()
    deleted_lines: int = 0


class NotWrittenError(InputError):
    """The file would have been empty, or have replaced one that may be more complete."""


Many = Library | list[Game]
# Called with each game of an export, as it is reached.
Tell = Callable[[Exported], None]
# A game, or None if it is too damaged, and what there is to say of it.
_Loaded = tuple[Game | None, Exported]


def can_write(position: Position, format: str) -> bool:
    """Whether a format is worth offering for this position."""
    # These refuse some lines, which only writing one shows. Both are quick.
    if format in ("standard", "reply"):
        try:
            export(position, format)
        except RefusedError:
            return False
    return position.at > 0 or not writers()[format].animated


@overload
def export(  # type: ignore[overload-overlap]
    what: Game | Position | Board,
    format: Literal["png", "gif"],
    *,
    start: int | None = None,
    lines: Iterable[str] | None = None,
) -> bytes: ...
@overload
def export(
    what: Game | Position | Board,
    format: str = DEFAULT_FORMAT,
    *,
    start: int | None = None,
    lines: Iterable[str] | None = None,
) -> str: ...
@explains_arguments
def export(
    what: Game | Position | Board,
    format: str = DEFAULT_FORMAT,
    *,
    start: int | None = None,
    lines: Iterable[str] | None = None,
) -> str | bytes:
    """A file's content: bytes for `png` and `gif`, and otherwise text.

    `log`, `html`, `csv`, `markdown` and `transcript` hold the whole game, and so does `text` if it
    is given a game of several lines. Others run up to the position, and a `gif` begins after
    `start` moves. With `lines`, a game has only those, the first as its trunk. A bare board can be
    an `svg` or a `png`. Any format will do but `sqlite`, which needs `export_to`. Raises
    `InputError` if the format does not suit the arguments, and `RefusedError` if it cannot hold
    this game.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> print(export(game.move("1a 1b").position, "text"), end="")
    Variant: FreeCell
    Deal: 1
    Result: playing
    <BLANKLINE>
    1a 1b
    """
    what = _to_send(what, lines)
    writer = writer_for(what, choose_format(format), start)
    data = writer.write(WriteRequest(what, start or 0)).data
    return data if isinstance(data, bytes) else writer.heading + _text(data)


@explains_arguments
def export_all(
    library: Many, format: str = DEFAULT_FORMAT, *, salvage: bool = False
) -> Iterator[Exported]:
    """Each game of a library, hidden or not, or of a list, as a stream. Their texts, joined, make
    one file. With `salvage`, a damaged game gives its sound part.
    """
    format = choose_format(format)
    writer = writers()[format]
    if writer.fill:
        not_text()
    if writer.followed is None:
        many = [name for name, other in writers().items() if other.followed or other.fill]
        raise InputError(
            f"a file in format {format} holds only one game",
            f"For several, use one of {', '.join(many)}.",
        )
    parts = (_with_text(*loaded, writer) for loaded in _load_all(library, salvage))
    return _joined(parts, writer.followed, writer.heading)


@explains_arguments
def export_to(
    what: Game | Position | Board | Many,
    path: str | Path,
    format: str | None = None,
    *,
    overwrite: bool = False,
    salvage: bool = False,
    tell: Tell | None = None,
    start: int | None = None,
    lines: Iterable[str] | None = None,
) -> int:
    """Write a game, a list or a library, and return how many. The format goes by the extension.

    The file is written whole or not at all. One that exists is replaced only with `overwrite`;
    without it, that raises `InputError`. A game that cannot be written ends the export, unless
    there is a function to `tell`, which is called with an `Exported` for each game. With
    `salvage`, a library's damaged games give their sound parts. With `lines`, a game has only
    those, the first as its trunk.
    """
    path = Path(path)
    format = choose_format(format, path)
    writer, count = writer_for(what, format, start), _Count(path, tell)
    whole = what.game if isinstance(what, Position) else what
    for each in whole if isinstance(whole, list) else [] if isinstance(whole, Board) else [whole]:
        source = present(each) if isinstance(each, Game) else each
        spare_the_database(source, path)
        if overwrite and format in ("log", "html"):
            spare_unread_play(source, path)
    what = _to_send(what, lines)
    if writer.fill and not isinstance(what, Board):
        if is_stream(path):
            raise InputError(f"{path} is not a file", f"Name a file for format {format}.")
        spare_a_database_in_use(path)
        with drafting(path, overwrite=overwrite) as draft:
            writer.fill(draft, count.checked(_games(what, salvage, count.add)))
    elif isinstance(what, Library | list) or is_stream(path):
        pieces = export_pieces(what, format, salvage=salvage, start=start, tell=count.add)
        save(path, count.checked(pieces), overwrite=overwrite)
    else:
        # No file takes its place until all are drafted, and the one at `path` comes last.
        with ExitStack() as drafts:
            draft = drafts.enter_context(drafting(path, overwrite=overwrite))
            output = writer.write(WriteRequest(what, start or 0, path.stem))
            for name, content in output.attachments:
                assert isinstance(whole, Game)
                spare_the_database(whole, beside := path.with_name(name))
                write(drafts.enter_context(drafting(beside, overwrite=overwrite)), [content])
            count.add(_described(Exported(_name(what)), output))
            write(draft, chain([writer.heading], _pieces(output)))
    return count.written


def export_pieces(
    what: Game | Position | Board | Many,
    format: str,
    *,
    tell: Tell,
    salvage: bool = False,
    start: int | None = None,
) -> Iterator[str | bytes]:
    """A single file's content, a piece at a time."""
    what = _to_send(what)
    writer = writer_for(what, format, start)
    if writer.streamed and not isinstance(what, Board):
        texts = _streamed(_load_all(what, salvage), writer, tell)
        yield writer.heading + next(texts, "")
        yield from texts
    elif isinstance(what, Library | list):
        for part in export_all(what, format, salvage=salvage):
            tell(part)
            if part.text:
                yield part.text
    else:
        output = writer.write(WriteRequest(what, start or 0))
        tell(_described(Exported(_name(what)), output))
        yield from _pieces(output)


@explains_arguments
def salvage(library: Library, name: str | None = None) -> Game:
    """A stored game's events up to the first that is damaged, as a game that can be exported.

    Raises `DamagedGameError` if none is sound.
    """
    summary = find(library, name)
    report = targets.audit_target(targets.stored(library, summary), ReadOptions(), salvage=True)
    if report.fault:
        raise DamagedGameError(
            f"nothing of game {summary.name} is sound: {report.fault.message}",
            "Other games are not affected. Restore this one from a backup or an export.",
        )
    return report.game()


def _to_send(what: T, lines: Iterable[str] | None = None) -> T:
    """The same, unless it is a game's past, or only some of its `lines` are wanted."""
    if isinstance(what, Game):
        chosen = [lines] if isinstance(lines, str) else lines
        game = what if chosen is None else only_lines(what, chosen)
        return cast(T, past_to_send(game.position()).game)
    if lines is not None:
        raise InputError("lines can be chosen only from a whole game", remedy=leave_out("lines"))
    return cast(T, past_to_send(what)) if isinstance(what, Position) else what


def _name(what: Game | Position | Board) -> str:
    return "" if isinstance(what, Board) else WriteRequest(what).position.game.name


def _pieces(output: Output) -> Iterable[str | bytes]:
    return [output.data] if isinstance(output.data, str | bytes) else output.data


def _text(data: str | bytes | Iterator[str]) -> str:
    assert not isinstance(data, bytes)
    return data if isinstance(data, str) else "".join(data)


def _described(part: Exported, output: Output) -> Exported:
    """The part with the output's contents and caveats, and its text if that is in one piece."""
    text = output.data if isinstance(output.data, str) else ""
    contents = attrs.asdict(output.contents, recurse=False)
    return attrs.evolve(part, text=text, caveats=tuple(output.caveats), **contents)


def _streamed(games: Iterator[_Loaded], writer: Writer, tell: Tell) -> Iterator[str]:
    for game, part in games:
        output = writer.write(WriteRequest(game)) if game else Output(iter(()))
        tell(_described(part, output))
        yield from map(str, _pieces(output))


def _games(what: Game | Position | Many, salvage: bool, tell: Tell) -> Iterator[Game]:
    """The games for a database, with only one in memory at a time."""
    for game, part in _load_all(what, salvage):
        tell(_described(part, Output("", lines_in_view(game))) if game else part)
        if game:
            yield game


def _load_all(library: Game | Position | Many, salvaging: bool) -> Iterator[_Loaded]:
    if isinstance(library, Game | Position):
        library = [WriteRequest(library).position.game]
    if isinstance(library, list):
        different = {(game.id, game.log.head): game for game in library}
        return ((_to_send(game), Exported(game.name)) for game in different.values())
    try:
        games = every_game(library)
    except CorruptPageError:
        if not salvaging:
            raise
        return _from_cut_file(library.path)
    return (_load(library, summary, salvaging) for summary in games)


def _from_cut_file(path: Path) -> Iterator[_Loaded]:
    """A file that is cut short has to be opened again, in a way that tolerates that."""
    with Library(path, readonly=True) as library:
        library.repository(cut_short=True)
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
            damage = DamagedGameError(message, error.hint, error.remedy)
            return game, Exported(game.name, error=damage)
    except (DamagedGameError, RefusedError) as error:
        return None, Exported(summary.name, error=error, left_out=True)


def _with_text(game: Game | None, part: Exported, writer: Writer) -> Exported:
    if game is None:
        return part
    try:
        output = writer.write(WriteRequest(game))
        text = writer.heading + _text(output.data)
    except (DamagedGameError, RefusedError) as error:
        return attrs.evolve(part, error=error, left_out=True)
    return attrs.evolve(_described(part, output), text=text)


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


@attrs.define
class _Count:
    """Counts the games that go into a file, and those that are left out."""

    path: Path
    tell: Tell | None
    written: int = 0
    left_out: int = 0

    def add(self, part: Exported) -> None:
        if self.tell:
            self.tell(part)
        elif part.left_out and part.error:
            raise part.error
        self.left_out += part.left_out
        self.written += not part.left_out

    def checked(self, content: Iterable[T]) -> Iterator[T]:
        """The content, and then an error if the file is not worth keeping."""
        yield from content
        if not self.written:
            raise NotWrittenError(f"{self.path} was not written: there is no game for it")
        if self.left_out and self.path.is_file():
            raise NotWrittenError(
                f"{self.path} was not written: it may hold games that these lack",
                "Choose a new file.",
            )
