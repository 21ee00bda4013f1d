"""Random houses: a gabled, hipped or gambrel body with wings, annexes on other levels, porches and dormers."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.simulator.blocks import Block, House, house_of

FEWEST_VERTICES, MOST_VERTICES = 10, 50
_CLOSEST_CORNERS = 0.3  # metres; nobody builds a sliver of roof
FRONT, RIGHT, BACK, LEFT = range(4)
_PLANS = {"plain": 0.2, "L": 0.25, "T": 0.25, "cross": 0.15, "U": 0.15}


def random_house(random: Generator, gambrel: bool = False) -> House:
    while True:
        house = house_of(_blocks(random, gambrel))
        corners = house.roof.vertices
        if FEWEST_VERTICES <= len(corners) <= MOST_VERTICES and pdist(corners).min() > _CLOSEST_CORNERS:
            return house


def random_body(random: Generator, centre: Floats, angle: float) -> Block:
    depth, pitch = random.uniform(7, 11), random.choice([4, 5, 6, 7, 8, 9, 10, 12]) / 12
    eaves = random.uniform(2.7, 3.5) if random.random() < 0.55 else random.uniform(5.3, 6.3)
    hip = pitch * (random.random() < 0.4)
    size = depth + random.uniform(2, 10), depth
    return Block(centre, angle, size, eaves, (pitch, hip, pitch, hip), random.uniform(0.2, 0.55))


def random_chimney(random: Generator, body: Block) -> Block:
    centre = body.centre + random.uniform(-1, 1, 2) * body.size * (0.4, 0.2) @ body.turn
    size = random.uniform(0.6, 1.3), random.uniform(0.5, 0.8)
    return Block(centre, body.angle, size, float(body.top(body.centre)) + random.uniform(0.4, 1), (0, 0, 0, 0), 0)


def _blocks(random: Generator, gambrel: bool) -> list[Block]:
    body = random_body(random, random.normal(0, 2, 2), random.uniform(0, 2 * np.pi))
    blocks = [body, *_wings(random, body)]
    if gambrel:
        steep, knee = random.uniform(1.4, 2), (body.size[1] * random.uniform(0.16, 0.22), random.uniform(0.45, 0.6))
        blocks[0] = replace(body, pitches=(steep, 0, steep, 0), knee=knee)
    for side in RIGHT, LEFT:
        if random.random() < 0.3:
            blocks.append(_annex(random, body, side))
    for side in FRONT, BACK:
        if random.random() < 0.25:
            blocks.append(_porch(random, body, side))
    if not gambrel and body.pitches[FRONT] > 0.55 and random.random() < 0.35:
        blocks += _dormers(random, body, int(random.choice([FRONT, BACK])))
    return blocks


def attached(
    body: Block, side: int, along: float, width: float, inside: float, outside: float, skew: float = 0.0
) -> tuple[Floats, float, tuple[float, float]]:
    """Returns the centre, angle and size of a block whose front faces out from a side, and whose back is buried."""
    outward = body.outward(side)
    centre = body.centre + outward * (body.reach(side) + (outside - inside) / 2) + along * body.outward((side + 1) % 4)
    return centre, body.angle + side * np.pi / 2 + skew, (width, inside + outside)


def _wings(random: Generator, body: Block) -> list[Block]:
    length, depth = body.size
    plan = str(random.choice(list(_PLANS), p=list(_PLANS.values())))
    width = random.uniform(3.5, min(depth - 0.8, length / 2 - 0.6 if plan == "U" else length - 3))
    flush, anywhere = (length - width) / 2, random.uniform(-1, 1) * ((length - width) / 2 - 1)
    places = {
        "plain": [],
        "L": [(FRONT, flush * random.choice([-1, 1]))],
        "T": [(FRONT, anywhere)],
        "cross": [(FRONT, anywhere), (BACK, -anywhere if random.random() < 0.5 else anywhere)],
        "U": [(FRONT, flush), (FRONT, -flush)],
    }[plan]
    hipped = body.pitches[RIGHT] > 0
    pitch = body.pitches[FRONT] * (1 if hipped or random.random() < 0.7 else random.uniform(0.8, depth / width - 0.1))
    pitches = (pitch * (hipped and random.random() < 0.75), pitch, 0, pitch)
    return [
        Block(*attached(body, side, along, width, depth / 2, random.uniform(1, 6)), body.eaves, pitches, body.overhang)
        for side, along in places
    ]


def _annex(random: Generator, body: Block, side: int) -> Block:
    """Returns a garage or extension against an end wall, lower than the body, and now and then at an angle to it."""
    width = random.uniform(4, body.size[1] - 1.6)
    skew = random.uniform(-0.6, 0.6) * (random.random() < 0.12)
    along = random.uniform(-1, 1) * ((body.size[1] - width) / 2 - 0.7)
    place = attached(body, side, along, width, 1 + 4 * abs(skew), random.uniform(3, 7), skew)
    pitch = body.pitches[FRONT] if random.random() < 0.6 else random.uniform(0.3, 0.6)
    eaves = min(random.uniform(2.4, 3.1), body.eaves - 0.45)
    return Block(*place, eaves, (pitch * (random.random() < 0.3), pitch, 0, pitch), body.overhang)


def _porch(random: Generator, body: Block, side: int) -> Block:
    """Returns a lean-to, a flat roof or a small gable."""
    width = random.uniform(2.5, 0.6 * body.size[0])
    along = random.uniform(-1, 1) * ((body.size[0] - width) / 2 - 1)
    place = attached(body, side, along, width, 0.9, random.uniform(1.3, 3))
    if body.eaves < 4:
        return Block(*place, body.eaves - 0.7, (0.1 * (random.random() < 0.6), 0, 0, 0), 0.15)
    pitch = random.uniform(0.2, 0.45)
    pitches = [(pitch, 0, 0, 0), (0, pitch, 0, pitch), (pitch, pitch, 0, pitch)][random.integers(3)]
    return Block(*place, random.uniform(2.4, 3), pitches, 0.15)


def _dormers(random: Generator, body: Block, side: int) -> list[Block]:
    length, depth = body.size
    count, width, setback = random.integers(1, 4), random.uniform(1.4, 2.2), random.uniform(0.6, 1.2)
    room = length - (depth if body.pitches[RIGHT] else 1)
    eaves = body.eaves + body.pitches[side] * setback + random.uniform(0.7, 1.1)
    pitch = random.uniform(0.5, 0.9)
    if room < count * (width + 0.8) or eaves + pitch * width / 2 > body.top(body.centre) - 0.25:
        return []
    return [
        Block(*attached(body, side, along, width, depth / 2, -setback), eaves, (0, pitch, 0, pitch), 0)
        for along in ((np.arange(count) + 0.5) / count - 0.5) * room
    ]
