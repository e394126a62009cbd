"""Given these events, when this command, then these events or this refusal."""

from functools import reduce
from typing import get_args

import attrs
import pytest

from cardlog import engine
from cardlog.engine import IllegalMoveError, InputError, RefusedError, UnreadableMoveError, deal
from cardlog.events import (
    AddLine,
    AddNote,
    Branch,
    Branched,
    By,
    Command,
    Deleted,
    DeleteLine,
    DeleteNote,
    Discarded,
    Edited,
    EditNote,
    Forked,
    Glyphed,
    Hinted,
    Labelled,
    LeftOff,
    Marked,
    Moved,
    Noted,
    PlayMove,
    PlayMoves,
    PromoteLine,
    Reached,
    Redo,
    Redone,
    Removed,
    Renamed,
    RenameLine,
    Resign,
    Resigned,
    RestoreLine,
    SetGlyph,
    Shown,
    Signed,
    Start,
    Started,
    Switch,
    Switched,
    TakeHint,
    TakeLine,
    TakeVerdicts,
    TookBack,
    Undo,
    Undone,
    decide,
    evolve,
)
from cardlog.events.commands import AddMark, Extend, Graft, Merge, WithdrawMark
from cardlog.events.facts import facts
from cardlog.events.names import id_on
from cardlog.events.state import MarkKey

BOARD = deal("bakers-two-deck", 1)
STARTED = Started("bakers-two-deck", 1, BOARD)


def moved(text, after="", auto=False):
    return Moved(engine.decide(engine.play(BOARD, *after.split()), text), auto)


def state_after(*events):
    return reduce(evolve, events, None)


def made(*parts, after=""):
    """The id of a line or a note: the board, the number of events so far, the writer, and more."""
    return id_on(engine.play(BOARD, *after.split()), *parts)


def news(theirs, ours):
    """The facts that one log has and another lacks. Every event is from the year 2000."""
    known = [facts(state_after(*log), [Y2K] * len(log)) for log in (theirs, ours)]
    return Merge(known[0] - known[1])


Y2K = 946_684_800
# Three aces lie free at the deal.
A, B, OTHER = moved("2a"), moved("3b", "2a"), moved("5a")
NOTED = Noted(1, "hm", "12ab")
ACES = [moved(text, auto=True) for text in ("1h", "4h", "6h")]


@attrs.frozen
class Refused:
    error: type
    saying: str


