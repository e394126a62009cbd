"""Where a written game may start: its rules and its board, by the file, the options or a guess."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

import attrs

from ....engine import VARIANTS, Board, InputError, Rules, Suit, Variant
from ....engine.board import check_board
from ....engine.deals import MAX_DEAL, lay_out
from ....engine.errors import give
from ....engine.house_rules import HouseRules, with_house_rules, write_house_rules
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME
from ....engine.variants import find_variant
from ....engine.wording import plural
from ....events import Started, limits, opening
from ...auditing.check_log import fault_in_start
from ...auditing.report import RecordError
from ...games.findings import Check, Fault
from ...read_options import ReadOptions, asked_rules, given_start
from ..format import at_line, malformed, too_large, unsupported
from ..lexer import as_move
from ..written import WrittenBoard, WrittenGame

_FREECELL = VARIANTS["freecell"]
_FORECELL: HouseRules = {"empty-pile": "kings"}
_LOOSEST: HouseRules = {"build": "any-suit", "empty-pile": "any", "runs": "free"}


@attrs.frozen
class PossibleStart:
    """One way for a game to begin, and what had to be assumed for it."""

    event: Started
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # Whether the file or the options gave these rules.
    named: bool = True
    # It deals other cards or has more cells than the record shows: a few legal moves prove nothing.
    remote: bool = False
    # It is never believed, and only shows whether the record is of some other game.
    probe: bool = False


@attrs.frozen
class _Known:
    """What the file and the options say together. The file comes first."""

    game: WrittenGame
    layout: WrittenBoard | None
    deal: int | None
    claimed_deals: Sequence[int]
    cells: int | None
    house_rules: HouseRules
    likeliest: Variant
    variant_named: bool
    # A file that names its variant and not its cells means the usual number.
    cells_settled: bool
    places: Sequence[ByPlace]


def possible_starts(game: WrittenGame, options: ReadOptions) -> Iterator[PossibleStart]:
    """The likeliest start, and then the others that the record allows, the plainest first.

    Raises `RecordError` if even the likeliest cannot be laid out.
    """
    known = _gather(game, options)
    layout, variant = known.layout, known.likeliest
    forecell = game.dealt_by_program and layout and layout.is_forecell_deal and variant is _FREECELL
    first = _start(known, variant, known.cells, _FORECELL if forecell else {})
    yield first

    board = first.event.board
    guesses = [
        (other, cells, house_rules)
        for other in _variants(known, board)
        for cells in _cell_counts(known, other, board)
        for house_rules in ({}, *game.program_rules(other))
    ]
    seen = {(variant.name, board.rules)}
    for other, cells, house_rules in sorted(guesses, key=lambda guess: len(guess[2])):
        with suppress(RecordError):
            start = _start(known, other, cells, house_rules, guessed=True)
            if (key := (other.name, start.event.board.rules)) not in seen:
                seen.add(key)
                yield attrs.evolve(start, remote=_is_remote(known, other, cells, board))
    if not known.variant_named and "build" not in known.house_rules:
        yield attrs.evolve(_start(known, variant, board.rules.cells, _LOOSEST), probe=True)


def _gather(game: WrittenGame, options: ReadOptions) -> _Known:
    layout, number, given = game.layout, game.deal, given_start(options)
    named = game.variant or (find_variant(options.variant) if options.variant else None)
    house_rules = game.house_rules or asked_rules(options)
    fallback, settled = _FREECELL, game.variant is not None
    if layout is None and number is None:
        number = options.deal
        if given:
            layout, number = _as_layout(given.event), given.event.deal
            house_rules = house_rules or opening.house_rules(given.event)
            fallback = VARIANTS[given.event.variant]
            if given.named:
                named, settled = named or fallback, True
        elif number is None:
            hint = "Say where it starts, and which game it is unless that is FreeCell."
            message = "the record names no deal or board"
            fault = Fault(Check.NO_DEAL, message, hint=hint, remedy=give("deal", "board"))
            raise RecordError(fault)
    if game.player and len(game.player) > limits.MAX_NAME:
        raise too_large(f"a player's name has at most {limits.MAX_NAME} characters")

    shown_cells = game.layout.cell_count if game.layout else None
    cells = game.cells
    if cells is None and options.cells is not None:
        cells = options.cells if shown_cells is None else shown_cells
    variant = named or game.likely
    places = [] if variant or not game.places_show_variant else places_moved(game)
    variant = variant or _likeliest(layout, places, cells, "piles" in house_rules) or fallback
    if game.likely and layout and game.likely.rules.piles != len(layout.piles) >= 4:
        house_rules = {"piles": str(len(layout.piles)), **house_rules}
    claimed = [n for n in (game.claimed_deal, options.deal) if n and n <= MAX_DEAL]
    return _Known(
        game, layout, number, claimed, cells, house_rules, variant, bool(named), settled, places
    )


def places_moved(game: WrittenGame) -> list[ByPlace]:
    """The moves that name their places. Past a word that is no move, there may be only prose."""
    moves = (as_move(move) if isinstance(move, str) else move for move in game.moves)
    readable = takewhile(lambda move: move and not isinstance(move, Fault), moves)
    requests = (getattr(move, "request", move) for move in readable)
    return [request for request in requests if isinstance(request, ByPlace)]


def _as_layout(start: Started) -> WrittenBoard:
    board = start.board
    home = [(suit, height) for suit in Suit for height in board.foundations[suit] if height]
    usual = board.rules.cells == VARIANTS[start.variant].rules.cells
    count = None if usual else board.rules.cells
    return WrittenBoard(None, list(board.piles), list(board.cells), home, count)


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


def _start(
    known: _Known, variant: Variant, cells: int | None, unsaid: HouseRules, guessed: bool = False
) -> PossibleStart:
    """The start under a variant, with house rules that the record leaves `unsaid`."""
    game, layout, number, warnings = known.game, known.layout, known.deal, []
    if cells is None and layout:
        cells = _cells_shown(layout, variant)
    elif layout and layout.cell_count not in (None, cells):
        warnings.append(f"the board shows {plural(layout.cell_count or 0, 'cell')}, not {cells}")
    with at_line(game.deal_line):
        rules = with_house_rules(variant, cells, {**unsaid, **known.house_rules})
        dealt = None if number is None else lay_out(variant, rules, number)
    board = _board(layout, variant, rules) if layout else dealt
    assert board
    if number is None:
        numbers = (n for n in known.claimed_deals if lay_out(variant, rules, n) == board)
        number = next(numbers, None)
    event = opening.started_on(variant.name, number, board, game.player, game.date)
    if layout and (fault := fault_in_start(event)):
        raise RecordError(attrs.evolve(fault, line=game.deal_line or layout.line))

    fewer_cells = guessed and known.cells is None and rules.cells != variant.rules.cells
    named = known.variant_named and not fewer_cells
    assumed = [*game.assumed, *(layout.assumed if layout else ())]
    if not named:
        assumed.append(f"the rules of {variant.title}, with {plural(rules.cells, 'cell')}")
    changed = opening.house_rules(event) if unsaid else {}
    if added := {k: v for k, v in unsaid.items() if k in changed and k not in known.house_rules}:
        why = "the program that wrote it"
        if unsaid is _FORECELL:
            why = "Forecell (Eight Off deals alike, but nothing here needs its rules)"
        assumed.append(f"{write_house_rules(added)}, as in {why}")
    return PossibleStart(event, tuple(assumed), tuple(warnings), named)


def _board(layout: WrittenBoard, variant: Variant, rules: Rules) -> Board:
    _refuse_other_games(layout)
    cells, sizes = rules.cells, [len(pile) for pile in layout.piles]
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


def _refuse_other_games(layout: WrittenBoard) -> None:
    """These are known by the shape of their deals."""
    sizes = [len(pile) for pile in layout.piles]
    if layout.cards_home or any(layout.cells):
        return
    if sizes == [1, 2, 3, 4, 5, 6, 7]:
        raise unsupported("a Klondike layout")
    if [8, 8, 8, 7, 6, 5, 4, 3, 2, 1] in (sizes, sizes[::-1]):
        raise unsupported("another game, Simple Simon")
    cards = [card for pile in layout.piles for card in pile]
    if sorted(sizes) == [5] * 6 + [6] * 4 and len(set(cards)) < len(cards):
        raise unsupported("a Spider layout")


def _cells_shown(layout: WrittenBoard, variant: Variant) -> int | None:
    """People leave out empty cells at the end, so a short list says nothing."""
    if layout.cell_count is not None:
        return layout.cell_count
    more = variant.rules.cells < len(layout.cells) <= len(CELLS) and layout.cells[-1] is None
    return len(layout.cells) if more else None


def _variants(known: _Known, first: Board) -> list[Variant]:
    """The likeliest, and unless it is named, the others that the board's shape allows."""

    def has_shape(variant: Variant) -> bool:
        piles = int(known.house_rules.get("piles", variant.rules.piles))
        return (variant.rules.decks, piles) == (first.rules.decks, first.rules.piles)

    others = [
        variant
        for variant in VARIANTS.values()
        if variant is not known.likeliest and (not known.layout or has_shape(variant))
    ]
    # Doublet Cell allows no move that FreeCell does not, so it is the last resort.
    others.sort(key=lambda row: (not _deals_cells_so(known, row), not row.rules.cell_to_cell))
    return [known.likeliest] if known.variant_named else [known.likeliest, *others]


