"""Auditing a log, stored or in a file: its chain, its labels, its deck, and every move."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import attrs

from ...engine import InputError
from ...engine.board import ScratchBoard
from ...engine.legality import check_move
from ...events import Event, Moved, Started, State
from ...events.errors import BadEventError, BrokenChainError
from ...events.fold import fold
from ...events.labels import FalseDealError, FalseVariantError, check_start
from ...events.storage.file_log import FileLog
from ...events.storage.hash_chain import Entry, genesis, unseal
from ..games.findings import AuditVerdict, Check, Fault
from .report import Report, report_on, with_history

_FALSE_LABELS = {FalseVariantError: Check.FALSE_VARIANT, FalseDealError: Check.FALSE_DEAL}


@attrs.define
class _UnsoundError(Exception):
    """The event `seq` is the first that cannot stand."""

    verdict: AuditVerdict
    seq: int
    fault: Fault


def fault_in_start(start: Started) -> Fault | None:
    """What is false about a game's opening board or its labels, if anything."""
    try:
        check_start(start)
    except InputError as error:
        return Fault(
            _FALSE_LABELS.get(type(error), Check.WRONG_DECK), error.message, hint=error.hint
        )
    return None


def check_log(
    game: str,
    name: str,
    entries: Iterable[Entry],
    *,
    ending: Callable[[list[Entry]], Fault | None],
    line_of: Callable[[int], int | None] = lambda seq: None,
    salvage: bool = False,
) -> Report:
    """Audit one game's entries, trusting nothing in them.

    `ending` says whether a sound chain is also the whole one, and `line_of` finds an event in
    its file. With `salvage`, the report is instead on the events before the first fault.
    """
    sound: list[Entry] = []
    events: list[Event] = []
    verdict: AuditVerdict = "tampered"
    try:
        for entry, event in unseal(genesis(game), entries):
            sound.append(entry)
            events.append(event)
        fault = ending(sound)
    except BrokenChainError as error:
        fault = Fault(Check.BROKEN_CHAIN, error.message, line=line_of(len(sound) + 1))
    except BadEventError as error:
        line = line_of(len(sound) + 1)
        verdict, fault = (
            "unreadable",
            Fault(Check.MALFORMED, error.message, None, line, None, error.hint),
        )

    try:
        state = _judge(events)
    except _UnsoundError as error:
        verdict, fault = error.verdict, attrs.evolve(error.fault, line=line_of(error.seq))
        del sound[error.seq - 1 :], events[error.seq - 1 :]
        state = fold(events) if events else None
    if state is None:
        return Report(
            verdict=verdict, fault=fault or Fault(Check.CUT_OFF, "the game has no events")
        )

    fault = None if salvage else fault
    log = FileLog(game, name, tuple(events), state, sound)
    report = report_on(state.start, state.board, state.at, verdict if fault else "legal")
    return attrs.evolve(with_history(report, state), fault=fault, make=lambda: log)


def _judge(events: Sequence[Event]) -> State | None:
    """Fold the events, first holding each run of moves to the rules."""
    state = None
    for _, group in groupby(events, type):
        run = list(group)
        if state:
            _judge_moves(state, run)
        elif isinstance(run[0], Started) and (fault := fault_in_start(run[0])):
            raise _UnsoundError("tampered", 1, fault)
        try:
            state = fold(run, state)
        except BadEventError as error:
            fault = Fault(Check.BAD_HISTORY, error.message)
            raise _UnsoundError("tampered", error.seq or 1, fault) from None
    return state


def _judge_moves(state: State, run: Iterable[Event]) -> None:
    board = ScratchBoard(state.board)
    for number, event in enumerate(run, 1):
        if not isinstance(event, Moved):
            return
        move = event.move
        if refusal := check_move(board, move):
            where = f" (on line {state.line})" if len(state.lines) > 1 else ""
            fault = Fault(
                refusal.rule,
                refusal.message + where,
                move=state.at + number,
                board=board.freeze(),
                marked=((move.source, move.count), (move.target, 1)),
            )
            raise _UnsoundError("illegal", state.seq + number, fault)
        board.apply((move,))
