"""Learning: reconstructions a second on one core and on two, and a worker's memory.

    python -m benchmarks.learn

The work is one generation: 14 random weights on the ten selected views of half of the objects.
"""

import resource
import sys
import time

import numpy as np

from sketchapp.hillclimb.settings import Settings
from sketchapp.jobs.parallel import parallel_map
from sketchapp.learn.fitness import object_errors
from sketchapp.learn.objects import read_objects
from sketchapp.learn.plan import VIEWS, Plan
from sketchapp.learn.run import cache_folder
from sketchapp.learn.views import selected_samples

GENERATION = 14  # about how many new weights the evolution tries in one


def measured(task):
    """The CPU seconds that a task takes, and its process's peak memory in MiB."""
    start = time.process_time()
    object_errors(task)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    try:
        next(selected_samples(read_objects([], shipped=True).objects[::2], Plan.selector, Plan.search, cache_folder()))
        raise SystemExit("the shipped views are out of date: run scripts/select_views.py")
    except StopIteration as end:
        samples = sorted(end.value, key=lambda sample: -len(sample.known.solid.vertices))
    candidates = [Settings(tuple(row)) for row in np.random.default_rng(0).uniform(0, 100, (GENERATION, 12))]
    tasks, count = [(sample, candidates) for sample in samples], len(samples) * VIEWS * GENERATION
    print("workers  a second  speed-up  a CPU second  cores granted  parent's share  peak MiB  full run, min")
    rates = []
    for workers in (1, 2):
        list(parallel_map(measured, tasks[-4:], 4, workers=workers))  # start the processes, and load the kernel
        start, own = time.perf_counter(), time.process_time()
        seconds, memory = np.transpose(list(parallel_map(measured, tasks, len(tasks), workers=workers)))
        wall, own = time.perf_counter() - start, time.process_time() - own - seconds.sum() * (workers == 1)
        rates.append(count / wall)
        print(
            f"{workers:7} {rates[-1]:9.0f} {rates[-1] / rates[0]:9.2f} {count / seconds.sum():13.0f}"
            f" {seconds.sum() / wall:14.2f} {own / seconds.sum():15.1%} {memory.max():9.0f}"
            f" {Plan.generations * wall / 60:14.0f}"
        )


if __name__ == "__main__":
    main()
