"""Sending games out, and taking them in."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs
import typer

from ... import replays
from ...engine import CardlogError, InputError
from ...engine.wording import plural
from ...events import DamagedGameError
from ...replays import Game, Library, Position, front
from ...replays.front import STDIN, RefParts, parse_ref
from ..call import Call, mention_reading
from ..command import command
from ..drawing.news import draw_import
from ..options import FORCE, argument, flag, game_option, move_option, option, ref_argument
from ..progress import Progress
from ..running import explain
from ..shells import with_wildcards
from ..terminal import bold, dim, plain, remark, say, say_file, say_json, warn

_MOST_NAMES = 10


@command(reads_files=True)
def export(
    call: Call,
    refs: list[str] | None = ref_argument(
        "A position, or several games. Default: where you stand."
    ),
    output: Path | None = option("FILE", "Default: standard output.", "--output", "-o"),
    format: str | None = option(
        "NAME", "One of {writers}. Default: by FILE's extension, else log."
    ),
    start: int | None = move_option("Begin a GIF after this many moves.", "--from"),
    lines: list[str] | None = option(
        "NAME", "Only this line. Repeatable; the first is the trunk.", "--line"
    ),
    everything: bool = flag("--all", "Write every stored game."),
    force: bool = FORCE,
    salvage: bool = flag("--salvage", "Of a damaged game, write the sound part."),
    reply: bool = flag("--reply", "Write one line and your notes on it, short enough to paste."),
) -> None:
    """Write a game as a log, a web page, text, tables or pictures.

    Example: cardlog export first -o first.cardlog
    """
    output = None if str(output) == STDIN else output
    refs = refs or [""]
    if reply and format not in (None, "reply"):
        raise InputError("--reply is a format of its own", "Leave out --format.")
    format = front.choose_format("reply" if reply else format, output)
    writer = front.writers()[format]
    if everything and (refs[0] or lines):
        raise InputError("--all takes no REF or --line", "Give one or the other.")
    if lines and not _names_only_a_game(refs[0]):
        raise InputError("both the REF and --line name a line", "With --line, name only the game.")
    if output:
        front.spare_the_database(call.library, output)
    elif writer.binary and (call.as_json or sys.stdout.isatty()):
        front.not_text()
    what: Library | list[Game] | Game | Position = call.library
    one_line = chosen = None
    if refs[1:]:
        if lines or any(parse_ref(ref) != RefParts(ref) for ref in refs):
            raise InputError("several games are written whole", "Name only the games.")
        what = [_locate(call, ref, salvage).game for ref in refs]
    elif not everything:
        what = _locate(call, refs[0], salvage)
        if lines and output and writer.whole_game:
            # `export_to` needs the stored game, to see that no friend's move is written over.
            chosen = lines
        elif lines:
            what = replays.only_lines(what.game, lines).position()
        what = what.seek(what.length) if format == "reply" else what
        if chosen or (writer.variations and _names_only_a_game(refs[0])):
            what = what.game
        elif not writer.whole_game:
            one_line = what.ref + (f" (of {what.length})" if what.at < what.length else "")
    told = _Told(many=everything or len(refs) > 1)
    settings: dict[str, Any] = {"salvage": salvage, "start": start, "tell": told.add}
    try:
        with told.progress:
            if output:
                replays.export_to(what, output, format, overwrite=force, lines=chosen, **settings)
            else:
                _print(call, front.export_pieces(what, format, **settings), format, told)
    except front.NotWrittenError as error:
        explain(error)
        # The games that were left out say more about the cause.
        raise typer.Exit(told.status) from None
    holds = _contents_in_words(told) if told.lines or told.notes_by else ""
    if output:
        fields = {"file": str(output), "format": format, "games": told.games}
        said = f"Wrote {one_line or plural(told.games, 'game')} to {output}, as {format}"
        said += f": {holds}." if holds else "."
        call.answer(fields | _contents_json(told), plain(said))
    elif holds and (format == "log" or not call.as_json):
        remark(plain(f"Wrote {holds}."))


@attrs.define
class _Told:
    """What an export has said of its games so far. `status` is for those that were left out."""

    many: bool
    progress: Progress = attrs.Factory(Progress)
    status: int = 0
    games: int = 0
    lines: int = 0
    notes_by: set[str | None] = attrs.Factory(set)
    deleted_lines: int = 0
    latest: "replays.Exported | None" = None

    def add(self, part: "replays.Exported") -> None:
        """Say what there is to say of a game, and count what it holds."""
        self.progress.clear()
        if part.error and part.left_out:
            self.status = max(self.status, explain(part.error))
            return
        if part.error:
            _warn_of_salvage(part.error)
        for caveat in part.caveats:
            warn(f"{part.name}: {caveat}" if self.many else caveat)
        self.latest = part
        self.games += 1
        self.lines += part.lines
        self.notes_by.update(part.notes_by)
        self.deleted_lines += part.deleted_lines
        if self.many:
            self.progress.update(f"Exported {plural(self.games, 'game')}")


def _contents_json(held: "_Told | replays.Exported") -> dict[str, object]:
    notes_by = front.sorted_names(held.notes_by)
    return {"lines": held.lines, "notes_by": notes_by, "deleted_lines": held.deleted_lines}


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


def _names_only_a_game(ref: str) -> bool:
    parts = parse_ref(ref)
    return parts == RefParts(parts.game)


def _locate(call: Call, ref: str, salvage: bool) -> Position:
    try:
        return call.locate(ref)
    except DamagedGameError as error:
        if not salvage:
            raise
        parts = parse_ref(ref)
        game = replays.salvage(call.library, parts.game)
        _warn_of_salvage(error)
        return parts.locate(game)


def _warn_of_salvage(error: CardlogError) -> None:
    warn(f"{error.message}; writing only the sound part")


def _print(call: Call, pieces: Iterable[str | bytes], format: str, told: _Told) -> None:
    if call.as_json and not told.many:
        pieces = ["".join(map(str, pieces))]
    for piece in pieces:
        told.progress.clear()
        if call.as_json and format != "log":
            part = told.latest or replays.Exported("")
            say_json({"format": format, "text": piece} | _contents_json(part))
        else:
            say_file(piece)


@command(writes=True, reads_files=True)
def import_(
    call: Call,
    files: list[str] = argument("Files, folders, or - for stdin.", default=..., metavar="FILE"),
    name: str | None = option("NAME", "What to call a single new game.", "--name"),
    into: str | None = game_option("Merge into this game, whose cards and rules it must have."),
    mine: bool = flag("--mine", "You played what names no player."),
    player: str | None = option("NAME", "Who played what names no player."),
) -> None:
    """Audit games and store them. A copy of a game you have extends it, or merges with it.

    Example: cardlog import from-a-friend.cardlog
    """
    outcomes: Counter[str] = Counter()
    is_unclaimed = False
    with Progress() as progress:
        for imported in replays.importing(
            call.library,
            *with_wildcards(files),
            name=name,
            into=into,
            options=call.read_options,
            mine=mine,
            player=player,
        ):
            progress.clear()
            if imported.error:
                explain(imported.error)
            else:
                mention_reading(imported.report)
            if call.as_json:
                say_json(imported_json(imported))
            elif not imported.error:
                say(*draw_import(imported))
            if name and imported.name not in (name, None):
                warn(f"this game is already here as {imported.name}; `cardlog rename` renames it")
            outcomes[imported.outcome] += 1
            is_unclaimed = is_unclaimed or _is_unclaimed(call.library, imported)
            progress.update(_summary(outcomes))
    if outcomes.total() > 1:
        call.sum_up(bold(_summary(outcomes)))
    if is_unclaimed and not call.as_json:
        say(dim("What names no player is not counted as yours; if it is, import it with --mine."))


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
        | {"player": report.player, "news": imported.news}
        | {"renamed": imported.renamed, "withdrawn": imported.withdrawn}
        | {"resigned": imported.resigned, "called": imported.called}
        | {"error": imported.error.message if imported.error else None}
    )
