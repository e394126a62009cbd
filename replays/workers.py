"""Spreading work over processes while keeping its order."""

import multiprocessing
import os
import signal
import threading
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
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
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
            "a worker process was killed", "It may have run out of memory; try fewer `jobs=`."
        ) from None
    finally:
        if running:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
        pool.shutdown()


def _start_worker() -> None:
    # Ctrl-C is for the parent, which then ends the workers without a traceback from each.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed has no chance to end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
