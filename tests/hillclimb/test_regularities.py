"""Each regularity on a figure small enough to work out by hand."""

from math import acos, asin, atan, cos, exp, pi, radians, sin, sqrt, tan

import numpy as np
import pytest
from pytest import approx

from sketchapp.geometry.arrays import sides
from sketchapp.hillclimb.objective import lines_acted_on, objective_of
from sketchapp.hillclimb.search import empty_log, search, start_at
from sketchapp.hillclimb.settings import Regularity
from sketchapp.hillclimb.sketch import Sketch, compliance
from sketchapp.hillclimb.topology import Topology
from tests.known_solids import ELL, box, prism

TWO_LINES = [[0, 1], [2, 3]]
TRIPOD = [[0, 1], [0, 2], [0, 3]]
SQUARED_LENGTHS = (Regularity.FACE_PLANARITY, Regularity.LINE_COLLINEARITY)


def sketch_of(points, edges=None, faces=()):
    if edges is None:
        edges = sorted({tuple(sorted(side)) for face in faces for loop in face for side in sides(loop)})
    return Sketch.of_view(Topology(np.array(edges), list(faces), points), points[:, :2])


def value(regularity, points, edges=None, faces=()):
    """As the kernel measures it, in the figure's own units."""
    points = np.array(points, float)
    sketch = sketch_of(points, edges, faces)
    objective, log, ones = objective_of(sketch), empty_log(0), np.ones(12)
    state = start_at(objective, np.column_stack([sketch.points, points[:, 2] / sketch.scale]))
    search(objective, state, ones, ones, False, ones, 0, log)
    return log.terms[0, regularity] * (sketch.scale**2 if regularity in SQUARED_LENGTHS else 1)


def of_face(regularity, points):
    return value(regularity, points, faces=[[list(range(len(points)))]])


def mu(deviations):
    return 1.1 * exp(-(deviations**2)) - 0.1


def test_compliance_fades_from_one_to_exactly_zero():
    assert compliance(np.array([0, 7, -7, 11.0]), 7) == approx([1, 0.304667, 0.304667, 0], abs=1e-6)


def test_msda_of_a_right_isosceles_triangle():
    assert of_face(Regularity.MSDA, [[0, 0, 0], [3, 0, 4], [0, 5, 0]]) == approx((pi / 6) ** 2 + 2 * (pi / 12) ** 2)


def test_planarity_of_a_saddle():
    saddle = [[0, 0, 0.1], [2, 0, -0.1], [2, 2, 0.1], [0, 2, -0.1]]
    assert of_face(Regularity.FACE_PLANARITY, saddle) == approx(4 * 0.1**2)


def test_planarity_counts_holes_and_agrees_with_a_singular_value():
    points = np.array([[0, 0, 0], [9, 0, 5], [0, 9, 2], [1, 1, 3], [1, 3, 0], [3, 1, 2]])
    least = np.linalg.svd(points - points.mean(axis=0))[1][-1]
    assert value(Regularity.FACE_PLANARITY, points, faces=[[[0, 1, 2], [3, 4, 5]]]) == approx(least**2)


@pytest.mark.parametrize("edges", [TWO_LINES, [[0, 1], [3, 2]]])
def test_parallelism_whichever_way_the_lines_were_drawn(edges):
    points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 1]]
    assert value(Regularity.LINE_PARALLELISM, points, edges) == approx((pi / 4) ** 2)


@pytest.mark.parametrize(("degrees", "factor"), [(3.5, mu(0.5)), (12, 0)])
def test_parallelism_counts_as_far_as_the_drawing_shows_it(degrees, factor):
    points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1 + tan(radians(degrees)), 0]]
    assert value(Regularity.LINE_PARALLELISM, points, TWO_LINES) == approx(factor * radians(degrees) ** 2)


def test_verticality():
    points = [[0, 2, 1], [0, 0, 0], [1, 0, 0], [2, 1, 5]]
    assert value(Regularity.LINE_VERTICALITY, points, TWO_LINES) == approx(atan(1 / 2) ** 2)


def test_isometry_of_ratios_one_and_five_thirds():
    points = [[0, 0, 0], [7, 0, 0], [0, 1, 0], [3, 1, 4]]
    assert value(Regularity.ISOMETRY, points, TWO_LINES) == approx(2 * (1 / 3) ** 2)


def fan(*degrees, depth=0.0):
    return [[0, 0, 0], *([cos(radians(angle)), sin(radians(angle)), depth] for angle in degrees)]


