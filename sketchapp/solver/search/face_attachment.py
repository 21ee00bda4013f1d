"""The shape that a piece takes when one of its faces is laid in a given plane.

That fixes all but how far the piece stands out of the plane, which an axis or the plane's own normal then suggests.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints, norms
from sketchapp.geometry.triples import inner, span
from sketchapp.kernels import kernel
from sketchapp.solver import priors
from sketchapp.solver.initialisation.depth import LEAST_NOISE, affine_depth, match_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing


@dataclass(frozen=True)
class Attachments:
    depths: Floats  # (j, n) the nearness of the piece's vertices
    costs: Floats  # (j,) rough nats, against the piece at its most regular


class FaceAttachment:
    """Seats one piece, seen by one camera."""

    def __init__(self, sketch: NormalisedDrawing, piece: Body, settings: Floats, along_axes: Floats) -> None:
        self.sketch, self.piece, self.settings = sketch, piece, settings
        self.page = np.column_stack([sketch.page[piece.vertices], np.ones(len(piece.vertices))])
        self.edges, self.corners = (np.searchsorted(piece.vertices, part) for part in (piece.edges, piece.corners))
        self.unseated = along_axes[piece.vertices]
        self.noise = max(sketch.noise, LEAST_NOISE)

    def on(self, faces: Ints, planes: Floats) -> Attachments:
        """The piece with each of `faces` in the matching one of (j, 3) planes, where nearness = plane · (x, y, 1)."""
        base, heights = planes @ self.page.T, self._heights[faces]
        matches = match_axes(self.sketch, self.piece.edges, self.settings)
        rises, tilts = (values[:, self.edges[:, 1]] - values[:, self.edges[:, 0]] for values in (heights, base))
        weights = (np.abs(matches.offsets) < 3) / matches.errors**2 * (np.abs(rises) > 0.1)[:, :, None]
        wanted = (weights * rises[:, :, None] * (matches.climbs - tilts[:, :, None])).sum(axis=1)
        by_axes = wanted / ((weights * rises[:, :, None] ** 2).sum(axis=1) + 1e-9)
        by_normal, squareness = self._along_normals(faces, base, heights)
        scales = np.column_stack([by_axes, by_normal])
        depths = base[:, None] + scales[:, :, None] * heights[:, None]
        credits = self._regularity(depths) - 1e3 * (np.abs(scales) < 2e-3)
        credits += squareness[:, None] * (np.abs(scales / (by_normal[:, None] + 1e-12) - 1) < 0.1) * len(self.edges) / 8
        best, seats = credits.argmax(axis=1), np.arange(len(faces))
        most = max(credits.max(), self.unseated_credit, 1.0)
        return Attachments(depths[seats, best], priors.IRREGULARITY * (1 - credits[seats, best] / most))

    @cached_property
    def unseated_credit(self) -> float:
        return float(self._regularity(self.unseated))

    @cached_property
    def _heights(self) -> Floats:
        """(f, n): each vertex's height over each face, up to a scale."""
        relief = self.unseated - self.page @ np.linalg.lstsq(self.page, self.unseated)[0]
        width = np.linalg.svdvals(self.page[:, :2] - self.page[:, :2].mean(axis=0))[1]
        if norms(relief) < 0.1 * width:
            relief = affine_depth(self.sketch, self.piece)
        members = self._members
        gram = np.einsum("fn,ni,nj->fij", members, self.page, self.page) + 1e-12 * np.eye(3)
        fitted = np.linalg.solve(gram, ((members * relief) @ self.page)[:, :, None])[:, :, 0]
        heights = (relief - fitted @ self.page.T) * (1 - members)
        return heights / (np.abs(heights).max(axis=1, keepdims=True) + 1e-12)

    @cached_property
    def _members(self) -> Floats:
        members = np.zeros((len(self.piece.faces), len(self.page)))
        members[np.repeat(np.arange(len(members)), np.diff(self.piece.starts)), self.corners[:, 0]] = 1
        return members

    def _along_normals(self, faces: Ints, base: Floats, heights: Floats) -> tuple[Floats, Floats]:
        """The scale that puts the far end's middle straight over the face's, and how well the page agrees (0 to 1)."""
        near, far = (
            mask / np.maximum(mask.sum(axis=1, keepdims=True), 1)
            for mask in (self._members[faces], np.abs(heights) > 0.7)
        )
        flat = self._lifted(base)
        flat = flat - flat.mean(axis=1, keepdims=True)
        normals = np.linalg.eigh(flat.transpose(0, 2, 1) @ flat)[1][:, :, 0]
        x, y = (near @ self.page[:, :2]).T
        axes = camera_model.axis_directions(self.settings, x, y, np.vecdot(near, base))
        ways = np.einsum("ja,akj->jk", normals, axes)
        offsets = (far - near) @ self.page[:, :2]
        runs = (offsets * ways[:, :2]).sum(axis=1) / ((ways[:, :2] ** 2).sum(axis=1) + 1e-3)
        misses = np.hypot(*(offsets - runs[:, None] * ways[:, :2]).T) / (1.5 * self.noise + 0.02 * np.abs(runs))
        scales = (runs * ways[:, 2] - ((far - near) * base).sum(axis=1)) / ((far * heights).sum(axis=1) + 1e-9)
        return np.clip(scales, -5, 5), np.exp(-(misses**2) / 2)

    def _lifted(self, depths: Floats) -> Floats:
        """(..., n) nearness as (..., n, 3) points in the solid's frame."""
        seen = np.empty((*depths.shape, 3))
        seen[..., :2], seen[..., 2] = self.page[:, :2], depths
        return (
            camera_model.camera_from(self.settings).lift(seen.reshape(-1, 3)) @ camera_model.rotation(self.settings)
        ).reshape(seen.shape)

    def _regularity(self, depths: Floats) -> Floats:
        """A quick count of regularities, which only chooses what is worth weighing properly."""
        points, credits = self._lifted(depths), np.zeros(depths.shape[:-1])
        _count_regularities(points.reshape(-1, *points.shape[-2:]), self.corners, *self._as_drawn, credits.reshape(-1))
        return credits

    @cached_property
    def _as_drawn(self) -> tuple[Floats, Floats, Ints]:
        """Each side's length, the variance of its direction in space, and the next side."""
        sides = self.piece.sides
        give = (2 * self.sketch.slack(sides, self.noise) + 0.03) ** 2
        return self.sketch.drawn_lengths(sides), give, self.piece.following


