"""What a command is given to work with: its library, the games that it names, and its output."""

import sys
from functools import cached_property, partial
from pathlib import Path

import typer

from .. import replays
from ..engine import InputError
from ..replays import Check, Findings, Game, Library, Position, ReadOptions
from ..replays.front import IllegalRecordError, parse_ref
from .running import explain
from .terminal import dim, plain, remark, say, say_json, warn


class Call(typer.Context):
    """One call of a command, with the values of the options that `command` added to it."""

    as_json = False
    db: Path | None = None
    read_options: ReadOptions | None = None
    writes = False

    @cached_property
    def library(self) -> Library:
        """It is open until the command ends. In a batch, it is the one that is open already."""
        shared = self.find_object(Library)
        if shared and self.db in (None, shared.path):
            # Another process may have run `whoami` since the last request.
            shared.refresh()
            return shared
        return self.with_resource(Library(self.db, readonly=not self.writes))

    @property
    def in_batch(self) -> bool:
        return self.find_object(Library) is not None

    def refuse_in_batch(self, why: str) -> None:
        """For a command that would never hand the batch its answer."""
        if self.in_batch:
            raise InputError(why, "Run it as a command of its own.")

    def answer(self, fields: object, *rows: str) -> None:
        """Print a result: its `fields` with --json, and otherwise its `rows`, if it has any."""
        if self.as_json:
            say_json(fields)
        elif rows:
            say(*rows)

    def sum_up(self, *rows: str) -> None:
        """Print words that follow the results. With --json they go to standard error."""
        (remark if self.as_json else say)(*rows)

    def locate(self, ref: str | None, to_save: bool = False) -> Position:
        """The position that a REF names. For a file, also say how it was read.

        With `to_save` a file is refused at once, since nothing can be saved in it.
        """
        [position] = self.locate_each(ref)
        if to_save:
            position.game.check_stored()
        return position

    def locate_end(self, ref: str | None, to_save: bool = False) -> Position:
        """As `locate`, but a REF with no `@N` means its whole line."""
        position = self.locate(ref, to_save)
        return position.seek(position.length) if parse_ref(ref or "").at is None else position

    def locate_each(self, *refs: str | None, up_to_fault: bool = False) -> list[Position]:
        """`read_options` describe the files among the REFs, or with none, the stored games.

        With `up_to_fault`, an illegal record gives its legal part, and its fault ends the command.
        """
        positions = [self._resolve(ref, up_to_fault) for ref in refs]
        reports = [position.game.report for position in positions if position.game.report]
        for report in reports:
            mention_reading(report)
        if self.read_options and not reports:
            for position in positions:
                self._hold_to(self.read_options, position.game)
        return positions

    def _resolve(self, ref: str | None, up_to_fault: bool) -> Position:
        try:
            return self.library.resolve(ref, self.read_options)
        except IllegalRecordError as error:
            if not up_to_fault:
                raise
            self.call_on_close(partial(explain, error))
            game: Game = error.legal_part()
        try:
            return parse_ref(ref or "").locate(game)
        except InputError:  # it lies beyond the fault
            return game.position()

    def _hold_to(self, options: ReadOptions, game: Game) -> None:
        """Refuse a stored game that is not the one described, as its audit does."""
        [report] = replays.audit(game.id, library=self.library, options=options)
        if (fault := report.fault) and fault.rule is Check.CONTRADICTS_OPTION:
            message = f"{game.name}: {fault.message} [{fault.rule}]"
            error = InputError(message, fault.hint, fault.remedy)
            error.rule = fault.rule
            raise error
        if options.format or options.reading:
            warn(f"{game.name} is a stored game, so how to read a file does not apply")


def mention_reading(report: Findings) -> None:
    if report.assumed:
        remark(dim(plain(f"{report.source}: {how_read(report)}")))
    for warning in report.warnings:
        warn(f"{report.source}: {warning}")


def how_read(report: Findings) -> str:
    """Such as `read as standard; assumed FreeCell`."""
    assumed = f"; assumed {'; '.join(report.assumed)}" if report.assumed else ""
    return f"read as {report.format}{assumed}"


def need_terminal(otherwise: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the player needs a terminal", otherwise)
