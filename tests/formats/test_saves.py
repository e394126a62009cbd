"""PySolFC's and KPatience's saves."""

import io
import json
import pickle
import re
from pathlib import Path

import pytest

from cardlog.engine import Place, deal, decide, play
from cardlog.replays import Library, import_games, read_game
from cardlog.replays.formats.saves import inert_pickle
from cardlog.replays.games.game import log_of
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
    assert log_of(game).stands_where_saved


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


def pysol(board, words=(), game=8, index=None, began=1.5, protocol=4, state=None):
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
    for value in (*values, [], Struct(start_time=began), Struct(), "EOF"):
        pickler.dump(value)
    return data.getvalue()


def kpat(board, words=(), kind="freecell"):
    def move(place, cards):
        name = "store" if place.is_pile else "freecell" if place.is_cell else "target"
        slot = cards[0].suit.value if place == "h" else place.slot
        listed = (
            f'<card id="{card}" suit="{card.suit.name.lower()}" rank="{WORDS[card.rank - 1]}"/>'
            for card in cards
        )
        return f'<move pile="{name}{slot}">{"".join(listed)}</move>'

    states = ["".join(move(p, board.cards_at(p)) for p in board.places if board.cards_at(p))]
    states += [move(each.target, each.cards) for each in played(board, words)]
    body = "".join(f"<state>{state}</state>\n" for state in states)
    return f'<kpat-game game-type="{kind}" deal-number="1">\n{body}</kpat-game>\n'


FRESH = deal("freecell", 1)


@pytest.mark.parametrize("protocol", [1, 2, 3, 4, 5])
def test_every_protocol(audit, protocol):
    report = audit(pysol(FRESH, ["1a", "2b"], index=1, protocol=protocol))
    assert (report.format, report.deal, report.game().board) == ("pysolfc", 1, play(FRESH, "1a"))


@pytest.mark.parametrize(
    ("game", "variant", "cells", "house_rules"),
    [
        (1900, "freecell", 2, {}),
        (1901, "freecell", 0, {}),
        (5, "freecell", 4, {"runs": "free"}),
        (26, "bakers-game", 4, {"empty-pile": "kings"}),
        (813, "bakers-two-deck", 8, {"build": "alternate-colours"}),
        (200_003, "freecell", 6, {"piles": 7}),
    ],
)
def test_relatives(audit, game, variant, cells, house_rules):
    board = deal(variant, 1, cells, house_rules=house_rules)
    report = audit(pysol(board, game=game))
    assert (report.variant, report.house_rules) == (variant, house_rules)
    assert report.game().board == board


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
        (b"(" * 200_000, "more than any game"),
        (b"\x80\x04\x8e" + b"\xff" * 7 + b"\x7f", "cut off"),
        (b"h\x05.N.", "byte 2"),
    ],
    ids=["number", "depth", "length", "memo"],
)
def test_the_limits_of_a_pickle(data, why):
    with pytest.raises(inert_pickle.BadPickleError, match=why):
        list(inert_pickle.pickles(data))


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
