"""A dimensioned sheet: front, top and right views in third-angle projection, and an isometric one, on A4."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.outlines import outlines
from sketchapp.cad.page import LETTER_WIDTH, Arc, Mark, Page, PageStroke, Style, Text, fitted, moved
from sketchapp.cad.part import Part
from sketchapp.cad.references import Site, site_of
from sketchapp.cad.spans import Span, axis_of, spans_of
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Hole, Hollow, Round
from sketchapp.geometry.lengths import number_in

WIDTH, HEIGHT, MARGIN, TITLE_HEIGHT = 297.0, 210.0, 10.0, 16.0
LONGEST_TITLE = 70
TITLE_WIDTH = 196.0
GAP = np.array([36.0, 16.0])  # between views
ROW = 7.0  # between dimension lines
ARROW = 2.4
SCALES = [step * 10.0**power for power in range(3, -6, -1) for step in (5, 4, 2, 1)]
ISOMETRIC = unit(np.array([[1.0, 1, 0], [-1, 1, 2]]))


@dataclass(frozen=True)
class SheetView:
    axes: tuple[int, int]  # the part's axes that run right and up
    sides: tuple[int, int]  # where sizes along each go: -1 is below or to the left

    @property
    def depth(self) -> int:
        return 3 - sum(self.axes)


FRONT, TOP, RIGHT = VIEWS = SheetView((0, 2), (-1, -1)), SheetView((0, 1), (1, -1)), SheetView((1, 2), (-1, 1))
Rows = dict[tuple[SheetView, int], list[tuple[Span, int]]]  # for each view and direction: each span, and its row from 1


def sheet_of(part: Part, title: str) -> Page:
    sheet = _Sheet(part)
    return Page(WIDTH, HEIGHT, [*sheet.marks(), *sheet.frame(title)], sheet.scale)


class _Sheet:
    def __init__(self, part: Part) -> None:
        self.part, self.solid, self.unit = part, part.solid, part.solid.design.unit
        self.low, self.high = part.mesh.vertices.min(axis=0), part.mesh.vertices.max(axis=0)
        self.rounds = {item: site_of(item, self.solid) for item in self.solid.design.rounds}
        self.corners = self.solid.vertices[np.unique(self.solid.edges)]
        self.notes = [hollow.label(self.unit) for hollow in self.solid.design.of_kind(Hollow)]
        spans = spans_of(part)
        width, depth, height = part.mesh.size
        for self.scale in SCALES:
            self.rows = self._stacked(spans)
            before = [max(self._room(FRONT, 1), self._room(TOP, 1)), max(self._room(FRONT, 0), self._room(RIGHT, 0))]
            whole = self.scale * np.array([width + depth, height + depth]) + GAP + before
            whole += [self._room(RIGHT, 1), self._room(TOP, 0)]
            spare = np.array([WIDTH, HEIGHT - TITLE_HEIGHT]) - 2 * MARGIN - whole
            if spare.min() > 4:
                break
        front = spare * [0.35, 0.5] + before + [MARGIN, MARGIN + TITLE_HEIGHT]
        beyond = front + self.scale * np.array([width, height]) + GAP
        self.origins = {FRONT: front, TOP: np.array([front[0], beyond[1]]), RIGHT: np.array([beyond[0], front[1]])}
        self.corner = np.array([beyond, [WIDTH - MARGIN - 8, HEIGHT - MARGIN - 8]])

    def marks(self) -> Iterator[Mark]:
        for view in VIEWS:
            lines = outlines(self.part.shape, np.eye(3)[list(view.axes)])
            yield from (moved(line, self.scale, self._on(view, np.zeros(3))) for line in lines)
        if np.diff(self.corner, axis=0).min() > 15:
            seen = [line for line in outlines(self.part.shape, ISOMETRIC) if line.style is Style.VISIBLE]
            yield from fitted(seen, self.corner, self.scale)
        for (view, direction), stack in self.rows.items():
            for span, row in stack:
                yield from self._span(view, direction, span, row)
        yield from self._slanted()
        yield from self._callouts()

    def frame(self, title: str) -> Iterator[Mark]:
        left, right, bottom, top, rule = MARGIN, WIDTH - MARGIN, MARGIN, HEIGHT - MARGIN, MARGIN + TITLE_HEIGHT
        box = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]
        for points in (box, [[left, rule], [right, rule]], [[right - 72, bottom], [right - 72, rule]]):
            yield PageStroke(np.array(points), Style.FRAME)
        ratio = f"{self.scale:g}:1" if self.scale >= 1 else f"1:{1 / self.scale:g}"
        title = title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 3] + "..."
        notes = "; ".join([self.part.size_statement, *self.notes])
        size = min(5, TITLE_WIDTH / (len(title) or 1))  # the widest letters are about square
        yield Text(np.array([left + 4, bottom + 9]), title, Style.FRAME, size)
        yield Text(
            np.array([left + 4, bottom + 3]), notes, Style.FRAME, min(3.2, TITLE_WIDTH / LETTER_WIDTH / len(notes))
        )
        yield Text(np.array([right - 68, bottom + 9.5]), f"Scale {ratio} on A4, sizes in {self.unit}", Style.FRAME)
        yield Text(np.array([right - 68, bottom + 3.5]), "Third-angle projection", Style.FRAME)

    def _on(self, view: SheetView, point: Floats) -> Floats:
        return self.origins[view] + self.scale * (point - self.low)[..., list(view.axes)]

    def _room(self, view: SheetView, direction: int) -> float:
        return 5 + ROW * max((row for _, row in self.rows[view, direction]), default=0)

    def _stacked(self, spans: list[Span]) -> Rows:
        """Each goes by the view that shows its hole or, failing that, the most corners; short ones go nearest."""
        shown = {view: len(np.unique(self.corners[:, view.axes].round(3), axis=0)) for view in VIEWS}
        rows: Rows = defaultdict(list)
        for span in sorted(spans, key=lambda span: span.high - span.low):
            view = max((v for v in VIEWS if span.axis in v.axes), key=lambda v: (v.depth == span.facing, shown[v]))
            stack, (low, high) = rows[view, view.axes.index(span.axis)], self._reach(span)
            taken = [row for other, row in stack if self._reach(other)[0] < high and low < self._reach(other)[1]]
            stack.append((span, max(taken, default=0) + 1))
        return rows

    def _reach(self, span: Span) -> tuple[float, float]:
        """The paper that it takes up, with its figure."""
        letters = len(number_in(self.unit, span.high - span.low)) + 0.5
        half = max(self.scale * (span.high - span.low), letters * LETTER_WIDTH * Text.size) / 2 - 0.01
        return self.scale * (span.low + span.high) / 2 - half, self.scale * (span.low + span.high) / 2 + half

    def _span(self, view: SheetView, direction: int, span: Span, row: int) -> Iterator[Mark]:
        other, side = view.axes[1 - direction], view.sides[direction]
        outwards = side * np.eye(2)[1 - direction]
        marked = np.vstack([self.corners, *(site.centre for site in self.rounds.values())])
        ends = []
        for level in (span.low, span.high):
            there = marked[np.abs(marked[:, span.axis] - level) < 1e-3]
            edge = (self.high if side > 0 else self.low).copy()
            edge[span.axis] = level
            start = there[(side * there[:, other]).argmax()] if len(there) else edge
            ends.append(self._on(view, edge) + outwards * (ROW * row + 1))
            yield PageStroke(np.array([self._on(view, start) + outwards, ends[-1] + 1.5 * outwards]), Style.DIMENSION)
        yield from _dimension_line(ends[0], ends[1], number_in(self.unit, span.high - span.low))

    def _slanted(self) -> Iterator[Mark]:
        """Typed angles, and typed lengths that follow no axis, go where they are seen true, or else in the notes."""
        for item in self.solid.design.dimensions:
            if isinstance(item, Angle):
                points = self.solid.vertices[list(item.corners)]
            elif axis_of(np.subtract(*measure.ends_of(item, self.solid))) is None:
                points = np.array(measure.ends_of(item, self.solid))
            else:
                continue
            true = (view for view in VIEWS if np.abs((points[1::2] - points[::2])[:, view.depth]).max() < 1e-6)
            if (view := next(true, None)) is None:
                self.notes.append(f"slanted {item.noun} {item.label(self.unit)}")
            elif isinstance(item, Angle):
                yield from _angle(self._on(view, points), item.label(self.unit))
            else:
                ends = self._on(view, points)
                away = unit(ends[1] - ends[0])[::-1] * [-1, 1]
                away *= 1 if away @ (ends[0] - self._on(view, (self.low + self.high) / 2)) >= 0 else -1
                yield from (PageStroke(end + np.outer([1, ROW], away), Style.DIMENSION) for end in ends)
                start, end = ends + (ROW - 1.5) * away
                yield from _dimension_line(start, end, number_in(self.unit, item.value))

    def _callouts(self) -> Iterator[Mark]:
        """Centre marks, and one leader for each size of hole or boss."""
        alike: dict[tuple[str, SheetView | None], list[tuple[Round, Site]]] = defaultdict(list)
        for item, site in self.rounds.items():
            depth = f", {number_in(self.unit, item.depth or 0)} {'deep' if isinstance(item, Hole) else 'high'}"
            view = next((view for view in VIEWS if view.depth == axis_of(site.outwards)), None)
            text = f"Ø{number_in(self.unit, item.diameter)}{depth if item.depth else ' through'}"
            alike[text, view].append((item, site))
        taken: dict[SheetView, list[float]] = defaultdict(list)
        for (text, view), members in alike.items():
            text = f"{len(members)}× {text}" if len(members) > 1 else text
            if view is None:
                self.notes.append(f"slanted {text}")
                continue
            radius = self.scale * members[0][0].diameter / 2
            centres = sorted((self._on(view, site.centre) for _, site in members), key=lambda centre: centre.sum())
            for centre in centres:
                yield from (
                    PageStroke(centre + np.outer([-1, 1], arm), Style.CENTRE) for arm in np.eye(2) * (radius + 2)
                )
            right, top = self._on(view, self.high)
            elbow = np.array([centres[-1][0] + 6, top + 4] if view is RIGHT else [right + 4, centres[-1][1] + 6])
            while any(abs(elbow[1] - level) < 5 for level in taken[view]):
                elbow[1] += 1
            taken[view].append(elbow[1])
            way = unit(elbow - centres[-1])
            shelf = elbow + np.array([len(text) * LETTER_WIDTH * Text.size * 0.9 + 1, 0])
            yield PageStroke(np.array([centres[-1] + radius * way, elbow, shelf]), Style.DIMENSION)
            yield _arrowhead(centres[-1] + radius * way, -way)
            yield Text(elbow + 1, text)


def _dimension_line(start: Floats, end: Floats, text: str) -> Iterator[Mark]:
    """It reads from the bottom or the right. Where arrowheads would not fit, it has ticks."""
    if (end - start) @ [1, 1e-3] < 0:
        start, end = end, start
    along = unit(end - start)
    up = along[::-1] * [-1, 1]
    yield PageStroke(np.array([start, end]), Style.DIMENSION)
    for tip, way in ((start, -along), (end, along)):
        roomy = np.linalg.norm(end - start) > 2.5 * ARROW
        yield _arrowhead(tip, way) if roomy else PageStroke(tip + np.outer([-0.8, 0.8], along + up), Style.DIMENSION)
    yield Text((start + end) / 2 + 1.1 * up, text, angle=float(np.degrees(np.arctan2(*along[::-1]))), centred=True)


def _angle(points: Floats, text: str) -> Iterator[Mark]:
    """Between the lines through the first two and the last two of (4, 2) points."""
    ways = unit(points[1::2] - points[::2])
    apex = points[0] + ways[0] * np.linalg.solve(ways.T * [1, -1], points[2] - points[0])[0]
    first, second = ways @ np.array([1, 1j])
    sweep = float(np.degrees(np.angle(second / first)))
    yield Arc(apex, 9.0, float(np.degrees(np.angle(first if sweep > 0 else second))), abs(sweep), Style.DIMENSION)
    yield Text(apex + 14 * unit(ways.sum(axis=0)) - [0, 1.1], text, centred=True)


def _arrowhead(tip: Floats, way: Floats) -> PageStroke:
    barb = way[::-1] * [-1, 1] * ARROW / 6
    return PageStroke(np.array([tip, tip - ARROW * way + barb, tip - ARROW * way - barb]), Style.DIMENSION, filled=True)
