"""A start for a solid with an upright mirror, which shows as parallel chords between each corner and its image.

Such a mirror fixes every depth once the eye's height is known, whatever the edges' directions. So the heights are
scanned for those that give the most right angles and equal neighbours.
"""

from collections.abc import Iterator

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.solver import priors
from sketchapp.solver.initialisation.depth import LEAST_NOISE
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import facing
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing

ELEVATIONS = np.radians(np.arange(10.0, 56.0, 0.5))
ASKEW = 2.5  # the mean square of the chords' offsets from parallel, in standard errors
LEAST_PAIRS = 3
ASLANT = np.sin(np.radians([3, 85]))  # flatter chords leave depth open, and steeper ones are a level mirror's
SHARPNESS = 0.04  # how far a cosine, or the log of a ratio, may be from 0 for a regularity to count
MOST_HEIGHTS = 2


def upright_mirrors(sketch: NormalisedDrawing, piece: Body) -> list[tuple[Ints, Floats]]:
    """Each one's images of the piece's own vertices, and its chords' unit direction on the page, truest first."""
    page, errors = sketch.page[piece.vertices], sketch.errors(max(sketch.noise, LEAST_NOISE))[piece.vertices]
    found = []
    for images in piece.mirrors:
        pairs = np.flatnonzero(images > np.arange(len(page)))
        if len(pairs) >= LEAST_PAIRS:
            chords = (page[images] - page)[pairs] / np.hypot(errors, errors[images])[pairs, None]
            (misfit, _), ways = np.linalg.eigh(chords.T @ chords / (len(pairs) - 1))
            if misfit < ASKEW and ASLANT[0] < abs(ways[1, 1]) < ASLANT[1]:
                found.append((misfit, images, ways[:, 1]))
    return [(images, way) for _, images, way in sorted(found, key=lambda each: each[0])]


def mirror_starts(sketch: NormalisedDrawing, piece: Body, images: Ints, way: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Nearness for all of the sketch's vertices, with orthographic settings that have the mirror square to an axis."""
    page, climbs = sketch.page[piece.vertices], -way[1] / np.tan(ELEVATIONS)
    along = page @ way
    depths = np.outer(climbs, along - along[images]) / 2 - np.outer(1 / climbs, along + along[images]) / 2
    merits = _regularity(np.dstack([np.broadcast_to(page, (len(depths), *page.shape)), depths]), piece)
    merits -= np.minimum(((ELEVATIONS - priors.USUAL_ELEVATION) / priors.VIEW_SPREAD) ** 4, priors.ODD_VIEWPOINT)
    peaks = 1 + np.flatnonzero((merits[1:-1] >= merits[:-2]) & (merits[1:-1] > merits[2:]))
    for peak in peaks[np.argsort(-merits[peaks])][:MOST_HEIGHTS]:
        normal, up = unit(np.append(way, climbs[peak])), [0, np.cos(ELEVATIONS[peak]), np.sin(ELEVATIONS[peak])]
        nearness = np.zeros(len(sketch.page))
        nearness[piece.vertices] = depths[peak] - depths[peak].mean()
        yield nearness, facing(np.column_stack([normal, np.cross(up, normal), up]))


def _regularity(shapes: Floats, piece: Body) -> Floats:
    """For each of (s, n, 3) shapes, about how many corners of its faces are square or have equal sides."""
    corners = piece.vertices.searchsorted(piece.corners)
    first, second = (shapes[:, corners[:, k + 1]] - shapes[:, corners[:, k]] for k in (0, 2))
    cosines, ratios = np.vecdot(unit(first), unit(second)), np.log((norms(first) + 1e-9) / (norms(second) + 1e-9))
    return (np.exp(-((cosines / SHARPNESS) ** 2)) + 0.5 * np.exp(-((ratios / SHARPNESS) ** 2))).sum(axis=1)
