"""Sticks and sheets: the bars and mitred slabs that a thickness makes of bare lines and open faces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sketchapp.geometry.arrays import Face, Floats, area_vectors, norms, sides, unit
from sketchapp.geometry.solid import Solid

SQUARE = 1e-5  # a cosine that is smaller is that of a right angle
SHARPEST_FOLD = np.radians(10)
BURIED = 0.4  # of the thickness: how far a centred bar runs into a joint
Line = tuple[int, int]


@dataclass(frozen=True, eq=False)
class ThinParts:
    """A solid's lines and faces, in a frame of its own axes."""

    points: Floats
    solid: Solid
    towards_the_eye: Floats
    flush: bool = True  # bars that follow the axes line up with what they join; otherwise each is centred on its line

    def pieces(self, thickness: float) -> list[Solid]:
        """Returns closed solids that overlap or touch. Raises ValueError if a fold leaves no room for the thickness."""
        blocks = [_piece(self.points, group) for group in self._groups if _is_closed(group)]
        slabs = [self._slab(face, thickness) for face in range(len(self._panels))]
        return [*blocks, *slabs, *(self._bar(stick, thickness) for stick in self._runs)]

    @cached_property
    def _groups(self) -> list[list[Face]]:
        """The faces that are joined along folds, wound alike: outwards or, if open, with the nearest to the eye."""
        groups = list(_wound_alike(self.solid.faces))
        for group in groups:
            normals = area_vectors(self.points, group)
            middles = np.array([self.points[face[0]].mean(axis=0) for face in group])
            facing = normals[(middles @ self.towards_the_eye).argmax()] @ self.towards_the_eye
            if (np.vecdot(normals, middles).sum() if _is_closed(group) else facing) < 0:
                group[:] = map(_turned, group)
        return groups

    @cached_property
    def _panels(self) -> list[Face]:
        return [face for group in self._groups if not _is_closed(group) for face in group]

    @cached_property
    def _normals(self) -> Floats:
        return unit(area_vectors(self.points, self._panels))

    @cached_property
    def _beside(self) -> dict[Line, list[int]]:
        return _owners(self._panels)

    @cached_property
    def _neighbours(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for a, b in self.solid.edges.tolist():
            found[a].append(b)
            found[b].append(a)
        return found

    @cached_property
    def _runs(self) -> list[Line]:
        """The sticks, with those that continue one another made one, since every piece slows the fusing."""
        runs, waiting = list[Line](), {frozenset(stick) for stick in self.solid.sticks}
        for a, b in self.solid.sticks:
            if {a, b} in waiting:
                waiting.remove(frozenset((a, b)))
                runs.append((self._end_of_run(b, a, waiting), self._end_of_run(a, b, waiting)))
        return runs

    def _end_of_run(self, start: int, end: int, waiting: set[frozenset[int]]) -> int:
        """Returns the last vertex straight ahead of a stick, and takes the sticks on the way out of `waiting`."""
        ahead = unit(self.points[end] - self.points[start])
        for other in self._neighbours[end]:
            if {end, other} in waiting and norms(unit(self.points[other] - self.points[end]) - ahead) < SQUARE:
                waiting.remove(frozenset((end, other)))
                return self._end_of_run(end, other, waiting)
        return end

    @cached_property
    def _on_faces(self) -> set[int]:
        return {corner for face in self.solid.faces for loop in face for corner in loop}

    def _slab(self, panel: int, thickness: float) -> Solid:
        """Returns a slab behind a panel.

        At a fold it ends on the plane that halves the angle, and elsewhere squarely.
        """
        normal, points, backs, walls = self._normals[panel], list(self.points), list[list[int]](), list[Face]()
        for loop in self._panels[panel]:
            runs = np.diff(self.points[np.array(sides(loop))], axis=1)[:, 0]
            inwards = unit(np.cross(normal, runs))
            shifts = np.array([self._mitre(panel, side) @ way for side, way in zip(sides(loop), inwards, strict=True)])
            behind = []  # of each corner: where the side before it ends, and where the side after it starts
            for k, corner in enumerate(loop):
                ways, wanted = np.array([inwards[k - 1], inwards[k], normal]), [shifts[k - 1], shifts[k], -1]
                if abs(np.linalg.det(ways)) > SQUARE or abs(shifts[k - 1] - shifts[k]) < SQUARE:
                    steps = [np.linalg.lstsq(ways, wanted, rcond=SQUARE)[0]]
                else:  # a fold ends part of the way along a straight side
                    steps = [shifts[side] * inwards[side] - normal for side in (k - 1, k)]
                    walls.append([[corner, len(points), len(points) + 1]])
                behind.append(range(len(points), len(points) + len(steps)))
                points += [self.points[corner] + thickness * step for step in steps]
            for (a, b), run in zip(sides(list(range(len(loop)))), runs, strict=True):
                if (points[behind[b][0]] - points[behind[a][-1]]) @ run <= SQUARE * (run @ run):
                    raise ValueError("a panel is too narrow for it, between its folds")
                walls.append([[loop[b], loop[a], behind[a][-1], behind[b][0]]])
            backs.append([vertex for own in behind for vertex in own][::-1])
        return _piece(np.array(points), [self._panels[panel], backs, *walls])

    def _mitre(self, panel: int, side: Line) -> Floats:
        """Returns the step from a side to the back of a slab that is one unit thick."""
        beside = self._beside[min(side), max(side)]
        if len(beside) != 2:
            return -self._normals[panel]
        first, second = self._normals[beside]
        if first @ second < -np.cos(SHARPEST_FOLD):
            raise ValueError("a fold is too sharp")
        return -(first + second) / (1 + first @ second)

    def _bar(self, stick: Line, thickness: float) -> Solid:
        """Returns a square bar, with its sides as near to the axes as they can be."""
        ends = self.points[list(stick)]
        along = unit(ends[1] - ends[0])
        axis = np.eye(3)[np.abs(along).round(6).argmin()]
        right = unit(axis - along * (axis @ along))
        across = np.array([right, np.cross(along, right)])
        lows = np.array([self._span(stick[0], way) if self.flush and _is_axis(way) else -0.5 for way in across])
        section = thickness * (lows + np.array([[0, 0], [1, 0], [1, 1], [0, 1]])) @ across
        for end, outwards in enumerate((-along, along)):
            ends[end] += thickness * self._overrun(stick[end], outwards) * outwards
        walls = [[[a, b, b + 4, a + 4]] for a, b in sides([0, 1, 2, 3])]
        return _piece((ends[:, None] + section).reshape(8, 3), [[[3, 2, 1, 0]], [[4, 5, 6, 7]], *walls])

    def _overrun(self, vertex: int, outwards: Floats) -> float:
        """Returns how many thicknesses a bar runs on past its end, to fill a joint."""
        if len(self._neighbours[vertex]) == 1:
            return 0.0
        if not (self.flush and _is_axis(outwards)):
            return BURIED
        return 0.0 if vertex in self._on_faces else self._span(vertex, outwards) + 1

    def _span(self, vertex: int, way: Floats) -> float:
        """Returns how many thicknesses from a vertex material starts along an axis, either way. It ends one further on.

        All that is joined in one plane shares a side of it, so joints are flush: that of a panel in the plane, or
        else the side on which everything else lies, or else half of each.
        """
        axis = int(np.abs(way).argmax())
        start = float(self._starts[axis][vertex])
        return start if way[axis] > 0 else -1 - start

    @cached_property
    def _starts(self) -> list[Floats]:
        """For each axis, every vertex's span along it. A level is a connected set of lines square to the axis."""
        edges, count, starts = self.solid.edges, len(self.points), []
        for axis, cosines in enumerate(unit(self.points[edges[:, 1]] - self.points[edges[:, 0]]).T):
            flat, rising = (
                edges[np.abs(cosines) <= SQUARE],
                np.vstack([edges[cosines > SQUARE], edges[cosines < -SQUARE, ::-1]]),
            )
            levels = connected_components(coo_array((np.ones(len(flat)), flat.T), (count, count)), directed=False)[1]
            has_above, has_below = (np.isin(levels, levels[ends]) for ends in rising.T)
            starts.append(((has_above - 1.0) - has_below) / 2)
            for panel, cosine in zip(self._panels[::-1], self._normals[::-1, axis], strict=True):
                if abs(cosine) > 1 - SQUARE:
                    starts[axis][levels == levels[panel[0][0]]] = -1.0 if cosine > 0 else 0.0
        return starts


def _is_axis(way: Floats) -> bool:
    return np.count_nonzero(np.abs(way) > SQUARE) == 1


def _piece(points: Floats, faces: list[Face]) -> Solid:
    return Solid(points, np.array(list(_owners(faces))), faces)


def _owners(faces: list[Face]) -> dict[Line, list[int]]:
    """Returns the faces along each line."""
    owners = defaultdict(list)
    for index, face in enumerate(faces):
        for side in _sides_of(face):
            owners[min(side), max(side)].append(index)
    return owners


def _wound_alike(faces: list[Face]) -> Iterator[list[Face]]:
    """Yields each group of faces that are joined along lines which only two of them share."""
    owners, free = _owners(faces), set(range(len(faces)))
    for first in range(len(faces)):
        if first in free:
            free.remove(first)
            group = [faces[first]]
            for a, b in (side for face in group for side in _sides_of(face)):
                beside = owners[min(a, b), max(a, b)]
                for other in free.intersection(beside) if len(beside) == 2 else ():
                    free.remove(other)
                    group.append(_turned(faces[other]) if (a, b) in _sides_of(faces[other]) else faces[other])
            yield group


def _is_closed(faces: list[Face]) -> bool:
    return all(len(beside) == 2 for beside in _owners(faces).values())


def _sides_of(face: Face) -> list[Line]:
    return [side for loop in face for side in sides(loop)]


def _turned(face: Face) -> Face:
    return [loop[::-1] for loop in face]
