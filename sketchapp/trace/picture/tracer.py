"""Tracing a picture."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchapp.geometry.drawing import Drawing
from sketchapp.trace.clean import Cleaned, clean
from sketchapp.trace.picture.arrowheads import has_arrowhead
from sketchapp.trace.picture.dashes import string_dashes
from sketchapp.trace.picture.ink import Grey, Ink, find_ink
from sketchapp.trace.picture.lettering import without_lettering
from sketchapp.trace.picture.runs import find_runs


def trace_picture(rgb: NDArray[np.uint8]) -> Cleaned:
    """The figure in a (height, width, 3) picture, in pixels from its bottom left corner. It may have no lines."""
    ink = find_ink(_grey(rgb))
    if ink is None:
        return Cleaned(Drawing.checked([], []), 0, 0)
    cleaned = _trace(ink)
    points = ink.to_picture(cleaned.drawing.vertices) * [1, -1] + [0, len(rgb)]
    return cleaned._replace(drawing=replace(cleaned.drawing, vertices=points))


def _grey(rgb: NDArray[np.uint8]) -> Grey:
    """Halfway between brightness and the darkest channel, so that a yellow or cyan line counts as ink too."""
    red, green, blue = cv2.split(rgb)
    return np.asarray(
        cv2.addWeighted(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 0.6, cv2.min(cv2.min(red, green), blue), 0.4, 0)
    )


def _trace(ink: Ink) -> Cleaned:
    runs = find_runs(ink)
    runs = runs._replace(strokes=[replace(stroke, arrow=has_arrowhead(stroke, ink)) for stroke in runs.strokes])
    runs = without_lettering(runs, ink)
    strokes, _ = string_dashes(runs.strokes, runs.dots, ink)
    return clean(strokes, runs.curves, pen=ink.pen)
