import numpy as np

from sketchapp import Document, Length
from sketchapp.gui.session import HOVER
from tests.known_solids import box, dashed

BOX = Document.from_drawing(dashed(box(), 100 * box().seen()))


def test_hovering_lights_the_same_part_everywhere(sketch, user, example, solved):
    sketch.session.open(example["Box"])
    solid, pixels, layers = solved(), sketch.canvas.page.vertex_pixels(), sketch.stage.view.layers
    user.move(pixels[3])
    assert np.array_equal(layers["lit vertices"].points, sketch.session.model.points[[3]])
    user.move(pixels[solid.edges[0]].mean(axis=0))
    assert len(layers["lit edges"].ends) == 1
    faces = sketch.faces.faces
    user.on(faces.viewport()).move(faces.visualRect(faces.model().index(2)).center().toTuple())
    assert sketch.session.lights[HOVER].faces == (solid.faces[2],)
    assert [index.row() for index in faces.selectedIndexes()] == [2]
    assert len(layers["lit faces"].corners) == 2


def test_rejected_cycles_are_listed_on_request_with_reasons(qtbot, sketch, example, solved):
    sketch.session.open(example["Box"])
    solid = solved()
    sketch.faces.ask_rejected.click()
    qtbot.waitUntil(lambda: bool(sketch.faces.rejected.rows), timeout=20_000)
    faces = [set(face[0]) for face in solid.faces]
    assert all(row.text and set(row.face[0]) not in faces for row in sketch.faces.rejected.rows)


def test_rejected_cycles_are_offered_only_for_straight_lines(sketch, example, solved):
    assert sketch.faces.ask_rejected.isHidden()
    for name, offered in ("Box", True), ("Cone", False):
        sketch.session.open(example[name])
        solved()
        assert sketch.faces.ask_rejected.isHidden() != offered


def test_the_names_of_faces_follow_typed_sizes(sketch, solved):
    sketch.session.open(BOX)
    solved()
    assert {row.text for row in sketch.faces.faces.rows} == {"Rectangle"}
    sketch.session.commit(BOX.adding(Length((0, 1), 40), Length((1, 2), 40), Length((1, 5), 40)), "Size")
    solved()
    assert [row.text for row in sketch.faces.faces.rows] == ["Square"] * 6
