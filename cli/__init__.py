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

        gc.freeze()
        gc.enable()
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
