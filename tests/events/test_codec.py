"""Events survive the codec, and nothing else gets through it."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlog import events
from cardlog.engine import Card, Move, Place, deal
from cardlog.engine.cards import DECK
from cardlog.engine.places import PLACES
from cardlog.events.chain.codec import (
    decode,
    decode_as,
    encode,
    event_fields,
)
from cardlog.events.chain.hash_chain import genesis, seal, unseal
from cardlog.events.chain.quick_unseal import quick_unseal
from cardlog.events.chain.strict_json import dumps
from cardlog.events.errors import BadEventError, UnknownEventError
from cardlog.events.types import (
    TAGS,
    Hidden,
    Introduced,
    Named,
    Proved,
    Read,
    Received,
    Reviewed,
    Selected,
    Shared,
    ShelfEvent,
)
from cardlog.replays import Library
from support import boards, steps, wander

text, number = st.text(), st.integers(1, 2**33)
maybe = st.none() | text
place = st.sampled_from(list(PLACES.values()))
move = st.builds(Move, place, place, st.lists(st.sampled_from(DECK), max_size=13).map(tuple))
flag, help = st.booleans(), st.sampled_from(["hint", "solver"])
mark = st.sampled_from(["losing", "wasted"])
moves = st.lists(move, max_size=3).map(tuple)
FIELDS = {
    events.Started: (text, st.none() | number, boards(), maybe, maybe, maybe, flag, maybe),
    events.Signed: (maybe, flag, maybe),
    events.Aliased: (maybe, number, maybe),
    Shared: (text,),
    events.Moved: (
        move,
        st.booleans(),
        st.none() | help,
        flag,
        st.none() | number,
        st.none() | number,
        st.just(0) | number,
    ),
    events.Shown: (number, moves),
    events.Helped: (number, help),
    events.TookBack: (text,),
    events.LeftOff: (number, number),
    events.Reached: (text, number, text),
    events.Labelled: (text, number, number, maybe),
    events.LetGo: (text, number),
    events.Discarded: (text, maybe, number, number, flag, flag, maybe),
    events.Removed: (text,),
    events.Glyphed: (number, st.sampled_from([None, "!", "??"]), number),
    Proved: (number, number, mark),
    Read: (text,),
    Reviewed: (text, number),
    events.Hinted: (number, move),
    events.Dropped: (text, number, maybe),
    events.Edited: (number, text, text, number, maybe),
    events.Deleted: (number, text, flag, maybe),
    events.Marked: (number, number, mark, number, number, flag, moves, moves),
    events.Counted: (number, number),
    events.Resigned: (),
    Received: (text, number, number),
    Introduced: (maybe, st.lists(text, max_size=2).map(tuple), maybe),
    events.Undone: (number,),
    events.Redone: (number,),
    events.Forked: (maybe, maybe),
    events.Branched: (text, number, maybe, maybe, flag),
    events.Switched: (text, number),
    events.Renamed: (text, text, maybe, st.none() | number, st.none() | number),
    events.Noted: (number, text, maybe, st.none() | number, number),
    Named: (text, text),
    Selected: (text,),
    Hidden: (text, st.booleans()),
}


@pytest.mark.parametrize("kind", TAGS)
@given(data=st.data())
def test_events_survive(kind, data):
    event = kind(*map(data.draw, FIELDS[kind]))
    read = partial(decode_as, kind if kind in (Introduced, Proved) else ShelfEvent)
    read = decode if issubclass(kind, events.Event) else read
    assert repr(read(*encode(event))) == repr(event)
    assert encode(event)[1] == dumps(event_fields(event))


def test_a_move_is_spelt_as_players_spell_it():
    event = events.Moved(Move(Place("10"), Place("k"), (Card("10d"),)))
    assert encode(event) == ("moved", '{"cards":["TD"],"from":"10","to":"k"}')


START = encode(events.Started("freecell", 1, deal("freecell", 1)))[1]


@pytest.mark.parametrize(
    ("tag", "body", "why"),
    [
        ("moved", '{"cards":["AS"],"from":"1","to":"h","auto":"false"}', "not true or false"),
        ("moved", '{"cards":"AS","from":"1","to":"h"}', "not a list"),
        ("moved", '{"cards":["as"],"from":"1","to":"h"}', "not a card"),
        ("moved", '{"cards":["AS"],"from":1,"to":"h"}', "not a place"),
        ("moved", '{"cards":["AS"],"from":"1","to":"h","x":1}', "'x' is unknown"),
        ("moved", '{"cards":["AS"],"from":"1"}', "'to' is missing"),
        ("moved", '{"cards":["AS"],"from":"1","help":"luck","to":"h"}', "not hint or solver"),
        ("undone", '{"to":3.9}', "not a whole number"),
        ("undone", '{"to":"3"}', "not a whole number"),
        ("undone", '{"to":true}', "not a whole number"),
        ("undone", '{"to":NaN}', "not a whole number"),
        ("undone", '{"to":1,"to":2}', "appears twice"),
        ("undone", '{"to":' + "9" * 5000 + "}", "digits"),
        ("undone", "[1]", "not a JSON object"),
        ("undone", '{"to":', "not JSON"),
        ("undone", "[" * 100_000, "too deeply"),
        ("noted", '{"on":1,"text":"\\ud800"}', "lone surrogate"),
        ("noted", '{"on":1,"text":5}', "not a string"),
        ("noted", '{"on":1,"text":"' + "x" * 100_001 + '"}', "too long"),
        ("started", '{"variant":"freecell","deal":1,"board":[]}', "must be an object"),
        ("started", START.replace('"any"', '"some"'), "not a rule for empty piles"),
        ("started", START.replace('"decks":1', '"decks":3'), "3 decks"),
        ("started", START.replace('"C":[0],', ""), "keys C, D, H and S"),
    ],
    ids=lambda value: value[:30],
)
def test_malformed_bodies_are_refused(tag, body, why):
    with pytest.raises(BadEventError, match=why):
        decode(tag, body)


def test_an_unknown_type_is_refused_by_name():
    with pytest.raises(UnknownEventError, match="'shuffled'"):
        decode("shuffled", "{}")


def test_an_event_of_the_shelf_is_refused_in_a_game():
    with pytest.raises(BadEventError, match="does not belong"):
        decode(*encode(Selected("x")))


@given(steps, st.integers(0, 10_000))
def test_the_quick_unsealing_agrees_with_the_plain(script, spot):
    with Library(":memory:") as library:
        wander(game := library.new("freecell", 1), script)
    head = genesis(game.id)
    entries = seal(head, game.events, 7)
    text, end = "\n".join(f"7 {entry.type} {entry.body}" for entry in entries), entries[-1].head
    assert quick_unseal(head, text.encode().split(b"\n"), end) == tuple(
        event for _, event in unseal(head, entries)
    )
    spot %= len(text)
    assert (
        quick_unseal(head, f"{text[:spot]}~{text[spot + 1 :]}".encode().split(b"\n"), end) is None
    )
