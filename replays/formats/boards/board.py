"""A board as lines of text: a pile on each, as fc-solve and PySolFC write it, or else by row."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ....engine import Board, Suit, Variant
from ....engine.cards import RANKS, find_card
from ....engine.wording import plural
from ....events import Started
from ...auditing.report import RecordError
from ...read_options import ReadOptions
from .. import lexer
from ..format import FileLine, Format, cannot_read, malformed
from ..headers import RULE_KEYS, rule_headers, take_headers
from ..reading.starts import possible_starts
from ..writing import Output, Writer, WriteRequest, left_out
from ..written import Pile, WrittenBoard, WrittenGame
from .by_row import dealt_to_cells, is_whole, take_rows, under_first_row, with_places
from .cards import card_or_gap, cards_in, holds_a_deck, is_gap, respelt

MAX_BOARD_BYTES = 100_000
SLOT = 4  # how many characters fc-solve prints for a cell or a column

_NUMBERED = re.compile(r"\s*(?:(?:pile|col|column|stack)\s*)?([0-9]{1,2})\s*:", re.I)
_SUIT_ORDER = (Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES)
_HEIGHTS = {"0": 0, "1": 1, "10": 10} | {rank: n for n, rank in enumerate(RANKS, 1)}


def board_lines(board: Board) -> list[str]:
    """The board by pile. Every cell fills a slot, which tells a reader how many there are."""
    home = [
        f"{suit.letter}-{('0' + RANKS)[board.foundations[suit][deck]]}"
        for deck in range(board.rules.decks)
        for suit in _SUIT_ORDER
    ]
    return [
        f"Foundations: {' '.join(home)}",
        "Freecells:" + "".join((card or "-").rjust(SLOT) for card in board.cells),
        *(" ".join((":", *pile)) for pile in board.piles),
    ]


def _write(request: WriteRequest) -> Output:
    """The position as fc-solve takes it, and its rules if the cards do not show them.

    They come last, because fc-solve reads no further than the piles.
    """
    position = request.position
    start, lines = position.game.start, board_lines(position.board)
    if not _shows_its_rules(lines, start):
        headers = rule_headers(start).items()
        lines += [f"{key}: {value}" for key, value in headers if value is not None]
    return Output("\n".join(lines) + "\n", caveats=left_out(position, (), 0))


def _shows_its_rules(lines: Sequence[str], start: Started) -> bool:
    try:
        plain = _parse(None, list(enumerate(lines, 1)), ReadOptions())
        shown = next(possible_starts(plain, ReadOptions())).event
    except RecordError:
        return False
    same = (shown.variant, shown.board.rules) == (start.variant, start.board.rules)
    return same and not start.house_rules


def _parse(shape: str | None, rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    game = WrittenGame()
    cards = take_headers(game, rows, RULE_KEYS)
    layout = game.layout = parse_board(cards, game.expected_variant(options), shape)
    game.claimed_deal = lexer.deal_in_title(row for row in rows if row[0] < (layout.line or 0))
    return game


def parse_board(
    rows: Sequence[FileLine], variant: Variant | None, shape: str | None = None
) -> WrittenBoard:
    """The cards in these lines. `shape` is `pile` or `row` when the user has said which."""
    rows = _without_numbers([row for row in rows if not lexer.DECORATION.match(row[1])])
    rows, assumed = respelt(_without_cursor(rows))
    first = lexer.first_where(
        rows, lambda text: lexer.is_board_line(text) or lexer.holds_cards(text)
    )
    if first is None:
        raise malformed("there are no cards here to make a board of")
    layout = WrittenBoard(rows[first][0], assumed=lexer.skip_title(rows[:first]) + assumed)
    body = [
        row for row in rows[first:] if lexer.PILE.match(row[1]) or not take_labelled(layout, row)
    ]
    body = [row for row in body if not _numbers_the_columns(row[1])]
    filled = [row for row in body if lexer.WORD.search(row[1])]
    colons = any(lexer.PILE.match(text) for _, text in filled)
    bare = not colons and not layout.labelled
    if bare and shape != "pile" and (found := _grid(layout, filled, variant)):
        return found
    piled = shape == "pile" or colons or any(is_gap(text.strip()) for _, text in filled)
    if not piled and take_rows(layout, filled, variant, sure=shape == "row"):
        return layout
    layout.piles = [_pile(row) for row in filled]
    if bare and (found := _patsolve(layout, body, variant)):
        return found
    needed = variant.rules.piles if variant else 10 if layout.decks == 2 or len(filled) > 8 else 8
    if len(filled) < needed:
        _add_empty_piles(layout, body, needed - len(filled))
    return layout


def labelled_board(rows: Sequence[FileLine]) -> WrittenBoard:
    """The cards in lines that are all `is_board_line`."""
    rows, assumed = respelt(rows)
    layout = WrittenBoard(assumed=assumed)
    for row in rows:
        take_labelled(layout, row)
    return layout


def take_labelled(layout: WrittenBoard, row: FileLine) -> bool:
    """Add a line to the board, if it is the foundations, the cells or a pile with its colon."""
    lineno, text = row
    if match := lexer.PILE.match(text):
        layout.piles.append(cards_in(lineno, text, match.end()))
    elif match := lexer.FOUNDATIONS.match(text):
        _label_once(layout, "foundations", lineno)
        layout.home += foundations_in(lineno, text, match.end())
    elif match := lexer.FREECELLS.match(text):
        _label_once(layout, "cells", lineno)
        _take_cells(layout, lineno, text, match.end())
    else:
        return False
    layout.line = layout.line or lineno
    return True


def _label_once(layout: WrittenBoard, what: str, lineno: int) -> None:
    if what in layout.labelled:
        raise malformed(f"the {what} are given twice", lineno, hint="A board has one such line.")
    layout.labelled.add(what)


def _take_cells(layout: WrittenBoard, lineno: int, text: str, start: int) -> None:
    words = list(lexer.WORD.finditer(text, start))
    shown = [card_or_gap(lineno, word) for word in words]
    layout.slotted = all((word.end() - start) % SLOT == 0 for word in words)
    if not layout.slotted:
        layout.cells = shown
        return
    layout.cells = [None] * ((words[-1].end() - start) // SLOT if words else 0)
    for word, card in zip(words, shown, strict=True):
        layout.cells[(word.end() - start) // SLOT - 1] = card
    slots, over = divmod(len(text) - start, SLOT)
    if None in shown:
        layout.cell_count = len(layout.cells)
    elif not over:
        layout.cells += [None] * (slots - len(layout.cells))


def foundations_in(lineno: int, text: str, start: int = 0) -> Iterator[tuple[Suit, int]]:
    for word in lexer.WORD.finditer(text, start):
        suit, _, rank = word[0].upper().replace("\u2013", "-").partition("-")
        if (ace := find_card("A" + suit)) and rank in _HEIGHTS:
            yield ace.suit, _HEIGHTS[rank]
        elif top := find_card(word[0]):
            yield top.suit, top.rank
        elif not is_gap(word[0]):
            hint = "Write each as its suit and top rank, like H-0 C-A D-T."
            raise cannot_read(word[0], "a foundation", lineno, word.start() + 1, hint)


def _without_numbers(rows: Sequence[FileLine]) -> list[FileLine]:
    """Turn `1: KH QC` into `: KH QC`, if the numbers run in order."""
    found = [_NUMBERED.match(text) for _, text in rows]
    numbers = [int(match[1]) for match in found if match]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return list(rows)
    return [
        (lineno, ":".rjust(match.end()) + text[match.end() :] if match else text)
        for (lineno, text), match in zip(rows, found, strict=True)
    ]


def _numbers_the_columns(text: str) -> bool:
    words = lexer.WORD.findall(text)
    runs = ([str(number) for number in range(first, first + len(words))] for first in (0, 1))
    return len(words) > 3 and (words in runs or "".join(words) == "1234567890")


def _without_cursor(rows: Sequence[FileLine]) -> Sequence[FileLine]:
    """A web game draws its cursor as `>`, in place of a space."""
    cleared = {n: text.replace(">", " ") for n, text in rows if text.count(">") == 1}
    marked = {n: text for n, text in cleared.items() if lexer.holds_cards(text)}
    return [(n, marked.get(n, text)) for n, text in rows] if len(marked) == 1 else rows


def _grid(
    layout: WrittenBoard, filled: Sequence[FileLine], variant: Variant | None
) -> WrittenBoard | None:
    """The board, if the first of its rows is the cells and the foundations."""
    found = under_first_row(layout, filled)
    # A deal whose first row ends in the four aces is whole either way.
    dealt = found and found.cards_home == 4 and len(found.home) == 4 and all(found.cells)
    return None if dealt or (variant and variant.rules.piles != 8) else found


def _patsolve(
    layout: WrittenBoard, body: Sequence[FileLine], variant: Variant | None
) -> WrittenBoard | None:
    """The board, if it is patsolve's: the piles, a line of cells, then one of foundations."""
    counts = (variant.rules.piles,) if variant else (8, 10)
    # Ten piles are whole too if the last is only aces, but these are far likelier to be home.
    aces = not variant and layout.piles and all(card.rank == 1 for card in layout.piles[-1])
    if len(layout.piles) in counts and is_whole(layout) and not aces:
        return None
    last = max((n for n, (_, text) in enumerate(body) if lexer.WORD.search(text)), default=0)
    with_blanks = [_pile(row) for row in body[: last + 1]]
    ways = (with_blanks, layout.piles)
    found = (board for lines in ways for board in _extra_lines(layout, lines, variant))
    board = next(filter(is_whole, found), None)
    # Cards that are all there, in no more lines than piles, are piles with blank ones between.
    return None if len(layout.piles) <= counts[0] and is_whole(layout) else board


