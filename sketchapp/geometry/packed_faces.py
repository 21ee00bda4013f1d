"""Flat faces packed into arrays, and the questions that are asked of many of them at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, enclosed_volume, sides
from sketchapp.kernels import kernel, kernel_part

BEHIND = 1e-3  # of a unit diagonal: how far behind a face a point must be to count as hidden


@dataclass(frozen=True)
class PackedFaces:
    """Tolerances suit points whose diagonal is about 1."""

    points: Floats  # (n, 3)
    sides: Ints  # (s, 2), face by face, holes included
    starts: Ints  # (f + 1,) where each face's sides begin
    planes: Floats  # (f, 4): the unit normal, and normal · point
    areas: Floats  # (f,)
    boxes: Floats  # (f, 2, 3): the least and greatest corner

    @staticmethod
    def of(points: Floats, faces: list[Face]) -> PackedFaces:
        runs = [[side for loop in face for side in sides(loop)] for face in faces]
        packed = np.array([side for run in runs for side in run], np.int64).reshape(-1, 2)
        return PackedFaces.packed(points, packed, np.cumsum([0, *map(len, runs)]))

    @staticmethod
    def packed(points: Floats, sides: Ints, starts: Ints) -> PackedFaces:
        count = len(starts) - 1
        arrays = np.zeros((count, 4)), np.empty(count), np.empty((count, 2, 3))
        facets = PackedFaces(np.ascontiguousarray(points), sides, starts, *arrays)
        _measure(facets.points, sides, starts, *arrays)
        return facets

    @property
    def normals(self) -> Floats:
        return self.planes[:, :3]

    @property
    def volume(self) -> float:
        hubs = self.sides[self.starts[self.owners], 0]
        return enclosed_volume(self.points[np.column_stack([hubs, self.sides])])

    @cached_property
    def owners(self) -> Ints:
        """The face of each side."""
        return np.arange(len(self.areas)).repeat(self.starts[1:] - self.starts[:-1])

    @property
    def centres(self) -> Floats:
        totals = np.add.reduceat(self.points.take(self.sides[:, 0], axis=0), self.starts[:-1])
        return totals / (self.starts[1:] - self.starts[:-1])[:, None]

    def hidden_shares(self, lines: Ints, samples: int = 9) -> Floats:
        """How much of each line is behind some face, seen from +z."""
        shares = np.zeros(len(lines))
        _hide(self.points, self.sides, self.starts, self.planes, self.boxes, lines, samples, shares)
        return shares

    def cover(self, points: Floats, margin: float, insets: Floats, slack: float) -> tuple[Floats, Ints]:
        """Seen from +z: how far each point is behind the faces, each grown by `margin`; and the face that it lies on.

        The first is -inf where no face is near. To lie on a face, a point is within `slack` of its plane and more than
        that face's inset from its outline; -1 stands for none.
        """
        depths, hosts = np.full(len(points), -np.inf), np.full(len(points), -1)
        own = self.points, self.sides, self.starts, self.planes, self.boxes
        _cover(*own, np.ascontiguousarray(points), margin, insets, slack, depths, hosts)
        return depths, hosts

    def cuts(self, lines: Ints, slack: float, lying: bool = True) -> Ints:
        """Returns, for each line, a face that it pierces, crosses the outline of or (if `lying` counts) lies in; else
        -1.

        Anything within `slack` of only touching is allowed, except a line in the face's plane that ends on its outline.
        """
        found = np.full(len(lines), -1)
        _cut(self.points, self.sides, self.starts, self.planes, self.boxes, lines, slack, lying, found)
        return found

    def parallel_pairs(self, some: Flags, others: Flags) -> tuple[Ints, Floats]:
        """(k, 2) nearly parallel faces, one of each flagged set, and how far the first's middle is over the second."""
        pairs = np.argwhere((np.abs(self.normals @ self.normals.T) > 0.995) & some[:, None] & others)
        planes = self.planes[pairs[:, 1]]
        return pairs, np.vecdot(self.centres[pairs[:, 0]], planes[:, :3]) - planes[:, 3]

    def abut(self, pairs: Ints, slack: float) -> Flags:
        """Whether each pair of faces in one plane is opposed, and shares some area as far as their boxes tell."""
        first, second = self.boxes[pairs.T]
        shared = np.sort(np.minimum(first[:, 1], second[:, 1]) - np.maximum(first[:, 0], second[:, 0]), axis=1)
        return (np.vecdot(*self.normals[pairs.T]) < 0) & (shared[:, 1] > slack) & (shared[:, 0] > -slack)

    def enclosures(self, slack: Floats) -> Ints:
        """(k, 2) faces, the first within the second as seen from +z, give or take each point's slack."""
        count = len(self.areas)
        within = np.zeros((count, count), bool)
        _enclose(self.points, self.sides, self.starts, self.boxes, slack, within)
        return np.argwhere(within)


