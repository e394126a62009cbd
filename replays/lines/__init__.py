"""Reading a game's lines: stepping along them, outlining, comparing and grafting them."""
