"""One of the readings that a drawing allows, as the window shows it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.solid import Solid
from sketchapp.gui.viewer.model import Model

EMPTY, EDGE = -1.0, -2.0  # in a picture, in place of a brightness


class ReadingPicture(NamedTuple):
    picture: Floats  # square, of brightness from 0 to 1
    tint: Floats  # from 0 to 1, over the faces that set the reading apart


@dataclass(frozen=True, eq=False)
class Option:
    choice: Hints  # by vertex id; none for the likeliest reading
    model: Model
    thumbnail: ReadingPicture | None = None

    def distance(self, solid: Solid) -> float:
        """Returns its distance from another reading of the same drawing; 0 if it is the same."""
        own = self.model.solid
        solid = solid.as_drawn
        shared = np.intersect1d(own.edges, solid.edges)
        faces = [{frozenset(face[0]) for face in each.faces} for each in (own, solid)]
        shifts = own.vertices[shared, 2] - solid.vertices[shared, 2]
        return float(shifts.std()) / diagonal(own.vertices[shared]) + len(faces[0] ^ faces[1])
