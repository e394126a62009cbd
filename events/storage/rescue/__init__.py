"""Finding damage in a database's file, mending it, and reading what it has spared."""
