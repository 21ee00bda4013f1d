import numpy as np
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import sketchapp
from sketchapp.cli import run
from tests.vectorise.figures import CABINET, Style, render, same_graph

LINES = CABINET.vertices[CABINET.edges].reshape(-1, 4)
PICTURE, TRUTH = render(CABINET, Style(size=300), np.random.default_rng(0))


def box(canvas, lines=LINES):
    canvas.rect(0, 0, 200, 120)
    canvas.lines(lines[4:9].tolist())
    canvas.setDash(4, 3)
    canvas.lines(lines[9:].tolist())
    canvas.drawString(90, 60, "20 cm")


def in_a_form(canvas):
    canvas.beginForm("box", -500, -500, 500, 500)
    canvas.rotate(90)
    box(canvas)
    canvas.endForm()
    canvas.rotate(-90)
    canvas.doForm("box")


def clipped(canvas):
    canvas.scale(2, 2)
    window = canvas.beginPath()
    window.rect(0, 0, 130, 82.5)
    canvas.clipPath(window, stroke=0)
    canvas.scale(0.5, 0.5)
    canvas.lines([(260, 0, 400, 0), (300, 0, 300, 100), (260, 165, 400, 165)])
    box(canvas)


def clipped_in_a_form(canvas):
    canvas.beginForm("box", -500, -500, 1500, 1500)
    canvas.scale(2, 2)
    clipped(canvas)
    canvas.endForm()
    canvas.scale(0.5, 0.5)
    canvas.doForm("box")


def on_a_turned_page(canvas):
    canvas.setPageRotation(90)
    canvas.translate(500, 0)
    canvas.rotate(90)
    box(canvas)


def after_a_title_page(canvas):
    canvas.drawString(100, 100, "Homework")
    canvas.showPage()
    box(canvas)


def beside_a_logo(canvas):
    canvas.drawImage(ImageReader(PICTURE), 400, 400, 40, 30)
    box(canvas)


@pytest.fixture
def write(tmp_path):
    def write(draw, **options):
        draw(canvas := Canvas(str(tmp_path / "Box.PDF"), (500, 500), **options))
        canvas.save()
        return tmp_path / "Box.PDF"

    return write


@pytest.mark.parametrize(
    "draw", [box, in_a_form, clipped, clipped_in_a_form, on_a_turned_page, after_a_title_page, beside_a_logo]
)
def test_drawn_lines_keep_their_coordinates(write, draw):
    assert same_graph(sketchapp.load(write(draw)).drawing(), CABINET, within=1e-6)


def test_a_circle_is_one_arc(write):
    (arc,) = sketchapp.load(write(lambda canvas: (canvas.circle(100, 80, 20), box(canvas)))).arcs.values()
    assert arc.closed
    assert np.linalg.norm(arc.radii, axis=1) == pytest.approx(20, rel=1e-3)


def test_a_picture_on_a_framed_page_is_traced(write):
    def scan(canvas):
        canvas.rect(10, 10, 480, 480)
        canvas.drawImage(ImageReader(PICTURE), 50, 60, PICTURE.width / 2, PICTURE.height / 2)

    document = sketchapp.load(write(scan))
    assert same_graph(document.drawing(), TRUTH)
    assert document.underlay is not None


def test_inflate_reads_a_scan(tmp_path):
    PICTURE.save(tmp_path / "scan.pdf", resolution=150)
    assert run(["inflate", str(tmp_path / "scan.pdf"), "-o", str(tmp_path / "box.obj")]) == 0


def test_refusals_name_the_file_and_the_cause(write):
    with pytest.raises(ValueError, match=r"Box\.PDF: .*password"):
        sketchapp.load(write(box, encrypt="secret"))
    with pytest.raises(ValueError, match="no line drawing"):
        sketchapp.load(path := write(lambda canvas: canvas.drawString(9, 9, "Dear reader")))
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(ValueError, match="cut short"):
        sketchapp.load(path)
