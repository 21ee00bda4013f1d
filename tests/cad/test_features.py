from dataclasses import replace
from math import pi

import numpy as np
import pytest
from pytest import approx

from sketchapp import Boss, Hole, Hollow, Part, Solid
from sketchapp.cad import references
from sketchapp.geometry.design import Design
from sketchapp.geometry.placement import mirrored
from tests.known_solids import ELL, box, extruded, prism, pyramid, rectangle

TOP, BOTTOM, FRONT = (4, 5, 6, 7), (0, 1, 2), (0, 1, 5)
BLOCK, SHELL = 60 * 40 * 25, 60 * 40 * 25 - 56 * 36 * 23


def solid_of(*items, known=None, scale=1.0):
    known = known or box(60, 40, 25)
    return Solid(known.seen(), known.edges, known.faces, design=Design(items), scale=scale)


@pytest.mark.parametrize(
    ("items", "volume"),
    [
        ([Hole(TOP, 10)], BLOCK - 25 * pi * 25),
        ([Hole(TOP, "1 cm", 4)], BLOCK - 25 * pi * 4),
        ([Boss(FRONT, 10, 4)], BLOCK + 25 * pi * 4),
        ([Hole(TOP, 4, 6), Boss(TOP, 10, 4)], BLOCK + 25 * pi * 4 - 4 * pi * 6),
        ([Hole(TOP, 10, 4), Hole(TOP, 4)], BLOCK - 25 * pi * 4 - 4 * pi * 21),  # a counterbore, in either order
        ([Hole(TOP, 4), Hole(TOP, 10, 4)], BLOCK - 25 * pi * 4 - 4 * pi * 21),
        ([Hollow(TOP, 2)], SHELL),
        ([Hole(FRONT, 4), Hollow(TOP, 2)], SHELL - 4 * pi * 2),  # one wall, and not the one behind it
        ([Hollow(TOP, 2), Boss(BOTTOM, 6, 5, inside=True), Hole(BOTTOM, 2, 4, inside=True)], SHELL + 45 * pi - 4 * pi),
    ],
)
def test_volumes(items, volume):
    for solid in (solid_of(*items), mirrored(solid_of(*items))):
        part = Part.of(solid)
        assert part.volume == approx(volume)
        assert part.mesh.volume == approx(volume, rel=3e-4)


def test_a_hole_ends_in_an_earlier_bore():
    bored = BLOCK - 100 * pi * 25
    assert Part.of(solid_of(Hole(TOP, 20), Hole(FRONT, 2))).volume == approx(bored - pi * 10, abs=0.1)


def test_one_impossible_hole_costs_none_of_the_others():
    holes = [Hole(TOP, 2, offsets={(4, 5): 2, (4, 7): 5 + 6 * k}) for k in range(7)]
    holes[3] = Hole(TOP, 4, offsets=holes[3].offsets)  # it touches the front
    part = Part.as_far_as_possible(solid_of(*holes))
    assert list(part.unmet) == [holes[3]]
    assert part.volume == approx(BLOCK - 6 * pi * 25)


def test_a_bent_solid_is_hollowed_with_sharp_corners():
    part = Part.of(solid_of(Hollow((6, 7, 8), 2), known=prism(ELL), scale=20))
    assert part.volume == approx(20 * (60 * 16 + 22 * 26) - 18 * (56 * 12 + 18 * 26))


def test_a_tread_at_the_foot_of_a_riser_can_be_the_open_face():
    part = Part.of(solid_of(Hollow((2, 3, 9), 2), known=extruded(ELL, 1), scale=20))
    assert part.volume == approx(20 * (60 * 16 + 22 * 26) - 16 * (56 * 14 + 18 * 24))


def test_a_leg_too_thin_for_two_walls_stays_solid():
    known = extruded([[0, 0], [60, 0], [60, 16], [3, 16], [3, 40], [0, 40]], 20)
    assert Part.of(solid_of(Hollow((0, 1, 7), 2), known=known)).volume == approx(20 * (960 + 72) - 56 * 16 * 14)


def test_the_apex_of_an_oblong_pyramid_becomes_a_ridge_inside():
    part = Part.of(solid_of(Hollow((0, 1, 2), 2), known=pyramid(rectangle(0, 0, 60, 16), [30, 8, 40])))
    width, depth = 60 - 4 * 50 / 40, 16 - 4 * np.hypot(8, 40) / 40  # of the opening
    height, ridge = depth / 2 * 40 / 8, width - depth * 30 / 8
    assert part.volume == approx(60 * 16 * 40 / 3 - depth * height * (2 * width + ridge) / 6)


def test_a_boss_under_the_base_is_what_it_stands_on():
    assert Part.of(solid_of(Boss(BOTTOM, 10, 4))).mesh.vertices[:, 2].min() == approx(0)


def test_a_hole_keeps_its_typed_distances_and_otherwise_follows_its_face():
    before, after = solid_of().placed(), solid_of(known=box(120, 80, 25)).placed()
    hole = Hole(TOP, 3, around=references.around(before, 1, TOP, np.array([15, 10, 25])))
    assert references.centre_of(hole, after) == approx([30, 20, 25])
    assert references.centre_of(hole.renamed({5: 5, 6: 6, 7: 7}), after) == approx([30, 20, 25])
    assert references.centre_of(Hole(TOP, 3, offsets={(6, 5): 7}, around=hole.around), after) == approx([113, 20, 25])


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ([Hollow(TOP, 20)], "run into each other"),
        ([Hollow(TOP, 23)], "run into each other"),
        ([Hollow(TOP, 90)], "run into each other"),
        ([Hole(TOP, 45)], "to pieces"),
        ([Hole(TOP, 3, offsets={(4, 5): 41})], "off its face"),
        ([Hole(TOP, 3, offsets={(4, 5): 10, (6, 7): 10})], "conflict"),
        ([Hole((0, 1, 6), 3)], "one face"),
        ([Hollow(TOP, 2), Boss(TOP, 5, 5)], "no wall"),
        ([Hollow(TOP, 2), Hole(TOP, 5)], "no wall"),
    ],
)
def test_what_cannot_be_made_is_named(items, cause):
    with pytest.raises(ValueError, match=cause):
        Part.of(solid_of(*items))


def test_a_pocket_gets_walls_too():
    pocket = prism(rectangle(20, 10, 40, 30), 15, 25)
    pocket.faces = [[loop[::-1]] for (loop,) in pocket.faces]
    known = box(60, 40, 25).holding(pocket, {1: 1})
    assert Part.of(solid_of(Hollow(BOTTOM, 2), known=known)).volume == approx(SHELL + 24 * 24 * 10 - 20 * 20 * 10)


def test_a_warped_solid_is_not_passed_off_as_flat():
    solid = solid_of()
    solid = replace(solid, vertices=solid.vertices + 0.5 * np.eye(8, 3))
    assert Part.of(solid).mesh.closed
    with pytest.raises(ValueError, match="not quite flat"):
        _ = Part.of(solid).shape
