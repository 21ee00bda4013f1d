"""What the solver assumed, and the few marks that stand for it. There is no Qt here: it is built in the background."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, sides, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.solid import Solid, area_vector

MARKED_GROUPS = 3  # more strokes than this cannot be counted at a glance
MARKED_LINES = 4  # of a group
MOST_CENTRE_LINES = 4


@dataclass(frozen=True, eq=False)
class Assumed:
    """Marks go only on undashed lines of faces that are turned to the viewer."""

    facts: list[Fact]
    squares: Ints  # (k, 3): a corner, and its two neighbours
    parallels: Ints  # (k, 3): a line's ends, and its group's number from 1
    equals: Ints  # likewise
    centre_lines: Floats  # (k, 2, 3): where the whole solid's mirror planes cut its faces

    @classmethod
    def of(cls, solid: Solid, triangles: Ints, drawing: Drawing) -> Assumed:
        facts, seen = solid.assumptions, solid.camera.project(solid.as_drawn.vertices)
        of_kind = {kind: [fact for fact in facts if fact.kind == kind] for kind in Kind}
        front = [face for face in solid.faces if not solid.closed or area_vector(seen, face)[2] > 0]
        shown = {frozenset(side) for face in front for loop in face for side in sides(loop)}
        shown -= set(map(frozenset, [*drawing.edges[drawing.hidden].tolist(), *solid.inferred]))
        direction = {frozenset(line): fact for fact in of_kind[Kind.PARALLEL] for line in fact.parts}
        # That the opposite sides of a rectangle are equal goes without saying.
        telling = [
            fact
            for fact in of_kind[Kind.EQUAL]
            if len({id(direction.get(frozenset(line), line)) for line in fact.parts}) > 1
        ]
        corners = len(np.unique(solid.edges))
        mirrors = [fact for fact in of_kind[Kind.MIRROR] if len(np.unique(fact.parts)) == corners]
        planes = {tuple(sorted(fact.parts)): mirror_plane(solid.vertices, fact) for fact in mirrors}
        cuts = [_cut(solid.vertices[triangles], *plane) for plane in list(planes.values())[:MOST_CENTRE_LINES]]
        return cls(
            facts,
            _squares([face[0] for face in front], of_kind[Kind.RIGHT_ANGLE], shown, seen),
            _numbered(of_kind[Kind.PARALLEL], shown, seen),
            _numbered(telling, shown, seen),
            np.concatenate([np.empty((0, 2, 3)), *cuts]),
        )


def mirror_plane(vertices: Floats, fact: Fact) -> tuple[Floats, Floats]:
    """A point of it, and its unit normal."""
    pairs = vertices[np.array(fact.parts)]
    across = pairs[:, 1] - pairs[:, 0]
    return pairs.mean(axis=(0, 1)), unit(across[np.linalg.norm(across, axis=1).argmax()])


def _squares(outlines: list[list[int]], right_angles: list[Fact], shown: set[frozenset[int]], seen: Floats) -> Ints:
    """Where every corner of a face is square, its nearest speaks for the rest."""
    square = {frozenset(map(frozenset, fact.parts)) for fact in right_angles}
    marks = []
    for loop in outlines:
        corners = zip(loop, np.roll(loop, 1).tolist(), np.roll(loop, -1).tolist(), strict=True)
        found = [(v, a, b) for v, a, b in corners if frozenset({frozenset((v, a)), frozenset((v, b))}) in square]
        in_sight = [(v, a, b) for v, a, b in found if {frozenset((v, a)), frozenset((v, b))} <= shown]
        marks += sorted(in_sight, key=lambda corner: -seen[corner[0], 2])[: 1 if len(found) == len(loop) else None]
    return np.array(marks, np.int64).reshape(-1, 3)


def _numbered(groups: list[Fact], shown: set[frozenset[int]], seen: Floats) -> Ints:
    """The longest lines of the largest groups that have at least two on show."""
    lines = [[line for line in group.parts if frozenset(line) in shown] for group in groups]
    largest = sorted((group for group in lines if len(group) > 1), key=len, reverse=True)[:MARKED_GROUPS]
    longest = [sorted(group, key=lambda line: -math.dist(*seen[list(line), :2]))[:MARKED_LINES] for group in largest]
    rows = [(*line, number) for number, group in enumerate(longest, 1) for line in group]
    return np.array(rows, np.int64).reshape(-1, 3)


def _cut(triangles: Floats, point: Floats, normal: Floats) -> Floats:
    """(k, 2, 3) segments in which a plane cuts (t, 3, 3) triangles."""
    heights = (triangles - point) @ normal
    following, their_heights = np.roll(triangles, -1, axis=1), np.roll(heights, -1, axis=1)
    crossed = (heights > 0) != (their_heights > 0)  # two sides of a triangle, or none
    shares = heights[crossed] / (heights - their_heights)[crossed]
    return (triangles[crossed] + shares[:, None] * (following - triangles)[crossed]).reshape(-1, 2, 3)
