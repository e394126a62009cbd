"""The immutable board, and carrying out moves that have already been judged."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import singledispatch
from itertools import zip_longest

import attrs

from .cards import DECK, KING, Card, Suit
from .errors import InputError
from .places import CELLS, HOME, PILES, Place
from .rules import Rules
from .wording import plural


@singledispatch
def as_svg(what: object) -> str | None:
    """A picture for a notebook. The engine has no art, so `cardlog.replays` registers this."""
    return None


@attrs.frozen
class Move:
    """The outcome of a request: which cards go from where to where, buried card first."""

    source: Place
    target: Place
    cards: tuple[Card, ...]

    @property
    def count(self) -> int:
        """How many cards move."""
        return len(self.cards)

    def __str__(self) -> str:
        return f"{' '.join(self.cards)} from {self.source.label} to {self.target.label}"


@attrs.frozen
class Board:
    """A position, with the rules it is played under. Printing it draws it.

    Piles list their buried card first. `foundations[suit]` holds one height for each deck,
    the higher first.
    """

    rules: Rules
    piles: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...]
    foundations: tuple[tuple[int, ...], ...]

    @property
    def places(self) -> tuple[Place, ...]:
        """This board's piles, then its cells."""
        return PILES[: len(self.piles)] + CELLS[: len(self.cells)]

    @property
    def cards_home(self) -> int:
        """How many cards are on the foundations."""
        return sum(map(sum, self.foundations))

    @property
    def empty_cells(self) -> tuple[Place, ...]:
        return tuple(CELLS[slot] for slot, card in enumerate(self.cells) if card is None)

    @property
    def empty_piles(self) -> tuple[Place, ...]:
        return tuple(PILES[slot] for slot, pile in enumerate(self.piles) if not pile)

    def cards_at(self, place: Place) -> tuple[Card, ...]:
        """The cards in a place, buried card first; for home, the top card of each foundation."""
        if place.is_pile:
            return self.piles[place.slot] if place.slot < len(self.piles) else ()
        if place.is_cell:
            card = self.cells[place.slot] if place.slot < len(self.cells) else None
            return (card,) if card else ()
        return tuple(Card.of(top, suit) for suit in Suit for top in self.foundations[suit] if top)

    def __str__(self) -> str:
        """A drawing: home and the cells, and below them the piles in columns."""
        tops = (top and Card.of(top, suit) for suit in Suit for top in self.foundations[suit])
        rows = [
            " ".join([label, *(card or "--" for card in cards)])
            for label, cards in (("home: ", tops), ("cells:", self.cells))
        ]
        table = (PILES[: len(self.piles)], *zip_longest(*self.piles, fillvalue=""))
        return "\n".join([*rows, *(" ".join(f"{x:>2}" for x in row).rstrip() for row in table)])

    def _repr_svg_(self) -> str | None:
        return as_svg(self)


def locate_cards(board: Board) -> Iterator[tuple[Card, Place]]:
    """Every card with its place, those at home too."""
    for place in board.places:
        for card in board.cards_at(place):
            yield card, place
    for suit in Suit:
        for height in board.foundations[suit]:
            for rank in range(1, height + 1):
                yield Card.of(rank, suit), HOME


class ScratchBoard:
    """A working copy of a board. Moves change it in place, which spares a `Board` for each."""

    __slots__ = ("cells", "foundations", "piles", "rules")

    def __init__(self, board: Board) -> None:
        self.rules = board.rules
        self.piles = list(board.piles)
        self.cells = list(board.cells)
        self.foundations = list(board.foundations)

    def apply(self, moves: Iterable[Move]) -> None:
        piles, cells, foundations = self.piles, self.cells, self.foundations
        for move in moves:
            source, target, cards = move.source, move.target, move.cards
            if source.is_pile:
                piles[source.slot] = piles[source.slot][: -len(cards)]
            elif source.is_cell:
                cells[source.slot] = None
            else:
                card = cards[0]
                foundations[card.suit] = _restack(foundations[card.suit], card.rank, card.rank - 1)
            if target.is_pile:
                piles[target.slot] += cards
            elif target.is_cell:
                cells[target.slot] = cards[0]
            else:
                card = cards[0]
                foundations[card.suit] = _restack(foundations[card.suit], card.rank - 1, card.rank)

    def freeze(self) -> Board:
        return Board(self.rules, tuple(self.piles), tuple(self.cells), tuple(self.foundations))


AnyBoard = Board | ScratchBoard


def apply_moves(board: Board, moves: Iterable[Move]) -> Board:
    """The board after `moves`, which are trusted: `legality` is what judges."""
    scratch = ScratchBoard(board)
    scratch.apply(moves)
    return scratch.freeze()


def take_back(board: Board, move: Move) -> Board:
    """The board before `move`, which must be the move that led to `board`."""
    return apply_moves(board, (Move(move.target, move.source, move.cards),))


def _restack(heights: tuple[int, ...], old: int, new: int) -> tuple[int, ...]:
    """Change one of a suit's heights, keeping the higher first."""
    if len(heights) == 1:
        return (new,)
    other = heights[1] if heights[0] == old else heights[0]
    return (new, other) if new > other else (other, new)


def unordered(board: Board) -> Hashable:
    """What stays the same when a game's piles or cells change places; the rest is home."""
    return tuple(sorted(board.piles)), tuple(sorted(filter(None, board.cells)))


def check_board(board: Board) -> None:
    """Raise `InputError` unless the board has its rules' places and exactly their cards."""
    rules = board.rules
    for noun, found, needed in (
        ("pile", len(board.piles), rules.piles),
        ("cell", len(board.cells), rules.cells),
    ):
        if found != needed:
            raise InputError(
                f"the board has {plural(found, noun)} where {needed} are needed",
                "Check the board, and that the variant is the right one.",
            )
    if len(board.foundations) != len(Suit) or not all(
        len(heights) == rules.decks and KING >= heights[0] >= heights[-1] >= 0
        for heights in board.foundations
    ):
        raise InputError(
            f"each suit needs {plural(rules.decks, 'foundation')} of 0 to 13 cards",
            "List a suit's higher foundation first.",
        )
    held, deck = Counter(card for card, _ in locate_cards(board)), Counter(DECK * rules.decks)
    if held != deck:
        faults = (("missing", deck - held), ("surplus", held - deck))
        listed = "; ".join(f"{word} {_some(cards)}" for word, cards in faults if cards)
        raise InputError(
            f"the deck is wrong: {listed}",
            f"Each card must appear exactly {'once' if rules.decks == 1 else 'twice'}.",
        )


def _some(cards: Counter[Card]) -> str:
    listed = sorted(cards.elements(), key=DECK.index)
    rest = len(listed) - len(DECK)
    return " ".join(listed[: len(DECK)]) + (f" and {rest} more" if rest > 0 else "")
