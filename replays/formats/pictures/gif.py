"""A line as an animation, with a frame for each move."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from ....engine import InputError, RefusedError, Suit
from ....engine.cards import DECK
from ....engine.errors import give
from ..writing import Contents, Output, WriteRequest
from . import art
from .scene import CAPTION_HEIGHT, GOLD, RING_EDGE, WIDTH, Piece, Scene, document, render
from .still import lost_text

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FRAMES = 1000
# How long a frame shows, in milliseconds. A note adds the time that it takes to read.
_MOVE, _AUTOMATIC, _FIRST, _LOSING, _NOTE, _LETTER, _LAST = 600, 250, 1500, 2500, 2000, 40, 5000
# How far a piece may stray from its box.
_BLEED = 12
# The palette's last entry stands for a pixel that is the same as in the frame before.
_UNCHANGED = 255


def write(request: WriteRequest) -> Output:
    """A GIF of the positions from the request's `start` up to its own."""
    start, end = request.start, request.position
    if not 0 <= start <= end.at:
        raise InputError(
            f"an animation that ends at @{end.at} cannot begin at @{start}",
            f"Choose from 0 to {end.at}.",
        )
    if (count := end.at - start + 1) > MAX_FRAMES:
        raise RefusedError(
            f"this animation would have {count:,} frames, and the limit is {MAX_FRAMES:,}",
            f"End sooner, or begin at move {end.at - MAX_FRAMES + 1} or later.",
            give("start"),
        )
    positions = list(end.steps(start))
    scenes = list(map(Scene.of, positions))
    height = max(scene.height for scene in scenes)
    frames = (
        _paste([*scene.pieces(height), _progress(number / max(count - 1, 1), height)], height)
        for number, scene in enumerate(scenes)
    )
    times = list(map(_time, scenes))
    times[0], times[-1] = max(times[0], _FIRST), max(times[-1], _LAST)
    contents = Contents.of(1, (note for position in positions for note in position.comments))
    return Output(b"".join(_encode(frames, times)), contents, lost_text(positions))


def _time(scene: Scene) -> int:
    assert scene.position
    reading = _NOTE + _LETTER * sum(map(len, scene.notes)) if scene.notes else 0
    if scene.position.mark == "losing":
        return max(reading, _LOSING)
    return reading or (_AUTOMATIC if scene.position.auto else _MOVE)


def _progress(share: float, height: int) -> Piece:
    markup = (
        f'<rect width="{WIDTH}" height="6" fill="{art.colour("felt-edge")}"/>'
        f'<rect width="{round(share * WIDTH)}" height="6" fill="{GOLD}"/>'
    )
    return Piece(markup, 0, height - CAPTION_HEIGHT - 2, WIDTH, 6)


@lru_cache(maxsize=256)
def _sprite(markup: str, width: int, height: int) -> "Image":
    from PIL import Image

    piece = Piece(markup, _BLEED, _BLEED, width, height)
    return Image.open(BytesIO(render(document([piece], width + 2 * _BLEED, height + 2 * _BLEED))))


def _paste(pieces: Iterable[Piece], height: int) -> "Image":
    """On felt of one colour, since a gradient would show bands."""
    from PIL import Image

    frame = Image.new("RGB", (WIDTH, height), art.colour("felt"))
    for piece in pieces:
        sprite = _sprite(piece.markup, piece.width, piece.height)
        frame.paste(sprite, (piece.x - _BLEED, piece.y - _BLEED), sprite)
    return frame


def _palette() -> "Image":
    """One for all frames, so that what does not move does not flicker."""
    from PIL import Image, ImageColor

    def shades(one: str, other: str, count: int) -> Iterator[int]:
        ends = list(zip(*(ImageColor.getrgb(name) for name in (one, other)), strict=True))
        for step in range(count):
            yield from (round(a + (b - a) * step / (count - 1)) for a, b in ends)

    felt, page, paper = map(art.colour, ("felt", "page", "paper"))
    blends = [(felt, "#fff", 14), (felt, "#000", 12), (felt, GOLD, 5), (RING_EDGE, GOLD, 5)]
    blends += [(paper, art.ink(suit), 16) for suit in (Suit.SPADES, Suit.HEARTS)]
    blends += [(page, art.colour(name), 7) for name in ("text", "faint", "red", "amber", "green")]
    blends += [(art.colour("note"), art.colour("text"), 8), (felt, art.colour("felt-edge"), 2)]
    colours = [value for blend in blends for value in shades(*blend)]
    courts = [
        Piece(art.use(f"card-{card}", "scale(.66)"), 66 * number, 0, 66, 93)
        for number, card in enumerate(DECK[-12:])
    ]
    sample = _paste(courts, 93).quantize(_UNCHANGED - len(colours) // 3, Image.Quantize.FASTOCTREE)
    colours += (sample.getpalette() or [])[: 3 * _UNCHANGED - len(colours)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours + [0] * (3 * _UNCHANGED - len(colours)))
    return palette


def _encode(frames: Iterable["Image"], times: Iterable[int]) -> Iterator[bytes]:
    """Frame by frame, since Pillow's `save` would hold them all. Each has only what changed."""
    from PIL import GifImagePlugin, Image, ImageChops

    palette, before = _palette(), None
    for frame, time in zip(frames, times, strict=True):
        now = frame.quantize(palette=palette, dither=Image.Dither.NONE)
        if before is None:
            yield from GifImagePlugin.getheader(now, info={"loop": 0, "optimize": False})[0]
            yield from GifImagePlugin.getdata(now, duration=time, disposal=1)
        else:
            difference = ImageChops.difference(now, before)
            same = Image.frombytes("L", now.size, difference.tobytes()).point([255] + [0] * 255)
            changes = now.copy()
            changes.paste(_UNCHANGED, mask=same)
            box = difference.getbbox() or (0, 0, 1, 1)
            yield from GifImagePlugin.getdata(
                changes.crop(box), box[:2], duration=time, disposal=1, transparency=_UNCHANGED
            )
        before = now
    yield b";"
