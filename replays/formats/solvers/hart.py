"""Shirl Hart's FreeCell solver: a header, then `N|MOVE|CARDS|TARGET|AUTO` for each move."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import attrs

from ....engine import VARIANTS, Board, Card, Move, Refusal, Rule, legality
from ....engine.board import ScratchBoard, apply_moves
from ....engine.cards import find_card
from ....engine.notation import ByPlace
from ....engine.places import HOME
from ...auditing.referee import Automatic, Playable, refused
from ...games.findings import Fault
from ...read_options import ReadOptions
from .. import lexer
from ..format import MAX_TEXT_BYTES, FileLine, Format, malformed
from ..headers import take_headers
from ..readings import HORNE, Convention
from ..written import Reading, WrittenGame, solution

_HEADER = re.compile(
    r"\s*([0-9]{1,10}), ?([0-9]{1,6}), ?[0-9]{1,12}k?, ?[A-Za-z]\w{0,10},(?=\s*$|\s*1\|)"
)
_RECORD = re.compile(r"[0-9]{1,6}\|(\w+)\|([\w-]+)\|(\w*)\|([\w;-]*)")
_PIECE = re.compile(r"[^~\s]+")
_LOGGED = re.compile(r"\s*[0-9]{4}/[0-9]{2}/[0-9]{2} [0-9:]{8} [A-Z]+ ")


@attrs.frozen
class _HartMove:
    """`ends` are the highest and the lowest card that move; `home`, those that then go unasked."""

    request: ByPlace
    ends: tuple[Card, Card]
    home: frozenset[Card]


def _ends(text: str) -> tuple[Card, Card] | None:
    first, _, last = text.partition("-")
    one, other = find_card(first), find_card(last or first)
    return (one, other) if one and other else None


def _step(text: str) -> _HartMove | None:
    match = _RECORD.fullmatch(text)
    if not match:
        return None
    request, ends = lexer.as_move(match[1]), _ends(match[2])
    home: set[Card] = set()
    for span in map(_ends, filter(None, match[4].split(";"))):
        if not span or span[0].suit is not span[1].suit:
            return None
        home |= {Card.of(rank, span[0].suit) for rank in range(span[0].rank, span[1].rank + 1)}
    if not isinstance(request, ByPlace) or not ends or ends[0].rank < ends[1].rank:
        return None
    count = ends[0].rank - ends[1].rank + 1
    return _HartMove(attrs.evolve(request, count=count), ends, frozenset(home))


def _pieces(rows: Sequence[FileLine], start: int) -> Iterator[tuple[int, int, str]]:
    for lineno, text in rows:
        if not _LOGGED.match(text) and not lexer.DECORATION.match(text):
            for piece in _PIECE.finditer(text, start):
                yield lineno, piece.start() + 1, piece[0]
        start = 0


def _follow(texts: Sequence[str], scratch: ScratchBoard, at_once: bool) -> Iterator[Playable]:
    """Each record's move and those that it says follow. Safe cards may go home `at_once` too."""
    while at_once and (request := HORNE.automatic(scratch)):
        yield Automatic(request)
    for text in texts:
        step = _step(text)
        hint = "A move is written as in 8|42|9D|TS|AC-2C."
        yield from _moves(scratch.freeze(), step) if step else [lexer.unreadable_move(text, hint)]


def _moves(board: Board, step: _HartMove) -> Sequence[Playable]:
    move = legality.judge(board, step.request.source, step.request.target, step.request.count)
    if isinstance(move, Refusal):
        return [refused(board, step.request, move)]
    if (move.cards[0], move.cards[-1]) != step.ends:
        named = "-".join(dict.fromkeys(step.ends))
        message = f"{move.source.label} holds {' '.join(move.cards)}, not {named}"
        return [Fault(Rule.WRONG_CARDS, message, marked=((move.source, move.count),))]
    listed, left = Convention("", lambda board, card: card in step.home), set(step.home)
    board, moves = apply_moves(board, (move,)), list[Playable]([step.request])
    while request := listed.automatic(board):
        left.discard(card := board.cards_at(request.source)[-1])
        board = apply_moves(board, (Move(request.source, HOME, (card,)),))
        moves.append(Automatic(request))
    if left:
        message = f"{' '.join(sorted(left))} cannot go home after this move, as the record says"
        return [Fault(Rule.FOUNDATION_ORDER, message)]
    return moves


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = lexer.first_where(rows, _opens)
    if first is None:
        hint = "A solution starts with a line such as 617,41,2,w7, or 1|6a|3D|f|"
        raise malformed("Shirl Hart's solver wrote no solution here", hint=hint)
    header = _HEADER.match(rows[first][1])
    pieces = list(_pieces(rows[first:], header.end() if header else 0))
    above = [row for row in rows[:first] if not _LOGGED.match(row[1])]
    game = solution(
        variant=VARIANTS["freecell"],
        deal=int(header[1]) if header else lexer.deal_in_title(above),
        deal_line=rows[first][0],
        moves=[text for _, _, text in pieces],
        locate=lambda index: pieces[index][:2],
        # No record lists the cards that go home before the first move.
        readings=[Reading(follow=partial(_follow, at_once=at_once)) for at_once in (False, True)],
        own_notation=True,
    )
    game.assumed = lexer.skip_title(above if header else take_headers(game, above, ["deal"]))
    if header:
        game.check_count(int(header[2]), by="header")
    return game


def _opens(text: str) -> bool:
    return bool(_HEADER.match(text)) or _first_record(text)


def _first_record(text: str) -> bool:
    return text.lstrip().startswith("1|") and bool(_RECORD.match(text.lstrip()))


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """A game begins at its header or, if it has none, at its first record."""
    begun = has_moves = False
    for row in rows:
        is_header = _HEADER.match(row[1])
        if (is_header and begun) or (has_moves and _first_record(row[1])):
            has_moves = False
            yield None
        has_moves = has_moves or bool(_RECORD.search(row[1]))
        begun = begun or has_moves or bool(is_header)
        yield row


def _recognises(first_lines: Sequence[str]) -> bool:
    lines = lexer.above_notes(first_lines)
    return any(_opens(text) or (_LOGGED.match(text) and "gameno" in text) for text in lines)


FORMAT = Format(
    name="hart",
    order=32,
    parse=_parse,
    recognises=_recognises,
    split=_split,
    owns=lambda text: "|" in text or _HEADER.match(text) or _LOGGED.match(text),
    max_bytes=MAX_TEXT_BYTES,
)
