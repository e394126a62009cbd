"""PySolFC's and KPatience's saves."""

import io
import json
import pickle
import re
from itertools import count
from pathlib import Path
from random import Random

import attrs
import pytest

from cardlog.engine import VARIANTS, Place, deal, decide, legal_moves, play
from cardlog.engine.legality import check_move
from cardlog.replays import Library, import_games, read_game
from cardlog.replays.auditing.report import recorded_line
from cardlog.replays.formats.saves import inert_pickle
from support import TESTS, win

SAVES = TESTS / "cases" / "saves"
FAULT = SAVES / "kpat-two-deck-demo-fault.kpat"
SOUND = sorted({*SAVES.glob("*.pso"), *SAVES.glob("*.kpat")} - {FAULT})
KPAT = (SAVES / "kpat-freecell-1-autodrop-redo.kpat").read_text()
WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905


def described(board):
    home = sorted(board.cards_at(Place("h")))
    return list(map(list, board.piles)), list(board.cells), home


def expected(position):
    home = sorted(cards[-1] for cards in position["foundations"] if cards)
    return position["piles"], position["cells"], home


@pytest.mark.parametrize("path", SOUND, ids=lambda path: path.name)
def test_a_save_stands_where_its_program_stood(path):
    wanted, game = json.loads(path.with_suffix(".expected.json").read_text()), read_game(path)
    position = game.position()
    assert described(game.start.board) == expected(wanted["start"])
    assert described(game.board) == expected(wanted["current"])
    assert (position.at, position.length - position.at) == (wanted["moves"], wanted["redo_moves"])
    assert (game.report.moves, game.report.status == "won") == (wanted["moves"], wanted["won"])
    assert game.report.house_rules == ({"from-home": "yes"} if "off-found" in path.name else {})
    assert game.log.stands_where_saved


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("pysol-freecell-ms-big-unplayed.pso", 7077979937),
        ("pysol-freecell-40000-not-ms.pso", None),
        ("pysol-wizard-bakers-two-deck.pso", None),
        ("kpat-bakers-two-deck-1.kpat", 1),
        ("kpat-seahaven-1-redo.kpat", None),
    ],
)
def test_a_deal_has_its_number_only_if_the_cards_are_ours(name, number):
    assert read_game(SAVES / name).start.deal == number


def test_kpatience_put_an_ace_on_an_ace(audit):
    report = audit(FAULT.read_bytes())
    assert (report.verdict, report.fault.rule) == ("illegal", "foundation-order")
    assert (report.fault.move, report.moves) == (19, 18)


def played(board, words):
    moves = []
    for word in words:
        moves.append(decide(board, word))
        board = play(board, moves[-1])
    return moves


class Struct:
    def __init__(self, **values):
        vars(self).update(values)

    def __reduce__(self):
        return object, (), vars(self)


def pysol(board, words=(), game=8, index=None, began=1.5, protocol=4, state=None, counts=None):
    """A save in the order of FreeCell's stacks: the talon, foundations, piles and cells."""
    moves, decks = played(board, words), board.rules.decks
    index = len(moves) if index is None else index
    stacks = [[] for _ in range(1 + 4 * decks)] + [list(board.cards_at(p)) for p in board.places]

    def stack(place, card):
        return 1 + card.suit if place == "h" else 1 + 4 * decks + board.places.index(place)

    history = []
    for number, move in enumerate(moves):
        source, target = (stack(place, move.cards[0]) for place in (move.source, move.target))
        history.append([Struct(ncards=move.count, from_stack_id=source, to_stack_id=target)])
        if number < index:
            del stacks[source][-move.count :]
            stacks[target] += move.cards
    values = ["PySolFC", "3.0", (3, 0), 0, 1, game, 2**1000 + 1, state, len(stacks)]
    for cards in stacks:
        values.append(len(cards))
        for card in cards:
            values += ["CSHD".index(card[1]) * 13 + card.rank - 1, 1]
    values += [1, False, Struct(), Struct(comment=""), Struct(history=history, index=index)]
    pickler = pickle.Pickler(data := io.BytesIO(), protocol)
    for value in (*values, [], Struct(start_time=began), Struct(**counts or {}), "EOF"):
        pickler.dump(value)
    return data.getvalue()


