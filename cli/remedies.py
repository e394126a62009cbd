"""An error's remedy, as someone at a command line would carry it out."""

from typing import assert_never

from ..engine import Remedy

# Each setting is named as the library's argument is.
_OPTIONS = {
    "board": "--board FILE",
    "cells": "--cells N",
    "deal": "--deal N",
    "house_rules": "--rule KEY=VALUE",
    "overwrite": "--force",
    "path": "--db PATH",
    "start": "--from N",
}


def what_to_do(hint: str | None, remedy: Remedy | None) -> str | None:
    """A hint, followed by the command or option that carries it out."""
    return " ".join(filter(None, (hint, _in_words(remedy) if remedy else None))) or None


def _in_words(remedy: Remedy) -> str:
    options = [_OPTIONS.get(setting, f"--{setting}") for setting in remedy.about]
    match remedy.action:
        case "give":
            return f"Use {' or '.join(options)}."
        case "leave-out":
            return f"Leave out {' or '.join(option.split()[0] for option in options)}."
        case "name-file":
            return "Use -o FILE."
        case "list-moves":
            return "`cardlog moves` lists legal moves."
        case "list-lines":
            return "`cardlog tree` shows the lines and notes, with their ids."
        case "list-games":
            return "`cardlog list` shows the games."
        case "start-game":
            return "`cardlog new bakers-two-deck` starts a game."
        case "import":
            return "`cardlog import` stores it."
        case "audit":
            return "`cardlog audit` shows the board there."
        case "solve":
            return "`cardlog solve` looks for a win, and says if there is none."
        case "reindex":
            return "Run `cardlog reindex`."
        case "salvage":
            game = remedy.about[0] if remedy.about else "--all"
            return f"`cardlog export {game} --salvage` saves what is sound."
        case "export":
            format, *ref = remedy.about
            return f"Run `cardlog export {' '.join([*ref, '--format', format])}`."
        case _:
            assert_never(remedy.action)
