"""The games that come with cardlog."""

from pathlib import Path


def bundled_games() -> dict[str, Path]:
    """The path of each bundled text record, by a name such as `doublet-cell-win`."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("examples").glob("*.txt"))}
