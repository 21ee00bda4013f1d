import json

import numpy as np
import pytest

from sketchapp.cad.visibility import from_above
from sketchapp.document.edits import add_line, add_vertex, erase, move_vertices
from sketchapp.document.truth import truth_error
from sketchapp.formats.drawing_json import decode, encode
from sketchapp.geometry.solid import Solid
from sketchapp.learn.objects import read_objects
from sketchapp.learn.projection import PAGE_SIZE, project

VIEW = from_above(30, 25)


@pytest.fixture
def cube(small_objects):
    return read_objects([small_objects]).objects[0].solid


def test_only_the_lines_of_a_cubes_furthest_corner_are_dashed(cube):
    document = project(cube, VIEW, dashes=True)
    furthest = min(document.truth, key=lambda vertex: document.truth[vertex][2])
    assert [line.hidden for line in document.lines.values()] == [furthest in edge for edge in cube.edges]
    assert not project(cube, VIEW).drawing().hidden.any()


def test_a_view_along_an_edge_is_still_a_drawing(cube):
    assert len(decode(encode(project(cube, np.eye(3), dashes=True))).lines) == 4


def test_jitter_moves_the_drawing_and_not_the_truth(cube):
    exact, rough = project(cube, VIEW), project(cube, VIEW, jitter=0.01)
    assert rough.truth == exact.truth
    assert 0.005 < np.std(rough.drawing().vertices - exact.drawing().vertices) / PAGE_SIZE < 0.02


def test_the_truth_follows_its_vertices_through_edits_and_a_file(cube):
    whole = project(cube, VIEW)
    document, new = add_vertex(erase(whole, vertices=[0]), (5, 5))
    reopened = decode(encode(add_line(document, new, 1)))
    assert reopened.truth == {vertex - 1: whole.truth[vertex] for vertex in range(1, 8)}


@pytest.mark.parametrize("truth", [5, [None], [[1, 2], None], [[1, 2, "3"], None], [[1, 2, float("nan")], None]])
def test_a_malformed_truth_is_refused(truth):
    with pytest.raises(ValueError, match="truth must hold"):
        decode(json.dumps({"vertices": [[0, 0], [1, 1]], "edges": [[0, 1]], "truth": truth}).encode())


def test_the_error_is_per_corner_and_lapses_when_the_drawing_is_no_longer_that_view(cube):
    document = project(cube, VIEW)
    points = np.array(list(document.truth.values()))
    found = points * [1, 1, -1] + [0, 0, 30]
    found[0, 2] += 80
    solid = Solid(found, cube.edges, cube.faces)
    assert truth_error(document, solid) == pytest.approx(10 / np.linalg.norm(np.ptp(points, axis=0)))
    assert truth_error(move_vertices(document, dict(enumerate(2 * points[:, :2]))), solid) is None
