"""The rules that a record's shape allows, beyond the likeliest."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from ....engine import VARIANTS, Board, Variant
from ....engine.house_rules import HouseRules
from ....engine.notation import ByPlace
from ....engine.places import CELLS
from ...read_options import Guess
from .written_board import WrittenBoard


def cells_shown(layout: WrittenBoard, variant: Variant) -> int | None:
    """People leave out empty cells at the end, so a short list says nothing."""
    if layout.cell_count is not None:
        return layout.cell_count
    more = variant.rules.cells < len(layout.cells) <= len(CELLS) and layout.cells[-1] is None
    return len(layout.cells) if more else None


@attrs.frozen
class Doubt:
    """What is known of a record's rules. A file that names its variant has `settled` its cells."""

    likeliest: Variant
    layout: WrittenBoard | None
    house_rules: HouseRules
    cells: int | None
    moves: Sequence[ByPlace]
    variant_named: bool
    settled: bool
    program_rules: Mapping[str, HouseRules]

    def guesses(self, first: Board) -> list[Guess]:
        """All but the rules of `first`, the plainest first."""
        found = [
            Guess(variant.name, cells, house_rules, self._is_remote(variant, cells, first))
            for variant in self._variants(first)
            for cells in self._cells(variant, first)
            for house_rules in self._house_rules(variant)
        ]
        tried = Guess(self.likeliest.name, first.rules.cells, self.house_rules)
        return [guess for guess in found if guess != tried]

    def _variants(self, first: Board) -> Iterator[Variant]:
        yield self.likeliest
        if self.variant_named:
            return
        # Doublet Cell allows no move that FreeCell does not, so it is the last resort.
        for variant in sorted(VARIANTS.values(), key=lambda row: not row.rules.cell_to_cell):
            piles = int(self.house_rules.get("piles", variant.rules.piles))
            same_shape = (variant.rules.decks, piles) == (first.rules.decks, first.rules.piles)
            if variant is not self.likeliest and (same_shape or not self.layout):
                yield variant

    def _cells(self, variant: Variant, first: Board) -> range:
        layout, fewest = self.layout, max(variant.dealt_cells, default=-1) + 1
        known = layout.cell_count if layout and self.cells is None else self.cells
        known = first.rules.cells if self.settled else known
        if known is not None:
            return range(known, known + 1 if known >= fewest else known)
        most = (layout and cells_shown(layout, variant)) or variant.rules.cells
        if not layout or (layout.cells == [None] * len(layout.cells) and not layout.named):
            used = (move.target.slot + 1 for move in self.moves if move.target.is_cell)
            most = max(most, min(max(used, default=0), first.rules.cells))
        if layout and most > max(first.rules.cells, len(layout.cells)):
            # Only a deal that fills some of them shows that there are more.
            held = len(layout.cells) - layout.cells.count(None)
            dealt = held == len(variant.dealt_cells) and len(set(map(len, layout.piles))) == 1
            most = most if dealt and not layout.cards_home else first.rules.cells
        return range(most, fewest - 1, -1)

    def _house_rules(self, variant: Variant) -> Iterator[HouseRules]:
        yield self.house_rules
        allowed = {**self.program_rules.get(variant.name, {}), **self.house_rules}
        if allowed != self.house_rules:
            yield allowed

    def _is_remote(self, variant: Variant, cells: int, first: Board) -> bool:
        def shape(row: Variant) -> object:
            return row.rules.decks, row.rules.piles, row.dealt_cells

        other_cards = not self.layout and shape(variant) != shape(self.likeliest)
        shown = len(self.layout.cells) if self.layout else 0
        more = cells > min(first.rules.cells, max(variant.rules.cells, shown))
        return other_cards or (more and self.cells is None)
