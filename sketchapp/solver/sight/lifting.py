"""The likeliest surfaces in sight: labelled under each camera, lifted, made exact, and scored."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.constraints.facts import regular_polygons
from sketchapp.faces.noise import ROUGH, USUAL
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.facts import Hints
from sketchapp.solver import priors
from sketchapp.solver.fitting.refinement import polish, settle
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope, along_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import appraise
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.cameras import viewpoints
from sketchapp.solver.sight.convex import convex_surface, equilateral
from sketchapp.solver.sight.junctions import FLAT
from sketchapp.solver.sight.labelling import ASLANT, Labelling, labellings
from sketchapp.solver.sight.plausibility import evidence_of, irregularity, oddity_of_view
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.voting import Lift, lifts

MOST_VIEWPOINTS, MOST_LABELLINGS, MOST_LIFTS = 7, 12, 8
MARGIN = 8.0  # nats behind the best
STRAINED = 3.0  # times the expected noise
SURELY_CONVEX = 20  # lines; more do not come out equal by chance


@dataclass(frozen=True, eq=False)
class Front:
    """One reading of the lines in sight."""

    relief: Relief
    evidence: float
    score: float  # nats, with only a share of the evidence, since an open surface finds much by chance
    lift: Lift | None = None  # that it came from, unless it was taken to be a convex polyhedron


def fronts(arrangement: Arrangement, effort: Effort) -> list[Front]:
    """Best first."""
    found = [_convex(arrangement)]
    if not (found[0] and effort.hurried and len(arrangement.ends) > SURELY_CONVEX):
        found += map(_made_exact, _likely_lifts(arrangement))
    ranked = list(filter(None, found))
    # Whether the hand was steady is no matter of chance, so there the evidence counts in full.
    steady = max((front.evidence for front in ranked if front.relief.shape.noise <= ROUGH), default=-np.inf)
    doubts = [
        max(steady - front.evidence - priors.STEADY_BY_LUCK, 0) * (front.relief.shape.noise > ROUGH) for front in ranked
    ]
    ranked = [
        replace(front, score=front.score - (1 - priors.EVIDENCE_SHARE) * doubt)
        for front, doubt in zip(ranked, doubts, strict=True)
    ]
    return sorted(ranked, key=lambda front: -front.score)


def spare(arrangement: Arrangement) -> int:
    """How many more of each thing a small drawing can afford to try. It needs to, having less to tell them apart by."""
    return 60 // len(arrangement.ends)


def _likely_lifts(arrangement: Arrangement) -> list[Lift]:
    """Distinct. A rough hand is always offered those with nothing but right angles."""
    labelled: list[tuple[float, Labelling]] = []
    square: list[tuple[float, Labelling]] = []
    bar = np.inf
    for viewpoint in viewpoints(arrangement)[: MOST_VIEWPOINTS + spare(arrangement)]:
        arrangement.sketch.checkpoint()
        if viewpoint.hope < bar:
            view, noise, prior = viewpoint.view, viewpoint.noise, viewpoint.prior
            # A camera's later labellings wait behind another camera's first.
            own = enumerate(labellings(arrangement, view, noise, bar - prior))
            labelled += [(each.cost + prior + min(rank, 2), each) for rank, each in own]
            bar = min([bar, *(cost + MARGIN for cost, _ in labelled)])
            if noise > ROUGH:
                squared = labellings(arrangement, view, noise, bar + MARGIN - prior, all_square=True)
                square += [(each.cost + prior, each) for each in squared[:1]]
    ranked: list[tuple[float, Lift]] = []
    for cost, labelling in sorted(labelled, key=itemgetter(0))[:MOST_LABELLINGS]:
        if cost < bar:
            ranked += [(cost + _cost_of_lifting(lift), lift) for lift in lifts(labelling)]
    ranked.sort(key=itemgetter(0))
    kept = [lifts(each)[0] for _, each in sorted(square, key=itemgetter(0))[:2]]
    for cost, lift in ranked:
        if cost < ranked[0][0] + MARGIN and not any(_is_repeat(lift, other) for other in kept):
            kept.append(lift)
    return kept[:MOST_LIFTS]


def _cost_of_lifting(lift: Lift) -> float:
    """What the vote adds to its labelling's cost."""
    labelling = lift.labelling
    disorder = labelling.misfits(lift.planes) - labelling.misfits(labelling.planes, labelling.covariance)
    guesses = priors.UNSETTLED * lift.unsettled - priors.COINCIDING_VOTES * lift.coincidences
    return disorder + guesses + irregularity(lift.surface, lift.state, labelling.noise)


def _is_repeat(first: Lift, second: Lift) -> bool:
    ours, theirs = first.labelling, second.labelling
    if (ours.noise, ours.view.family) != (theirs.noise, theirs.view.family) or first.state.shape != second.state.shape:
        return False
    if ((ours.labels == FLAT) != (theirs.labels == FLAT)).any():
        return False
    changes = camera_model.seen_in(first.state)[:, 2] - camera_model.seen_in(second.state)[:, 2]
    return bool(np.ptp(changes) < 0.01 + 2 * ours.noise)


