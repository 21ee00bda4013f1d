"""One scene's explanation, or a gallery of many, as a PNG drawn with no display."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchapp.geometry.arrays import Floats
from sketchapp.roofs.explanation import PREDICTED_COLOUR, TERM_COLOURS, TRUE_COLOUR, Account, Explanation
from sketchapp.roofs.metrics.costs import CostKind
from sketchapp.roofs.thumbnails import Thumbnail

WIDTH, HEIGHT = 960, 480
_ACROSS, _TILE_WIDTH, _TILE_HEIGHT, _CAPTION = 6, 180, 130, 26
_FINE = 3  # drawn this much larger and then reduced, since Pillow does not smooth lines
_INK, _MUTED = "#1c2330", "#626c7e"
_OBLIQUE = np.array([[0.866, 0.5, 0], [-0.25, 0.433, 0.866]])  # the page's right and up, in a scene with +Z up


class _Page:
    def __init__(self, width: int, height: int, colour: str = "white") -> None:
        self.image = Image.new("RGB", (width * _FINE, height * _FINE), colour)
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
        radius = (4.5 if hollow else 3) * _FINE
        self._pen.circle((point * _FINE).tolist(), radius, None if hollow else colour, colour, round(1.4 * _FINE))

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.image.reduce(_FINE).save(buffer, "PNG")
        return buffer.getvalue()


def draw_gallery(tiles: Sequence[tuple[str, str, Thumbnail]], title: str) -> bytes:
    """Returns a PNG of the tiles, each of which is a scene's id, its score and its roofs."""
    pitch, rows = np.array([_TILE_WIDTH + 8, _TILE_HEIGHT + _CAPTION]), -(-len(tiles) // _ACROSS)
    page = _Page(_ACROSS * pitch[0] + 8, rows * pitch[1] + 36)
    page.text(8, 18, "truth", TRUE_COLOUR)
    page.text(52, 18, "prediction", PREDICTED_COLOUR)
    page.text(136, 18, title, _MUTED)
    for number, (name, score, thumbnail) in enumerate(tiles):
        tile = _Page(_TILE_WIDTH, _TILE_HEIGHT, "#eff2f7")
        true, predicted = thumbnail.placed(_TILE_WIDTH, _TILE_HEIGHT)
        for side, colour, width in (true, TRUE_COLOUR, 2.6), (predicted, PREDICTED_COLOUR, 1.3):
            for ends in side:
                if (ends[0] == ends[1]).all():
                    tile.dot(ends[0], colour, hollow=False)
                else:
                    tile.line(ends, colour, width)
        x, y = (pitch * divmod(number, _ACROSS)[::-1] + [8, 36]).tolist()
        page.image.paste(tile.image, (x * _FINE, y * _FINE))
        page.text(x, y + _TILE_HEIGHT + 11, name if len(name) <= 21 else f"{name[:8]}...{name[-11:]}", size=12)
        page.text(x + _TILE_WIDTH, y + _TILE_HEIGHT + 11, score, _MUTED, 12, "rm")
    return page.png()


def draw_figure(explanation: Explanation) -> bytes:
    page, row = _Page(WIDTH, HEIGHT), explanation.row
    _draw_roofs(page, explanation)
    page.text(16, 22, f"{row.id}  {row.notes}", size=17)
    page.text(16, HEIGHT - 16, "truth", TRUE_COLOUR)
    page.text(60, HEIGHT - 16, "prediction", PREDICTED_COLOUR)
    page.text(136, HEIGHT - 16, "rings and dashes have no counterpart, by HSS", _MUTED)
    if explanation.hss is not None:
        values = row.values
        hss_top, wed_top = (262, 36) if explanation.conventions.ranking == "wed" else (36, 240)
        _draw_costs(page, hss_top, f"HSS {values['hss']:.3f}", explanation.hss, 1.0)
        _draw_costs(page, wed_top, f"WED {values['wed']:.3f}", explanation.stages[-1], values["wed"] or 1.0)
        others = f"corrected {values['wed_corrected']:.3f}, one-line {values['wed_one_line']:.3f}"
        page.text(680, wed_top + 172, others, _MUTED)
    return page.png()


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
