"""Putting questions to the solver, against the clock."""
