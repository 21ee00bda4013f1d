import base64
import gzip
import io
import re

import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.geometry.drawing import Drawing
from tests.vectorise.figures import CABINET, Style, render, same_graph

# The box, as it lies on a page whose y runs down from zero.
SOLID = "M0 0h200v-120H0zM200 0l60-45v-120H60L0-120M200-120l60-45"
DASHED = "M0 0l60-45h200M60-45v-120"
BOX = f'<g fill="none" stroke="#000"><path d="{SOLID}"/><path d="{DASHED}" stroke-dasharray="4 3"/></g>'


def svg(body, head=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{head}<svg {names} width="210mm" height="297mm" viewBox="0 0 400 400">{body}</svg>'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "Dessin é.SVG").write_text(text, encoding)
        return sketchapp.load(tmp_path / "Dessin é.SVG")

    return read


INKSCAPE = f"""
<defs><marker id="Arrow"><path d="M0 0l5-2v4z"/></marker></defs>
<g transform="translate(30,40)"><g transform="matrix(2,0,0,2,-30,-40) scale(.5)">
  <rect style="fill:#ccc;stroke:#000;stroke-dasharray:none" x="0" y="-120" width="50%" height="120"/>
  <path style="fill:none;stroke:#000" d="m 200,0 c 0,0 60,-45 60,-45 v -120 C 200,-165 100,-165 60,-165 L 0,-120"/>
  <line style="stroke:#000" x1="200" y1="-120" x2="260" y2="-165"/>
  <path style="fill:none;stroke:#000;stroke-dasharray:0.8, 0.4" d="{DASHED}"/>
  <path style="stroke:#000;marker-end:url(#Arrow)" d="M0 0L200-120"/>
  <text x="90" y="30"><tspan>20 cm</tspan></text>
</g></g>
<g style="display:none"><path stroke="red" d="M0-120L200 0"/></g>"""

ILLUSTRATOR = f"""
<style type="text/css"><![CDATA[
  .st0,.st1{{fill:none;stroke:#231F20}} /* ink */ g > .st1{{stroke-dasharray:12,12;}} .st2{{display:none}}
]]></style>
<switch><foreignObject/><g id="&layer;">
  <polygon class="st0" points="0,0 200,0 200,-120 0,-120 "/>
  <polyline class="st0" points="200,0 260,-45 260,-165 60,-165 0,-120 "/>
  <polygon class="st0" points="200,0 260,-45 260,-165 200,-120"/>
  <path class="st1" stroke-dasharray="none" d="{DASHED}"/>
  <path class="st0 st2" d="M0 0L200-120"/>
  <path d="M90 20h12v3h-9v9h-3z"/>
</g></switch>"""

REUSED = """
<defs><path id="rise" d="M0 0l60-45"/>
<symbol id="front" viewBox="0 0 20 12"><rect width="20" height="12"/></symbol></defs>
<g fill="none" stroke="black">
  <use href="#front" y="-120" width="200" height="120"/>
  <use xlink:href="#rise" x="200"/><use href="#rise" y="-120"/><use href="#rise" transform="translate(200 -120)"/>
  <path d="M260-45v-120H60"/>
  <g stroke-dasharray="3"><use href="#rise"/><path d="M260-45H60v-120"/></g>
</g>"""


@pytest.mark.parametrize(
    "text",
    [
        svg(BOX),
        svg(INKSCAPE, '<?xml version="1.0"?>\r\n'),
        svg(ILLUSTRATOR, '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY layer "One">]>'),
        svg(REUSED),
    ],
    ids=["plain", "inkscape", "illustrator", "use"],
)
def test_the_box_as_each_program_writes_it(read, text):
    assert same_graph(read(text).drawing(), CABINET, within=1e-6)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks(read, encoding):
    assert same_graph(read(svg(BOX), encoding).drawing(), CABINET)


@pytest.mark.parametrize("seed", range(4))
def test_excalidraw_draws_each_line_twice_and_hatches_its_fills(read, seed):
    rng = np.random.default_rng(seed)

    def rough(start, end):
        points = np.linspace(start, end, 4) * [1, -1] + rng.uniform(-2, 2, (4, 2))
        return "M{} {} C{} {}, {} {}, {} {}".format(*points.ravel())

    def group(lines, copies, more=""):
        return (
            f'<g><path d="{" ".join(rough(*ends) for ends in lines * copies)}" stroke="#111" fill="none" {more}/></g>'
        )

    body = '<rect x="-20" y="-200" width="400" height="300" fill="#fff"/>'
    body += group([((x, 0), (x + 60, 120)) for x in range(0, 141, 10)], 2)
    for ends, hidden in zip(CABINET.vertices[CABINET.edges], CABINET.hidden, strict=True):
        body += group([ends], 1, 'stroke-dasharray="8 10"') if hidden else group([ends], 2)
    body += "".join(group([(start, (200, 0))], 2) for start in [(200, -90), (191, -25), (209, -25)])
    assert same_graph(read(svg(body)).drawing(), CABINET)


def test_dashes_written_one_by_one(read):
    hidden = CABINET.vertices[CABINET.edges[9:]] * [1, -1]
    dashes = [dash for ends in hidden for dash in np.linspace(*ends, 13)[:12].reshape(-1, 4)]
    body = "".join('<line x1="{}" y1="{}" x2="{}" y2="{}"/>'.format(*dash) for dash in dashes)
    assert same_graph(read(svg(f'<g stroke="black" fill="none"><path d="{SOLID}"/>{body}</g>')).drawing(), CABINET)


def test_faces_with_no_outlines(read):
    drawing = read(svg("".join(f'<polygon points="{face}"/>' for face in FACES))).drawing()
    assert same_graph(drawing, Drawing.checked(CABINET.vertices[:7], CABINET.edges[:9]))


def outlined(ends):
    return shapely.union_all(shapely.buffer(shapely.linestrings(ends * [1, -1]), 1, quad_segs=2))


@pytest.mark.parametrize("way", ["one by one", "united", "even-odd", "dashes too"])
def test_strokes_that_were_turned_into_filled_outlines(read, way):
    ends = CABINET.vertices[CABINET.edges]
    shapes = [outlined(line) for line in ends[:9]] if way == "one by one" else [outlined(ends[:9])]
    body = '<rect x="-99" y="-299" width="500" height="400" fill="#fff"/>'
    if way == "dashes too":
        dashes = [np.linspace(*line, 2 * int(np.hypot(*(line[1] - line[0])) / 15)) for line in ends[9:]]
        shapes.append(outlined(np.concatenate(dashes).reshape(-1, 2, 2)))
    else:
        body += f'<path d="{DASHED}" stroke="#000" fill="none" stroke-dasharray="4 3"/>'
    for shape in shapes:
        rings = shapely.get_rings(shapely.get_parts(shape))
        rings = [ring.reverse() if way == "even-odd" and ring.is_ccw else ring for ring in rings]
        data = "".join(f"M{' '.join(map(str, np.ravel(ring.coords)))}z" for ring in rings)
        body += f'<path d="{data}" fill-rule="{"evenodd" if way == "even-odd" else "nonzero"}"/>'
    assert same_graph(read(svg(body)).drawing(), CABINET, within=0.003)


def test_a_plot_with_a_grid_and_dots_on_its_corners(read):
    grid = "".join(f'<path d="M{50 * k} 20V-190"/><path d="M-20 {-30 * k}H290"/>' for k in range(6))
    dots = "".join(f'<circle cx="{x}" cy="{-y}" r="3" stroke="#000"/>' for x, y in CABINET.vertices)
    assert same_graph(read(svg(f'<g stroke="#bbb" fill="none">{grid}</g>{BOX}{dots}')).drawing(), CABINET, within=1e-6)


@pytest.mark.parametrize(
    "style",
    ["stroke:#0000", "stroke:rgb(0 0 0 / 0)", "stroke:hsla(0,0%,0%,0.0)", "marker-mid:none;marker-end:url(#head)"],
)
def test_clear_lines_and_arrows_are_left_out(read, style):
    line = f'<marker id="head"><path d="M0 0l5-2v4z"/></marker><path stroke="#000" style="{style}" d="M0 0L200-120"/>'
    assert same_graph(read(svg(BOX + line)).drawing(), CABINET)


@pytest.mark.parametrize(
    "dot",
    [
        '<circle r="2"/>',
        '<ellipse rx="2" ry="2" fill="context-stroke"/>',
        '<path d="M4 2A2 2 0 1 1 0 2A2 2 0 1 1 4 2Z"/>',
        '<rect width="3" height="3"/>',
        '<g transform="scale(.4)"><path d="M0-7L7 0 0 7-7 0z"/></g>',
        '<path d="M0 0l4 4M0 4l4-4" stroke="red" fill="none"/>',
    ],
)
def test_lines_with_dots_for_markers_are_kept(read, dot):
    marked = f'<marker id="m">{dot}</marker><g marker-start="url(#m)" marker-end="url(\'#m\')">{BOX}</g>'
    assert same_graph(read(svg(marked)).drawing(), CABINET, within=1e-6)


def with_front(front):
    """The box, whose front face is the given element."""
    return svg(BOX.replace("M0 0h200v-120H0z", "").replace("</g>", f"{front}</g>"))


UPRIGHT, HALVED = '<rect x="40" y="-160" width="120" height="200"', '<rect y="-60" width="100" height="60"'


@pytest.mark.parametrize(
    "front",
    [
        f'{UPRIGHT} transform="rotate(90)" transform-origin="100 -60"/>',
        f'{UPRIGHT} style="transform:rotate(.25turn);transform-origin:25% -60px"/>',
        f'{UPRIGHT} style="rotate:90deg;transform-box:fill-box;transform-origin:center"/>',
        f'{HALVED} style="scale:2;transform-box:fill-box;transform-origin:bottom left"/>',
        f'<g style="transform:translate(0,-100%) scale(2);transform-box:fill-box">{HALVED}/></g>',
        f'<g style="translate:50px 0;scale:2 2;transform-box:fill-box;transform-origin:bottom">{HALVED}/></g>',
    ],
)
def test_transforms_act_about_their_origin(read, front):
    assert same_graph(read(with_front(front)).drawing(), CABINET, within=1e-6)


@pytest.mark.parametrize("condition", ['systemLanguage="fr"', 'requiredExtensions="urn:other"'])
def test_a_switch_shows_one_child(read, condition):
    other = f'transform="translate(20 9)">{BOX}</g>'
    text = svg(f"<switch><desc/><g {condition} {other}{BOX}<g {other}</switch>")
    assert same_graph(read(text).drawing(), CABINET, within=1e-6)


OUTLINE = 'd="M0 0H200l60-45v-120H60L0-120z"'


@pytest.mark.parametrize(
    ("definition", "link"),
    [
        (f'<clipPath id="c"><path {OUTLINE} fill="none"/></clipPath>', "clip-path"),
        ('<clipPath id="c" transform="scale(2)"><use href="#o" transform="scale(.5)"/></clipPath>', "clip-path"),
        (
            '<clipPath id="c"><path d="M0 0H200v-120H0z"/><path d="M200 0l60-45v-120H60L0-120z"/></clipPath>',
            "clip-path",
        ),
        (f'<mask id="c" fill="white"><path {OUTLINE}/></mask>', "mask"),
    ],
)
def test_long_lines_that_are_clipped_to_the_figure(read, definition, link):
    long = "M-50 0H300M0 50v-250M140 45l180-135M260 20v-220M-60-75l180-135M0-165H300M200 50v-170l120-90M-40-120H200"
    body = f'<defs><path id="o" {OUTLINE}/></defs>{definition}<g style="{link}:url(#c)">{BOX.replace(SOLID, long)}</g>'
    assert same_graph(read(svg(body)).drawing(), CABINET, within=1e-6)


def test_a_clip_in_shares_of_the_bounding_box(read):
    clip = '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height="1"/></clipPath>'
    front = '<path d="M0 0h400M0-120h400" clip-path="url(#c)"/><path d="M0 0v-120M200 0v-120"/>'
    assert same_graph(read(with_front(clip + front)).drawing(), CABINET, within=1e-6)


FACES = ["0,0 200,0 200,-120 0,-120", "200,0 260,-45 260,-165 200,-120", "0,-120 200,-120 260,-165 60,-165"]


@pytest.mark.parametrize("offset", [-4, -0.1, 2])
def test_strokes_inside_or_outside_their_faces(read, offset):
    body = f'<path d="{DASHED}" stroke-dasharray="4 3" fill="none"/>'
    for face in FACES:
        moved = shapely.Polygon([point.split(",") for point in face.split()]).buffer(offset, join_style="mitre")
        body += f'<path d="M{" ".join(f"{x:.4f}" for x in np.ravel(moved.exterior.coords))}Z"/>'
    text = svg(f'<g fill="#ddd" stroke="#000" stroke-width="{2 * abs(offset)}">{body}</g>')
    assert same_graph(read(text).drawing(), CABINET, within=1e-5)


def test_a_gzipped_file(tmp_path):
    (path := tmp_path / "box.svgz").write_bytes(packed := gzip.compress(svg(BOX).encode()))
    assert same_graph(sketchapp.load(path).drawing(), CABINET, within=1e-6)
    path.write_bytes(packed[:-30])
    with pytest.raises(ValueError, match="cut short"):
        sketchapp.load(path)


def test_a_picture_inside_the_file(read):
    picture, truth = render(CABINET, Style(size=300), np.random.default_rng(0))
    picture.save(png := io.BytesIO(), "PNG")
    document = read(svg(f'<image href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'))
    assert same_graph(document.drawing(), truth)


SCRAP = (
    '<path fill="none" stroke="#000" transform="translate({})" d="M0 0l300 40l-90 300zl250 400l50-360M210 340l40 60"/>'
)


@pytest.mark.parametrize("place", ["900 0", "-700 300", "0 -900"])
def test_a_scrap_beside_the_page_is_left_out(read, place):
    document = read(svg(f'<g transform="translate(50 300)">{BOX}</g>{SCRAP.format(place)}'))
    assert (len(document.vertices), len(document.lines)) == (8, 12)
    assert len(read(svg(SCRAP.format(place))).lines) == 6  # unless it is all that there is


def test_a_figure_that_runs_over_the_edge_of_the_page_is_whole(read):
    lines = "".join('<path d="M{} {}L{} {}"/>'.format(*ends.ravel()) for ends in CABINET.vertices[CABINET.edges])
    assert len(read(svg(f'<g stroke="#000" transform="translate(380 100)">{lines}</g>')).lines) == 12


def test_a_page_that_stretches_its_content(read):
    root = '<svg width="400" height="400" viewBox="0 0 800 400" preserveAspectRatio="none">'
    assert same_graph(read(f'{root}<g transform="scale(2 1)">{BOX}</g></svg>').drawing(), CABINET, within=1e-6)


def test_a_dimension_with_filled_heads_is_left_out(read):
    dimension = '<path d="M0 0v30M200 0v30M8 28H192" stroke="black"/><path d="M0 28l10-3v6zM200 28l-10-3v6z"/>'
    document = read(svg(f'<path d="{SOLID}" stroke="black" fill="none"/>{dimension}'))
    assert len(document.lines) == 9


def test_true_curves_are_arcs(read):
    document = read(
        svg(BOX.replace("M0 0h200", "M0 0q100 60 200 0") + '<circle cx="99" cy="-80" r="20" stroke="red"/>')
    )
    assert len(document.lines) == 11
    assert [arc.centre for arc in document.arcs.values() if arc.closed] == [pytest.approx((99, 80))]


def test_an_arc_of_nearly_a_whole_turn_is_exact(read):
    (arc,) = read(svg(BOX + '<path d="M100 -20A40 30 0 1 1 102 -20" stroke="red" fill="none"/>')).arcs.values()
    assert sorted(np.linalg.svd(arc.radii)[1]) == pytest.approx([30, 40])


def test_more_arcs_than_a_drawing_may_have_are_refused(read, monkeypatch):
    monkeypatch.setattr("sketchapp.vectorise.curves.MAX_ARCS", 3)
    with pytest.raises(ValueError, match="more than 3 arcs"):
        read(svg(BOX + "".join(f'<circle cx="{x}" cy="-60" r="9" stroke="red"/>' for x in (30, 70, 110, 150))))


def test_links_to_other_files_are_not_followed(read, tmp_path):
    (tmp_path / "other.svg").write_text(svg(f'<g id="box">{BOX}</g>'))
    (tmp_path / "other.css").write_text("path {display: none}")
    with pytest.raises(ValueError, match="no line drawing"):
        read(svg('<use href="other.svg#box"/>'))
    assert len(read(svg(f'<style>@import "other.css";</style>{BOX}')).lines) == 12


DOUBLING = "".join(f'<g id="g{k + 1}"><use href="#g{k}"/><use href="#g{k}"/></g>' for k in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (svg(BOX)[:-40], "cut short"),
        ("<html/>", "not an SVG"),
        (svg("<text>Hello</text>"), "no line drawing"),
        (svg('<image href="box.png"/>'), "links to a picture"),
        (svg('<path stroke="black" d="M0 0L1e999 1L4 4"/>'), "not usable numbers"),
        (svg('<path stroke="black" d="M0 0C1"/>'), "damaged path"),
        (svg("&b;", '<!DOCTYPE svg [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'), "entity 'b'"),
        (svg("&a;", '<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]>'), "entity 'a'"),
        (svg("&a;" * 9000, f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9000}">]>'), "entity 'a'"),
        (svg('<g id="loop"><use href="#loop"/></g>'), "contains itself"),
        (svg('<clipPath id="c" clip-path="url(#c)"/><g clip-path="url(#c)"/>'), "contains itself"),
        (svg("<g>" * 5000 + "</g>" * 5000), "nested"),
        (svg(f'<g id="g0"/>{DOUBLING}'), "100,000 parts"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_refusals_name_the_file_and_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=f"Dessin é.SVG: .*{re.escape(cause)}"):
        read(text)
