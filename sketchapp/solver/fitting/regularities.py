"""The regularities that are worth weighing for a rough 3D shape, and how common each kind is."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from sketchapp.constraints import conditions
from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.evidence import FORBIDDEN, REQUIRED, Candidates
from sketchapp.constraints.facts import conditions_for, each_with_first, regular_polygons, rigid
from sketchapp.faces.noise import PRECISE, ROUGH, line_vectors
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.solver import priors
from sketchapp.solver.fitting.symmetries import Symmetry
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import AZIMUTH, ELEVATION, ORTHOGRAPHIC, ROLL, corners_of, settings_of
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

MOST_BLOCKS, MOST_FACES = 30, 200
AXES = np.eye(3)
ISOMETRIC_ELEVATION = np.arctan(np.sqrt(0.5))
OTHER_AXES = AXES[np.array([[1, 2], [2, 0], [0, 1]])]
NEAR = 0.3  # of an edge's length: how far from square to an axis, or from the usual length, is worth weighing
LOOSELY_ALONG, NEARLY_ALONG, CLOSELY_ALONG = 0.85, 0.98, 0.995  # cosines between two directions
DIAGONAL = 0.62  # the least cosine with each of two axes, for an edge that might be at 45° to both
USUALLY_ALONG = 0.3  # the share of its edges that follow an axis, in a solid that has axes at all


class Scope(IntEnum):
    """Which kinds of regularity are proposed. Each scope takes in the one before."""

    GIVEN = 0  # flat faces, what the user requires, and which way is up
    AXES = 1
    FORM = 2  # symmetry, parallels and corners
    ALL = 3  # coincidences between distant parts too


class Proposals:
    """Candidate regularities for one body in one state."""

    def __init__(self, sketch: NormalisedDrawing, shape: Shape, symmetries: list[Symmetry]) -> None:
        body, state, self.extra_conditions = shape.body, shape.state, shape.extra_conditions
        self.sketch, self.body, self.state, self.symmetries = sketch, body, state, symmetries
        self.family, self.noise, self.rough = shape.family, shape.noise, shape.noise > ROUGH
        self.edges, self.drawn, self._local_scales = _as_drawn(sketch, body)
        vectors = line_vectors(state, self.edges)
        self.lengths = norms(vectors)
        self.directions = unit(vectors)
        self.cosines = np.abs(self.directions)  # with each axis
        self.axis, self.alignment = self.cosines.argmax(axis=1), self.cosines.max(axis=1)
        self.square = self.alignment.min() > 1 - 1e-9 and not sketch.hints.vetoed  # then many kinds can add nothing

    def within(self, scope: Scope) -> Candidates:
        groups = (self._givens, self._of_axes, self._of_form, self._coincidences)[: scope + 1]
        parts = [part for group in groups for part in group() if len(part.odds)]
        return Candidates.joined(parts)

    def _givens(self) -> Iterator[Candidates]:
        sketch, vertices = self.sketch, self.body.vertices
        flat = conditions.flat_runs(self.body.origins, self.body.starts, self.state)
        yield Candidates.of(flat, self._local_scales[flat.corners[:, 3]], REQUIRED)
        if self.extra_conditions:
            yield Candidates.of(self.extra_conditions, 0.1, REQUIRED)
        if sketch.hints.pinned and len(pinned := vertices[~np.isnan(sketch.pins[vertices])]):
            yield Candidates.of(rigid(pinned, np.column_stack([sketch.page, sketch.pins])), 0.3, REQUIRED)
        for facts, odds in ((sketch.hints.required, REQUIRED), (sketch.hints.vetoed, FORBIDDEN)):
            for fact in facts:
                if (
                    len(rows := asked_by(fact, self.state))
                    and np.isin(np.concatenate([[], *fact.parts]), vertices).all()
                ):
                    yield Candidates.of(rows, 0.3, odds, len(rows))
        yield Candidates.of(asked_by(Fact(Kind.UPRIGHT), self.state), 1.0, priors.UPRIGHT)

    def _of_axes(self) -> Iterator[Candidates]:
        yield from self._contacts()  # or a symmetry might spend the freedom that a block has to slide
        # Several sides of a nearly round outline pass for following one axis, so its symmetry must have its say first.
        yield from (self._symmetric(symmetry) for symmetry in self.symmetries if symmetry.is_round)
        if not self.square and self.body.closed and self.sketch.noise < PRECISE:
            yield from self._even_drafts()
        yield self._along_axes()
        yield from (self._symmetric(symmetry) for symmetry in self.symmetries if not symmetry.is_round)
        if not self.square:
            yield self._across_axes()

    def _of_form(self) -> Iterator[Candidates]:
        if not self.square:
            yield from self._equal_edges()
            yield self._parallels()
        if self.body.faces:
            yield _of_faces(self.sketch, self.body)

    def _coincidences(self) -> Iterator[Candidates]:
        if self.noise < PRECISE and self.family == ORTHOGRAPHIC:
            yield self._isometric()
        yield from self._common_ground()
        yield self._shared_planes()
        yield self._equal_lengths()
        if not self.square:
            yield from self._shared_slopes()
            yield from self._tapers()
            yield from self._right_prisms()
            yield from self._mitres()

    def _symmetric(self, symmetry: Symmetry) -> Candidates:
        rows, odds = symmetry.conditions, priors.SYMMETRIC if symmetry.is_a_boxs else priors.MORE_SYMMETRIC
        return Candidates.of(rows, self._local_scales[rows.corners[:, 1]], odds, len(rows))

    def _along_axes(self) -> Candidates:
        # Those that fit already go first, or a long edge that is slightly aslant could turn the axes its own way.
        misfits = np.sqrt(np.maximum(1 - self.alignment**2, 0)) * self.drawn > 5 * self.sketch.noise + 2e-4
        order = np.argsort(misfits, kind="stable")
        near = order[self.alignment[order] > LOOSELY_ALONG]
        # Where few edges are near any axis, one that is may well be so by chance.
        share = np.count_nonzero(self.alignment > NEARLY_ALONG) / len(self.edges)
        odds = priors.ALONG_AXIS + 2 * np.log(min(1.0, share / USUALLY_ALONG + 0.05))
        odds += priors.ROUGHLY * self.rough * (self.alignment[near] > 0.93)
        rows = along_axes(self.edges[near], self.axis[near])
        return Candidates.of(rows, 2.5 * self.drawn[near].repeat(2), odds, 2)

    def _across_axes(self) -> Candidates:
        follows = np.zeros((len(self.state), 3), bool)
        straight = self.alignment > NEARLY_ALONG
        follows[self.edges[straight], self.axis[straight, None]] = True
        square_end = follows[self.edges[:, 0]] & follows[self.edges[:, 1]]
        lines, axes = np.nonzero(self.cosines < np.where(square_end, 0.6, NEAR))
        odds = np.where(square_end[lines, axes], priors.SQUARE_END + priors.ROUGHLY * self.rough, priors.ACROSS_AXIS)
        # Of two ends that cannot both be square, the lower is more likely to be: solids stand on it.
        order = np.lexsort([self.state[self.edges[lines], 2].sum(axis=1), -odds])
        lines, axes = lines[order], axes[order]
        return Candidates.of(conditions.square_to(self.edges[lines], AXES[axes]), 2 * self.drawn[lines], odds[order])

    def _contacts(self) -> Iterator[Candidates]:
        body, slack = self.body, 4 * self.noise + 0.003
        if not 1 < len(body.solids) <= MOST_BLOCKS:
            return
        facets = body.facets(self.state)
        firsts, earlier = body.origins[facets.starts[:-1]], np.zeros(len(body.faces), bool)
        for solid in body.solids:
            pairs, heights = facets.parallel_pairs(own := np.isin(firsts, solid), earlier)
            for face, host in pairs[(np.abs(heights) < slack) & facets.abut(pairs, slack)].tolist():
                rows = conditions.flat_faces([body.faces[host] + body.faces[face]], self.state)
                yield Candidates.of(rows, 0.6, priors.CONTACT, len(rows))
            earlier |= own

    def _isometric(self) -> Candidates:
        """Candidates that each of the eye's angles is an isometric view's, which programs draw more than any other."""
        azimuth, elevation = settings_of(self.state)[[AZIMUTH, ELEVATION]]
        angles = [(azimuth // (np.pi / 2) + 0.5) * np.pi / 2, np.copysign(ISOMETRIC_ELEVATION, elevation)]
        rows = conditions.linear([[len(corners_of(self.state))]] * 2, AXES[[AZIMUTH, ELEVATION], None], angles)
        return Candidates.of(rows, 1.0, priors.ISOMETRIC)

    def _common_ground(self) -> Iterator[Candidates]:
        first, *others = (solid[self.state[solid, 2].argmin()] for solid in self.body.solids)
        if level := [(first, other) for other in others if abs(self.state[other, 2] - self.state[first, 2]) < 0.15]:
            yield Candidates.of(conditions.square_to(np.array(level), AXES[2]), 1.0, priors.COMMON_GROUND)

    def _equal_edges(self) -> Iterator[Candidates]:
        if len(self.edges) > 1 and np.ptp(self.lengths) < 2 * NEAR * self.lengths.mean():
            rows = conditions.equal_lengths(each_with_first(self.edges))
            yield Candidates.of(rows, self.drawn.mean(), priors.REGULAR, len(rows))

    def _parallels(self) -> Candidates:
        """Candidates that pair each line with the longest one that it is most nearly parallel to."""
        lines = np.flatnonzero((self.alignment < 0.9999) | bool(self.sketch.hints.vetoed))[:2000]
        closeness = np.abs(self.directions[lines] @ self.directions[lines].T) * (lines < lines[:, None])
        closest = closeness.max(axis=1, initial=0)
        later = np.flatnonzero(closest > 0.97)
        partners = (closeness[later] > closest[later, None] - 1e-4).argmax(axis=1) if len(later) else later
        rows = conditions.parallels(np.hstack([self.edges[lines[later]], self.edges[lines[partners]]]), self.state)
        return Candidates.of(rows, 2.5 * self.drawn[lines[later]].repeat(2), priors.PARALLEL, 2)

    def _tapers(self) -> Iterator[Candidates]:
        """Candidates that the edges leaving a face meet in a point, as each shares a plane with the next but one."""
        body = self.body
        if body.closed and self.alignment.min() < NEARLY_ALONG:
            ways, other = self._leaving_ways, body.following[body.following]
            slanted = np.abs(ways).max(axis=1) < NEARLY_ALONG
            chosen = slanted & slanted[other] & (np.abs(np.vecdot(ways, ways[other])) < NEARLY_ALONG)
            if chosen.any():
                lines = np.hstack([body.leaving[chosen], body.leaving[other[chosen]]])
                apart = (np.diff(np.sort(lines, axis=1), axis=1) > 0).all(axis=1)
                lines = lines[apart & (np.bincount(self.edges.ravel())[lines] == 3).all(axis=1)]
                yield Candidates.of(conditions.on_planes(lines), self._local_scales[lines[:, 3]], priors.TAPER)

    def _even_drafts(self) -> Iterator[Candidates]:
        """Candidates for an even draft round each face that is square to an axis, and that most edges leave aslant."""
        body, normals = self.body, self.body.facets(self.state).normals
        corners = np.column_stack([body.corners[:, [1, 0, 3]], body.leaving[body.following, 1]])
        aslant = np.abs(self._leaving_ways).max(axis=1) < 1 - 1e-7
        plain = np.bincount(self.edges.ravel())[body.origins] == 3
        for face in np.flatnonzero(np.abs(normals).max(axis=1) > NEARLY_ALONG).tolist():
            own = slice(body.starts[face], body.starts[face] + len(body.faces[face][0]))
            if plain[own].all() and aslant[own].mean() > 0.5:
                rows = conditions.mitred(corners[own])
                yield Candidates.of(
                    rows, 2.5 * self.sketch.drawn_lengths(corners[own][:, [0, 3]]), priors.EVEN_DRAFT, len(rows)
                )

    def _right_prisms(self) -> Iterator[Candidates]:
        """Candidates that parallel edges are square to the face that they leave, where no axis says so."""
        body = self.body
        if body.closed:
            ways = self._leaving_ways
            parallel = np.abs(np.vecdot(ways, ways[body.following])) > CLOSELY_ALONG
            parallel &= parallel[body.following] & (np.abs(ways).max(axis=1) < CLOSELY_ALONG)
            if parallel.any():
                pairs = np.hstack([body.leaving[parallel].repeat(2, axis=0), body.corners[parallel].reshape(-1, 2)])
                arms = self.sketch.drawn_lengths(pairs[:, :2])
                yield Candidates.of(conditions.angles(pairs, arms), 2 * arms, priors.RIGHT_PRISM, 2)

    @cached_property
    def _leaving_ways(self) -> Floats:
        return unit(line_vectors(self.state, self.body.leaving))

    def _shared_planes(self) -> Candidates:
        """Candidates that a face which is square to an axis shares its plane with the next along that axis."""
        facets = self.body.facets(self.state)
        faces, axes = np.nonzero(np.abs(facets.normals) > CLOSELY_ALONG)
        corners = self.body.origins[facets.starts[faces]]
        order = np.lexsort([self.state[corners, axes], axes])
        corners, axes = corners[order], axes[order]
        same = axes[1:] == axes[:-1]
        rows = conditions.square_to(np.column_stack([corners[:-1], corners[1:]])[same], AXES[axes[1:][same]])
        return Candidates.of(rows, 0.6, priors.COINCIDENCE - np.log(np.bincount(axes)[axes[1:][same]] / 2))

    def _shared_slopes(self) -> Iterator[Candidates]:
        """Slanted faces in one plane, as the two sides of a slot leave. Axes that ran along them would earn as much."""
        body = self.body
        if not body.closed or len(body.faces) > MOST_FACES:
            return
        facets = body.facets(self.state)
        slanted = np.abs(facets.normals).max(axis=1) <= CLOSELY_ALONG
        pairs, heights = facets.parallel_pairs(slanted, slanted)
        for face, other in dict(pairs[(pairs[:, 0] > pairs[:, 1]) & (np.abs(heights) < 3 * self.noise)]).items():
            if set(body.faces[face][0]).isdisjoint(body.faces[other][0]):
                rows = conditions.flat_faces([body.faces[face] + body.faces[other]], self.state)
                yield Candidates.of(rows, 0.6, priors.COINCIDENCE, len(rows))

    def _equal_lengths(self) -> Candidates:
        """Candidates that each line is as long as the next longer."""
        order = np.argsort(self.lengths, kind="stable")
        distinct = 1 + (np.diff(self.lengths[order]) > 0.004).sum()
        rows = conditions.equal_lengths(np.hstack([self.edges[order[:-1]], self.edges[order[1:]]]))
        return Candidates.of(rows, 1.5 * self.drawn[order[1:]], priors.COINCIDENCE - 1 - np.log(distinct))

    def _mitres(self) -> Iterator[Candidates]:
        lines = np.flatnonzero((self.cosines > DIAGONAL).sum(axis=1) == 2)
        if len(lines):
            normals = np.where(self.cosines[lines] > DIAGONAL, np.sign(self.directions[lines]), 0)
            normals[np.arange(len(lines)), self.axis[lines]] *= -1
            rows = conditions.square_to(self.edges[lines], unit(normals))
            yield Candidates.of(rows, 1.5 * self.drawn[lines], priors.MITRE)


def along_axes(lines: Ints, axes: Ints) -> Conditions:
    """Conditions that each line follows its axis: two rows, which make it square to the other two."""
    return conditions.square_to(lines.repeat(2, axis=0), OTHER_AXES[axes].reshape(-1, 3))


def asked_by(fact: Fact, state: Floats) -> Conditions:
    if fact.kind == Kind.UPRIGHT:
        return conditions.linear([[len(corners_of(state))]], AXES[ROLL])
    return conditions_for(fact, state)


@lru_cache(maxsize=4)
def _as_drawn(sketch: NormalisedDrawing, body: Body) -> tuple[Ints, Floats, Floats]:
    """The edges, longest first, their lengths, and how far each vertex may stray before the drawing changes kind."""
    drawn = sketch.drawn_lengths(body.edges)
    order, ends = np.argsort(-drawn, kind="stable"), body.edges.ravel()
    totals = np.bincount(ends, np.log(drawn).repeat(2))
    return body.edges[order], drawn[order], 2 * np.exp(totals / np.maximum(np.bincount(ends), 1))


@lru_cache(maxsize=4)
def _of_faces(sketch: NormalisedDrawing, body: Body) -> Candidates:
    """Regular faces, right angles and equal neighbours: these do not depend on the state."""
    corners, drawn = body.corners, sketch.drawn_lengths(body.sides)
    arms = np.minimum(drawn, drawn[body.following])
    counts = [len(loop) for loop in body.loops]
    sizes = np.repeat(counts, counts)
    # A face that is partly out of sight is closed by sides that are no edges.
    radix = [len(sketch.page), 1]
    real = np.ones(len(sizes), bool) if body.closed else np.isin(np.sort(body.sides) @ radix, body.edges @ radix)
    sizes *= np.minimum.reduceat(real, np.cumsum([0, *counts[:-1]])).repeat(counts)
    parts = []
    for size in np.unique(sizes[sizes > 2])[::-1]:
        loops = corners[sizes == size, 0].reshape(-1, size)
        rows = regular_polygons(loops)
        count = len(rows) // len(loops)
        scales = 1.5 * drawn[sizes == size].reshape(-1, size).mean(axis=1)
        parts.append(Candidates.of(rows, np.repeat(scales, count), priors.REGULAR, count))
    corners, arms = corners[real & real[body.following]], arms[real & real[body.following]]
    parts.append(Candidates.of(conditions.angles(corners, arms), 2 * arms, priors.RIGHT_ANGLE))
    parts.append(Candidates.of(conditions.equal_lengths(corners), 2 * arms, priors.EQUAL_NEIGHBOURS))
    return Candidates.joined(parts)
