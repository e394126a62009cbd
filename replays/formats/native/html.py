"""An exported web page, read through the log that it carries."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import attrs

from ....events.chain import strict_json
from ....events.errors import BadEventError
from ....events.limits import MAX_EVENTS
from ... import page
from ...auditing.report import RecordError, Report
from ...games.clean_copy import SomeLines, clean_copy
from ...games.findings import Check, Fault
from ...page import blocks, view
from ...read_options import ReadOptions
from ..format import FileLine, Format, declined, malformed, split_at, too_large
from ..writing import Output, Writer, WriteRequest, whole_log
from .log_lines import read_log_lines, write_log

_DOCTYPE = re.compile(r"\s*<!doctype\s+html", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(!doctype\s+html|html\b|!--)", re.IGNORECASE)
# Whatever a database can hold: an event is in the log, the view and the preview, and may be long.
# The view also gives its author.
_MOST_LINES = MAX_EVENTS * (3 * blocks.MOST_PIECES + 2) + 10_000
# A parsed list takes twenty times the room of its brackets.
_LISTS_AN_EVENT = 20
_AGAIN = "Ask for the page to be exported again."


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    logs = blocks.find(rows, blocks.LOG)
    if not logs:
        hint = "Only pages that cardlog exported do. Save other games as text."
        raise declined("this web page carries no cardlog game", hint)
    if len(logs) > 1:
        raise malformed("this page carries more than one log", logs[1][0][0], hint=_AGAIN)
    report = read_log_lines(logs[0])
    if report.fault:
        return report
    views = blocks.find(rows, blocks.VIEW)
    opened = sum(text.count("[") + text.count("{") for block in views for _, text in block)
    # Notes may hold brackets too, and the log has every note.
    in_notes = sum(text.count("[") + text.count("{") for _, text in logs[0])
    if opened > _LISTS_AN_EVENT * len(logs[0]) + 2 * in_notes + 1000:
        limit = f"a page's display has at most {_LISTS_AN_EVENT} lists for each event in its log"
        raise too_large(limit, views[0][0][0])
    return _check_view(report, views)


def _check_view(report: Report, views: list[list[FileLine]]) -> Report:
    """Hold what the page shows against its log, which is sound."""
    lineno = views[0][0][0] if views else None
    shown: dict[str, Any] = {}
    if views:
        with suppress(BadEventError):
            shown = strict_json.loads("\n".join(text for _, text in views[0]))
    version = shown.get("version")
    if type(version) is not int or version < 1:
        message = "the page's display is missing or damaged, so what it shows cannot be checked"
        raise malformed(message, lineno, hint=_AGAIN)
    if version > view.VERSION:
        why = "the page is from a later release or was altered, so what it shows cannot be checked"
        hint = "A newer cardlog may be able to read it. Or ask for the game as a log."
        raise RecordError(Fault(Check.UNSUPPORTED_FORMAT, why, line=lineno, hint=hint))
    if len(views) == 1 and view.shows(shown, report.game()):
        return report
    message = "the page does not show the game that its log records"
    fault = Fault(Check.FALSE_BOARD, message, line=lineno, hint=_AGAIN)
    return attrs.evolve(report, verdict="tampered", fault=fault)


def _write(request: WriteRequest) -> Output:
    game, clean = request.position.game, clean_copy(request.position)
    text = page.write(clean, write_log(clean.game), not isinstance(game, SomeLines))
    return Output(text, whole_log(game))


def _recognises(first_lines: Sequence[str]) -> bool:
    return bool(_MARKUP.match(next((text for text in first_lines if text.strip()), "")))


FORMAT = Format(
    name="html",
    order=20,
    is_copy=True,
    recognises=_recognises,
    split=split_at(_DOCTYPE.match),
    parse=_parse,
    max_bytes=_MOST_LINES * blocks.WIDTH,
    max_lines=_MOST_LINES,
    writer=Writer(write=_write, order=30, extensions=(".html", ".htm"), whole_game=True),
)
