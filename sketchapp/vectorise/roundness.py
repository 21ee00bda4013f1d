"""Whether a drawing's arcs are the edges of a round solid, or only a hand's slips and an icon's soft corners."""

from enum import IntEnum

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal, norms
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.polylines import WOBBLE
from sketchapp.vectorise.stroke import fitted

# Shares of the drawing's size:
STEADY = 0.006  # the error of a careful hand
SPECK = 0.02  # a smaller arc may be a flaw in a picture
LETTERS = 0.2  # rims that measure less in all may be lettering, unless they are precise

WORTHWHILE = 10.0  # nats that a rough drawing's arcs must save
FEW = 9  # pieces: a cup or a cone has no more, so weaker arcs are worth a try
RIM = 2.2  # radians: a rounded corner turns through less
# Shares of the ink that is in arcs, beyond which no flat-faced solid is meant:
ROUND_IF_STEADY, ROUND_IF_SLOPPY = 0.2, 0.41


class Roundness(IntEnum):
    NONE = 0
    UNLIKELY = 1  # worth a thought only if the ink shows no flat-faced solid
    POSSIBLE = 2  # solving must decide
    PLAIN = 3


def roundness_of(reading: CurvedReading, beside: Drawing | None = None) -> Roundness:
    """`beside` is what was on the page already."""
    drawing, error = reading.drawing, reading.error
    if not drawing.arcs:
        return Roundness.NONE
    paths = [arc.at(arc.start + np.linspace(0, arc.sweep, 17)) for arc in drawing.arcs]
    size = diagonal(np.concatenate([drawing.vertices, *paths, *([beside.vertices] if beside else [])]))
    lengths = np.array([norms(np.diff(path, axis=0)).sum() for path in paths])
    bent = np.array([_is_bent(path, error) for path in paths])
    in_sight = bent & [not (arc.hidden and error) for arc in drawing.arcs]  # stray dashes may line up by chance
    if not in_sight.any():
        return Roundness.NONE
    if reading.saving < WORTHWHILE:
        return Roundness.UNLIKELY if len(drawing.edges) + len(paths) <= FEW else Roundness.NONE
    share = lengths[bent].sum() / (lengths.sum() + norms(np.diff(drawing.vertices[drawing.edges], axis=1)).sum())
    if error > STEADY * size:
        return Roundness.PLAIN if share > ROUND_IF_SLOPPY else Roundness.POSSIBLE
    extents = np.array(list(map(diagonal, paths))) / size if error else np.ones(len(paths))
    rims = bent & (extents > SPECK) & [arc.hidden or arc.sweep > RIM for arc in drawing.arcs]
    if share > ROUND_IF_STEADY or extents[rims].sum() > LETTERS:
        return Roundness.PLAIN
    return Roundness.POSSIBLE if (bent & (extents > SPECK)).any() else Roundness.NONE


def _is_bent(path: Floats, error: float) -> bool:
    depth = np.ptp(fitted(path).local(path)[:, 1])
    return bool(depth > max(WOBBLE * diagonal(path), error))
