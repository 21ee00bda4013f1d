"""A dimensioned sheet on A4: front, top and right views in third-angle projection, a section, and an isometric view."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from sketchapp.cad import kernel, measure
from sketchapp.cad.callouts import ARROW, arrowhead, broken_at_figures, callout
from sketchapp.cad.drawn_circles import Circled, circles_of
from sketchapp.cad.measure import axis_of
from sketchapp.cad.outlines import outlines
from sketchapp.cad.page import LETTER_WIDTH, Mark, Page, PageArc, PageStroke, Style, Text, fitted, moved
from sketchapp.cad.part import Part
from sketchapp.cad.section import CUT, sectioned
from sketchapp.cad.spans import Span, alike_sites, spans_of
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Size
from sketchapp.geometry.drawn import Drawn
from sketchapp.geometry.features import Blend, Cut, Hole, Hollow, Revolve, Rib, Round, Split
from sketchapp.geometry.lengths import number_in, text_in

WIDTH, HEIGHT, MARGIN, TITLE_HEIGHT = 297.0, 210.0, 10.0, 16.0
LONGEST_TITLE = 70
TITLE_WIDTH = 196.0
GAP = np.array([36.0, 16.0])  # between views
ROW = 7.0  # between dimension lines
HATCH = 1.6  # between the lines on a cut face
CAPTION = 9.0  # under the section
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
    return Page(WIDTH, HEIGHT, [*broken_at_figures(sheet.marks()), *sheet.frame(title)], sheet.scale)


class _Sheet:
    def __init__(self, part: Part) -> None:
        self.part, self.solid, self.unit = part, part.solid, part.solid.design.unit
        self.shape = kernel.together([body.shape for body in part.build.bodies])
        self.low, self.high = box = kernel.bounds(self.shape)
        self.alike = alike_sites(part)
        self.circles = circles_of(self.solid)
        self.bores = [(axis, site.frame.origin) for (*_, axis), sites in self.alike.items() for site in sites]
        self.bores += [(axis, c.centre) for (_, axis), own in self.circles.items() for c in own if c.centre is not None]
        self.centres = np.reshape([centre for _, centre in self.bores], (-1, 3))
        self.corners = self.solid.vertices[
            np.unique(self.solid.true_edges if len(self.solid.true_edges) else self.solid.edges)
        ]
        features = self.solid.design.active
        self.notes = [each.label(self.unit) for each in features if isinstance(each, Hollow | Split)]
        lips = (each for each in features if isinstance(each, Split) and each.lip)
        self.notes += [f"clearance {number_in(self.unit, each.clearance)}" for each in lips]
        self.notes += dict.fromkeys(
            f"{each.noun}s {each.label(self.unit)}" for each in features if isinstance(each, Blend)
        )
        chamfers = (step for step in self.solid.drawn if step.noun == "chamfer")
        self.notes += dict.fromkeys(f"chamfers {text_in(self.unit, step.measures[0].value)}" for step in chamfers)
        self.has_section = any(map(_has_an_inside, (*features, *(self.solid.drawn if self.solid.curved else ()))))
        spans = spans_of(part, box)
        width, depth, height = self.high - self.low
        for self.scale in SCALES:
            self.rows = self._stacked(spans)
            before = [max(self._room(FRONT, 1), self._room(TOP, 1)), max(self._room(FRONT, 0), self._room(RIGHT, 0))]
            whole = self.scale * np.array([width + depth, height + depth]) + GAP + before
            over = self.scale * (height - depth) + CAPTION if self.has_section else 0.0
            whole += [self._room(RIGHT, 1), max(self._room(TOP, 0), over)]
            spare = np.array([WIDTH, HEIGHT - TITLE_HEIGHT]) - 2 * MARGIN - whole
            if spare.min() > 4:
                break
        front = spare * [0.35, 0.5] + before + [MARGIN, MARGIN + TITLE_HEIGHT]
        beyond = front + self.scale * np.array([width, height]) + GAP
        self.origins = {FRONT: front, TOP: np.array([front[0], beyond[1]]), RIGHT: np.array([beyond[0], front[1]])}
        self.views = [self._on(view, box) for view in VIEWS]
        self.corner = np.array([beyond, [WIDTH - MARGIN - 8, HEIGHT - MARGIN - 8]])
        if self.has_section:
            self.views.append(self.views[-1] + [0, beyond[1] + CAPTION - front[1]])
            self.corner[0, 0] = self.views[-1][1, 0] + 10

    def marks(self) -> list[Mark]:
        marks: list[Mark] = []
        for view in VIEWS:
            lines = outlines(self.shape, np.eye(3)[list(view.axes)])
            marks += [moved(line, self.scale, self._on(view, np.zeros(3))) for line in lines]
        marks += self._section() if self.has_section else []
        if np.diff(self.corner, axis=0).min() > 15:
            seen = [line for line in outlines(self.shape, ISOMETRIC, smooth=True) if line.style is Style.VISIBLE]
            picture = fitted(seen, self.corner, self.scale)
            points = np.vstack([mark.points for mark in picture if not isinstance(mark, Text)])
            self.views.append(np.array([points.min(axis=0), points.max(axis=0)]))
            marks += picture
        for (view, direction), stack in self.rows.items():
            for span, row in stack:
                marks += self._span(view, direction, span, row)
        marks += self._slanted()
        self._call_out(marks)
        return marks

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
        """Returns each span's row, by the view that shows its hole or else most corners. Short ones go nearest."""
        shown = {view: len(np.unique(self.corners[:, view.axes].round(3), axis=0)) for view in VIEWS}
        rows: Rows = defaultdict(list)
        for span in sorted(spans, key=lambda span: span.high - span.low):
            view = max((v for v in VIEWS if span.axis in v.axes), key=lambda v: (v.depth == span.facing, shown[v]))
            stack, (low, high) = rows[view, view.axes.index(span.axis)], self._reach(span)
            taken = [row for other, row in stack if self._reach(other)[0] < high and low < self._reach(other)[1]]
            stack.append((span, max(taken, default=0) + 1))
        return rows

    def _figure(self, span: Span) -> str:
        return f"{span.pitches} × " * (span.pitches > 1) + number_in(self.unit, (span.high - span.low) / span.pitches)

    def _reach(self, span: Span) -> tuple[float, float]:
        """Returns the paper that it takes up, with its figure."""
        letters = len(self._figure(span)) + 0.5
        half = max(self.scale * (span.high - span.low), letters * LETTER_WIDTH * Text.size) / 2 - 0.01
        return self.scale * (span.low + span.high) / 2 - half, self.scale * (span.low + span.high) / 2 + half

    def _span(self, view: SheetView, direction: int, span: Span, row: int) -> Iterator[Mark]:
        other, side = view.axes[1 - direction], view.sides[direction]
        outwards = side * np.eye(2)[1 - direction]
        marked = np.vstack([self.corners, self.centres])
        ends = []
        for level in (span.low, span.high):
            there = marked[np.abs(marked[:, span.axis] - level) < 1e-3]
            edge = (self.high if side > 0 else self.low).copy()
            edge[span.axis] = level
            start = there[(side * there[:, other]).argmax()] if len(there) else edge
            ends.append(self._on(view, edge) + outwards * (ROW * row + 1))
            yield PageStroke(np.array([self._on(view, start) + outwards, ends[-1] + 1.5 * outwards]), Style.DIMENSION)
        yield from _dimension_line(ends[0], ends[1], self._figure(span))

    def _slanted(self) -> Iterator[Mark]:
        """Yields typed angles and slanted lengths where they are seen true. Any other goes in the notes."""
        for item in self.solid.design.dimensions:
            if isinstance(item, Angle):
                points = self.solid.vertices[list(item.corners)]
            elif not isinstance(item, Size) and axis_of(np.subtract(*measure.ends_of(item, self.solid))) is None:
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

    def _section(self) -> Iterator[Mark]:
        """Yields the section from the right, through as many centres as one plane can pass, or else the middle."""
        middle = (self.low[0] + self.high[0]) / 2
        passed = Counter(centre[0].round(4) for axis, centre in self.bores if axis)
        level = max(passed, key=lambda x: (passed[x], -abs(x - middle)), default=middle)
        level = level if self.low[0] + 1e-3 < level < self.high[0] - 1e-3 else middle
        bodies, box = sectioned(self.part.build.bodies, np.eye(3)[0], level), self.views[3]
        origin = box[0] - self.scale * self.low[1:]
        lines = outlines(kernel.together([body.shape for body in bodies]), np.eye(3)[1:])
        yield from (moved(line, self.scale, origin) for line in lines if line.style is Style.VISIBLE)
        for number, body in enumerate(bodies):
            cut = np.array([CUT in names for names in body.names])[body.mesh.patches]
            yield from _hatched(origin + self.scale * body.mesh.corners[cut][..., 1:], (-1) ** number)
        yield Text(np.array([box[:, 0].mean(), box[0, 1] - 6]), "Section A–A", centred=True)
        ends = self._on(TOP, np.array([[level, self.low[1], 0], [level, self.high[1], 0]])) + np.array(
            [[0, -4], [0, 4]]
        )
        yield PageStroke(ends, Style.CENTRE)
        for end in ends:
            yield from (
                arrowhead(end - [4, 0], np.array([-1.0, 0])),
                PageStroke(end - [[0, 0], [3, 0]], Style.DIMENSION),
            )
            yield Text(end - [7.5, 1.1], "A")

    def _call_out(self, marks: list[Mark]) -> None:
        """Adds centre marks, and one note for each size of feature."""
        for (noun, label, axis), sites in self.alike.items():
            feature = sites[0].feature
            lines = label.replace(f" {self.unit}", "").replace(", through", " through").split(", ")
            lines[0] += " through" * (isinstance(feature, Hole) and not feature.depth)
            lines[0] = f"{noun} " * (not isinstance(feature, Round)) + lines[0]
            is_rib = isinstance(feature, Rib)
            self._note(
                marks, lines, axis, [Circled(s.frame.at(s.ring), None if is_rib else s.frame.origin) for s in sites]
            )
        for (words, axis), circles in self.circles.items():
            self._note(marks, list(words), axis, circles)

    def _note(self, marks: list[Mark], lines: list[str], axis: int | None, things: list[Circled]) -> None:
        lines[0] = f"{len(things)}× " * (len(things) > 1) + lines[0]
        if (view := next((view for view in VIEWS if view.depth == axis), None)) is None:
            self.notes.append(f"slanted {', '.join(lines)}")
            return
        for ring, centre in things:
            if centre is not None:
                arms = np.diag(np.abs(ring - centre).max(axis=0)[list(view.axes)] * self.scale + 2)
                marks += [PageStroke(self._on(view, centre) + np.outer([-1, 1], arm), Style.CENTRE) for arm in arms]
        sheet = np.array([[MARGIN, MARGIN + TITLE_HEIGHT], [WIDTH - MARGIN, HEIGHT - MARGIN]])
        marks += (note := callout(lines, [self._on(view, thing.ring) for thing in things], marks, self.views, sheet))
        self.notes += [] if note else [", ".join(lines)]


