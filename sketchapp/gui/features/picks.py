"""What the pointer is on, in either pane."""

import numpy as np
import shapely

from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.references import NEAR
from sketchapp.geometry.arrays import Floats, Ints, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.features import Cut, Hole
from sketchapp.geometry.naming import Between
from sketchapp.geometry.segments import around, closest_points, distances_to
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import Pick
from sketchapp.gui.picking import LINE_REACH, VERTEX_REACH, front_triangle

BEHIND_REACH = 3.0  # pixels, for an edge that shows only as dashes
SLACK = 0.003  # of the part's depth: a point this little behind a face still counts as seen
MOST_TRIED = 12  # of the pieces of edges within reach


def face_at(pane: PartPane, pixel: Floats, *, snap: bool = False) -> Pick | None:
    """Returns the face under a pixel. With `snap`, a click near the middle of a flat face is on it."""
    part = pane.part
    cover = front_triangle(*pane.mesh, part.mesh.triangles, pixel)
    if cover is None or (face := part.finished.names[part.mesh.patches[cover[0]]]) is None:
        return None
    corners = part.mesh.corners[cover[0]]
    normal, across = unit(part.mesh.area_vectors[cover[0]]), unit(corners[1] - corners[0])
    plane = FaceFrame(corners.mean(axis=0), np.array([across, np.cross(normal, across), normal]))
    point = plane.at(pane.on_plane(plane, pixel))
    if (frame := part.frame_of(face)) is None:
        return Pick(point, face=face, lines=part.rim(face)[0])
    if snap and np.linalg.norm(pane.pixels(frame.origin) - pixel) < VERTEX_REACH:
        point = frame.origin
    for site in reversed([*part.drawn_outlines, *part.markings]):
        ring = site.frame.at(site.ring)
        near = shapely.dwithin(shapely.Polygon(pane.pixels(ring)), shapely.Point(pixel), LINE_REACH)
        if near and abs(site.frame.local(point)[2]) < 100 * NEAR:
            return Pick(point, face=face, marking=site, lines=around(ring))
    return Pick(point, face=face, lines=part.rim(face)[0])


def mouth_at(pane: PartPane, pixel: Floats) -> Pick | None:
    """A hole or a cut, by its opening, which is much easier to point at than its thin walls."""
    cover = front_triangle(*pane.mesh, pane.part.mesh.triangles, pixel)
    for site in reversed([site for sites in pane.part.finished.sites.values() for site in sites]):
        if isinstance(site.feature, Hole | Cut) and site.feature.outline:
            ring = site.frame.at(site.ring)
            if shapely.contains_xy(shapely.Polygon(pane.pixels(ring)), *pixel):
                nearness = pane.project(site.frame.at(pane.on_plane(site.frame, pixel))[None])[1][0]
                if cover is None or cover[1] < nearness:
                    return Pick(site.frame.origin, marking=site, lines=around(ring))
    return None


def edge_at(pane: PartPane, pixel: Floats, *, behind: bool = False) -> Pick | None:
    """Returns the finished part's edge under a pixel.

    With `behind`, a hidden one will do if the pointer is right on it.
    """
    (lines, patches), names = pane.part.creases, pane.part.finished.names
    index = _nearest_seen(pane, lines, pixel, pane.mesh, pane.part.mesh.triangles, behind)
    if index is None:
        return None
    first, second = (names[patch] for patch in patches[index])
    if first is None or second is None:
        return None
    whole = lines[(patches == patches[index]).all(axis=1)]
    return Pick(whole.mean(axis=(0, 1)), edge=Between(first, second), lines=whole)


def corner_at(pane: PartPane, pixel: Floats) -> Pick | None:
    """Returns the finished part's corner under a pixel, where three or more edges meet."""
    mesh = pane.part.mesh
    corners = np.flatnonzero(np.bincount(mesh.edges.ravel()) > 2)
    index = _nearest_seen(pane, mesh.vertices[corners, None][:, [0, 0]], pixel, pane.mesh, mesh.triangles, False)
    return None if index is None else Pick(mesh.vertices[corners[index]], corner=int(corners[index]))


def rim_at(pane: PartPane, pixel: Floats) -> Pick | None:
    """Returns the round face whose curved edge is at a pixel, since that is where one points at a circle."""
    if (pick := edge_at(pane, pixel, behind=pane.is_page)) and isinstance(pick.edge, Between) and len(pick.lines) > 1:
        for face in (pick.edge.first, pick.edge.second):
            if pane.part.frame_of(face) is None:
                return Pick(pick.lines[0, 0], face=face, lines=pane.part.rim(face)[0])
    return None


def drawn_at(pane: PartPane, pixel: Floats, drawing: Drawing) -> Pick | None:
    """Returns a corner or an edge of the drawn body, whether or not a feature has taken it away.

    On the page, the side of a cylinder counts as an edge.
    """
    solid, triangles = pane.part.solid, pane.part.model.triangles
    known = np.union1d(np.arange(len(drawing.vertices)), np.ravel(solid.inferred))
    edges, seen = solid.true_edges[np.isin(solid.true_edges, known).all(axis=1)], pane.project(solid.vertices)
    sides = drawing.edges if solid.curved and pane.is_page and solid.curved.own == len(drawing.vertices) else edges[:0]
    for runs in (np.unique(edges)[:, None][:, [0, 0]], edges, sides):
        if (index := _nearest_seen(pane, solid.vertices[runs], pixel, seen, triangles, pane.is_page)) is not None:
            (a, b), ends = runs[index].tolist(), solid.vertices[runs[index]]
            return Pick(ends[0], corner=a) if a == b else Pick(ends.mean(axis=0), edge=(a, b), lines=ends[None])
    return None


def _nearest_seen(
    pane: PartPane, lines: Floats, pixel: Floats, body: tuple[Floats, Floats], triangles: Ints, behind: bool
) -> int | None:
    """Returns the index of the nearest in sight of (m, 2, 3) lines, or points given as lines of no length, that the
    projected `body` may hide.
    """
    if not len(lines):
        return None
    pixels, nearness = (each.reshape(len(lines), 2, -1) for each in pane.project(lines.reshape(-1, 3)))
    distances, lengths = distances_to(pixels, pixel), np.linalg.norm(pixels[:, 1] - pixels[:, 0], axis=1)
    reach = LINE_REACH if lengths.any() else VERTEX_REACH
    for index in distances.argsort()[: min(MOST_TRIED, int((distances < reach).sum()))]:
        at = closest_points(pixels[[index]], pixel)[0]
        along = np.linalg.norm(at - pixels[index, 0]) / max(lengths[index], 1e-9)
        cover = front_triangle(*body, triangles, at)
        if cover is None or cover[1] <= (nearness[index, :, 0] @ [1 - along, along]) + SLACK * np.ptp(body[1]):
            return int(index)
    return int(distances.argmin()) if behind and distances.min() < BEHIND_REACH else None
