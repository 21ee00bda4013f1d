"""Objects as they are seen: the drawings that weights are judged on."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

import numpy as np

from sketchapp.cad.visibility import from_above
from sketchapp.geometry.arrays import Floats
from sketchapp.learn.objects import KnownObject, digest_of

Angles = tuple[int, int, int]  # degrees about x, then y, then z; the eye looks down z, so the last turns the page
RELEASE = version("sketchapp")  # another release may climb differently


@dataclass(frozen=True, eq=False)
class Sample:
    """Some views of one object."""

    known: KnownObject
    rotations: Floats  # (k, 3, 3), each with the page's right, up and out as rows
    selected: bool  # if so only its best view counts, as in Algorithm 3; if not, the mean of them all

    @classmethod
    def at_angles(cls, known: KnownObject, angles: list[Angles]) -> "Sample":
        return cls(known, np.array([_about(2, z) @ _about(1, y) @ _about(0, x) for x, y, z in angles]), selected=True)

    @classmethod
    def unselected(cls, known: KnownObject, count: int) -> "Sample":
        """Random views, upright and from above, as people draw. An object always gets the same ones."""
        quarter, around, above = np.random.default_rng(int(known.digest, 16)).random((count, 3)).T
        views = map(from_above, 90 * np.floor(4 * quarter) + 15 + 60 * around, 15 + 30 * above)
        return cls(known, np.array(list(views)), selected=False)

    @property
    def poses(self) -> Floats:
        """(k, n, 3): page x, page y and true depth."""
        return self.known.solid.vertices @ self.rotations.swapaxes(1, 2)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.rotations, self.known.digest, self.selected, RELEASE)


def _about(axis: int, degrees: float) -> Floats:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.roll([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]], axis, axis=(0, 1))
