"""Algorithm 3: how well some weights reconstruct known objects."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from sketchapp.formats.learning_json import read_checkpoint, write_checkpoint
from sketchapp.geometry.arrays import Floats
from sketchapp.hillclimb.climb import FLOOR, climb
from sketchapp.hillclimb.error import depth_error
from sketchapp.hillclimb.objective import objective_of
from sketchapp.hillclimb.settings import Settings
from sketchapp.hillclimb.sketch import Sketch
from sketchapp.hillclimb.topology import Topology
from sketchapp.jobs.parallel import parallel_map
from sketchapp.learn.samples import Sample

Result = TypeVar("Result")
Work = Generator[float, None, Result]  # yields the share that is done


def reconstructions(sample: Sample, candidates: Sequence[Settings]) -> Iterator[list[Floats]]:
    """Yields, for each view, the depths that each candidate finds, given the true faces."""
    solid = sample.known.solid
    topology = Topology(solid.edges, solid.faces, solid.vertices)
    for pose in sample.poses:
        sketch = Sketch.of_view(topology, pose[:, :2])
        objective = objective_of(sketch)
        yield [climb(objective, settings, sketch.scale)[-1].depths for settings in candidates]


def view_errors(sample: Sample, candidates: Sequence[Settings]) -> Floats:
    """The (views, candidates) errors of depth, by Algorithm 2."""
    views = zip(reconstructions(sample, candidates), sample.poses, strict=True)
    return np.array([[depth_error(depths, pose[:, 2]) for depths in found] for found, pose in views])


def object_errors(task: tuple[Sample, Sequence[Settings]]) -> list[float]:
    """One object's part in each candidate's total."""
    errors = view_errors(*task)
    return (errors.min(axis=0) if task[0].selected else errors.mean(axis=0)).round(6).tolist()


@dataclass
class Judge:
    """Measures errors, on all cores or a cluster, and never the same one twice.

    Its memory is the whole of a checkpoint. A search depends only on its seed and on these errors, so run again it
    passes at once through all that it did before.
    """

    checkpoint: Path | None = None
    workers: int | None = None
    cluster: str | None = None
    known: dict[str, dict[str, float]] = field(init=False)

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise ValueError("the number of workers must be at least 1")
        self.known = read_checkpoint(self.checkpoint) if self.checkpoint else {}
        self._save()  # a checkpoint that cannot be written should fail before any work is done

    def errors(self, candidates: Sequence[Settings], samples: Sequence[Sample]) -> Work[Floats]:
        """Returns the (candidates, samples) errors. Algorithm 3's fitness is minus the sum of a row."""
        rows = {settings: self.known.setdefault(_key(settings), {}) for settings in candidates}
        largest_first = sorted(samples, key=lambda sample: -len(sample.known.solid.vertices))  # so cores end together
        wanted = ((sample, [each for each in rows if sample.digest not in rows[each]]) for sample in largest_first)
        if tasks := [task for task in wanted if task[1]]:
            shares = np.cumsum([len(sample.known.solid.vertices) ** 2 * len(missing) for sample, missing in tasks])
            results = parallel_map(object_errors, tasks, len(tasks), workers=self.workers, cluster=self.cluster)
            try:
                for errors, (sample, missing), share in zip(results, tasks, shares / shares[-1], strict=True):
                    for settings, error in zip(missing, errors, strict=True):
                        rows[settings][sample.digest] = error
                    yield float(share)
            finally:
                self._save()
        return np.array([[rows[settings][sample.digest] for sample in samples] for settings in candidates])

    def _save(self) -> None:
        if self.checkpoint:
            write_checkpoint(self.known, self.checkpoint)


def _key(settings: Settings) -> str:
    method = f"adaptive above {FLOOR}" if settings.adaptive else "fixed"
    return " ".join([method, *(repr(float(w)) for w in settings.weights)])
