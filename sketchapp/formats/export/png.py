"""PNG pictures: of the part, shaded, or of a page."""

from itertools import accumulate, cycle, pairwise, takewhile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchapp.cad.page import Page, PageStroke, Text
from sketchapp.cad.part import Part
from sketchapp.cad.render import FINER, render
from sketchapp.cad.visibility import from_above
from sketchapp.formats.atomic import atomic_path
from sketchapp.formats.export.fonts import USUAL, runs_of
from sketchapp.geometry.arrays import Floats

SIZE = (1600, 1200)
USUAL_VIEW = from_above(35, 28)


def write_picture(part: Part, path: Path) -> None:
    _write(render(part.mesh, USUAL_VIEW, SIZE), path)


def write_page(page: Page, path: Path) -> None:
    _write(picture_of(page, SIZE), path)


def picture_of(page: Page, within: tuple[int, int]) -> Image.Image:
    scale = FINER * min(within[0] / page.width, within[1] / page.height)
    picture = Image.new("RGB", (int(page.width * scale), int(page.height * scale)), "white")
    draw = ImageDraw.Draw(picture)
    for mark in page.marks:
        pen = mark.style.value
        if isinstance(mark, Text):
            _letter(picture, mark, (mark.at * [1, -1] + [0, page.height]) * scale, scale)
            continue
        points = (mark.points * [1, -1] + [0, page.height]) * scale
        if isinstance(mark, PageStroke) and mark.filled:
            draw.polygon(points.ravel().tolist(), pen.colour)
            continue
        for piece in _dashed(points, [dash * scale for dash in pen.dashes]) if pen.dashes else [points]:
            draw.line(piece.ravel().tolist(), pen.colour, max(1, round(pen.width * scale)), "curve")
    return picture.reduce(FINER)


def _dashed(points: Floats, dashes: list[float]) -> list[Floats]:
    along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    stops = [*takewhile(lambda stop: stop < along[-1], accumulate(cycle(dashes), initial=0.0)), along[-1]]
    runs = [np.linspace(start, end, 4) for start, end in pairwise(stops)][::2]
    return [np.column_stack([np.interp(run, along, axis) for axis in points.T]) for run in runs]


def _letter(picture: Image.Image, text: Text, at: Floats, scale: float) -> None:
    """Draw a text by pasting a turned picture of it, since Pillow cannot slant a baseline."""
    runs = [(run.text, ImageFont.truetype(run.font or USUAL, 0.9 * text.size * scale)) for run in runs_of(text.text)]
    starts = np.cumsum([0, *(font.getlength(words) for words, font in runs)])
    reach = int(starts[-1] + text.size * scale)
    rise = reach if text.angle else int(text.size * scale) + 2
    mask = Image.new("L", (2 * reach, 2 * rise))
    for (words, font), start in zip(runs, starts - starts[-1] / 2 * text.centred, strict=False):
        ImageDraw.Draw(mask).text((reach + start, rise), words, 255, font, "ls")
    mask = mask.rotate(text.angle, Image.Resampling.BICUBIC)
    picture.paste(text.style.value.colour, (round(at[0]) - reach, round(at[1]) - rise), mask)


def _write(picture: Image.Image, path: Path) -> None:
    with atomic_path(path) as draft:
        picture.save(draft, "PNG")
