import json
from dataclasses import replace
from math import pi

import numpy as np
import pytest
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.GeomAbs import GeomAbs_Cylinder
from OCP.STEPControl import STEPControl_Reader
from pytest import approx

import sketchapp
from sketchapp import (
    Arc,
    Base,
    Between,
    Chamfer,
    Distance,
    Document,
    Fillet,
    Hints,
    Hole,
    Hollow,
    Length,
    Made,
    Part,
    Revolve,
    Size,
    Status,
)
from sketchapp.cad import kernel, measure
from sketchapp.cad.dimensions import sized
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.guesses import guessed_dimensions
from sketchapp.cad.inheritance import inherited
from sketchapp.cad.page import Text
from sketchapp.cad.swept_body import solid_of
from sketchapp.cli.design import items_from
from sketchapp.document import edits
from sketchapp.drafting.curved_prism import with_curved_prism
from sketchapp.drafting.outlines import Outlines
from sketchapp.geometry.camera import Camera
from sketchapp.geometry.design import Design
from sketchapp.geometry.drawing import Drawing
from tests.cad.round_bodies import (
    BODIES,
    NO_LINES,
    block,
    body_of,
    census,
    circle,
    cylinder_lines,
    rod,
    turned,
    with_arcs,
)
from tests.known_solids import box, extruded

PLATE = box(80, 50, 10)
TWO_HOLES = circle((20, 25, 10), 4), circle((60, 25, 10), 4)
CYLINDER = Document.from_drawing(cylinder_lines(20, 0, 50))


def made(name, *items):
    return sized(solid_of(body_of(*BODIES[name]), NO_LINES), Design().adding(*items))


def sizes(solid):
    return {step.name: step.label("mm") for step in solid.placed().drawn}


def cylinders_in_step(solid, folder):
    """The diameter and the x and y of each, as another program would read them."""
    sketchapp.save(solid, folder / "part.step")
    reader = STEPControl_Reader()
    reader.ReadFile(str(folder / "part.step"))
    reader.TransferRoots()
    surfaces = map(BRepAdaptor_Surface, kernel.faces(reader.OneShape()))
    found = (each.Cylinder() for each in surfaces if each.GetType() == GeomAbs_Cylinder)
    return np.array(sorted(((2 * each.Radius(), *each.Location().Coord()[:2]) for each in found), key=_rounded))


def _rounded(row):
    return tuple(np.round(row, 3))


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("cone", {"Cone A": "Ø40, 50 long"}),
        ("ball", {"Ball A": "Ø40"}),
        ("ring", {"Ring A": "Ø40, R5"}),
        ("dome", {"Cylinder A": "Ø40, 30 long", "Dome A": "R20"}),
        ("puck", {"Cylinder A": "Ø40, 10 long", "Round A": "R5"}),
        ("shaft", {"Cylinder A": "Ø40, 10 long", "Cylinder B": "Ø24, 30 long", "Chamfer A": "3, Ø24", "Hole A": "Ø8"}),
        (
            "plate",
            {
                "Block A": "80 wide, 50 deep, 10 high",
                "Round A": "R10",
                "Hole A": "Ø8",
                "Hole B": "Ø8, Ø14 counterbore, 4 deep",
            },
        ),
    ],
)
def test_sweeps_are_called_what_a_person_would_call_them(name, steps):
    assert sizes(replace(made(name), scale=1.0)) == steps


def test_the_first_size_sets_the_scale_and_later_ones_keep_what_is_coaxial(tmp_path):
    assert sizes(made("shaft", Size("Hole A", "diameter", 4)))["Cylinder B"] == "Ø12, 15 long"
    typed = Size("Hole A", "diameter", 8), Size("Cylinder B", "diameter", 30.123456), Size("Cylinder A", "length", 17)
    solid = made("shaft", *typed)
    assert cylinders_in_step(solid, tmp_path) == approx(
        np.array([[8, 20, 20], [30.123456, 20, 20], [40, 20, 20]]), abs=1e-7
    )
    assert sizes(solid)["Chamfer A"] == "3, Ø30.12"
    assert Part.of(solid).size_statement == "40 × 40 × 50 mm"


