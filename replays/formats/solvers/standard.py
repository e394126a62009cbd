"""FreeCell's standard notation: `#DEAL`, then two-character moves without the automatic ones."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from ....engine import VARIANTS, RefusedError, Remedy, decide
from ....engine.board import apply_moves
from ....engine.errors import leave_out
from ....engine.notation import ByPlace
from ....engine.wording import plural, quote
from ....events.limits import MAX_NAME, check_text
from ...auditing.report import RecordError, recorded_line
from ...games.findings import Check, Fault
from ...games.game import Position
from ...games.position import Note
from ...read_options import ReadOptions
from .. import lexer
from ..boards.cards import holds_a_deck
from ..format import MAX_TEXT_BYTES, FileLine, Format, at_line, malformed, split_at
from ..reading.candidates import try_candidates
from ..reading.verdict import report_from
from ..readings import CONVENTIONS, EVERY_MOVE, Convention, standard_readings
from ..remarks import greeting_length
from ..writing import Contents, Credit, Output, Writer, WriteRequest, left_out, with_blank_line
from ..written import WrittenGame

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {"no": 0, "single": 1} | {word: count for count, word in enumerate(_NUMBERS.split())}
_CELLS = re.compile(r"(?<!\w)(\w{1,20})[ -](?:free[ -]?)?cells?\b(?! pro\b)", re.I)
# Other spellings of the number of cells, and how `_CELLS` would have them.
_RESPELLINGS = (
    (re.compile(r"\b([0-9]{1,2})(?: ?fcs?|(?:free)?cells?)\b", re.I), r"\1 cells"),
    (re.compile(r"\b(?:free ?)?cells? ?[:=] ?(\w+)", re.I), r"\1 cells"),
    (re.compile(r"\((?:with )?a (?:free ?)?cell\)", re.I), "(1 cell)"),
)
_FCPRO_CELLS = re.compile(r"\bnumfcs ?[=:] ?([0-9]{1,4})\b", re.I)
_MORE_DIGITS = re.compile(r"[.' ][0-9]{3}(?!\w)")
_ALL_WRITTEN = "every move written"
_SOLVER = re.compile(r"solver from move ([1-9][0-9]{0,5})", re.I)
_HINTS = re.compile(r"hints taken: ?([0-9]{1,6})", re.I)
_REMARK = re.compile(r"\(([^()]*)\)|\b(att(?:empt\b|\. ?:)[^()]*)", re.I)
_PADDING = " \t,;:-\u2013\u2014"
_LONGEST_HEADER = 1000
_PER_LINE = 10


def _header(lineno: int, text: str) -> tuple[WrittenGame, bool]:
    """What a header says of its game, and whether it says that every move is written."""
    match = lexer.DEAL_TITLE.match(text)
    assert match
    if len(text) > _LONGEST_HEADER:
        raise malformed(f"a header has at most {_LONGEST_HEADER:,} characters", lineno)
    rest = " ".join(text[match.end() :].split())
    with at_line(lineno):
        check_text(rest)
    if _MORE_DIGITS.match(text, match.end()):
        hint = "Write the deal's number without separators, as in #1150."
        raise malformed(f"cannot tell the deal from {quote(text.strip())}", lineno, hint=hint)
    for spelling, usual in _RESPELLINGS:
        rest = spelling.sub(usual, rest)
    game = WrittenGame(deal=int(match[1].replace(",", "")), deal_line=lineno)
    for found in list(_CELLS.finditer(rest))[::-1]:
        word = found[1].lower()
        count = int(word) if word.isdecimal() else _COUNTS.get(word)
        if count is None and found[0].lower().endswith("cell"):
            continue  # the game's name
        if count is None or game.cells not in (None, count):
            hint = "Give the number of cells once, as in (2 freecells)."
            raise malformed(f"cannot tell the cells from {quote(found[0])}", lineno, hint=hint)
        game.cells, rest = count, rest[: found.start()] + rest[found.end() :]
    # FreeCell Pro's count stays in the text, as part of the remark that it stands in.
    for found in _FCPRO_CELLS.finditer(rest):
        if game.cells not in (None, int(found[1])):
            hint = "Give the number of cells once."
            raise malformed(f"cannot tell the cells from {quote(found[0])}", lineno, hint=hint)
        game.cells = int(found[1])
    remarks = [(found[1] or found[2] or "").strip(_PADDING) for found in _REMARK.finditer(rest)]
    # FreeCell Pro writes `Attempt:` for a person, and `Att.:` for its solver.
    if any((found[2] or "").lower().startswith("att.") for found in _REMARK.finditer(rest)):
        game.solver_from, game.is_solution = 0, True
    game.player = " ".join(_REMARK.sub("", rest).split()).strip(_PADDING) or None
    words = (game.player or "").split()
    # A name such as Ed spells a move too, but has no digit.
    if words and all(map(lexer.as_move, words[-2:])) and not "".join(words[-2:]).isalpha():
        raise malformed("there are moves on the header's line", lineno, hint="Start them below it.")
    for remark in remarks:
        if solver := _SOLVER.fullmatch(remark):
            game.solver_from = int(solver[1]) - 1
        elif hints := _HINTS.fullmatch(remark):
            game.hints = int(hints[1])
        elif remark not in ("", _ALL_WRITTEN):
            game.notes.append((0, remark))
    return game, _ALL_WRITTEN in remarks


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    first, moves = lexer.first_where(rows, lexer.DEAL_TITLE.match), lexer.WrittenMoves()
    game, all_written = (WrittenGame(), False) if first is None else _header(*rows[first])
    title = greeting_length(rows) if first is None else first
    game.assumed = lexer.skip_title(rows[:title])
    for lineno, text in rows[title if first is None else first + 1 :]:
        moves.add(lineno, text)
    game.moves, game.locate, game.places_show_variant = moves.words, moves.locate, False
    chosen = options.reading or ("every-move" if all_written else None)
    if chosen and all_written and CONVENTIONS[chosen].goes_unwritten:
        message = f"the header says {quote(_ALL_WRITTEN)}, but the reading {chosen} leaves some out"
        raise RecordError(Fault(Check.CONTRADICTS_OPTION, message, remedy=leave_out("reading")))
    game.readings = standard_readings(chosen)
    return game


def _write(request: WriteRequest) -> Output:
    """The line up to a position. Raises `RefusedError` if it would not read back the same."""
    position = request.position
    start, credit = position.game.start, Credit.of(position)
    if start.variant != "freecell":
        raise _cannot(f"it is for FreeCell, and this is {VARIANTS[start.variant].title}")
    if start.deal is None:
        raise _cannot("it names a deal by its number, and this game has none")
    if start.house_rules:
        raise _cannot(f"it cannot say the house rules {start.house_rules}")
    title, player, notes = _write_header(position, credit)
    lost = left_out(position, ["player"] if player else [], len({note.text for note in notes}))
    caveats = chain(lost, credit.caveats(position))
    return Output(_with_moves(title, position), Contents.of(1, notes), caveats)


def _with_moves(title: str, position: Position) -> str:
    """The record, in the first convention under which it reads back the same."""
    moves, stuck = position.moves, 0
    for reading in CONVENTIONS.values():
        words = _spell(position, reading)
        if isinstance(words, int):
            stuck = words if reading is EVERY_MOVE else stuck
            continue
        body = [" ".join(words[n : n + _PER_LINE]) for n in range(0, len(words), _PER_LINE)]
        marks = ([], [f"({_ALL_WRITTEN})"]) if reading is EVERY_MOVE else ([],)
        for mark in marks:
            lines = [" ".join([title, *mark]), *body]
            game = _parse(list(enumerate(lines, 1)), ReadOptions())
            report = report_from(try_candidates(game, ReadOptions()))
            if not report.fault and (line := recorded_line(report)) and line.moves == moves:
                return "\n".join(lines) + "\n"
    move = moves[stuck]
    raise _cannot(
        f"it has no counts, and move {stuck + 1} takes {plural(move.count, 'card')} from"
        f" {move.source.label} to empty {move.target.label}, which would be misread"
    )


def _cannot(why: str) -> RefusedError:
    return RefusedError(
        f"this game cannot be written in standard notation: {why}",
        "A text record can hold any game.",
        Remedy("export", ("text",)),
    )


def _write_header(position: Position, credit: Credit) -> tuple[str, str | None, list[Note]]:
    """The header; and the player and the deal's notes that it has, since those read back."""
    start = position.game.start
    cells = start.board.rules.cells
    always = [] if cells == 4 else [plural(cells, "freecell")]
    always += [f"solver from move {credit.solver_from}"] if credit.solver_from else []
    always += [f"hints taken: {credit.hints}"] if credit.hints else []

    def spelt(player: str | None, remarks: tuple[str, ...]) -> str | None:
        parts = [f"#{start.deal}", player, *(f"({remark})" for remark in (*remarks, *always))]
        text = " ".join(filter(None, parts))
        with suppress(RecordError):
            # Room is left for the one remark that `_with_moves` may add.
            said, _ = _header(1, f"{text} ({_ALL_WRITTEN})")
            noted = tuple(note for _, note in said.notes)
            read = (said.deal, 4 if said.cells is None else said.cells, said.player, noted)
            fits = text.isprintable() and len(player or "") <= MAX_NAME
            if fits and read == (start.deal, cells, player, remarks):
                return text
        return None

    player = credit.player if spelt(credit.player, ()) else None
    kept: tuple[str, ...] = ()
    notes = [note for note in position.seek(0).comments if player in (None, note.by)]
    for remark in dict.fromkeys(note.text for note in notes):
        if spelt(player, (*kept, remark)):
            kept += (remark,)
    text = spelt(player, kept)
    assert text
    return text, player, [note for note in notes if note.text in kept]


