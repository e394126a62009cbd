"""The commands, a few related ones to a module. Each shows what a library call gives.

`cli/app.py` lists each with its module, which is imported only when one of its commands is called.
"""
