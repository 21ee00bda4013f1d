from dataclasses import replace
from math import pi

import numpy as np
import pytest
from pytest import approx

from sketchapp import (
    Between,
    Boss,
    Chamfer,
    Circle,
    Cut,
    Fillet,
    Grid,
    Hole,
    Hollow,
    Made,
    Mirror,
    Pad,
    Part,
    Polygon,
    Rectangle,
    Revolve,
    Rib,
    Ring,
    Row,
    Slot,
    Split,
)
from sketchapp.cad import kernel, rebuild
from sketchapp.cad.hollow import hollowed
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import Datums, DrawnBody
from sketchapp.cad.sites import site_of
from tests.cad.blocks import BLOCK, BOTTOM, FRONT, SHELL, TOP, UPRIGHTS, solid_of
from tests.known_solids import ELL, box, extruded, prism, pyramid, rectangle

CORNER = 1 - pi / 4  # of a fillet's radius squared
BRACKET = extruded([[0, 0], [60, 0], [60, 4], [4, 4], [4, 40], [0, 40]], 30)
NOOK, ANGLE = (3, 9), 30 * 4 * 96  # its inside edge, and its volume
POST = Boss(BOTTOM, 6, 5, {(0, 1): 8, (0, 3): 8}, inside=True, name="post")
PIN = Hole(TOP, 4, offsets={(4, 5): 10, (4, 7): 20}, name="pin")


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
        ([Hole(TOP, "M3", countersink=7.4)], BLOCK - 1.7**2 * pi * 25 - pi * 2**2 * (1.7 + 2 / 3)),
        ([Hole(TOP, "m4 tap", counterbore="M4")], BLOCK - pi * (1.65**2 * 20.6 + 16 * 4.4)),
        ([Fillet([(0, 4), (1, 5)], 5)], BLOCK - 2 * 25 * CORNER * 25),
        ([Chamfer([(0, 1)], 2)], BLOCK - 2 * 60),
        ([Chamfer([], 2, [TOP])], BLOCK - 2 * 200 + 4 * 8 / 3),
        ([Cut(TOP, Rectangle(20, 10))], BLOCK - 200 * 25),
        ([Cut(TOP, Rectangle(70, 10), 5)], BLOCK - 600 * 5),
        ([Cut((5, 6, 7), Rectangle(70, 10), 5)], BLOCK - 400 * 5),  # a width runs from the first corner to the second
        ([Cut(TOP, Slot(20, 6, 90), 5)], BLOCK - 5 * (14 * 6 + 9 * pi)),
        ([Cut(TOP, Polygon([(-5, 0), (5, 0)], [1, 0]), 2)], BLOCK - 25 * pi),
        ([Pad(TOP, Polygon([(-40, 0), (40, 0), (40, 30), (-40, 30)], trimmed=True), 2)], BLOCK + 60 * 20 * 2),
        ([Pad(TOP, Circle(10), 4), Hole(TOP, 4)], BLOCK + 100 * pi - 4 * pi * 29),
        ([Pad(FRONT, None, 5), Cut(TOP, None, 5)], 60 * 45 * 20),
        ([Pad(TOP, Rectangle(10, 10), 4, name="a"), Cut(Made("a", "end"), Circle(4), 2)], BLOCK + 400 - 8 * pi),
        ([Hole(TOP, 10), Hole(TOP, 4, 6)], BLOCK - 25 * pi * 25),  # one within another changes nothing
        ([Hollow(TOP, 2), Cut(FRONT, Rectangle(20, 10))], SHELL - 200 * 2),  # a port, and not a tunnel
        ([Hollow(TOP, 2), Cut(FRONT, Rectangle(20, 10, offsets={(0, 1): 6}))], SHELL - 200 * 2),  # into the floor
        ([Hollow(TOP, 2), Cut(TOP, Rectangle(10, 10, offsets={(4, 5): 5, (4, 7): 5}), 5)], SHELL - 36 * 5),
        ([Fillet(UPRIGHTS, 5), Hollow(TOP, 2)], SHELL - 4 * CORNER * (25 * 25 - 9 * 23)),
        ([Fillet(UPRIGHTS, 2), Hollow(TOP, 2)], SHELL - 4 * CORNER * 4 * 25),
        ([Fillet(UPRIGHTS, 1), Hollow(TOP, 2)], SHELL - 4 * CORNER * 25),
        ([Pad(FRONT, Circle(3), 8), Hollow(TOP, 2)], SHELL + 18 * pi),
        ([Pad(BOTTOM, Rectangle(20, 10), 5), Hollow(TOP, 2)], SHELL + 1000 - 16 * 6 * 5),
        ([Hollow(TOP, 2), POST, Grid("post", (2, 2), (44, 24))], SHELL + 4 * 45 * pi),
        ([Hollow(TOP, 2), POST, Mirror("post", name="m"), Mirror("m", "height")], SHELL + 4 * 45 * pi),
        ([Hollow(TOP, 2), Cut(FRONT, Circle(6), name="port"), Mirror("port", "depth")], SHELL - 2 * 18 * pi),
        ([PIN, Row("pin", 3, 10)], BLOCK - 3 * 100 * pi),
        ([PIN, Ring("pin", 6)], BLOCK - 6 * 100 * pi),
        ([Hollow(TOP, 2), Split(TOP, 2)], SHELL + 56 * 36 * 2),
        ([Hollow(TOP, 2), Split(TOP, 2, 3, 0.5)], SHELL + 56 * 36 * 2 + 3 * (55 * 35 - 51 * 31)),
        ([Hollow(TOP, 2), Split(TOP, 6, 3, 0.5)], SHELL + 56 * 36 * 6 + 3 * 55 * 35 - 7 * 51 * 31),
        ([Split(TOP, 6)], BLOCK),
        ([Revolve(FRONT, None, (0, 4))], pi * 60**2 * 25),
        (
            [
                Revolve(FRONT, None, (0, 4), name="r"),
                Hole(Made("r", "side", [(4, 5)]), 4, offsets={"width": 50}, name="h"),
                Mirror("h"),
            ],
            pi * 25 * (60**2 - 8),
        ),
        ([Revolve(FRONT, Rectangle(5, 10), 3, 180)], BLOCK + pi * 25 * 10 / 2),
        ([Revolve(FRONT, Rectangle(5, 10), 3, 90, cut=True)], BLOCK - pi * 25 * 10 / 4),
    ],
)
def test_volumes(items, volume):
    for solid in (solid_of(*items), solid_of(*items).mirrored()):
        part = Part.of(solid)
        assert part.volume == approx(volume)
        assert part.mesh.volume == approx(volume, rel=3e-4)


