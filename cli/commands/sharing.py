"""Sending games out, and taking them in."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import attrs
import typer

from ... import replays
from ...engine import CardlogError, InputError
from ...engine.wording import plural
from ...events import DamagedGameError
from ...replays import Game, Library, Position
from ...replays.front import STDIN, RefParts, parse_ref
from ..command_classes import ReadsFiles, read_options
from ..drawing.news import draw_import
from ..options import (
    AsJson,
    Database,
    complete_ref,
    locate,
    mention_reading,
    move_number,
    open_library,
)
from ..progress import Progress
from ..running import explain
from ..shells import with_wildcards
from ..terminal import bold, dim, plain, remark, say, say_file, say_json, warn

app = typer.Typer()

_MOST_NAMES = 10


@app.command(cls=ReadsFiles)
def export(
    context: typer.Context,
    refs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="REF",
            help="A position, or several games. Default: where you stand.",
            autocompletion=complete_ref,
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="One of {writers}. Default: by FILE's extension, else log.",
        ),
    ] = None,
    start: Annotated[
        int | None,
        typer.Option(
            "--from", metavar="N", parser=move_number, help="Begin a GIF after this many moves."
        ),
    ] = None,
    lines: Annotated[
        list[str] | None,
        typer.Option(
            "--line", metavar="NAME", help="Only this line. Repeatable; the first is the trunk."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Write every stored game.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    salvage: Annotated[
        bool, typer.Option("--salvage", help="Of a damaged game, write the sound part.")
    ] = False,
    reply: Annotated[
        bool,
        typer.Option("--reply", help="Write one line and your notes on it, short enough to paste."),
    ] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Write a game as a log, a web page, text, tables or pictures.

    Example: cardlog export first -o first.cardlog
    """
    library = open_library(context, db)
    from ...replays import export_to
    from ...replays.front import (
        NotWrittenError,
        choose_format,
        export_pieces,
        not_text,
        spare_the_database,
        writers,
    )

    output = None if str(output) == STDIN else output
    ref, *others = refs or [""]
    many = everything or bool(others)
    if reply and format not in (None, "reply"):
        raise InputError("--reply is a format of its own", "Leave out --format.")
    format = choose_format("reply" if reply else format, output)
    if everything and (ref or lines):
        raise InputError("--all takes no REF or --line", "Give one or the other.")
    if lines and parse_ref(ref or "") != RefParts(parse_ref(ref or "").game):
        raise InputError("both the REF and --line name a line", "With --line, name only the game.")
    if output:
        spare_the_database(library, output)
    elif writers()[format].binary and (as_json or sys.stdout.isatty()):
        not_text()
    what: Library | list[Game] | Game | Position = library
    one_line = chosen = None
    if others:
        if lines or any(parse_ref(one) != RefParts(one) for one in (ref, *others)):
            raise InputError("several games are written whole", "Name only the games.")
        what = [_one_game(context, library, one, salvage).game for one in (ref, *others)]
    elif not everything:
        what = _one_game(context, library, ref, salvage)
        if lines and output and writers()[format].whole_game:
            # `export_to` needs the stored game, to see that no friend's move is written over.
            chosen = lines
        elif lines:
            what = replays.only_lines(what.game, lines).position()
        what = what.seek(what.length) if format == "reply" else what
        parts = parse_ref(ref or "")
        if chosen or (writers()[format].variations and parts == RefParts(parts.game)):
            what = what.game
        elif not writers()[format].whole_game:
            one_line = what.ref + (f" (of {what.length})" if what.at < what.length else "")
    told = _Told()
    statuses = told.statuses
    try:
        with Progress() as progress:
            tell = partial(_tell, progress, told, many)
            if output is None:
                pieces = export_pieces(what, format, salvage=salvage, start=start, tell=tell)
                if as_json and not many:
                    pieces = iter(["".join(map(str, pieces))])
                _print(pieces, format, as_json, progress, told)
            else:
                export_to(
                    what,
                    output,
                    format,
                    overwrite=force,
                    salvage=salvage,
                    start=start,
                    tell=tell,
                    lines=chosen,
                )
    except NotWrittenError as error:
        # The games that were left out say more about the cause.
        raise typer.Exit(max(statuses, default=explain(error))) from None
    if output and as_json:
        written = {"file": str(output), "format": format, "games": statuses[0]}
        say_json(written | _contents_json(told))
    elif output:
        holds = f": {_contents_in_words(told)}" if told.lines or told.notes_by else ""
        say(
            plain(
                f"Wrote {one_line or plural(statuses[0], 'game')} to {output}, as {format}{holds}."
            )
        )
    elif (told.lines or told.notes_by) and (format == "log" or not as_json):
        remark(plain(f"Wrote {_contents_in_words(told)}."))
    raise typer.Exit(max(statuses, default=0))


@attrs.define
class _Told:
    """What an export has said of its games so far: their exit statuses, and what they hold."""

    statuses: Counter[int] = attrs.Factory(Counter)
    lines: int = 0
    notes_by: set[str | None] = attrs.Factory(set)
    deleted_lines: int = 0
    latest: "replays.Exported | None" = None


