"""Keeping games in step through a shared folder."""

from collections import Counter
from pathlib import Path

from ... import replays
from ...engine.wording import plural
from ..as_json import pick
from ..call import Call
from ..command import command
from ..drawing.news import draw_sync
from ..options import argument, flag, ref_argument
from ..running import explain
from ..terminal import bold, plain, warn
from .sharing import imported_json

_SAME_PERSON = (
    "Someone else with no name plays in these games. If that is you on another machine, run"
    " `cardlog whoami NAME` on both with one name, and sync again."
)


@command(writes=True)
def sync(
    call: Call,
    folder: Path = argument(
        "Shared by Dropbox, git, a stick or the like.",
        default=...,
        metavar="FOLDER",
        readable=False,
    ),
    games: list[str] | None = ref_argument(
        "Games to send, besides those that the folder has.", metavar="GAME"
    ),
    everything: bool = flag("--all", "Send every game that is not hidden."),
) -> None:
    """Exchange games with a shared folder. Only games that you name, or that it has, go out.

    Example: cardlog sync ~/Dropbox/club first
    """
    rows = replays.sync(call.library, folder, *games or (), everything=everything)
    for row in rows:
        call.answer(imported_json(row) | pick(row, "sent", "held_back", "left"), *draw_sync(row))
        for file in row.left:
            warn(f"{file} may hold words that you have withdrawn, but sync cannot remove it")
        if row.error:
            explain(row.error)
    said = [_summary(rows, folder)]
    shared = {row.game for row in rows if not row.held_back}
    if not games and (count := sum(game.game not in shared for game in call.library.games())):
        said.append(f"Not shared: {plural(count, 'game')} of yours. To send one, name it.")
    if call.library.player is None and any(row.unnamed for row in rows):
        said.append(_SAME_PERSON)
    call.sum_up(*said)


def _summary(rows: "list[replays.Synced]", folder: Path) -> str:
    if not rows:
        return plain(f"{folder} has no games yet. Name those to send, or give --all.")
    counts = Counter[str](row.outcome for row in rows if row.outcome != "unchanged")
    refused = counts.pop("refused", 0)
    counts["sent"] = sum(row.sent for row in rows)
    counts["not sent"] = sum(bool(row.game and row.error) for row in rows)
    done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    passed = f" Passed over {refused:,} that could not be taken in." if refused else ""
    return bold(f"Synced {plural(len(rows) - refused, 'game')}: {done or 'nothing new'}.{passed}")
