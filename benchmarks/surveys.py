"""The simulated scans on which the scan predictor's constants are chosen."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from numpy.random import Generator

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.facets import Facet
from sketchapp.roofs.scene import PointClass
from sketchapp.roofs.simulator.airborne import Flight, scan_of
from sketchapp.roofs.simulator.houses import random_house
from sketchapp.roofs.simulator.town import block_of_flats, cluttered, terraced_house
from sketchapp.roofs.wireframe import Wireframe

DELFT = "Pand.0503"  # how the ids of that city's buildings begin


class Sample(NamedTuple):
    family: str
    survey: Flight
    points: Floats  # those classed as the building; half of the time also cut to its outline
    with_ground: Floats  # all that is within 4 m of it
    truth: Wireframe


def samples(seed: int, count: int, solids: Path | None) -> Iterator[Sample]:
    """Yields the families in turn. `solids` has a real building on each line, with its `vertices` and `faces`."""
    shapes = [json.loads(line) for line in solids.read_text().splitlines() if DELFT not in line] if solids else []
    families = ["house", "terrace", "flats", "real shape"][: 4 if shapes else 3]
    for number in range(count):
        random, family = np.random.default_rng([seed, number]), families[number % len(families)]
        if family == "house":
            house = random_house(random, gambrel=random.random() < 0.15)
            facets, overhang = [facet for facet in house.facets if facet.region.area], house.blocks[0].overhang
        elif family == "real shape":
            facets, overhang = _roof_of(random, shapes[number // len(families) % len(shapes)]), 0.0
        else:
            facets = (terraced_house if family == "terrace" else block_of_flats)(random)
            overhang = random.choice([0, 0.3])
        survey = Flight.random(random)
        cloud, (truth,) = scan_of(random, [cluttered(random, facets, overhang)], survey)
        outline = shapely.union_all([facet.region.buffer(0.01, join_style="mitre") for facet in facets])
        own, near = (shapely.contains_xy(outline.buffer(reach), *cloud.points[:, :2].T) for reach in (0, 4))
        own = (own | (random.random() < 0.5)) & (cloud.classes == PointClass.BUILDING)
        yield Sample(family, survey, cloud.points[own], cloud.points[near], truth)


def _roof_of(random: Generator, solid: dict) -> list[Facet]:
    """Returns the faces of a solid that look up, turned at random and scaled to a diagonal of 16 to 32 m."""
    vertices = np.array(solid["vertices"]) * random.uniform(16, 32)
    turned = vertices[:, :2] @ (1, 1j) * np.exp(1j * random.uniform(0, 2 * np.pi))
    plan, levels = np.column_stack([turned.real, turned.imag]), vertices[:, 2] - vertices[:, 2].min()
    facets = []
    for outer, *holes in solid["faces"]:
        region = shapely.make_valid(shapely.Polygon(plan[outer], [plan[hole] for hole in holes]))
        plane = np.linalg.lstsq(np.column_stack([plan[outer], np.ones(len(outer))]), levels[outer])[0]
        if region.area > 0.05 and np.hypot(*plane[:2]) < 6 and levels[outer].max() > 0.5:
            facets.append(Facet(plane, region))
    return facets
