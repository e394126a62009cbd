"""Finding games by what a list shows of them, and by their players, line names and notes."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from ...engine import VARIANTS, Status
from ...engine.house_rules import write_house_rules
from ...events.names import composed
from ...events.storage import Repository, Summary

_DAYS_AGO = {0: "today", 1: "yesterday"}


def search(repository: Repository, games: Iterable[Summary], text: str) -> Iterator[Summary]:
    """The games in which each word of the text is found, in any letter case."""
    catalog, sought = repository.catalog, []
    for word in dict.fromkeys(_plain(word).rstrip(",") for word in text.split()):
        mentions = set().union(*map(catalog.mentioning, {word, word.replace("'", "’")}))
        # A number is found only whole, or 26 would be in every day of 2026.
        pattern = rf"(?<!\d){word}(?!\d)" if word.isdecimal() else re.escape(word)
        by_id = catalog.by_prefix(word, 100) if re.fullmatch("[0-9a-f]{4,}", word) else []
        sought.append((mentions.union(game.game for game in by_id), re.compile(pattern)))
    taken_in = catalog.taken_in()
    for game in games:
        shown = _shown(game, taken_in.get(game.game))
        if all(game.game in mentions or word.search(shown) for mentions, word in sought):
            yield game


def _shown(game: Summary, taken_in: int | None) -> str:
    variant = VARIANTS.get(game.variant or "")
    words = [
        f"{game.name} {game.variant} {variant.title if variant else ''}",
        f"deal {game.deal}" if game.deal else "custom board",
        f"{game.cells} cells {write_house_rules(game.house_rules)} {game.player or ''}",
        f"{game.result} {'unfinished' * (game.result == Status.PLAYING)}",
        f"{'borrowed' * bool(game.borrowed)} {'hidden' * game.hidden}",
    ]
    for day in map(date.fromtimestamp, filter(None, {game.played, taken_in})):
        words.append(f"{day} {day:%B} {day.day} {_DAYS_AGO.get((date.today() - day).days, '')}")
    return _plain(" ".join(words))


def _plain(text: str) -> str:
    """Phones and word processors curl an apostrophe."""
    return composed(text).casefold().replace("’", "'")
