"""Opening the library in a browser."""

import sys
import webbrowser
from contextlib import suppress
from threading import Thread

from ..call import Call
from ..command import command
from ..options import flag, option, ref_argument
from ..terminal import remark


@command(writes=True, reads_files=True)
def serve(
    call: Call,
    ref: str | None = ref_argument(
        "A position to open: GAME, GAME:LINE@N or a file. Default: the list of games."
    ),
    port: int | None = option(
        "N", "0 takes any free port. Default: 8052, if free.", min=0, max=65535
    ),
    no_browser: bool = flag("--no-browser", "Only print the address."),
) -> None:
    """Open your games in a browser, to play, review and share them. Ctrl-C ends it.

    Example: cardlog serve first
    """
    call.refuse_in_batch("a server would keep the batch waiting for ever")
    # Read something, so that an unusable database is refused here and not in the browser.
    call.library.last_played()
    opening = call.locate(ref) if ref else None
    from .. import server

    def announce(url: str, single_use_url: str) -> None:
        call.answer({"url": url}, url)
        sys.stdout.flush()
        remark("Whoever has this address on this machine can change your games. Ctrl-C ends it.")
        if not no_browser:
            # In a thread, because with some browsers this call lasts until they are closed.
            Thread(target=webbrowser.open, args=(single_use_url,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve(call.library, opening, port, announce)
