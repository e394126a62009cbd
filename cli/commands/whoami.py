"""Saying who you are."""

import shlex
import sys

import typer

from ...engine.wording import plural
from ...replays import Library
from ...replays.front import name_left_behind
from ..call import Call
from ..command import command
from ..options import argument, option
from ..terminal import is_terminal, plain, remark, warn


@command()
def whoami(
    call: Call,
    name: str | None = argument('Your name; "" to have none.'),
    was: str | None = option("OLD", "Another name of yours, whose play and notes you claim."),
) -> None:
    """Say who plays in this database, or ask. The name signs your moves and notes.

    Example: cardlog whoami north
    """
    call.writes = name is not None or was is not None
    library = call.library
    if call.writes:
        watched = is_terminal(sys.stdin) and is_terminal(sys.stdout)
        may_ask = watched and not (call.as_json or call.in_batch)
        _introduce(library, (library.player or "") if name is None else name, was, may_ask)
    nameless = "You have no name yet. `cardlog whoami NAME` puts one on all that you have played."
    call.answer({"player": library.player}, plain(library.player or nameless))


def _introduce(library: Library, name: str, was: str | None, may_ask: bool) -> None:
    old = name_left_behind(library, name, was)
    if old and name and may_ask and not was:
        question = plain(f"You have been {old}. Is {name.strip()} still you, under a new name?")
        old, was = (None, old) if typer.confirm(question, default=None) else (old, None)
    changed = library.whoami(name, was)
    if was:
        remark(plain(f"Claimed the play of {was} in {plural(changed, 'game')}."))
    if old and (count := sum(1 for _ in library.games(player=old, hidden=True))):
        claim = shlex.join(["cardlog", "whoami", *([name.strip(), "--was"] if name else []), old])
        remark(plain(f"That leaves {plural(count, 'game')} to {old}; `{claim}` claims that play."))
    if library.player != (name.strip() or None):
        warn("CARDLOG_PLAYER is set, and overrides that name")
