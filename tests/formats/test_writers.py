"""Every format that is written and read: it is read back, or it says what it left out."""

import attrs
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from cardlog.engine import VARIANTS, RefusedError, deal, legal_moves, play
from cardlog.events import Branched, Moved, Noted, Switched
from cardlog.events.limits import MAX_EVENTS, MAX_LINE, MAX_TEXT
from cardlog.events.opening import started_on
from cardlog.replays import export
from cardlog.replays.formats import formats, writers
from cardlog.replays.formats.writing import WriteRequest
from support import game_of

PIECES = [
    *'{}()\\"<>#:,. \n\té\u2028',
    *("north", "(UK)", "2 cells", "NumFcs=1", "every move written", "Attempt", "1a 2b", ",000"),
    *('"tableau piles"', '{"cardlog":1}', "<kpat-game", "<!doctype html>", "<AS>", "Talon: AS"),
    *("\nVariant: x", "\n> 1a", "\n-- \n", "\nFrom: a\nSubject: b\n", "\n7C out", "\n1:6r6r"),
    *("\n#2\n", "\n: 1D", "\n1,2,3,w7,", "?deal=1:6r6r", "H-0 C-0 D-0 S-0"),
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
HOUSE_RULES = [{}, {}, {}, {"empty-pile": "kings"}, {"piles": 6}, {"piles": 9, "from-home": "yes"}]


@st.composite
def positions(draw):
    variant = draw(st.just("freecell") | st.sampled_from(list(VARIANTS)))
    number, cells = draw(st.integers(1, 99)), draw(st.sampled_from([None, None, 7, 9]))
    board = deal(variant, number, cells, house_rules=draw(st.sampled_from(HOUSE_RULES)))
    names = TEXTS.map(lambda text: text.replace("\n", " ")[:100]).filter(str.strip)
    labels = draw(st.none() | names), draw(st.none() | TEXTS)
    events = [started_on(variant, draw(st.sampled_from([number, number, None])), board, *labels)]
    for _ in range(draw(st.integers(0, 8))):
        if moves := list(legal_moves(board)):
            events.append(Moved(draw(st.sampled_from(moves))))
            board = play(board, events[-1].move)
    tip = len(events)
    notes = st.builds(Noted, st.just(1) | st.integers(1, tip), TEXTS)
    events += draw(st.lists(notes, max_size=3, unique=True))
    if draw(st.booleans()):
        events += [Branched("idea", 1), Switched("main", tip)]
    return game_of(events).position()


def facts(position):
    """What a file may leave out, by the word that its caveat has for it."""
    game = position.game
    notes = {(step.at, note) for step in position.steps() for note in step.notes}
    return {
        "player": game.start.player,
        "date": game.start.date,
        "note": notes,
        "other line": len(game.lines()),
    }


@pytest.mark.parametrize("name", [name for name in writers() if name in formats()])
@seed(12)
@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(position=positions())
def test_it_round_trips_or_says_what_it_leaves_out(audit, name, position):
    writer, start = writers()[name], position.game.start
    try:
        output = writer.write(WriteRequest(position))
    except RefusedError as error:
        assert name == "standard" and error.remedy.about == ("text",)
        return
    said, again = " ".join(output.caveats), audit(output.data).game()
    if writer.whole_game:
        assert (again.events, said) == (position.game.events, "")
    assert (again.start.variant, again.board) == (start.variant, position.board)
    if name != "board":
        assert (again.start.deal, again.position().moves) == (start.deal, position.moves)
    before, after = facts(position), facts(again.position())
    lost = [word for word in before if before[word] != after[word]]
    if name == "reply":  # one line is what it is for
        lost = [word for word in lost if word != "other line"]
    assert [word for word in lost if word not in said] == []
    assert lost or "leaves out" not in said


def noted(*notes, player=None):
    start = started_on("freecell", 1, deal("freecell", 1), player)
    return game_of([start, *(Noted(1, note) for note in notes)]).position()


def test_standard_notation_keeps_what_it_can(audit):
    position = noted("two\nlines", 'see "tableau piles"', player="north (UK)")
    output = writers()["standard"].write(WriteRequest(position))
    assert audit(output.data).game().position().notes == ('see "tableau piles"',)
    (caveat,) = output.caveats
    assert "the player 'north (UK)' and 1 note" in caveat


@pytest.mark.parametrize("name", ["log", "html"])
@pytest.mark.parametrize("character", ["\x01", "<", "\U0001f0a1"])
def test_a_whole_game_format_has_room_for_the_largest_game(name, character):
    kind = formats()[name]
    empty, one = (export(noted(*notes), name).encode() for notes in ((), (character * MAX_TEXT,)))
    assert max(map(len, one.split(b"\n"))) <= MAX_LINE
    for measure, limit in ((len, kind.max_bytes), (lambda text: text.count(b"\n"), kind.max_lines)):
        assert measure(empty) + MAX_EVENTS * (measure(one) - measure(empty)) <= limit


@pytest.mark.parametrize("limit", [{"max_bytes": 1000}, {"max_lines": 100}])
def test_what_could_not_be_read_back_is_not_written(monkeypatch, limit):
    monkeypatch.setitem(formats(), "text", attrs.evolve(formats()["text"], **limit))
    assert "{a\nb}" in export(noted("a\nb"), "text")
    with pytest.raises(RefusedError, match="could not be read back"):
        export(noted("a line\n" * 200), "text")
