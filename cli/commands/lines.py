"""Lines of play: starting them, moving among them, and seeing them all."""

import shlex
from typing import cast

import attrs

from ...engine import IllegalMoveError, InputError
from ...engine.wording import plural
from ...replays import Game, Library, Position
from ...replays.front import MAIN, Glyph, mark_read, start_title
from ..call import Call
from ..command import command
from ..drawing.tree import draw_deleted, draw_tree
from ..options import GAME, GAME_OPTION, argument, move_option, option, ref_argument, ref_option
from ..printing import left_line, print_played, print_position
from ..terminal import bold, plain, say, say_json, wrapped


def _resolve(library: Library, ref: str | None, game: str | None) -> Position:
    """A REF that leaves out its game is one of `game`, if that is given."""
    if game and ref and not ref.startswith(("@", ":")):
        raise InputError(f"both {ref} and --game name a game", "With --game, write :LINE or :@N.")
    return library.resolve((game or "") + (ref or ""))


def _restore_command(library: Library, game: Game, id: str) -> str:
    other = "" if library.last_played() == game.id else f" -g {shlex.quote(game.name)}"
    return f"cardlog branch --restore {id}{other}"


@command(writes=True)
def branch(
    call: Call,
    name: str | None = argument("What to call the line."),
    start: str | None = ref_option("Default: where you stand.", "--from"),
    delete: str | None = option("LINE", "Take this line out of view."),
    restore: str | None = option("LINE", "Bring this deleted line back."),
    promote: str | None = option("LINE", "Make this line main, and the trunk."),
    game: str | None = GAME_OPTION,
) -> None:
    """Start a line and stand on it; or delete, restore or promote one.

    Example: cardlog branch idea --from :@40
    """
    asked = [word for word in (name, delete, restore, promote) if word is not None]
    if len(asked) != 1 or (start and name is None):
        raise InputError(
            "cannot tell what to do with which line" if asked else "the line has no name",
            "Write `branch NAME [--from REF]`, or one of --delete, --restore and --promote LINE.",
        )
    if name is not None:
        at = _resolve(call.library, start, game)
        position = at.game.branch(name, at if start else None)
        print_position(position, call.as_json, f"Started line {plain(name)} at @{position.at}.")
        return
    # A line may also be written as in a REF: `:idea` or `first:idea`.
    in_game, _, line = asked[0].rpartition(":")
    found = _resolve(call.library, in_game or None, game).game
    if restore:
        said = f"Line {found.restore_line(line)} is back."
    elif promote:
        names = {one.id: one.name for one in found.lines()}
        found.promote_line(line)
        said = f"Line {line} is now main."
        for one in found.lines():
            if names.get(one.id) == MAIN != one.name:
                said += f" The old main is now {one.name}."
    else:
        id = next(one.id for one in found.lines() if one.name == found.position(line).line)
        count = found.delete_line(line)
        notes = f", and {plural(count, 'note')} of yours with it" if count else ""
        undo = _restore_command(call.library, found, id)
        said = f"Deleted line {line}{notes}; `{undo}` brings it back."
    print_position(found.position(), call.as_json, *wrapped([plain(said)]))


@command(writes=True)
def switch(
    call: Call,
    ref: str = ref_argument("GAME, :LINE, :@N, or GAME:LINE@N.", default=..., metavar=None),
    game: str | None = GAME_OPTION,
) -> None:
    """Stand on another game, line or move.

    Example: cardlog switch :main@end
    """
    to = _resolve(call.library, ref, game)
    position = to.game.switch(to)
    to.game.mark_read()
    print_position(position, call.as_json)


