"""The full-screen player: its look, which game it opens, and how it is run."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from textual.app import App
from textual.theme import Theme

from ...replays import Exercise, Library, Position
from ...replays.front import by_activity
from .dialogs import Games, NewGame
from .replay import Frames, ReplayScreen
from .screen import GameScreen, PracticeScreen
from .view import GameView

# The screen is frozen while it waits for another writer, so it does not wait long.
LOCK_SECONDS = 1.0


THEME = Theme(
    name="cardlog",
    primary="#5fafff",
    accent="#ffd75f",
    warning="#ffd75f",
    error="#ff8787",
    success="#87d787",
    foreground="#d0d0d0",
    background="#121212",
    surface="#1c1c1c",
    panel="#303030",
)


class Player(App[None]):
    TITLE = "cardlog"
    CSS_PATH = "player.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self,
        library: Library,
        position: Position | None,
        screen: Callable[[], GameView] | None = None,
    ) -> None:
        """It opens on a `screen`, or else plays from a `position`, or else offers the games."""
        # By convention an empty NO_COLOR counts as unset, but Textual would turn colour off.
        if os.environ.get("NO_COLOR") == "":
            del os.environ["NO_COLOR"]
        # In ANSI mode Textual answers NO_COLOR with the terminal's own colours, not with greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.library, self._opening, self._first_screen = library, position, screen
        self.register_theme(THEME)
        self.theme = "ansi-dark" if self.no_color else THEME.name

    def play(self) -> None:
        """Run until it is quit. Raises `SystemExit` if it crashed."""
        self.run()
        if self.return_code:
            raise SystemExit(self.return_code)

    def on_mount(self) -> None:
        if self._first_screen:
            self.push_screen(self._first_screen())
        elif self._opening:
            self._open(self._opening)
        elif games := [game for _, game in by_activity(self.library, self.library.games())]:
            self.push_screen(Games(self.library, games), self._open)
        else:
            self.push_screen(NewGame(self.library), self._open)

    def _open(self, position: Position | None) -> None:
        if position:
            self.push_screen(GameScreen(self.library, position))
        else:
            self.exit()

    def action_help_quit(self) -> None:
        """Ctrl+C quits at once: every move is in the log already."""
        self.exit()


def run(library: Library, position: Position | None) -> None:
    """Open the player at a position, or with none offer the games. Returns when it is quit."""
    with Library(library.path, timeout=LOCK_SECONDS, player=library.player) as reopened:
        if str(library.path) != ":memory:":  # which cannot be opened twice
            library = reopened
            if position and position.game.stored:
                position = library.game(position.game.name).position(position.line, position.at)
        Player(library, position).play()


def run_practice(library: Library, exercises: Iterator[Exercise]) -> None:
    """Open the player on one or more exercises, in turn. Nothing is stored."""
    Player(library, None, lambda: PracticeScreen(library, next(exercises), exercises)).play()


def run_replay(library: Library, first: Position, frames: Frames, rate: float) -> Position:
    """Show frames, at a `rate` a second. Returns the position that was last on the screen."""
    screen = cache(lambda: ReplayScreen(library, first, frames, rate))
    Player(library, None, screen).play()
    return screen().session.position
