"""Any method on one scene."""

import pkgutil
from dataclasses import replace

import numpy as np

from sketchapp.roofs.metrics.wed import one_line
from sketchapp.roofs.predictors.methods import (
    MOST_ONE_LINE,
    Colmap,
    Fused,
    Method,
    OneLine,
    Outcome,
    Prediction,
)
from sketchapp.roofs.scene import Scene
from sketchapp.roofs.wireframe import MAX_COORDINATE


def predict(scene: Scene, method: Method | None = None) -> Prediction:
    """Returns the roof in the scene's own unit and axes. Raises ValueError if the method can use nothing in it."""
    method = method or Fused()
    if isinstance(method, OneLine):
        return _one_line(scene, method)
    # By name, since it loads numba and OpenCV, which those who only write predictions do not need.
    return pkgutil.resolve_name(f"{__package__}.observing:predict_observed")(scene, method)


def attempt(scene: Scene, method: Method) -> Outcome:
    """Returns one scene's outcome, with no stages. Whatever goes wrong must not cost the other scenes."""
    try:
        prediction = predict(scene, method)
        if not (np.abs(prediction.vertices) <= MAX_COORDINATE).all():
            raise ValueError(f"a predicted vertex is not a number, or is beyond {MAX_COORDINATE:g}")
    except Exception as error:
        return Outcome(scene.id, failure=str(error) if isinstance(error, ValueError) else repr(error))
    return Outcome(scene.id, replace(prediction, stages=()))


def predicted_count(found: int) -> int:
    """Returns the paper's N_pred: the vertices that `colmap` found, with their padding."""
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
