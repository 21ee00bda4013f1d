"""What structure from motion would find: many points on walls, few on roofs, and some that are nowhere."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sketchapp.geometry.arrays import Ints
from sketchapp.roofs.scene import Cloud
from sketchapp.roofs.simulator.defects import Defects
from sketchapp.roofs.simulator.render import Shot
from sketchapp.roofs.simulator.site import CLASS

# Features for each pixel, relative to a wall's.
_TRIM, _GROUND, _FOLIAGE, _NEIGHBOUR = 2.0, 0.08, 0.25, 0.3
_MATCHED = 0.45  # the chance that another view, with the point in plain sight, has it in its track
_POOL = 60_000  # pixels of each view, from which its features are drawn


def cloud_of(random: Generator, shots: Sequence[Shot], count: int, defects: Defects) -> tuple[Cloud, list[Ints]]:
    """Returns a cloud of what the views see, and the points that each observes."""
    density = np.ones(len(CLASS))
    density[[CLASS["unclassified"], CLASS["roof"], CLASS["soffit"]]] = _GROUND, defects.roof_density, 0.3
    density[[CLASS["fascia"], CLASS["window"], CLASS["door"]]] = _TRIM
    paints = random.uniform(70, 220, (len(CLASS), 1)) + random.normal(0, 14, (len(CLASS), 3))
    paints[[CLASS["unclassified"], CLASS["roof"]]] = (104, 124, 72), random.uniform(60, 120) + np.array([8, 0, -4])

    exact, measured, colours = [], [], []
    finders = np.sort(np.arange(count) % len(shots))
    for shot, share in zip(shots, np.bincount(finders, minlength=len(shots)), strict=True):
        pool = random.integers(shot.depth.size, size=_POOL)
        classes, depths, leafy = shot.classes.take(pool), shot.depth.take(pool), shot.foliage.take(pool)
        weights = np.where(leafy, _FOLIAGE, density[classes] * np.where(shot.owners.take(pool) > 1, _NEIGHBOUR, 1))
        weights *= depths < 60
        chosen = random.choice(_POOL, share, p=weights / weights.sum())
        pixels = np.column_stack(np.divmod(pool[chosen], shot.camera.size[0])[::-1]) + random.random((share, 2))
        error = random.normal(0, np.where(random.random(share) < defects.stray_points, 0.15, defects.point_error))
        error += (random.random(share) < defects.far_points) * random.uniform(0.7, 3, share)
        exact.append(shot.camera.lift(pixels, depths[chosen]))
        measured.append(shot.camera.lift(pixels, depths[chosen] * np.exp(error)))
        colours.append(np.where(leafy[chosen, None], (58, 92, 48), paints[classes[chosen]]))

    points = np.vstack(exact)
    observed = [
        np.flatnonzero((finders == number) | (shot.look_at(points)[2] & (random.random(count) < _MATCHED)))
        for number, shot in enumerate(shots)
    ]
    shades = np.clip(np.vstack(colours) + random.normal(0, 10, (count, 1)), 0, 255).astype(np.uint8)
    return Cloud(np.vstack(measured), shades), observed
