"""The database's format: telling which a file has, and the migrations that lead to the newest.

There is one migration for each format, in order.
"""

import sqlite3
from pathlib import Path

from sqlite_utils import Database, Migrations

from ..chain.hash_chain import UNKNOWN_TIME, genesis, new_id, seal
from ..errors import DatabaseError
from ..types import Introduced
from .failures import failure

APPLICATION_ID = 0x434C4F47  # "CLOG"
FORMAT_VERSION = 4
# The chain that says who plays. The hyphen keeps it from being any game's id.
PLAYER_CHAIN = "shelf-player"

migrations = Migrations("cardlog")


def format_of(sqlite: sqlite3.Connection, path: Path | None) -> int:
    """Return the format; 0 if empty. Raises `DatabaseError` for a foreign or a newer database."""
    application, version, tables = sqlite.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise failure(path, "NOTADB")
    if version > FORMAT_VERSION:
        raise DatabaseError(
            f"{path} is in format {version}, from a newer cardlog;"
            f" this one reads format {FORMAT_VERSION}",
            "Upgrade cardlog; the file was left alone.",
        )
    return int(version)


def migrate(db: Database, path: Path | None) -> None:
    """Bring a database to the newest format. The caller holds the write lock."""
    version = format_of(db.conn, path)
    # Mending a file discards its record of migrations, but the format says which it has had.
    if not migrations.applied(db):
        migrations.ensure_migrations_table(db)
        db.table(migrations.migrations_table).insert_all(
            {"migration_set": migrations.name, "name": one.name, "applied_at": ""}
            for one in migrations.pending(db)[:version]
        )
    migrations.apply(db)


# Plain SQL, because sqlite-utils' `transform` would drop the triggers.
@migrations(name="1-events")
def _create_events(db: Database) -> None:
    db.execute(
        """CREATE TABLE events (
    game TEXT NOT NULL,
    seq INTEGER NOT NULL,
    time INTEGER NOT NULL,
    type TEXT NOT NULL,
    body TEXT NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (game, seq)
) WITHOUT ROWID"""
    )
    for change in ("update", "delete"):
        db.execute(
            f"""CREATE TRIGGER events_no_{change} BEFORE {change.upper()} ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END"""
        )
    # This also stops INSERT OR REPLACE, which would slip past the delete trigger.
    db.execute(
        """CREATE TRIGGER events_next_seq_only BEFORE INSERT ON events
WHEN NEW.seq IS NOT 1 + coalesce((SELECT max(seq) FROM events WHERE game = NEW.game), 0)
BEGIN SELECT RAISE(FAIL, 'events are append-only: seq must be the next one'); END"""
    )
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute("PRAGMA user_version = 1")


@migrations(name="2-people")
def _admit_people(db: Database) -> None:
    """No row changes. The new number makes release 1 refuse a file that it would misread."""
    db.execute("PRAGMA user_version = 2")


@migrations(name="3-facts")
def _admit_facts(db: Database) -> None:
    """Again no row changes: there are new kinds of event, and `upcast` reads the old ones."""
    db.execute("PRAGMA user_version = 3")


@migrations(name="4-signatures")
def _admit_signatures(db: Database) -> None:
    """A new database draws its id. An old one derives it, so that its backups have the same."""
    if not db.execute("SELECT 1 FROM events LIMIT 1").fetchone():
        [entry] = seal(genesis(PLAYER_CHAIN), [Introduced(None, database=new_id())], UNKNOWN_TIME)
        db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", [PLAYER_CHAIN, *entry])
    # So that the next sync reads its own files again, and takes out what must not be in them.
    db.execute("DROP TABLE IF EXISTS seen_files")
    db.execute("PRAGMA user_version = 4")