def _spell(position: Position, reading: Convention) -> list[str] | int:
    """The moves that a reading needs written, or the index of the first it would get wrong."""
    board, words = position.game.start.board, []
    for index, move in enumerate(position.moves):
        unwritten = reading.automatic(board) if index else None
        request = unwritten or reading.with_count(board, ByPlace(move.source, move.target))
        if decide(board, request) != move:
            return index
        if not unwritten:
            words.append(move.source + move.target)
        board = apply_moves(board, (move,))
    return words


def _recognises(first_lines: Sequence[str]) -> bool:
    # `#617` may also be the title of a board.
    first = next((n for n, text in enumerate(first_lines) if lexer.DEAL_TITLE.match(text)), None)
    if first is None:
        return False
    below = next((text for text in first_lines[first + 1 :] if text.strip()), "")
    moves = lexer.holds_moves(below) and not lexer.holds_cards(below)
    has_cards = not moves and any(map(lexer.surely_cards, first_lines))
    return not has_cards and not holds_a_deck(first_lines)


FORMAT = Format(
    name="standard",
    order=60,
    writer=Writer(write=_write, order=50, extensions=(".sol",), followed=with_blank_line),
    recognises=_recognises,
    split=split_at(lexer.DEAL_TITLE.match),
    parse=_parse,
    readings=CONVENTIONS,
    max_bytes=MAX_TEXT_BYTES,
)
