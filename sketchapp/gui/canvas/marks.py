"""What the solver has to say, drawn on the page. `pixels` places each of the solid's vertices."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, Ints, norms, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.gui.canvas import strokes
from sketchapp.gui.hints.assumed import MARKED_GROUPS, Assumed
from sketchapp.gui.theme import theme, translucent

SQUARE = 11.0  # pixels along each line
SHORTEST = 44.0  # pixels: a shorter line has no room for a mark
SPACING = 6.0
LEAST_MOVE = 3.0
OVERRUN = 16.0  # of a centre line, past its last centres
MOST_RINGS = 150  # with more, they are small


def draw_assumed(painter: QPainter, pixels: Floats, assumed: Assumed) -> None:
    """Marks assumptions as a geometer would: a square in a right angle, arrows on parallel lines and ticks on equal
    ones.
    """
    arms = pixels[assumed.squares[:, 1:]] - pixels[assumed.squares[:, :1]]
    roomy = np.linalg.norm(arms, axis=2).min(axis=1) > 2.5 * SQUARE
    corners, arms = pixels[assumed.squares[roomy, :1]], SQUARE * unit(arms[roomy])
    far = np.broadcast_to(corners + arms.sum(axis=1, keepdims=True), arms.shape)
    segments = [np.stack([corners + arms, far], axis=2).reshape(-1, 2, 2)]
    tips, along, across = _stations(pixels, assumed.parallels, 0.42)
    segments += [np.stack([tips, tips - 5 * along + side * across], axis=1) for side in (-4.5, 4.5)]
    middles, _, across = _stations(pixels, assumed.equals, 0.62)
    segments.append(np.stack([middles - 5 * across, middles + 5 * across], axis=1))
    strokes.draw_lines(painter, np.concatenate(segments), strokes.pen(translucent(theme().accent, 0.85), 1.3))


def draw_assumed_of_arcs(painter: QPainter, pixels: Floats, arcs: list[Arc], facts: list[Fact]) -> None:
    """Marks assumptions as a draughtsman would: a centre mark, a centre line, ticks on equal circles, and a bar across
    a tangent.
    """
    colour, groups = translucent(theme().accent, 0.85), 0
    for fact in facts:
        own = [arcs[index] for index in fact.arcs]
        centres, shown = np.array([arc.centre for arc in own]), [arc for arc in own if not arc.hidden]
        if fact.kind == Kind.CONCENTRIC:
            strokes.draw_centres(painter, centres[:1], colour)
        elif fact.kind == Kind.COAXIAL:
            ends = centres[np.argsort(centres @ (centres[norms(centres - centres[0]).argmax()] - centres[0]))[[0, -1]]]
            style = strokes.pen(translucent(theme().accent, 0.5), 1)
            style.setDashPattern([14, 3, 2, 3])
            strokes.draw_lines(painter, ends + np.outer([-OVERRUN, OVERRUN], unit(ends[1] - ends[0])), style)
        elif fact.kind == Kind.EQUAL_RADIUS and len(shown) > 1 and (groups := groups + 1) <= MARKED_GROUPS:
            for arc in shown:
                angles = arc.start + 0.37 * arc.sweep + SPACING / arc.size * np.arange(groups)
                strokes.draw_lines(painter, _bars(arc, angles), strokes.pen(colour, 1.3))
        elif fact.kind == Kind.TANGENT and len(shown) == len(own):
            angles, gaps = own[0].nearest(pixels[list(fact.parts[0])] if fact.parts else own[1].ends)
            strokes.draw_lines(painter, _bars(own[0], angles[gaps < SPACING]), strokes.pen(colour, 1.3))


def _bars(arc: Arc, angles: Floats) -> Floats:
    """(n, 2, 2) short strokes across an arc."""
    across = unit(arc.headings(angles))[:, ::-1] * [5, -5]
    return np.stack([arc.at(angles) - across, arc.at(angles) + across], axis=1)


def draw_moves(painter: QPainter, drawn: Floats, corrected: Floats) -> None:
    """A short tail from each corner to where the exact solid has it."""
    moved = np.linalg.norm(corrected - drawn, axis=1) > LEAST_MOVE
    strokes.draw_lines(painter, np.stack([drawn, corrected], axis=1)[moved], strokes.pen(theme().accent, 1))
    strokes.draw_dots(painter, corrected[moved], 4.5, theme().paper, theme().accent)


def draw_inferred(painter: QPainter, pixels: Floats, lines: Ints, drawn: int) -> None:
    """Vertices from `drawn` on were inferred too."""
    colour = translucent(theme().accent, 0.5)
    strokes.draw_lines(painter, pixels[lines], strokes.pen(colour, 1.3, dashed=True))
    strokes.draw_dots(painter, pixels[np.unique(lines[lines >= drawn])], strokes.CORNER_SIZE, colour)


def draw_suggested(painter: QPainter, segments: Floats, *, pointed_at: bool = False) -> None:
    """A broad, soft stroke to draw along, with a plus in the middle to say that a click adds it."""
    colour, middles = theme().accent, segments.mean(axis=1)
    strokes.draw_lines(painter, segments, strokes.pen(translucent(colour, 0.5 if pointed_at else 0.2), 6))
    middles = middles[np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) > SHORTEST]
    strokes.draw_dots(painter, middles, 15, colour if pointed_at else theme().paper, colour)
    arms = middles[:, None, None] + 3.5 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
    strokes.draw_lines(painter, arms.reshape(-1, 2, 2), strokes.pen(theme().on_accent if pointed_at else colour, 1.4))


def draw_problems(
    painter: QPainter, pixels: Floats, solid: Solid, degrees: Ints, suggested: Ints, arcs: list[Arc]
) -> None:
    """Lines that are merely unfinished are not at fault, so only their corners are marked. Nor is a guess a fault."""
    problems, status = solid.problems, solid.status
    colour = theme().danger if status in (Status.IMPOSSIBLE, Status.GAVE_UP) else theme().warning
    colour = theme().guessed if status == Status.UNDERDETERMINED and not solid.unmet else colour
    unfinished = set(np.flatnonzero(degrees < 3).tolist()) if status == Status.INCOMPLETE else set()
    faults = (problem for problem in problems if not (problem.vertices and unfinished.issuperset(problem.vertices)))
    lines = list({line for problem in faults for line in problem.edges} - set(map(tuple, suggested.tolist())))
    corners = list({vertex for problem in problems for vertex in problem.vertices})
    style = strokes.pen(colour, 1) if len(lines) > 4 * MOST_RINGS else strokes.pen(translucent(colour, 0.35), 7)
    strokes.draw_lines(painter, pixels[np.array(lines, int)], style)
    marked = {arc for problem in problems for arc in problem.arcs}
    strokes.draw_arcs(painter, (arc for index, arc in enumerate(arcs) if index in marked), style)
    strokes.draw_dots(
        painter, pixels[corners], 6 if len(corners) > MOST_RINGS else 17, translucent(colour, 0.14), colour
    )


def draw_note(painter: QPainter, pixel: Floats, text: str) -> None:
    """A few words beside a corner."""
    box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-4, -1, 4, 1)
    box.moveBottomLeft(QPointF(pixel[0] + 6, pixel[1] - 6))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().highlight_soft))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(theme().on_highlight))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _stations(pixels: Floats, lines: Ints, share: float) -> tuple[Floats, Floats, Floats]:
    """Returns as many points on each line as its group's number, each with the way along the line and the way across
    it.
    """
    ends = pixels[lines[:, :2]]
    ends = np.where(((ends[:, 1] - ends[:, 0]) @ [1, -0.3] < 0)[:, None, None], ends[:, ::-1], ends)  # all one way
    runs = ends[:, 1] - ends[:, 0]
    counts = lines[:, 2] * (np.linalg.norm(runs, axis=1) > SHORTEST)
    line, nth = np.nonzero(np.arange(counts.max(initial=0)) < counts[:, None])
    along = unit(runs[line])
    offsets = SPACING * (nth - (counts[line] - 1) / 2)
    return ends[line, 0] + share * runs[line] + offsets[:, None] * along, along, along[:, ::-1] * [1, -1]
