"""Stringing dashes and dots into lines."""

import heapq
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats, diagonal
from sketchapp.geometry.segments import cross
from sketchapp.vectorise.picture.mask import InkMask
from sketchapp.vectorise.picture.runs import check_busyness
from sketchapp.vectorise.stroke import Stroke, ends_of, fitted, weighted_median

MAX_DASHES = 1500
LONGEST_DASH = 0.1  # of the drawing's size


@dataclass(frozen=True)
class Pattern:
    dash: float
    gap: float
    inked: float = 0.0  # the share of a line's length


def blanks(ink: InkMask, line: Stroke) -> Floats:
    """Where each stretch of bare paper along a line starts and stops, as (n, 2) distances."""
    path = line.at(np.arange(line.length // 1 + 1.0))
    inked = ink.covers(path[:, None] + np.outer([-1, 0, 1], line.frame[1])).any(axis=1)
    return np.flatnonzero(np.diff(np.concatenate([[True], inked, [True]]))).reshape(-1, 2).astype(float)


def string_dashes(strokes: list[Stroke], dots: Floats, ink: InkMask) -> list[Stroke]:
    """The strokes, with each row of dashes or dots as one hidden stroke."""
    size = diagonal(ends_of(strokes).reshape(-1, 2))
    longest = max(LONGEST_DASH * size, 6 * ink.pen)
    short = [stroke for stroke in strokes if stroke.length - sum(stroke.back) < longest]
    check_busyness(len(short) + len(dots) // 2, MAX_DASHES)
    marks = _Marks(short, dots, ink)
    rows = marks.rows(Pattern(longest, max(0.04 * size, 4 * ink.pen)), least=3)
    if (pattern := _usual_pattern([line for line, _ in rows], ink)) is None:
        return strokes
    rows = marks.rows(Pattern(1.5 * pattern.dash + 1.5 * ink.pen, 1.5 * pattern.gap + 0.8 * ink.pen), least=2)
    rows = [(line, row) for line, row in rows if _inked_share(ink, line) > 0.6 * pattern.inked]
    used = {short[mark] for _, row in rows for mark in row if mark < len(short)}
    rest = [stroke for stroke in strokes if stroke not in used]
    lone = [stroke for stroke in rest if _is_lone_dash(stroke, pattern, ink)]
    dashed = [_hidden(line, pattern, ink) for line in [*(line for line, _ in rows), *lone]]
    return [stroke for stroke in rest if stroke not in lone] + dashed


def _inked_share(ink: InkMask, line: Stroke) -> float:
    return 1 - float(np.diff(blanks(ink, line)).sum()) / line.length


def _hidden(line: Stroke, pattern: Pattern, ink: InkMask) -> Stroke:
    """Returns a row of dashes as one stroke.

    It may go on for a gap, and for a dash that is lost in the ink of the corner.
    """
    reach = 1.2 * pattern.gap + ink.pen
    back = [max(limit, 0.5 * ink.pen) for limit in line.back]
    further = []
    for end, sign in ((line.ends[0], -1), (line.ends[1], 1)):
        ahead = Stroke(np.array([end, end + sign * line.direction * (reach + pattern.dash + 2 * ink.pen)]))
        gaps = [gap for gap in blanks(ink, ahead) if gap[1] > reach]
        further.append(max(reach, gaps[0][0] if gaps else ahead.length))
    return replace(line, hidden=True, back=(back[0], back[1]), reach=(further[0], further[1]))


def _is_lone_dash(stroke: Stroke, pattern: Pattern, ink: InkMask) -> bool:
    """All there is of a short hidden line: as long as a dash, and with an end in the open."""
    if not 0.6 * pattern.dash < stroke.length < 1.3 * pattern.dash + ink.pen:
        return False
    return _has_open_end(stroke, ink)


def _has_open_end(stroke: Stroke, ink: InkMask) -> bool:
    angles = np.radians([-90, -60, -30, 0, 30, 60, 90])
    fan = 1.5 * ink.pen * np.column_stack([np.cos(angles), np.sin(angles)]) @ stroke.frame
    return not (ink.covers(stroke.ends[0] - fan).any() and ink.covers(stroke.ends[1] + fan).any())


def _usual_pattern(lines: list[Stroke], ink: InkMask) -> Pattern | None:
    """Letters in a row also have gaps, but not even ones."""
    patterns, weights = [], []
    for line in lines:
        gaps = blanks(ink, line)
        if len(gaps) < 2:
            continue
        widths, dashes = gaps[:, 1] - gaps[:, 0], gaps[1:, 0] - gaps[:-1, 1]
        turns = [dashes[::2], dashes[1::2]] if len(dashes) > 5 else [dashes]  # dashes may alternate with dots
        even = sum((np.abs(each - np.median(each)) < 0.25 * np.median(each) + 1).sum() for each in (widths, *turns))
        if even >= max(3, 0.6 * (len(widths) + len(dashes))):
            patterns.append((max(map(np.median, turns)), np.median(widths), 1 - widths.sum() / line.length))
            weights.append(even)
    if sum(weights) < 5:
        return None
    return Pattern(*(weighted_median(column, weights) for column in np.transpose(patterns)))


class _Marks:
    """Short strokes, then dots, which are strokes of no length."""

    def __init__(self, strokes: list[Stroke], dots: Floats, ink: InkMask) -> None:
        self._ink = ink
        clear = [stroke.at([stroke.back[0], stroke.length - stroke.back[1]]) for stroke in strokes]
        self._ends = np.concatenate([np.reshape(clear, (-1, 2, 2)), np.stack([dots, dots], axis=1)])
        self._back = np.array([stroke.back for stroke in strokes] + [(0, 0)] * len(dots), float).reshape(-1, 2)
        self._lengths = np.linalg.norm(self._ends[:, 1] - self._ends[:, 0], axis=1)
        self._open = np.array([_has_open_end(stroke, ink) for stroke in strokes] + [True] * len(dots), bool)
        self._centres = self._ends.mean(axis=1)

    def rows(self, limit: Pattern, least: int) -> list[tuple[Stroke, list[int]]]:
        """Rows of at least `least` marks with no dash or gap over the limit. Longer rows have first claim."""
        free: Flags = self._lengths < np.where(self._open, 2 * limit.dash, limit.dash)  # a crossing line may join two
        if free.sum() < 2:
            return []
        heap, seen = [], set[tuple[int, int]]()
        for pair in self._pairs(free, limit):
            if pair not in seen and (row := self._grown(list(pair), free, limit)):
                seen.update((first, second) for first in row for second in row)
                heap.append((-self._worth(row), row))
        heapq.heapify(heap)
        rows = []
        while heap:
            _, row = heapq.heappop(heap)
            if free[row].all():
                if len(row) >= least + (self._lengths[row].max() == 0):
                    rows.append((self._stroke(row), row))
                    free[row] = False
            elif len(left := [mark for mark in row if free[mark]]) > 1:
                middle = len(left) // 2
                if row := self._grown(left[middle - 1 : middle + 1], free, limit):
                    heapq.heappush(heap, (-self._worth(row), row))
        return rows

    def _worth(self, row: list[int]) -> float:
        return len(row) + float(self._lengths[row].sum()) / self._ink.pen

    def _pairs(self, free: Flags, limit: Pattern) -> list[tuple[int, int]]:
        """Neighbours that point at each other, nearest first."""
        marks = np.flatnonzero(free)
        distances, others = KDTree(self._centres[marks]).query(self._centres[marks], min(7, len(marks)))
        pairs = np.stack(np.broadcast_arrays(marks[:, None], marks[others]), axis=-1)[:, 1:].reshape(-1, 2)
        distances = distances[:, 1:].ravel()
        ways = np.diff(self._centres[pairs], axis=1) / (distances[:, None, None] + 1e-9)
        swing = np.abs(cross(ways, np.diff(self._ends[pairs], axis=2)[:, :, 0])).max(axis=1)
        near = (swing < 0.8 * self._ink.pen) & (distances < 2 * (limit.dash + limit.gap))
        return [(first, second) for first, second in pairs[near][distances[near].argsort()].tolist()]

    def _line(self, row: list[int]) -> Stroke:
        return fitted(self._ends[row].reshape(-1, 2), np.repeat(self._lengths[row] + self._ink.pen, 2))

    def _fits(self, row: list[int], link: list[int], limit: Pattern) -> bool:
        """Whether the row is straight, and the two marks of `link` are no more than a gap apart."""
        line = self._line(row)
        if np.abs(line.local(self._ends[row])[..., 1]).max() > 0.4 * self._ink.pen + 0.006 * line.length:
            return False
        gaps = blanks(self._ink, Stroke(self._centres[link]))
        return bool((gaps[:, 1] - gaps[:, 0] <= limit.gap).all())

    def _grown(self, row: list[int], free: Flags, limit: Pattern) -> list[int]:
        """A pair of marks, with all that follow on in both directions; nothing if they are no pair."""
        if not self._fits(row, row, limit):
            return []
        for _ in range(2):
            row = row[::-1]
            while True:
                line = self._line(row)
                along, across = np.moveaxis(line.local(self._ends), -1, 0)
                ahead = along.min(axis=1) - line.length
                near = free & (ahead > 0) & (ahead < 2 * limit.gap + limit.dash + 12 * self._ink.pen)
                near &= np.abs(across).max(axis=1) < 0.6 * self._ink.pen + 0.01 * line.length + ahead / (
                    line.length + 1
                )
                near[row] = False
                nearest = sorted(np.flatnonzero(near).tolist(), key=ahead.__getitem__)
                following = next((m for m in nearest if self._fits([*row, m], [row[-1], m], limit)), None)
                if following is None:
                    break
                row.append(following)
        return row if len(blanks(self._ink, self._line(row))) else []

    def _stroke(self, row: list[int]) -> Stroke:
        line = self._line(row)
        first = self._back[row[0], line.local(self._ends[row[0]])[:, 0].argmin()]
        last = self._back[row[-1], line.local(self._ends[row[-1]])[:, 0].argmax()]
        return Stroke(line.at([-first, line.length + last]), back=(first, last))
