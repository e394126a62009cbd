"""Formats for people to look at: a position, an animation of a line, and an article."""

from ..writing import Writer
from . import article, gif, still

WRITERS = {
    "svg": Writer(write=still.write_svg, order=90, extensions=(".svg",), picture=True),
    "png": Writer(write=still.write_png, order=91, extensions=(".png",), picture=True, binary=True),
    "gif": Writer(write=gif.write, order=92, extensions=(".gif",), animated=True, binary=True),
    "markdown": Writer(
        write=article.write, order=93, extensions=(".md", ".markdown"), whole_game=True
    ),
}
