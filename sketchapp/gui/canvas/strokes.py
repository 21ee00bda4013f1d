"""How lines, corners and marks look, on the canvas and in thumbnails. Coordinates are logical pixels."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.geometry.drawing import MAX_ARCS
from sketchapp.geometry.segments import cross
from sketchapp.gui.theme import theme, translucent

LINE_WIDTH = 2.0
CORNER_SIZE = 6.0
SMOOTH = 0.1  # how far an arc's chords may stray from it


def pen(colour: str | QColor, width: float, *, dashed: bool = False) -> QPen:
    result = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([6 / width, 4.5 / width])
    return result


def draw_lines(painter: QPainter, segments: Floats, style: QPen) -> None:
    if len(segments):
        painter.setPen(style)
        painter.drawLines([QLineF(*ends) for ends in segments.reshape(-1, 4).tolist()])


def draw_ink(painter: QPainter, segments: Floats, hidden: Flags, width: float = LINE_WIDTH) -> None:
    """The lines of a drawing."""
    draw_lines(painter, segments[hidden], pen(theme().muted, width * 0.7, dashed=True))
    draw_lines(painter, segments[~hidden], pen(theme().ink, width))


def draw_arcs(painter: QPainter, arcs: Iterable[Arc], style: QPen) -> None:
    painter.setPen(style)
    for arc in arcs:
        placing = QTransform(*arc.radii[0], *arc.radii[1], *arc.centre)
        painter.drawPolyline(placing.map(_unit_arc(arc.start, arc.sweep, arc.chord_count(SMOOTH))))


def draw_inked_arcs(painter: QPainter, arcs: Sequence[Arc], width: float = LINE_WIDTH, colour: str = "") -> None:
    """The arcs of a drawing, each solid or dashed."""
    draw_arcs(painter, (arc for arc in arcs if arc.hidden), pen(colour or theme().muted, width * 0.7, dashed=True))
    draw_arcs(painter, (arc for arc in arcs if not arc.hidden), pen(colour or theme().ink, width))


def draw_centres(painter: QPainter, points: Floats, colour: str | QColor) -> None:
    """A small cross at each."""
    arms = points[:, None, None] + 4.0 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
    draw_lines(painter, arms.reshape(-1, 2, 2), pen(colour, 1))


def draw_dots(painter: QPainter, points: Floats, size: float, fill: str | QColor, rim: str | None = None) -> None:
    """One dot is drawn and then stamped, which is many times quicker than drawing each."""
    if not len(points):
        return
    ratio = painter.device().devicePixelRatioF()
    stamp = _dot(size, QColor(fill).rgba(), rim, ratio)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for x, y in (points - stamp.width() / ratio / 2).tolist():
        painter.drawPixmap(QPointF(x, y), stamp)
    painter.restore()


def draw_region(painter: QPainter, loops: list[Floats], colour: str | QColor, *, union: bool = False) -> None:
    """An outline less its holes, or the union of outlines that all run one way."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill if union else Qt.FillRule.OddEvenFill)
    for loop in loops:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in loop.tolist()]))
    painter.fillPath(path, QColor(colour))


def draw_facets(painter: QPainter, triangles: Floats, colour: str | QColor) -> None:
    """What (t, 3, 2) triangles cover, with no seams."""
    backwards = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) < 0
    draw_region(painter, list(np.where(backwards[:, None, None], triangles[:, ::-1], triangles)), colour, union=True)


def draw_path(painter: QPainter, points: Floats, style: QPen) -> None:
    painter.setPen(style)
    painter.drawPolyline([QPointF(x, y) for x, y in points.tolist()])


def draw_tag(painter: QPainter, pixel: Floats, text: str, colour: str) -> None:
    """A few words below the pointer, kept within the canvas."""
    room = QRectF(painter.window()).adjusted(12, 12, -12, -12)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    box = painter.boundingRect(room, flags, text).adjusted(-7, -3, 7, 3)
    left, top = pixel + np.array([16, 18])
    box.moveTo(max(min(left, room.right() - box.width()), 4), top if top < room.bottom() - 12 else top - 56)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(QColor(theme().on_accent))
    painter.drawText(box, flags, text)


def draw_snap(painter: QPainter, pixel: Floats, *, attached: bool) -> None:
    """Where a line's end would land."""
    if attached:
        draw_dots(painter, pixel[None], 18, translucent(theme().accent, 0.18), theme().accent)
    draw_dots(painter, pixel[None], CORNER_SIZE + 1, theme().accent)


def on_screen(segments: Floats, size: tuple[int, int]) -> Flags:
    """Which of (m, 2, 2) segments may touch a canvas of this size."""
    return np.asarray(((segments.max(axis=1) > -10) & (segments.min(axis=1) < np.add(size, 10))).all(axis=1))


@lru_cache(maxsize=MAX_ARCS)
def _unit_arc(start: float, sweep: float, chords: int) -> QPolygonF:
    """Points of the unit circle. They stay the same while an arc is dragged or the page is panned."""
    return QPolygonF(
        [QPointF(math.cos(t), math.sin(t)) for t in np.linspace(start, start + sweep, chords + 1).tolist()]
    )


@lru_cache(maxsize=64)
def _dot(size: float, fill: int, rim: str | None, ratio: float) -> QPixmap:
    side = math.ceil((size + 3) * ratio)
    stamp = QPixmap(side, side)
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(rim, 1.5) if rim else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor.fromRgba(fill))
        painter.drawEllipse(QPointF(side, side) / ratio / 2, size / 2, size / 2)
    return stamp
