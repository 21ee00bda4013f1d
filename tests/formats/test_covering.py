"""A vector file is read as it is seen: later shapes cover earlier ones, and layers may be switched off."""

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

import sketchapp
from tests.formats.test_svg import BOX, SOLID, svg
from tests.vectorise.figures import CABINET, same_graph

ISOMETRIC = np.array([[70, 35], [-50, 45], [0, -80]])
CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]
DIAGONAL = '<path d="M0 0L260-165" stroke="#000"/>'


def cube_faces(at, side=1):
    """The three faces in sight, on the page, or with `side` 0 the three behind."""
    return [(np.insert(CORNERS, axis, side, axis=1) + at) @ ISOMETRIC for axis in range(3)]


def polygons(faces, style='fill="#ddd" stroke="#000"'):
    return "".join(f'<polygon points="{" ".join(map(str, face.ravel()))}" {style}/>' for face in faces)


STACK = [face for at in [(0, 0, 0), (0, 0, 1), (1, 0, 0), (0, 1, 0)] for face in cube_faces(at)]


@pytest.fixture
def read(tmp_path):
    def read(body):
        (tmp_path / "figure.svg").write_text(svg(body))
        return sketchapp.load(tmp_path / "figure.svg")

    return read


def is_four_cubes(document):
    solid = document.solve().placed()
    return solid.volume == pytest.approx(np.ptp(solid.vertices, axis=0).prod() / 2, rel=0.01)


def test_cubes_that_are_painted_back_to_front_hide_one_another(read):
    assert is_four_cubes(read(polygons(STACK)))


def test_they_do_in_a_pdf_too(tmp_path):
    canvas = Canvas(str(tmp_path / "figure.pdf"))
    canvas.setFillGray(0.8)
    for face in STACK:
        path = canvas.beginPath()
        path.moveTo(*300 + face[0] * [1, -1])
        for corner in face[1:]:
            path.lineTo(*300 + corner * [1, -1])
        path.close()
        canvas.drawPath(path, fill=1)
    canvas.save()
    assert is_four_cubes(sketchapp.load(tmp_path / "figure.pdf"))


def test_a_whole_solid_keeps_its_covered_edges_as_hidden_lines(read):
    drawing = read(polygons(cube_faces(0, side=0) + cube_faces(0))).drawing()
    assert (len(drawing.edges), drawing.hidden.sum()) == (12, 3)


@pytest.mark.parametrize("fill", ["white", "url(#shade)"])
def test_what_was_painted_out_is_gone(read, fill):
    shade = '<linearGradient id="shade"><stop stop-color="red"/><stop offset="1"/></linearGradient>'
    document = read(f'{shade}{DIAGONAL}<path d="M0 0h200l60-45v-120H60L0-120z" fill="{fill}"/>{BOX}')
    assert same_graph(document.drawing(), CABINET)
    assert not document.notes


@pytest.mark.parametrize(
    "over",
    [
        '<path d="M0 0h200v-120H0z" fill="red" fill-opacity=".3"/>',
        '<path d="M0 0h200v-120H0z" fill="#ff000044"/>',
        '<g opacity="50%"><path d="M0 0h200v-120H0z" fill="red"/></g>',
        '<path d="M0 0h200v-120H0z" fill="red" style="mix-blend-mode:multiply"/>',
        '<pattern id="hatch"/><path d="M0 0h200v-120H0z" fill="url(#hatch)"/>',
        '<radialGradient id="a"><stop stop-opacity="0"/></radialGradient><path d="M0 0h200v-120H0z" fill="url(#a)"/>',
        '<rect x="80" y="-10" width="40" height="20" fill="white"/><circle cx="200" cy="-120" r="9" fill="white"/>',
    ],
)
def test_tints_labels_and_dots_hide_nothing(read, over):
    assert same_graph(read(BOX + over).drawing(), CABINET, within=1e-6)


@pytest.mark.parametrize("step", [2, 9])
def test_a_drop_shadow_is_no_line(read, step):
    shadow = f'<path d="{SOLID}" fill="none" stroke="grey" transform="translate({step} {step})"/>'
    assert same_graph(read(shadow + BOX).drawing(), CABINET, within=1e-6)


@pytest.mark.parametrize("note", ["/OC /Notes BDC 0 0 m 300 9 l 200 120 l S EMC", "/Stamp Do"])
@pytest.mark.parametrize("state", ["ON", "OFF"])
def test_a_pdf_layer_is_read_only_if_it_is_on(tmp_path, note, state):
    lines = ["{} {} m {} {} l S ".format(*ends) for ends in CABINET.vertices[CABINET.edges].reshape(-1, 4)]
    content = f"1 0 0 1 50 50 cm {note} /OC /Figure BDC {''.join(lines[:9])} [4 3] 0 d {''.join(lines[9:])} EMC"
    stamp = "0 0 m 300 9 l 200 120 l S"
    resources = "<</Properties<</Notes 5 0 R/Figure 6 0 R>>/XObject<</Stamp 7 0 R>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</{state}[5 0 R]>>>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources{resources}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/OCG/Name(Notes)>>",
        "<</Type/OCG/Name(Figure)>>",
        f"<</Subtype/Form/BBox[0 0 400 400]/OC 5 0 R/Length {len(stamp)}>>stream\n{stamp}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    (tmp_path / "layers.pdf").write_text(f"%PDF-1.5\n{body}trailer<</Root 1 0 R>>\n%%EOF")
    document = sketchapp.load(tmp_path / "layers.pdf")
    reach = max(np.concatenate([document.drawing().vertices, *(each.path for each in document.ink.strokes)])[:, 0])
    assert reach == pytest.approx(350 if state == "ON" else 310)
