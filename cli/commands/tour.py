"""The bundled games, and a tour of them."""

import shlex
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ...engine import InputError
from ...replays import bundled_games
from ...replays.sharing.saving import save
from ..options import AsJson
from ..running import run_command
from ..terminal import bold, is_terminal, plain, say, say_json, wrapped

app = typer.Typer()


_PAUSE = 1.5

# What each stop shows, and the real commands that show it.
_TOUR = (
    (
        "A recorded game of Baker's Two-Deck is audited, stored as events, and played back.",
        ["import bakers-two-deck-win.txt --name baker", "replay baker"],
    ),
    (
        "The same for Doublet Cell, where piles are never built.",
        ["import doublet-cell-win.txt --name doublet", "replay doublet"],
    ),
    (
        "History is a tree. Go back, try something else, and compare: no move is lost.",
        [
            "branch idea --from doublet@8",
            "move 7a 7b 8c",
            "note 'what if we dig here first?'",
            "tree",
            "diff :main@12 :idea",
        ],
    ),
    (
        "This game was lost. A review names the move that lost it, says why, and gives par.",
        ["import doublet-cell-loss.txt --name lost", "review lost"],
    ),
)
_NEXT = (
    "  cardlog play     play full-screen",
    "  cardlog serve    play in a browser",
    "  cardlog --help   all the rest",
)


@app.command()
def demo(context: typer.Context, as_json: AsJson = False) -> None:
    """Take a short tour of the bundled games. Your own database is left alone.

    Example: cardlog demo
    """
    program = context.find_root().command
    watched = is_terminal(sys.stdout) and not as_json
    files = {path.name: str(path) for path in bundled_games().values()}
    with TemporaryDirectory(prefix="cardlog-demo-") as folder:
        shared = ["--db", str(Path(folder, "demo.db")), *(["--json"] if as_json else [])]
        for story, lines in _TOUR:
            if not as_json:
                say(*map(bold, wrapped([story])), "")
            for line in lines:
                words = shlex.split(line)
                if words[0] == "replay" and not as_json:
                    words += ["--speed", "20"] if watched else ["--every", "80"]
                if not as_json:
                    say(typer.style(f"$ cardlog {shlex.join(words)}", fg="cyan"))
                words = [files.get(word, word) for word in words]
                if status := run_command(program, [*words, *shared]).status:
                    raise typer.Exit(status)
                if not as_json:
                    say("")
                if watched:
                    time.sleep(_PAUSE)
    if not as_json:
        say(bold("Now your own games:"), *_NEXT)


@app.command()
def examples(
    folder: Annotated[
        Path | None, typer.Argument(help="Copy them here. Default: only say where they are.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the bundled games, or copy them to a folder.

    Example: cardlog examples games
    """
    for name, path in bundled_games().items():
        copy = path if folder is None else _copy(path, folder)
        if as_json:
            say_json({"name": name, "file": str(copy)})
        else:
            say(plain(str(copy)))


def _copy(path: Path, folder: Path) -> Path:
    copy, text = folder / path.name, path.read_text("utf-8")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            save(copy, [text])
        elif copy.read_bytes() != text.encode():
            raise InputError(f"{copy} exists, and has been changed", "Choose another folder.")
    except OSError as error:
        raise InputError(
            f"cannot write {copy}: {error.strerror}", "Choose another folder."
        ) from None
    return copy
