import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.jobs.cancel import Cancelled
from sketchapp.solver.solve import MOST_VERTICES, solve
from tests import known_solids as known
from tests.known_solids import Known, dashed, level, outlines, polygon, rectangle, shape_error

ICOSAHEDRON = np.array([np.roll([0, a, b * (1 + 5**0.5) / 2], k) for a in (1, -1) for b in (1, -1) for k in range(3)])
SOLIDS = {
    "box": known.box(),
    "bracket": known.extruded(known.ELL, 2),
    "tent": known.extruded([[0, 0], [2, 0], [1, 1.3]], 3),
    "pyramid": known.pyramid(rectangle(0, 0, 2, 3), [1, 1.5, 2]),
    "frustum": known.loft(level(rectangle(0, 0, 3, 2), 0), level(rectangle(0.6, 0.4, 2.4, 1.6), 1.5)),
    "hexagonal prism": known.prism(polygon(6), 0, 1.4),
    "hip house": known.hip_house(),
    "notch": known.notched_box(),
    "mitred frame": known.mitred_frame(),
    "pocket": known.with_pocket(),
    "through-hole": known.with_hole(),
}


def assert_valid(solid, drawing, within):
    size = diagonal(drawing.vertices)
    facets = PackedFaces.of(solid.vertices / size, solid.faces)
    heights = (facets.points[facets.sides[:, 0]] * facets.normals[facets.owners]).sum(axis=1)
    assert heights == pytest.approx(facets.planes[facets.owners, 3], abs=1e-8)
    assert solid.closed
    assert solid.volume > 0
    assert (facets.cuts(solid.edges, 1e-6) < 0).all()
    page = solid.camera.project(solid.vertices)[: len(drawing.vertices), :2]
    assert np.linalg.norm(page - drawing.vertices, axis=1).max() < within * size


@pytest.mark.parametrize(("wobble", "tolerance"), [(0, 1e-6), (0.002, 0.015)])
@pytest.mark.parametrize("name", SOLIDS)
def test_the_solid_that_was_meant_is_found(name, wobble, tolerance):
    drawing = SOLIDS[name].drawn(wobble=wobble)
    solid = solve(drawing)
    assert (solid.status, solid.problems, solid.camera.name) == ("exact", (), "orthographic")
    assert outlines(solid.faces) == outlines(SOLIDS[name].faces)
    assert shape_error(solid, SOLIDS[name]) < tolerance
    assert_valid(solid, drawing, 1e-7 + 5 * wobble)


def test_a_solid_of_triangles_is_found_by_its_symmetry():
    icosahedron = Known(ICOSAHEDRON, [[triangle] for triangle in ConvexHull(ICOSAHEDRON).simplices.tolist()])
    solid = solve(icosahedron.drawn(wobble=0.002))
    lengths = np.linalg.norm(np.diff(solid.vertices[solid.edges], axis=1), axis=2)
    assert lengths == pytest.approx(lengths.mean(), rel=1e-8)
    assert lengths.mean() == pytest.approx(2, rel=0.01)


def corner_angles(solid):
    corners = solid.vertices[:4]
    sides = np.roll(corners, -1, axis=0) - corners
    sides /= np.linalg.norm(sides, axis=1, keepdims=True)
    return np.sort(np.degrees(np.arccos((sides * -np.roll(sides, 1, axis=0)).sum(axis=1))))


