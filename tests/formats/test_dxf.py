import logging
import re
from itertools import pairwise

import ezdxf
import numpy as np
import pytest

import sketchapp
from tests.vectorise.figures import CABINET, same_graph

LINES = CABINET.vertices[CABINET.edges].tolist()


@pytest.fixture
def source():
    source = ezdxf.new(setup=["linetypes", "styles", "dimstyles"])
    source.modelspace().add_lwpolyline(CABINET.vertices[:4].tolist(), close=True)
    source.modelspace().add_polyline2d(CABINET.vertices[[1, 4, 5, 6, 3]].tolist())
    source.modelspace().add_line(*LINES[7])
    return source


@pytest.fixture
def read(source, tmp_path):
    def read(change=lambda content: content, **options):
        source.saveas(path := tmp_path / "Box.DXF", **options)
        path.write_bytes(change(path.read_bytes()))
        return sketchapp.load(path)

    return read


def add_hidden(layout, **attributes):
    for line in LINES[9:]:
        layout.add_line(*line, dxfattribs=attributes)


@pytest.mark.parametrize("attributes", [{"linetype": "DASHED"}, {"layer": "Behind"}, {"layer": "A-HIDDEN"}])
def test_hidden_lines_by_entity_or_layer(source, read, attributes):
    source.linetypes.add("Verdeckt", [3, 2, -1])
    source.layers.add("Behind", linetype="Verdeckt")
    add_hidden(source.modelspace(), **attributes)
    assert same_graph(read().drawing(), CABINET, within=1e-9)


def test_blocks_within_blocks_pass_on_their_place_and_line_type(source, read):
    add_hidden(source.blocks.new("inner", base_point=(5, 5)), linetype="BYBLOCK")
    placed = {"rotation": 90, "xscale": 2, "yscale": 2, "linetype": "DASHED"}
    source.blocks.new("outer").add_blockref("inner", (0, 0), placed)
    source.modelspace().add_blockref("outer", (5, 5), {"rotation": -90, "xscale": 0.5, "yscale": 0.5})
    assert same_graph(read().drawing(), CABINET, within=1e-9)


def test_annotations_are_left_out_and_circles_kept(source, read):
    space = source.modelspace()
    add_hidden(space, linetype="DASHED")
    source.layers.add("Off").off()
    space.add_line((0, 0), (200, 120), dxfattribs={"layer": "Off"})
    space.add_line((200, 0), (0, 120), dxfattribs={"linetype": "CENTER"})
    space.add_linear_dim((0, -20), (0, 0), (200, 0)).render()
    space.add_text("Box")
    space.add_circle((100, 80), 20)
    document = read()
    assert same_graph(document.drawing(), CABINET)
    assert [arc.centre for arc in document.arcs.values()] == [pytest.approx((100, 80))]


def test_arcs_ellipses_and_bulges_are_exact(source, read):
    space = source.modelspace()
    space.add_arc((-40, 60), 25, 300, 200, dxfattribs={"extrusion": (0, 0, -1)})  # mirrored
    space.add_ellipse((100, 60), (0, 30), 0.4, dxfattribs={"linetype": "DASHED"})
    space.add_lwpolyline([(140, 30, 0), (170, 30, 1), (170, 50, 0), (140, 50, 1)], "xyb", close=True)
    found = [(*arc.centre, arc.size, np.degrees(arc.sweep), arc.hidden) for arc in read().arcs.values()]
    expected = [(40, 60, 25, 260, 0), (100, 60, 30, 360, 1), (140, 40, 10, 180, 0), (170, 40, 10, 180, 0)]
    assert np.array(sorted(found)) == pytest.approx(np.array(expected), abs=1e-6)


def test_binary_files_and_windows_line_ends(read):
    assert len(read(fmt="bin").lines) == len(read(lambda content: content.replace(b"\n", b"\r\n")).lines) == 9


def test_spaces_around_values_and_a_byte_order_mark(read):
    assert read(lambda content: b"\xef\xbb\xbf\n" + content.replace(b"\n", b" \n")) == read()


