"""Drawings that do not close, yet are not simply unfinished: open surfaces, and figures like Penrose's triangle."""

from itertools import combinations

import networkx as nx
import numpy as np

from sketchapp.faces.lacks import STRAIGHT
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Ints, sides, unit
from sketchapp.solver.attempt import Attempt
from sketchapp.solver.initialisation.depth import match_axes
from sketchapp.solver.report.verdict import bent_corners
from sketchapp.solver.search.reading import Reading
from sketchapp.solver.sight.lifting import Front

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


def contradiction(front: Front) -> Ints:
    """By the caller's indices, a cycle that cannot close in depth, where there are occlusions and only axis lines."""
    arrangement, none = front.relief.surface.arrangement, np.empty((0, 2), np.int64)
    matches, segments = (
        match_axes(arrangement.sketch, arrangement.ends, front.relief.settings),
        np.arange(len(arrangement.ends)),
    )
    axes = np.abs(matches.offsets).argmin(axis=1)
    if np.abs(matches.offsets[segments, axes]).max() > 4:
        return none
    stems = [
        darts[k] // 2
        for darts in arrangement.around
        for k in range(3 * (len(darts) == 3))
        if np.cos(arrangement.headings[darts[k - 1]] - arrangement.headings[darts[k - 2]]) < -np.cos(STRAIGHT / 3)
    ]
    joined = np.setdiff1d(segments, stems)
    climbs = dict(zip(map(tuple, arrangement.ends[joined].tolist()), matches.climbs[joined, axes[joined]], strict=True))
    climbs |= {(b, a): -climb for (a, b), climb in climbs.items()}
    for cycle in sorted(nx.cycle_basis(nx.Graph(list(climbs))), key=len) if stems else []:
        if abs(sum(climbs[side] for side in sides(cycle))) > 0.15:
            return arrangement.sketch.names[np.array(sides(cycle))]
    return none
