import numpy as np
import pytest

from sketchapp.document.document import Document
from sketchapp.drafting import extrude, redraw
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.outlines import Outlines
from sketchapp.formats import drawing_json
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.design import Length
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Kind
from tests import known_solids as known

BOX = 3 * 2 * 1.3


def pushed(bench, point, height):
    outline = Outlines(bench.document, bench.base_body).at(point)
    bench.document, bench.base_body = redraw.push_or_pull(bench.document, outline, height)
    return bench.base_body.solid


@pytest.mark.parametrize(
    ("outline", "height", "faces", "change"),
    [
        (known.rectangle(0.5, 0.4, 1.5, 1.1), 0.5, 11, 0.35),
        (known.rectangle(0.5, 0.4, 1.5, 1.1), -0.5, 11, -0.35),
        (known.rectangle(0.5, 0.4, 1.5, 1.1), -1.3, 10, -0.91),
        (known.rectangle(1, 0, 2, 0.7), -0.5, 10, -0.35),
        (known.rectangle(0, 0, 1, 2), 0.6, 8, 1.2),
        (known.rectangle(2, 0, 3, 0.7), -1.3, 8, -0.91),
        (known.polygon(6, 0.5, (1.5, 1), 0.3), -0.4, 13, -0.4 * 0.25 * 1.5 * 3**0.5),
    ],
    ids=["boss", "pocket", "through", "notch", "step", "corner", "hexagon"],
)
def test_an_outline_on_a_face_is_drawn_out_and_the_new_drawing_solves_to_the_same(
    bench, outline, height, faces, change
):
    box = bench(known.box())
    solid = pushed(box, box.outline(*known.level(outline, 1.3)), height)
    for each in (solid, box.document.solve()):
        assert (each.closed, len(each.faces), each.problems) == (True, faces, ())
        assert each.volume == pytest.approx(BOX + change, rel=1e-3)


def test_a_wobbly_outline_on_a_wobbly_box_comes_out_square(bench):
    box = bench(known.box(), wobble=0.003)
    solid = pushed(box, box.outline((0.5, 0.42, 1.3), (1.5, 0.38, 1.3), (1.53, 1.1, 1.3), (0.48, 1.13, 1.3)), -0.5)
    along = np.diff(solid.vertices[solid.edges], axis=1)[:, 0] @ solid.axes.T
    assert np.sort(np.abs(along))[:, :2] == pytest.approx(0, abs=1e-4)
    assert [fact.kind for fact in box.document.hints.required] == [Kind.POCKET]


@pytest.mark.parametrize("part", [known.box(), known.prism(known.polygon(6, 1.5, (1.5, 1), 0.2), 0, 1.3)])
@pytest.mark.parametrize("height", [0.7, -0.7])
def test_a_whole_face_moves_with_its_corners(bench, part, height):
    prism = bench(part)
    before, volume = prism.document, prism.base_body.solid.volume
    solid = pushed(prism, prism.page((1.5, 1, 1.3))[0], height)
    assert (prism.document.vertices.keys(), prism.document.lines.keys()) == (
        before.vertices.keys(),
        before.lines.keys(),
    )
    assert solid.volume == pytest.approx(volume * (1.3 + height) / 1.3, rel=1e-3)


def test_pushing_everything_away_is_refused(bench):
    box = bench(known.box())
    with pytest.raises(ValueError, match="nothing"):
        pushed(box, box.page((1.5, 1, 1.3))[0], -2)


def test_a_second_outline_waits_its_turn(bench):
    box = bench(known.box())
    first, second = (box.outline(*known.level(known.rectangle(x, 0.4, x + 0.6, 1.1), 1.3)) for x in (0.3, 2))
    pushed(box, first, -0.5)
    assert pushed(box, second, 0.3).volume == pytest.approx(BOX - 0.2 * 0.42, rel=1e-4)


def test_a_push_stops_at_the_far_side(bench):
    box = bench(known.box())
    grip = box.outline(*known.level(known.rectangle(0.5, 0.4, 1.5, 1.1), 1.3))
    height = extrude.height_at(Outlines(box.document, box.base_body).at(grip), grip, grip - [0.1, 3], 0.05)
    assert height == (pytest.approx(-1.3), "Through")


