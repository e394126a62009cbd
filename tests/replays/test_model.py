"""A game on disk, against a plain model: each line a list of moves and a place in it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cardlog.engine import InputError, RefusedError, deal, legal_moves, play, safe_moves
from cardlog.replays import Library
from support import paths, rows

START = deal("bakers-two-deck", 1)
few = st.integers(0, 5)


class Playing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.library = Library(Path(self.folder.name, "model.db"))
        self.game = self.library.new("bakers-two-deck", 1)
        self.lines, self.at, self.line = {"main": ()}, {"main": 0}, "main"
        self.is_auto = {(): False}
        self.stored = set()

    def teardown(self):
        self.library.close()
        self.folder.cleanup()

    @property
    def here(self):
        return self.lines[self.line][: self.at[self.line]]

    @rule(pick=few, auto=st.booleans())
    def move(self, pick, auto):
        board = play(START, *self.here)
        if not (choices := list(legal_moves(board))):
            return
        move = choices[pick * 7 % len(choices)]
        moves = [move, *(safe_moves(play(board, move)) if auto else [])]
        old, path = self.lines[self.line], self.here
        for number, step in enumerate(moves):
            path += (step,)
            self.is_auto[path] = number > 0
        kept = self.game.move(move, auto=auto).kept
        forks = old[: len(path)] != path[: len(old)]
        assert bool(kept) == forks
        if forks:
            self.at.setdefault(kept, len(old))
            assert self.lines.setdefault(kept, old)[: len(old)] == old
        if old[: len(path)] != path:
            self.lines[self.line] = path
        self.at[self.line] = len(path)

    def turn_ends(self):
        line = self.lines[self.line]
        manual = [at for at in range(len(line)) if not self.is_auto[line[: at + 1]]]
        return [*manual, len(line)]

    def step(self, call, count, ends):
        if count > len(ends):
            with pytest.raises(RefusedError):
                call(count)
        else:
            call(count)
            self.at[self.line] = ends[count - 1]

    @rule(count=st.integers(1, 3))
    def undo(self, count):
        earlier = [at for at in self.turn_ends() if at < len(self.here)]
        self.step(self.game.undo, count, earlier[::-1])

    @rule(count=st.integers(1, 3))
    def redo(self, count):
        self.step(self.game.redo, count, [at for at in self.turn_ends() if at > len(self.here)])

    def somewhere(self, line, at):
        name = list(self.lines)[line % len(self.lines)]
        return self.game.position(name, at % (len(self.lines[name]) + 1))

    @rule(name=st.sampled_from("abcd"), line=few, at=few)
    def branch(self, name, line, at):
        start = self.somewhere(line, at)
        if name in self.lines:
            with pytest.raises(InputError):
                self.game.branch(name, start)
        else:
            self.game.branch(name, start)
            self.lines[name] = self.lines[start.line][: start.at]
            self.line, self.at[name] = name, start.at

    @rule(line=few, at=few)
    def switch(self, line, at):
        to = self.game.switch(self.somewhere(line, at))
        self.line, self.at[to.line] = to.line, to.at

    @rule()
    def reopen(self):
        self.library.close()
        self.game = self.library.game()

    @invariant()
    def agrees_with_the_model(self):
        assert (self.game.position().line, self.game.board) == (self.line, play(START, *self.here))
        [listed] = self.library.games()
        assert (listed.moves, listed.events) == (len(self.here), len(self.game.events))
        assert {line.name: line.at for line in self.game.lines()} == self.at
        for name, moves in self.lines.items():
            tip = self.game.position(name, len(moves))
            assert (tip.length, tuple(tip.moves), tip.board) == (
                len(moves),
                moves,
                play(START, *moves),
            )

    @invariant()
    def nothing_is_lost_or_changed(self):
        assert paths(self.game) == set(self.is_auto)
        now = set(rows(self.library.path))
        assert self.stored <= now
        self.stored = now


TestPlaying = Playing.TestCase
TestPlaying.settings = settings(max_examples=40, stateful_step_count=40)
