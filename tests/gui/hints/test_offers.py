import numpy as np
import pytest

from sketchapp.document.document import Document
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.facts import Kind
from sketchapp.gui.hints.offers import offers
from sketchapp.gui.hints.wording import corner_moves, describe, highlight
from sketchapp.gui.picking import Highlight
from sketchapp.gui.viewer.model import Model
from tests import known_solids as known


def model_of(document):
    return Model.read_exactly(document.solve(), document.drawing())


def offered(document, vertices=(), edges=(), face=None):
    return dict(offers(document, model_of(document), Highlight(tuple(vertices), tuple(edges)), face))


def test_what_holds_can_be_vetoed_and_what_does_not_can_be_made_to():
    box = Document.from_drawing(known.box().drawn())
    assert set(offered(box, edges=[(0, 1), (1, 2)])) == {"Veto Right Angle", "Make Equal"}
    assert set(offered(box, edges=[(0, 1), (4, 5)])) == {"Make a Right Angle", "Veto Parallel", "Veto Equal Lengths"}
    assert set(offered(box, vertices=[0, 1])) == {"Veto Mirror Plane"}
    assert set(offered(box)) == {"Veto Upright"}
    assert "Put in One Plane" in offered(box, edges=sides([0, 1, 2, 3]) + sides([4, 5, 6, 7]))


def test_a_roof_that_is_nearly_even_can_be_mirrored():
    house = known.extruded([[0, 0], [2, 0], [2, 1], [1.12, 1.8], [0, 1]], 3)
    document = Document.from_drawing(house.drawn(wobble=0.001))
    solid = offered(document, vertices=[0, 1])["Mirror Between These Corners"].solve()
    slopes = np.linalg.norm(solid.vertices[[2, 4]] - solid.vertices[3], axis=1)
    assert not solid.problems and slopes[0] == pytest.approx(slopes[1])


def test_a_pocket_is_flipped_from_its_floor():
    document = Document.from_drawing(known.with_pocket().drawn(elevation=60))
    solid = document.solve()
    (mouth,) = (face[1] for face in solid.faces if len(face) > 1)
    (floor,) = (face for face in solid.faces if min(face[0]) >= 8 and set(face[0]).isdisjoint(mouth))
    assert offered(document, face=floor)["Flip Pocket to Boss"].solve().volume > solid.volume


def test_a_prisms_assumptions_are_put_in_words_and_can_be_lit():
    document = Document.from_drawing(known.prism(known.polygon(6)).drawn(azimuth=20))
    model = model_of(document)
    words = {(fact.kind, describe(fact, model)) for fact in model.assumed.facts}
    assert words >= {(Kind.ROTATION, "6-fold, upright"), (Kind.MIRROR, "Top and bottom"), (Kind.REGULAR, "6 sides")}
    assert all(highlight(fact, model) != Highlight() for fact in model.assumed.facts)
    assert max(corner_moves(model, document.drawing().vertices).values()) < 1e-4
