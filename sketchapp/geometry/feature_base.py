"""What every step of a part's history has: a name, and the corners and earlier features that it refers to."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import Self

from sketchapp.geometry.naming import (
    Change,
    Checked,
    Corners,
    Names,
    Reference,
    leaves,
    renumbered,
    text,
    with_corners,
)


class FeatureBase(Checked, frozen=True, tag_field="kind", tag=str.lower, kw_only=True):
    name: str = ""  # by which later features refer to it
    suppressed: bool = False
    guessed: tuple[str, ...] = ()  # the sizes that were drawn and not typed, such as "depth" or "offset 1"

    def __post_init__(self) -> None:
        self._check(name=text, suppressed=bool, guessed=lambda names: tuple(sorted(map(text, names))))

    def changed(self, change: Change) -> Self:
        """Returns the feature with each face and edge that it names passed through `change`."""
        return self

    def label(self, unit: str) -> str:
        raise NotImplementedError

    @property
    def corners(self) -> Corners:
        return tuple(corner for leaf in _leaves_of(self) if isinstance(leaf, tuple) for corner in leaf)

    @property
    def needs(self) -> set[str]:
        """The names of the features that it is built on."""
        return {leaf for leaf in _leaves_of(self) if isinstance(leaf, str)}

    @property
    def subject(self) -> Hashable:
        return self.name or self

    def renamed(self, names: Names) -> Self:
        return self.changed(lambda reference: with_corners(reference, lambda corners: renumbered(corners, names)))


@lru_cache(maxsize=4096)  # every edit asks it of every feature
def _leaves_of(feature: FeatureBase) -> tuple[Corners | str, ...]:
    found: list[Corners | str] = []

    def noted(reference: Reference) -> Reference:
        found.extend(leaves(reference))
        return reference

    feature.changed(noted)
    return tuple(found)
