"""A log as it is written down: events as JSON, in a hash chain. It needs no database."""
