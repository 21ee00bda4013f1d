"""Finding letters for a name in any script, among the TrueType fonts of this computer."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import uharfbuzz
from reportlab import rl_config

USUAL = Path(str(files("reportlab") / "fonts" / "Vera.ttf"))
PLAIN_FACES = ("DejaVuSans", "NotoSans-Regular", "arial", "Arial")
FS_TYPE = slice(8, 10)  # the bytes of a font's OS/2 table that say how it may be embedded
RESTRICTED = 0x0002  # not at all


class TextRun(NamedTuple):
    text: str  # in the order of reading
    font: Path | None  # None if no font here has its letters


def runs_of(text: str) -> Iterator[TextRun]:
    """The text's runs from left to right, each of one font and one direction. Leftward runs are reordered."""
    letters: list[tuple[str, bool, Path | None]] = []
    for letter in text:
        kind = unicodedata.bidirectional(letter)
        joins = letters and (kind in ("NSM", "BN") or (kind == "WS" and letters[-1][1]))
        letters.append((letter, *letters[-1][1:]) if joins else (letter, kind in ("R", "AL"), _font_for(letter)))
    for leftwards, stretch in groupby(letters, lambda each: each[1]):
        runs = [TextRun("".join(each[0] for each in run), font) for font, run in groupby(stretch, lambda each: each[2])]
        if leftwards and (spaces := len(runs[-1].text) - len(runs[-1].text.rstrip())):  # they belong to what follows
            runs = [TextRun(" " * spaces, USUAL), *runs[:-1], runs[-1]._replace(text=runs[-1].text.rstrip())]
        yield from runs[:: -1 if leftwards else 1]


@cache
def _font_for(letter: str) -> Path | None:
    if ord(letter) in _letters_of(USUAL):
        return USUAL
    return next((font for font in _installed() if ord(letter) in _letters_of(font)), None)


@cache
def _installed() -> list[Path]:
    """Returns this computer's TrueType fonts, the plainest first."""
    fonts = {font for folder in rl_config.TTFSearchPath for font in Path(folder).rglob("*.[tT][tT][fFcC]")}
    return sorted(
        fonts, key=lambda font: (font.stem not in PLAIN_FACES, "Regular" not in font.stem, len(font.stem), font)
    )


@cache
def _letters_of(path: Path) -> frozenset[int]:
    """The code points of a TrueType font that may be embedded. Any other file has none."""
    with suppress(uharfbuzz.HarfBuzzError):
        font = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path)))
        if "glyf" in font.table_tags and not int.from_bytes(font.reference_table("OS/2").data[FS_TYPE]) & RESTRICTED:
            return frozenset(font.unicodes)
    return frozenset()
