"""What fc-solve prints: boards, moves as sentences or as tokens, or both."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile

import attrs

from ....engine import Board, Remedy, Rule, Status
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME, PILES
from ....engine.wording import plural, quote
from ...auditing.referee import Referee
from ...auditing.report import RecordError, Report
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..parsing import pictures, run_lengths
from ..parsing.board_text import is_board_line
from ..parsing.headers import known_key
from ..parsing.interface import FileLine, Format, malformed
from ..parsing.left_out_moves import is_open
from ..parsing.opening import Declared, open_game
from ..parsing.words import DECORATION, WrittenMoves, as_move, holds_moves, skip_title
from ..parsing.written_board import FOUNDATIONS, FREECELLS, SLOT, WrittenBoard

_BANNER = re.compile(r"\s*(?:-=){4,}-?\s*$")
_SEPARATOR = re.compile(r"\s*={10,}\s*$")
_SOLVED = re.compile(r"\s*this\s+game\s+is\s+solve?able\.?\s*$", re.I)
_UNSOLVED = re.compile(
    r"\s*(?:i\s+could\s+not\s+solve\s+this\s+game\.?\s*$|iterations\s+count\b)", re.I
)
_COUNTERS = re.compile(r"\s*(?:total\snumber\sof\sstates|this\sscan\sgenerated)", re.I)
_GAVE_UP = re.compile(r"\s*iterations\s+count\b", re.I)
_MOVE = re.compile(r"\s*move(?::|\s+(?=a\s+card|[0-9]+\s+card|the\s+sequence))", re.I)
_SENTENCE = re.compile(
    r"move (?:a|([0-9]{1,3})) cards? from (stack|freecell) ([0-9]{1,3})"
    r" to (?:(stack|freecell) ([0-9]{1,3})|the foundations)\.?"
)
_PLACE = re.compile(r"from (?:stack|freecell) [0-9]")
_PICTURE_TOP = re.compile(r"(?:[HCDS]-\w+\s+){3}[HCDS]-\w+\s*$", re.I)


@attrs.define
class _Step:
    """A move, the board printed after it, or both. `move` is a fault if no move can be meant."""

    line: int
    move: ByPlace | Fault | None = None
    board: Sequence[FileLine] = ()


@attrs.define
class _Solution:
    steps: list[_Step] = attrs.Factory(list)
    tokens: WrittenMoves = attrs.Factory(WrittenMoves)
    solved: int | None = None
    unsolved: FileLine | None = None
    assumed: list[str] = attrs.Factory(list)


def _move(text: str) -> ByPlace | Fault:
    sentence_text = " ".join(text.lower().split())
    if sentence_text.startswith("move:") and isinstance(
        token := as_move(sentence_text[5:]), ByPlace
    ):
        return token
    sentence = _SENTENCE.fullmatch(sentence_text)
    if not sentence:
        return Fault(Check.UNREADABLE_MOVE, f"cannot read {quote(text.strip(), 70)} as a move")
    ends = []
    for kind, number in (sentence.group(2, 3), sentence.group(4, 5)):
        places = PILES if kind == "stack" else CELLS
        if kind and int(number) >= len(places):
            return Fault(Rule.NO_SUCH_PLACE, f"there is no {kind} {number}")
        ends.append(places[int(number)] if kind else HOME)
    return ByPlace(ends[0], ends[1], int(sentence[1] or 1))


def _is_content(text: str) -> bool:
    marks = (_BANNER.match, _MOVE.match, _UNSOLVED.match, _is_picture_top, is_board_line)
    return any(mark(text[:200]) for mark in marks)


def _parse(rows: Sequence[FileLine]) -> _Solution:
    banner = next((n for n, (_, text) in enumerate(rows) if _BANNER.match(text)), None)
    content = (n for n, (_, text) in enumerate(rows) if _is_content(text) or holds_moves(text))
    first = next(content, 0) if banner is None else banner
    solution = _Solution(assumed=skip_title([row for row in rows[:first] if not _owns(row[1])]))
    solution.unsolved = next((row for row in rows[:first] if _UNSOLVED.match(row[1])), None)
    steps = solution.steps
    board: list[FileLine] | None = None
    for row in rows[first:]:
        line, text = row
        if not text.strip():
            continue
        if board is not None and text[0] == ":":
            board.append(row)
        elif _MOVE.match(text):
            steps.append(_Step(line, _move(text)))
            board = None
        elif _SOLVED.match(text):
            solution.solved, board = line, None
        elif _UNSOLVED.match(text):
            solution.unsolved, board = row, None
        elif _BANNER.match(text) and solution.unsolved and (steps or solution.tokens.words):
            solution.assumed.append(f"the partial solution from line {line} on was skipped")
            break
        elif _COUNTERS.match(text) or (
            DECORATION.match(text) and not pictures.CELL_RULE.match(text)
        ):
            board = None
        elif board is not None and not (
            FOUNDATIONS.match(text) and board[-1][1].lstrip()[0] == ":"
        ):
            board.append(row)
        elif _is_content(text):
            if not steps or steps[-1].board:
                steps.append(_Step(line))
            board = steps[-1].board = [row]
        elif steps:
            hint = "Leave only what fc-solve printed."
            message = f"cannot read {quote(text.strip())} as part of an fc-solve solution"
            raise malformed(message, line, len(text) - len(text.lstrip()) + 1, hint)
        else:
            solution.tokens.add(line, text)
    if steps and solution.tokens.words:
        word, where = solution.tokens.words[0], solution.tokens.locate(0)
        raise malformed(f"cannot read {quote(word)} as part of an fc-solve solution", *where)
    if solution.unsolved and not steps and not solution.tokens.words:
        line, text = solution.unsolved
        raise malformed(f"{_failure(text)}, so there is no game here", line, remedy=Remedy("solve"))
    return solution


def _failure(text: str) -> str:
    gave_up = _GAVE_UP.match(text)
    return f"fc-solve {'gave up at its limit, and ' if gave_up else ''}found no solution"


def _owns(text: str) -> bool:
    marks = (_BANNER, _SOLVED, _UNSOLVED, _COUNTERS, _MOVE)
    return any(mark.match(text) for mark in marks) or bool(_PLACE.search(text))


def _first_board(steps: Sequence[_Step]) -> WrittenBoard:
    layout = pictures.read_board(steps[0].board)
    # If no trailing blanks were lost, every line of cells is as wide as the cells are many.
    printed = [text for step in steps for _, text in step.board[:2] if FREECELLS.match(text)]
    if len(printed) > 1 and len(set(map(len, printed))) == 1 and layout.slotted and layout.cells:
        layout.cell_count = len(layout.cells)
    elif layout.slotted:
        # Trimmed lines still show at least how many there are.
        widest = max((len(text.partition(":")[2].rstrip()) // SLOT for text in printed), default=0)
        layout.cells += [None] * (min(widest, len(CELLS)) - len(layout.cells))
    return layout


def _check_whole(step: _Step, board: Board) -> None:
    """A file that stops inside a board has not shown a false one."""
    with suppress(RecordError):
        shown = pictures.read_board(step.board)
        if shown.cards >= 52 * board.rules.decks and len(shown.piles) >= len(board.piles):
            return
    hint = "Copy the rest. If fc-solve crashed while drawing pictures, run it with -p -t."
    message = "the file ends in a board that is not whole"
    raise RecordError(Fault(Check.CUT_OFF, message, line=step.board[-1][0], hint=hint))


def _play_step(referee: Referee, step: _Step) -> None:
    request, before = step.move, referee.board
    if isinstance(request, Fault):
        raise referee.fault(request)
    shown = pictures.read_board(step.board) if step.board else None
    if shown and len(shown.piles) != len(before.piles):
        raise malformed(
            f"this board has {plural(len(shown.piles), 'pile')}, not {len(before.piles)}",
            shown.line,
        )
    if shown and request is None:
        request = pictures.recover(before, shown)
        if request is None:
            raise referee.fault(Fault(Check.FALSE_BOARD, "no one move leads to the next board"))
    assert request
    if shown and is_open(before, request) and request.target in before.places:
        request = attrs.evolve(request, count=len(shown.piles[request.target.slot]) or None)
    referee.play((request,))
    if shown and (differs := pictures.difference(referee.board, shown)):
        referee.board, move = before, referee.moves.pop()
        message = f"the board after this move is wrong: {differs}"
        marked = ((move.source, move.count), (move.target, 1))
        raise referee.fault(Fault(Check.FALSE_BOARD, message, marked=marked))


def _play_tokens(referee: Referee, written: Sequence[ByPlace | None], solved: bool) -> None:
    """Play moves that come with no boards, as far as they can be read."""
    requests = list(filter(None, takewhile(bool, written)))
    singly = Referee(referee.opening)
    with suppress(RecordError):
        _play_singly(singly, requests)
    if singly.won or any(request.count for request in requests):
        _play_singly(referee, requests)
        return
    found = run_lengths.search(referee.board, requests)
    referee.assumed.append("the run lengths, found by search")
    try:
        referee.play(found.requests)
        settled = not (solved and found.gave_up)
    except RecordError:
        if not found.gave_up:
            raise
        settled = False
    if not settled:
        raise RecordError(
            Fault(
                Check.UNDECIDED,
                "the record leaves out its run lengths, and the search for them gave up",
                hint="Run fc-solve with -snx in place of -sn, which writes them.",
            )
        )


def _play_singly(referee: Referee, requests: Sequence[ByPlace]) -> None:
    for request in requests:
        alone = is_open(referee.board, request)
        referee.play((attrs.evolve(request, count=1) if alone else request,))


def read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    solution = _parse(rows)
    steps, tokens, declared = solution.steps, solution.tokens, Declared(assumed=solution.assumed)
    if steps and steps[0].move is None:
        declared.layout = _first_board(steps)
        steps = steps[1:]
    written = [step.move if isinstance(step.move, ByPlace) else None for step in steps]
    written += [move if isinstance(move, ByPlace) else None for move in map(as_move, tokens.words)]

    def locate(index: int) -> tuple[int, int | None]:
        return (steps[index].line, None) if steps else tokens.locate(index)

    referee = Referee(open_game(declared, options, written), locate)
    if solution.unsolved and not solution.solved:
        referee.warnings.append(f"{_failure(solution.unsolved[1])}: this is as far as it got")
    try:
        if any(step.board for step in steps):
            last_line = next(line for line, text in reversed(rows) if text.strip())
            for step in steps:
                if step.board and step.board[-1][0] == last_line:
                    _check_whole(step, referee.board)
                _play_step(referee, step)
        else:
            _play_tokens(referee, written, solution.solved is not None)
            if (index := referee.written) < len(written):
                fault = steps[index].move if steps else _not_a_token(tokens.words[index])
                assert isinstance(fault, Fault)
                raise referee.fault(fault)
        if solution.solved:
            referee.check_result(Status.WON, solution.solved)
    except RecordError as error:
        return referee.report(error)
    return referee.report()


def _not_a_token(word: str) -> Fault:
    hint = "fc-solve writes source then destination: 3a, 10h, 26v2."
    return Fault(Check.UNREADABLE_MOVE, f"cannot read {quote(word)} as a move", hint=hint)


def _recognises(head: Sequence[str]) -> bool:
    lines = list(takewhile(lambda text: "{" not in text, head))
    marks = (_BANNER, _SOLVED, _UNSOLVED, _MOVE)
    if any(mark.match(text) for text in lines for mark in marks):
        # A banner may be only a flourish above a record of another kind.
        return not any(known_key(text) == "variant" for text in lines)
    if any(map(pictures.PILE_RULE.match, lines)) and any(map(_is_picture_top, lines)):
        return True
    boards = sum(bool(FOUNDATIONS.match(text)) for text in lines)
    return boards > 1 and any(map(_SEPARATOR.match, lines)) and not any(map(known_key, lines))


def _is_picture_top(text: str) -> bool:
    return not is_board_line(text) and bool(_PICTURE_TOP.search(text[:200]))


def _starts_game() -> Callable[[str], bool]:
    """A solution runs from its banner to its verdict and counters.

    With -hoi, a partial one stands before or right after the verdict that there is none.
    """
    last: re.Pattern[str] | None = None

    def starts(text: str) -> bool:
        nonlocal last
        mark = next((m for m in (_BANNER, _SOLVED, _UNSOLVED, _COUNTERS) if m.match(text)), None)
        if mark is None or (mark is _COUNTERS and last is None):
            return False
        before, last = last, mark
        if mark is _BANNER:
            return before not in (None, _UNSOLVED)
        return mark is _UNSOLVED and before not in (None, _BANNER)

    return starts


FORMATS = (
    Format(
        name="fc-solve",
        order=30,
        recognises=_recognises,
        starts_game=_starts_game,
        read=read,
        owns=_owns,
    ),
)
