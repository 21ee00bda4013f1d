"""The planes that a solid's faces may lie in: those in sight, those behind its contours, and their mirror images."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.junctions import CONCAVE
from sketchapp.solver.sight.relief import MirrorPlane, Relief, normal_images

AXES = np.eye(3)
SAME = 1e-7
ROOM = 0.4  # around what is seen, for the back
THICKNESS = 0.025  # of a wall that shows none
REACH = 0.1  # how far a hidden face is looked for past the lines that suggest it, when not all can be cut


class Planes:
    """A list that grows, with near repeats merged. Each has a price for its area, and the points that suggested it."""

    def __init__(self, relief: Relief, mirrors: list[MirrorPlane]) -> None:
        self.relief, self.tolerance = relief, relief.margin / 2
        self.equations, self.prices, self.anchors = np.empty((0, 4)), list[float](), list[Floats]()
        darts = relief.patches.sides[:, 0]
        patches = relief.unsee(relief.patches.points[darts])
        regions = relief.surface.face_of[relief.surface.arrangement.sides.ravel()[darts]]
        self.of_face = {
            face: self._add(plane[:3], patches[regions == face], priors.SEEN_PLANE, SAME, plane[3])
            for face, plane in relief.planes.items()
        }
        self._round_the_back()
        self._behind_contours()
        for mirror in mirrors:
            for plane, price, anchors in list(zip(self.equations, self.prices, self.anchors, strict=True)):
                self._add(normal_images(mirror, plane[:3]), mirror.images(anchors), price, relief.margin)
        self.low, self.high = relief.corners.min(axis=0), relief.corners.max(axis=0)
        self.room = (
            np.clip(patches.min(axis=0), self.low - 1, self.low) - ROOM,
            np.clip(patches.max(axis=0), self.high, self.high + 1) + ROOM,
        )
        for axis, extreme in enumerate(self.low):
            self._add(AXES[axis], np.where(AXES[axis], extreme, [self.low, self.high]), priors.BOUNDING_PLANE)
            self._add(AXES[axis], np.where(AXES[axis], self.high[axis], [self.low, self.high]), priors.BOUNDING_PLANE)

    @property
    def reaches(self) -> Floats:
        return np.array([(own.min(axis=0) - REACH, own.max(axis=0) + REACH) for own in self.anchors])

    def add_thickness(self, faces: list[int]) -> None:
        for face in faces:
            normal, anchors = self.relief.planes[face][:3], self.anchors[self.of_face[face]]
            self._add(normal, anchors - THICKNESS * normal, priors.THIN_WALL)

    def add_sight_lines(self, darts: Ints) -> None:
        """A face that is seen edge on fits behind any contour."""
        ends = self._ends(darts)
        for own, sight in zip(ends, self.relief.towards_the_eye(ends[:, 0]), strict=True):
            self._add(unit(np.cross(own[1] - own[0], sight)), np.vstack([own, own - sight]), priors.EDGE_ON, SAME)

    def add_floors(self, floors: Floats) -> None:
        """Add a plane across each of (k, 2, 3) lines, at its second end."""
        for start, end in floors:
            self._add(unit(end - start), end[None], priors.SPANNED_PLANE)

    def _ends(self, darts: Ints) -> Floats:
        surface = self.relief.surface
        return self.relief.corners[surface.edges[surface.edge_of[darts // 2]]]

    def _round_the_back(self) -> None:
        """The turned images of the faces between rings, and a level plane under each ring that overhangs."""
        relief = self.relief
        if not relief.turns:
            return
        ends, on_ring = relief.corners[relief.surface.edges], relief.on_rings
        faces = relief.surface.face_of[relief.surface.arrangement.sides[relief.surface.segments[on_ring]]]
        seen = [self.of_face[face] for face in np.unique(faces).tolist() if face in self.of_face]
        for normal, anchors in [(self.equations[plane, :3], self.anchors[plane]) for plane in seen]:
            for turn in relief.turns:
                self._add(normal_images(turn, normal), turn.images(anchors), priors.SPANNED_PLANE, relief.margin)
        for side in ends[on_ring & (relief.surface.labels[2 * relief.surface.segments] > CONCAVE)]:
            self._add(AXES[2], np.vstack([side, *(turn.images(side) for turn in relief.turns)]), priors.SPANNED_PLANE)

    def _behind_contours(self) -> None:
        relief, surface, darts = self.relief, self.relief.surface, self.relief.contours
        arrangement, ends = surface.arrangement, self._ends(darts)
        faces = surface.face_of[arrangement.sides.ravel()[darts]]
        normals = np.array([relief.planes[face][:3] for face in faces.tolist()]).reshape(-1, 3)
        ways, sights = unit(ends[:, 1] - ends[:, 0]), relief.towards_the_eye(ends[:, 0])
        runs = np.diff(relief.see(ends.reshape(-1, 3)).reshape(-1, 2, 3), axis=1)[:, 0]
        forwards = runs[:, 0] * np.cos(arrangement.headings[darts]) + runs[:, 1] * np.sin(arrangement.headings[darts])
        inwards = np.cross(normals, ways * np.sign(forwards)[:, None])

        def hides(lines: Ints, planes: Floats) -> np.ndarray:
            """Whether each plane, turned away from the eye, has the line's own face on its inner side."""
            away = np.vecdot(planes, sights[lines])
            return (np.abs(away) > 1e-6) & (np.vecdot(planes, inwards[lines]) * np.sign(away) > 0.02)

        meeting = defaultdict(list)
        for line, pair in enumerate(surface.edges[surface.edge_of[darts // 2]].tolist()):
            for corner in pair:
                meeting[corner].append(line)
        pairs = np.array([pair for lines in meeting.values() for pair in combinations(lines, 2)], np.int64).reshape(
            -1, 2
        )
        spans = np.cross(ways[pairs[:, 0]], ways[pairs[:, 1]])
        fitting = (norms(spans) > 0.05) & hides(pairs[:, 0], unit(spans)) & hides(pairs[:, 1], unit(spans))
        found = [
            (normal, np.vstack(ends[pair]), priors.SPANNED_PLANE)
            for normal, pair in zip(unit(spans[fitting]), pairs[fitting], strict=True)
        ]
        # A hidden face is square to the one in sight, or runs along an axis.
        options = np.cross(
            ways[:, None], np.concatenate([normals[:, None], np.broadcast_to(AXES, (len(ways), 3, 3))], axis=1)
        )
        usable = norms(options) > 0.05
        options = unit(options)
        usable &= hides(np.arange(len(ways))[:, None], options)
        square = np.abs(options).max(axis=2) > 1 - 1e-9
        usable[np.unique(pairs[fitting])] &= square[np.unique(pairs[fitting])]
        usable[:, 1:] &= square[:, 1:] | ~(usable[:, :1] & (np.abs(normals).max(axis=1, keepdims=True) > 1 - 1e-9))
        found += [
            (options[line, k], ends[line], priors.SEEN_PLANE if square[line, k] or not k else priors.SLANTED_PLANE)
            for line, k in np.argwhere(usable).tolist()
        ]
        # Long lines say most surely where a plane is.
        for normal, anchors, price in sorted(
            found, key=lambda each: -np.ptp(each[1], axis=0).max() - np.abs(each[0]).max()
        ):
            self._add(normal, anchors, price, drawn=True)

    def _add(
        self,
        normal: Floats,
        anchors: Floats,
        price: float,
        tolerance: float = 0.0,
        offset: float | None = None,
        drawn: bool = False,
    ) -> int:
        normals, offsets = self.equations[:, :3], self.equations[:, 3]
        misses = np.abs(anchors @ normals.T - offsets)
        gaps = misses.max(axis=0) + (np.abs(normals @ normal) < 0.998)
        gaps += (gaps > SAME) & (misses.min(axis=0) < SAME) & drawn  # a kink in a contour goes on behind it
        if len(gaps) and gaps[same := int(gaps.argmin())] < (tolerance or self.tolerance):
            self.prices[same], self.anchors[same] = (
                min(price, self.prices[same]),
                np.vstack([self.anchors[same], anchors]),
            )
            return same
        self.equations = np.vstack(
            [self.equations, np.append(normal, normal @ anchors[0] if offset is None else offset)]
        )
        self.prices.append(price)
        self.anchors.append(anchors)
        return len(self.prices) - 1
