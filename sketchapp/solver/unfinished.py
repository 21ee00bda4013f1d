"""Drawings that do not close, yet are not simply unfinished: open surfaces, and figures like Penrose's triangle."""

from itertools import combinations

import networkx as nx
import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Ints, sides, unit
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.hypotheses.outline import VisibleLines
from sketchapp.solver.initialisation.camera_estimation import find_bundles, orthographic_views
from sketchapp.solver.initialisation.depth import match_axes
from sketchapp.solver.report.verdict import bent_corners
from sketchapp.solver.search.reading import Reading

MOST_OPEN_CORNERS = 60


def is_a_sheet(attempt: Attempt, reading: Reading) -> bool:
    """Two or more faces hold every line, and its open corners are not just waiting for lines like those drawn."""
    body, state, degrees = reading.shape.body, reading.shape.state, attempt.sketch.drawing.degrees
    held = {frozenset(side) for side in body.sides.tolist()}
    corners = np.flatnonzero(degrees == 2).tolist()
    if body.closed or len(body.faces) < 2 or len(held) < len(body.edges) or not 2 < len(corners) < MOST_OPEN_CORNERS:
        return False
    if not np.isfinite(reading.score) or len(bent_corners(attempt.sketch, reading)):
        return False
    gaps = np.array([pair for pair in combinations(corners, 2) if frozenset(pair) not in held], np.int64).reshape(-1, 2)
    likeness = np.abs(unit(line_vectors(state, gaps)) @ unit(line_vectors(state, body.edges)).T).max(axis=1, initial=0)
    return len(np.unique(gaps[likeness > 0.995])) < len(corners)


def contradiction(outline: VisibleLines) -> Ints:
    """By the caller's indices, a cycle that cannot close in depth, where there are occlusions and only axis lines."""
    none = np.empty((0, 2), np.int64)
    if not outline.stems:
        return none
    sketch = outline.sketch
    edges = sketch.drawing.edges
    for view in orthographic_views(find_bundles(sketch, edges))[:1]:
        matches = match_axes(sketch, edges, view.settings)
        axes, lines = np.abs(matches.offsets).argmin(axis=1), np.arange(len(edges))
        if np.abs(matches.offsets[lines, axes]).max() > 4:
            return none
        climbs = {(a, b): climb for (a, b), climb in zip(edges.tolist(), matches.climbs[lines, axes], strict=True)}
        climbs |= {(b, a): -climb for (a, b), climb in climbs.items()}
        for cycle in sorted(nx.cycle_basis(outline.graph), key=len):
            if abs(sum(climbs[side] for side in sides(cycle))) > 0.15:
                return sketch.names[np.array(sides(cycle))]
    return none
