"""How each person has done: wins, resignations, take-backs and hints. It is part of the state.

None of it depends on where anyone is looking.
"""

from __future__ import annotations

from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet

from ..engine import Board, Status, status
from .tree import ROOT, Author, Tree
from .types import Moved


class Tally(NamedTuple):
    """One person's part in a game. `tip` is where the line that they last moved on ends."""

    tip: int = ROOT
    won: bool = False
    resigned: bool = False
    undos: int = 0
    takebacks: int = 0
    hints: int = 0

    def result(self, board_at_tip: Board) -> Status:
        if self.won:
            return Status.WON
        lost = self.resigned or status(board_at_tip) is Status.LOST
        return Status.LOST if lost else Status.PLAYING


class Results(NamedTuple):
    """A tally for each person, by name, and what is needed to count on."""

    tallies: HashTrieMap[str | None, Tally]
    # Each move counts as a hint once for a person, however often they play it.
    helped: HashTrieSet[tuple[str | None, int]]
    last_tip: int = ROOT
    # An undo and the different move after it are one take-back.
    just_undid: bool = False

    def tally(self, name: str | None) -> Tally:
        return self.tallies.get(name) or Tally()

    @property
    def total(self) -> Tally:
        """Everyone's together."""
        if len(self.tallies) == 1:
            return next(iter(self.tallies.values()))
        _, won, resigned, *counts = zip(Tally(), *self.tallies.values(), strict=True)
        return Tally(self.last_tip, any(won), any(resigned), *map(sum, counts))

    def after_undo(self, name: str | None) -> Results:
        old = self.tally(name)
        new = old._replace(undos=old.undos + 1, takebacks=old.takebacks + 1)
        return self._replace(tallies=self.tallies.insert(name, new), just_undid=True)

    def after_redo(self) -> Results:
        return self._replace(just_undid=False)

    def with_counts(self, name: str | None, takebacks: int, hints: int) -> Results:
        new = self.tally(name)._replace(takebacks=takebacks, hints=hints)
        return self._replace(tallies=self.tallies.insert(name, new))

    def after_resigning(self, name: str | None) -> Results:
        new = self.tally(name)._replace(resigned=True)
        return self._replace(tallies=self.tallies.insert(name, new))

    def after_reaching(self, name: str | None, tip: int, won: bool) -> Results:
        """A person has moved on the line that ends at `tip`."""
        _, had_won, *rest = self.tally(name)
        new = Tally._make((tip, won or had_won, *rest))
        return Results(self.tallies.insert(name, new), self.helped, tip)

    def after_choosing(self, person: Author, tree: Tree, at: int, moved: Moved, to: int) -> Results:
        """Count the help and the take-back, if any, in a move from `at`. `tree` is from before."""
        name, helped, chosen = person.name, self.helped, to
        if not moved.help and at == self.last_tip and not tree.children(at):
            return self  # the usual move, which goes on from where a person left off
        if moved.help:
            helped = helped.insert((name, to))
        # To play on from the solver's line is to take its moves so far.
        while at != ROOT and (name, at) not in helped and all(by.solver for by in tree.plays(at)):
            helped, chosen, at = helped.insert((name, at)), at, tree.parent(at)
        earlier = [child for child in tree.children(at) if person in tree.plays(child)]
        took_back = bool(earlier) and chosen not in earlier and not self.just_undid
        if helped is self.helped and not took_back:
            return self
        old, hints = self.tally(name), len(helped) - len(self.helped)
        new = old._replace(takebacks=old.takebacks + took_back, hints=old.hints + hints)
        return self._replace(tallies=self.tallies.insert(name, new), helped=helped)


NO_RESULTS = Results(HashTrieMap(), HashTrieSet())
