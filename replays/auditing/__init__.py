"""Judging a record again: its moves, its labels and its hash chain."""
