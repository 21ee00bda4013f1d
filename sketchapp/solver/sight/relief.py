"""An exact surface in sight, and what it says of the space around it: in front is empty, and behind is unknown."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.segments import cross, feet
from sketchapp.solver.fitting.symmetries import MIRRORS, Symmetry
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.sight.junctions import LEFT, RIGHT
from sketchapp.solver.sight.surface import VisibleSurface

ALONG_EDGES = np.array([0.03, 0.25, 0.5, 0.75, 0.97])  # where an edge is sampled
SPACING = 0.012  # of the samples along a line where nothing may be missed
HAIR = 1e-5
MOST_EXPOSED = 0.12  # of the edges' turned images


@dataclass(frozen=True)
class MirrorPlane:
    """Across a plane that is square to one of the solid's axes."""

    axis: int
    place: float

    def images(self, points: Floats) -> Floats:
        images = points.copy()
        images[..., self.axis] = 2 * self.place - points[..., self.axis]
        return images


@dataclass(frozen=True)
class Turn:
    """About an upright axis."""

    centre: complex  # x and y
    angle: float

    def images(self, points: Floats) -> Floats:
        turned = self.centre + (points @ [1, 1j, 0] - self.centre) * np.exp(1j * self.angle)
        return np.stack([turned.real, turned.imag, points[..., 2]], axis=-1)


Motion = MirrorPlane | Turn


def normal_images(motion: Motion, normals: Floats) -> Floats:
    return motion.images(normals) - motion.images(np.zeros(3))


