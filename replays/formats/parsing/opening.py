"""Settling which game a record plays, and from which board: by the file, the options or a guess."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile

import attrs

from ....engine import VARIANTS, Board, InputError, Rules, Variant
from ....engine.board import check_board
from ....engine.deals import MAX_DEAL, lay_out
from ....engine.errors import give
from ....engine.house_rules import (
    HouseRules,
    parse_house_rules,
    with_house_rules,
    write_house_rules,
)
from ....engine.notation import ByPlace, Request
from ....engine.places import CELLS, HOME
from ....engine.variants import find_variant
from ....engine.wording import plural
from ....events import Started
from ....events import opening as labels
from ...auditing.check_log import fault_in_start
from ...auditing.referee import Opening
from ...auditing.report import RecordError
from ...games.findings import Check, Fault, Findings
from ...read_options import ReadOptions, given_guess, given_rules, given_start
from .guesses import Doubt, cells_shown
from .interface import malformed
from .unsupported import unsupported
from .written_board import WrittenBoard

_RULES_OF = "the rules of"


@attrs.define
class Declared:
    """What a file declares about its game. `line` is where it gives the deal.

    A `claimed_deal` is taken only if the cards bear it out, and a `likely` variant only until the
    moves rule it out. `shown_rules` are house rules that the board's shape leaves no doubt of.
    `program_rules` has, by variant, the house rules that the file's program allows unasked.
    """

    variant: Variant | None = None
    cells: int | None = None
    deal: int | None = None
    layout: WrittenBoard | None = None
    player: str | None = None
    date: str | None = None
    line: int | None = None
    assumed: list[str] = attrs.Factory(list)
    house_rules: HouseRules | None = None
    claimed_deal: int | None = None
    likely: Variant | None = None
    shown_rules: HouseRules = attrs.Factory(dict)
    program_rules: Mapping[str, HouseRules] = attrs.Factory(dict)


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Turn the engine's complaints about a value into a fault on this line."""
    try:
        yield
    except InputError as error:
        raise malformed(error.message, line, hint=error.hint) from None


def open_game(
    declared: Declared, options: ReadOptions, moves: Iterable[Request | None] = ()
) -> Opening:
    """The start of the game. `moves` are looked at only if the variant must be guessed."""
    layout, number, warnings = declared.layout, declared.deal, []
    assumed = declared.assumed + (layout.assumed if layout else [])
    given, fallback = given_start(options), VARIANTS["freecell"]
    named = declared.variant or (find_variant(options.variant) if options.variant else None)
    house_rules = declared.house_rules or asked_for(options)
    settled, from_given = declared.variant is not None, False
    if layout is None and number is None:
        number = options.deal
        if given:
            layout, number, fallback = _as_layout(given), given.deal, VARIANTS[given.variant]
            house_rules = house_rules or labels.house_rules(given)
            from_given = given_rules(options) is not None
        elif number is None:
            hint = "Say where it starts, and which game it is unless that is FreeCell."
            raise RecordError(
                Fault(
                    Check.NO_DEAL,
                    "the record names no deal or board",
                    hint=hint,
                    remedy=give("deal", "board"),
                )
            )

    cells = options.cells if declared.cells is None else declared.cells
    variant = named or declared.likely or (fallback if from_given else None)
    # Past a word that is no move there may be prose, in which `of` spells one.
    requests = [] if variant else [m for m in takewhile(bool, moves) if isinstance(m, ByPlace)]
    variant = variant or _likeliest(layout, requests, cells, "piles" in house_rules) or fallback
    house_rules = {**declared.shown_rules, **house_rules}
    doubt = Doubt(
        variant,
        layout,
        house_rules,
        cells,
        requests,
        variant_named=named is not None or from_given,
        program_rules=declared.program_rules,
        settled=settled or from_given,
    )
    if guess := given_guess(options):
        variant, cells, house_rules = VARIANTS[guess.variant], guess.cells, guess.house_rules
    if cells is None and layout:
        cells = cells_shown(layout, variant)
    elif layout and layout.cell_count not in (None, cells):
        warnings.append(f"the board shows {plural(layout.cell_count or 0, 'cell')}, not {cells}")
    with at_line(declared.line):
        rules = with_house_rules(variant, cells, house_rules)
        dealt = None if number is None else lay_out(variant, rules, number)
    if not named or (guess and doubt.cells is None and rules.cells != variant.rules.cells):
        assumed.append(f"{_RULES_OF} {variant.title}, with {plural(rules.cells, 'cell')}")
    if added := {key: word for key, word in house_rules.items() if key not in doubt.house_rules}:
        assumed.append(f"{write_house_rules(added)}, as in the program that wrote it")

    board = _board(layout, variant, rules) if layout else dealt
    assert board
    for claimed in filter(None, (declared.claimed_deal, options.deal)):
        if number is None and claimed <= MAX_DEAL and lay_out(variant, rules, claimed) == board:
            number = claimed
    start = labels.started_on(variant.name, number, board, declared.player, declared.date)
    if layout and (fault := fault_in_start(start)):
        raise RecordError(attrs.evolve(fault, line=declared.line or layout.line))
    if given and given.board.piles != board.piles:
        warnings.append("the board given was not used: the record starts from another board")
    return Opening(start, tuple(assumed), tuple(warnings), partial(doubt.guesses, board))


