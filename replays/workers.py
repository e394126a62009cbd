"""Spreading work over processes while keeping its order."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from types import ModuleType
from typing import TypeVar

from ..engine import CardlogError
from ..engine.errors import give

Task = TypeVar("Task")
Result = TypeVar("Result")

_AHEAD = 4
_MOST_ON_WINDOWS = 61
_hiding = threading.Lock()


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> Iterator[Result]:
    """`map`, on up to `jobs` processes. Only a few tasks are taken ahead of the results.

    A worker may be a new interpreter, so `work` and the tasks must hold all that it needs.
    """
    jobs = min(jobs, 2 * (os.cpu_count() or 1))
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    pool = _pool(jobs)
    if pool is None:
        warnings.warn("no worker processes can be started here, so one does it all", stacklevel=2)
        yield from map(work, tasks)
        return
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            with _script_hidden():  # workers start as tasks come
                running.append(pool.submit(work, task))
            if len(running) >= _AHEAD * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise CardlogError(
            "a worker process was killed", "It may have run out of memory; try fewer.", give("jobs")
        ) from None
    finally:
        if running:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
        pool.shutdown()


def _pool(jobs: int) -> ProcessPoolExecutor | None:
    # A frozen program would start itself again, and a daemon may have no children.
    if getattr(sys, "frozen", False) or multiprocessing.current_process().daemon:
        return None
    try:
        return ProcessPoolExecutor(jobs, initializer=_start_worker)
    except (NotImplementedError, OSError):  # the system has no semaphores
        return None


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A worker that is not forked first runs the caller's script again, if it can find one."""
    with _hiding:
        script = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


def _start_worker() -> None:
    # Ctrl-C is for the parent, which then ends the workers without a traceback from each.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # not a handler that came with a fork
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed has no chance to end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