def kpat(board, words=(), kind="freecell"):
    number = count()
    stacks = {p: [(next(number), card) for card in board.cards_at(p)] for p in board.places}
    homes = [[] for _ in range(8)]

    def move(name, cards):
        listed = (
            f'<card id="{card}{key if board.rules.decks > 1 else ""}"'
            f' suit="{card.suit.name.lower()}" rank="{WORDS[card.rank - 1]}"/>'
            for key, card in cards
        )
        return f'<move pile="{name}">{"".join(listed)}</move>'

    def name(place):
        return f"{'store' if place.is_pile else 'freecell'}{place.slot}"

    states = ["".join(move(name(place), cards) for place, cards in stacks.items() if cards)]
    for each in played(board, words):
        cards = stacks[each.source][-each.count :]
        del stacks[each.source][-each.count :]
        if each.target == "h":
            card = each.cards[0]
            slot = next(n for n in (card.suit, card.suit + 4) if len(homes[n]) == card.rank - 1)
            homes[slot] += cards
        else:
            stacks[each.target] += cards
        states.append(
            move(f"target{int(slot)}" if each.target == "h" else name(each.target), cards)
        )
    body = "".join(f"<state>{state}</state>\n" for state in states)
    return f'<kpat-game game-type="{kind}" deal-number="1">\n{body}</kpat-game>\n'


FRESH = deal("freecell", 1)


@pytest.mark.parametrize("protocol", [1, 2, 3, 4, 5])
def test_every_protocol(audit, protocol):
    report = audit(pysol(FRESH, ["1a", "2b"], index=1, protocol=protocol))
    assert (report.format, report.deal, report.game().board) == ("pysolfc", 1, play(FRESH, "1a"))


FROM_HOME = {"from-home": "yes"}


@pytest.mark.parametrize(
    ("name", "variant", "cells", "house_rules", "moves"),
    [
        ("pysol-8.pso", "freecell", 4, FROM_HOME, 58),
        ("pysol-1900.pso", "freecell", 2, FROM_HOME, 60),
        ("pysol-1901.pso", "freecell", 0, FROM_HOME, 57),
        ("pysol-5.pso", "freecell", 4, FROM_HOME | {"runs": "free"}, 60),
        ("pysol-45.pso", "bakers-game", 4, {}, 17),
        ("pysol-26.pso", "bakers-game", 4, FROM_HOME | {"empty-pile": "kings"}, 23),
        ("pysol-258.pso", "eight-off", 8, FROM_HOME, 35),
        ("pysol-9.pso", "seahaven", 4, {}, 4),
        ("pysol-6.pso", "seahaven", 4, {"runs": "free"}, 11),
        ("pysol-813.pso", "bakers-two-deck", 8, FROM_HOME | {"build": "alternate-colours"}, 59),
        ("kpat-bakers.kpat", "bakers-game", 4, {}, 12),
        ("kpat-eightoff.kpat", "eight-off", 8, {}, 12),
        ("kpat-stacks10.kpat", "freecell", 4, {"piles": 10}, 10),
    ],
)
def test_each_game_as_its_program_saves_it(name, variant, cells, house_rules, moves):
    report = read_game(TESTS / "cases" / "presets" / name).report
    assert (report.variant, report.cells, report.house_rules) == (variant, cells, house_rules)
    assert (report.moves, report.start != "mid-game") == (moves, True)


def test_a_wizard_game_has_the_rules_of_its_shape(audit):
    board = deal("freecell", 1, 6, house_rules={"piles": 7})
    assert audit(pysol(board, game=200_003)).game().board == board


@pytest.mark.parametrize(
    ("variant", "house_rules"),
    [
        ("bakers-two-deck", {"build": "alternate-colours"}),
        ("seahaven", {"empty-pile": "any"}),
        ("eight-off", {"build": "any-suit"}),
    ],
)
def test_kpatience_may_have_been_set_to_other_rules(audit, variant, house_rules):
    start = board = deal(variant, 3, house_rules=house_rules)
    usual, moves, random = VARIANTS[variant].rules, [], Random(1)
    # Play at random, until the usual rules have been broken in each way that tells these apart.
    while sum(broke for _, broke in moves) < 6:
        if not (choices := list(legal_moves(board))) or len(moves) > 300:
            board, moves = start, []
            continue
        move = random.choice([m for m in choices if not m.target.is_cell] or choices)
        moves.append((move, bool(check_move(attrs.evolve(board, rules=usual), move))))
        board = play(board, move)
    report = audit(kpat(start, [move for move, _ in moves]))
    assert (report.verdict, report.game().board.piles) == ("legal", board.piles)
    assert house_rules.items() <= report.house_rules.items()


def test_eight_off_shows_in_its_first_build_though_it_is_dealt_as_forecell_is(audit):
    dealt = deal("eight-off", 1)
    start = attrs.evolve(dealt, cells=(*filter(None, dealt.cells), *[None] * 4))
    build = next(move for move in legal_moves(start) if move.target.is_pile)
    assert audit(kpat(start, [build])).game().start.board == start
    assert audit(kpat(start), variant="eight-off").game().board == start


