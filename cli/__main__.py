"""`python -m cardlog.cli` is the `cardlog` command."""

import sys

from . import main

if __name__ == "__main__":
    if not sys.flags.safe_path:
        # `-m` put the current folder first, and it may hold other people's files.
        del sys.path[0]
    main()