@dataclass(frozen=True, eq=False)
class Relief:
    """Points are in the solid's own frame, unless they are called seen."""

    surface: VisibleSurface
    shape: Shape
    slopes: Floats  # (r, 2) of each region's nearness over the page, roughly; for those that corners do not fix
    ring: tuple[int, int, int] | None = None  # if it has rings: the corners of one side, anticlockwise, and their order

    @cached_property
    def settings(self) -> Floats:
        return camera_model.settings_of(self.shape.state)

    @cached_property
    def camera(self) -> Camera:
        return camera_model.camera_from(self.settings)

    @cached_property
    def rotation(self) -> Floats:
        return camera_model.rotation(self.settings)

    def see(self, points: Floats) -> Floats:
        return self.camera.project(points @ self.rotation.T)

    def unsee(self, seen: Floats) -> Floats:
        return self.camera.lift(seen) @ self.rotation

    def towards_the_eye(self, points: Floats) -> Floats:
        return unit(self.unsee(self.see(points) + np.array([0, 0, 1e-3])) - points)

    @cached_property
    def margin(self) -> float:
        """Less than this is not seen, on the page or in depth."""
        return 0.001 + min(max(2 * self.shape.noise, self.surface.arrangement.widest_gap / 2), 0.006)

    @property
    def sliver(self) -> float:
        """A hand leaves out what shows by less than this."""
        return min(3 * self.margin, 0.02)

    @cached_property
    def corners(self) -> Floats:
        """A stem is slid along its line to where that now goes out of sight."""
        surface, corners = self.surface, camera_model.corners_of(self.shape.state).copy()
        seen, bars = self.see(corners), self.bars
        for edge, end in np.argwhere(surface.stems[surface.edges]).tolist():
            stem, start = surface.edges[edge, end], surface.edges[edge, 1 - end]
            if (bar := bars.get(int(surface.junctions[stem]))) is not None:
                run, (a, b) = seen[stem] - seen[start], seen[surface.edges[bar]]
                share = cross(a - seen[start], b - a) / (cross(run, b - a) + 1e-300)
                if share > 0.05 and abs(share - 1) * np.hypot(*run[:2]) < 0.01 + 4 * self.shape.noise:
                    corners[stem] = self.unsee(seen[None, start] + share * run)[0]
        return corners

    @cached_property
    def bars(self) -> dict[int, int]:
        """The edge that runs on through each junction that has one."""
        surface = self.surface
        darts = np.flatnonzero(~np.isin(surface.sectors, surface.corners) & (surface.edge_of.repeat(2) >= 0))
        return dict(
            zip(surface.arrangement.ends.ravel()[darts].tolist(), surface.edge_of[darts // 2].tolist(), strict=True)
        )

    @cached_property
    def page(self) -> Floats:
        """Where each junction now is."""
        surface, seen = self.surface, self.see(self.corners)[:, :2]
        page, last = surface.arrangement.page.copy(), np.argsort(~surface.stems, kind="stable")
        page[surface.junctions[last]] = seen[last]
        junctions, edges = np.array(list(self.bars.items()), np.int64).reshape(-1, 2).T
        starts, runs = seen[surface.edges[edges, 0]], line_vectors(seen, surface.edges[edges])
        shares = np.vecdot(page[junctions] - starts, runs) / (np.vecdot(runs, runs) + 1e-300)
        page[junctions] = starts + np.clip(shares, 0, 1)[:, None] * runs
        return page

    @cached_property
    def planes(self) -> dict[int, Floats]:
        """Each face's plane: the unit normal, which is towards the eye, and normal · point."""
        surface = self.surface
        members = [[corner for loop in loops for corner in loop] for loops in surface.faces.values()]
        most = max(map(len, members))
        points = self.corners[[own + own[:1] * (most - len(own)) for own in members]]  # (f, most, 3), padded
        anchors, offsets, rows = points[:, 0], points - points[:, :1], np.arange(len(points))
        chords = offsets[rows, norms(offsets).argmax(axis=1)]
        across = np.cross(chords[:, None], offsets)
        normals = unit(across[rows, norms(across).argmax(axis=1)])
        for row, face in enumerate(surface.faces):
            if face not in surface.broad:
                normals[row] = self._about_a_line(face, anchors[row], unit(chords[row]))
        normals *= np.copysign(1, np.vecdot(normals, self.towards_the_eye(anchors)))[:, None]
        return dict(zip(surface.faces, np.column_stack([normals, np.vecdot(normals, anchors)]), strict=True))

    def _about_a_line(self, face: int, point: Floats, way: Floats) -> Floats:
        """The normal of a face that owns one line: as it was voted, but exactly through that line and any near axis."""
        steps = np.column_stack([np.eye(2), self.slopes[face]]) * 1e-3
        normal = unit(np.cross(*(self.unsee(self.see(point[None]) + steps) - point)))
        options = unit(np.vstack([np.cross(way, np.eye(3)[np.abs(way) < 0.95]), normal - normal @ way * way]))
        return options[np.argmax(np.abs(options @ normal) + np.r_[np.full(len(options) - 1, 0.01), 0])]

    @cached_property
    def shown(self) -> Ints:
        """The regions that show a face."""
        return np.flatnonzero([face in self.surface.faces for face in self.surface.face_of.tolist()])

    @cached_property
    def patches(self) -> PackedFaces:
        """Each shown region, seen. Its points are numbered by the darts that start at them."""
        arrangement = self.surface.arrangement
        planes = np.tile([0.0, 0.0, 1.0, 0.0], (len(self.surface.face_of), 1))
        planes[self.shown] = [self.planes[face] for face in self.surface.face_of[self.shown].tolist()]
        planes, page = planes[arrangement.sides.ravel()], self.page[arrangement.ends.ravel()]
        here, nearer = (self.unsee(np.column_stack([page, np.full(len(page), z)])) for z in (0.0, 0.1))
        shares = (planes[:, 3] - np.vecdot(planes[:, :3], here)) / (np.vecdot(planes[:, :3], nearer - here) + 1e-300)
        seen = self.see(here + np.clip(shares, -50, 50)[:, None] * (nearer - here))
        return PackedFaces.of(seen, [arrangement.regions[region] for region in self.shown.tolist()])

    @cached_property
    def _insets(self) -> Floats:
        patches = self.patches
        perimeters = np.add.reduceat(norms(line_vectors(patches.points[:, :2], patches.sides)), patches.starts[:-1])
        return np.minimum(self.margin, patches.areas * patches.normals[:, 2] / (2 * perimeters + 1e-300))

    def cover(self, points: Floats, slack: float, margin: float = 0.0) -> tuple[Floats, Ints]:
        """How far each point is behind the surface, and the face that it lies well within, or -1.

        A `margin` replaces the usual one, and keeps that far from every line.
        """
        insets = np.full(len(self.shown), margin) if margin else self._insets
        depths, hosts = self.patches.cover(self.see(points), margin or self.margin, insets, slack)
        return depths, np.append(self.surface.face_of[self.shown], -1)[hosts]

    @cached_property
    def rims(self) -> tuple[Floats, Floats, Ints]:
        """Points just within each face's outline, however small it is, with the face's normal and its number."""
        points, inwards, sides = self._outlines
        seen = points + inwards * self._insets[self.patches.owners[sides], None]
        hosts = self.patches.cover(seen, self.margin, self._insets / 2, 1e-6)[1]
        faces = self.surface.face_of[self.shown[hosts[hosts >= 0]]]
        return self.unsee(seen[hosts >= 0]), self.normals[faces], faces

    @cached_property
    def brinks(self) -> Floats:
        """Points a hair past each contour and behind its face, which are empty however narrow the notch there is."""
        points, inwards, sides = self._outlines
        seen = (points - HAIR * inwards)[self.surface.labels[self.patches.sides[sides, 0]] == LEFT] - [0, 0, HAIR]
        return self.unsee(seen[self.patches.cover(seen, 0.0, self._insets, 0.0)[0] < -self.margin])

    @cached_property
    def _outlines(self) -> tuple[Floats, Floats, Ints]:
        """Seen points along the patches' sides; a step from each into its patch, of unit length on the page; and the
        side that each is on."""
        patches = self.patches
        ends, normals = patches.points[patches.sides], patches.normals[patches.owners]
        inwards = unit((ends[:, 1] - ends[:, 0])[:, 1::-1] * [-1, 1])
        inwards = np.column_stack([inwards, -np.vecdot(inwards, normals[:, :2]) / (normals[:, 2] + 1e-9)])
        points, sides = _spaced(ends)
        return points, inwards[sides], sides

    @cached_property
    def grazing_sights(self) -> tuple[Floats, Ints]:
        return self._sight_lines(self.margin)

    @cached_property
    def clear_sights(self) -> Floats:
        return self._sight_lines(self.sliver)[0]

    def _sight_lines(self, clearance: float) -> tuple[Floats, Ints]:
        """(k, 2, 3) lines from the eye, past a contour by the clearance, to a little short of what lies behind it; and
        the edge that each passes.

        Whatever is partly in sight goes out of sight at a contour, so one of these passes through it.
        """
        arrangement, patches = self.surface.arrangement, self.patches
        darts = np.flatnonzero(self.surface.labels == RIGHT)
        ends = self.page[arrangement.ends.ravel()[np.column_stack([darts, darts ^ 1])]]
        page, lines = _spaced(ends)
        page += 1.05 * clearance * unit((ends[:, 1] - ends[:, 0])[:, ::-1] * [-1, 1])[lines]
        planes = np.tile([0.0, 0.0, 1.0, -2 / (1 + 2 * self.camera.convergence)], (len(self.surface.face_of), 1))
        planes[self.shown] = patches.planes
        planes = planes[arrangement.sides.ravel()[darts[lines]]]
        nearness = (planes[:, 3] + 1.05 * self.margin - np.vecdot(planes[:, :2], page)) / (planes[:, 2] + 1e-9)
        far = np.column_stack([page, np.clip(nearness, -2, 2)])
        clear = patches.cover(far, clearance, self._insets, 0.0)[0] < -self.margin
        rays = np.stack([self.unsee(far[clear] * [1, 1, 0] + [0, 0, 2]), self.unsee(far[clear])], axis=1)
        return rays, self.surface.edge_of[darts[lines[clear]] // 2]

    @cached_property
    def normals(self) -> Floats:
        """The normals by face number; zero for one that is none."""
        normals = np.zeros((len(self.surface.face_of), 3))
        normals[list(self.planes)] = [plane[:3] for plane in self.planes.values()]
        return normals

    def nearness_at(self, page: Floats) -> Floats:
        """The nearness of the face in sight at each point of the page; NaN where there is none."""
        patches, nearness = self.patches, np.full(len(page), np.nan)
        for face, (x, y, z, offset) in enumerate(patches.planes.tolist()):
            if not z:  # it is edge on
                continue
            seen = np.column_stack([page, (offset - page @ [x, y]) / z])
            lies = patches.cover(seen, self.margin, np.full(len(self.shown), -self.margin), 1e-9)[1] == face
            nearness[lies] = np.fmax(nearness, seen[:, 2])[lies]
        return nearness

    @cached_property
    def samples(self) -> Floats:
        """(m, 5, 3) along the edges that are not seams."""
        ends = self.corners[self.surface.edges[self.surface.creases]]
        return ends[:, :1] + ALONG_EDGES[:, None] * (ends[:, 1:] - ends[:, :1])

    @cached_property
    def contours(self) -> Ints:
        """A dart of each edge that has a face on its left only."""
        surface = self.surface
        darts = 2 * surface.segments + (surface.labels[2 * surface.segments] == RIGHT)
        owners = surface.face_of[surface.arrangement.sides.ravel()[darts]]
        return darts[(surface.labels[darts] == LEFT) & np.isin(owners, list(self.planes))]

    def mirrors(self, tolerance: float) -> list[MirrorPlane]:
        """The mirrors under which no edge's image would be in sight where no line is drawn."""
        real, found = self.corners[~self.surface.stems], []
        offsets = real[:, None] - real
        close = np.abs(offsets) < tolerance
        for axis in range(3 * bool(len(real))):
            level, apart = close[..., axis - 1] & close[..., axis - 2], offsets[..., axis] > 4 * tolerance
            middles = ((real[:, None, axis] + real[:, axis]) / 2)[level & apart]
            places = [(real[:, axis].min() + real[:, axis].max()) / 2]
            if len(middles):
                commonest = middles[(np.abs(middles[:, None] - middles) < tolerance).sum(axis=1).argmax()]
                places = [commonest] if abs(commonest - places[0]) < tolerance / 2 else [*places, commonest]
            for mirror in (
                MirrorPlane(axis, float(place)) for place in places if np.ptp(real[:, axis]) > 2 * tolerance
            ):
                images = mirror.images(self.samples).reshape(-1, 3)
                depths, hosts = self.cover(images, tolerance / 2, max(tolerance, self.sliver))
                if depths.min() > -tolerance and hosts.max() < 0:
                    found.append(mirror)
                    break
        return found

    @cached_property
    def turns(self) -> list[Turn]:
        """The turns that take its rings to themselves."""
        if not self.ring:
            return []
        (start, end), order = self.corners[list(self.ring[:2])] @ [1, 1j, 0], self.ring[2]
        centre = complex((start + end) / 2 + 1j * (end - start) / (2 * np.tan(np.pi / order)))
        return [Turn(centre, 2 * np.pi * step / order) for step in range(1, order)]

    @cached_property
    def on_rings(self) -> Flags:
        """The edges that are sides of its rings."""
        ends = self.corners[self.surface.edges]
        gaps = [norms(turn.images(ends[:, 0]) - ends[:, 1]) for turn in (*self.turns[:1], *self.turns[-1:])]
        return np.min([*gaps, np.ones(len(ends))], axis=0) < HAIR

    def keeps_its_rings(self, tolerance: float) -> bool:
        """Whether the fit has left them regular, and turning the surface about them brings little of it into the open.

        Any square top could be a ring, but the rest of such a solid seldom goes round with it.
        """
        images = self.turns[0].images(self.samples).reshape(-1, 3), self.turns[-1].images(self.samples).reshape(-1, 3)
        exposed = np.mean(self.cover(np.vstack(images), tolerance, tolerance)[0] < -tolerance)
        return bool(self.on_rings.sum() > 2 and exposed < MOST_EXPOSED)

    def symmetry(self, mirror: MirrorPlane, tolerance: float) -> Symmetry | None:
        """The mirror as a symmetry of the corners whose images are in sight too, if there are enough to say
        anything."""
        real = np.flatnonzero(~self.surface.stems)
        gaps = norms(mirror.images(self.corners[real])[:, None] - self.corners[real])
        images = gaps.argmin(axis=1)
        paired = (gaps.min(axis=1) < tolerance) & (images[images] == np.arange(len(real)))
        return (
            Symmetry(Kind.MIRROR, MIRRORS[mirror.axis], real[paired], real[images[paired]])
            if paired.sum() > 2
            else None
        )

    def unexplained(self, points: Floats, edges: Ints) -> tuple[Floats, Floats]:
        """Redraw a closed solid. How much of each of its edges shows where no line is, and of each crease it lacks."""
        tolerance, ends = self.sliver + 0.002, points[edges]
        samples, lines = _spaced(ends)
        depths, hosts = self.cover(samples, self.margin / 2, tolerance)
        astray = np.bincount(lines, (depths < -self.margin) | (hosts >= 0)) / np.bincount(lines)
        missing = (feet(self.samples.reshape(-1, 3), ends)[0].min(axis=1) > tolerance).reshape(len(self.samples), -1)
        return astray * norms(line_vectors(points, edges)), missing.mean(axis=1) * norms(
            self.samples[:, -1] - self.samples[:, 0]
        )


def _spaced(ends: Floats) -> tuple[Floats, Ints]:
    """Evenly spaced points along each of (m, 2, d) lines, and the line that each is on."""
    runs = ends[:, 1] - ends[:, 0]
    counts = np.clip(norms(runs) / SPACING, 3, 100).astype(np.int64)
    lines = np.arange(len(ends)).repeat(counts)
    shares = (np.arange(len(lines)) - (np.cumsum(counts) - counts)[lines] + 0.5) / counts[lines]
    return ends[lines, 0] + shares[:, None] * runs[lines], lines
