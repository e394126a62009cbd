"""A game saved by KPatience: XML that lists the deal, and then where each card went."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

import attrs

from ....engine import Card, InputError, Suit
from ....engine.house_rules import HouseRules
from ....engine.places import CELLS, HOME, PILES
from ....engine.variants import find_variant
from ....engine.wording import quote
from ...auditing.report import RecordError
from ...read_options import ReadOptions
from ..format import FileLine, Format, declined, malformed, split_at, too_large, unsupported
from ..headers import above_headers
from ..lexer import first_where, skip_title
from ..written import WrittenGame
from .saved_game import MAX_SAVE_BYTES, Save, SavedMove, Stack, other_game

_OPENING = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:kpat-game|dealer\b|!DOCTYPE\s+kpat)")
_START = re.compile(r"\s*<(?:\?xml|kpat-game|dealer\b|!DOCTYPE)")
_OLD = "a save in KPatience's old format (it has no moves: open it there and save it again)"
_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_CARDS = {
    (word, suit.name.lower()): Card.of(rank, suit)
    for rank, word in enumerate(_WORDS.split(), 1)
    for suit in Suit
}
_STACKS = {
    **{f"store{pile.slot}": Stack(pile) for pile in PILES},
    **{f"freecell{cell.slot}": Stack(cell) for cell in CELLS},
    **{f"target{number}": Stack(HOME, number) for number in range(8)},
}
# A save does not hold the settings, and these are the ones that allow more moves.
_CUSTOM_RULES: list[HouseRules] = [
    {"build": "alternate-colours"},
    {"build": "any-suit"},
    {"empty-pile": "any"},
    {"build": "alternate-colours", "empty-pile": "any"},
    {"build": "any-suit", "empty-pile": "any"},
]
# Enough for some 6,000 moves. A faulty save is played again under each likely set of rules.
_MOST_ELEMENTS = 20_000
_NESTING = ("kpat-game", "state", "move", "card")


@attrs.define
class _Element:
    line: int
    attributes: dict[str, str]
    children: list["_Element"] = attrs.Factory(list)

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)


def _damaged(why: str, lineno: int) -> RecordError:
    return malformed(f"this KPatience save is damaged: {why}", lineno, hint="Save the game again.")


def _tree(rows: Sequence[FileLine]) -> _Element:
    from xml.parsers import expat

    parser, above, path = expat.ParserCreate(), rows[0][0] - 1, [_Element(0, {})]
    elements = count(1)

    def doctype(name: str, *_: object) -> None:
        # Entities are declared only inside one, so stopping here expands none.
        why = "it has a DOCTYPE, which KPatience never writes"
        lineno = above + parser.CurrentLineNumber
        raise unsupported(_OLD) if name == "kpat" else _damaged(why, lineno)

    def start(name: str, attributes: dict[str, str]) -> None:
        element = _Element(above + parser.CurrentLineNumber, attributes)
        if next(elements) > _MOST_ELEMENTS:
            raise too_large(f"a KPatience save has at most {_MOST_ELEMENTS:,} elements")
        if len(path) == 1 and name == "dealer":
            raise unsupported(_OLD)
        if (name,) != _NESTING[len(path) - 1 : len(path)]:
            raise _damaged(f"{quote(name)} is out of place", element.line)
        if len(path) == 1:
            _check_game(element.get("game-type", "freecell"))
        path[-1].children.append(element)
        path.append(element)

    parser.StartDoctypeDeclHandler, parser.StartElementHandler = doctype, start
    parser.EndElementHandler = lambda name: path.pop()
    try:
        parser.Parse("\n".join(text for _, text in rows).lstrip(), True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        cut = reason in ("no element found", "unclosed token")
        raise _damaged("it is cut off" if cut else reason, above + error.lineno) from None
    return path[0].children[0]


def _check_game(name: str) -> None:
    try:
        find_variant(name)
    except InputError:
        raise other_game("KPatience", quote(name)) from None


def _stack(move: _Element) -> Stack:
    name = move.get("pile")
    if name not in _STACKS:
        raise _damaged(f"none of cardlog's games has a pile {quote(name)}", move.line)
    return _STACKS[name]


def _ids(move: _Element) -> list[str]:
    return [card.get("id") for card in move.children]


class _Table:
    """Where each card lies, by its id."""

    def __init__(self, deal: _Element) -> None:
        self.cards: dict[str, Card] = {}
        self.stacks: dict[Stack, list[str]] = {}
        self.where: dict[str, Stack] = {}
        for move in deal.children:
            stack = _stack(move)
            for key, card in zip(_ids(move), move.children, strict=True):
                face = _CARDS.get((card.get("rank"), card.get("suit")))
                if not face or key in self.cards:
                    raise _damaged("a card is unknown, or is dealt twice", card.line)
                self.cards[key], self.where[key] = face, stack
                self.stacks.setdefault(stack, []).append(key)
        if len(self.cards) > 104:
            raise _damaged("it has more than two decks", deal.line)

    def faces(self, ids: Sequence[str]) -> tuple[Card, ...]:
        return tuple(self.cards[key] for key in ids)

    def play(self, state: _Element) -> Iterator[SavedMove]:
        """A state lists its moves by pile, so they are put in an order that can be played."""
        waiting = [move for move in state.children if move.children]
        for move in waiting:
            if len(waiting) > len(self.cards) or not self.cards.keys() >= set(_ids(move)):
                raise _damaged("a card that moves was not dealt", move.line)
        while waiting:
            move = next(filter(self._is_ready, waiting), waiting[0])
            waiting.remove(move)
            ids, target = _ids(move), _stack(move)
            source = self.where[ids[0]]
            # A card that is not on top is for the rules to refuse.
            self.stacks[source] = [key for key in self.stacks[source] if key not in ids]
            self.stacks.setdefault(target, []).extend(ids)
            self.where |= dict.fromkeys(ids, target)
            yield SavedMove(source, target, self.faces(ids), move.line)

    def _is_ready(self, move: _Element) -> bool:
        ids, height = _ids(move), str(len(self.stacks.get(_stack(move), ())))
        on_top = self.stacks[self.where[ids[0]]][-len(ids) :] == ids
        return on_top and move.get("position", height) == height


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = first_where(rows, _START.match) or 0
    root = _tree(rows[first:])
    if not root.children:
        raise _damaged("it has no deal", root.line)
    deal, *states = root.children
    dealt_to = {move.get("pile") for move in deal.children}
    if (piles := sum(name.startswith("store") for name in dealt_to)) > len(PILES):
        raise declined(
            f"this KPatience game has {piles} piles, and cardlog supports at most {len(PILES)}"
        )
    table = _Table(deal)
    dealt = {stack: table.faces(ids) for stack, ids in table.stacks.items()}
    moves: list[SavedMove] = []
    played = 0 if deal.get("current") == "true" else None
    for state in states:
        moves += table.play(state)
        if state.get("current") == "true":
            played = len(moves)
    game = Save(dealt, moves, len(moves) if played is None else played).written("kpatience")
    game.assumed += skip_title(rows[:first])
    game.program_rules = lambda variant: _CUSTOM_RULES if variant.rules.cell_to_cell else ()
    number = root.get("deal-number")
    game.claimed_deal = int(number) if re.fullmatch("[0-9]{1,10}", number) else None
    return game


FORMAT = Format(
    name="kpatience",
    order=24,
    recognises=lambda first_lines: any(map(_OPENING.match, above_headers(first_lines))),
    split=split_at(re.compile(r"\s*<\?xml").match),
    parse=_parse,
    max_bytes=MAX_SAVE_BYTES,
    max_lines=5 * _MOST_ELEMENTS,
)
