"""The page's checker only proposes, and is held here to the engine."""

import json
import random
from collections import Counter
from itertools import islice

import attrs

from cardlog.engine import VARIANTS, deal, legal_moves, play, safe_moves, status
from cardlog.engine.house_rules import house_rule_choices
from cardlog.replays import page
from cardlog.replays.page import view
from support import WINS

POSITIONS = 10_000
FINDINGS = """(positions) => JSON.stringify(JSON.parse(positions).map(([rules, slots]) => {
  const board = new Board(rules, readSlots(slots));
  const spell = (move) => [move.from.index, move.to.index, move.cards.join(" "), board.write(move)];
  const safe = board.safeMoves().map(({ from, cards }) => from.name + cards[0]);
  return [[...board.legalMoves()].map(spell), safe, board.status];
}))"""


def positions():
    """Random moves under random house rules: from deals, and from along wins, with empty piles."""
    chance = random.Random(16)
    while True:
        rules = {key: chance.choice(words) for key, words in house_rule_choices().items()}
        rules = dict(chance.sample(sorted(rules.items()), chance.randint(0, 4)))
        if chance.random() < 0.3:
            variant = chance.choice(list(VARIANTS.values()))
            cells = chance.randint(max(variant.dealt_cells, default=-1) + 1, 12)
            board = deal(variant, chance.randint(1, 10**6), cells, house_rules=rules)
        else:
            row = chance.choice(WINS)
            rules.pop("piles", None)
            moves = row["moves"].split()
            board = play(deal(row["variant"], row["deal"]), *moves[: chance.randint(0, len(moves))])
            changed = deal(row["variant"], row["deal"], house_rules=rules).rules
            board = attrs.evolve(board, rules=changed)
        for _ in range(10):
            moves = list(legal_moves(board))
            yield board, moves
            if not moves:
                break
            board = play(board, chance.choice(moves))


def test_it_agrees_with_the_engine(browser):
    chosen, seen = list(islice(positions(), POSITIONS)), Counter()
    sent = json.dumps([[view.rule_values(board.rules), view.slots(board)] for board, _ in chosen])
    tab = browser.new_page()
    tab.add_script_tag(content=page.source("dom.js", "rules.js"))
    answers = json.loads(tab.evaluate(FINDINGS, sent))
    for (board, moves), (legal, safe, standing) in zip(chosen, answers, strict=True):
        assert sorted(legal) == sorted(view.carrying(board, move) for move in moves), board
        assert safe == [move.source + move.cards[0] for move in safe_moves(board)], board
        assert standing == status(board), board
        seen.update([standing, *view.rule_values(board.rules).items(), board.rules.decks])
        seen.update({f"{move.source}{move.count > 1}" for move in moves} & {"hFalse", "1True"})
    # Each status, rule value and count of decks, moves from home, and runs.
    assert len(seen) == 3 + 14 + 2 + 2
    assert min(seen.values()) >= 10
