"""Lines of play: starting them, moving among them, and seeing them all."""

from typing import Annotated

import attrs
import typer

from ...engine import IllegalMoveError, InputError
from ...engine.wording import plural
from ...replays import Library, Position
from ...replays.games.refs import parse_ref
from ..command_classes import ReadsFiles
from ..drawing.position import start_title
from ..drawing.tree import draw_tree
from ..options import (
    AsJson,
    Database,
    GameArgument,
    GameOption,
    complete_ref,
    locate,
    move_number,
    open_library,
)
from ..printing import left_line, print_played, print_position
from ..terminal import bold, plain, say, say_json

app = typer.Typer()


def _resolve(library: Library, ref: str | None, game: str | None) -> Position:
    """A REF that leaves out its game is one of `game`, if that is given."""
    if game and ref and not ref.startswith(("@", ":")):
        raise InputError(f"both {ref} and --game name a game", "With --game, write :LINE or :@N.")
    return library.resolve((game or "") + (ref or ""))


@app.command()
def branch(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="What to call the line.")],
    start: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="REF", help="Default: where you stand.", autocompletion=complete_ref
        ),
    ] = None,
    game: GameOption = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Start a line, and stand on it.

    Example: cardlog branch idea --from :@40
    """
    library = open_library(context, db, writes=True)
    at = _resolve(library, start, game)
    position = at.game.branch(name, at if start else None)
    print_position(position, as_json, f"Started line {plain(name)} at @{position.at}.")


@app.command()
def switch(
    context: typer.Context,
    ref: Annotated[
        str,
        typer.Argument(help="GAME, :LINE, :@N, or GAME:LINE@N.", autocompletion=complete_ref),
    ],
    game: GameOption = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Stand on another game, line or move.

    Example: cardlog switch :main@end
    """
    library = open_library(context, db, writes=True)
    to = _resolve(library, ref, game)
    print_position(to.game.switch(to), as_json)


@app.command()
def note(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(help="The comment, in quotes.")] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Default: where you stand.", autocompletion=complete_ref),
    ] = None,
    game: GameOption = None,
    edit: Annotated[
        str | None, typer.Option(metavar="ID", help="Give this note the text instead. See `tree`.")
    ] = None,
    was: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Refuse the change unless the note still says this."),
    ] = None,
    delete: Annotated[str | None, typer.Option(metavar="ID", help="Withdraw this note.")] = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Attach a comment to a position, or change one of your own.

    Example: cardlog note "the queen is free now" --at :@12
    """
    library = open_library(context, db, writes=True)
    if (text is None) == (delete is None) or sum(one is not None for one in (at, edit, delete)) > 1:
        raise InputError(
            "cannot tell which note is meant" if text or delete else "the note has no text",
            "Write `note TEXT [--at REF]`, `note --edit ID TEXT` or `note --delete ID`.",
        )
    on = _resolve(library, at, game)
    if text is not None and edit is None:
        id, said = on.game.note(text, on), f"Noted at {on.ref}."
    else:
        old = on.game.state.find_note(edit or delete or "")
        if text is None:
            on.game.delete_note(old.id, was=was)
        else:
            on.game.edit_note(old.id, text, was=was)
        state = on.game.state
        on = on.game.position(state.line_through(old.on), state.tree.depth(old.on))
        id, said = old.id, f"{'Deleted' if text is None else 'Changed'} the note at {on.ref}."
    if as_json:
        fields = {"game": on.game.id, "line": on.line, "at": on.at, "text": text}
        say_json(fields | {"id": id, "by": on.game.player})
    else:
        say(plain(said))


@app.command(cls=ReadsFiles)
def graft(
    context: typer.Context,
    source: Annotated[
        str,
        typer.Argument(
            metavar="REF",
            help="The line to take moves from: to its end, or up to :LINE@N.",
            autocompletion=complete_ref,
        ),
    ],
    start: Annotated[
        int | None,
        typer.Option(
            "--from",
            metavar="N",
            parser=move_number,
            help="Take its moves after move N. Default: after the move that you changed.",
        ),
    ] = None,
    game: GameOption = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Play the rest of another line here, following the cards, for as long as it works.

    Example: cardlog graft :main-2
    """
    library = open_library(context, db, writes=True)
    onto = library.game(game)
    rest = locate(context, library, onto.name + source if source.startswith((":", "@")) else source)
    whole, line = parse_ref(source).at is None, onto.state.line
    played = onto.graft(rest.seek(rest.length) if whole else rest, start)
    stop = played.stop
    stopped = stop and {"move": stop.number, **attrs.asdict(stop.refusal)}
    said = f"Grafted {plural(played.count, 'move')} from line {plain(rest.line)}."
    print_played(played, as_json, said, *left_line(played, line), stopped=stopped)
    if stop:
        raise IllegalMoveError(
            stop.refusal,
            f"here, move {stop.number} of {rest.line} ({stop.notation})",
            f"Earlier moves are kept. Clear the way, then graft with --from {stop.number - 1}.",
        )


@app.command(cls=ReadsFiles)
def tree(
    context: typer.Context, game: GameArgument = None, as_json: AsJson = False, db: Database = None
) -> None:
    """Draw a game's lines, with their notes and where you stand.

    Example: cardlog tree first
    """
    library = open_library(context, db)
    found = locate(context, library, game).game
    if not as_json:
        say(f"{bold(plain(found.name))}  {start_title(found.start)}", "", *draw_tree(found.lines()))
        return
    for line in found.lines():
        fields = attrs.asdict(line)
        fields["notes"] = fields.pop("comments")
        fields["marks"] = fields.pop("claims")
        say_json({"game": found.id, "line": fields.pop("name")} | fields)
