"""The kernel in plain Python, for an installation that had no compiler."""
