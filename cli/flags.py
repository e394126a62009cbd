"""The library's messages name its arguments; people at a command line need the flags instead."""

import re

_FLAGS = {
    "path": "--db",
    "overwrite": "--force",
    "start": "--from",
    "house_rules": "--rule",
    **{name: f"--{name}" for name in ("board", "cells", "deal", "format", "into", "jobs", "name")},
    **{name: f"--{name}" for name in ("reading", "variant")},
}
_ARGUMENT = re.compile(rf"`({'|'.join(_FLAGS)})=([^`]*)`")
_CALLS = (
    (re.compile(r"`export_all\(salvage=True\)`"), "`cardlog export --all --salvage`"),
    (re.compile(r"`export_to\(what, path\)`"), "-o FILE"),
    (re.compile(r"`salvage\(([^`]*)\)`"), r"`cardlog export \1 --salvage`"),
    (re.compile(r"`export\(([^`]*?),?( ?)format=(\w+)\)`"), r"`cardlog export \1\2--format \3`"),
)


def with_flags(message: str) -> str:
    """Turn `deal=N`, in its backticks, into --deal N."""
    for call, command in _CALLS:
        message = call.sub(command, message)
    return _ARGUMENT.sub(lambda found: f"{_FLAGS[found[1]]} {found[2]}".rstrip(), message)
