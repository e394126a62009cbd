"""What the tests share: the reference cases, boards written in a line, and ways to play."""

import csv
import io
import json
import sqlite3
import sys
from collections import Counter
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
from hypothesis import strategies as st

from cardlog import cli, engine, events, replays
from cardlog.cli.app import COMMANDS, load_command
from cardlog.engine import VARIANTS, Board, Card, InputError, RefusedError, deal, legal_moves, play
from cardlog.events.chain.codec import encode
from cardlog.events.chain.file_log import FileLog

TESTS = Path(__file__).parent
ROOT = TESTS.parent
PACKAGES = (engine, events, replays, cli)
CARDLOG = [sys.executable, "-m", "cardlog.cli"]


def cases(name):
    return [json.loads(row) for row in (TESTS / "cases" / name).read_text().splitlines()]


WINS = cases("wins.jsonl")


def win(variant):
    """A deal number of this variant, and the moves that win it."""
    row = next(row for row in WINS if row["variant"] == variant)
    return row["deal"], row["moves"].split()


def board_from_json(row):
    return Board(
        attrs.evolve(VARIANTS[row["variant"]].rules, cells=len(row["cells"])),
        tuple(tuple(map(Card, pile)) for pile in row["piles"]),
        tuple(card and Card(card) for card in row["cells"]),
        tuple(tuple(row["foundations"][suit]) for suit in "CDHS"),
    )


def layout(variant, piles, cells="- - - -", **home):
    """A partial board: `piles` split by `|`, `-` for an empty cell, heights such as `H=(3, 0)`."""
    stacks = [tuple(map(Card, pile.split())) for pile in piles.split("|")]
    held = tuple(None if word == "-" else Card(word) for word in cells.split())
    rules = attrs.evolve(VARIANTS[variant].rules, piles=len(stacks), cells=len(held))
    foundations = tuple(home.get(suit, (0,) * rules.decks) for suit in "CDHS")
    return Board(rules, tuple(stacks), held, foundations)


@st.composite
def boards(draw):
    """Positions that play reaches: some way along a win, then a few moves astray."""
    row = draw(st.sampled_from(WINS))
    moves = row["moves"].split()
    board = play(deal(row["variant"], row["deal"]), *moves[: draw(st.integers(0, len(moves)))])
    for _ in range(draw(st.integers(0, 6))):
        if choices := list(legal_moves(board)):
            board = play(board, draw(st.sampled_from(choices)))
    return board


@attrs.frozen
class Ran:
    """A command line, and what came of it."""

    line: str
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(row) for row in self.out.splitlines()]

    def __str__(self):
        err = "".join(f"! {row}\n" for row in self.err.splitlines())
        status = f"[exit {self.status}]\n" if self.status else ""
        return f"$ cardlog {self.line}\n{self.out}{err}{status}"


@cache
def command_line():
    """Each command, as Typer sees it, by name."""
    return {name: load_command(name) for name in COMMANDS}


def game_of(happenings):
    """A read-only game of these events, unjudged."""
    return replays.Game(FileLog.of(happenings))


def page_of(position):
    return replays.export(position, "html")


def session(cli, *lines):
    """What a person would see, with `!` before each line of standard error."""
    return "\n".join(str(cli(line)) for line in lines)


def rows(path):
    """Every row of a database's events table."""
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT * FROM events ORDER BY game, seq").fetchall()


def tamper(path, sql, *parameters):
    """Change a database as a careless editor would, triggers notwithstanding."""
    with closing(sqlite3.connect(path)) as db, db:
        for trigger in ("no_update", "no_delete", "next_seq_only"):
            db.execute(f"DROP TRIGGER IF EXISTS events_{trigger}")
        db.execute(sql, parameters)


def forge(happenings, game="0123456789abcdef", times=None):
    """A .cardlog of any events, with good hashes, made from docs/log.md rather than our writer."""
    digest, lines = sha256(game.encode()).digest(), []
    for seq, (tag, body) in enumerate(map(encode, happenings), 1):
        time = times[seq - 1] if times else 0
        digest = sha256(digest + f"{time} {tag} {body}".encode()).digest()
        lines.append(
            {"seq": seq, "time": time, "type": tag, "body": json.loads(body), "hash": digest.hex()}
        )
    seal = sha256(digest + f"1 {game} {len(lines)} forged".encode()).hexdigest()
    header = {"cardlog": 1, "game": game, "name": "forged", "events": len(lines), "seal": seal}
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in (header, *lines))


def send(game, library, format="log", **settings):
    """Export a game or a position, and import it elsewhere."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "sent")
        file.write_bytes(replays.export(game, format).encode())
        [imported] = replays.import_games(library, file, **settings)
    return imported


def contents(game, times=False):
    """What all copies of a game must agree on: its lines, notes, marks and people."""

    def spelt(line, at):
        return " ".join(move.source + move.target for move in game.position(line.name, at).moves)

    def played(line):
        end = game.position(line.name, line.length)
        return tuple((step.by, step.help) for step in end.steps())

    lines = game.lines()
    rows = csv.DictReader(io.StringIO(replays.export(game, "csv"))) if times else ()
    ids = {line.name: line.id for line in lines}
    return (
        Counter(
            (line.by, line.solver, line.id, line.label, spelt(line, line.length), played(line))
            for line in lines
        ),
        Counter(
            (note.by, note.time, spelt(line, note.at), note.id, note.text)
            for line in lines
            for note in line.comments
        ),
        Counter(
            (claim.by, claim.first, spelt(line, claim.last), claim.mark)
            for line in lines
            for claim in line.claims
        ),
        Counter((one.by, spelt(line, one.at), one.glyph) for line in lines for one in line.glyphs),
        game.players,
        {(ids[row["line"]], row["at"], row["time"]) for row in rows},
    )


def paths(game):
    """Every position that a game holds, as the moves that lead to it."""
    lines = [tuple(game.position(line.name, line.length).moves) for line in game.lines()]
    return {moves[:at] for moves in lines for at in range(len(moves) + 1)}


def notes(game):
    """Every note of a game, with the moves that lead to it."""
    return {
        (tuple(game.position(line.name, at).moves), text)
        for line in game.lines()
        for at, text in line.notes
    }


steps = st.lists(
    st.tuples(
        st.sampled_from(
            ["move"] * 4 + ["auto", "undo", "redo", "branch", "switch", "note", "rename"]
        ),
        st.integers(0, 3),
    ),
    max_size=25,
)


def wander(game, script):
    """Do what a list of `steps` says, as far as each is possible."""
    for action, pick in script:
        moves, lines = list(legal_moves(game.board)), game.lines()
        line = lines[pick % len(lines)]
        with suppress(InputError, RefusedError):
            match action:
                case "move" | "auto" if moves:
                    game.move(moves[pick * 3 % len(moves)], auto=action == "auto")
                case "undo" | "redo":
                    getattr(game, action)(pick % 2 + 1)
                case "branch":
                    game.branch(f"idea{pick}")
                case "switch":
                    game.switch(game.position(line.name, min(pick, line.length)))
                case "note":
                    game.note(f'note "{pick}"\n\u2028é')
                case "rename":
                    game.rename_line(line.name, f"new{pick}")
