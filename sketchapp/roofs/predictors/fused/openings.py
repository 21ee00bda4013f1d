"""Where a roof is visibly unfinished: corners that lack an edge, and the way that it must go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.roofs.predictors.fused.edges import Roof
from sketchapp.roofs.predictors.fused.faces import Face, is_level

_LOW_PITCH = 0.4  # a roof that cannot be seen from the ground is a shallow one
_SQUARE = 0.25  # the cosine under which two directions count as perpendicular


@dataclass(frozen=True, eq=False)
class Opening:
    corner: int
    direction: Floats  # unit
    length: float | None = None  # if it should end even where it meets nothing

    def aligned(self, bearing: float) -> "Opening":
        """Returns the opening along the house's axes, if it nearly is. A short edge is a poor pointer."""
        x, y, z = self.direction
        askew = (np.arctan2(y, x) - bearing + np.pi / 4) % (np.pi / 2) - np.pi / 4
        turned = complex(x, y) * np.exp(-1j * askew)
        return replace(self, direction=np.array([turned.real, turned.imag, z])) if abs(askew) < 0.2 else self


def openings_of(roof: Roof, faces: Sequence[Face], votes: Ints) -> Iterator[Opening]:
    points = roof.points
    slopes = [np.hypot(*face.plane[:2]) for face in faces]
    pitch = float(np.median([slope for slope in slopes if slope > 0.2] or [_LOW_PITCH]))
    for corner, point in enumerate(points):
        ends = roof.around(corner)
        spans = points[ends] - point
        flat = is_level(np.stack([np.zeros_like(spans), spans], axis=1))
        level, down, up = spans[flat], spans[~flat & (spans[:, 2] < 0)], spans[~flat & (spans[:, 2] > 0)]
        inward = points.mean(axis=0) - point
        blobs, is_apex = votes[corner].sum(), votes[corner, 0] > votes[corner, 1:].sum()
        if len(ends) == 1 and blobs < 2:  # perhaps a stroke that merely broke off
            yield Opening(corner, -unit(spans[0] * [1, 1, not flat[0]]))
            if not blobs:
                continue
        match len(level), len(down), len(up):
            case 0, 2, 0:  # a gable's or a hip's peak has a ridge behind it
                ridge = _square_to(_plan(down[0]) - _plan(down[1]))
                away = -(_plan(down[0]) + _plan(down[1]))
                yield Opening(corner, _facing(ridge, away if np.linalg.norm(away) > 0.5 else inward))
            case (0, 0, 1) | (0, 1, 0):  # an eave starts at the foot of a rake, and a ridge at its head
                yield Opening(corner, _facing(_square_to(spans[0]), inward))
            case 1, 0, 0 if not is_apex and not any(corner in face.corners for face in faces):  # a porch's side
                yield Opening(corner, _facing(_square_to(spans[0]), inward))
            case 1, 0, 1 if 0.5 < abs(_plan(level[0]) @ _plan(up[0])) < 0.87:  # a hip or valley is between two eaves
                yield Opening(corner, _mirrored(_plan(level[0]), _square_to(up[0])))
            case 1, 1, 0 if is_apex or _is_ridge(roof, corner, ends[flat][0]):  # a ridge has a slope on each side
                mirror = _mirrored(down[0], _square_to(level[0]))
                yield Opening(corner, unit(mirror), float(np.linalg.norm(mirror)))
            case 2, 0, 0 if abs(_plan(level[0]) @ _plan(level[1])) < _SQUARE:  # a hip or valley rises where eaves turn
                between = unit(_plan(level[0]) + _plan(level[1]))
                ahead = unit((points - point) * [1, 1, 0]) @ between
                between *= 1 if np.count_nonzero(ahead > 0.8) >= np.count_nonzero(ahead < -0.8) else -1
                yield Opening(corner, unit(between + np.array([0, 0, pitch / np.sqrt(2)])))


def _is_ridge(roof: Roof, corner: int, other: int) -> bool:
    """Returns whether edges fall away to both sides of the other end."""
    spans = roof.points[roof.around(other)] - roof.points[other]
    sides = spans[spans[:, 2] < -0.2] @ _square_to(roof.points[other] - roof.points[corner])
    return bool(sides.min(initial=0) < -0.3 and sides.max(initial=0) > 0.3)


def _plan(span: Floats) -> Floats:
    return unit(span * [1, 1, 0])


def _square_to(span: Floats) -> Floats:
    return unit(np.array([-span[1], span[0], 0]))


def _facing(direction: Floats, towards: Floats) -> Floats:
    return direction if direction @ towards > 0 else -direction


def _mirrored(span: Floats, normal: Floats) -> Floats:
    return span - 2 * (span @ normal) * normal