@pytest.mark.parametrize(
    ("items", "added"),
    [
        ([Rib(NOOK, 3, 20)], 600),
        ([Fillet([NOOK], 5)], 30 * 25 * CORNER),
        ([Rib(NOOK, 3, 20), Fillet([NOOK], 5)], 600 + 27 * 25 * CORNER),
        ([Fillet([NOOK], 5), Rib(NOOK, 3, 20)], 600 + 27 * 25 * CORNER),
        ([Rib(NOOK, 3, 20, 10, {(0, 1, 2): 5}, name="rib"), Mirror("rib")], 600),
    ],
)
def test_a_brackets_inside_edge(items, added):
    assert Part.of(solid_of(*items, known=BRACKET)).volume == approx(ANGLE + added)


def test_a_body_whose_rounded_edges_meet_in_a_mitre_is_hollowed():
    outside = Part.of(solid_of(Fillet([], 5, [BOTTOM]))).volume
    inside = Part.of(solid_of(Fillet([], 3, [BOTTOM]), known=box(56, 36, 23))).volume
    assert Part.of(solid_of(Fillet([], 5, [BOTTOM]), Hollow(TOP, 2))).volume == approx(outside - inside)


def test_a_face_that_runs_smoothly_into_a_round_can_be_the_open_one():
    strip = extruded([[0, 0], [60, 0], [60, 10], [10, 10], [10, 40], [0, 40]], 30)
    shape = Part.of(solid_of(Fillet([NOOK], 6), Fillet([(0, 6)], 16), known=strip)).shape
    names = [(Made("Profile A", f"side {k}"),) for k in range(len(kernel.faces(shape)))]  # as if it were drawn so
    underside = np.argmin([kernel.on_surface(face)[0][2] for face in kernel.faces(shape)])
    _, cavity = hollowed(NamedShape(shape, names), Hollow(names[underside][0], 2), names[underside][0], [])
    assert kernel.volume(cavity) == approx(26 * (56 * 6 + 6 * 30 + (8**2 - 14**2) * CORNER + 42 * 2))