@pytest.mark.parametrize("offset", [(0, 0, 1.3), (0, 0, -1.3)])
def test_a_flat_outline_becomes_a_prism_seen_from_above(bench, offset):
    page = bench(known.box())
    page.document = Document()
    inside = page.outline(*known.level([(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)], 0)) - [0.2, 0.1]
    outline = Outlines(page.document, None).at(inside)
    document = extrude.with_prism(page.document, outline, outline.steadied, page.page(offset)[0])
    solid = document.solve()
    assert solid.volume == pytest.approx(4 * 1.3, rel=1e-4)
    assert (document.drawing().hidden == known.dashed(solid, solid.vertices).hidden).all()
    assert solid.axes[2, 2] > 0


@pytest.mark.parametrize("count", [3, 5, 6])
def test_a_regular_polygon_becomes_a_regular_right_prism(count):
    ring, offset = known.polygon(count, 80, phase=0.2), np.array([0.0, -120])
    document = Document.from_drawing(Drawing.checked(ring, sides(list(range(count)))))
    outline = Outlines(document, None).at(np.zeros(2))
    corners = extrude.with_prism(document, outline, extrude.prism_end(outline, offset), offset).solve().vertices
    reaches = np.linalg.norm(corners - corners.mean(axis=0), axis=1)
    assert reaches == pytest.approx(reaches[0], rel=1e-6)


@pytest.mark.parametrize("from_behind", [np.diag([-1.0, 1, -1]), None], ids=["askew", "square on"])
def test_turning_keeps_the_solid_and_parts_its_corners(bench, from_behind):
    part = bench(known.with_boss(), wobble=0.002)
    before = part.base_body.solid
    x, y, z = before.axes
    document, _ = redraw.turn(part.base_body, np.array([-x, z, y]) if from_behind is None else from_behind)
    after = drawing_json.decode(drawing_json.encode(document)).solve()
    lengths = [np.linalg.norm(solid.vertices[:, None] - solid.vertices, axis=2) for solid in (before, after)]
    assert lengths[1] == pytest.approx(lengths[0], abs=1e-6)
    assert after.volume == pytest.approx(before.volume)
    page = document.drawing().vertices
    assert np.sort(np.linalg.norm(page[:, None] - page, axis=2))[:, 1].min() > 0.05


@pytest.mark.parametrize("pinned", ['"all"', "[[2, 1.0]]", '[[0, "near"]]', "[[0, NaN]]", "[[0]]"])
def test_malformed_pins_are_refused(pinned):
    content = f'{{"vertices": [[0, 0], [1, 1]], "edges": [[0, 1]], "hints": {{"pinned": {pinned}}}}}'
    with pytest.raises(ValueError, match="pinned"):
        drawing_json.decode(content.encode())


def sized_box(bench):
    box = bench(known.box())
    box.document = box.document.adding(Length((0, 1), 60), Length((1, 2), 30), Length((1, 5), 20))
    box.base_body = BaseBody(box.document, box.document.solve().as_drawn)
    return box


def extent(document):
    return sorted(np.ptp(document.solve().placed().vertices, axis=0))


def test_a_pull_lengthens_the_dimension_that_it_spans(bench):
    box = sized_box(bench)
    pushed(box, box.page((1.5, 1, 1.3))[0], 1.3)
    assert extent(box.document) == pytest.approx([30, 40, 60])


def test_a_length_outlives_its_corner(bench):
    box = sized_box(bench)
    pushed(box, box.outline(*known.level(known.rectangle(2, 0, 3, 0.7), 1.3)), -1.3)
    assert extent(box.document) == pytest.approx([20, 30, 60])


def test_a_part_that_is_drawn_from_below_still_stands_on_its_base(bench):
    box = sized_box(bench)
    x, y, z = box.base_body.solid.axes
    document, _ = redraw.turn(box.base_body, np.array([x, -y, -z]))
    assert document.solve().placed().vertices[:, 2] == pytest.approx([0] * 4 + [20] * 4, abs=1e-6)
