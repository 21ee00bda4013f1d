"""Lengths, angles and areas on a solid, in its own units."""

import numpy as np

from sketchapp.geometry.arrays import Face, Floats, sides, unit
from sketchapp.geometry.curved import Curved
from sketchapp.geometry.design import Angle, Dimension, Distance, Length, Size
from sketchapp.geometry.drawn import DIAMETERS, DrawnSize, kind_of
from sketchapp.geometry.naming import Corners
from sketchapp.geometry.solid import Solid, area_vector

ROUGHLY_PARALLEL = 15.0  # degrees; a typed distance makes such faces parallel


def length(solid: Solid, edge: Corners) -> float:
    return float(np.linalg.norm(vector(solid, edge)))


def vector(solid: Solid, edge: Corners) -> Floats:
    return solid.vertices[edge[1]] - solid.vertices[edge[0]]


def area(solid: Solid, face: int) -> float:
    return float(np.linalg.norm(area_vector(solid.vertices, solid.faces[face])))


def normal(solid: Solid, face: int) -> Floats:
    return unit(area_vector(solid.vertices, solid.faces[face]))


def owners(solid: Solid) -> dict[tuple[int, int], int]:
    """Returns the face that each side belongs to. The face across it has the same side reversed."""
    return {side: index for index, face in enumerate(solid.faces) for loop in face for side in sides(loop)}


def centroid(solid: Solid, face: int) -> Floats:
    """Returns the centroid of a face's outline, taken as filled."""
    loop = solid.faces[face][0]
    fan = solid.vertices[[(loop[0], a, b) for a, b in sides(loop)]]
    areas = np.cross(fan[:, 1] - fan[:, 0], fan[:, 2] - fan[:, 0]) @ normal(solid, face)
    return areas @ fan.mean(axis=1) / areas.sum()


def degrees_between(first: Floats, second: Floats) -> float:
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second)), first @ second)))


def are_parallel(first: Floats, second: Floats, within: float = 1e-4) -> bool:
    """Returns whether two vectors are parallel either way round, to `within` so many degrees."""
    return abs(degrees_between(first, second) - 90) > 90 - within


def ends_of(dimension: Length | Distance, solid: Solid) -> tuple[Floats, Floats]:
    """Returns two points that are as far apart as it measures."""
    if isinstance(dimension, Length):
        start, end = solid.vertices[list(dimension.edge)]
        is_silhouette = solid.curved and not np.isin(dimension.edge, solid.edges).all()
        return start, _along_an_axis(solid.curved, start, end) if solid.curved and is_silhouette else end
    small, large = sorted(map(solid.face_at, (dimension.first, dimension.second)), key=lambda face: area(solid, face))
    if not are_parallel(normal(solid, small), way := normal(solid, large), ROUGHLY_PARALLEL):
        raise ValueError("its faces are not parallel")
    start = centroid(solid, small)
    return start, start + way * (way @ (centroid(solid, large) - start))


def value_of(dimension: Dimension, solid: Solid) -> float:
    """Returns what it measures now. Raises ValueError if the solid has no such parts."""
    if isinstance(dimension, Size):
        return measure_of(dimension, solid).value
    corners = np.arange(solid.curved.own) if solid.curved else solid.edges
    if not isinstance(dimension, Distance) and not np.isin(dimension.corners, corners).all():
        raise ValueError("it does not end at corners of the solid")
    if isinstance(dimension, Angle):
        return degrees_between(vector(solid, dimension.first), vector(solid, dimension.second))
    return float(np.linalg.norm(np.subtract(*ends_of(dimension, solid))))


def measure_of(size: Size, solid: Solid) -> DrawnSize:
    """Returns the drawn size that it names. Raises ValueError, naming those that there are, if there is none."""
    if (step := next((step for step in solid.drawn if step.name == size.of), None)) is None:
        names = ", ".join(step.name for step in solid.drawn[:8])
        raise ValueError(f"the drawing shows no {size.of}" + f", but {names}" * bool(names))
    return step.measure(size.name)


def spans_round(size: Size, solid: Solid) -> Floats:
    """Returns the (k, 2, 3) ends of a drawn length, at each side of what has it. A diameter or a radius has none."""
    span, curved = measure_of(size, solid).span, solid.curved
    if span is None or curved is None:
        return np.empty((0, 2, 3))
    step, (axis, *levels) = next(step for step in solid.drawn if step.name == size.of), span
    own = np.array([key in step.faces for key in curved.keys])[curved.patches]
    points = curved.in_body(solid.vertices[np.concatenate([solid.faces[face][0] for face in np.flatnonzero(own)])])
    others = np.delete(np.eye(3), axis, axis=0)
    ways = np.vstack([-others, others]) + 1e-4 * np.vstack([others[::-1], -others[::-1]])  # a block gives each corner
    ends = points[(points @ ways.T).argmax(axis=0), None].repeat(2, axis=1)
    ends[..., axis] = levels
    return curved.in_solid(ends)


def at_diameter(size: Size, solid: Solid, points: Floats) -> Floats:
    """Returns those of some (n, 3) points on a size's faces where it is measured, such as one rim of a cone."""
    drawn, curved = measure_of(size, solid), solid.curved
    if curved is None or kind_of(drawn.name) not in DIAMETERS:
        return points
    step = next(step for step in solid.drawn if step.name == size.of)
    sweep = curved.body.sweeps[curved.sources[curved.keys.index((drawn.faces or step.faces)[0])][0]]
    radii = np.linalg.norm(curved.in_body(points)[:, sweep.across] - sweep.place, axis=1)
    misses = np.abs(2 * radii * np.linalg.norm(curved.frame[0]) / drawn.value - 1)
    return points[misses < misses.min() + 1e-3] if sweep.turned else points


def _along_an_axis(curved: Curved, start: Floats, end: Floats) -> Floats:
    """Returns the end of a line as if it ran exactly along the body's axis that it follows on the page, if any.

    A silhouette's ends are exactly level with their rims, but only roughly above each other.
    """
    body, ends = curved.body, curved.in_body(np.array([start, end]))
    seen = body.camera.project(body.in_drawing(np.vstack([ends, ends[0] + np.eye(3)])))[:, :2]
    way, *axes = unit(seen[1:] - seen[0])
    axis = int(np.abs(axes @ way).argmax())
    if abs(axes[axis] @ way) < np.cos(np.radians(ROUGHLY_PARALLEL / 3)):
        return end
    return curved.in_solid(np.where(np.arange(3) == axis, ends[1], ends[0]))


def plane_axes(normal: Floats) -> Floats:
    """Returns (2, 3) rows: a right and an up for a plane that is seen against its unit normal."""
    right = unit(np.cross(np.eye(3)[np.abs(normal).argmin()], normal))
    return np.array([right, np.cross(normal, right)])


def lies_within(vertices: Floats, face: Face, point: Floats) -> bool:
    """Returns whether a point is over a face, and not over one of its holes."""
    axes = plane_axes(unit(area_vector(vertices, face)))
    ends = (vertices[[side for loop in face for side in sides(loop)]] - point) @ axes.T @ np.array([1, 1j])
    return bool(abs(np.angle(ends[:, 1] * ends[:, 0].conj()).sum()) > 3)


def axis_of(vector: Floats) -> int | None:
    """Returns the axis that a vector follows, if any."""
    axis = int(np.abs(vector).argmax())
    return axis if abs(vector[axis]) > (1 - 1e-9) * np.linalg.norm(vector) else None
