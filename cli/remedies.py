"""An error's remedy, as someone at a command line would carry it out."""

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
_SENTENCES = {
    "name-file": "Use -o FILE.",
    "list-moves": "`cardlog moves` lists legal moves.",
    "list-lines": "`cardlog tree` shows the lines and notes, with their ids.",
    "list-games": "`cardlog list` shows the games.",
    "start-game": "`cardlog new bakers-two-deck` starts a game.",
    "import": "`cardlog import` stores it.",
    "audit": "`cardlog audit` shows the board there.",
    "solve": "`cardlog solve` looks for a win, and says if there is none.",
    "reindex": "Run `cardlog reindex`.",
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
        case "salvage":
            game = remedy.about[0] if remedy.about else "--all"
            return f"`cardlog export {game} --salvage` saves what is sound."
        case "export":
            format, *ref = remedy.about
            return f"Run `cardlog export {' '.join([*ref, '--format', format])}`."
    return _SENTENCES[remedy.action]
