"""Guessing the exact point that the pointer is after, with the evidence to show for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.segments import cross, distances_to

NEARBY = 24  # lines; with every line of a large drawing on offer, any direction would be parallel to something
WIDEST = np.sin(np.radians(5))  # a short line is not pulled round further than this
SAME_WAY = np.sin(np.radians(3))
POINT_PULL = 1.5  # a point draws the pointer from this much further than a direction does


class Direction(NamedTuple):
    way: Floats  # a unit vector
    label: str
    axis: int | None = None  # 0, 1 or 2 for x, y or up
    line: Floats | None = None  # (2, 2), the line that it was taken from


PAGE_AXES = (Direction(np.array([0.0, 1.0]), "Vertical", 2), Direction(np.array([1.0, 0.0]), "Horizontal", 0))


@dataclass(frozen=True, eq=False)
class Inference:
    point: Floats
    label: str
    direction: Direction | None = None  # from the origin; this is what can be locked
    guides: Sequence[Floats] = ()  # (2, 2) construction lines
    equal: Floats | None = None  # (2, 2), the line whose length is matched


def infer(
    drawing: Drawing,
    pointer: Floats,
    reach: float,
    origin: Floats | None = None,
    *,
    over: Floats | None = None,
    axes: Sequence[Direction] = PAGE_AXES,
    locked: Direction | None = None,
) -> Inference | None:
    """What the pointer is within `reach` of, if anything.

    Args:
        origin: The other end of the line that is being drawn.
        over: The (2, 2) line under the pointer.
        locked: A direction to keep to, however far the pointer strays.
    """
    if over is not None and not locked and np.linalg.norm(over.mean(axis=0) - pointer) < POINT_PULL * reach:
        return Inference(over.mean(axis=0), "Midpoint")
    if origin is None or not (locked or np.linalg.norm(pointer - origin) > 2 * reach):
        return None
    lines = _nearby(drawing, origin, pointer)
    directions = [*axes, *(Direction(unit(line[1] - line[0]), "Parallel", line=line) for line in lines)]
    direction = locked or _heading(directions, pointer - origin, reach)
    if direction and direction.line is not None and _ends_at(direction.line, origin).any():
        direction = direction._replace(label="In line")
    if not locked and (closing := _nearest(_closings(lines, origin), pointer, POINT_PULL * reach)):
        return closing
    if direction is None:
        return None if over is not None else _nearest(_radii(lines, origin, pointer), pointer, reach / 2)
    foot = origin + direction.way * ((pointer - origin) @ direction.way)
    if over is not None:
        point = _meeting(origin, direction.way, over[0], unit(over[1] - over[0]))
        if point is not None and np.linalg.norm(point - foot) < 2 * reach:
            return Inference(point, f"{direction.label}, on the line", direction)
        if not locked:
            return None
    corners = drawing.vertices[np.isin(drawing.degrees, (1, 2))]
    return (
        _nearest(_equal_lengths(lines, origin, direction), foot, reach)
        or _nearest(_alignments(corners, origin, foot, direction, directions), foot, reach)
        or Inference(foot, direction.label, direction)
    )


def _nearby(drawing: Drawing, origin: Floats, pointer: Floats) -> Floats:
    """(k, 2, 2) lines, nearest first."""
    lines = drawing.vertices[drawing.edges]
    distances = sum(distances_to(lines, point) for point in (origin, pointer))
    distances = np.where(_ends_at(lines, origin).any(axis=1), 0, distances)
    return lines[np.argsort(distances, kind="stable")[:NEARBY]]


def _ends_at(lines: Floats, point: Floats) -> Flags:
    return np.asarray((lines == point).all(axis=-1))


def _heading(directions: list[Direction], offset: Floats, reach: float) -> Direction | None:
    """Where several nearly agree, the first is taken, so that the guide does not flicker between them."""
    ways = np.array([direction.way for direction in directions]).reshape(-1, 2)
    misses = np.abs(cross(ways, offset))
    near = misses < min(reach, WIDEST * float(np.linalg.norm(offset)))
    if not near.any():
        return None
    return directions[int((near & (np.abs(cross(ways, ways[misses.argmin()])) < SAME_WAY)).argmax())]


def _nearest(options: Iterator[Inference], pointer: Floats, reach: float) -> Inference | None:
    best = min(options, key=lambda option: np.hypot(*(option.point - pointer)), default=None)
    return best if best and np.hypot(*(best.point - pointer)) < reach else None


def _far_ends(lines: Floats, corner: Floats) -> Floats:
    return lines[_ends_at(lines, corner)[:, ::-1]]


def _closings(lines: Floats, origin: Floats) -> Iterator[Inference]:
    for corner in _far_ends(lines, origin):
        for beyond in _far_ends(lines, corner):
            if abs(cross(unit(origin - corner), unit(beyond - corner))) > WIDEST:
                point, side = origin + beyond - corner, np.array([corner, beyond])
                direction = Direction(unit(beyond - corner), "Parallel", line=side)
                yield Inference(point, "Closes a parallelogram", direction, [np.array([beyond, point])], side)


def _radii(lines: Floats, origin: Floats, pointer: Floats) -> Iterator[Inference]:
    for end in _far_ends(lines, origin):
        point = origin + unit(pointer - origin) * np.linalg.norm(end - origin)
        yield Inference(point, "Equal length", equal=np.array([origin, end]))


def _equal_lengths(lines: Floats, origin: Floats, direction: Direction) -> Iterator[Inference]:
    """Yields snaps to the length of another line. Only parallel lines count: the rest are foreshortened differently."""
    runs = lines[:, 1] - lines[:, 0]
    for line in lines[np.abs(cross(unit(runs), direction.way)) < SAME_WAY]:
        run = direction.way * np.linalg.norm(line[1] - line[0])
        for point in (origin + run, origin - run):
            yield Inference(point, f"{direction.label}, equal length", direction, equal=line)


def _alignments(
    corners: Floats, origin: Floats, foot: Floats, direction: Direction, directions: list[Direction]
) -> Iterator[Inference]:
    """Points from which the next line can run to an unfinished corner in a direction that is already in use."""
    ways = np.array([other.way for other in directions if other.line is not None]).reshape(-1, 2)
    ways = ways[~np.tril(np.abs(cross(ways[:, None], ways)) < SAME_WAY, -1).any(axis=1)][:4]
    for corner in corners[np.argsort(np.hypot(*(corners - foot).T))[:6]]:
        if abs(cross(unit(corner - origin), direction.way)) > WIDEST:
            for way in ways:
                if (point := _meeting(origin, direction.way, corner, way)) is not None:
                    label = f"{direction.label}, in line with a corner"
                    yield Inference(point, label, direction, [np.array([corner, point])])


def _meeting(start: Floats, way: Floats, other: Floats, other_way: Floats) -> Floats | None:
    sine = cross(way, other_way)
    return start + way * cross(other - start, other_way) / sine if abs(sine) > 2 * WIDEST else None
