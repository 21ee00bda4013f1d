"""Fully drawn wireframes from a freehand or a rough hand."""

import numpy as np
import pytest

from sketchapp.geometry.drawing import Drawing
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import dashed, outlines


def swayed(part, seed, sway=0.08):
    """Each line is turned and stretched at random, and the corners go where they best suit all their lines."""
    drawing = dashed(part, part.seen())
    points, pick = drawing.vertices @ [1, 1j], np.eye(len(drawing.vertices))
    runs = pick[drawing.edges[:, 1]] - pick[drawing.edges[:, 0]]
    lines = runs @ points
    changes = lines * np.expm1(sway * np.random.default_rng(seed).normal(size=(len(lines), 2)) @ [1, 1j])
    moved = points + np.linalg.lstsq(runs / np.abs(lines)[:, None], changes / np.abs(lines))[0]
    return Drawing.checked(np.column_stack([moved.real, moved.imag]), drawing.edges, drawing.hidden)


def is_all_square(solid):
    ways = np.diff(solid.vertices[solid.edges], axis=1)[:, 0]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    cosines = np.abs(ways @ ways.T)
    return bool(np.minimum(cosines, 1 - cosines).max() < 1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_rough_boss_stands_square_on_its_block(seed):
    solid = solve(swayed(known.with_boss(), seed))
    assert outlines(solid.faces) == outlines(known.with_boss().faces)
    assert is_all_square(solid)


@pytest.mark.parametrize("seed", range(4))
def test_crowded_pockets_are_never_buried_as_blocks(seed):
    part = known.box(3, 3, 3)
    for left, front, floor in [(0.2, 0.2, 0.4), (1.25, 0.3, 1.1), (0.3, 1.25, 0.1), (1.3, 1.3, 2.0)]:
        part = part.holding(known.prism(known.rectangle(left, front, left + 1, front + 0.9), floor, 3), {1: 1})
    solid = solve(part.drawn(wobble=0.007, seed=seed))
    corners = {vertex for face in solid.faces for loop in face for vertex in loop}
    assert corners == set(range(len(part.vertices)))


@pytest.mark.parametrize("seed", range(4, 8))
def test_a_cabinet_drawing_is_not_a_needle_seen_end_on(seed):
    part = known.box(2, 1.5, 3)
    page = part.vertices @ [[1, 0], [0.35, 0.35], [0, 1]] + np.random.default_rng(seed).normal(0, 0.009, (8, 2))
    assert "oblique" in solve(Drawing.checked(page, part.edges)).camera.name


@pytest.mark.parametrize("azimuth", [25, 40, 55])
def test_a_frustum_in_perspective_keeps_its_symmetry(azimuth):
    part = known.loft(
        known.level(known.rectangle(-2, -1.5, 2, 1.5), -1.5), known.level(known.rectangle(-1, -0.75, 1, 0.75), 1.5)
    )
    seen = part.seen(azimuth, 32)
    seen /= 1 - seen[:, 2:] / 16
    seen[:, :2] += np.random.default_rng(azimuth).normal(0, 0.01, (8, 2))
    assert known.shape_error(solve(dashed(part, seen)), part) < 0.015


def test_a_thin_door_seen_nearly_edge_on_is_not_called_exact():
    door = known.box(0.12, 2, 3)
    solid = solve(door.drawn(azimuth=12, elevation=40, wobble=0.002))
    assert solid.status == "underdetermined"
    assert "proportions" in solid.problems[0].message
    assert solve(door.drawn(azimuth=12, elevation=40)).status == "exact"


@pytest.mark.parametrize("seed", range(4))
def test_a_wall_thinner_than_the_hands_error_stays_a_wall(seed):
    part = known.box().holding(known.prism(known.polygon(3, 0.5, (2.49, 1)), 0.4, 1.3), {1: 1})
    drawing = dashed(part, part.seen())
    shaken = drawing.vertices + np.random.default_rng(seed).normal(0, 0.012, drawing.vertices.shape)
    solid = solve(Drawing.checked(shaken, drawing.edges, drawing.hidden))
    assert solid.status.solved
    assert outlines(solid.faces) == outlines(part.faces)
