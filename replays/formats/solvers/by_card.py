"""Moves that name a card, one on each line: patsolve's, a class exercise's verbs, and arrows."""

import re
from collections.abc import Sequence
from itertools import takewhile

import attrs

from ....engine import Status
from ....engine.places import HOME
from ....engine.variants import find_variant
from ....engine.wording import plural, quote
from ....events.limits import MAX_TEXT
from ...auditing.referee import Opening, Referee
from ...auditing.report import RecordError, Report
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..parsing.board_text import is_board_line, parse_board
from ..parsing.headers import header, known_key, split
from ..parsing.interface import FileLine, Format, malformed
from ..parsing.opening import Declared, asked_for, expected_shape, open_game
from ..parsing.rule_headers import RULE_KEYS, declare, read_number, read_result
from ..parsing.single_cards import Wish, play_wishes
from ..parsing.spellings import Spelling, may_be_card, spellings_of
from ..parsing.words import DEAL_TITLE, DECORATION, WORD, skip_title

_MOST_BYTES = 1_000_000
_CARD, _ONTO = r"(?P<card>[^\s>-]{2,4})", r"(?P<onto>[^\s.]{2,4})"
_ARROW = r"\s*(?:-+>|=>|\u2192)\s*"
# Each way to write a move, with where the card goes.
_PATSOLVE = {
    rf"{_CARD} out": "home",
    rf"{_CARD} to temp": "cell",
    rf"{_CARD} to empty pile": "empty",
    rf"{_CARD} to {_ONTO}": "card",
}
_OTHERS = {
    rf"foundation {_CARD}": "home",
    rf"freecell {_CARD}": "cell",
    rf"(?:source|newstack) {_CARD}": "empty",
    rf"stack {_CARD} {_ONTO}": "card",
    rf"{_CARD}{_ARROW}(?:{_ONTO})?": "arrow",
}
_FORMS = [
    (re.compile(rf"(?:[0-9]+[.):] ?)?{form}\.?", re.I), goal, form in _PATSOLVE)
    for form, goal in (_PATSOLVE | _OTHERS).items()
]
_COUNT = re.compile(r"\s*([0-9]{1,6})(?: moves\.?)?\s*$")


@attrs.frozen
class _Written:
    card: str
    goal: str
    onto: str | None
    patsolve: bool

    def wish(self, spelling: Spelling) -> Wish | None:
        card, onto = spelling.card(self.card), spelling.card(self.onto or "")
        if not card or (self.onto and not onto):
            return None
        if self.goal == "arrow":
            # An arrow points at the card below, on a foundation too; or at nothing.
            below = (onto.rank, onto.suit) if onto else (0, card.suit)
            if below == (card.rank - 1, card.suit):
                return Wish(card, (HOME,))
        if onto:
            return Wish(card, (onto,))
        if self.goal == "home":
            return Wish(card, (HOME,))
        if self.goal == "arrow":
            return Wish(card, ("cell", "empty"))
        return Wish(card, ("cell",) if self.goal == "cell" else ("empty",))


def _written(text: str) -> _Written | None:
    if len(text) < 200:
        text = " ".join(text.strip(' \t",;').split())
        for form, goal, patsolve in _FORMS:
            if (match := form.fullmatch(text)) and all(
                may_be_card(word.rstrip(".")) for word in match.groups() if word
            ):
                onto = match.groupdict().get("onto")
                return _Written(match["card"].rstrip("."), goal, onto, patsolve)
    return None


def _cards(text: str) -> tuple[int, int]:
    """How many of a line's words are cards, and how many are not."""
    words = [word for word in WORD.findall(text[:500]) if any(map(str.isalnum, word))]
    cards = sum(map(may_be_card, words))
    return cards, len(words) - cards


def _first_move(rows: Sequence[FileLine]) -> int:
    first = next((n for n, (_, text) in enumerate(rows) if _written(text)), None)
    if first is None:
        raise malformed("no line here is a move by card", hint="Write one a line, as in 7C to 8D.")
    # A mistyped first move must not pass for a title.
    cards, others = _cards(above := rows[first - 1][1]) if first else (0, 0)
    slip = 0 < cards <= 2 and 0 < others <= 3 and not is_board_line(above) and not header(above)
    return first - slip


