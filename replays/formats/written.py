"""A game as its file writes it: what a format's parser gives, before any move is judged."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import attrs

from ...engine import VARIANTS, Board, Card, Move, Status, Suit, Variant
from ...engine.board import ScratchBoard
from ...engine.house_rules import HouseRules, with_house_rules
from ...engine.variants import find_variant
from ...engine.wording import plural
from ...events.types import Glyph
from ..auditing.referee import Playable
from ..auditing.report import Report
from ..auditing.variations import Variation
from ..games.findings import Fault
from ..read_options import ReadOptions, asked_rules

Pile = tuple[Card, ...]


@attrs.define
class WrittenBoard:
    """Cards as a file lays them out, before it is known which game they belong to."""

    line: int | None = None
    piles: list[Pile] = attrs.Factory(list)
    # The cells that are shown. There may be more, unless there is a `cell_count`.
    cells: list[Card | None] = attrs.Factory(list)
    # A suit and a height for each foundation that is shown.
    home: list[tuple[Suit, int]] = attrs.Factory(list)
    cell_count: int | None = None
    assumed: list[str] = attrs.Factory(list)
    # Whether the cells stood in fc-solve's columns, so that each card's cell is known.
    slotted: bool = True
    # Which of "cells" and "foundations" had a labelled line.
    labelled: set[str] = attrs.Factory(set)

    @property
    def cards_home(self) -> int:
        return sum(height for _, height in self.home)

    @property
    def cards(self) -> int:
        held = len(self.cells) - self.cells.count(None)
        return sum(map(len, self.piles)) + held + self.cards_home

    @property
    def decks(self) -> int:
        return 2 if self.cards > 78 else 1

    @property
    def is_forecell_deal(self) -> bool:
        """Forecell is FreeCell with four cells dealt, and only kings on empty piles."""
        full = len(self.cells) == 4 and all(self.cells)
        return full and list(map(len, self.piles)) == [6] * 8

    def foundations(self, decks: int) -> tuple[tuple[int, ...], ...]:
        """Heights as a `Board` holds them, with more than `decks` for a suit that has more."""
        found = [
            sorted((n for s, n in self.home if s is suit and n), reverse=True) for suit in Suit
        ]
        return tuple((*heights, *[0] * (decks - len(heights))) for heights in found)


@attrs.frozen
class Reading:
    """One way to take a record's moves. With neither `follow` nor `choices`, they are as written.

    Those two are for notations whose moves have a meaning only on the board.
    """

    # What a report says of it, if it was assumed.
    meaning: str | None = None
    # Gives the referee the moves one by one, while it watches the referee's board.
    follow: Callable[[Sequence[Any], ScratchBoard], Iterable[Playable]] | None = None
    # Gives all that one move may mean, the likeliest first. A search then chooses.
    choices: Callable[[Board, Any], Sequence[Move | Fault]] | None = None
    # How many moves that search may try, beyond one pass through the record.
    budget: int = 0
    # Whether the search goes on past choices that are legal, for some that win.
    seeks_a_win: bool = False
    # Whether the reading is too unlikely to be believed unless it wins.
    must_win: bool = False
    # Whether it is so likely that, if it is legal, no later reading is tried.
    suffices: bool = False
    # The name by which a user asks for it, and the format that it shows the record to be in.
    name: str | None = None
    format: str | None = None


@attrs.define(kw_only=True)
class WrittenGame:
    """What one record says. Anything that it leaves out is None or empty."""

    variant: Variant | None = None
    cells: int | None = None
    house_rules: HouseRules | None = None
    deal: int | None = None
    deal_line: int | None = None
    layout: WrittenBoard | None = None
    player: str | None = None
    date: str | None = None

    # A deal's number that counts only if the layout has that deal's cards.
    claimed_deal: int | None = None
    # A variant that is tried first, for a record that names none.
    likely: Variant | None = None
    # Whether a solver or a program dealt the layout, so that its shape shows the rules.
    dealt_by_program: bool = False
    # The house rules that the file's program may have played a variant by, without saying so.
    program_rules: Callable[[Variant], Sequence[HouseRules]] = lambda variant: ()
    # Whether a ninth pile or a fifth cell in the moves is a sign of the variant, and no slip.
    places_show_variant: bool = True

    # Words, or whatever else the readings take. A `Fault` is a move that cannot be.
    moves: Sequence[Any] = ()
    # Whether those words are in a notation that only the readings know.
    own_notation: bool = False
    # From a move's index to its line and column.
    locate: Callable[[int], tuple[int | None, int | None]] = lambda index: (None, None)
    # The likeliest first.
    readings: Sequence[Reading] = (Reading(),)
    # Why the record cannot be read if more than one reading is legal.
    if_several_fit: Fault | None = None
    # Each note, with how many written moves stand before it.
    notes: list[tuple[int, str]] = attrs.Factory(list)
    # Each glyph, by the number of its written move.
    glyphs: dict[int, Glyph] = attrs.Factory(dict)
    # For a record of several lines or authors: the trunk and its variations, with their own
    # notes and glyphs. The trunk's words are also the `moves`.
    variations: Sequence[Variation] = ()
    # The result that the record claims, and its line.
    result: tuple[Status, int] | None = None

    # Whether a solver printed it. Its audit then reports a win as won, but credits no player.
    is_solution: bool = False

    # These five pass to the `RecordedLine`, which describes them.
    solver_from: int | None = None
    hints: int = 0
    takebacks: int = 0
    stands_at: int | None = None
    origin: str | None = None

    assumed: list[str] = attrs.Factory(list)
    warnings: list[str] = attrs.Factory(list)
    # For a format that has more than one line of play to say: adds that to a legal game's report.
    finish: Callable[[Report], Report] = lambda report: report

    def check_count(self, counted: int, by: str = "record") -> None:
        """Warn if the record says that it has some other number of moves."""
        if counted != len(self.moves):
            moves = plural(counted, "move")
            self.warnings.append(f"the {by} counts {moves}, but there are {len(self.moves)}")

    def expected_variant(self, options: ReadOptions) -> Variant | None:
        """The variant, with as many piles as a board is expected to have, if that is known."""
        variant = self.variant or (find_variant(options.variant) if options.variant else None)
        house_rules = self.house_rules or asked_rules(options)
        if "piles" not in house_rules:
            return variant
        variant = variant or VARIANTS["freecell"]
        return attrs.evolve(variant, rules=with_house_rules(variant, None, house_rules))


# What a solver printed, every move of which is its own.
solution = partial(WrittenGame, solver_from=0, is_solution=True)
