"""Tracing a picture."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import tee
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.clean import Cleaned, clean
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.ink import InkStroke, simplified
from sketchapp.vectorise.picture.arrowheads import has_arrowhead
from sketchapp.vectorise.picture.curve_tracer import trace_curves
from sketchapp.vectorise.picture.dashes import string_dashes
from sketchapp.vectorise.picture.lettering import around_figure, without_lettering
from sketchapp.vectorise.picture.mask import Grey, InkMask, find_ink, thinned
from sketchapp.vectorise.picture.runs import BY_HAND, find_runs, is_tangle, middle_paths

Colours = NDArray[np.uint8]  # (height, width, 3), red first

EDGE_PENS = 12  # a figure has several solid lines this long
DENSEST = 0.25  # the share of the picture that a drawing inks, at most
SECOND_LOOK_MARKS = 500  # any more are specks, and slow to sort out
FALLBACK_MARKS = 120
OUTLINE_SIDE = 1000  # pixels, at which the borders between colours are found


class Rendering(NamedTuple):
    """A picture with its lines dark."""

    grey: Grey
    fallback: bool = False  # it is an unlikely way to read the picture, so more is asked of it
    pen: float = 0.0  # the width of its lines, if they have been thinned


class TracedPicture:
    """A picture's figure, in pixels from its bottom left corner. Its ink is found once, however it is then traced."""

    def __init__(self, rgb: Colours) -> None:
        self._shape = rgb.shape[:2]
        readings = ((each, tee(_looks(each.grey, each.fallback), 1)[0]) for each in _readings(rgb))
        self._readings = tee(readings, 1)[0]  # a copy of a tee starts again from what it has kept

    def lines(self) -> Cleaned:
        """Returns the figure as straight lines, with its ink. It may have none."""
        unread = clean([])
        for (grey, fallback, _), looks in copy(self._readings):
            cleaned = _read(copy(looks), fallback).mapped(*self._frame_of(grey))
            if len(cleaned.drawing.edges) or (cleaned.curves and not fallback):
                return cleaned
            unread = unread if fallback else unread._replace(ink=cleaned.ink)
        return unread

    def curves(self) -> CurvedReading | None:
        """Returns the figure as lines and arcs, if it has clear ones."""
        for (grey, fallback, pen), looks in copy(self._readings):
            if fallback:
                break
            if (ink := next(copy(looks), None)) and (reading := trace_curves(ink, pen * ink.scale[0])):
                return reading.mapped(1 / ink.scale, ink.to_picture(np.zeros(2))).mapped(*self._frame_of(grey))
        return None

    def _frame_of(self, grey: Grey) -> tuple[Floats, Floats]:
        return np.divide(self._shape, grey.shape)[::-1] * [1, -1], np.array([0.0, self._shape[0]])


def trace_picture(rgb: Colours) -> Cleaned:
    return TracedPicture(rgb).lines()


def _looks(grey: Grey, fallback: bool) -> Iterator[InkMask]:
    """The ink around the figure, for as long as it looks like a drawing's."""
    for whole in find_ink(grey):
        ink = around_figure(whole)
        if not ink or ink.mask.mean() > (DENSEST / 2 if fallback else DENSEST) or is_tangle(ink):
            return
        yield ink


def _read(looks: Iterator[InkMask], fallback: bool) -> Cleaned:
    """The first figure found, unless a second look at the ink makes every corner whole."""
    best = clean([])
    for look, ink in enumerate(looks):
        if (look and len(ink.marks.sizes) > SECOND_LOOK_MARKS) or (fallback and len(ink.marks.sizes) > FALLBACK_MARKS):
            break
        cleaned = _trace(ink)
        in_picture = cleaned.mapped(1 / ink.scale, ink.to_picture(np.zeros(2)))
        if not _is_figure(cleaned.drawing, ink, needs_corner=fallback):
            best = best if len(best.drawing.edges) else best._replace(curves=cleaned.curves, ink=in_picture.ink)
        elif cleaned.complete or not len(best.drawing.edges):
            best = in_picture
        if best.complete or fallback:
            break
    return best


def _readings(rgb: Colours) -> Iterator[Rendering]:
    """The picture with its lines dark, if they are dark, or light as chalk is, or only the borders of faces."""
    grey = _grey(rgb)
    chalk = np.median(grey[::8, ::8]) < 0.4 * np.quantile(grey[::3, ::3], 0.998)
    if (fine := thinned(~grey if chalk else grey)) is not None:
        yield Rendering(fine[0], pen=fine[1])
    for light in (chalk, not chalk):
        yield Rendering(_grey(~rgb) if light else grey, fallback=light != chalk)
    zoom = min(OUTLINE_SIDE / max(grey.shape), 4)
    size = [max(1, round(side * zoom)) for side in grey.shape[::-1]]
    smooth = cv2.GaussianBlur(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), (0, 0), max(1.2, 0.8 * zoom))
    steps = np.hypot(*(cv2.Sobel(smooth, cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))).max(axis=2)
    yield Rendering((255 - 1.5 * steps).clip(0, 255).astype(np.uint8), fallback=True)


def _grey(rgb: Colours) -> Grey:
    """Returns a grey between brightness and the darkest channel, so that a yellow or cyan line counts as ink too."""
    red, green, blue = cv2.split(rgb)
    darkest = cv2.min(cv2.min(red, green), blue)
    return cv2.addWeighted(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 0.6, darkest, 0.4, 0).astype(np.uint8)


def _trace(ink: InkMask) -> Cleaned:
    runs = find_runs(ink)
    runs = runs._replace(strokes=[replace(stroke, arrow=has_arrowhead(stroke, ink)) for stroke in runs.strokes])
    runs = without_lettering(runs, ink)
    worthwhile = _accounts_for(ink, np.array([stroke.length for stroke in runs.strokes]))
    strokes = string_dashes(runs.strokes, runs.dots, ink) if worthwhile else []
    if ruled := worthwhile and runs.wobble < BY_HAND:
        drawn = [
            *(InkStroke(each.ends, each.hidden) for each in strokes if not each.arrow),
            *map(InkStroke, runs.curves),
        ]
    else:
        drawn = [InkStroke(simplified(path, 0.7)) for path in middle_paths(ink.marks.large[ink.marks.labels])]
        drawn += [InkStroke(each.ends, hidden=True) for each in strokes if each.hidden]
    return clean(strokes, runs.curves, pen=ink.pen, wobble=runs.wobble)._replace(ink=tuple(drawn), ruled=ruled)


def _accounts_for(ink: InkMask, lengths: Floats) -> bool:
    """Whether long lines take up a fair part of the ink. Letters and textures enclose faces too, with short ones."""
    long = lengths[lengths > EDGE_PENS * ink.pen]
    return len(long) > 2 and bool(long.sum() * ink.pen > 0.2 * ink.marks.boxes[ink.marks.large, 4].sum())


def _is_figure(drawing: Drawing, ink: InkMask, *, needs_corner: bool) -> bool:
    """Returns whether the drawing accounts for the ink.

    Any sheet of paper has a border, but that has no corner where three lines meet.
    """
    lengths = np.linalg.norm(np.diff(drawing.vertices[drawing.edges[~drawing.hidden]], axis=1)[:, 0], axis=1)
    return _accounts_for(ink, lengths) and (drawing.degrees.max() > 2 or not needs_corner)
