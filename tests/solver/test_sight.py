"""Solids from only the lines in sight. The drawings are simulated."""

import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from sketchapp.geometry.cell_boundary import boundary, pinches
from sketchapp.geometry.cell_complex import CellComplex
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facets import merged
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.min_cut import min_cut
from sketchapp.geometry.solid import signed_volume
from sketchapp.jobs.cancel import Cancelled
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import Known, polygon, rectangle
from tests.solver.test_conventions import as_the_canvas_joins_it, edge_lengths, in_sight

HOUSE = known.extruded([[0, 0], [2, 0], [2, 1], [1, 1.7], [0, 1]], 3)
POCKET = known.box(6, 4, 3).holding(known.prism(rectangle(2, 1.25, 4, 2.75), 1, 3), {1: 1})


def blocks(*boxes):
    """The union of boxes, each given by its least and greatest corner."""
    corners = np.array(boxes, float)
    planes = np.array([[*np.eye(3)[k], place] for k in range(3) for place in np.unique(corners[..., k])])
    cells = CellComplex.box(np.full(3, -1.0), corners.max(axis=(0, 1)) + 1)
    cells = cells.cut(planes, np.zeros((len(planes), 2, 3)), most=10**6)
    inside = [
        (low + high) / 2 + (high - low) * step
        for low, high in corners
        for step in product(np.linspace(-0.49, 0.49, 21), repeat=3)
    ]
    return Known(*boundary(cells, np.isin(np.arange(len(cells.parents)), cells.cells_at(np.array(inside)))))


def with_lines(drawing, part, view, lines, hidden=False):
    """With more lines, given by points of the part's own frame. Ends that meet a vertex are that vertex."""
    vertices, edges = list(drawing.vertices), []
    for point in Known(np.reshape(lines, (-1, 3)).astype(float), []).seen(*view)[:, :2]:
        near = [
            k
            for k in np.unique([*drawing.edges.ravel(), *edges]).astype(int)
            if np.hypot(*(vertices[k] - point)) < 1e-6
        ]
        edges.append(near[0] if near else len(vertices))
        vertices.append(point)
    flags = [*drawing.hidden, *[hidden] * len(lines)]
    return Drawing.checked(vertices, [*drawing.edges, *np.reshape(edges, (-1, 2))], flags)


def roughly(drawing, seed, sway=0.06):
    """Each line is turned and stretched at random, and the corners go where they best suit all their lines."""
    points, rng = drawing.vertices @ [1, 1j], np.random.default_rng(seed)
    runs = np.eye(len(points))[drawing.edges[:, 1]] - np.eye(len(points))[drawing.edges[:, 0]]
    lines = runs @ points
    changes = lines / np.abs(lines) * (sway * rng.normal(size=(len(lines), 2)) @ [1, 1j])
    moved = points + np.linalg.lstsq(runs / np.abs(lines)[:, None], changes)[0]
    return Drawing(np.column_stack([moved.real, moved.imag]), drawing.edges, drawing.hidden)


def is_square(solid):
    runs = np.diff(solid.vertices[solid.edges], axis=1)[:, 0] @ solid.axes.T
    return bool((np.sort(np.abs(runs), axis=1)[:, 1] < 1e-7).all())


def volume_of(part):
    return signed_volume(part.vertices, part.faces)


def test_cells_fill_their_box_and_give_back_a_boundary():
    rng = np.random.default_rng(0)
    normals = rng.normal(size=(12, 3))
    planes = np.column_stack([normals / np.linalg.norm(normals, axis=1, keepdims=True), np.full(12, 0.4)])
    cells = CellComplex.box(-np.ones(3), np.ones(3)).cut(planes, np.zeros((12, 2, 3)), most=10**6)
    assert cells.volumes[1:].sum() == pytest.approx(8)
    core = np.arange(len(cells.parents)) == cells.cells_at(np.zeros((1, 3)))
    points, faces = boundary(cells, core)
    assert not pinches(cells, core)
    assert signed_volume(points, faces) == pytest.approx(ConvexHull(points).volume)


