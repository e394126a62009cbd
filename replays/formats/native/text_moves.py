"""Reading what follows a text record's headers: moves, glyphs, notes, commands and variations."""

import re
from collections.abc import Iterator
from typing import cast, get_args
from unicodedata import normalize

import attrs

from ....engine.wording import plural, quote
from ....events import limits, names
from ....events.people import Author
from ....events.types import Glyph
from ...auditing.report import too_many_events
from ...auditing.variations import SOLVER, Said, Variation
from ..format import FileLine, at_line, malformed
from ..headers import has_opening_brace, note_end, read_note
from ..lexer import WrittenMoves, as_move
from ..remarks import is_notation
from ..written import WrittenGame

MAX_NESTING = 100
_MOST_WARNINGS = 10

_GLYPHS = get_args(Glyph)
# A bracket or a glyph. A word processor may have joined a glyph's two marks into one character.
# PGN also has glyphs by number, and ends an unfinished game with a star.
_SIGN = re.compile(r"[()]|[!?\u203c\u2047-\u2049]+|\$[0-9]{1,3}\b|(?<!\S)\*(?=\s*$)")
_NUMBERED_GLYPHS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}
# The end of a move's number, as in `12) 3a`, up to its bracket.
_NUMBER = re.compile(r'(?<![^\s,;|"(}\u200b])([0-9]{1,7})[.)]{0,3}\Z')
_COMMAND = re.compile(
    r"\s*\[%(by|solver|hints?|line|glyph)(?:\s((?:[^\\\]]|\\.)*+))?\]", re.I | re.S
)


@attrs.define
class _Open:
    """A variation whose closing bracket is still to come."""

    index: int
    variation: Variation
    script: WrittenMoves
    # Whose a note or a glyph is, unless it says.
    voice: str | None


