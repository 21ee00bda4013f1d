"""How unlikely a surface in sight is, beyond what the evidence for its regularities says. All results are nats."""

import numpy as np

from sketchapp.faces.noise import PRECISE, UNSURE, line_vectors
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.solver.model import camera_model
from sketchapp.solver.priors import CORNER_ROOM
from sketchapp.solver.sight import priors
from sketchapp.solver.sight.cameras import face_on_cost
from sketchapp.solver.sight.junctions import CONVEX, LEFT
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.surface import VisibleSurface
from sketchapp.solver.sight.voting import on_the_ground

NEARLY_ALONG = 0.97  # the cosine of 14°
SHAKY = 0.005  # a noise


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
    """Of all a solid's corners, those on the ground are the likeliest to be square. Only a steady hand shows it."""
    runs = line_vectors(relief.corners, relief.surface.edges[on_the_ground(relief.surface)])
    skew = np.abs(unit(runs)).max(axis=1) < 1 - 1e-9
    steady = relief.shape.noise <= SHAKY and not relief.ring
    return float(priors.SKEW_BASE * steady * np.minimum(5 * norms(runs[skew]), 1).sum())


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
    """What is earned by being the kind of solid that a rough hand nearly always means: all square, or an extrusion."""
    cosines = np.abs(unit(line_vectors(relief.shape.state, relief.surface.edges[relief.surface.creases])))
    extruded = ((cosines < 1e-6) | (cosines > 1 - 1e-6)).all(axis=0)
    return priors.ROUGHLY_SQUARE if extruded.all() else priors.ROUGHLY_EXTRUDED * float(extruded.any())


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
