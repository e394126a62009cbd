"""The text record: headers, then every move, with notes in braces."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import dropwhile, takewhile

import attrs

from ....engine import write_move
from ....engine.wording import near_miss, plural, quote
from ....events.limits import MAX_EVENTS, check_text
from ...auditing.report import too_many_events
from ...games.game import Position
from ...read_options import ReadOptions
from ..boards.board import board_lines, labelled_board, parse_board
from ..boards.cards import holds_a_deck, respelt
from ..format import MAX_TEXT_BYTES, FileLine, Format, at_line, left_out, malformed, with_blank_line
from ..headers import (
    RULE_KEYS,
    SPELT_KEYS,
    ends_in_note,
    has_opening_brace,
    header,
    is_known,
    known_key,
    note_end,
    read_header,
    read_note,
    rule_headers,
    split_at_headers,
    take_header,
    write_header,
    write_note,
)
from ..remarks import greeting_length, is_notation
from ..words import (
    DEAL_TITLE,
    PILE,
    WrittenMoves,
    as_move,
    holds_cards,
    holds_moves,
    is_board_line,
    may_be_card,
    skip_title,
    surely_cards,
)
from ..writing import Writer
from ..written import WrittenBoard, WrittenGame

_WIDTH = 78
_MOST_WARNINGS = 10
_BROKEN_HEADER = re.compile(r"\W*(variant|cells|result)\b", re.I)


def write(position: Position) -> str:
    """The line up to this position, with its notes."""
    start, owner = position.game.start, position.game.state.lines[position.line].owner
    headers = {
        "Variant": None,
        "Deal": start.deal,
        **rule_headers(start),
        "Player": owner.name,
        "Date": start.date,
        "Result": position.status,
    }
    lines = [
        f"{key}: {write_header(str(value))}" for key, value in headers.items() if value is not None
    ]
    if start.deal is None:
        lines += board_lines(start.board)
    body: list[str] = []
    for word in _words(position):
        if body and len(body[-1]) + len(word) < _WIDTH:
            body[-1] += f" {word}"
        else:
            body.append(word)
    return "\n".join([*lines, "", *body] if body else lines) + "\n"


def _caveats(position: Position) -> Iterator[str]:
    state = position.game.state
    noted = (node for node in state.notes_by_node if state.tree.leads_to(node, position.node))
    kept = sum(len({note.text for note in state.notes_by_node[node]}) for node in noted)
    yield from left_out(position, ("player", "date"), kept)
    owner = state.lines[position.line].owner.name
    others = (
        step.help or (step.at and step.by != owner) or any(n.by != owner for n in step.comments)
        for step in position.steps()
    )
    if any(others):
        yield "a text record leaves out who played what, and with what help; a reply keeps that"


def _words(position: Position) -> Iterator[str]:
    before = position.game.start.board
    for step in position.steps():
        if move := step.move:
            yield write_move(before, move)
        yield from map(write_note, step.notes)
        before = step.board


@attrs.define
class _Record:
    """A text record while it is being parsed."""

    game: WrittenGame = attrs.Factory(WrittenGame)
    script: WrittenMoves = attrs.Factory(WrittenMoves)
    keys: set[str] = attrs.Factory(set)

    def take_header(self, line: int, key: str, value: str) -> None:
        if not is_known(key, value):
            self._take_unknown(line, key, read_header(value))
        elif key in self.keys:
            hint = "Give it once; leave a blank line between records."
            raise malformed(f"the header {key.title()}: is given twice", line, hint=hint)
        else:
            self.keys.add(key)
            take_header(self.game, line, key, value)

    def _take_unknown(self, line: int, key: str, value: str) -> None:
        _refuse_misspelt(line, key)
        with at_line(line):
            check_text(f"{key}: {value}")
        name = quote(key.title() + ":")
        self.game.notes.append((0, f"{key.title()}: {value}".strip()))
        if key == "rules":
            self.warn(f"line {line} was kept as a note: write house rules as in empty-pile=kings")
        elif key == "solver":
            self.warn(f"line {line} was kept as a note: write Solver: yes, or Solver: from move 9")
        else:
            self.warn(f"the unknown header {name} on line {line} was kept as a note")

    def take_moves(self, row: FileLine, rest: Iterator[FileLine]) -> None:
        """Take a line's moves and notes, and from `rest` any lines that a note runs on to."""
        (line, text), start = row, 0
        while (brace := text.find("{", start)) >= 0:
            self.script.add(line, text[start:brace], start)
            opened, pieces, start = line, [], brace + 1
            while (end := note_end(text, start)) is None:
                pieces.append(text[start:])
                following = next(rest, None)
                if following is None:
                    hint = "End it with }. Inside a note, write \\} for a brace."
                    raise malformed("this note is never closed", opened, brace + 1, hint)
                (line, text), start = following, 0
            self._take_note(opened, "\n".join([*pieces, text[start:end]]))
            start = end + 1
        self.script.add(line, text[start:], start)

    def _take_note(self, line: int, inside: str) -> None:
        if note := read_note(inside):
            with at_line(line):
                check_text(note)
            self.game.notes.append((len(self.script.words), note))
            if len(self.game.notes) >= MAX_EVENTS:
                raise too_many_events(line)
        if has_opening_brace(inside):
            before = inside.rpartition("{")[0].split()[-1:]
            if before and as_move(before[0]) and is_notation(before[0]):
                hint = "End the first with }. Inside a note, write \\{ for a brace."
                message = "this note runs on over moves and into the next note"
                raise malformed(message, line, hint=hint)
            self.warn(f"the note on line {line} holds a {{: a }} may be missing")

    def warn(self, warning: str) -> None:
        if len(self.game.warnings) < _MOST_WARNINGS:
            self.game.warnings.append(warning)


