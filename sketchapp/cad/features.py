"""Hollowing a placed solid, then adding its bosses, then drilling its holes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from sketchapp.cad import kernel
from sketchapp.cad.dimensions import refusal
from sketchapp.cad.hollow import hollowed
from sketchapp.cad.kernel import Shape
from sketchapp.cad.references import Site, site_of
from sketchapp.geometry.arrays import diagonal, unit
from sketchapp.geometry.design import Boss, Hole, Hollow, Item, Round
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Cancelled, Checkpoint

FLAT = 1e-8  # of the diagonal


def build(solid: Solid, checkpoint: Checkpoint) -> tuple[Shape, dict[Item, str]]:
    """The shape, and why each feature that it lacks could not be made."""
    if kernel.warp(solid) > FLAT * diagonal(solid.vertices[solid.edges.ravel()]):
        raise ValueError("the solid's faces are not quite flat: solve it by the exact method")
    shape = kernel.polyhedron(solid)[0]
    if not kernel.is_valid(shape):
        raise ValueError("the solid's faces cut through each other")
    unmet: dict[Item, str] = {}

    def added(shape: Shape, items: Sequence[Item], step: Callable[..., Shape]) -> Shape:
        """All at once, since each step costs as much as the whole shape. Halving the list finds those that fail."""
        if not (items := [item for item in items if item not in solid.unmet]):
            return shape
        checkpoint()
        try:
            if not kernel.is_valid(changed := step(shape, items)):
                raise ValueError("it would leave a wall of no thickness")
            return changed
        except Cancelled:
            raise
        except Exception as error:  # OpenCASCADE's errors have no common base in Python
            cause = error if isinstance(error, ValueError) else "its surfaces could not be worked out"
        if half := len(items) // 2:
            return added(added(shape, items[:half], step), items[half:], step)
        unmet[items[0]] = refusal(items[0], solid.design.unit, cause)
        return shape

    shape = added(shape, solid.design.of_kind(Hollow), lambda _, hollows: hollowed(solid, hollows[0]))
    for bosses in _apart(solid, Boss):
        shape = added(shape, bosses, partial(_with_bosses, solid))
    drill = partial(_drilled, solid, shape, checkpoint)
    for holes in _apart(solid, Hole):
        shape = added(shape, holes, drill)
    return kernel.together(kernel.solids(shape)), unmet


def _apart(solid: Solid, kind: type[Round]) -> Iterator[list[Round]]:
    """The holes or the bosses, in order, in runs whose members cannot meet however long they are."""
    run: list[Round] = []
    axes = np.empty((0, 7))
    for item in (item for item in solid.design.of_kind(kind) if item not in solid.unmet):
        site = site_of(item, solid)
        offsets, across = axes[:, :3] - site.centre, np.cross(axes[:, 3:6], site.outwards)
        beside = np.linalg.norm(np.cross(offsets, site.outwards), axis=1)
        gaps = np.where(np.linalg.norm(across, axis=1) < 1e-9, beside, np.abs((offsets * unit(across)).sum(axis=1)))
        if (gaps < 1.001 * (axes[:, 6] + item.diameter) / 2).any():
            yield run
            run, axes = [], axes[:0]
        run, axes = [*run, item], np.vstack([axes, [*site.centre, *site.outwards, item.diameter]])
    yield run


def _with_bosses(solid: Solid, shape: Shape, bosses: list[Boss]) -> Shape:
    sites = ((boss, site_of(boss, solid)) for boss in bosses)
    posts = (kernel.cylinder(site.centre, site.outwards, boss.diameter, boss.depth or 0.0) for boss, site in sites)
    joined = kernel.fused(shape, *posts)
    if len(kernel.solids(joined)) > len(kernel.solids(shape)):
        raise ValueError("there is no wall under it")
    return joined


def _drilled(solid: Solid, undrilled: Shape, checkpoint: Checkpoint, shape: Shape, holes: list[Hole]) -> Shape:
    """A hole ends where it breaks into an earlier one, but may start in one, as it does under a counterbore."""
    tallest = max((boss.depth or 0.0 for boss in solid.design.of_kind(Boss)), default=0.0)
    through, drills = 2 * (diagonal(solid.vertices[solid.edges.ravel()]) + 2 * tallest), []
    for hole in holes:
        checkpoint()
        site, reach = site_of(hole, solid), hole.depth or through
        if not (depth := _clear_of_wall(shape, site, hole, reach) or _clear_of_wall(undrilled, site, hole, reach)):
            raise ValueError("there is no wall there to drill")
        drills.append(kernel.cylinder(site.centre, -site.outwards, hole.diameter, hole.depth or depth))
    drilled = kernel.cut(shape, *drills)
    if len(kernel.solids(drilled)) != len(kernel.solids(shape)):
        raise ValueError("it would cut the part to pieces")
    return drilled


def _clear_of_wall(shape: Shape, site: Site, hole: Hole, reach: float) -> float | None:
    """A depth between the wall that a hole starts in and the next. None if it starts in none."""
    plugs = kernel.solids(kernel.common(shape, kernel.cylinder(site.centre, -site.outwards, hole.diameter, reach)))
    depths = [(site.centre - kernel.tessellated(plug).vertices) @ site.outwards for plug in plugs]
    if not (walls := [each.max() for each in depths if each.min() < 1e-5]):
        return None
    return (max(walls) + min((each.min() for each in depths if each.min() > max(walls)), default=reach)) / 2
