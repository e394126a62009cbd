"""One game: following it, changing it, and comparing two of its positions."""

from collections.abc import Callable
from functools import partial
from typing import cast

import attrs

from ...engine import InputError, RefusedError
from ...engine.wording import duration, plural
from ...replays import Position, diff
from ...replays.front import (
    ROOT,
    Glyph,
    OpenGame,
    OpenGames,
    Session,
    exercise_id,
    identities,
    proved_marks,
    view,
    your_signature,
)
from ..drawing.comparison import how_they_relate, who_took_longer
from .messages import Answer, library_route

_STRETCHES_LISTED = 200


@attrs.frozen
class Looking:
    """The page shows a `step` of the `line` with this id.

    It has `seq` events of the game, and `known` steps. A step means the same position for good,
    whatever happens to the lines.
    """

    game: str
    seq: int = 0
    known: int = 0
    line: str | None = None
    step: int | None = None


@attrs.frozen
class Change(Looking):
    """`text` is the move, note, glyph or name. To change a `note`, the page says what it `was`."""

    text: str = ""
    note: str = ""
    was: str = ""
    auto: bool = True


@attrs.frozen
class Pair(Looking):
    other_line: str | None = None
    other_step: int | None = None


def position_of(games: OpenGames, looking: Looking) -> Position:
    return _position(games.find(looking.game), looking.line, looking.step)


def _position(found: OpenGame, line: str | None, step: int | None) -> Position:
    if step is None:
        return found.game.position(line)
    nodes = view.nodes(found.game.state.tree)
    if not 0 <= step < len(nodes):
        raise InputError("this game has no such position", "Reload the page.")
    return found.position(line, nodes[step])


def _place(position: Position) -> tuple[str, int]:
    return identities(position.game.state)[position.line].id, position.at


def _update(found: OpenGame, looking: Looking) -> Answer:
    """Whatever the page lacks of the game."""
    game, state, proved = found.game, found.game.state, proved_marks(found.game)
    you = your_signature(game)
    # These change with no event in the game's own log.
    update: Answer = {
        "name": game.name,
        "you": you,
        "hidden": game.hidden,
        "proved": [mark in proved for mark in state.standing_marks],
        "isUndoing": state.tally(you).undone != ROOT,
        "results": view.results(game, you),
    }
    if not looking.seq:
        update |= {
            "key": found.key,
            "stored": game.stored,
            "variant": game.start.variant,
            "rules": view.rules_in_words(game),
            "exercise": _exercise(found),
        }
    if state.seq != looking.seq:
        update |= {
            "seq": state.seq,
            "known": looking.known,
            "view": view.describe(game, known=looking.known),
            "time": duration(game.seconds),
            "standing": _place(game.position()),
            "deleted": [attrs.asdict(line) for line in game.deleted_lines()],
        }
    return update


def _exercise(found: OpenGame) -> Answer | None:
    if found.exercise is None:
        return None
    start, waste = found.exercise.position, found.exercise.waste
    goal = found.exercise.goal
    moved = [(card, now) for card, _, now in map(attrs.astuple, diff(start, goal).elsewhere)]
    return {
        "id": exercise_id(found.exercise),
        "game": found.source,
        "name": start.game.name,
        "place": _place(start),
        "waste": waste and {"best": len(waste.better), "saved": waste.saved},
        "goal": {"slots": view.slots(goal.board), "moved": moved},
    }


def _follow(games: OpenGames, looking: Looking) -> Answer:
    return _update(games.find(looking.game), looking)


def _compare(games: OpenGames, asked: Pair) -> Answer:
    game = games.find(asked.game)
    left = _position(game, asked.line, asked.step)
    right = _position(game, asked.other_line, asked.other_step)
    found = diff(left, right)
    ends = [each.seek(each.length) for each in (left, right)]
    return {
        "stretches": [
            attrs.asdict(one) | {"said": who_took_longer([one])}
            for one in diff(*ends).stretches[:_STRETCHES_LISTED]
        ],
        "elsewhere": list(map(attrs.astuple, found.elsewhere)),
        "said": f"They share {plural(found.common, 'move')}. {how_they_relate(left, right, found)}",
    }


