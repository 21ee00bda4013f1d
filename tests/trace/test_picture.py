import numpy as np
import pytest

import sketchapp
from sketchapp.trace.picture.tracer import trace_picture
from tests.known_solids import ELL, extruded
from tests.trace.figures import CABINET, Style, clearest_view, render, same_graph

STYLES = {
    "plain": Style(),
    "tiny": Style(size=160, pen=1.3, hidden_fade=0.6),
    "heavy": Style(size=1100, pen=11, ink=(20, 40, 160), hidden_pen=0.6),
    "dotted": Style(dashes=(1, 2)),
    "all solid": Style(dashes=None),
    "textbook": Style(fill=(170, 205, 235), dots=True, labels=True, dimensions=True),
    "scan": Style(medium="scan", dimensions=True),
    "photograph": Style(medium="photograph", ink=(90, 90, 90), labels=True),
}


@pytest.mark.parametrize("name", STYLES)
def test_a_simulated_figure_gives_its_graph(name):
    rng, solid = np.random.default_rng(0), extruded(ELL, 1.5)
    drawing, faces = (CABINET, []) if name == "tiny" else (clearest_view(solid, rng), solid.faces)
    picture, truth = render(drawing, STYLES[name], rng, faces)
    assert same_graph(trace_picture(np.asarray(picture)).drawing, truth, within=0.01)


@pytest.mark.parametrize(
    ("name", "corners", "lines", "hidden"),
    [
        ("openstax_box.png", 8, 12, 3),
        ("openstax_box_14x9x17.png", 8, 12, 3),
        ("openstax_box_arrows.jpg", 8, 12, 3),
        ("openstax_box_opaque.png", 7, 9, 0),
        ("openstax_cube_2.png", 8, 12, 3),
        ("openstax_pentagonal_prism.png", 10, 15, 0),
        ("thoma_pyramid.png", 5, 8, 3),
    ],
)
def test_published_figures(shared, name, corners, lines, hidden):
    drawing = sketchapp.load(shared / "pictures" / name).drawing()
    assert (len(drawing.vertices), len(drawing.edges), drawing.hidden.sum()) == (corners, lines, hidden)
