"""How well the strokes of all views bear out a line in space."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sketchapp.geometry.arrays import Flags, Floats, Ints
from sketchapp.kernels import kernel
from sketchapp.roofs.predictors.fused.depth import CELL
from sketchapp.roofs.predictors.fused.marks import END_GAP, LEVEL_CLASSES
from sketchapp.roofs.predictors.fused.survey import HIDDEN_BEYOND, Survey

SAMPLES = 16  # along a line in each view; also the number of slots along a stroke
BARE, HIDDEN = -1, -2  # for a sample that is on no stroke
_TELLING = 45.0  # pixels; a longer line says no more, as the segmenter finds or misses it whole
# Log odds from one view: for a line that is wholly marked, and the most that a bare one can lose.
_MARKED, _UNMARKED = 3.5, -1.6


@dataclass(frozen=True, eq=False)
class Support:
    slots: Ints  # (e, v, SAMPLES) the stroke under each sample times SAMPLES, plus how far along it; BARE or HIDDEN
    quality: Floats  # (e, v, SAMPLES) from 0 to 1: how near the stroke is, and of how fitting a class
    lengths: Floats  # (e, v) pixels

    def __getitem__(self, which: Ints | Flags) -> Support:
        return Support(self.slots[which], self.quality[which], self.lengths[which])

    def by_view(self, claimed: Flags | None = None) -> Floats:
        """Returns (e, v) log odds. Slots that other edges have `claimed` say nothing either way."""
        telling = self.slots != HIDDEN
        if claimed is not None:
            telling &= (self.slots < 0) | ~claimed[self.slots]
        counts = telling.sum(axis=-1)
        shares = np.einsum("evs,evs->ev", self.quality, telling) / np.maximum(counts, 1)
        weights = counts / SAMPLES * np.sqrt(np.minimum(self.lengths / _TELLING, 1))
        return weights * np.maximum(_MARKED - 6.5 * (1 - shares), _UNMARKED)


def no_claims(survey: Survey) -> Flags:
    return np.zeros(len(survey.strokes) * SAMPLES - HIDDEN, bool)  # with room for the negative slots to index


def support_of(survey: Survey, lines: Floats) -> Support:
    """Returns the views' support for (e, 2, 3) lines."""
    views = len(survey.sizes)
    pixels, depths = survey.project(lines.reshape(-1, 3))
    ends = np.concatenate([pixels, depths[..., None]], axis=-1).reshape(len(lines), 2, views, 3)
    support = Support(
        np.full((len(lines), views, SAMPLES), HIDDEN), np.zeros((len(lines), views, SAMPLES)), np.zeros(ends.shape[::2])
    )
    spans = lines[:, 1] - lines[:, 0]
    level = np.abs(spans[:, 2]) < 0.1 + 0.08 * np.hypot(spans[:, 0], spans[:, 1])
    drawn = survey.strokes, survey.stroke_classes < len(LEVEL_CLASSES), survey.stroke_starts
    _overlay(ends, level, *drawn, survey.sizes, survey.far, 3.2 * survey.pixel_error, *vars(support).values())
    return support


@kernel
def _overlay(
    ends: Floats,
    level: Flags,
    strokes: Floats,
    level_strokes: Flags,
    starts: Ints,
    sizes: Floats,
    far: Floats,
    tolerance: float,
    slots: Ints,
    quality: Floats,
    lengths: Floats,
) -> None:
    for line in range(len(ends)):
        for view in range(len(sizes)):
            x, y, near_depth = ends[line, 0, view, 0], ends[line, 0, view, 1], ends[line, 0, view, 2]
            dx, dy, far_depth = ends[line, 1, view, 0] - x, ends[line, 1, view, 1] - y, ends[line, 1, view, 2]
            length = np.sqrt(dx * dx + dy * dy)
            if min(near_depth, far_depth) < 0.5 or length < 2 * END_GAP + 4:
                continue
            dx, dy, step = dx / length, dy / length, (length - 2 * END_GAP) / SAMPLES
            lengths[line, view] = length - 2 * END_GAP
            for sample in range(SAMPLES):
                along = END_GAP + (sample + 0.5) * step
                u, v = x + along * dx, y + along * dy
                if 0 <= u < sizes[view, 0] and 0 <= v < sizes[view, 1]:
                    nearness = (1 - along / length) / near_depth + along / length / far_depth
                    if nearness * HIDDEN_BEYOND * far[view, int(v / CELL), int(u / CELL)] > 1:
                        slots[line, view, sample] = BARE
            for stroke in range(starts[view], starts[view + 1]):
                u0, v0 = strokes[stroke, 0, 0] - x, strokes[stroke, 0, 1] - y
                u1, v1 = strokes[stroke, 1, 0] - x, strokes[stroke, 1, 1] - y
                start, run = u0 * dx + v0 * dy, (u1 - u0) * dx + (v1 - v0) * dy
                aside, drift = v0 * dx - u0 * dy, (v1 - v0) * dx - (u1 - u0) * dy
                if abs(drift) > 0.12 * abs(run) + 3:
                    continue
                fitting = 1.0 if level_strokes[stroke] == level[line] else 0.65
                for sample in range(SAMPLES):
                    share = (END_GAP + (sample + 0.5) * step - start) / run
                    if abs(share - 0.5) < 0.5 + 2 / abs(run):
                        value = fitting * (1 - ((aside + share * drift) / tolerance) ** 2)
                        if value > quality[line, view, sample]:
                            quality[line, view, sample] = value
                            slots[line, view, sample] = stroke * SAMPLES + min(
                                max(int(share * SAMPLES), 0), SAMPLES - 1
                            )
