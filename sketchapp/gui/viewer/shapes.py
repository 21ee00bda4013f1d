"""What a face of a solid is called."""

import numpy as np

from sketchapp.geometry.arrays import Floats, unit

POLYGONS = {3: "Triangle", 4: "Quadrilateral", 5: "Pentagon", 6: "Hexagon", 7: "Heptagon", 8: "Octagon"}
EXACT = 1e-5  # of a cosine, or of a ratio of lengths


def name_by_sides(count: int) -> str:
    return POLYGONS.get(count, f"{count} sides")


def name_of(outline: Floats) -> str:
    """Returns the name of a flat face's shape, from its (n, 3) corners.

    A corner in the middle of a straight side does not count.
    """
    ways = unit(np.roll(outline, -1, axis=0) - outline)
    corners = outline[(ways * np.roll(ways, 1, axis=0)).sum(axis=1) < 1 - EXACT**2]
    if (count := len(corners)) < 3:
        return name_by_sides(len(outline))
    runs = np.roll(corners, -1, axis=0) - corners
    lengths, ways = np.linalg.norm(runs, axis=1), unit(runs)
    cosines = (ways * np.roll(ways, 1, axis=0)).sum(axis=1)
    equal, right = np.ptp(lengths) < EXACT * lengths.max(), np.abs(cosines) < EXACT
    if count == 3:
        isosceles = np.diff(np.sort(lengths)).min() < EXACT * lengths.max()
        kind = "Equilateral" if equal else "Right" if right.any() else "Isosceles" if isosceles else ""
        return f"{kind} triangle" if kind else "Triangle"
    if count == 4:
        if right.all():
            return "Square" if equal else "Rectangle"
        parallel = int((np.linalg.norm(np.cross(ways[:2], ways[2:]), axis=1) < EXACT).sum())
        return ("Quadrilateral", "Trapezium", "Rhombus" if equal else "Parallelogram")[parallel]
    if equal and np.abs(cosines - np.cos(2 * np.pi / count)).max() < EXACT:
        return f"Regular {POLYGONS[count].lower()}" if count in POLYGONS else f"Regular, {count} sides"
    return name_by_sides(count)
