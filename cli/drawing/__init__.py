"""Boards, lines and comparisons as lines of styled text."""
