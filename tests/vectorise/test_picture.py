import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import sketchapp
from sketchapp.geometry.drawing import Drawing
from sketchapp.vectorise.picture.tracer import trace_picture
from tests.known_solids import ELL, extruded, polygon, prism
from tests.vectorise.figures import CABINET, Style, clearest_view, render, same_graph

STYLES = {
    "plain": Style(),
    "tiny": Style(size=160, pen=1.3, hidden_fade=0.6),
    "heavy": Style(size=1100, pen=11, ink=(20, 40, 160), hidden_pen=0.6),
    "dotted": Style(dashes=(1, 2)),
    "all solid": Style(dashes=None),
    "textbook": Style(fill=(170, 205, 235), dots=True, labels=True, dimensions=True),
    "by hand": Style(wobble=0.006, medium="photograph"),
    "scan": Style(medium="scan", dimensions=True),
    "photograph": Style(medium="photograph", ink=(90, 90, 90), labels=True),
}


@pytest.mark.parametrize("name", STYLES)
def test_a_simulated_figure_gives_its_graph(name):
    rng, solid = np.random.default_rng(0), extruded(ELL, 1.5)
    drawing, faces = (CABINET, []) if name == "tiny" else (clearest_view(solid, rng), solid.faces)
    picture, truth = render(drawing, STYLES[name], rng, faces)
    assert same_graph(trace_picture(np.asarray(picture)).drawing, truth, within=0.015)


def on_squared_paper(picture):
    levels = np.array(picture)
    for ruled in (levels[5::25], levels[:, 5::25]):
        np.minimum(ruled, np.uint8([170, 200, 230]), out=ruled)
    return Image.fromarray(levels)


def on_a_page(picture):
    page = ImageDraw.Draw(picture := picture.copy())
    page.rectangle([2, 2, picture.width - 3, picture.height - 3], outline="black", width=2)
    page.text(
        (9, 9), "The volume of a box is its length times its width times its height.\n" * 2, "black", font_size=16
    )
    return picture


@pytest.mark.parametrize("change", [on_squared_paper, on_a_page, ImageOps.invert])
def test_what_the_figure_is_drawn_on_does_not_matter(change):
    picture, truth = render(CABINET, Style(), np.random.default_rng(0))
    assert same_graph(trace_picture(np.asarray(change(picture))).drawing, truth, within=0.01)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_jagged_lines_are_neither_broken_nor_curved(width):
    truth = prism(polygon(6, 200), 0, 250).drawn(azimuth=12, elevation=20)
    points = truth.vertices + np.array([230, 100])
    page = ImageDraw.Draw(picture := Image.new("RGB", (460, 440), "white"))
    for ends in points[truth.edges] * [1, -1] + [0, 440]:
        page.line(ends.ravel().tolist(), "black", width)
    assert same_graph(trace_picture(np.asarray(picture)).drawing, Drawing(points, truth.edges, truth.hidden))


def test_faces_of_flat_colour_need_no_outlines():
    page = ImageDraw.Draw(picture := Image.new("RGB", (300, 220), "white"))
    for face, colour in ([0, 1, 2, 3], "#4a90d9"), ([1, 4, 5, 2], "#2b5f96"), ([3, 2, 5, 6], "#9cc7f2"):
        page.polygon((CABINET.vertices[face] * [1, -1] + [20, 200]).ravel().tolist(), colour)
    truth = Drawing.checked(CABINET.vertices[:7] + 20, CABINET.edges[:9])
    assert same_graph(trace_picture(np.asarray(picture)).drawing, truth, within=0.01)


def test_text_is_no_figure_and_a_cylinder_is_reported_as_curves():
    page = ImageDraw.Draw(picture := Image.new("RGB", (500, 400), "white"))
    page.text((9, 9), "A BOX OF 48 CUBES, 4 BY 4 BY 3\n" * 9, "black", font_size=28)
    assert not len(trace_picture(np.asarray(picture)).drawing.edges)
    page.rectangle([0, 0, 500, 400], "white")
    for top in (30, 270):
        page.ellipse([100, top, 400, top + 100], outline="black", width=3)
    for x in (101, 399):
        page.line([x, 80, x, 320], "black", 3)
    traced = trace_picture(np.asarray(picture))
    assert traced.curves > 1
    assert not len(traced.drawing.edges)


@pytest.mark.parametrize(
    ("name", "corners", "lines", "hidden"),
    [
        ("openstax_box.png", 8, 12, 3),
        ("openstax_box_14x9x17.png", 8, 12, 3),
        ("openstax_box_arrows.jpg", 8, 12, 3),
        ("openstax_box_opaque.png", 7, 9, 0),
        ("openstax_cube_2.png", 8, 12, 3),
        ("openstax_greenhouse.png", 8, 11, 0),
        ("openstax_tank.png", 9, 13, 3),
        ("openstax_pentagonal_prism.png", 10, 15, 0),
        ("thoma_pyramid.png", 5, 8, 3),
    ],
)
def test_published_figures(shared, name, corners, lines, hidden):
    drawing = sketchapp.load(shared / "pictures" / name).drawing()
    assert (len(drawing.vertices), len(drawing.edges), drawing.hidden.sum()) == (corners, lines, hidden)
