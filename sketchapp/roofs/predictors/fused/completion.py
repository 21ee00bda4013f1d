"""Adding what no view shows. From the ground, most valleys and many ridges are out of sight.

It knows no kinds of house, only that faces are closed and that an edge runs on until it meets something.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.roofs.predictors.fused.edges import Roof, bearing_of, passes_through, plausibility, points_along
from sketchapp.roofs.predictors.fused.faces import OVERHANG, Face, depth_under, faces_of, is_level
from sketchapp.roofs.predictors.fused.openings import Opening, openings_of
from sketchapp.roofs.predictors.fused.support import support_of
from sketchapp.roofs.predictors.fused.survey import Survey
from sketchapp.roofs.predictors.fused.tidying import straightened, unburied, without_strays

INFERRED = 0.7  # log odds of an edge that nothing shows
_REFUTED = -2.0  # log odds from the views, under which an edge is not added
_ROUNDS = 5
_STEPS = np.arange(0.1, 16, 0.1)  # metres along an opening


def completed(survey: Survey, roof: Roof) -> Roof:
    for _ in range(_ROUNDS):
        before = roof
        roof = straightened(_extended(survey, _closed(survey, unburied(roof))))
        if np.array_equal(roof.edges, before.edges):
            break
    return without_strays(straightened(unburied(_closed(survey, roof))))


def _allowed(survey: Survey, line: Floats) -> bool:
    return bool(support_of(survey, line[None]).by_view().sum() > _REFUTED)


def _closed(survey: Survey, roof: Roof) -> Roof:
    """Joins the loose ends of each face's outline."""
    points, bearing, faces, gaps = roof.points, bearing_of(roof.lines), faces_of(roof), []
    for number, face in enumerate(faces):
        inward = {corner: np.intersect1d(roof.around(corner), face.corners) for corner in face.corners.tolist()}
        for a, b in combinations([corner for corner, ends in inward.items() if len(ends) == 1], 2):
            line, last = points[[a, b]], points[[[a, inward[a][0]], [b, inward[b][0]]]]
            directions = unit(last[:, 1] - last[:, 0])
            across = unit(line[1] - line[0]) @ directions.T
            # From a ridge to its eave, a valley may run at any angle.
            spans_slope = is_level(last).all() and directions[0] @ directions[1] > 0.95 and abs(across[0]) < 0.8
            regular = plausibility(line, bearing) > -1.5 and max(across[0], -across[1]) < 0.9
            if spans_slope or regular:
                gaps.append((np.linalg.norm(line[1] - line[0]), number, a, b))
    closed: set[tuple[int, int]] = set()
    for _, number, a, b in sorted(gaps):
        line = points[[a, b]]
        if closed & {(number, a), (number, b)} or passes_through(line[None], points)[0]:
            continue
        if depth_under(faces, points_along(line, 9), OVERHANG + 0.3).max() < 0.4 and _allowed(survey, line):
            roof = roof.joined(a, b, INFERRED)
            closed |= {(each, end) for each, face in enumerate(faces) for end in (a, b) if {a, b} <= set(face.corners)}
    return roof


def _extended(survey: Survey, roof: Roof) -> Roof:
    """Runs each opening on to the first thing in its way, shortest first."""
    faces = faces_of(roof)
    bearing = bearing_of(roof.lines) or 0.0
    openings = [opening.aligned(bearing) for opening in openings_of(roof, faces, roof.corners.votes(survey))]
    stops = [_stop(roof, faces, opening) for opening in openings]
    starts = roof.points[[opening.corner for opening in openings]]
    events: list[tuple[float, Floats, tuple[int, ...]]] = [
        (reach, place, (number,)) for number, (reach, place) in enumerate(stops) if np.isfinite(reach)
    ]
    for pair in combinations(range(len(openings)), 2):
        first, second = (openings[number].direction for number in pair)
        reaches, gap = _approach(starts[pair[0]], first, starts[pair[1]], second)
        limits = [min(stops[number][0] - 0.3, _STEPS[-1]) for number in pair]
        if gap < 0.3 and (reaches > 0.2).all() and (reaches < limits).all():
            place = (starts[list(pair)] + reaches[:, None] * [first, second]).mean(axis=0)
            events.append((reaches.max(), place, pair))
    done: set[int] = set()
    for _, place, numbers in sorted(events, key=lambda event: event[0]):
        corners = [openings[number].corner for number in numbers]
        if done.isdisjoint(corners) and all(_allowed(survey, np.array([starts[each], place])) for each in numbers):
            roof, end = roof.with_corner_at(place)
            for corner in corners:
                roof = roof.joined(corner, end, INFERRED)
            done |= {*corners, end}
    return roof


def _approach(start: Floats, direction: Floats, others: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """Returns how far along a line, and along each of some others, they pass closest: (2, ...); and how close."""
    offsets, cosines = others - start, directions @ direction
    along, other_along = offsets @ direction, (offsets * directions).sum(axis=-1)
    sines = np.maximum(1 - cosines**2, 1e-9)
    reaches = np.stack([along - cosines * other_along, cosines * along - other_along]) / sines
    gaps = np.linalg.norm(offsets + reaches[1, ..., None] * directions - reaches[0, ..., None] * direction, axis=-1)
    return reaches, np.where(sines > 0.1, gaps, np.inf)


def _stop(roof: Roof, faces: Sequence[Face], opening: Opening) -> tuple[float, Floats]:
    """Returns how far an opening runs, perhaps infinitely, and where it stops: at a corner, edge, face or wall."""
    start, direction = roof.points[opening.corner], opening.direction
    reach = opening.length or np.inf

    others = [face for face in faces if opening.corner not in face.corners]
    depths = depth_under(others, start + _STEPS[:, None] * direction)
    if len(under := np.flatnonzero(depths > 0)):
        reach = min(reach, _STEPS[under[0]] + (OVERHANG if depths[under[0]] > 0.3 else 0) - 0.05)

    lines = roof.lines[(roof.edges != opening.corner).all(axis=1)]
    spans = lines[:, 1] - lines[:, 0]
    reaches, gaps = _approach(start, direction, lines[:, 0], unit(spans))
    crossed = (gaps < 0.2) & (reaches > [[0.3], [0]]).all(axis=0) & (reaches[1] < np.linalg.norm(spans, axis=1))
    reach = min(reach, reaches[0, crossed].min(initial=np.inf))

    along = (roof.points - start) @ direction
    aside = np.linalg.norm(roof.points - start - along[:, None] * direction, axis=1)
    met = np.flatnonzero((along > 0.3) & (along < min(reach + 0.7, 25)) & (aside < 0.3 + 0.04 * along))
    if len(met):
        nearest = met[along[met].argmin()]
        return min(along[nearest], reach), roof.points[nearest]
    return reach, start + min(reach, _STEPS[-1]) * direction