@pytest.mark.parametrize(
    ("demo", "player", "first"), [(0, 3, None), (3, 0, 0), (1, 2, 2), (9, 2, 0), (2, 0, 0)]
)
def test_the_last_moves_are_the_demos(audit, demo, player, first):
    counts = {"demo_moves": demo, "player_moves": player, "hints": 2, "undo_moves": 4}
    line = recorded_line(audit(pysol(FRESH, ["1a", "2b", "3c"], counts=counts)))
    assert (line.solver_from, line.hints, line.takebacks) == (first, 2, 4)


@pytest.mark.parametrize("variant", ["freecell", "bakers-game", "eight-off", "seahaven"])
@pytest.mark.parametrize("write", [kpat, lambda board, words: pysol(board, words, game=200_001)])
def test_the_shape_and_the_moves_tell_the_variant(audit, variant, write):
    number, moves = win(variant)
    report = audit(write(deal(variant, number), moves))
    assert (report.verdict, report.variant, report.status) == ("legal", variant, "won")


def test_another_game_is_refused_by_name(audit):
    assert "Klondike" in audit(pysol(FRESH, game=2)).fault.message
    assert "game 777" in audit(pysol(FRESH, game=777)).fault.message
    assert "'spider'" in audit(kpat(FRESH, kind="spider")).fault.message


@pytest.mark.parametrize("write", [pysol, kpat])
def test_a_later_save_extends_the_game(save, write):
    with Library(":memory:") as library:
        outcomes = [
            import_games(library, save(write(FRESH, moves)))[0].outcome
            for moves in (["1a"], ["1a", "2b"], ["1a"], ["1a", "3b"])
        ]
        assert outcomes == ["added", "extended", "unchanged", "merged"]


def test_another_sitting_is_another_game(audit):
    saves = (pysol(FRESH), pysol(FRESH, began=2.5), kpat(FRESH), kpat(deal("freecell", 2)))
    assert len({audit(content).game().id for content in saves}) == 4


def test_a_pickle_that_would_run_code_does_not(audit, tmp_path):
    marker = tmp_path / "ran"

    class Payload:
        def __reduce__(self):
            return Path.touch, (marker,)

    assert audit(pysol(FRESH, state=Payload())).verdict == "legal"
    assert audit(pickle.dumps(Payload())).verdict == "unreadable"
    assert not marker.exists()
    pickle.loads(pickle.dumps(Payload()))
    assert marker.exists()


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (pickle.dumps(2**5000), "bits"),
        (b"(" * 200_000, "100,000 values open"),
        (b"\x80\x04\x8e" + b"\xff" * 7 + b"\x7f", "cut off"),
        (b"h\x05.N.", "byte 2"),
    ],
    ids=["number", "depth", "length", "memo"],
)
def test_the_limits_of_a_pickle(data, why):
    with pytest.raises(inert_pickle.BadPickleError, match=why):
        list(inert_pickle.pickles(data))


def test_a_long_save_is_read_and_an_endless_one_is_refused(audit):
    long = ["1a", *["ab", "ba"] * 2500]
    assert audit(pysol(FRESH, long)).moves == audit(kpat(FRESH, long)).moves == 5001
    for content in (
        pickle.dumps("PySolFC") + b"]" + b"]a" * 200_001,
        "<kpat-game>" + "<state/>" * 20_000,
        "<kpat-game>" + "\n" * 100_000 + "</kpat-game>",
    ):
        assert audit(content).fault.rule == "too-large"


@pytest.mark.parametrize("content", [pysol(FRESH, ["1a"]), KPAT.encode()], ids=["pso", "kpat"])
def test_a_save_that_is_cut_off_says_so(audit, content):
    for length in range(120, len(content) - 2, 97):
        fault = audit(content[:length]).fault
        assert re.search("cut off|is missing", fault.message), length


def test_no_entity_is_expanded(audit):
    doctype = '<!DOCTYPE x [<!ENTITY game "freecell">]>\n<kpat-game game-type="&game;"'
    report = audit(KPAT.replace('<kpat-game game-type="freecell"', doctype))
    assert (report.verdict, report.fault.line) == ("unreadable", 2)
    assert "DOCTYPE" in report.fault.message


def test_a_state_may_hold_several_moves_in_any_order(audit):
    first, second = re.findall(r"<state>(.*)</state>", text := kpat(FRESH, ["1a", "1b"]))[1:]
    joined = text.replace(f"{first}</state>\n<state>{second}", second + first)
    assert joined != text
    assert audit(joined).game().board == play(FRESH, "1a", "1b")


def test_a_buried_card_cannot_move(audit):
    text = kpat(FRESH, ["1a"]).replace('"freecell0"><card id="6S"', '"freecell0"><card id="JD"')
    assert (audit(text).verdict, audit(text).fault.rule) == ("illegal", "wrong-cards")
