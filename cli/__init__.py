"""The `cardlog` command: its Typer commands, its drawing, and the full-screen player."""

import sys

__all__ = ["main"]


def main() -> None:
    """Run the command line in `sys.argv`, and exit."""
    try:
        # Imported here so that Ctrl-C is quiet even while the libraries load.
        from .app import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
