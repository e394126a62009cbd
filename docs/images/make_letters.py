"""Remake the outlines that pictures write with, from Liberation Sans 2. It needs fonttools.

python docs/images/make_letters.py /usr/share/fonts/truetype/liberation2
"""

import sys
from pathlib import Path

from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

TARGET = Path(__file__).parents[2] / "replays" / "formats" / "pictures" / "letters.txt"
EM = 250
ASCII = [(0x20, 0x7E)]
LATIN = [*ASCII, (0xA1, 0x17F), (0x1A0, 0x1A1), (0x1AF, 0x1B0), (0x218, 0x21B), (0x1EA0, 0x1EF9)]
GREEK_AND_CYRILLIC = [(0x384, 0x3CE), (0x400, 0x45F), (0x490, 0x491)]
SIGNS = [(0x2010, 0x2026), (0x20AC, 0x20AC), (0x2190, 0x2194), (0x2212, 0x2212), (0x25A1, 0x25A1)]
WANTED = {"Regular": LATIN + GREEK_AND_CYRILLIC + SIGNS, "Bold": ASCII}


def rows(folder: Path, weight: str):
    font = TTFont(folder / f"LiberationSans-{weight}.ttf")
    glyphs, names, scale = font.getGlyphSet(), font.getBestCmap(), EM / font["head"].unitsPerEm
    for first, last in WANTED[weight]:
        for code in filter(names.__contains__, range(first, last + 1)):
            glyph, outline = glyphs[names[code]], DecomposingRecordingPen(glyphs)
            path = SVGPathPen(glyphs, lambda number: str(round(number)))
            glyph.draw(outline)
            outline.replay(TransformPen(path, (scale, 0, 0, -scale, 0, 0)))
            data = path.getCommands().replace(" -", "-")
            yield f"{weight.lower()}-{code:x},{round(glyph.width * scale)},{data}\n"


TARGET.write_text("".join(row for weight in WANTED for row in rows(Path(sys.argv[1]), weight)))
