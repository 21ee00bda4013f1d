from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

import sketchapp
from sketchapp.faces.report import FaceReport
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import signed_volume
from sketchapp.hillclimb import climb as climbing
from sketchapp.hillclimb import inflation
from sketchapp.hillclimb.climb import climb, floors
from sketchapp.hillclimb.error import depth_error
from sketchapp.hillclimb.inflation import Inflation
from sketchapp.hillclimb.objective import objective_of
from sketchapp.hillclimb.reading import turned
from sketchapp.hillclimb.search import empty_log, search, start_at
from sketchapp.hillclimb.settings import PRESETS, Regularity, Settings
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.jobs.cancel import Cancelled
from tests.known_solids import ELL, box, extruded, notched_box, polygon, prism

BOTH = pytest.mark.parametrize("settings", [Settings(), Settings(adaptive=False)], ids=["adaptive", "fixed"])
DEFAULT = Settings()


def inflated(known, drawing=None, settings=DEFAULT):
    return Inflation(drawing or known.drawn(), FaceReport(known.faces, ()), settings).finish()


def objective_for(known):
    return objective_of(Sketch.of(known.drawn(wobble=0.002), known.faces))


def terms_from_scratch(objective, depths):
    log, ones = empty_log(0), np.ones(12)
    state = start_at(objective, np.column_stack([objective.flat_points[:, :2], depths]))
    search(objective, state, ones, ones, False, ones, 0, log)
    return log.terms[0]


@BOTH
def test_every_move_is_to_the_best_of_all_children_measured_from_scratch(settings):
    objective = objective_for(notched_box())
    trace = climb(objective, settings)
    assert objective.counts.all()
    assert set(trace.rounds) == {0, 1, 2}
    for number in [*range(0, len(trace) - 1, 9), len(trace) - 1]:
        step = trace[number]
        assert step.terms == approx(terms_from_scratch(objective, step.depths), abs=1e-8)
        size = settings.step_sizes[step.round] * objective.median_line
        children = step.depths + size * np.vstack([np.eye(16), -np.eye(16)])
        best = min(terms_from_scratch(objective, child) @ step.weights for child in children)
        if number + 1 < len(trace):
            assert trace[number + 1].terms @ step.weights == approx(best)
        assert (best < step.terms @ step.weights) == (number + 1 < len(trace))


def test_the_methods_differ_in_the_weight_update():
    objective, manual = objective_for(box()), np.array(PRESETS["manual"])
    assert (climb(objective, Settings(adaptive=False)).weights == manual).all()
    trace = climb(objective, DEFAULT)
    floor = floors(objective, DEFAULT)[trace.rounds, None]
    assert (trace.terms > floor).any()
    assert trace.weights == approx(manual / np.maximum(trace.terms, floor))


@BOTH
def test_no_climb_can_cycle_because_every_move_lowers_the_cost(settings):
    objective = objective_for(prism(ELL))
    trace = climb(objective, settings)
    ratios = trace.terms / floors(objective, settings)[trace.rounds, None]
    parts = np.minimum(ratios, 1) + np.log(np.maximum(ratios, 1)) if settings.adaptive else trace.terms
    within = np.diff(trace.rounds) == 0
    assert trace.gains[within] == approx(-np.diff(parts * settings.weights, axis=0)[within], abs=1e-9)
    assert (trace.gains.sum(axis=1) > 0).all()


@BOTH
@pytest.mark.parametrize("known", [box(), prism(ELL)], ids=["box", "ell"])
def test_a_solid_comes_out_near_the_truth_and_seen_from_above(known, settings):
    solid, truth = inflated(known, settings=settings).solid, known.seen()
    assert solid.status == "approximate"
    assert solid.closed
    assert solid.volume > 0
    assert np.corrcoef(solid.vertices[:, 2], truth[:, 2])[0, 1] > 0.95
    assert depth_error(solid.vertices[:, 2], truth[:, 2]) / len(truth) < 0.08 * diagonal(truth)


@pytest.mark.parametrize("elevation", [24, -24])
def test_dashes_decide_which_corner_is_behind(elevation):
    known = box()
    drawing, far = known.drawn(elevation=elevation), known.seen(elevation=elevation)[:, 2].argmin()
    result = inflated(known, Drawing(drawing.vertices, drawing.edges, (drawing.edges == far).any(axis=1)))
    assert result.solid.vertices[:, 2].argmin() == far
    assert result.solid.volume > 0
    assert (result.trace[-1].depths == result.solid.vertices[:, 2]).all()


def test_each_piece_faces_outwards():
    other = box(1, 1, 1)
    other.vertices += [5, 0, 0]
    other.faces = [turned(face) for face in other.faces]
    solid = inflated(box().beside(other)).solid
    assert signed_volume(solid.vertices, solid.faces[:6]) > 0
    assert signed_volume(solid.vertices, solid.faces[6:]) > 0


