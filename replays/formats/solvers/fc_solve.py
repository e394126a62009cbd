"""What fc-solve prints: boards, moves as sentences or as tokens, or both."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs

from ....engine import Card, Remedy, Rule, Status
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME, PILES
from ...auditing.report import RecordError
from ...games.findings import Fault
from ...read_options import ReadOptions
from .. import lexer
from ..boards.board import SLOT, foundations_in, take_labelled
from ..boards.by_row import columns
from ..boards.cards import card_at, with_letters
from ..format import FileLine, Format, cannot_read, malformed
from ..headers import known_key
from ..readings import fc_solve_readings
from ..written import Reading, WrittenBoard, WrittenGame, solution
from .series import Step, cut_off, follow_boards

_BANNER = re.compile(r"\s*(?:-=){4,}-?\s*$")
_SEPARATOR = re.compile(r"\s*={10,}\s*$")
_SOLVED = re.compile(r"\s*this\s+game\s+is\s+solve?able\.?\s*$", re.I)
_UNSOLVED = re.compile(
    r"\s*(?:i\s+could\s+not\s+solve\s+this\s+game\.?\s*$|iterations\s+count\b)", re.I
)
_COUNTERS = re.compile(r"\s*(?:total\snumber\sof\sstates|this\sscan\sgenerated)", re.I)
# The lines that stand around a solution.
_FRAME = (_BANNER, _SOLVED, _UNSOLVED, _COUNTERS)
_GAVE_UP = re.compile(r"\s*iterations\s+count\b", re.I)
_MOVE = re.compile(r"\s*move(?::|\s+(?=a\s+card|[0-9]+\s+card|the\s+sequence))", re.I)
_SENTENCE = re.compile(
    r"move (?:a|([0-9]{1,3})) cards? from (stack|freecell) ([0-9]{1,3})"
    r" to (?:(stack|freecell) ([0-9]{1,3})|the foundations)\.?"
)
_PLACE = re.compile(r"from (stack|freecell) ([0-9]{1,3})")
_NUMBER = re.compile(r"(?:stack|freecell)\s+([0-9]+)", re.I)
_PICTURE_TOP = re.compile(r"(?:[HCDS]-\w+\s+){3}[HCDS]-\w+\s*$", re.I)
_CELL_RULE = re.compile(r"\s*---(?:\s---){0,3}\s*$")
_PILE_RULE = re.compile(r"\s*--(?:\s+--){3,}\s*$")
_FOUNDATION = re.compile(r"[HCDS]-\w", re.I)
_PART = "part of an fc-solve solution"
_ALIGN = "A picture's columns are 4 characters wide. Keep its spaces, or run fc-solve with -p -t."


@attrs.define
class _Printed:
    """A move, the lines of the board printed after it, or both."""

    line: int
    move: str | None = None
    board: Sequence[FileLine] = ()


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    game = solution(dealt_by_program=True)
    printed, tokens = _take_apart(game, with_letters(rows))
    if printed and printed[0].move is None:
        game.layout, printed = _first_board(printed), printed[1:]
    game.locate = (lambda index: (printed[index].line, None)) if printed else tokens.locate
    last_line = next((lineno for lineno, text in reversed(rows) if text.strip()), 0)
    boards = [_board_after(step, game.layout, last_line) for step in printed]
    first_place = _first_place(printed, [game.layout, *boards])
    game.assumed += ["piles and cells are counted from 1"] if first_place else []
    moves = [_move(step.move, first_place) if step.move else None for step in printed]
    if any(boards):
        game.moves = list(map(Step, (step.line for step in printed), moves, boards))
        game.readings = [Reading(follow=follow_boards)]
    else:
        game.moves = [move for move in moves if move] or tokens.words
        game.readings = fc_solve_readings(game.moves)
    return game


def _first_place(printed: Sequence[_Printed], boards: Sequence[WrittenBoard | Fault | None]) -> int:
    """fc-solve counts piles and cells from 0, and its web page from 1."""
    sources = [_PLACE.search(" ".join((step.move or "").lower().split())) for step in printed[:50]]
    # For each way of counting, how often the place that a card is said to leave does change.
    fits = [0, 0]
    for source, (before, after) in zip(sources, pairwise(boards), strict=False):
        if source and isinstance(before, WrittenBoard) and isinstance(after, WrittenBoard):
            old, new = (one.piles if source[1] == "stack" else one.cells for one in (before, after))
            for first in (0, 1):
                place = slice(int(source[2]) - first, int(source[2]) - first + 1)
                fits[first] += old[place] != new[place]
    if any(fits):
        return int(fits[1] > fits[0])
    numbers = {number for step in printed for number in _NUMBER.findall(step.move or "")}
    return int("0" not in numbers and "8" in numbers)


def _board_after(
    printed: _Printed, first: WrittenBoard | None, last_line: int
) -> WrittenBoard | Fault | None:
    if not printed.board:
        return None
    board: WrittenBoard | Fault
    try:
        board = _read_board(printed.board)
        piles, decks = (len(first.piles), first.decks) if first else (0, board.decks)
        whole = board.cards >= 52 * decks and len(board.piles) >= piles
    except RecordError as error:
        board, whole = error.fault, False
    if not whole and printed.board[-1][0] == last_line:
        hint = "Copy the rest. If fc-solve crashed while drawing pictures, run it with -p -t."
        board = cut_off(last_line, hint)
    return board


def _take_apart(
    game: WrittenGame, rows: Sequence[FileLine]
) -> tuple[list[_Printed], lexer.WrittenMoves]:
    """The sentences and boards, or else the tokens. The solver's verdict goes into the game."""
    banner = lexer.first_where(rows, _BANNER.match)
    content = (
        n for n, (_, text) in enumerate(rows) if _is_content(text) or lexer.holds_moves(text)
    )
    first = next(content, 0) if banner is None else banner
    game.assumed = lexer.skip_title([row for row in rows[:first] if not _owns(row[1])])
    unsolved = next((row for row in rows[:first] if _UNSOLVED.match(row[1])), None)
    steps, tokens = list[_Printed](), lexer.WrittenMoves()
    board: list[FileLine] | None = None
    for row in rows[first:]:
        lineno, text = row
        if not text.strip():
            continue
        if board is not None and text[0] == ":":
            board.append(row)
        elif _MOVE.match(text):
            steps.append(_Printed(lineno, text))
            board = None
        elif _SOLVED.match(text):
            game.result, board = (Status.WON, lineno), None
        elif _UNSOLVED.match(text):
            unsolved, board = row, None
        elif _BANNER.match(text) and unsolved and (steps or tokens.words):
            game.assumed.append(f"the partial solution from line {lineno} on was skipped")
            break
        elif _COUNTERS.match(text) or (lexer.DECORATION.match(text) and not _CELL_RULE.match(text)):
            board = None
        elif board is not None and not (
            lexer.FOUNDATIONS.match(text) and board[-1][1].lstrip()[0] == ":"
        ):
            board.append(row)
        elif _is_content(text):
            if not steps or steps[-1].board:
                steps.append(_Printed(lineno))
            board = steps[-1].board = [row]
        elif steps:
            raise _stray(lineno, text)
        else:
            tokens.add(lineno, text)
    if steps and tokens.words:
        raise cannot_read(tokens.words[0], _PART, *tokens.locate(0))
    if unsolved:
        lineno, text = unsolved
        gave_up = "gave up at its limit, and " if _GAVE_UP.match(text) else ""
        failure = f"fc-solve {gave_up}found no solution"
        if not steps and not tokens.words:
            raise malformed(f"{failure}, so there is no game here", lineno, remedy=Remedy("solve"))
        if not game.result:
            game.warnings.append(f"{failure}: this is as far as it got")
    return steps, tokens


