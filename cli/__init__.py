"""The `cardlog` command: its Typer commands, its drawing, and the full-screen player."""

import gc
import sys

__all__ = ["main"]


def main() -> None:
    """Run the command line in `sys.argv`, and exit."""
    try:
        # Loading libraries makes no garbage, yet collecting would take a tenth of a short run.
        gc.disable()
        # Imported here so that Ctrl-C is quiet even while they load.
        from .app import run
        from .signals import ending_tidily

        gc.freeze()
        gc.enable()
        with ending_tidily():
            status = run(sys.argv[1:])
        sys.exit(status)
    except KeyboardInterrupt:
        sys.exit(130)
