"""The strips around the table: the title, the message, and rows of things to click."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input

from ...engine import Status
from ...replays import Position
from ...replays.front import wording
from .keys import as_request
from .words import one_line

_MESSAGE_ROWS = 5
_OUTCOMES = {Status.PLAYING: "", Status.WON: "won", Status.LOST: "no move left"}


class TitleBar(Widget):
    """It is `shown` a position, and words for the state of the screen."""

    shown: reactive[tuple[Position, Sequence[str]] | None] = reactive(None)

    def render(self) -> Text:
        if not self.shown:
            return Text()
        position, states = self.shown
        game, width = position.game, self.size.width
        states = [*states, _OUTCOMES[position.status], "" if game.stored else "read-only"]
        right = Text.assemble(
            *((f"  {state}", "bold") for state in states if state),
            f"  {position.at}/{position.length}",
        )
        left = Text.assemble((wording.start_title(game.start), "bold"), "  ")
        where = f"{one_line(game.name)}:{one_line(position.line)}"
        fits = left.cell_len + cell_len(where) + right.cell_len <= width
        left.append(where if fits else f":{one_line(position.line)}")
        left.truncate(max(1, width - right.cell_len), overflow="ellipsis", pad=True)
        return left + right


class MessageBar(Widget):
    """One row, unless what it has to say needs more."""

    _text, _brief = Text(), False

    def say(self, text: str, kind: str = "", *, brief: bool = False) -> None:
        """`kind` is a CSS class. A `brief` text is cut short rather than given more rows."""
        self._text, self._brief = Text(one_line(text[:2000])), brief
        if kind == "refusal":
            self._text = Text("✗ ") + self._text
        if self.classes != {kind} - {""}:
            self.set_classes(kind)
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        width, rows = self.size.width, 1
        if 0 < width < self._text.cell_len and not self._brief:
            rows = min(_MESSAGE_ROWS, len(self._text.wrap(self.app.console, width)))
        self.styles.height = rows

    def render(self) -> Text:
        text = self._text.copy()
        if self._brief:
            text.truncate(self.size.width, overflow="ellipsis")
        return text


class Prompt(Input):
    """Takes the message bar's place while the player types."""

    def __init__(self, instead_of: Widget) -> None:
        super().__init__(compact=True)
        self._other = instead_of
        self.accept: Callable[[str], str] | None = None

    def open(self, invitation: str, accept: Callable[[str], str]) -> None:
        """`accept` is given what is typed. Text that it refused last time is still there."""
        if invitation != self.placeholder:
            self.placeholder, self.value = invitation, ""
        self.accept, self.display, self._other.display = accept, True, False
        self.screen.set_focus(self)

    def close(self) -> None:
        if self.accept:
            self.accept, self.display, self._other.display = None, False, True
            self.screen.set_focus(None)


class Buttons(Widget):
    """Keys with their meanings, each running an action of the screen when clicked.

    If they do not all fit, the last stays, and those before it are left out from the right.
    """

    buttons: reactive[Sequence[tuple[str, str, str]]] = reactive(())

    def render(self) -> Text:
        labels = []
        for key, meaning, action in self.buttons:
            label = Text.assemble(" ", (key, "bold"), (f" {meaning} " if meaning else " ", "dim"))
            label.stylize(Style.from_meta({"action": action}))
            labels.append(label)
        while len(labels) > 1 and sum(map(len, labels)) > self.size.width:
            del labels[-2]
        return Text().join(labels)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.screen.run_action(as_request(action))
