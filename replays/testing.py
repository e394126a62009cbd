"""Snapshot tests of games. It needs the extra `snapshots`, so no other module imports it."""

from collections.abc import Iterator
from typing import Any

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from .formats.native.transcript import transcript
from .games.game import Game, Position
from .snapshots import first_difference

__all__ = ["ReplaySnapshot"]


class ReplaySnapshot(SingleFileSnapshotExtension):
    """Keeps a game's transcript in a file: `assert game == snapshot.use_extension(ReplaySnapshot)`.

    A position stands for its line up to there. A failure shows the first move that differs, with
    both boards.
    """

    file_extension = "transcript"
    _write_mode = WriteMode.TEXT

    def serialize(self, data: object, **_: Any) -> str:
        if not isinstance(data, Game | Position):
            raise TypeError(
                f"ReplaySnapshot takes a Game or a Position, not a {type(data).__name__}."
                " Use read_game to get the game in a file."
            )
        return "".join(transcript(data) if isinstance(data, Game) else transcript(data.game, data))

    def diff_lines(self, serialized_data: str | bytes, snapshot_data: str | bytes) -> Iterator[str]:
        report = list(first_difference(str(snapshot_data), str(serialized_data)))
        # By default pytest cuts an explanation to 8 lines, but shows all that was printed.
        print("\n".join(report))
        return iter(report)
