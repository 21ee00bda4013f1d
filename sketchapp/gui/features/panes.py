"""The page and the 3D view, as two ways of looking at one part."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arrays import Floats
from sketchapp.gui.canvas.canvas import Canvas
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.viewer.solid_view import SolidView

STEP = 1e-3  # of the part's size, over which slopes are taken


@dataclass(frozen=True, eq=False)
class PartPane:
    """Its `mesh` holds only until the view moves."""

    part: PickModel
    project: Callable[[Floats], tuple[Floats, Floats]]  # from (n, 3) millimetres to pixels and nearness
    is_page: bool

    @classmethod
    def of(cls, part: PickModel, widget: Canvas | SolidView) -> "PartPane":
        if isinstance(widget, SolidView):
            return cls(part, lambda points: widget.project(part.to_view(points)), False)

        def project(points: Floats) -> tuple[Floats, Floats]:
            seen = part.to_page(points)
            return widget.page.viewport.to_pixels(seen[:, :2]), seen[:, 2]

        return cls(part, project, True)

    @cached_property
    def mesh(self) -> tuple[Floats, Floats]:
        return self.project(self.part.mesh.vertices)

    def pixels(self, points: Floats) -> Floats:
        """Returns the pixels of an array of points of any shape."""
        return self.project(points.reshape(-1, 3))[0].reshape(*points.shape[:-1], 2)

    def slopes(self, point: Floats, ways: Floats) -> Floats:
        """(k, 2): how many pixels a millimetre along each of (k, 3) directions makes."""
        step = STEP * float(self.part.size.max())
        pixels = self.pixels(np.vstack([point, point + step * ways]))
        return (pixels[1:] - pixels[0]) / step

    def on_plane(self, frame: FaceFrame, pixel: Floats) -> Floats:
        """The point of a plane at a pixel, in its frame, by Newton's method."""
        at = np.zeros(2)
        for _ in range(12):
            miss = pixel - self.pixels(frame.at(at))
            if np.abs(miss).max() < 1e-4:
                break
            at = at + np.linalg.lstsq(self.slopes(frame.at(at), frame.axes[:2]).T, miss, rcond=1e-3)[0]
        return at