def _contents_json(held: "_Told | replays.Exported") -> dict[str, object]:
    from ...replays.front import in_order

    return {
        "lines": held.lines,
        "notes_by": in_order(held.notes_by),
        "deleted_lines": held.deleted_lines,
    }


def _contents_in_words(told: _Told) -> str:
    names = sorted(filter(None, told.notes_by))
    if names[_MOST_NAMES + 1 :]:
        names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES:,} others"]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    kinds = [f"notes by {listed}"] if names else []
    kinds += ["anonymous notes"] if None in told.notes_by else []
    shown = plural(told.lines, "line") if told.lines else "1 position"
    deleted = f"; and the moves of {plural(told.deleted_lines, 'deleted line')}"
    return f"{shown}, with {', and '.join(kinds) or 'no notes'}{deleted * bool(told.deleted_lines)}"


def _one_game(context: typer.Context, library: Library, ref: str | None, salvage: bool) -> Position:
    try:
        return locate(context, library, ref)
    except DamagedGameError as error:
        if not salvage:
            raise
        parts = parse_ref(ref or "")
        game = replays.salvage(library, parts.game)
        _warn_of_salvage(error)
        return parts.locate(game)


def _warn_of_salvage(error: CardlogError) -> None:
    warn(f"{error.message}; writing only the sound part")


def _tell(progress: Progress, told: _Told, many: bool, part: "replays.Exported") -> None:
    """Say what there is to say of a game, and count its exit status."""
    progress.clear()
    if part.error and part.left_out:
        told.statuses[explain(part.error)] += 1
        return
    if part.error:
        _warn_of_salvage(part.error)
    for caveat in part.caveats:
        warn(f"{part.name}: {caveat}" if many else caveat)
    told.statuses[0] += 1
    told.lines, told.latest = told.lines + part.lines, part
    told.notes_by.update(part.notes_by)
    told.deleted_lines += part.deleted_lines
    if many:
        progress.update(f"Exported {plural(told.statuses[0], 'game')}")


def _print(
    pieces: Iterable[str | bytes], format: str, as_json: bool, progress: Progress, told: _Told
) -> None:
    for piece in pieces:
        progress.clear()
        if as_json and format != "log":
            part = told.latest or replays.Exported("")
            say_json({"format": format, "text": piece} | _contents_json(part))
        else:
            say_file(piece)


@app.command("import", cls=ReadsFiles)
def import_(
    context: typer.Context,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Files, folders, or - for stdin.")
    ],
    name: Annotated[str | None, typer.Option(help="What to call a single new game.")] = None,
    into: Annotated[
        str | None,
        typer.Option(
            metavar="GAME",
            help="Merge into this game, whose cards and rules it must have.",
            autocompletion=complete_ref,
        ),
    ] = None,
    mine: Annotated[bool, typer.Option("--mine", help="You played what names no player.")] = False,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who played what names no player.")
    ] = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Audit games and store them. A copy of a game you have extends it, or merges with it.

    Example: cardlog import from-a-friend.cardlog
    """
    library = open_library(context, db, writes=True)
    outcomes: Counter[str] = Counter()
    status, is_unclaimed = 0, False
    with Progress() as progress:
        for imported in replays.importing(
            library,
            *with_wildcards(files),
            name=name,
            into=into,
            options=read_options(context),
            mine=mine,
            player=player,
        ):
            progress.clear()
            if imported.error:
                status = max(status, explain(imported.error))
            else:
                mention_reading(imported.report)
            if as_json:
                say_json(imported_json(imported))
            elif not imported.error:
                say(*draw_import(imported))
            if name and imported.name not in (name, None):
                warn(f"this game is already here as {imported.name}; `cardlog rename` renames it")
            outcomes[imported.outcome] += 1
            is_unclaimed = is_unclaimed or _is_unclaimed(library, imported)
            progress.update(_summary(outcomes))
    if outcomes.total() > 1:
        (remark if as_json else say)(bold(_summary(outcomes)))
    if is_unclaimed and not as_json:
        say(dim("What names no player is not counted as yours; if it is, import it with --mine."))
    raise typer.Exit(status)


def _is_unclaimed(library: Library, imported: "replays.Imported") -> bool:
    is_unnamed = imported.outcome == "added" and imported.report.player is None
    parts = library.summary(imported.game).players if is_unnamed else ()
    return bool(parts) and not any(part.you or part.player for part in parts)


def _summary(outcomes: Counter[str]) -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    return f"Read {plural(outcomes.total(), 'game')}: {counts}."


def imported_json(imported: "replays.Imported") -> dict[str, object]:
    report = imported.report
    return (
        {"source": report.source, "outcome": imported.outcome}
        | {"game": imported.game, "name": imported.name}
        | {"variant": report.variant, "deal": report.deal, "format": report.format}
        | {"moves": imported.moves, "lines": imported.lines, "notes": imported.notes}
        | {"player": report.player, "news": list(map(attrs.asdict, imported.news))}
        | {"renamed": imported.renamed, "withdrawn": imported.withdrawn}
        | {"resigned": imported.resigned, "called": imported.called}
        | {"error": imported.error.message if imported.error else None}
    )