@kernel
def _measure(points: Floats, sides: Ints, starts: Ints, planes: Floats, areas: Floats, boxes: Floats) -> None:
    for face in range(len(areas)):
        first, last = starts[face], starts[face + 1]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            low, high = np.inf, -np.inf
            for side in range(first, last):
                a, b = sides[side, 0], sides[side, 1]
                planes[face, axis] += (points[a, i] - points[b, i]) * (points[a, j] + points[b, j]) / 2
                low, high = min(low, points[a, axis]), max(high, points[a, axis])
            boxes[face, 0, axis], boxes[face, 1, axis] = low, high
        areas[face] = np.sqrt(planes[face, 0] ** 2 + planes[face, 1] ** 2 + planes[face, 2] ** 2)
        for axis in range(3):
            planes[face, axis] /= areas[face] + 1e-300
            for side in range(first, last):
                planes[face, 3] += planes[face, axis] * points[sides[side, 0], axis] / (last - first)


@kernel_part
def _inset(points: Floats, sides: Ints, first: int, last: int, i: int, j: int, x: float, y: float) -> float:
    """How far inside an outline the point (x, y) is, on the axes i and j; negative outside."""
    inside, nearest = False, np.inf
    for side in range(first, last):
        a, b = sides[side, 0], sides[side, 1]
        run, rise, dx, dy = points[b, i] - points[a, i], points[b, j] - points[a, j], x - points[a, i], y - points[a, j]
        if (points[a, j] > y) != (points[b, j] > y) and (run * dy - rise * dx) * rise > 0:
            inside = not inside
        t = min(1.0, max(0.0, (dx * run + dy * rise) / (run * run + rise * rise + 1e-300)))
        nearest = min(nearest, (dx - t * run) ** 2 + (dy - t * rise) ** 2)
    return np.sqrt(nearest) if inside else -np.sqrt(nearest)


@kernel
def _hide(
    points: Floats, sides: Ints, starts: Ints, planes: Floats, boxes: Floats, lines: Ints, samples: int, shares: Floats
) -> None:
    for line in range(len(lines)):
        a, b = lines[line, 0], lines[line, 1]
        for sample in range(samples):
            t = (sample + 0.5) / samples
            x = points[a, 0] + t * (points[b, 0] - points[a, 0])
            y = points[a, 1] + t * (points[b, 1] - points[a, 1])
            z = points[a, 2] + t * (points[b, 2] - points[a, 2]) + BEHIND
            for face in range(len(planes)):
                if not (boxes[face, 0, 0] < x < boxes[face, 1, 0] and boxes[face, 0, 1] < y < boxes[face, 1, 1]):
                    continue
                if (planes[face, 3] - planes[face, 0] * x - planes[face, 1] * y) / planes[face, 2] <= z:
                    continue
                own = False  # a face that is not quite flat must not hide its own sides
                for side in range(starts[face], starts[face + 1]):
                    own |= sides[side, 0] + sides[side, 1] == a + b and (sides[side, 0] == a or sides[side, 0] == b)
                if not own and _inset(points, sides, starts[face], starts[face + 1], 0, 1, x, y) > 0:
                    shares[line] += 1 / samples
                    break


