"""Painting the page. Whatever stands still is kept as a picture, so that the pointer's feedback costs little."""

import time
from itertools import compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap

from sketchapp.geometry.arrays import Flags, Floats, sides
from sketchapp.geometry.hidden_lines import NO_STRETCHES
from sketchapp.gui.canvas import backdrop, marks, strokes
from sketchapp.gui.canvas.page import ScreenPage
from sketchapp.gui.canvas.viewport import Viewport
from sketchapp.gui.picking import Highlight
from sketchapp.gui.theme import theme, translucent

SLOW_SECONDS = 0.008  # a picture that takes longer is stretched, not redrawn, while the page is moving
CROWD = 600  # with more lines on screen, they are hairlines: clearer, and far quicker to draw
GRID_PIXELS = 20  # the least space between the grid's dots


class PagePainter:
    def __init__(self, page: ScreenPage) -> None:
        self._page = page
        self.underlay = backdrop.UnderlayImage(page.session)
        self._picture = QPixmap()
        self._viewport: Viewport | None = None  # of the picture; None once it is out of date
        self._moving = np.zeros(0, bool)  # the lines, and then the arcs, that the picture leaves out
        self._seconds = 0.0
        self._crowded = False

    def invalidate(self) -> None:
        self._viewport = None

    def paint(self, painter: QPainter, *, hurry: bool) -> None:
        session, viewport = self._page.session, self._page.viewport
        drawing = session.shown.drawing()
        moving = (drawing.vertices != session.document.drawing().vertices).any(axis=1)[drawing.edges].any(axis=1)
        still = session.document.arcs
        bent = [arc is not still.get(key) and arc != still.get(key) for key, arc in session.shown.arcs.items()]
        moving = np.concatenate([moving, np.array(bent, bool)])
        pixels, ratio = viewport.to_pixels(drawing.vertices), painter.device().devicePixelRatioF()
        outdated = self._picture.devicePixelRatio() != ratio or not np.array_equal(moving, self._moving)
        if outdated or (self._viewport != viewport and not (self._viewport and hurry and self._seconds > SLOW_SECONDS)):
            self._redraw(pixels, moving, ratio)
        self._place_picture(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if moving.any():
            self._draw_lines(painter, pixels, moving)
        if (model := session.current_model) and model.solid.inferred:
            marks.draw_inferred(painter, self._with_inferred(pixels), np.array(model.solid.inferred), len(pixels))
        for light in session.lights.values():
            self._draw_light(painter, pixels, light)

    def _place_picture(self, painter: QPainter) -> None:
        viewport, then = self._page.viewport, self._viewport
        if then is None or then == viewport:
            painter.drawPixmap(0, 0, self._picture)
            return
        painter.fillRect(0, 0, *viewport.size, QColor(theme().paper))
        first, last = viewport.to_pixels(then.to_page(np.array([(0, 0), then.size]))).tolist()
        painter.drawPixmap(QRectF(QPointF(*first), QPointF(*last)), self._picture, QRectF(self._picture.rect()))

    def _redraw(self, pixels: Floats, moving: Flags, ratio: float) -> None:
        start, viewport, drawing = time.perf_counter(), self._page.viewport, self._page.document.drawing()
        self._picture = QPixmap(*(int(np.ceil(side * ratio)) for side in viewport.size))
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(QColor(theme().paper))
        self._crowded = bool(strokes.on_screen(pixels[drawing.edges], viewport.size).sum() + len(drawing.arcs) > CROWD)
        with QPainter(self._picture) as painter:
            self._draw_backdrop(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_ink(painter)
            self._draw_lines(painter, pixels, ~moving)
            if not moving.any():
                self._draw_marks(painter, pixels)
        self._viewport, self._moving, self._seconds = viewport, moving, time.perf_counter() - start

    def _draw_backdrop(self, painter: QPainter) -> None:
        page = self._page
        if underlay := page.shows_underlay and page.document.underlay:
            self.underlay.draw(painter, page.viewport)
        if page.guide:
            backdrop.draw_guide(painter, page.viewport, page.guide)
        elif not underlay:
            _draw_grid(painter, page.viewport)

    def _draw_ink(self, painter: QPainter) -> None:
        """Faintly, and less so where it was not read as a line. A picture shows its own."""
        page, ink = self._page, self._page.document.ink
        if self._crowded or not page.shows_underlay:
            return
        faint, width = translucent(theme().faint, 0.75), 1.5
        under = () if page.document.underlay else ink.strokes
        for part, colour in ((under, faint), (ink.markings, QColor(theme().muted))):
            for stroke in part[:CROWD]:
                style = strokes.pen(colour, width, dashed=stroke.hidden)
                strokes.draw_path(painter, page.viewport.to_pixels(stroke.path), style)

    def _draw_lines(self, painter: QPainter, pixels: Floats, which: Flags) -> None:
        """And arcs, with their corners, and their part of the selection."""
        session = self._page.session
        document, selection = session.document, session.selection
        drawing = document.drawing()
        segments = pixels[drawing.edges]
        which, which_arcs = np.split(which, [len(segments)])
        which = which & strokes.on_screen(segments, self._page.viewport.size)
        selected = which & np.isin(document.line_ids, list(selection.lines))
        corners = np.unique(drawing.edges[which])
        chosen = corners[np.isin(np.array(document.vertex_ids, int)[corners], list(selection.vertices))]
        width = 1 / painter.device().devicePixelRatioF() if self._crowded else strokes.LINE_WIDTH
        bold = width if self._crowded else 3
        stretches = model.stretches if (model := session.current_model) else NO_STRETCHES
        strokes.draw_ink(painter, *stretches.split(segments, drawing.hidden, which & ~selected), width)
        arcs = dict(compress(session.shown.arcs.items(), which_arcs))
        for is_selected, thickness, colour in ((False, width, ""), (True, bold, theme().accent)):
            some = [arc for key, arc in arcs.items() if (key in selection.arcs) == is_selected]
            strokes.draw_inked_arcs(painter, self._page.viewport.on_screen(some), thickness, colour)
        for dashed in (True, False):
            style = strokes.pen(theme().accent, bold, dashed=dashed)
            strokes.draw_lines(painter, segments[selected & (drawing.hidden == dashed)], style)
        if self._crowded:
            strokes.draw_dots(painter, pixels[chosen], 4, theme().accent)
        else:
            strokes.draw_dots(painter, pixels[corners], strokes.CORNER_SIZE, theme().ink)
            strokes.draw_dots(painter, pixels[chosen], 9, theme().paper, theme().accent)

    def _draw_marks(self, painter: QPainter, drawn: Floats) -> None:
        session = self._page.session
        if (model := session.current_model) is None:
            return
        solid, pixels = model.solid.as_drawn, self._with_inferred(drawn)
        drawing = session.document.drawing()
        arcs = self._page.viewport.on_screen(drawing.arcs)
        if solid.problems:
            marks.draw_problems(painter, pixels, solid, drawing.degrees, model.suggested, arcs)
            marks.draw_suggested(painter, self._page.suggested_pixels())
        if model.assumed and solid.status.solved and session.shows_marks and not self._crowded:
            marks.draw_assumed(painter, pixels, model.assumed)
            marks.draw_assumed_of_arcs(painter, pixels, arcs, [fact for fact in model.assumed.facts if fact.arcs])
            corners = np.unique(solid.edges[solid.edges < len(drawn)])
            marks.draw_moves(painter, drawn[corners], self._seen(solid.vertices[corners]))

    def _with_inferred(self, pixels: Floats) -> Floats:
        """Corners that the solver inferred follow the drawing's."""
        model = self._page.session.model
        return np.concatenate([pixels, self._seen(model.solid.as_drawn.vertices[len(pixels) :])]) if model else pixels

    def _seen(self, points: Floats) -> Floats:
        """Returns points taken from the solid's frame to pixels."""
        model = self._page.session.model
        return self._page.viewport.to_pixels((model.solid.camera.project(points) if model else points)[:, :2])

    def _draw_light(self, painter: QPainter, pixels: Floats, light: Highlight) -> None:
        colour, pixels = theme().highlight, self._with_inferred(pixels)
        for figure in (self._seen(np.array(figure)) for figure in light.figures):
            strokes.draw_region(painter, [figure], translucent(colour, 0.1))
            strokes.draw_lines(painter, figure[sides(list(range(len(figure))))], strokes.pen(colour, 1.5))
        arcs = self._page.session.shown.drawing().arcs
        lit = self._page.viewport.on_screen(arcs[arc] for arc in light.arcs if arc < len(arcs))
        strokes.draw_arcs(painter, lit, strokes.pen(translucent(colour, 0.6), 4))
        if light.fits(len(pixels)):
            if light.is_smooth:
                strokes.draw_facets(painter, pixels[np.array(light.faces)[:, 0]], translucent(colour, 0.13))
            for face in () if light.is_smooth else light.faces:
                strokes.draw_region(painter, [pixels[loop] for loop in face], translucent(colour, 0.13))
            strokes.draw_lines(painter, pixels[np.array(light.outline, int)], strokes.pen(translucent(colour, 0.6), 4))
            strokes.draw_dots(painter, pixels[list(light.vertices)], 11, colour)
            for vertex, text in light.notes:
                marks.draw_note(painter, pixels[vertex], text)


def _draw_grid(painter: QPainter, viewport: Viewport) -> None:
    """Dots that move with the page. One row is drawn, and then copied down."""
    step = GRID_PIXELS * 2 ** (np.log2(viewport.zoom * 1.2) % 1)
    left, top = viewport.to_pixels(np.zeros(2)) % step
    ratio = painter.device().devicePixelRatioF()
    side = round(1.6 * ratio)
    row = QPixmap(round(viewport.size[0] * ratio), side)
    row.fill(QColor(theme().paper))
    with QPainter(row) as dots:
        colour = translucent(theme().faint, 0.45)
        for x in np.arange(left, viewport.size[0], step).tolist():
            dots.fillRect(round(x * ratio), 0, side, side, colour)
    row.setDevicePixelRatio(ratio)
    for y in np.arange(top, viewport.size[1], step).tolist():
        painter.drawPixmap(QPointF(0, y), row)
