"""Spreading work over processes while keeping its order."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from ..engine import CardlogError
from ..engine.errors import give

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD = 4
_MOST_ON_WINDOWS = 60


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int) -> Iterator[Result]:
    """`map`, on up to `jobs` processes. Only a few tasks are taken ahead of the results.

    Each worker is a new interpreter, so `work` and the tasks must hold all that it needs. loky's
    workers do not run the caller's script again, which therefore needs no `__main__` guard.
    """
    jobs = min(jobs, 2 * (os.cpu_count() or 1))
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    watched, held_open = multiprocessing.Pipe(duplex=False)
    with watched, held_open:
        with _current_folder_off_the_path():
            pool = _pool(jobs, watched)
        if pool:
            yield from _results(pool, work, tasks, _TASKS_AHEAD * jobs)
            return
    warnings.warn("no worker processes can be started here, so one does it all", stacklevel=2)
    yield from map(work, tasks)


def _pool(jobs: int, parents_pipe: Any) -> Any:
    from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

    # A frozen program would start itself again, and a daemon may have no children.
    if getattr(sys, "frozen", False) or multiprocessing.current_process().daemon:
        return None
    try:
        return ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(parents_pipe,))
    except (NotImplementedError, OSError):  # the system has no semaphores
        return None


def _results(
    pool: Any, work: Callable[[Task], Result], tasks: Iterable[Task], ahead: int
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    finished = False
    try:
        for task in tasks:
            with _current_folder_off_the_path(), _ctrl_c_blocked():
                running.append(pool.submit(work, task))
            if len(running) >= ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        finished = True
    except BrokenExecutor:
        raise CardlogError(
            "a worker process was killed", "It may have run out of memory; try fewer.", give("jobs")
        ) from None
    finally:
        with warnings.catch_warnings():
            # Without psutil or pgrep, loky cannot look for a worker's children. Ours have none.
            warnings.filterwarnings("ignore", "Failed to kill subprocesses")
            pool.shutdown(kill_workers=not finished)


@contextmanager
def _current_folder_off_the_path() -> Iterator[None]:
    """A Python started here takes no module, such as someone's `random.py`, from this folder.

    loky's `env=` would reach the workers, but not the resource trackers that it starts too.
    """
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before or ""
        if before is None:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A worker started here inherits the block, so Ctrl-C is quiet even while it loads."""
    if sys.platform == "win32":
        yield
        return
    # loky would start this along with the first worker, and starting it lifts the block.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parents_pipe: Any) -> None:
    # Ctrl-C is for the parent, which then ends the workers without a traceback from each.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(parents_pipe,), daemon=True).start()


def _end_with_parent(parents_pipe: Any) -> None:
    """A parent that is killed cannot end its workers, but its end of the pipe closes."""
    with suppress(EOFError, OSError):
        parents_pipe.recv()
    os._exit(1)
