"""Another program's saved game: stacks of cards, and moves between them that can be redone."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from ....engine import VARIANTS, Card, Move, Place, Rule
from ....engine.places import CELLS, HOME, PILES
from ...auditing.report import RecordError
from ...games.findings import Fault
from ..format import declined, malformed
from ..written import WrittenBoard, WrittenGame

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


@attrs.frozen
class Save:
    """The stacks as dealt, and every move. The player stands after the first `played`."""

    dealt: Mapping[Stack, Sequence[Card]]
    moves: Sequence[SavedMove]
    played: int
    # Whether `dealt` has the empty cells too, so that their number is known.
    has_every_cell: bool = False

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
            cell_count=len(cells) if self.has_every_cell else None,
        )

    def among_real(self, count: int) -> int:
        """How many of the first `count` moves change the board."""
        return sum(not _stays_home(move) for move in self.moves[:count])

    def written(self, origin: str) -> WrittenGame:
        """The deal, under its likeliest variant, and the moves. `origin` is a `RecordedLine`'s."""
        real, layout = [move for move in self.moves if not _stays_home(move)], self.layout()
        skipped = "moves between foundations change nothing, and were skipped"
        return WrittenGame(
            layout=layout,
            likely=VARIANTS[_likely_variant(layout)],
            dealt_by_program=True,
            moves=list(_onto_own_foundations(self)),
            locate=lambda index: (real[min(index, len(real) - 1)].line, None),
            stands_at=self.among_real(self.played),
            origin=origin,
            assumed=[skipped] if len(real) < len(self.moves) else [],
        )


def _stays_home(move: SavedMove) -> bool:
    """To the engine, a card that goes from one foundation to another stays where it is."""
    return move.source.place is HOME and move.target.place is HOME


def _onto_own_foundations(save: Save) -> Iterator[Move | Fault]:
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
                yield Fault(Rule.FOUNDATION_ORDER, message, marked=marked)
                return
            home += move.cards
        if not _stays_home(move):
            yield Move(move.source.place, move.target.place, move.cards)


def _likely_variant(layout: WrittenBoard) -> str:
    if layout.decks == 2:
        return "bakers-two-deck"
    if not any(layout.cells) or layout.is_forecell_deal:
        return "freecell"
    name = "seahaven" if len(layout.piles) > 8 else "eight-off"
    too_few = layout.cell_count is not None and layout.cell_count <= VARIANTS[name].dealt_cells[-1]
    return "freecell" if too_few else name


def other_game(program: str, game: str) -> RecordError:
    message = f"this is a {program} save of {game}, which is not one of cardlog's games"
    titles = ", ".join(variant.title for variant in VARIANTS.values())
    return declined(message, f"Its games are {titles}.")
