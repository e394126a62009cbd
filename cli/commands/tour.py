"""The bundled games, and a tour of them."""

import io
import shlex
import sys
import time
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from ...engine import InputError
from ...engine.errors import explaining_os_errors
from ...replays import bundled_games
from ...replays.front import save
from ..call import Call
from ..command import command
from ..options import argument
from ..running import run_command
from ..terminal import bold, is_terminal, plain, say, wrapped

_PAUSE = 4

# The boards that these would draw are left out, to keep the tour short.
_QUIET = ("branch", "move", "undo")
# What each stop shows, and the real commands that show it.
_TOUR = (
    (
        "A game is a log of events, which only grows. Every board is rebuilt from it.",
        [
            "import doublet-cell-win.txt --name doublet --mine",
            "branch idea --from @8",
            "move 7b 8a 7c 8h 8d",
            "undo",
            "log --after 88",
        ],
    ),
    ("So it can be shown as it stood after any event, or at any time.", ["show doublet@{92}"]),
    ("History is a tree, and no move is lost.", ["tree", "diff :main@12 :idea"]),
    (
        "A game travels as one file. An audit judges each move; a snapshot guards the replay.",
        [
            "export -o doublet.cardlog",
            "audit doublet.cardlog",
            "snapshot doublet.cardlog --update",
            "snapshot doublet.cardlog",
        ],
    ),
    (
        "Wins of Doublet Cell and Baker's Two-Deck are played back.",
        ["replay doublet:main", "replay bakers-two-deck-win.txt"],
    ),
    ("This game was lost. Which move lost it?", ["review doublet-cell-loss.txt"]),
)
_NEXT = (
    "  cardlog play     play full-screen",
    "  cardlog serve    play in a browser",
    "  cardlog --help   all the rest",
)


@command(without="--db")
def demo(call: Call) -> None:
    """Take a short tour of the bundled games. Your own database is left alone.

    Example: cardlog demo
    """
    program = call.find_root().command
    watched = is_terminal(sys.stdout) and not call.as_json
    narrate = (lambda *rows: None) if call.as_json else say
    with TemporaryDirectory(prefix="cardlog-demo-") as folder, chdir(folder):
        for path in bundled_games().values():
            _copy(path, Path())
        unseen = io.TextIOWrapper(io.BytesIO(), "utf-8")
        shared = ["--db", "demo.db", *(["--json"] if call.as_json else [])]
        for story, lines in _TOUR:
            narrate(*map(bold, wrapped([story])))
            for words in map(shlex.split, lines):
                if words[0] == "replay" and not call.as_json:
                    words += ["--speed", "20"] if watched else ["--from", "70", "--to", "70"]
                narrate(typer.style(f"$ cardlog {shlex.join(words)}", fg="cyan"))
                is_quiet = words[0] in _QUIET and not call.as_json
                with redirect_stdout(unseen if is_quiet else sys.stdout):
                    if status := run_command(program, [*words, *shared]).status:
                        raise typer.Exit(status)
            narrate("")
            if watched:
                time.sleep(_PAUSE)
    narrate(bold("Now your own games:"), *_NEXT)


@command(without="--db")
def examples(
    call: Call,
    folder: Path | None = argument("Copy them here. Default: only say where they are."),
) -> None:
    """List the bundled games, or copy them to a folder.

    Example: cardlog examples games
    """
    for name, path in bundled_games().items():
        copy = path if folder is None else _copy(path, folder)
        call.answer({"name": name, "file": str(copy)}, plain(str(copy)))


def _copy(path: Path, folder: Path) -> Path:
    copy, text = folder / path.name, path.read_text("utf-8")
    with explaining_os_errors(f"cannot write {copy}", "Choose another folder."):
        folder.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            save(copy, [text])
        elif copy.read_bytes() != text.encode():
            raise InputError(f"{copy} exists, and has been changed", "Choose another folder.")
    return copy
