"""Guessing the camera from the directions of the lines: most solids have many along three perpendicular axes."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from sketchapp.faces.noise import line_vectors, turn
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraGuess
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

MOST_BUNDLES = 9
MOST_LINES = 300  # the most precise ones speak for the rest
UP = np.pi / 2
SQUARE = np.radians(4)  # how far from a right angle, or from upright, a careful drawing may be


@dataclass(frozen=True)
class Bundles:
    """Groups of lines that are parallel on the page. The last is page-up, if no lines are."""

    headings: Floats  # (b,)
    errors: Floats  # (b,) of the headings
    support: Floats  # (b,) about the number of lines
    meetings: Floats  # (b, b) the number of vertices at which two bundles meet
    extents: Floats  # (b,) the longest line

    def merit(self, triples: Ints) -> Floats:
        """How well each of (t, 3) bundles would do as the solid's axes."""
        pairs = self.meetings[triples, np.roll(triples, 1, axis=1)]
        upright = (np.abs(turn(UP, self.headings)) < SQUARE + 2 * self.errors)[triples].any(axis=1)
        return (self.support[triples].sum(axis=1) + 0.5 * pairs.sum(axis=1) + 2) * np.where(upright, 1.5, 1)


def find_bundles(sketch: NormalisedDrawing, edges: Ints) -> Bundles:
    slack = sketch.slack(edges, sketch.noise)
    lines = np.argsort(slack, kind="stable")[:MOST_LINES]
    slack, ends = slack[lines], edges[lines]
    headings, lengths = np.arctan2(*line_vectors(sketch.page, ends).T[::-1]), sketch.drawn_lengths(ends)
    turns, spread = turn(headings[:, None], headings), np.hypot(slack[:, None], slack)
    kinship = np.log1p(np.exp(-0.5 * (turns / spread) ** 2) / spread)
    left, line_ends = np.ones(len(lines), bool), ends.tolist()
    found: list[tuple[float, float, int, float]] = []
    touched = np.zeros((MOST_BUNDLES + 1, len(sketch.page)))
    while left.any() and len(found) < MOST_BUNDLES:
        leader = int(np.argmax((kinship @ left) * left))
        offset, members = 0.0, left & (np.abs(turns[leader]) < 2.5 * spread[leader])
        for _ in range(2):
            weights = members / slack**2
            offset = weights @ turns[leader] / weights.sum()
            members = left & (np.abs(turns[leader] - offset) < 3 * slack)
            members[leader] = True
        own: set[int] = set()
        near = members.nonzero()[0]
        for line in near[np.abs(turns[leader, near] - offset).argsort(kind="stable")].tolist():
            if own.isdisjoint(line_ends[line]):
                own.update(line_ends[line])
            else:
                members[line] = False  # lines that meet are not parallel
        touched[len(found), list(own)] = 1
        weights = members / slack**2
        offset = weights @ turns[leader] / weights.sum()
        found.append((headings[leader] + offset, weights.sum() ** -0.5, members.sum(), lengths[members].max()))
        left &= ~members
    if all(abs(turn(UP, heading)) > 3 * error + 0.002 for heading, error, *_ in found):
        found.append((UP, 0.0, 0, 0.0))
    headings, errors, support, extents = np.array(found).T
    return Bundles(headings, errors, support, touched[: len(found)] @ touched[: len(found)].T, extents)


def orthographic_views(bundles: Bundles) -> list[CameraGuess]:
    """Three perpendicular axes have headings that fix how each is foreshortened. Likeliest first, all from above."""
    triples = np.array(list(combinations(range(len(bundles.headings)), 3)), np.int64).reshape(-1, 3)
    headings = bundles.headings[triples]
    # The page's x and y are perpendicular unit vectors, so Σ s² (cos 2θ, sin 2θ) = 0 and Σ s² = 2.
    weights = np.sin(2 * (np.roll(headings, 1, axis=1) - np.roll(headings, 2, axis=1)))
    squares = 2 * weights / (weights.sum(axis=1, keepdims=True) + 1e-300)
    merits = np.where((squares.min(axis=1) > 0.01) & (squares.max(axis=1) < 1), bundles.merit(triples), 0)
    views = []
    for triple in _leading(merits):
        right, up = np.sqrt(squares[triple]) * [np.cos(headings[triple]), np.sin(headings[triple])]
        settings = camera_model.facing(np.array([right, up, np.cross(right, up)]))
        settings[[camera_model.AZIMUTH, camera_model.ELEVATION]] *= np.copysign(1, settings[camera_model.ELEVATION])
        views.append(CameraGuess(camera_model.ORTHOGRAPHIC, settings))
    return views


def oblique_views(bundles: Bundles, depth_scale: float | None, insist: bool) -> list[CameraGuess]:
    """Oblique cameras: two axes are square on the page and the third recedes. One may be an axis with no lines."""
    headings, errors, count = bundles.headings, bundles.errors, len(bundles.headings)
    skew = np.abs(turn(headings[:, None], headings + UP))
    square = np.triu(skew < (0.3 if insist else 0.02) + 3 * np.hypot(errors[:, None], errors))
    triples = np.array([(a, b, c) for a, b in np.argwhere(square) for c in range(count) if c not in (a, b)], np.int64)
    triples = triples.reshape(-1, 3)
    views = []
    for a, b, c in triples[_leading(bundles.merit(triples) * (bundles.support[triples[:, 2]] > 0))][:4]:
        settings = np.zeros(camera_model.SETTINGS)
        settings[camera_model.ROLL] = turn(0, 2 * headings[a]) / 2
        settings[camera_model.SLANT] = headings[c] % np.pi
        settings[camera_model.DEPTH_SCALE] = depth_scale or usual_depth_scale(
            bundles.extents[c], bundles.extents[[a, b]]
        )
        views.append(CameraGuess(camera_model.OBLIQUE, settings))
    return views


