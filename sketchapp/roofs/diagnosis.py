"""Spotting the blunders that wreck a good prediction's score, and mending them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.kernels import kernel
from sketchapp.roofs.conventions import METRES, Conventions, is_normalised
from sketchapp.roofs.metrics.hss import structure_score
from sketchapp.roofs.metrics.matching import match, tally_corners
from sketchapp.roofs.metrics.wed import edit_distance
from sketchapp.roofs.results import Blunder, Mend
from sketchapp.roofs.wireframe import Wireframe

WELD_DISTANCE = 0.01  # metres

# Some turn and shift will improve any poor prediction a little. A blunder is claimed only if undoing it brings
# the corners this close (on `_fit`'s scale of 0 to 1), and each further step must earn this much more.
_CONVINCING_FIT = 0.4
_GAIN_PER_STEP = 0.15
_LEAST_SHRINKING = 1.5  # a prediction that is nearly as large as its truth is just a small roof
_MOST_PAIRS = 40_000  # of a predicted and a true vertex, for a search to be quick

# Every way to reorder and flip the axes, the mildest first.
_TURNS = np.array(
    sorted(
        (np.eye(3)[list(order)] * np.array(signs)[:, None] for order in permutations(range(3))
         for signs in product((1, -1), repeat=3)),
        key=lambda turn: (np.count_nonzero(turn.diagonal() != 1), np.count_nonzero(turn < 0)),
    )
)  # fmt: skip


def diagnose(prediction: Wireframe, truth: Wireframe | None, conventions: Conventions) -> list[Mend]:
    """Returns the mends for a prediction's blunders: with no truth, only those that it betrays by itself."""
    mends: list[Mend] = []
    if len(prediction.vertices) < 3:
        return mends
    if truth is not None:
        mends += _misplacements(prediction, truth.vertices, conventions)
        # What a change of unit alone explains is no normalisation. A shift that fits so small a roof is chance.
        if not mends or mends[-1].blunder is Blunder.OFFSET:
            mends = _normalisation(prediction, truth.vertices, conventions) or mends
    current = mends[-1].mended if mends else prediction

    if is_one_based(current, truth, conventions):
        current = replace(current, edges=current.edges - 1)
        mends.append(Mend(Blunder.ONE_BASED, "Edges count vertices from 1. Subtract 1 from every index.", current))
    welded = current.welded(WELD_DISTANCE * conventions.metre)
    # A truth may repeat a vertex too, and then so should the prediction.
    if 3 <= len(welded.vertices) < len(current.vertices) and (
        truth is None or _corner_f1(welded, truth, conventions) >= _corner_f1(current, truth, conventions)
    ):
        advice = f"{len(current.vertices)} vertices lie at only {len(welded.vertices)} places. Merge the copies."
        mends.append(Mend(Blunder.UNWELDED, advice, welded))
    if truth is None:
        return mends
    return [
        replace(
            mend,
            wed=edit_distance(mend.mended, truth).total,
            hss=structure_score(mend.mended, truth, conventions.threshold).score,
        )
        for mend in mends
    ]


def _corner_f1(prediction: Wireframe, truth: Wireframe, conventions: Conventions) -> float:
    return tally_corners(prediction.vertices, truth.vertices, conventions.threshold).f1


def is_one_based(prediction: Wireframe, truth: Wireframe | None, conventions: Conventions) -> bool:
    edges, count = prediction.edges, len(prediction.vertices)
    if not len(edges) or edges.min() < 1 or edges.max() > count:
        return False
    if truth is None:
        return bool(edges.max() == count)
    now, mended = (
        structure_score(replace(prediction, edges=edges - shift), truth, conventions.threshold).edge_iou
        for shift in (0, 1)
    )
    return mended >= now if edges.max() == count else mended > now + _GAIN_PER_STEP


def _misplacements(prediction: Wireframe, true: Floats, conventions: Conventions) -> Iterator[Mend]:
    points = prediction.vertices
    distinct = np.unique(points, axis=0)
    if len(distinct) < 4 or len(distinct) * len(true) > _MOST_PAIRS:
        return
    reach = 2 * conventions.threshold
    standing = _fit(distinct, true, np.zeros(3), reach)[0]
    if standing > 1 - _GAIN_PER_STEP:
        return

    # Of the units that would make the prediction about the truth's size, the nearest may be the one that it is in.
    scales = {100.0: "", 0.01: ""} | {metres * conventions.metre: unit for unit, metres in METRES.items()}
    ratio = np.linalg.norm(true.std(axis=0)) / max(float(np.linalg.norm(distinct.std(axis=0))), 1e-300)
    likeliest = min(scales, key=lambda scale: abs(np.log(scale / max(ratio, 1e-300))))
    best, remedy = standing, None
    for scale in dict.fromkeys([1.0, likeliest]):
        fits, offsets = _try_turns(distinct * scale, true, _TURNS, reach)
        # Where a house is symmetric, a flip may do an offset's work: the plainer story wins by a hair.
        steps = (scale != 1) + np.array([0, 1.0]) + 1.1 * (np.arange(len(_TURNS)) > 0)[:, None]
        merits = np.where(fits >= _CONVINCING_FIT, fits - _GAIN_PER_STEP * steps, 0).round(2)
        turn, shifted = np.unravel_index(merits.argmax(), merits.shape)
        if steps[turn, shifted] and merits[turn, shifted] > best:
            best, remedy = merits[turn, shifted], (scale, _TURNS[turn], offsets[turn] * shifted)
    if remedy is None:
        return

    scale, turn, offset = remedy
    if scale != 1:
        points = points * scale
        found = f"Vertices are in {scales[scale]}, not {conventions.unit}. " if scales[scale] else ""
        yield Mend(Blunder.UNIT, f"{found}Multiply each coordinate by {scale:.6g}.", prediction.moved(points))
    if np.trace(turn) != 3:
        points = points @ turn.T
        axes = ", ".join("−" * int(row.sum() < 0) + "xyz"[np.abs(row).argmax()] for row in turn)
        yield Mend(Blunder.AXES, f"Write ({axes}) in place of (x, y, z).", prediction.moved(points))
    if offset.any():
        advice = f"Add {_vector(offset)} {conventions.unit} to every vertex."
        yield Mend(Blunder.OFFSET, advice, prediction.moved(points + offset))


