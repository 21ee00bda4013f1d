import os
import sys
from contextlib import closing
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pypdfium2
import pytest
import shapely
from PIL import Image, ImageSequence
from pytest import approx
from reportlab.pdfbase.pdfmetrics import stringWidth

import sketchapp
from sketchapp import Angle, Boss, Cut, Document, Fillet, Grid, Hole, Hollow, Length, Made, Rectangle, Row, Split
from sketchapp.cad.callouts import box_of
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.page import Style, Text
from sketchapp.document import edits
from sketchapp.formats.export.fonts import runs_of
from tests.cad.blocks import BOTTOM, FRONT, TOP, UPRIGHTS, solid_of
from tests.known_solids import ELL, box, dashed, extruded

SIZES = Length((6, 7), 120), Length((6, 11), 80), Length((7, 8), 5), Length((10, 11), 7), Length((0, 6), 60)
HOLES = [Hole((2, 3, 9), 6, offsets={(2, 8): 10, edge: 12}) for edge in ((8, 9), (2, 3))]


def drawn(known):
    return Document.from_drawing(dashed(known, known.seen()))


@pytest.fixture(scope="module")
def bracket():
    return sketchapp.Part.of(drawn(extruded(ELL, 2)).adding(*SIZES, *HOLES).solve())


def texts(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_a_sheet_states_each_size_once_and_keeps_its_title_as_text(bracket, tmp_path):
    sketchapp.save(bracket, path := tmp_path / "a&b.svg")
    assert sorted(int(text) for text in texts(path) if text.isdigit()) == [5, 7, 10, 12, 12, 60, 80, 120]
    assert {"2× Ø6 through", "a&b", "120 × 60 × 80 mm", "Scale 1:2 on A4, sizes in mm"} <= set(texts(path))
    hidden = ElementTree.parse(path).find(".//{*}g[@id='hidden']")
    assert hidden.get("stroke-dasharray")
    assert len(hidden) == 2 + 4  # the holes' sides: one behind the other from the front, and both from the right


def test_a_dxf_sheet_is_at_true_size(bracket, tmp_path):
    sketchapp.save(bracket, path := tmp_path / "bracket.dxf")
    document = ezdxf.readfile(path)
    assert not document.audit().has_errors
    assert document.units == ezdxf.units.MM
    assert document.header["$EXTMIN"] + document.header["$EXTMAX"] == approx((0, 0, 0, 594, 420, 0))
    first, second = document.modelspace().query("CIRCLE")
    assert (first.dxf.radius, first.dxf.center.distance(second.dxf.center)) == approx((3, 36))
    lines = document.modelspace().query("LINE[layer=='VISIBLE']")
    assert max(line.dxf.start.distance(line.dxf.end) for line in lines) == approx(120)


def test_a_name_is_not_taken_for_dxf_codes(bracket, tmp_path):
    sketchapp.save(bracket, path := tmp_path / "5% %%c ^J.dxf")
    assert "5% % %c ^J" in [text.plain_text() for text in ezdxf.readfile(path).modelspace().query("TEXT")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_still_makes_a_pdf(bracket, tmp_path):
    sketchapp.save(bracket, path := tmp_path / os.fsdecode(b"caf\xe9.pdf"))
    assert b"/Title (caf)" in path.read_bytes()


def test_typed_angles_and_slanted_lengths_are_on_the_sheet(tmp_path):
    solid = drawn(box()).adding(Length((0, 1), 50), Length((1, 2), 31), Angle((0, 1), (1, 2), 75)).solve()
    sketchapp.save(solid, path := tmp_path / "sheet.svg")
    assert {"50", "31", "75°"} <= set(texts(path))


def test_the_tidied_drawing_is_exact_and_opens_again(tmp_path):
    sketchapp.save(Document.from_drawing(box().drawn(wobble=0.003)), path := tmp_path / "tidy.svg")
    tidy = sketchapp.load(path).drawing()
    assert (len(tidy.edges), tidy.hidden.sum()) == (12, 3)
    runs = np.diff(tidy.vertices[tidy.edges], axis=1)[:, 0] @ [1, 1j]
    assert len(set((runs**2 / abs(runs) ** 2).round(3))) == 3


def test_an_unfinished_drawing_is_written_as_it_stands(tmp_path):
    sketchapp.save(edits.erase(drawn(box()), lines=[0, 5, 11]), path := tmp_path / "half.dxf")
    assert len(ezdxf.readfile(path).modelspace().query("LINE")) == 9


def test_pictures_show_something(bracket, tmp_path):
    sketchapp.save(bracket, tmp_path / "bracket.png")
    assert 0.1 < (np.array(Image.open(tmp_path / "bracket.png"))[..., 0] < 250).mean() < 0.7
    sketchapp.save(drawn(box()).solve(), tmp_path / "box.gif")
    frames = ImageSequence.all_frames(Image.open(tmp_path / "box.gif"))
    assert len({frame.convert("RGB").tobytes() for frame in frames}) > 40  # a box looks the same after half a turn


def test_a_long_name_stays_within_the_title_block(bracket):
    title = next(mark for mark in sheet_of(bracket, "W" * 200).marks if getattr(mark, "text", "").startswith("WW"))
    assert title.text.endswith("...")
    assert title.at[0] + stringWidth(title.text, "Helvetica", title.size) < 215  # where the scale's box begins


def test_a_cases_sheet_has_a_section_gives_pitches_from_the_outside_and_keeps_its_figures_clear():
    walls = {Made("walls", "inside", [face]): -4.5 for face in (FRONT, (0, 3, 4))}
    solid = solid_of(
        Fillet(UPRIGHTS, 3),
        Hollow(TOP, 2, name="walls"),
        Boss(BOTTOM, 6, 4, walls, inside=True, name="post"),
        Grid("post", (2, 2), (58, 49)),
        Cut(FRONT, Rectangle(9, 5, offsets={(0, 4): 20}), name="port"),
        Row("port", 4, 15),
        Split(TOP, 2, 3),
        known=box(90, 62, 28),
    )
    marks = sheet_of(sketchapp.Part.of(solid), "case").marks
    figures = [mark for mark in marks if isinstance(mark, Text)]
    assert {"6.5", "58", "49", "20", "3 × 15", "4× Ø6", "4× cut 9 × 5 through", "Section A–A"} <= {
        each.text for each in figures
    }
    assert any(mark.style is Style.HATCH for mark in marks)
    boxes = [box_of(each).buffer(-0.45) for each in figures if each.style is Style.DIMENSION]
    lines = shapely.MultiLineString([mark.points for mark in marks if not isinstance(mark, Text)])
    assert not shapely.intersects(boxes, lines).any()
    assert shapely.union_all(boxes).area == approx(shapely.area(boxes).sum())


@pytest.mark.parametrize("name", ["Корпус", "θήκη", "外壳", "케이스"])
def test_a_pdf_prints_a_name_in_another_script(name, bracket, tmp_path):
    if name in ("Корпус", "θήκη") and next(runs_of(name)).font is None:
        pytest.skip("no font here has these letters")
    sketchapp.save(bracket, path := tmp_path / f"{name} 2.pdf")
    with closing(pypdfium2.PdfDocument(path)) as document:
        assert f"{name} 2" in document[0].get_textpage().get_text_range()
