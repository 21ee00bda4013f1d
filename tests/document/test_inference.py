import numpy as np
import pytest

from sketchapp.document.inference import infer
from sketchapp.geometry.drawing import Drawing

CORNER = Drawing.checked([(0, 0), (180, -60), (320, 10)], [(0, 1), (1, 2)])


def guess(pointer, origin=None, **options):
    found = infer(CORNER, np.array(pointer, float), 7, None if origin is None else np.array(origin, float), **options)
    return found and (found.label, found.point.round(6).tolist())


@pytest.mark.parametrize(
    ("origin", "pointer", "label", "point"),
    [
        ((320, 10), (145, 66), "Closes a parallelogram", [140, 70]),
        ((0, 0), (4, 150), "Vertical", [0, 150]),
        ((0, 200), (91, 173), "Parallel", [90, 170]),
        ((0, 200), (184, 141), "Parallel, equal length", [180, 140]),
        ((320, 10), (399, 52), "In line", [400, 50]),
        ((100, 0), (101, 80), "Vertical, in line with a corner", [100, 83.333333]),
    ],
)
def test_each_inference(origin, pointer, label, point):
    assert guess(pointer, origin) == (label, point)


def test_a_length_is_matched_in_any_direction_from_its_corner():
    label, point = guess((134, 136), (0, 0))
    assert (label, np.hypot(*point)) == ("Equal length", pytest.approx(np.hypot(180, 60)))


def test_the_middle_of_a_line():
    assert guess((95, -30), over=CORNER.vertices[:2]) == ("Midpoint", [90, -30])


def test_nothing_is_made_up():
    assert guess((60, 100), (0, 0)) is None
