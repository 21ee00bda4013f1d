"""The hill climb: against measuring every child in full, and adaptive against fixed weights.

    python -m benchmarks.climb [SOLIDS.jsonl]

Each line of the optional file is a solid with `vertices` (z up) and `faces`. Times are CPU times, the best of three.
"""

import json
import sys
import time
import timeit
from collections import deque
from functools import partial
from itertools import chain
from pathlib import Path

import numba
import numpy as np

import sketchapp
from sketchapp.geometry.arrays import diagonal
from sketchapp.hillclimb.climb import climb, floors
from sketchapp.hillclimb.error import depth_error
from sketchapp.hillclimb.objective import measure_angle, objective_of
from sketchapp.hillclimb.regularities.space import angle_of, products
from sketchapp.hillclimb.search import (
    SUMS,
    best_child,
    empty_log,
    is_spread,
    reads_points,
    squares_of,
    value_of_points,
    vectors_of,
    weigh,
)
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.sketch import Sketch
from tests.known_solids import Known, extruded, level, loft, polygon, prism


@numba.njit(error_model="numpy")
def sums_in_full(objective, points):
    sums = np.zeros(SUMS)
    for term in range(np.uint64(len(objective.regularities))):
        regularity = objective.regularities[term]
        if reads_points(objective, term):
            value = value_of_points(objective, points, term)
        else:
            first, second = vectors_of(objective, points, term)
            dot, squares = products(first, second)
            value = objective.compliance[term] * measure_angle(regularity, angle_of(dot, squares))
        sums[regularity] += value
        if is_spread(regularity):
            sums[squares_of(regularity)] += value * value
    return sums


@numba.njit(error_model="numpy")
def climb_in_full(objective, weights, lowest, sizes, log):
    """The same formulas and choice of child, with nothing kept between steps. Returns the depths."""
    points = objective.flat_points.copy()
    gains = np.empty((2 * len(points), SUMS))
    for round_now, size in enumerate(sizes):
        while True:
            sums = sums_in_full(objective, points)
            for child in range(len(gains)):
                depth = points[child // 2, 2]
                points[child // 2, 2] += size * (1 - 2 * (child % 2))
                gains[child] = sums_in_full(objective, points) - sums
                points[child // 2, 2] = depth
            weigh(objective.counts, sums, weights, lowest[round_now], True, log, 0)
            child = best_child(objective.counts, sums, gains, log, 0)
            if child < 0:
                break
            points[child // 2, 2] += size * (1 - 2 * (child % 2))
    return points[:, 2]


def staircase(steps):
    treads = [[x, steps - k] for k in range(steps) for x in (1.3 * k, 1.3 * k + 1.3)]
    return extruded([[0, 0], *treads, [1.3 * steps, 0]][::-1], 0.8 * steps)


def milliseconds(call, repeat=3):
    return 1000 * min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat))


def speed():
    settings = Settings()
    weights = np.array(settings.weights, float)
    print("solid        vertices  steps  reconstruct ms  set-up ms  climb ms  in full ms  ratio  same depths")
    solids = [("box", prism(polygon(4))), ("stairs", staircase(4)), ("prism", prism(polygon(15)))]
    solids += [("prism", prism(polygon(25))), ("stairs", staircase(12))]
    for number, (name, known) in enumerate(solids):
        drawing = known.drawn(wobble=0.001)
        sketch = Sketch.of(drawing, known.faces)
        objective = objective_of(sketch)
        trace = climb(objective, settings)
        sizes = np.array(settings.step_sizes) * objective.median_line
        in_full = partial(climb_in_full, objective, weights, floors(objective, settings), sizes, empty_log(0))
        if number == 0:
            in_full()
        start = time.process_time()
        same = np.allclose(in_full(), trace[-1].depths)
        slow, fast = 1000 * (time.process_time() - start), milliseconds(partial(climb, objective, settings))
        whole = milliseconds(partial(sketchapp.reconstruct, drawing.vertices, drawing.edges, method="adaptive"))
        print(
            f"{name:12} {len(drawing.vertices):8} {len(trace) - 1:6} {whole:15.1f}"
            f" {milliseconds(partial(objective_of, sketch)):10.1f} {fast:9.1f} {slow:11.0f} {slow / fast:6.0f}  {same}"
        )


def first_move():
    """Through `sketchapp.climb`, set-up and all."""
    rings = [level(polygon(16, 1 + 0.3 * np.sin(z)), z / 4) for z in range(16)]
    solids = {
        "prism": prism(polygon(100)),
        "wider prism": prism(polygon(167)),
        "vase": loft(*rings),
        "stairs": staircase(82),
    }
    print("\nsolid          lines   steps  first move ms  whole ms  share  ends as reconstruct")
    for name, known in solids.items():
        drawing, start = known.drawn(wobble=0.001), time.process_time()
        steps = sketchapp.climb(drawing.vertices, drawing.edges)
        next(steps)
        last, first = next(steps), time.process_time() - start
        last = deque(chain([last], steps), 1).pop()
        whole = time.process_time() - start
        same = (
            last.depths == sketchapp.reconstruct(drawing.vertices, drawing.edges, method="adaptive").vertices[:, 2]
        ).all()
        times = f"{1000 * first:14.0f} {1000 * whole:9.0f} {first / whole:6.0%}"
        print(f"{name:14} {len(drawing.edges):5} {last.number:7} {times}  {same}")


def accuracy(path):
    """Algorithm 2, on three random views from above of each solid, 700 units across, with its true faces."""
    rng, errors = np.random.default_rng(0), []
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        known = Known(np.array(row["vertices"], float), row["faces"])
        for _ in range(3):
            view = 90 * rng.integers(4) + rng.uniform(15, 75), rng.uniform(15, 45)
            truth, sketch = known.seen(*view), Sketch.of(known.drawn(*view), known.faces)
            traces = (climb(objective_of(sketch), Settings(adaptive=each), sketch.scale) for each in (True, False))
            errors.append([depth_error(t[-1].depths, truth[:, 2]) * 700 / diagonal(truth[:, :2]) for t in traces])
    print("\nviews            adaptive     fixed  ratio")
    for name, kept in ("all", np.array(errors)), ("best of three", np.reshape(errors, (-1, 3, 2)).min(axis=1)):
        adaptive, fixed = kept.mean(axis=0)
        print(f"{name:15} {adaptive:9.1f} {fixed:9.1f} {adaptive / fixed:6.0%}")


def main():
    speed()
    first_move()
    for name in sys.argv[1:]:
        accuracy(Path(name))


if __name__ == "__main__":
    main()
