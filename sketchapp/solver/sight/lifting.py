"""The likeliest surfaces in sight: labelled under each camera, lifted, made exact, and scored."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from operator import attrgetter, itemgetter

import numpy as np

from sketchapp.constraints.conditions import Conditions, square_to
from sketchapp.constraints.facts import regular_polygons
from sketchapp.faces.noise import PRECISE, ROUGH, ROUGHEST, USUAL, line_vectors
from sketchapp.geometry.arrays import norms, unit
from sketchapp.geometry.camera import Projection
from sketchapp.geometry.facts import Hints
from sketchapp.solver.fitting.regularise import regularise
from sketchapp.solver.fitting.regularities import Scope, along_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.priors import CORNER_ROOM, RIVALRY
from sketchapp.solver.search.multistart import Effort
from sketchapp.solver.search.reading import appraise
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import Arrangement
from sketchapp.solver.sight.cameras import Viewpoint, extrusions, fewest_regular_sides, footing, hope_of, viewpoints
from sketchapp.solver.sight.convex import convex_surface, equilateral
from sketchapp.solver.sight.folds import coplanarities, flattened, slight_folds
from sketchapp.solver.sight.labelling import KnownDepths, Labelling, labellings
from sketchapp.solver.sight.plane_filter import ASLANT
from sketchapp.solver.sight.plausibility import (
    NEARLY_ALONG,
    SHAKY,
    crookedness,
    distortion,
    evidence_of,
    irregularity,
    near_miss_cost,
    near_misses,
    oddity_of_base,
    oddity_of_hand,
    oddity_of_shaking,
    oddity_of_view,
    plainness,
)
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.rings import rings
from sketchapp.solver.sight.symmetric import belies, symmetric_lifts
from sketchapp.solver.sight.tapers import disguised_hips, is_tapered, tapered
from sketchapp.solver.sight.twins import mirror_twins
from sketchapp.solver.sight.voting import Lift, lifts, on_the_ground

MOST_VIEWPOINTS, MOST_LABELLINGS, MOST_LIFTS, MOST_MIRRORED = 7, 12, 8, 2
MARGIN, VIEW_MARGIN = 6.5, 3.0  # nats behind the best labelling: for another, and for the most that a camera could hope
STEADY_MARGIN, CLOSE_VIEW, USUAL_LABEL = 4.5, 3.4, 0.3  # the last is what a line's label costs
CLOSE_LIFT = 3.0  # nats behind the best lift, in a drawing that is steady and not small
MIRROR_MARGIN = 0.4  # nats for each segment: a mirror costs the lines that followed an axis by chance
SURELY_STEADY = 3.4  # nats of evidence for each of the first dozen or so junctions
BETTER_FOOTING = 0.08  # of the diagonal
USUAL_SIZE = 70  # segments
TAUT, STRAINED = 1.15, 3.0  # times the expected noise
LUCKY_LINES = 20  # no more than these may come out equal by chance
SURELY_CONVEX = 4.0  # nats of evidence for each corner


@dataclass(frozen=True, eq=False)
class Front:
    """One reading of the lines in sight."""

    sketch: NormalisedDrawing  # of the surface's corners and edges
    relief: Relief
    evidence: float
    score: float  # nats, with only a share of the evidence, since an open surface finds much by chance
    lift: Lift | None = None  # that it came from, unless it was taken to be a convex polyhedron
    slight_folds: tuple[int, ...] = ()  # the segments that may be slight folds or may lie flat
    steadier: bool = False  # whether it is a rough hand's, where a steady one with some other solid would fit better

    def charged(self, cost: float) -> Front:
        return replace(self, score=self.score - cost)

    def polished(self) -> Front:
        """The front with coincidences between distant parts too. Too many of those are chance to rank fronts by."""
        front = self._squared()._with_its_folds()
        relief = replace(front.relief, shape=regularise(front.sketch, front.relief.shape))
        sound = np.isfinite(relief.shape.evidence) and not distortion(relief)
        return replace(front, relief=relief) if sound and not flattened(relief).any() else front

    def _squared(self) -> Front:
        """A shaky hand that barely misses the axes with several edges is a rough one, and meant to follow them."""
        shape, edges = self.relief.shape, self.relief.surface.edges
        shaky = self.lift and SHAKY < shape.noise <= ROUGH and not self.sketch.hints.vetoed
        if not shaky or near_misses(self.relief) < 2:
            return self
        cosines = np.abs(unit(line_vectors(shape.state, edges)))
        near = cosines.max(axis=1) > NEARLY_ALONG
        shape = replace(shape, noise=2 * ROUGH, extra_conditions=along_axes(edges[near], cosines[near].argmax(axis=1)))
        sketch = self.sketch.as_precise_as(2 * ROUGH)
        relief = replace(self.relief, shape=regularise(sketch, shape, Scope.AXES, rough=True))
        sound = np.isfinite(relief.shape.evidence) and not distortion(relief) and not flattened(relief).any()
        return replace(self, sketch=sketch, relief=relief) if sound and not oddity_of_hand(relief.shape.noise) else self

    def _with_its_folds(self) -> Front:
        """The regularities are weighed afresh, with those vetoed that would flatten a slight fold."""
        surface, folds = slight_folds(self.relief)
        if surface is self.relief.surface:
            return self
        relief = replace(self.relief, surface=surface, shape=replace(self.relief.shape, body=surface.body))
        doubtful = tuple(surface.segments[folds | (flattened(self.relief) & (relief.shape.noise > PRECISE))].tolist())
        if not folds.any():
            return replace(self, relief=relief, slight_folds=doubtful)
        relief = replace(relief, shape=replace(relief.shape, extra_conditions=None))
        sketch = self.sketch.with_hints(self.sketch.hints | Hints(vetoed=coplanarities(relief, folds)))
        relief = replace(relief, shape=regularise(sketch, relief.shape, Scope.FORM))
        if not np.isfinite(relief.shape.evidence) or distortion(relief):
            return self
        return replace(self, sketch=sketch, relief=relief, slight_folds=doubtful)


def fronts(arrangement: Arrangement, effort: Effort) -> list[Front]:
    """The fronts, best first. A polyhedron, a steady hand and a rough one are tried until one is convincing."""
    found, junctions = list(filter(None, [_convex(arrangement)])), len(np.unique(arrangement.ends))
    polyhedron = found and len(arrangement.ends) > LUCKY_LINES and found[0].evidence > SURELY_CONVEX * junctions
    if not (polyhedron and effort.hurried):
        found += filter(None, map(_made_exact, _likely_lifts(arrangement, rough=False)))
        if not (found and effort.hurried and _is_settled(max(found, key=attrgetter("score")))):
            found += filter(None, map(_made_exact, _lifts_by_symmetry(arrangement, found)))
    steady = [front for front in found if front.relief.shape.noise <= ROUGH]
    steadiness = max((front.evidence - near_miss_cost(front.relief) for front in steady), default=-np.inf)
    finest = max((front.evidence for front in steady if front.relief.shape.noise < USUAL), default=-np.inf)
    best = max(found, key=attrgetter("score"), default=None)
    plain = best and best in steady and plainness(best.relief) >= priors.ROUGHLY_TAPERED
    sure = plain or steadiness > SURELY_STEADY * min(junctions, 12 + junctions / 4)
    if arrangement.sketch.is_rough or not (sure and effort.hurried):
        found = [front.charged(priors.EVIDENCE_SHARE * near_miss_cost(front.relief)) for front in found]
        for front in filter(None, map(_made_exact, _likely_lifts(arrangement, rough=True))):
            # Whether a hand was steady is no matter of chance, so for that the evidence counts in full.
            front = replace(front, steadier=finest > front.evidence + 2 * RIVALRY)
            found.append(front.charged(max(steadiness - front.evidence - priors.STEADY_BY_LUCK, 0)))
        # The heavy tails forgive a wild hand each line alone, but its slips do not mirror one another as hips do.
        mirrored = priors.MIRRORED_SLIPS * any(is_tapered(front.relief) for front in found)
        found = [
            front.charged(mirrored * (front.relief.shape.noise >= ROUGHEST) - plainness(front.relief))
            for front in found
        ]
    return sorted(found, key=attrgetter("score"), reverse=True)


def _is_settled(front: Front) -> bool:
    """Whether it is steady and all square, with no depth guessed, to which symmetry has nothing to add."""
    plain = front.relief.shape.noise <= SHAKY and plainness(front.relief) == priors.ROUGHLY_SQUARE
    return bool(plain and front.lift and not front.lift.unsettled)


def affordable(arrangement: Arrangement, usual: int) -> int:
    """How many of a thing to try: fewer than usual, in proportion, for a large drawing."""
    return int(np.ceil(usual * min(1.0, USUAL_SIZE / len(arrangement.ends))))


def spare(arrangement: Arrangement) -> int:
    """How many more of each thing a small drawing can afford to try. It needs to, having less to tell them apart by."""
    return 60 // len(arrangement.ends)


def _likely_lifts(arrangement: Arrangement, rough: bool) -> list[Lift]:
    """The distinct likely lifts. A rough hand is always offered the plain readings: all square, and extruded."""
    guesses = viewpoints(arrangement, rough)[: affordable(arrangement, MOST_VIEWPOINTS) + spare(arrangement)]
    labelled: list[tuple[float, Labelling]] = []
    tried: list[Viewpoint] = []
    doubtful = rough or spare(arrangement) > 2
    best, margin = np.inf, MARGIN if doubtful else STEADY_MARGIN
    for viewpoint in guesses:
        # Its labels will cost something too, so only a close rival is tried while the best labelling is a good one.
        close = doubtful or viewpoint.hope < guesses[0].hope + CLOSE_VIEW
        if viewpoint.hope + (0 if close else USUAL_LABEL * len(arrangement.ends)) < best + VIEW_MARGIN:
            # A camera's later labellings wait behind another camera's first.
            own = enumerate(_labelled(arrangement, viewpoint, best + margin))
            labelled += [(cost + min(rank, 2), labelling) for rank, (cost, labelling) in own]
            best = min([best, *(cost for cost, _ in labelled)])
            tried.append(viewpoint)
    likely = [
        (cost, each)
        for cost, each in sorted(labelled, key=itemgetter(0))[: affordable(arrangement, MOST_LABELLINGS)]
        if cost < best + margin
    ]
    ranked: list[tuple[float, Lift]] = []
    least, cheapest = np.inf, np.inf  # of the totals so far, and of what lifting added to them
    for cost, each in likely:
        if doubtful or not ranked or cost + cheapest < least + CLOSE_LIFT:
            lifted = [(_cost_of_lifting(lift), lift) for lift in lifts(each)]
            ranked += [(cost + added, lift) for added, lift in lifted]
            cheapest, least = min(cheapest, *map(itemgetter(0), lifted)), min(map(itemgetter(0), ranked))
    ranked.sort(key=itemgetter(0))
    kept = _plain_lifts(arrangement, tried, best + 3 * MARGIN) if rough and tried else []
    bar = least + (margin + 0.5 if doubtful else CLOSE_LIFT)
    for cost, lift in ranked:
        if cost < bar and not any(_is_repeat(lift, other) for other in kept):
            kept.append(lift)
    kept = kept[: affordable(arrangement, MOST_LIFTS)]
    if not ranked:
        return kept
    slanted = chain((lift for _, lift in ranked), _with_hips(ranked[0][1].labelling, best + 3 * MARGIN))
    tapers = list(islice(filter(None, map(tapered, slanted)), 1 + rough))
    return kept + ([] if rough else _on_a_square_base(arrangement, kept)) + tapers


def _with_hips(best: Labelling, bar: float) -> Iterator[Lift]:
    """The best lifts in which hips that passed for following an axis may not."""
    for hips in disguised_hips(best):
        allowed = ~hips[:, None] | (np.arange(4) == ASLANT)
        for labelling in labellings(best.arrangement, best.view, best.noise, allowed, bar)[:1]:
            yield lifts(labelling)[0]


def _on_a_square_base(arrangement: Arrangement, kept: list[Lift]) -> list[Lift]:
    """A lift under the camera that best squares the base, if none has been. A roof's slopes can outvote it."""
    if not (kept[0].surface.axes == ASLANT)[on_the_ground(kept[0].surface)].any():
        return []
    squarest = max(viewpoints(arrangement, False), key=lambda each: footing(arrangement, each.view, each.noise))
    had = max(footing(arrangement, lift.labelling.view, lift.labelling.noise) for lift in kept)
    if footing(arrangement, squarest.view, squarest.noise) < had + BETTER_FOOTING:
        return []
    return [lifts(labelling)[0] for _, labelling in _labelled(arrangement, squarest, np.inf)[:1]]


