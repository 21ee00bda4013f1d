"""Features that repeat earlier ones, by pitch."""

from __future__ import annotations

import math
import operator
from typing import Any, Literal

from sketchapp.geometry.feature_base import FeatureBase
from sketchapp.geometry.lengths import figure, number_in, signed_millimetres, text_in, turn
from sketchapp.geometry.naming import (
    optional,
    text,
)

MOST_COPIES = 500

WAYS = ("width", "height", "depth")


class _Pattern(FeatureBase, frozen=True):
    """Copies of earlier features. Its directions are the width and height of the face that the first of them is on."""

    of: tuple[str, ...]  # their names; one may be given alone

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(of=lambda names: tuple(map(text, [names] if isinstance(names, str) else names)))
        if not self.of:
            raise ValueError(f"a {self.noun} needs the name of a feature to repeat")

    @property
    def needs(self) -> set[str]:
        return set(self.of)


class Row(_Pattern, frozen=True):
    count: int  # with the original
    pitch: float  # negative to run the other way
    angle: float = 0.0  # from the width, in degrees

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(count=lambda count: _counts([count])[0], pitch=_pitch, angle=turn)

    def label(self, unit: str) -> str:
        return f"{self.count} at {text_in(unit, abs(self.pitch))}"


class Grid(_Pattern, frozen=True):
    counts: tuple[int, int]  # along the width and the height
    pitches: tuple[float, float]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(counts=_counts, pitches=lambda pitches: tuple(map(_pitch, pitches)))
        if (len(self.counts), len(self.pitches)) != (2, 2):
            raise ValueError("a grid needs two counts and two pitches")

    def label(self, unit: str) -> str:
        runs = [(str(n), number_in(unit, abs(mm))) for n, mm in zip(self.counts, self.pitches, strict=True) if n > 1]
        counts, pitches = (" × ".join(each) for each in zip(*runs, strict=True))
        return f"{counts} at {pitches} {unit}"


class Ring(_Pattern, frozen=True):
    """Round the middle of the face."""

    count: int
    pitch: float | None = None  # in degrees; evenly round by default

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(count=lambda count: _counts([count])[0], pitch=optional(turn))
        if self.pitch is not None and not 0 < self.pitch * (self.count - 1) < 360:
            raise ValueError("a ring's copies must fit within one turn")

    def label(self, unit: str) -> str:
        return f"{self.count} at {figure(self.pitch or 360 / self.count)}°"


class Mirror(_Pattern, frozen=True):
    """To the other side of the drawn body's middle, along the width or height of the face, or through its depth."""

    along: Literal["width", "height", "depth"] = "width"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.along not in WAYS:
            raise ValueError(f"a mirror goes along the width, height or depth, not {self.along!r:.40}")

    def label(self, unit: str) -> str:
        return f"of {', '.join(self.of)}"


Pattern = Row | Grid | Ring | Mirror


def _counts(counts: Any) -> tuple[int, ...]:
    whole = tuple(map(operator.index, counts))
    if min(whole, default=0) < 1 or not 2 <= math.prod(whole) <= MOST_COPIES:
        raise ValueError(f"a pattern has from 2 to {MOST_COPIES} members, not {' × '.join(map(str, whole)):.40}")
    return whole


def _pitch(pitch: Any) -> float:
    if not (mm := signed_millimetres(pitch)):
        raise ValueError("a pitch cannot be zero")
    return mm
