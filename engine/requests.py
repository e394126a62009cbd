"""From what a player asks for to the move it means."""

from .arguments import explains_arguments
from .board import Board, Move, apply_moves
from .cards import Card
from .errors import AmbiguousMoveError
from .legality import check_move, judge, run_length
from .notation import ByCard, ByPlace, Request, parse_move, write_move
from .places import HOME, PILES, Place
from .refusals import IllegalMoveError, Refusal, Rule


@explains_arguments
def decide(board: Board, move: str | Request | Move) -> Move | Refusal:
    """What a written or recorded move comes to on this board, or the rule that it breaks.

    Raises `UnreadableMoveError` or `AmbiguousMoveError` when there is no one move to judge.

    >>> decide(deal("freecell", 1), "6S:cell")
    Move(source='1', target='a', cards=('6S',))
    """
    request = parse_move(move) if isinstance(move, str) else move
    if isinstance(request, ByPlace):
        return judge(board, request.source, request.target, request.count)
    if isinstance(request, Move):
        return check_move(board, request) or request
    return _by_card(board, request)


@explains_arguments
def play(board: Board, *moves: str | Move) -> Board:
    """The board after these moves. Raises `IllegalMoveError` at the first that is refused.

    >>> play(deal("freecell", 1), "1a", "1b").cells
    ('6S', '6D', None, None)
    """
    for move in moves:
        outcome = decide(board, move)
        if isinstance(outcome, Refusal):
            raise IllegalMoveError(outcome, move if isinstance(move, str) else "the move")
        board = apply_moves(board, (outcome,))
    return board


def outcomes(board: Board, request: ByCard) -> list[Move | Refusal]:
    """The ruling on each thing that a request by card could mean; never empty."""
    card = request.card
    sources = [] if request.from_home else _sources(board, card)
    comes_back = request.from_home or (
        board.rules.from_home and card.rank in board.foundations[card.suit]
    )
    if not sources and not comes_back:
        return [_not_free(board, card)]
    if request.target == "cell":
        # A twin that is in a cell already is not the one meant.
        sources = [found for found in sources if found[0].is_pile] or sources
    targets = _targets(board, request)
    if isinstance(targets, Refusal):
        return [targets]
    rulings = [judge(board, source, to, count) for source, count in sources for to in targets]
    # A twin in play comes first, so that allowing moves from home changes no move's meaning.
    if comes_back and not any(isinstance(ruling, Move) for ruling in rulings):
        rulings += [decide(board, Move(HOME, target, (card,))) for target in targets]
    return rulings


def _by_card(board: Board, request: ByCard) -> Move | Refusal:
    rulings = outcomes(board, request)
    moves = [ruling for ruling in rulings if isinstance(ruling, Move)]
    if len(moves) > 1:
        raise AmbiguousMoveError(
            f"{request.card}:{request.target} is ambiguous: twin cards give it"
            f" {len(moves)} meanings",
            f"Choose one of {', '.join(write_move(board, move) for move in moves)}.",
        )
    return moves[0] if moves else rulings[0]


def _sources(board: Board, card: Card) -> list[tuple[Place, int]]:
    """Each place where `card` is free or leads a run, with how many cards would move."""
    found = []
    for place in board.places:
        cards = board.cards_at(place)
        if card in cards:
            count = cards[::-1].index(card) + 1
            if count <= run_length(board, cards):
                found.append((place, count))
    return found


def _targets(board: Board, request: ByCard) -> tuple[Place, ...] | Refusal:
    target = request.target
    if isinstance(target, Place):
        return (target,)
    if isinstance(target, Card):
        piles = PILES[: len(board.piles)]
        showing = tuple(pile for pile in piles if board.cards_at(pile)[-1:] == (target,))
        return showing or Refusal(Rule.CARD_NOT_FREE, f"{target} is not on top of a pile")
    if target == "cell":
        return board.empty_cells[:1] or Refusal(Rule.CELL_FULL, "no cell is empty")
    return board.empty_piles[:1] or Refusal(Rule.NO_EMPTY_PILE, "no pile is empty")


def _not_free(board: Board, card: Card) -> Refusal:
    buried = [place.label for place in board.places if card in board.cards_at(place)]
    if buried:
        return Refusal(Rule.CARD_NOT_FREE, f"{card} is buried in {' and '.join(buried)}")
    if board.rules.from_home:
        return Refusal(Rule.CARD_NOT_FREE, f"{card} is buried in its foundation")
    return Refusal(Rule.FROM_HOME, f"{card} is home, and nothing comes back from the foundations")
