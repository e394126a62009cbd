"""What an import brought, from whom and where."""

from collections.abc import Callable

from ... import replays
from ...engine.wording import plural
from ...replays.front import wording
from ..terminal import bold, plain
from .position import status_word

_LISTED = 20
_NOTE_SHOWN = 200


def what_was_added(imported: "replays.Imported", style: Callable[[str], str] = str) -> str:
    """Such as `FreeCell deal 1 by north, won, 90 moves`."""
    report = imported.report
    title = wording.game_title(report.variant, report.deal, report.cells, report.house_rules)
    is_solution = report.solver and report.result == "won" and not imported.lines[1:]
    result = style(report.result or "") + (" by the solver" if is_solution else "")
    counts = [result, plural(imported.moves, "move")]
    counts += [plural(imported.notes, "note")] if imported.notes else []
    counts += [plural(len(imported.lines), "line")] if imported.lines[1:] else []
    return f"{title}{wording.credit(report.player)}, {', '.join(counts)}"


def draw_import(imported: "replays.Imported") -> list[str]:
    name, report = bold(plain(imported.name or "")), imported.report
    if imported.outcome == "unchanged":
        return [f"{name} is unchanged: it already has everything in {plain(report.source)}."]
    if imported.outcome == "added":
        return [f"Added {name}: {what_was_added(imported, status_word)}."]
    rows = [_describe(news) for news in imported.news]
    rows += [plain(f"line {old} is now {new}") for old, new in imported.renamed]
    rows += [f"{plural(imported.withdrawn, 'note')} withdrawn"] if imported.withdrawn else []
    rows += [
        plain(f"{old or 'a player with no name'} is now {new}") for old, new in imported.called
    ]
    rows += [f"resigned{wording.credit(name)}" for name in imported.resigned]
    if rows[_LISTED:]:
        rows[_LISTED:] = [f"and {len(rows) - _LISTED:,} more, which `cardlog tree` marks"]
    top = f"{imported.outcome.capitalize()} {name}"
    if not rows:
        return [f"{top}: no line or note is new."]
    return [f"{top}:", *(f"  {row}" for row in rows)]


def draw_sync(synced: "replays.Synced") -> list[str]:
    """Nothing for a game that neither came nor went."""
    rows = [] if synced.outcome in ("unchanged", "refused") else draw_import(synced)
    # A new game's first row credits only whoever started it.
    if synced.outcome == "added":
        others = sorted({news.by for news in synced.news if news.by} - {synced.report.player})
        rows += [plain(f"  with lines or notes by {', '.join(others)}")] if others else []
    return [*rows, f"Sent {bold(plain(synced.name or ''))}."] if synced.sent else rows


def _describe(news: "replays.News") -> str:
    where = plain(f":{news.line}@{news.at}")
    if news.kind == "note":
        instead = f" in place of {_in_braces(news.was)}" if news.was else ""
        return f"a note{wording.credit(news.by)} at {where} {_in_braces(news.text or '')}{instead}"
    if news.kind in ("glyph", "mark"):
        return f"a {news.kind}{wording.credit(news.by)} at {where}: {news.text}"
    if news.kind == "deleted":
        notes = f"; `cardlog tree` lists {plural(news.your_notes, 'note')} of yours on it"
        notes *= bool(news.your_notes)
        return f"line {bold(plain(news.line))} is deleted{wording.credit(news.by)}{notes}"
    if news.kind == "moves":
        return f"{plural(news.moves, 'more move')}{wording.credit(news.by)} after {where}"
    # A line that follows another to its end has no moves of its own.
    moves = f"{plural(news.moves, 'move')} from" if news.moves else "along another line, to"
    return f"line {bold(plain(news.line))}{wording.credit(news.by)}: {moves} @{news.at}"


def _in_braces(note: str) -> str:
    return f"{{{plain(note[:_NOTE_SHOWN])}{'...' * (len(note) > _NOTE_SHOWN)}}}"
