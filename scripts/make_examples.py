"""Write `resources/examples`: exact orthographic drawings, from above, of well-known solids.

Solids here have z up. Of a range of views, each gets the one that best keeps corners clear of lines and faces open.
"""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from OCP.GeomAbs import GeomAbs_Circle, GeomAbs_Ellipse

from sketchapp.cad.hidden_edges import hidden_edges
from sketchapp.cad.outlines import seen_curves
from sketchapp.cad.page import Style
from sketchapp.cad.swept_shape import joined_at_size
from sketchapp.cad.visibility import from_above
from sketchapp.document.document import Document
from sketchapp.document.trimming import joined
from sketchapp.formats.drawing_json import write_drawing
from sketchapp.geometry.arcs import Arc
from sketchapp.geometry.arrays import diagonal, sides, unit
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.solid import area_vector
from sketchapp.geometry.sweeps import Sweep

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


def swept(sides, axis, is_turned, place, adds=True):
    """Each side is its corner and, for an arc, its centre and radius."""
    return Sweep(
        axis, is_turned, np.array([[*side, 0, 0, 0][:5] for side in sides], float), np.array(place, float), adds
    )


def drilled(radius, low, high, at=(0, 0), axis=2):
    return swept(rectangle(0, low, radius, high), axis, True, at, adds=False)


FLANGE = [(0, 0), (4, 0), (4, 0.8), (1.7, 0.8), (1.7, 2.6), (0, 2.6)]
LUG = [(0, 0), (4, 0), (4, 3.2, 2, 3.2, 2), (0, 3.2)]
LINK = [(0, -1.5), (6, -1.5, 6, 0, 1.5), (6, 1.5), (0, 1.5, 0, 0, 1.5)]
ROUND_SOLIDS = {  # sweeps, and whether hidden lines are dashed
    "cylinder": ([swept(rectangle(0, 0, 2, 4.5), 2, True, (0, 0))], True),
    "cone": ([swept([(0, 0), (2.2, 0), (0, 5)], 2, True, (0, 0))], True),
    "link": ([swept(LINK, 2, False, (0, 0.6)), drilled(0.8, 0, 1), drilled(0.8, 0, 1, (6, 0))], False),
    "flange": (
        [swept(FLANGE, 2, True, (0, 0)), drilled(1, 0, 3), *(drilled(0.5, 0, 1, at) for at in regular(4, 2.9))],
        True,
    ),
    "bearing-bracket": (
        [
            swept(rectangle(0, 0, 6, 4), 2, False, (0, 0.65)),
            swept(LUG, 0, False, (0, 1)),
            drilled(1, 0, 1, (2, 3.2), axis=0),
            drilled(0.8, 0, 1, (4.2, 2)),
        ],
        True,
    ),
}


def draw_round(sweeps, dashed):
    """By OpenCASCADE's removal of hidden lines, which keeps each circle as an ellipse."""
    segments, hidden, pieces = [], [], {}
    for curve, style in seen_curves(joined_at_size(tuple(sweeps))[0].shape, from_above(56, 31)[:2], smooth=True):
        first, last, is_hidden = curve.FirstParameter(), curve.LastParameter(), style is Style.HIDDEN
        if is_hidden and not dashed:
            continue
        if curve.GetType() in (GeomAbs_Circle, GeomAbs_Ellipse):
            ahead, aside, behind = (np.array(curve.Value(turn * np.pi / 2).Coord()[:2]) for turn in range(3))
            centre = (ahead + behind) / 2
            arc = Arc.of(centre.round(12), np.round([ahead - centre, aside - centre], 12), first, last - first)
            pieces.setdefault((arc.centre, arc.radii), []).append(replace(arc, hidden=is_hidden))
        else:
            segments.append([curve.Value(end).Coord()[:2] for end in (first, last)])
            hidden.append(is_hidden)
    ends = np.reshape(segments, (-1, 2))
    firsts = (np.linalg.norm(ends[:, None] - ends, axis=2) < 1e-3).argmax(axis=1)
    used, edges = np.unique(firsts, return_inverse=True)
    arcs = [arc for own in pieces.values() for arc in joined(own)]
    scale = SIZE / diagonal(Drawing.checked(ends[used], edges.reshape(-1, 2), hidden, arcs).extent)
    arcs = [arc.mapped(scale * np.eye(2), np.zeros(2)) for arc in arcs]
    return Drawing.checked((scale * ends[used]).round(10), edges.reshape(-1, 2), hidden, arcs)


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
    drawings = {name: draw(*solid) for name, solid in SOLIDS.items()}
    drawings |= {name: draw_round(*solid) for name, solid in ROUND_SOLIDS.items()}
    for number, (name, drawing) in enumerate(drawings.items(), 1):
        write_drawing(Document.from_drawing(drawing), FOLDER / f"{number:02}-{name}.json")


if __name__ == "__main__":
    main()
