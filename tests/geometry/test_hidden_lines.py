import numpy as np
import pytest

from sketchapp.geometry.hidden_lines import partly_hidden
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.triangulate import triangulate
from tests.known_solids import extruded

SQUARE = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]]


def test_a_line_is_hidden_only_while_it_is_behind_the_face():
    lines = [[-1, 1, -1], [3, 1, -1], [0.5, 1.5, -1], [1.5, 1.5, 3], [0.5, 0.5, -1], [1.5, 0.5, -1]]
    edges = np.array([[0, 1], [4, 5], [6, 7], [8, 9]])  # its own side, passing behind, piercing, and wholly behind
    found = partly_hidden(np.array(SQUARE + lines, float), edges, np.array([[0, 1, 2], [0, 2, 3]]))
    assert found.lines.tolist() == [1, 1, 1, 2, 2]
    assert found.hidden.tolist() == [False, True, False, True, False]
    assert found.shares[:, 1] == pytest.approx([0.25, 0.75, 1, 0.25, 1], abs=1e-5)


@pytest.mark.parametrize("view", [(27, 21), (130, -35), (65, 10)])
def test_it_agrees_with_sampling(view):
    known = extruded([[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [1, 1], [1, 4], [0, 4]], 3)
    seen, edges = known.seen(*view), np.array(known.edges)
    found = partly_hidden(seen, edges, triangulate(seen, known.faces)[0])
    sampled = PackedFaces.of(seen / np.ptp(seen), known.faces).hidden_shares(edges, 500)
    assert set(found.lines) == set(np.flatnonzero((sampled > 0.01) & (sampled < 0.99))) != set()
    shares = np.bincount(found.lines, np.diff(found.shares)[:, 0] * found.hidden)
    assert shares[found.lines] == pytest.approx(sampled[found.lines], abs=0.01)
