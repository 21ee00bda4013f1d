"""Closing a surface in sight by volume: planes cut space into cells, and a minimum cut says which are solid.

Cells in front of the surface are empty, and those just behind a face are full. The rest are labelled so that the
hidden area is least. Under a mirror, the image of what is seen counts as seen too.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints, sides
from sketchapp.geometry.cell_boundary import boundary, pinches
from sketchapp.geometry.cell_complex import WALLS, CellComplex
from sketchapp.geometry.min_cut import min_cut
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.segments import feet
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.hidden_planes import SAME, Planes
from sketchapp.solver.sight.relief import MirrorPlane, Motion, Relief, normal_images

MOST_WHOLE, MOST_CELLS = 1500, 60_000  # past the first, planes cut only near where they were suggested
MOST_PLANES = 400
CERTAIN = 1e3  # what is seen outweighs any area
SKIN, RIM_AREA = 2e-6, 1e-4  # how far a face's own points are either side of it, and the area that each stands for
LEAN = 0.1  # of the volume
MOST_SETTLINGS, MOST_REPAIRS = 4, 5


@dataclass(frozen=True, eq=False)
class Closure:
    """A closed solid with the relief as its front, in the same frame."""

    relief: Relief
    points: Floats
    faces: list[Face]
    mirrors: tuple[MirrorPlane, ...] = ()
    symmetries: int = 0  # how many mirrors they are worth, with any other symmetry that it has
    equilateral: bool | None = None  # of a convex polyhedron, whether its edges are equal at the back as in front
    pieces: int = 1
    edge_on: float = 0.0  # the share of its area that is seen edge on, for want of a likelier back

    @cached_property
    def edges(self) -> Ints:
        return np.array([(a, b) for face in self.faces for loop in face for a, b in sides(loop) if a < b])

    @cached_property
    def facets(self) -> PackedFaces:
        return PackedFaces.of(self.points, self.faces)

    @property
    def fullness(self) -> float:
        """The share of its bounding box that it fills, which stretching the drawing does not change."""
        return self.facets.volume / float(np.ptp(self.points, axis=0).prod())

    @cached_property
    def unexplained(self) -> tuple[Floats, Floats]:
        return self.relief.unexplained(self.points, self.edges)

    @cached_property
    def misdrawn(self) -> float:
        """The length of the lines that it shows but were not drawn, and of those that were drawn but it lacks."""
        return float(sum(each.sum() for each in self.unexplained))

    @cached_property
    def cost(self) -> float:
        """The back's price in nats: for the corners that it adds, which mirrors make cheaper, and for what it gets
        wrong."""
        seen = self.relief.corners[~self.relief.surface.stems]
        added = max(len(self.points) - len(seen), 0)
        # Once a back has many more corners than the front, it is a poor guess, and how poor says little.
        corners, plenty = added / (1 + self.symmetries), len(seen) + 1
        corners = min(corners, plenty) + plenty * np.log(max(corners / plenty, 1)) / 2
        cost = priors.HIDDEN_CORNER * corners - priors.WHOLE_MIRROR * self.symmetries
        cost += priors.UPSIDE_DOWN * any(mirror.axis == 2 for mirror in self.mirrors) * bool(added > 1)
        if _is_convex(seen, np.array(list(self.relief.planes.values()))):
            cost += priors.HIDDEN_DENT * (not _is_convex(self.points, self.facets.planes))
        cost += priors.HIDDEN_DENT * (self.equilateral is False)
        cost += priors.SEPARATE_PIECE * (self.pieces - 1) + priors.EDGE_ON_SHARE * np.sqrt(self.edge_on)
        return float(cost + priors.MISDRAWN * np.sqrt(self.misdrawn))


def _is_convex(points: Floats, planes: Floats) -> bool:
    return bool((points @ planes[:, :3].T - planes[:, 3]).max(initial=0) < 1e-6)


def closures(relief: Relief, checkpoint: Checkpoint, floors: Floats | None = None) -> list[Closure]:
    """The distinct closed solids, cheapest first. Given (k, 2, 3) `floors`, a cavity may end across each of those
    lines' second ends."""
    mirrors = relief.mirrors(1.5 * relief.margin)
    planes = Planes(relief, mirrors)
    if len(planes.prices) > MOST_PLANES:
        return []
    cells = CellComplex.box(*planes.room).cut(planes.equations, planes.reaches, MOST_WHOLE)
    checkpoint()
    space = _Space(relief, planes, cells).settled()
    if floors is not None and (full := next(space.labellings((), priors.FULLNESS), None)) is not None:
        planes.add_floors(floors)
        space = space.cut_further(~full & ~space.cells.outermost)
    if len(space.cells.parents) > MOST_CELLS:
        return []
    groups = [group for size in range(len(mirrors), -1, -1) for group in combinations(mirrors, size)]
    found: dict[bytes, Closure | None] = {}
    for group in groups:
        checkpoint()
        # Whatever a smaller group would give, it is no simpler than a faithful closure that has more mirrors.
        if group and any(own and not own.misdrawn and set(group) < set(own.mirrors) for own in found.values()):
            continue
        labellings = list(space.labellings(group, priors.FULLNESS))
        if labellings and len(space.cells.parents) < MOST_CELLS / 5 and space.is_lean(labellings[0]):
            labellings += space.labellings(group, priors.GREAT_FULLNESS)
        for full in labellings:
            if full.tobytes() not in found:
                found[full.tobytes()] = space.closure(full, group)
    return sorted(filter(None, found.values()), key=lambda closure: closure.cost)


