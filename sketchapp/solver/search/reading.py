"""One way of reading a drawing, and the score by which readings are compared.

The score is a log posterior, in nats: the evidence for the shape's regularities, plus the log of how common such a
camera, such joints and such a viewpoint are, less a price for each dash that the shape does not explain.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.faces.noise import PRECISE, ROUGH, UNSURE, line_vectors
from sketchapp.geometry.arrays import Floats, Ints, diagonal, norms, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver import priors
from sketchapp.solver.fitting.round_numbers import roundness
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape

THINNEST = 1e-4  # of the diagonal: volume over area, which is half of a plate's thickness
LONGEST = 12.0  # diagonals of the drawing: nobody draws a needle end on
COLLAPSED = 0.02  # an edge's length, over that of its line
BARELY_OFF = 0.99  # the cosine of 8°
HAS_AXES = 0.4  # the share of its edges that are near an axis, in a solid that was meant to follow them
TOUCHING = 1e-6
ROUNDING = 1e-7


@dataclass(frozen=True, eq=False)
class Reading:
    shape: Shape
    prior: float  # nats, of its faces and joints
    score: float
    joints: tuple[Fact, ...]
    faults: Ints  # (k, 2) the lines that keep it from being a solid
    seams: int = 0  # lines between two faces in one plane

    @property
    def sound(self) -> bool:
        return not len(self.faults) and np.isfinite(self.score)


def is_rival(other: Reading, best: Reading) -> bool:
    return other is not best and ((other.sound and other.score > best.score - priors.RIVALRY) or is_truer(other, best))


def is_truer(other: Reading, best: Reading) -> bool:
    """Whether it is symmetric and far truer to the page, and so trails only by being a rarer kind of solid."""
    ours, theirs = best.shape, other.shape
    closer = 2 * theirs.noise < ours.noise and theirs.evidence > ours.evidence + priors.RIVALRY
    return bool(other.sound and theirs.mirrors > 1 and closer)


def appraise(sketch: NormalisedDrawing, shape: Shape, prior: float, joints: tuple[Fact, ...] = ()) -> Reading:
    body = shape.body
    corners = shape.state[body.vertices]
    drawn = sketch.drawn_lengths(body.edges)
    stretch = norms(line_vectors(shape.state, body.edges)) / drawn
    score = shape.evidence + prior - viewpoint_cost(CameraGuess(shape.family, camera_model.settings_of(shape.state)))
    score -= foreshortening_cost(drawn, stretch)
    score -= priors.UNASKED_CAMERA * (sketch.hints.camera not in ("auto", shape.family.projection))
    upright = is_upright(shape)
    score += priors.ALL_SQUARE * (aligned_share(shape) == 1) - priors.UNDETERMINED * bool(shape.loose)
    score += priors.UPRIGHT * upright + priors.MIRROR * min(shape.mirrors, 3)
    score -= priors.SLIGHT_SLANT * np.sqrt(near_misses(shape))
    seen = camera_model.seen_in(shape.state)
    for fact in sketch.hints.required:
        if fact.kind == Kind.NEARER and fact.value:
            score -= priors.WRONG_DEPTH * min(abs(np.subtract(*seen[list(fact.parts[0]), 2]) - fact.value), 0.2)
    score -= pin_cost(sketch, seen[:, 2], body.vertices)
    faults, seams = np.empty((0, 2), np.int64), 0
    if body.closed and np.isfinite(score):
        facets = body.facets(shape.state)
        normals = facets.normals[facets.owners]
        bends = np.vecdot(normals, normals[body.twins])
        folded = body.sides[(bends < -1 + 1e-4) & (body.sides[:, 0] < body.sides[:, 1])]
        # Separate solids may meet, since they are then fused.
        cut = [
            shell.edges[own.cuts(shell.edges, TOUCHING, lying=bool(joints)) >= 0]
            for shell in body.shells
            for own in [facets if shell is body else shell.facets(shape.state)]
        ]
        faults = np.vstack([*cut, body.edges[stretch < COLLAPSED], folded])
        if abs(facets.volume) < THINNEST * diagonal(corners) * facets.areas.sum() or diagonal(corners) > LONGEST:
            faults = body.edges
        seams = int((bends > 1 - 1e-6).sum()) // 2
        score -= priors.NEEDLESS_LINE * seams + priors.UNSOUND * bool(len(faults))
        score += upright * _footing(facets, shape.noise)
        score += priors.SQUARENESS * _squareness(shape) * np.sqrt(len(body.edges) / 12)
        score -= _hand_cost(shape.noise)
        if shape.noise < PRECISE:
            score += roundness(corners[None], body.vertices.searchsorted(body.edges), misfit(sketch, shape))[0]
        if sketch.has_dashes:
            score -= dash_costs(sketch, body.facets(seen), body.edges).sum() * (0.5 if not joints else 1)
    return Reading(shape, prior, float(score), joints, faults, seams)


def misfit(sketch: NormalisedDrawing, shape: Shape) -> float:
    """How far the furthest corner is from where it was drawn. It may be far finer than any noise that is assumed."""
    misses = (camera_model.seen_in(shape.state)[:, :2] - sketch.page)[shape.body.vertices]
    return max(float(np.abs(misses).max()), ROUNDING)


def near_misses(shape: Shape) -> int:
    """How many edges are barely off an axis, in a shaky drawing of a solid that has axes."""
    cosines = np.abs(unit(line_vectors(shape.state, shape.body.edges))).max(axis=1)
    near = cosines > BARELY_OFF
    return int(np.count_nonzero(cosines[near] < 1 - 1e-6)) if shape.noise > UNSURE and near.mean() >= HAS_AXES else 0


def _hand_cost(noise: float) -> float:
    """Most hands are steady or rough. A noise between the two is more often a rough hand's, half explained away."""
    return float(priors.MIDDLING_HAND * np.exp(-((np.log(noise / ROUGH) / priors.MIDDLING_SPREAD) ** 2)))


