"""What a writer owes a shared folder of one game, given the files that it has already."""

from collections.abc import Iterable, Iterator

from ...events import Labelled, Noted, State
from ...events.facts import AnyFact, Facts, facts, nodes_apart, others, shared_start
from ...events.lines import identities, is_automatic
from ...events.positions import PositionIds
from ..games.clean_copy import is_remark, only_facts, outgoing, remarks_out_of_view, words_in_view
from ..games.game import Game, is_yours, your_signature

# A line this long goes out in the game's own log, which takes a fifth of the memory to read.
LONG_LINE = 10_000


class Plan:
    """Give it each file with `add`, and then ask what to write.

    Files of ours that must go are `stale`. Others' files with words that you withdrew are `left`.
    """

    def __init__(self, game: Game) -> None:
        state = self._state = game.state
        self._game, self._times, ids = game, game.times(), PositionIds(state.tree)
        self._standing = set(_words(others(state, ids)))
        self._in_view = words_in_view(state)
        self._unseen = {ids[node] for node in remarks_out_of_view(state)}
        self._is_long = state.tree.longest > LONG_LINE
        # What this writer's files say and what the rest do, beyond a start that is shared with us.
        self._ours, self._theirs, self._shared = list[AnyFact](), list[AnyFact](), 0
        self.own_files, self.stale, self.left = list[str](), list[str](), list[str]()

    def add(self, name: str, copy: Game, is_ours: bool, is_this_writers: bool) -> None:
        said = list(others(copy.state, PositionIds(copy.state.tree)))
        withdrawn = [fact for fact in said if set(_words([fact])) - self._standing]
        # Another copy of this database may not hide the same lines.
        may_compare = is_this_writers or not self._state.hidden
        if is_ours and (withdrawn or (may_compare and self._shows_more(copy.state, said))):
            self.stale.append(name)
            return
        if any(is_yours(self._game, fact.by.signature) for fact in withdrawn):
            self.left.append(name)
        if is_this_writers:
            self.own_files.append(name)
        times, events = copy.times(), self._game.events
        shared = shared_start(events, self._times, copy.events, times) if self._is_long else 0
        told = facts(copy.state, times, nodes_apart(copy.state, self._state, shared))
        (self._ours if is_this_writers else self._theirs).extend(told)
        self._shared = max(self._shared, shared)

    def _shows_more(self, copy: State, said: list[AnyFact]) -> bool:
        """Whether a file holds something that would not go out now."""
        words = {*_words(said), *_private_names(copy)}
        is_unseen = (is_remark(fact) and fact.position in self._unseen for fact in said)
        return bool(copy.shown or any(is_unseen) or words - self._in_view)

    def to_write(self, anyway: bool) -> Game | None:
        """The copy to put in place of our files; None if the folder lacks nothing."""
        game, state, elsewhere = self._game, self._state, Facts(self._theirs)
        told = elsewhere | Facts(self._ours)
        if self._is_long and len(told) + self._shared < state.tree.size:
            return game
        known = outgoing(game, nodes_apart(state, state, self._shared))
        if not (anyway or known - told):
            return None
        you = your_signature(game)
        wanted = Facts(
            fact
            for fact in known
            if fact not in elsewhere or state.people.same(fact.by.signature, you)
        )
        return game if self._is_long or len(wanted) == len(known) else only_facts(game, wanted)


def _words(some: Iterable[AnyFact]) -> Iterator[str]:
    for fact in some:
        match fact.event:
            case Noted(text=text):
                yield text
            case Labelled(label=label) if label and not is_automatic(label):
                yield label


def _private_names(state: State) -> set[str]:
    """What one copy alone calls some lines. That is no fact, but a log shows it."""
    own = (name for name, (_, label) in identities(state).items() if not name.startswith(label))
    return {name for name in own if not is_automatic(name)}
