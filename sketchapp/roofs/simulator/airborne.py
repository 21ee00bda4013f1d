"""Simulated airborne scans of a street plan of houses, with ground and trees. Metres, with +Z up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.facets import heights
from sketchapp.roofs.scene import Cloud, PointClass
from sketchapp.roofs.simulator.blocks import House
from sketchapp.roofs.wireframe import Wireframe

PLOT = 40.0  # the side of the square on which each house stands
_HIGH_VEGETATION = 5


class Tile(NamedTuple):
    cloud: Cloud  # with its true classes
    roofs: list[Wireframe]


def scan_of(random: Generator, houses: Sequence[House], density: float = 10, noise: float = 0.03) -> Tile:
    """The plots fill a square, row by row, on rolling ground. The density is in points to the square metre."""
    points, classes, roofs, columns = [], [], [], int(np.ceil(np.sqrt(len(houses))))
    for number, house in enumerate(houses):
        centre = PLOT * np.array(divmod(number, columns))
        plan = random.uniform(-PLOT / 2, PLOT / 2, (round(density * PLOT**2), 2))
        floor = _terrain(centre)
        tops, kinds = _terrain(plan + centre) - floor, np.full(len(plan), PointClass.GROUND, np.uint8)
        for facet in house.facets:
            under = shapely.contains_xy(facet.region, *plan.T)
            tops[under], kinds[under] = np.maximum(tops, heights(facet.plane, plan))[under], PointClass.BUILDING
        for trunk in random.uniform(-PLOT / 2, PLOT / 2, (5, 2)):
            radius, height = random.uniform(2, 4), random.uniform(6, 12)
            thickness = np.sqrt(np.maximum(radius**2 - ((plan - trunk) ** 2).sum(axis=1), 0))
            leaves = height + thickness - random.exponential(0.8, len(plan))  # a pulse goes some way in, or through
            hit = (thickness > 0) & (leaves > tops) & (random.random(len(plan)) < 0.6)
            tops[hit], kinds[hit] = leaves[hit], _HIGH_VEGETATION
        points.append(random.normal(np.column_stack([plan, tops]), noise) + np.append(centre, floor))
        classes.append(kinds)
        roofs.append(house.roof.moved(house.roof.vertices + np.append(centre, floor)))
    return Tile(Cloud(np.concatenate(points), None, np.concatenate(classes)), roofs)


def _terrain(plan: Floats) -> Floats:
    return 1.5 * np.sin(plan[..., 0] / 60) + np.cos(plan[..., 1] / 45)
