"""What one or two picks measure, and the dimension that could be typed for them."""

from contextlib import suppress

import numpy as np

from sketchapp.cad import measure
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Dimension, Distance, Length
from sketchapp.geometry.features import Round
from sketchapp.geometry.lengths import figure, text_in
from sketchapp.gui.features.pick_model import Pick, PickModel
from sketchapp.gui.features.tags import Tag


def dimension_for(part: PickModel, first: Pick, second: Pick | None = None) -> Dimension | None:
    """Returns a dimension at its present value, for picks on the drawn body."""
    solid = part.solid
    if second is None:
        if not isinstance(first.edge, tuple):
            return part.size_at(first.face)
        ends = first.edge[0], first.edge[1]
        return Length(ends, measure.value_of(Length(ends, 1), solid))
    with suppress(ValueError):  # they are parallel lines, or faces that are not parallel or are in one plane
        if first.corner is not None and second.corner is not None:
            return Length((first.corner, second.corner), measure.length(solid, (first.corner, second.corner)))
        if isinstance(first.edge, tuple) and isinstance(second.edge, tuple):
            angle = Angle(first.edge, second.edge, 90)
            if not measure.are_parallel(measure.vector(solid, angle.first), measure.vector(solid, angle.second)):
                return Angle(angle.first, angle.second, measure.value_of(angle, solid))
        if first.face and second.face and part.is_drawn(first.face) and part.is_drawn(second.face):
            return Distance(first.face, second.face, measure.value_of(Distance(first.face, second.face, 1), solid))
    return None


def measured(part: PickModel, first: Pick, second: Pick | None = None) -> Tag | None:
    """Returns a tag that measures picks on the finished part. A round hole or boss counts as its axis."""
    if second is None:
        if isinstance(maker := part.maker_of(first), Round):
            return Tag(maker.label(part.unit), first.point)
        if size := part.size_at(first.face):
            return Tag(size.label(part.unit), first.point)
        if first.edge:
            return Tag(text_in(part.unit, np.linalg.norm(np.diff(first.lines, axis=1), axis=2).sum()), first.point)
        a, b, c = part.triangles_of(first.face).swapaxes(0, 1)
        area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        return Tag(text_in(part.unit, area, 2), first.point) if first.face else None
    (start, near), (end, far) = sorted((_span(part, pick) for pick in (first, second)), key=lambda pair: len(pair[1]))
    if len(near):
        ways = [np.cross(*each) if len(each) == 2 else each[0] for each in (near, far)]
        angle = measure.degrees_between(*ways)
        angle = (min(angle, 180 - angle), abs(90 - angle), 180 - angle)[len(near) + len(far) - 2]
        if 1e-4 < angle < 180 - 1e-4:
            return Tag(f"{figure(angle)}°", second.point)
    step = end - start
    if len(far):
        step = step - far.T @ np.linalg.lstsq(far.T, step)[0]
    return Tag(text_in(part.unit, float(np.linalg.norm(step))), start + step / 2, ((start, start + step),))


def _span(part: PickModel, pick: Pick) -> tuple[Floats, Floats]:
    """A point, and the (k, 3) directions of the line or the plane that it is on; none for a corner."""
    if frame := part.frame_of(pick.face):
        return pick.point, np.array([frame.axes[0], np.cross(frame.normal, frame.axes[0])])
    if (maker := part.maker_of(pick)) and (sites := part.finished.sites.get(maker.name)):
        nearest = min(sites, key=lambda site: np.linalg.norm(site.frame.local(pick.point)[:2])).frame
        return nearest.origin, nearest.axes[2:]
    ways = unit(np.diff(pick.lines, axis=1)[:, 0]) if pick.edge else np.empty((0, 3))
    return pick.point, ways[:1] if len(ways) and measure.are_parallel(ways[0], ways[len(ways) // 3]) else ways[:0]