def _declared(rows: Sequence[FileLine], options: ReadOptions) -> Declared:
    """What stands above the moves: headers, a board, or only a title."""
    declared, rest = Declared(), []
    for line, text in rows:
        key, found = known_key(text), header(text)
        if found and key in RULE_KEYS:
            declare(declared, line, found[0], found[1].strip())
        elif found and key == "deal":
            declared.deal, declared.line = read_number(key, found[1].strip(), line), line
        elif found and key in ("player", "date"):
            setattr(declared, key, found[1].strip()[:MAX_TEXT] or None)
        elif not _COUNT.match(text):
            rest.append((line, text))
    titles = (DEAL_TITLE.match(text) for _, text in rest)
    title = next((int(match[1].replace(",", "")[:20]) for match in titles if match), None)
    counts = ((n, *_cards(text), is_board_line(text)) for n, (_, text) in enumerate(rest))
    board = [n for n, cards, others, marked in counts if marked or cards > others]
    if not board:
        declared.deal, declared.assumed = declared.deal or title, skip_title(rest)
        return declared
    variant = declared.variant or (find_variant(options.variant) if options.variant else None)
    expected = expected_shape(variant, declared.house_rules or asked_for(options))
    between = [row for row in rest[board[-1] + 1 :] if row[1].strip()]
    blanks = [row for row in rest[board[-1] + 1 :] if not row[1].strip()]
    declared.layout = parse_board([*rest[: board[-1] + 1], *blanks], expected)
    declared.claimed_deal, declared.assumed = title, skip_title(between)
    return declared


def _attempt(
    opening: Opening,
    rows: Sequence[FileLine],
    moves: Sequence[_Written | None],
    spelling: Spelling,
    result: tuple[Status, int] | None,
) -> Report:
    referee = Referee(opening, lambda index: (rows[index][0], None))
    if spelling.meaning and spelling.meaning not in referee.assumed:
        referee.assumed.append(spelling.meaning)
    wishes = (move.wish(spelling) if move else None for move in moves)
    try:
        play_wishes(referee, list(filter(None, takewhile(bool, wishes))))
        if referee.written < len(rows):
            message = f"cannot read {quote(rows[referee.written][1].strip())} as a move"
            hint = "Write one a line: 7C out, 7C to temp, 7C to empty pile or 7C to 8D."
            raise referee.fault(Fault(Check.UNREADABLE_MOVE, message, hint=hint))
        if result:
            referee.check_result(*result)
    except RecordError as error:
        return referee.report(error)
    return referee.report()


def _read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    claims = [row for row in rows if known_key(row[1]) == "result"]
    rows = [row for row in rows if known_key(row[1]) != "result"]
    result = next(((read_result(t.partition(":")[2].strip(), n), n) for n, t in claims), None)
    first = _first_move(rows)
    declared = _declared(rows[:first], options)
    body = [row for row in rows[first:] if row[1].strip() and not DECORATION.match(row[1])]
    moves = [_written(text) for _, text in body]
    if any(move and move.patsolve for move in moves):
        declared.program_rules = {"seahaven": {"empty-pile": "any"}}
    opening = open_game(declared, options)
    words = [word for move in moves if move for word in (move.card, move.onto) if word]
    words += [
        word for _, text in rows[:first] if not _cards(text)[1] for word in WORD.findall(text)
    ]
    reports = [_attempt(opening, body, moves, spelling, result) for spelling in spellings_of(words)]
    if sum(not report.fault for report in reports) > 1:
        hint = "Put the board above the moves, in the same spelling."
        raise malformed(
            "it is not clear whether the ranks start at 0 or at 1", body[0][0], hint=hint
        )
    report = max(reports, key=lambda report: (not report.fault, report.moves))
    counts = [int(match[1]) for _, text in rows[:first] if (match := _COUNT.match(text))]
    if counts and counts[-1] != len(body) and not report.fault:
        doubt = f"the record counts {plural(counts[-1], 'move')}, but there are {len(body)}"
        return attrs.evolve(report, warnings=(*report.warnings, doubt))
    return report


def _recognises(head: Sequence[str]) -> bool:
    # Above a text record's headers, such a line is only a title.
    lines = list(takewhile(lambda text: "{" not in text, head))
    first = next((n for n, text in enumerate(lines) if _written(text)), None)
    if first is None:
        return False
    above, below = (set(map(known_key, part)) - {None} for part in (lines[:first], lines[first:]))
    return bool(above) or below <= {"result"}


FORMATS = (
    Format(
        name="by-card",
        order=34,
        recognises=_recognises,
        split=split,
        owns=_written,
        read=_read,
        max_bytes=_MOST_BYTES,
    ),
)
