"""The screens that open over the game: the games, a new one, the lines, and help."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from ...engine import VARIANTS, CardlogError, Status, Variant
from ...engine.house_rules import parse_house_rules
from ...engine.wording import plural
from ...replays import Game, Library, Line, Position, Summary
from ...replays.front import wording
from .keys import GROUPS
from .words import complaint, one_line

T = TypeVar("T")

_LONGEST_NAME = 24
_HOW_TO_PLAY = (
    "Click a card and then where it goes, or drag it; by keys, press 3 and then a. A move made"
    " in the past starts a line, so nothing is lost."
)


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close", priority=True)]
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (70, "usual")]  # noqa: RUF012

    def action_close(self, result: T | None = None) -> None:
        # The second half of a double click arrives after the first has closed the dialog.
        if self.is_active:
            self.dismiss(result)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def framed(self, frame: Widget, title: str, foot: str) -> Widget:
        frame.border_title, frame.border_subtitle = title, foot
        return frame.add_class("frame")


class GameDialog(Dialog[Position]):
    def _open(self, game: Callable[[], Game]) -> None:
        """Close with the game, or else stay and say why it cannot be had."""
        try:
            self.action_close(game().position())
        except CardlogError as error:
            self.query_one(".refusal", Static).update(Text(one_line(complaint(error))))


class NewGame(GameDialog):
    """Arrows choose the variant while digits go to the deal's number."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [("up", "choose(-1)"), ("down", "choose(1)")]

    def __init__(self, library: Library, variant: str = "") -> None:
        super().__init__()
        self._library = library
        self._variants = OptionList(*map(_variant_row, VARIANTS.values()), compact=True)
        self._variants.can_focus = False
        self._variants.highlighted = list(VARIANTS).index(variant) if variant in VARIANTS else 0

    def compose(self) -> ComposeResult:
        with self.framed(Vertical(), "New game", "↑↓ choose · Enter deals · Esc leaves"):
            yield self._variants
            yield Input(
                placeholder="Deal number (blank for a random deal)",
                restrict="[0-9]{0,12}",
                compact=True,
            )
            yield Input(placeholder="Tab, then house rules: empty-pile=kings", compact=True)
            yield Static(classes="refusal")

    def action_choose(self, change: int) -> None:
        self._variants.highlighted = ((self._variants.highlighted or 0) + change) % len(VARIANTS)

    def on_input_submitted(self) -> None:
        self._variants.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if not self.is_active:
            return
        number, rules = (field.value for field in self.query(Input))
        variant, deal = list(VARIANTS)[event.option_index], int(number) if number else None
        self._open(lambda: self._library.new(variant, deal, house_rules=parse_house_rules([rules])))


def _variant_row(variant: Variant) -> Text:
    rules = variant.rules
    sizes = f"{52 * rules.decks:>3} cards  {rules.piles:>2} piles  {rules.cells} cells"
    return Text.assemble((f" {variant.title:<18}", "bold"), sizes)


class Games(GameDialog):
    """Opens one of the games, or a new one."""

    def __init__(self, library: Library, games: Sequence[Summary]) -> None:
        super().__init__()
        self._library, self._games = library, games

    def compose(self) -> ComposeResult:
        rows = (
            Text.assemble(
                (f" {one_line(game.name):<26} ", "bold"), f"{game.result:<8} {game.moves:>4} moves"
            )
            for game in self._games
        )
        with self.framed(Vertical(), "Your games", "↑↓ choose · Enter opens · Esc leaves"):
            yield OptionList(" New game", *rows, compact=True)
            yield Static(classes="refusal")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index:
            self._open(lambda: self._library.game(self._games[event.option_index - 1].name))
        else:
            self.app.push_screen(NewGame(self._library), self._dealt)

    def _dealt(self, position: Position | None) -> None:
        if position:
            self.call_next(self.action_close, position)


class LinePicker(Dialog[tuple[str, Line]]):
    """Closes with `show`, `promote` or `delete`, and the line to do it to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("m", "choose('promote')"),
        ("d,delete", "choose('delete')"),
    ]

    def __init__(self, lines: Sequence[Line], shown: str) -> None:
        super().__init__()
        self._lines, self._shown = lines, shown

    def compose(self) -> ComposeResult:
        choices = OptionList(*_line_rows(self._lines), compact=True)
        choices.highlighted = [line.name for line in self._lines].index(self._shown)
        with self.framed(Vertical(), "Lines", "Enter shows · m makes main · d deletes · Esc"):
            yield choices

    def on_mount(self) -> None:
        self.call_after_refresh(self.query_one(OptionList).scroll_to_highlight)

    def on_option_list_option_selected(self) -> None:
        self.action_choose("show")

    def action_choose(self, action: str) -> None:
        self.action_close((action, self._lines[self.query_one(OptionList).highlighted or 0]))


def _line_rows(lines: Sequence[Line]) -> Iterator[Text]:
    """Where a line parts comes last, so that a narrow window cuts that and not its author."""
    width = min(_LONGEST_NAME, max(cell_len(one_line(line.name)) for line in lines))
    for line in lines:
        name = Text(one_line(line.name), "bold")
        name.truncate(width, overflow="ellipsis", pad=True)
        result = "" if line.status is Status.PLAYING else f", {line.status}"
        fork = f", from {one_line(line.parent)}@{line.forks_at}" if line.parent else ""
        about = f"{plural(line.length, 'move')}{result}{wording.author(line)}{fork}"
        yield Text.assemble(" ", name, "  ", about)


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("question_mark,f1,enter", "close")]

    def compose(self) -> ComposeResult:
        with self.framed(VerticalScroll(), "How to play", "Esc leaves"):
            yield Static(Text(_HOW_TO_PLAY))
            with Grid():
                for name, keys in GROUPS.items():
                    rows = [Text.assemble((f"{k.shown:<10}", "bold"), k.meaning) for k in keys]
                    yield Static(Text("\n").join([Text(name, "underline"), *rows]))
