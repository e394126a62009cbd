"""A game saved by PySolFC: a row of pickles, which are read as data and never loaded."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

import attrs

from ....engine import VARIANTS, Card, Suit
from ....engine.errors import leave_out
from ....engine.house_rules import HouseRules
from ....engine.places import CELLS, HOME, PILES
from ....events.limits import MAX_EVENTS, MAX_TEXT
from ...auditing.report import RecordError
from ...read_options import ReadOptions, asked_rules
from ..format import FileLine, Format, malformed, too_large
from ..written import WrittenGame
from .inert_pickle import BadPickleError, Instance, PickleLimitError, pickles
from .saved_game import MAX_SAVE_BYTES, Save, SavedMove, Stack, other_game

T = TypeVar("T")
# Each move's source, target and count.
_History = list[tuple[int, int, int]]

_SIGNATURE = rb"(?:\x80[\x02-\x05](?:\x95.{8})?)?(?:[U\x8c]\x07|X\x07\0\0\0)PySolFC"
_SUITS = (Suit.CLUBS, Suit.SPADES, Suit.HEARTS, Suit.DIAMONDS)
_FIRST_WIZARD_GAME = 200_001
_MOST_STACKS = 200
_MOST_MOVES = 20_000
# The bit of a seed that marks Microsoft's shuffle.
_MICROSOFT = 1 << 1000


@attrs.frozen
class _Game:
    """`order` is that of its stacks: talon, foundations, piles and cells."""

    variant: str
    order: str = "tfpc"
    cells: int | None = None
    house_rules: HouseRules = attrs.Factory(dict)


_GAMES = {
    8: _Game("freecell"),
    45: _Game("bakers-game"),
    258: _Game("eight-off", "fpct"),
    9: _Game("seahaven", "cfpt"),
    1900: _Game("freecell", cells=2),
    1901: _Game("freecell", cells=0),
    5: _Game("freecell", house_rules={"runs": "free"}),
    6: _Game("seahaven", "cfpt", house_rules={"runs": "free"}),
    26: _Game("bakers-game", house_rules={"empty-pile": "kings"}),
    813: _Game("bakers-two-deck", "tfcp", house_rules={"build": "alternate-colours"}),
}
# A save has only the number. These are the games that most people will have saved.
_OTHERS = {2: "Klondike", 11: "Spider", 13: "Forty Thieves", 19: "Yukon", 36: "Golf", 38: "Pyramid"}


def _damaged(why: str) -> RecordError:
    return malformed(f"this PySolFC save is damaged: {why}", hint="Save the game again.")


def _as(kind: type[T], value: object, what: str) -> T:
    if not isinstance(value, kind):
        raise _damaged(f"{what} is missing")
    return value


def _number(value: object, what: str, most: int) -> int:
    if not 0 <= (number := _as(int, value, what)) <= most:
        raise _damaged(f"{what} is out of range")
    return number


def _not_ours(game_id: int, why: str = "") -> RecordError:
    if game_id >= _FIRST_WIZARD_GAME:
        return other_game("PySolFC", f"a Solitaire Wizard game {why}")
    name = _OTHERS.get(game_id)
    return other_game("PySolFC", f"{name} (game {game_id})" if name else f"its game {game_id}")


def _stacks(values: Iterator[object], game_id: int) -> list[list[Card]]:
    stacks: list[list[Card]] = []
    for _ in range(_number(next(values, None), "the number of stacks", _MOST_STACKS)):
        stacks.append([])
        for _ in range(_number(next(values, None), "a stack's size", 1000)):
            suit, rank = divmod(_number(next(values, None), "a card", 1000), 13)
            stacks[-1].append(Card.of(rank + 1, _SUITS[suit % 4]))
            if not _as(int, next(values, None), "a card's face"):
                wizard = game_id >= _FIRST_WIZARD_GAME
                why = "face-down cards"
                raise _not_ours(game_id, f"with {why}") if wizard else _damaged(f"it has {why}")
    return stacks


def _history(moves: Instance, stacks: int, game_id: int) -> tuple[_History, list[int]]:
    """The moves, and how many of them stand before each entry."""
    entries = _as(list, moves.get("history"), "the history")
    found: _History = []
    before = [0]
    for number, entry in enumerate(entries, 1):
        for step in _as(list, entry, f"move {number}"):
            move = _as(Instance, step, f"move {number}")
            if move.get("ncards") is None and game_id >= _FIRST_WIZARD_GAME:
                raise _not_ours(game_id, "in which cards are dealt or turned")
            source, target = (
                _number(move.get(key), f"a stack of move {number}", stacks - 1)
                for key in ("from_stack_id", "to_stack_id")
            )
            found.append((source, target, _number(move.get("ncards"), "a move's count", 104)))
            # One entry may be listed many times over, at two bytes a time.
            if len(found) > _MOST_MOVES:
                raise too_large(f"a PySolFC save has at most {_MOST_MOVES:,} moves")
        before.append(len(found))
    return found, before


def _count(statistics: Instance, key: str) -> int:
    return _number(statistics.get(key) or 0, f"the count of {key}", MAX_EVENTS)


def _first_demo_entry(statistics: Instance, entries: int) -> int | None:
    """A save counts the moves of the demo, PySolFC's solver, but does not mark them.

    They are taken to be the last, so that the player is never credited with the demo's win.
    """
    demo = _count(statistics, "demo_moves")
    if not demo or not entries:
        return None
    return max(entries - demo, 0) if _count(statistics, "player_moves") else 0


def _carry(stacks: list[list[Card]], source: int, target: int, count: int) -> tuple[Card, ...]:
    if not 0 < count <= len(stacks[source]):
        raise _damaged("its moves do not match its cards")
    cards = stacks[source][-count:]
    del stacks[source][-count:]
    stacks[target] += cards
    return tuple(cards)


def _places(dealt: Sequence[Sequence[Card]], game_id: int) -> list[Stack | None]:
    """What each stack is. The talon is None."""
    if game := _GAMES.get(game_id):
        rules = VARIANTS[game.variant].with_cells(game.cells)
        order, decks, piles, cells = game.order, rules.decks, rules.piles, rules.cells
    else:
        order, (decks, odd) = "tfpc", divmod(sum(map(len, dealt)), 52)
        # The deal gives a pile several cards, and a cell one at most.
        piles = sum(len(stack) > 1 for stack in dealt)
        cells = len(dealt) - 1 - 4 * decks - piles
        shaped = not odd and decks in (1, 2) and 4 <= piles <= 10 and 0 <= cells <= len(CELLS)
        if not shaped or not all(len(stack) > 1 for stack in dealt[1 + 4 * decks :][:piles]):
            raise _not_ours(game_id, "of another shape")
    rows: dict[str, list[Stack | None]] = {
        "t": [None],
        "f": [Stack(HOME, number) for number in range(4 * decks)],
        "p": list(map(Stack, PILES[:piles])),
        "c": list(map(Stack, CELLS[:cells])),
    }
    places = [stack for kind in order for stack in rows[kind]]
    if len(places) != len(dealt):
        raise _damaged(f"it has {len(dealt)} stacks, where its game has {len(places)}")
    return places


def _replayed(stacks: list[list[Card]], history: _History, played: int, game_id: int) -> Save:
    """A save has the cards as they lie now, so the deal is found by undoing its moves."""
    for source, target, count in reversed(history[:played]):
        _carry(stacks, target, source, count)
    places = _places(stacks, game_id)
    dealt = {place: tuple(cards) for place, cards in zip(places, stacks, strict=True) if place}
    saved = []
    for source, target, count in history:
        if not (start := places[source]) or not (end := places[target]):
            raise _damaged("a move uses the talon")
        saved.append(SavedMove(start, end, _carry(stacks, source, target, count)))
    return Save(dealt, saved, played, has_every_cell=True)


def _written(values: Iterator[object], options: ReadOptions) -> WrittenGame:
    header = [*islice(values, 8), *[None] * 8]
    if header[5] is None:
        raise _damaged("it is cut off")
    game_id = _number(header[5], "the game's number", 10**9)
    if game_id not in _GAMES and game_id < _FIRST_WIZARD_GAME:
        raise _not_ours(game_id)
    stacks = _stacks(values, game_id)
    # Versions differ in what else they save, so the records are known by their keys.
    rest = list(islice(values, 100))
    if not any(value == "EOF" for value in rest if isinstance(value, str)):
        raise _damaged("it is cut off")
    records = [value for value in rest if isinstance(value, Instance)]
    moves, notes, times, statistics = (
        next((record for record in records if record.get(key) is not None), Instance())
        for key in ("history", "comment", "start_time", "demo_moves")
    )
    history, before = _history(moves, len(stacks), game_id)
    played = before[_number(moves.get("index"), "the place in the history", len(before) - 1)]
    demo = _first_demo_entry(statistics, len(before) - 1)
    save = _replayed(stacks, history, played, game_id)
    began, comment = times.get("start_time"), notes.get("comment")
    comment = comment.encode(errors="replace").decode() if isinstance(comment, str) else ""
    if len(comment) > MAX_TEXT:
        raise malformed(f"this save's comment is longer than {MAX_TEXT:,} characters")
    game = save.written(f"pysolfc {began if isinstance(began, int | float) else None}")
    game.hints, game.takebacks = _count(statistics, "hints"), _count(statistics, "undo_moves")
    game.notes = [(0, comment.strip())] if comment.strip() else []
    game.cells = save.layout().cell_count
    game.program_rules = lambda variant: [{"from-home": "yes"}]
    # Old versions did not mark Microsoft's shuffle, so the cards decide.
    game.claimed_deal = max(header[6], 0) & ~_MICROSOFT if isinstance(header[6], int) else 0
    if known := _GAMES.get(game_id):
        game.variant, game.likely = VARIANTS[known.variant], None
        game.house_rules = {**asked_rules(options), **known.house_rules}
    if demo is not None:
        game.solver_from = save.among_real(before[demo])
        if before[demo]:
            game.assumed.append("the demo's moves, which the save counts, are the last")
    return game


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    data = rows[0][1].encode("latin-1", "replace")
    if not re.match(_SIGNATURE, data, re.S):
        raise malformed("this is not a PySolFC save", remedy=leave_out("format"))
    try:
        return _written(pickles(data), options)
    except PickleLimitError as error:
        raise too_large(f"a PySolFC save has at most {error}") from None
    except BadPickleError as error:
        raise _damaged(str(error)) from None


FORMAT = Format(
    name="pysolfc", order=22, signature=_SIGNATURE, parse=_parse, max_bytes=MAX_SAVE_BYTES
)
