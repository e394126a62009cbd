"""The names of `replays` and `replays.front` load on first use, but look like any others."""

import subprocess
import sys

import pytest

from cardlog import replays
from cardlog.replays import front


def test_dir_lists_the_public_names_without_loading_them():
    code = "import sys, cardlog.replays as r; print(*dir(r), *sys.modules)"
    words = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {"Library", "audit", "export", "solve", *replays.__all__} <= words
    assert "cardlog.engine.solver" not in words


@pytest.mark.parametrize("module", [replays, front])
def test_every_listed_name_loads_and_no_other(module):
    assert [name for name in dir(module) if not hasattr(module, name)] == []
    with pytest.raises(AttributeError, match=f"'{module.__name__}' has no attribute 'exprot'"):
        module.exprot  # noqa: B018
