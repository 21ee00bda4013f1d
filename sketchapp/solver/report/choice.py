"""Stating which of several readings was chosen, as hints that outlive edits and changes to the ranking."""

import numpy as np

from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.search.reading import Reading


def choosing(sketch: NormalisedDrawing, reading: Reading, rivals: list[Reading]) -> Hints:
    """Hints that select a reading: its joints, the faces that set it apart, and a few differences in depth."""
    body, seen = reading.shape.body, camera_model.seen_in(reading.shape.state)
    root = body.closed_pieces[0].vertices if body.closed else body.vertices
    # The extremes in x, y and depth settle how the piece is tilted and stretched.
    landmarks = [*root[seen[root].argmax(axis=0)], *root[seen[root].argmin(axis=0)]]
    faces: list[Fact] = []
    for rival in rivals:
        its_loops = set(map(frozenset, rival.shape.body.loops))
        faces += [Fact(Kind.FACE, (tuple(loop),)) for loop in body.loops if frozenset(loop) not in its_loops]
        differences = (seen - camera_model.seen_in(rival.shape.state))[root, 2]
        landmarks.append(root[np.abs(differences - np.median(differences)).argmax()])
    *nearer, furthest = sorted(set(map(int, landmarks)), key=lambda vertex: -seen[vertex, 2])
    depths = [Fact(Kind.NEARER, ((v, furthest),), round(float(seen[v, 2] - seen[furthest, 2]), 4)) for v in nearer]
    return Hints((*reading.joints, *dict.fromkeys(faces), *depths), camera=reading.shape.family.projection)
