"""`python -m cardlog.cli` is the `cardlog` command."""

from . import main

if __name__ == "__main__":
    main()
