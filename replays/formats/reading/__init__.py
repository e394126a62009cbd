"""The way from a file's bytes to a report on each of its games."""