def _stray(lineno: int, text: str) -> RecordError:
    column = len(text) - len(text.lstrip()) + 1
    return cannot_read(text, _PART, lineno, column, "Leave only what fc-solve printed.")


def _move(text: str, first_place: int) -> ByPlace | Fault:
    plain = " ".join(text.lower().split())
    if plain.startswith("move:") and isinstance(token := lexer.as_move(plain[5:]), ByPlace):
        return token
    sentence = _SENTENCE.fullmatch(plain)
    if not sentence:
        return lexer.unreadable_move(text.strip())
    ends = []
    for kind, number in (sentence.group(2, 3), sentence.group(4, 5)):
        places = PILES if kind == "stack" else CELLS
        if kind and not 0 <= int(number) - first_place < len(places):
            return Fault(Rule.NO_SUCH_PLACE, f"there is no {kind} {number}")
        ends.append(places[int(number) - first_place] if kind else HOME)
    return ByPlace(ends[0], ends[1], int(sentence[1] or 1))


def _is_content(text: str) -> bool:
    marks = (_BANNER.match, _MOVE.match, _UNSOLVED.match, _is_picture_top, lexer.is_board_line)
    return any(mark(text[:200]) for mark in marks)


def _owns(text: str) -> bool:
    marked = any(mark.match(text) for mark in (*_FRAME, _MOVE))
    return marked or bool(_PLACE.search(text)) or _is_picture_top(text)


