"""The base of every plot: pyqtgraph in the window's colours, with zoom, pan and a readout under the pointer."""

import html

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPen

from sketchapp.gui.theme import theme, themes, translucent

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

Span = tuple[float, float]
READOUT_GAP = 12  # pixels from the pointer


class Plot(pg.PlotWidget):
    """Drag to pan, turn the wheel to zoom, and double-click to see it all again.

    Add pyqtgraph's items to it, and colour them in `restyle`. Override `describe` to say what is under the pointer.
    """

    clicked = Signal(float, float)  # x and y, in the data's units

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setMinimumSize(200, 110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys are the workspace's
        self.box: pg.ViewBox = self.plotItem.vb
        self.steered = False  # the user has zoomed or panned, so new data leaves the view alone
        self._whole: tuple[Span, Span] | None = None
        self._labels = {"bottom": x_label, "left": y_label}
        self.readout = pg.TextItem()
        self.readout.setZValue(1000)
        self.readout.hide()
        self.scene().addItem(self.readout)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 6, 10, 2)
        for side in self._labels:
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=0, tickLength=3)
            self.getAxis(side).setTickDensity(1.5)
        self.box.sigRangeChangedManually.connect(self._steer)
        self.scene().sigMouseMoved.connect(self._read_out)
        self.scene().sigMouseClicked.connect(self._click)
        themes.changed.connect(self._follow_theme)
        self._style_frame()

    def restyle(self) -> None:
        """The theme has changed: colour the items again."""

    def describe(self, x: float, y: float) -> str:
        """The readout for the pointer at this place, as plain text. If it is empty, none shows."""
        return f"{x:,.4g}, {y:,.4g}"

    def frame(self, across: Span, up: Span) -> None:
        """Say what the whole view is. Without this, it is fitted to the items."""
        self._whole = across, up
        if not self.steered:
            self.fit()

    def fit(self) -> None:
        self.steered = False
        if self._whole:
            self.box.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)
        else:
            self.box.enableAutoRange()

    def set_labels(self, x_label: str = "", y_label: str = "") -> None:
        self._labels = {"bottom": x_label, "left": y_label}
        self._style_frame()

    def pixel_at(self, x: float, y: float) -> tuple[int, int]:
        point = self.mapFromScene(self.box.mapViewToScene(QPointF(x, y)))
        return point.x(), point.y()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self.readout.hide()
        super().leaveEvent(event)

    def _steer(self) -> None:
        self.steered = True

    def _click(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.box.sceneBoundingRect().contains(event.scenePos()):
            self.clicked.emit(*self.box.mapSceneToView(event.scenePos()).toTuple())

    def _read_out(self, pointer: QPointF) -> None:
        inside = self.box.sceneBoundingRect().contains(pointer)
        text = self.describe(*self.box.mapSceneToView(pointer).toTuple()) if inside else ""
        self.readout.setVisible(bool(text))
        self.readout.setText(text)
        size = self.readout.textItem.boundingRect().size()
        x, y = pointer.x() + READOUT_GAP, pointer.y() + READOUT_GAP
        if x + size.width() > self.width():
            x = max(pointer.x() - READOUT_GAP - size.width(), 0)
        self.readout.setPos(x, max(min(y, self.height() - size.height() - 1), 0))

    def _follow_theme(self) -> None:
        self._style_frame()
        self.restyle()

    def _style_frame(self) -> None:
        colours = theme()
        self.setBackground(colours.chrome)
        for side, text in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(colours.faint)
            axis.setLabel(html.escape(text) or None)
            axis.setTextPen(colours.muted)
        self.readout.setColor(colours.text)
        self.readout.fill, self.readout.border = pg.mkBrush(translucent(colours.raised, 0.95)), pen(colours.border)


def pen(colour: str | QColor, width: float = 1, *, dashed: bool = False) -> QPen:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
