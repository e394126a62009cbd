"""Keeping a copy of the database."""

from pathlib import Path
from typing import Annotated

import typer

from ... import replays
from ...engine import InputError
from ...engine.wording import plural
from ...replays.games.refs import STDIN
from ..options import AsJson, Database, open_library
from ..terminal import plain, say, say_json

app = typer.Typer()


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(readable=False, help="Where to put the copy.")],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Copy the whole database, even while it is in use.

    To restore it, delete any -wal and -shm files beside the database, and copy FILE over it.

    Example: cardlog backup games-backup.db
    """
    if str(file) == STDIN:
        raise InputError(
            "a backup cannot be printed", "Name a file, or use `cardlog export --all`."
        )
    count = replays.backup(open_library(context, db), file, overwrite=force)
    if as_json:
        say_json({"file": str(file), "games": count})
    else:
        say(plain(f"Backed up {plural(count, 'game')} to {file}."))