def test_a_longer_plate_keeps_its_radii_and_alike_holes_stay_alike(tmp_path):
    solid = made("plate", Size("Block A", "depth", 50), Size("Block A", "width", 120), Size("Hole A", "diameter", 10))
    assert cylinders_in_step(solid, tmp_path)[:, 0] == approx([10, 10, 14, 20])
    assert solid.volume * solid.scale**3 == approx(120 * 500 - 1000 + pi * (250 - 500 - 24 * 4))


def test_a_rounded_end_stays_tangent():
    solid = made("bracket", Size("Hole A", "diameter", 16), Size("Extrusion A", "radius", 25))
    assert sizes(solid)["Block A"] == "60 wide, 50 deep, 8 high"
    assert sizes(solid)["Hole B"] == "Ø6, Ø12 countersink"


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (Size("Hole A", "diameter", 30), "cut through itself"),
        (Size("Hole Q", "diameter", 3), "shows no Hole Q, but Cylinder A"),
        (Size("Hole A", "girth", 3), "its sizes are diameter"),
        (Distance(Made("Cylinder A", "start"), Made("Cylinder B", "side"), 3), "no flat face"),
        (Size("Chamfer A", "diameter", 20), "conflicts with the 24 mm diameter of Cylinder B"),
    ],
)
def test_a_size_that_cannot_hold_is_refused_by_name(item, cause):
    assert cause in made("shaft", Size("Cylinder B", "diameter", 24), item).unmet[item]


def test_features_go_on_a_curved_body_by_the_names_of_its_faces():
    top, side, foot = (Made("Cylinder A", role) for role in ("end", "side", "start"))
    typed = Size("Cylinder A", "diameter", 30), Distance(foot, top, 40)
    cup = made("cylinder", *typed, Hollow(top, 2), Hole(foot, 6), Base(top))
    assert Part.of(cup).volume == approx(pi * (225 * 40 - 169 * 38 - 9 * 2))
    assert cup.volume * cup.scale**3 == approx(Part.of(cup).volume)
    bevelled = made("cylinder", *typed, Chamfer([Between(top, side)], 3))
    assert Part.of(bevelled).volume == approx(pi * (225 * 40 - 2 * 14 * 4.5))


def test_names_outlive_another_reading_of_the_drawing():
    before = solid_of(body_of(block(80, 50, 10), rod(6, 10, 30, at=(20, 25)), rod(6, 10, 20, at=(60, 25))), NO_LINES)
    after = solid_of(body_of(rod(7, 0, 22, at=(61, 25)), block(80, 50, 10), rod(3, 10, 12, at=(40, 5))), NO_LINES)
    solid = replace(inherited(after, before), scale=1.0)
    assert sizes(solid)["Cylinder B"] == "Ø14, 12 long"
    for face, height in ((Made("Cylinder B", "end"), 22), (Made("Block A", "start"), 0), (Made("Block A", "end"), 10)):
        assert solid.placed().vertices[solid.faces[solid.face_at(face)][0], 2] == approx(height)


def test_a_drawn_cylinder_takes_sizes_and_reopens_whole_without_the_solver(tmp_path, monkeypatch):
    top = Made("Cylinder A", "end")
    document = CYLINDER.adding(Length((0, 1), 25), Size("Cylinder A", "diameter", 12.345678), Hole(top, 4, 5))
    sketchapp.save(document, path := tmp_path / "pin.json")
    monkeypatch.setattr("sketchapp.document.document.reconstruct", None)
    solid = sketchapp.load(path).solve()
    assert cylinders_in_step(solid, tmp_path)[:, 0] == approx([4, 12.345678], abs=1e-7)
    assert Part.of(solid).volume == approx(pi * (12.345678**2 / 4 * 25 - 20))
    fields = json.loads(path.read_text())
    fields["body"]["curved"]["faces"].pop()
    path.write_text(json.dumps(fields))
    with pytest.raises(ValueError, match="sweeps do not match"):
        sketchapp.load(path)


