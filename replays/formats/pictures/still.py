"""One position, as SVG or PNG."""

from collections.abc import Iterable, Iterator

import attrs

from ....engine import Board
from ...games.game import Position
from ..writing import Contents, Output, WriteRequest
from . import lettering
from .scene import WIDTH, Scene, document, felt, note_texts, render, subtitle


def svg(what: Position | Board, *, notes: bool = True) -> str:
    if isinstance(what, Board):
        title = f"A solitaire board with {what.cards_home} cards home"
    else:
        title = "\n".join([subtitle(what), *note_texts(what)])
    scene = Scene.of(what, notes=notes)
    return document([felt(scene.height), *scene.pieces(scene.height)], WIDTH, scene.height, title)


def write_svg(request: WriteRequest) -> Output:
    if isinstance(request.what, Board):
        return Output(svg(request.what))
    position = request.position
    return Output(svg(position), Contents.of(0, position.comments), lost_text([position]))


def write_png(request: WriteRequest) -> Output:
    output = write_svg(request)
    return attrs.evolve(output, data=render(str(output.data)))


def lost_text(positions: Iterable[Position]) -> Iterator[str]:
    """What the pictures of these positions do not show of people's words."""
    boxed = cut = False
    for position in positions:
        boxed |= not all(map(lettering.can_draw, [subtitle(position), *note_texts(position)]))
        shown, whole = "".join(Scene.of(position).notes), "".join(note_texts(position))
        cut |= shown.replace(" ", "") != lettering.drawable(whole).replace(" ", "")
    if boxed:
        yield "pictures have only Latin, Greek and Cyrillic letters, so others are drawn as boxes"
    if cut:
        yield "a picture has room for only four lines of notes, so the rest is cut"
