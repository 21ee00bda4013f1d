"""The items that draw layers. pyqtgraph's own lines have no dashes, and many drivers make them one pixel wide."""

import ctypes
from functools import cache
from typing import ClassVar, Generic, TypeVar

import numpy as np
from OpenGL import GL
from OpenGL.GL.shaders import compileProgram, compileShader
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from PySide6.QtGui import QColor
from PySide6.QtOpenGL import QOpenGLBuffer

from sketchapp.geometry.arrays import Floats
from sketchapp.gui.viewer import shaders
from sketchapp.gui.viewer.layers import Dots, Lines, Triangles

Kind = TypeVar("Kind", Triangles, Lines, Dots)

QUAD = np.array([[0, -1], [1, -1], [1, 1], [0, -1], [1, 1], [0, 1]])
DASH_PERIOD = 8.0  # logical pixels
BLENDED = {
    GL.GL_DEPTH_TEST: True,
    GL.GL_BLEND: True,
    "glBlendFuncSeparate": (GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE),
}


class Program:
    """Contexts share their objects, so one serves every view."""

    def __init__(self, vertex: str, fragment: str) -> None:
        stages = {GL.GL_VERTEX_SHADER: vertex, GL.GL_FRAGMENT_SHADER: fragment}
        self.name = compileProgram(*(compileShader(shaders.PREAMBLE + code, stage) for stage, code in stages.items()))
        for slot, attribute in enumerate(shaders.ATTRIBUTES):
            GL.glBindAttribLocation(self.name, slot, attribute)
        GL.glLinkProgram(self.name)
        self.uniforms = {uniform: GL.glGetUniformLocation(self.name, uniform) for uniform in shaders.UNIFORMS}


program_of = cache(Program)


class LayerItem(GLGraphicsItem, Generic[Kind]):
    """One buffer, with a float32 row of `shaders.ATTRIBUTES` for each vertex. It is refilled only for a new layer."""

    sources: ClassVar[tuple[str, str]]
    features: ClassVar[tuple[int, ...]] = ()  # of OpenGL, to enable

    def __init__(self) -> None:
        super().__init__()
        self.setGLOptions(BLENDED | dict.fromkeys(self.features, True))
        self.buffer = QOpenGLBuffer()  # Qt frees it with its wrapper, whichever context is current
        self.buffer.setUsagePattern(QOpenGLBuffer.UsagePattern.DynamicDraw)
        self._layer: Kind | None = None
        self._rows = self._columns = 0

    def attributes(self, layer: Kind, colours: Floats) -> list[Floats]:
        """Each is (things or 1, vertices of a thing or 1, columns)."""
        raise NotImplementedError

    def draw(self, layer: Kind, ratio: float) -> None:
        """`ratio` is device pixels to a logical one."""
        raise NotImplementedError

    def upload(self, layer: Kind) -> None:
        if layer is self._layer:
            return
        colours = layer.colours if isinstance(layer.colours, np.ndarray) else np.array(QColor(layer.colours).getRgbF())
        parts = self.attributes(layer, colours.reshape(-1, 1, 4))
        shape: tuple[int, ...] = np.broadcast_shapes(*(part.shape[:2] for part in parts))
        table = np.concatenate([np.broadcast_to(p, (*shape, p.shape[2])) for p in parts], axis=2, dtype=np.float32)
        self._layer, self._rows, self._columns = layer, shape[0] * shape[1], table.shape[2]
        self.buffer.create()
        self.buffer.bind()
        self.buffer.allocate(table.tobytes(), table.nbytes)

    def paint(self) -> None:
        if self._layer is None or not self._rows:
            return
        self.setupGLState()
        view, program = self.view(), program_of(*self.sources)
        GL.glUseProgram(program.name)
        for uniform, matrix in (("to_clip", self.mvpMatrix()), ("to_eye", self.modelViewMatrix())):
            GL.glUniformMatrix4fv(program.uniforms[uniform], 1, False, matrix.data())
        GL.glUniform2f(program.uniforms["half_view"], view.deviceWidth() / 2, view.deviceHeight() / 2)
        self.buffer.bind()
        column = 0
        for slot, width in enumerate(shaders.ATTRIBUTES.values()):
            if column < self._columns:
                GL.glEnableVertexAttribArray(slot)
                GL.glVertexAttribPointer(
                    slot, width, GL.GL_FLOAT, False, 4 * self._columns, ctypes.c_void_p(4 * column)
                )
            else:
                GL.glDisableVertexAttribArray(slot)
            column += width
        GL.glDepthMask(not self._layer.on_top)
        GL.glDepthFunc(GL.GL_ALWAYS if self._layer.on_top else GL.GL_LEQUAL)
        GL.glPolygonOffset(0, 0)
        self.draw(self._layer, view.devicePixelRatioF())

    def _draw_as(self, primitive: int, **uniforms: float) -> None:
        for uniform, value in uniforms.items():
            GL.glUniform1f(program_of(*self.sources).uniforms[uniform], value)
        GL.glDrawArrays(primitive, 0, self._rows)


class TrianglesItem(LayerItem[Triangles]):
    sources = shaders.TRIANGLES
    features = (GL.GL_POLYGON_OFFSET_FILL,)

    def attributes(self, layer: Triangles, colours: Floats) -> list[Floats]:
        normals = np.zeros((1, 3)) if layer.normals is None else layer.normals
        return [layer.corners, colours, normals[:, None] if normals.ndim == 2 else normals]

    def draw(self, layer: Triangles, ratio: float) -> None:
        GL.glPolygonOffset(2 * ratio, 8)  # faces step back by the width of a line, so as never to cover their own edges
        self._draw_as(GL.GL_TRIANGLES)


class DotsItem(LayerItem[Dots]):
    sources = shaders.DOTS
    features = (GL.GL_VERTEX_PROGRAM_POINT_SIZE, GL.GL_POINT_SPRITE)

    def attributes(self, layer: Dots, colours: Floats) -> list[Floats]:
        return [layer.points[:, None], colours]

    def draw(self, layer: Dots, ratio: float) -> None:
        self._draw_as(GL.GL_POINTS, size=layer.size * ratio)


class LinesItem(LayerItem[Lines]):
    sources = shaders.LINES

    def attributes(self, layer: Lines, colours: Floats) -> list[Floats]:
        return [layer.ends[:, :1], colours, layer.ends[:, 1:], QUAD[None]]

    def draw(self, layer: Lines, ratio: float) -> None:
        """The depth buffer decides pixel by pixel, so a line is dashed just where it is hidden."""
        dash = DASH_PERIOD * ratio
        GL.glDepthMask(False)
        if layer.hidden_opacity and not layer.on_top:
            GL.glDepthFunc(GL.GL_GREATER)
            self._draw_as(GL.GL_TRIANGLES, size=ratio, dash=dash, opacity=layer.hidden_opacity)
            GL.glDepthFunc(GL.GL_LEQUAL)
        self._draw_as(GL.GL_TRIANGLES, size=layer.width * ratio, dash=dash * layer.dashed, opacity=1)


ITEMS: dict[type, type[LayerItem]] = {Triangles: TrianglesItem, Dots: DotsItem, Lines: LinesItem}  # in order of drawing
