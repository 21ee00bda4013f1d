"""Hollowing a placed solid, then adding its bosses, then drilling its holes."""

from collections.abc import Callable

from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.design import Boss, Hole, Hollow, Item
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Cancelled, Checkpoint
from sketchapp.part import brep
from sketchapp.part.brep import Shape
from sketchapp.part.hollow import hollowed
from sketchapp.part.sites import site_of
from sketchapp.part.sizing import refusal

FLAT = 1e-8  # of the diagonal


def build(solid: Solid, checkpoint: Checkpoint) -> tuple[Shape, dict[Item, str]]:
    """The shape, and why each feature that it lacks could not be made."""
    size = diagonal(solid.vertices[solid.edges.ravel()])
    if brep.warp(solid) > FLAT * size:
        raise ValueError("the solid's faces are not quite flat: solve it by the exact method")
    shape = brep.polyhedron(solid)[0]
    if not brep.is_valid(shape):
        raise ValueError("the solid's faces cut through each other")
    steps: dict[type, Callable[..., Shape]] = {
        Hollow: lambda item: hollowed(solid, item),
        Boss: lambda item: _with_boss(shape, solid, item),
        Hole: lambda item: _drilled(shape, solid, item, size),
    }
    unmet: dict[Item, str] = {}
    for item in sorted(solid.design.features, key=lambda item: list(steps).index(type(item))):
        checkpoint()
        if item in solid.unmet:
            continue
        try:
            if not brep.is_valid(changed := steps[type(item)](item)):
                raise ValueError("it would leave a wall of no thickness")
            shape = changed
        except Cancelled:
            raise
        except Exception as error:  # OpenCASCADE's errors have no common base in Python
            cause = error if isinstance(error, ValueError) else "its surfaces could not be worked out"
            unmet[item] = refusal(item, solid.design.unit, cause)
    return brep.together(brep.solids(shape)), unmet


def _with_boss(shape: Shape, solid: Solid, boss: Boss) -> Shape:
    site = site_of(boss, solid)
    joined = brep.fused(shape, brep.cylinder(site.centre, site.outwards, boss.diameter, boss.depth or 0.0))
    if len(brep.solids(joined)) > len(brep.solids(shape)):
        raise ValueError("there is no wall under it")
    return joined


def _drilled(shape: Shape, solid: Solid, hole: Hole, size: float) -> Shape:
    site = site_of(hole, solid)
    reach = hole.depth or 2 * (size + sum(boss.depth or 0.0 for boss in solid.design.of_kind(Boss)))
    drill = brep.cylinder(site.centre, -site.outwards, hole.diameter, reach)
    plugs = brep.solids(brep.common(shape, drill))
    depths = [(site.centre - brep.tessellated(plug).vertices) @ site.outwards for plug in plugs]
    if not (walls := [each.max() for each in depths if each.min() < 1e-5]):
        raise ValueError("there is no wall there to drill")
    if hole.depth is None:
        beyond = min((each.min() for each in depths if each.min() > max(walls)), default=reach)
        drill = brep.cylinder(site.centre, -site.outwards, hole.diameter, (max(walls) + beyond) / 2)
    drilled = brep.cut(shape, drill)
    if len(brep.solids(drilled)) != len(brep.solids(shape)):
        raise ValueError("it would cut the part to pieces")
    return drilled
