"""Keeping events: as JSON, in a hash chain, in SQLite. `repository` ties these together."""
