"""The rules of moving: the one place that says whether cards may go from here to there."""

from .board import AnyBoard, Board, Move
from .cards import KING, Card, Suit
from .errors import AmbiguousMoveError
from .places import HOME, PILES, Place
from .refusals import Refusal, Rule
from .rules import Build, EmptyPile, Runs
from .wording import plural

BUILD_ORDER = {
    Build.SAME_SUIT: "in the same suit",
    Build.ALTERNATE_COLOURS: "in alternate colours",
    Build.ANY_SUIT: "in any suit",
}

_FREE = Runs.FREE  # looking a member up on its enum is slow
_ONE_FROM_HOME = Refusal(Rule.ONE_CARD, "only one card at a time comes back from home")


def judge(
    board: AnyBoard, source: Place, target: Place, count: int | None = None
) -> Move | Refusal:
    """The move from `source` to `target`, or why there is none.

    With no `count`, the ranks decide a run's length; an empty pile gets the longest legal run.
    From home, it is the one card that fits: raises `AmbiguousMoveError` if several do.
    """
    if source is HOME:
        return _only_fit_from_home(board, target, count)
    cards = _moving_cards(board, source, target, count)
    return cards if isinstance(cards, Refusal) else Move(source, target, cards)


def check_move(board: AnyBoard, move: Move) -> Refusal | None:
    """Why a recorded move could not have been made here, if there is a reason."""
    if move.source is HOME:
        return _check_from_home(board, move.cards, move.target)
    cards = _moving_cards(board, move.source, move.target, len(move.cards))
    if cards == move.cards:
        return None
    if isinstance(cards, Refusal):
        return cards
    return Refusal(
        Rule.WRONG_CARDS, f"{move.source.label} holds {' '.join(cards)}, not {' '.join(move.cards)}"
    )


def _moving_cards(
    board: AnyBoard, source: Place, target: Place, count: int | None
) -> tuple[Card, ...] | Refusal:
    try:
        if source.is_pile:
            cards = board.piles[source.slot]
        else:
            cards = (held,) if (held := board.cells[source.slot]) else ()
    except IndexError:
        return _no_such_place(board, source)
    if target is not HOME and target.slot >= len(board.piles if target.is_pile else board.cells):
        return _no_such_place(board, target)
    if source is target:
        return Refusal(Rule.SAME_PLACE, f"the move starts and ends at {source.label}")
    if not cards:
        return Refusal(Rule.EMPTY_SOURCE, f"{source.label} is empty")
    if count != 1 and count is not None and not (source.is_pile and target.is_pile):
        return Refusal(Rule.ONE_CARD, "only one card at a time goes home, to a cell or from one")

    if target is HOME:
        card = cards[-1]
        return (card,) if goes_home(board, card) else _not_next_home(board, card)
    if target.is_cell:
        length = _into_cell(board, source, target)
    elif pile := board.piles[target.slot]:
        length = _onto_card(board, cards, pile[-1], target, count)
    else:
        length = _onto_empty_pile(board, source, cards, target, count)
    return cards[-length:] if isinstance(length, int) else length


def home_tops(board: AnyBoard) -> list[Card]:
    """The top cards of the foundations; twins are listed once."""
    tops = (Card.of(top, suit) for suit in Suit for top in board.foundations[suit] if top)
    return list(dict.fromkeys(tops))


def _check_leaving_home(board: AnyBoard) -> Refusal | None:
    """Why no card at all can come back from home."""
    if not board.rules.from_home:
        return Refusal(Rule.FROM_HOME, "nothing comes back from the foundations")
    if is_won(board):
        return Refusal(Rule.FROM_HOME, "nothing comes back once the game is won")
    if not any(map(any, board.foundations)):
        return Refusal(Rule.EMPTY_SOURCE, "no card is home")
    return None


