"""Moves with no header, and the lines of Sukegawa and Hoki's shortest solutions."""

import re
from collections.abc import Sequence

from ....engine import VARIANTS
from ...read_options import ReadOptions
from .. import formats
from ..format import MAX_TEXT_BYTES, FileLine, Format, cannot_read, malformed, split_at
from ..headers import above_headers
from ..lexer import DECORATION, WORD, WrittenMoves, first_where, holds_moves, skip_title
from ..readings import ONE_CARD, fc_solve_readings, standard_readings
from ..written import Reading, WrittenGame, solution

# `DEAL, LENGTH, MOVES`, perhaps with more columns. Spaces part the moves, which commas do not.
_SHORTEST = re.compile(
    r'\s*"?([0-9]{1,10})"?[^\S\t]*[,;\t]\s*"?([0-9]{1,4})"?[^\S\t]*[,;\t]\s*"?'
    r'(\w\w(?:[^\S\t]+\w\w){4}[^,;\t"]*)'
)


def _parse_moves(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    """They may be a text record's, fc-solve's or standard notation."""
    game = formats()["text"].parse(rows, options)
    assert isinstance(game, WrittenGame)
    game.readings = standard_readings(options.reading)
    if not options.reading:
        game.readings = [Reading(format="text"), *fc_solve_readings(game.moves), *game.readings]
    return game


def _recognises_moves(first_lines: Sequence[str]) -> bool:
    # A sentence may follow the last move on its line.
    return any(holds_moves(text) or holds_moves(text.partition(". ")[0]) for text in first_lines)


def _shortest(text: str) -> re.Match[str] | None:
    """The first two could be moves as well, but only a length is near the number of moves."""
    match = _SHORTEST.match(text)
    return match if match and abs(len(match[3].split()) - int(match[2])) <= 5 else None


def _parse_shortest(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first = first_where(rows, _SHORTEST.match)
    if first is None or not (match := _SHORTEST.match(rows[first][1])):
        raise malformed("no line here is DEAL, LENGTH, MOVES")
    for lineno, text in rows[first + 1 :]:
        if WORD.search(text) and not DECORATION.match(text):
            raise cannot_read(text, "DEAL, LENGTH, MOVES", lineno)
    lineno, moves = rows[first][0], WrittenMoves()
    moves.add(lineno, match[3], match.start(3))
    game = solution(
        variant=VARIANTS["freecell"],
        deal=int(match[1]),
        deal_line=lineno,
        moves=moves.words,
        locate=moves.locate,
        readings=[Reading(follow=ONE_CARD.follow)],
        assumed=skip_title(rows[:first]),
    )
    game.check_count(int(match[2]))
    return game


SUKEGAWA_HOKI = Format(
    name="sukegawa-hoki",
    order=36,
    parse=_parse_shortest,
    recognises=lambda first_lines: any(map(_shortest, above_headers(first_lines))),
    split=split_at(_SHORTEST.match),
    owns=_SHORTEST.match,
    max_bytes=MAX_TEXT_BYTES,
)
MOVES = Format(
    name="moves",
    order=80,
    parse=_parse_moves,
    recognises=_recognises_moves,
    last_resort=True,
    max_bytes=MAX_TEXT_BYTES,
)