def foreshortening_cost(drawn: Floats, stretch: Floats) -> float:
    """The price of edges that are `stretch` times their `drawn` lengths: people do not draw a long solid end on."""
    weights = np.sqrt(drawn)
    return priors.FORESHORTENING * max(0.0, np.log(stretch + 1e-9) @ weights / weights.sum() - priors.USUAL_STRETCH)


def viewpoint_cost(view: CameraGuess) -> float:
    """People look down on a solid, neither skimming it nor from overhead, and draw receding lines well aslant."""
    if view.family == camera_model.OBLIQUE:
        angle, usual = np.arcsin(abs(np.sin(view.settings[camera_model.SLANT]))), priors.USUAL_SLANT
    elif view.family.spreads[camera_model.ELEVATION]:
        angle, usual = abs(view.settings[camera_model.ELEVATION]), priors.USUAL_ELEVATION
    elif view.family == camera_model.TWO_POINT:  # an eye that is high above a solid looks down at it
        angle = camera_model.gaze(view.settings)
        return view.family.cost + min((angle / priors.LEVEL_GAZE) ** 2, priors.ODD_VIEWPOINT)
    else:
        return view.family.cost
    tilted = view.family != camera_model.ORTHOGRAPHIC and abs(view.settings[camera_model.ROLL]) > priors.USUAL_ROLL
    oddness = min(((angle - usual) / priors.VIEW_SPREAD) ** 4, priors.ODD_VIEWPOINT)
    return view.family.cost + priors.ODD_VIEWPOINT * tilted + oddness


def facing_the_viewer(sketch: NormalisedDrawing, shape: Shape) -> Shape:
    """The shape or its Necker reversal, as the user, the dashes or a view from above says, with its faces outwards."""
    body, seen, settings = shape.body, camera_model.seen_in(shape.state), camera_model.settings_of(shape.state)
    nearer = [fact.parts[0] for fact in sketch.hints.required if fact.kind == Kind.NEARER]
    pin_costs = [pin_cost(sketch, sign * seen[:, 2], body.vertices) for sign in (1, -1)]
    votes = [
        pin_costs[1] - pin_costs[0],
        sum(np.sign(seen[a, 2] - seen[b, 2]) for a, b in nearer),
        settings[camera_model.CONVERGENCE],
    ]
    if sketch.has_dashes:
        as_is, flipped = (dash_costs(sketch, body.facets(seen * [1, 1, z]), body.edges).sum() for z in (1, -1))
        votes.append(round(flipped - as_is, 6))
    votes += [settings[camera_model.ELEVATION], np.sin(settings[camera_model.SLANT])]
    state = (
        camera_model.reversed_in_depth(shape.state) if next((vote for vote in votes if vote), 1) < 0 else shape.state
    )
    return replace(
        shape,
        state=state,
        body=outward(body, state),
        extra_conditions=shape.extra_conditions if state is shape.state else None,
    )


def outward(body: Body, points: Floats) -> Body:
    return body if not body.faces or body.facets(points).volume >= 0 else body.inside_out


def pin_cost(sketch: NormalisedDrawing, nearness: Floats, vertices: Ints) -> float:
    """The price of missing the pinned depths among `vertices`, other than all by the same amount."""
    if not sketch.hints.pinned or np.isnan(misses := (nearness - sketch.pins)[vertices]).all():
        return 0.0
    return float(priors.WRONG_DEPTH * np.nansum(np.abs(misses - np.nanmedian(misses))))


def dash_costs(sketch: NormalisedDrawing, seen: PackedFaces, lines: Ints) -> Floats:
    """A line should be dashed when more than about half of it is hidden, if the drawing has dashes at all."""
    if not sketch.has_dashes:
        return np.zeros(len(lines))
    shares = seen.hidden_shares(lines)
    return priors.WRONG_DASH * np.clip(np.where(sketch.dashed(lines), 0.5 - shares, shares - 0.5) * 3 + 0.15, 0, 1)


def is_upright(shape: Shape) -> bool:
    return bool(abs(camera_model.settings_of(shape.state)[camera_model.ROLL]) < TOUCHING)


def aligned_share(shape: Shape, strictness: float = 0.999) -> float:
    vectors = np.abs(line_vectors(shape.state, shape.body.edges))
    return np.count_nonzero(vectors > strictness * vectors.sum(axis=1, keepdims=True)) / len(vectors)


def _squareness(shape: Shape) -> float:
    """How much of the edges' length runs along the axes, or nearly, and how evenly among them, from 0 to 1."""
    vectors = np.abs(line_vectors(shape.state, shape.body.edges))
    lengths = norms(vectors)[:, None]
    along = lengths * np.exp(-(1 - (vectors / (lengths + 1e-12)) ** 2) / 0.01)
    return float(np.sqrt(along.sum(axis=0) / lengths.sum() / 3).sum())


def _footing(facets: PackedFaces, noise: float) -> float:
    """What a solid earns by standing on a level face, or pays for one that is barely off level.

    Only a precise drawing pays. In any other, so slight a slope is the error of the fit.
    """
    lowest = facets.boxes[:, 0, 2] < facets.boxes[:, 0, 2].min() + TOUCHING
    if (np.ptp(facets.boxes[lowest, :, 2], axis=1) < TOUCHING).any():
        return priors.LEVEL_BASE
    return -priors.SLOPING_BASE * bool(noise < PRECISE and (facets.normals[lowest, 2] < -BARELY_OFF).any())
