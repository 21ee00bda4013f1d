"""How unlikely a surface in sight is, beyond what the evidence for its regularities says. All results are nats."""

import numpy as np

from sketchapp.faces.noise import FINEST, PRECISE, UNSURE, USUAL, line_vectors, turn
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.solver.model import camera_model
from sketchapp.solver.priors import CORNER_ROOM
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.cameras import STEADIEST, face_on_cost
from sketchapp.solver.sight.junctions import CONVEX, LEFT
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.surface import VisibleSurface
from sketchapp.solver.sight.tapers import is_tapered
from sketchapp.solver.sight.voting import on_the_ground

NEARLY_ALONG = 0.97  # the cosine of 14°
SHAKY = 0.005  # a noise
ROUGH_LEAN = 0.07  # radians: the error of a rough upright


def irregularity(surface: VisibleSurface, state: Floats, noise: float, copies: int = 1) -> float:
    """Slanted edges and faces, many levels, bulk, fins and gaps all cost. `noise` is what `state` has.

    Where a symmetry makes `copies` of each slant, all but the first few are paid for only once.
    """
    corners, error = camera_model.corners_of(state), 2 * noise + 0.003
    runs = line_vectors(corners, surface.edges)
    lengths = norms(runs)
    square = np.abs(runs) < (np.minimum(error, 0.004 + 10 * noise * lengths) + 0.01 * lengths)[:, None]
    kinds = [square.sum(axis=1) > 1, square[:, 2], square.any(axis=1)]
    slants = np.select(kinds, [0.0, priors.LEVEL_EDGE, priors.SQUARE_EDGE], priors.SKEW_EDGE)
    skew_faces = np.abs(surface.body.facets(state).normals).min(axis=1, initial=1) > 0.03 + 4 * noise
    faces, labels = surface.face_of[surface.arrangement.sides.ravel()], surface.labels
    fins = set(faces[labels == LEFT].tolist()) - set(faces[labels == CONVEX].tolist())
    base = square[:, 2] & (corners[surface.edges[:, 0], 2] < corners[:, 2].min(initial=np.inf) + error)
    real = np.sort(corners[~surface.stems], axis=0)
    slanting = slants @ np.minimum(25 * lengths, 1) + priors.SKEW_FACE * skew_faces.sum()
    return float(
        min(slanting, priors.FIRST_SLANTS + (slanting - priors.FIRST_SLANTS) / copies)
        + priors.OFF_THE_GROUND * (on_the_ground(surface) & ~square[:, 2]).sum()
        + priors.NO_BASE * (np.count_nonzero(base) < 2)
        + priors.LEVEL * (np.diff(real, axis=0) > max(error, 0.006)).sum()
        + priors.BULK * (real[-1] - real[0] if len(real) else real).sum()
        + priors.FIN * len(fins)
        + priors.SEE_THROUGH * (surface.face_of[:-1] < 0).sum()
    )


def oddity_of_base(relief: Relief) -> float:
    """The price of a base that slopes, or whose corners are not square. Only a steady hand shows the second."""
    runs = line_vectors(relief.corners, relief.surface.edges[on_the_ground(relief.surface)])
    skew = np.abs(unit(runs)).max(axis=1) < 1 - 1e-9
    steady = relief.shape.noise <= SHAKY and not relief.ring
    sloping = np.count_nonzero(np.abs(unit(runs)[:, 2]) > 1e-6)
    return float(priors.SKEW_BASE * steady * np.minimum(5 * norms(runs[skew]), 1).sum() + priors.SLOPING_BASE * sloping)


def crookedness(relief: Relief) -> float:
    """The price of the faces' angles. Each pays by its cosine, unless its face is equiangular; a square one earns."""
    body = relief.surface.body
    before, corner, _, after = relief.corners[body.corners.T]
    cosines = np.vecdot(unit(before - corner), unit(after - corner))
    loops = np.split(cosines, np.cumsum([len(loop) for loop in body.loops]))[:-1]
    crooked = sum(np.abs(own).sum() for own in loops if np.ptp(own) > 1e-6)
    square = np.count_nonzero(np.abs(cosines) < 1e-6)
    return float(priors.CROOKED_CORNER * crooked * (not is_tapered(relief)) - priors.SQUARE_CORNER * square)