def test_a_true_taper_survives_in_an_exact_drawing():
    # In a leaning wall, not in plan: there either slanted side could be the square one, and the angle would differ.
    tapered = known.extruded([[0, 0], [3, 0], [3 - 2 * np.tan(np.radians(5)), 2], [0, 2]], 1.3)
    assert corner_angles(solve(tapered.drawn())) == pytest.approx([85, 90, 90, 95], abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_a_wobble_of_several_degrees_is_removed_from_a_rough_one(seed):
    assert corner_angles(solve(known.box().drawn(wobble=0.015, seed=seed))) == pytest.approx(90, abs=1e-6)


@pytest.mark.parametrize("elevation", [24, -24])
@pytest.mark.parametrize("part", [known.with_pocket(), known.with_boss(), known.with_hole()])
def test_dashes_settle_the_near_side_and_pocket_against_boss(part, elevation):
    part = Known(part.vertices * [1, np.sign(elevation), np.sign(elevation)], part.faces)
    solid = solve(dashed(part, part.seen(elevation=elevation)))
    assert outlines(solid.faces) == outlines(part.faces)
    assert shape_error(solid, part) < 1e-6


def test_without_dashes_a_boss_is_offered_after_the_pocket():
    boss = known.with_boss()
    solid = solve(boss.drawn(elevation=50))
    assert solid.volume < known.box().vertices.max(axis=0).prod()
    assert min(shape_error(other, boss) for other in solid.alternatives[:4]) < 1e-6


def test_two_solids_stand_on_one_ground_and_their_depth_is_called_open():
    pair = known.box().beside(known.prism(polygon(6, 0.8, (6, 2)), 0, 2))
    solid = solve(pair.drawn())
    assert solid.status == "underdetermined"
    assert outlines(solid.faces) == outlines(pair.faces)
    assert shape_error(solid, pair) < 1e-3


def test_an_irregular_peak_has_no_fixed_depth():
    walls = known.box()
    roof = [[[a, b, 8]] for a, b in [(4, 5), (5, 6), (6, 7), (7, 4)]]
    spire = Known(np.vstack([walls.vertices, [0.8, 1.45, 2.9]]), [walls.faces[0], *walls.faces[2:], *roof])
    solid = solve(spire.drawn())
    assert (solid.status, solid.problems[0].vertices) == ("underdetermined", (8,))


def test_the_result_does_not_depend_on_scale_offset_or_order():
    drawing, rng = known.with_hole().drawn(wobble=0.003), np.random.default_rng(1)
    order = rng.permutation(len(drawing.vertices))
    edges = rng.permuted(rng.permutation(np.argsort(order)[drawing.edges]), axis=1)
    other = solve(Drawing.checked(drawing.vertices[order] * 1e4 + [3e5, -7e4], edges))
    assert (other.vertices - [3e5, -7e4, 0]) / 1e4 == pytest.approx(solve(drawing).vertices[order], abs=1e-7)


def test_a_missing_line_is_reported_where_it_is_missing():
    drawing = known.box().drawn()
    solid = solve(Drawing.checked(drawing.vertices, drawing.edges[1:]))
    assert (solid.status, solid.closed, solid.problems[0].vertices) == ("incomplete", False, (0, 1))
    assert shape_error(solid, known.box()) < 1e-6


def test_a_line_being_drawn_does_not_undo_the_finished_pocket():
    drawing = known.with_pocket().drawn()
    solid = solve(Drawing.checked([*drawing.vertices, [-1, -1]], [*drawing.edges, [0, 16]]))
    assert (solid.status, [problem.edges for problem in solid.problems]) == ("underdetermined", [((16, 0),)])
    assert outlines(solid.faces) == outlines(known.with_pocket().faces)


def test_a_truncated_pyramid_whose_edges_do_not_meet_is_impossible():
    page = [[0, 0], [10, 0], [5, 9], [4.6, 1.2], [7.2, 4.1], [2.9, 3.7]]
    edges = [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [0, 3], [1, 4], [2, 5]]
    solid = solve(Drawing.checked(page, edges))
    assert solid.status == "impossible"
    assert solid.problems[0].edges


def test_a_tangle_gets_an_answer():
    rng = np.random.default_rng(0)
    for corners, lines in [(40, 400), (30, 70), (300, 700), (2900, 8700)]:
        solid = solve(Drawing.checked(rng.random((corners, 2)), rng.integers(corners, size=(lines, 2))))
        assert not solid.status.solved
        assert solid.problems


def test_a_drawing_past_the_limit_is_refused():
    drawing = known.prism(polygon(MOST_VERTICES // 2 + 1)).drawn()
    assert solve(drawing).status == "gave_up"


def test_a_large_drawing_is_solved_in_patches():
    steps = [point for k in range(60) for point in ([k, 0.7 * k], [k, 0.7 * k + 0.7])]
    stairs = known.extruded([*steps, [60, 42], [60, 0]], 25)
    drawing = stairs.drawn(wobble=1e-4)
    solid = solve(drawing)
    assert solid.status == "exact"
    assert shape_error(solid, stairs) < 1e-3


@pytest.mark.parametrize(
    ("sides", "height", "wobble", "view"),
    [(32, 0.4, 1.5e-3, (-40, 35)), (32, 2.5, 1.5e-3, (-40, 35)), (64, 0.4, 0, (23, 27)), (64, 0.4, 8e-4, (23, 27))],
)
def test_a_prism_of_many_sides_is_regular(sides, height, wobble, view):
    part = known.prism(polygon(sides), 0, height)
    solid = solve(part.drawn(*view, wobble))
    assert solid.status == "exact"
    assert shape_error(solid, part) < 2e-3


@pytest.mark.parametrize(("first_tooth", "tolerance"), [(1, 1e-9), (1.03, 0.01)])
def test_a_large_gear_has_equal_teeth_unless_one_is_drawn_longer(first_tooth, tolerance):
    outline = polygon(128) * np.where(np.arange(128) % 4 < 2, 1, 0.85)[:, None]
    outline[:2] *= first_tooth
    solid = solve(known.prism(outline, 0, 0.4).drawn(wobble=2e-4))
    radii = np.linalg.norm(solid.vertices - solid.vertices.mean(axis=0), axis=1)
    assert solid.status == "exact"
    assert radii[0] / radii[4] == pytest.approx(first_tooth, abs=tolerance)


def test_a_large_gear_with_an_odd_tooth_is_still_a_solid():
    drawing = known.prism(polygon(210) * np.where(np.arange(210) % 4 < 2, 1, 0.85)[:, None], 0, 0.4).drawn(wobble=1e-4)
    assert_valid(solve(drawing), drawing, within=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_a_dodecahedron_is_regular(seed):
    golden = (1 + 5**0.5) / 2
    pairs = [(0, a / golden, b * golden) for a in (1, -1) for b in (1, -1)]
    points = np.array([*product((1, -1), repeat=3), *(np.roll(pair, k) for pair in pairs for k in range(3))])
    edges = np.argwhere(np.triu(np.isclose(np.linalg.norm(points - points[:, None], axis=2), 2 / golden)))
    page = Known(points, []).seen(17 + 9 * seed, 29)[:, :2] + np.random.default_rng(seed).normal(0, 0.01, (20, 2))
    solid = solve(Drawing.checked(page, edges))
    lengths = np.linalg.norm(np.diff(solid.vertices[edges], axis=1), axis=2)
    assert solid.status == "exact"
    assert lengths == pytest.approx(lengths.mean(), rel=1e-6)


def test_a_search_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        solve(known.box().drawn(), checkpoint=cancel)


def test_a_result_survives_pickling_with_its_alternatives():
    solid = pickle.loads(pickle.dumps(solve(known.with_pocket().drawn())))
    assert solid.alternatives
    assert solid.assumptions


@st.composite
def any_solids(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    corners = draw(st.integers(3, 9))
    outline = polygon(corners, phase=rng.random()) * rng.uniform(draw(st.sampled_from([0.4, 1])), 1, (corners, 1))
    match draw(st.sampled_from(["loft", "pyramid", "hull", "pocket"])):
        case "loft":
            return known.loft(*(level(outline * rng.uniform(0.5, 1), z) for z in range(draw(st.integers(2, 4)))))
        case "pyramid":
            return known.pyramid(outline, [*rng.normal(0, 0.2, 2), 1.5])
        case "hull":
            points = rng.normal(size=(corners + 2, 3))
            points /= np.linalg.norm(points, axis=1, keepdims=True)
            return Known(points, [[triangle] for triangle in ConvexHull(points).simplices.tolist()])
    return known.box().holding(known.prism(outline * 0.7 + [1.4, 1], rng.uniform(0.2, 1), 1.3), {1: 1})


@given(any_solids(), st.floats(0, 360), st.floats(10, 60), st.sampled_from([0, 0.002, 0.01]))
def test_any_solid_comes_back_valid_or_is_called_unsolved(part, azimuth, elevation, wobble):
    drawing = part.drawn(azimuth, elevation, wobble)
    solid = solve(drawing)
    if solid.status.solved:
        assert_valid(solid, drawing, 0.07)
    else:
        assert solid.problems


def test_an_irregular_mesh_is_never_called_impossible():
    points = np.random.default_rng(3).normal(size=(60, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    mesh = Known(points, [[triangle] for triangle in ConvexHull(points).simplices.tolist()])
    assert solve(mesh.drawn()).status in {"underdetermined", "gave_up"}
