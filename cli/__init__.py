"""The `cardlog` command: its Typer commands, its drawing, and the full-screen player."""

import gc
import sys

__all__ = ["main"]


def main() -> None:
    """Run the command line in `sys.argv`, and exit."""
    try:
        # Modules live as long as the program, so looking among them for garbage only slows it.
        gc.disable()
        # Imported here so that Ctrl-C is quiet even while the libraries load.
        from .app import closing_on_signals, run

        gc.freeze()
        gc.enable()
        with closing_on_signals():
            status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    sys.exit(status)