def test_a_ray_crosses_just_the_cells_along_it():
    rng = np.random.default_rng(1)
    normals = rng.normal(size=(9, 3))
    planes = np.column_stack([normals / np.linalg.norm(normals, axis=1, keepdims=True), rng.uniform(-0.4, 0.4, 9)])
    cells = CellComplex.box(-np.ones(3), np.ones(3)).cut(planes, np.zeros((9, 2, 3)), most=10**6)
    ray = rng.uniform(-0.9, 0.9, (2, 3))
    along = np.unique(cells.cells_at(np.linspace(*ray, 5000)))
    assert len(along) > 2
    assert np.flatnonzero(cells.crossings(ray[None])).tolist() == along.tolist()


def test_a_minimum_cut_weighs_gains_against_boundaries():
    chain = np.array([[0, 1], [1, 2], [2, 3]])
    taken = min_cut(np.array([np.inf, -0.5, 0.0, -np.inf]), chain, np.array([3.0, 1.0, 2.0]))
    assert taken.tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    "part",
    [
        blocks([[0, 0, 0], [4, 3, 1]], [[0, 1, 1], [4, 3, 2]], [[0, 2.2, 2], [4, 3, 2.6]]),
        blocks([[0, 0, 0], [4, 3, 1.5]], [[0, 0, 1.5], [2.7, 3, 2.5]], [[2.7, 1.2, 1.5], [4, 3, 2.5]]),
        blocks([[0, 0, 0], [5, 3, 0.6]], [[0, 2.4, 0.6], [5, 3, 3]], [[2.2, 0.7, 0.6], [2.8, 2.4, 1.9]]),
    ],
    ids=["steps", "notch", "rib"],
)
def test_machined_parts_come_back_whole(part):
    solid = solve(in_sight(part, part.seen(35, 28)))
    assert (solid.status.solved, len(solid.faces)) == (True, len(part.faces))
    assert edge_lengths(solid) == pytest.approx(edge_lengths(part), abs=0.01)


def test_a_leg_that_is_out_of_sight_is_added_by_symmetry():
    legs = [[[x, y, 0], [x + 0.5, y + 0.5, 2]] for x in (0, 4.5) for y in (0, 4)]
    table = blocks([[0, 0, 2], [5, 4.5, 2.4]], *legs)
    solid = solve(in_sight(table, table.seen(35, 35)))
    assert solid.volume == pytest.approx(volume_of(table), rel=1e-3)


def test_the_seams_of_stacked_cubes_are_no_edges():
    part, view = blocks([[0, 0, 0], [2, 1, 1]], [[0, 0, 1], [1, 1, 2]]), (33, 25)
    seams = [[[1, 0, 0], [1, 0, 1]], [[0, 0, 1], [1, 0, 1]]]
    drawing = with_lines(in_sight(part, part.seen(*view)), part, view, seams)
    solid = solve(as_the_canvas_joins_it(drawing.vertices[drawing.edges]))
    assert (solid.status, len(solid.faces), len(solid.seams)) == ("exact", 8, 2)
    assert len(solid.edges) == 18
    assert solid.volume == pytest.approx(3, rel=1e-3)


def test_a_dodecahedron_is_closed_by_its_symmetry():
    golden = (1 + 5**0.5) / 2
    pairs = [(0, a / golden, b * golden) for a in (1, -1) for b in (1, -1)]
    points = np.array([*product((1, -1), repeat=3), *(np.roll(pair, k) for pair in pairs for k in range(3))])
    triangles = [row if np.linalg.det(points[row]) > 0 else row[::-1] for row in ConvexHull(points).simplices]
    whole = merged(points, np.array(triangles))
    part = Known(whole.vertices, whole.faces)
    solid = solve(in_sight(part, part.seen(17, 29)))
    assert len(solid.faces) == 12
    assert edge_lengths(solid) == pytest.approx(2 / golden, rel=1e-3)


def test_a_floor_that_is_out_of_sight_is_a_guess_with_a_rival():
    drawing = in_sight(POCKET, POCKET.seen(33, 25))
    solid = pickle.loads(pickle.dumps(solve(drawing)))
    assert (solid.status, len(solid.faces), bool(solid.guessed)) == ("underdetermined", 10, True)
    blind = next(other for other in solid.alternatives if len(other.faces) == 11)
    assert solve(drawing, blind.choice).volume == pytest.approx(blind.volume)


