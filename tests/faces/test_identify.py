import numpy as np
import pytest

from sketchapp.faces.identify import identify_faces
from sketchapp.faces.lacks import what_is_lacking
from sketchapp.faces.noise import estimate_noise
from sketchapp.faces.rejections import rejected_cycles
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import Solid
from tests.known_solids import ELL, box, extruded, mitred_frame, notched_box, outlines, pyramid, rectangle


@pytest.mark.parametrize("wobble", [0, 0.003])
@pytest.mark.parametrize(
    "known", [box(), extruded(ELL, 2), pyramid(rectangle(0, 0, 2, 3), [1, 1.5, 2]), notched_box(), mitred_frame()]
)
def test_faces_are_the_true_ones_and_close(known, wobble):
    report = identify_faces(known.drawn(wobble=wobble))
    assert outlines(report.faces) == outlines(known.faces)
    assert not report.problems
    assert Solid(known.vertices, known.edges, report.faces).closed


def test_a_half_finished_box_has_the_faces_that_are_complete():
    drawing = box().drawn()
    report = identify_faces(Drawing.checked(drawing.vertices, drawing.edges[1:]))
    assert len(report.faces) == 4
    assert outlines(report.faces) < outlines(box().faces)
    assert [(p.message, p.edges) for p in report.problems] == [
        ("Draw the suggested line between the marked corners", ((0, 1),))
    ]


def test_a_split_line_lacks_nothing_and_its_vertex_is_in_both_faces():
    drawing = box().drawn()
    vertices = np.vstack([drawing.vertices, drawing.vertices[:2].mean(axis=0)])
    report = identify_faces(Drawing.checked(vertices, [*drawing.edges[1:], [0, 8], [8, 1]]))
    assert not report.problems
    assert sorted(len(face[0]) for face in report.faces) == [4, 4, 4, 4, 5, 5]


def test_loose_ends_are_counted():
    (problem,) = what_is_lacking(Drawing.checked([[0, 0], [1, 0]], [[0, 1]]))
    assert (problem.message, problem.edges) == ("Draw on from the 2 loose ends of the marked lines", ((0, 1),))


def test_an_empty_drawing_has_no_faces():
    assert identify_faces(Drawing.checked([], [])).faces == []


def test_a_frames_cross_section_is_rejected_as_an_inner_wall():
    frame = mitred_frame()
    reasons = {frozenset(r.loop): r.reason for r in rejected_cycles(frame.drawn(), frame.faces)}
    assert "inside the solid" in reasons[frozenset({0, 4, 8, 12})]
    assert not reasons.keys() & {frozenset(face[0]) for face in frame.faces}


@pytest.mark.parametrize("wobble", [0.0005, 0.002, 0.008])
def test_precision_is_estimated_without_much_bias(wobble):
    estimates = [estimate_noise(notched_box().drawn(wobble=wobble, seed=seed)) for seed in range(15)]
    assert np.median(estimates) == pytest.approx(wobble, rel=0.3)
