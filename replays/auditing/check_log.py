"""Auditing a log, stored or in a file: its chain, its start, every move, and who changed what."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import attrs

from ...engine import InputError, legality
from ...engine.board import ScratchBoard
from ...engine.wording import quote
from ...events import Deleted, Edited, Event, Moved, Noted, Started, State, names
from ...events.chain.file_log import FileLog
from ...events.chain.hash_chain import Entries, Entry, genesis, unseal
from ...events.errors import BadEventError, BrokenChainError
from ...events.fold import fold
from ...events.opening import FalseDealError, FalseVariantError, check_start
from ...events.upcast import upcast
from ..games.findings import AuditVerdict, Check, Fault
from ..games.past import move_on_no_line
from .report import Report, report_on, with_history

_FALSE_LABELS = {FalseVariantError: Check.FALSE_VARIANT, FalseDealError: Check.FALSE_DEAL}


@attrs.define
class _UnsoundError(Exception):
    """The event `seq` is the first that cannot stand."""

    verdict: AuditVerdict
    seq: int
    fault: Fault


def fault_in_start(start: Started) -> Fault | None:
    """What is false about a game's opening board, variant or deal, if anything."""
    try:
        check_start(start)
    except InputError as error:
        check = _FALSE_LABELS.get(type(error), Check.WRONG_DECK)
        return Fault(check, error.message, hint=error.hint)
    return None


def check_log(
    game: str,
    name: str,
    entries: Iterable[Entry],
    *,
    ending: Callable[[Sequence[Entry]], Fault | None],
    line_of: Callable[[int], int | None] = lambda seq: None,
    salvage: bool = False,
    old: bool = False,
) -> Report:
    """Audit one game's entries, trusting nothing in them.

    `ending` says whether a sound chain is also the whole one, and `line_of` finds an event in
    its file. With `salvage`, the report is instead on the events before the first fault.
    `old` says that an earlier release wrote the file.
    """
    sound = Entries()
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
        verdict, lineno = "unreadable", line_of(len(sound) + 1)
        fault = Fault(Check.MALFORMED, error.message, line=lineno, hint=error.hint)

    events = list(upcast(events, lambda: [entry.time for entry in sound]))
    try:
        state = _judge(events, is_whole=fault is None)
    except _UnsoundError as error:
        verdict, fault = error.verdict, attrs.evolve(error.fault, line=line_of(error.seq))
        sound, events = sound[: error.seq - 1], events[: error.seq - 1]
        state = fold(events) if events else None
    # A log that breaks off within a merge is sound only up to that merge's first move.
    while state and (stray := move_on_no_line(state)):
        sound, events = sound[: stray - 1], events[: stray - 1]
        state = fold(events)
    if state is None:
        fault = fault or Fault(Check.CUT_OFF, "the game has no events")
        return Report(verdict=verdict, fault=fault)

    fault = None if salvage else fault
    log = FileLog(game, name, tuple(events), state, sound, old=old)
    report = report_on(state.start, state.board, state.at, verdict if fault else "legal")
    return attrs.evolve(with_history(report, state), fault=fault, content=log)


def _judge(events: Sequence[Event], is_whole: bool) -> State | None:
    """Fold the events, first holding moves to the rules and changes of notes to their owners."""
    state, authors = None, dict[tuple[int, str | None], str | None]()
    for run in _runs(events):
        if state is None:
            if isinstance(run[0], Started) and (fault := fault_in_start(run[0])):
                raise _UnsoundError("tampered", 1, fault)
        elif isinstance(run[0], Moved):
            _judge_moves(state, run)
        elif isinstance(run[0], Edited | Deleted):
            _judge_ownership(state, run[0], authors.get((run[0].on, run[0].id)))
        elif isinstance(run[0], Noted):
            authors[run[0].on, run[0].id] = state.writer.signature
        try:
            state = fold(run, state)
        except BadEventError as error:
            fault = Fault(Check.BAD_HISTORY, error.message)
            raise _UnsoundError("tampered", error.seq or 1, fault) from None
    if state and is_whole and (stray := move_on_no_line(state)):
        fault = Fault(Check.BAD_HISTORY, f"event {stray} (moved): the move is on no line")
        raise _UnsoundError("tampered", stray, fault)
    return state


def _runs(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Moves that follow each other on a line come together, and any other event alone."""
    for on_a_line, group in groupby(events, lambda one: type(one) is Moved and one.on is None):
        run = list(group)
        yield from [run] if on_a_line else ([event] for event in run)


def _judge_moves(state: State, run: Sequence[Event]) -> None:
    start = getattr(run[0], "on", None) or state.cursor
    if start not in state.tree:
        return  # folding it says so
    board = ScratchBoard(state.board_at(start))
    for number, event in enumerate(run, 1):
        assert isinstance(event, Moved)
        move = event.move
        if refusal := legality.check_move(board, move):
            where = f" (on line {state.line})" if len(state.lines) > 1 and not event.on else ""
            fault = Fault(
                refusal.rule,
                refusal.message + where,
                move=state.tree.depth(start) + number,
                board=board.freeze(),
                marked=((move.source, move.count), (move.target, 1)),
            )
            raise _UnsoundError("illegal", state.seq + number, fault)
        board.apply((move,))


def _judge_ownership(state: State, event: Edited | Deleted, author: str | None) -> None:
    """`author` wrote a note with this id, if the log has one with a name on it."""
    key = state.writers_note(event.on, event.id)
    if key and (state.notes[key].born or isinstance(event, Deleted)):
        return
    you = state.writer.signature
    if not (state.may_change(author, you) or names.is_provisional(event.id)):
        who, whose = (
            quote(name) if (name := state.people.name(by)) else "an unnamed player"
            for by in (you, author)
        )
        problem = f"{who} changes a note by {whose}, who alone may do that"
    elif isinstance(event, Edited):
        problem = f"there is no note {quote(event.id)} to edit"
    else:
        return  # a copy may hear that a note is withdrawn without ever having had it
    fault = Fault(Check.BAD_HISTORY, f"event {state.seq + 1}: {problem}")
    raise _UnsoundError("tampered", state.seq + 1, fault)