def _refuse_misspelt(line: int, key: str) -> None:
    if get_close_matches(key, SPELT_KEYS, cutoff=0.74):
        hint = near_miss(key, map(str.title, SPELT_KEYS))
        raise malformed(f"there is no header {quote(key.title() + ':')}", line, hint=hint)


def _title_length(rows: Sequence[FileLine]) -> int:
    for length, (_, text) in enumerate(rows):
        if known_key(text) or is_board_line(text):
            return length
        if "{" in text and ends_in_note(text):
            break
    # With no headers, only what stands above a blank line can be a title.
    moves = next((n for n, (_, text) in enumerate(rows) if holds_moves(text) or "{" in text), 0)
    blank = max((n for n, (_, text) in enumerate(rows[:moves]) if not text.strip()), default=0)
    return blank + greeting_length(
        list(takewhile(lambda row: not header(row[1]), rows[blank:moves]))
    )


def _check_title(rows: Sequence[FileLine]) -> list[str]:
    """A mistyped header must not pass for a title."""
    for line, text in rows:
        if found := header(text):
            _refuse_misspelt(line, found[0])
        elif found_key := _BROKEN_HEADER.match(text):
            hint = f"Start the line with {found_key[1].title()}: and then give the value."
            raise malformed(f"cannot read {quote(text.strip())} as a header", line, hint=hint)
    return skip_title(rows)


def _bare_board(rows: Sequence[FileLine], game: WrittenGame, options: ReadOptions) -> WrittenBoard:
    """A board without its colons, which is clear only if no moves follow: `2C 4H` is both."""
    body = [row for row in rows if not header(row[1])]
    for line, text in respelt(body)[0]:
        if holds_moves(text) and not holds_cards(text):
            hint = "In a text record, start each pile of a board with a colon."
            raise malformed("moves follow a board that is not marked as one", line, hint=hint)
    return parse_board(body, game.expected_variant(options))


def _take_apart(rows: Sequence[FileLine], options: ReadOptions) -> _Record:
    record, first = _Record(), _title_length(rows)
    board: list[FileLine] = []
    record.game.assumed = _check_title(rows[:first])
    rest, script = iter(rows[first:]), record.script
    for row in rest:
        line, text = row
        found = header(text)
        if found and (not script.words or found[0] == "result"):
            record.take_header(line, *found)
        elif script.words:
            record.take_moves(row, rest)
        elif not text.strip():
            continue
        elif is_board_line(text):
            board.append(row)
        elif _is_bare_board(text, rows) and not any(PILE.match(text) for _, text in board):
            for line, text in rest:
                if found := header(text):
                    record.take_header(line, *found)
            record.game.layout = _bare_board(rows[first:], record.game, options)
            return record
        else:
            record.take_moves(row, rest)
    record.game.layout = labelled_board(board) if board else None
    return record


def _is_bare_board(text: str, rows: Sequence[FileLine]) -> bool:
    if surely_cards(text.partition("{")[0]):
        return True
    # With the suit first, a line of cards may be nothing but moves: C8 H5 D4.
    if not may_be_card(text.split(None, 1)[0]) or text.lstrip()[0].isdigit():
        return False
    return holds_a_deck(list(takewhile(lambda text: "{" not in text, (t for _, t in rows[:50]))))


def parse_text(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    record = _take_apart(rows, options)
    game = record.game
    game.moves, game.locate = record.script.words, record.script.locate
    if game.solver_from and game.solver_from >= len(game.moves):
        raise malformed(
            f"the solver begins at move {game.solver_from + 1}, but the record has only"
            f" {plural(len(game.moves), 'move')}"
        )
    return game


def _is_lone_board(head: Sequence[str]) -> bool:
    """Whether there is only a board with headers under it, as one is exported."""
    below = list(dropwhile(is_board_line, filled := list(filter(str.strip, head))))
    keys = set(map(known_key, below))
    return len(filled) > len(below) == len(keys) and None not in keys


def _recognises(head: Sequence[str]) -> bool:
    keys = set(map(known_key, head)) - {None}
    if keys and keys <= set(RULE_KEYS) and _is_lone_board(head):
        return False
    if keys - {"player", "date"}:
        return True
    last_pile = max((n for n, text in enumerate(head) if PILE.match(text)), default=None)
    if last_pile is None:
        return bool(keys) and not any(surely_cards(text) or DEAL_TITLE.match(text) for text in head)
    below = head[last_pile + 1 :]
    return bool(keys) or any(holds_moves(text) and not surely_cards(text) for text in below)


FORMATS = (
    Format(
        name="text",
        order=40,
        recognises=_recognises,
        split=split_at_headers,
        parse=parse_text,
        writer=Writer(
            write=write, order=20, extensions=(".txt",), followed=with_blank_line, caveats=_caveats
        ),
        max_bytes=MAX_TEXT_BYTES,
    ),
)
