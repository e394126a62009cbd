"""Every key, once: the bindings, the bar at the foot and the help screen all come from here."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding, BindingType

from ...engine.places import PLACES


class Key(NamedTuple):
    """`actions` maps Textual's key names to actions. `button` is its name on the bar."""

    shown: str
    meaning: str
    actions: dict[str, str]
    button: str = ""


# A place's key is the last character of its name, so pile 10 is 0.
_PLACES = {place[-1]: f"place('{place}')" for place in PLACES}

GROUPS = {
    "Play": (
        Key("1-9 0", "a pile; 0 is pile 10", _PLACES),
        Key("a-g k-o h", "a cell; h is home", {}),
        Key("Enter", "home or to a cell", {"enter": "enter"}),
        Key("↑ ↓", "more or less of a run", {"up": "vertical(-1)", "down": "vertical(1)"}),
        Key("Esc", "put down, or stop", {"escape": "cancel"}),
        Key("/", "type moves, or @N", {"slash,colon": "type"}, "type"),
        Key("s", "safe cards: on or off", {"s": "auto"}, "safe"),
    ),
    "Look": (
        Key("← →", "step", {"left": "step(-1)", "right": "step(1)"}),
        Key("PgUp PgDn", "ten moves", {"pageup": "step(-10)", "pagedown": "step(10)"}),
        Key("Home End", "the deal, the last move", {"home": "start", "end": "end"}),
        Key("Space", "play back, or pause", {"space": "playback"}),
        Key("+ -", "faster, slower", {"plus,equals_sign": "speed(1)", "minus": "speed(-1)"}),
        Key("t", "the lines", {"t": "lines"}, "lines"),
        Key("?", "this help", {"question_mark,f1": "help"}, "help"),
    ),
    "Change": (
        Key("u", "undo", {"u,backspace": "undo"}, "undo"),
        Key("r", "redo", {"r": "redo"}, "redo"),
        Key("j", "jot a note", {"j": "note"}, "note"),
        Key("!", "a glyph for the move", {"exclamation_mark": "glyph"}),
        Key("R", "resign", {"R": "resign"}),
        Key("N", "new game", {"N,ctrl+n": "new"}, "new"),
        Key("q", "quit", {"q": "quit"}, "quit"),
    ),
    "Ask": (
        Key("i", "a hint; Enter plays it", {"i": "hint"}, "hint"),
        Key("w", "where did I lose?", {"w": "where"}, "lost?"),
        Key("x", "how far can a loss get?", {"x": "furthest"}),
        Key("z", "can I still win?", {"z": "winnable"}),
        Key("v", "verdicts: on or off", {"v": "verdicts"}),
        Key("p", "in practice, the next", {"p": "next"}, "next"),
        Key("y", "keep the win that w found", {"y": "keep"}),
    ),
}
_KEYS = [key for group in GROUPS.values() for key in group]


def as_request(action: str) -> str:
    """An action inside `GameView._request`, unless it steers playback, which that would stop."""
    return action if action.startswith(("playback", "speed")) else f"request({action!r})"


def _bindings(keys: Iterable[Key]) -> list[BindingType]:
    # `priority` has each key act before the next is read, so that what is typed quickly after
    # / or j lands in the prompt.
    pairs = (pair for key in keys for pair in key.actions.items())
    return [Binding(names, as_request(action), priority=True) for names, action in pairs]


BINDINGS = _bindings(_KEYS)
# For a screen where nothing can be played.
LOOKING = [
    *_bindings(key for key in GROUPS["Look"] if not key.button),
    *_bindings([Key("↑ ↓", "step", {"up": "step(-1)", "down": "step(1)"})]),
    Binding("escape,x,q", "back", priority=True),
]


def bar(names: Iterable[str]) -> list[tuple[str, str, str]]:
    """The buttons at the foot that have these names: each one's key, name and action."""
    buttons = {
        key.button: (key.shown, key.button, action)
        for key in _KEYS
        for action in key.actions.values()
    }
    buttons |= {
        "back": ("Esc", "back", "back"),
        "watch": ("Space", "play or pause", "playback"),
        "earlier": ("←", "back", "step(-1)"),
        "later": ("→", "on", "step(1)"),
        "slower": ("-", "slower", "speed(-1)"),
        "faster": ("+", "faster", "speed(1)"),
        "leave": ("q", "quit", "back"),
    }
    return [buttons[name] for name in names]


def controls(playing: bool) -> list[tuple[str, str, str]]:
    """The buttons under the move list."""
    return [
        ("«", "", "start"),
        ("‹", "", "step(-1)"),
        ("■" if playing else "▶", "", "playback"),
        ("›", "", "step(1)"),
        ("»", "", "end"),
    ]
