"""Whether a drawing's arcs are the edges of a round solid, or only a hand's slips and an icon's soft corners."""

import numpy as np

from sketchapp.geometry.arrays import diagonal, norms
from sketchapp.vectorise.curves import CurvedReading
from sketchapp.vectorise.polylines import bow

STEADY = 0.006  # of the drawing's size: the error of a careful hand


def is_plainly_round(reading: CurvedReading) -> bool:
    drawing, error, saving = reading
    if not drawing.arcs:
        return False
    paths = [arc.at(arc.start + np.linspace(0, arc.sweep, 17)) for arc in drawing.arcs]
    size = diagonal(np.concatenate([drawing.vertices, *paths]))
    curved = sum(norms(np.diff(path, axis=0)).sum() for path in paths)
    share = curved / (curved + norms(np.diff(drawing.vertices[drawing.edges], axis=1)).sum())
    if error > STEADY * size:
        return bool(saving > 10 and share > 0.41)
    deep = [
        arc
        for arc, path in zip(drawing.arcs, paths, strict=True)
        if bow(path) * diagonal(path[[0, -1]]) > 2 * error or arc.closed
    ]
    return bool(saving > 10 and (share > 0.2 or any(arc.hidden or arc.sweep > 2.2 for arc in deep)))