@pytest.mark.parametrize(
    ("junction", "expected"),
    [
        (fan(0, 120, 240), 3 * (pi / 6) ** 2),
        (fan(0, 120, 240, depth=sqrt(0.5)), 0),
        (fan(0, 30, 60), 0),
        (fan(0, 210, 60), 0),  # spans 60° once a line is reversed
        (fan(0, 43, 86), mu(cos(radians(86)) / 0.1) * (2 * radians(47) ** 2 + radians(4) ** 2)),
    ],
)
def test_corner_orthogonality(junction, expected):
    assert value(Regularity.CORNER_ORTHOGONALITY, junction, TRIPOD) == approx(expected)


def test_skewed_orthogonality():
    slanted_ell = [[x + y, y, 0] for x, y in ELL]
    trapezium = [[0, 0, 0], [5, 0, 0], [5, 2, 0], [2, 2, 0]]
    assert of_face(Regularity.SKEWED_FACIAL_ORTHOGONALITY, slanted_ell) == approx(6 * (pi / 4) ** 2)
    beta = np.array([0, 0, 0.5, 0.5])  # sine × cosine of turns of 90°, 90°, 45° and 135°, with alternating signs
    assert of_face(Regularity.SKEWED_FACIAL_ORTHOGONALITY, trapezium) == approx(
        mu(beta.std() / 0.2) * 2 * (pi / 4) ** 2
    )


def test_skewed_symmetry():
    gable = [[-1, 0], [1, 0], [1, 3], [0, 3.7], [-1, 3]]
    slanted = [[x + y / 2, y, 0] for x, y in gable]
    assert of_face(Regularity.SKEWED_FACIAL_SYMMETRY, slanted) == approx(2 * atan(1 / 2) ** 2)
    assert of_face(Regularity.SKEWED_FACIAL_SYMMETRY, [[x, y, 2 * y] for x, y in gable]) == approx(0, abs=1e-12)
    lopsided = [[0, 0, 0], [9, 0, 1], [8, 1, 0], [2, 6, 3], [1, 2, 0]]
    assert of_face(Regularity.SKEWED_FACIAL_SYMMETRY, lopsided) == 0


def test_line_orthogonality_leaves_out_collinear_lines():
    assert value(Regularity.LINE_ORTHOGONALITY, fan(0, 60, 180), TRIPOD) == approx(2 * (pi / 6) ** 2)


def test_face_perpendicularity_of_two_hinged_faces():
    points = [[0, 0, 0], [0, 1, 0], [-1, 1, 0], [-1, 0, 0], [2, 0.3, 1]]
    hinge = acos(2 / sqrt(5))
    faces = [[[0, 1, 2, 3]], [[1, 0, 4]]]
    assert value(Regularity.FACE_PERPENDICULARITY, points, faces=faces) == approx(asin(cos(hinge)) ** 2)


def test_collinearity_needs_more_than_parallel_lines():
    bent = [[0, 0, 0], [1, 0, 1], [2, 0, 0], [4, 0, 0]]
    assert value(Regularity.LINE_COLLINEARITY, bent, TWO_LINES) == approx(1)
    assert value(Regularity.LINE_COLLINEARITY, [*bent[:2], [2, 0.2, 0], [4, 0.2, 0]], TWO_LINES) == 0


def test_whole_symmetry_of_a_tilted_ell():
    ell = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]
    assert of_face(Regularity.WHOLE_SYMMETRY, [[0.6 * x, y, 0.8 * x] for x, y in ell]) == approx(8**2 / 3)


def test_which_lines_each_acts_on():
    known = box()
    acted_on = lines_acted_on(sketch_of(known.seen(), known.edges, known.faces))
    assert known.edges[acted_on[Regularity.LINE_VERTICALITY]].tolist() == [[0, 4], [1, 5], [2, 6], [3, 7]]
    assert len(acted_on[Regularity.LINE_COLLINEARITY]) == 0
    assert all(len(lines) == 12 for lines in acted_on[: Regularity.LINE_COLLINEARITY])


def test_a_true_right_angled_solid_scores_zero():
    known = prism(ELL)
    for name in ("FACE_PLANARITY", "LINE_PARALLELISM", "CORNER_ORTHOGONALITY", "FACE_PERPENDICULARITY", "MSDA"):
        assert value(Regularity[name], known.seen(), faces=known.faces) == approx(0, abs=1e-9)