def _lifts_by_symmetry(arrangement: Arrangement, found: list[Front]) -> Iterator[Lift]:
    """Where the page shows rings, or a mirror that the best lifts so far do not have."""
    ranked = sorted((front for front in found if front.lift), key=attrgetter("score"), reverse=True)
    firsts: dict[int, Lift] = {}
    for front in ranked:
        if front.lift and front.score > ranked[0].score - MARGIN:
            firsts.setdefault(id(front.lift.labelling.view), front.lift)
    cues: list[tuple[CameraGuess, float, KnownDepths, float]] = []
    for lift in list(firsts.values())[:MOST_MIRRORED]:
        view, noise = lift.labelling.view, lift.labelling.noise
        mirrors = [] if view.settings[camera_model.CONVERGENCE] else mirror_twins(arrangement, view, noise)
        bar = lift.labelling.cost + MIRROR_MARGIN * len(arrangement.ends)
        cues += [(view, noise, twins, bar) for twins in mirrors if belies(lift, twins)]
    sketch = arrangement.sketch
    noise = max(sketch.noise if sketch.noise < PRECISE else 0.8 * USUAL, sketch.least_noise)
    best = next(iter(firsts.values()), None)
    slanted = not best or np.count_nonzero(best.surface.axes == ASLANT) > 1
    if slanted and noise <= ROUGH and sketch.allows(Projection.ORTHOGRAPHIC) and (turned := rings(arrangement, noise)):
        view = min(turned.views, key=lambda view: hope_of(arrangement, view, noise))
        cues.append((view, noise, turned, np.inf))
    for cue in cues:
        own = islice(symmetric_lifts(arrangement, *cue), affordable(arrangement, 2))
        yield from sorted(own, key=lambda each: each.labelling.cost + _cost_of_lifting(each))[:1]


