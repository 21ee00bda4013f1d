"""Other ways of standing a solved shape square.

A parallel projection with flat faces fixes a solid only up to a shear and a stretch in depth. Naming an upright and two
level directions at right angles settles both, in closed form. The directions that are tried include those that no edge
follows, such as a trapezium's middle line or the way in which a drafted part leaves its mould.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.solver import priors
from sketchapp.solver.fitting.round_numbers import roundness
from sketchapp.solver.fitting.symmetries import symmetries_within
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.shape import Shape

MOST_LEVEL, MOST_UPRIGHT, MOST_FACES, MOST_SUMMED = 14, 5, 5, 60
SLACK = 3.0  # times the noise
ELEVATIONS = np.radians([3, 80])
SAME_FRAME = 5e-4  # of the diagonal, in depth


def other_frames(shape: Shape, error: float, most: int) -> Iterator[Shape]:
    """The shape under the most promising upright frames but its own. A corner is known to within `error`."""
    body, slack = shape.body, SLACK * shape.noise
    seen = _unsheared(camera_model.seen_in(shape.state), body)
    points, edges = seen[body.vertices], body.vertices.searchsorted(body.edges)
    mirrors = _affine_mirrors(body, points, slack)
    tilts, settings = _frames(_triples(*_directions(body, seen, mirrors, slack), points))
    if not len(tilts):
        return
    depths = tilts @ points.T
    lifted = np.dstack([np.broadcast_to(points[:, :2], (*depths.shape, 2)), depths])
    corners = lifted @ np.array([camera_model.rotation(each) for each in settings])
    promise = _promise(corners, edges, mirrors, settings, slack) + roundness(corners, edges, error)
    taken = [camera_model.seen_in(shape.state)[body.vertices, 2]]
    for frame in np.argsort(-promise, kind="stable").tolist():
        if len(taken) > most or promise[frame] < promise.max() - priors.FRAME_MARGIN:
            return
        if all(min(np.std(depths[frame] - other), np.std(depths[frame] + other)) > SAME_FRAME for other in taken):
            taken.append(depths[frame])
            state = camera_model.state_from(np.column_stack([seen[:, :2], seen @ tilts[frame]]), settings[frame])
            kept = symmetries_within(slack, body, state)
            yield Shape(body, camera_model.ORTHOGRAPHIC, state, shape.noise, extra_conditions=kept)


def _unsheared(seen: Floats, body: Body) -> Floats:
    """The points with no tilt left in their depth, as deep as they are wide, so that directions stand apart."""
    page = np.column_stack([seen[:, :2], np.ones(len(seen))])
    relief = seen[:, 2] - page @ np.linalg.lstsq(page[body.vertices], seen[body.vertices, 2])[0]
    width = np.linalg.svdvals(seen[body.vertices, :2] - seen[body.vertices, :2].mean(axis=0))[1]
    return np.column_stack([seen[:, :2], relief * width / (norms(relief[body.vertices]) + 1e-300)])


def _affine_mirrors(body: Body, points: Floats, slack: float) -> Ints:
    """(k, n): the images of the vertices, under each map that some shear would make a reflection."""
    centred, images = points - points.mean(axis=0), body.mirrors
    maps = np.linalg.pinv(centred) @ centred[images]
    return images[np.abs(centred @ maps - centred[images]).max(axis=(1, 2), initial=0) < slack]


def _directions(body: Body, seen: Floats, mirrors: Ints, slack: float) -> tuple[Floats, Floats]:
    """The directions that might be upright, and those that might be level."""
    points, lines, facets = seen[body.vertices], line_vectors(seen, body.edges), body.facets(seen)
    lines = lines[np.argsort(-norms(lines), kind="stable")]
    faces = _distinct(facets.normals[np.argsort(-facets.areas, kind="stable")], MOST_FACES)
    chords = points[mirrors] - points
    across = chords[np.arange(len(chords)), norms(chords).argmax(axis=1)]
    planes = np.vecdot(chords, across[:, None]) @ np.linalg.pinv(points - points.mean(axis=0)).T
    middles = np.cross(unit(planes)[:, None], np.vstack([unit(planes), faces])).reshape(-1, 3)
    level = np.vstack([_distinct(lines, MOST_LEVEL // 2 + 1), across, middles, lines])
    some = lines[:MOST_SUMMED]
    sums = np.vstack([(some[:, None] + sign * some).reshape(-1, 3) for sign in (1, -1)])
    upright = np.vstack([level, sums])
    upright = upright[(np.abs(upright[:, 0]) < slack) & (np.abs(upright[:, 1]) > 10 * slack)]
    return _distinct(np.vstack([upright, np.cross(faces, [1, 0, 0])]), MOST_UPRIGHT), _distinct(level, MOST_LEVEL)


def _distinct(vectors: Floats, most: int) -> Floats:
    """Unit vectors along the first few different directions."""
    left, found = unit(vectors[norms(vectors) > 1e-4]), list[Floats]()
    while len(left) and len(found) < most:
        found.append(left[0])
        left = left[np.abs(left @ left[0]) < 1 - 1e-6]
    return np.reshape(found, (-1, 3))


def _triples(upright: Floats, level: Floats, points: Floats) -> Floats:
    """(t, 3, 3). The last direction may also be the one that makes all three the principal axes of the points."""
    pairs = np.reshape([(up, way) for up in upright for way in level[:MOST_UPRIGHT]], (-1, 2, 3))
    principal = unit(np.cross(pairs[:, 0], pairs[:, 1]) @ np.cov(points.T))
    named = np.reshape([(up, *pair) for up in upright for pair in combinations(level, 2)], (-1, 3, 3))
    return np.vstack([named, np.hstack([pairs, principal[:, None]])])


def _frames(triples: Floats) -> tuple[Floats, Floats]:
    """For each triple that can be square, seen from above: the (3,) that gives nearness anew, and the camera."""
    x, y = triples[..., 0], triples[..., 1]
    sines = -y[:, 1] * y[:, 2] / (x[:, 1] * x[:, 2] + 1e-300)
    elevations = np.arcsin(np.sqrt(np.clip(sines, 0, 1)))
    usable = (elevations > ELEVATIONS[0]) & (elevations < ELEVATIONS[1]) & (np.abs(np.linalg.det(triples)) > 1e-3)
    x, y, elevations = x[usable], y[usable], elevations[usable]
    climbs = y * np.tan(elevations)[:, None] ** [1, -1, -1] * [1, -1, -1]
    settings = np.zeros((len(x), camera_model.SETTINGS))
    settings[:, camera_model.AZIMUTH] = np.arctan2(-y[:, 1] / np.sin(elevations), x[:, 1])
    settings[:, camera_model.ELEVATION] = elevations
    return np.linalg.solve(triples[usable], climbs[..., None])[..., 0], settings


def _promise(corners: Floats, edges: Ints, mirrors: Ints, settings: Floats, slack: float) -> Floats:
    """Roughly what each of (c, n, 3) shapes will score, by a count of its regularities."""
    runs = np.abs(corners[:, edges[:, 1]] - corners[:, edges[:, 0]])
    lengths = norms(runs)
    sizes = (np.diff(np.sort(lengths, axis=1), axis=1) > slack).sum(axis=1)
    radii = norms(corners - corners.mean(axis=1, keepdims=True))
    symmetries = (np.abs(radii[:, mirrors] - radii[:, None]).max(axis=2, initial=0) < slack).sum(axis=1)
    oddness = ((settings[:, camera_model.ELEVATION] - priors.USUAL_ELEVATION) / priors.VIEW_SPREAD) ** 4
    along = (runs < slack).sum(axis=(1, 2)) / np.sqrt(len(edges))
    heights = corners[..., 2] - corners[..., 2].min(axis=1, keepdims=True)
    along += priors.LEVEL_BASE * ((heights < slack).sum(axis=1) > 2)
    return along + np.minimum(symmetries, 3) - sizes - np.minimum(oddness, priors.ODD_VIEWPOINT)
