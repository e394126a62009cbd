"""A player who uses every command at random, for the tests that copies agree."""

from collections import Counter
from contextlib import suppress

import attrs

from cardlog.engine import InputError, RefusedError, legal_moves
from cardlog.replays import review

CHANGES = (
    ["move"] * 9
    + ["undo"] * 3
    + ["switch", "note", "edit"] * 2
    + ["redo", "branch", "rename", "delete", "graft", "add", "resign"]
    + ["hint", "verdicts", "shown", "solver", "review", "glyph", "promote", "discard", "restore"]
)


@attrs.define
class Diary:
    """What one player has done, noted from their calls and never from a game's state."""

    done: Counter = attrs.Factory(Counter)
    # The moves that lead to each position that they played the last move to.
    played: set = attrs.Factory(set)
    # Each note's text, with the moves that lead to it.
    typed: dict = attrs.Factory(dict)
    withdrawn: set = attrs.Factory(set)

    def moved(self, moves, count):
        self.played.update(
            tuple(moves[:at]) for at in range(len(moves) - count + 1, len(moves) + 1)
        )


def change(chance, game, diary, hides=False):
    """Do something at random. With `hides`, that may be to delete another's line."""
    action, before = chance.choice(CHANGES), game.state.seq
    with suppress(InputError, RefusedError):
        _do(action, chance, game, diary, hides)
    diary.done[action] += game.state.seq > before


def _do(action, chance, game, diary, hides):
    # Few choices, so that copies often play the same moves; and in an ending, the best.
    moves, line = list(legal_moves(game.board)), chance.choice(game.lines())
    moves = sorted(moves, key=lambda move: move.target != "h")[:9:3]
    notes = [(note, each.name) for each in game.lines() for note in each.comments]
    words = f"{action} {chance.random()}"
    match action:
        case "move" if moves:
            played = game.move(chance.choice(moves), auto=chance.random() < 0.2)
            diary.moved(played.position.moves, played.count)
        case "undo":
            game.undo(chance.randint(1, 2))
        case "redo":
            game.redo()
        case "switch":
            game.switch(game.position(line.name, chance.randint(0, line.length)))
        case "branch":
            game.branch(chance.choice(["idea", "try", "try-2", words]))
        case "rename":
            game.rename_line(line.name, chance.choice(["idea", "best", "main", words]))
        case "note":
            game.note(words)
            diary.typed[words] = tuple(game.position().moves)
        case "edit" if notes:
            note, name = chance.choice(notes)
            game.edit_note(note.id, words)
            diary.typed[words] = tuple(game.position(name, note.at).moves)
            diary.withdrawn.add(note.text)
        case "delete" if notes:
            game.delete_note((note := chance.choice(notes)[0]).id)
            diary.withdrawn.add(note.text)
        case "glyph":
            game.set_glyph(chance.choice([None, "!", "??"]))
        case "promote":
            game.promote_line(line.name)
        # To delete another's line is to differ from other copies on purpose.
        case "discard" if line.yours or hides:
            game.delete_line(line.name)
        case "restore" if deleted := game.deleted_lines():
            game.restore_line(chance.choice(deleted).id)
        case "graft":
            played = game.graft(game.position(line.name, line.length))
            diary.moved(played.position.moves, played.count)
        case "add" if moves:
            game.add_line("aside", moves[:1])
            diary.moved([*game.position().moves, moves[0]], 1)
        case "resign" if chance.random() < 0.3:
            game.resign()
        case "hint" if moves:
            game.take_hint(moves[0])
        case "verdicts":
            game.take_verdicts()
        case "shown" if moves:
            game.take_line(moves[-1:])
        case "solver" if moves:
            game.add_line("solution", moves[-1:], solver=True)
        case "review" if game.start.variant == "doublet-cell" and chance.random() < 0.3:
            review(game.position()).save()


def every_position(game):
    """Each is on a line, though that may be a deleted one."""
    state, tree = game.state, game.state.tree
    tips = [*(line.tip for line in state.lines.values()), *(end.tip for end in state.out_of_view)]
    return {tuple(tree.moves(node)) for tip in tips for node in tree.path(tip)}