def _labelled(arrangement: Arrangement, viewpoint: Viewpoint, bar: float) -> list[tuple[float, Labelling]]:
    """Each with its cost, the viewpoint's included."""
    arrangement.sketch.checkpoint()
    found = labellings(arrangement, viewpoint.view, viewpoint.noise, viewpoint.allowed, bar - viewpoint.prior)
    return [(labelling.cost + viewpoint.prior, labelling) for labelling in found]


def _plain_lifts(arrangement: Arrangement, rough: list[Viewpoint], bar: float) -> list[Lift]:
    square = (replace(each, allowed=each.allowed & (np.arange(4) != ASLANT)) for each in rough)
    squared = sorted((found for each in square for found in _labelled(arrangement, each, bar)[:1]), key=itemgetter(0))
    kept = [lifts(labelling)[0] for _, labelling in squared[:2]]
    for viewpoint in extrusions(arrangement, rough[0].noise):
        for _, labelling in _labelled(arrangement, viewpoint, np.inf if viewpoint.regular else bar)[:1]:
            lift = lifts(labelling)[0]
            across = lift.surface.edges[lift.surface.axes == ASLANT]
            choices = [square_to(across, np.eye(3)[viewpoint.extruded])]
            if viewpoint.regular and (loops := lift.surface.body.loops):
                choices.append(regular_polygons(np.array([max(loops, key=len)])))
            if len(across) or not kept:
                kept.append(replace(lift, choices=Conditions.joined(choices)))
    return kept


