"""Convex polyhedra with few right angles: lifted so that their edges are equal, and closed by their symmetry."""

from __future__ import annotations

import numpy as np
import shapely
from scipy.spatial import ConvexHull, QhullError

from sketchapp.constraints.linear import Equations, least_squares
from sketchapp.faces.noise import line_vectors
from sketchapp.geometry.arrays import Floats, norms
from sketchapp.geometry.facets import merged
from sketchapp.solver.initialisation.depth import LEAST_NOISE, differences, flatness
from sketchapp.solver.initialisation.symmetric_start import natural_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.sight.arrangement import OUTSIDE, Arrangement
from sketchapp.solver.sight.closing import Closure
from sketchapp.solver.sight.junctions import CONVEX, LEFT, RIGHT
from sketchapp.solver.sight.plane_filter import ASLANT
from sketchapp.solver.sight.relief import Relief
from sketchapp.solver.sight.surface import VisibleSurface

FULLEST = 0.96  # of its convex hull: a region that fills less is not convex
STEPS = 8
FEWEST_RHOMBIC = 13  # edges; fewer can be made equal by chance, unless the faces are regular too


def convex_surface(arrangement: Arrangement) -> VisibleSurface | None:
    """The surface with every inner line convex, or None unless the regions and their outline are convex."""
    sides, origins = arrangement.sides, arrangement.ends.ravel()
    if len(arrangement.regions) < 3 or any(len(region) > 1 for region in arrangement.regions):
        return None
    if [len(cycle) for (cycle,) in arrangement.regions] == [4, 4, 4]:  # a cube is read as any box is
        return None
    outlines = np.array([shapely.Polygon(arrangement.page[origins[cycle]]) for (cycle,) in arrangement.regions])
    hull = shapely.convex_hull(shapely.multipoints(arrangement.page[origins])).area
    if shapely.area(outlines).sum() < FULLEST * max(hull, shapely.area(shapely.convex_hull(outlines)).sum()):
        return None
    labels = np.where(sides == OUTSIDE, RIGHT, np.where(sides[:, ::-1] == OUTSIDE, LEFT, CONVEX)).ravel()
    return VisibleSurface.of(arrangement, labels, np.full(len(sides), ASLANT))


def regular_nearness(page: Floats) -> tuple[Floats, float]:
    """The nearness of the corners of the regular polygon that looks most like (k, 2) points, or of its Necker reversal;
    and how far off that polygon is on the page. Its circle is true along one diameter, and climbs across that."""
    harmonics = np.fft.fft(page @ [1, 1j]) / len(page)
    forwards, backwards = harmonics[1], harmonics[-1]
    phases = 2 * np.pi * np.arange(len(page)) / len(page) + (np.angle(forwards) - np.angle(backwards)) / 2
    return 2 * np.sqrt(abs(forwards * backwards)) * np.sin(phases), float(np.abs(harmonics[2:-1]).max(initial=0))


def _regular_faces(page: Floats, body: Body) -> Floats:
    """Nearness, with each face tilted as a regular one would be. Of its two tilts, it takes that which agrees with its
    neighbours along their common edges, starting from the one that falls away from the middle of the drawing."""
    nearness = np.concatenate([regular_nearness(page[loop])[0] for loop in body.loops])
    climbs, faces = nearness[body.following] - nearness, body.facets(np.column_stack([page, page[:, 0]])).owners
    radii = ((page - (page.min(axis=0) + page.max(axis=0)) / 2) ** 2).sum(axis=1)
    leaning = -np.bincount(faces, nearness * radii[body.origins])
    lines = np.unique(np.sort(body.sides), axis=0, return_inverse=True)[1]
    along = np.zeros((len(body.loops), lines.max() + 1))
    along[faces, lines] = climbs * np.sign(body.sides[:, 1] - body.sides[:, 0])
    agreement = along @ along.T
    np.fill_diagonal(agreement, 0)
    signs = np.tanh(leaning / (np.abs(leaning).mean() + 1e-12))
    for _ in range(3):
        for face in np.argsort(np.abs(leaning))[::-1]:
            signs[face] = np.sign(agreement[face] @ signs + 0.2 * leaning[face])
    return least_squares(
        [differences(body.sides, np.ones(len(climbs)), climbs * signs[faces])], np.full(len(page), 1e-3)
    )


