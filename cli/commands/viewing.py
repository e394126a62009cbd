"""Looking at a position: its board, its legal moves, and how it differs from another."""

from ... import replays
from ...engine import legal_moves, write_move
from ...replays.front import SOLVE_SECONDS, record_help
from ..as_json import move_json, pick
from ..call import Call
from ..command import command
from ..drawing.board import faces
from ..drawing.position import heading
from ..drawing.table import draw_table
from ..options import REF, flag, ref_argument, seconds_option
from ..printing import print_position
from ..terminal import say, say_json


@command(reads_files=True)
def show(call: Call, ref: str | None = REF) -> None:
    """Draw a position.

    Example: cardlog show first:main@40
    """
    [position] = call.locate_each(ref, up_to_fault=True)
    print_position(position, call.as_json)


@command(reads_files=True)
def moves(
    call: Call,
    ref: str | None = REF,
    verdicts: bool = flag("--verdicts", "Say after which of them the game can still be won."),
    seconds: float = seconds_option(default=SOLVE_SECONDS),
) -> None:
    """List the legal moves in a position.

    Example: cardlog moves :@12 --verdicts
    """
    position = call.locate(ref)
    judged = replays.move_verdicts(position.board, seconds) if verdicts else {}
    if judged:
        record_help(position, lambda game: game.take_verdicts(position), call.library)
    # A row for each card or run that can move, split by verdict, with the moves that it has.
    ways: dict[tuple[str, str, str], list[str]] = {}
    for move in legal_moves(position.board):
        written, verdict = write_move(position.board, move), judged.get(move)
        if call.as_json:
            say_json(
                move_json(move) | {"notation": written} | ({"verdict": verdict} if verdict else {})
            )
        ways.setdefault((move.source.label, faces(move.cards), verdict or ""), []).append(written)
    if not call.as_json:
        heads = ["from", "cards", "moves", "then it is" if verdicts else ""]
        rows = [[*key[:2], " ".join(written), key[2]] for key, written in ways.items()]
        table = draw_table(heads, rows, keys=2) if rows else ["No move is legal."]
        say(*heading(position), "", *table)


_SIDE = ref_argument("A position, line, game or file.", default=..., metavar=None)


@command(reads_files=True)
def diff(
    call: Call,
    left: str = _SIDE,
    right: str = _SIDE,
    full: bool = flag("--full", "Do not cut long lists short."),
) -> None:
    """Compare two lines or positions.

    Example: cardlog diff :main :idea
    """
    from ..drawing.comparison import draw_diff

    ours, theirs = call.locate_each(left, right, up_to_fault=True)
    found = replays.diff(ours, theirs)
    if call.as_json:
        fields = pick(found, "common", "left", "right", "changed", "elsewhere", "same_deal")
        say_json(fields | pick(found, "meeting", "same_line", "stretches"))
    else:
        say(*draw_diff(ours, theirs, found, full))