def _cost_of_lifting(lift: Lift) -> float:
    """What the vote adds to its labelling's cost."""
    labelling = lift.labelling
    disorder = labelling.misfits(lift.planes) - labelling.misfits(labelling.planes, labelling.covariance)
    guesses = priors.UNSETTLED * lift.unsettled - priors.COINCIDING_VOTES * lift.coincidences
    guesses += priors.PROTRUSION * lift.protrusion
    return disorder + guesses + irregularity(lift.surface, lift.state, labelling.noise)


def _is_repeat(first: Lift, second: Lift) -> bool:
    ours, theirs = first.labelling, second.labelling
    if (ours.noise, ours.view.family) != (theirs.noise, theirs.view.family) or first.state.shape != second.state.shape:
        return False
    if (first.surface.face_of != second.surface.face_of).any():
        return False
    changes = camera_model.seen_in(first.state)[:, 2] - camera_model.seen_in(second.state)[:, 2]
    return bool(np.ptp(changes) < 0.01 + 2 * ours.noise)


def _made_exact(lift: Lift) -> Front | None:
    """What the labelling and the vote chose is imposed, and then all other regularities are weighed as usual."""
    surface, labelling = lift.surface, lift.labelling
    if not surface.broad or len(surface.faces) < 2:
        return None
    sketch = surface.arrangement.sketch.redrawn(surface.junctions, surface.edges, labelling.noise)
    if not np.isfinite((shape := _with_its_choices(sketch, lift)).evidence):
        return None
    if lift.tapers and shape.noise > priors.USUAL_ROUGHNESS:  # any lines at all can be forced to mirror one another
        return None
    slopes = np.zeros((len(surface.face_of), 2))
    slopes[surface.arrangement.sides] = lift.planes[labelling.segments.planes[..., None] + np.arange(2)]
    relief, tolerance = Relief(surface, shape, slopes), 0.004 + min(3 * shape.noise, 0.03)
    mirrors = relief.mirrors(tolerance)
    symmetries = tuple(filter(None, (relief.symmetry(mirror, tolerance) for mirror in mirrors)))
    shape = regularise(sketch, replace(shape, partial_mirrors=symmetries), Scope.FORM)
    relief = Relief(surface, shape, slopes, lift.ring)
    if lift.ring and not relief.keeps_its_rings(tolerance):
        relief = replace(relief, ring=None)
    cost = labelling.label_cost + priors.SEAM_AS_MEANT * (~surface.creases).sum() + priors.UNSETTLED * lift.unsettled
    upright = sum(mirror.axis < 2 for mirror in mirrors)
    copies = 1 + max(len(relief.turns), upright * (shape.noise <= SHAKY or is_tapered(relief)))
    cost += priors.DISORDER_SHARE * labelling.misfits(lift.planes) + irregularity(surface, shape.state, 0.0, copies)
    cost += priors.PROTRUSION * lift.protrusion + priors.FLAT_FOLD * flattened(relief).sum()
    cost += priors.SHAKY_MISS * near_misses(relief) * (USUAL < shape.noise <= ROUGH)
    cost += distortion(relief) + oddity_of_view(relief) + oddity_of_base(relief) + oddity_of_hand(shape.noise)
    cost -= priors.UPRIGHT_MIRROR * upright + priors.RING_SIDE * relief.on_rings.sum()
    return _front(sketch, relief, cost, lift)


