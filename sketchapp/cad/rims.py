"""A drawing's arcs as the rims of cylinders, and the lines that are those cylinders' sides."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats, diagonal
from sketchapp.geometry.drawing import Drawing

SAMPLES = 24  # along an arc
TOUCHING = 0.015  # of the diagonal


def points_of(arc: Arc) -> Floats:
    return arc.at(arc.start + arc.sweep * (np.arange(SAMPLES) + 0.5) / SAMPLES)


def sides_between_rims(drawing: Drawing) -> Flags:
    """Returns which lines meet no other, and only run from one arc to another."""
    loose = (drawing.degrees[drawing.edges] == 1).all(axis=1)
    loose[loose] = on_arcs(drawing, drawing.vertices[drawing.edges[loose]], drawing.arcs)
    return loose


def on_arcs(drawing: Drawing, lines: Floats, arcs: Sequence[Arc]) -> Flags:
    """Returns, for each of (m, 2, 2) lines, whether both of its ends are on these arcs."""
    if not len(lines):
        return np.zeros(0, bool)
    curves = shapely.multilinestrings([shapely.LineString(arc.path()) for arc in arcs])
    return shapely.dwithin(curves, shapely.points(lines), TOUCHING * diagonal(drawing.extent)).all(axis=1)
