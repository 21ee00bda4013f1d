"""Depths that the lines in sight leave free, settled by a vote among regularities: level, parallel, centred."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sketchapp.constraints import conditions
from sketchapp.constraints.conditions import Conditions
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.geometry.segments import cross
from sketchapp.solver.model import camera_model
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.junctions import CONCAVE, CONVEX, LEFT, RIGHT
from sketchapp.solver.sight.labelling import SPREADS, Labelling
from sketchapp.solver.sight.plane_filter import ASLANT
from sketchapp.solver.sight.surface import VisibleSurface
from sketchapp.solver.sight.tally import MOVES, tally

FREE = 0.1  # of its prior variance: a direction that keeps more is free
MOST_PAIRS = 10
MIDDLES = np.array([0.5, 0.5, -0.5, -0.5])  # the middle of two corners, less that of two more
SET_BACK = 0.04  # how far behind a contour a face is put when nothing says
LEAST_STEP = 0.004
FAR_OUT, LITTLE_OWNED = 0.06, 0.2  # shares of the diagonal, and of a face's outline


@dataclass(frozen=True, eq=False)
class Lift:
    """A labelling with a depth for everything."""

    labelling: Labelling
    surface: VisibleSurface
    planes: Floats  # as the labelling's
    state: Floats  # of the surface's corners; see `camera_model`
    choices: Conditions  # the regularities that won the vote
    unsettled: float  # about how many depths were more guessed than voted for
    coincidences: float  # about how many were voted for along two axes at once
    protrusion: float  # how far its faces reach out of its corners' box, where they pass behind others
    ring: tuple[int, int, int] | None = None  # see `Relief`
    tapers: bool = False  # whether its choices make hips of its slanted edges; see `tapers`


def lifts(labelling: Labelling) -> list[Lift]:
    """The labelling's lifts: by the usual vote, and by one that favours symmetry."""
    surface = VisibleSurface.of(labelling.arrangement, labelling.labels, labelling.axes)
    ballot = _Ballot(labelling, surface)
    found = ballot.count() if ballot.modes.shape[1] and len(surface.edges) else [ballot.lift(labelling.planes)]
    if not (windows := _floors_of_no_thickness(found[0]) + ballot.strays(found[0])):
        return found
    opened = np.isin(surface.face_of[labelling.arrangement.sides], windows)
    labels = np.where(opened, RIGHT, np.where(opened[:, ::-1], LEFT, labelling.labels.reshape(-1, 2)))
    return lifts(replace(labelling, labels=labels.ravel()))


def _floors_of_no_thickness(lift: Lift) -> list[int]:
    """The faces between concave lines that lie level with the far side of the solid. Each is a hole's far end."""
    surface, labels, corners = lift.surface, lift.labelling.labels, camera_model.corners_of(lift.state)
    faces = surface.face_of[surface.arrangement.sides.ravel()]
    floors = set(faces[labels == CONCAVE].tolist()) - set(faces[(labels == CONVEX) | (labels == LEFT)].tolist())
    towards = np.sign(lift.labelling.segments.to_solid[0, :, 2])
    heights, found = corners * towards, []
    for face in floors & set(surface.broad):
        own = np.concatenate(surface.faces[face])
        others = np.delete(heights, own, axis=0)[~np.delete(surface.stems, own)]
        if (
            len(others)
            and (np.abs(heights[own] - others.min(axis=0)).max(axis=0) < 2 * lift.labelling.noise + 0.003).any()
        ):
            found.append(face)
    return found


