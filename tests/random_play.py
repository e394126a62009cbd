"""A player who uses every command at random, for the tests that copies agree."""

from contextlib import suppress

from cardlog.engine import InputError, RefusedError, legal_moves
from cardlog.replays import review

CHANGES = (
    ["move"] * 9
    + ["undo"] * 3
    + ["switch", "note"] * 2
    + ["redo", "branch", "rename", "edit", "delete", "graft", "add", "resign"]
    + ["hint", "verdicts", "shown", "solver", "review", "glyph", "promote", "discard", "restore"]
)


def change(chance, game, withdrawn):
    """Do something at random. Text that is replaced or deleted goes into `withdrawn`."""
    # Few choices, so that copies often play the same moves.
    moves, line = list(legal_moves(game.board))[:9:3], chance.choice(game.lines())
    notes = [note for each in game.lines() for note in each.comments]
    with suppress(InputError, RefusedError):
        match chance.choice(CHANGES):
            case "move" if moves:
                game.move(chance.choice(moves), auto=chance.random() < 0.2)
            case "undo":
                game.undo(chance.randint(1, 2))
            case "redo":
                game.redo()
            case "switch":
                game.switch(game.position(line.name, chance.randint(0, line.length)))
            case "branch":
                game.branch(chance.choice(["idea", "try", "try-2"]))
            case "rename":
                game.rename_line(line.name, chance.choice(["idea", "best", "main"]))
            case "note":
                game.note(f"note {chance.random()}")
            case "edit" if notes:
                game.edit_note((note := chance.choice(notes)).id, f"edit {chance.random()}")
                withdrawn.add(note.text)
            case "delete" if notes:
                game.delete_note((note := chance.choice(notes)).id)
                withdrawn.add(note.text)
            case "glyph":
                game.set_glyph(chance.choice([None, "!", "??"]))
            case "promote":
                game.promote_line(line.name)
            # To delete another's line is to differ from other copies on purpose.
            case "discard" if line.yours:
                game.delete_line(line.name)
            case "restore" if deleted := game.deleted_lines():
                game.restore_line(chance.choice(deleted).id)
            case "graft":
                game.graft(game.position(line.name, line.length))
            case "add" if moves:
                game.add_line("aside", moves[:1])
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