@command(writes=True)
def note(
    call: Call,
    text: str | None = argument("The comment, in quotes."),
    at: str | None = ref_option("Default: where you stand."),
    game: str | None = GAME_OPTION,
    edit: str | None = option("ID", "Give this note the text instead. See `tree`."),
    glyph: str | None = option("G", "Your opinion of the move: ! !! !? ?! ? ?? or none."),
    was: str | None = option("TEXT", "Refuse the change unless the note still says this."),
    delete: str | None = option("ID", "Withdraw this note."),
) -> None:
    """Attach a comment or a glyph to a position, or change a note of your own.

    Example: cardlog note "the queen is free now" --at :@12
    """
    if glyph is not None:
        if any(one is not None for one in (text, edit, delete)):
            raise InputError("a glyph is given by itself", "Add the note with another command.")
        _set_glyph(call, _resolve(call.library, at, game), glyph)
        return
    if (text is None) == (delete is None) or sum(one is not None for one in (at, edit, delete)) > 1:
        raise InputError(
            "cannot tell which note is meant" if text or delete else "the note has no text",
            "Write `note TEXT [--at REF]`, `note --edit ID TEXT` or `note --delete ID`.",
        )
    on = _resolve(call.library, at, game)
    line, number, where = on.line, on.at, f"at {on.ref}"
    if text is not None and edit is None:
        id, said = on.game.note(text, on), "Noted"
    else:
        state = on.game.state
        old = state.find_note(edit or delete or "")
        line, number, where = "", state.tree.depth(old.on), "on a deleted line"
        if state.is_in_view(old.on):
            line = state.line_through(old.on)
            where = f"at {on.game.position(line, number).ref}"
        if text is None:
            on.game.delete_note(old.id, was=was)
        else:
            on.game.edit_note(old.id, text, was=was)
        id, said = old.id, f"{'Deleted' if text is None else 'Changed'} the note"
    fields = {"game": on.game.id, "line": line or None, "at": number, "text": text}
    call.answer(fields | {"id": id, "by": on.game.player}, plain(f"{said} {where}."))


def _set_glyph(call: Call, on: Position, word: str) -> None:
    # `set_glyph` refuses any other word.
    glyph = None if word.lower() == "none" else cast(Glyph, word)
    on.game.set_glyph(glyph, on)
    fields = {"game": on.game.id, "line": on.line, "at": on.at, "glyph": glyph}
    given = f"your {glyph}" if glyph else "no glyph of yours"
    said = f"Move {on.at}, {on.notation}, has {given}."
    call.answer(fields | {"by": on.game.player}, plain(said))


@command(writes=True, reads_files=True)
def graft(
    call: Call,
    source: str = ref_argument(
        "The line to take moves from: to its end, or up to :LINE@N.", default=...
    ),
    start: int | None = move_option(
        "Take its moves after move N. Default: after the move that you changed.", "--from"
    ),
    game: str | None = GAME_OPTION,
) -> None:
    """Play the rest of another line here, following the cards, for as long as it works.

    Example: cardlog graft :main-2
    """
    onto = call.library.game(game)
    rest = call.locate_end(onto.name + source if source.startswith((":", "@")) else source)
    line = onto.state.line
    played = onto.graft(rest, start)
    stop = played.stop
    stopped = stop and {"move": stop.number, **attrs.asdict(stop.refusal)}
    # Two games may each have a line of this name.
    whence = rest.line if rest.game.id == onto.id else f"{rest.game.name}:{rest.line}"
    said = f"Grafted {plural(played.count, 'move')} from line {plain(whence)}."
    print_played(played, call.as_json, said, *left_line(played, line), stopped=stopped)
    if stop:
        kept = "Earlier moves are kept. " if played.count else ""
        raise IllegalMoveError(
            stop.refusal,
            f"here, move {stop.number} of {whence} ({stop.notation})",
            f"{kept}Clear the way, then graft with --from {stop.number - 1}.",
        )


@command(reads_files=True)
def tree(call: Call, game: str | None = GAME) -> None:
    """Draw a game's lines, with their notes and where you stand.

    Example: cardlog tree first
    """
    position = call.locate(game)
    found = position.game
    mark_read(call.library, position)
    if not call.as_json:
        say(
            f"{bold(plain(found.name))}  {start_title(found.start)}",
            "",
            *draw_tree(found.lines()),
            *draw_deleted(found.deleted_lines(), _restore_command(call.library, found, "ID")),
        )
        return
    for line in found.lines():
        fields = attrs.asdict(line)
        fields["notes"] = fields.pop("comments")
        fields["marks"] = fields.pop("claims")
        say_json({"game": found.id, "line": fields.pop("name")} | fields)
