"""From a cloud to the roof of every building in it: ground, planes, borders, cells and corners."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import KDTree

from sketchapp.geometry.arrays import Flags, Floats
from sketchapp.roofs.facets import heights
from sketchapp.roofs.predictors.methods import Fused, Prediction, PredictorStage
from sketchapp.roofs.predictors.scan.borders import bearings_of, borders_of
from sketchapp.roofs.predictors.scan.cells import Cells, labels_of
from sketchapp.roofs.predictors.scan.evidence import Evidence
from sketchapp.roofs.predictors.scan.foliage import leaves_in
from sketchapp.roofs.predictors.scan.ground import above_ground
from sketchapp.roofs.predictors.scan.lifting import wireframe_of
from sketchapp.roofs.predictors.scan.network import BorderNetwork, simplify
from sketchapp.roofs.predictors.scan.plan import PlanView
from sketchapp.roofs.predictors.scan.planes import Patches, patches_in
from sketchapp.roofs.predictors.scan.surface import LocalSurface, pieces_of, spacing_of, thinned
from sketchapp.roofs.scene import PointClass
from sketchapp.roofs.wireframe import Wireframe

_FEWEST_POINTS = 30
_FARTHEST = 50_000.0  # metres from the cloud's middle; a point beyond is a stray
_WIDEST_SPACING = 3.0  # metres
_LEAST_ROOF = 4.0  # square metres
_SHOWN_POINTS = 50_000


class NoBuilding(ValueError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"no building was found: {cause}")


def predict_scan(points: Floats, classes: np.ndarray | None, settings: Fused) -> Prediction:
    """Returns every roof in a cloud near the origin. Raises NoBuilding, naming the cause."""
    surface = _off_the_ground(points, np.zeros(len(points), np.uint8) if classes is None else classes)
    patches = patches_in(surface)
    roofs, borders = [], []
    for building in _buildings(patches):
        plan = PlanView.of(building)
        bearings = bearings_of(building, plan) if settings.regularise else np.empty(0)
        lines = borders_of(building, plan, bearings)
        if len(lines) >= 3:
            cells, evidence = Cells.of(lines, plan), Evidence.of(building, plan)
            network = BorderNetwork.of(cells, labels_of(cells, building, plan, evidence))
            simplify(network, evidence, bearings)
            roofs.append(wireframe_of(network, building.planes, plan.spacing))
            borders.append(_raised(lines, building))
    if not len((roof := _joined(roofs)).edges):
        raise NoBuilding(
            f"no flat or sloping face of {_LEAST_ROOF:g} m² is among its points. Is the unit or the up axis wrong?"
        )

    planar = patches.points[patches.owners >= 0]
    roof = _without_doubtful(roof, _confidences(roof, planar)[1] >= settings.confidence)
    stages = (
        PredictorStage("Points off the ground", Wireframe(surface.points[:: 1 + len(surface.points) // _SHOWN_POINTS])),
        PredictorStage("Points on planes", Wireframe(planar[:: 1 + len(planar) // _SHOWN_POINTS])),
        PredictorStage("Creases, steps and outlines", _joined(borders)),
    )
    return Prediction(roof, *_confidences(roof, planar), stages)


def _off_the_ground(points: Floats, classes: np.ndarray) -> LocalSurface:
    """Returns what may be roofs. A survey's classes are believed, and its ground shows how high the rest is."""
    is_marked = bool((classes == PointClass.BUILDING).any())
    unknown = [PointClass.NEVER_CLASSIFIED, PointClass.UNCLASSIFIED, PointClass.OVERLAP]
    usable = np.isin(classes, [PointClass.BUILDING] if is_marked else unknown)
    if not usable.any() and len(points):
        raise NoBuilding("its points are all classed as ground, vegetation, water or noise")
    has_ground = not is_marked and bool((classes == PointClass.GROUND).any())
    points = points[(usable | (has_ground & (classes == PointClass.GROUND))) & (np.abs(points) < _FARTHEST).all(axis=1)]
    if len(points) < _FEWEST_POINTS or len(points := points[thinned(points)]) < _FEWEST_POINTS:
        raise NoBuilding(f"it has fewer than {_FEWEST_POINTS} points that are apart. Is the unit wrong?")
    if (spacing := spacing_of(points[:, :2])) > _WIDEST_SPACING:
        raise NoBuilding(f"its points are {spacing:.3g} m apart, too far to show one. Is the unit wrong?")
    surface = LocalSurface.of(points)
    if is_marked:
        return surface
    above = above_ground(surface, has_ground)
    if np.count_nonzero(above) < _FEWEST_POINTS:
        raise NoBuilding("it shows only ground")
    if np.count_nonzero(above := above & ~leaves_in(surface)) < _FEWEST_POINTS:
        raise NoBuilding("it shows only ground and trees")
    return surface if above.all() else LocalSurface.of(points[above])


def _buildings(patches: Patches) -> Iterator[Patches]:
    """Yields each group of planes that touch in plan, with the other points around it."""
    planar = np.flatnonzero(patches.owners >= 0)
    if not len(planar):
        return
    plan = patches.points[:, :2]
    spacing = spacing_of(plan[planar])
    pieces = pieces_of(plan[planar], max(4 * spacing, 1.5))
    piece_of = np.repeat(np.arange(len(pieces)), list(map(len, pieces)))
    planar = planar[np.concatenate(pieces)]
    nearest = KDTree(plan[planar]).query(plan, distance_upper_bound=10 * spacing)[1]
    owners = np.append(piece_of, len(pieces))[nearest]
    for around in np.split(np.argsort(owners), np.cumsum(np.bincount(owners, minlength=len(pieces) + 1)))[:-2]:
        if np.count_nonzero(patches.owners[around] >= 0) * spacing**2 > _LEAST_ROOF:
            yield patches[around]


def _raised(lines: Floats, building: Patches) -> Wireframe:
    """Returns the borders, each on the plane of the point nearest its middle."""
    planar = building[np.flatnonzero(building.owners >= 0)]
    planes = planar.planes[planar.owners[KDTree(planar.points[:, :2]).query(lines.mean(axis=1))[1]]]
    ends = [np.column_stack([line, heights(plane, line)]) for line, plane in zip(lines, planes, strict=True)]
    return Wireframe(np.concatenate(ends), np.arange(2 * len(lines)).reshape(-1, 2))


def _joined(parts: Sequence[Wireframe]) -> Wireframe:
    parts = [Wireframe(), *parts]
    firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    edges = [part.edges + first for part, first in zip(parts, firsts, strict=False)]
    return Wireframe(np.concatenate([part.vertices for part in parts]), np.concatenate(edges))


def _without_doubtful(roof: Wireframe, sure: Flags) -> Wireframe:
    return roof.keeping_edges(sure).keeping_vertices(np.isin(np.arange(len(roof.vertices)), roof.edges[sure]))


def _confidences(roof: Wireframe, planar: Floats) -> tuple[Floats, Floats]:
    """Returns the corners' confidences, which are their edges' mean, and the edges', by the points beside them."""
    samples = np.linspace(roof.segments[:, 0], roof.segments[:, 1], 7, axis=1)
    seen = KDTree(planar).query(samples)[0] < 2 * spacing_of(planar[:, :2])
    edges, ends = 0.5 + 0.45 * seen.mean(axis=1), roof.edges.ravel()
    count = len(roof.vertices)
    return np.bincount(ends, edges.repeat(2), count) / np.maximum(np.bincount(ends, minlength=count), 1), edges
