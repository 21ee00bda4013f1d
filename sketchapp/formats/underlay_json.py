"""The "underlay" field of a drawing file."""

import base64
from typing import Any

from sketchapp.document.underlay import Underlay
from sketchapp.geometry.drawing import MAX_COORDINATE


def encode_underlay(underlay: Underlay) -> dict[str, Any]:
    return {"box": underlay.box, "picture": base64.b64encode(underlay.picture).decode()}


def decode_underlay(field: Any) -> Underlay | None:
    if field is None:
        return None
    try:
        left, bottom, right, top = map(float, field["box"])
        if -MAX_COORDINATE < left < right < MAX_COORDINATE and -MAX_COORDINATE < bottom < top < MAX_COORDINATE:
            return Underlay(base64.b64decode(field["picture"], validate=True), (left, bottom, right, top))
    except (TypeError, KeyError, ValueError, OverflowError):
        pass
    raise ValueError('the underlay must have a "picture" in base64, and a "box" of left, bottom, right and top')
