"""Every format in the registry is tried on the project's own files, so a new one needs a sample."""

import pytest

from cardlog.replays import bundled_games, export
from cardlog.replays.formats import formats, writers
from cardlog.replays.formats.reading.pipeline import audit_record, find_records
from cardlog.replays.read_options import ReadOptions
from cardlog.replays.sharing.exports import export_to
from support import TESTS

NOTATIONS, SAVES = TESTS / "cases" / "notations", TESTS / "cases" / "saves"

MISREAD = TESTS / "cases" / "misread"

# A file or a text, the options that it needs, its variant, and whether it is a win.
SAMPLES = {
    "log": (TESTS / "fixtures" / "format-1-ours.cardlog", {}, "doublet-cell", False),
    "html": (TESTS / "fixtures" / "format-1.html", {}, "bakers-two-deck", False),
    "reply": ("Game: 0123456789abcdef\nLine: idea\nDeal: 1\n\n1a 1b\n", {}, "freecell", False),
    "json": ('{"variant": "seahaven", "deal": 1, "moves": ["1a"]}', {}, "seahaven", False),
    "text": (bundled_games()["doublet-cell-win"], {}, "doublet-cell", True),
    "pysolfc": (SAVES / "pysol-bakers-ms24-won.pso", {}, "bakers-game", True),
    "kpatience": (SAVES / "kpat-seahaven-1-redo.kpat", {}, "seahaven", False),
    "fc-solve": (NOTATIONS / "bakers-game.sam.txt", {}, "bakers-game", True),
    "hart": (NOTATIONS / "hart.txt", {}, "freecell", True),
    "series": (MISREAD / "dbm-solver.txt", {}, "freecell", False),
    "sukegawa-hoki": (MISREAD / "numbers-first.txt", {}, "freecell", True),
    "by-card": (NOTATIONS / "patsolve.txt", {"deal": 30}, "freecell", True),
    "solvitaire": (NOTATIONS / "solvitaire-numbers.json", {}, "freecell", False),
    "standard": ("#1 north\n1a 1b 2c\n", {}, "freecell", False),
    "board": (NOTATIONS / "suit-first.board", {}, "freecell", False),
    "piles": (NOTATIONS / "grid.expected.board", {"format": "piles"}, "freecell", False),
    "rows": (NOTATIONS / "grid.board", {"format": "rows"}, "freecell", False),
    "macroxue": ("1:8r87\n", {}, "freecell", False),
    "moves": ("1a 1b\n", {"deal": 1}, "freecell", False),
}


@pytest.mark.parametrize("name", formats())
def test_each_reader_reads_its_sample(save, name):
    sample, given, variant, won = SAMPLES[name]
    options = ReadOptions(**given)
    [record] = find_records(save(sample) if isinstance(sample, str) else sample, options)
    report = audit_record(record, options)
    assert (record.format, report.verdict, report.variant) == (name, "legal", variant)
    assert (report.status == "won") == won


@pytest.mark.parametrize("name", writers())
def test_each_writer_writes_a_file_that_is_read_back_or_refused_by_name(
    library, tmp_path, audit, name
):
    position = library.new("freecell", 1).move("1a 1b").position
    file = tmp_path / "out"
    assert export_to(position, file, name) == 1
    if not (writers()[name].binary or name == "markdown"):
        assert file.read_bytes() == export(position, name).encode()
    report = audit(file.read_bytes())
    if name in formats():
        assert (report.format, report.game().board) == (name, position.board)
    else:
        assert name in report.fault.message.lower()
