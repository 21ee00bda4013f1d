"""What sets the adaptive climb's error against the fixed one's: its floors, and the size of the drawing.

Each cell is Algorithm 2's error with manual weights, summed over the shipped objects, on simulated drawings: the mean
of ten random views, their best, and the best of the ten that fixed weights select.
"""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np

from sketchapp.hillclimb import climb, sketch
from sketchapp.hillclimb.regularities import line_collinearity
from sketchapp.hillclimb.settings import Settings
from sketchapp.learn.fitness import view_errors
from sketchapp.learn.objects import read_objects
from sketchapp.learn.plan import VIEWS
from sketchapp.learn.samples import Sample
from sketchapp.learn.views import shipped_views

# For each vertex, in each round.
SCHEDULES = (15, 0.6, 0.024), (3, 1, 0.04), (1, 1, 0.04), (0.5, 0.5, 0.5), (0.15, 0.15, 0.15), (0.005, 0.005, 0.005)
DIAGONALS = 10, 25, 100, 300


def with_floors(schedule):
    return patch.object(climb, "floors", lambda objective, _: len(objective.flat_points) * np.array(schedule, float))


def at_size(diagonal):
    stack, offset = ExitStack(), line_collinearity.OFFSET_DEVIATION * diagonal / sketch.DIAGONAL
    stack.enter_context(patch.object(line_collinearity, "OFFSET_DEVIATION", offset))
    stack.enter_context(patch.object(sketch, "DIAGONAL", diagonal))
    return stack


def main():
    objects = read_objects([], shipped=True).objects
    views = shipped_views("fixed")
    random = [Sample.unselected(known, VIEWS) for known in objects]
    selected = [Sample.at_angles(known, views[known.digest].angles) for known in objects]

    def show(title, settings):
        anyhow, best = ([view_errors(sample, [settings]) for sample in group] for group in (random, selected))
        totals = sum(map(np.mean, anyhow)), sum(map(np.min, anyhow)), sum(map(np.min, best))
        print(f"{title:44}" + "".join(f"{total:10,.0f}" for total in totals), flush=True)

    print(f"{'':44}{'random':>10}{'best':>10}{'selected':>10}")
    for schedule in SCHEDULES:
        with with_floors(schedule):
            show(f"Adaptive, floors {schedule}", Settings())
    for diagonal in DIAGONALS:
        with at_size(diagonal):
            show(f"Fixed, diagonal {diagonal}", Settings(adaptive=False))


if __name__ == "__main__":
    main()
