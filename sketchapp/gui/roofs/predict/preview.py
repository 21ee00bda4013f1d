"""A predictor's result, or one of its stages, as the 3D view draws it."""

import numpy as np

from sketchapp.gui.roofs.colours import side_colour
from sketchapp.gui.roofs.layers import Frame, Layers
from sketchapp.gui.roofs.legend import Key
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.viewer.layers import Dots, Lines
from sketchapp.roofs.predictors.methods import Prediction

SURE = 0.7
_CROWD = 150  # more points or edges than this are drawn finer


def preview_layers(shown: Prediction, frame: Frame) -> Layers:
    points, ends, colour = (
        frame.shown(shown.wireframe.vertices),
        frame.shown(shown.wireframe.segments),
        side_colour(True),
    )
    sure = np.ones(len(ends), bool) if shown.edge_confidence is None else shown.edge_confidence >= SURE
    crowded = len(ends) > _CROWD
    return {
        "preview": Lines(ends[sure], translucent(colour, 0.6 if crowded else 1), 1 if crowded else 2.2, on_top=True),
        "unsure preview": Lines(ends[~sure], colour, 2.2, dashed=True, on_top=True),
        "preview points": Dots(points, colour, 3.5 if len(points) > _CROWD else 6, on_top=True),
    }


def preview_keys(shown: Prediction, has_truth: bool, is_remedy: bool) -> list[Key]:
    keys = [Key("truth", side_colour(False))] * has_truth + [
        Key("remedied" if is_remedy else "predicted", side_colour(True))
    ]
    keys += [Key("as submitted", theme().muted, thin=True)] * is_remedy
    return keys + [Key(f"under {SURE:.0%} sure", side_colour(True), True)] * (shown.edge_confidence is not None)