def _has_an_inside(feature: object) -> bool:
    """Returns whether hidden lines alone would explain it poorly."""
    if isinstance(feature, Drawn):
        return feature.noun in ("dimple", "groove") or (feature.noun == "hole" and len(feature.measures) > 1)
    if isinstance(feature, Hole):
        return bool(feature.depth or feature.mouth > feature.diameter)
    return isinstance(feature, Hollow | Revolve) or (
        isinstance(feature, Cut) and bool(feature.depth and feature.outline)
    )


def _hatched(triangles: Floats, slope: int) -> Iterator[PageStroke]:
    if len(triangles):
        points = triangles.reshape(-1, 2)
        heights, ends = points[:, 1] - slope * points[:, 0], np.array([points[:, 0].min(), points[:, 0].max()])
        rules = [np.column_stack([ends, at + slope * ends]) for at in np.arange(heights.min(), heights.max(), HATCH)]
        region = shapely.union_all(shapely.polygons(triangles), grid_size=1e-4)
        pieces = shapely.get_parts(shapely.intersection(shapely.multilinestrings(rules), region))
        yield from (PageStroke(shapely.get_coordinates(piece), Style.HATCH) for piece in pieces if piece.length > 0.05)


def _dimension_line(start: Floats, end: Floats, text: str) -> Iterator[Mark]:
    """Yields a dimension that reads from the bottom or the right. Where arrowheads would not fit, it has ticks."""
    if (end - start) @ [1, 1e-3] < 0:
        start, end = end, start
    along = unit(end - start)
    up = along[::-1] * [-1, 1]
    yield PageStroke(np.array([start, end]), Style.DIMENSION)
    for tip, way in ((start, -along), (end, along)):
        roomy = np.linalg.norm(end - start) > 2.5 * ARROW
        yield arrowhead(tip, way) if roomy else PageStroke(tip + np.outer([-0.8, 0.8], along + up), Style.DIMENSION)
    yield Text((start + end) / 2 + 1.1 * up, text, angle=float(np.degrees(np.arctan2(*along[::-1]))), centred=True)


def _angle(points: Floats, text: str) -> Iterator[Mark]:
    """Yields the arc and figure between the lines through the first two and the last two of (4, 2) points."""
    ways = unit(points[1::2] - points[::2])
    apex = points[0] + ways[0] * np.linalg.solve(ways.T * [1, -1], points[2] - points[0])[0]
    first, second = ways @ np.array([1, 1j])
    sweep = float(np.degrees(np.angle(second / first)))
    yield PageArc(apex, 9.0, float(np.degrees(np.angle(first if sweep > 0 else second))), abs(sweep), Style.DIMENSION)
    yield Text(apex + 14 * unit(ways.sum(axis=0)) - [0, 1.1], text, centred=True)
