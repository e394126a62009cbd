"""Why a position is lost, from a search that has met every position that matters."""

from collections.abc import Sequence
from itertools import accumulate

import attrs

from ..board import Board, Move
from ..cards import KING, Card, Suit
from ..places import HOME
from ..wording import plural
from .lines import check_line


@attrs.frozen
class Why:
    """No play gets more than `most_home` cards onto the foundations, and `furthest` does.

    `stuck` has, for each foundation that no play completes, the first card that never reaches it.
    It goes by suit, and with `decks=2` the higher foundation comes first.
    """

    most_home: int
    furthest: tuple[Move, ...]
    stuck: tuple[Card, ...]
    decks: int = 1

    @property
    def text(self) -> str:
        """`At most 19 cards can go home. The 6♣, 6♦, 3♥ and 9♠ can never get there.`"""
        words = self._words()
        return words[0].upper() + words[1:]

    def text_after(self, move: Move) -> str:
        """The same, of the position that a move led to: `After 8♦ to a cell, at most …`"""
        cards = _face(move.cards[0]) + (" and its run" if move.count > 1 else "")
        where = "home" if move.target is HOME else f"to {move.target.label}"
        return f"After {cards} {'to a cell' if move.target.is_cell else where}, {self._words()}"

    def _words(self) -> str:
        if not self.most_home:
            return "no card can go home."
        return f"at most {plural(self.most_home, 'card')} can go home. {self._never()}"

    def _never(self) -> str:
        if not self.stuck:
            return "Any one foundation can be completed, but not all of them."
        if self.decks == 1:
            return f"The {_listed(self.stuck, 'and')} can never get there."
        # A suit's last stuck card is its lower foundation's, which a twin may have passed.
        by_suit = [[card for card in self.stuck if card.suit is suit] for suit in Suit]
        neither = [cards[0] for cards in by_suit if len(cards) == 2]
        second = [cards[-1] for cards in by_suit if cards and cards[-1] not in neither]
        if not neither:
            return f"A second {_listed(second, 'or')} can never get there."
        nor = f", nor can a second {_listed(second, 'or')}" if second else ""
        return f"No {_listed(neither, 'or')} can ever get there{nor}."


def explain_loss(board: Board, furthest: Sequence[Move], lower: int, higher: int) -> Why:
    """`lower` and `higher` are the kernel's sets of the cards that ever reach those foundations."""
    check_line(board, furthest)
    changes = ((move.target is HOME) - (move.source is HOME) for move in furthest)
    home = list(accumulate(changes, initial=board.cards_home))
    stuck = tuple(
        Card.of(rank, suit)
        for suit in Suit
        for reached in (higher, lower)
        if (rank := (reached >> 16 * suit & 0xFFFF).bit_length()) <= KING
    )
    return Why(max(home), tuple(furthest[: home.index(max(home))]), stuck, board.rules.decks)


def _face(card: Card) -> str:
    return card[0].replace("T", "10") + card.suit.symbol


def _listed(cards: Sequence[Card], last_joint: str) -> str:
    *others, last = map(_face, cards)
    return f"{', '.join(others)} {last_joint} {last}" if others else last