@pytest.mark.parametrize("zoom", [1e-60, 0.37, 1e60])
def test_zooming_panning_and_stray_vertices_change_nothing(zoom):
    known = prism(ELL)
    drawing = known.drawn()
    moved = Drawing.checked(np.vstack([drawing.vertices + 40, [900, 900]]) * zoom, drawing.edges)
    assert inflated(known, moved).solid.vertices[:-1, 2] / zoom == approx(inflated(known).solid.vertices[:, 2])


def test_a_climb_in_many_calls_is_the_same_and_can_be_cancelled(monkeypatch):
    objective = objective_for(prism(ELL))
    whole = climb(objective, DEFAULT)
    monkeypatch.setattr(climbing, "_moves_per_call", lambda _: 7)
    assert (climb(objective, DEFAULT).moved == whole.moved).all()
    calls = []

    def checkpoint():
        calls.append(1)
        if len(calls) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        climb(objective, DEFAULT, checkpoint=checkpoint)


def test_a_climb_that_never_starts_or_never_ends_says_so(monkeypatch):
    only_planarity = Settings.checked(weights=np.eye(12)[1])
    assert inflated(box(), settings=only_planarity).solid.status == "gave_up"
    for module in (climbing, inflation):
        monkeypatch.setattr(module, "MAX_MOVES", 5)
    result = inflated(box())
    assert (result.solid.status, len(result.trace)) == ("gave_up", 6)


def test_algorithm_2_matches_a_search_over_shifts():
    found, truth = np.random.default_rng(0).integers(-20, 20, (2, 9)).astype(float)
    searched = min(np.abs(truth - (sign * found + shift)).sum() for sign in (1, -1) for shift in range(-50, 50))
    assert depth_error(found, truth) == searched
    assert depth_error(7 - truth, truth) == 0


def test_a_large_climb_gives_its_first_moves_before_it_has_made_the_rest(monkeypatch):
    drawing, made = prism(polygon(51)).drawn(), []
    monkeypatch.setattr(climbing, "search", lambda *arguments: made.append(search(*arguments)) or made[-1])
    stream = sketchapp.climb(drawing.vertices, drawing.edges)
    steps, early = [next(stream), next(stream)], sum(made)
    steps += stream
    assert early < len(steps) / 5
    assert [step.number for step in steps] == list(range(len(steps)))
    for before, after in pairwise(steps):
        assert np.flatnonzero(after.depths - before.depths).tolist() == [after.move.vertex]
        assert after.gains.sum() > 0 or before.depths[after.move.vertex] == 0  # unless it is a lift off the page
    solid = sketchapp.reconstruct(drawing.vertices, drawing.edges, method="adaptive")
    assert (steps[-1].depths == solid.vertices[:, 2]).all()


@pytest.mark.parametrize("teeth", [8, 20])
def test_a_large_drawing_is_lifted_from_flat_and_ends_near_the_truth(teeth):
    tops = [[k + side, 2 + 3 * (k % 2)] for k in range(2 * teeth) for side in (0, 1)]
    known = extruded([[0, 0], *tops, [2 * teeth, 0]][::-1], 6)
    drawing, truth = known.drawn(wobble=0.0003), known.seen()[:, 2]
    steps = list(sketchapp.climb(drawing.vertices, drawing.edges))
    assert not steps[0].depths.any()
    assert np.std(steps[-1].depths - truth) < 0.2 * np.std(truth)
    resumed = list(sketchapp.climb(drawing.vertices, drawing.edges, start=steps[9]))
    assert resumed[-1].depths == approx(steps[-1].depths)


def test_a_climb_carries_on_from_any_step():
    drawing = prism(ELL).drawn(wobble=0.002)
    steps = list(sketchapp.climb(drawing.vertices, drawing.edges))
    for start in steps[0], steps[5], steps[-9]:
        rest = list(sketchapp.climb(drawing.vertices, drawing.edges, start=start))
        assert [step.move for step in rest[1:]] == [step.move for step in steps[start.number + 1 :]]
        assert rest[-1].number == steps[-1].number
    other = list(sketchapp.climb(drawing.vertices, drawing.edges, weights={"isometry": 900}, start=steps[-1]))
    assert (other[0].depths == steps[-1].depths).all()
    assert other[-1].terms[Regularity.ISOMETRY] < steps[-1].terms[Regularity.ISOMETRY] / 2
    with pytest.raises(ValueError, match="same 8 vertices"):
        sketchapp.climb(box().drawn().vertices, box().edges, start=steps[3])


@pytest.mark.parametrize("name", ["01-house", "02-box", "05-hexagonal-prism", "12-tray"])
def test_the_floor_lets_the_first_round_leave_the_flat_start(name):
    drawing = sketchapp.load(files("sketchapp.resources") / "examples" / f"{name}.json").drawing()
    assert Inflation.of(drawing, DEFAULT).advance().rounds[0] == 0
