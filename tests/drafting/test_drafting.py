import numpy as np
import pytest

from sketchapp.document.document import Document
from sketchapp.drafting import extrude, other_side
from sketchapp.drafting.base_body import BaseBody
from sketchapp.drafting.outlines import Outlines
from sketchapp.formats import drawing_json
from sketchapp.geometry.arrays import sides
from sketchapp.geometry.design import Length
from sketchapp.geometry.drawing import Drawing
from tests import known_solids as known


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
    document, _ = other_side.turn(part.base_body, np.array([-x, z, y]) if from_behind is None else from_behind)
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


def test_a_part_that_is_drawn_from_below_still_stands_on_its_base(bench):
    box = bench(known.box())
    box.document = box.document.adding(Length((0, 1), 60), Length((1, 2), 30), Length((1, 5), 20))
    box.base_body = BaseBody(box.document, box.document.solve().as_drawn)
    x, y, z = box.base_body.solid.axes
    document, _ = other_side.turn(box.base_body, np.array([x, -y, -z]))
    assert document.solve().placed().vertices[:, 2] == pytest.approx([0] * 4 + [20] * 4, abs=1e-6)
