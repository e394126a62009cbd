"""The application: its look, and which game is on the screen."""

import os
from collections.abc import Iterator

from textual.app import App
from textual.theme import Theme

from ...replays import Library, Position
from .asking import AskingScreen
from .dialogs import NewGame
from .practice import PracticeScreen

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
        self, library: Library, position: Position | None, puzzles: Iterator[Position] | None = None
    ) -> None:
        # In ANSI mode Textual answers NO_COLOR with the terminal's own colours, not with greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.library, self._opening, self._puzzles = library, position, puzzles
        self.register_theme(THEME)
        self.theme = "ansi-dark" if self.no_color else THEME.name

    def on_mount(self) -> None:
        if self._opening:
            self._open(self._opening)
        else:
            self.push_screen(NewGame(self.library), self._open)

    def _open(self, position: Position | None) -> None:
        if position and self._puzzles is not None:
            self.push_screen(PracticeScreen(self.library, position, self._puzzles))
        elif position:
            self.push_screen(AskingScreen(self.library, position))
        else:
            self.exit()

    def action_help_quit(self) -> None:
        """Ctrl+C quits at once: every move is in the log already."""
        self.exit()
