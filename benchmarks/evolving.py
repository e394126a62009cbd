"""`reduce(evolve, events)` should grow no faster than the log. Ten times the events, each way."""

import time
from functools import reduce

from common import print_table

from cardlog.engine import deal, decide, play
from cardlog.events import Branched, Event, Moved, Noted, Started, Switched, Undone, evolve

BOARD = deal("freecell", 1)
LIFT = Moved(decide(BOARD, "1a"))
THERE, BACK = Moved(decide(play(BOARD, "1a"), "ab")), Moved(decide(play(BOARD, "1b"), "ba"))


def one_line(count: int) -> list[Event]:
    return [Started("freecell", 1, BOARD), LIFT, *[THERE, BACK] * (count // 2)]


def far_jumps(count: int) -> list[Event]:
    events = one_line(count // 2)
    return events + [Undone(2), Switched("main", len(events))] * (count // 4)


def many_lines(count: int) -> list[Event]:
    events = one_line(count // 2)
    return events + [Branched(f"line {node}", node) for node in range(1, len(events))]


def many_notes(count: int) -> list[Event]:
    return one_line(0) + [Noted(2, str(number), str(number)) for number in range(count)]


def seconds(events: list[Event]) -> float:
    began = time.process_time()
    reduce(evolve, events, None)
    return time.process_time() - began


if __name__ == "__main__":
    table = [["Game", "10,000 events", "100,000 events", "Ratio"]]
    for make in (one_line, far_jumps, many_lines, many_notes):
        few, many = (min(seconds(make(count)) for _ in "ab") for count in (10_000, 100_000))
        table.append(
            [make.__name__.replace("_", " "), f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f}"]
        )
    print_table(table)
