"""Positions, written out card by card."""
