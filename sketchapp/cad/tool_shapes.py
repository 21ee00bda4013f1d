"""The solid that each hole, boss, cut, pad, rib or revolve adds or takes away, with a name for each of its faces."""

from typing import Any

import numpy as np
import shapely
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism, BRepPrimAPI_MakeRevol
from OCP.gp import gp_Ax1, gp_Dir, gp_Pnt, gp_Vec

from sketchapp.cad import kernel, walls
from sketchapp.cad.kernel import Shape
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import NEAR
from sketchapp.cad.sites import Site
from sketchapp.cad.tessellation import tessellated
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.features import Boss, Cut, Hole, Pad, Revolve, Rib
from sketchapp.geometry.naming import FaceName, Made
from sketchapp.geometry.outlines import Circle, Outline, Polygon, arc_points

Profile = tuple[Shape, list[tuple[Shape, Made]]]  # a flat face, and the name of what each of its edges sweeps


def tools_of(site: Site, body: NamedShape, sounder: walls.Sounder) -> list[NamedShape]:
    feature, frame = site.feature, site.frame
    if isinstance(feature, Rib):
        return [_rib(site, feature)]
    if isinstance(feature, Hole):
        return _drill(site, feature, sounder.hole_depth(frame, feature))
    profiles = [_outline(site, feature.outline)] if feature.outline else _whole_face(site, body)
    if isinstance(feature, Revolve):
        return [_turned(site, feature, profile) for profile in profiles]
    if isinstance(feature, Cut):
        height = -(feature.depth or sounder.cut_depth(frame, _spread_over(site, profiles)))
    else:
        assert isinstance(feature, Boss | Pad)
        height = feature.height if isinstance(feature, Pad) else feature.depth or 0.0
    prisms = [_swept(site, profile, height * frame.normal) for profile in profiles]
    if isinstance(feature.outline, Polygon) and feature.outline.trimmed:
        over = [_swept(site, profile, height * frame.normal) for profile in _whole_face(site, body)]
        return [piece for each in over if (piece := each.common(prisms[0])).pieces]
    return prisms


def _outline(site: Site, outline: Outline) -> Profile:
    frame = site.frame
    if isinstance(outline, Circle):
        face = kernel.disc(frame.origin, frame.normal, frame.axes[0], outline.diameter)
        return face, [(kernel.edges(face)[0], site.made("side"))]
    corners, bulges = outline.path()
    runs = list(zip(corners, np.roll(corners, -1, axis=0), bulges, strict=True))
    if not shapely.Polygon(site.ring).is_valid or min(np.linalg.norm(b - a) for a, b, _ in runs) < 100 * NEAR:
        raise ValueError("its outline crosses or repeats itself")
    face = kernel.polygon(frame.at(corners), [frame.at(arc_points(*run, 2)[1]) if run[2] else None for run in runs])
    return face, [(edge, site.made(f"side {k + 1}")) for k, edge in enumerate(kernel.edges(face))]


def _whole_face(site: Site, body: NamedShape) -> list[Profile]:
    """Returns a profile for each piece of the site's face.

    Each side is named after the face that it carries on from.
    """
    if site.face not in body.called:
        raise ValueError("its face is gone")

    def side(across: FaceName) -> Made:
        # The plate that stands for a flat outline has corners that were never drawn, so those must not name anything.
        if isinstance(site.feature, Revolve) and isinstance(across, tuple) and isinstance(site.face, tuple):
            across = shared if len(shared := tuple(sorted({*across} & {*site.face}))) == 2 else across
        return site.made("side", across)

    return [
        (
            body.faces[index],
            [(edge, side(body.names[sum(two) - index][0])) for edge, two in body.meeting if index in two],
        )
        for index, names in enumerate(body.names)
        if site.face in names
    ]


def _spread_over(site: Site, profiles: list[Profile]) -> Floats:
    if len(site.ring) > 1:
        return walls.over_outline(site.ring)
    middles = np.vstack([tessellated(face).corners.mean(axis=1) for face, _ in profiles])
    return site.frame.local(middles[:: 1 + len(middles) // 50])[:, :2]


def _swept(site: Site, profile: Profile, sweep: Floats) -> NamedShape:
    maker = BRepPrimAPI_MakePrism(profile[0], gp_Vec(*sweep), True)
    return _with_names(site, maker, [(maker.Generated(edge).First(), name) for edge, name in profile[1]])


def _turned(site: Site, revolve: Revolve, profile: Profile) -> NamedShape:
    assert site.line is not None
    frame, (face, edges) = site.frame, profile
    point, way = frame.origin + site.line[0] @ frame.axes, site.line[1] @ frame.axes
    away = np.cross(frame.normal, way)
    radii = np.array(
        [(kernel.along(edge, share) - point) @ away for edge, _ in edges for share in np.linspace(0, 1, 9)]
    )
    if radii.min() < -100 * NEAR and radii.max() > 100 * NEAR:
        raise ValueError("its outline lies across its axis")
    # Part of a turn leaves the face outwards to add, and inwards to cut.
    way = way * np.sign(radii.sum()) * (-1 if revolve.cut else 1)
    maker = BRepPrimAPI_MakeRevol(face, gp_Ax1(gp_Pnt(*point), gp_Dir(*way)), np.radians(revolve.angle), True)
    # After a whole turn OpenCASCADE has no record of the flat faces, so each is found by the edge that lies in it.
    turned = kernel.faces(maker.Shape())
    if revolve.angle < 360:
        turned = [each for each in turned if not (each.IsSame(maker.FirstShape()) or each.IsSame(maker.LastShape()))]
    named = [(each, min(edges, key=lambda pair: kernel.gap(kernel.along(pair[0]), each))[1]) for each in turned]
    return _with_names(site, maker, named)


def _with_names(site: Site, maker: Any, named: list[tuple[Shape, Made]]) -> NamedShape:
    ends = [(maker.LastShape(), site.made("end")), (maker.FirstShape(), site.made("start"))]
    return NamedShape.traced(maker.Shape(), None, [], [*named, *ends])


def _drill(site: Site, hole: Hole, depth: float) -> list[NamedShape]:
    start, way = site.frame.origin, -site.frame.normal
    shapes = {"": kernel.cylinder(start, way, hole.diameter, depth)}
    if hole.countersink:
        sunk = (hole.countersink - hole.diameter) / 2
        shapes["countersink "] = kernel.cone(start, way, (hole.countersink, hole.diameter), sunk)
    if hole.counterbore:
        shapes["counterbore "] = kernel.cylinder(start, way, *hole.counterbore)
    return [
        NamedShape(shape, [(site.made(part + role),) for role in ("side", "end", "start")])
        for part, shape in shapes.items()
    ]


def _rib(site: Site, rib: Rib) -> NamedShape:
    assert site.line is not None
    across = rib.thickness * site.frame.axes[0]
    face = kernel.polygon(site.frame.origin - across / 2 + np.vstack([np.zeros(3), site.line @ site.frame.axes]))
    roles = ("foot", "slope", "back")
    return _swept(site, (face, list(zip(kernel.edges(face), map(site.made, roles), strict=True))), across)
