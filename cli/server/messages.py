"""What the page sends and gets back: JSON objects, and refusals in a player's words."""

import json
from collections.abc import Callable
from inspect import iscoroutinefunction, signature
from typing import Any, NamedTuple, TypeVar, assert_never

import attrs
import cattrs
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ...engine import CardlogError, InputError, RefusedError, Remedy
from ...events import DatabaseError
from .. import remedies
from .threads import Call

T = TypeVar("T")
Json = dict[str, Any]

MAX_BODY = 32_000_000
# The settings that the page has a field for, with the field's label.
_FIELDS = {
    "variant": "Variant",
    "deal": "Deal number",
    "cells": "Cells",
    "house_rules": "House rules",
    "into": "Merge into",
    "mine": "Played by",
    "player": "Or by",
    "start": "From move",
}


class FormatWords(NamedTuple):
    group: str
    title: str
    about: str


# What the page calls each format, in the order that it offers them.
FORMATS = {
    "html": FormatWords("To send", "Web page", "The whole game, to watch and play in any browser"),
    "log": FormatWords("To send", "Log", "The whole game, for another cardlog"),
    "reply": FormatWords("To send", "Reply", "This line and your notes, to paste in a message"),
    "png": FormatWords("Pictures", "PNG", "This position"),
    "svg": FormatWords("Pictures", "SVG", "This position, sharp at any size"),
    "gif": FormatWords("Pictures", "GIF", "This line up to here, animated"),
    "markdown": FormatWords("To read", "Markdown", "An article, with its boards as text"),
    "transcript": FormatWords("To read", "Transcript", "Every line, move by move"),
    "text": FormatWords("To read", "Text record", "The moves of this line up to here"),
    "standard": FormatWords("For programs", "Standard notation", "This line up to here"),
    "board": FormatWords("For programs", "Board", "This position, for a solver"),
    "json": FormatWords("For programs", "JSON", "This line up to here"),
    "csv": FormatWords("For programs", "CSV", "Every move, for a spreadsheet"),
    "sqlite": FormatWords("For programs", "SQLite", "Tables of moves, lines and notes"),
}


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
                    "Split it into smaller files.",
                )
    except ClientDisconnect:
        raise InputError("the request was cut short") from None
    return bytes(body)


def read_json(text: str | bytes, kind: type[T]) -> T:
    try:
        return _CONVERTER.structure(json.loads(text), kind)
    except (ValueError, TypeError, AttributeError, RecursionError, cattrs.BaseValidationError):
        raise InputError("cannot read this request", "Reload the page.") from None


def as_response(answer: Json, status: int = 200) -> Response:
    return Response(json.dumps(answer), status, media_type="application/json")


def route(name: str, answer: Callable[..., Any]) -> Route:
    """`POST api/NAME`, whose body has the arguments of `answer`, or the fields of an attrs one.

    Before those, a coroutine is given the `Call`. A plain function is given the open games, and
    runs in the library's thread.
    """
    _, *wanted = signature(answer).parameters.values()
    fields = {
        one.name: attrs.field(
            type=one.annotation, default=attrs.NOTHING if one.default is one.empty else one.default
        )
        for one in wanted
    }
    whole = next((one.annotation for one in wanted if attrs.has(one.annotation)), None)
    kind: type[Any] = whole or attrs.make_class("Arguments", fields)

    async def endpoint(request: Request) -> Response:
        call, asked = call_of(request), read_json(await read_body(request), kind)
        arguments = (asked,) if whole else attrs.astuple(asked)
        if iscoroutinefunction(answer):
            return as_response(await answer(call, *arguments))
        return as_response(await call.in_library(answer, call.games, *arguments))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def call_of(request: Request) -> Call:
    return Call(request.app.state.workers, request.is_disconnected)


def in_words(error: CardlogError) -> str:
    return f"{error.message}. {what_to_do(error.hint, error.remedy)}".strip()


def what_to_do(hint: str | None, remedy: Remedy | None) -> str:
    """A hint, followed by the page's own control that carries it out, if it has one."""
    return f"{hint or ''} {_control(remedy) if remedy else ''}".strip()


def _control(remedy: Remedy) -> str:
    fields = " or ".join(f"“{_FIELDS[name]}”" for name in remedy.about if name in _FIELDS)
    match remedy.action:
        case "give" if "path" in remedy.about:
            return _in_a_terminal(remedy)
        case "give":
            return fields and f"Fill in {fields}."
        case "leave-out":
            return fields and f"Clear {fields}."
        case "list-games":
            return "Choose one from the list of games."
        case "start-game":
            return "“New game” starts one."
        case "import":
            return "“Import”, in the list of games, stores it."
        case "solve":
            return "Import the board alone, and “Hint” looks for a win."
        case "export":
            return f"In “Export”, choose “{FORMATS[remedy.about[0]].title}”."
        case "list-moves" | "list-lines" | "audit" | "name-file":
            return ""  # the page has the board and its lines in view, and names its own files
        case "reindex" | "salvage":
            return _in_a_terminal(remedy)
        case _:
            assert_never(remedy.action)


def _in_a_terminal(remedy: Remedy) -> str:
    return f"This takes a terminal. {remedies.what_to_do(None, remedy)}"


async def refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, CardlogError)
    statuses = ((TooLargeError, 413), (RefusedError, 409), (DatabaseError, 503))
    status = next((status for kind, status in statuses if isinstance(error, kind)), 400)
    return as_response({"error": in_words(error)}, status)
