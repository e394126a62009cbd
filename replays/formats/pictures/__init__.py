"""Formats for people to look at: a position, an animation of a line, and an article."""

from ..writing import Writer, lines_in_view
from . import article, gif, still

WRITERS = {
    "svg": Writer(
        order=90, extensions=(".svg",), write=still.svg, picture=still.svg, caveats=still.caveats
    ),
    "png": Writer(order=91, extensions=(".png",), picture=still.png, caveats=still.caveats),
    "gif": Writer(order=92, extensions=(".gif",), animate=gif.animate),
    "markdown": Writer(
        order=93,
        extensions=(".md", ".markdown"),
        whole_game=True,
        contents=lines_in_view,
        write=article.with_text_boards,
        illustrate=article.with_diagrams,
    ),
}
