"""A solution as a series of boards: the move is what differs between two.

Solvitaire and fc-solve's DBM solver print nothing else. fc-solve itself may name the moves too.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

import attrs

from ....engine import Board, Card, Move, Place, Refusal, deals, legal_moves, legality
from ....engine.board import ScratchBoard, apply_moves
from ....engine.cards import DECK
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME, PILES
from ....engine.wording import plural, quote
from ...auditing.referee import Automatic, Playable, refused
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..boards.board import take_labelled
from ..boards.by_row import by_fields, by_position, columns, grid_of
from ..format import FileLine, Format, malformed, split_at, unsupported
from ..lexer import DECORATION, FOUNDATIONS, WORD, above_notes
from ..readings import Convention, is_open
from ..written import Pile, Reading, WrittenBoard, WrittenGame, solution

_SECTION = re.compile(r"\s*--- (\w[\w |()]{0,30}?) -+\s*$")
_OPENS = re.compile(r"\s*(?:solution:|success!|deal:)\s*$", re.I)
_DBM = re.compile(
    r"\s*(?:(?:column|freecell) [0-9]+ -> (?:column|freecell|foundation) [0-9]+\s*$|instance_run_)",
    re.I,
)
# Solvers are mostly run on Microsoft's first deals, and print no number.
_FIRST_DEALS = 32_000


@attrs.frozen
class Step:
    """A move as it is named, the board that is printed after it, or both."""

    line: int
    request: ByPlace | Fault | None = None
    board: WrittenBoard | Fault | None = None


def follow_boards(
    steps: Sequence[Step], scratch: ScratchBoard, loosely: bool = False
) -> Iterator[Playable]:
    """Each step's move, if it leads to the board that is printed.

    `loosely` allows for a solver that sorts its piles and cells, or sends cards home unprinted.
    """
    for step in steps:
        board, shown = scratch.freeze(), step.board
        if isinstance(step.request, Fault) or shown is None:
            assert step.request
            yield step.request
        elif isinstance(shown, Fault):
            yield shown
        else:
            move = _move_to(board, step.request, shown)
            moves = _loose_moves_to(board, shown) if loosely and isinstance(move, Fault) else None
            yield from moves or [move]


def _move_to(board: Board, request: ByPlace | None, shown: WrittenBoard) -> ByPlace | Fault:
    if len(shown.piles) != len(board.piles):
        message = f"this board has {plural(len(shown.piles), 'pile')}, not {len(board.piles)}"
        return Fault(Check.MALFORMED, message, line=shown.line)
    request = request or _difference_as_move(board, shown)
    if request is None:
        return Fault(Check.FALSE_BOARD, "no one move leads to the next board")
    if is_open(board, request):
        request = attrs.evolve(request, count=len(shown.piles[request.target.slot]) or None)
    move = legality.judge(board, request.source, request.target, request.count)
    if isinstance(move, Refusal):
        return refused(board, request, move)
    if wrong := _misprint(apply_moves(board, (move,)), shown):
        marked = ((move.source, move.count), (move.target, 1))
        message = f"the board after this move is wrong: {wrong}"
        return Fault(Check.FALSE_BOARD, message, marked=marked)
    return request


def _loose_moves_to(board: Board, shown: WrittenBoard) -> list[Playable] | None:
    """One move, and any to the foundations around it, that lead to the same cards in any order."""
    heights = shown.foundations(board.rules.decks)
    wanted = (sorted(shown.piles), sorted(filter(None, shown.cells)), heights)
    going = Convention("", lambda now, card: now.foundations[card.suit] != heights[card.suit])
    for move in sorted(legal_moves(board), key=lambda move: move.target is not HOME):
        after, moves = apply_moves(board, (move,)), list[Playable]([move])
        while request := going.automatic(after):
            card = after.cards_at(request.source)[-1]
            after = apply_moves(after, (Move(request.source, HOME, (card,)),))
            moves.append(Automatic(request))
        if (sorted(after.piles), sorted(filter(None, after.cells)), after.foundations) == wanted:
            return moves
    return None


def _shown_cells(board: Board, shown: WrittenBoard) -> list[Card | None]:
    """The printed cells. If their blanks were lost, each card is taken to be where it was."""
    if shown.slotted:
        return shown.cells
    left = [card for card in shown.cells if card]
    stayed = [left.pop(left.index(card)) if card in left else None for card in board.cells]
    return [card or (left.pop(0) if left else None) for card in stayed] + list(left)


def _changes(board: Board, shown: WrittenBoard) -> Iterator[tuple[Place, Pile, Pile]]:
    """Each pile and cell that differs, with what the board holds and what is printed."""
    for place, pile, printed_pile in zip(PILES, board.piles, shown.piles, strict=False):
        if pile != printed_pile:
            yield place, pile, printed_pile
    for cell, held, printed in zip_longest(CELLS, board.cells, _shown_cells(board, shown)):
        if held != printed:
            yield cell or CELLS[-1], (held,) if held else (), (printed,) if printed else ()


def _misprint(board: Board, shown: WrittenBoard) -> str | None:
    """How a printed board departs from the true one, if it does."""
    for place, held, printed in _changes(board, shown):
        return f"{place.label} is printed as {_spelt(printed)}, but is {_spelt(held)}"
    if shown.foundations(board.rules.decks) != board.foundations:
        true = _spelt(board.cards_at(HOME))
        return f"the foundations are printed wrongly: they are {true}"
    return None


def _spelt(cards: Sequence[Card]) -> str:
    return " ".join(cards) or "empty"


def _difference_as_move(board: Board, shown: WrittenBoard) -> ByPlace | None:
    """The move that would turn the board into the printed one, if one place lost cards."""
    changes = [(place, len(new) - len(old)) for place, old, new in _changes(board, shown)]
    lost = [(place, -growth) for place, growth in changes if growth < 0]
    gained = [place for place, growth in changes if growth > 0]
    if len(lost) != 1 or len(gained) > 1:
        return None
    source, count = lost[0]
    return ByPlace(source, gained[0] if gained else HOME, count)


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    by_section = any(_SECTION.match(text) for _, text in rows)
    boards = list(_solvitaire_boards(rows) if by_section else _labelled_boards(rows))
    if not boards:
        raise malformed("the solver printed no boards, so there is no game here")
    first, *later = boards
    first.cells += [None] * (max(len(board.cells) for board in boards) - len(first.cells))
    steps = [Step(board.line or 0, board=_if_whole(board, first, boards[-1])) for board in later]
    return solution(
        layout=first,
        claimed_deal=_number_of(first),
        dealt_by_program=True,
        moves=steps,
        locate=lambda index: (steps[index].line, None),
        readings=[Reading(follow=partial(follow_boards, loosely=True))],
    )


def _if_whole(board: WrittenBoard, first: WrittenBoard, last: WrittenBoard) -> WrittenBoard | Fault:
    if board.cards >= first.cards:
        return board
    if board is last:
        return cut_off(board.line)
    return Fault(Check.MALFORMED, "some of this board's cards are missing", line=board.line)


def cut_off(lineno: int | None, hint: str = "Copy the rest.") -> Fault:
    """A file that stops inside a board has not shown a false one."""
    message = "the file ends in a board that is not whole"
    return Fault(Check.CUT_OFF, message, line=lineno, hint=hint)


def _number_of(layout: WrittenBoard) -> int | None:
    """The number of the deal, if it is one of FreeCell's first."""
    if [len(pile) for pile in layout.piles] != [7] * 4 + [6] * 4:
        return None
    top_row = [pile[0] for pile in layout.piles]
    # This is the first step of the shuffle, which rules out all but one deal in 52.
    first = DECK.index(top_row[0])
    numbers = range(1, _FIRST_DEALS + 1)
    likely = (n for n in numbers if ((214013 * n + 2531011) >> 16 & 0x7FFF) % 52 == first)
    return next((n for n in likely if deals.shuffle(n, 1)[:8] == top_row), None)


