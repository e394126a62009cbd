"""Small random positions, which a search with no pruning can finish."""

from cardlog.engine import Board, Build, Card, EmptyPile, Rules, Runs, Suit
from cardlog.engine.board import check_board


def random_rules(chance, piles, cells):
    return Rules(
        chance.randint(1, 2),
        chance.randint(*piles),
        chance.randint(*cells),
        chance.choice(list(Build)),
        chance.choice(list(EmptyPile)),
        chance.random() < 0.5,
        chance.random() < 0.2,
        chance.choice(list(Runs)),
    )


def ending(rules, chance, size):
    """A random position with `size` cards left."""
    heights, cards = [[13] * rules.decks for _ in Suit], []
    suits = chance.sample(list(Suit), chance.randint(-(-size // (13 * rules.decks)), 4))
    while len(cards) < size:
        suit, deck = chance.choice(suits), chance.randrange(rules.decks)
        if heights[suit][deck]:
            cards.append(Card.of(heights[suit][deck], suit))
            heights[suit][deck] -= 1
    chance.shuffle(cards)
    cells = tuple(cards.pop() if chance.random() < 0.4 else None for _ in range(rules.cells))
    piles = [[] for _ in range(rules.piles)]
    for card in cards:
        chance.choice(piles).append(card)
    foundations = tuple(tuple(sorted(pair, reverse=True)) for pair in heights)
    board = Board(rules, tuple(map(tuple, piles)), cells, foundations)
    check_board(board)
    return board
