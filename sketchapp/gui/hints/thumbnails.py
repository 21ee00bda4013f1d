"""Small pictures of rival readings, from where they differ most. There is no Qt here: this runs in the background."""

from itertools import combinations

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal, norms, unit
from sketchapp.geometry.raster import rasterise
from sketchapp.gui.hints.option import EDGE, EMPTY, ReadingPicture
from sketchapp.gui.viewer.model import Model

SIDE, TRIAL_SIDE = 192, 40  # pixels; the first is shown smaller
LIGHT = unit(np.array([-0.45, 0.75, 0.5]))
TURNS = {40: 1.0, 100: 0.6, 150: 0.5}  # degrees round from the drawing's direction, each with how familiar it looks
ALIKE = 0.04  # radians, or a share of the drawing's diagonal
MOST_TINTED = 0.6  # of the surface: readings that differ in more than this differ all over


def thumbnails(models: list[Model]) -> list[ReadingPicture]:
    """The likeliest comes first. The faces that set each apart are tinted, and show through the rest."""

    def contrast(degrees: int) -> float:
        pictures = [_shaded(model, degrees, TRIAL_SIDE) for model in models]
        return TURNS[degrees] * sum(np.sqrt(np.abs(a - b).mean()) for a, b in combinations(pictures, 2))

    degrees, pictures = max(TURNS, key=contrast), []
    for model in models:
        apart = np.zeros(len(model.solid.faces), bool)
        for rival in models[1:] if model is models[0] else models[:1]:
            apart |= _differing(model, rival)
        picture = _shaded(model, degrees, SIDE)
        picture[_borders(_faces_seen(model, degrees, SIDE))] = EDGE
        tinted = _faces_seen(model, degrees, SIDE, apart)
        pictures.append(ReadingPicture(picture, np.where(_borders(tinted), 1.0, 0.55 * (tinted >= 0))))
    return pictures


def _differing(model: Model, rival: Model) -> Flags:
    """The faces that the rival lacks, unless that is most of them."""
    ours, theirs = _signatures(model), _signatures(rival)
    lacking, areas = norms(ours[:, None] - theirs).min(axis=1, initial=np.inf) > ALIKE, norms(model.face_vectors)
    return lacking & (areas[lacking].sum() < MOST_TINTED * areas.sum())


def _signatures(model: Model) -> Floats:
    """(f, 5): each face's plane, from a drawn corner since readings leave depth free, and its number of loops."""
    solid, normals = model.solid, unit(model.face_vectors)
    hubs = solid.vertices[[face[0][0] for face in solid.faces]] - solid.vertices[solid.edges.min()]
    width = diagonal(solid.vertices[solid.edges.ravel(), :2])
    return np.column_stack([normals, np.vecdot(normals, hubs) / width, [len(face) for face in solid.faces]])


def _faces_seen(model: Model, degrees: float, side: int, among: Flags | None = None) -> Ints:
    """The nearest face at each pixel, or -1."""
    points = model.points @ model.aside(degrees).T
    used = points[np.unique(model.solid.edges)]
    points = (points - (used.min(axis=0) + used.max(axis=0)) / 2) / np.ptp(used[:, :2], axis=0).max()
    chosen = slice(None) if among is None else among[model.owners]
    shown, _ = rasterise((points * [1, -1, 1] * 0.95 * side + side / 2)[model.triangles[chosen]], (side, side))
    return np.append(model.owners[chosen], -1)[shown]


def _shaded(model: Model, degrees: float, side: int) -> Floats:
    normals = unit(model.face_vectors @ model.aside(degrees).T)
    brightness = 0.5 + 0.5 * (normals * np.sign(normals[:, 2:])) @ LIGHT
    return np.append(brightness, EMPTY)[_faces_seen(model, degrees, side)]


def _borders(faces: Ints) -> Flags:
    shifts = ((1, 1), (1, -1), (-1, 1), (-1, -1))
    return np.logical_or.reduce([faces != np.roll(faces, shift, axis=(0, 1)) for shift in shifts])
