"""Choosing an export's format, and checking that it suits the file's name and what is exported."""

from mimetypes import MimeTypes
from pathlib import Path

from ...engine import Board, InputError
from ...engine.errors import leave_out
from ...engine.wording import near_miss, quote
from ..formats import writers
from ..formats.writing import Writer

DEFAULT_FORMAT = "log"
# Extensions that promise no particular format, whatever a table of media types says.
_NEUTRAL = {".bin", ".dat", ".jsonl", ".log", ".out"}
# Well-known extensions that the table of some Python versions lacks.
_ALSO_KNOWN = {
    *(".7z", ".docx", ".kpat", ".ods", ".odt", ".parquet", ".pgn", ".pptx", ".pso", ".rar"),
    *(".toml", ".xlsx", ".yaml", ".yml"),
}


def choose_format(name: str | None, path: Path | None = None) -> str:
    """The format asked for, or else the one for the path's extension, or else the default.

    Raises `InputError` if the extension would tell people that the file is something else.
    """
    known, extension = writers(), path.suffix.lower() if path else ""
    formats = f"The formats are {', '.join(known)}."
    if name is not None and name.lower() not in known:
        hint = f"{near_miss(name, known) or ''} {formats}"
        raise InputError(f"cannot export as {quote(name)}", hint.lstrip())
    implied = next((each for each in known if extension in known[each].extensions), None)
    format = name.lower() if name else implied or DEFAULT_FORMAT
    writer = known[format]
    if extension in writer.extensions or (extension == ".txt" and not writer.binary):
        return format
    if implied or _is_known(extension):
        if name is None:
            usable = ", ".join(each.extensions[0] for each in known.values() if each.extensions)
            raise InputError(f"cardlog does not write {extension} files", f"It writes {usable}.")
        raise InputError(
            f"{path} would not be a {extension} file: format {format} is another kind",
            f"End its name in {next(iter(writer.extensions), '.txt')}.",
        )
    return format


def writer_for(what: object, format: str, start: int | None) -> Writer:
    """The format's writer. Raises `InputError` if it cannot write this."""
    writer = writers()[format]
    if start is not None and not writer.animated:
        raise InputError(
            f"format {format} cannot begin at a later move", "Only a gif can.", leave_out("start")
        )
    if isinstance(what, Board) and not writer.picture:
        pictures = " or ".join(name for name, other in writers().items() if other.picture)
        raise InputError(f"format {format} needs a game", f"A bare board can be {pictures}.")
    return writer


def _is_known(extension: str) -> bool:
    # A new MimeTypes has only Python's own table, and none of this machine's additions.
    table = MimeTypes()
    known = {*table.types_map[False], *table.types_map[True], *table.suffix_map}
    return extension in {*known, *table.encodings_map, *_ALSO_KNOWN} - _NEUTRAL
