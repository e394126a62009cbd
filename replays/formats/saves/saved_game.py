"""Another program's saved game: stacks of cards, and moves between them that can be redone."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from ....engine import VARIANTS, Card, Move, Place, Rule, Variant
from ....engine.board import ScratchBoard
from ....engine.house_rules import HouseRules
from ....engine.places import CELLS, HOME, PILES
from ...auditing.referee import Referee
from ...auditing.report import RecordError, Report
from ...games.findings import Fault
from ...read_options import ReadOptions
from ..parsing.interface import malformed
from ..parsing.opening import Declared, open_game
from ..parsing.written_board import WrittenBoard

MAX_SAVE_BYTES = 8_000_000


@attrs.frozen
class Stack:
    """A pile, a cell, or one foundation: those are all `HOME`, and `number` tells them apart."""

    place: Place
    number: int = 0


@attrs.frozen
class SavedMove:
    source: Stack
    target: Stack
    cards: tuple[Card, ...]
    line: int | None = None


@attrs.frozen(kw_only=True)
class Save:
    """The stacks as dealt, and every move. The player stands after the first `played`.

    `origin` is the same in every save of this game.
    """

    dealt: Mapping[Stack, Sequence[Card]]
    moves: Sequence[SavedMove]
    played: int
    origin: str
    comment: str = ""

    def layout(self) -> WrittenBoard:
        """The deal, with the piles and cells that the save has or that a move uses."""
        places = {stack.place for stack in (*self.dealt, *(move.target for move in self.moves))}
        piles, cells = (
            row[: max((place.slot + 1 for place in row if place in places), default=0)]
            for row in (PILES, CELLS)
        )
        held = [self.dealt.get(Stack(cell), ()) for cell in cells]
        if any(len(cards) > 1 for cards in held):
            raise malformed("this save is damaged: a cell holds more than one card")
        tops = (cards[-1] for stack, cards in self.dealt.items() if cards and stack.place is HOME)
        return WrittenBoard(
            piles=[tuple(self.dealt.get(Stack(pile), ())) for pile in piles],
            cells=[cards[0] if cards else None for cards in held],
            home=[(top.suit, top.rank) for top in tops],
        )


def audit_save(save: Save, declared: Declared, options: ReadOptions) -> Report:
    # To the engine, a card that goes from one foundation to another stays where it is.
    real = [move for move in save.moves if not _stays_home(move)]
    referee = Referee(
        open_game(declared, options), lambda index: (real[min(index, len(real) - 1)].line, None)
    )
    if len(real) < len(save.moves):
        referee.assumed.append("moves between foundations change nothing, and were skipped")
    if save.comment:
        referee.note(save.comment)
    board = ScratchBoard(referee.board)
    try:
        referee.play(_onto_own_foundations(save, referee, board), board)
    except RecordError as error:
        return referee.report(error)
    played = sum(not _stays_home(move) for move in save.moves[: save.played])
    return referee.report_on_save(played, save.origin)


def _stays_home(move: SavedMove) -> bool:
    return move.source.place is HOME and move.target.place is HOME


def _onto_own_foundations(save: Save, referee: Referee, board: ScratchBoard) -> Iterator[Move]:
    """The moves. The engine sends a card to whichever foundation takes it; a save names one."""
    homes = {stack: list(cards) for stack, cards in save.dealt.items() if stack.place is HOME}
    for move in save.moves:
        if move.source.place is HOME:
            del homes.setdefault(move.source, [])[-len(move.cards) :]
        if move.target.place is HOME:
            card, home = move.cards[0], homes.setdefault(move.target, [])
            if (card.rank, card.suit) != (len(home) + 1, home[0].suit if home else card.suit):
                where = f"on {home[-1]}" if home else "on an empty foundation"
                message = f"{card} cannot go {where}: a foundation goes up by suit from its ace"
                marked = ((move.source.place, 1), (HOME, 1))
                raise referee.fault(Fault(Rule.FOUNDATION_ORDER, message, marked=marked), board)
            home += move.cards
        if not _stays_home(move):
            yield Move(move.source.place, move.target.place, move.cards)


def shape_rules(layout: WrittenBoard) -> tuple[Variant, HouseRules]:
    """The likeliest variant for a deal of this shape, and its piles if they are not the usual."""
    piles, name = len(layout.piles), "freecell"
    if layout.decks == 2:
        name = "bakers-two-deck"
    elif any(layout.cells):
        name = "seahaven" if piles > 8 else "eight-off"
    variant = VARIANTS[name]
    if layout.cell_count is not None and layout.cell_count <= max(variant.dealt_cells, default=-1):
        variant = VARIANTS["freecell"]
    unusual = piles != variant.rules.piles and piles >= 4
    return variant, {"piles": str(piles)} if unusual else {}
