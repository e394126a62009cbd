"""Sending games out, and taking them in."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import attrs
import typer

from ... import replays
from ...engine import CardlogError, InputError
from ...engine.wording import plural
from ...events import DamagedGameError
from ...replays import Library, Position
from ...replays.refs import STDIN, parse_ref
from ...replays.transfer.backups import spare_the_database
from ...replays.transfer.saving import save
from ..command_classes import ReadsFiles, read_options
from ..drawing.news import draw_import
from ..flags import with_flags
from ..options import (
    AsJson,
    Database,
    RefArgument,
    complete_ref,
    explain,
    locate,
    mention_reading,
    open_library,
)
from ..progress import Progress
from ..shells import with_wildcards
from ..terminal import bold, complain, plain, remark, say, say_json, warn

app = typer.Typer()


@app.command(cls=ReadsFiles)
def export(
    context: typer.Context,
    ref: RefArgument = None,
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
    """Write a game to a file: its whole log, one line, one board, or a web page.

    Example: cardlog export first -o first.cardlog
    """
    library = open_library(context, db)
    from ...replays.formats import writers
    from ...replays.transfer.exports import choose_format

    output = None if str(output) == STDIN else output
    if reply and format not in (None, "reply"):
        raise InputError("--reply is a format of its own", "Leave out --format.")
    format = choose_format("reply" if reply else format, output)
    if everything and ref:
        raise InputError("--all takes no REF", "Give one or the other.")
    if output:
        spare_the_database(library, output)
    statuses: Counter[int] = Counter()
    what = None
    if everything:
        parts = replays.export_all(library, format, salvage=salvage)
        texts: Iterable[str] = _every_game(parts, output, statuses)
    else:
        position = _one_game(context, library, ref, salvage)
        position = position.seek(position.length) if format == "reply" else position
        texts = [replays.export(position, format)]
        if not writers()[format].whole_game:
            short = f" (of {position.length})" if position.at < position.length else ""
            what = position.ref + short
        for caveat in writers()[format].caveats(position):
            warn(caveat)
        statuses[0] += 1
    if output is None:
        _print(texts, format, as_json)
    else:
        save(output, texts, overwrite=force)
        count = statuses[0]
        if as_json:
            say_json({"file": str(output), "format": format, "games": count})
        else:
            say(plain(f"Wrote {what or plural(count, 'game')} to {output}, as {format}."))
    raise typer.Exit(max(statuses, default=0))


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


def _every_game(
    parts: Iterable["replays.Exported"], output: Path | None, statuses: Counter[int]
) -> Iterator[str]:
    """Each game's text. One that cannot be written is explained, and counts its exit status."""
    with Progress() as progress:
        for part in parts:
            progress.clear()
            if part.error and not part.text:
                statuses[explain(part.error)] += 1
                continue
            if part.error:
                _warn_of_salvage(part.error)
            for caveat in part.caveats:
                warn(f"{part.name}: {caveat}")
            yield part.text
            statuses[0] += 1
            progress.update(f"Exported {plural(statuses[0], 'game')}")
    if output and (not statuses[0] or (any(statuses) and output.is_file())):
        why = "it may hold games that these lack" if statuses[0] else "there is no game for it"
        complain(f"{output} was not written: {why}", "Choose a new file." if statuses[0] else None)
        raise typer.Exit(max(statuses, default=2))


def _print(texts: Iterable[str], format: str, as_json: bool) -> None:
    for text in texts:
        if as_json and format != "log":
            say_json({"format": format, "text": text})
        elif sys.stdout.isatty():
            say(*map(plain, text.removesuffix("\n").split("\n")))
        else:
            # As bytes, so that the file is the same whatever the locale.
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode())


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
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Audit games and store them. A copy of a game you have extends it, or merges with it.

    Example: cardlog import from-a-friend.cardlog
    """
    library = open_library(context, db, writes=True)
    outcomes: Counter[str] = Counter()
    status = 0
    with Progress() as progress:
        for imported in replays.importing(
            library, *with_wildcards(files), name=name, into=into, options=read_options(context)
        ):
            progress.clear()
            if imported.error:
                status = max(status, explain(imported.error))
            else:
                mention_reading(imported.report)
            if as_json:
                say_json(_imported_json(imported))
            elif not imported.error:
                say(*draw_import(imported))
            if name and imported.name not in (name, None):
                warn(f"this game is already here as {imported.name}; `cardlog rename` renames it")
            outcomes[imported.outcome] += 1
            progress.update(_summary(outcomes))
    if outcomes.total() > 1:
        (remark if as_json else say)(bold(_summary(outcomes)))
    raise typer.Exit(status)


def _summary(outcomes: Counter[str]) -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    return f"Read {plural(outcomes.total(), 'game')}: {counts}."


def _imported_json(imported: "replays.Imported") -> dict[str, object]:
    report = imported.report
    return (
        {"source": report.source, "outcome": imported.outcome}
        | {"game": imported.game, "name": imported.name}
        | {"variant": report.variant, "deal": report.deal, "format": report.format}
        | {"moves": imported.moves, "lines": imported.lines, "notes": imported.notes}
        | {"player": report.player, "news": list(map(attrs.asdict, imported.news))}
        | {"renamed": imported.renamed, "withdrawn": imported.withdrawn}
        | {"resigned": imported.resigned}
        | {"error": with_flags(imported.error.message) if imported.error else None}
    )
