"""A game or a board as one JSON object. `docs/game.schema.json` describes it."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import accumulate, chain, takewhile
from typing import Any, TypeVar

import attrs

from ....engine import VARIANTS, Card, InputError, Move, Place, Suit, write_move
from ....engine.cards import KING
from ....engine.house_rules import with_house_rules
from ....engine.notation import ByPlace
from ....engine.variants import find_variant
from ....engine.wording import plural, quote
from ....events import limits, opening
from ....events.chain.codec import foundations_by_suit
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..format import FileLine, Format, at_line, malformed, too_large
from ..lexer import first_where, skip_title, worded
from ..remarks import is_notation
from ..writing import Contents, Credit, Output, Writer, WriteRequest, left_out
from ..written import WrittenBoard, WrittenGame

T = TypeVar("T")

MAX_DEPTH = 20
KEYS = (
    *("variant", "deal", "piles", "cells", "foundations", "moves"),
    *("player", "house_rules", "solver_from"),
)
MOVE_KEYS = ("from", "to", "count", "cards")
# The commands print these too, with a position and with a move. They are not slips.
_POSITION_EXTRAS = ("move", "played", "notes", "line")
_MOVE_EXTRAS = ("auto", "notation", "verdict")

_EXAMPLE = 'Write {"variant": "freecell", "deal": 1, "moves": ["1a", "1b"]}.'
_MOVE_EXAMPLE = 'Write a move as "3a", or as {"from": "3", "to": "a"}.'
_KINDS = {str: "a text", int: "a whole number", list: "a list", dict: "an object"}

_OPENING = re.compile(r"\s*(?:\[\s*)?\{|\s*\[\s*$")
# Single quotes and capitals count, so that such a file is refused for what is wrong with it.
_FIRST_KEY = re.compile(r"""[\s\[]*\{\s*["']""")
_OUR_KEY = re.compile(r"""["'](?:variant|deal|piles|moves)["']\s*:""", re.I)
_SOLVITAIRES_KEY = re.compile(r'"tableau piles"\s*:')
_TEXT_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|([\[\]{}])')


def _recognises(first_lines: Sequence[str]) -> bool:
    title = list(takewhile(lambda text: not _OPENING.match(text), first_lines))
    body = "\n".join(first_lines[len(title) :])
    ours = _FIRST_KEY.match(body) and _OUR_KEY.search(body) and not _SOLVITAIRES_KEY.search(body)
    # Under another record's headers or moves, braces are a note.
    return bool(ours) and not any(map(is_notation, title))


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """Brackets are not counted, so that one broken object does not swallow those after it."""
    margin, last = None, ""
    for row in rows:
        text = row[1].strip()
        if text.startswith("{"):
            indent = row[1].index("{")
            if margin is None:
                margin = indent
            elif indent <= margin and last not in ("[", ",", ":"):
                yield None
        last = text[-1:] or last
        yield row


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = first_where(rows, _OPENING.match) or 0
    body = worded(rows[first:])
    # Python's parser does not say where a value stood, so only a lone line can be named.
    lineno = body[0][0] if len(body) == 1 else None
    found = _load(body, lineno)
    with at_line(lineno):
        game = _game(found, lineno)
    game.assumed += skip_title(rows[:first])
    return game


def _load(body: Sequence[FileLine], lineno: int | None) -> dict[str, Any]:
    text = "\n".join(text for _, text in body)
    steps = (1 if mark in "[{" else -1 for mark in _TEXT_OR_BRACKET.findall(text) if mark)
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        raise too_large(f"a game's JSON is nested at most {MAX_DEPTH} deep", lineno)
    try:
        with at_line(lineno):
            found = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
    except json.JSONDecodeError as error:
        why = error.msg.removesuffix(" at").removesuffix(" starting")
        lineno = body[error.lineno - 1][0] if body else None
        message = f"this is not valid JSON: {why[0].lower()}{why[1:]}"
        raise malformed(message, lineno, error.colno, _EXAMPLE) from None
    except ValueError:
        raise malformed("a number has too many digits", lineno) from None
    if not isinstance(found, dict):
        hint = f"{_EXAMPLE} Put several games one under another, with no list around them."
        raise malformed(f"a game must be an object, not {_shown(found)}", lineno, hint=hint)
    return found


def _number(text: str) -> int | float:
    """Some languages write every number as `1.0`, which JSON Schema counts as whole."""
    return int(number) if (number := float(text)).is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quote(key)} appears twice", "Keep one of them.")
    return found


def _game(found: dict[str, Any], lineno: int | None) -> WrittenGame:
    is_position = "at" in found and "piles" in found
    # `hints` is not among the keys that a slip may mean: an app's own `points` would pass for one.
    others = _other_keys(found, KEYS, ("hints", *(_POSITION_EXTRAS if is_position else ())))
    if is_position:
        others = []
    elif "moves" not in found and (lists := [key for key in others if type(found[key]) is list]):
        raise InputError(f"there is no 'moves', but a list named {quote(lists[0])}", _EXAMPLE)

    # A program's moves are exact, so no other notation is tried on them.
    game = WrittenGame(own_notation=True, locate=lambda index: (lineno, None), deal_line=lineno)
    if (variant := _field(found, "variant", str)) is not None:
        game.variant = find_variant(variant)
    game.player = _field(found, "player", str) or None
    limits.check_text(game.player or "")
    game.house_rules = _field(found, "house_rules", dict)
    for key, value in (game.house_rules or {}).items():
        if not isinstance(value, str | int):
            raise InputError(f"the house rule {quote(key)} cannot be {_shown(value)}")
    _take_start(game, found, lineno)
    with_house_rules(game.variant or VARIANTS["freecell"], game.cells, game.house_rules)

    ignored = set(others)
    game.moves = _moves(_field(found, "moves", list) or [], ignored)
    if (first := _field(found, "solver_from", int)) is not None:
        if not 1 <= first <= len(game.moves):
            moves = plural(len(game.moves), "move")
            raise InputError(f"'solver_from' is {_shown(first)}, but there are {moves}, from 1")
        game.solver_from = first - 1
    game.hints = _field(found, "hints", int) or 0
    if not 0 <= game.hints <= limits.MAX_EVENTS:
        raise InputError(f"'hints' cannot be {_shown(game.hints)}", "It counts the hints taken.")
    if ignored:
        names = ", ".join(map(quote, sorted(ignored)[:10]))
        game.warnings.append(f"{plural(len(ignored), 'unknown key')} ignored: {names}")
    return game


def _take_start(game: WrittenGame, found: dict[str, Any], lineno: int | None) -> None:
    deal, piles = _field(found, "deal", int), _field(found, "piles", list)
    cells, foundations = found.get("cells"), _field(found, "foundations", dict)
    held: list[Card | None] = []
    if isinstance(cells, list):
        held = [None if card is None else _card(card, "cells") for card in cells]
        game.cells = len(held)
    elif cells is not None:
        game.cells = _typed(cells, int, "'cells', unless it is a list,")
    if piles is None:
        if foundations is not None or isinstance(cells, list):
            hint = "Give 'piles' too; or, with a deal, only the number of 'cells'."
            raise InputError("the board has no 'piles'", hint)
        game.deal = deal
        return
    game.layout = WrittenBoard(
        lineno,
        piles=[
            tuple(_card(card, "piles") for card in _typed(pile, list, "each of 'piles'"))
            for pile in piles
        ],
        cells=held,
        home=list(_home(foundations or {})),
    )
    if deal is not None:
        if deal < 1:
            raise InputError(f"'deal' cannot be {_shown(deal)}", "Deals are numbered from 1.")
        game.claimed_deal = deal
        game.assumed.append("the game starts from 'piles', whether or not those are the deal")


def _home(foundations: dict[str, Any]) -> Iterator[tuple[Suit, int]]:
    suits = {suit.letter: suit for suit in Suit}
    hint = 'Give a height for each deck, as in {"C": [0], "D": [2], "H": [0], "S": [13]}.'
    for letter, heights in foundations.items():
        if letter not in suits:
            raise InputError(f"{quote(letter)} in 'foundations' is not a suit", hint)
        for height in _typed(heights, list, f"{letter} in 'foundations'", hint):
            if type(height) is not int or not 0 <= height <= KING:
                raise InputError(f"a foundation's height is 0 to 13, not {_shown(height)}", hint)
            yield suits[letter], height


def _moves(written: list[Any], ignored: set[str]) -> list[str | Move | ByPlace | Fault]:
    """Up to the first that cannot be read. That is a `Fault`, which the referee numbers."""
    moves: list[str | Move | ByPlace | Fault] = []
    try:
        for move in written:
            if isinstance(move, dict):
                ignored.update(_other_keys(move, MOVE_KEYS, _MOVE_EXTRAS))
                moves.append(_move(move))
            else:
                moves.append(_typed(move, str, "a move, unless it is an object,"))
    except InputError as error:
        fault = Fault(Check.UNREADABLE_MOVE, error.message, hint=error.hint or _MOVE_EXAMPLE)
        moves += [fault] * (len(written) - len(moves))
    return moves


def _move(found: dict[str, Any]) -> Move | ByPlace:
    if missing := [key for key in ("from", "to") if key not in found]:
        raise InputError(f"the move has no {quote(missing[0])}")
    source, target = (Place(_typed(found[key], str, quote(key))) for key in ("from", "to"))
    count, cards = _field(found, "count", int), _field(found, "cards", list)
    if cards == [] or (count is not None and not 1 <= count <= KING):
        raise InputError(f"a move takes 1 to {KING} cards")
    if cards is None:
        return ByPlace(source, target, count)
    if count not in (None, len(cards)):
        raise InputError(f"'count' is {count}, but 'cards' has {len(cards)}")
    return Move(source, target, tuple(_card(card, "cards") for card in cards))


def _other_keys(found: dict[str, Any], known: Sequence[str], extras: Collection[str]) -> list[str]:
    """The keys that a program has added. One that is nearly a missing key is refused as a slip."""
    others = [key for key in found if key not in known and key not in extras]
    missing = [key for key in known if key not in found] if others else []
    for key in others:
        meant = [name for name in missing if key.lower() in name.split("_")]
        if meant := meant or get_close_matches(key[:40].lower(), missing, 1, 0.7):
            raise InputError(f"there is no key {quote(key)}", f"Did you mean {meant[0]}?")
    return others


def _field(found: dict[str, Any], key: str, kind: type[T]) -> T | None:
    """A key that is null counts as left out."""
    return None if found.get(key) is None else _typed(found[key], kind, quote(key))


def _typed(value: object, kind: type[T], what: str, hint: str | None = None) -> T:
    if isinstance(value, bool) or not isinstance(value, kind):
        raise InputError(f"{what} must be {_KINDS[kind]}, not {_shown(value)}", hint)
    return value


def _card(value: object, key: str) -> Card:
    return Card(_typed(value, str, f"a card in {quote(key)}"))


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quote(value)}"
    return _KINDS[type(value)] if isinstance(value, list | dict) else json.dumps(value)[:40]


