"""What the Lab hears back from the background."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchapp.cad.visibility import from_above
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.triangulate import triangulate
from sketchapp.gui.viewer.model import Model
from sketchapp.learn.samples import Sample


@dataclass(frozen=True, eq=False)
class Upright(Model):
    """A known object, which needs no guess at which way is up."""

    @classmethod
    def of(cls, solid: Solid) -> Upright:
        solid = replace(solid, vertices=np.array(solid.vertices))  # a mesh library's array would bring the library
        return cls(solid, *triangulate(solid.vertices, solid.faces))

    @cached_property
    def level(self) -> Floats:
        return from_above(0, 0)


class Specimen(NamedTuple):
    name: str
    model: Model
    views: Floats  # (k, 3, 3) rotations: those shipped as its training views, if any


class Shelf(NamedTuple):
    folders: tuple[Path, ...]
    specimens: list[Specimen]
    skipped: list[str]


class ReconstructionPair(NamedTuple):
    sample: Sample
    truth: Model
    models: list[list[Model]]  # by view, then by settings; in the object's own frame
    errors: Floats  # (views, settings)
