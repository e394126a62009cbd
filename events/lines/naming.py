"""How a line's name in this copy is made from its label, and how a new line gets its id."""

import re
from collections.abc import Container, Mapping
from itertools import count

from ..limits import MAX_NAME
from ..names import MAIN, UNUSABLE_IN_NAME, id_on, suffixed
from ..people import Signature, name_in
from ..state import LineKey, State


def free_line_name(name: str, taken: Container[str]) -> str:
    """Return `name` if it is free, else the first of `name-2`, `name-3`, ... that is."""
    if name not in taken:
        return name
    return next(new for n in count(2) if (new := suffixed(name, n)) not in taken)


def name_by_author(label: str, author: Signature, owners: Mapping[str, Signature]) -> str:
    """Return `label` if it is free; `label (author)` if it is another's; or add a suffix."""
    if label in owners and owners[label] != author:
        label = with_author(label, author)
    return free_line_name(label, owners)


def with_author(label: str, author: Signature) -> str:
    tag = _author_tag(author)
    return label.removesuffix(tag)[: MAX_NAME - len(tag)] + tag


def without_author(name: str, author: Signature) -> str:
    """Return the label in a name such as `main (south)-2`."""
    return name.replace(_author_tag(author), "")


def _author_tag(author: Signature) -> str:
    name = name_in(author)
    return f" ({UNUSABLE_IN_NAME.sub('_', name)[: MAX_NAME // 2]})" if name else ""


def is_automatic(label: str) -> bool:
    """Whether cardlog made this label up, so that it holds nobody's words."""
    return bool(re.fullmatch(f"{MAIN}(-[0-9]+)*", label))


def new_line_id(state: State, node: int, name: str, solver: bool = False) -> str:
    """Make an id that none of the writer's lines has had."""
    owner, board = state.writer._replace(solver=solver), state.board_at(node)
    ids = (id_on(board, seq, owner.signature, name) for seq in count(state.seq))
    return next(id for id in ids if LineKey(owner, id) not in state.labels)
