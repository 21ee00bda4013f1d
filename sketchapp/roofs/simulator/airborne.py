"""Simulated airborne laser scans of buildings, with ground and trees. Metres, with +Z up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator

from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.segments import cross
from sketchapp.roofs.facets import Facet, heights, wireframe_of
from sketchapp.roofs.scene import Cloud, PointClass
from sketchapp.roofs.wireframe import Wireframe

PLOT = 40.0  # the side of the square on which each building stands
_HIGH_VEGETATION = 5


@dataclass(frozen=True, eq=False)
class Building:
    facets: Sequence[Facet]  # its true roof
    overhang: float = 0.0
    fixtures: Sequence[Facet] = ()  # the tops of chimneys, parapets and the like, which are no part of the truth
    glass: Sequence[shapely.Geometry] = ()  # skylights and puddles, from which few pulses return


@dataclass(frozen=True)
class Flight:
    density: float = 10  # points to the square metre, from all strips together
    noise: float = 0.03  # the standard deviation of a point's height
    drift: float = 0.03  # and of its place in plan
    strips: int = 1
    misfit: float = 0.0  # the standard deviation of a whole strip's place in plan; half of it in height
    slant: float = 0.0  # the tangent of the widest angle from the vertical
    stretch: float | None = None  # the gap between scan lines over that along them; None scatters pulses at random
    beam: float = 0.0  # the radius within which a pulse finds the edge of a roof
    sag: float = 0.0  # how far a roof lies from its planes

    @staticmethod
    def random(random: Generator) -> Flight:
        """Returns a survey from the range that national and city programmes fly."""
        return Flight(
            density=float(np.exp(random.uniform(np.log(6), np.log(45)))),
            noise=random.uniform(0.01, 0.05),
            drift=random.uniform(0.01, 0.06),
            strips=int(random.integers(1, 4)),
            misfit=random.uniform(0, 0.06),
            slant=random.uniform(0.1, 0.55),
            stretch=float(np.exp(random.uniform(0, 1.2))) if random.random() < 0.85 else None,
            beam=random.uniform(0, 0.1),
            sag=random.uniform(0, 0.04),
        )


class Tile(NamedTuple):
    cloud: Cloud  # with its true classes
    roofs: list[Wireframe]


def scan_of(random: Generator, buildings: Sequence[Building], survey: Flight) -> Tile:
    """Scans plots that fill a square, row by row, on rolling ground."""
    points, classes, roofs, columns = [], [], [], int(np.ceil(np.sqrt(len(buildings))))
    for number, building in enumerate(buildings):
        centre = PLOT * np.array(divmod(number, columns))
        place = np.append(centre, _terrain(centre))
        trees = random.uniform((-PLOT / 2, -PLOT / 2, 6, 2), (PLOT / 2, PLOT / 2, 12, 4), (5, 4))
        ripples = random.normal(0, 0.6, (3, 2)), random.uniform(0, 2 * np.pi, 3)
        for _ in range(survey.strips):
            plan = _pulses(random, survey)
            feet = np.column_stack([plan, _terrain(plan + centre) - place[2]])
            echoes, kinds = _echoes(random, feet, building, trees, survey)
            sag = np.sin(echoes[:, :2] @ ripples[0].T + ripples[1]).sum(axis=1) * survey.sag / np.sqrt(1.5)
            echoes[:, 2] += sag * (kinds == PointClass.BUILDING)
            shift = random.normal(0, survey.misfit, 3) * (1, 1, 0.5)
            points.append(random.normal(echoes, (survey.drift, survey.drift, survey.noise)) + shift + place)
            classes.append(kinds)
        roof = wireframe_of(building.facets, weld=0.05)[0]
        roofs.append(roof.moved(roof.vertices + place))
    return Tile(Cloud(np.concatenate(points), None, np.concatenate(classes)), roofs)


def _pulses(random: Generator, survey: Flight) -> Floats:
    """Returns the (n, 2) places on a plot at which one strip's pulses are aimed."""
    density = survey.density / survey.strips
    if survey.stretch is None:
        return random.uniform(-PLOT / 2, PLOT / 2, (round(density * PLOT**2), 2))
    step = (density * survey.stretch) ** -0.5
    along, lines = np.arange(-PLOT, PLOT, step), np.arange(-PLOT, PLOT, step * survey.stretch)[:, None]
    lines = random.normal(lines, 0.1 * step * survey.stretch)
    places = (along + random.uniform(0, step, lines.shape) + 1j * lines) * np.exp(1j * random.uniform(0, np.pi))
    plan = np.column_stack([places.real.ravel(), places.imag.ravel()])
    return plan[(np.abs(plan) < PLOT / 2).all(axis=1)]


