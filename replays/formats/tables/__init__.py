"""Moves as rows, for spreadsheets and SQL."""
