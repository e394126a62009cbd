"""Lines: the named ways through a game's tree of moves, as branches are in git.

A line only ever gains moves, and only its owner adds them. Its concepts, with their records in
`state.py`:

key       Its owner and a fixed id (`LineKey`). Every copy knows the line by this.
end       A key and a tip (`LineEnd`). If two copies carry one key on in different ways, it has two
          ends, and each is shown as a line.
label     What its owner calls it (`Labels`). The highest version given on the way to its tip holds,
          and a label that was replaced leaves a tombstone.
name      What this copy calls it: its label, made unique as in `main (south)`. Names never travel.
identity  The id and label that users see (`Identity`), worked out alike in every copy.
fork      To leave your own line before its tip. The old key keeps the old moves, under a new name.
spare     An end that is shown only while no other line holds its moves: one that a fork let go,
          or one from a record, whose id is provisional.
deleted   Out of view in every copy (`Deletion`, last-writer-wins). If it is another person's line,
          it is only hidden, in this copy.

`ends`, `identity` and `naming` answer questions about a state. `playing` and `editing` choose
events, for `decide`; `apply` applies them, for `evolve`. After a merge, a deletion or a restoring,
`reconcile` makes the lines that are shown agree with the facts.
"""

from .ends import ends_of, line_ends, tips_by_key
from .identity import deleted_lines, identities, labels_in_view, line_named
from .naming import is_automatic

__all__ = [
    "deleted_lines",
    "ends_of",
    "identities",
    "is_automatic",
    "labels_in_view",
    "line_ends",
    "line_named",
    "tips_by_key",
]