def _deals_cells_so(known: _Known, variant: Variant) -> bool:
    """Whether the layout is level piles, and as many full cells as the variant deals."""
    layout = known.layout
    if not layout or layout.cards_home or len(set(map(len, layout.piles))) != 1:
        return False
    return len(layout.cells) - layout.cells.count(None) == len(variant.dealt_cells) > 0


def _cell_counts(known: _Known, variant: Variant, first: Board) -> range:
    """From the most cells that the record could have had under a variant, down to the fewest."""
    layout, fewest = known.layout, max(variant.dealt_cells, default=-1) + 1
    exact = layout.cell_count if layout and known.cells is None else known.cells
    exact = first.rules.cells if known.cells_settled else exact
    if exact is not None:
        return range(exact, exact + 1 if exact >= fewest else exact)
    most = (layout and _cells_shown(layout, variant)) or variant.rules.cells
    if not layout or not (any(layout.cells) or layout.labelled):
        used = (move.target.slot + 1 for move in known.places if move.target.is_cell)
        most = max(most, min(max(used, default=0), first.rules.cells))
    unseen = layout and most > max(first.rules.cells, len(layout.cells))
    if unseen and not _deals_cells_so(known, variant):
        most = first.rules.cells
    return range(most, fewest - 1, -1)


def _is_remote(known: _Known, variant: Variant, cells: int, first: Board) -> bool:
    def deals(row: Variant) -> object:
        return row.rules.decks, row.rules.piles, row.dealt_cells

    if known.game.dealt_by_program and _deals_cells_so(known, variant):
        return False
    other_cards = not known.layout and deals(variant) != deals(known.likeliest)
    shown = len(known.layout.cells) if known.layout else 0
    more_cells = cells > min(first.rules.cells, max(variant.rules.cells, shown))
    return other_cards or (more_cells and known.cells is None)