def test_lone_circles_are_through_holes_in_the_history(tmp_path):
    document = with_arcs(PLATE, *TWO_HOLES)
    solid = document.solve()
    assert solid.status is Status.UNDERDETERMINED
    assert [problem.arcs for problem in solid.problems] == [(0, 1)]
    assert [(hole.name, hole.depth) for hole in solid.design.features] == [("Hole A", None), ("Hole B", None)]
    assert solid.volume == approx(40000 - 2 * pi * 160)
    scaled = document.adding(Size("Hole B", "diameter", 4)).solve()
    assert cylinders_in_step(scaled, tmp_path) == approx(np.array([[4, 10, 12.5], [4, 30, 12.5]]))
    longer = document.adding(Length((1, 2), 50), Length((0, 1), 120), Size("Hole A", "diameter", 5)).solve()
    assert cylinders_in_step(longer, tmp_path) == approx(np.array([[5, 30, 25], [5, 90, 25]]))


def test_far_rims_give_depths_and_heads_on_a_slope_in_perspective():
    camera, normal = Camera("perspective", centre=(50.0, 35.0), convergence=1 / 250), np.array([0.6, 0, 0.8])
    wedge = extruded([(0, 0), (60, 0), (60, 30), (20, 60), (0, 60)], 90)
    rims = [(25, 0, 6), (25, 15, 6), (65, 0, 9), (65, 4, 9), (65, 4, 5), (65, 20, 5)]
    arcs = [circle((40, y, 45) - depth * normal, r, normal, camera=camera, hidden=depth > 0) for y, depth, r in rims]
    solid = with_arcs(wedge, *arcs, camera=camera).adding(Size("Hole A", "diameter", 12)).solve()
    assert solid.status is Status.EXACT
    assert [hole.label("mm") for hole in solid.design.features] == [
        "Ø12 mm, 15 mm deep",
        "Ø10 mm, 20 mm deep, counterbored Ø18 × 4",
    ]


def test_an_ellipse_that_fits_nothing_is_marked_and_leaves_the_part_whole():
    items = Length((0, 1), 80), Fillet([(0, 4)], 5)
    solid = with_arcs(PLATE, TWO_HOLES[0], circle((150, 25, 10), 9)).adding(*items).solve()
    assert solid.status is Status.UNDERDETERMINED
    assert (1,) in [problem.arcs for problem in solid.problems]
    assert Part.of(solid).volume == approx(40000 - pi * 160 - 250 * (1 - pi / 4))


def test_a_drawn_hole_keeps_its_name_and_what_was_typed_when_another_is_erased(tmp_path):
    document = with_arcs(PLATE, circle((20, 25, 10), 3), TWO_HOLES[1]).adding(Length((0, 1), 80))
    document = replace(document, design=document.solve().design).adding(Size("Hole B", "diameter", 9)).with_body()
    document = edits.add_arc(replace(document, arcs={1: document.arcs[1]}), circle((75, 45, 10), 2))
    assert [hole.name for hole in document.solve().design.features] == ["Hole B", "Hole C"]
    assert cylinders_in_step(document.solve(), tmp_path) == approx(np.array([[4, 75, 45], [9, 60, 25]]))


def test_an_outline_of_lines_and_tangent_arcs_is_revolved_and_sized():
    corners = [(0, 0), (0, 60.2), (20.3, 0.2), (19.8, 40)]
    dome = Arc.of((0.2, 40), 19.9 * np.eye(2), 0.02, pi / 2)
    document = Document.from_drawing(Drawing.checked(corners, [(0, 1), (0, 2), (2, 3)], arcs=[dome]))
    turned = Revolve(Made("Profile A", "start"), None, (0, 1))
    part = Part.of(document.adding(turned, Length((0, 1), 50), Size("Profile A", "radius", 15)).solve())
    assert census(part.shape) == {"Plane": 1, "Cylinder": 1, "Sphere": 1}
    assert part.volume == approx(pi * (225 * 35 + 2 * 15**3 / 3))


def test_an_elliptical_outline_is_revolved_as_tangent_arcs():
    half = Arc.of((0, 0), np.diag([20, 35]), -pi / 2, pi)
    document = Document.from_drawing(Drawing.checked([(0, -35), (0, 35)], [(0, 1)], arcs=[half]))
    solid = document.adding(Revolve(Made("Profile A", "start"), None, (0, 1)), Length((0, 1), 70)).solve()
    assert Part.of(solid).volume == approx(4 / 3 * pi * 400 * 35, rel=0.01)


