"""How unlikely it is, from the page alone, that a cycle of lines bounds a flat face."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.faces.noise import corner_errors, heading_errors, line_headings, lines_at, turn
from sketchapp.geometry.arrays import Loop, sides
from sketchapp.geometry.drawing import Drawing

# In nats, like the solver's score.
CROSSING_COST = 10.0
STRAY_DIRECTION_COST = 1.5
DIRECTION_COST = 1.0
USERS_WORD = 100.0
LONGEST_JUDGED = 400  # sides; the tests are quadratic


@dataclass(frozen=True)
class Doubts:
    crossings: int  # of the outline with itself
    stray_directions: float  # lines that leave it at a three-line corner, yet run parallel to one of its sides
    directions: float  # distinct ones among its sides

    @property
    def cost(self) -> float:
        return (
            CROSSING_COST * min(self.crossings, 2)
            + STRAY_DIRECTION_COST * self.stray_directions
            + DIRECTION_COST * self.directions
        )


class LoopJudge:
    """Judges the cycles of one drawing, remembering its verdicts."""

    def __init__(
        self, drawing: Drawing, noise: float, forced: Sequence[Loop] = (), forbidden: Sequence[Loop] = ()
    ) -> None:
        self.drawing = drawing
        self.headings, self.slack = line_headings(drawing), heading_errors(drawing, noise)
        self._errors = corner_errors(drawing, noise)
        self._around = lines_at(drawing)
        self._lines = {(a, b): line for line, ends in enumerate(drawing.edges.tolist()) for a, b in (ends, ends[::-1])}
        self._verdicts: dict[frozenset[int], Doubts] = {}
        self.forced = [loop for loop in forced if all(side in self._lines for side in sides(loop))]
        self._biases = {frozenset(loop): USERS_WORD for loop in forbidden}
        self._biases |= {frozenset(loop): -USERS_WORD for loop in self.forced}

    def lines(self, loop: Loop) -> list[int]:
        return [self._lines[side] for side in sides(loop)]

    def doubts(self, loop: Loop) -> Doubts:
        lines = self.lines(loop)
        if (key := frozenset(lines)) not in self._verdicts:
            self._verdicts[key] = self._judge(loop, lines) if len(loop) <= LONGEST_JUDGED else Doubts(0, 0, len(loop))
        return self._verdicts[key]

    def cost(self, loop: Loop) -> float:
        return self.doubts(loop).cost + self._biases.get(frozenset(loop), 0.0)

    def _judge(self, loop: Loop, lines: list[int]) -> Doubts:
        own = set(lines)
        leaving = [line for v in loop if len(self._around[v]) == 3 for line in self._around[v] if line not in own]
        others = lines + leaving
        angles = turn(self.headings[others, None], self.headings[lines])
        parallel = np.exp(-((angles / np.hypot(self.slack[others, None], self.slack[lines]) / 2.5) ** 4))
        return Doubts(
            self._crossings(loop),
            float(parallel[len(lines) :].max(axis=1).sum()),
            float((1 / parallel[: len(lines)].sum(axis=1)).sum()),
        )

    def _crossings(self, loop: Loop) -> int:
        """Pairs of sides that cross by more than the drawing's error could explain."""
        starts = self.drawing.vertices[loop]
        along = np.roll(starts, -1, axis=0) - starts
        offsets = starts - starts[:, None]
        heights = (along[:, :1] * offsets[..., 1] - along[:, 1:] * offsets[..., 0]) / np.hypot(*along.T)[:, None]
        side = np.sign(heights) * (np.abs(heights) > 2 * self._errors[loop])
        straddles = side * np.roll(side, -1, axis=1) < 0
        return int((straddles & straddles.T).sum()) // 2
