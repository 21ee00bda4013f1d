import io
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from scipy.spatial.distance import cdist

from sketchapp.roofs.conventions import GESTALT
from sketchapp.roofs.facets import lifted
from sketchapp.roofs.metrics.wed import edit_distance, one_line
from sketchapp.roofs.predictors.fused.completion import completed
from sketchapp.roofs.predictors.fused.corners import Corners
from sketchapp.roofs.predictors.fused.edges import Roof
from sketchapp.roofs.predictors.fused.marks import JUNCTION, LOOSE_END, marks_in
from sketchapp.roofs.predictors.fused.regularities import near_to, refined
from sketchapp.roofs.predictors.fused.survey import Survey, sightings_of
from sketchapp.roofs.predictors.fused.tidying import subject_of
from sketchapp.roofs.predictors.inputs import CLASS, Inputs
from sketchapp.roofs.predictors.methods import Colmap, Fused
from sketchapp.roofs.predictors.run import predict
from sketchapp.roofs.scene import Cloud, Layer, Scene
from sketchapp.roofs.simulator.blocks import Block, house_of
from sketchapp.roofs.simulator.defects import SETTINGS
from sketchapp.roofs.simulator.scenes import Simulation
from tests.roofs.simulated import hss_of, scene_number

T_PLAN = house_of(
    [
        Block(np.zeros(2), 0, (14, 8), 3, (0.6, 0, 0.6, 0), 0.4),
        Block(np.array([1.0, -4]), 0, (5, 8), 3, (0, 0.6, 0, 0.6), 0.4),
    ]
)


def roof_of(points, edges):
    return Roof(Corners(points, np.full((len(points), 1), -1), np.full(len(points), 10.0)), edges, np.ones(len(edges)))


def with_layers(scene, *layers, **replaced):
    images = ({layer: replaced.get(layer, view.images[layer]) for layer in layers} for view in scene.views)
    return replace(scene, views=tuple(replace(view, images=own) for view, own in zip(scene.views, images, strict=True)))


def test_it_beats_the_papers_methods():
    scores = []
    for scene in map(scene_number, range(3)):
        prediction = predict(scene)
        scores.append(hss_of(prediction, scene))
        assert hss_of(prediction, scene) > 1.7 * hss_of(predict(scene, Colmap()), scene)
        assert edit_distance(prediction.wireframe, scene.truth).total < edit_distance(one_line(25), scene.truth).total
        assert prediction.vertex_confidence.shape == (len(prediction.wireframe.vertices),)
        assert prediction.edge_confidence.shape == (len(prediction.wireframe.edges),)
        assert Fused().confidence <= prediction.edge_confidence.min() < 0.9 < prediction.edge_confidence.max() <= 1
    assert np.mean(scores) > 1.7 * 0.39  # the calibrated baseline's


def test_it_ignores_the_truth_the_origin_and_the_year():
    scene, offset = scene_number(2), np.array([540_000, 30, 6_600_000])
    cameras = [replace(each, translation=each.translation - each.rotation @ offset) for each in scene.cameras]
    views = tuple(replace(view, camera=camera) for view, camera in zip(scene.views, cameras, strict=True))
    moved = replace(scene, truth=None, cloud=Cloud(scene.cloud.points + offset), views=views)
    prediction = predict(scene)
    assert predict(moved).wireframe.vertices - offset == pytest.approx(prediction.wireframe.vertices, abs=1e-3)
    assert hss_of(predict(scene_number(2, 2024)), scene_number(2, 2024)) > 0.65


def bare(scene):
    return replace(scene, cloud=Cloud(), views=tuple(replace(view, observed=view.observed[:0]) for view in scene.views))


@pytest.mark.parametrize(
    ("reduced", "least"),
    [
        pytest.param(lambda scene: with_layers(scene, Layer.GESTALT), 0.55, id="no depth"),
        pytest.param(bare, 0.55, id="no cloud"),
        pytest.param(lambda scene: bare(with_layers(scene, Layer.GESTALT)), 0.4, id="segmentations alone"),
        pytest.param(lambda scene: replace(scene, views=scene.views[::2]), 0.4, id="four views"),
        pytest.param(lambda scene: replace(scene, views=scene.views[:1]), 0.05, id="one view"),
        pytest.param(lambda scene: bare(replace(scene, views=scene.views[:1])), 0, id="one view alone"),
        pytest.param(lambda scene: replace(scene, views=()), 0, id="cloud alone"),
        pytest.param(lambda scene: bare(with_layers(scene, Layer.DEPTH)), 0, id="depth alone"),
    ],
)
def test_fewer_inputs_give_a_poorer_answer(reduced, least):
    scene = scene_number(2)
    assert least <= hss_of(predict(reduced(scene)), scene) < hss_of(predict(scene), scene) + 0.05


def test_damaged_blank_and_noisy_pictures_do_no_harm():
    scene, colours = scene_number(2), np.uint8(list(GESTALT.values()))
    prediction = predict(with_layers(scene, *Layer, depth=b"junk"))
    assert hss_of(prediction, scene) > 0.55
    assert len(prediction.problems) == 8
    for labels in np.zeros((2, 3), int), np.random.default_rng(0).integers(len(colours), size=(90, 120)):
        Image.fromarray(colours[labels]).save(buffer := io.BytesIO(), "PNG")
        spoiled = with_layers(replace(scene, views=scene.views[:2]), *Layer, gestalt=buffer.getvalue())
        assert np.isfinite(predict(spoiled).wireframe.vertices).all()


