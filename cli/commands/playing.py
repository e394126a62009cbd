"""Starting a game, and moving in it."""

from pathlib import Path

import typer

from ... import replays
from ...engine import InputError
from ...engine.errors import leave_out
from ...engine.house_rules import parse_house_rules
from ...engine.variants import find_variant
from ...replays.front import cannot_be_won, mark_read, wants_winnable
from ..call import Call, need_terminal
from ..command import command
from ..options import CELLS, GAME_OPTION, HOUSE_RULES, REF, VARIANT, argument, flag, option
from ..printing import left_line, print_played, print_position
from ..terminal import plain, remark, warn

_COUNT = option("N", "How many moves.", "--count", "-n", default=1)


@command(writes=True)
def new(
    call: Call,
    variant: str = VARIANT,
    deal: int | None = option("N", "A deal number."),
    board: Path | None = option("FILE", "A board to start from, even mid-game."),
    cells: int | None = CELLS,
    rule: list[str] | None = HOUSE_RULES,
    name: str | None = option("NAME", "What to call the game.", "--name"),
    winnable: bool | None = typer.Option(
        None,
        "--winnable/--any",
        help="Pick a deal that can be won (Doublet Cell's default), or deal blind.",
    ),
    difficulty: str | None = option("D", "Pick a winnable deal: easy, medium or hard."),
) -> None:
    """Start a game.

    Example: cardlog new bakers-two-deck --deal 1 --name first
    """
    if sum((deal is not None, board is not None, bool(winnable))) > 1:
        raise InputError(
            "--deal, --board and --winnable each choose the cards", "Give only one of them."
        )
    house_rules, short_name = parse_house_rules(rule or ()), find_variant(variant).name
    try:
        opening = replays.read_board(board, short_name, cells, house_rules) if board else None
    except InputError as error:
        if error.remedy == leave_out("variant"):  # here it is an argument, which cannot be left out
            raise InputError(error.message, "Name the variant that the file gives.") from error
        raise
    game = call.library.new(
        variant,
        deal,
        board=opening,
        cells=cells,
        name=name,
        winnable=winnable,
        difficulty=difficulty,
        house_rules=house_rules,
    )
    picked = deal is None and board is None and wants_winnable(game.board.rules, winnable)
    why = f"is {difficulty.lower()}, and can be won" if difficulty else "can be won"
    said = [f"Deal {game.start.deal} was picked because it {why}."] if picked or difficulty else []
    print_position(game.position(), call.as_json, *said)
    if said and call.as_json:
        remark(*said)
    if deal is not None and cannot_be_won(variant, deal, cells, house_rules):
        warn(f"deal {deal} cannot be won; for one that can, use --winnable instead of --deal")


@command(writes=True)
def move(
    call: Call,
    moves: list[str] | None = argument("Such as 3a, 10h, 26v2, 5H:home or 7C:8C.", metavar="MOVE"),
    game: str | None = GAME_OPTION,
    auto: bool = flag("--auto", "Then send safe cards home."),
) -> None:
    """Play moves: all of them, or none.

    Example: cardlog move 6h 4h 6a --auto
    """
    if not moves and not auto:
        raise InputError("no move was given", "Try `cardlog move 1a`, or see `cardlog moves`.")
    found = call.library.game(game)
    line = found.state.line
    played = found.move(*moves or (), auto=auto)
    said = left_line(played, line) if played.count else ["No card is safe to send home."]
    print_played(played, call.as_json, *said)


@command(writes=True)
def undo(call: Call, count: int = _COUNT, game: str | None = GAME_OPTION) -> None:
    """Take back a move, with the automatic moves it set off. Nothing is lost.

    Example: cardlog undo -n 3
    """
    print_position(call.library.game(game).undo(count), call.as_json)


@command(writes=True)
def redo(call: Call, count: int = _COUNT, game: str | None = GAME_OPTION) -> None:
    """Play an undone move again.

    Example: cardlog redo -n 3
    """
    print_position(call.library.game(game).redo(count), call.as_json)


@command(writes=True)
def resign(call: Call, game: str | None = GAME_OPTION) -> None:
    """Give a game up. If you play on and win, it is still a win.

    Example: cardlog resign
    """
    found = call.library.game(game)
    found.resign()
    fields = {"game": found.id, "name": found.name, "by": found.player}
    said = f"You resigned {plain(found.name)}. Playing on to a win would still make it won."
    call.answer(fields | {"result": found.your_part.result}, said)


@command(writes=True, reads_files=True, without="--json")
def play(call: Call, ref: str | None = REF) -> None:
    """Open the full-screen player. A file opens read-only.

    Example: cardlog play first@40
    """
    call.refuse_in_batch("a batch cannot run the full-screen player")
    position = call.locate(ref) if ref or call.library.last_played() else None
    need_terminal("In a pipe or a script, use `cardlog move` or `replay`.")
    if position:
        mark_read(call.library, position)
    from ..player import run

    run(call.library, position)
