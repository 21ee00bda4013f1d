"""Drawings as people really make them: other cameras, accidents, split lines, and no hidden lines."""

from itertools import pairwise

import numpy as np
import pytest
import shapely

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Fact, Hints, Kind
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import Known, dashed, level, outlines, polygon, rectangle, shape_error

ISOMETRIC = 45, np.degrees(np.arctan(0.5**0.5))


def edge_lengths(solid):
    return np.sort(np.linalg.norm(np.diff(solid.vertices[solid.edges], axis=1)[:, 0], axis=1))


def assert_is_box(solid, proportions, rel=1e-6):
    assert (solid.status, solid.problems, len(solid.faces), solid.closed) == ("exact", (), 6, True)
    sizes = edge_lengths(solid)[::4]
    assert solid.volume == pytest.approx(sizes.prod(), rel=1e-7)
    assert sizes / sizes[0] == pytest.approx(np.sort(proportions) / min(proportions), rel=rel)


def as_the_canvas_joins_it(segments):
    """Ends that coincide are one vertex, and a line is split wherever another ends on it."""
    points = np.unique(np.round(np.reshape(segments, (-1, 2)), 9) + 0.0, axis=0)
    edges = set()
    for a, b in segments:
        on = np.flatnonzero(shapely.distance(shapely.points(points), shapely.linestrings([a, b])) < 1e-6)
        on = on[np.argsort(points[on] @ (b - a))].tolist()
        edges |= {tuple(sorted(pair)) for pair in pairwise(on)}
    return Drawing.checked(points, sorted(edges))


def in_sight(part, seen, steps=400):
    """Only the visible stretches of each line; one that passes behind a face ends loose on its edge."""
    ends = seen[part.edges]
    samples = (ends[:, :1] + np.linspace(0, 1, steps + 1)[:, None] * (ends[:, 1:] - ends[:, :1])).reshape(-1, 3)
    lines = np.arange(len(samples)).reshape(-1, steps + 1) + len(seen)
    faces = PackedFaces.of(np.vstack([seen, samples]) / diagonal(seen), part.faces)
    shown = (
        faces.hidden_shares(np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2), 1).reshape(-1, steps) == 0
    )
    points, edges = list(seen[:, :2]), []
    for (a, b), line, flags in zip(part.edges, lines - len(seen), shown, strict=True):
        for first, last in np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2):
            if last - first > 0.03 * steps:
                points += [samples[line[first], :2], samples[line[last], :2]]
                edges.append([a if first == 0 else len(points) - 2, b if last == steps else len(points) - 1])
    return Drawing.checked(points, edges)


@pytest.mark.parametrize(("offset", "name"), [(0.5, "cabinet oblique"), (1.0, "cavalier oblique"), (0.7, "oblique")])
def test_two_offset_squares_are_a_cube(offset, name):
    square = np.array(rectangle(0, 0, 1, 1), float)
    solid = solve(Drawing.checked([*square, *(square + offset * np.array([0.8, 0.6]))], known.box().edges))
    assert_is_box(solid, [1, 1, 1])
    assert solid.camera.name == name
    assert solid.vertices[0, 2] > solid.vertices[4, 2]


def test_an_oblique_drawings_depth_can_be_set():
    square = np.array(rectangle(0, 0, 1, 1), float)
    drawing = Drawing.checked([*square, *(square + np.array([0.4, 0.3]))], known.box().edges)
    assert_is_box(solve(drawing, Hints(depth_scale=0.26)), [1, 1, 0.5 / 0.26])