@kernel
def _count_regularities(
    shapes: Floats, corners: Ints, drawn: Floats, give: Floats, following: Ints, credits: Floats
) -> None:
    """Credit each (n, 3) shape for edges on or across an axis, right angles and equal neighbours, less if deep."""
    for shape in range(len(shapes)):
        points, stretch = shapes[shape], 0.0
        for side in range(len(corners)):
            u = span(points, corners[side, 0], corners[side, 1])
            v = span(points, corners[side, 2], corners[side, 3])
            own, next_ = inner(u, u) + 1e-18, inner(v, v) + 1e-18  # squared lengths
            if corners[side, 0] < corners[side, 1]:
                x, y, z = u[0] ** 2 / own, u[1] ** 2 / own, u[2] ** 2 / own
                credits[shape] += np.exp((max(x, y, z) - 1) / give[side] / 2) + 0.4 * np.exp(-min(x, y, z) / give[side])
            both = give[side] + give[following[side]]
            credits[shape] += 0.5 * np.exp(-(inner(u, v) ** 2) / own / next_ / both)
            credits[shape] += 0.25 * np.exp(-(np.log(own / next_) ** 2) / 4 / both)
            stretch += np.log(np.sqrt(own) / drawn[side]) / len(corners)
        credits[shape] *= min(max(1.5 - stretch, 0.1), 1.0)