def test_an_edge_that_a_feature_made_can_be_rounded():
    foot = Between(Made("peg", "side"), TOP)
    part = Part.of(solid_of(Boss(TOP, 10, 8, name="peg"), Chamfer([foot], 1)))
    assert part.volume == approx(BLOCK + 200 * pi + pi * (5 + 1 / 3))


def test_a_lid_is_a_second_body_that_lies_on_its_back():
    part = Part.of(
        solid_of(
            Fillet(UPRIGHTS, 3), Hollow(TOP, 2), Split(TOP, 2, 3), Hole(Made("Split 1", "seat"), 1, 1, {(0, 1): 1})
        )
    )
    case, lid = part.bodies
    assert (case.size_statement, lid.size_statement) == ("60 × 40 × 23 mm", "60 × 40 × 5 mm")
    assert case.volume + lid.volume == approx(part.volume)
    assert np.ptp(lid.mesh.vertices[lid.mesh.vertices[:, 2] == 0], axis=0)[:2] == approx([60, 40])
    assert part.on_bed[1].vertices[:, 0].min() == approx(65)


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
    datums = Datums(DrawnBody(solid_of(known=box(120, 80, 25)).placed()))
    hole = Hole(TOP, 3, around=[(-15, -10), (45, -10), (45, 30), (-15, 30)])
    for each, centre in [
        (hole, [30, 20, 25]),
        (hole.renamed({5: 5, 6: 6, 7: 7}), [30, 20, 25]),
        (Hole(TOP, 3, offsets={(6, 5): 7}, around=hole.around), [113, 20, 25]),
    ]:
        assert site_of(each, datums).frame.origin == approx(centre)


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
        ([Fillet([(0, 1)], 30)], "the R30 mm fillet: it is too large"),
        ([Fillet([(0, 4), (3, 7)], 21)], "too large"),
        ([Chamfer([(0, 1)], 26)], "too large"),
        ([Hollow(TOP, 2), Fillet(UPRIGHTS, 8)], "too large"),
        ([Fillet([(0, 6)], 3)], "not the ends of an edge"),
        ([Fillet([(0, 1)], 3), Fillet([(0, 1)], 2)], "is gone"),
        ([Cut(TOP, Circle(5, offsets={(4, 5): 50}), 3)], "the Ø5 mm cut: it misses"),
        ([Cut(TOP, Circle(5, offsets={(4, 5): 50}))], "no wall"),
        ([Cut(TOP, Rectangle(60, 40))], "nothing of the part"),
        ([Cut(TOP, Polygon([(0, 0), (5, 5), (5, 0), (0, 5)]))], "crosses"),
        ([Pad(TOP, Circle(5, offsets={(4, 5): 50}), 3)], "no wall"),
        ([Cut(Made("pad", "end"), Circle(5))], "pad has not made"),
        ([Hole(TOP, 4, 5, name="pin"), Row("pin", 3, 20)], "at copy 3, there is no wall"),
        ([Rib((0, 1), 2, 10)], "Cannot make the rib"),
        ([Revolve(FRONT, Circle(40), (0, 1))], "across its axis"),
        ([Split(TOP, 30)], "whole body"),
        ([Split(TOP, 3, 2)], "needs one hollow"),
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


@pytest.mark.parametrize("edges", [UPRIGHTS, [(0, 4), (4, 5), (2, 6), (1, 2)]], ids=["apart", "meeting"])
def test_like_fillets_come_out_the_same_at_once_as_in_turn(edges):
    fillets = [Fillet([edge], 3.125) for edge in edges]
    rebuild._states.clear()
    at_once = Part.of(solid_of(*fillets))
    rebuild._states.clear()
    *_, in_turn = (Part.of(solid_of(*fillets[: count + 1])) for count in range(4))
    assert at_once.volume == approx(in_turn.volume)
    assert set(at_once.build.bodies[0].called) == set(in_turn.build.bodies[0].called)
