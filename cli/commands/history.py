"""A game's events."""

import sys
import time
from itertools import groupby
from operator import attrgetter
from typing import Any, assert_never

from ... import events
from ...engine import InputError
from ...engine.wording import plural
from ...replays import Logged, read_log
from ...replays.front import TAGS, credit, event_fields, start_title
from ..as_json import move_json
from ..call import Call
from ..command import command
from ..drawing.board import faces
from ..drawing.position import move_in_words
from ..options import GAME, flag, option
from ..terminal import bold, dim, folded, plain, room, say, say_json


@command(reads_files=True)
def log(
    call: Call,
    game: str | None = GAME,
    everything: bool = flag("--all", "Every game's events."),
    after: int = option("N", "Only those after a game's event N.", default=0, min=0),
) -> None:
    """List a game's events, oldest first. `show 'GAME@{N}'` shows it as it stood after event N.

    Example: cardlog log first
    """
    if everything and game:
        raise InputError("--all takes no GAME", "Give one or the other.")
    found = None if everything else call.locate(game).game
    feed = read_log(found or call.library, after)
    if call.as_json:
        for logged in feed:
            say_json(_fields(logged))
        return
    # Events that came without a time leave its column blank, if any other has one.
    no_time = " " * len("  2000-01-01 00:00:00") if found and any(found.times()) else ""
    for id, logs in groupby(feed, attrgetter("game")):
        if not found:
            say(bold(plain(call.library.summary(id).name)))
        width = len(str(len(found.events) if found else call.library.summary(id).events))
        for logged in logs:
            when = time.strftime("  %Y-%m-%d %H:%M:%S", time.localtime(logged.time))
            envelope = f"{logged.seq:>{width}}{when if logged.time else no_time}"
            row = f"{dim(envelope)}  {TAGS[type(logged.event)]:<9} {_in_words(logged)}"
            say(*folded(row, room(sys.stdout), " " * (width + 4)))


def _fields(logged: Logged) -> dict[str, Any]:
    event = logged.event
    if isinstance(event, events.Moved):
        fields = move_json(event.move) | {"auto": event.auto, "help": logged.help}
    else:
        fields = event_fields(event)
    if isinstance(event, events.Noted):
        fields["written"] = event.time or None
    envelope = {"by": logged.by, "at": logged.at, "time": logged.time, "hash": logged.hash}
    return {"game": logged.game, "seq": logged.seq, "type": TAGS[type(event)]} | fields | envelope


def _in_words(logged: Logged) -> str:
    event, at = logged.event, logged.at
    match event:
        case events.Started():
            return ", ".join(
                [start_title(event), *map(plain, filter(None, (event.player, event.date)))]
            )
        case events.Moved(move, auto):
            how = (dim(" (automatic)") if auto else "") + credit(logged.by, logged.help)
            return f"{at}. {logged.notation}  {faces(move.cards)}{how}"
        case events.Undone() | events.Redone():
            return f"to @{at}"
        case events.Forked(kept):
            return f"at @{at}" + (f", keeping the old line as {plain(kept)}" if kept else "")
        case events.Branched(line):
            return f"{plain(line)} from @{at}{credit(logged.by)}"
        case events.Switched(line):
            return f"to :{plain(line)}@{at}"
        case events.Renamed(line, name, label) if line == name:
            return f"line {plain(line)} to {plain(label or name)}, in another copy"
        case events.Renamed(line, name):
            return f"line {plain(line)} to {plain(name)}"
        case events.Noted(_, text) | events.Edited(_, _, text):
            return f"@{at} {{{plain(text)}}}{credit(logged.by)}"
        case events.Deleted(_, id):
            return f"@{at} note {plain(id)}"
        case events.Signed(by, solver):
            return ("the solver, for " if solver else "") + plain(by or "a player with no name")
        case events.Aliased(was):
            return plain(f"{was or 'a player with no name'} is {logged.by or 'the writer'}")
        case events.Hinted(_, move):
            return f"@{at} {move_in_words(move)}"
        case events.Shown(_, moves):
            return f"@{at} " + (f"a line of {plural(len(moves), 'move')}" if moves else "verdicts")
        case events.Helped(_, help):
            return f"move {at}{credit(logged.by, help)}"
        case events.TookBack():
            return f"a move{credit(logged.by)}"
        case events.LeftOff():
            return f"at @{at}{credit(logged.by)}"
        case events.Reached(line):
            return f"line {plain(line)} to @{at}{credit(logged.by)}"
        case events.Labelled(label=label):
            return f"a line as {plain(label)}" if label else "a line, with a name since replaced"
        case events.Discarded(restored=restored):
            return f"a line to @{at}" + (", which is now restored" if restored else "")
        case events.Glyphed(_, glyph):
            return f"move {at} as {glyph or 'nothing special'}{credit(logged.by)}"
        case events.LetGo():
            return f"a line to @{at}, whose moves another holds"
        case events.Removed(line=line) | events.Dropped(line=line):
            return f"line {plain(line)}" if line else "a line of another copy"
        case events.Marked(mark=mark, withdrawn=withdrawn):
            return f"up to @{at} as {'not ' * withdrawn}{mark}"
        case events.Counted(takebacks, hints):
            return f"{plural(takebacks, 'take-back')}, {plural(hints, 'hint')}{credit(logged.by)}"
        case events.Resigned():
            return f"at @{at}{credit(logged.by)}"
        case _:
            assert_never(event)
