"""Random buildings for airborne scans: terraced houses, blocks of flats, and the clutter on any roof."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.random import Generator

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.facets import Facet, heights
from sketchapp.roofs.simulator.airborne import Building
from sketchapp.roofs.simulator.blocks import Block, house_of
from sketchapp.roofs.simulator.houses import BACK, FRONT, LEFT, RIGHT, attached

_FLAT = (0, 0, 0, 0)
_UP = np.array([0, 0, 1])


def terraced_house(random: Generator) -> list[Facet]:
    """Returns a narrow house with box dormers, and extensions behind. Those and its party walls may be askew."""
    size, eaves = (random.uniform(4.5, 9), random.uniform(7, 12)), random.uniform(5.5, 10)
    body = _body(random, size, eaves)
    blocks = [body, *_box_dormers(random, body)]
    outside, height, skew = 0.0, eaves, random.uniform(-0.4, 0.4) * (random.random() < 0.3)
    for _ in range(random.integers(3)):
        width = size[0] * (1 if random.random() < 0.3 else random.uniform(0.4, 0.8))
        outside, height = outside + random.uniform(2, 5), max(2.6, height - random.uniform(0.6, 4))
        place = attached(body, BACK, random.choice([-1, 1]) * (size[0] - width) / 2, width, 2, outside, skew)
        pitches = [_FLAT, _FLAT, (0.15, 0, 0, 0), (0, 0.6, 0, 0.6)][random.integers(4)]
        blocks.append(Block(*place, height, pitches, 0))
    plot = np.array([[-1, -2], [1, -2], [1, 4], [-1, 4]]) * np.array(size) / 2
    plot[:, 0] -= np.sign(plot[:, 0]) * random.uniform(0, 1.5, 4) * (random.random(4) < 0.25)
    return _within(house_of(blocks).facets, shapely.Polygon(plot @ body.turn))


def block_of_flats(random: Generator) -> list[Facet]:
    """Returns a long building with wings, bays and lower parts, and stair heads or dormers on top."""
    size, eaves = (random.uniform(14, 28), random.uniform(9, 14)), random.uniform(6, 16)
    body = _body(random, size, eaves)
    blocks = [body, *_box_dormers(random, body)]
    for side in FRONT, RIGHT, BACK, LEFT:
        if random.random() < 0.4:
            length, level = size[side % 2], random.random() < 0.5
            width = random.uniform(3, min(length - 1, 9))
            along = np.clip(random.uniform(-1.5, 1.5), -1, 1) * (length - width) / 2
            pitch = body.pitches[FRONT] * (level and body.knee is None)
            place = attached(body, side, along, width, size[1] / 2, random.uniform(0.8, 5))
            height = eaves if level else random.uniform(3, eaves - 0.5)
            blocks.append(Block(*place, height, (pitch * (random.random() < 0.5), pitch, 0, pitch), 0))
    for along in random.permutation([-0.3, 0, 0.3])[: 0 if any(body.pitches) else random.integers(3)]:
        centre = np.array([along, random.uniform(-0.2, 0.2)]) * size @ body.turn
        head = random.uniform(2, 4), random.uniform(2, 5)
        blocks.append(Block(centre, body.angle, head, eaves + random.uniform(0.8, 3), _FLAT, 0))
    return _within(house_of(blocks).facets, shapely.box(-50, -50, 50, 50))


def cluttered(random: Generator, facets: Sequence[Facet], overhang: float) -> Building:
    """Returns the roof with chimneys, vents, solar panels, skylights and puddles, and some parapets."""
    fixtures, glass = [], []
    for facet in facets:
        is_flat = np.hypot(*facet.plane[:2]) < 0.03
        if is_flat and random.random() < 0.4:
            rim = facet.region - facet.region.buffer(-random.uniform(0.15, 0.35), join_style="mitre")
            fixtures.append(Facet(facet.plane + _UP * random.uniform(0.08, 0.4), rim))
        for _ in range(random.poisson(facet.region.area / 50)):
            top = _patch(random, facet, random.uniform(0.3, 1.2, 2))
            if not top.is_empty:
                height = heights(facet.plane, shapely.get_coordinates(top)).max() + random.uniform(0.3, 1.5)
                fixtures.append(Facet(_UP * height, top))
        for _ in range(random.poisson(facet.region.area / 250)):
            panels = _patch(random, facet, random.uniform(1, 4, 2))
            fixtures.append(Facet(facet.plane + _UP * random.uniform(0.08, 0.2), panels))
        for _ in range(random.poisson(facet.region.area / 80)):
            glass.append(_patch(random, facet, random.uniform(0.7, 3 if is_flat else 1.5, 2)))
    return Building(facets, overhang, fixtures, glass)


def _body(random: Generator, size: tuple[float, float], eaves: float) -> Block:
    pitch, steep = random.uniform(0.25, 1.2), random.uniform(1.7, 2.8)
    knee = random.uniform(0.8, 1.4), random.choice([0.0, random.uniform(0.2, 0.5)])
    roofs = [
        (_FLAT, None),
        (_FLAT, None),
        ((pitch, 0, pitch, 0), None),
        ((pitch, 0, pitch, 0), None),
        ((pitch, pitch, pitch, pitch * (random.random() < 0.7)), None),
        ((pitch / 4, 0, 0, 0), None),
        ((steep, 0, steep, 0), knee),
        ((steep, steep, steep, steep), knee),
    ]
    pitches, bend = roofs[random.integers(len(roofs))]
    return Block(np.zeros(2), random.uniform(0, 2 * np.pi), size, eaves, pitches, 0, bend)


def _box_dormers(random: Generator, body: Block) -> list[Block]:
    length, depth = body.size
    room, dormers = length - (depth if body.pitches[RIGHT] else 0.6), []
    for side in FRONT, BACK:
        width, setback, fall = random.uniform(1.6, 4), random.uniform(0.3, 1.2), random.choice([0, 0.15])
        count = min(int(room // (width + 1)), int(random.integers(4))) if body.pitches[side] > 0.55 else 0
        eaves = body.eaves + body.pitches[side] * setback + random.uniform(1, 1.6)
        if body.knee is None and eaves + fall * depth / 2 < body.top(body.centre) - 0.2:
            for along in ((np.arange(count) + 0.5) / max(count, 1) - 0.5) * room:
                dormers.append(
                    Block(*attached(body, side, along, width, depth / 2, -setback), eaves, (fall, 0, 0, 0), 0)
                )
    return dormers


def _within(facets: Sequence[Facet], plot: shapely.Geometry) -> list[Facet]:
    cut = [Facet(facet.plane, facet.region & plot) for facet in facets]
    return [facet for facet in cut if facet.region.area > 0.05]


def _patch(random: Generator, facet: Facet, size: Floats) -> shapely.Geometry:
    """Returns a rectangle somewhere on the facet, square with it and cut to it."""
    corner, second, _, last = shapely.get_coordinates(facet.region.oriented_envelope)[:4]
    spans = np.array([second - corner, last - corner])
    offsets = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2 / np.linalg.norm(spans, axis=1)
    return shapely.Polygon(corner + (random.random(2) + offsets) @ spans) & facet.region
