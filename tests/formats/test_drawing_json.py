import pytest

from sketchapp.document.document import Line
from sketchapp.formats.drawing_json import MAX_BYTES, decode, read_drawing, write_drawing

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
        (b'{"version": 2}', "format version 2"),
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
