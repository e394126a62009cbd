"""Writing a text record: one line or all of a game's, with credit wherever it is not plain."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ....engine import Board, legality, write_move
from ....engine.board import apply_moves
from ....events.lines import identities, is_automatic
from ....events.names import MAIN
from ....events.notes import NoteState
from ....events.people import Author, in_order, name_in
from ....events.tree import ROOT
from ...auditing.variations import OPENS_VARIATION, SOLVER
from ...games.game import Game, Position
from ...games.position import public_note
from ..boards.board import board_lines
from ..headers import rule_headers, write_header, write_note
from ..writing import Contents, Output, WriteRequest, left_out, lines_in_view

_WIDTH = 78
# Below so many brackets, a variation goes the way that most lines do. Each further level then has
# at most half of them, so no game is nested deeper than a reader allows.
_DEEP = 20


def write(request: WriteRequest) -> Output:
    """The line up to a position, with its notes.

    Of a game with several lines, it is all of the current one, with the others as its variations.
    """
    end = request.position
    state = end.game.state
    if isinstance(request.what, Game) and len(state.lines) > 1:
        return Output(_Draft(end.seek(end.length), whole=True).text(), lines_in_view(end.game))
    notes = [note for note in state.notes_in_view if state.tree.leads_to(note.on, end.node)]
    return Output(
        _Draft(end, whole=len(state.lines) == 1).text(),
        Contents.of(1, (public_note(state, note) for note in notes)),
        left_out(end, ("player", "date"), len({(note.on, note.text) for note in notes})),
    )


def _command(word: str, value: str | None = None) -> str:
    spelt = write_note(value)[1:-1].replace("]", "\\]") if value else None
    return f"[%{word} {spelt}]" if spelt else f"[%{word}]"


def _credit(author: Author) -> str:
    return _command("solver") if author.solver else _command("by", author.signature)


def _braces(by: str | None, voice: str | None, inside: str) -> str:
    """A note or a command, which names its author unless that goes without saying."""
    return f"{{{inside}}}" if by == voice else f"{{{_credit(Author(by))} {inside}}}"


class _Draft:
    """The record of a trunk that ends at a position, and if it is `whole`, of the other lines."""

    def __init__(self, end: Position, whole: bool) -> None:
        state = self._state = end.game.state
        tree = self._tree = state.tree
        self._end, self._owner = end, self._in_record(state.lines[end.line].owner)
        self._trunk, self._nesting = tree.path(end.node), 0
        self._labels = {name: one.label for name, one in identities(state).items()} if whole else {}
        self._trunks_label = self._labels.get(end.line, MAIN)
        others = [name for name in state.trunk_first if name != end.line] if whole else []
        self._ending_at = defaultdict[int, list[str]](list)
        # Each move that is written, with the author that its first line shows.
        shown = {node: state.play(node, state.lines[end.line].owner)[0] for node in self._trunk}
        for name in others:
            node, owner = state.lines[name].tip, state.lines[name].owner
            self._ending_at[node].append(name)
            while node != ROOT and node not in shown:
                shown[node], node = state.play(node, owner)[0], tree.parent(node)
        self._children = defaultdict[int, list[int]](list)
        self._lines_through = Counter({node: len(each) for node, each in self._ending_at.items()})
        for node in sorted(shown, reverse=True) if others else ():
            self._children[tree.parent(node)].insert(0, node)
            self._lines_through[tree.parent(node)] += self._lines_through[node]
        # Whoever is named at all gets each move that they played, so that no win seems borrowed.
        owners = (self._owner, *(state.lines[name].owner for name in others))
        self._cast = set(map(self._in_record, (*owners, *shown.values())))
        self._authors = {node: self._authors_of(node) for node in shown}

    def _in_record(self, author: Author) -> Author:
        """A record knows people only by their names."""
        return SOLVER if author.solver else Author(self._state.people.name(author.signature))

    def _notes(self, notes: Iterable[NoteState], voice: str | None) -> Iterator[str]:
        name = self._state.people.name
        return (_braces(name(note.by), voice, write_note(note.text)[1:-1]) for note in notes)

    def _authors_of(self, node: int) -> tuple[Author, ...]:
        authors = self._cast.intersection(map(self._in_record, self._state.authors(node)))
        ranked = sorted(authors, key=lambda by: (by != self._owner, by.solver, by.signature or ""))
        return tuple(ranked)

    def text(self) -> str:
        start, solver_from = self._state.start, self._solver_from()
        solver = f"from move {solver_from + 1}" if solver_from else "yes"
        headers = {
            "Variant": None,
            "Deal": start.deal,
            **rule_headers(start),
            "Player": self._owner.signature,
            "Solver": None if solver_from is None else solver,
            "Date": start.date,
            "Result": self._end.status,
        }
        lines = [f"{key}: {write_header(str(v))}" for key, v in headers.items() if v is not None]
        if start.deal is None:
            lines += board_lines(start.board)
        body = _wrapped(self._trunks_words(solver_from))
        return "\n".join([*lines, "", *body] if body else lines) + "\n"

    def _solver_from(self) -> int | None:
        """The index of the move from which the trunk is the solver's to its end."""
        first = len(self._trunk)
        while first and self._authors[self._trunk[first - 1]][0] == SOLVER:
            first -= 1
        return first if first < len(self._trunk) else None

    def _trunks_words(self, solver_from: int | None) -> Iterator[str]:
        player, board = self._owner.signature, self._state.start.board
        if self._trunks_label != MAIN:
            yield f"{{{_command('line', self._trunks_label)}}}"
        yield from self._hints_elsewhere()
        yield from self._notes(self._state.notes_by_node.get(ROOT, ()), player)
        yield from self._ends_inside(ROOT, board, player)
        if not self._trunk:
            for child in self._children[ROOT]:
                yield from self._variation(child, board, player)
        yield from self._moves(self._trunk, board, player, is_trunk=True, solver_from=solver_from)

    def _hints_elsewhere(self) -> Iterator[str]:
        """A player's count of hints, where the moves that are written do not show them all."""
        state, hints = self._state, Counter[str | None]()
        people = {by for node in self._authors for by in state.authors(node) if not by.solver}
        for by in (by for by in people if self._in_record(by) in self._cast):
            tally = state.tally(by.signature)
            shown = (node in self._authors and state.has_played(by, node) for node in tally.helped)
            if tally.hints > sum(shown):
                hints[name_in(by.signature)] += tally.hints
        for name in sorted(hints, key=in_order):
            yield _braces(name, self._owner.signature, _command("hints", str(hints[name])))

    def _moves(
        self,
        nodes: Sequence[int],
        board: Board,
        voice: str | None,
        *,
        is_trunk: bool = False,
        solver_from: int | None = None,
        repeats: bool = False,
        must_sign: bool = False,
    ) -> Iterator[str]:
        """The words for a run of moves. If it `repeats` its first, that has had its remarks."""
        movers: tuple[Author, ...] = () if must_sign else (Author(voice),)
        for index, node in enumerate(nodes):
            authors = self._authors[node]
            if index == solver_from:
                movers = (SOLVER,)
            if authors != movers:
                yield f"{{{' '.join(map(_credit, authors))}}}"
                voice = next((by.signature for by in authors if not by.solver), voice)
            movers, move = authors, self._tree.moved(node).move
            if repeats and not index:
                yield write_move(board, move)
            else:
                notes = self._state.notes_by_node.get(node, ())
                opens = not (index or is_trunk)
                in_front = [note for note in notes if opens and note.id.endswith(OPENS_VARIATION)]
                yield from self._notes(in_front, voice)
                yield write_move(board, move) + self._glyphs(node).get(voice, "")
                yield from self._remarks(node, voice)
                yield from self._notes((note for note in notes if note not in in_front), voice)
                if self._ending_at:
                    rivals = self._children[self._tree.parent(node)] if index or is_trunk else ()
                    for rival in rivals:
                        yield from self._variation(rival, board, voice) if rival != node else ()
                    yield from self._ends_inside(node, board, voice)
            if is_trunk and node == self._end.node and self._children[node]:
                yield from self._variation(node, board, voice, repeats=True)
            board = apply_moves(board, (move,))

    def _glyphs(self, node: int) -> dict[str | None, str]:
        given = self._state.glyphs_on(node) if node in self._state.glyphs else {}
        return {name_in(by): glyph for by, glyph in given.items()}

    def _remarks(self, node: int, voice: str | None) -> Iterator[str]:
        for by, glyph in self._glyphs(node).items():
            if by != voice:
                yield _braces(by, voice, _command("glyph", glyph))
        state = self._state
        helps = {self._in_record(by): state.help_with(node, by) for by in state.authors(node)}
        for author in self._authors[node]:
            if help := helps[author]:
                hint = _command("hint", None if help == "hint" else help)
                yield _braces(author.signature, voice, hint)

    def _variation(
        self, first: int, board: Board, voice: str | None, repeats: bool = False
    ) -> Iterator[str]:
        """From a move to the end of a line, by the way that was played first."""
        nodes = [first]
        while children := self._children[nodes[-1]]:
            busiest = max(children, key=self._lines_through.__getitem__)
            nodes.append(busiest if self._nesting >= _DEEP else children[0])
        name = self._ending_at[nodes[-1]].pop(0)
        return self._bracketed(name, nodes, board, voice, repeats)

    def _ends_inside(self, node: int, board: Board, voice: str | None) -> Iterator[str]:
        """A line with no move of its own is a variation that only repeats its last."""
        for name in self._ending_at.get(node, ()):
            yield from self._bracketed(name, [] if node == ROOT else [node], board, voice, True)

    def _bracketed(
        self, name: str, nodes: Sequence[int], board: Board, voice: str | None, repeats: bool
    ) -> Iterator[str]:
        line, label = self._state.lines[name], self._labels[name]
        owner = self._in_record(line.owner)
        self._nesting += 1
        yield "("
        if not nodes or owner != self._authors[nodes[-1]][0]:
            yield f"{{{_credit(owner)} {_command('line', label)}}}"
        elif not is_automatic(label) or label == MAIN != self._trunks_label:
            yield f"{{{_command('line', label)}}}"
        # A reader gives a win in a variation to nobody, unless it is told whose it is.
        must_sign = voice is not None and legality.is_won(self._tree.board(line.tip))
        yield from self._moves(nodes, board, voice, repeats=repeats, must_sign=must_sign)
        yield ")"
        self._nesting -= 1


def _wrapped(words: Iterable[str]) -> list[str]:
    """Lines of words, with each bracket joined to the word inside it."""
    lines: list[str] = []
    opening = ""
    for word in words:
        if word == "(":
            opening += word
            continue
        if word == ")":
            lines[-1] += word
        elif lines and len(lines[-1]) + len(opening + word) < _WIDTH:
            lines[-1] += f" {opening}{word}"
        else:
            lines.append(opening + word)
        opening = ""
    return lines
