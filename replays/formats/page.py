"""An exported web page, read through the log that it carries."""

import re
from collections.abc import Sequence

from ..page import blocks
from ..report import Check, Fault, Report
from . import log
from .base import Format, ReadOptions, Row

_DOCTYPE = re.compile(r"\s*<!doctype\s+html", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(!doctype\s+html|html\b|!--)", re.IGNORECASE)


def _read(rows: Sequence[Row], options: ReadOptions) -> Report:
    logs = blocks.find(rows, blocks.LOG)
    if not logs:
        fault = Fault(
            Check.UNSUPPORTED_FORMAT,
            "this web page carries no cardlog game",
            hint="Only pages from `cardlog export --format html` do. Save other games as text.",
        )
        return Report(verdict="unreadable", fault=fault)
    if len(logs) > 1:
        fault = Fault(
            Check.MALFORMED,
            "this page carries more than one log",
            line=logs[1][0][0],
            hint="Ask for the page to be exported again.",
        )
        return Report(verdict="unreadable", fault=fault)
    return log.FORMAT.read(logs[0], options)


def _recognises(head: Sequence[str]) -> bool:
    return bool(_MARKUP.match(next((text for text in head if text.strip()), "")))


def _starts_page(text: str) -> bool:
    return bool(_DOCTYPE.match(text))


FORMAT = Format(name="html", recognises=_recognises, starts_game=lambda: _starts_page, read=_read)
