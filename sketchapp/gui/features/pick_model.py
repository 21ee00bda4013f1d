"""The part on show, in millimetres, and what of it can be picked."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.sites import Site, site_of
from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.design import Size
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.features import Feature, Hole, Marking
from sketchapp.geometry.naming import EdgeName, FaceName, Made
from sketchapp.gui.features.page_map import PageMap
from sketchapp.gui.features.results import Finished
from sketchapp.gui.viewer.model import Model


@dataclass(frozen=True, eq=False)
class Pick:
    """One of a corner, an edge or a face. Within a marking, or the mouth of a hole or a cut, it has that site."""

    point: Floats  # the corner, the edge's middle, or the spot on the face
    corner: int | None = None
    edge: EdgeName | None = None
    face: FaceName | None = None
    marking: Site | None = None
    lines: Floats = field(default_factory=lambda: np.empty((0, 2, 3)))  # of the edge, or round the face or marking

    def is_same(self, other: Pick) -> bool:
        return (self.corner, self.edge, self.face) == (other.corner, other.edge, other.face)


class PickModel:
    """Items here name corners by index, as the solid does, and every feature has its name."""

    def __init__(self, model: Model, finished: Finished) -> None:
        self.model, self.finished, self.mesh, self.datums = model, finished, finished.mesh, finished.datums
        self.solid, self.design = model.placed, model.solid.design.named()
        self.unit = self.design.unit
        self.size = np.ptp(finished.box, axis=0)
        self.drawn_outlines: list[Site] = []  # see `from_page.outlines_drawn`
        self.features = {feature.name: feature for feature in self.design.features}

    def to_view(self, points: Floats) -> Floats:
        return points @ self._to_view[:3] + self._to_view[3]

    @cached_property
    def to_page(self) -> PageMap:
        return PageMap(self.model.solid, self.solid)

    @cached_property
    def creases(self) -> tuple[Floats, Ints]:
        """The (m, 2, 3) pieces of the part's edges, and the (m, 2) patches beside each, the lower first."""
        ends, beside = self.mesh.seams
        patches = np.sort(self.mesh.patches[beside], axis=1)
        between = patches[:, 0] != patches[:, 1]
        return self.mesh.vertices[ends[between]], patches[between]

    @property
    def markings(self) -> list[Site]:
        sites = (site for name, own in self.finished.sites.items() for site in own if site.by == name)
        return [site for site in sites if isinstance(site.feature, Marking)]

    @cached_property
    def undrilled(self) -> list[Site]:
        """The drawn holes that are suppressed, whose circles then only mark their faces."""
        sites = []
        for hole in self.design.of_kind(Hole):
            with suppress(ValueError):  # it has no place
                sites += [site_of(hole, self.datums)] if hole.drawn and hole.suppressed else []
        return sites

    def patches_of(self, face: FaceName | None) -> list[int]:
        return [patch for patch, name in enumerate(self.finished.names) if name == face]

    def triangles_of(self, face: FaceName | None) -> Floats:
        return self.mesh.corners[np.isin(self.mesh.patches, self.patches_of(face))]

    def rim(self, face: FaceName) -> tuple[Floats, Ints]:
        """The (m, 2, 3) pieces of a face's edges, and the patch across each."""
        lines, patches = self.creases
        own = np.isin(patches, self.patches_of(face))
        round_it = own.any(axis=1)
        return lines[round_it], np.where(own[:, 0], patches[:, 1], patches[:, 0])[round_it]

    def frame_of(self, face: FaceName | None) -> FaceFrame | None:
        """Returns a face's frame, or None if it is curved."""
        if face is None or (isinstance(face, Made) and face not in self.datums.made):
            return None
        return self.datums.frame(face)

    def is_drawn(self, face: FaceName | None) -> bool:
        """Returns whether it is a face of the drawn body, and not one that a feature made."""
        return isinstance(face, tuple) or self.step_with(face) is not None

    def step_with(self, face: FaceName | None) -> Drawn | None:
        """Returns the drawn cylinder, hole or other sweep that a face of a curved body belongs to."""
        return next((step for step in self.solid.drawn if face in step.faces), None)

    def size_at(self, face: FaceName | None) -> Size | None:
        """Returns the diameter or the radius of a drawn round face, at its present value."""
        sizes = ((step, size) for step in self.solid.drawn for size in step.measures if face in size.faces)
        return next((Size(step.name, size.name, size.value) for step, size in sizes), None)

    def maker_of(self, pick: Pick) -> Feature | None:
        if pick.marking:
            return self.features.get(pick.marking.by)
        return self.features.get(pick.face.by) if isinstance(pick.face, Made) else None

    @cached_property
    def _to_view(self) -> Floats:
        used = np.unique(self.solid.edges)
        padded = np.insert(self.solid.vertices[used], 3, 1.0, axis=1)
        return np.linalg.pinv(padded) @ self.model.points[used]