# Each change gives what to add to the update: where to `look`, and what is to be `said`.
# Moves are refused if the game has moved on. The rest mean the same wherever it now stands.


def _session(found: OpenGame, asked: Change) -> Session:
    return Session.resume(_position(found, asked.line, asked.step), asked.seq)


def _move(found: OpenGame, asked: Change) -> Answer:
    session = _session(found, asked)
    line, session.auto = session.position.line, asked.auto
    played = session.play(asked.text)
    said = [f"The old moves are kept as line {played.kept}."] if played.kept else []
    if played.position.line != line:
        said.append(f"You are on your own line, {played.position.line}.")
    return {"look": _place(played.position), "said": " ".join(said)}


def _undo(found: OpenGame, asked: Change) -> Answer:
    session = _session(found, asked)
    session.undo()
    return {"look": _place(session.position)}


def _redo(found: OpenGame, asked: Change) -> Answer:
    session = _session(found, asked)
    session.redo()
    return {"look": _place(session.position)}


def _note(found: OpenGame, asked: Change) -> Answer:
    if not asked.note:
        found.game.note(asked.text, _position(found, asked.line, asked.step))
    elif asked.text:
        found.game.edit_note(asked.note, asked.text, was=asked.was)
    else:
        found.game.delete_note(asked.note, was=asked.was)
    return {}


def _glyph(found: OpenGame, asked: Change) -> Answer:
    glyph = cast(Glyph, asked.text) or None  # the game refuses any other text
    found.game.set_glyph(glyph, _position(found, asked.line, asked.step))
    return {}


def _branch(found: OpenGame, asked: Change) -> Answer:
    return {"look": _place(found.game.branch(asked.text, _position(found, asked.line, asked.step)))}


def _line(found: OpenGame, asked: Change) -> str:
    """What the page's line is now called."""
    for name, identity in identities(found.game.state).items():
        if identity.id == asked.line:
            return name
    raise RefusedError("that line has been deleted", "“More” can restore it.")


def _rename(found: OpenGame, asked: Change) -> Answer:
    found.game.rename_line(_line(found, asked), asked.text)
    return {}


def _delete(found: OpenGame, asked: Change) -> Answer:
    found.game.delete_line(name := _line(found, asked))
    return {"said": f"Deleted line {name}. “More” can restore it, with its notes."}


def _restore(found: OpenGame, asked: Change) -> Answer:
    line = found.game.position(found.game.restore_line(asked.text))
    return {"look": _place(line.seek(line.length)), "said": f"Line {line.line} is back."}


def _promote(found: OpenGame, asked: Change) -> Answer:
    found.game.promote_line(name := _line(found, asked))
    return {"said": f"Line {name} is now main."}


def _resign(found: OpenGame, asked: Change) -> Answer:
    found.game.resign()
    return {"said": "You resigned. Playing on to a win would still make it won."}


def _change(do: Callable[[OpenGame, Change], Answer], games: OpenGames, asked: Change) -> Answer:
    """The answer is sent only once the change is in the log."""
    found = games.find(asked.game)
    return do(found, asked) | _update(found, asked)


_CHANGES = {
    "move": _move,
    "undo": _undo,
    "redo": _redo,
    "note": _note,
    "glyph": _glyph,
    "branch": _branch,
    "rename-line": _rename,
    "delete-line": _delete,
    "restore-line": _restore,
    "promote-line": _promote,
    "resign": _resign,
}
ROUTES = (
    library_route("follow", Looking, _follow),
    library_route("compare", Pair, _compare),
    *(library_route(name, Change, partial(_change, do)) for name, do in _CHANGES.items()),
)
