import json

import pytest

from sketchapp import Angle, Base, Boss, Distance, Document, Hole, Hollow, Length
from sketchapp.document import edits
from sketchapp.formats.drawing_json import decode, encode
from tests.known_solids import box

PLAIN = Document.from_drawing(box().drawn())
HOLE = Hole((4, 5, 6, 7), 3.2, offsets={(4, 5): 5, (5, 6): '1/2"'}, around=[(0, 0), (1, 0), (1, 1), (0, 1)])
ITEMS = Length((0, 1), 60), Angle((0, 1), (1, 2), 80), Distance((0, 1, 2), (4, 5, 6), 25), HOLE
ITEMS += Boss((0, 1, 2), 8, 5, inside=True), Hollow((4, 5, 6), 2), Base((0, 1, 2))


def test_everything_is_saved():
    document = PLAIN.adding(*ITEMS)
    assert decode(encode(document)) == document
    assert b"design" not in encode(PLAIN)


def test_items_follow_their_corners_through_edits_and_renumbering():
    document = edits.erase(PLAIN.adding(Length((0, 1), 60), Length((6, 7), 9), HOLE), [0, 4])
    length, hole = decode(encode(document)).design.items
    assert length == Length((4, 5), 9)
    assert (hole.face, hole.offsets, hole.around) == ((-1, 3, 4, 5), (((-1, 3), 5), ((3, 4), 12.7)), HOLE.around)
    assert edits.merge_vertices(document, [7], 3).design.items[0] == Length((6, 3), 9)


def test_a_second_length_on_an_edge_replaces_the_first():
    assert PLAIN.adding(Length((0, 1), 60), Length((1, 0), 50)).design.items == (Length((1, 0), 50),)


@pytest.mark.parametrize(
    "design",
    [
        [],
        {"unit": "furlong"},
        {"items": [{"kind": "fillet"}]},
        {"items": [{"kind": "length", "edge": [0, 8], "value": 3}]},
        {"items": [{"kind": "length", "edge": [0, -1], "value": 3}]},
        {"items": [{"kind": "length", "edge": [0, 1], "value": -3}]},
        {"items": [{"kind": "boss", "face": [0, 1, 2], "diameter": 3}]},
        {"items": [{"kind": "hole", "face": [0, 1, 2], "diameter": 3, "dept": 2}]},
        {"items": [{"kind": "base", "face": [0, 1, 2]}] * 1001},
    ],
)
def test_a_damaged_design_is_refused(design):
    with pytest.raises(ValueError, match=r"^design: "):
        decode(json.dumps(json.loads(encode(PLAIN)) | {"design": design}).encode())


def test_indices_may_be_written_with_a_point():
    design = {"items": [{"kind": "length", "edge": [0.0, 1.0], "value": 3}]}
    document = decode(json.dumps(json.loads(encode(PLAIN)) | {"design": design}).encode())
    assert document.design.items == (Length((0, 1), 3),)
