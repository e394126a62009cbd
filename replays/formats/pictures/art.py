"""The page's card art as plain SVG, which needs no script, style sheet or font.

Shapes come from the page's art.html, and colours from its style sheets. Markup refers to a shape
or a letter as `#cardlog-NAME`, and `definitions` supplies whatever it refers to.
"""

import re
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from ....engine import Card, Suit
from ... import page, wording
from . import lettering

# A card is 100 by 140. This much of a covered one shows: its rank and suit.
STRIP = 30
_RANK_SIZE = 28


@cache
def _shapes() -> dict[str, Element]:
    return {shape.attrib["id"]: shape for shape in fromstring(page.source("art.html"))[0]}


@cache
def _style(selector: str) -> dict[str, str]:
    """What the page's first rule for exactly this selector declares."""
    sheets = page.source(*page.STYLES)
    rule = re.findall(rf"^{re.escape(selector)} \{{(.*?)\}}", sheets, re.M | re.S)[0]
    return dict(re.findall(r"([\w-]+):\s*([^;]+);", rule))


def colour(name: str) -> str:
    """One of the colours of the page's light theme, such as `felt`."""
    return _style(":root")[f"--{name}"]


def _suit_style(suit: Suit) -> dict[str, str]:
    return _style(".card") | _style(f".card.suit-{suit.letter}")


def ink(suit: Suit) -> str:
    return _suit_style(suit)["color"]


def use(name: str, transform: str) -> str:
    return f'<use xlink:href="#cardlog-{name}" transform="{transform}"/>'


def pip(suit: Suit, x: float, y: float, size: float) -> str:
    """A negative size stands it on its head."""
    return use(f"suit-{suit.letter}", f"translate({x:g} {y:g}) scale({size / 100:g})")


def definitions(markup: str) -> str:
    """All that the markup refers to, and that those things refer to in turn."""
    found: dict[str, str] = {}
    unread = [markup]
    while unread:
        for name in re.findall(r'"#cardlog-([\w-]+)"', unread.pop()):
            if name not in found:
                found[name] = _define(name)
                unread.append(found[name])
    return "\n".join(f'<g id="cardlog-{name}">{content}</g>' for name, content in found.items())


@cache
def _define(name: str) -> str:
    kind, _, which = name.partition("-")
    match kind:
        case "suit":
            return f'<path d="{_shapes()[name].attrib["d"]}"/>'
        case "blank":
            return (
                '<rect x="-1" y="-1.5" width="102" height="144.5" rx="8.5" fill-opacity=".14"/>'
                f'<rect width="100" height="140" rx="7.5" fill="{colour("paper")}"'
                ' stroke="#000" stroke-opacity=".3" stroke-width="1.2"/>'
            )
        case "corners":
            return _corners(Card(which))
        case "court":
            card = Card(which)
            return _painted(_shapes()[f"court-{card[0]}"], card.suit) + pip(card.suit, 81, 41, 12)
        case "covered":
            return _on_paper(Card(which), f'<use xlink:href="#cardlog-corners-{which}"/>')
        case "card":
            return _on_paper(Card(which), _centre(Card(which)) + _both_ends(f"corners-{which}"))
        case _:
            return f'<path d="{lettering.outline(name)}"/>'


def _on_paper(card: Card, face: str) -> str:
    return f'<use xlink:href="#cardlog-blank"/><g fill="{ink(card.suit)}">{face}</g>'


def _both_ends(name: str) -> str:
    return f'<use xlink:href="#cardlog-{name}"/>{use(name, "rotate(180 50 70)")}'


def _corners(card: Card) -> str:
    rank = lettering.draw(wording.rank(card), 7, 24.5, _RANK_SIZE, ink(card.suit), bold=True)
    return rank + pip(card.suit, 82, 15, 21)


def _centre(card: Card) -> str:
    shapes, suit = _shapes(), card.suit
    if card[0] in "JQK":
        panel, belt = (_painted(shapes[name], suit) for name in ("court-panel", "court-belt"))
        return panel + _both_ends(f"court-{card}") + belt
    layout = shapes[f"pips-{card[0]}"].attrib
    size = float(layout["data-size"])
    points = (map(float, point.split(",")) for point in layout["points"].split())
    pips = "".join(pip(suit, x, y, -size if y > 70 else size) for x, y in points)
    return pips + (_painted(shapes["ace-rings"], suit) if card == "AS" else "")


def _painted(shape: Element, suit: Suit) -> str:
    """A shape with its classes spelt out as attributes, in a suit's colours."""
    if shape.tag == "use":
        return _painted(_shapes()[shape.attrib["href"].removeprefix("#")], suit)
    attributes = {key: value for key, value in shape.items() if key not in ("id", "class")}
    for name in shape.get("class", "").split():
        attributes |= _style(f".{name}")
    colours = {f"var({key})": value for key, value in _suit_style(suit).items()}
    colours["currentColor"] = ink(suit)
    spelt = "".join(f' {key}="{colours.get(value, value)}"' for key, value in attributes.items())
    inside = "".join(_painted(part, suit) for part in shape)
    return f"<{shape.tag}{spelt}>{inside}</{shape.tag}>" if inside else f"<{shape.tag}{spelt}/>"
