import itertools
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from cardlog.replays import Library
from support import send


@pytest.fixture
def club(monkeypatch):
    """Makes a library for each name, all with a copy of the first one's game."""
    clock = itertools.count(1_800_000_000)
    monkeypatch.setattr(
        "cardlog.events.storage.repository.time", SimpleNamespace(time=clock.__next__)
    )
    with ExitStack() as stack:

        def found(*names, variant="freecell", deal=1, board=None):
            copies = [stack.enter_context(Library(":memory:", player=name)) for name in names]
            game = copies[0].new(variant, deal, board=board)
            for copy in copies[1:]:
                send(game, copy)
            return copies

        yield found