def _write(request: WriteRequest) -> Output:
    """The line up to this position, on one line of text."""
    position = request.position
    start, credit = position.game.start, Credit.of(position)
    found: dict[str, object] = {"variant": start.variant}
    if start.deal is None:
        home = foundations_by_suit(start.board.foundations)
        found |= {"piles": start.board.piles, "cells": start.board.cells, "foundations": home}
    else:
        found["deal"] = start.deal
        if start.board.rules.cells != VARIANTS[start.variant].rules.cells:
            found["cells"] = start.board.rules.cells
    optional = {"house_rules": opening.house_rules(start), **attrs.asdict(credit)}
    found |= {key: value for key, value in optional.items() if value}
    boards = (step.board for step in position.steps())
    found["moves"] = list(map(write_move, boards, position.moves))
    caveats = chain(left_out(position, ("player",), 0), credit.caveats(position))
    return Output(json.dumps(found) + "\n", Contents(lines=1), caveats)


FORMAT = Format(
    name="json",
    order=15,
    recognises=_recognises,
    split=_split,
    parse=_parse,
    # No more than fits on a line, so that a game is read however it is laid out.
    max_bytes=limits.MAX_LINE,
    writer=Writer(write=_write, order=62, extensions=(".json",), followed=lambda text: text),
)
