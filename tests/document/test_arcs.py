import json
from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp.document import edits, hinting, transform
from sketchapp.document.document import Document
from sketchapp.document.saved_body import digest_of
from sketchapp.formats.drawing_json import decode, encode
from sketchapp.geometry.arcs import FULL_TURN, Arc
from sketchapp.geometry.drawing import MAX_ARCS, Drawing
from sketchapp.geometry.facts import Fact, Kind

RADII = ((50.0, 0.0), (0.0, 25.0))
TOP, FRONT, BACK = Arc((0, 100), RADII), Arc((0, 0), RADII, np.pi, np.pi), Arc((0, 0), RADII, 0, np.pi, hidden=True)
SIDES = [(-50, 0), (-50, 100), (50, 0), (50, 100)], [(0, 1), (2, 3)]


@pytest.fixture
def cylinder():
    return Document.from_drawing(Drawing.checked(*SIDES, arcs=[TOP, FRONT, BACK]))


def test_the_nearest_point_and_the_box_agree_with_dense_sampling():
    random = np.random.default_rng(0)
    for sweep in (*random.uniform(0.3, 6, 20), FULL_TURN, FULL_TURN):
        arc = Arc.of(random.normal(size=2), random.normal(size=(2, 2)), random.uniform(-4, 4), sweep)
        dense, points = arc.at(arc.start + np.linspace(0, sweep, 20_000)), arc.centre + random.normal(size=(9, 2))
        gaps = np.linalg.norm(points[:, None] - dense, axis=2).min(axis=1)
        assert arc.nearest(points)[1] == pytest.approx(gaps, abs=2e-3)
        assert arc.nearest(dense[::999])[1].max() < 1e-6
        assert arc.box == pytest.approx(np.array([dense.min(axis=0), dense.max(axis=0)]), abs=1e-6)


def test_arcs_and_what_is_said_of_them_are_saved(cylinder):
    document = edits.add_arc(edits.erase(cylinder, arcs=[0]), TOP)
    document = hinting.veto(document, Fact(Kind.EQUAL_RADIUS, arcs=(1, document.arc_ids[-1])))
    document = hinting.require(document, Fact(Kind.TANGENT, ((0, 1),), arcs=(2,)))
    opened = decode(encode(document))
    assert opened.drawing().arcs == (FRONT, BACK, TOP)
    assert opened.all_hints == document.all_hints
    assert opened.all_hints.vetoed[0].arcs == (0, 2)
    assert digest_of(opened.drawing()) == digest_of(document.drawing()) != digest_of(cylinder.drawing())
    assert not edits.erase(document, arcs=[1]).hints.vetoed


def opened(*arcs):
    return decode(json.dumps({"vertices": [], "edges": [], "arcs": arcs}).encode())


def test_an_arc_may_be_typed_briefly():
    circle = {"centre": [1, 2], "radii": [[3, 0], [0, 3]]}
    whole, rounded, backwards = opened(circle, circle | {"sweep": 6.28}, circle | {"sweep": -np.pi / 2}).arcs.values()
    assert whole == rounded == Arc((1, 2), ((3, 0), (0, 3)))
    assert backwards.ends == pytest.approx(np.array([(4, 2), (1, -1)]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sweep": 360}, "radians"),
        ({"sweep": 0}, "radians"),
        ({"radii": [3, 2]}, "two radii"),
        ({"radii": [[0, 0], [0, 0]]}, "no size"),
        ({"centre": [0, float("nan")]}, "usable numbers"),
        ({"centre": ["0", "0"]}, "usable numbers"),
        ({"hidden": "no"}, "true or false"),
    ],
)
def test_a_bad_arc_is_refused_by_name(change, cause):
    with pytest.raises(ValueError, match=f"arc 0 .*{cause}"):
        opened({"centre": [1, 2], "radii": [[3, 0], [0, 3]]} | change)


def test_arcs_are_limited_and_must_be_arcs():
    with pytest.raises(ValueError, match="the limit is 5,000"):
        sketchapp.reconstruct([], [], arcs=[TOP] * (MAX_ARCS + 1))
    with pytest.raises(ValueError, match="must be an Arc"):
        sketchapp.reconstruct([], [], arcs=[(0, 0, 5)])
    with pytest.raises(ValueError, match='"centre" and "radii"'):
        opened({"center": [0, 0]})


def test_an_arc_follows_its_ends_and_keeps_its_plane(cylinder):
    moved = edits.move_vertices(cylinder, {2: (70, 10)})
    assert moved.arcs[0] == TOP
    assert moved.arcs[1].ends == pytest.approx(np.array([(-50, 0), (70, 10)]))
    assert moved.arcs[2].centre == pytest.approx(moved.arcs[1].centre)
    assert moved.arcs[2].hidden
    assert np.abs(moved.arcs[1].principal) / moved.arcs[1].size == pytest.approx(np.diag([1, 0.5]))


def test_a_moved_arc_takes_along_what_ends_on_it(cylinder):
    corners = edits.corners_on(cylinder, [1])
    moved = transform.transformed(cylinder, corners, np.eye(2), np.zeros(2), np.array([0, -30]), arcs=[1])
    assert corners == {0, 2}
    assert np.array([arc.centre for arc in moved.arcs.values()]) == pytest.approx(
        np.array([(0, 100), (0, -30), (0, -30)])
    )


def test_a_copy_has_the_arcs(cylinder):
    both = transform.with_copy(cylinder, transform.excerpt(cylinder, [0], [2]), np.array([200.0, 0.0]))[0]
    assert both.drawing().arcs[3:] == (replace(BACK, centre=(200, 0)),)
    assert transform.bounds(both, both.vertices, both.arcs).tolist() == [[-50, -25], [250, 125]]


def test_the_hill_climb_inflates_the_straightened_outline_and_says_so():
    solid = sketchapp.reconstruct(*SIDES, method="adaptive", arcs=[TOP, FRONT, BACK])
    assert (len(solid.vertices), len(solid.edges)) == (24, 26)
    assert solid.vertices[:4, :2].tolist() == [list(corner) for corner in SIDES[0]]
    assert "straightened" in solid.problems[0].message


def test_a_drawing_of_arcs_alone_is_exported(tmp_path):
    sketchapp.save(Document.from_drawing(Drawing.checked([], [], arcs=[FRONT, BACK])), tmp_path / "rim.svg")
    assert "dasharray" in (tmp_path / "rim.svg").read_text()


def test_a_corner_that_only_lies_behind_an_ellipse_stays_where_it_is():
    corner = Drawing.checked([(0, 125), (-90, 200), (90, 200), (50, 100)], [(0, 1), (0, 2), (2, 3)], arcs=[TOP])
    assert edits.corners_on(Document.from_drawing(corner), [0]) == {3}
