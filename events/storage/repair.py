"""Finding damage in a file, and getting rid of any that is not in its events."""

import sqlite3
from contextlib import suppress

from sqlite_utils import Database

from .schema import migrations


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def first_fault(sqlite: sqlite3.Connection) -> str | None:
    """What is wrong with the file's structure, if anything. Reads every page."""
    try:
        [[found]] = sqlite.execute("PRAGMA integrity_check(1)").fetchall()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        found = str(error)
    return None if found == "ok" else str(found)


def page_image(sqlite: sqlite3.Connection) -> bytes:
    """Every page, sound or not; or nothing, if this SQLite is too old or the file too large.

    Not read from the file itself: closing that would drop all of this process's locks on it.
    """
    with suppress(AttributeError, MemoryError, sqlite3.Error):
        return sqlite.serialize()
    return b""


def discard_all_but_events(sqlite: sqlite3.Connection) -> None:
    """Forget the tables that can be made again. `DROP` would have to read their pages."""
    sqlite.execute("BEGIN IMMEDIATE")
    [[cookie]] = sqlite.execute("PRAGMA schema_version").fetchall()
    sqlite.execute("PRAGMA writable_schema = ON")
    sqlite.execute(
        "DELETE FROM sqlite_master WHERE tbl_name IN ('games', ?)", [migrations.migrations_table]
    )
    sqlite.execute(f"PRAGMA schema_version = {cookie + 1}")
    sqlite.commit()


def compact(sqlite: sqlite3.Connection) -> None:
    """Copy the tables to fresh pages, leaving damaged ones that nothing uses behind."""
    try:
        sqlite.execute("VACUUM")
    except sqlite3.DatabaseError as error:
        # Then events are damaged too, which their games report.
        if not is_damage(error):
            raise


def restore_migrations(db: Database, version: int) -> None:
    """Record again the migrations that a file of this format has had, one for each version."""
    if not migrations.applied(db):
        migrations.ensure_migrations_table(db)
        db.table(migrations.migrations_table).insert_all(
            {"migration_set": migrations.name, "name": one.name, "applied_at": ""}
            for one in migrations.pending(db)[:version]
        )
