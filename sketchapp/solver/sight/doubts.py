"""What keeps a solid that was read from the lines in sight from being exact."""

from collections.abc import Iterable, Iterator

import numpy as np

from sketchapp.faces.noise import PRECISE
from sketchapp.geometry.arrays import Flags, norms
from sketchapp.solver.sight.gaps import WIDE_GAP
from sketchapp.solver.sight.lifting import Front
from sketchapp.solver.sight.naming import Line, NamedSolid
from sketchapp.solver.sight.plausibility import near_misses, plainness

FAITHFUL = 0.01  # of the diagonal: a solid that misdraws more does not explain the drawing
WILD = 0.07  # a noise at which nearly anything fits


def guessed_faces(named: NamedSolid, rivals: Iterable[NamedSolid]) -> Flags:
    """The faces that the drawing gives no sign of, and those that a rival back does not have."""
    return np.any([_unsupported(named), *(_differing(named, rival) for rival in rivals)], axis=0)


def doubts(named: NamedSolid, front: Front, rivals: Iterable[Front]) -> Iterator[tuple[str, list[Line]]]:
    """Each doubt in words, with the lines that it is about."""
    closure, surface, shape = named.closure, front.relief.surface, front.relief.shape
    arrangement = surface.arrangement
    if closure.misdrawn > FAITHFUL:
        lacking = surface.segments[surface.creases][closure.unexplained[1] > 0]
        yield "The solid does not show quite these lines", arrangement.lines[lacking].tolist()
    if (front.lift and front.lift.unsettled > 0.5) or shape.loose or any(_differ(rival, front) for rival in rivals):
        yield "The drawing does not settle every depth; a likely one is shown", []
    elif shape.noise > PRECISE and (front.steadier or (closure.symmetries < 2 and near_misses(front.relief))):
        yield "Some corners are nearly square, and the drawing does not say which are quite so", []
    if shape.noise > WILD:
        yield "The lines are far from the solid's, so it may not be what was meant", []
    added, short = surface.added, arrangement.lengths < WIDE_GAP
    if len(gaps := arrangement.lines[added & short]):
        yield "A short line was added where the drawing has a gap", gaps.tolist()
    if len(gaps := arrangement.lines[added & ~short]):
        yield "A line seems to be missing; draw the suggested one if this is the solid that you mean", gaps.tolist()
    if front.slight_folds:
        yield (
            "The marked lines may be slight folds, or may lie flat",
            arrangement.lines[list(front.slight_folds)].tolist(),
        )
    if named.stray_dashes:
        yield "The marked lines are no edges of the solid", named.stray_dashes
    if closure.pieces > 1:
        yield f"The drawing does not say how its {closure.pieces} solids are placed", []
    enclosing = set(map(frozenset, arrangement.lines.tolist()))
    if loose := [line for line in named.markings if frozenset(line) not in enclosing]:
        yield "The marked lines enclose nothing, so they lie on a face", loose


def _unsupported(named: NamedSolid) -> Flags:
    """The faces that no line touches, but for plain ones that mirror a face which some line does touch."""
    facets, undrawn = named.closure.facets, named.undrawn_faces.copy()
    if named.closure.equilateral is not None:
        unseen = np.vecdot(named.closure.relief.towards_the_eye(facets.centres), facets.normals) < 0
        return unseen & (not named.closure.equilateral)
    plain = np.array([len(face) == 1 for face in named.closure.faces])
    for mirror in named.closure.mirrors * 2:
        gaps = norms(mirror.images(facets.centres)[:, None] - facets.centres[~undrawn])
        undrawn &= ~(plain & (gaps.min(axis=1, initial=1) < named.closure.relief.margin))
    facing = np.vecdot(named.closure.relief.towards_the_eye(facets.centres), facets.normals)
    # A back that leans every way, and that no mirror asks for, is only the least that would close the solid.
    skew = (facing < 0) & (np.abs(facets.normals).min(axis=1) > 1e-6) & (not named.closure.symmetries)
    return undrawn | skew | (np.abs(facing) < 1e-6)


def _differing(named: NamedSolid, other: NamedSolid) -> Flags:
    """The faces that the other solid does not have."""
    ours, theirs = (
        np.column_stack([each.closure.facets.planes, each.closure.facets.centres]) for each in (named, other)
    )
    return np.abs(ours[:, None] - theirs).max(axis=2).min(axis=1) > 2 * named.closure.relief.margin


def _differ(first: Front, second: Front) -> bool:
    """Whether the first is plainer than the second or a different surface, and not the same under another camera."""
    if plainness(first.relief) > plainness(second.relief):
        return True
    corners = []
    for relief in (first.relief, second.relief):
        real = np.flatnonzero(~relief.surface.stems)
        corners.append(relief.corners[real[np.argsort(relief.surface.junctions[real], kind="stable")]])
    if len(corners[0]) != len(corners[1]):
        return True
    ours, theirs = (norms(each[:, None] - each) for each in corners)
    return bool(np.abs(ours - theirs).max(initial=0) > 0.03 + 6 * first.relief.shape.noise)
