"""A variant is one row, and a format is one file: in a copy of the source, nothing else changes."""

import json
import shutil
import subprocess
import sys

import pytest

from support import ROOT

ROW = """_ROWS = (
    Variant(
        name="six-piles",
        title="Six Piles",
        rules=Rules(
            decks=1,
            piles=6,
            cells=9,
            build=Build.NEVER,
            empty_pile=EmptyPile.FROM_CELL,
            cell_to_cell=False,
        ),
        dealt_cells=(0,),
    ),
"""

FILE = '''"""A FreeCell game on one line: `oneline 1 1a 1b`."""

from ..format import Format
from ..writing import Output, Writer
from ..written import WrittenGame


def parse(rows, options):
    _, deal, *moves = rows[0][1].split()
    return WrittenGame(deal=int(deal), moves=moves)


def write(request):
    position = request.position
    moves = [step.notation for step in position.steps(1)]
    return Output(f"oneline {position.game.start.deal} {' '.join(moves)}")


FORMAT = Format(
    name="oneline",
    order=25,
    recognises=lambda head: head[0].startswith("oneline "),
    parse=parse,
    writer=Writer(write=write, extensions=(".one",)),
)
'''


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "cardlog"
    for layer in ("engine", "events", "replays", "cli"):
        shutil.copytree(ROOT / layer, copy / layer)
    shutil.copy(ROOT / "__init__.py", copy)
    return copy


def run(source, line):
    command = [sys.executable, "-m", "cardlog.cli", *line.split()]
    ran = subprocess.run(command, cwd=source.parent, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout.splitlines()[-1]) if "--json" in line else ran.stdout


def test_a_variant_is_one_row(source):
    rows = source / "engine" / "variants.py"
    rows.write_text(rows.read_text().replace("_ROWS = (\n", ROW))
    assert "six-piles" in run(source, "rules")
    board = run(source, "new six-piles --winnable --json")
    assert (len(board["piles"]), sum(map(bool, board["cells"]))) == (6, 1)
    assert run(source, "solve --save --json")["verdict"] == "winnable"
    run(source, "export :solution -o won.txt")
    report = run(source, "audit won.txt --json")
    assert (report["variant"], report["status"]) == ("six-piles", "won")


def test_a_format_is_one_file(source):
    (source / "replays" / "formats" / "solvers" / "oneline.py").write_text(FILE)
    (source.parent / "sent").write_text("oneline 1 1a 1b")
    assert run(source, "import sent --json")["format"] == "oneline"
    run(source, "move 2c")
    assert run(source, "export -o mine.one --json")["format"] == "oneline"
    assert (source.parent / "mine.one").read_text() == "oneline 1 1a 1b 2c"
    assert [run(source, f"{job} --help").count("oneline") for job in ("export", "import")] == [1, 1]