def _extra_lines(
    layout: WrittenBoard, lines: Sequence[Pile], variant: Variant | None
) -> Iterator[WrittenBoard]:
    for count in (variant.rules.piles,) if variant else (10, 8):
        piles, extra = lines[:count], lines[count:]
        if len(extra) not in (1, 2):
            continue
        # A lone extra line is the foundations if the blank one for the cells was lost.
        for cells, tops in [extra] if len(extra) == 2 else [(extra[0], ()), ((), extra[0])]:
            board = with_places(layout, piles, cells, tops)
            if len(cells) > (variant.rules.cells if variant else 4 * board.decks):
                continue
            if not tops and len(set(map(len, piles))) == 1:
                board.cells = dealt_to_cells(cells, variant, count) or board.cells
            named = [name for name, cards in (("cells", cells), ("foundations", tops)) if cards]
            said = f"the {' and the '.join(named)} follow the piles, unlabelled"
            board.assumed = [*layout.assumed, said]
            yield board


def _pile(row: FileLine) -> Pile:
    lineno, text = row
    colon = lexer.PILE.match(text)
    start = colon.end() if colon else 0
    return () if is_gap(text[start:].strip()) else cards_in(lineno, text, start)


def _add_empty_piles(layout: WrittenBoard, body: Sequence[FileLine], missing: int) -> None:
    """Let blank lines stand for the missing piles, if there is just one way for them to."""
    blanks, piles = [], 0  # for each blank line, how many piles are above it
    for _, text in body:
        if lexer.WORD.search(text):
            piles += 1
        else:
            blanks.append(piles)
    above = [at for at in blanks if at < piles]
    between = [at for at in above if at]
    if len(between) == missing:
        chosen = between
    elif len(above) == missing or (len(above) > missing and len(set(above)) == 1):
        chosen = above[:missing]
    elif not layout.labelled or len(blanks) < missing:
        return  # a pile was more likely lost than emptied
    elif len(above) < missing:
        chosen = blanks[:missing]
    else:
        raise malformed(
            f"the board lacks {plural(missing, 'pile')}, and has {len(above)} blank lines:"
            " it is not clear which of them are empty piles",
            layout.line,
            hint="Write a lone : for each empty pile.",
        )
    for at in reversed(chosen):
        layout.piles.insert(at, ())
    places = ", ".join(str(at + n) for n, at in enumerate(chosen, 1))
    layout.assumed.append(f"blank lines stand for empty piles ({places})")


