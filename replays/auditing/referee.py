"""Playing a record's moves through the rules, whatever format they were written in."""

from collections.abc import Callable, Iterable, Sequence

import attrs

from ...engine import AmbiguousMoveError, Move, Place, Refusal, Status, UnreadableMoveError, status
from ...engine.board import Board, ScratchBoard, apply_moves
from ...engine.legality import is_won, judge
from ...engine.notation import ByCard, ByPlace, Request, parse_move
from ...engine.requests import decide
from ...engine.wording import plural
from ...events import Moved, Started, Undone
from ...events.limits import MAX_EVENTS
from ...events.storage.file_log import FileLog
from ...events.tree import ROOT
from ..games.findings import Check, Fault
from ..read_options import Guess
from .recorded_line import RecordedLine
from .report import RecordError, Report, report_on, too_many_events

# From a written move's index to its line and column.
Locate = Callable[[int], tuple[int | None, int | None]]


@attrs.frozen
class Opening:
    """How a record's game starts, and what its reader assumed or doubted on the way there."""

    start: Started
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    others: Callable[[], Sequence[Guess]] | None = attrs.field(default=None, eq=False)


class Referee:
    """One game in progress. `written` counts the moves that its source spells out."""

    def __init__(self, opening: Opening, locate: Locate = lambda index: (None, None)) -> None:
        self.opening, self.locate = opening, locate
        self.board = opening.start.board
        self.moves: list[Move] = []
        self.automatic: set[int] = set()
        self.notes: dict[int, list[str]] = {}
        self.assumed, self.warnings = list(opening.assumed), list(opening.warnings)

    @property
    def written(self) -> int:
        return len(self.moves) - len(self.automatic)

    @property
    def won(self) -> bool:
        return is_won(self.board)

    def play(
        self, requests: Iterable[str | Request | Move], scratch: ScratchBoard | None = None
    ) -> None:
        """Play written moves. Raises `RecordError` at the first that cannot be played.

        A reader that needs the board to tell each move passes a `scratch` copy, and watches it.
        """
        scratch = scratch or ScratchBoard(self.board)
        record, apply = self.moves.append, scratch.apply
        try:
            for written in requests:
                request = parse_move(written) if isinstance(written, str) else written
                if isinstance(request, ByPlace):
                    move = judge(scratch, request.source, request.target, request.count)
                else:
                    move = decide(scratch.freeze(), request)
                if isinstance(move, Refusal):
                    self.board = scratch.freeze()
                    raise self.fault(Fault(move.rule, move.message, marked=self.marked(request)))
                record(move)
                apply((move,))
        except (UnreadableMoveError, AmbiguousMoveError) as error:
            self.board = scratch.freeze()
            unclear = isinstance(error, AmbiguousMoveError)
            check = Check.AMBIGUOUS_MOVE if unclear else Check.UNREADABLE_MOVE
            raise self.fault(Fault(check, error.message, hint=error.hint)) from None
        self.board = scratch.freeze()

    def play_automatic(self, request: Request) -> None:
        """Play a move that the source leaves out."""
        self.play((request,))
        self.automatic.add(len(self.moves) - 1)

    def unwritten(self, request: ByPlace) -> ByPlace:
        """Mark the request that `play` is about to take as one that the source leaves out."""
        self.automatic.add(len(self.moves))
        return request

    def take_back(self, count: int, board: Board) -> None:
        """Go back to `board`, which the first `count` moves led to."""
        del self.moves[count:]
        self.automatic.intersection_update(range(count))
        self.board = board

    def fault(self, fault: Fault, scratch: ScratchBoard | None = None) -> RecordError:
        """A fault in the next written move. During `play`, only its `scratch` has the board."""
        self.board = scratch.freeze() if scratch else self.board
        line, column = self.locate(self.written)
        return RecordError(
            attrs.evolve(fault, move=self.written + 1, line=line, column=column, board=self.board)
        )

    def note(self, text: str) -> None:
        self.notes.setdefault(len(self.moves), []).append(text)

    def check_result(self, claimed: Status, line: int) -> None:
        actual = status(self.board)
        if claimed is not actual:
            state = "still being played" if actual is Status.PLAYING else actual
            message = (
                f"the record says {claimed}, but after {plural(self.written, 'move')}"
                f" the game is {state}"
            )
            raise RecordError(Fault(Check.FALSE_RESULT, message, line=line, board=self.board))

    def report(self, error: RecordError | None = None, reading: str | None = None) -> Report:
        if 1 + len(self.moves) + sum(map(len, self.notes.values())) > MAX_EVENTS:
            error = error or too_many_events()
        verdict = error.verdict if error else "legal"
        report = report_on(self.opening.start, self.board, len(self.moves), verdict)
        return attrs.evolve(
            report,
            reading=reading,
            assumed=tuple(self.assumed),
            warnings=(*report.warnings, *self.warnings),
            fault=error.fault if error else None,
            make=self._line(),
            others=self.opening.others,
        )

    def report_on_save(self, played: int, origin: str) -> Report:
        """The report on a saved game, which stands after `played` of its moves.

        `origin` is whatever the file has that tells its game from others of the same cards.
        """
        report, undone = self.report(), played < len(self.moves)
        if report.fault:
            return report
        board = apply_moves(self.opening.start.board, self.moves[:played])

        def log() -> FileLog:
            events = self._line().events()
            nodes = [ROOT, *(seq for seq, event in enumerate(events, 1) if type(event) is Moved)]
            events += [Undone(nodes[played])] if undone else []
            return FileLog.of(events, origin=origin, stands_where_saved=True)

        undos = int(undone)
        return attrs.evolve(
            report, status=status(board), moves=played, undos=undos, takebacks=undos, make=log
        )

    def marked(self, request: Request | Move) -> tuple[tuple[Place, int], ...]:
        """The cards to point at when a request is refused."""
        board = self.board
        if isinstance(request, ByCard):
            piles = ((place, board.cards_at(place)[::-1]) for place in board.places)
            card = request.card
            return tuple((place, cards.index(card) + 1) for place, cards in piles if card in cards)
        source, target = request.source, request.target
        return ((source, request.count or 1), (target, 1))

    def _line(self) -> RecordedLine:
        return RecordedLine(self.opening.start, self.moves, self.automatic, self.notes)
