"""What the pointer is on, and what one or two picks measure."""

from contextlib import suppress

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.references import site_of
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Dimension, Distance, Length, Round
from sketchapp.geometry.lengths import figure, text_in
from sketchapp.gui.features.pick_model import Pick, PickModel, area_of
from sketchapp.gui.features.tags import Tag, tag_of
from sketchapp.gui.picking import VERTEX_REACH
from sketchapp.gui.viewer.solid_view import SolidView


def pick_at(pick_model: PickModel, view: SolidView, pixel: Floats, *, surfaces_only: bool) -> Pick | None:
    solid = pick_model.solid
    if not surfaces_only:
        part = view.part_at(pixel)
        if part.vertices:
            return Pick(solid.vertices[part.vertices[0]], corner=part.vertices[0])
        if part.edges:
            return Pick(solid.vertices[list(part.edges[0])].mean(axis=0), edge=part.edges[0])
    if (triangle := view.triangle_at(pixel)) is None:
        return None
    tessellation = view.tessellation
    if tessellation and (index := tessellation.features[triangle]) >= 0:
        with suppress(IndexError, ValueError):  # for a moment after an edit, the tessellation lags behind
            if isinstance(item := pick_model.design.items[index], Round):
                return Pick(site_of(item, solid).centre, feature=item)
    shown = tessellation or pick_model.model
    if (face := int(shown.owners[triangle])) < 0:
        return None
    point = pick_model.from_view(_under(view, shown.points[shown.triangles[triangle]], pixel))
    middle, normal = measure.centroid(solid, face), measure.normal(solid, face)
    middle = middle + normal * (normal @ (point - middle))
    if np.linalg.norm(view.project(pick_model.to_view(middle[None]))[0][0] - pixel) < VERTEX_REACH:
        point = middle
    return Pick(point, face=face, lining=bool(tessellation and tessellation.lining[triangle]))


def dimension_for(pick_model: PickModel, first: Pick, second: Pick | None = None) -> Dimension | None:
    """What could be typed for these picks, at its present value."""
    solid = pick_model.solid
    if second is None:
        return first.edge and Length(first.edge, measure.length(solid, first.edge))
    with suppress(ValueError):  # they are parallel lines, or faces that are not parallel or are in one plane
        if first.corner is not None and second.corner is not None:
            return Length((first.corner, second.corner), measure.length(solid, (first.corner, second.corner)))
        if first.edge and second.edge and not measure.are_parallel(_way(pick_model, first), _way(pick_model, second)):
            angle = Angle(first.edge, second.edge, 90)
            return Angle(angle.first, angle.second, measure.value_of(angle, solid))
        if first.face is not None and second.face is not None and not (first.lining or second.lining):
            faces = pick_model.corners_of(first.face), pick_model.corners_of(second.face)
            return Distance(*faces, measure.value_of(Distance(*faces, 1), solid))
    return None


def measured(pick_model: PickModel, first: Pick, second: Pick | None = None) -> Tag | None:
    faces = [pick for pick in (first, second) if pick and pick.face is not None]
    if second and (first.edge or first in faces) and (second.edge or second in faces):
        angle = measure.degrees_between(_way(pick_model, first), _way(pick_model, second))
        angle = (angle, abs(90 - angle), 180 - angle)[len(faces)]
        if faces and 1e-4 < angle < 180 - 1e-4:
            return Tag(f"{figure(angle)}°", second.point)
    if dimension := dimension_for(pick_model, first, second):
        return tag_of(pick_model, dimension)._replace(item=None)
    if second:
        return _gap(pick_model, first, second)
    if first.feature:
        return Tag(first.feature.label(pick_model.unit), first.point)
    if first.face is not None and not first.lining:
        return Tag(text_in(pick_model.unit, _area(pick_model, first.face), 2), first.point)
    return None


def _area(pick_model: PickModel, face: int) -> float:
    """Less its round holes and bosses, or its opening."""
    solid, tessellation = pick_model.solid, pick_model.tessellation
    if tessellation is None:
        return measure.area(solid, face)
    return area_of(
        pick_model.from_view(tessellation.points),
        tessellation.triangles[(tessellation.owners == face) & ~tessellation.lining],
    )


def _gap(pick_model: PickModel, first: Pick, second: Pick) -> Tag:
    """Square to whichever is a face or, failing that, to an edge or a hole's axis."""
    near, far = sorted((first, second), key=lambda pick: (pick.face is not None, bool(pick.edge), bool(pick.feature)))
    step = far.point - near.point
    if far.face is not None:
        step = _way(pick_model, far) * (_way(pick_model, far) @ step)
    elif far.corner is None:
        ways = np.array([_way(pick_model, pick) for pick in (near, far) if pick.corner is None]).T
        step = step - ways @ np.linalg.lstsq(ways, step, rcond=1e-6)[0]
    text = text_in(pick_model.unit, float(np.linalg.norm(step)))
    return Tag(text, near.point + step / 2, ((near.point, near.point + step),))


def _way(pick_model: PickModel, pick: Pick) -> Floats:
    """An edge's direction, or the normal of a face or of a feature's face."""
    if pick.edge:
        return unit(measure.vector(pick_model.solid, pick.edge))
    if pick.feature:
        return site_of(pick.feature, pick_model.solid).outwards
    return measure.normal(pick_model.solid, pick.face or 0) * (-1 if pick.lining else 1)


def _under(view: SolidView, triangle: Floats, pixel: Floats) -> Floats:
    """The point of a (3, 3) triangle at a pixel. Each round corrects for perspective."""
    weights = np.linalg.pinv(np.c_[view.project(triangle)[0], np.ones(3)])
    aim = pixel.astype(float)
    for _ in range(5):
        point = np.append(aim, 1) @ weights @ triangle
        aim = aim + pixel - view.project(point[None])[0][0]
    return point