def equilateral(sketch: NormalisedDrawing, surface: VisibleSurface) -> Shape | None:
    """A convex shape with equal edges, if there is one: with regular faces or, failing that, nearest to a dome."""
    body, page = surface.body, sketch.page
    if not body.faces or min(map(len, body.loops)) < 3:
        return None
    radii = norms(page - (page.min(axis=0) + page.max(axis=0)) / 2)
    for start, regular in ((_regular_faces(page, body), True), (np.sqrt(1.1 * radii.max() ** 2 - radii**2), False)):
        nearness = _equalised(sketch, body, start, regular)
        if nearness is not None and _is_convex(seen := np.column_stack([page, nearness - nearness.mean()]), body):
            axes = natural_axes(
                seen - seen.mean(axis=0), body.edges, body.facets(seen).normals, np.empty((0, len(page)), np.int64)
            )
            state = camera_model.state_from(seen, camera_model.facing(axes))
            return Shape(body, camera_model.ORTHOGRAPHIC, state, max(sketch.noise, LEAST_NOISE))
        if len(body.edges) < FEWEST_RHOMBIC:
            break
    return None


def _equalised(sketch: NormalisedDrawing, body: Body, nearness: Floats, regular: bool) -> Floats | None:
    """Nearness, moved by robust Gauss-Newton towards flat faces and equal edges; None unless the edges do come out
    equal."""
    count, spans, error = len(nearness), sketch.drawn_lengths(body.edges), max(sketch.noise, LEAST_NOISE)
    loops = [loop for loop in body.loops if len(loop) > 3 and regular]
    pairs = np.array([*body.edges.tolist(), *((loop[k - 2], loop[k]) for loop in loops for k in range(len(loop)))])
    ratios = np.r_[np.ones(len(spans)), [2 * np.cos(np.pi / len(loop)) for loop in loops for _ in loop]]
    squares, columns = (
        (line_vectors(sketch.page, pairs) ** 2).sum(axis=1),
        np.column_stack([pairs, np.full(len(pairs), count)]),
    )
    unknowns, flat = np.append(nearness, 1.02 * np.percentile(spans, 90)), flatness(sketch, body)
    for step in range(STEPS):
        climbs = line_vectors(unknowns, pairs)
        lengths = np.sqrt(squares + climbs**2)
        misses = lengths - ratios * unknowns[-1]
        trust = 1 / np.sqrt(1 + (misses / (3 * error + 0.1 / 2**step)) ** 2)
        weights = np.where(ratios == 1, trust, trust**3 / 2) / (1.5 * error)
        equal = Equations(columns, np.column_stack([-climbs / lengths, climbs / lengths, -ratios]), misses)
        flatter = Equations(flat.columns, flat.slopes, flat.after(unknowns))
        unknowns += least_squares([equal.weighted(weights), flatter.weighted(0.3)], np.full(count + 1, 20.0))
    return unknowns[:-1] if np.percentile(np.abs(misses[: len(spans)]), 85) < 3 * error + 0.01 * unknowns[-1] else None


def _is_convex(seen: Floats, body: Body) -> bool:
    """Whether hardly any corner stands in front of a face's plane. Faces that are nearly edge on are not trusted."""
    planes = body.facets(seen).planes
    planes = planes[planes[:, 2] > 0.25]
    return bool(np.mean((seen @ planes[:, :3].T - planes[:, 3]).max(axis=1, initial=0) > 0.02) < 0.1)


def hulls(relief: Relief) -> list[Closure]:
    """The convex hull of the corners: with their images through the middle of the outline, in mirrors, or alone."""
    corners, surface, tolerance = relief.corners, relief.surface, 3 * relief.margin
    rim = corners[np.unique(surface.edges[surface.edge_of[relief.contours // 2]])]
    mirrors, clouds = relief.mirrors(tolerance), [(corners, 0)]
    for mirror in mirrors:
        clouds.append((_with(clouds[-1][0], mirror.images(clouds[-1][0]), tolerance), len(clouds)))
    centres = [(rim[0] + other) / 2 for other in rim[1:]]
    fits = [np.median(norms((2 * centre - rim)[:, None] - corners).min(axis=1)) for centre in centres]
    if min(fits) < tolerance:
        clouds.append((_with(corners, 2 * centres[int(np.argmin(fits))] - corners, tolerance), 3))
    found = []
    for cloud, symmetries in clouds:
        try:
            hull = ConvexHull(cloud)
        except QhullError:  # the corners lie in one plane
            continue
        triangles = hull.simplices.astype(np.int64)
        inverted = np.vecdot(np.cross(*np.diff(cloud[triangles], axis=1).swapaxes(0, 1)), hull.equations[:, :3]) < 0
        triangles[inverted] = triangles[inverted, ::-1]
        solid = merged(cloud, triangles, 1e-7)
        if solid.closed:
            lengths = norms(line_vectors(solid.vertices, solid.edges))
            found.append(
                Closure(relief, solid.vertices, solid.faces, (), symmetries, bool(np.ptp(lengths) < tolerance))
            )
    return sorted(found, key=lambda closure: closure.cost)


def _with(points: Floats, images: Floats, tolerance: float) -> Floats:
    return np.vstack([points, images[norms(images[:, None] - points).min(axis=1) > tolerance]])