def names_its_variant(report: Findings) -> bool:
    return not any(said.startswith(_RULES_OF) for said in report.assumed)


def asked_for(options: ReadOptions) -> HouseRules:
    """The house rules in the options, in their standard spellings."""
    return (
        parse_house_rules([write_house_rules(options.house_rules)]) if options.house_rules else {}
    )


def expected_shape(variant: Variant | None, house_rules: HouseRules | None) -> Variant | None:
    """The variant with as many piles as a board is expected to have, if that is known."""
    if not house_rules or "piles" not in house_rules:
        return variant
    variant = variant or VARIANTS["freecell"]
    return attrs.evolve(variant, rules=with_house_rules(variant, None, house_rules))


def _as_layout(start: Started) -> WrittenBoard:
    layout = WrittenBoard.of(start.board)
    if start.board.rules.cells != VARIANTS[start.variant].rules.cells:
        layout.cell_count = len(layout.cells)
    return layout


def _likeliest(
    layout: WrittenBoard | None, requests: Sequence[ByPlace], cells: int | None, piles_set: bool
) -> Variant | None:
    """The variant that the cards and places point to, if they rule out FreeCell."""
    places = {place for move in requests for place in (move.source, move.target)}
    fifth_cell = not places.isdisjoint(CELLS[4:])
    if layout:
        two_decks, ten_piles = layout.decks == 2, len(layout.piles) > 8
        fifth_cell = fifth_cell or len(layout.cells) > 4
        cells = layout.cell_count if cells is None else cells
    else:
        ten_piles = bool(places & {"9", "10"})
        many_home = sum(move.target is HOME for move in requests) > 52
        two_decks = ten_piles and (many_home or (fifth_cell and cells is None))
    if two_decks:
        return VARIANTS["bakers-two-deck"]
    if ten_piles and not piles_set:
        return VARIANTS["seahaven"]
    # Eight Off cannot be played with five or six cells.
    return VARIANTS["eight-off"] if fifth_cell and (cells is None or cells > 6) else None


def _board(layout: WrittenBoard, variant: Variant, rules: Rules) -> Board:
    cells, sizes = rules.cells, [len(pile) for pile in layout.piles]
    if not layout.cards_home and not any(layout.cells):
        if sizes == [1, 2, 3, 4, 5, 6, 7]:
            raise unsupported("a Klondike layout")
        if sorted(sizes) == [5] * 6 + [6] * 4 and any(
            sum(pile.count(card) for pile in layout.piles) > 1
            for card in set().union(*layout.piles)
        ):
            raise unsupported("a Spider layout")
    if any(layout.cells[cells:]):
        needed = max(slot for slot, card in enumerate(layout.cells, 1) if card)
        raise malformed(
            f"the board uses {plural(needed, 'cell')}, but {variant.title} has {cells} here",
            layout.line,
            hint="Check the board, or say which rules it has.",
            remedy=give("cells", "variant"),
        )
    foundations = layout.foundations(rules.decks)
    if len(sizes) == rules.piles and any(len(heights) > rules.decks for heights in foundations):
        raise malformed(
            f"a suit has more foundations than the {rules.decks} of {variant.title}",
            layout.line,
            hint="Check the foundations line.",
        )
    held = (*layout.cells, *[None] * cells)[:cells]
    board = Board(rules, tuple(layout.piles), held, foundations)
    if len(sizes) != rules.piles:
        raise malformed(
            f"the board has {plural(len(sizes), 'pile')} where {rules.piles} are needed"
            f" for {variant.title}{_deck_fault(board)}",
            layout.line,
            hint="Write a pile a line, with a lone : for an empty one; or say which game it is.",
            remedy=give("variant"),
        )
    return board


def _deck_fault(board: Board) -> str:
    """What is missing or surplus on a board with the wrong number of piles."""
    cards = tuple(card for pile in board.piles for card in pile)
    try:
        check_board(attrs.evolve(board, rules=attrs.evolve(board.rules, piles=1), piles=(cards,)))
    except InputError as error:
        return f", and {error.message}"
    return ""