STORIES = {
    "a game starts": ([], Start("bakers-two-deck", 1, BOARD), [STARTED]),
    "but not under a false deal": (
        [],
        Start("bakers-two-deck", 2, BOARD),
        Refused(InputError, "not those of"),
    ),
    "nor twice": ([STARTED], Start("bakers-two-deck", 1, BOARD), Refused(RefusedError, "already")),
    "nothing is played before it": ([], PlayMove("2a"), Refused(RefusedError, "not started")),
    "a move is played": ([STARTED], PlayMove("2a"), [A]),
    "also as a value": ([STARTED], PlayMove(A.move), [A]),
    "safe cards follow it": ([STARTED], PlayMove("2a", auto=True), [A, *ACES]),
    "an illegal one is refused": (
        [STARTED, A],
        PlayMove("3a"),
        Refused(IllegalMoveError, "already holds"),
    ),
    "and so is nonsense": ([STARTED], PlayMove("zz"), Refused(UnreadableMoveError, "cannot read")),
    "the undone move again is a redo": ([STARTED, A, Undone(1)], PlayMove("2a"), [Redone(2)]),
    "another move forks first": (
        [STARTED, A, Undone(1)],
        PlayMove("5a"),
        [Forked("main-2", made(3, None, "main")), OTHER],
    ),
    "keeping nothing twice": (
        [STARTED, A, Branched("mark", 2), Switched("main", 1)],
        PlayMove("5a"),
        [
            Forked(None, made(4, None, "main")),
            OTHER,
            TookBack(made(engine.play(BOARD, "5a").cells, 0)),
        ],
    ),
    "several moves are played": ([STARTED], PlayMoves(("2a", "3b")), [A, B]),
    "or none of them": ([STARTED], PlayMoves(("2a", "3a")), Refused(IllegalMoveError, "3a")),
    "a graft keeps moves automatic": ([STARTED], Graft((A, ACES[0])), [A, ACES[0]]),
    "and is judged": ([STARTED, OTHER], Graft((A,)), Refused(IllegalMoveError, "already holds")),
    "undo goes back": ([STARTED, A, B], Undo(), [Undone(2)]),
    "over automatic moves": ([STARTED, A, *ACES], Undo(), [Undone(1)]),
    "but not past the deal": ([STARTED, A], Undo(2), Refused(RefusedError, "cannot undo 2")),
    "nor from it": ([STARTED], Undo(), Refused(RefusedError, "nothing to undo")),
    "nor by no moves": ([STARTED, A], Undo(0), Refused(InputError, "cannot undo 0")),
    "redo goes forward": ([STARTED, A, B, Undone(1)], Redo(2), [Redone(3)]),
    "with automatic moves": ([STARTED, A, *ACES, Undone(1)], Redo(), [Redone(5)]),
    "but not past the tip": ([STARTED, A], Redo(), Refused(RefusedError, "nothing to redo")),
    "a line branches here": (
        [STARTED, A],
        Branch("idea"),
        [Branched("idea", 2, made(2, None, "idea", after="2a"))],
    ),
    "or earlier": ([STARTED, A], Branch("idea", 1), [Branched("idea", 1, made(2, None, "idea"))]),
    "under a free name": ([STARTED], Branch("main"), Refused(InputError, "already a line")),
    "at a real position": ([STARTED], Branch("idea", 9), Refused(InputError, "no position")),
    "switching goes to where a line was left": (
        [STARTED, A, Branched("idea", 1)],
        Switch("main"),
        [Switched("main", 2)],
    ),
    "does nothing if that is here": ([STARTED, A], Switch("main", 2), []),
    "needs a line": ([STARTED], Switch("mian"), Refused(InputError, "no line")),
    "that passes the position": (
        [STARTED, A, Branched("idea", 1)],
        Switch("idea", 2),
        Refused(RefusedError, "no longer passes"),
    ),
    "a line is added aside": (
        [STARTED, A],
        AddLine("main", ("5a",), 1),
        [
            Branched("main-2", 1, made(2, None, "main-2")),
            OTHER,
            TookBack(made(engine.play(BOARD, "5a").cells, 0)),
            Switched("main", 2),
        ],
    ),
    "if it is legal": ([STARTED, A], AddLine("win", ("5a",)), Refused(IllegalMoveError, "5a")),
    "a line is renamed": (
        [STARTED],
        RenameLine("main", "best"),
        [Renamed("main", "best", version=1)],
    ),
    "not to its own name": ([STARTED], RenameLine("main", "main"), []),
    "nor to an unusable one": (
        [STARTED],
        RenameLine("main", "a:b"),
        Refused(InputError, "cannot be a name"),
    ),
    "a note is added": (
        [STARTED, A],
        AddNote("hm", time=Y2K),
        [Noted(2, "hm", made(2, None, "hm", Y2K, after="2a"), Y2K)],
    ),
    "once": ([STARTED, Noted(1, "hm")], AddNote("hm"), []),
    "unless it is blank": ([STARTED], AddNote(" "), Refused(InputError, "empty")),
    "or another's has the same words": (
        [STARTED, Noted(1, "hm"), Signed("south")],
        AddNote("hm"),
        [Noted(1, "hm", made(3, "south", "hm", None), 0)],
    ),
    "your own note is edited": (
        [STARTED, NOTED],
        EditNote("12ab", "ha"),
        [Edited(1, "12ab", "ha", 1, replaces="0")],
    ),
    "but not another's": (
        [STARTED, Signed("north"), NOTED, Signed("south")],
        EditNote("12ab", "ha"),
        Refused(RefusedError, "is by 'north'"),
    ),
    "unless that is anonymous": (
        [STARTED, NOTED, Signed("south")],
        EditNote("12ab", "ha"),
        [Edited(1, "12ab", "ha", 1, replaces="0")],
    ),
    "nor one that has changed": (
        [STARTED, NOTED],
        EditNote("12ab", "ha", "old"),
        Refused(RefusedError, "has changed"),
    ),
    "verdicts are recorded": ([STARTED], TakeVerdicts(), [Shown(1)]),
    "and mark any move": ([STARTED, Shown(1)], PlayMove("5a"), [Moved(OTHER.move, help="hint")]),
    "so is the solver's line": (
        [STARTED],
        TakeLine((A.move, B.move)),
        [Shown(1, (A.move, B.move))],
    ),
    "if that is legal": (
        [STARTED],
        TakeLine((A.move, OTHER.move)),
        Refused(IllegalMoveError, "already holds"),
    ),
    "a mark is withdrawn": (
        [STARTED, A, Marked(2, 1, "losing")],
        WithdrawMark(MarkKey(2, 1, "losing")),
        [Marked(2, 1, "losing", version=1, withdrawn=True)],
    ),
    "a glyph is given": ([STARTED, A], SetGlyph("?!"), [Glyphed(2, "?!", 1)]),
    "but not to the deal": ([STARTED], SetGlyph("?!"), Refused(InputError, "no move")),
    "a line is deleted": (
        [STARTED, Branched("b", 1, "bb"), A],
        DeleteLine("b"),
        [Discarded("bb", None, 3, 1), Switched("main", 1), Removed("b")],
    ),
    "unless it is the last": ([STARTED], DeleteLine("main"), Refused(RefusedError, "only line")),
    "and is restored": (
        [
            STARTED,
            Branched("b", 1, "bb"),
            A,
            Discarded("bb", None, 3, 1),
            Switched("main", 1),
            Removed("b"),
        ],
        RestoreLine("b"),
        [Discarded("bb", None, 3, 2, restored=True), Reached("b", 3, "bb")],
    ),
    "a line is promoted": (
        [STARTED, Branched("b", 1, "bb")],
        PromoteLine("b"),
        [Renamed("main", "main-2", version=0), Renamed("b", "main", version=0)],
    ),
    "a note is deleted": ([STARTED, NOTED], DeleteNote("12"), [Deleted(1, "12ab", revision="0")]),
    "for good": (
        [STARTED, NOTED, Deleted(1, "12ab")],
        DeleteNote("12ab"),
        Refused(InputError, "no note"),
    ),
    "a hint is recorded": ([STARTED], TakeHint(A.move), [Hinted(1, A.move)]),
    "at a position that exists": (
        [STARTED],
        TakeHint(B.move, 9),
        Refused(InputError, "no position"),
    ),
    "and marks that move": (
        [STARTED, Hinted(1, A.move)],
        PlayMove("2a"),
        [Moved(A.move, help="hint")],
    ),
    "the solver signs its line": (
        [STARTED],
        AddLine("win", ("2a",), solver=True),
        [
            Signed(None, True),
            Branched("win", 1, made(1, None, "win")),
            A,
            Signed(None),
            Switched("main", 1),
        ],
    ),
    "waste is marked, given a shorter way": (
        [STARTED, A, moved("ab", "2a")],
        AddMark("wasted", 3, 1, (moved("2b").move,)),
        [Marked(3, 1, "wasted", 1)],
    ),
    "if that leads to the same board": (
        [STARTED, A, B],
        AddMark("wasted", 3, 1, (A.move,)),
        Refused(RefusedError, "same board"),
    ),
    "a losing move needs a win beside it": (
        [STARTED, A],
        AddMark("losing", 2, 1, (OTHER.move,)),
        Refused(RefusedError, "with a win"),
    ),
    "a game is resigned": ([STARTED], Resign(), [Resigned()]),
    "only once": ([STARTED, Resigned()], Resign(), []),
    "another player signs first": ([STARTED], By("south", Resign()), [Signed("south"), Resigned()]),
    "unless nothing comes of it": ([STARTED], By("south", Switch("main")), []),
    "and moves on a line of their own": (
        [STARTED, A],
        By("south", PlayMove("3b")),
        [
            Signed("south"),
            Branched("main (south)", 2, made(3, "south", "main (south)", after="2a"), "main"),
            B,
        ],
    ),
    "a copy begins a game": ([], Extend((STARTED, A)), [STARTED, A]),
    "or carries one on": ([STARTED, A], Extend((B,)), [B]),
    "a diverged copy is merged": (
        [STARTED, A],
        news([STARTED, Signed("south"), Branched("b", 1, "bb"), OTHER], [STARTED, A]),
        [
            Signed("south"),
            Moved(OTHER.move, on=1, time=Y2K),
            Labelled("bb", 1, 0, "b"),
            LeftOff(4, 1),
            Reached("b", 4, "bb"),
            Signed(None),
        ],
    ),
    "unless it has nothing new": ([STARTED, A, B], news([STARTED, A], [STARTED, A, B]), []),
}


@pytest.mark.parametrize(("given", "when", "then"), STORIES.values(), ids=STORIES)
def test_story(given, when, then):
    state = state_after(*given)
    if isinstance(then, Refused):
        with pytest.raises(then.error, match=then.saying):
            decide(state, when)
    else:
        assert decide(state, when) == tuple(then)
        assert state_after(*given, *then).seq == len(given) + len(then)
    assert state == state_after(*given)


def test_every_command_has_a_story():
    assert {type(when) for _, when, _ in STORIES.values()} == set(get_args(Command))
