import numpy as np
import pytest
from pytest import approx

import sketchapp
from sketchapp import Angle, Base, Distance, Length
from sketchapp.cad import measure
from sketchapp.cad.dimension_solver import Driver
from sketchapp.cad.dimensions import sized
from sketchapp.geometry.design import Design
from tests.known_solids import ELL, box, dashed, extruded, hip_house, polygon, prism, with_pocket

TOP, BOTTOM = (4, 5, 6), (0, 1, 2)


def solved(known, *items):
    drawing = dashed(known, known.seen())
    return sized(sketchapp.reconstruct(drawing.vertices, drawing.edges, drawing.hidden), Design(items))


def size(solid):
    return np.ptp(solid.placed().vertices, axis=0)


def test_one_length_sets_the_scale_and_moves_nothing():
    solid = solved(box(), Length((0, 1), "3 cm"))
    assert size(solid) == approx([30, 20, 13])
    assert solid.vertices == approx(solved(box()).vertices)


def test_typed_lengths_override_a_cubes_equal_edges_and_keep_its_right_angles():
    solid = solved(box(2, 2, 2), Length((0, 1), 60), Length((1, 2), 40), Distance(BOTTOM, TOP, 25))
    assert solid.placed().vertices == approx(box(60, 40, 25).vertices, abs=1e-8)


def test_a_hexagon_stays_regular():
    placed = solved(prism(polygon(6)), Length((0, 1), 10), Length((0, 6), 45)).placed()
    assert placed.volume == approx(45 * 150 * np.sqrt(3))


def test_a_roof_stays_symmetric():
    placed = solved(hip_house(), Length((0, 1), 80), Length((1, 2), 30), Length((8, 9), 60)).placed()
    assert placed.vertices[8:, :2] == approx(np.array([[10, 15], [70, 15]]))


def test_thin_walls_on_a_bracket():
    lengths = {(0, 1): 60, (0, 5): 40, (1, 2): 3, (4, 5): 4, (0, 6): 25}
    placed = solved(extruded(ELL, 2), *(Length(*row) for row in lengths.items())).placed()
    assert placed.volume == approx(25 * (60 * 3 + 37 * 4))


def test_a_pocket_shrinks_with_the_overall_size():
    solid = solved(with_pocket(), Length((1, 2), 40), Length((0, 1), 15))
    assert not solid.unmet
    assert solid.placed().vertices[8:, 0].max() == approx(15 * 1.4 / 3)


@pytest.mark.parametrize("degrees", [60, 91, 135])
def test_an_angle_overrides_a_right_angle_and_keeps_the_rest(degrees):
    placed = solved(box(), Length((0, 1), 30), Angle((0, 1), (1, 2), degrees), Length((1, 2), 20)).placed()
    assert measure.value_of(Angle((1, 0), (1, 2), 1), placed) == approx(degrees)
    assert placed.volume == approx(30 * 20 * np.sin(np.radians(degrees)) * measure.length(placed, (0, 4)))


def test_opposite_edges_may_differ():
    solid = solved(box(), Length((0, 1), 40), Length((2, 3), 30), Length((0, 4), 10))
    assert not solid.unmet
    assert [measure.length(solid.placed(), edge) for edge in ((0, 1), (2, 3), (2, 6))] == approx([40, 30, 10])


def test_a_conflict_names_only_the_culprit_and_keeps_the_others():
    late = Length((0, 4), 20)
    solid = solved(box(), Length((0, 1), 60), Distance(BOTTOM, TOP, 25), late, Length((1, 2), 33))
    assert solid.unmet == {late: "Cannot make the 20 mm length: it conflicts with the 25 mm distance"}
    assert size(solid) == approx([60, 33, 25])
    with pytest.raises(ValueError, match="conflicts"):
        sketchapp.Part.of(solid)


def test_a_pocket_cannot_be_wider_than_its_block():
    solid = solved(with_pocket(), Length((0, 1), 30), Length((8, 9), 50))
    assert list(solid.unmet) == [Length((8, 9), 50)]


def test_reconstruct_refuses_what_cannot_be_met():
    drawing = box().drawn()
    for item, cause in [(Distance(TOP, (0, 1, 5), 9), "not parallel"), (Length((0, 8), 9), "vertex 8"), (3, "not a")]:
        with pytest.raises(ValueError, match=cause):
            sketchapp.reconstruct(drawing.vertices, drawing.edges, design=[item])


def test_it_stands_on_the_chosen_face():
    placed = solved(box(), Length((0, 1), 30), Base((1, 2, 6))).placed()
    assert placed.vertices[[1, 2, 5, 6, 0], 2] == approx([0, 0, 0, 0, 30])


def test_regularities_that_all_but_hold_need_no_search(monkeypatch):
    monkeypatch.delattr(Driver, "_keeping_most")
    solid = solved(box(), Length((0, 1), 40), Length((2, 3), 40.00001), Length((1, 2), 10), Length((0, 4), 5))
    assert measure.length(solid.placed(), (2, 3)) == approx(40.00001, abs=1e-8)
    assert solid.placed().volume == approx(2000)
