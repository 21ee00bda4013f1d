"""The "ink" field of a drawing file."""

from typing import Any

import numpy as np

from sketchapp.geometry.drawing import MAX_COORDINATE
from sketchapp.vectorise.ink import Ink, InkStroke

PARTS = ("strokes", "markings")


def encode_ink(ink: Ink) -> dict[str, Any]:
    return {
        part: [{"path": each.path.tolist()} | ({"hidden": True} if each.hidden else {}) for each in getattr(ink, part)]
        for part in PARTS
    }


def decode_ink(field: Any) -> Ink:
    if field is None:
        return Ink()
    try:
        return Ink(*(tuple(map(_stroke, field.get(part, ()))) for part in PARTS))
    except (TypeError, KeyError, ValueError, AttributeError, OverflowError):
        raise ValueError('each of the ink\'s "strokes" and "markings" needs a "path" of two or more [x, y]') from None


def _stroke(entry: Any) -> InkStroke:
    path, hidden = np.array(entry["path"], float), entry.get("hidden", False)
    if path.shape[1:] != (2,) or len(path) < 2 or not (np.abs(path) <= MAX_COORDINATE).all() or hidden not in (0, 1):
        raise ValueError
    return InkStroke(path, bool(hidden))