def _with_its_choices(sketch: NormalisedDrawing, lift: Lift) -> Shape:
    noise, hints = lift.labelling.noise, sketch.hints
    start = Shape(lift.surface.body, lift.labelling.view.family, lift.state, max(noise, 3e-4))
    shape = replace(start, extra_conditions=Conditions.joined(list(_chosen(sketch, lift))))
    if hints.vetoed or hints.pinned or any(not fact.value for fact in hints.required):
        # The user's hints may contradict those choices, which then serve only as a start.
        shape = regularise(sketch.with_hints(Hints(least_error=hints.least_error)), shape, Scope.GIVEN, rough=True)
        shape = replace(shape, extra_conditions=None)
    shape = regularise(sketch, shape, Scope.GIVEN, rough=True)
    if np.isfinite(shape.evidence) and (noise > ROUGH or shape.noise <= TAUT * max(noise, 1e-3)):
        return shape
    # A choice is wrong, and bends all around it. Those at the corners that it moves most must earn their place.
    if np.isfinite(shape.evidence) and (chosen := shape.extra_conditions):
        strains = norms(camera_model.seen_in(shape.state)[:, :2] - sketch.page) / sketch.errors(noise)
        easy = (strains < max(2.5, strains.max() / 2))[chosen.corners] | ~chosen.factors.any(axis=2)
        eased = regularise(sketch, replace(start, extra_conditions=chosen[easy.all(axis=1)]), Scope.AXES, rough=True)
        shape = eased if np.isfinite(eased.evidence) and eased.noise < min(0.8 * shape.noise, SHAKY) else shape
        if shape.noise <= STRAINED * max(noise, 1e-3):
            return shape
    unaided = regularise(sketch, start, Scope.FORM, rough=True)
    return max(shape, unaided, key=lambda each: (np.isfinite(each.evidence), -each.noise))


