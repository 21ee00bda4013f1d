"""Folds so slight that the fit would iron them flat. A line that was drawn as a fold stays one."""

from dataclasses import replace

import numpy as np

from sketchapp.faces.noise import ROUGH
from sketchapp.geometry.arrays import Flags, norms
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.solver.sight.junctions import CONCAVE, CONVEX, FLAT, LEFT, RIGHT
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.surface import DRAWN_STRAIGHT, VisibleSurface

NEARLY_STRAIGHT = 0.7  # radians


def flattened(relief: Relief) -> Flags:
    """The edges that were labelled as folds, but have one plane on both sides."""
    surface = relief.surface
    normals = np.zeros((len(surface.face_of), 3))
    normals[surface.broad] = surface.body.facets(relief.shape.state).normals
    left, right = normals[surface.face_of[surface.arrangement.sides[surface.segments].T]]
    return (surface.labels[2 * surface.segments] <= CONCAVE) & (np.abs(np.vecdot(left, right)) > 1 - 1e-12)


def slight_folds(relief: Relief) -> tuple[VisibleSurface, Flags]:
    """The surface with each line that lies flat relabelled, as a seam or as a slight fold; and those folds.

    Only a steady hand draws such a fold, and bends the face's outline at it. A marking ends on a line that runs
    straight on. Where blocks meet, the seam goes on round them, or into a nook.
    """
    flat = flattened(relief)
    surface = _relabelled(relief.surface, flat, FLAT)
    seams, count = ~surface.creases, len(surface.corners)
    if not seams.any() or relief.shape.noise > ROUGH or surface.arrangement.sketch.hints.least_error:
        return surface, np.zeros_like(seams)
    onward = seams | (surface.labels[2 * surface.segments] == CONCAVE)
    lone = np.bincount(surface.edges[onward].ravel(), minlength=count) == 1
    lone &= np.bincount(surface.edges.ravel(), minlength=count) > 2
    bent = ((surface.kinks > DRAWN_STRAIGHT) & (surface.kinks < NEARLY_STRAIGHT))[surface.edges].any(axis=1)
    folds = (flat | (seams & lone[surface.edges].all(axis=1))) & bent
    return _relabelled(surface, folds, CONVEX), folds


def _relabelled(surface: VisibleSurface, edges: Flags, label: int) -> VisibleSurface:
    darts = np.append(edges, False)[surface.edge_of].repeat(2) & (surface.labels != LEFT) & (surface.labels != RIGHT)
    return replace(surface, labels=np.where(darts, label, surface.labels)) if darts.any() else surface


def coplanarities(relief: Relief, folds: Flags) -> tuple[Fact, ...]:
    """For each fold, the fact that would make it flat, stated of its ends and the furthest corner on either side."""
    surface, corners, found = relief.surface, relief.corners, []
    for (a, b), segment in zip(surface.edges[folds].tolist(), surface.segments[folds].tolist(), strict=True):
        parts = []
        for face in surface.face_of[surface.arrangement.sides[segment]].tolist():
            if face in surface.broad:
                own = np.concatenate(surface.faces[face])
                furthest = norms(np.cross(corners[own] - corners[a], corners[b] - corners[a])).argmax()
                parts.append((a, b, int(own[furthest])))
        if len(set(parts)) == 2:
            found.append(Fact(Kind.COPLANAR, tuple(parts)))
    return tuple(found)
