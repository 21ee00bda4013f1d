"""What the numbers in a roof file mean. The S23DR challenge changed its mind each year."""

from __future__ import annotations

from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints

Unit = Literal["m", "cm", "mm", "ft", "in"]
Up = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
Colour = tuple[int, int, int]

METRES: dict[Unit, float] = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}

_CLASSES_2024 = ("eave", "ridge", "step_flashing", "rake", "flashing", "post", "valley", "hip", "transition_line")
_CLASSES_2025 = (
    *("cornice_return", "cornice_strip", "eave", "flashing", "hip"),
    *("rake", "ridge", "step_flashing", "transition_line", "valley"),
)


@dataclass(frozen=True)
class Conventions:
    year: int | None = None  # None for files from outside the challenge
    unit: Unit = "m"
    up: Up = "+z"
    chosen_threshold: float | None = None  # in the scene's unit, in place of each metric's own

    def __str__(self) -> str:
        source = f"S23DR {self.year}" if self.year else "plain files"
        return f"{source}, unit {self.unit}, {self.up.upper()} up, HSS threshold {self.threshold:.4g} {self.unit}"

    @property
    def metre(self) -> float:
        """Returns one metre, in the scene's unit."""
        return 1 / METRES[self.unit]

    @property
    def threshold(self) -> float:
        """Returns HSS's corner distance and tube radius."""
        return self.chosen_threshold or 0.5 * self.metre

    @property
    def building3d_threshold(self) -> float:
        """Returns Building3D's threshold. Its organisers advise a metre, for coordinates that are not normalised."""
        return self.chosen_threshold or self.metre

    @property
    def ranking(self) -> Literal["wed", "hss"]:
        return "wed" if self.year == 2024 else "hss"

    @property
    def submission_suffix(self) -> str:
        return "json" if self.year == 2026 else "parquet"

    @property
    def edge_classes(self) -> tuple[str, ...]:
        return _CLASSES_2024 if self.year == 2024 else _CLASSES_2025

    def class_names(self, ids: Ints) -> list[str]:
        names = self.edge_classes
        return [names[number] if 0 <= number < len(names) else "unknown" for number in ids.tolist()]

    @property
    def upright(self) -> Floats:
        """Returns the (3, 3) rotation that turns up to +Z, for drawing and predicting but never for scoring."""
        up = np.eye(3)["xyz".index(self.up[1])] * (-1 if self.up[0] == "-" else 1)
        across = np.eye(3)[1 if self.up[1] == "x" else 0]
        return np.array([across, np.cross(up, across), up])

    def overridden(
        self, year: int | None = None, unit: Unit | None = None, up: Up | None = None, threshold: float | None = None
    ) -> Conventions:
        if threshold is not None and not (isinstance(threshold, Real) and 1e-6 <= float(threshold) <= 1e6):
            raise ValueError("the threshold must be a positive distance, from 1e-6 to 1e6")
        if year is not None and year not in YEARS:
            raise ValueError(f"the year must be one of {', '.join(map(str, YEARS))}")
        if unit is not None and unit not in METRES:
            raise ValueError(f"the unit must be one of {', '.join(METRES)}")
        if up is not None and up not in UPS:
            raise ValueError(f"the up direction must be one of {', '.join(UPS)}")
        base = YEARS[year] if year else self
        return replace(base, unit=unit or base.unit, up=up or base.up, chosen_threshold=threshold and float(threshold))


def is_normalised(points: Floats) -> bool:
    """Returns whether the points fill much of the unit ball or cube, as networks' inputs do, and stay about in it."""
    return bool(len(points) >= 3 and np.abs(points).max() <= 1.5 and np.ptp(points, axis=0).max() >= 0.3)


UPS: tuple[Up, ...] = ("+z", "-z", "+y", "-y", "+x", "-x")
YEARS = {2024: Conventions(2024, "cm", "+z"), 2025: Conventions(2025, "m", "-y"), 2026: Conventions(2026, "m", "+y")}

# The colours in which the organisers' "gestalt" segmentation stores its classes, in every year.
GESTALT: dict[str, Colour] = {
    "unclassified": (215, 62, 138),
    "apex": (235, 88, 48),
    "eave_end_point": (248, 130, 228),
    "flashing_end_point": (71, 11, 161),
    "ridge": (214, 251, 248),
    "rake": (13, 94, 47),
    "eave": (54, 243, 63),
    "post": (187, 123, 236),
    "ground_line": (136, 206, 14),
    "flashing": (162, 162, 32),
    "step_flashing": (169, 255, 219),
    "hip": (8, 89, 52),
    "valley": (85, 27, 65),
    "roof": (215, 232, 179),
    "door": (110, 52, 23),
    "garage": (50, 233, 171),
    "window": (230, 249, 40),
    "shutter": (122, 4, 233),
    "fascia": (95, 230, 240),
    "soffit": (2, 102, 197),
    "horizontal_siding": (131, 88, 59),
    "vertical_siding": (110, 187, 198),
    "brick": (171, 252, 7),
    "concrete": (32, 47, 246),
    "other_wall": (112, 61, 240),
    "trim": (151, 206, 58),
    "unknown": (127, 127, 127),
    "transition_line": (0, 0, 0),
}

# The ADE20K classes that occur around a house.
ADE20K: dict[str, Colour] = {
    "wall": (120, 120, 120),
    "building": (180, 120, 120),
    "sky": (6, 230, 230),
    "tree": (4, 200, 3),
    "road": (140, 140, 140),
    "windowpane": (230, 230, 230),
    "grass": (4, 250, 7),
    "sidewalk": (235, 255, 7),
    "person": (150, 5, 61),
    "earth": (120, 120, 70),
    "door": (8, 255, 51),
    "plant": (204, 255, 4),
    "car": (0, 102, 200),
    "house": (255, 9, 224),
    "fence": (255, 184, 6),
    "railing": (255, 61, 6),
    "column": (255, 8, 41),
    "path": (255, 31, 0),
    "stairs": (255, 224, 0),
}
