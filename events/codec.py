"""Events to and from their stored form: a type tag, and a body of canonical JSON."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args, get_origin

import cattrs
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from ..engine import Board, Build, Card, EmptyPile, InputError, Move, Place, Suit
from ..engine.cards import DECK
from ..engine.places import PLACES
from ..engine.wording import quote
from . import strict_json
from .errors import BadEventError, UnknownEventError
from .limits import check_text
from .types import TAGS, Event, Moved, ShelfEvent

Hook = Callable[[Any, Any], Any]

_TYPES = {tag: kind for kind, tag in TAGS.items()}
_CARDS: dict[str, Card] = {card: card for card in DECK}
_SUITS = [suit.letter for suit in Suit]


def _refuse(value: object, wanted: str) -> ValueError:
    return ValueError(f"{strict_json.dumps(value)[:40]} is not {wanted}")


def _exactly(kind: type, wanted: str) -> Hook:
    def hook(value: object, _: object) -> object:
        if type(value) is not kind:
            raise _refuse(value, wanted)
        if isinstance(value, str):
            check_text(value)
        return value

    return hook


def _one_of(choices: Mapping[str, object], wanted: str) -> Hook:
    def hook(value: object, _: object) -> object:
        if not isinstance(value, str) or value not in choices:
            raise _refuse(value, wanted)
        return choices[value]

    return hook


def _is_tuple(kind: Any) -> bool:
    return get_origin(kind) is tuple


def _list_of(kind: Any) -> Hook:
    item_kind = get_args(kind)[0]
    item = _reader(item_kind)

    def hook(values: object, _: object) -> tuple[object, ...]:
        if not isinstance(values, list):
            raise _refuse(values, "a list")
        if item_kind is Card:
            # Nearly all that is decoded is cards. If one is wrong, its own hook says how.
            try:
                return tuple(map(_CARDS.__getitem__, values))
            except (KeyError, TypeError):
                pass
        return tuple([item(value, item_kind) for value in values])

    return hook


def _read_foundations(value: object, _: object) -> tuple[tuple[int, ...], ...]:
    if not isinstance(value, dict) or sorted(value) != _SUITS:
        raise _refuse(value, "an object with the keys C, D, H and S")
    heights = _reader(tuple[int, ...])
    return tuple([heights(value[suit], None) for suit in _SUITS])


def foundations_by_suit(foundations: tuple[tuple[int, ...], ...]) -> dict[str, list[int]]:
    """Foundation heights as JSON spells them: `{"C": [3, 0], ...}`."""
    return dict(zip(_SUITS, map(list, foundations), strict=True))


_FIELDS: dict[type, dict[str, Any]] = {
    Move: {"source": override(rename="from"), "target": override(rename="to")},
    Board: {
        "foundations": override(struct_hook=_read_foundations, unstruct_hook=foundations_by_suit)
    },
}


@cache
def _converter() -> cattrs.Converter:
    # Defaults are left out, so a field added later changes no stored body.
    converter = cattrs.Converter(
        forbid_extra_keys=True, detailed_validation=False, omit_if_default=True
    )
    # Left to itself, cattrs would read "false" as True and "12" as (1, 2).
    for kind, hook in (
        (int, _exactly(int, "a whole number")),
        (bool, _exactly(bool, "true or false")),
        (str, _exactly(str, "a string")),
        (Card, _one_of(_CARDS, "a card")),
        (Place, _one_of(PLACES, "a place")),
        (Build, _one_of({way.value: way for way in Build}, "a way of building")),
        (EmptyPile, _one_of({way.value: way for way in EmptyPile}, "a rule for empty piles")),
    ):
        converter.register_structure_hook(kind, hook)
    converter.register_structure_hook_factory(_is_tuple, _list_of)
    converter.register_structure_hook_factory(
        _FIELDS.__contains__, lambda kind: make_dict_structure_fn(kind, converter, **_FIELDS[kind])
    )
    converter.register_unstructure_hook_factory(
        _FIELDS.__contains__,
        lambda kind: make_dict_unstructure_fn(kind, converter, **_FIELDS[kind]),
    )
    return converter


_reader: Callable[[Any], Hook] = cache(lambda kind: _converter().get_structure_hook(kind))


def event_fields(event: Event | ShelfEvent) -> dict[str, Any]:
    """The event's body as JSON values."""
    # A move's fields stand in the body itself, to keep the commonest row short.
    fields: dict[str, Any] = _converter().unstructure(event.move if type(event) is Moved else event)
    return fields | {"auto": True} if type(event) is Moved and event.auto else fields


def encode(event: Event | ShelfEvent) -> tuple[str, str]:
    """The event's type tag and body."""
    if type(event) is Moved and (move := event.move).cards:
        # What the converter would give, as a test checks, in a tenth of the time.
        start = '{"auto":true,"cards":["' if event.auto else '{"cards":["'
        places = '"],"from":"', move.source, '","to":"', move.target, '"}'
        return "moved", "".join((start, '","'.join(move.cards), *places))
    return TAGS[type(event)], strict_json.dumps(event_fields(event))


def _decode(tag: str, body: str) -> Event | ShelfEvent:
    kind = _TYPES.get(tag)
    if kind is None:
        raise UnknownEventError(
            f"the event type {quote(tag)} is unknown", "A newer cardlog may be able to read it."
        )
    fields = strict_json.loads(body)
    if kind is Moved:
        auto = fields.pop("auto", False)
        fields = {"move": fields, "auto": auto}
    try:
        event: Event | ShelfEvent = _reader(kind)(fields, kind)
    except KeyError as error:
        reason = f"the field {error} is missing"
    except ForbiddenExtraKeysError as error:
        reason = f"the field {quote(min(error.extra_fields))} is unknown"
    except (TypeError, AttributeError, RecursionError):
        reason = "a field that must be an object is not"
    except (ValueError, InputError) as error:
        reason = str(error)
    else:
        return event
    raise BadEventError(f"a {tag} event is malformed: {reason}")


def _plain_move(body: str) -> Moved | None:
    """A quick guess at a move, kept only if `encode` would spell it exactly so."""
    words = body.split('"')[1::2]
    try:
        auto = words[0] == "auto"
        cards = tuple(map(_CARDS.__getitem__, words[1 + auto : -4]))
        guess = Moved(Move(PLACES[words[-3]], PLACES[words[-1]], cards), auto)
    except LookupError:
        return None
    return guess if encode(guess)[1] == body else None


# The same few thousand moves recur in every game, and events are immutable, so they are shared.
_KEPT_MOVES = 1 << 15
_LONGEST_MOVE = 128


class _Decoder(dict[bytes, Event | ShelfEvent]):
    """Events by their `TYPE BODY`. A dictionary, so that finding a known move runs no Python."""

    def __missing__(self, stored: bytes) -> Event | ShelfEvent:
        tag, _, body = stored.decode().partition(" ")
        event = (tag == "moved" and _plain_move(body)) or _decode(tag, body)
        if type(event) is Moved and len(body) <= _LONGEST_MOVE:
            if len(self) >= _KEPT_MOVES:
                self.clear()
            self[stored] = event
        return event


decode_stored = _Decoder().__getitem__


def decode(tag: str, body: str) -> Event | ShelfEvent:
    """The event with this tag and body. Raises `BadEventError`; never guesses or skips."""
    return decode_stored(f"moved {body}".encode()) if tag == "moved" else _decode(tag, body)