class _Space:
    def __init__(self, relief: Relief, planes: Planes, cells: CellComplex) -> None:
        self.relief, self.planes, self.cells = relief, planes, cells
        self.pairs = cells.facets[:, 1:]
        self._moved: dict[tuple[Motion, ...], Floats] = {}
        self._numbered: dict[bytes, Ints] = {}

    def settled(self) -> _Space:
        """The space, cut further if any cell is seen to be both full and empty: first behind the faces, then edge
        on."""
        space, relief, thickened = self, self.relief, set[int]()
        contours, (rays, passed) = relief.contours, relief.grazing_sights
        for attempt in range(MOST_SETTLINGS):
            torn, faces = space._torn
            if not len(faces):
                break
            self.planes.add_thickness(sorted(set(faces.tolist()) - thickened))
            thickened.update(faces.tolist())
            if attempt:
                near = np.isin(relief.surface.edge_of[contours // 2], passed[space.cells.meet(rays, torn)])
                if attempt > 1:
                    near |= np.isin(relief.surface.face_of[relief.surface.arrangement.sides.ravel()[contours]], faces)
                self.planes.add_sight_lines(contours[near])
            space = space.cut_further(torn if attempt else None)
        return space

    def cut_further(self, among: Flags | None) -> _Space:
        """The space, cut by the planes that have been added since."""
        new, most = slice(len(self.cells.planes) - WALLS, None), len(self.cells.parents) + MOST_WHOLE
        return _Space(
            self.relief, self.planes, self.cells.cut(self.planes.equations[new], self.planes.reaches[new], most, among)
        )

    @property
    def _torn(self) -> tuple[Flags, Ints]:
        """The cells that should be both full and empty, and the faces that they back."""
        full, empty, peeking, backing = self._seen
        torn = (full > 0) & ((empty + peeking > 0) | self.cells.outermost)
        return torn, np.unique(backing[torn[backing[:, 0]], 1])

    @cached_property
    def _seen(self) -> tuple[Floats, Floats, Floats, Ints]:
        """For each cell, the area by which it is seen to be full, to be empty, and to show by only a sliver.
        Then pairs of a cell and a face that it backs."""
        cells, relief = self.cells, self.relief
        of_face = np.full(len(relief.surface.face_of), -1)
        of_face[list(self.planes.of_face)] = np.add(list(self.planes.of_face.values()), WALLS)
        wanted = ~cells.outermost[self.pairs].all(axis=1) | np.isin(cells.facets[:, 0], of_face)
        facets = np.flatnonzero(wanted)
        points = cells.centres[facets]
        depths, hosts = relief.cover(points, 10 * SAME)
        hosts[cells.facets[facets, 0] != of_face[hosts]] = -1
        slivers = np.flatnonzero(depths < -relief.margin)
        slivers = slivers[relief.cover(points[slivers], 0.0, relief.sliver)[0] > -relief.margin]
        depths[slivers] = 0
        peeking = RIM_AREA * cells.crossings(relief.grazing_sights[0]).astype(float)
        full, empty = self._votes(facets, depths, hosts, cells.planes[cells.facets[facets, 0], :3])
        # A small face may fall between the facets' points, so it brings its own.
        points, normals, faces = relief.rims
        behind, in_front = cells.cells_at(np.vstack([points - SKIN * normals, points + SKIN * normals])).reshape(2, -1)
        full, empty = (
            own + RIM_AREA * np.bincount(where, minlength=len(own))
            for own, where in ((full, behind), (empty, in_front))
        )
        empty += RIM_AREA * cells.crossings(relief.clear_sights)
        peeking += RIM_AREA * np.bincount(cells.cells_at(relief.brinks), minlength=len(full)) * (full == 0)
        backing = np.column_stack([self.pairs[facets[hosts >= 0]].ravel(), hosts[hosts >= 0].repeat(2)])
        return full, empty, peeking, np.vstack([backing, np.column_stack([behind, faces])])

    def _votes(self, facets: Ints, depths: Floats, hosts: Ints, normals: Floats) -> tuple[Floats, Floats]:
        """The area by which each cell is seen to be full, and empty. Each facet has its point's depth behind the
        relief, the face that it lies on, and its normal."""
        cells, count = self.cells, len(self.cells.parents)
        facing = np.vecdot(self.relief.normals[hosts], normals)
        on, areas = np.abs(facing) > 0.999, cells.areas[facets] + 1e-9
        inner = self.pairs[facets[on], (facing[on] < 0).astype(int)]
        outer = self.pairs[facets[on]].sum(axis=1) - inner
        exposed = depths < -self.relief.margin
        empty = np.bincount(self.pairs[facets[exposed]].ravel(), areas[exposed].repeat(2), count)
        return np.bincount(inner, areas[on], count).astype(float), (
            empty + np.bincount(outer, areas[on], count)
        ).astype(float)

    def _seen_in(self, motions: tuple[Motion, ...]) -> Floats:
        """How much more full than empty each cell's image is seen to be, after all these motions in turn."""
        if motions not in self._moved:
            facets = np.flatnonzero(~self.cells.outermost[self.pairs].all(axis=1))
            points, normals = self.cells.centres[facets], self.cells.planes[self.cells.facets[facets, 0], :3]
            for motion in motions:
                points, normals = motion.images(points), normal_images(motion, normals)
            depths = self.relief.cover(points, self.relief.margin, self.relief.sliver)[0]
            full, empty = self._votes(facets, depths, self.relief.cover(points, self.relief.margin)[1], normals)
            self._moved[motions] = full - empty
        return self._moved[motions]

    @cached_property
    def _prices(self) -> Floats:
        """Each facet's price. Area is measured along the axes, so that a slanted short cut saves none."""
        per_area = np.r_[np.ones(WALLS), self.planes.prices] * np.abs(self.cells.planes[:, :3]).sum(axis=1)
        return self.cells.areas * per_area[self.cells.facets[:, 0]] + 1e-9

    def labellings(self, group: tuple[MirrorPlane, ...], fullness: float) -> Iterator[Flags]:
        """Which cells are full: as the cut leaves them and then, if they are in pieces, joined up."""
        full, empty, peeking, _ = self._seen
        empty = empty if group else empty + peeking
        gains = CERTAIN * (full - empty) + fullness * self.cells.volumes
        for size in range(len(group)):
            gains += priors.MIRRORED_AREA * sum(map(self._seen_in, combinations(group, size + 1)))
        for turn in self.relief.turns:
            gains += priors.MIRRORED_AREA * self._seen_in((turn,))
        gains[self.cells.outermost] = -np.inf
        for _ in range(2):
            for _ in range(MOST_REPAIRS):
                labels = self._cut(gains)
                if not (pinched := pinches(self.cells, labels)):
                    break
                for around in pinched:
                    # Filling a cell that is out of sight is the least change; emptying one comes next.
                    doubts = CERTAIN * (full + empty)[around] + 0.05 * labels[around] + self.cells.volumes[around]
                    doubts[np.isinf(gains[around])] = np.inf
                    gains[around[doubts.argmin()]] = -np.inf if labels[around[doubts.argmin()]] else np.inf
            if pinched or not labels.any():
                return
            yield labels
            if not (bridges := self._bridges(labels, (empty == 0) & (gains > -np.inf))):
                return
            gains[bridges] = np.inf

    def is_lean(self, full: Flags) -> bool:
        """Whether it leaves much empty that could be full, unseen."""
        spare = ~(full | self.cells.outermost) & (self._seen[1] + self._seen[2] == 0)
        return bool(self.cells.volumes[spare].sum() > LEAN * self.cells.volumes[full].sum())

    def _cut(self, gains: Floats) -> Flags:
        """The full cells, by a minimum cut among those whose neighbours could sway them."""
        count = len(gains)
        sure = np.abs(gains) > np.bincount(self.pairs.ravel(), self._prices.repeat(2), count)
        labels, open_ends = gains > 0, ~sure[self.pairs]
        for own, other in (self.pairs.T, self.pairs.T[::-1]):
            gains = gains + np.bincount(own, self._prices * sure[other] * np.where(labels[other], 1, -1), count)
        inner, places = open_ends.all(axis=1), np.cumsum(~sure) - 1
        if not sure.all():
            labels[~sure] = min_cut(gains[~sure], places[self.pairs[inner]], self._prices[inner])
        return labels

    def _pieces(self, full: Flags) -> Ints:
        """A number for each cell, which full ones share if they are joined."""
        if (key := full.tobytes()) not in self._numbered:
            pairs = self.pairs[full[self.pairs].all(axis=1)]
            graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(full),) * 2)
            self._numbered[key] = connected_components(graph, directed=False)[1]
        return self._numbered[key]

    def _bridges(self, full: Flags, allowed: Flags) -> list[int]:
        """The cells on the shortest hidden ways from the largest piece to the others."""
        pieces = self._pieces(full)
        main = np.bincount(pieces[full], self.cells.volumes[full]).argmax()
        if not len(others := np.setdiff1d(pieces[full], [main])):
            return []
        usable = (allowed | full)[self.pairs].all(axis=1)
        lengths = (self.cells.volumes * ~full)[self.pairs[usable]].sum(axis=1) / (
            self.cells.areas[usable] + 1e-9
        ) + 1e-9
        graph = coo_array((lengths, self.pairs[usable].T.astype(np.int32)), shape=(len(full),) * 2).tocsr()
        distances, previous, _ = dijkstra(
            graph, False, np.flatnonzero(pieces == main), return_predecessors=True, min_only=True
        )
        found = []
        for piece in others.tolist():
            cell = int(np.where(pieces == piece, distances, np.inf).argmin())
            while previous[cell] >= 0 and pieces[cell] != main:
                found.append(cell := int(previous[cell]))
        return found

    def closure(self, full: Flags, group: tuple[MirrorPlane, ...]) -> Closure | None:
        points, faces = boundary(self.cells, full)
        if min(len(loop) for face in faces for loop in face) < 3:
            return None
        areas = self.cells.areas * (full[self.pairs[:, 0]] != full[self.pairs[:, 1]])
        edge_on = np.r_[np.zeros(WALLS), self.planes.prices][self.cells.facets[:, 0]] >= priors.THIN_WALL
        corners = np.stack([points, points], axis=1)
        kept = [
            mirror
            for mirror in group
            if feet(mirror.images(points), corners)[0].min(axis=1).max() < 2 * self.relief.margin
        ]
        pieces = len(np.unique(self._pieces(full)[full]))
        return Closure(
            self.relief, points, faces, tuple(kept), len(kept), None, pieces, float(areas @ edge_on / areas.sum())
        )
