"""Write `resources/examples`: exact orthographic drawings, from above, of well-known solids.

Solids here have z up. Of a range of views, each gets the one that best keeps corners clear of lines and faces open.
"""

import itertools
from pathlib import Path

import numpy as np
import shapely

from sketchapp.cad.hidden_edges import hidden_edges
from sketchapp.cad.visibility import from_above
from sketchapp.document.document import Document
from sketchapp.formats.drawing_json import write_drawing
from sketchapp.geometry.arrays import diagonal, sides, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import area_vector

FOLDER = Path(__file__).parents[1] / "resources" / "examples"
SIZE = 560  # the diagonal of each drawing


def rectangle(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def regular(count, radius):
    return [(radius * np.cos(angle), radius * np.sin(angle)) for angle in np.arange(count) * 2 * np.pi / count]


def at_height(outline, z):
    return [(x, y, z) for x, y in outline]


def walls(lower, upper):
    """A face is a list of loops of points. Where two corners of a ring are one point, the wall is a triangle."""
    quads = ([lower[i], lower[j], upper[j], upper[i]] for i, j in sides(list(range(len(lower)))))
    return [[list(dict.fromkeys(quad))] for quad in quads]


def loft(*rings):
    """The faces through a stack of rings, with a cap on each end that is not a point or a ridge."""
    caps = [[ring] for ring in (rings[0], rings[-1]) if len(set(ring)) > 2]
    return caps + [face for lower, upper in itertools.pairwise(rings) for face in walls(lower, upper)]


def slab(outline, height):
    """Its first face is the bottom, and its second the top."""
    return loft(at_height(outline, 0), at_height(outline, height))


def profile(outline, depth):
    """An upright outline, swept away from the viewer."""
    return loft([(x, 0, z) for x, z in outline], [(x, depth, z) for x, z in outline])


def feature(faces, outline, floor):
    """A slab with a pocket or a boss that ends at the height `floor`; 0 goes right through."""
    bottom, top, *rest = faces
    rim, end = at_height(outline, top[0][0][2]), at_height(outline, floor)
    closed = [[*bottom, end], [*top, rim]] if floor == 0 else [bottom, [*top, rim], [end]]
    return closed + rest + walls(rim, end)


PLAN = rectangle(-3, -2, 3, 2)
SQUARE = rectangle(-2, -2, 2, 2)
RIDGE = [(-1.4, 0, 3.9), (1.4, 0, 3.9), (1.4, 0, 3.9), (-1.4, 0, 3.9)]
STAIRS = [(0, 0), (4.5, 0), (4.5, 3), (3, 3), (3, 2), (1.5, 2), (1.5, 1), (0, 1)]
TEE = [(1.5, 0), (2.7, 0), (2.7, 3), (4.2, 3), (4.2, 4.2), (0, 4.2), (0, 3), (1.5, 3)]
SOLIDS = {  # faces, and whether hidden lines are dashed
    "house": (profile([(0, 0), (4, 0), (4, 2.6), (2, 4.2), (0, 2.6)], 5), False),
    "box": (slab(rectangle(0, 0, 5, 3.5), 3), True),
    "wedge": (profile([(0, 0), (5, 0), (0, 3)], 3.5), False),
    "pyramid": (loft(at_height(SQUARE, 0), [(0, 0, 3.6)] * 4), True),
    "hexagonal-prism": (slab(regular(6, 2.4), 3.4), False),
    "frustum": (loft(at_height(SQUARE, 0), at_height(rectangle(-1.1, -1.1, 1.1, 1.1), 2.8)), True),
    "l-bracket": (profile([(0, 0), (5, 0), (5, 1.2), (1.2, 1.2), (1.2, 4), (0, 4)], 3), True),
    "stairs": (profile([(4.5 - x, z) for x, z in STAIRS], 3.2), True),
    "t-block": (profile(TEE, 2), False),
    "channel": (profile([(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (1, 1), (1, 3), (0, 3)], 4), True),
    "hip-roof": (loft(at_height(PLAN, 0), at_height(PLAN, 2.2), RIDGE), False),
    "tray": (feature(slab(PLAN, 1.8), rectangle(-2.3, -1.3, 2.3, 1.3), 0.8), True),
    "plinth": (feature(slab(PLAN, 1.1), rectangle(-1.2, -1, 1.2, 1), 3.6), True),
    "frame": (feature(slab(PLAN, 1.2), rectangle(-1.9, -1, 1.9, 1), 0), True),
    "hexagonal-nut": (feature(slab(regular(6, 3), 1.7), regular(6, 1.6), 0), True),
}


def indexed(faces):
    points = list(dict.fromkeys(point for face in faces for loop in face for point in loop))
    faces = [[[points.index(point) for point in loop] for loop in face] for face in faces]
    edges = sorted({tuple(sorted(side)) for face in faces for loop in face for side in sides(loop)})
    return np.array(points, float), np.array(edges), faces


def clearance(seen, edges):
    """The least distance from a corner to a line that does not end in it, for the drawing's size."""
    distances = shapely.distance(shapely.points(seen[:, :2])[:, None], shapely.linestrings(seen[edges, :2]))
    distances[edges.T, np.arange(len(edges))] = np.inf
    return distances.min() / diagonal(seen[:, :2])


def openness(seen, faces):
    """Near 0 if some face is seen edge on."""
    return min(abs(unit(area_vector(seen, face[:1]))[2]) for face in faces)


def draw(solid, dashed):
    points, edges, faces = indexed(solid)
    azimuths = [*range(18, 40, 2), *range(52, 72, 2)]  # never near isometric, where lengths agree by accident
    views = (points @ from_above(*angles).T for angles in itertools.product(azimuths, range(17, 34)))
    seen = max(views, key=lambda view: clearance(view, edges) * openness(view, faces))
    page = (seen[:, :2] - seen[:, :2].min(axis=0)) * SIZE / diagonal(seen[:, :2])
    return Drawing.checked(page.round(10), edges, hidden_edges(seen, edges, faces) & dashed)


def main():
    FOLDER.mkdir(exist_ok=True)
    for number, (name, (solid, dashed)) in enumerate(SOLIDS.items(), 1):
        write_drawing(Document.from_drawing(draw(solid, dashed)), FOLDER / f"{number:02}-{name}.json")


if __name__ == "__main__":
    main()
