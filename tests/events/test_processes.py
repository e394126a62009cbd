"""Real processes that race each other, are killed, and run out of disk."""

import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from cardlog.events import DatabaseError
from cardlog.replays import Library, audit
from support import CARDLOG

# Waits to be told to go, so that the processes really do start together.
PRELUDE = """
import sys
from cardlog.engine import IllegalMoveError
from cardlog.replays import Library
print("ready", flush=True)
sys.stdin.readline()
library = Library()
"""


def race(count, code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [
        subprocess.Popen([sys.executable, "-c", PRELUDE + code], **pipes) for _ in range(count)
    ]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write("go\n")
        racer.stdin.flush()
    return racers


def finish(racers):
    printed = [racer.communicate()[0] for racer in racers]
    assert [racer.returncode for racer in racers] == [0] * len(racers)
    return printed


def test_racing_first_opens(library):
    finish(race(6, "library.new('freecell', 1)"))
    assert len({summary.name for summary in library.games()}) == 6


def test_racing_writers_are_judged_in_their_own_transactions(library):
    library.new("freecell", 1).move("1a")
    code = """
game = library.game()
for move in ["ab", "ba"] * 60:
    try:
        print(game.move(move).position.at)
    except IllegalMoveError:
        pass
"""
    acknowledged = sorted(map(int, "".join(finish(race(4, code))).split()))
    [report] = audit(library=library)
    assert report.verdict == "legal"
    assert acknowledged == list(range(2, report.moves + 1))
    assert report.moves > 100


def test_kills_lose_no_acknowledged_move_and_leave_no_half_batch(library):
    library.new("freecell", 1).move("1a")
    library.close()
    code = """
game = library.game()
while True:
    print(game.move(*["ab", "ba"] * 75).position.at, flush=True)
"""
    delays = random.Random(1)
    for _ in range(3):
        racers = race(2, code)
        first = racers[0].stdout.readline()
        time.sleep(delays.uniform(0, 0.03))
        for racer in racers:
            racer.kill()
        printed = first + "".join(racer.communicate()[0] for racer in racers)
        with Library() as reopened:
            [report] = audit(library=reopened)
        assert (report.verdict, report.warnings, report.moves % 150) == ("legal", (), 1)
        assert report.moves >= max(map(int, printed.split()))


def test_a_file_that_cannot_grow(library):
    library.new("freecell", 1).move("1a")
    library.close()

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    moves = ["ab", "ba"] * 1000
    ran = subprocess.run(
        [*CARDLOG, "move", *moves], preexec_fn=limit, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (3, "")
    assert "full" in ran.stderr
    assert [(report.verdict, report.moves) for report in audit(library=library)] == [("legal", 1)]


def test_a_library_in_a_second_thread_or_closed_says_what_is_wrong(library):
    game = library.new("freecell", 1)
    calls = (library.game, library.games, library.close, game.refresh, partial(game.move, "1a"))
    with ThreadPoolExecutor(1) as elsewhere:
        for call in calls:
            with pytest.raises(DatabaseError, match="was opened in another thread") as raised:
                elsewhere.submit(call).result()
            assert "a `Library` of its own" in raised.value.hint
    assert game.move("1a").position.at == 1
    library.close()
    with pytest.raises(DatabaseError, match="was closed after this game was read"):
        game.move("1b")
