"""Competitions: holding entries to the conditions, and ranking their players."""
