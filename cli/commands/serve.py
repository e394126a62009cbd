"""Opening the library in a browser."""

import sys
from contextlib import suppress
from threading import Thread
from typing import Annotated

import typer

from ..command_classes import ReadsFiles
from ..options import AsJson, Database, complete_ref, locate, open_library, refuse_in_batch
from ..terminal import remark, say, say_json

app = typer.Typer()


@app.command(cls=ReadsFiles)
def serve(
    context: typer.Context,
    ref: Annotated[
        str | None,
        typer.Argument(
            metavar="REF",
            help="A position to open: GAME, GAME:LINE@N or a file. Default: the list of games.",
            autocompletion=complete_ref,
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="0 takes any free port. Default: 8052, if free."
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Open your games in a browser, to play, review and share them. Ctrl-C ends it.

    Example: cardlog serve first
    """
    refuse_in_batch(context, "a server would keep the batch waiting for ever")
    library = open_library(context, db, writes=True)
    # Read something, so that an unusable database is refused here and not in the browser.
    library.last_played()
    opening = locate(context, library, ref) if ref else None
    import webbrowser

    from .. import server

    def announce(url: str, single_use_url: str) -> None:
        if as_json:
            say_json({"url": url})
        else:
            say(url)
        sys.stdout.flush()
        remark("Whoever has this address on this machine can change your games. Ctrl-C ends it.")
        if not no_browser:
            # In a thread, because with some browsers this call lasts until they are closed.
            Thread(target=webbrowser.open, args=(single_use_url,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve(library, opening, port, announce)
