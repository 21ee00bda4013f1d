"""What the part tools hear back from the background."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchapp.cad.references import Datums, DrawnBody
from sketchapp.cad.sites import Site
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Item
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.naming import FaceName
from sketchapp.geometry.solid import Solid


class Showing(NamedTuple):
    """What is taken away, to see inside."""

    section: tuple[int, int, float] | None = None  # an axis, the side that goes (1 or -1), and the share that stays
    lids: bool = True


@dataclass(frozen=True, eq=False)
class Finished:
    """A solid with its features made, in millimetres. Each feature has its name."""

    solid: Solid  # in the drawing's frame
    datums: Datums
    mesh: Mesh  # of what is shown
    names: Sequence[FaceName | None]  # of each patch; None where a section has cut
    unmet: Mapping[Item, str]
    box: Floats  # (2, 3) round the whole part
    volume: float
    area: float
    sites: Mapping[str, Sequence[Site]] = field(default_factory=dict)
    bodies: int = 1
    showing: Showing = field(default_factory=Showing)
    on_page: Floats = field(default_factory=lambda: np.empty((0, 2, 2)))  # the features' edges that face the viewer

    @classmethod
    def plain(cls, solid: Solid, placed: Solid) -> Finished:
        """Returns the part without its features, which takes no kernel."""
        mesh, drawn = Mesh.of(placed), DrawnBody(placed)
        names = placed.curved.keys if placed.curved else drawn.keys
        return cls(solid, Datums(drawn), mesh, names, solid.unmet, placed.box, placed.body_volume, mesh.area)

    def has_body_of(self, solid: Solid) -> bool:
        own = self.solid
        same = (own.faces, own.scale) == (solid.faces, solid.scale) and np.array_equal(own.vertices, solid.vertices)
        return same and own.design.without_features.items == solid.design.without_features.items


class Preview(NamedTuple):
    pictures: list[np.ndarray]  # (h, w, 3) bytes: one, or the two readings
    size_statement: str
    bodies: int
