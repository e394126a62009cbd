"""The server's threads: one for all that touches the library, and others for searches."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, TypeVar

from starlette.requests import Request

from ...engine import RefusedError
from ...events import DatabaseError
from ...replays import Library
from ...replays.front import OpenGames, ShouldStop

T = TypeVar("T")

_POLL_SECONDS = 0.1
# How many run at once. Each may take 750 MB.
_SEARCHES = 2


class Workers:
    """A library belongs to the thread that opened it, so that thread does all that touches it."""

    def __init__(self, library: Library) -> None:
        self.library, self.games = library, OpenGames(library)
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._solvers, self._closed = ThreadPoolExecutor(_SEARCHES), Event()

    def work_while(self, serving: Callable[[], bool]) -> None:
        """Do the library's jobs, in the order they come."""
        while serving():
            # Never one long wait, which on Windows Ctrl-C would not end.
            with suppress(Empty):
                job, future = self._jobs.get(timeout=_POLL_SECONDS)
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

    def close(self) -> None:
        """Stop the searches, and refuse whatever is unanswered."""
        self._closed.set()

    async def in_library(self, job: Callable[[], T]) -> T:
        future: Future[T] = Future()
        answer = asyncio.wrap_future(future)
        self._jobs.put((job, future))
        # A signal may stop the library's thread even as it takes a job, so no answer is sure.
        while not (await asyncio.wait([answer], timeout=_POLL_SECONDS))[0]:
            if self._closed.is_set():
                raise DatabaseError("the server is stopping")
        return answer.result()

    async def think(self, request: Request, search: Callable[[ShouldStop], T]) -> T:
        """Run a search beside the rest, until it ends or the page no longer wants it."""
        dropped = Event()

        def stop() -> bool:
            return dropped.is_set() or self._closed.is_set()

        thinking = asyncio.wrap_future(self._solvers.submit(search, stop))
        while not (await asyncio.wait([thinking], timeout=_POLL_SECONDS))[0]:
            if await request.is_disconnected():
                dropped.set()
        found = thinking.result()
        if stop() or await request.is_disconnected():
            raise RefusedError("the search was stopped")
        return found


def workers_of(request: Request) -> Workers:
    workers: Workers = request.app.state.workers
    return workers