@kernel
def _cover(
    points: Floats,
    sides: Ints,
    starts: Ints,
    planes: Floats,
    boxes: Floats,
    probes: Floats,
    margin: float,
    insets: Floats,
    slack: float,
    depths: Floats,
    hosts: Ints,
) -> None:
    for face in range(len(planes)):
        left, right = boxes[face, 0, 0] - margin, boxes[face, 1, 0] + margin
        low, high = boxes[face, 0, 1] - margin, boxes[face, 1, 1] + margin
        for probe in range(len(probes)):
            x, y = probes[probe, 0], probes[probe, 1]
            if left < x < right and low < y < high:
                depth = planes[face, 3] - planes[face, 0] * x - planes[face, 1] * y - planes[face, 2] * probes[probe, 2]
                if abs(depth) < slack or (depth > depths[probe] and depths[probe] < 4 * margin):
                    inset = _inset(points, sides, starts[face], starts[face + 1], 0, 1, x, y)
                    if inset > -margin:
                        depths[probe] = max(depths[probe], depth)
                    if inset > insets[face] and abs(depth) < slack:
                        hosts[probe] = face


@kernel
def _cut(
    points: Floats,
    sides: Ints,
    starts: Ints,
    planes: Floats,
    boxes: Floats,
    lines: Ints,
    slack: float,
    lying: bool,
    found: Ints,
) -> None:
    for line in range(len(lines)):
        a, b = lines[line, 0], lines[line, 1]
        for face in range(len(planes)):
            apart, dropped, height_a, height_b = False, 0, -planes[face, 3], -planes[face, 3]
            for axis in range(3):
                apart |= max(points[a, axis], points[b, axis]) < boxes[face, 0, axis] - slack
                apart |= min(points[a, axis], points[b, axis]) > boxes[face, 1, axis] + slack
            if apart:
                continue
            for axis in range(3):
                height_a += planes[face, axis] * points[a, axis]
                height_b += planes[face, axis] * points[b, axis]
                dropped = axis if abs(planes[face, axis]) > abs(planes[face, dropped]) else dropped
            i, j, first, last = (dropped + 1) % 3, (dropped + 2) % 3, starts[face], starts[face + 1]
            pierces = min(height_a, height_b) < -slack and max(height_a, height_b) > slack
            in_plane = max(abs(height_a), abs(height_b)) <= slack
            if not (pierces or in_plane):
                continue
            touches = False
            for side in range(first, last):
                c, d = sides[side, 0], sides[side, 1]
                touches |= c in (a, b)
                for end in (a, b):  # an outline may not even touch itself, as it does where a gap has closed
                    if in_plane and end != c and end != d:
                        gap = _inset(points, sides, side, side + 1, i, j, points[end, i], points[end, j])
                        found[line] = (
                            face if abs(gap) < 1e-7 and max(abs(height_a), abs(height_b)) < 1e-7 else found[line]
                        )
                if (
                    in_plane
                    and _straddles(points, a, b, c, d, i, j, slack)
                    and _straddles(points, c, d, a, b, i, j, slack)
                ):
                    found[line] = face
            if not touches and (pierces or lying):
                t = height_a / (height_a - height_b) if pierces else 0.5
                x, y = (1 - t) * points[a, i] + t * points[b, i], (1 - t) * points[a, j] + t * points[b, j]
                if _inset(points, sides, first, last, i, j, x, y) > slack:
                    found[line] = face


@kernel_part
def _straddles(points: Floats, a: int, b: int, c: int, d: int, i: int, j: int, slack: float) -> bool:
    """Whether C and D are clearly on opposite sides of the line AB, on the axes i and j."""
    run, rise = points[b, i] - points[a, i], points[b, j] - points[a, j]
    left_c = run * (points[c, j] - points[a, j]) - rise * (points[c, i] - points[a, i])
    left_d = run * (points[d, j] - points[a, j]) - rise * (points[d, i] - points[a, i])
    return left_c * left_d < 0 and min(left_c**2, left_d**2) > slack**2 * (run * run + rise * rise)


@kernel
def _enclose(points: Floats, sides: Ints, starts: Ints, boxes: Floats, slack: Floats, within: Floats) -> None:
    for inner in range(len(boxes)):
        for outer in range(len(boxes)):
            fits = inner != outer
            for side in range(starts[inner], starts[inner + 1]):
                if not fits:
                    break
                corner = sides[side, 0]
                x, y, give = points[corner, 0], points[corner, 1], slack[corner]
                fits = boxes[outer, 0, 0] - give < x < boxes[outer, 1, 0] + give
                fits = fits and boxes[outer, 0, 1] - give < y < boxes[outer, 1, 1] + give
                if fits:
                    first, last = starts[outer], starts[outer + 1]
                    fits = _inset(points, sides, first, last, 0, 1, x, y) > -give
            within[inner, outer] = fits