@pytest.mark.parametrize(
    ("azimuth", "elevation", "eye", "name"),
    [(0, 0, (3, 2.2), "one-point"), (35, 0, (0, 3), "two-point"), (35, 25, (0, 0), "three-point")],
)
def test_perspective_is_recognised(azimuth, elevation, eye, name):
    part = known.extruded(known.ELL, 2)
    seen = Known(part.vertices - part.vertices.mean(axis=0), part.faces).seen(azimuth, elevation) - np.array([*eye, 0])
    drawing = dashed(part, seen / (1 - seen[:, 2:] / 7))
    solid = solve(drawing)
    assert (solid.status, solid.camera.name) == ("exact", f"{name} perspective")
    assert solid.camera.project(solid.vertices)[:, :2] == pytest.approx(drawing.vertices, abs=1e-3)
    assert shape_error(solid, part) < (0.1 if name == "one-point" else 0.01)  # one point does not fix depth's scale


@pytest.mark.parametrize(("distance", "projection"), [(40, "perspective"), (np.inf, "orthographic")])
def test_insisting_on_perspective_does_not_bend_the_solid(distance, projection):
    part = known.box(2, 1, 1.3)
    seen = Known(part.vertices - part.vertices.mean(axis=0), part.faces).seen(35, 25)
    page = seen[:, :2] / (1 - seen[:, 2:] / distance) + np.random.default_rng(0).normal(0, 0.006, (8, 2))
    solid = solve(Drawing.checked(page, part.edges), Hints(camera="perspective"))
    assert solid.camera.projection == projection
    assert shape_error(solid, part) < 0.005
    assert any("do not converge" in problem.message for problem in solid.problems) == (distance == np.inf)


@pytest.mark.parametrize("proportions", [(1, 1, 1), (2, 1, 1), (1, 1, 3), (3, 2, 1)])
def test_an_isometric_box_is_found_through_its_coincidences(proportions):
    part = known.box(*proportions)
    solid = solve(as_the_canvas_joins_it(part.seen(*ISOMETRIC)[part.edges, :2]))
    assert_is_box(solid, proportions)
    assert solid.camera.name == "isometric"


def test_a_rough_hexagon_with_three_spokes_is_a_cube():
    page = np.vstack([polygon(6, phase=np.pi / 6), [0, 0]]) + np.random.default_rng(0).normal(0, 0.008, (7, 2))
    solid = solve(Drawing.checked(page, [*((k, (k + 1) % 6) for k in range(6)), (6, 0), (6, 2), (6, 4)]))
    assert_is_box(solid, [1, 1, 1], rel=0.04)
    assert len(solid.inferred) == 3
    assert solid.vertices[6, 2] > solid.vertices[7, 2]


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize(
    ("part", "azimuth"),
    [
        (known.box(), 33),
        (known.extruded(known.ELL, 2), -33),
        (known.extruded([[0, 0], [3, 0], [3, 2], [2.2, 2], [2.2, 0.7], [0.8, 0.7], [0.8, 2], [0, 2]], 2.5), 33),
        (known.prism(polygon(6), 0, 1.4), 20),
        (known.pyramid(rectangle(0, 0, 2, 3), [1, 1.5, 2]), 33),
        (known.loft(level(rectangle(0, 0, 3, 2), 0), level(rectangle(0.6, 0.4, 2.4, 1.6), 2.5)), 33),
        (known.hip_house(), 33),
        (known.box().holding(known.prism(rectangle(1, 0.6, 2, 1.4), 1.3, 2.5), {1: 0}), 33),
    ],
)
def test_the_back_is_completed_from_the_lines_in_sight(part, azimuth, split):
    drawing = in_sight(part, part.seen(azimuth))
    if split:
        ends = drawing.vertices[drawing.edges]
        for line, end in np.argwhere(drawing.edges >= len(part.vertices)):
            others = shapely.multilinestrings(np.delete(ends, line, axis=0))
            ends[line, end] = shapely.get_coordinates(shapely.shortest_line(others, shapely.points(ends[line, end])))[0]
        drawing = as_the_canvas_joins_it(ends)
    solid, truth = solve(drawing), edge_lengths(part)
    assert (solid.status, solid.problems, len(solid.faces)) == ("exact", (), len(part.faces))
    assert edge_lengths(solid) == pytest.approx(truth, abs=0.01)


