from dataclasses import replace

import numpy as np
import pytest

from sketchapp.document import edits
from sketchapp.document.document import Document
from sketchapp.document.inferred import accept_inferred
from sketchapp.gui.canvas.page import Pointer, place
from sketchapp.gui.hints.readings import find_options
from sketchapp.jobs.cancel import keep_going
from tests import known_solids as known
from tests.solver.test_conventions import in_sight


@pytest.fixture
def nine_lines(sketch, user, solved, example):
    box = example["Box"].drawing()
    for start, end in (box.vertices * [0.8, -0.8] + [90, 520])[box.edges[~box.hidden]]:
        user.drag(start, end)
    return solved()


def far_corner(sketch, solid):
    return sketch.canvas.page.viewport.to_pixels(solid.camera.project(solid.vertices)[-1, :2])


def test_nine_lines_make_a_box_with_no_warning_and_its_back_can_be_accepted(sketch, user, solved, nine_lines):
    assert (nine_lines.status, len(nine_lines.faces), sketch.lacks.text()) == ("exact", 6, "9 lines")
    x, y = far_corner(sketch, nine_lines).round().astype(int).tolist()
    shade = sketch.canvas.grab().toImage().pixelColor(x, y)
    assert shade.blue() > shade.red() + 50
    assert sketch.side.verdict.accept.text() == "Accept 3 Inferred Lines"
    user.on(sketch.side.verdict.accept).click((20, 10))
    assert (solved().inferred, sketch.session.document.drawing().hidden.sum()) == ((), 3)
    assert solved().volume == pytest.approx(nine_lines.volume, rel=0.01)


def test_an_inferred_corner_can_be_dragged(sketch, user, nine_lines):
    start = far_corner(sketch, nine_lines)
    user.type("V")
    user.drag(start, start + np.array([25, 0]))
    assert len(sketch.session.document.lines) == 12
    assert sketch.canvas.page.vertex_pixels()[-1] == pytest.approx(start + np.array([25, 0]), abs=1)


def test_accepting_a_line_that_passes_behind_a_face_undoes_its_tee(sketch):
    page = sketch.canvas.page
    channel = known.extruded([[0, 0], [3, 0], [3, 2], [2.2, 2], [2.2, 0.7], [0.8, 0.7], [0.8, 2], [0, 2]], 2.5)
    document = Document.from_drawing(in_sight(channel, channel.seen()))
    drawing = document.drawing()
    for stem in np.flatnonzero(drawing.degrees == 1).tolist():
        page.session.open(document)
        document, (tee,) = place(document, page.snap(Pointer(page.pixel_of(document.vertices[stem])), [stem]))
        document = edits.merge_vertices(document, [stem], tee)
    solid = document.solve()
    accepted = accept_inferred(document, solid)
    assert 1 not in document.drawing().degrees and solid.inferred
    assert set(accepted.drawing().degrees) - {0} == {3}
    assert (accepted.solve().inferred, accepted.solve().volume) == ((), pytest.approx(solid.volume, rel=1e-3))


def test_each_reading_of_a_completed_drawing_is_what_choosing_it_gives(example):
    wedge = example["Wedge"].drawing()
    document = Document.from_drawing(
        replace(wedge, edges=wedge.edges[~wedge.hidden], hidden=wedge.hidden[~wedge.hidden])
    )
    options = find_options(document, checkpoint=keep_going)
    assert len(options) > 1
    assert all(option.distance(replace(document, choice=option.choice).solve()) < 1e-9 for option in options)
