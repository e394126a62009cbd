"""What the page sends and gets back: JSON objects, and refusals in a player's words."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import cattrs
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ...engine import CardlogError, InputError, RefusedError, Remedy
from ...events import DatabaseError
from .. import remedies
from .threads import workers_of

T = TypeVar("T")
Answer = dict[str, Any]

MAX_BODY = 32_000_000
# The settings that the page has a field for, with the field's label.
_FIELDS = {"variant": "Variant", "deal": "Deal", "cells": "Cells", "into": "Into"}
_STYLE = re.compile("\x1b\\[[0-9;]*m")


class TooLargeError(InputError):
    """A request's body is over the limit."""


def _exactly(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


_CONVERTER = cattrs.Converter(forbid_extra_keys=True)
for _kind in (str, int, bool):
    _CONVERTER.register_structure_hook(_kind, _exactly)


async def read_body(request: Request) -> bytes:
    body, stated = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async for chunk in request.stream():
            body += chunk
            if max(stated, len(body)) > MAX_BODY:
                raise TooLargeError(
                    f"the browser can send at most {MAX_BODY // 10**6} MB at a time",
                    "Use `cardlog import` for a larger file.",
                )
    except ClientDisconnect:
        raise InputError("the request was cut short") from None
    return bytes(body)


def read_json(text: str | bytes, kind: type[T]) -> T:
    try:
        return _CONVERTER.structure(json.loads(text), kind)
    except (ValueError, TypeError, AttributeError, RecursionError, cattrs.BaseValidationError):
        raise InputError("cannot read this request", "Reload the page.") from None


def as_response(answer: Answer, status: int = 200) -> Response:
    return Response(json.dumps(answer), status, media_type="application/json")


def route(name: str, kind: type[T], answer: Callable[[Request, T], Awaitable[Answer]]) -> Route:
    """`POST api/NAME`, whose body is the fields of a `kind`."""

    async def endpoint(request: Request) -> Response:
        return as_response(await answer(request, read_json(await read_body(request), kind)))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def library_route(name: str, kind: type[T], answer: Callable[[Any, T], Answer]) -> Route:
    """The same, for an answer that is given the open games, in the library's thread."""

    async def in_library(request: Request, asked: T) -> Answer:
        workers = workers_of(request)
        return await workers.in_library(lambda: answer(workers.games, asked))

    return route(name, kind, in_library)


def unstyled(drawn: str) -> str:
    """What was drawn for a terminal, without its colours."""
    return _STYLE.sub("", drawn)


def in_words(error: CardlogError) -> str:
    return f"{error.message}. {what_to_do(error.hint, error.remedy)}".strip()


def what_to_do(hint: str | None, remedy: Remedy | None) -> str:
    """A hint, followed by the page's own control that carries it out, if it has one."""
    match remedy:
        case Remedy("give", settings) if fields := _fields(settings):
            how = f"Fill in {fields}."
        case Remedy("leave-out", settings) if fields := _fields(settings):
            how = f"Clear {fields}."
        case Remedy("import"):
            how = "“Import”, in the list of games, stores it."
        case Remedy("reindex" | "salvage"):
            how = f"This takes a terminal. {remedies.what_to_do(None, remedy)}"
        case _:
            how = ""
    return f"{hint or ''} {how}".strip()


def _fields(settings: tuple[str, ...]) -> str:
    return " or ".join(f"“{_FIELDS[setting]}”" for setting in settings if setting in _FIELDS)


async def refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, CardlogError)
    statuses = ((TooLargeError, 413), (RefusedError, 409), (DatabaseError, 503))
    status = next((status for kind, status in statuses if isinstance(error, kind)), 400)
    return as_response({"error": in_words(error)}, status)