def oddity_of_shaking(relief: Relief) -> float:
    """The price of a shaky hand, which seldom keeps every upright plumb on the page. It is negative if they lean."""
    surface, sketch = relief.surface, relief.surface.arrangement.sketch
    if sketch.least_noise > FINEST:  # a tool made them plumb
        return 0.0
    segments = surface.segments[~surface.arrangement.bridges[surface.segments]]
    leans = np.abs(turn(surface.arrangement.headings[2 * segments], np.pi / 2))
    slacks = np.hypot(sketch.slack(surface.arrangement.lines[segments], STEADIEST), 0.003)
    odds = np.log(0.05 + 0.95 * ROUGH_LEAN / slacks * np.exp(-((leans / slacks) ** 2) / 2))
    plumbness = np.clip(odds[(leans < 2 * ROUGH_LEAN) & (slacks < 0.05)].sum(), -priors.PLUMB, priors.PLUMB)
    return float(plumbness * np.clip(np.log(relief.shape.noise / USUAL), 0, 1.5))


def oddity_of_view(relief: Relief) -> float:
    settings = relief.settings
    below = settings[camera_model.ELEVATION] < 0 or np.sin(settings[camera_model.SLANT]) < -1e-9
    isometric = np.abs(np.abs(relief.rotation[2]) - np.sqrt(1 / 3)).max() < 1e-3 and relief.shape.noise < PRECISE
    rolled = abs(settings[camera_model.ROLL]) > 2 * priors.USUAL_TILT and relief.shape.noise <= SHAKY
    return float(
        priors.TILTED * rolled + priors.FROM_BELOW * below + face_on_cost(settings) - priors.ISOMETRIC * isometric
    )


def oddity_of_hand(noise: float) -> float:
    """Even a rough hand is seldom wild."""
    return priors.WILD_HAND * max(noise / priors.USUAL_ROUGHNESS - 1, 0)


def plainness(relief: Relief) -> float:
    """What is earned by being the kind of solid that a rough hand nearly always means: square, extruded or tapered."""
    cosines = np.abs(unit(line_vectors(relief.shape.state, relief.surface.edges[relief.surface.creases])))
    extruded = ((cosines < 1e-6) | (cosines > 1 - 1e-6)).all(axis=0)
    if extruded.all():
        return priors.ROUGHLY_SQUARE
    return priors.ROUGHLY_EXTRUDED if extruded.any() else priors.ROUGHLY_TAPERED * is_tapered(relief)


def near_miss_cost(relief: Relief) -> float:
    """Edges that nearly follow an axis are what a rough hand looks like, read as steady, unless all else is precise."""
    return priors.NEAR_MISS * near_misses(relief) * (relief.shape.noise > UNSURE)


def near_misses(relief: Relief) -> int:
    cosines = np.abs(unit(line_vectors(relief.shape.state, relief.surface.edges))).max(axis=1)
    return int(((cosines > NEARLY_ALONG) & (cosines < 1 - 1e-9)).sum())


def distortion(relief: Relief) -> float:
    """However rough a hand is, it means each line that it draws, and each corner."""
    surface = relief.surface
    edges = surface.edges[~surface.arrangement.bridges[surface.segments]]
    drawn, fitted = (
        page @ [1, 1j]
        for page in (surface.arrangement.sketch.page[surface.junctions], relief.see(relief.corners)[:, :2])
    )
    changes = line_vectors(fitted, edges) / (line_vectors(drawn, edges) + 1e-12)
    lost = (np.abs(changes) < 0.35) | (np.abs(np.angle(changes)) > 1)
    before, corner, _, after = surface.body.corners[
        np.bincount(surface.edges.ravel())[surface.body.corners[:, 1]] == 2
    ].T
    bends = [
        np.abs(np.angle((page[after] - page[corner]) * (page[corner] - page[before]).conj()))
        for page in (drawn, fitted)
    ]
    return priors.LOST_DETAIL * int(lost.sum() + len(np.unique(corner[(bends[0] > 0.35) & (bends[1] < 1e-3)])))


def evidence_of(relief: Relief) -> float:
    """The shape's, with each junction counted once however it is read.

    Two corners at one junction have been measured twice, and an edge that runs through one has not been at all.
    """
    surface, count = relief.surface, len(relief.surface.arrangement.page)
    shared = np.bincount(surface.junctions, minlength=count) > 1
    measurements = np.bincount(surface.junctions, np.where(surface.stems, 1, 2), count)
    surplus = (measurements[shared] - 2).sum() - len(relief.bars)
    return float(relief.shape.evidence - surplus * np.log(CORNER_ROOM / relief.shape.noise))
