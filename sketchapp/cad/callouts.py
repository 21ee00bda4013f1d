"""Keeping a sheet's figures clear: finding room for a note and its leader, and breaking lines that would cross one."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from sketchapp.cad.page import LETTER_WIDTH, Mark, PageArc, PageStroke, Style, Text
from sketchapp.geometry.arrays import Floats, unit

# Millimetres of paper:
ARROW = 2.4
LEADING = 4.2
CLEAR = 0.4
GRID = 3.0  # between the places that are tried


def box_of(text: Text) -> shapely.Polygon:
    width, (cos, sin) = len(text.text) * LETTER_WIDTH * text.size, (f(np.radians(text.angle)) for f in (np.cos, np.sin))
    left, right, low, high = (
        -width / 2 * text.centred - CLEAR,
        width / (1 + text.centred) + CLEAR,
        -CLEAR,
        0.8 * text.size + CLEAR,
    )
    corners = np.array([[left, low], [right, low], [right, high], [left, high]])
    return shapely.Polygon(text.at + corners @ np.array([[cos, sin], [-sin, cos]]))


def callout(
    lines: Sequence[str], rims: Sequence[Floats], marks: Sequence[Mark], views: Sequence[Floats], sheet: Floats
) -> list[Mark]:
    """Returns a note with a leader to the nearest of some (k, 2) outlines, or nothing if there is no room.

    It keeps off the other `marks` and the (2, 2) boxes of the `views`, and within the box of the `sheet`.
    """
    size = np.array([max(map(len, lines)) * LETTER_WIDTH * Text.size + 2, len(lines) * LEADING + 1])
    axes = (np.arange(low + 2, high - side - 2, GRID) for low, high, side in zip(*sheet, size, strict=True))
    corners = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    figures = [box_of(mark) for mark in marks if isinstance(mark, Text)]
    strokes = [
        shapely.LineString(mark.points)
        for mark in marks
        if not isinstance(mark, Text) and mark.style is Style.DIMENSION
    ]
    taken = shapely.STRtree(
        [*figures, *strokes, *(shapely.box(*(view + np.array([[-2], [2]])).ravel()) for view in views)]
    )
    corners = np.delete(corners, taken.query(shapely.box(*corners.T - 1, *(corners + size).T), "intersects")[0], axis=0)
    centres = np.array([rim.mean(axis=0) for rim in rims])[:: 1 + len(rims) // 12]
    shelves = np.stack([corners, corners + size * [1, 0]], axis=1)
    runs = shelves[:, :, None] - centres
    # A leader leaves the end of its shelf, away from the note, and is neither level nor upright.
    is_sound = (runs[..., 0] * np.array([[1], [-1]]) > 0) & (np.abs(unit(runs)).min(axis=-1) > 0.25)
    lengths, words = np.where(is_sound, np.linalg.norm(runs, axis=-1), np.inf), shapely.STRtree(figures)
    for index in lengths.argsort(axis=None)[: min(400, int(is_sound.sum()))]:
        place, end, target = np.unravel_index(index, lengths.shape)
        elbow, rim = shelves[place, end], rims[int(target) * (1 + len(rims) // 12)]
        tip = rim[np.linalg.norm(rim - elbow, axis=1).argmin()]
        if not len(words.query(shapely.LineString([tip, elbow]), "intersects")):
            leader = PageStroke(np.array([tip, elbow, shelves[place, 1 - end]]), Style.DIMENSION)
            texts = [Text(corners[place] + [1, 1 + k * LEADING], line) for k, line in enumerate(reversed(lines))]
            return [leader, arrowhead(tip, unit(tip - elbow)), *texts]
    return []


def broken_at_figures(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Yields the same marks, with a gap in any line where it would run through a figure."""
    figures = shapely.union_all([box_of(mark) for mark in marks if isinstance(mark, Text)])
    shapely.prepare(figures)
    for mark in marks:
        if isinstance(mark, Text) or (not isinstance(mark, PageArc) and mark.filled):
            yield mark
        elif figures.intersects(line := shapely.LineString(mark.points)):
            pieces = shapely.get_parts(line.difference(figures))
            yield from (PageStroke(shapely.get_coordinates(piece), mark.style) for piece in pieces if piece.length)
        else:
            yield mark


def arrowhead(tip: Floats, way: Floats) -> PageStroke:
    barb = way[::-1] * [-1, 1] * ARROW / 6
    return PageStroke(np.array([tip, tip - ARROW * way + barb, tip - ARROW * way - barb]), Style.DIMENSION, filled=True)