def test_one_dashed_line_settles_the_floor():
    floor = [[[2, 1.25, 1], [4, 1.25, 1]]]
    solid = solve(with_lines(in_sight(POCKET, POCKET.seen(33, 25)), POCKET, (33, 25), floor, hidden=True))
    assert solid.volume == pytest.approx(6 * 4 * 3 - 2 * 1.5 * 2, rel=1e-3)


@pytest.mark.parametrize(
    "lines",
    [
        [[[2, 0, 1], [3, 0, 1]]],  # it stands out
        [[[0, 0, 0], [2, 0, 1]]],  # across a face
        [[[0, 0, 0], [2, 0, 1]], [[2, 0, 0], [0, 0, 1]]],  # a cross on it
        [
            [[0.5, 0, 0.2], [1.5, 0, 0.2]],
            [[1.5, 0, 0.2], [1.5, 0, 0.8]],
            [[1.5, 0, 0.8], [0.5, 0, 0.8]],
            [[0.5, 0, 0.8], [0.5, 0, 0.2]],
        ],
        [[[4, 0, 0], [5, 1, 0]]],  # nowhere near
    ],
)
def test_another_line_never_topples_a_house(lines):
    solid = solve(with_lines(in_sight(HOUSE, HOUSE.seen(40, 20)), HOUSE, (40, 20), lines))
    assert (solid.closed, len(solid.faces)) == (True, 7)
    assert solid.volume == pytest.approx(volume_of(HOUSE), rel=1e-3)


def test_two_faces_of_a_box_are_no_solid_yet():
    box = known.box()
    assert not solve(Known(box.vertices, box.faces[1:3]).drawn()).closed


def test_rough_boxes_come_out_square():
    drawing = in_sight(known.box(), known.box().seen(35, 25))
    solids = [solve(roughly(drawing, seed, 0.12)) for seed in range(12)]
    assert sum(len(solid.faces) == 6 and is_square(solid) for solid in solids) >= 11


@pytest.mark.parametrize("part", [HOUSE, known.extruded([[0, 0], [2, 0], [1, 1.5]], 3)], ids=["house", "tent"])
def test_rough_extrusions_keep_their_faces(part):
    drawing = in_sight(part, part.seen(40, 15))
    solids = [solve(roughly(drawing, seed), Hints(least_error=0.1)) for seed in range(8)]
    assert sum(len(solid.faces) == len(part.faces) for solid in solids) >= 7


@pytest.mark.parametrize("seed", range(6))
def test_a_rough_chamfered_block_keeps_every_right_angle(seed):
    def right_angles(solid):
        runs = np.diff(solid.vertices[solid.edges], axis=1)[:, 0]
        runs = runs / np.linalg.norm(runs, axis=1, keepdims=True)
        return np.count_nonzero(np.abs(runs @ runs.T) < 1e-6)

    part = known.extruded([[0, 0], [60, 0], [60, 15], [40, 32], [0, 32]], 40)
    assert right_angles(solve(roughly(known.dashed(part, part.seen()), seed, 0.08))) == right_angles(part)


def test_a_rough_gable_is_not_taken_for_a_regular_pentagon():
    page = [[0.1, 3.6], [1.8, 5.4], [4, 2.5], [3.5, -0.7], [0, 0], [6.5, 6.8], [8.4, 3.8], [8.2, 0.8]]
    lines = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [1, 5], [2, 6], [3, 7], [5, 6], [6, 7]]
    assert len(solve(Drawing.checked(page, lines), Hints(least_error=0.39)).faces) == 7


def test_a_tent_whose_base_is_drawn_as_one_line_is_a_tent():
    page = [[0, 0], [1.9, 0.02], [0.9, 1.5], [4.4, 0.05], [3.5, 1.6]]
    solid = solve(Drawing.checked(page, [[0, 1], [1, 2], [2, 0], [1, 3], [3, 4], [4, 2]]), Hints(least_error=0.12))
    assert (solid.closed, len(solid.faces)) == (True, 5)


