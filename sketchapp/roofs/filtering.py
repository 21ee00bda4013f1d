"""Choosing scenes by what is typed: words of an id or a note, and conditions such as `hss < 0.3`."""

import operator
import re
from collections.abc import Callable, Sequence

from sketchapp.roofs.report import MEASURES, scene_notes
from sketchapp.roofs.results import SceneRow

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_CONDITION = re.compile(rf"\b({'|'.join(MEASURES)})\s*({'|'.join(_COMPARISONS)})\s*(-?\d*\.?\d+(?:e-?\d+)?)")


def scene_filter(search: str, submission: int = 0) -> Callable[[str, Sequence[SceneRow]], bool]:
    """Returns a test of a scene's id and its rows, which may not have come yet.

    Conditions are on that one submission.
    """
    conditions = [(key, _COMPARISONS[sign], float(limit)) for key, sign, limit in _CONDITION.findall(search.lower())]
    words = _CONDITION.sub("", search.casefold()).split()

    def passes(name: str, rows: Sequence[SceneRow]) -> bool:
        values = rows[submission].values if rows else {}
        if not all(key in values and holds(values[key], limit) for key, holds, limit in conditions):
            return False
        return all(word in f"{name} {scene_notes(rows)}".casefold() for word in words)

    return passes