def _check_from_home(board: AnyBoard, cards: tuple[Card, ...], target: Place) -> Refusal | None:
    if refusal := _check_leaving_home(board):
        return refusal
    if target is HOME:
        return Refusal(Rule.SAME_PLACE, "the move starts and ends at home")
    if target.slot >= len(board.piles if target.is_pile else board.cells):
        return _no_such_place(board, target)
    if len(cards) != 1:
        return _ONE_FROM_HOME
    if cards[0].rank not in board.foundations[cards[0].suit]:
        return Refusal(Rule.WRONG_CARDS, f"{cards[0]} is not on top of a foundation")
    if target.is_cell:
        length = _into_cell(board, HOME, target)
    elif pile := board.piles[target.slot]:
        length = _onto_card(board, cards, pile[-1], target, 1)
    else:
        length = _onto_empty_pile(board, HOME, cards, target, 1)
    return length if isinstance(length, Refusal) else None


def _only_fit_from_home(board: AnyBoard, target: Place, count: int | None) -> Move | Refusal:
    if refusal := _check_leaving_home(board):
        return refusal
    if count not in (None, 1):
        return _ONE_FROM_HOME
    rulings = {card: _check_from_home(board, (card,), target) for card in home_tops(board)}
    fits = [card for card, refusal in rulings.items() if refusal is None]
    if len(fits) > 1:
        raise AmbiguousMoveError(
            f"h{target} is ambiguous: {len(fits)} cards could come back to {target.label}",
            f"Choose one of {', '.join(f'h{card}:{target}' for card in fits)}.",
        )
    if fits:
        return Move(HOME, target, (fits[0],))
    refusals = [refusal for refusal in rulings.values() if refusal]
    if len(set(refusals)) == 1:
        return refusals[0]
    return Refusal(refusals[0].rule, f"no foundation's top card can go to {target.label}")


def is_won(board: AnyBoard) -> bool:
    """Whether every card is home."""
    return not any(board.piles) and not any(board.cells)


def check_pick_up(board: Board, source: Place, count: int = 1) -> Refusal | None:
    """Why a player could not take this many cards in hand, wherever they were meant to go."""
    if source is HOME:
        return _check_leaving_home(board) or (_ONE_FROM_HOME if count > 1 else None)
    ruling, cards = judge(board, source, HOME), board.cards_at(source)
    if isinstance(ruling, Refusal) and not cards:
        return ruling
    if count > run_length(board, cards):
        buried = cards[-min(count, len(cards))]
        return Refusal(Rule.CARD_NOT_FREE, f"{buried} is buried: the cards on it are not its run")
    return None


def goes_home(board: AnyBoard, card: Card) -> bool:
    """Whether a foundation takes this card."""
    return card.rank - 1 in board.foundations[card.suit]


def run_length(board: AnyBoard, cards: tuple[Card, ...]) -> int:
    """How many cards at the top of `cards` are in building order."""
    length, builds_on = 1, board.rules.builds_on
    while length < len(cards) and builds_on(cards[-length], cards[-length - 1]):
        length += 1
    return length


def spare_piles(board: AnyBoard, target: Place) -> list[Place]:
    """The empty piles in which a run on its way to `target` can rest."""
    if board.rules.empty_pile is not EmptyPile.ANY or not target.is_pile:
        return []
    return [PILES[n] for n, pile in enumerate(board.piles) if not pile and n != target.slot]


def run_limit(board: AnyBoard, target: Place) -> int:
    """The longest run that may move to `target`."""
    return KING if board.rules.runs is _FREE else carry_limit(board, target)


def carry_limit(board: AnyBoard, target: Place) -> int:
    """The longest run that single moves could carry to `target`."""
    spare = len(spare_piles(board, target)) if () in board.piles else 0
    return (board.cells.count(None) + 1) << spare


def _no_such_place(board: AnyBoard, place: Place) -> Refusal:
    has = plural(len(board.piles), "pile") if place.is_pile else plural(len(board.cells), "cell")
    return Refusal(Rule.NO_SUCH_PLACE, f"there is no {place.label}: this game has {has}")


