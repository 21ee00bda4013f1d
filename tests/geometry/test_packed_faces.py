import numpy as np
import pytest

from sketchapp.geometry.packed_faces import PackedFaces
from tests import known_solids as known


def cut_lines(part):
    return (PackedFaces.of(part.vertices / 4, part.faces).cuts(part.edges, 1e-6) >= 0).sum()


def test_volume_and_areas_are_a_boxs():
    faces = PackedFaces.of(known.box().vertices, known.box().faces)
    assert faces.volume == pytest.approx(7.8)
    assert np.sort(faces.areas) == pytest.approx([2.6, 2.6, 3.9, 3.9, 6, 6])


def test_three_edges_of_a_box_are_hidden():
    part = known.box()
    shares = PackedFaces.of(part.seen() / 4, part.faces).hidden_shares(part.edges)
    assert np.sort(shares) == pytest.approx([0] * 9 + [1] * 3)


@pytest.mark.parametrize(("floor", "cuts"), [(0.5, 0), (0.0, 4), (-0.5, 4)])
def test_a_pocket_may_not_reach_the_far_side(floor, cuts):
    assert cut_lines(known.box().holding(known.prism(known.rectangle(1, 0.5, 2, 1.5), floor, 1.3), {1: 1})) == cuts


@pytest.mark.parametrize(("gap", "sound"), [(0.1, True), (0.0, False)])
def test_an_outline_may_not_close_on_itself(gap, sound):
    steps = [[0, 0], [2, 0], [2, 1 - gap], [3, 1 - gap], [3, 2], [1, 2], [1, 1], [0, 1]]
    pinched = [[0, 0], [1, 0], [1, 1 - gap], [3, 1 - gap], [3, 2], [2, 2], [2, 1], [0, 1]]
    assert cut_lines(known.prism(steps)) == 0
    assert (cut_lines(known.prism(pinched)) == 0) == sound
