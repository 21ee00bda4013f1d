"""Reading an outline that is drawn face on, and again a step away, as its prism. It may have any number of arcs."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely

from sketchapp.cad.arc_outline import MOST_SIDES, OutlineSide, is_circular, loops_of, path_through
from sketchapp.cad.arc_profiles import face_on
from sketchapp.cad.drawn_holes import UNSEEN
from sketchapp.cad.swept_body import solid_of
from sketchapp.geometry.arrays import Flags, Floats, diagonal, norms, unit
from sketchapp.geometry.camera import Camera, Projection
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facts import Hints
from sketchapp.geometry.problem import Problem, Status
from sketchapp.geometry.segments import cross
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.sweeps import Sweep, SweptBody
from sketchapp.solver.initialisation.camera_estimation import usual_depth_scale

SAME = 0.002  # of the diagonal: a copy that a tool or a program made is no further off
SAMPLES = np.linspace(0.02, 0.98, 7)  # along a stroke
FACING = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # the body's axes, with its y into the page
NAMES = {0.5: "cabinet oblique", 1.0: "cavalier oblique"}
NOT_CIRCLES = "The outline's ellipses are taken as they are drawn, face on"


def prism_of(drawing: Drawing, hints: Hints) -> Solid | None:
    """Returns the prism, or None unless that explains every line and arc."""
    is_free = hints.camera in ("auto", Projection.OBLIQUE) and not (hints.required or hints.vetoed)
    if not is_free or len(drawing.edges) + len(drawing.arcs) > 4 * MOST_SIDES or all(a.closed for a in drawing.arcs):
        return None
    slack = SAME * diagonal(drawing.extent)
    for step in _steps(drawing, slack):
        near = _near_end(drawing, step, slack)
        if near and (loops := sorted(loops_of(near), key=_size, reverse=True)) and not _is_circle(loops[0]):
            try:
                solid = solid_of(_body(loops, step, hints), drawing)
            except ValueError:  # the outline crosses itself
                continue
            if len(solid.drawn) < len(loops):  # one of them is outside the outline
                continue
            doubts = {NOT_CIRCLES: not all(map(is_circular, drawing.arcs))}
            doubts[UNSEEN] = not all(_has_a_far_end(loop, drawing, step, slack) for loop in loops[1:])
            problems = tuple(Problem(message) for message, holds in doubts.items() if holds)
            return replace(
                solid, score=0.0, status=Status.UNDERDETERMINED if problems else Status.EXACT, problems=problems
            )
    return None


def _steps(drawing: Drawing, slack: float) -> list[Floats]:
    """Returns the commonest shifts between arcs of like ellipses, each in both directions, the usual one first."""
    votes, steps = Counter[tuple[float, ...]](), {}
    forms = [(np.transpose(arc.radii) @ arc.radii / arc.size, np.array(arc.centre)) for arc in drawing.arcs]
    for (form, centre), (other_form, other_centre) in combinations(forms, 2):
        step = other_centre - centre
        if norms(step) > 5 * slack > 5 * np.abs(form - other_form).max():
            step = step * np.sign(step @ [1e-3, 1])
            votes[key := tuple((step / slack).round())] += 1
            steps[key] = step
    return [sign * steps[key] for key, _ in votes.most_common(3) for sign in (1, -1)]


def _near_end(drawing: Drawing, step: Floats, slack: float) -> Drawing | None:
    """Returns the strokes that are neither copies of others nor rails from them, if they are all in sight."""
    ends = drawing.vertices[drawing.edges]
    runs = ends[:, 1] - ends[:, 0]
    paths = [*ends, *(arc.path(slack / 4) for arc in drawing.arcs)]
    points = [*(ends[:, :1] + SAMPLES[:, None] * runs[:, None])]
    points += [arc.at(arc.start + arc.sweep * SAMPLES) for arc in drawing.arcs]
    hidden = np.array([*drawing.hidden, *(arc.hidden for arc in drawing.arcs)], bool)
    is_rail = np.zeros(len(paths), bool)
    is_rail[: len(runs)] = (np.abs(cross(runs, unit(step))) < slack) & (norms(runs) < norms(step) + slack)

    def are_on(chosen: Flags, samples: Floats) -> Flags:
        strokes = shapely.MultiLineString([path for path, wanted in zip(paths, chosen, strict=True) if wanted])
        return shapely.dwithin(strokes, shapely.points(samples), slack).all(axis=1)

    is_near = ~(is_rail | are_on(~hidden & ~is_rail, np.array(points) - step))
    if not is_rail.any() or not is_near.any() or (is_near & hidden).any():
        return None
    if not are_on(is_near, np.array(points)[~is_near & ~is_rail] - step).all():
        return None
    along = shapely.MultiLineString([np.array([start, start + step]) for start in ends[is_rail[: len(runs)], 0]])
    outline = shapely.MultiLineString([path + step for path, wanted in zip(paths, is_near, strict=True) if wanted])
    if not shapely.dwithin(outline, shapely.get_parts(along), 2 * slack).all():  # a rail leads to the far end
        return None
    lines, arcs = np.split(is_near, [len(runs)])
    kept = tuple(arc for arc, wanted in zip(drawing.arcs, arcs, strict=True) if wanted)
    return Drawing(drawing.vertices, drawing.edges[lines], drawing.hidden[lines], kept)


def _has_a_far_end(loop: list[OutlineSide], drawing: Drawing, step: Floats, slack: float) -> bool:
    """Returns whether some stroke lies along the copy of a loop."""
    strokes = [*(arc.at(arc.start + arc.sweep * SAMPLES[[0, 3, 6]]) for arc in drawing.arcs)]
    strokes += [np.linspace(start, end, 3) for start, end in drawing.vertices[drawing.edges]]
    copy = shapely.MultiLineString([path_through(run) + step for run in loop])
    return bool(shapely.dwithin(copy, shapely.points(strokes), 2 * slack).all(axis=1).any())


def _body(loops: list[list[OutlineSide]], step: Floats, hints: Hints) -> SweptBody:
    """Returns the first loop's prism, less those of the others."""
    front = np.ptp(np.vstack([run.points for run in loops[0]]), axis=0)
    scale = hints.depth_scale or usual_depth_scale(float(norms(step)), front)
    depth = float(norms(step)) / scale
    sweeps = [face_on(loops[0], np.eye(2), depth)]
    for loop in loops[1:]:
        cut = _bore(loop[0].points, depth) if _is_circle(loop) else face_on(loop, np.eye(2), depth)
        sweeps.append(replace(cut, adds=False))
    x, y = (-step / depth).tolist()
    return SweptBody(tuple(sweeps), FACING, np.zeros(3), Camera(NAMES.get(round(scale, 1), "oblique"), (x, y)))


def _bore(half: Floats, depth: float) -> Sweep:
    """Returns the cylinder of a circle, given the start, the middle and the end of one half."""
    radius, profile = norms(half[2] - half[0]) / 2, np.zeros((4, 5))
    profile[:, :2] = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.array([radius, depth])
    return Sweep(1, True, profile, (half[0] + half[2])[::-1] / 2)


def _is_circle(loop: list[OutlineSide]) -> bool:
    points = np.vstack([run.points for run in loop])
    radii = norms(points - (loop[0].points[0] + loop[0].points[2]) / 2)
    return len(loop) == 2 and bool(np.ptp(radii) < 0.02 * radii.mean())


def _size(loop: list[OutlineSide]) -> float:
    return diagonal(np.vstack([run.points for run in loop]))
