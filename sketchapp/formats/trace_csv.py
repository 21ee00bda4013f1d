"""The steps of a hill climb as CSV, one to a row. The depths at any step are the sums of the moves so far."""

import csv
from pathlib import Path

from sketchapp.formats.atomic import atomic_path
from sketchapp.hillclimb.settings import Regularity
from sketchapp.hillclimb.trace import Trace


def write_trace(trace: Trace, path: Path) -> None:
    keys = [regularity.key for regularity in Regularity]
    moves = [("", ""), *zip(trace.moved.tolist(), trace.distances.tolist(), strict=True)]
    with atomic_path(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["step", "vertex", "distance", "round", "objective", *keys, *(f"weight_{key}" for key in keys)])
        for k, move in enumerate(moves):
            table.writerow([k, *move, trace.rounds[k], trace.objectives[k], *trace.terms[k], *trace.weights[k]])
