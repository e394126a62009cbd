"""One game: following it, changing it, and comparing two of its positions."""

from functools import partial
from typing import Literal, cast, get_args

import attrs

from ...engine import InputError, RefusedError
from ...engine.wording import duration, plural
from ...replays import Position, diff, front
from ...replays.front import OpenGame, OpenGames, view, wording
from .messages import Json

_STRETCHES_LISTED = 200

LineAction = Literal["branch", "rename-line", "delete-line", "restore-line", "promote-line"]
Action = Literal["move", "undo", "redo", "note", "glyph", "resign", LineAction]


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
    return front.line_id(position), position.at


def _update(found: OpenGame, looking: Looking) -> Json:
    """Whatever the page lacks of the game."""
    game, state, proved = found.game, found.game.state, front.proved_marks(found.game)
    you = front.your_signature(game)
    # These change with no event in the game's own log.
    update: Json = {
        "name": game.name,
        "you": you,
        "hidden": game.hidden,
        "proved": [mark in proved for mark in state.standing_marks],
        "isUndoing": state.tally(you).undone != front.ROOT,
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


def _exercise(found: OpenGame) -> Json | None:
    if found.exercise is None:
        return None
    start, goal, waste = found.exercise.position, found.exercise.goal, found.exercise.waste
    moved = [(one.card, one.right) for one in diff(start, goal).elsewhere]
    return {
        "id": front.exercise_id(found.exercise),
        "game": found.source,
        "name": start.game.name,
        "place": _place(start),
        "waste": waste and {"best": len(waste.better), "saved": waste.saved},
        "goal": {"slots": view.slots(goal.board), "moved": moved},
    }


def _follow(games: OpenGames, looking: Looking) -> Json:
    return _update(games.find(looking.game), looking)


def _compare(games: OpenGames, asked: Pair) -> Json:
    game = games.find(asked.game)
    left = _position(game, asked.line, asked.step)
    right = _position(game, asked.other_line, asked.other_step)
    found = diff(left, right)
    relation = wording.how_they_relate(left, right, found)
    ends = [each.seek(each.length) for each in (left, right)]
    return {
        "stretches": [
            attrs.asdict(one) | {"said": wording.who_took_longer([one])}
            for one in diff(*ends).stretches[:_STRETCHES_LISTED]
        ],
        "elsewhere": list(map(attrs.astuple, found.elsewhere)),
        "said": f"They share {plural(found.common, 'move')}. {relation}",
    }


def _line(found: OpenGame, asked: Change) -> str:
    """What the page's line is now called."""
    for name, identity in front.identities(found.game.state).items():
        if identity.id == asked.line:
            return name
    raise RefusedError("that line has been deleted", "“More” can restore it.")


def _move(session: front.Session, asked: Change) -> Json:
    line, session.auto = session.position.line, asked.auto
    played = session.play(asked.text)
    said = [f"The old moves are kept as line {played.kept}."] if played.kept else []
    if played.position.line != line:
        said.append(f"You are on your own line, {played.position.line}.")
    return {"look": _place(played.position), "said": " ".join(said)}


def _apply(action: Action, found: OpenGame, asked: Change) -> Json:
    """Make a change. Returns what to add to the update: where to `look`, and what is `said`.

    Moves are refused if the game has moved on. The rest mean the same wherever it now stands.
    """
    game, here = found.game, partial(_position, found, asked.line, asked.step)
    match action:
        case "move":
            return _move(front.Session.resume(here(), asked.seq), asked)
        case "undo" | "redo":
            session = front.Session.resume(here(), asked.seq)
            (session.undo if action == "undo" else session.redo)()
            return {"look": _place(session.position)}
        case "note" if not asked.note:
            game.note(asked.text, here())
        case "note" if asked.text:
            game.edit_note(asked.note, asked.text, was=asked.was)
        case "note":
            game.delete_note(asked.note, was=asked.was)
        case "glyph":
            glyph = cast(front.Glyph, asked.text) or None  # the game refuses any other text
            game.set_glyph(glyph, here())
        case "branch":
            return {"look": _place(game.branch(asked.text, here()))}
        case "rename-line":
            game.rename_line(_line(found, asked), asked.text)
        case "delete-line":
            game.delete_line(name := _line(found, asked))
            return {"said": f"Deleted line {name}. “More” can restore it, with its notes."}
        case "restore-line":
            line = game.position(game.restore_line(asked.text))
            return {"look": _place(line.seek(line.length)), "said": f"Line {line.line} is back."}
        case "promote-line":
            game.promote_line(name := _line(found, asked))
            return {"said": f"Line {name} is now main."}
        case "resign":
            game.resign()
            return {"said": wording.RESIGNED}
    return {}


def _change(action: Action, games: OpenGames, asked: Change) -> Json:
    """The answer is sent only once the change is in the log."""
    found = games.find(asked.game)
    return _apply(action, found, asked) | _update(found, asked)


API = {
    "follow": _follow,
    "compare": _compare,
    **{action: partial(_change, action) for action in get_args(Action)},
}
