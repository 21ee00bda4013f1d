from collections import Counter

import numpy as np
import pytest

from sketchapp.roofs.simulator.blocks import Block, house_of
from sketchapp.roofs.simulator.houses import random_house


def block(centre, angle, size, eaves, pitches):
    return Block(np.array(centre, float), angle, size, eaves, pitches, overhang=0.4)


BODY = block((0, 0), 0, (14, 8), 5, (0.5, 0, 0.5, 0))


@pytest.mark.parametrize(
    ("blocks", "vertices", "edges"),
    [
        ([BODY], 6, {"eave": 2, "ridge": 1, "rake": 4}),
        ([block((0, 0), 1, (14, 8), 3, (0.5,) * 4)], 6, {"eave": 4, "ridge": 1, "hip": 4}),
        (
            [BODY, block((0, -4), 0, (4, 8), 5, (0, 0.5, 0, 0.5))],
            12,
            {"eave": 5, "ridge": 2, "rake": 6, "valley": 2},
        ),
        (
            [BODY, block((0, -4), 0, (4, 4), 2.5, (0.3, 0, 0, 0))],
            10,
            {"eave": 3, "ridge": 1, "rake": 6, "flashing": 1},
        ),
    ],
    ids=["gable", "hip", "T", "lean-to"],
)
def test_blocks_make_the_roofs_that_builders_name(blocks, vertices, edges):
    house = house_of(blocks)
    assert (len(house.roof.vertices), Counter(house.edge_names)) == (vertices, edges)


def test_a_wing_meets_the_slope_at_its_ridge_height():
    house = house_of([BODY, block((0, -4), 0, (4, 8), 5, (0, 0.5, 0, 0.5))])
    joint = np.linalg.norm(house.roof.vertices - [0, -2, 6], axis=1)
    assert joint.min() < 1e-4
    assert house.corner_names[joint.argmin()] == "apex"


def test_random_houses_are_varied_and_closed():
    random = np.random.default_rng(0)
    houses = [random_house(random) for _ in range(30)]
    counts = [len(house.roof.vertices) for house in houses]
    assert 10 <= min(counts) < 15 < 30 < max(counts) <= 50
    assert {name for house in houses for name in house.edge_names} == {
        *("eave", "rake", "ridge", "hip", "valley", "flashing", "step_flashing")
    }
    assert all(np.bincount(house.roof.edges.ravel()).min() >= 2 for house in houses)
