"""Any method on one scene."""

from dataclasses import replace

from sketchapp.roofs.metrics.wed import one_line
from sketchapp.roofs.predictors.methods import (
    MOST_ONE_LINE,
    Colmap,
    Fused,
    Method,
    OneLine,
    Outcome,
    Prediction,
    PredictorStage,
)
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.wireframe import Wireframe


def predict(scene: Scene, method: Method | None = None) -> Prediction:
    """In the scene's own unit and axes. Raises ValueError if the scene has nothing that the method can use."""
    method = method or Fused()
    if isinstance(method, OneLine):
        return _one_line(scene, method)

    from sketchapp.roofs.predictors.inputs import Inputs

    inputs = Inputs.of(scene)
    if not len(inputs.points) and not any(view.images for view in inputs.views):
        raise ValueError("; ".join(scene.problems) or "it has neither a cloud nor any posed pictures")
    if isinstance(method, Colmap):
        from sketchapp.roofs.predictors.colmap import padded, predict_colmap

        found, stages = predict_colmap(inputs, method)
        prediction = Prediction(padded(inputs.restored(found), scene.cloud.points, method), stages=tuple(stages))
    else:
        from sketchapp.roofs.predictors.fused.pipeline import predict_fused

        assert isinstance(method, Fused)
        prediction = predict_fused(inputs, method)
        prediction = replace(prediction, wireframe=inputs.restored(prediction.wireframe))
    restored = tuple(PredictorStage(stage.name, inputs.restored(stage.found)) for stage in prediction.stages)
    return replace(prediction, stages=restored, problems=tuple(inputs.problems))


def attempt(scene: Scene, method: Method) -> Outcome:
    """For one scene among many: whatever goes wrong must not cost the rest, and the stages are not kept."""
    try:
        prediction = predict(scene, method)
        Wireframe.of(prediction.vertices, prediction.edges)  # refuses what could not be scored
    except Exception as error:
        return Outcome(scene.id, failure=str(error) if isinstance(error, ValueError) else repr(error))
    return Outcome(scene.id, replace(prediction, stages=()))


def predicted_count(found: int) -> int:
    """The paper's N_pred: the vertices that `colmap` found, with their padding."""
    return max(Colmap().padded_count(found), 1)


def _one_line(scene: Scene, method: OneLine) -> Prediction:
    if isinstance(method.n, int):
        return Prediction(one_line(method.n))
    if not method.is_oracle:
        found = predict(scene, Colmap(edges=False))
        return replace(found, wireframe=one_line(predicted_count(len(found.wireframe.vertices))))
    if scene.truth is None:
        raise ValueError("the oracle needs the true wireframe, which this scene lacks")
    return Prediction(one_line(min(len(scene.truth.vertices), MOST_ONE_LINE)))
