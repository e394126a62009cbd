"""One game: following it, changing it through a `Session`, and comparing two of its positions."""

from collections.abc import Callable
from functools import partial

import attrs

from ...engine.wording import plural
from ...replays import Position, diff
from ...replays.library.open_games import OpenGame, OpenGames
from ...replays.library.session import Session
from ...replays.page import view
from ..drawing.comparison import how_they_relate
from .messages import Answer, library_route


@attrs.frozen
class Looking:
    """The page shows move `at` of `line`. It has `seq` events of the game, and `known` steps."""

    game: str
    seq: int = 0
    known: int = 0
    line: str | None = None
    at: int | None = None


@attrs.frozen
class Change(Looking):
    """`text` is the move, the note or the name. To change a `note`, the page says what it `was`."""

    text: str = ""
    note: str = ""
    was: str = ""
    auto: bool = True


@attrs.frozen
class Pair(Looking):
    other_line: str | None = None
    other_at: int | None = None


def _update(found: OpenGame, looking: Looking) -> Answer:
    """Whatever the page lacks of the game."""
    game, state, puzzle = found.game, found.game.state, found.puzzle
    if state.seq == looking.seq:
        return {"name": game.name, "player": game.player}
    return {
        "key": found.key,
        "name": game.name,
        "seq": state.seq,
        "known": looking.known,
        "view": view.describe(game, known=looking.known),
        "standing": (state.line, state.at),
        "stored": game.stored,
        "player": game.player,
        "resigned": state.tally(game.player).resigned and game.your_part.result != "won",
        "puzzle": puzzle
        and {"game": found.source, "name": puzzle.game.name, "line": puzzle.line, "at": puzzle.at},
    }


def position_of(games: OpenGames, looking: Looking) -> Position:
    return games.find(looking.game).game.position(looking.line, looking.at)


def _follow(games: OpenGames, looking: Looking) -> Answer:
    return _update(games.find(looking.game), looking)


def _move(session: Session, asked: Change) -> str:
    session.auto = asked.auto
    played = session.play(asked.text)
    said = [f"The old moves are kept as line {played.kept}."] if played.kept else []
    if played.position.line != asked.line:
        said.append(f"You are on your own line, {played.position.line}.")
    if played.position.dead_end:
        said.append("Dead end: no card can ever go home again.")
    return " ".join(said)


def _undo(session: Session, asked: Change) -> str:
    return f"Took back {plural(session.undo(), 'move')}."


def _note(session: Session, asked: Change) -> None:
    if not asked.note:
        session.note(asked.text, session.position)
    elif asked.text:
        session.game.edit_note(asked.note, asked.text, was=asked.was)
    else:
        session.game.delete_note(asked.note, was=asked.was)


def _branch(session: Session, asked: Change) -> None:
    session.open(session.game.branch(asked.text, session.position))


def _rename(session: Session, asked: Change) -> None:
    session.game.rename_line(session.position.line, asked.text)
    session.visit(asked.text, session.position.at)


def _resign(session: Session, asked: Change) -> str:
    session.resign()
    return "You resigned. Playing on to a win would still make it won."


def _change(do: Callable[[Session, Change], str | None], games: OpenGames, asked: Change) -> Answer:
    """The answer is sent only once the change is in the log."""
    found = games.find(asked.game)
    session = Session.resume(found.game, asked.seq, asked.line, asked.at)
    said = do(session, asked)
    return _update(found, asked) | {
        "look": (session.position.line, session.position.at),
        "said": said,
    }


def _compare(games: OpenGames, asked: Pair) -> Answer:
    left = position_of(games, asked)
    right = left.game.position(asked.other_line, asked.other_at)
    found = diff(left, right)
    return {
        "elsewhere": list(map(attrs.astuple, found.elsewhere)),
        "said": f"They share {plural(found.common, 'move')}. {how_they_relate(left, right, found)}",
    }


_CHANGES = {
    "move": _move,
    "undo": _undo,
    "note": _note,
    "branch": _branch,
    "rename": _rename,
    "resign": _resign,
}
ROUTES = (
    library_route("follow", Looking, _follow),
    library_route("compare", Pair, _compare),
    *(library_route(name, Change, partial(_change, do)) for name, do in _CHANGES.items()),
)
