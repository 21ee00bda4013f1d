"""Choosing between the readings of a drawing with arcs: holes in a flat-faced solid, a prism, or a body of sweeps."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from sketchapp.cad.arc_outline import is_circular
from sketchapp.cad.drawn_bosses import posts_in
from sketchapp.cad.drawn_holes import drilled, is_joined_to_arcs, left_over, straight_part
from sketchapp.geometry.arrays import area_vectors, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.solver.report.completion import solve_or_suggest

FEWEST_LINES = 4
SQUARE = 0.999  # a cosine
ALIKE = 0.3  # the most that the quadratic forms of like ellipses differ by, each scaled to a major radius of 1
# By name, since holes in a flat-faced solid need neither OpenCASCADE nor the search for sweeps.
SWEPT, PRISM = "sketchapp.cad.curved_solid:solve_swept", "sketchapp.cad.drawn_prism:prism_of"


def solve_with_arcs(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> Solid:
    """Returns the reading that explains more. An arc that fits nothing never topples what the lines make."""
    lines = straight_part(drawing)
    if len(lines.edges) < FEWEST_LINES or is_joined_to_arcs(drawing, lines.vertices[lines.degrees == 1]):
        return _curved(drawing, hints, checkpoint)

    @cache
    def flat() -> Solid:
        return drilled(solve_or_suggest(lines, _of_lines(hints), checkpoint), drawing, hints.least_error)

    are_lone = len(lines.edges) == len(drawing.edges) and any(arc.closed for arc in drawing.arcs)
    if (are_lone or _stands_aslant(flat, drawing)) and not left_over(flat()):
        return flat()
    swept = _curved(drawing, hints, checkpoint)
    if swept.status is Status.EXACT or not (flat().status.solved or flat().is_thin) or _is_half_read(flat(), drawing):
        return swept
    if not swept.status.solved:
        return flat()
    marked = {arc for problem in swept.problems for arc in problem.arcs}
    # If both explain everything, the lines alone win only when they leave nothing to guess.
    is_worse = len(marked) >= len(left_over(flat())) and bool(marked or flat().status is Status.EXACT)
    is_worse |= any(problem.edges for problem in swept.problems)
    return flat() if is_worse and flat().closed else swept


def _curved(drawing: Drawing, hints: Hints, checkpoint: Checkpoint) -> Solid:
    """Returns an outline's prism if that is what is drawn, unless the search finds a better body."""
    prism = pkgutil.resolve_name(PRISM)(drawing, hints)
    if prism and not _may_be_tilted(drawing):
        return prism
    swept = pkgutil.resolve_name(SWEPT)(drawing, hints, checkpoint)
    is_sound = swept.status.solved and not any(problem.arcs or problem.edges for problem in swept.problems)
    return swept if is_sound or not prism else prism


def _may_be_tilted(drawing: Drawing) -> bool:
    """Returns whether its ellipses all have about one shape, other than a circle's, as circles in one plane would."""
    shapes = np.array([np.transpose(arc.radii) @ arc.radii / arc.size**2 for arc in drawing.arcs])
    return not all(map(is_circular, drawing.arcs)) and bool(np.ptp(shapes, axis=0).max() < ALIKE)


def _stands_aslant(flat: Callable[[], Solid], drawing: Drawing) -> bool:
    """Returns whether the lines make a solid with a boss on a sloping face. As sweeps, it would stand on that slope."""
    if not posts_in(drawing):
        return False
    solid = flat()
    faces = [solid.faces[solid.face_at(step.mouth)] for step in solid.drawn if step.noun == "boss"]
    if not faces or solid.axes is None:
        return bool(faces)
    return bool(np.abs(unit(area_vectors(solid.vertices, faces)) @ solid.axes.T).max(axis=1).min() < SQUARE)


def _is_half_read(flat: Solid, drawing: Drawing) -> bool:
    """Returns whether the lines make no solid, and are only part of a figure that the arcs complete."""
    return not flat.closed and is_joined_to_arcs(drawing, drawing.vertices[np.unique(drawing.edges)])


def _of_lines(hints: Hints) -> Hints:
    required, vetoed = (tuple(fact for fact in facts if not fact.arcs) for facts in (hints.required, hints.vetoed))
    return replace(hints, required=required, vetoed=vetoed)
