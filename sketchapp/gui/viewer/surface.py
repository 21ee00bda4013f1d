"""pyqtgraph's OpenGL view, seen through our own camera, with an item for each named layer."""

from collections.abc import Callable, Mapping

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMatrix4x4

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.theme import theme
from sketchapp.gui.viewer.items import ITEMS, LayerItem
from sketchapp.gui.viewer.layers import Layer

Rectangle = tuple[int, int, int, int]


class GLSurface(GLViewWidget):
    """The pointer is left to its parent. pyqtgraph's own camera has no parallel or oblique projection."""

    def __init__(self, layers: Mapping[str, Layer], matrices: Callable[[], tuple[Floats, Floats]]) -> None:
        """`matrices` gives the projection and the view matrix."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._layers, self._matrices = layers, matrices
        self._items: dict[tuple[str, type], LayerItem] = {}

    def projectionMatrix(self, region: Rectangle, viewport: Rectangle) -> QMatrix4x4:
        return QMatrix4x4(*self._matrices()[0].ravel().tolist())

    def viewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4(*self._matrices()[1].ravel().tolist())

    def paintGL(self) -> None:
        self._follow_layers()
        self.opts["bgcolor"] = QColor(theme().backdrop).getRgbF()
        GL.glDepthMask(True)  # or the depths would not be cleared
        super().paintGL()

    def _follow_layers(self) -> None:
        """Faces are drawn first, then dots, then lines; and then likewise whatever is on top."""
        wanted = {(name, type(layer)): layer for name, layer in self._layers.items()}
        for key in self._items.keys() - wanted.keys():
            self.removeItem(item := self._items.pop(key))
            item.buffer.destroy()
        for place, (key, layer) in enumerate(wanted.items()):
            if key not in self._items:
                self._items[key] = ITEMS[type(layer)]()
                self.addItem(self._items[key])
            self._items[key].upload(layer)
            self._items[key].setDepthValue((layer.on_top, list(ITEMS).index(type(layer)), place))
