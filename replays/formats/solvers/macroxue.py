"""macroxue's FreeCell solver and web game: `DEAL:MOVES`, a game on a line or in a link."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ....engine import VARIANTS, Place, Rule
from ....engine.board import ScratchBoard
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME, PILES
from ....engine.wording import plural
from ...auditing.referee import Automatic, Playable
from ...games.findings import Fault
from ...read_options import ReadOptions
from ..format import FileLine, Format, cannot_read, malformed, split_at
from ..lexer import first_where, skip_title, unreadable_move, worded
from ..readings import EAGER, EVERY_MOVE, HORNE, Convention
from ..remarks import is_remark
from ..written import Reading, WrittenGame, solution

_MOST_BYTES = 1_000_000
_MOVE = "[1-8a-d][1-8hr]"
_LINE = re.compile(rf"\s*([0-9]{{1,10}}):(?![0-9]{{2}}\s*$)({_MOVE}\w*)\.?\s*$", re.I)
# Among words it takes more to be sure.
_AMONG = re.compile(rf"(?<![\w:])([0-9]{{1,10}}): ?((?:{_MOVE}){{4}}\w*)")
_LINK = re.compile(r"[?&]deal=([0-9]{1,10})(?::|%3A)(\w*)", re.I)
# What a mail program's wrapping leaves on the next line.
_MORE = re.compile(r"\s*([1-8a-dhr]+)\s*$")
_PILES = {str(pile): pile for pile in PILES[:8]}
_ARRIVALS = {letter: index for index, letter in enumerate("abcd")}


def _game(text: str) -> re.Match[str] | None:
    return _LINE.match(text) or _LINK.search(text) or _AMONG.search(text)


def _follow(words: Sequence[str], board: ScratchBoard, way: Convention) -> Iterator[Playable]:
    # A cell's letter here is its card's place in the order of arrival.
    arrivals: list[Place] = []
    for word in (*words, None):
        while request := way.automatic(board):
            yield Automatic(request)
            if request.source.is_cell:
                arrivals.remove(request.source)
        if word:
            yield _request(word, board, arrivals)


def _request(word: str, board: ScratchBoard, arrivals: list[Place]) -> ByPlace | Fault:
    source = _PILES.get(word[0])
    target = HOME if word[1:] == "h" else _PILES.get(word[1:])
    if not (source or word[0] in _ARRIVALS) or not (target or word[1:] == "r"):
        return unreadable_move(word, "A move is 1-8 or a-d, then 1-8, r for a cell or h for home.")
    if source is None:
        if _ARRIVALS[word[0]] >= len(arrivals):
            held = plural(len(arrivals), "card")
            return Fault(Rule.EMPTY_SOURCE, f"{word[0]} names no card: the cells hold {held}")
        source = arrivals.pop(_ARRIVALS[word[0]])
    if target is None:
        if None not in board.cells:
            return Fault(Rule.CELL_FULL, "no cell is empty")
        arrivals.append(target := CELLS[board.cells.index(None)])
    return ByPlace(source, target)


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = first_where(rows, _game)
    if first is None or not (match := _game(rows[first][1])):
        raise malformed("no line here is DEAL:MOVES", hint="Write a game as in 1:6r6r.")
    lineno, text = rows[first]
    before, after = text[: match.start()], text[match.end() :]
    if _game(after):
        hint = "Put each on its own line."
        raise malformed("this line has more than one game", lineno, hint=hint)
    pieces = [(lineno, match.start(2), match[2])]
    # The rest of a link or a full stop is no word.
    words = re.sub(r"^\S*", "", after).strip()
    remarks = any(map(str.isalnum, words)) or is_remark(before.rpartition(" ")[0])
    if words and _MORE.match(after):
        raise malformed("there is a space among the moves", lineno, match.end() + 1, "Take it out.")
    for below, text in worded(rows[first + 1 :]):
        if not (more := _MORE.match(text)):
            raise cannot_read(text, "DEAL:MOVES", below)
        pieces.append((below, more.start(1), more[1]))
    moves = "".join(piece for _, _, piece in pieces).lower()

    def locate(index: int) -> tuple[int, int | None]:
        places = ((n, start + at + 1) for n, start, piece in pieces for at in range(len(piece)))
        return next(islice(places, 2 * index, None), (lineno, None))

    assumed = skip_title(rows[:first])
    assumed += [f"the words beside the game on line {lineno} were skipped"] * remarks
    sent_home = moves.count("h")
    way = EAGER if not sent_home else HORNE if sent_home < 52 else EVERY_MOVE
    return solution(
        variant=VARIANTS["freecell"],
        deal=int(match[1]),
        deal_line=lineno,
        moves=[moves[at : at + 2] for at in range(0, len(moves), 2)],
        locate=locate,
        readings=[Reading(way.meaning, partial(_follow, way=way))],
        own_notation=True,
        assumed=assumed,
    )


def _recognises(first_lines: Sequence[str]) -> bool:
    return any(_game(text.partition("{")[0]) for text in first_lines)


FORMAT = Format(
    name="macroxue",
    order=75,
    recognises=_recognises,
    split=split_at(_game),
    owns=lambda text: _game(text) or _MORE.match(text) or re.match(r"\s*[0-9]+:\S", text),
    parse=_parse,
    max_bytes=_MOST_BYTES,
)
