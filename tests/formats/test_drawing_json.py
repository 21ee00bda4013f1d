import json
from pathlib import Path

import pytest

from sketchapp.document.document import Line
from sketchapp.formats.drawing_json import MAX_BYTES, decode, encode, read_drawing, write_drawing
from sketchapp.geometry.design import Length
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.features import Hole

# As version 1 was written. It must open for ever.
VERSION_1 = """{
  "format": "sketchapp-drawing",
  "version": 1,
  "vertices": [[0.0, 0.0], [1.5, 0.0], [0.0, 0.1]],
  "edges": [[0, 1], [1, 2]],
  "hidden": [false, true]
}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "mon café.JSON"
    path.write_text(VERSION_1, encoding, newline="\r\n")
    document = read_drawing(path)
    assert document.vertices == {0: (0, 0), 1: (1.5, 0), 2: (0, 0.1)}
    assert document.lines == {0: Line(0, 1), 1: Line(1, 2, True)}
    write_drawing(document, path)
    assert read_drawing(path) == document


def test_every_field_of_version_1_is_read_and_kept():
    """The sample shows each field and kind once, and does not describe a solid that could be made."""
    sample = Path(__file__).with_name("version-1.json")
    document = read_drawing(sample)
    hints, design = document.hints, document.design
    assert (hints.camera, hints.depth_scale, hints.pinned) == ("oblique", 0.5, ((0, -12.5), (1, 40)))
    assert document.choice.required == (Fact(Kind("nearer"), ((1, 3),), 0.25),)
    assert (design.unit, design.items[0]) == ("in", Length((0, 1), "1 in"))
    assert design.items[5] == Hole((4, 5, 6, 7), 3.2, 4, {(4, 5): 6}, inside=True)
    assert document.truth == {0: (0, 0, -12.5), 1: (80, -25, 40)}
    assert (document.underlay.box, document.underlay.picture[:4]) == ((0, -30, 140, 110), b"\x89PNG")
    migrated = json.loads(sample.read_bytes()) | {"version": 2}
    migrated["design"]["items"][3:6] = migrated["design"]["items"][5:2:-1]  # hollow, boss, hole
    assert json.loads(encode(document)) == migrated


def test_bare_json_is_tidied_with_its_indices_kept():
    document = decode(b'{"vertices": [[9, 9], [0, 0], [1, 0]], "edges": [[1, 2], [2, 1], [2, 2]]}')
    assert document.drawing().edges.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (VERSION_1[:70].encode(), "cut short"),
        (b"[1, 2]", "expected an object"),
        (b'{"vertices": []}', 'no "edges"'),
        (b'{"vertices": [[NaN, 0]], "edges": []}', "vertex 0"),
        (b'{"vertices": [[0, 0]], "edges": [[0, 4]]}', "vertex 4"),
        (b'{"version": 3}', "format version 3"),
        (b'{"vertices": [], "edges": [], "ink": {"strokes": [{"path": [[0, 0]]}]}}', "two or more"),
        (b'{"vertices": [], "edges": [], "ink": {"markings": [{"path": [[0, 0], [1, NaN]]}]}}', "two or more"),
        (b'{"vertices": [], "edges": [], "ink": [1]}', "two or more"),
        (b'{"version": "one"}', "whole number"),
        (b'{"format": "geojson"}', "geojson"),
        (b"\x89PNG\r\n", "not Unicode"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (MAX_BYTES + 1), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.json: .*{cause}"):
        read_drawing(path)
