"""The JSON objects that more than one command prints."""

from typing import Any

import attrs

from ..engine import Board, Move
from ..replays import Position
from ..replays.front import first_player, foundations_by_suit, house_rules


def move_json(move: Move) -> dict[str, Any]:
    return {"from": move.source, "to": move.target, "count": move.count, "cards": move.cards}


def as_object(value: Any) -> dict[str, Any]:
    """A move or any other attrs value, whose own fields `say_json` converts in their turn."""
    return move_json(value) if isinstance(value, Move) else attrs.asdict(value, recurse=False)


def pick(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def board_json(board: Board) -> dict[str, Any]:
    return {
        "piles": board.piles,
        "cells": board.cells,
        "foundations": foundations_by_suit(board.foundations),
    }


def position_json(position: Position) -> dict[str, Any]:
    game, move = position.game, position.move
    return {
        "game": game.id,
        "name": game.name,
        "variant": game.start.variant,
        "deal": game.start.deal,
        "line": position.line,
        "at": position.at,
        "status": position.status,
        **board_json(position.board),
        "move": move_json(move) | {"auto": position.auto} if move else None,
        "notes": position.notes,
        "by": position.by,
        "help": position.help,
        "mark": position.mark,
        "glyphs": [{"by": one.by, "glyph": one.glyph} for one in position.glyphs],
        "dead_end": position.dead_end,
        "comments": position.comments,
        "player": first_player(game.state),
        "house_rules": house_rules(game.start),
    }
