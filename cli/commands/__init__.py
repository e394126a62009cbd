"""The commands, a few related ones to a module. `cli.app` lists them."""