def _normalisation(prediction: Wireframe, true: Floats, conventions: Conventions) -> list[Mend]:
    """Returns the mend for a network's output that was never scaled and shifted back, scene by scene."""
    points = np.unique(prediction.vertices, axis=0)
    if not is_normalised(points) or is_normalised(true):
        return []
    if (ratio := float(np.linalg.norm(true.std(axis=0)) / np.linalg.norm(points.std(axis=0)))) < _LEAST_SHRINKING:
        return []
    by_spread = ratio, true.mean(axis=0) - ratio * points.mean(axis=0)
    scale, offset = _similarity(points, true, ratio, 2 * conventions.threshold) or by_spread
    advice = (
        f"Undo the normalisation. Here, multiply by about {scale:.3g} and add {_vector(offset)} {conventions.unit}."
    )
    return [Mend(Blunder.NORMALISED, advice, prediction.moved(prediction.vertices * scale + offset))]


def _similarity(points: Floats, true: Floats, ratio: float, reach: float) -> tuple[float, Floats] | None:
    """Returns the scale and offset that lay the points on the true corners, if any is convincing.

    Missing or stray corners bias the `ratio` of the spreads, so scales around it are tried, and the best is refined.
    """
    if len(points) * len(true) > _MOST_PAIRS:
        return None
    tried = (
        (scale, *_try_turns(points * scale, true, _TURNS[:1], reach)) for scale in ratio * np.geomspace(0.6, 1.4, 21)
    )
    scale, fits, offsets = max(tried, key=lambda each: each[1][0, 1])
    pairs = match(points * scale + offsets[0], true).within(reach)
    if fits[0, 1] < _CONVINCING_FIT or len(pairs.true) < 3:
        return None
    ours, theirs = points[pairs.predicted], true[pairs.true]
    centred = ours - ours.mean(axis=0)
    scale = float(np.vdot(centred, theirs - theirs.mean(axis=0)) / np.vdot(centred, centred))
    return scale, theirs.mean(axis=0) - scale * ours.mean(axis=0)


def _vector(offset: Floats) -> str:
    return f"({', '.join(f'{value:z.2f}' for value in offset)})"


@kernel
def _try_turns(points: Floats, true: Floats, turns: Floats, reach: float) -> tuple[Floats, Floats]:
    """Returns each turn's (k, 2) fit, in place and at the best offset found, and those (k, 3) offsets."""
    fits, offsets = np.zeros((len(turns), 2)), np.zeros((len(turns), 3))
    turned, offset = np.empty_like(points), np.empty(3)
    for number in range(len(turns)):
        for row in range(len(points)):
            for axis in range(3):
                weights = turns[number, axis]
                turned[row, axis] = (
                    weights[0] * points[row, 0] + weights[1] * points[row, 1] + weights[2] * points[row, 2]
                )
        for axis in range(3):
            offset[axis] = 0
        fits[number, 0] = _fit(turned, true, offset, reach)[0]
        # Matching centroids misleads when corners are missing, so unturned, also try laying a corner on each true one.
        for start in range(1 + 3 * len(true) if number == 0 else 1):
            for axis in range(3):
                if start:
                    offset[axis] = true[(start - 1) // 3, axis] - turned[start % 3 * len(points) // 3, axis]
                else:
                    offset[axis] = true[:, axis].mean() - turned[:, axis].mean()
            for _ in range(3):
                fit, dx, dy, dz = _fit(turned, true, offset, reach)
                if fit > fits[number, 1]:
                    fits[number, 1] = fit
                    for axis in range(3):
                        offsets[number, axis] = offset[axis]
                if fit < fits[number, 1] / 2:
                    break
                offset[0], offset[1], offset[2] = offset[0] + dx, offset[1] + dy, offset[2] + dz
    return fits, offsets


@kernel
def _fit(points: Floats, true: Floats, offset: Floats, reach: float) -> tuple[float, float, float, float]:
    """Returns a corner F1 whose credit fades out at `reach`, then the mean step from near points to their corners."""
    credit = step_x = step_y = step_z = 0.0
    near = 0
    for corner in range(len(true)):
        x, y, z = true[corner, 0] - offset[0], true[corner, 1] - offset[1], true[corner, 2] - offset[2]
        least, nearest = reach * reach, -1
        for row in range(len(points)):
            squared = (x - points[row, 0]) ** 2 + (y - points[row, 1]) ** 2 + (z - points[row, 2]) ** 2
            if squared < least:
                least, nearest = squared, row
        if nearest >= 0:
            credit += 1 - np.sqrt(least) / reach
            step_x, step_y = step_x + x - points[nearest, 0], step_y + y - points[nearest, 1]
            step_z += z - points[nearest, 2]
            near += 1
    near = max(near, 1)
    return 2 * min(credit, len(points)) / (len(points) + len(true)), step_x / near, step_y / near, step_z / near
