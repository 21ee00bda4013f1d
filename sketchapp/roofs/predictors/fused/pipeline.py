"""From a scene's inputs to a roof: corners, edges, refinement and completion."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.predictors.fused.completion import completed
from sketchapp.roofs.predictors.fused.corners import LIFTED, lifted, triangulate
from sketchapp.roofs.predictors.fused.edges import Roof, bearing_of, candidates, connect, follow_strokes
from sketchapp.roofs.predictors.fused.measurements import measurements
from sketchapp.roofs.predictors.fused.regularities import refined
from sketchapp.roofs.predictors.fused.survey import Survey, sightings_of
from sketchapp.roofs.predictors.fused.tidying import straightened, subject_of, without_strays
from sketchapp.roofs.predictors.inputs import Inputs
from sketchapp.roofs.predictors.methods import Fused, Prediction, PredictorStage
from sketchapp.roofs.predictors.scan.pipeline import NoBuilding, predict_scan
from sketchapp.roofs.wireframe import Wireframe

Steps = Iterator[tuple[str, Roof | Wireframe]]  # a roof so far, or something else that is worth a look

_TEMPERATURE = 2.0  # views err alike, so summed log odds overstate what they prove
_FEWEST_EDGES = 3
_GROWTH_ROUNDS = 2


def predict_fused(inputs: Inputs, settings: Fused) -> Prediction:
    roof, stages = None, []
    for name, found in _from_views(inputs, settings):
        stages.append(PredictorStage(name, found.wireframe if isinstance(found, Roof) else found))
        roof = found if isinstance(found, Roof) else roof
    if roof is None or len(roof.edges) < _FEWEST_EDGES:
        try:
            scanned = predict_scan(inputs.points, inputs.classes, settings)
        except NoBuilding:
            if not any(view.images for view in inputs.views):
                raise
        else:
            return replace(scanned, stages=(*stages, *scanned.stages))
    if roof is None:
        return Prediction(stages=tuple(stages))

    sure = confidence(roof.scores) >= settings.confidence
    roof = without_strays(Roof(roof.corners, roof.edges[sure], roof.scores[sure]))
    # A corner is as good as the rays to it, or as its two best edges.
    meeting = np.where((roof.edges == np.arange(len(roof.corners))[:, None, None]).any(axis=2), roof.scores, 0)
    odds = np.maximum(roof.corners.scores, np.sort(meeting, axis=1)[:, -2:].sum(axis=1) / 2)
    return Prediction(roof.wireframe, confidence(odds), confidence(roof.scores), tuple(stages))


def confidence(odds: Floats) -> Floats:
    return expit(odds / _TEMPERATURE)


def _from_views(inputs: Inputs, settings: Fused) -> Steps:
    if not (sightings := sightings_of(inputs)):
        return
    anchors = [inputs.points[each.observed] for each in sightings]
    survey = Survey.of(sightings, anchors, settings)
    if not all(map(len, anchors)):  # with no cloud to scale the depth to, the corners serve
        corners = triangulate(survey)
        seen = (corners.rays >= 0).T & (corners.scores > 3)
        anchors = [points if len(points) else corners.points[own] for points, own in zip(anchors, seen, strict=True)]
        survey = Survey.of(sightings, anchors, settings)
    cloud = inputs.points[np.unique(np.concatenate([each.on_roof for each in sightings]))]
    yield "Points on roofs", Wireframe(cloud)
    yield from _from_survey(survey, cloud, settings)


def _from_survey(survey: Survey, cloud: Floats, settings: Fused) -> Steps:
    """Builds a roof from the views, stage by stage. `cloud` holds the points that lie on roofs."""

    def fitted(roof: Roof) -> Roof:
        return refined(roof, measurements(survey, roof, cloud), settings.regularise)

    yield "Corners by depth alone", Wireframe(lifted(survey).points)
    corners = triangulate(survey)
    yield "Triangulated corners", Wireframe(corners.points)
    bearing = bearing_of(connect(survey, corners, None).lines)
    yield "Candidate edges", Wireframe(corners.points, candidates(survey, corners, bearing)[0])
    roof = connect(survey, corners, bearing)
    yield "Chosen edges", without_strays(roof)
    for _ in range(_GROWTH_ROUNDS):
        roof = fitted(roof)
        survey = survey.aimed_at(roof.points, np.where(roof.degrees[:, None] > 1, roof.corners.rays, -1))
        bearing = bearing_of(roof.lines)
        corners = follow_strokes(survey, roof, bearing)
        roof = connect(survey, corners + lifted(survey, besides=corners), bearing)
        roof = roof.keeping((roof.degrees > 0) | (roof.corners.scores > LIFTED))
    roof = subject_of(without_strays(straightened(roof)), survey.rays.origins)
    yield "Triangulated lines", roof
    yield "Regularised" if settings.regularise else "Fitted", (roof := fitted(roof))
    if settings.complete and len(roof.edges):
        roof = completed(survey, roof)
        yield "Completed", fitted(roof)