def test_another_kind_of_file_is_named_as_such(read):
    with pytest.raises(ValueError, match="not a DXF file"):
        read(lambda content: b"Dear reader")


@pytest.mark.parametrize("name", ["Box.DWG", "Box.dxf"])
def test_a_dwg_gets_advice(tmp_path, name):
    (tmp_path / name).write_bytes(b"AC1032\0\0\xff")
    with pytest.raises(ValueError, match="Save it as DXF"):
        sketchapp.load(tmp_path / name)


FLAWS = {
    "decimal commas": lambda content: re.sub(rb"(\d)\.(\d)", rb"\1,\2", content),
    "no end": lambda content: content[: content.index(b"OBJECTS") + 500],
    "no ends of sections": lambda content: content.replace(b"  0\nENDSEC\n", b""),
    "fractions for flags": lambda content: content.replace(b"\n 70\n1\n", b"\n 70\n1.0\n"),
    "tags between sections": lambda content: content.replace(b"ENDSEC\n", b"ENDSEC\n  9\nstray\n"),
    "padding": lambda content: content + b"\x1a\0\0",
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_flaws_that_lose_nothing_are_mended(source, read, flaw):
    for entity in source.modelspace():
        entity.scale_uniform(0.0123)
    assert read(FLAWS[flaw]) == read()


def test_an_old_viewport_with_no_extended_data(read):
    lines = "".join("0\nLINE\n10\n{}\n20\n{}\n11\n{}\n21\n{}\n".format(*start, *end) for start, end in LINES[:9])
    text = f"0\nSECTION\n2\nENTITIES\n{lines}0\nVIEWPORT\n67\n1\n68\n1\n0\nENDSEC\n0\nEOF"
    assert len(read(lambda _: text.encode()).lines) == 9


@pytest.mark.parametrize("degree", [1, 2, 3, 5])
def test_splines_of_straight_pieces(source, read, degree):
    corners = CABINET.vertices[[1, 4, 5, 6, 3]]
    controls = [*(point for ends in pairwise(corners) for point in np.linspace(*ends, degree + 1)[:-1]), corners[-1]]
    source.modelspace().delete_entity(source.modelspace()[1])
    source.modelspace().add_open_spline(np.array(controls).tolist(), degree, [0, *np.repeat(range(5), degree), 4])
    add_hidden(source.modelspace(), linetype="DASHED")
    assert same_graph(read().drawing(), CABINET, within=1e-9)


@pytest.mark.parametrize("across, up", [((1, 0, 0), (0, 0, 1)), ((0, 1, 0), (0, 0, 1)), ((1, 0, 0), (0, 0.6, 0.8))])
def test_a_drawing_in_another_plane(source, read, across, up):
    add_hidden(source.modelspace(), linetype="DASHED")
    for entity in source.modelspace():
        entity.transform(ezdxf.math.UCS(ux=across, uy=up).matrix)
    assert same_graph(read().drawing(), CABINET, within=1e-9)


@pytest.mark.parametrize("fmt", ["asc", "bin"])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.7])
def test_a_truncated_file_is_refused(read, share, fmt):
    with pytest.raises(ValueError, match=r"Box\.DXF: .*cut short"):
        read(lambda content: content[: int(share * len(content))], fmt=fmt)


def test_a_file_that_ends_among_its_lines_is_refused(read):
    with pytest.raises(ValueError, match="cut short"):
        read(lambda content: content[: content.rindex(b"  0\nLINE\n")])


def test_blocks_that_multiply_without_bound_are_refused(source, read):
    source.blocks.new("loop").add_blockref("loop", (0, 0))
    reference = source.modelspace().add_blockref("loop", (0, 0))
    with pytest.raises(ValueError, match="contains itself"):
        read()
    reference.grid((30000, 30000), (1, 1))
    with pytest.raises(ValueError, match="100,000 parts"):
        read()


def test_the_parser_keeps_its_remarks_off_standard_error(read, monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    assert len(read(lambda content: content.replace(b"\nBLOCK\n", b"\nPOINT\n", 1)).lines) == 9
    assert not capsys.readouterr().err
