from sketchapp.faces.identify import identify_faces


def test_every_example_is_a_finished_drawing(example):
    assert len(example) >= 12
    for title, document in example.items():
        assert not identify_faces(document.drawing()).problems, title


def test_a_box_hides_the_three_edges_at_its_far_corner(example):
    box = example["Box"].drawing()
    assert len(set.intersection(*map(set, box.edges[box.hidden].tolist()))) == 1
    assert box.hidden.sum() == 3
