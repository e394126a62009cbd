"""The commands, a few related ones to a module. Each shows what a library call gives.

Several are loaded at each start, so they leave the solver and the formats to load when called.
"""
