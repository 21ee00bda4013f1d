"""Labelling the lines and lifting the regions together, by beam search.

Each partial labelling carries a Kalman filter over all the regions' planes. It pays for its junctions, for conditions
that earlier ones refute, and for planes in the wrong order.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.faces.noise import ROUGH, SWAY
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms
from sketchapp.kernels import kernel, kernel_part
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.arrangement import OUTSIDE, Arrangement
from sketchapp.solver.sight.axes import axis_costs
from sketchapp.solver.sight.junctions import (
    CONCAVE,
    CONVEX,
    FLAT,
    LABELS,
    LEFT,
    RIGHT,
    UNLABELLED,
    Junctions,
    least_cost,
    tabulate,
)
from sketchapp.solver.sight.plane_filter import ASLANT, Segments, all_misfits, impose, misfit

SPREADS = np.array([2.0, 2.0, 0.7])  # of a plane's slopes and height, before any line is labelled
WIDEST_BEAM, BEAM_WORK = 64, 6e7  # the beam narrows so that segments × unknowns² × width stays within the work
MARGIN = 7.0  # nats behind the best
ALIKE = 6  # the most labellings kept that differ only where every junction is finished
LEAST_ERROR = 6e-4
SLIVER = 0.012  # of the diagonal: the width of a region


@dataclass(frozen=True, eq=False)
class KnownDepths:
    """What a symmetry says of each of the sketch's vertices."""

    nearness: Floats  # but for a shift that all share; NaN where it says nothing
    errors: Floats

    def conditions(self, corner_at: Ints, view: CameraGuess) -> Conditions:
        """That the symmetry holds exactly, given each vertex's index among a surface's corners, or -1."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Labelling:
    arrangement: Arrangement
    view: CameraGuess
    noise: float
    segments: Segments
    labels: Ints  # of each dart
    axes: Ints  # of each segment
    cost: float  # nats, in all
    label_cost: float  # the part of that which the labels and junctions take
    planes: Floats  # (3r + 3,) the mean; `segments.planes` says whose is where
    covariance: Floats

    @cached_property
    def columns(self) -> Ints:
        """(2s, 3): the unknowns of the plane left of each dart."""
        return self.segments.planes.ravel()[:, None] + np.arange(3)

    @cached_property
    def probes(self) -> Floats:
        """(2s, 3): what takes those to that plane's nearness where the dart starts."""
        arrangement = self.arrangement
        offsets = arrangement.page[arrangement.ends.ravel()] - arrangement.boxes.mean(axis=1)[arrangement.sides.ravel()]
        return np.column_stack([offsets, np.ones(len(offsets))])

    def misfits(self, planes: Floats, covariance: Floats | None = None) -> float:
        """The price of the lines at which these planes are in the wrong order, or meet at a sharp edge."""
        return all_misfits(
            self.segments, self.labels, planes, 0 * self.covariance if covariance is None else covariance
        )


def labellings(
    arrangement: Arrangement,
    view: CameraGuess,
    noise: float,
    allowed: Flags,
    bar: float,
    known: KnownDepths | None = None,
) -> list[Labelling]:
    """The cheapest few, best first. `allowed` (s, 4) limits the axes, and none is returned that costs over `bar`."""
    junctions, tables, order, segments = _prepared(arrangement, noise)
    costs, axes = axis_costs(arrangement, view, noise)
    segments = segments._replace(
        label_costs=segments.label_costs.copy(),
        axis_costs=np.where(allowed, np.column_stack([costs, np.zeros(len(costs))]), np.inf),
        axes=axes,
        to_solid=np.linalg.inv(axes.transpose(0, 2, 1)).astype(float),
        anchors=segments.anchors.copy(),
        convergence=float(view.settings[camera_model.CONVERGENCE]),
    )
    spreads = np.tile(SPREADS, len(arrangement.regions) + 1)
    if known:
        places = arrangement.sketch.page[arrangement.lines] - arrangement.page[arrangement.ends].mean(axis=1)[:, None]
        segments.anchors[..., 0] = np.vecdot(places, segments.ways[:, None])
        segments.anchors[..., 1] = (known.nearness - np.nanmean(known.nearness))[arrangement.lines]
        segments.anchors[..., 2] = known.errors[arrangement.lines]
        inner = (np.isfinite(segments.anchors[..., 1]) & (arrangement.sides != OUTSIDE)).all(axis=1)
        segments.label_costs[np.ix_(inner, [LEFT, RIGHT])] += priors.KNOWN_CONTOUR
    else:
        spreads[segments.planes[order[0]].max() + 2] = 1e-3  # the whole may slide towards the eye, so one is held
    width = int(np.clip(BEAM_WORK / len(order) / len(spreads) ** 2, 6, WIDEST_BEAM))
    found = _search(segments, junctions, tables, order, spreads, width, bar)
    return [Labelling(arrangement, view, noise, segments, *each) for each in zip(*found, strict=True)]


