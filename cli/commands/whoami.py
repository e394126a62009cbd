"""Saying who you are."""

import shlex
import sys
from typing import Annotated

import typer

from ...engine.wording import plural
from ...replays import Library
from ...replays.front import name_left_behind
from ..options import AsJson, Database, open_library
from ..terminal import is_terminal, plain, remark, say, say_json, warn

app = typer.Typer()


@app.command()
def whoami(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help='Your name; "" to have none.')] = None,
    was: Annotated[
        str | None,
        typer.Option(metavar="OLD", help="Another name of yours, whose play and notes you claim."),
    ] = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Say who plays in this database, or ask. The name signs your moves and notes.

    Example: cardlog whoami north
    """
    library = open_library(context, db, writes=name is not None or was is not None)
    if name is not None or was is not None:
        in_batch = context.find_object(Library) is not None
        may_ask = not (as_json or in_batch) and is_terminal(sys.stdin) and is_terminal(sys.stdout)
        _introduce(library, (library.player or "") if name is None else name, was, may_ask)
    if as_json:
        say_json({"player": library.player})
    elif library.player is None:
        say("You have no name yet. `cardlog whoami NAME` puts one on all that you have played.")
    else:
        say(plain(library.player))


def _introduce(library: Library, name: str, was: str | None, may_ask: bool) -> None:
    old = name_left_behind(library, name, was)
    if old and name and may_ask and not was:
        question = plain(f"You have been {old}. Is {name.strip()} still you, under a new name?")
        old, was = (None, old) if typer.confirm(question, default=None) else (old, None)
    changed = library.whoami(name, was)
    if was:
        remark(plain(f"Claimed the play of {was} in {plural(changed, 'game')}."))
    if old and (count := sum(1 for _ in library.games(player=old, hidden=True))):
        command = shlex.join(["cardlog", "whoami", *([name.strip(), "--was"] if name else []), old])
        remark(
            plain(f"That leaves {plural(count, 'game')} to {old}; `{command}` claims that play.")
        )
    if library.player != (name.strip() or None):
        warn("CARDLOG_PLAYER is set, and overrides that name")