def test_a_precise_box_keeps_a_taper_of_two_degrees():
    part = known.extruded([[0, 0], [3, 0], [3 - 2 * np.tan(np.radians(2)), 2], [0, 2]], 2.5)
    assert edge_lengths(solve(in_sight(part, part.seen()))) == pytest.approx(edge_lengths(part), abs=1e-3)


def shaken(drawing, seed, error=0.002):
    spread = error * np.linalg.norm(np.ptp(drawing.vertices, axis=0))
    moves = np.random.default_rng(seed).normal(size=drawing.vertices.shape) * spread
    return Drawing(drawing.vertices + moves, drawing.edges, drawing.hidden)


@pytest.mark.parametrize("seed", range(3))
def test_a_wall_that_folds_by_a_degree_keeps_its_fold(seed):
    part = known.prism([[0, 0], [2.5, 0], [4, 0.026], [4, 3], [0, 3]], 0, 2)
    solid = solve(shaken(in_sight(part, part.seen(30, 30)), seed))
    assert (len(solid.faces), solid.seams, solid.status) == (7, (), "underdetermined")


@pytest.mark.parametrize("seed", range(3))
def test_a_lopsided_roof_stands_on_a_square_base(seed):
    part = known.extruded([[0, 0], [2, 0], [2, 3], [1.2, 3.7], [0.5, 3.85], [0, 3.5]], 4.5)
    solid = solve(shaken(in_sight(part, part.seen(-73, 42)), seed, 0.001))
    assert np.sort(np.ptp(solid.vertices[np.unique(solid.edges)] @ solid.axes.T, axis=0)) == pytest.approx(
        [2, 3.85, 4.5], rel=0.05
    )


def test_a_square_top_does_not_turn_the_rest_of_the_solid():
    part = known.extruded([[0, 0], [3, 0], [3, 0.8], [2.2, 0.8], [2.4, 1.6], [2.2, 3], [0.2, 3], [0.3, 1.8]], 2)
    solid = solve(in_sight(part, part.seen(45, np.degrees(np.arctan(np.sqrt(0.5))))))
    assert len(solid.faces) == len(part.faces)
    assert solid.volume == pytest.approx(volume_of(part), rel=1e-3)


def test_a_narrow_notch_keeps_its_tip():
    part = known.prism([[0, 0], [4, 0], [4, 3], [1.75, 3], [1.6, 1.2], [1.45, 3], [0, 3]], 0, 2)
    solid = solve(shaken(in_sight(part, part.seen(35, 30)), 0, 0.001))
    assert len(solid.faces) == len(part.faces)
    assert solid.volume == pytest.approx(volume_of(part), rel=0.03)


def test_a_slanted_edge_that_looks_upright_is_told_by_its_mirror_twins():
    base, top = np.array(rectangle(-1, -1, 1, 1)), np.array(rectangle(-0.6, -0.6, 0.6, 0.6))
    points = np.vstack([np.c_[base, np.zeros(4)], np.c_[top, np.full(4, 5.0)], [[0, 0, 6]]])
    triangles = [
        row if np.linalg.det(points[row] - [0, 0, 2]) > 0 else row[::-1] for row in ConvexHull(points).simplices
    ]
    whole = merged(points, np.array(triangles))
    obelisk = Known(whole.vertices, whole.faces)
    solid = solve(in_sight(obelisk, obelisk.seen(45, np.degrees(np.arctan(0.5**0.5)))))
    assert edge_lengths(solid) == pytest.approx(edge_lengths(obelisk), abs=0.01)


def turned(order, profile):
    """Regular rings about the z axis, from (radius, height) pairs. The first is the base, and the last the top."""
    points = np.vstack([np.c_[radius * polygon(order), np.full(order, height)] for radius, height in profile])
    loops = np.arange(len(points)).reshape(-1, order)
    onward = np.roll(loops, -1, axis=1)
    walls = np.stack([loops[:-1], onward[:-1], onward[1:], loops[1:]], axis=-1).reshape(-1, 1, 4)
    return Known(points, [[loops[0, ::-1].tolist()], *walls.tolist(), [loops[-1].tolist()]])


