"""A drawing as points to be explained, and how well a solid's lines explain them."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from sketchapp.curved.edges import HIDDEN, LENGTH, POINT, SMOOTH, STEP, TANGENT
from sketchapp.geometry.arrays import Flags, Floats, Ints, norms, unit
from sketchapp.kernels import kernel

SPACING = 0.005  # of the diagonal
ASKEW = math.cos(math.radians(40))  # lines that cross more steeply have nothing to do with each other
MISDASHED = 0.6  # the share of a miss that it costs for a line to be dashed where it should be solid, or the reverse
SPAN = 1.25  # the width of the page, about its middle, that is indexed


class InkSamples(NamedTuple):
    """Sorted by their cell in a square grid. The page's middle is 0, and its diagonal 1."""

    points: Floats  # (n, 2)
    tangents: Floats  # (n, 2)
    lengths: Floats  # (n,) of the ink that each stands for
    dashed: Flags
    curves: Ints  # (n,) which of the drawing's curves each is on
    starts: Ints  # (cells² + 1,) where each cell's samples begin
    cells: int
    reach: float  # how far a line may be from its ink


class Match(NamedTuple):
    """A miss runs from 0, for lines that coincide, to 1 for one with no partner."""

    ink_misses: Floats  # (n,)
    line_misses: Floats  # (m,)
    line_lengths: Floats  # (m,) on the page
    partners: Ints  # (n,) the line sample that explains each of the ink's, or -1
    offsets: Floats  # (n,) of that sample from the ink, along the ink's left normal


def sampled(paths: list[Floats], dashed: Flags, reach: float) -> InkSamples:
    """Each step of each path becomes a sample."""
    runs = np.concatenate([np.diff(path, axis=0) for path in paths])
    points = np.concatenate([path[1:] for path in paths]) - runs / 2
    curves = np.repeat(np.arange(len(paths)), [len(path) - 1 for path in paths])
    cells = int(SPAN / (reach + (STEP + SPACING) / 2))
    cell = np.floor((points / SPAN + 0.5) * cells).astype(np.int64) @ [cells, 1]
    order = np.argsort(cell, kind="stable")
    starts = np.searchsorted(cell[order], np.arange(cells**2 + 1))
    runs, curves = runs[order], curves[order]
    return InkSamples(points[order], unit(runs), norms(runs), dashed[curves], curves, starts, cells, reach)


@kernel
def matched(ink: InkSamples, samples: Floats, matrix: Floats, shift: Floats, see_through: bool) -> Match:
    """Pairs the ink with line samples, which a (2, 3) matrix and a shift take to the page."""
    ink_misses, partners = np.ones(len(ink.points)), np.full(len(ink.points), -1)
    line_misses, line_lengths, offsets = np.ones(len(samples)), np.empty(len(samples)), np.zeros(len(ink.points))
    for k in range(len(samples)):
        x, y, run_x, run_y = shift[0], shift[1], 0.0, 0.0
        for axis in range(3):
            x, y = x + matrix[0, axis] * samples[k, POINT + axis], y + matrix[1, axis] * samples[k, POINT + axis]
            run_x += matrix[0, axis] * samples[k, TANGENT + axis]
            run_y += matrix[1, axis] * samples[k, TANGENT + axis]
        size = math.hypot(run_x, run_y) + 1e-12
        run_x, run_y, line_lengths[k] = run_x / size, run_y / size, size * samples[k, LENGTH]
        column, row = math.floor((x / SPAN + 0.5) * ink.cells), math.floor((y / SPAN + 0.5) * ink.cells)
        if not 0 <= row < ink.cells:
            continue
        for near in range(max(column - 1, 0), min(column + 2, ink.cells)):
            first, last = near * ink.cells + max(row - 1, 0), near * ink.cells + min(row + 2, ink.cells)
            for j in range(ink.starts[first], ink.starts[last]):
                own_x, own_y = ink.tangents[j, 0], ink.tangents[j, 1]
                cosine = own_x * run_x + own_y * run_y
                if abs(cosine) < ASKEW:
                    continue
                # Measured across the mean of the two directions, the offset is right for curves too.
                own_x, own_y = (own_x + np.sign(cosine) * run_x) / 2, (own_y + np.sign(cosine) * run_y) / 2
                gap_x, gap_y = x - ink.points[j, 0], y - ink.points[j, 1]
                offset, along = own_x * gap_y - own_y * gap_x, abs(own_x * gap_x + own_y * gap_y)
                beyond = max(along - (line_lengths[k] + ink.lengths[j]) / 2, 0.0)
                miss = (offset**2 + beyond**2) / ink.reach**2 + 0.5 * (1 - abs(cosine)) / (1 - ASKEW)
                miss += 1e-3 * along / STEP + 0.02 * samples[k, SMOOTH]
                miss += MISDASHED * (
                    abs(ink.dashed[j] - samples[k, HIDDEN]) == 1 and (ink.dashed[j] or not see_through)
                )
                line_misses[k] = min(line_misses[k], miss)
                if miss < ink_misses[j]:
                    ink_misses[j], partners[j], offsets[j] = miss, k, offset
    return Match(ink_misses, line_misses, line_lengths, partners, offsets)
