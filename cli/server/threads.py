"""The server's threads: one for all that touches the library, and others for searches."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from threading import Event, Thread
from typing import Any, ParamSpec, TypeVar

from ...engine import RefusedError
from ...events import DatabaseError
from ...replays import Library
from ...replays.front import OpenGames, ShouldStop

P = ParamSpec("P")
T = TypeVar("T")

_POLL_SECONDS = 0.1
_WATCH_SECONDS = 0.02
# How many run at once. Each may take 750 MB.
_SEARCHES = 2


class Workers:
    """A library belongs to the thread that opened it, so that thread does all that touches it.

    Setting `closed` stops the searches, and refuses whatever is unanswered.
    """

    def __init__(self, library: Library) -> None:
        self.games = OpenGames(library)
        # Not a SimpleQueue, whose timed wait may never end if a signal comes as it runs out.
        self.jobs: Queue[tuple[Callable[[], Any], Future[Any]]] = Queue()
        self.solvers, self.closed = ThreadPoolExecutor(_SEARCHES), Event()

    def work_while(self, serving: Callable[[], bool]) -> None:
        """Do the library's jobs, in the order they come."""
        while serving():
            # Never one long wait, which on Windows Ctrl-C would not end.
            with suppress(Empty):
                _run(*self.jobs.get(timeout=_POLL_SECONDS))


def _run(job: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)


class Call:
    """One request's use of the workers. `dropped` is set if the page hangs up while it waits."""

    def __init__(self, workers: Workers, is_disconnected: Callable[[], Awaitable[bool]]) -> None:
        self._workers, self.is_disconnected = workers, is_disconnected
        self.games, self.library, self.dropped = workers.games, workers.games.library, Event()

    async def in_library(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a job in the library's thread. Raises `DatabaseError` if the server is stopping."""
        future: Future[T] = Future()
        self._workers.jobs.put((partial(job, *args, **kwargs), future))
        # A signal may stop the library's thread even as it takes a job, so no answer is sure.
        return await self._wait(future)

    async def aside(self, job: Callable[[], T]) -> T:
        """Run a job in a thread of its own, which neither play nor the server's end waits for."""
        future: Future[T] = Future()
        Thread(target=_run, args=(job, future), daemon=True).start()
        return await self._wait(future)

    async def think(self, search: Callable[[ShouldStop], T]) -> T:
        """Run a search beside the rest. Raises `RefusedError` if it is no longer wanted."""

        def stop() -> bool:
            return self.dropped.is_set() or self._workers.closed.is_set()

        found = await self._wait(self._workers.solvers.submit(search, stop), stops_itself=True)
        if stop() or await self.is_disconnected():
            raise RefusedError("the search was stopped")
        return found

    async def _wait(self, future: Future[T], stops_itself: bool = False) -> T:
        answer = asyncio.wrap_future(future)
        while not (await asyncio.wait([answer], timeout=_WATCH_SECONDS))[0]:
            if self._workers.closed.is_set() and not stops_itself:
                raise DatabaseError("the server is stopping")
            if await self.is_disconnected():
                self.dropped.set()
        return answer.result()
