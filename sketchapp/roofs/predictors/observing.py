"""The methods that look at a scene's cloud and views."""

from dataclasses import replace

from sketchapp.roofs.predictors.colmap import padded, predict_colmap
from sketchapp.roofs.predictors.fused.pipeline import predict_fused
from sketchapp.roofs.predictors.inputs import Inputs
from sketchapp.roofs.predictors.methods import Colmap, Fused, Prediction, PredictorStage
from sketchapp.roofs.scene import Scene


def predict_observed(scene: Scene, method: Colmap | Fused) -> Prediction:
    inputs = Inputs.of(scene)
    if not len(inputs.points) and not any(view.images for view in inputs.views):
        raise ValueError("; ".join(scene.problems) or "it has neither a cloud nor any posed pictures")
    if isinstance(method, Colmap):
        found, stages = predict_colmap(inputs, method)
        prediction = Prediction(padded(inputs.restored(found), scene.cloud.points, method), stages=tuple(stages))
    else:
        prediction = predict_fused(inputs, method)
        prediction = replace(prediction, wireframe=inputs.restored(prediction.wireframe))
    restored = tuple(PredictorStage(stage.name, inputs.restored(stage.found)) for stage in prediction.stages)
    return replace(prediction, stages=restored, problems=tuple(inputs.problems))
