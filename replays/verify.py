"""Auditing a log, stored or in a file: its chain, its labels, its deck, and every move."""

from collections.abc import Callable, Iterable

import attrs

from ..engine import VARIANTS, Board, InputError, deal
from ..engine.board import ScratchBoard, check_board
from ..engine.legality import check_move
from ..engine.wording import quote
from ..events import Event, Started
from ..events.boards import boards_at
from ..events.chain import Entry, genesis, unseal
from ..events.errors import BadEventError, BrokenChainError
from ..events.history import History, fold
from ..events.store import State
from ..events.types import ShelfEvent
from .game import Game
from .report import AuditVerdict, Check, Fault, Report, report_on


def check_start(start: Started) -> Fault | None:
    """What is false about a game's opening board or its labels, if anything."""
    variant, rules = VARIANTS.get(start.variant), start.board.rules
    if variant is None:
        return Fault(Check.FALSE_VARIANT, f"there is no variant {quote(start.variant)}")
    try:
        if variant.with_cells(rules.cells) != rules:
            raise InputError(f"the recorded rules are not those of {variant.title}")
    except InputError as error:
        return Fault(Check.FALSE_VARIANT, error.message)
    false_deal = None
    if start.deal is not None:
        try:
            # A true deal's deck needs no counting.
            if deal(start.variant, start.deal, rules.cells) == start.board:
                return None
            raise InputError(f"the cards are not those of {variant.title} deal {start.deal}")
        except InputError as error:
            false_deal = Fault(Check.FALSE_DEAL, error.message)
    try:
        check_board(start.board)
    except InputError as error:
        return Fault(Check.WRONG_DECK, error.message, hint=error.hint)
    return false_deal


@attrs.define
class _IllegalError(Exception):
    seq: int
    fault: Fault


def _judge(history: History, board: Board, node: int, goal: int) -> Board:
    scratch = ScratchBoard(board)
    for step, moved in zip(history.tree.path(goal, node), history.moves(goal, node), strict=True):
        move = moved.move
        if refusal := check_move(scratch, move):
            lines = (n for n, to in history.lines.items() if history.tree.leads_to(step, to.tip))
            where = f" (on line {next(lines)})" if len(history.lines) > 1 else ""
            fault = Fault(
                refusal.rule,
                refusal.message + where,
                move=history.tree.depth(step),
                board=scratch.freeze(),
                marked=((move.source, move.count), (move.target, 1)),
            )
            raise _IllegalError(step, fault)
        scratch.apply((move,))
    return scratch.freeze()


def verify(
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
    events: list[Event | ShelfEvent] = []
    failure: tuple[AuditVerdict, Fault] | None = None

    def fail(verdict: AuditVerdict, seq: int, fault: Fault) -> None:
        nonlocal failure
        failure = verdict, attrs.evolve(fault, line=line_of(seq))
        del sound[seq - 1 :], events[seq - 1 :]

    try:
        for entry, event in unseal(genesis(game), entries):
            sound.append(entry)
            events.append(event)
        if unfinished := ending(sound):
            failure = "tampered", unfinished
    except BrokenChainError as error:
        fail("tampered", len(sound) + 1, Fault(Check.BROKEN_CHAIN, error.message))
    except BadEventError as error:
        fail("unreadable", len(sound) + 1, Fault(Check.MALFORMED, error.message, hint=error.hint))

    # Each fault cuts the events short, so the earliest one is the one that stands.
    while events:
        try:
            history = fold(events)
            if false := check_start(history.start):
                fail("tampered", 1, false)
                continue
            board = boards_at(history, [history.cursor], _judge)[history.cursor]
        except BadEventError as error:
            fail("tampered", error.seq or 1, Fault(Check.BAD_HISTORY, error.message))
        except _IllegalError as error:
            fail("illegal", error.seq, error.fault)
        else:
            break
    else:
        verdict, fault = failure or ("tampered", Fault(Check.CUT_OFF, "the game has no events"))
        return Report(verdict=verdict, fault=fault)

    outcome = failure if failure and not salvage else None
    depth = history.tree.depth(history.cursor)
    return attrs.evolve(
        report_on(history.start, board, depth, outcome[0] if outcome else "legal"),
        lines=len(history.lines),
        undos=history.undos,
        fault=outcome[1] if outcome else None,
        make=lambda: Game(game, name, State(history, board), sound[-1].head, sound),
    )
