"""A database of games: finding and listing them, and sitting down to play."""
