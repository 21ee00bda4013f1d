"""One scene's explanation as a PNG, drawn with no display."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TERM_COLOURS, TRUE_COLOUR, Account, Explanation
from sketchapp.roofs.metrics.costs import CostKind

WIDTH, HEIGHT = 960, 480
_FINE = 3  # drawn this much larger and then reduced, since Pillow does not smooth lines
_INK, _MUTED = "#1c2330", "#626c7e"
_OBLIQUE = np.array([[0.866, 0.5, 0], [-0.25, 0.433, 0.866]])  # the page's right and up, in a scene with +Z up


class _Page:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * _FINE, HEIGHT * _FINE), "white")
        self._pen = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, words: str, colour: str = _INK, size: int = 13, anchor: str = "lm") -> None:
        font = ImageFont.load_default(size * _FINE)
        self._pen.text((x * _FINE, y * _FINE), " ".join(words.split()), colour, font, anchor)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._pen.rectangle([side * _FINE for side in (x, y, x + width, y + height)], colour)

    def line(self, ends: Floats, colour: str, width: float, dashed: bool = False) -> None:
        pieces = 2 * min(int(np.linalg.norm(ends[1] - ends[0]) / 10), 200) + 1 if dashed else 1
        for piece in np.linspace(ends[0], ends[1], pieces + 1).reshape(-1, 4) * _FINE:
            self._pen.line(piece.tolist(), colour, round(width * _FINE))

    def dot(self, point: Floats, colour: str, hollow: bool) -> None:
        radius = (5 if hollow else 3.5) * _FINE
        self._pen.circle((point * _FINE).tolist(), radius, "white" if hollow else colour, colour, 2 * _FINE)


def draw_figure(explanation: Explanation) -> bytes:
    page, row = _Page(), explanation.row
    _draw_roofs(page, explanation)
    page.text(16, 22, f"{row.id}  {row.notes}", size=17)
    page.text(16, HEIGHT - 16, "truth", TRUE_COLOUR)
    page.text(60, HEIGHT - 16, "prediction", PREDICTED_COLOUR)
    page.text(136, HEIGHT - 16, "rings and dashes have no counterpart, by HSS", _MUTED)
    if explanation.hss is not None:
        values = row.values
        _draw_costs(page, 36, f"HSS {values['hss']:.3f}", explanation.hss, 1.0)
        _draw_costs(page, 240, f"WED {values['wed']:.3f}", explanation.stages[-1], values["wed"] or 1.0)
        page.text(680, 420, f"corrected {values['wed_corrected']:.3f}, one-line {values['wed_one_line']:.3f}", _MUTED)
    buffer = io.BytesIO()
    page.image.reduce(_FINE).save(buffer, "PNG")
    return buffer.getvalue()


def _draw_roofs(page: _Page, explanation: Explanation) -> None:
    prediction, truth, account = explanation.prediction, explanation.truth, explanation.hss
    flat = np.vstack([prediction.vertices, truth.vertices]) @ (_OBLIQUE @ explanation.conventions.upright).T * [1, -1]
    if not len(flat):
        return
    scale = 1 / max(*np.ptp(flat, axis=0) / [600, 380], 1e-9)
    flat = (flat - (flat.min(axis=0) + flat.max(axis=0)) / 2) * scale + [330, 245]
    predicted, true = np.split(flat, [len(prediction.vertices)])
    for a, b in account.pairs if account else ():
        page.line(np.array([predicted[a], true[b]]), _MUTED, 1)
    for wireframe, points, colour, vertex, edge in (
        (truth, true, TRUE_COLOUR, CostKind.TRUE_VERTEX, CostKind.TRUE_EDGE),
        (prediction, predicted, PREDICTED_COLOUR, CostKind.PREDICTED_VERTEX, CostKind.PREDICTED_EDGE),
    ):
        for row in np.flatnonzero(wireframe.in_range):
            page.line(points[wireframe.edges[row]], colour, 2, bool(account and account.unmatched[edge][row]))
        for number, point in enumerate(points):
            page.dot(point, colour, bool(account and account.unmatched[vertex][number]))


def _draw_costs(page: _Page, top: int, title: str, account: Account, whole: float) -> None:
    left, width = 680, 260
    page.text(left, top, title, size=18)
    page.box(left, top + 18, width, 16, "#e8ebf0")
    start = float(left)
    for number, term in enumerate(account.terms):
        if (length := width * term.total / whole) > 0:
            page.box(start, top + 18, length, 16, TERM_COLOURS[term.name])
        start += length
        y = top + 56 + 22 * number
        page.box(left, y - 5, 10, 10, TERM_COLOURS[term.name])
        page.text(left + 18, y, term.name)
        page.text(left + width, y, f"{term.total:.3f}", anchor="rm")