def _not_next_home(board: AnyBoard, card: Card) -> Refusal:
    heights = sorted({top for top in board.foundations[card.suit] if top < KING})
    wanted = " or ".join(Card.of(top + 1, card.suit) for top in heights)
    return Refusal(
        Rule.FOUNDATION_ORDER, f"{card} cannot go home: {card.suit.name.lower()} need {wanted} next"
    )


def _into_cell(board: AnyBoard, source: Place, target: Place) -> int | Refusal:
    if source.is_cell and not board.rules.cell_to_cell:
        return Refusal(Rule.CELL_TO_CELL, "in this game a card cannot move from cell to cell")
    if held := board.cells[target.slot]:
        return Refusal(Rule.CELL_FULL, f"{target.label} already holds {held}")
    return 1


def _onto_card(
    board: AnyBoard, cards: tuple[Card, ...], top: Card, target: Place, count: int | None
) -> int | Refusal:
    length = top.rank - cards[-1].rank
    if not (
        0 < length <= len(cards)
        and board.rules.builds_on(cards[-length], top)
        and (length == 1 or length <= run_length(board, cards))
    ):
        return _no_fit(board, cards, top, length)
    if count is not None and count != length:
        return Refusal(
            Rule.WRONG_COUNT, f"a move onto {top} takes {plural(length, 'card')}, not {count}"
        )
    return 1 if length == 1 else _within_limit(board, length, target)


def _no_fit(board: AnyBoard, cards: tuple[Card, ...], top: Card, length: int) -> Refusal:
    rules = board.rules
    if rules.build is Build.NEVER:
        return Refusal(
            Rule.NO_BUILDING, f"{cards[-1]} cannot go on {top}: in this game piles are never built"
        )
    if 0 < length <= len(cards) and rules.builds_on(cards[-length], top):
        return _not_a_run(cards[-length:])
    order = BUILD_ORDER[rules.build]
    card = cards[-length] if 0 < length <= run_length(board, cards) else cards[-1]
    return Refusal(Rule.BUILD_ORDER, f"{card} cannot go on {top}: piles build down {order}")


def _onto_empty_pile(
    board: AnyBoard, source: Place, cards: tuple[Card, ...], target: Place, count: int | None
) -> int | Refusal:
    takes = board.rules.empty_pile
    if takes is EmptyPile.NONE:
        return Refusal(Rule.NO_REFILL, "in this game an empty pile stays empty")
    if takes is EmptyPile.FROM_CELL and not source.is_cell:
        return Refusal(Rule.FROM_CELL_ONLY, "an empty pile takes a card from a cell only")
    run = run_length(board, cards)
    if count is None:
        count = run if takes is EmptyPile.KINGS else min(run, run_limit(board, target))
    elif not 0 < count <= len(cards):
        return Refusal(
            Rule.WRONG_COUNT,
            f"{count} cards cannot move: {source.label} holds {plural(len(cards), 'card')}",
        )
    elif count > run:
        return _not_a_run(cards[-count:])
    if takes is EmptyPile.KINGS and cards[-count].rank != KING:
        return Refusal(
            Rule.KINGS_ONLY, f"{cards[-count]} cannot go onto an empty pile: only a king can"
        )
    return 1 if count == 1 else _within_limit(board, count, target)


def _not_a_run(cards: tuple[Card, ...]) -> Refusal:
    return Refusal(
        Rule.NOT_A_RUN, f"{' '.join(cards)} cannot move together: they are not in building order"
    )


def _within_limit(board: AnyBoard, length: int, target: Place) -> int | Refusal:
    limit = run_limit(board, target)
    if length <= limit:
        return length
    cells = board.cells.count(None)
    room = plural(cells, "empty cell")
    if board.rules.empty_pile is EmptyPile.ANY:
        other = "" if board.piles[target.slot] else "other "
        room += f" and {plural(len(spare_piles(board, target)), other + 'empty pile')} allow"
    else:
        room += " allows" if cells == 1 else " allow"
    return Refusal(Rule.RUN_TOO_LONG, f"{length} cards cannot move together: {room} {limit}")
