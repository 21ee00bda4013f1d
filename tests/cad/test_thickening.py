from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp import Hints, Hole, Length, Part, Solid, Thickness
from sketchapp.cad.dimensions import sized
from sketchapp.cad.guesses import guessed_dimensions
from sketchapp.cli import run
from sketchapp.document.inferred import accept_inferred
from sketchapp.geometry.design import Design
from tests.known_solids import level, loft, rectangle
from tests.thin_drawings import BACK, BOX, CHAIR, FOLD, LEGS, SEAT, below, drawn

CHAIR_VOLUME = 40 * 3 * (42 + 45 + 3) + 4 * 3 * 3 * 42  # a mitred seat and back, on four legs


def part_of(document, width, *items):
    return Part.of(document.adding(Length((0, 1), width), Thickness(3), *items).solve())


def test_a_chair_of_single_lines_has_flush_legs_and_keeps_its_drawn_corners():
    part = part_of(drawn(CHAIR), 40)
    assert (part.source.status, part.volume) == ("exact", pytest.approx(CHAIR_VOLUME))
    assert part.mesh.size == pytest.approx([40, 45, 90])
    assert part.solid.vertices[:4] == pytest.approx(np.array(SEAT[:4]), abs=1e-6)


def test_a_leg_that_comes_from_behind_the_seat_joins_its_far_corner():
    tee = below(SEAT[0], SEAT[1], SEAT[3])
    paths = [SEAT[1:], [SEAT[0], tee, SEAT[1]], BACK, *LEGS[:3], [tee, LEGS[3][1]]]
    part = part_of(drawn(paths), 42)
    assert (part.volume, len(part.solid.faces)) == (pytest.approx(CHAIR_VOLUME), 20)


def test_a_rough_chair_stands_on_all_four_feet():
    solid = part_of(drawn(CHAIR, wobble=0.005), 400, Length((0, 6), 450)).solid
    assert np.count_nonzero(solid.vertices[np.unique(solid.edges), 2] < 1e-4) == 16


def test_a_block_on_sticks_keeps_its_own_size():
    legs = [[corner, (*corner[:2], -20)] for corner in ((0, 0, 0), (60, 0, 0), (60, 40, 0))]
    document = drawn(BOX + legs).adding(Length((0, 1), 60), Thickness(3))
    for each in (document, accept_inferred(document, document.solve())):
        assert Part.of(each.solve()).volume == pytest.approx(60 * 40 * 30 + 3 * 3 * 3 * 20)


def test_only_drawn_lines_are_offered_as_guessed_sizes():
    guesses = guessed_dimensions(part_of(drawn(FOLD), 60).solid)
    assert [guess.value for guess in guesses] == pytest.approx([40, 30])


def test_a_folded_plate_takes_dimensions_and_holes():
    part = part_of(drawn(FOLD), 80, Length((1, 2), 50), Length((2, 4), 20), Hole((0, 1, 2), 10))
    assert part.volume == pytest.approx(80 * 3 * (50 + 20 + 3) - np.pi * 25 * 3)


@pytest.mark.parametrize("degrees", [-150, -90, -30, 20, 90, 135])
def test_a_fold_of_any_angle_is_mitred(degrees):
    turn = np.radians(degrees)
    profile = [(-40, 0), (0, 0), (30 * np.cos(turn), 30 * np.sin(turn))]
    points = np.array([(x, y, z) for y in (0, 50) for x, z in profile], float)
    edges = np.array([[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]])
    sheet = Solid(points, edges, [[[0, 1, 4, 3]], [[1, 4, 5, 2]]])
    solid = sized(sheet, Design((Length((0, 3), 50), Thickness(2))))
    mitre = 2 * np.tan(turn / 2) * (-1 if degrees > 90 else 1)  # a flap that folds over is seen from outside
    assert solid.volume == pytest.approx(50 * 2 * (40 + 30 + mitre))


def test_with_no_length_the_thickness_is_still_true():
    part = Part.of(drawn(FOLD).adding(Thickness(5)).solve())
    width, depth, height = part.mesh.size
    assert (width, part.volume) == (pytest.approx(100), pytest.approx(100 * 5 * (depth + height - 5)))


def test_a_frame_has_no_plates():
    document = replace(drawn([SEAT, *LEGS]), hints=Hints(frame=True))
    assert part_of(document, 40).volume == pytest.approx(3 * (40 * 42 - 34 * 36) + 4 * 3 * 3 * 42)


def test_a_rack_of_many_bars_is_made_square():
    rack = loft(*(level(rectangle(0, 0, 300, 200), 130 * k) for k in range(9)))
    document = replace(sketchapp.Document.from_drawing(rack.drawn(wobble=0.0005)), hints=Hints(frame=True))
    solid = document.adding(Length((0, 1), 300), Thickness(10)).solve()
    assert (solid.status, len(solid.faces)) == ("exact", 10 + 20 * 8)


@pytest.mark.parametrize(("paths", "mm", "cause"), [(FOLD, 500, "too thick"), (BOX, 3, "no sticks or sheets")])
def test_a_thickness_that_will_not_do_is_named(paths, mm, cause):
    with pytest.raises(ValueError, match=f"Cannot make the {mm} mm thickness: .*{cause}"):
        Part.of(drawn(paths).adding(Thickness(mm)).solve())


@pytest.mark.parametrize("frame", [False, True])
def test_it_is_saved_with_its_body(tmp_path, frame):
    document = replace(drawn(CHAIR), hints=Hints(frame=frame)).adding(Length((0, 1), 40), Thickness(3))
    sketchapp.save(document, tmp_path / "chair.json")
    opened = sketchapp.load(tmp_path / "chair.json")
    assert opened == document and opened.standing_body
    assert opened.solve().volume == pytest.approx(document.solve().volume)


def test_the_command_line_offers_a_thickness_and_takes_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sketchapp.save(drawn(CHAIR), "chair.json")
    assert run(["inflate", "chair.json", "-o", "chair.step"]) == 1
    assert "--thickness" in capsys.readouterr().err
    assert run(["inflate", "chair.json", "-o", "chair.step", "--thickness", "3", "--length", "0-1=4cm"]) == 0
    assert "exact, 20 faces, 40 × 45 × 90 mm" in capsys.readouterr().out