def test_a_scene_with_nothing_in_it_is_refused():
    with pytest.raises(ValueError, match="neither a cloud nor"):
        predict(Scene("empty"))


def test_wide_strokes_and_large_blobs_are_marked_once():
    image = Image.new("L", (768, 576))
    pen = ImageDraw.Draw(image)
    pen.line([100, 300, 250, 150, 400, 300], CLASS["rake"], 12)
    for corner in (100, 300), (250, 150), (400, 300):
        pen.circle(corner, 15, CLASS["apex"])
    marks = marks_in(np.asarray(image))
    assert (len(marks.strokes), marks.kinds.tolist(), sorted(marks.arms)) == (2, [0, 0, 0], [1, 1, 2])


def test_a_gambrel_in_the_smooth_setting():
    scene = Simulation(seed=11, points=8000, defects=replace(SETTINGS["smooth"], gambrels=1, chimneys=1)).scene(0)
    assert scene.conventions.edge_classes.index("transition_line") in scene.truth.edge_classes
    assert hss_of(predict(scene), scene) > 0.65


def test_strokes_are_split_at_bends_and_meet_at_junctions():
    image = Image.new("L", (768, 576))
    pen = ImageDraw.Draw(image)
    pen.line([100, 300, 250, 150, 400, 300], CLASS["rake"], 5)
    pen.circle((100, 300), 6, CLASS["eave_end_point"])
    marks = marks_in(np.asarray(image))
    assert (len(marks.strokes), marks.kinds.tolist(), marks.arms.tolist()) == (2, [1, JUNCTION, LOOSE_END], [1, 2, 1])
    assert marks.corners == pytest.approx(np.array([[100, 300], [250, 150], [400, 300]]), abs=2.5)


def test_a_porch_is_kept_and_a_neighbour_is_not():
    points, edges = T_PLAN.roof.vertices, T_PLAN.roof.edges
    porch, neighbour = [[-2, 8.5, 2], [2, 8.5, 2]], [[30, 0, 3], [40, 0, 3]]
    roof = roof_of(np.vstack([points, porch, neighbour]), np.vstack([edges, len(points) + np.array([[0, 1], [2, 3]])]))
    eyes = 18 * np.array([[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0.0]])
    assert subject_of(replace(roof, scores=5 * roof.scores), eyes).points[len(points) :].tolist() == porch


def test_thin_strokes_count_in_a_small_picture():
    image = Image.new("L", (384, 288))
    ImageDraw.Draw(image).line([50, 100, 300, 100], CLASS["eave"], 1)
    assert np.sort(marks_in(np.asarray(image)).strokes[0, :, 0]) == pytest.approx([100, 602], abs=2)


def test_regularities_become_exact_and_bring_corners_nearer_the_truth():
    truth = T_PLAN.roof
    noisy = np.random.default_rng(1).normal(truth.vertices, 0.06)
    points = refined(roof_of(noisy, truth.edges), near_to(noisy, 0.06), regularise=True).points
    assert np.linalg.norm(points - truth.vertices) < 0.7 * np.linalg.norm(noisy - truth.vertices)
    eaves, rakes = (points[truth.edges[np.equal(T_PLAN.edge_names, name)]] for name in ("eave", "rake"))
    assert np.ptp(eaves[..., 2]) < 1e-3
    spans = np.abs(rakes[:, 1] - rakes[:, 0])
    assert np.ptp(spans[:, 2] / np.hypot(spans[:, 0], spans[:, 1])) < 1e-3
    directions = eaves[:, 1] - eaves[:, 0]
    assert np.ptp(np.arctan2(directions[:, 1], directions[:, 0]) % (np.pi / 2) + 0.3) < 1e-3


def test_an_unseen_ridge_and_its_valleys_are_inferred():
    inputs = Inputs.of(scene_number(2))
    survey = Survey.of(sightings_of(replace(inputs, views=inputs.views[:1])), [inputs.points], Fused())
    blind = replace(survey, far=np.zeros_like(survey.far), stroke_starts=0 * survey.stroke_starts)
    truth = T_PLAN.roof
    joint = cdist([[1, -1.5, 4.5]], truth.vertices).argmin()
    seen = truth.without_vertex(joint)
    roof = completed(blind, roof_of(seen.vertices, seen.edges))
    assert (len(roof.points), len(roof.edges)) == (len(truth.vertices), len(truth.edges))
    assert cdist(roof.points, truth.vertices).min(axis=0).max() < 0.1


def test_a_roof_is_found_in_a_cloud_from_above():
    random = np.random.default_rng(2)
    plan = random.uniform(-9, 9, (5000, 2))
    points = np.vstack([lifted(each.plane, plan[shapely.contains_xy(each.region, *plan.T)]) for each in T_PLAN.facets])
    scene = Scene("aerial", truth=T_PLAN.roof, cloud=Cloud(random.normal(points, 0.02)))
    assert hss_of(predict(scene), scene) > 0.8