def _labelled_boards(rows: Sequence[FileLine]) -> list[WrittenBoard]:
    """Boards by pile. Whatever is between them is the solver's log."""
    boards = []
    for row in rows:
        if FOUNDATIONS.match(row[1]):
            boards.append(WrittenBoard())
        if boards:
            take_labelled(boards[-1], row)
    return boards


def _solvitaire_boards(rows: Sequence[FileLine]) -> Iterator[WrittenBoard]:
    """Each board is sections of rows under titles, and ends in a ruled line."""
    sections: dict[str, list[FileLine]] = {}
    title, top = None, 0
    for lineno, text in (*rows, (0, "===")):
        if found := _SECTION.match(text):
            title, top = found[1].lower(), top if sections else lineno
            if title not in ("foundations", "cells", "tableau piles"):
                raise unsupported(f"another game, which has a {quote(found[1])}")
            if title in sections:
                raise malformed("the ruled line below a board is missing", lineno)
            sections[title] = []
        elif title and DECORATION.match(text):
            yield _solvitaire_board(top, sections)
            sections, title = {}, None
        elif title and text.strip():
            sections[title].append((lineno, text))


def _solvitaire_board(lineno: int, sections: Mapping[str, Sequence[FileLine]]) -> WrittenBoard:
    home, cells = (
        [card for row in grid_of(sections.get(title, ())) for card in row]
        for title in ("foundations", "cells")
    )
    rows = sections.get("tableau piles", ())
    grid = grid_of(rows)
    grid = grid and (by_fields(rows, grid) or by_position(rows, grid) or grid)
    # Each row ends in a tab, which would pass for one more pile.
    width = len(WORD.findall(rows[0][1])) if rows else 0
    piles = columns(grid, [number for number, _ in rows])
    tops = [(top.suit, top.rank) for top in home if top]
    piles = piles[:width] + list(filter(None, piles[width:]))
    return WrittenBoard(lineno, piles, cells, tops, len(cells))


def _recognises(first_lines: Sequence[str]) -> bool:
    lines = above_notes(first_lines)
    titles = {found[1].lower() for text in lines if (found := _SECTION.match(text))}
    return "tableau piles" in titles or any(map(_DBM.match, lines))


FORMAT = Format(
    name="series",
    order=28,
    parse=_parse,
    recognises=_recognises,
    split=split_at(_OPENS.match),
    owns=lambda text: _SECTION.match(text) or _DBM.match(text) or "[]" in text or text == "END",
)