def _echoes(
    random: Generator, feet: Floats, building: Building, trees: Floats, survey: Flight
) -> tuple[Floats, np.ndarray]:
    """Casts a ray up from each of the (n, 3) feet, and returns its highest hit and the class of that."""
    heading = random.uniform(0, 2 * np.pi)
    ray = np.append(random.uniform(0.2, 1) * survey.slant * np.array([np.cos(heading), np.sin(heading)]), 1)
    rises = np.zeros(len(feet))
    for facet in *building.facets, *building.fixtures:
        rise = (heights(facet.plane, feet) - feet[:, 2]) / (1 - facet.plane[:2] @ ray[:2])
        hit = shapely.contains_xy(facet.region.buffer(survey.beam), *(feet + rise[:, None] * ray)[:, :2].T)
        rises[hit] = np.maximum(rises, rise)[hit]
    for plane, start, end in _walls(building):
        if facing := cross(ray[:2], end - start):
            offsets = start - feet[:, :2]
            rise, share = cross(offsets, end - start) / facing, cross(offsets, ray[:2]) / facing
            hit = np.flatnonzero((share >= 0) & (share <= 1) & (rise > rises))
            hit = hit[feet[hit, 2] + rise[hit] < heights(plane, start + share[hit, None] * (end - start))]
            rises[hit] = rise[hit]

    echoes = feet + rises[:, None] * ray
    kinds = np.where(rises > 0, PointClass.BUILDING, PointClass.GROUND).astype(np.uint8)
    for *trunk, height, radius in trees:
        plan = feet[:, :2] + height * ray[:2]
        thickness = np.sqrt(np.maximum(radius**2 - ((plan - trunk) ** 2).sum(axis=1), 0))
        leaves = height + thickness - random.exponential(0.8, len(plan))  # A pulse goes some way in, or through.
        hit = (thickness > 0) & (leaves > echoes[:, 2]) & (random.random(len(plan)) < 0.6)
        echoes[hit], kinds[hit] = np.column_stack([plan, leaves])[hit], _HIGH_VEGETATION
    lost = shapely.contains_xy(shapely.union_all(building.glass), *echoes[:, :2].T) & (random.random(len(feet)) < 0.85)
    return echoes[~lost], kinds[~lost]


def _walls(building: Building) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yields the plane on top of each wall, and the wall's two ends in plan."""
    outline = shapely.union_all([facet.region.buffer(0.01, join_style="mitre") for facet in building.facets])
    footprint = outline.buffer(-building.overhang - 0.01, join_style="mitre")
    footprint = shapely.make_valid(footprint, method="structure", keep_collapsed=False)  # mitres may cross at a sliver
    for facet in *building.facets, *building.fixtures:
        for ring in shapely.get_rings(shapely.get_parts(facet.region & footprint)):
            yield from ((facet.plane, start, end) for start, end in pairwise(shapely.get_coordinates(ring)))


def _terrain(plan: Floats) -> Floats:
    return 1.5 * np.sin(plan[..., 0] / 60) + np.cos(plan[..., 1] / 45)
