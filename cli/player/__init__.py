"""The full-screen player: its look, which game it opens, and how it is run."""

import os
from collections.abc import Iterator

from textual.app import App
from textual.theme import Theme

from ...replays import Exercise, Library, Position
from .dialogs import NewGame
from .screen import GameScreen, PracticeScreen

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
        exercises: Iterator[Exercise] | None = None,
    ) -> None:
        # In ANSI mode Textual answers NO_COLOR with the terminal's own colours, not with greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.library, self._opening, self._exercises = library, position, exercises
        self.register_theme(THEME)
        self.theme = "ansi-dark" if self.no_color else THEME.name

    def on_mount(self) -> None:
        if self._exercises:
            self.push_screen(PracticeScreen(self.library, next(self._exercises), self._exercises))
        elif self._opening:
            self._open(self._opening)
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
    """Open the player at a position, or with none offer the variants. Returns when it is quit."""
    with Library(library.path, timeout=LOCK_SECONDS, player=library.player) as reopened:
        if str(library.path) != ":memory:":  # which cannot be opened twice
            library = reopened
            if position and position.game.stored:
                position = library.game(position.game.name).position(position.line, position.at)
        _run(library, position)


def run_practice(library: Library, exercises: Iterator[Exercise]) -> None:
    """Open the player on one or more exercises, in turn. Nothing is stored."""
    _run(library, None, exercises)


def _run(
    library: Library, position: Position | None, exercises: Iterator[Exercise] | None = None
) -> None:
    # By convention an empty NO_COLOR counts as unset, but Textual would turn colour off.
    if os.environ.get("NO_COLOR") == "":
        del os.environ["NO_COLOR"]
    player = Player(library, position, exercises)
    player.run()
    if player.return_code:
        raise SystemExit(player.return_code)
