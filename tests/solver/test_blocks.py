"""Wireframes of blocks that meet, and finished wireframes with more lines added."""

import numpy as np
import pytest

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.geometry.solid import signed_volume
from sketchapp.geometry.union import union
from sketchapp.jobs.cancel import keep_going
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.assembly import Assembler
from sketchapp.solver.solve import solve
from tests import known_solids as known
from tests.known_solids import dashed, outlines


def block(left, front, bottom, right, back, top):
    return known.prism(known.rectangle(left, front, right, back), bottom, top)


BASE = block(0, 0, 0, 60, 40, 20)


@pytest.mark.parametrize("wobble", [0, 0.001])
@pytest.mark.parametrize(
    ("other", "volume", "status"),
    [
        (block(60, 10, 0, 90, 30, 30), 18_000, "exact"),  # beside it, and taller
        (block(60, 0, 0, 90, 25, 12), 9_000, "exact"),  # flush with its front
        (block(0, 0, 20, 25, 22, 38), 9_900, "exact"),  # on its corner
        (block(20, -8, 20, 40, 48, 30), 11_200, "underdetermined"),  # across its top
        (block(45, 25, 0, 85, 55, 32), 33_900, "underdetermined"),  # sunk into it
    ],
)
def test_blocks_that_meet_are_one_solid(other, volume, status, wobble):
    both = BASE.beside(other)
    drawing = dashed(both, both.seen(32, 24))
    shaken = np.random.default_rng(0).normal(size=(16, 2)) * wobble * diagonal(drawing.vertices)
    solid = solve(Drawing.checked(drawing.vertices + shaken, drawing.edges, drawing.hidden))
    assert solid.closed
    assert solid.status.solved if wobble else solid.status == status
    assert solid.volume == pytest.approx(48_000 + volume, rel=0.03)
    assert solid.camera.project(solid.vertices)[:16, :2] == pytest.approx(drawing.vertices, abs=0.5)
    assert solid.assumptions


@pytest.mark.parametrize("seed", range(20))
def test_a_union_of_boxes_fills_the_cells_that_they_do(seed):
    corners = np.sort(np.random.default_rng(seed).permuted(np.tile(np.arange(5), (3, 3, 1)), axis=2)[..., :2])
    cells, whole = np.zeros((4, 4, 4), bool), known.Known(np.empty((0, 3)), [])
    for spans in corners:
        cells[tuple(slice(*span) for span in spans)] = True
        whole = whole.beside(block(*spans.T.ravel()))
    quarters = [np.moveaxis(cells, axis, 0) for axis in range(3)]
    pinched = any(
        ((c[:, 1:, 1:] == c[:, :-1, :-1]) & (c[:, 1:, :-1] == c[:, :-1, 1:]) & (c[:, 1:, 1:] != c[:, 1:, :-1])).any()
        for c in quarters
    )
    found = union(PackedFaces.of(whole.vertices / 4, whole.faces))
    assert (found is None) == pinched
    assert pinched or signed_volume(*found) == pytest.approx(cells.mean())


def test_a_rib_with_its_far_corner_out_of_sight_joins_a_wireframe_bracket():
    bracket = known.extruded([[0, 0], [60, 0], [60, 8], [8, 8], [8, 55], [0, 55]], 40)
    rib = [[8, 16, 8], [42, 16, 8], [8, 16, 38], [42, 23, 8], [8, 23, 38]]
    page = known.Known(np.vstack([bracket.vertices, rib]), []).seen(32, 24)[:, :2]
    lines = np.array([[0, 1], [1, 2], [2, 0], [1, 3], [3, 4], [4, 2]]) + 12
    solid = solve(Drawing.checked(page, np.vstack([bracket.edges, lines])))
    assert (solid.status, len(solid.faces), len(solid.inferred)) == ("exact", 11, 3)
    assert solid.volume == pytest.approx(signed_volume(bracket.vertices, bracket.faces) + 34 * 30 * 7 / 2, rel=1e-3)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("lines", [[[0, 6]], [[0, 6], [1, 7], [0, 2]]])
def test_diagonals_through_a_box_are_no_edges(lines, hidden):
    drawing = dashed(known.box(), known.box().seen())
    solid = solve(
        Drawing.checked(drawing.vertices, [*drawing.edges, *lines], [*drawing.hidden, *[hidden] * len(lines)])
    )
    assert (solid.status, outlines(solid.faces)) == ("exact", outlines(known.box().faces))
    assert set(map(frozenset, solid.seams)) == set(map(frozenset, lines))


@pytest.mark.parametrize("seed", range(24))
def test_one_more_line_never_topples_a_wireframe(seed):
    rng = np.random.default_rng(seed)
    part = [known.box(), known.extruded(known.ELL, 2), known.hip_house(), known.with_pocket()][seed % 4]
    drawing, count = dashed(part, part.seen()), len(part.vertices)
    page = np.vstack([drawing.vertices, drawing.vertices.mean(axis=0) + rng.normal(size=(2, 2))])
    line = rng.choice(count + 2, 2, replace=False)
    solid = solve(Drawing.checked(page, [*drawing.edges, line], [*drawing.hidden, False]))
    assert solid.status.solved
    assert known.shape_error(solid, part) < 1e-4


@pytest.mark.parametrize("view", [(20, 18), (33, 24), (57, 33), (200, 28), (250, 20)])
def test_feet_out_of_sight_are_bosses_like_those_in_sight(view):
    bench = known.box(6, 3, 1.2)
    for x, y in known.rectangle(0.4, 0.4, 5.2, 2.2):
        sole, top = known.rectangle(x + 0.06, y + 0.06, x + 0.34, y + 0.34), known.rectangle(x, y, x + 0.4, y + 0.4)
        bench = bench.holding(known.loft(known.level(sole, -0.4), known.level(top, 0)), {0: 1})
    assert outlines(solve(known.shaken(bench, view, 0.0005)).faces) == outlines(bench.faces)


@pytest.mark.parametrize(("bottom", "buried"), [(12, True), (20, False)])
def test_a_block_within_the_outline_is_buried_if_it_is_sunk_into_the_rest(bottom, buried):
    both = BASE.beside(block(22, 12, bottom, 36, 24, bottom + 8))
    seen = both.seen(32, 30)
    sketch = NormalisedDrawing.of(dashed(both, seen), Hints(), keep_going)
    loops = [np.argsort(sketch.names)[loop].tolist() for (loop,) in both.faces]
    state = camera_model.state_from(np.column_stack([sketch.page, seen[sketch.names, 2] / sketch.size]), np.zeros(8))
    root, whole = (Shape(Body.of(own), camera_model.ORTHOGRAPHIC, state, 1e-3) for own in (loops[:6], loops))
    assert Assembler(sketch, root, [Body.of(loops[6:])], pytest.fail).buries(whole) == buried


def test_a_pocket_out_of_sight_beside_a_boss_is_a_guess():
    part = BASE.holding(block(8, 8, 20, 22, 20, 30), {1: 0}).holding(block(34, 22, 0, 50, 34, 7), {0: 0})
    solid = solve(dashed(part, part.seen(32, 24)))
    assert outlines(solid.faces) == outlines(part.faces)
    assert solid.status == "underdetermined"
