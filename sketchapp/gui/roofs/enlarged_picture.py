"""One of the scene's views, large, with both wireframes on it and a readout of the class or depth."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from sketchapp.gui.plot import Plot, pen
from sketchapp.gui.roofs.messages import UNCLASSIFIED_GREY, Picture
from sketchapp.gui.roofs.state import InspectorState
from sketchapp.gui.theme import theme, translucent
from sketchapp.roofs.conventions import ADE20K, GESTALT
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TRUE_COLOUR
from sketchapp.roofs.scene import Layer

CROWD = 100  # more edges are hairlines: clearer, and far quicker to draw
_CLASSES = {
    Layer.GESTALT: {colour: name for name, colour in GESTALT.items()} | {(UNCLASSIFIED_GREY,) * 3: "unclassified"},
    Layer.ADE: {colour: name for name, colour in ADE20K.items()},
}


class EnlargedPicture(Plot):
    """Its coordinates are the pixels of the image as it is in the file."""

    def __init__(self, state: InspectorState) -> None:
        super().__init__("View")
        self._state, self._drawn = state, object()
        self.picture: Picture | None = None
        self.image = pg.ImageItem()
        self.image.setOpacity(0.8)  # the organisers' colours would drown the lines
        self.halo = pg.PlotCurveItem(connect="pairs")
        self.lines = {colour: pg.PlotCurveItem(connect="pairs") for colour in (TRUE_COLOUR, PREDICTED_COLOUR)}
        self.corners = {colour: pg.ScatterPlotItem(size=6, pen=None, brush=colour) for colour in self.lines}
        for item in self.image, self.halo, *self.lines.values(), *self.corners.values():
            self.addItem(item)
        for side in "left", "bottom":
            self.plotItem.hideAxis(side)
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self.box.setAspectLocked()
        self.box.invertY()
        self.restyle()
        state.changed.connect(self._follow)

    def restyle(self) -> None:
        self.setBackground(theme().backdrop)

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self.image.clear()
        if picture is not None:
            if picture.pixels is not None:
                self.image.setImage(picture.pixels, levels=(0, 255), rect=QRectF(0, 0, *picture.size))
            self.frame((0, picture.size[0]), (0, picture.size[1]))
        self._project()

    def describe(self, x: float, y: float) -> str:
        picture = self.picture
        if picture is None or not (0 <= x < picture.size[0] and 0 <= y < picture.size[1]):
            return ""
        place = f"{int(x)}, {int(y)}"
        if picture.pixels is None:
            return place
        row, column = (np.array([y, x]) / picture.size[::-1] * picture.pixels.shape[:2]).astype(int)
        if picture.depths is not None:
            depth = picture.depths[row, column]
            unit = "nominal cm" if self._state.contents.conventions.year == 2024 else "mm"
            return f"{place}: " + (f"{depth:,.0f} {unit}" if depth > 0 else "no depth")
        colour = tuple(picture.pixels[row, column].tolist())
        return f"{place}: " + _CLASSES[picture.layer].get(colour, f"colour {colour}").replace("_", " ")

    def _follow(self) -> None:
        if self.isVisible() and (self._state.preview or self._state.explanation) is not self._drawn:
            self._project()

    def _project(self) -> None:
        self._drawn, picture = self._state.preview or self._state.explanation, self.picture
        haloed = [np.empty((0, 2))]
        for colour, wireframe in zip(self.lines, self._state.roofs, strict=True):
            corners, segments = np.empty((0, 2)), np.empty((0, 2, 2))
            if picture is not None and picture.view.camera is not None:
                corners, segments = picture.view.camera.resized(*picture.size).frame(wireframe)
            is_crowded = len(segments) > CROWD
            self.lines[colour].setData(*segments.reshape(-1, 2).T, pen=pen(colour, 1 if is_crowded else 2))
            self.corners[colour].setData(*corners.T)
            haloed += [segments.reshape(-1, 2)] * (not is_crowded)
        self.halo.setData(*np.vstack(haloed).T, pen=pen(translucent("white", 0.85), 4))
