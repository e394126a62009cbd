"""Shirl Hart's FreeCell solver: a header, then `N|MOVE|CARDS|TARGET|AUTO` for each move."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

import attrs

from ....engine import VARIANTS, Card, Move, Rule
from ....engine.cards import find_card
from ....engine.legality import judge
from ....engine.notation import ByPlace
from ....engine.wording import plural, quote
from ...auditing.referee import Opening, Referee
from ...auditing.report import RecordError, Report
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..parsing.interface import MAX_TEXT_BYTES, FileLine, Format, after_the_first, malformed
from ..parsing.left_out_moves import HORNE, Reading
from ..parsing.opening import Declared, open_game
from ..parsing.words import DECORATION, as_move, skip_title

_HEADER = re.compile(
    r"\s*([0-9]{1,10}), ?([0-9]{1,6}), ?[0-9]{1,12}k?, ?[A-Za-z]\w{0,10},(?=\s*$|\s*1\|)"
)
_RECORD = re.compile(r"[0-9]{1,6}\|(\w+)\|([\w-]+)\|(\w*)\|([\w;-]*)")
_PIECE = re.compile(r"[^~\s]+")
_LOGGED = re.compile(r"\s*[0-9]{4}/[0-9]{2}/[0-9]{2} [0-9:]{8} [A-Z]+ ")


@attrs.frozen
class _Step:
    """`ends` are the highest and the lowest card that move; `home`, those that then go unasked."""

    request: ByPlace
    ends: tuple[Card, Card]
    home: frozenset[Card]


def _ends(text: str) -> tuple[Card, Card] | None:
    first, _, last = text.partition("-")
    one, other = find_card(first), find_card(last or first)
    return (one, other) if one and other else None


def _step(text: str) -> _Step | None:
    match = _RECORD.fullmatch(text)
    if not match:
        return None
    request, ends = as_move(match[1]), _ends(match[2])
    home: set[Card] = set()
    for span in map(_ends, filter(None, match[4].split(";"))):
        if not span or span[0].suit is not span[1].suit:
            return None
        home |= {Card.of(rank, span[0].suit) for rank in range(span[0].rank, span[1].rank + 1)}
    if not isinstance(request, ByPlace) or not ends or ends[0].rank < ends[1].rank:
        return None
    count = ends[0].rank - ends[1].rank + 1
    return _Step(attrs.evolve(request, count=count), ends, frozenset(home))


def _pieces(rows: Sequence[FileLine], start: int) -> Iterator[tuple[int, int, str]]:
    for line, text in rows:
        if not _LOGGED.match(text) and not DECORATION.match(text):
            yield from (
                (line, piece.start() + 1, piece[0]) for piece in _PIECE.finditer(text, start)
            )
        start = 0


def _play(referee: Referee, text: str) -> None:
    step = _step(text)
    if not step:
        hint = "A move is written as in 8|42|9D|TS|AC-2C."
        message = f"cannot read {quote(text)} as a move"
        raise referee.fault(Fault(Check.UNREADABLE_MOVE, message, hint=hint))
    move = judge(referee.board, step.request.source, step.request.target, step.request.count)
    if isinstance(move, Move) and (move.cards[0], move.cards[-1]) != step.ends:
        named = "-".join(dict.fromkeys(step.ends))
        message = f"{move.source.label} holds {' '.join(move.cards)}, not {named}"
        raise referee.fault(Fault(Rule.WRONG_CARDS, message, marked=((move.source, move.count),)))
    before, made = referee.board, len(referee.moves)
    referee.play((step.request,))
    _send_home(referee, attrs.evolve(HORNE, goes=lambda board, card: card in step.home))
    if stuck := sorted(step.home - {move.cards[0] for move in referee.moves[made + 1 :]}):
        referee.take_back(made, before)
        message = f"{' '.join(stuck)} cannot go home after this move, as the record says"
        raise referee.fault(Fault(Rule.FOUNDATION_ORDER, message))


def _send_home(referee: Referee, reading: Reading) -> None:
    while request := reading.automatic(referee.board):
        referee.play_automatic(request)


def _attempt(opening: Opening, pieces: Sequence[tuple[int, int, str]], at_once: bool) -> Report:
    referee = Referee(opening, lambda index: pieces[index][:2])
    if at_once:
        _send_home(referee, HORNE)
    try:
        for _, _, text in pieces:
            _play(referee, text)
    except RecordError as error:
        return referee.report(error)
    return referee.report()


def _read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    headers = ((n, match) for n, (_, text) in enumerate(rows) if (match := _HEADER.match(text)))
    first, header = next(headers, (0, None))
    if not header:
        hint = "A solution starts with a line such as 617,41,2,w7,"
        raise malformed("Shirl Hart's solver wrote no solution here", hint=hint)
    declared = Declared(VARIANTS["freecell"], deal=int(header[1]), line=rows[first][0])
    declared.assumed = skip_title([row for row in rows[:first] if not _LOGGED.match(row[1])])
    opening, pieces = open_game(declared, options), list(_pieces(rows[first:], header.end()))
    report = _attempt(opening, pieces, at_once=False)
    if report.fault:
        # No record lists the cards that go home before the first move.
        other = _attempt(opening, pieces, at_once=True)
        report = (
            other
            if not other.fault or (other.fault.move or 0) > (report.fault.move or 0)
            else report
        )
    if not report.fault and len(pieces) != int(header[2]):
        doubt = f"the header counts {plural(int(header[2]), 'move')}, but there are {len(pieces)}"
        return attrs.evolve(report, warnings=(*report.warnings, doubt))
    return report


def _recognises(head: Sequence[str]) -> bool:
    lines = takewhile(lambda text: "{" not in text, head)
    return any(_HEADER.match(text) or (_LOGGED.match(text) and "gameno" in text) for text in lines)


FORMATS = (
    Format(
        name="hart",
        order=32,
        recognises=_recognises,
        starts_game=after_the_first(_HEADER.match),
        owns=lambda text: "|" in text or _LOGGED.match(text),
        read=_read,
        max_bytes=MAX_TEXT_BYTES,
    ),
)
