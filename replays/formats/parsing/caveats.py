"""Saying what a file of one line, or of one position, leaves out of its game."""

from collections.abc import Collection, Iterator

from ....engine.wording import plural, quote
from ...games.game import Position


def left_out(position: Position, holds: Collection[str], notes: int) -> Iterator[str]:
    """What is lost by a file that `holds` only some of `player` and `date`, and this many notes."""
    start, state = position.game.start, position.game.state
    labels = {"player": start.player, "date": start.date}
    lost = [f"the {key} {quote(text)}" for key, text in labels.items() if text and key not in holds]
    if (
        missing := sum(len({n.text for n in there}) for there in state.notes_by_node.values())
        - notes
    ):
        lost.append(plural(missing, "note"))
    if others := len(state.lines) - 1:
        lost.append(plural(others, "other line"))
    if lost:
        listed = " and ".join(filter(None, (", ".join(lost[:-1]), lost[-1])))
        yield f"this format leaves out {listed}; the log format keeps everything"