def _chosen(sketch: NormalisedDrawing, lift: Lift) -> Iterator[Conditions]:
    surface, follows = lift.surface, lift.surface.axes != ASLANT
    yield from (along_axes(surface.edges[follows], surface.axes[follows]), lift.choices)
    # Several sides of a regular polygon would pass for following an axis, if it did not have its say first.
    noise = lift.labelling.noise
    for loop in (loop for loop in surface.body.loops if len(loop) >= fewest_regular_sides(noise)):
        rows, side = regular_polygons(np.array([loop])), sketch.drawn_lengths(np.array([loop[:2]]))[0]
        tolerance = 0.25 * side if noise > ROUGH else 5 * noise + 0.005
        if np.abs(rows.at(lift.state).residuals).max() < tolerance <= 0.25 * side:
            yield rows


def _convex(arrangement: Arrangement) -> Front | None:
    if not (arrangement.sketch.allows(Projection.ORTHOGRAPHIC) and (surface := convex_surface(arrangement))):
        return None
    sketch = arrangement.sketch.redrawn(surface.junctions, surface.edges, min(arrangement.sketch.noise, 0.8 * ROUGH))
    if not (shape := equilateral(sketch, surface)):
        return None
    shape = regularise(sketch, regularise(sketch, shape, Scope.FORM, rough=True), Scope.FORM)
    if not shape.noise <= min(ROUGH, STRAINED * sketch.noise + 3e-4):
        return None
    relief = Relief(surface, shape, np.zeros((len(surface.face_of), 2)))
    return _front(sketch, relief, priors.POLYHEDRON + oddity_of_hand(shape.noise))


def _front(sketch: NormalisedDrawing, relief: Relief, cost: float, lift: Lift | None = None) -> Front | None:
    if not np.isfinite(relief.shape.evidence):
        return None
    evidence, usual_priors = evidence_of(relief), appraise(sketch, relief.shape, 0.0).score - relief.shape.evidence
    # A precise drawing's accidents are as precise as its regularities, so a test counts little more than by hand.
    per_test = np.log(CORNER_ROOM / np.array([USUAL, relief.surface.arrangement.sketch.noise]))
    share = priors.EVIDENCE_SHARE * np.sqrt(per_test[0] / per_test.max())
    cost += crookedness(relief) + oddity_of_shaking(relief)
    return Front(sketch, relief, evidence, float(share * evidence + priors.PRIOR_SHARE * usual_priors - cost), lift)