class MoveText:
    """Takes a record's lines one by one. Without `commands`, all that is in braces is a note."""

    def __init__(self, game: WrittenGame, commands: bool) -> None:
        self.game, self._commands = game, commands
        script = WrittenMoves()
        self._variations = [Variation(script.words, script.locate, {})]
        self._open = [_Open(0, self._variations[0], script, None)]
        self._has_commands = self._numbers_in_brackets = False
        self._size = 0

    @property
    def begun(self) -> bool:
        """Whether the headers are over. Only notes may stand among them."""
        return bool(self._variations[0].words or self._variations[1:] or self._has_commands)

    def take(self, row: FileLine, rest: Iterator[FileLine]) -> None:
        """Take a line, and from `rest` any lines that a note runs on to."""
        self._name_the_player()
        (lineno, text), start = row, 0
        while (brace := text.find("{", start)) >= 0:
            self._take_moves(lineno, text, start, brace)
            opened, pieces, start = (lineno, brace + 1), [], brace + 1
            while (end := note_end(text, start)) is None:
                pieces.append(text[start:])
                following = next(rest, None)
                if following is None:
                    hint = "End it with }. Inside a note, write \\} for a brace."
                    raise malformed("this note is never closed", *opened, hint)
                (lineno, text), start = following, 0
            self._take_braces(opened, "\n".join([*pieces, text[start:end]]))
            start = end + 1
        self._take_moves(lineno, text, start, len(text))

    def warn(self, warning: str) -> None:
        if len(self.game.warnings) < _MOST_WARNINGS:
            self.game.warnings.append(warning)

    def take_header_as_note(self, text: str) -> None:
        self._variations[0].said.append(Said(0, self._open[0].voice, text))

    def finish(self) -> None:
        """Put all that was read into the game."""
        game, trunk = self.game, self._variations[0]
        if self._open[1:]:
            opened = self._open[-1].variation.opened
            raise malformed("this variation is never closed", *opened, "End it with ).")
        self._name_the_player()
        if game.solver_from and game.solver_from >= len(trunk.words):
            raise malformed(
                f"the solver begins at move {game.solver_from + 1}, but the record has only"
                f" {plural(len(trunk.words), 'move')}"
            )
        game.moves, game.locate = trunk.words, trunk.locate
        if not (self._has_commands or self._variations[1:]):
            game.notes = [(said.after, said.note) for said in trunk.said if said.note]
            game.glyphs = {said.after: said.glyph for said in trunk.said if said.glyph}
            return
        if game.solver_from is not None:
            trunk.authors.setdefault(game.solver_from, (SOLVER,))
        trunk.authors.setdefault(0, (Author(game.player),))
        plays = (authors for each in self._variations for authors in each.each_moves_authors())
        self._count(sum(len(authors) - 1 for authors in plays), None)
        game.variations = self._variations

    def _name_the_player(self) -> None:
        """Notes may stand above the header that says whose they are."""
        trunk, player = self._open[0], self.game.player
        if not self.begun and player != trunk.voice:
            trunk.voice = player
            trunk.variation.said = [said._replace(by=player) for said in trunk.variation.said]

    def _count(self, events: int, lineno: int | None) -> None:
        self._size += events
        if self._size >= limits.MAX_EVENTS:
            raise too_many_events(lineno)

    def _take_moves(self, lineno: int, text: str, start: int, end: int) -> None:
        for sign in _SIGN.finditer(text, start, end):
            if sign[0] == ")" and self._ends_a_number(text, start, sign.start()):
                continue
            self._take_words(lineno, text[start : sign.start()], start)
            start = sign.end()
            place = lineno, sign.start() + 1
            if sign[0] == "(":
                self._open_variation(place)
            elif sign[0] == ")":
                self._close_variation(place)
            elif sign[0][0] == "$" and sign[0] not in _NUMBERED_GLYPHS:
                self.warn(f"{sign[0]} on line {lineno} is none of our glyphs, and was skipped")
            elif sign[0] != "*":
                self._take_glyph(place, sign[0], self._open[-1].voice)
        self._take_words(lineno, text[start:end], start)

    def _take_words(self, lineno: int, text: str, offset: int) -> None:
        script = self._open[-1].script
        before = len(script.words)
        script.add(lineno, text, offset)
        self._count(len(script.words) - before, lineno)

    def _ends_a_number(self, text: str, start: int, bracket: int) -> bool:
        """`12)` may number a move, or be a variation's last move."""
        number = _NUMBER.search(text, max(start, bracket - 10), bracket)
        if not number:
            return False
        if not self._open[1:]:
            self._numbers_in_brackets = True
            return True
        # Where moves are numbered so, a variation's last move has a number in front of it.
        before = text[max(start, number.start() - 20) : number.start()].rstrip()
        follows_a_number = before.endswith((")", "."))
        return self._numbers_in_brackets and not follows_a_number and text[bracket - 1] != ")"

    def _open_variation(self, place: tuple[int, int]) -> None:
        if len(self._open) > MAX_NESTING:
            hint = "Write the longest way on as the variation itself, and the others inside it."
            raise malformed(f"variations may be nested at most {MAX_NESTING} deep", *place, hint)
        outer = self._open[-1]
        leaves_after = max(len(outer.script.words) - 1, 0)
        depth = outer.variation.depth + leaves_after
        script = outer.script.branch(depth)
        variation = Variation(
            script.words,
            script.locate,
            authors={0: (Author(outer.voice),)},
            parent=outer.index,
            leaves_after=leaves_after,
            depth=depth,
            opened=place,
            signed=outer.index > 0 and outer.variation.signed,
        )
        self._open.append(_Open(len(self._variations), variation, script, outer.voice))
        self._variations.append(variation)
        self._count(2, place[0])

    def _close_variation(self, place: tuple[int, int]) -> None:
        if not self._open[1:]:
            raise malformed("this ) closes no variation", *place, "Remove it, or add its (.")
        variation = self._open.pop().variation
        if not variation.words and not variation.label:
            hint = "A note goes in braces alone: {like this}."
            raise malformed("this variation has no moves", *variation.opened, hint)

    def _take_glyph(self, place: tuple[int, int], written: str, by: str | None) -> None:
        glyph = _NUMBERED_GLYPHS.get(written) or normalize("NFKC", written)
        if glyph not in _GLYPHS:
            hint = f"The glyphs are {' '.join(_GLYPHS)}"
            raise malformed(f"cannot read {quote(written)} as a glyph", *place, hint)
        after = self._after_a_move(place, "glyph")
        last = self._open[-1].variation.said[-1:]
        if last and last[0].glyph and last[0][:2] == (after, by):
            raise malformed("this move has a glyph already", *place, "Keep one of the two.")
        self._say(place, Said(after, by, glyph=cast("Glyph", glyph)))

    def _after_a_move(self, place: tuple[int, int], what: str) -> int:
        if not (after := len(self._open[-1].script.words)):
            raise malformed(f"this {what} follows no move", *place, "Put it after its move.")
        return after

    def _say(self, place: tuple[int, int], said: Said) -> None:
        self._open[-1].variation.said.append(said)
        self._count(1, place[0])

    def _take_braces(self, place: tuple[int, int], inside: str) -> None:
        lineno, here, start = place[0], self._open[-1], 0
        authors: list[Author] = []
        others: list[tuple[str, str]] = []
        while self._commands and (found := _COMMAND.match(inside, start)):
            self._has_commands, start = True, found.end()
            # An editor may have wrapped a name.
            word, value = found[1].lower(), " ".join(map(str.strip, (found[2] or "").split("\n")))
            value = read_note(value)
            if word == "by":
                with at_line(lineno):
                    names.check_player(value or "anonymous")
                authors.append(Author(value or None))
            elif word == "solver":
                authors.append(SOLVER)
            else:
                others.append((word, value))
        by = next((author.signature for author in authors if not author.solver), here.voice)
        for word, value in others:
            self._take_command(place, word, value, by, next(iter(authors), None))
        if note := read_note(inside[start:]):
            with at_line(lineno):
                limits.check_text(note)
            self._say(place, Said(len(here.script.words), by, note))
            self._check_note(lineno, inside[start:])
        elif authors and not others:
            here.variation.authors[len(here.script.words)] = tuple(dict.fromkeys(authors))
            here.variation.signed, here.voice = True, by

    def _take_command(
        self, place: tuple[int, int], word: str, value: str, by: str | None, named: Author | None
    ) -> None:
        variation = self._open[-1].variation
        if word == "glyph":
            self._take_glyph(place, value, by)
        elif word == "hint" and value.lower() in ("", "solver"):
            after = self._after_a_move(place, "hint")
            self._say(place, Said(after, by, help="solver" if value else "hint"))
        elif word == "hints" and re.fullmatch("[0-9]{1,6}", value):
            variation.hints[by] = max(int(value), variation.hints.get(by, 0))
        elif word == "line":
            with at_line(place[0]):
                names.check_name(value)
            variation.label, variation.owner = value, named
        else:
            hint = "Write [%hint], [%hint solver], [%hints 3] or [%line NAME]."
            command = quote(f"[%{word} {value}".strip() + "]")
            raise malformed(f"the command {command} means nothing here", *place, hint)

    def _check_note(self, lineno: int, inside: str) -> None:
        if self._commands and inside.lstrip().startswith("[%"):
            self.warn(f"the unknown command on line {lineno} was kept as a note")
        if has_opening_brace(inside):
            before = [word.strip("()!?") for word in inside.rpartition("{")[0].split()[-1:]]
            if before and as_move(before[0]) and is_notation(before[0]):
                hint = "End the first with }. Inside a note, write \\{ for a brace."
                message = "this note runs on over moves and into the next note"
                raise malformed(message, lineno, hint=hint)
            self.warn(f"the note on line {lineno} holds a {{: a }} may be missing")
