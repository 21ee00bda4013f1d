"""A body with places for its corners, and a camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.constraints.conditions import Conditions
from sketchapp.geometry.arrays import Floats
from sketchapp.solver.fitting.symmetries import Symmetry
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.camera_model import CameraFamily, seen_in


@dataclass(frozen=True, eq=False)
class Shape:
    body: Body
    family: CameraFamily
    state: Floats  # see `camera_model`
    noise: float
    evidence: float = -np.inf  # nats, over a drawing with no flat faces or regularities at all
    tests: float = 0.0  # the coincidences on the page that its regularities account for
    loose: tuple[int, ...] = ()  # vertices whose depth nothing fixes
    play: Floats | None = None  # (d, 3n) independent ways in which its vertices may yet be off, by a standard error
    mirrors: int = 0  # planes of symmetry of the whole body
    extra_conditions: Conditions | None = None  # required of it, besides flat faces and the user's hints
    partial_mirrors: tuple[Symmetry, ...] = ()  # of an open surface, among those corners whose images are in sight
    settled: bool = False  # whether the last pass changed so little that another would change nothing

    @cached_property
    def depths(self) -> Floats:
        """The nearness of each of the body's vertices."""
        return seen_in(self.state)[self.body.vertices, 2]
