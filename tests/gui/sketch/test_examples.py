import numpy as np
from pytest import approx

ROUND = {  # the sides of each one's box, from the least
    "Cylinder": (4, 4, 4.5),
    "Cone": (4.4, 4.4, 5),
    "Link": (0.6, 3, 9),
    "Flange": (2.6, 8, 8),
    "Bearing Bracket": (4, 5.2, 6),
}


def test_every_example_solves_exactly_with_no_corner_moved(example):
    assert len(example) >= 12
    for title, document in example.items():
        solid, page = document.solve(), document.drawing().vertices
        assert (solid.status, solid.problems, solid.closed) == ("exact", (), True), title
        if title in ROUND:  # a silhouette's ends are no corners
            sides = np.sort(np.ptp(solid.placed().box, axis=0))
            assert sides == approx(np.multiply(ROUND[title], 100 / ROUND[title][2]), rel=1e-3), title
        else:
            assert abs(solid.camera.project(solid.vertices)[:, :2] - page).max() < 0.1, title


def test_a_box_hides_the_three_edges_at_its_far_corner(example):
    box = example["Box"].drawing()
    assert len(set.intersection(*map(set, box.edges[box.hidden].tolist()))) == 1
    assert box.hidden.sum() == 3