def oblique_view_by_polygon(sketch: NormalisedDrawing, body: Body) -> list[tuple[CameraGuess, Floats]]:
    """No edge of a hexagonal prism need recede, but its base is squashed in a way that shows how it would.

    Each view comes with the depths of that polygon's corners, and NaN elsewhere.
    """
    loop = max(body.loops, key=len, default=[])
    if len(loop) < 5:
        return []
    page = sketch.page[loop] - sketch.page[loop].mean(axis=0)
    harmonics = np.fft.fft(page @ [1, 1j])[2:-1] / len(loop)
    if np.abs(harmonics).max() > 2.5 * max(sketch.noise, 1e-3):  # it is no regular polygon, however seen
        return []
    found, spread = [], page.T @ page
    for true, squashed in ((0, 1), (1, 0)):  # it lies level, or stands as a side wall
        if spread[squashed, squashed] < 1e-6 * spread[true, true] or np.linalg.det(spread) < 1e-12:
            continue
        receding = spread[squashed] / np.sqrt(np.linalg.det(spread))
        if 0.3 < (scale := float(np.hypot(*receding))) < 1.1 and np.abs(receding).min() > 0.2 * scale:
            usual = next((usual for usual in (0.5, 1.0) if abs(scale / usual - 1) < 0.08), scale)
            settings, depths = np.zeros(camera_model.SETTINGS), np.full(len(sketch.page), np.nan)
            settings[camera_model.SLANT] = np.arctan2(receding[1], receding[0]) % np.pi
            settings[camera_model.DEPTH_SCALE] = sketch.hints.depth_scale or usual
            depths[loop] = page[:, squashed] / camera_model.camera_from(settings).shear[squashed]
            found.append((CameraGuess(camera_model.OBLIQUE, settings), depths))
    return found


def usual_depth_scale(receding: float, front: Floats) -> float:
    """People draw depth at between half and full length, and mean a solid about as deep as it is wide."""
    return float(np.clip(receding / front.max(), 0.5, 1.0))


def _leading(merits: Floats) -> list[int]:
    order = np.argsort(-merits, kind="stable")[:6]
    return [int(k) for k in order if merits[k] > max(0.6 * merits[order[0]], merits[order[0]] - 16, 0)]


# The box that each perspective family is searched over: a middle and a half width for each setting.
_QUARTER = np.pi / 4
_SEARCHES = {
    camera_model.THREE_POINT: ((_QUARTER, 0.15, 0, 0, 0, 0.5, 0, 0), (_QUARTER, 0.9, 0, 0, 0, 0.45, 0, 0)),
    camera_model.TWO_POINT: ((_QUARTER, 0, 0, 0, 0, 0.55, 0, 0.1), (0.65, 0, 0, 0, 0, 0.45, 0, 1.2)),
    camera_model.ONE_POINT: ((0, 0, 0, 0, 0, 0.5, 0, 0), (0, 0, 0, 0, 0, 0, 2.0, 2.0)),
}
_SHRINKS = (0.2, 0.1, 0.05, 0.025, 0.012)
_CLOUD = np.random.default_rng(0).uniform(-1, 1, (600, camera_model.SETTINGS))


def perspective_views(sketch: NormalisedDrawing, rivals: list[Floats]) -> list[CameraGuess]:
    """Upright cameras whose vanishing points explain the lines better than any of the orthographic `rivals` do."""
    lines, found = _vanishing_points(sketch)
    bar = _best_of(np.array(rivals).reshape(-1, camera_model.SETTINGS), lines, _SHRINKS[-1] / 5, 1)[1]
    bar = max([bar + 1, *(score - 4 for score, _ in found)])
    return [view for score, view in found if score > bar]


@lru_cache(maxsize=1)
def _vanishing_points(sketch: NormalisedDrawing) -> tuple[Floats, list[tuple[float, CameraGuess]]]:
    """The lines that were judged by, and each family's best camera with its score."""
    drawing = sketch.drawing
    ends, slack = drawing.vertices[drawing.edges], sketch.slack(drawing.edges, sketch.noise)
    lines = np.column_stack([ends.mean(axis=1), unit(line_vectors(drawing.vertices, drawing.edges)), slack])
    lines = lines[np.argsort(slack, kind="stable")[:48]]

    found = []
    for family, (middle, reach) in _SEARCHES.items():
        leaders, score = _best_of(middle + _CLOUD * reach, lines, 0.05, 4)
        for shrink in _SHRINKS:
            steps = np.vstack([np.zeros(camera_model.SETTINGS), _CLOUD[int(1 / shrink) :][:50]]) * reach * shrink
            leaders, score = _best_of(
                (leaders[:, None] + steps).reshape(-1, camera_model.SETTINGS), lines, shrink / 5, 3
            )
        if leaders[0, camera_model.CONVERGENCE] > 0.03:
            found.append((score, CameraGuess(family, leaders[0])))
    return lines, found


def _best_of(cameras: Floats, lines: Floats, blur: float, count: int) -> tuple[Floats, float]:
    scores = np.empty(len(cameras))
    camera_model.alignments(cameras, lines, blur, scores)
    return cameras[np.argsort(-scores)[:count]], scores.max(initial=0)
