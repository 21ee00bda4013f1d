"""The scenes that a run has finished, kept beside its output so that it can resume after an interruption."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sketchapp.roofs.predictors.methods import Outcome, Prediction
from sketchapp.roofs.wireframe import Wireframe


class Journal:
    """One line of JSON for each scene. Its name depends on the input and the settings, so runs never mix."""

    def __init__(self, output: Path, files: Sequence[Path], settings: object) -> None:
        states = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        digest = hashlib.sha256(repr((output.name, states, settings)).encode()).hexdigest()
        self.path = output.with_name(f".sketchapp-{digest[:16]}.resume")

    def resume(self) -> dict[str, Prediction]:
        """Returns what earlier runs finished. A line that one left half written is cut off."""
        finished, length = {}, 0
        with self.path.open("a+b") as file:
            file.seek(0)
            for line in file:
                try:
                    name, vertices, edges, confidences, problems = json.loads(line[: line.index(b"\n")])
                    sure = [None if values is None else np.array(values, float) for values in confidences]
                    roof = Wireframe(np.array(vertices, float).reshape(-1, 3), np.array(edges, int).reshape(-1, 2))
                    finished[name] = Prediction(roof, sure[0], sure[1], (), tuple(problems))
                except (ValueError, TypeError):
                    break
                length += len(line)
            file.truncate(length)
        return finished

    def add(self, outcome: Outcome) -> None:
        made = outcome.prediction
        confidences = made.vertex_confidence, made.edge_confidence
        row = outcome.id, made.wireframe.vertices, made.wireframe.edges, confidences, made.problems
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(row, default=np.ndarray.tolist) + "\n")

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
