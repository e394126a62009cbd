"""Moves that name a card, one on each line: patsolve's, a class exercise's verbs, and arrows."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal

import attrs

from ....engine import Board, Move, Refusal, Rule
from ....engine.notation import ByCard
from ....engine.places import HOME
from ....engine.requests import outcomes
from ...auditing.referee import refused
from ...games.findings import Fault
from ...read_options import ReadOptions
from .. import lexer
from ..boards.board import parse_board
from ..boards.cards import Spelling, spellings_of
from ..format import FileLine, Format, malformed
from ..headers import header, known_key, split_at_headers, take_headers
from ..written import Reading, WrittenGame

SEARCH_BUDGET = 50_000
_MOST_BYTES = 1_000_000
_CARD, _ONTO = r"(?P<card>[^\s>-]{2,4})", r"(?P<onto>[^\s.]{2,4})"
_ARROW = r"\s*(?:-+>|=>|\u2192)\s*"

_Goal = Literal["home", "cell", "empty", "card", "arrow"]
# Each way to write a move, where its card goes, and whose way it is.
_WAYS: list[tuple[str, _Goal, str]] = [
    (rf"{_CARD} out", "home", "patsolve"),
    (rf"{_CARD} to temp", "cell", "patsolve"),
    (rf"{_CARD} to empty pile", "empty", "patsolve"),
    (rf"{_CARD} to {_ONTO}", "card", "anyone"),
    (rf"foundation {_CARD}", "home", "exercise"),
    (rf"freecell {_CARD}", "cell", "exercise"),
    (rf"(?:source|newstack) {_CARD}", "empty", "exercise"),
    (rf"stack {_CARD} {_ONTO}", "card", "exercise"),
    (rf"{_CARD}{_ARROW}(?:{_ONTO})?", "arrow", "anyone"),
]
_FORMS = [(re.compile(rf"(?:[0-9]+[.):] ?)?{way}\.?", re.I), goal, by) for way, goal, by in _WAYS]
_COUNT = re.compile(r"\s*([0-9]{1,6})(?: moves\.?)?\s*$")
_HINT = "Write one a line: 7C out, 7C to temp, 7C to empty pile or 7C to 8D."


@attrs.frozen
class _Written:
    text: str
    card: str
    goal: _Goal
    onto: str | None
    writer: str

    def requests(self, spelling: Spelling) -> list[ByCard]:
        """Each place that the card may be meant to go; none if a card is misspelt."""
        card, onto = spelling.card(self.card), spelling.card(self.onto or "")
        if not card or (self.onto and not onto):
            return []
        # An arrow points at the card below, on a foundation too; or at nothing.
        below = (onto.rank, onto.suit) if onto else (0, card.suit)
        if self.goal == "home" or (self.goal == "arrow" and below == (card.rank - 1, card.suit)):
            return [ByCard(card, HOME)]
        if onto:
            return [ByCard(card, onto)]
        if self.goal == "arrow":
            return [ByCard(card, "cell"), ByCard(card, "empty")]
        return [ByCard(card, "cell" if self.goal == "cell" else "empty")]


def _written(text: str) -> _Written | None:
    if len(text) < 200:
        text = " ".join(text.strip(' \t",;').split())
        for form, goal, writer in _FORMS:
            if (match := form.fullmatch(text)) and all(
                lexer.may_be_card(word.rstrip(".")) for word in match.groups() if word
            ):
                onto = match.groupdict().get("onto")
                return _Written(text, match["card"].rstrip("."), goal, onto, writer)
    return None


def _meanings(spelling: Spelling, board: Board, written: _Written | Fault) -> list[Move | Fault]:
    """All that a move may mean: twins and arrows leave a choice."""
    if isinstance(written, Fault):
        return [written]
    found: list[Move | Fault] = []
    for request in written.requests(spelling):
        for ruling in outcomes(board, request):
            if isinstance(ruling, Move) and ruling.count > 1:
                why = f"{request.card} lies under {ruling.cards[1]}"
                ruling = Refusal(Rule.CARD_NOT_FREE, f"{why}, and only single cards move here")
            found.append(refused(board, request, ruling) if isinstance(ruling, Refusal) else ruling)
    # Nobody means a move from cell to cell where there is another meaning.
    found.sort(key=lambda m: isinstance(m, Move) and m.source.is_cell and m.target.is_cell)
    return found or [lexer.unreadable_move(written.text, _HINT)]


def _cards(text: str) -> tuple[int, int]:
    """How many of a line's words are cards, and how many are not."""
    words = lexer.words_in(text[:500])
    cards = sum(map(lexer.may_be_card, words))
    return cards, len(words) - cards


