"""Hidden-line removal: which stretches of some lines are behind some triangles (Roberts, 1963)."""

from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.geometry.arrays import Flags, Floats, Ints, diagonal
from sketchapp.geometry.segments import cross

BEHIND = 1e-6  # of the diagonal: a face does not hide its own edges
SHORTEST = 1e-3  # of a line: a stretch that is shorter is rounding


class Stretches(NamedTuple):
    """The pieces of the lines that pass behind a face or come out from one. Other lines have none."""

    lines: Ints  # (k,)
    shares: Floats  # (k, 2): where each starts and ends, from 0 to 1 along its line
    hidden: Flags  # (k,)

    def split(self, segments: Floats, dashed: Flags, which: Flags) -> tuple[Floats, Flags]:
        """`which` of the (m, 2, 2) segments, with these lines in their pieces, and whether each is dashed."""
        whole, kept = which & ~np.isin(np.arange(len(segments)), self.lines), which[self.lines]
        starts, runs = segments[self.lines, :1], np.diff(segments[self.lines], axis=1)
        pieces = starts + self.shares[..., None] * runs
        return np.concatenate([segments[whole], pieces[kept]]), np.concatenate([dashed[whole], self.hidden[kept]])


NO_STRETCHES = Stretches(np.empty(0, np.int64), np.empty((0, 2)), np.empty(0, bool))


def partly_hidden(seen: Floats, edges: Ints, triangles: Ints) -> Stretches:
    """`seen` is (n, 3): page x, page y and nearness."""
    cuts: dict[int, list[float]] = {}  # by line: where it goes behind and comes out, by turns
    for line, start, end in sorted(_covered(seen / diagonal(seen), edges, triangles)):
        places = cuts.setdefault(line, [])
        if places and start < places[-1] + SHORTEST:
            places[-1] = max(places[-1], end)
        else:
            places += [start, end]
    rows = []
    for line, places in cuts.items():
        stretches = enumerate(zip([0, *places], [*places, 1], strict=True))
        pieces = [(line, (start, end), k % 2 == 1) for k, (start, end) in stretches if end - start > SHORTEST]
        rows += pieces if len({hidden for _, _, hidden in pieces}) > 1 else []
    return Stretches(*map(np.array, zip(*rows, strict=True))) if rows else NO_STRETCHES


def _covered(seen: Floats, edges: Ints, triangles: Ints) -> list[tuple[int, float, float]]:
    """A line, and from where to where one triangle hides it: inside three sides, and behind a plane."""
    corners = seen[triangles]
    areas = cross(corners[:, 1, :2] - corners[:, 0, :2], corners[:, 2, :2] - corners[:, 0, :2])
    corners, areas = corners[abs(areas) > 1e-12], areas[abs(areas) > 1e-12]
    tree = shapely.STRtree(shapely.polygons(corners[..., :2]))
    lines, covers = tree.query(shapely.linestrings(seen[edges, :2]))
    ends, corners = seen[edges[lines]], corners[covers]
    spokes = corners[:, None, :, :2] - ends[:, :, None, :2]
    weights = cross(np.roll(spokes, -1, axis=2), np.roll(spokes, -2, axis=2)) / areas[covers, None, None]
    depth = np.vecdot(weights, corners[:, None, :, 2]) - ends[..., 2] - BEHIND
    first, last = np.dstack([weights + 1e-9, depth]).swapaxes(0, 1)  # each must be positive, and is linear along a line
    with np.errstate(divide="ignore", invalid="ignore"):
        zeros = first / (first - last)
    starts = np.where(first < 0, np.where(last < 0, 1, zeros), 0).max(axis=1)
    stops = np.where(last < 0, np.where(first < 0, 0, zeros), 1).min(axis=1)
    hides = starts < stops
    return list(zip(lines[hides].tolist(), starts[hides].tolist(), stops[hides].tolist(), strict=True))
