"""`Draft`: events that are being written, when each depends on the state that the last left."""

from collections.abc import Callable

from .people import Author
from .state import State
from .types import Event, signing


class Draft:
    """The `events` written so far, and the `state` that they lead to.

    It is given `evolve`, so that `lines`, which `evolve` imports, can write to one too.
    """

    def __init__(self, state: State, evolve: Callable[[State, Event], State]) -> None:
        self.state, self.events, self._evolve = state, list[Event](), evolve

    def sign(self, by: Author) -> None:
        """Make `by` the writer, if they are not."""
        if by != self.state.writer:
            self.write(signing(by))

    def write(self, event: Event, by: Author | None = None) -> None:
        """Add an event of `by`'s, or else of the writer's."""
        self.sign(by or self.state.writer)
        self.events.append(event)
        self.state = self._evolve(self.state, event)
