"""Settling which game a record plays, and from which board: by the file, the options or a guess."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

import attrs

from ....engine import VARIANTS, Board, InputError, Variant, deal
from ....engine.board import check_board
from ....engine.notation import ByPlace, Request
from ....engine.places import CELLS, HOME
from ....engine.variants import find_variant
from ....engine.wording import plural
from ....events import Started
from ...auditing.check_log import fault_in_start
from ...auditing.referee import Opening
from ...auditing.report import RecordError
from ...findings import Check, Fault
from ...read_options import ReadOptions, given_start
from .interface import malformed
from .unsupported import unsupported
from .written_board import WrittenBoard


@attrs.define
class Declared:
    """What a file declares about its game. `line` is where it gives the deal."""

    variant: Variant | None = None
    cells: int | None = None
    deal: int | None = None
    layout: WrittenBoard | None = None
    player: str | None = None
    date: str | None = None
    line: int | None = None
    assumed: list[str] = attrs.Factory(list)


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
    if layout is None and number is None:
        number = options.deal
        if given:
            layout, number, fallback = _as_layout(given), given.deal, VARIANTS[given.variant]
        elif number is None:
            hint = "Pass `deal=N` or `board=FILE`, and `variant=` unless the game is FreeCell."
            raise RecordError(Fault(Check.NO_DEAL, "the record names no deal or board", hint=hint))

    named = declared.variant or (find_variant(options.variant) if options.variant else None)
    cells = options.cells if declared.cells is None else declared.cells
    variant = named or _guess(layout, moves, cells) or fallback
    if cells is None and layout:
        cells = _cells_shown(layout, variant)
    elif layout and layout.cell_count not in (None, cells):
        warnings.append(f"the board shows {plural(layout.cell_count or 0, 'cell')}, not {cells}")
    with at_line(declared.line):
        rules = variant.with_cells(cells)
        dealt = None if number is None else deal(variant.name, number, cells)
    if not named:
        assumed.append(f"the rules of {variant.title}, with {plural(rules.cells, 'cell')}")

    board = _board(layout, variant, rules.cells) if layout else dealt
    assert board
    if number is None and options.deal and deal(variant.name, options.deal, cells) == board:
        number = options.deal
    start = Started(variant.name, number, board, declared.player, declared.date)
    if layout and (fault := fault_in_start(start)):
        raise RecordError(attrs.evolve(fault, line=declared.line or layout.line))
    if given and given.board.piles != board.piles:
        warnings.append("`board=` was not used: the record starts from another board")
    return Opening(start, tuple(assumed), tuple(warnings))


def _as_layout(start: Started) -> WrittenBoard:
    layout = WrittenBoard.of(start.board)
    if start.board.rules != VARIANTS[start.variant].rules:
        layout.cell_count = len(layout.cells)
    return layout


def _guess(
    layout: WrittenBoard | None, moves: Iterable[Request | None], cells: int | None
) -> Variant | None:
    """The variant that the cards and places point to, if they rule out FreeCell."""
    # Past a word that is no move there may be prose, in which `of` spells one.
    requests = [move for move in takewhile(bool, moves) if isinstance(move, ByPlace)]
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
    if ten_piles:
        return VARIANTS["seahaven"]
    # Eight Off cannot be played with five or six cells.
    return VARIANTS["eight-off"] if fifth_cell and (cells is None or cells > 6) else None


def _cells_shown(layout: WrittenBoard, variant: Variant) -> int | None:
    """People leave out empty cells at the end, so a short list says nothing."""
    if layout.cell_count is not None:
        return layout.cell_count
    more = variant.rules.cells < len(layout.cells) <= len(CELLS) and layout.cells[-1] is None
    return len(layout.cells) if more else None


def _board(layout: WrittenBoard, variant: Variant, cells: int) -> Board:
    rules, sizes = variant.with_cells(cells), [len(pile) for pile in layout.piles]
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
            hint="Check the board, or pass `cells=` or `variant=`.",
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
            hint="Write a pile a line, with a lone : for an empty one; or pass `variant=`.",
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
