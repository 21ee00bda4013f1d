def test_every_example_solves_exactly_with_no_corner_moved(example):
    assert len(example) >= 12
    for title, document in example.items():
        solid, page = document.solve(), document.drawing().vertices
        assert (solid.status, solid.problems, solid.closed) == ("exact", (), True), title
        assert abs(solid.camera.project(solid.vertices)[: len(page), :2] - page).max() < 0.1, title


def test_a_box_hides_the_three_edges_at_its_far_corner(example):
    box = example["Box"].drawing()
    assert len(set.intersection(*map(set, box.edges[box.hidden].tolist()))) == 1
    assert box.hidden.sum() == 3
