"""The parallel projections in which a drawing's lines follow three axes, and its ellipses are circles across them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np
from scipy.spatial.transform import Rotation

from sketchapp.curved.tracing import Tracing, circles_through, lines_through
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import Floats, norms, unit
from sketchapp.geometry.camera import Projection

EDGE_ON = 0.06  # no axis is nearer to the page than this sine
MOST_DIRECTIONS, MOST_ELLIPSES = 6, 4
UPRIGHT, OBLIQUE = 0.08, 0.08  # the share of its score that a view gains or loses for being so
BALL = 0.5  # slacks: added to the misfit of a ball's outline, which would suit any view
SHALLOW, COMPASSES = 2.0, 1.3  # an arc's sweep, and the ratio of its axes
ISOMETRIC = np.sqrt(2 / 3)  # the length on the page of a unit along an axis
UP, ASLANT = np.array([0.0, 1.0]), np.array([np.sqrt(3), 1.0]) / 2
ACROSS = np.array([[1, 2], [2, 0], [0, 1]])


@dataclass(frozen=True, eq=False)
class ParallelView:
    """Takes the body's frame to the page: `matrix @ point + shift`."""

    matrix: Floats  # (2, 3)
    shift: Floats  # (2,)
    side: float = 1.0  # which way along the line of sight the eye is, as the sign of the frame's handedness

    @cached_property
    def eye(self) -> Floats:
        """The unit vector towards the viewer."""
        return self.side * unit(np.cross(*self.matrix))

    @property
    def is_oblique(self) -> bool:
        return not np.allclose(self.matrix @ self.matrix.T, np.eye(2), atol=1e-6)

    def plane(self, axis: int) -> Floats:
        """(2, 2): takes coordinates across an axis to the page."""
        return self.matrix[:, ACROSS[axis]]

    def moved(self, turn: Floats, step: Floats) -> ParallelView:
        """With the body turned by a rotation vector, and then shifted on the page."""
        return replace(self, matrix=self.matrix @ Rotation.from_rotvec(turn).as_matrix(), shift=self.shift + step)


def likely_views(tracing: Tracing, count: int, camera: str = "auto") -> list[ParallelView]:
    """Up to `count` distinct views, best first. The third axis of each is the one that points most nearly up."""
    directions, rims = _directions(tracing), _rims(tracing)
    oblique = (
        []
        if camera == Projection.ORTHOGRAPHIC
        else list(_oblique(directions or [ASLANT] * (camera == Projection.OBLIQUE), tracing))
    )
    matrices = np.array(oblique if camera == Projection.OBLIQUE else [*_orthographic(directions, rims), *oblique])
    matrices = matrices[np.abs(unit(np.cross(matrices[:, 0], matrices[:, 1]))).min(axis=1) > EDGE_ON]
    scores, found = _agreement(matrices, tracing), list[Floats]()
    while len(found) < count + tracing.is_rough and np.isfinite(scores).any():
        found.append(best := _polished(matrices[scores.argmax()], tracing))
        alike = np.minimum(_unlikeness(matrices, best), _unlikeness(matrices, matrices[scores.argmax()]))
        scores[alike < 0.01 + 20 * tracing.noise] = -np.inf
    ranked = [found[k] for k in np.argsort(-_agreement(np.array(found), tracing), kind="stable")[:count]]
    upright = (matrix[:, np.argsort(np.abs(unit(matrix.T)[:, 1]))] for matrix in ranked)
    return [ParallelView(matrix * np.where(matrix[1] < 0, -1, 1), np.zeros(2)) for matrix in upright]


def _unlikeness(matrices: Floats, other: Floats) -> Floats:
    ours, theirs = matrices.transpose(0, 2, 1)[:, :, None], other.T
    return np.minimum(norms(ours - theirs), norms(ours + theirs)).min(axis=2).max(axis=1)


def _directions(tracing: Tracing) -> list[Floats]:
    """The commonest directions of the lines, by length."""
    runs = tracing.lines[:, 1] - tracing.lines[:, 0]
    doubled, lengths = unit(runs) @ [1, 1j], norms(runs)
    doubled, found = doubled**2, list[Floats]()
    alike = np.abs(doubled[:, None] - doubled) < 0.01 + 25 * tracing.noise
    while lengths.any() and len(found) < MOST_DIRECTIONS:
        members = alike[(alike @ lengths * (lengths > 0)).argmax()]
        mean = np.sqrt((lengths**2 * doubled)[members].sum())
        found.append(unit(np.array([mean.real, mean.imag])))
        lengths = lengths * ~members
    return found


