"""The remedies, as names and thresholds. Nothing heavy is imported here, so the window can hold them."""

import math
from dataclasses import dataclass
from typing import Literal

from sketchapp.roofs.results import Blunder


@dataclass(frozen=True)
class Remedy:
    name: str
    title: str
    meaning: str
    takes: Literal["distance", "confidence"] | None = None  # the kind of its threshold
    levels: tuple[float, ...] = ()  # the distances to try, as multiples of HSS's threshold
    undoes: tuple[Blunder, ...] = ()  # blunders that it finds by looking at the truth

    @property
    def is_oracle(self) -> bool:
        return bool(self.undoes)


def _oracle(name: str, title: str, blunder: Blunder) -> Remedy:
    meaning = f"Apply the mend for “{blunder}” in each scene where it is diagnosed, with any that must come first."
    return Remedy(name, title, meaning, undoes=(blunder,))


REMEDIES = {
    remedy.name: remedy
    for remedy in (
        Remedy(
            "weld",
            "Weld",
            "Merge vertices that are within the threshold of each other, at their mean.",
            "distance",
            (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3),
        ),
        Remedy("drop-loose", "Drop loose vertices", "Remove the vertices that no edge uses."),
        Remedy(
            "drop-short",
            "Drop short edges",
            "Remove edges that are shorter than the threshold, and vertices that this leaves with none.",
            "distance",
            (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6),
        ),
        Remedy(
            "confidence",
            "Cut by confidence",
            "Remove what is less sure than the threshold, by the columns vertex_confidence and edge_confidence.",
            "confidence",
        ),
        Remedy(
            "regularise",
            "Regularise",
            "Make edges level and square, faces flat and pitches equal, where they nearly are. Up must be right.",
        ),
        Remedy(
            "zero-based", "Count edges from 0", "Subtract 1 from edges that count from 1 to the number of vertices."
        ),
        _oracle("mend-unit", "Mend the unit", Blunder.UNIT),
        _oracle("mend-axes", "Mend the axes", Blunder.AXES),
        _oracle("mend-offset", "Mend the offset", Blunder.OFFSET),
        _oracle("mend-normalised", "Undo normalisation", Blunder.NORMALISED),
        Remedy("mend", "Mend every blunder", "Apply all the mends that are diagnosed.", undoes=tuple(Blunder)),
    )
}


@dataclass(frozen=True)
class RemedyStep:
    remedy: Remedy
    threshold: float | None = None  # in the scenes' unit, or a confidence; None if it has none, or it is to be found

    @classmethod
    def parse(cls, text: str) -> "RemedyStep":
        """Returns the step that `NAME` or `NAME=THRESHOLD` stands for."""
        name, equals, value = (part.strip() for part in str(text).lower().partition("="))
        if (remedy := REMEDIES.get(name.replace("_", "-").replace("regularize", "regularise"))) is None:
            raise ValueError(f"there is no remedy {name}; choose from {', '.join(REMEDIES)}")
        if not equals:
            return cls(remedy)
        if remedy.takes is None:
            raise ValueError(f"{remedy.name} takes no threshold")
        try:
            threshold = float(value)
        except ValueError:
            threshold = math.nan
        if not math.isfinite(threshold) or (remedy.takes == "distance" and threshold < 0):
            raise ValueError(f"the threshold of {remedy.name} must be a {remedy.takes}, not {value!r}")
        return cls(remedy, threshold)

    def __str__(self) -> str:
        return self.remedy.name if self.threshold is None else f"{self.remedy.name}={self.threshold:g}"
