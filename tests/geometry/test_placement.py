import numpy as np
import pytest
from pytest import approx

from sketchapp.geometry.solid import Solid
from tests.known_solids import ELL, box, prism, pyramid, rectangle


def solid_of(known):
    return Solid(known.seen() * 17 + 5, known.edges, known.faces)


@pytest.mark.parametrize("known", [box(), prism(ELL), pyramid(rectangle(0, 0, 3, 2), [1.5, 1, 2.5])])
def test_a_solid_stands_as_it_did_before_it_was_drawn(known):
    assert solid_of(known).placed().vertices == approx(known.vertices * 100 / 3, abs=1e-9)


def test_units_and_placing_twice():
    placed = solid_of(box()).placed("in")
    assert np.ptp(placed.vertices[:, 0]) == approx(100 / 25.4)
    assert placed.placed("cm").vertices == approx(placed.vertices * 2.54)
    with pytest.raises(ValueError, match="furlong"):
        placed.placed("furlong")


def test_lines_with_no_faces_keep_the_top_of_the_page_up():
    line = Solid(np.array([[0, 0, 0], [0, 2, 0.0]]), np.array([[0, 1]]), [])
    assert line.placed().vertices.tolist() == [[0, 0, 0], [0, 0, 100]]
