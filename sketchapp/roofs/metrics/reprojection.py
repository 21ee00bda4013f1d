"""Rozumnyi's proposal to compare wireframes in the pictures, where an error in depth that no view reveals is free."""

from collections.abc import Sequence

import numpy as np

from sketchapp.geometry.arrays import Floats
from sketchapp.kernels import kernel
from sketchapp.roofs.metrics.matching import harmonic_mean, tally_corners
from sketchapp.roofs.scene import Pinhole
from sketchapp.roofs.wireframe import Wireframe

TOLERANCE = 0.01  # of the picture's diagonal


def reprojected_score(prediction: Wireframe, truth: Wireframe, cameras: Sequence[Pinhole]) -> float | None:
    """Returns the mean of `view_scores` over the views that show some of the truth; None if none does."""
    scores = [score for score in view_scores(prediction, truth, cameras) if score is not None]
    return float(np.mean(scores)) if scores else None


def view_scores(prediction: Wireframe, truth: Wireframe, cameras: Sequence[Pinhole]) -> list[float | None]:
    """Returns each view's harmonic mean of corner F1 and of the F1 of edge length near the other side's edges."""
    prediction, truth = (Wireframe(side.vertices, side.links) for side in (prediction, truth))
    return [_view_score(prediction, truth, camera) for camera in cameras]


def _view_score(prediction: Wireframe, truth: Wireframe, camera: Pinhole) -> float | None:
    (corners, segments), (true_corners, true_segments) = camera.frame(prediction), camera.frame(truth)
    if not len(true_segments):
        return None
    tolerance = TOLERANCE * float(np.hypot(*camera.size))
    lines = harmonic_mean(
        _share_near(segments, true_segments, tolerance), _share_near(true_segments, segments, tolerance)
    )
    if not len(corners) + len(true_corners):
        return lines
    return harmonic_mean(tally_corners(corners, true_corners, tolerance).f1, lines)


@kernel
def _share_near(these: Floats, those: Floats, tolerance: float) -> float:
    """Returns the share of these (m, 2, 2) segments' length that is within `tolerance` of one of those."""
    near = total = 0.0
    for k in range(len(these)):
        dx, dy = these[k, 1, 0] - these[k, 0, 0], these[k, 1, 1] - these[k, 0, 1]
        length = np.hypot(dx, dy)
        samples = int(2 * length / tolerance) + 1
        hits = 0
        for sample in range(samples):
            x, y = these[k, 0, 0] + dx * (sample + 0.5) / samples, these[k, 0, 1] + dy * (sample + 0.5) / samples
            for j in range(len(those)):
                px, py = x - those[j, 0, 0], y - those[j, 0, 1]
                ex, ey = those[j, 1, 0] - those[j, 0, 0], those[j, 1, 1] - those[j, 0, 1]
                along = min(max((px * ex + py * ey) / (ex * ex + ey * ey + 1e-300), 0.0), 1.0)
                if (px - along * ex) ** 2 + (py - along * ey) ** 2 <= tolerance**2:
                    hits += 1
                    break
        near += length * (hits / samples)
        total += length
    return near / total if total else 0.0