def _made_exact(lift: Lift) -> Front | None:
    """What the labelling and the vote chose is imposed, and then all other regularities are weighed as usual."""
    surface, labelling = lift.surface, lift.labelling
    if not surface.broad or len(surface.faces) < 2:
        return None
    sketch = surface.arrangement.sketch.redrawn(surface.junctions, surface.edges, labelling.noise)
    chosen = Conditions.joined(list(_chosen(sketch, lift)))
    shape = Shape(surface.body, labelling.view.family, lift.state, max(labelling.noise, 3e-4), extra_conditions=chosen)
    hints = sketch.hints
    if hints.vetoed or hints.pinned or any(not fact.value for fact in hints.required):
        # The user's hints may contradict those choices, which then serve only as a start.
        shape = regularise(sketch.with_hints(Hints(least_error=hints.least_error)), shape, Scope.GIVEN, rough=True)
        shape = replace(shape, extra_conditions=None)
    shape = regularise(sketch, shape, Scope.GIVEN, rough=True)
    if not shape.noise < STRAINED * max(labelling.noise, 1e-3) or not np.isfinite(shape.evidence):
        # One of the choices is wrong, and bends everything else. Each is then left to stand on its own evidence.
        start = Shape(surface.body, labelling.view.family, lift.state, max(labelling.noise, 3e-4))
        shape = max(
            shape,
            regularise(sketch, start, Scope.FORM, rough=True),
            key=lambda each: (np.isfinite(each.evidence), -each.noise),
        )
    if not np.isfinite(shape.evidence):
        return None
    slopes = np.zeros((len(surface.face_of), 2))
    slopes[surface.arrangement.sides] = lift.planes[labelling.segments.planes[..., None] + np.arange(2)]
    relief, tolerance = Relief(surface, shape, slopes), 0.004 + min(3 * shape.noise, 0.03)
    mirrors = relief.mirrors(tolerance)
    symmetries = tuple(filter(None, (relief.symmetry(mirror, tolerance) for mirror in mirrors)))
    shape = polish(sketch, regularise(sketch, replace(shape, partial_mirrors=symmetries)), 1)
    relief = Relief(surface, shape, slopes)
    cost = labelling.label_cost + priors.SEAM_AS_MEANT * (~surface.creases).sum() + priors.UNSETTLED * lift.unsettled
    cost += priors.DISORDER_SHARE * labelling.misfits(lift.planes) + irregularity(surface, shape.state, 0.0)
    cost += oddity_of_view(relief) - priors.UPRIGHT_MIRROR * sum(mirror.axis < 2 for mirror in mirrors)
    return _front(sketch, relief, cost, lift)


def _chosen(sketch: NormalisedDrawing, lift: Lift) -> Iterator[Conditions]:
    surface, follows = lift.surface, lift.surface.axes != ASLANT
    yield from (along_axes(surface.edges[follows], surface.axes[follows]), lift.choices)
    # Several sides of a regular polygon would pass for following an axis, if it did not have its say first.
    tolerance = 5 * lift.labelling.noise + 0.005
    for loop in (loop for loop in surface.body.loops if len(loop) > 4):
        rows, side = regular_polygons(np.array([loop])), sketch.drawn_lengths(np.array([loop[:2]]))[0]
        if np.abs(rows.at(lift.state).residuals).max() < tolerance < 0.2 * side + 0.1 * sketch.is_rough:
            yield rows


def _convex(arrangement: Arrangement) -> Front | None:
    if not (arrangement.sketch.allows(Projection.ORTHOGRAPHIC) and (surface := convex_surface(arrangement))):
        return None
    sketch = arrangement.sketch.redrawn(surface.junctions, surface.edges, arrangement.sketch.noise)
    if not (shape := equilateral(sketch, surface)):
        return None
    relief = Relief(surface, polish(sketch, settle(sketch, shape)), np.zeros((len(surface.face_of), 2)))
    return _front(sketch, relief, priors.POLYHEDRON)


def _front(sketch: NormalisedDrawing, relief: Relief, cost: float, lift: Lift | None = None) -> Front | None:
    if not np.isfinite(relief.shape.evidence):
        return None
    evidence, usual_priors = evidence_of(relief), appraise(sketch, relief.shape, 0.0).score - relief.shape.evidence
    # A precise drawing's accidents are as precise as its regularities, so a test counts no more than a steady hand's.
    share = priors.EVIDENCE_SHARE * min(
        1.0, np.log(priors.CORNER_ROOM / USUAL) / np.log(priors.CORNER_ROOM / min(relief.shape.noise, USUAL))
    )
    return Front(relief, evidence, float(share * evidence + priors.PRIOR_SHARE * usual_priors - cost), lift)
