"""A drawing with its split lines made whole again."""

from dataclasses import dataclass

import numpy as np

from sketchapp.faces.lacks import STRAIGHT, splits
from sketchapp.faces.noise import lines_at
from sketchapp.geometry.arrays import Floats, Loop, sides
from sketchapp.geometry.drawing import Drawing


@dataclass(frozen=True)
class Skeleton:
    drawing: Drawing  # the same vertices, with one edge for each straight run of lines
    stops: dict[tuple[int, int], list[int]]  # the vertices passed between two ends, in both directions

    @classmethod
    def of(cls, drawing: Drawing) -> "Skeleton":
        passing = splits(drawing)
        if not passing.any():
            return cls(drawing, {})
        around, ends = lines_at(drawing), drawing.edges.tolist()
        taken = {(min(a, b), max(a, b)) for a, b in ends}
        edges, hidden, stops, walked = [], [], {}, set()
        for start in np.flatnonzero(~passing).tolist():
            for line in around[start]:
                if line in walked:
                    continue
                path, lines = [start, sum(ends[line]) - start], [line]
                while passing[path[-1]]:
                    lines.append(sum(around[path[-1]]) - lines[-1])
                    path.append(sum(ends[lines[-1]]) - path[-1])
                key = (min(start, path[-1]), max(start, path[-1]))
                if len(lines) == 1 or key in taken or not _is_straight(drawing.vertices[path]):
                    continue
                taken.add(key)
                walked.update(lines)
                lengths = np.hypot(*np.diff(drawing.vertices[path], axis=0).T)
                edges.append(key)
                hidden.append(lengths @ drawing.hidden[lines] > lengths.sum() / 2)
                stops[start, path[-1]], stops[path[-1], start] = path[1:-1], path[-2:0:-1]
        kept = [line for line in range(len(ends)) if line not in walked]
        whole = np.array([*drawing.edges[kept], *edges], np.int64).reshape(-1, 2)
        return cls(Drawing(drawing.vertices, whole, np.array([*drawing.hidden[kept], *hidden], bool)), stops)

    def restored(self, loop: Loop) -> Loop:
        """A loop of the skeleton, through the vertices that split its sides."""
        return [vertex for side in sides(loop) for vertex in (side[0], *self.stops.get(side, ()))]


def _is_straight(points: Floats) -> bool:
    """Many slight bends can add up to a curve."""
    chord, offsets = points[-1] - points[0], points - points[0]
    return bool(np.abs(offsets @ [-chord[1], chord[0]]).max() < STRAIGHT / 2 * (chord @ chord))
