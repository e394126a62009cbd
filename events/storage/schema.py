"""The database's tables, and the migrations that make them."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x434C4F47  # "CLOG"
FORMAT_VERSION = 2

migrations = Migrations("cardlog")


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
    """No row changes. The number keeps release 1 away from events that it cannot read."""
    db.execute("PRAGMA user_version = 2")
