"""A flat outline, drawn face on to be revolved, as a thin plate: a solid that takes dimensions like any other."""

import pkgutil

import numpy as np

from sketchapp.cad.arc_outline import runs_round
from sketchapp.geometry.arrays import Floats, diagonal, sides, unit
from sketchapp.geometry.design import Design
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.features import Revolve
from sketchapp.geometry.naming import Made
from sketchapp.geometry.segments import cross
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.geometry.squaring import ASKEW, squared

THICKNESS = 0.02  # of the diagonal
EXACT = 1e-9
PROFILE = Made("Profile A", "start")  # the face of an outline that has arcs
CURVED_PLATE = "sketchapp.cad.curved_plate:curved_plate"  # by name, since it loads OpenCASCADE


def outline_of(drawing: Drawing) -> list[int] | None:
    """Returns its corners, anticlockwise, if its lines make one loop and nothing else is drawn."""
    if drawing.arcs or len(drawing.edges) < 3 or not np.isin(drawing.degrees, (0, 2)).all():
        return None
    loop = drawing.edges[0].tolist()
    while (
        following := int(drawing.edges[(drawing.edges == loop[-1]).any(axis=1)].sum()) - 2 * loop[-1] - loop[-2]
    ) != loop[0]:
        loop.append(following)
    if len(loop) < len(drawing.edges):
        return None
    return loop if cross(*drawing.vertices[np.array(sides(loop)).T]).sum() > 0 else loop[::-1]


def is_one_outline(drawing: Drawing) -> bool:
    return bool(outline_of(drawing) or runs_round(drawing))


def turning_of(drawing: Drawing, design: Design) -> Revolve | None:
    """Returns the design's revolve of the whole drawing, if it has one and the drawing is one outline."""
    revolve = next((each for each in design.of_kind(Revolve) if each.outline is None), None)
    return revolve if revolve and is_one_outline(drawing) else None


def upright(drawing: Drawing, ends: list[int]) -> Floats:
    """Returns right and up as rows, with up along the line between two ends, if there are two."""
    up = unit(np.diff(drawing.vertices[ends], axis=0)[0]) if len(ends) == 2 else np.array([0.0, 1])
    up = up.round() if np.abs(up).min() < ASKEW else up
    return np.array([[up[1], -up[0]], up]) * np.sign(up @ [1e-3, 1])


def plate_of(drawing: Drawing, revolve: Revolve) -> Solid | None:
    """Returns the plate of a drawing that is one outline. It stands with the revolve's axis upright."""
    axis = revolve.axis if isinstance(revolve.axis, tuple) else ()
    if (loop := outline_of(drawing)) is None:
        return pkgutil.resolve_name(CURVED_PLATE)(drawing, runs_round(drawing), axis)
    turn = upright(drawing, [end for end in axis if end in loop])
    count, ring = len(drawing.vertices), squared(drawing.vertices[loop] @ turn.T)
    if _levels_at(ring, ring[:, 1].min()) < 2 <= _levels_at(ring, ring[:, 1].max()):  # it cannot stand on a point
        turn, ring = -turn, -ring
    front = np.insert(drawing.vertices, 2, 0.0, axis=1)
    front[loop, :2] = ring @ turn
    back = [corner + count for corner in loop]
    faces = [[loop], [back[::-1]], *([[b, a, a + count, b + count]] for a, b in sides(loop))]
    across = [(corner, corner + count) for corner in loop]
    (x, y), (u, v) = turn
    return Solid(
        np.vstack([front, front - [0, 0, THICKNESS * diagonal(ring)]]),
        np.array([*sides(loop), *sides(back), *across]),
        faces,
        origin=Origin(facts=_facts(ring, loop, back, across)),
        axes=np.array([[x, y, 0], [0, 0, -1], [u, v, 0]]),
    )


def _levels_at(ring: Floats, height: float) -> int:
    return int((np.abs(ring[:, 1] - height) < EXACT * diagonal(ring)).sum())


def _facts(ring: Floats, front: list[int], back: list[int], across: list[tuple[int, int]]) -> tuple[Fact, ...]:
    """Returns what keeps it square as it is given dimensions."""
    ways, pairs = np.abs(unit(np.roll(ring, -1, axis=0) - ring)), list(zip(sides(front), sides(back), strict=True))
    groups = [[side for k in np.flatnonzero(ways[:, axis] < EXACT) for side in pairs[k]] for axis in range(2)]
    facts = [Fact(Kind.PARALLEL, tuple(group)) for group in (across, *groups, *pairs) if group]
    facts += [Fact(Kind.RIGHT_ANGLE, (across[0], side)) for side in sides(front)]
    return (*facts, *([Fact(Kind.RIGHT_ANGLE, (groups[0][0], groups[1][0]))] if all(groups) else []))