def _first_move(rows: Sequence[FileLine]) -> int:
    first = lexer.first_where(rows, _written)
    if first is None:
        raise malformed("no line here is a move by card", hint="Write one a line, as in 7C to 8D.")
    # A mistyped first move must not pass for a title.
    cards, others = _cards(above := rows[first - 1][1]) if first else (0, 0)
    slip = (
        0 < cards <= 2 and 0 < others <= 3 and not lexer.is_board_line(above) and not header(above)
    )
    return first - slip


def _take_top(game: WrittenGame, rows: Sequence[FileLine], options: ReadOptions) -> None:
    """Take what stands above the moves: headers, a board, or only a title."""
    rest = [row for row in take_headers(game, rows) if not _COUNT.match(row[1])]
    counts = ((n, *_cards(text), lexer.is_board_line(text)) for n, (_, text) in enumerate(rest))
    board = [n for n, cards, others, marked in counts if marked or cards > others]
    if not board:
        game.deal, game.assumed = game.deal or lexer.deal_in_title(rest), lexer.skip_title(rest)
        return
    end = board[-1] + 1
    blanks = [row for row in rest[end:] if not row[1].strip()]
    game.layout = parse_board([*rest[:end], *blanks], game.expected_variant(options))
    game.claimed_deal, game.assumed = lexer.deal_in_title(rest), lexer.skip_title(rest[end:])


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    claims = [row for row in rows if known_key(row[1]) == "result"]
    rows = [row for row in rows if known_key(row[1]) != "result"]
    first = _first_move(rows)
    body = lexer.worded(rows[first:])
    moves = [_written(text) or lexer.unreadable_move(text.strip(), _HINT) for _, text in body]
    written = [move for move in moves if isinstance(move, _Written)]
    writers = {move.writer for move in written}

    game = WrittenGame(moves=moves, locate=lambda index: (body[index][0], None))
    game.is_solution = bool(writers - {"anyone"})
    game.solver_from = 0 if game.is_solution else None
    if "patsolve" in writers:
        game.program_rules = lambda row: [{"empty-pile": "any"}] if row.name == "seahaven" else []
    _take_top(game, [*rows[:first], *claims[:1]], options)

    words = [word for move in written for word in (move.card, move.onto) if word]
    board = (text for _, text in rows[:first] if not _cards(text)[1])
    words += [word for text in board for word in lexer.WORD.findall(text)]
    game.readings = [
        Reading(spelling.meaning, choices=partial(_meanings, spelling), budget=SEARCH_BUDGET)
        for spelling in spellings_of(words)
    ]
    game.if_several_fit = malformed(
        "it is not clear whether the ranks start at 0 or at 1",
        body[0][0],
        hint="Put the board above the moves, in the same spelling.",
    ).fault
    counts = [int(match[1]) for _, text in rows[:first] if (match := _COUNT.match(text))]
    if counts:
        game.check_count(counts[-1])
    return game


def _recognises(first_lines: Sequence[str]) -> bool:
    # Above a text record's headers, such a line is only a title.
    lines = lexer.above_notes(first_lines)
    first = next((n for n, text in enumerate(lines) if _written(text)), None)
    if first is None:
        return False
    above, below = (set(map(known_key, part)) - {None} for part in (lines[:first], lines[first:]))
    return bool(above) or below <= {"result"}


FORMAT = Format(
    name="by-card",
    order=34,
    recognises=_recognises,
    split=split_at_headers,
    owns=_written,
    parse=_parse,
    max_bytes=_MOST_BYTES,
)