@pytest.mark.parametrize(
    "part",
    [
        turned(6, [(1.0, 0), (1.2, 0.9), (1.0, 1.7), (0.5, 2.1)]),
        turned(8, [(2, 0), (1.2, 0.7), (0.6, 0.4)]),
    ],
    ids=["urn", "crater"],
)
def test_rings_about_one_axis_go_on_round_the_back(part):
    solid = solve(shaken(in_sight(part, part.seen(13, 27)), 0))
    assert len(solid.faces) == len(part.faces)
    assert solid.volume == pytest.approx(volume_of(part), rel=0.06)


def test_a_step_whose_short_lines_are_left_out_is_bridged():
    part = known.prism([[0, 0], [3, 0], [3, 0.25], [3.6, 0.25], [3.6, 3], [0, 3]], 0, 2.5)
    drawing = in_sight(part, part.seen(30, 30))
    lengths = np.linalg.norm(np.diff(drawing.vertices[drawing.edges], axis=1)[:, 0], axis=1)
    kept = lengths > 1.01 * lengths.min()
    solid = solve(shaken(Drawing(drawing.vertices, drawing.edges[kept], drawing.hidden[kept]), 0))
    assert (solid.closed, len(solid.faces)) == (True, 8)


def test_rough_hexagonal_prisms_come_out_regular():
    part = known.prism(polygon(6), 0, 1.6)
    solids = [solve(roughly(in_sight(part, part.seen(20, 28)), seed)) for seed in range(6)]
    assert sum(len(np.unique(np.round(edge_lengths(solid), 5))) == 2 for solid in solids) >= 5


def test_a_grid_whose_lines_cross_lies_on_a_cube():
    cube, view = known.box(3, 3, 3), (33, 25)
    grid = np.array([[[k, 0, 0], [k, 0, 3]] for k in (1, 2)] + [[[0, 0, k], [3, 0, k]] for k in (1, 2)])
    sides = [grid, grid[..., [1, 0, 2]] + [3, 0, 0], grid[..., [0, 2, 1]] + [0, 0, 3]]
    drawing = in_sight(cube, cube.seen(*view))
    ends = Known(np.reshape(sides, (-1, 3)).astype(float), []).seen(*view)[:, :2]
    lines = len(drawing.vertices) + np.arange(len(ends)).reshape(-1, 2)
    solid = solve(Drawing.checked([*drawing.vertices, *ends], [*drawing.edges, *lines]))
    assert (solid.closed, len(solid.faces), is_square(solid)) == (True, 6, True)


def test_the_search_can_be_cancelled_at_any_stage():
    drawing, calls = in_sight(POCKET, POCKET.seen()), []
    solve(drawing, checkpoint=lambda: calls.append(None))
    for last in (0, len(calls) // 2, len(calls) - 1):
        remaining = iter(range(last))

        def checkpoint(remaining=remaining):
            if next(remaining, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            solve(drawing, checkpoint=checkpoint)


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.floats(0, 360), st.floats(8, 60), st.sampled_from([0, 0.03, 0.15]))
def test_any_rough_drawing_gives_a_valid_solid_or_a_status(seed, azimuth, elevation, sway):
    rng = np.random.default_rng(seed)
    corners = int(rng.integers(3, 8))
    outline = polygon(corners, phase=rng.random()) * rng.uniform(0.4, 1, (corners, 1))
    part = known.prism(outline, 0, rng.uniform(0.2, 2)) if seed % 2 else known.pyramid(outline, [0, 0, 1.5])
    solid = solve(roughly(in_sight(part, part.seen(azimuth, elevation)), seed, sway))
    assert solid.status == "exact" or solid.problems
    if solid.closed:
        assert solid.volume > 0
        assert np.linalg.norm(np.diff(solid.vertices[solid.edges], axis=1), axis=2).min() > 1e-7
        for face in solid.faces:
            points = solid.vertices[np.concatenate(face)]
            assert np.linalg.svd(points - points.mean(axis=0))[1][2] < 1e-5
