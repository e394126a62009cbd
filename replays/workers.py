"""Spreading work over processes while keeping its order."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from ..engine import CardlogError

Task = TypeVar("Task")
Result = TypeVar("Result")

_AHEAD = 4


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> Iterator[Result]:
    """`map`, on up to `jobs` processes. Only a few tasks are taken ahead of the results."""
    jobs = min(jobs, 2 * (os.cpu_count() or 1))
    others = set(multiprocessing.active_children())
    # Ctrl-C is for the parent, which then ends the workers without a traceback from each.
    pool = ProcessPoolExecutor(jobs, initializer=_ignore_interrupts)
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) >= _AHEAD * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise CardlogError(
            "a worker process was killed", "It may have run out of memory; try fewer --jobs."
        ) from None
    finally:
        if running:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
        pool.shutdown()


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