def _first_board(steps: Sequence[_Printed]) -> WrittenBoard:
    layout = _read_board(steps[0].board)
    # If no trailing blanks were lost, every line of cells is as wide as the cells are many.
    printed = [text for step in steps for _, text in step.board[:2] if lexer.FREECELLS.match(text)]
    if len(printed) > 1 and len(set(map(len, printed))) == 1 and layout.slotted and layout.cells:
        layout.cell_count = len(layout.cells)
    elif layout.slotted:
        # Trimmed lines still show at least how many there are.
        widest = max((len(text.partition(":")[2].rstrip()) // SLOT for text in printed), default=0)
        layout.cells += [None] * (min(widest, len(CELLS)) - len(layout.cells))
    return layout


def _read_board(rows: Sequence[FileLine]) -> WrittenBoard:
    """A printed board, by pile or as a picture."""
    rule = lexer.first_where(rows, _PILE_RULE.match)
    if rule is not None:
        return _picture(rows, rule)
    layout = WrittenBoard()
    for row in rows:
        if not take_labelled(layout, row):
            raise _stray(*row)
    return layout


def _picture(rows: Sequence[FileLine], rule: int) -> WrittenBoard:
    layout = WrittenBoard(rows[0][0], cell_count=0)
    # The rule above the piles shows how far a pasted picture was indented.
    indent = rows[rule][1].index("-") - 1
    held: list[Card | None] = []
    for lineno, text in rows[:rule]:
        if _CELL_RULE.match(text):
            slots = len(text.split())
            if len(held) > slots:
                raise malformed("a card lies outside the cells", lineno - 1, hint=_ALIGN)
            layout.cells += (held + [None] * slots)[:slots]
            held = []
            continue
        if held:
            break
        home = _FOUNDATION.search(text)
        if home:
            layout.home += foundations_in(lineno, text, home.start())
        held = _slots(lineno, text[: home.start()] if home else text, indent)
    if held:
        raise malformed("a row of cells has no rule below it", layout.line, hint=_ALIGN)
    layout.cell_count = len(layout.cells)
    width, below = len(rows[rule][1].split()), rows[rule + 1 :]
    piles = columns([_slots(*row, indent) for row in below], [lineno for lineno, _ in below])
    layout.piles = piles + [()] * (width - len(piles))
    return layout


def _slots(lineno: int, text: str, indent: int) -> list[Card | None]:
    found: list[Card | None] = []
    for word in lexer.WORD.finditer(text):
        card = card_at(lineno, word[0], word.start() + 1)
        slot, over = divmod(word.end() - indent + 1, SLOT)
        if over or not 0 < slot <= len(CELLS):
            raise malformed(f"{card} stands in no column", lineno, word.start() + 1, _ALIGN)
        found += [*[None] * (slot - 1 - len(found)), card]
    return found


def _recognises(first_lines: Sequence[str]) -> bool:
    lines = lexer.above_notes(first_lines)
    marks = (_BANNER, _SOLVED, _UNSOLVED, _MOVE)
    if any(mark.match(text) for text in lines for mark in marks):
        # A banner may be only a flourish above a record of another kind.
        return not any(known_key(text) == "variant" for text in lines)
    if any(map(_PILE_RULE.match, lines)) and any(map(_is_picture_top, lines)):
        return True
    boards = sum(bool(lexer.FOUNDATIONS.match(text)) for text in lines)
    return boards > 1 and any(map(_SEPARATOR.match, lines)) and not any(map(known_key, lines))


def _is_picture_top(text: str) -> bool:
    return not lexer.is_board_line(text) and bool(_PICTURE_TOP.search(text[:200]))


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """A solution runs from its banner to its verdict and counters.

    With -hoi, a partial one stands before or right after the verdict that there is none.
    """
    last: re.Pattern[str] | None = None
    for row in rows:
        mark = next((mark for mark in _FRAME if mark.match(row[1])), None)
        if last and mark is _BANNER and last is not _UNSOLVED:
            yield None
        if last and mark is _UNSOLVED and last is not _BANNER:
            yield None
        if mark and (last or mark is not _COUNTERS):
            last = mark
        yield row


FORMAT = Format(
    name="fc-solve", order=30, parse=_parse, recognises=_recognises, split=_split, owns=_owns
)