def _rims(tracing: Tracing) -> list[Floats]:
    """For each of the fullest ellipses, the unit normal of its circle, on the page."""
    found: list[Floats] = []
    for arc in sorted(tracing.arcs, key=lambda arc: -(arc.sweep**2) * np.linalg.norm(arc.radii)):
        _, (major, minor), (_, way) = np.linalg.svd(_rim_of(arc, tracing))
        normal = way * np.sqrt(1 - (minor / major) ** 2)
        if EDGE_ON < minor / major < 0.995 and all(
            min(norms(normal - old), norms(normal + old)) > 0.01 for old in found
        ):
            found.append(normal)
    return found[:MOST_ELLIPSES]


def _rim_of(arc: Arc, tracing: Tracing) -> Floats:
    """Its radii. A rim is often drawn with compasses, as two shallow arcs, each of which stands for half an ellipse."""
    if tracing.is_rough and arc.sweep < SHALLOW and np.linalg.cond(arc.radii) < COMPASSES:
        middle = arc.ends.mean(axis=0)
        return np.array([arc.ends[0], arc.at(np.array([arc.start + arc.sweep / 2]))[0]]) - middle
    return np.array(arc.radii)


def _orthographic(directions: list[Floats], rims: list[Floats]) -> Iterator[Floats]:
    """The columns m of such a matrix have Σ m mᵀ = I, which three directions fix, or one column and one direction."""
    for three in map(np.array, combinations([*directions, UP], 3)):
        terms = np.array([three[:, 0] ** 2, three[:, 1] ** 2, three.prod(axis=1)])
        if abs(np.linalg.det(terms)) > 1e-3 and ((squares := np.linalg.solve(terms, [1, 1, 0])) > 0).all():
            yield three.T * np.sqrt(squares)
    along = [way * norms(rim) for rim, way in product(rims, [*directions, UP]) if abs(unit(rim) @ way) > 0.97]
    for first, way in product([*along, *rims, ISOMETRIC * [*directions, UP][0]], [*directions[:4], UP, ASLANT]):
        rest = np.eye(2) - np.outer(first, first)
        second = way / np.sqrt(way @ np.linalg.solve(rest, way))
        squares, ways = np.linalg.eigh(rest - np.outer(second, second))
        yield np.column_stack([first, second, ways[:, 1] * np.sqrt(squares[1])])


def _oblique(directions: list[Floats], tracing: Tracing) -> Iterator[Floats]:
    """The front is true to shape. Depth is halved, unless a circle that recedes says otherwise."""
    for way in directions:
        yield np.column_stack([np.eye(2), way / 2])
        for arc, front in product(tracing.arcs[:MOST_ELLIPSES], np.eye(2)):
            if abs(np.linalg.det(plane := np.array([front, way]))) > 0.1:
                across, deep = norms((arc.radii @ np.linalg.inv(plane)).T)
                yield np.column_stack([np.eye(2), way * np.clip(deep / across, 0.25, 1)])


def _agreement(matrices: Floats, tracing: Tracing) -> Floats:
    """For each of (c, 2, 3) matrices, about how much ink it explains. Ties go to upright orthographic views."""
    axes = unit(matrices.transpose(0, 2, 1))
    lines, arcs = tracing.line_points, tracing.arc_points
    misfits = lines_through(lines, axes[:, :, None]).misfit.min(axis=1)
    score = tracing.credit(misfits, lines)
    if len(arcs):
        inverses = np.linalg.inv(matrices[:, :, ACROSS].transpose(0, 2, 1, 3)).astype(float)
        misfits = circles_through(arcs, inverses[:, :, None]).misfit.min(axis=1)
        # An ellipse says two things of the view, and a line one.
        score += 2 * tracing.credit(
            np.minimum(misfits, circles_through(arcs, np.eye(2)).misfit + BALL * tracing.slack(arcs)), arcs
        )
    oblique = np.abs(matrices @ matrices.transpose(0, 2, 1) - np.eye(2)).max(axis=(1, 2)) > 1e-6
    upright = np.abs(axes[:, :, 1]).max(axis=1) ** 40
    return (score + 1e-9) * (1 + (UPRIGHT if tracing.is_rough else 0.01) * upright - OBLIQUE * oblique)


def _polished(matrix: Floats, tracing: Tracing) -> Floats:
    """By a pattern search over small turns, since a hand's directions and ellipses disagree."""
    if ParallelView(matrix, np.zeros(2)).is_oblique or not tracing.is_rough:
        return matrix
    turns = np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    for size in (0.04, 0.04, 0.02, 0.02, 0.01, 0.01, 0.005):
        tried = matrix @ Rotation.from_rotvec(size * turns).as_matrix()
        tried = tried[np.abs(np.cross(tried[:, 0], tried[:, 1])).min(axis=1) > EDGE_ON]
        matrix = tried[_agreement(tried, tracing).argmax()]
    return matrix
