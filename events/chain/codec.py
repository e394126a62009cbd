"""Events to and from their stored form, by cattrs: a type tag, and a body of canonical JSON."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from types import UnionType
from typing import Any, get_args, get_origin

import attrs
import cattrs
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from ...engine import Board, Build, Card, EmptyPile, InputError, Move, Place, Runs, Suit
from ...engine.cards import DECK
from ...engine.places import PLACES
from ...engine.wording import quote
from ..errors import BadEventError, UnknownEventError
from ..limits import check_text
from ..types import TAGS, AnyEvent, Event, Glyph, Help, Mark, Moved
from . import strict_json

Hook = Callable[[Any, Any], Any]

MOVES_CACHED = 1 << 15
LONGEST_MOVE = 128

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


def _word_of(kind: Any) -> Hook:
    return _one_of({word: word for word in get_args(kind)}, " or ".join(get_args(kind)))


def _is_tuple(kind: Any) -> bool:
    return get_origin(kind) is tuple


def _list_of(kind: Any) -> Hook:
    item_kind = get_args(kind)[0]
    item = _reader(item_kind)

    def hook(values: object, _: object) -> tuple[object, ...]:
        if not isinstance(values, list):
            raise _refuse(values, "a list")
        if item_kind is Card:
            # Most lists are of cards, so try a plain look-up. On failure, the card's hook words it.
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
    # Defaults are left out, so that adding a field changes the spelling of no stored event.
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
        (Runs, _one_of({way.value: way for way in Runs}, "a rule for runs")),
        (EmptyPile, _one_of({way.value: way for way in EmptyPile}, "a rule for empty piles")),
    ):
        converter.register_structure_hook(kind, hook)
    converter.register_structure_hook_factory((Glyph, Help, Mark).__contains__, _word_of)
    converter.register_structure_hook_factory(_is_tuple, _list_of)
    converter.register_structure_hook_factory(
        _FIELDS.__contains__, lambda kind: make_dict_structure_fn(kind, converter, **_FIELDS[kind])
    )
    converter.register_unstructure_hook_factory(
        _FIELDS.__contains__,
        lambda kind: make_dict_unstructure_fn(kind, converter, **_FIELDS[kind]),
    )
    _flatten_moves(converter)
    return converter


def _flatten_moves(converter: cattrs.Converter) -> None:
    """A move's fields stand in the body of `moved` itself, to keep the commonest row short."""
    read, write = converter.get_structure_hook(Moved), converter.get_unstructure_hook(Moved)
    own = [name for name in attrs.fields_dict(Moved) if name != "move"]

    def nested(body: dict[str, Any], kind: type) -> Any:
        fields = {"move": body}
        for name in own:
            if name in body:
                fields[name] = body.pop(name)
        return read(fields, kind)

    def flat(event: Moved) -> Any:
        fields = write(event)
        return fields.pop("move") | fields

    converter.register_structure_hook(Moved, nested)
    converter.register_unstructure_hook(Moved, flat)


_reader: Callable[[Any], Hook] = cache(lambda kind: _converter().get_structure_hook(kind))


def event_fields(event: AnyEvent) -> dict[str, Any]:
    """The event's body as JSON values."""
    fields: dict[str, Any] = _converter().unstructure(event)
    return fields


def encode(event: AnyEvent) -> tuple[str, str]:
    """The event's type tag and body."""
    if (
        isinstance(event, Moved)
        and event.on is event.time is None
        and not (event.solver or event.version)
    ):
        move = event.move
        return _encode_move(move.source, move.target, move.cards, event.auto, event.help)
    return _encode(event)


def decode(tag: str, body: str) -> Event:
    """A game's event from its tag and body. Raises `BadEventError`; never guesses or skips."""
    is_short = len(body) <= LONGEST_MOVE
    event: Event = _decode_cached(tag, body) if is_short else decode_as(Event, tag, body)
    return event


def _encode(event: AnyEvent) -> tuple[str, str]:
    return TAGS[type(event)], strict_json.dumps(event_fields(event))


def decode_as(allowed: UnionType | type, tag: str, body: str) -> Any:
    """`decode` without its cache, for a chain that holds events of the `allowed` types."""
    kind = _TYPES.get(tag)
    if kind is None:
        raise UnknownEventError(
            f"the event type {quote(tag)} is unknown", "A newer cardlog may be able to read it."
        )
    if not issubclass(kind, allowed):
        raise BadEventError(f"a {tag} event does not belong in this chain")
    fields = strict_json.loads(body)
    try:
        return _reader(kind)(fields, kind)
    except KeyError as error:
        reason = f"the field {error} is missing"
    except ForbiddenExtraKeysError as error:
        reason = f"the field {quote(min(error.extra_fields))} is unknown"
    except (TypeError, AttributeError, RecursionError):
        reason = "a field that must be an object is not"
    except (ValueError, InputError) as error:
        reason = str(error)
    raise BadEventError(f"a {tag} event is malformed: {reason}")


# The same few thousand moves recur in every game, and events are frozen, so they can be shared.
_decode_cached = lru_cache(MOVES_CACHED)(partial(decode_as, Event))


# Keyed by a move's parts, because hashing those is quicker than hashing the event.
@lru_cache(MOVES_CACHED)
def _encode_move(
    source: Place, target: Place, cards: tuple[Card, ...], auto: bool, help: Help | None
) -> tuple[str, str]:
    return _encode(Moved(Move(source, target, cards), auto, help))