def extruded_hook(*more):
    arcs = [((0, 0), 100, pi), ((0, 0), 60, pi), ((80, 0), 20, 0), ((-80, 200), 20, 0)]
    arcs = [Arc.of(centre, radius * np.eye(2), start, pi) for centre, radius, start in arcs]
    hook = Drawing.checked([(-100, 0), (-100, 200), (-60, 0), (-60, 200)], [(0, 1), (2, 3)], arcs=[*arcs, *more])
    document = Document.from_drawing(hook)
    return with_curved_prism(document, Outlines(document, None).at(np.array([-80.0, 100])), np.array([40.0, 30]))


def test_a_hook_with_an_eye_is_extruded():
    solid = extruded_hook(Arc.of((-80, 200), 8 * np.eye(2))).adding(Size("Hole A", "diameter", 4)).solve()
    assert solid.status is Status.EXACT
    assert census(Part.of(solid).shape) == {"Plane": 4, "Cylinder": 5}
    assert Part.of(solid).volume == approx(25 * (10 * 50 + pi * (200 + 25 - 4)))


def test_a_lone_circle_on_a_prism_is_a_hole_of_unknown_depth():
    solid = edits.add_arc(extruded_hook(), Arc.of((-80, 200), 8 * np.eye(2))).solve()
    assert (solid.status, [step.name for step in solid.drawn]) == (Status.UNDERDETERMINED, ["Extrusion A", "Hole A"])


def test_the_sheet_states_what_is_round():
    sheet = sheet_of(Part.of(replace(made("bracket"), scale=1.0)), "")
    texts = {mark.text for mark in sheet.marks if isinstance(mark, Text)}
    assert {"R20", "Ø16 through", "Ø6 through", "Ø12 countersink", "60", "8", "15", "Section A–A"} <= texts


def test_a_rough_hand_still_tells_a_blind_hole_from_a_through_one_and_a_wide_one_from_a_narrow():
    far_rims = circle((20, 25, 5), 4, hidden=True), circle((60, 25, 0.5), 3, hidden=True)
    document = with_arcs(PLATE, TWO_HOLES[0], circle((60, 25, 10), 3), *far_rims).adding(Length((0, 1), 80))
    holes = replace(document, hints=Hints(least_error=2.0)).solve().design.features
    assert [hole.label("mm") for hole in holes] == ["Ø8 mm, 5 mm deep", "Ø6 mm"]


def test_a_size_is_typed_on_the_command_line():
    assert items_from(["--size holeA=6", "--size cylinderB:length=4 cm"], "mm") == [
        Size("Hole A", "diameter", 6),
        Size("Cylinder B", "length", 40),
    ]


def test_a_length_that_is_typed_on_a_silhouette_is_no_longer_a_guess():
    placed = CYLINDER.adding(Length((0, 1), 25)).solve().placed()
    assert [size.name for size in guessed_dimensions(placed)] == ["diameter"]


def test_each_diameter_of_a_cone_is_measured_at_its_own_rim():
    solid = solid_of(body_of(turned((0, 0), (30, 0), (12, 100), (0, 100))), NO_LINES).placed()
    [cone] = solid.drawn
    heights = {
        round(size.value): measure.at_diameter(Size(cone.name, size.name, 1), solid, solid.vertices)[:, 2]
        for size in cone.measures
        if size.span is None
    }
    assert heights[60] == approx(0, abs=1e-6) and heights[24] == approx(100)


def test_a_slotted_pin_is_hollow_beside_its_slot_too():
    slot = replace(block(80, 10, 15), profile=block(80, 10, 15).profile - [40, 5, 0, 0, 0], adds=False)
    solid = solid_of(body_of(rod(33, 0, 31), rod(24, 31, 100), slot), NO_LINES)
    part = Part.of(sized(solid, Design((Hollow(Made("Cylinder B", "end"), 1),))))
    assert part.volume == approx(pi * (2 * 33**2 - 24**2 + 66 * 31 + 48 * 69) + 2 * 66 * 15 - 2 * 10 * 15, rel=0.05)


def test_a_pocket_in_the_open_face_is_named_as_the_cause():
    solid = solid_of(body_of(rod(30, 0, 100), rod(10, 80, 100, adds=False)), NO_LINES)
    with pytest.raises(ValueError, match="pocket in the open face"):
        Part.of(sized(solid, Design((Hollow(Made("Cylinder A", "end"), 2),))))
