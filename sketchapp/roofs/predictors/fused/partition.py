"""A roof from its planes alone. Creases and outlines cut the plan into cells, and each cell takes one plane."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import shapely
from scipy.spatial import Delaunay, KDTree

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.roofs.facets import Facet, heights, wireframe_of
from sketchapp.roofs.predictors.fused.planes import Patches, distances_to
from sketchapp.roofs.wireframe import Wireframe

_MOST_LINES = 60
_ASKEW = np.radians(12)


def roof_from(patches: Patches) -> Wireframe:
    plan = patches.points[:, :2]
    tree = KDTree(plan)
    spacing = max(float(np.median(tree.query(plan, 9)[0][:, -1])) * np.sqrt(np.pi / 8), 0.05)
    footprint = _covered(plan, spacing)
    if footprint.is_empty:
        return Wireframe()
    footprint = max(shapely.get_parts(footprint), key=shapely.area)

    # A line is (a, b, c), with a unit normal (a, b), and holds the points where ax + by + c = 0.
    lines = list(_creases(patches, tree, spacing))
    slopes = patches.planes[np.hypot(*patches.planes.T[:2]) > 0.08]
    if not len(slopes):  # a flat roof has only its outline to go by
        slopes = np.diff(shapely.get_coordinates(shapely.oriented_envelope(footprint))[:2], axis=0)
    bearings = np.arctan2(slopes[:, 1], slopes[:, 0])
    regions = [footprint, *(_covered(plan[patches.owners == owner], spacing) for owner in range(len(patches.planes)))]
    for region in regions:
        for side in _sides(region, spacing):
            slack = spacing * (1.2 if region is footprint else 3)
            if len(lines) < _MOST_LINES and all(np.abs(heights(line, side)).max() > slack for line in lines):
                lines.append(_fitted(side, region, bearings, spacing))

    frame = footprint.envelope.buffer(2 * spacing, join_style="mitre")
    cuts = [shapely.LineString(np.outer([-1e3, 1e3], [-b, a]) - c * np.array([a, b])) for a, b, c in lines]
    linework = shapely.union_all([frame.boundary, *shapely.intersection(cuts, frame.buffer(0.1))], grid_size=1e-6)
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(linework)))
    cells = cells[shapely.area(shapely.intersection(cells, footprint.buffer(spacing / 4))) > shapely.area(cells) / 2]

    misfits, owners = np.minimum(distances_to(patches.planes, patches.points), 0.3), []
    for cell in cells:
        around = tree.query(shapely.get_coordinates(cell.centroid)[0], 5)[1]
        inside = misfits[shapely.contains_xy(cell, *plan.T)]
        # The footprint cuts across concave corners, where a cell has far fewer points than its area calls for.
        is_bare = len(inside) + 1 < 0.3 * cell.area / spacing**2 and cell.distance(footprint.exterior) < spacing
        owners.append(-1 if is_bare else (inside.sum(axis=0) + 0.2 * misfits[around].sum(axis=0)).argmin())
    facets = [
        Facet(patches.planes[owner], shapely.union_all(cells[np.equal(owners, owner)], grid_size=1e-6))
        for owner in sorted(set(owners) - {-1})
    ]
    return wireframe_of(facets, weld=min(2.2 * spacing, 0.7))[0]


def _covered(plan: Floats, spacing: float) -> shapely.Geometry:
    """The area that some points cover, without the holes that chance leaves among them."""
    triangles = plan[Delaunay(plan, qhull_options="QJ").simplices]
    short = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1) < 6 * spacing
    pieces = shapely.get_parts(shapely.union_all(shapely.make_valid(shapely.polygons(triangles[short]))))
    return shapely.union_all([shapely.Polygon(piece.exterior) for piece in pieces if piece.area > 4 * spacing**2])


def _creases(patches: Patches, tree: KDTree, spacing: float) -> Iterator[Floats]:
    """Where two planes meet, if their points meet there too."""
    pairs = tree.query_pairs(2.5 * spacing, output_type="ndarray")
    owners = np.sort(patches.owners[pairs], axis=1)
    across = owners[:, 0] != owners[:, 1]
    owners, middles = owners[across], tree.data[pairs[across]].mean(axis=1)
    for a, b in combinations(range(len(patches.planes)), 2):
        difference = patches.planes[a] - patches.planes[b]
        if (steepness := np.hypot(*difference[:2])) > 0.08:
            border = middles[(owners == [a, b]).all(axis=1)]
            border = border[np.abs(heights(difference / steepness, border)) < 1.5 * spacing]
            if len(border) > 3 and np.ptp(border, axis=0).max() > 3.5 * spacing:
                yield difference / steepness


def _sides(region: shapely.Geometry, spacing: float) -> list[Floats]:
    """The (2, 2) straight stretches of its outline, anticlockwise, and the longest first."""
    outlines = shapely.orient_polygons(shapely.get_parts(region.simplify(1.8 * spacing)))
    rings = [shapely.get_coordinates(outline) for outline in outlines]
    sides = [(np.hypot(*(ring[k + 1] - ring[k])), ring[k : k + 2]) for ring in rings for k in range(len(ring) - 1)]
    return [side for length, side in sorted(sides, key=lambda each: -each[0]) if length > 4.5 * spacing]


def _fitted(side: Floats, region: shapely.Geometry, bearings: Floats, spacing: float) -> Floats:
    """Turned to run along or down a slope, if it nearly does, and moved out to the outermost points."""
    along = unit(side[1] - side[0])
    askew = (np.arctan2(along[1], along[0]) - bearings + np.pi / 4) % (np.pi / 2) - np.pi / 4
    agreed = askew[np.abs(askew) < _ASKEW]
    heading = np.arctan2(along[1], along[0]) - (np.median(agreed) if len(agreed) else 0)
    outward = np.array([np.sin(heading), -np.cos(heading)])
    border = shapely.get_coordinates(region)
    border = border[shapely.contains_xy(shapely.LineString(side).buffer(1.8 * spacing), *border.T)]
    return np.append(outward, -np.percentile(border @ outward, 90) - 0.1 * spacing)