def test_a_flip_that_would_show_the_inferred_lines_is_set_aside_and_named():
    drawing = in_sight(known.extruded(known.ELL, 2), known.extruded(known.ELL, 2).seen(-33))
    depths = solve(drawing).vertices[:12, 2]
    drawn = np.flatnonzero(drawing.degrees[:12])
    flip = Fact(Kind.NEARER, ((int(drawn[depths[drawn].argmin()]), int(drawn[depths[drawn].argmax()])),))
    assert "Set aside" in solve(drawing, Hints(required=(flip,))).problems[0].message


def test_a_line_dashed_only_where_it_is_hidden_is_one_line():
    part = known.extruded(known.ELL, 2)
    whole = dashed(part, part.seen(-33))
    lines = shapely.linestrings(whole.vertices[whole.edges])
    first, second = shapely.STRtree(lines).query(lines, "crosses")
    crossings = shapely.get_coordinates(shapely.intersection(lines[first], lines[second]))
    ends = whole.vertices[whole.edges]
    pieces = [[ends[line, 0], crossing] for line, crossing in zip(first, crossings, strict=True)]
    joined = as_the_canvas_joins_it(np.array([*ends, *pieces]))
    solid = solve(joined)
    assert len(joined.vertices) > 12
    assert (solid.status, solid.problems) == ("exact", ())
    assert edge_lengths(solid) == pytest.approx(edge_lengths(part))


@pytest.mark.parametrize("profile", [[[0, 0], [1, 0.8], [2, 0]], [[0, 0], [1, 0.4], [2, 0], [3, 0.4], [4, 0]]])
def test_a_folded_sheet_is_a_surface(profile):
    solid_form = known.extruded(profile, 3)
    sheet = Known(solid_form.vertices, solid_form.faces[2:-1])
    solid = solve(sheet.drawn(20, 40))
    assert (solid.status, solid.closed) == ("underdetermined", False)
    assert outlines(solid.faces) == outlines(sheet.faces)
    assert "open surface" in solid.problems[0].message


def test_penroses_triangle_is_impossible():
    """Three like faces, each a third of a turn from the last, on a grid of triangles."""
    basis = np.array([[1, 0], [0.5, 0.75**0.5]])
    face = np.array([[1, 0], [8, 0], [8, 1], [2, 1], [2, 5], [1, 6]]) @ basis
    centre = np.array([3, 3]) @ basis
    turns = [np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]]) for a in np.radians([0, 120, 240])]
    loops = [(face - centre) @ turn for turn in turns]
    solid = solve(as_the_canvas_joins_it(np.vstack([np.stack([loop, np.roll(loop, 1, 0)], axis=1) for loop in loops])))
    assert solid.status == "impossible"
    assert len(solid.problems[0].edges) >= 6


def test_a_box_with_snapped_squares_and_an_eyeballed_back_is_still_a_box():
    page = np.array([*rectangle(0, 0, 120, 90), *rectangle(52, 33, 167, 119.5)])
    solid = solve(Drawing.checked(page + np.random.default_rng(0).normal(0, 0.08, page.shape), known.box().edges))
    assert solid.volume == pytest.approx(edge_lengths(solid)[::4].prod(), rel=1e-7)


def test_a_gable_drawn_across_its_wall_does_not_hide_the_house():
    house = known.extruded([[0, 0], [2, 0], [2, 1], [1, 1.7], [0, 1]], 3)
    drawing = in_sight(house, house.seen(50, 15))
    solid = solve(Drawing.checked(drawing.vertices, [*drawing.edges, [7, 9]]))
    assert (solid.status, len(solid.faces)) == ("exact", 7)
    assert solid.volume == pytest.approx(2.7 * 3, rel=1e-3)


def test_nearly_all_sloppy_boxes_come_out_square():
    solids = [solve(known.box().drawn(20 + 2 * seed, 25, wobble=0.012, seed=seed)) for seed in range(20)]
    assert sum(solid.volume == pytest.approx(edge_lengths(solid)[::4].prod(), rel=1e-6) for solid in solids) >= 19
