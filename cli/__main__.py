"""The `cardlog` command, which `python -m cardlog.cli` also runs."""

import atexit
import os
import sys

from . import main


def script() -> None:
    """`main`, without taking every module apart at the end: a twentieth of a short run."""
    status = 1

    def leave() -> None:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status)

    atexit.register(leave)  # the first to be registered runs last
    try:
        main()
    except SystemExit as ended:
        status = int(ended.code or 0)
        raise


if __name__ == "__main__":
    script()