@lru_cache(maxsize=3)
def _prepared(arrangement: Arrangement, noise: float) -> tuple[Junctions, Floats, Ints, Segments]:
    """What the search needs, whatever the camera."""
    # Two parts of one line are in line however rough it is, and a rough hand keeps a line straight through a T.
    slacks = np.minimum(arrangement.sketch.slack(arrangement.lines, noise), 0.06)
    junctions = Junctions(
        np.cumsum([0, *map(len, arrangement.around)]),
        np.array([dart for darts in arrangement.around for dart in darts]),
        arrangement.headings,
        slacks.repeat(2),
        arrangement.loose,
        arrangement.bridges.repeat(2),
        priors.LINES,
    )
    order = _order(arrangement.ends, arrangement.sides, arrangement.lengths)
    return junctions, tabulate(junctions), order, _segments(arrangement, noise, order)


def _segments(arrangement: Arrangement, noise: float, order: Ints) -> Segments:
    """The segments, with the fields that depend on a camera left empty."""
    sketch, sides, boxes, prices = arrangement.sketch, arrangement.sides, arrangement.boxes, priors.LINES
    # Unknowns come in the order that the search reaches them, so that it can leave the rest alone.
    met = list(dict.fromkeys([OUTSIDE, *sides[order].ravel().tolist()]))
    planes = np.zeros(len(boxes), np.int64)
    planes[met] = 3 * np.arange(len(met))
    errors = sketch.errors(noise)[arrangement.lines].max(axis=1)
    if noise > ROUGH:
        errors = SWAY * noise * 0.4 * norms(boxes[:, 1] - boxes[:, 0])[sides].min(axis=1)
    label_costs = np.tile([0, prices.concave, prices.contour, prices.contour, prices.seam], (len(sides), 1))
    label_costs[arrangement.bridges] += [*[prices.undrawn_line] * 4, -prices.seam]
    label_costs[:, FLAT] += (
        priors.SEAM_OF_A_SLIVER * (arrangement.widths[sides].min(axis=1) < SLIVER) * ~arrangement.bridges
    )
    # Anything that stood out from a face would show more than one face of its own, as would any hole but a triangle.
    bare = arrangement.bare_islands.reshape(-1, 2)
    label_costs[:, [RIGHT, LEFT, CONCAVE]] += priors.FLAP * (np.column_stack([bare, bare.max(axis=1)]) > 0)
    label_costs[:, :FLAT] += priors.FLAP * (bare.max(axis=1, keepdims=True) > 3)
    label_costs[np.ix_(sides[:, 1] == OUTSIDE, [CONVEX, CONCAVE, RIGHT, FLAT])] = np.inf
    label_costs[np.ix_(sides[:, 0] == OUTSIDE, [CONVEX, CONCAVE, LEFT, FLAT])] = np.inf
    label_costs[(sides == OUTSIDE).all(axis=1), FLAT] = prices.dead_end
    headings, empty = arrangement.headings[::2], np.empty(0)
    return Segments(
        arrangement.ends,
        planes[sides],
        arrangement.page[arrangement.ends].mean(axis=1)[:, None] - boxes.mean(axis=1)[sides],
        np.column_stack([np.cos(headings), np.sin(headings)]),
        arrangement.lengths,
        np.hypot(errors, LEAST_ERROR + 0.004 * arrangement.bridges),
        np.hypot(sketch.slack(arrangement.lines, noise), 0.004 + 0.3 * arrangement.bridges),
        label_costs,
        empty,
        empty,
        empty,
        np.full((len(sides), 2, 3), np.nan),
        0.0,
        prices,
    )


