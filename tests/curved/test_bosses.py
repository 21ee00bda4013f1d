"""Bosses on faces that follow no axis."""

import numpy as np
import pytest
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut, BRepAlgoAPI_Fuse
from OCP.BRepGProp import BRepGProp
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt
from OCP.GProp import GProp_GProps

import sketchapp
from sketchapp import Boss, Part, Size
from sketchapp.cad import kernel
from sketchapp.cad.drawn_holes import left_over
from sketchapp.cad.swept_body import shape_of
from tests.cad.round_bodies import census, extruded, rod
from tests.curved.projections import by_hand, document_of, measures, strokes_of

NORMAL, FOOT = np.array([0, -0.6, 0.8]), np.array([62, 24, 28])


def cylinder(radius, start, length):
    return BRepPrimAPI_MakeCylinder(gp_Ax2(gp_Pnt(*FOOT + start * NORMAL), gp_Dir(*NORMAL)), radius, length).Shape()


def ramp(height, bored=False, drilled=True):
    """A block with a slope of three in four, a boss square to that, and an upright hole. No three axes suit both."""
    block = shape_of((extruded((0, 0), (60, 0), (60, 46), (48, 46), (0, 10), between=(0, 80), axis=0),))
    block = BRepAlgoAPI_Cut(block, shape_of((rod(3.5, 0, 46, at=(72, 54)),))).Shape() if drilled else block
    shape = BRepAlgoAPI_Fuse(block, cylinder(12, 0, height)).Shape()
    return BRepAlgoAPI_Cut(shape, cylinder(5, -100, 200)).Shape() if bored else shape


def assert_alike(solid, shape, tolerance):
    (kinds, sizes), (true_kinds, true_sizes) = measures(Part.of(solid).shape), measures(shape)
    assert kinds == true_kinds
    assert np.allclose(sizes, true_sizes, rtol=0, atol=tolerance)


def compactness(shape):
    BRepGProp.SurfaceProperties_s(shape, surface := GProp_GProps())
    return kernel.volume(shape) / surface.Mass() ** 1.5


@pytest.mark.parametrize("dashed", [True, False])
@pytest.mark.parametrize("height", [8, 65])  # the taller one hides part of two edges
def test_a_boss_on_a_slope_is_square_to_it(height, dashed):
    solid = document_of(strokes_of(ramp(height), dashed=dashed)).solve()
    (boss,) = solid.design.of_kind(Boss)
    assert boss.depth / boss.diameter == pytest.approx(height / 24, rel=0.003)
    assert_alike(solid, ramp(height), 0.003)
    assert not left_over(solid)


@pytest.mark.parametrize("seed", range(2))
def test_a_hands_boss_on_a_slope_is_read_too(seed):
    true = ramp(40, drilled=False)
    found = Part.of(document_of(by_hand(strokes_of(true), seed)).solve()).shape
    assert census(found) == census(true)
    assert compactness(found) == pytest.approx(compactness(true), rel=0.03)


def test_a_circle_on_its_top_is_a_hole_through_both():
    solid = document_of(strokes_of(ramp(15, bored=True), dashed=False)).solve()
    assert solid.status == "underdetermined"
    assert_alike(solid, ramp(15, bored=True), 0.003)


def test_its_diameter_can_be_typed_and_is_saved(tmp_path):
    document = document_of(strokes_of(ramp(15)))
    sketchapp.save(document.adding(Size("Boss A", "diameter", 20)), tmp_path / "ramp.json")
    solid = sketchapp.load(tmp_path / "ramp.json").solve()
    assert [(boss.name, boss.diameter) for boss in solid.design.of_kind(Boss)] == [("Boss A", 20)]
    assert census(Part.of(solid).shape) == {"Plane": 8, "Cylinder": 2}