class _Ballot:
    """Each regularity is a length that should be zero, held as its value and then its rate along each free mode."""

    def __init__(self, labelling: Labelling, surface: VisibleSurface) -> None:
        self.labelling, self.surface, self.arrangement = labelling, surface, labelling.arrangement
        arrangement, self.edges = labelling.arrangement, surface.edges
        sides, self.page = arrangement.sides.ravel(), arrangement.sketch.page[surface.junctions]
        self.columns, self.probes = labelling.columns, labelling.probes
        self.shown = surface.face_of[sides] >= 0
        # The corners come first, and then the places where a face passes behind another's corner.
        behind = np.flatnonzero(self.shown & (labelling.labels == RIGHT))
        self.darts = np.concatenate([surface.corners, behind])
        self.places = arrangement.sketch.page[arrangement.ends.ravel()[self.darts]]
        self.error = 1.5 * labelling.noise + 0.002

    def lift(
        self, planes: Floats, choices: Conditions | None = None, unsettled: float = 0.0, coincidences: float = 0.0
    ) -> Lift:
        state, count = self._state(planes), len(self.page)
        points = camera_model.corners_of(state)
        real = points[:count][~self.surface.stems]
        protrusion = float((np.ptp(points, axis=0) - np.ptp(real, axis=0)).sum()) if len(real) else 0.0
        state, choices = np.delete(state, np.s_[count : len(points)], axis=0), choices or Conditions.joined([])
        return Lift(self.labelling, self.surface, planes, state, choices, unsettled, coincidences, protrusion)

    def strays(self, lift: Lift) -> list[int]:
        """The faces that own little of their outline, and reach far out of the solid. Each is a view through it."""
        if lift.protrusion < FAR_OUT:
            return []
        points, faces = (
            camera_model.corners_of(self._state(lift.planes)),
            self.surface.face_of[self.arrangement.sides.ravel()],
        )
        real = points[: len(self.page)][~self.surface.stems]
        out = np.maximum(points - real.max(axis=0), real.min(axis=0) - points).max(axis=1) > FAR_OUT
        lengths, owned = self.arrangement.lengths.repeat(2), self.labelling.labels != RIGHT
        return [
            face
            for face in np.unique(faces[self.darts[out]]).tolist()
            if face >= 0 and np.average(owned[faces == face], weights=lengths[faces == face]) < LITTLE_OWNED
        ]

    def _state(self, planes: Floats) -> Floats:
        """With a point for each of `darts`."""
        nearness = np.vecdot(self.probes, planes[self.columns])[self.darts]
        return camera_model.state_from(np.column_stack([self.places, nearness]), self.labelling.view.settings)

    @cached_property
    def modes(self) -> Floats:
        """(3r + 3, d): the ways that the planes are free to move, orthonormal in what they do to the junctions."""
        used = np.unique(self.columns[self.shown])
        spreads = SPREADS[used % 3]
        shares, ways = np.linalg.eigh(self.labelling.covariance[np.ix_(used, used)] / np.outer(spreads, spreads))
        modes = np.zeros((len(self.labelling.planes), np.count_nonzero(shares > FREE)))
        modes[used] = ways[:, shares > FREE] * spreads[:, None]
        moves = np.einsum("pk,pkd->pd", self.probes, modes[self.columns])[self.shown] / np.sqrt(2)
        squares, turns = np.linalg.eigh(moves.T @ moves)
        return modes @ (turns[:, squares > 1e-6] / np.sqrt(squares[squares > 1e-6]))

    @cached_property
    def planes(self) -> Floats:
        """(2s, 3, 1 + d), left of each dart."""
        return np.column_stack([self.labelling.planes, self.modes])[self.columns]

    @cached_property
    def nearness(self) -> Floats:
        """(2s, 1 + d), at the start of each dart."""
        return np.einsum("pk,pkd->pd", self.probes, self.planes)

    @cached_property
    def corners(self) -> Floats:
        """(k, 3, 1 + d) at `darts`, in the solid's frame."""
        own, settings = self.nearness[self.darts], self.labelling.view.settings
        here, nearer = (
            camera_model.state_from(np.column_stack([self.places, own[:, 0] + step]), settings) for step in (0, 1e-3)
        )
        corners = camera_model.corners_of(nearer - here)[:, :, None] / 1e-3 * own[:, None]
        corners[:, :, 0] = camera_model.corners_of(here)
        return corners

    def count(self) -> list[Lift]:
        groups = [group for axis in range(3) for group in (self._square(axis), *self._aligned(axis))]
        members, axes, weights = map(np.concatenate, zip(*groups, strict=True))
        among_corners = MIDDLES @ self.corners[members, axes[:, None]]
        orders, shares = self._orders()
        gaps = orders[shares < 1]
        set_back = gaps - np.eye(gaps.shape[1])[0] * SET_BACK
        others = [
            self._faces(),
            self._parallels(),
            (gaps, np.full(len(gaps), priors.RESTING)),
            (set_back, np.full(len(gaps), priors.SET_BACK)),
        ]
        rows, weights = (np.concatenate(each) for each in zip((among_corners, weights), *others, strict=True))
        live = np.flatnonzero(norms(rows[:, 1:]) > MOVES)
        live = live[np.argsort(-weights[live], kind="stable")]
        real, kinds = self.corners, np.append(axes, np.full(len(rows) - len(axes), ASLANT))
        centring = np.append((members[:, 0] != members[:, 1]), np.zeros(len(rows) - len(axes)))
        prices = self.error, priors.DISORDER * shares, priors.OVERHANG, priors.OVERHANG_PER_UNIT, priors.TWO_AXES
        found: list[Lift] = []
        for favour in (1.0, priors.FAVOURED_CENTRING):
            own = (weights * np.where(centring, favour, 1 / favour))[live]
            shift, winners, *doubts = tally(rows[live], own, kinds[live], orders.copy(), real.copy(), *prices)
            won = live[winners]
            chosen = conditions.linear(members[won], MIDDLES[:, None] * np.eye(3)[axes[won], None])
            planes = self.labelling.planes + self.modes @ shift
            if not found or np.abs(planes - found[0].planes).max() > self.error:
                found.append(self.lift(planes, chosen, *doubts))
        return found

    def _square(self, axis: int) -> tuple[Ints, Ints, Floats]:
        """Edges that follow no axis may still be square to one. Those under the solid lie on the ground."""
        aslant = self.surface.axes == ASLANT
        weights = (
            np.where(on_the_ground(self.surface), priors.GROUND_LINE, priors.LEVEL_LINE)
            if axis == 2
            else priors.SQUARE_LINE
        )
        weights = (weights * np.minimum(25 * norms(line_vectors(self.page, self.edges)), 1))[aslant]
        return _level(self.edges[aslant].repeat(2, axis=1), axis, weights)

    def _aligned(self, axis: int) -> list[tuple[Ints, Ints, Floats]]:
        """Corners at one level along an axis, and things centred on one another along it."""
        real, along = np.flatnonzero(~self.surface.stems), self.corners[:, axis]
        firsts, sizes = _alike(along[real], self.error)
        levels, sizes = real[firsts], np.minimum(sizes, 8)
        first, second = np.triu_indices(len(levels), 1)
        weights = priors.SHARED_LEVEL * np.sqrt(sizes[first] * sizes[second]) * (1.5 if axis == 2 else 1)
        found = [_level(np.column_stack([levels[first], levels[second]]).repeat(2, axis=1), axis, weights)]

        offsets, way = self.page[real, None] - self.page[real], unit(self.labelling.segments.axes[0, axis, :2])
        drawn = self.edges[(self.surface.axes == axis) & ~self.surface.stems[self.edges].any(axis=1)]
        facing = real[np.argwhere(np.triu(np.abs(cross(offsets, way)) < self.error, 1))][: 0 if axis == 2 else None]
        facing = facing[np.argsort(-norms(line_vectors(self.page, facing)), kind="stable")[:MOST_PAIRS]]
        pairs = np.vstack([drawn, facing])
        spans = norms(line_vectors(self.page, pairs)) * np.repeat([1.5, 1], [len(drawn), len(facing)])
        pairs = pairs[np.argsort(-spans, kind="stable")]
        pairs = pairs[_alike(along[pairs].mean(axis=1), self.error)[0]]
        for rank, anchor in enumerate(pairs[:3]):
            lone = levels[: 0 if rank > 1 or axis == 2 else None, None].repeat(2, axis=1)
            for others, weight in ((pairs[rank + 1 :], priors.CENTRED_PAIR), (lone, priors.CENTRED_CORNER)):
                members = np.hstack([np.broadcast_to(anchor, others.shape), others])
                found.append(_level(members, axis, np.full(len(others), weight)))
        return found

    def _faces(self) -> tuple[Floats, Floats]:
        """A face runs along an axis."""
        sides, boxes = self.arrangement.sides.ravel(), self.arrangement.boxes
        darts = np.flatnonzero(self.shown)[np.unique(self.surface.face_of[sides[self.shown]], return_index=True)[1]]
        axes = self.labelling.segments.axes[darts // 2]
        rows = axes[:, :, :2] @ self.planes[darts, :2]
        rows[:, :, 0] -= axes[:, :, 2]
        rows *= norms(boxes[:, 1] - boxes[:, 0])[sides[darts], None, None] / 2
        return rows.reshape(-1, rows.shape[2]), np.tile([1, 1, 1.1], len(darts)) * priors.FACE_ALONG_AXIS

    def _parallels(self) -> tuple[Floats, Floats]:
        """Edges that look parallel, though along no axis, climb alike."""
        slacks = self.labelling.segments.slacks[self.surface.segments]
        lines = np.flatnonzero((self.surface.axes == ASLANT) & (slacks < 0.1))
        runs, climbs = (
            line_vectors(self.page, self.edges[lines]),
            line_vectors(self.nearness[self.surface.corners], self.edges[lines]),
        )
        lengths, ways = norms(runs) + 1e-9, unit(runs)
        first, second = np.nonzero(
            np.triu(np.abs(cross(ways[:, None], ways)) < 2.2 * np.hypot(slacks[lines, None], slacks[lines]), 1)
        )
        slopes = climbs / lengths[:, None]
        rows = slopes[first] - np.sign(np.vecdot(ways[first], ways[second]))[:, None] * slopes[second]
        return rows * np.minimum(lengths[first], lengths[second])[:, None] / 2, np.full(
            len(rows), priors.PARALLEL_LINES
        )

    def _orders(self) -> tuple[Floats, Floats]:
        """Lengths that should be positive, and each one's share of the price: gaps behind contours, and folds."""
        labels, segments = self.labelling.labels, self.labelling.segments
        darts = np.flatnonzero(self.shown & self.shown[np.arange(len(labels)) ^ 1])
        contours = darts[(labels[darts] == LEFT) | (labels[darts] == RIGHT)]
        behind = np.einsum("pk,pkd->pd", self._probes_across(contours), self.planes[contours ^ 1])
        gaps = (self.nearness[contours] - behind) * np.where(labels[contours] == LEFT, 1, -1)[:, None]
        folds = darts[(labels[darts] <= CONCAVE) & (darts % 2 == 0)]
        across = segments.ways[folds // 2, ::-1] * [1, -1] * np.where(labels[folds] == CONVEX, 1, -1)[:, None]
        bends = 0.2 * np.einsum("pk,pkd->pd", across, (self.planes[folds] - self.planes[folds ^ 1])[:, :2])
        bends[:, 0] -= 0.01 + self.error
        # Parallel faces that rested on one another would be one face, with no line between.
        parallel = np.abs(self.planes[contours, :2] - self.planes[contours ^ 1, :2]).max(axis=(1, 2), initial=0) < 0.08
        gaps[parallel, 0] -= 2 * self.error + LEAST_STEP
        return np.vstack([gaps, bends]), np.repeat([0.7, 1.5], [len(gaps), len(bends)])

    def _probes_across(self, darts: Ints) -> Floats:
        """Where the darts start, for the planes on their right."""
        origins, page = self.arrangement.ends.ravel(), self.arrangement.page
        return self.probes[darts ^ 1] + np.pad(page[origins[darts]] - page[origins[darts ^ 1]], ((0, 0), (0, 1)))


def on_the_ground(surface: VisibleSurface) -> Flags:
    """The edges along the underside of the outline."""
    return surface.arrangement.underside(0.3)[surface.segments]


def _level(members: Ints, axis: int, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """The middle of each row's first two corners is level with that of its last two, along the axis."""
    return members, np.full(len(members), axis), weights


def _alike(rows: Floats, error: float) -> tuple[Ints, Ints]:
    """The first of each set of rows that agree, and how many it stands for."""
    scales = np.array([error] + [MOVES] * (rows.shape[1] - 1))
    same = (np.abs(rows[:, None] - rows) < scales).all(axis=2)
    sizes = np.bincount(same.argmax(axis=1) if len(rows) else np.empty(0, np.int64))
    return sizes.nonzero()[0], sizes[sizes > 0]
