"""Each person's tally: what they have done in a game, kept up to date as events are applied."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet

from .tree import ROOT, Tree
from .types import Help

# A take-back's id starts with this if it was an undo.
UNDO = "u"
# Says whether a person has played the move that leads to a node.
Played = Callable[[int], bool]


class Tally(NamedTuple):
    """What was done under one signature. All but the last two fields are the same in every copy."""

    has_moved: bool = False
    # Where the line that they last moved on ends. Of two copies, the higher `turn` is the later.
    left_off: int = ROOT
    turn: int = 0
    # The won positions that they played the last move to.
    wins: HashTrieSet[int] = HashTrieSet()
    resigned: bool = False
    # The two counts exceed what is listed beside them if a source gave only totals.
    takebacks: int = 0
    takeback_ids: HashTrieSet[str] = HashTrieSet()
    undos: int = 0
    hints: int = 0
    helped: HashTrieMap[int, Help] = HashTrieMap()
    # Where they stood before an undo, and how far they have come back since. To leave the line
    # between those two is part of the same take-back.
    undone: int = ROOT
    redone: int = ROOT

    def having_moved(self, tip: int, turn: int, won_at: int | None) -> Tally:
        wins = self.wins.insert(won_at) if won_at else self.wins
        return self._replace(has_moved=True, left_off=tip, turn=turn, wins=wins)

    def with_takeback(self, id: str | None) -> Tally:
        """Count one more take-back or, given an id, name one that may be counted already."""
        if id is None:
            return self._replace(takebacks=self.takebacks + 1)
        if id in self.takeback_ids:
            return self
        ids = self.takeback_ids.insert(id)
        takebacks, undos = max(self.takebacks, len(ids)), self.undos + id.startswith(UNDO)
        return self._replace(takeback_ids=ids, takebacks=takebacks, undos=undos)

    def with_help(self, node: int, help: Help) -> Tally:
        helped = self.helped.insert(node, min(help, self.helped.get(node, help)))
        return self._replace(helped=helped, hints=max(self.hints, len(helped)))

    def with_totals(self, takebacks: int, hints: int) -> Tally:
        return self._replace(
            takebacks=max(takebacks, len(self.takeback_ids)), hints=max(hints, len(self.helped))
        )

    def after_undo(self, tree: Tree, stood: int, id: str) -> Tally:
        furthest = self.undone if tree.leads_to(stood, self.undone) else stood
        return (
            self.with_takeback(None).with_takeback(UNDO + id)._replace(undone=furthest, redone=ROOT)
        )

    def after_step(self, tree: Tree, to: int) -> Tally:
        """End an undo once they are back where they stood, or have gone another way."""
        if self.undone == ROOT:
            return self
        is_on_the_way = to != self.undone and tree.leads_to(to, self.undone)
        return self._replace(redone=to) if is_on_the_way else self.undo_over()

    def undo_over(self) -> Tally:
        return self._replace(undone=ROOT, redone=ROOT)

    def after_choosing(
        self, tree: Tree, mine: Played, at: int, to: int, help: Help | None
    ) -> Tally:
        """Count the take-back and the hints in a move. `tree` is as it was before the move."""
        tally = self.with_takeback(None) if self.takes_back(tree, mine, at, to) else self
        for node in self.taken_from_solver(tree, mine, at):
            tally = tally._with_new_help(node, "solver")
        return tally._with_new_help(to, help) if help else tally

    def _with_new_help(self, node: int, help: Help) -> Tally:
        return self._replace(hints=self.hints + (node not in self.helped)).with_help(node, help)

    def taken_from_solver(self, tree: Tree, mine: Played, at: int) -> list[int]:
        """List the solver's moves, not yet counted, that are taken by playing on from `at`."""
        taken = []
        while at != ROOT and at not in self.helped and not mine(at):
            if not any(author.solver for author in tree.plays(at)):
                break
            taken.append(at)
            at = tree.parent(at)
        return taken

    def takes_back(self, tree: Tree, mine: Played, at: int, to: int | None) -> bool:
        """Whether a move from `at` replaces one of theirs, other than as the end of an undo."""
        if taken := self.taken_from_solver(tree, mine, at):
            # Their choice was to join the solver's line.
            at, to = tree.parent(taken[-1]), taken[-1]
        earlier = [child for child in tree.children(at) if mine(child)]
        if not earlier or to in earlier:
            return False
        after_undo = self.undone != ROOT and tree.leads_to(at, self.undone)
        return not (after_undo and tree.leads_to(self.redone, at))


def latest(tallies: Sequence[Tally], tree: Tree) -> Tally:
    """Return the tally that a person last played under; the first, of equals."""
    return max(tallies, key=lambda one: (one.turn, tree.depth(one.left_off)))


def combined(tallies: Sequence[Tally], tree: Tree) -> Tally:
    """Add up the tallies of one person's signatures. What several list counts once."""
    total = first = latest(tallies, tree)
    for one in (one for one in tallies if one is not first):
        helped = {
            node: min(help, total.helped.get(node, help)) for node, help in one.helped.items()
        }
        ids = total.takeback_ids.update(one.takeback_ids)
        twice = len(total.takeback_ids) + len(one.takeback_ids) - len(ids)
        total = total._replace(
            has_moved=total.has_moved or one.has_moved,
            wins=total.wins.update(one.wins),
            resigned=total.resigned or one.resigned,
            takebacks=total.takebacks + one.takebacks - twice,
            takeback_ids=ids,
            undos=sum(id.startswith(UNDO) for id in ids),
            hints=total.hints + one.hints - sum(node in total.helped for node in helped),
            helped=total.helped.update(helped),
        )
    return total
