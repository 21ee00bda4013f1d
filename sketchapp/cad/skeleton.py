"""Getting a drawing's sticks ready to be thickened, as they were meant: joined, straight, and level at the feet."""

from dataclasses import replace

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal, norms, sides, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.segments import cross
from sketchapp.geometry.solid import Origin, Solid

ASKEW = np.radians(4)  # a loose stick that is this near to an axis was meant to follow it
NEAR = 0.04  # of the diagonal: as nearly as a hand brings a foot to the ground, or aims a leg at a corner


def own_axes(solid: Solid) -> Floats:
    """Returns the solid's axes as the rows of a rotation."""
    axes = np.eye(3) if solid.axes is None else solid.axes
    return np.array([np.cross(axes[1], axes[2]), axes[1], axes[2]])


def steadied(solid: Solid) -> Solid:
    """Returns the solid with its loose sticks along the axes that they nearly follow, and its feet on one level."""
    facts, solid = list(solid.assumptions), _joined_out_of_sight(solid)
    axes, legs = own_axes(solid), []
    points = solid.vertices @ axes.T
    for root, tip in _loose(solid):
        run = points[tip] - points[root]
        if abs(unit(run)[axis := np.abs(run).argmax()]) > np.cos(ASKEW):
            points[tip] = points[root] + np.eye(3)[axis] * run
            legs += [(root, tip)] * bool(axis == 2 and run[2] < 0)
    used = points[np.unique(solid.edges)]
    legs = [leg for leg in legs if points[leg[1], 2] < used[:, 2].min() + NEAR * diagonal(used)]
    if len(legs) > 1:
        roots, feet = np.transpose(legs)
        points[feet, 2] = points[feet, 2].mean()
        facts.append(Fact(Kind.PARALLEL, tuple(legs)))
        facts += [Fact(Kind.EQUAL, tuple(legs))] * bool(np.ptp(points[roots, 2]) < 1e-7 * diagonal(used))
    return replace(solid, vertices=points @ axes, origin=Origin(facts=tuple(facts)))


def _loose(solid: Solid) -> list[tuple[int, int]]:
    """Returns the sticks that have a loose end, with that end last. Of two, it is the lower on the page."""
    degrees = np.bincount(solid.edges.ravel())
    ordered = (sorted(stick, key=lambda end: (-degrees[end], -solid.vertices[end, 1])) for stick in solid.sticks)
    return [(root, tip) for root, tip in ordered if degrees[tip] == 1]


def _joined_out_of_sight(solid: Solid) -> Solid:
    """Returns the solid with each stick that starts on an edge, and points at a corner beyond, joined to that."""
    points, edges, loose = solid.vertices.copy(), solid.edges.copy(), _loose(solid)
    page, taken = solid.camera.project(points)[:, :2], {root for root, _ in loose}
    loops = [loop for face in solid.faces for loop in face]
    bends = ((a, b, c) for loop in loops for (a, b), c in zip(sides(loop), np.roll(loop, -2), strict=True))
    corners = {b for a, b, c in bends if unit(points[b] - points[a]) @ unit(points[c] - points[b]) < np.cos(2 * ASKEW)}
    free = np.array(sorted(corners - taken), int)
    for root, tip in loose:
        way, offsets = unit(page[root] - page[tip]), page[free] - page[root]
        misses = np.abs(cross(way, offsets))
        aimed_at = free[(offsets @ way > 0) & (misses < NEAR * diagonal(page[edges.ravel()]))]
        if root not in corners and len(aimed_at):
            corner = aimed_at[norms(page[aimed_at] - page[root]).argmin()]
            stretch = (page[corner] - page[tip]) @ way / norms(page[root] - page[tip])
            points[tip] = points[corner] + stretch * (points[tip] - points[root])
            edges[(edges == tip).any(axis=1)] = corner, tip
    return replace(solid, vertices=points, edges=edges)