def _recognises(first_lines: Sequence[str]) -> bool:
    plain = any(lexer.is_board_line(text) or lexer.surely_cards(text) for text in first_lines)
    return plain or holds_a_deck(first_lines)


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """Another board begins where the label that began the first, foundations or cells, recurs."""
    label: re.Pattern[str] | None = None
    has_piles = False
    for row in rows:
        text = row[1]
        if label and has_piles and label.match(text):
            has_piles = False
            yield None
        elif lexer.PILE.match(text) or lexer.holds_cards(text.partition(":")[0]):
            has_piles = True
        elif not has_piles and not label:
            label = next(
                (kind for kind in (lexer.FOUNDATIONS, lexer.FREECELLS) if kind.match(text)), None
            )
        yield row


FORMAT = Format(
    name="board",
    order=70,
    recognises=_recognises,
    split=_split,
    parse=partial(_parse, None),
    writer=Writer(write=_write, order=40, extensions=(".board",)),
    max_bytes=MAX_BOARD_BYTES,
)
# For a board whose shape could be read either way. These are never detected, only asked for.
BY_PILE, BY_ROW = (
    Format(name=name, order=70, split=_split, parse=parse, max_bytes=MAX_BOARD_BYTES)
    for name, parse in (("piles", partial(_parse, "pile")), ("rows", partial(_parse, "row")))
)
