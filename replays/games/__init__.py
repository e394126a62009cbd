"""One game: its positions and lines, playing it back, comparing it and changing it."""
