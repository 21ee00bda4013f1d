"""Drawing an outline out into a prism. This keeps up with a drag."""

from collections.abc import Iterable

import numpy as np
import shapely

from sketchapp.document import edits, hinting
from sketchapp.document.document import Document, Point
from sketchapp.drafting.outlines import FlatOutline
from sketchapp.drafting.shapes import is_regular
from sketchapp.geometry.arrays import Flags, Floats, unit
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.segments import around, distances_to

STEEP = np.cos(np.radians(20))  # a prism drawn out this nearly straight up or down is standing on its end
TIPPED = 0.65  # how much a regular end is foreshortened


class PrismSight:
    """What a prism hides of itself. `slack` is how far inside its end a point must be, as a share of its outline."""

    def __init__(self, rings: list[Floats], offset: Floats, slack: float = 1e-6, rises: bool | None = None) -> None:
        """`rises` says whether it comes towards the viewer, if that is known."""
        # Seen from above, the near end of a standing prism is the higher, and that of a lying one the lower.
        rise = unit(offset)[1]
        self.near_share = float((rise > STEEP or -STEEP < rise < -0.05) if rises is None else rises)
        outline = shapely.Polygon(rings[0], rings[1:])
        self._offset, self._inside = offset, outline.buffer(-slack * outline.length)

    def hidden(self, points: Floats, shares: Floats) -> Flags:
        """Whether the prism hides each of (n, 2) points, which lie some share of the way along it."""
        starts, ends = (points - np.outer(share, self._offset) for share in (shares, self.near_share))
        sights = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1))
        return shapely.intersects(sights, self._inside) & (shares != self.near_share)


def prism_end(outline: FlatOutline, offset: Floats) -> list[Floats]:
    """The outline's rings, steadied. A regular polygon is tipped back, as it must be for a prism's side to show."""
    if not is_regular(outline.rings[0]):
        return outline.steadied
    way, centre = unit(offset), outline.rings[0].mean(axis=0)
    return [ring - (1 - TIPPED) * np.outer((ring - centre) @ way, way) for ring in outline.rings]


def prism_lines(rings: list[Floats], offset: Floats) -> tuple[Floats, Flags]:
    """(3n, 2, 2) lines, and which are hidden: the outline's sides, then their copies, then the lines between."""
    sides = np.concatenate([around(ring) for ring in rings])
    corners = sides[:, 0]
    lines = np.concatenate([sides, sides + offset, np.stack([corners, corners + offset], axis=1)])
    return lines, PrismSight(rings, offset).hidden(lines.mean(axis=1), np.repeat([0, 1, 0.5], len(sides)))


def with_prism(document: Document, outline: FlatOutline, rings: list[Floats], offset: Floats) -> Document:
    """The document with an outline extruded. `rings` are the outline's, as drawn or from `prism_end`."""
    lines, hidden = prism_lines(rings, offset)
    sides = np.concatenate([around(ring) for ring in outline.rings])
    count = len(sides)
    places: dict[int, Point] = {}
    for line in outline.lines:
        ends = np.array([document.vertices[end] for end in document.lines[line][:2]])
        side = int(distances_to(sides, ends.mean(axis=0)).argmin())
        document = edits.set_hidden(document, [line], bool(hidden[side]))
        shares = np.hypot(*(ends - sides[side, 0]).T) / np.hypot(*(sides[side, 1] - sides[side, 0]))
        places |= dict(zip(document.lines[line][:2], (np.c_[1 - shares, shares] @ lines[side]).tolist(), strict=True))
    document = edits.move_vertices(document, places)
    document, names = with_lines(document, places, lines[count:], hidden[count:])
    if rings is not outline.rings and is_regular(outline.rings[0]):
        document = hinting.require(document, Fact(Kind.REGULAR, (tuple(names[x, y] for x, y in rings[0].tolist()),)))
    return document


def with_lines(
    document: Document, corners: Iterable[int], lines: Floats, hidden: Flags
) -> tuple[Document, dict[Point, int]]:
    """The document with (m, 2, 2) more lines, and each vertex's id.

    They are joined to each other, and to some corners, where they meet exactly.
    """
    names = {document.vertices[vertex]: vertex for vertex in corners}
    for ends, dashed in zip(lines.tolist(), hidden.tolist(), strict=True):
        for x, y in ends:
            if (x, y) not in names:
                document, names[x, y] = edits.add_vertex(document, (x, y))
        start, end = (names[x, y] for x, y in ends)
        document = edits.add_line(document, start, end, dashed)
    return document, names