@kernel
def _order(ends: Ints, sides: Ints, lengths: Floats) -> Ints:
    """Finish junctions and regions soon after starting them, so that mistakes show early."""
    degrees, done = np.zeros(ends.max() + 1), np.zeros(ends.max() + 1)
    reached, order = np.zeros(sides.max() + 2), np.empty(len(ends), np.int64)
    for junction in ends.ravel():
        degrees[junction] += 1
    waiting = lengths.copy()
    for step in range(len(ends)):
        best = -np.inf
        for segment in range(len(ends)):
            merit = waiting[segment]
            for k in range(2):
                merit += done[ends[segment, k]] / (degrees[ends[segment, k]] - 1)
                merit += 0.3 * (sides[segment, k] == OUTSIDE or reached[sides[segment, k]] > 0)
            if merit > best:
                best, order[step] = merit, segment
        waiting[order[step]] = -np.inf
        for k in range(2):
            done[ends[order[step], k]] += 1
            reached[sides[order[step], k]] = 1
    return order


@kernel
def _search(
    segments: Segments, junctions: Junctions, tables: Floats, order: Ints, spreads: Floats, width: int, bar: float
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats]:
    """The last beam's labels, axes, costs, label costs, means and covariances. The arrays hold two beams, in turn."""
    count, size = len(order), len(spreads)
    labels, axes = np.full((2, width, 2 * count), UNLABELLED, np.int64), np.zeros((2, width, count), np.int64)
    costs, label_costs, misfits = np.zeros((2, width)), np.zeros((2, width)), np.zeros((2, width, count))
    means, covariances = np.zeros((2, width, size)), np.empty((2, width, size, size))
    options, totals = np.empty((20 * width, 3), np.int64), np.empty((20 * width, 3))
    mean, covariance, gain = np.empty(6), np.empty((6, 6)), np.empty(max(size, 6))
    creases, keys = np.empty(2 * count, np.int64), np.empty(width, np.int64)
    waiting = junctions.starts[1:] - junctions.starts[:-1]
    hope = 0.0  # the most that the segments still to come could earn
    for segment in order:
        hope += segments.axis_costs[segment].min()
    alive, known, old, new = 1, 0, 0, 1
    for step in range(count):
        segment = order[step]
        left, right = segments.planes[segment, 0], segments.planes[segment, 1]
        hope -= segments.axis_costs[segment].min()
        while known < max(left, right) + 3:
            for item in range(alive):
                for k in range(known):
                    covariances[old, item, k, known] = covariances[old, item, known, k] = 0.0
                covariances[old, item, known, known], means[old, item, known] = spreads[known] ** 2, 0.0
            known += 1

        found, least = 0, bar - hope - MARGIN
        for item in range(alive):
            own, before = labels[old, item], 0.0
            for junction in segments.ends[segment]:
                before += least_cost(junctions, tables, junction, own, creases)
            for label in range(LABELS):
                _set_label(own, segment, label)
                price = segments.label_costs[segment, label] - before
                for junction in segments.ends[segment]:
                    price += least_cost(junctions, tables, junction, own, creases)
                for axis in range(4):
                    odd_seam = label == FLAT and axis == ASLANT and not junctions.bridges[2 * segment]
                    paid = (
                        price
                        + _bends(segments, junctions, own, axes[old, item], segment, axis)
                        + segments.prices.slanted_seam * odd_seam
                    )
                    cost = costs[old, item] + paid + segments.axis_costs[segment, axis]
                    if not cost < least + MARGIN:
                        continue
                    for i in range(6):
                        row = (left if i < 3 else right) + i % 3
                        mean[i] = means[old, item, row]
                        for j in range(6):
                            covariance[i, j] = covariances[old, item, row, (left if j < 3 else right) + j % 3]
                    cost += impose(segments, segment, label, axis, mean, covariance, 0, 3, 6, gain)
                    totals[found, 1], totals[found, 2] = cost, paid
                    totals[found, 0] = cost = cost + misfit(segments, segment, label, mean, covariance, 0, 3)
                    options[found, 0], options[found, 1], options[found, 2] = item, label, axis
                    found, least = found + 1, min(least, cost)
            _set_label(own, segment, UNLABELLED)

        for junction in segments.ends[segment]:
            waiting[junction] -= 1
        alive = 0
        for option in np.argsort(totals[:found, 0]):
            if alive == width or totals[option, 0] > least + MARGIN:
                break
            item, label, axis = options[option, 0], options[option, 1], options[option, 2]
            for other in range(count):
                labels[new, alive, 2 * other], labels[new, alive, 2 * other + 1] = (
                    labels[old, item, 2 * other],
                    labels[old, item, 2 * other + 1],
                )
                axes[new, alive, other], misfits[new, alive, other] = axes[old, item, other], misfits[old, item, other]
            _set_label(labels[new, alive], segment, label)
            axes[new, alive, segment], keys[alive], twins = axis, 0, 0
            for other in order[: step + 1]:
                if waiting[segments.ends[other, 0]] or waiting[segments.ends[other, 1]]:
                    keys[alive] = 31 * keys[alive] + 4 * labels[new, alive, 2 * other] + axes[new, alive, other]
            for other in range(alive):
                twins += keys[other] == keys[alive]
            if twins >= ALIKE:
                continue
            planes, spread = means[new, alive], covariances[new, alive]
            for i in range(known):
                planes[i] = means[old, item, i]
                for j in range(known):
                    spread[i, j] = covariances[old, item, i, j]
            impose(segments, segment, label, axis, planes, spread, left, right, known, gain)
            cost = totals[option, 1]
            for other in order[: step + 1]:
                i, j = segments.planes[other, 0], segments.planes[other, 1]
                if step == count - 1 or (i and (i in (left, right))) or (j and (j in (left, right))):
                    cost -= misfits[new, alive, other]
                    misfits[new, alive, other] = misfit(
                        segments, other, labels[new, alive, 2 * other], planes, spread, i, j
                    )
                    cost += misfits[new, alive, other]
            costs[new, alive], label_costs[new, alive] = cost, label_costs[old, item] + totals[option, 2]
            alive += 1
        old, new = new, old
    best = np.argsort(costs[old, :alive])
    return (
        labels[old][best],
        axes[old][best],
        costs[old][best],
        label_costs[old][best],
        means[old][best],
        covariances[old][best],
    )


@kernel_part
def _bends(segments: Segments, junctions: Junctions, labels: Ints, axes: Ints, segment: int, axis: int) -> float:
    """The price of following the same axis as a neighbour that it was drawn at an angle to."""
    cost = 0.0
    for end in range(2 * (axis != ASLANT)):
        junction, own = segments.ends[segment, end], 2 * segment + end
        for k in range(junctions.starts[junction], junctions.starts[junction + 1]):
            dart = junctions.darts[k]
            if dart != own and labels[dart] != UNLABELLED and axes[dart // 2] == axis and not junctions.bridges[dart]:
                cost += segments.prices.meant_corner * (
                    np.cos(junctions.headings[dart] - junctions.headings[own]) > -0.96
                )
    return cost * (not junctions.bridges[2 * segment])


@kernel_part
def _set_label(labels: Ints, segment: int, label: int) -> None:
    labels[2 * segment] = label
    labels[2 * segment + 1] = LEFT + RIGHT - label if label in (LEFT, RIGHT) else label
