"""The regularities that are worth weighing for a rough 3D shape, and how common each kind is."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sketchapp.faces.precision import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, Loop, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.refine import conditions
from sketchapp.refine.conditions import Conditions
from sketchapp.refine.evidence import FORBIDDEN, REQUIRED, Candidates
from sketchapp.solve.body import Body
from sketchapp.solve.lens import ROLL, corners_of
from sketchapp.solve.sheet import Sheet
from sketchapp.solve.symmetries import Symmetry

# Prior log odds. Those above zero are assumed wherever the drawing leaves the choice; the rest must be earned.
UPRIGHT = 2.5
ALONG_AXIS = 0.2
SQUARE_END = 0.2  # an edge is square to the axis that edges follow from both of its ends, as in any extrusion
COMMON_GROUND = 0.5  # separate solids stand on it
ACROSS_AXIS = -2.5
SYMMETRIC = -0.3  # in a way that every box is
MORE_SYMMETRIC = -2.0
REGULAR = -2.0
PARALLEL = -1.5
TAPER = -0.7  # the edges that leave a face would meet in a point
RIGHT_ANGLE = -2.0
EQUAL_NEIGHBOURS = -2.5
MITRE = -3.0  # at 45° between two axes
COINCIDENCE = -1.5  # equal lengths or levels anywhere, less the log of how many there are to choose from

AXES = np.eye(3)
NEAR = 0.3  # a regularity is weighed if it is off by less than this share of its scale


class Proposals:
    """Candidate regularities for one body in one state."""

    def __init__(self, sheet: Sheet, body: Body, state: Floats, symmetries: list[Symmetry]) -> None:
        self.sheet, self.body, self.state, self.symmetries = sheet, body, state, symmetries
        drawn = sheet.drawn_lengths(body.edges)
        order = np.argsort(-drawn, kind="stable")
        self.edges, self.drawn = body.edges[order], drawn[order]
        vectors = line_vectors(state, self.edges)
        self.lengths = np.sqrt((vectors**2).sum(axis=1))
        self.directions = unit(vectors)
        self.axis = np.abs(self.directions).argmax(axis=1)
        self.alignment = np.abs(self.directions).max(axis=1)

    def all(self) -> Candidates:
        return Candidates.joined([part for part in self._in_order() if len(part.odds)])

    def _in_order(self) -> Iterator[Candidates]:
        flat = conditions.flat_faces(self.body.faces, self.state)
        yield Candidates.of(flat, self._local_scales[flat.corners[:, 3]], REQUIRED)
        for facts, odds in ((self.sheet.hints.required, REQUIRED), (self.sheet.hints.vetoed, FORBIDDEN)):
            for fact in facts:
                if np.isin(np.concatenate([[], *fact.parts]), self.body.vertices).all():
                    rows = conditions_for(fact, self.state)
                    yield Candidates.of(rows, 0.3, odds, len(rows))
        yield Candidates.of(conditions_for(Fact(Kind.UPRIGHT), self.state), 1.0, UPRIGHT)
        yield self._along_axes()
        for symmetry in self.symmetries:
            rows = symmetry.conditions()
            odds = SYMMETRIC if np.abs(symmetry.matrix.diagonal()).min() > 1 - 1e-9 else MORE_SYMMETRIC
            yield Candidates.of(rows, self._local_scales[rows.corners[:, 1]], odds, len(rows))
        yield self._across_axes()
        yield from self._common_ground()
        yield from self._regular_shapes()
        yield self._parallels()
        yield from self._tapers()
        yield from self._corners()
        yield self._shared_planes()
        yield self._equal_lengths()
        yield self._mitres()

    @cached_property
    def _local_scales(self) -> Floats:
        """How far each vertex might stray before the drawing changed in kind."""
        ends = self.edges.ravel()
        totals = np.bincount(ends, np.repeat(np.log(self.drawn), 2), len(self.state))
        return 2 * np.exp(totals / np.maximum(np.bincount(ends, minlength=len(self.state)), 1))

    def _near(self, rows: Conditions, scales: Floats, odds: Floats | float, size: int = 1) -> Candidates:
        candidates = Candidates.of(rows, scales, odds, size)
        astray = np.abs(rows.at(self.state).residuals) / candidates.scales
        return candidates[astray.reshape(-1, size).max(axis=1) < NEAR / 2]

    def _along_axes(self) -> Candidates:
        near = self.alignment > 0.85
        others = (self.axis[near, None] + [1, 2]).ravel() % 3
        rows = conditions.square_to(np.repeat(self.edges[near], 2, axis=0), AXES[others])
        return Candidates.of(rows, np.repeat(2.5 * self.drawn[near], 2), ALONG_AXIS, 2)

    def _across_axes(self) -> Candidates:
        follows = np.zeros((len(self.state), 3), bool)
        straight = self.alignment > 0.98
        follows[self.edges[straight], self.axis[straight, None]] = True
        square_end = follows[self.edges[:, 0]] & follows[self.edges[:, 1]]
        lines, axes = np.nonzero(np.abs(self.directions) < np.where(square_end, 0.6, NEAR))
        odds = np.where(square_end[lines, axes], SQUARE_END, ACROSS_AXIS)
        # Of two ends that cannot both be square, the lower is more likely to be: solids stand on it.
        order = np.lexsort([self.state[self.edges[lines], 2].mean(axis=1), -odds])
        lines, axes = lines[order], axes[order]
        return Candidates.of(conditions.square_to(self.edges[lines], AXES[axes]), 2 * self.drawn[lines], odds[order])

    def _common_ground(self) -> Iterator[Candidates]:
        first, *others = (solid[self.state[solid, 2].argmin()] for solid in self.body.solids)
        if others:
            rows = conditions.square_to(np.array([(first, other) for other in others]), AXES[2])
            yield self._near(rows, np.ones(len(rows)), COMMON_GROUND)

    def _regular_shapes(self) -> Iterator[Candidates]:
        if np.ptp(self.lengths) < 2 * NEAR * self.lengths.mean():
            rows = conditions.equal_lengths(_each_with_first(self.edges))
            yield Candidates.of(rows, self.drawn.mean(), REGULAR, len(rows))
        for size in sorted({len(loop) for loop in self.body.loops}, reverse=True):
            loops = np.array([loop for loop in self.body.loops if len(loop) == size])
            scale = np.linalg.norm(self.sheet.page[loops] - self.sheet.page[np.roll(loops, 1, axis=1)], axis=2).mean(
                axis=1
            )
            rows = _regular(loops)
            count = len(rows) // len(loops)
            yield self._near(rows, np.repeat(1.5 * scale + 1e-4, count), REGULAR, count)

    def _parallels(self) -> Candidates:
        """Each line with the longest one that it is most nearly parallel to."""
        lines = np.flatnonzero((self.alignment < 0.9999) | bool(self.sheet.hints.vetoed))[:2000]
        closeness = np.tril(np.abs(self.directions[lines] @ self.directions[lines].T), -1)
        later = np.flatnonzero(closeness.max(axis=1, initial=0) > 0.97)
        partners = (
            (closeness[later] > closeness[later].max(axis=1, initial=0, keepdims=True) - 1e-4).argmax(axis=1)
            if len(later)
            else later
        )
        rows = conditions.parallels(np.hstack([self.edges[lines[later]], self.edges[lines[partners]]]), self.state)
        return Candidates.of(rows, np.repeat(2.5 * self.drawn[lines[later]], 2), PARALLEL, 2)

    def _tapers(self) -> Iterator[Candidates]:
        """Each edge that leaves a face shares a plane with the next already, and so must with the next but one."""
        body = self.body
        if body.closed and self.alignment.min() < 0.98:
            leaving = body.sides[body.following[body.twins]]
            lines = np.hstack([leaving, leaving[body.following[body.following]]])
            vectors = unit(line_vectors(self.state, lines.reshape(-1, 2))).reshape(-1, 2, 3)
            skew = np.abs((vectors[:, 0] * vectors[:, 1]).sum(axis=1)) < 0.98
            slanted = np.abs(vectors).max(axis=2).max(axis=1) < 0.98
            lines = lines[
                skew
                & slanted
                & (np.diff(np.sort(lines, axis=1), axis=1) > 0).all(axis=1)
                & (np.bincount(self.edges.ravel())[lines] == 3).all(axis=1)
            ]
            yield self._near(conditions.on_planes(lines), self._local_scales[lines[:, 3]], TAPER)

    def _corners(self) -> Iterator[Candidates]:
        corners = self.body.corners
        arms = np.minimum(self.sheet.drawn_lengths(corners[:, :2]), self.sheet.drawn_lengths(corners[:, 2:]))
        yield self._near(conditions.angles(corners, arms), 2 * arms, RIGHT_ANGLE)
        yield self._near(conditions.equal_lengths(corners), 2 * arms, EQUAL_NEIGHBOURS)

    def _shared_planes(self) -> Candidates:
        """Faces that are square to an axis, each with the next along it."""
        facets = self.body.facets(self.state)
        faces, axes = np.nonzero(np.abs(facets.normals) > 0.995)
        corners = facets.sides[facets.starts[faces], 0]
        order = np.lexsort([self.state[corners, axes], axes])
        corners, axes = corners[order], axes[order]
        same = axes[1:] == axes[:-1]
        rows = conditions.square_to(np.column_stack([corners[:-1], corners[1:]])[same], AXES[axes[1:][same]])
        return self._near(rows, np.full(len(rows), 0.6), COINCIDENCE - np.log(np.bincount(axes)[axes[1:][same]] / 2))

    def _equal_lengths(self) -> Candidates:
        """Each line with the next longer."""
        order = np.argsort(self.lengths, kind="stable")
        distinct = 1 + (np.diff(self.lengths[order]) > 0.004).sum()
        rows = conditions.equal_lengths(np.hstack([self.edges[order[:-1]], self.edges[order[1:]]]))
        return self._near(rows, 1.5 * self.drawn[order[1:]], COINCIDENCE - 1 - np.log(distinct))

    def _mitres(self) -> Candidates:
        lines = np.flatnonzero((np.abs(self.directions) > 0.62).sum(axis=1) == 2)
        normals = np.where(np.abs(self.directions[lines]) > 0.62, np.sign(self.directions[lines]), 0)
        normals[np.arange(len(lines)), self.axis[lines]] *= -1
        return Candidates.of(conditions.square_to(self.edges[lines], unit(normals)), 1.5 * self.drawn[lines], MITRE)


def conditions_for(fact: Fact, state: Floats) -> Conditions:
    """What a fact asks of the solver's state, whatever the solid's axes. Facts about faces and joints ask nothing."""
    match fact.kind:
        case Kind.RIGHT_ANGLE:
            arm = np.linalg.norm(line_vectors(state, np.array(fact.parts)), axis=1).min()
            return conditions.angles(_each_with_first(np.array(fact.parts)), arm)
        case Kind.PARALLEL:
            return conditions.parallels(_each_with_first(np.array(fact.parts)), state)
        case Kind.EQUAL:
            return conditions.equal_lengths(_each_with_first(np.array(fact.parts)))
        case Kind.COPLANAR:
            return conditions.flat_faces([[list(dict.fromkeys(v for part in fact.parts for v in part))]], state)
        case Kind.REGULAR:
            return _regular(np.array(fact.parts))
        case Kind.MIRROR | Kind.ROTATION:
            return _isometry(np.array(fact.parts), state, both_ways=fact.kind == Kind.MIRROR)
        case Kind.UPRIGHT:
            return conditions.linear([[len(corners_of(state))]], AXES[ROLL])
    return Conditions.joined([])


def _each_with_first(lines: Ints) -> Ints:
    return np.hstack([lines[1:], np.broadcast_to(lines[0], lines[1:].shape)])


def _regular(loops: Ints | list[Loop]) -> Conditions:
    """Of (f, k) loops: each side is as long as the next, and so is each shortest diagonal."""
    size = np.shape(loops)[1]
    spans = [(k, k + 1, k + 1, k + 2) for k in range(size - 1)]
    spans += [(k, k + 2, k + 1, k + 3) for k in range(size - 1 if size > 4 else size - 3)]
    return conditions.equal_lengths(np.asarray(loops)[:, np.mod(spans, size)].reshape(-1, 4))


def _isometry(pairs: Ints, state: Floats, both_ways: bool) -> Conditions:
    """Each vertex is as far from four well-spread ones as its image is from theirs."""
    if both_ways:
        pairs = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0)
    offsets, anchors = state[pairs[:, 0]] - state[pairs[0, 0]], [0]
    for _ in range(3):
        anchors.append(int((offsets**2).sum(axis=1).argmax()))
        along = unit(offsets[anchors[-1]])
        offsets = offsets - np.outer(offsets @ along, along)
    rows = [(v, pairs[k, 0], image, pairs[k, 1]) for v, image in pairs for k in anchors if v != pairs[k, 0]]
    return conditions.equal_lengths(rows)
