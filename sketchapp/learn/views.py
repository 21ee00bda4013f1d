"""The training set (section 3.2): of 18³ views of each object, the ten that are reconstructed best."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from sketchapp.formats.learning_json import SelectedViews, read_views, write_views
from sketchapp.hillclimb.settings import Settings
from sketchapp.jobs.parallel import parallel_map
from sketchapp.learn.fitness import Work, view_errors
from sketchapp.learn.objects import SHIPPED, SIZE, KnownObject
from sketchapp.learn.plan import VIEWS, Search, Selector
from sketchapp.learn.samples import Angles, Sample

STEPS = range(0, 180, 10)
COARSENESS = 3  # the coarse search turns the page only for the best directions, and by so many steps at a time
EDGE_ON = 1e-3  # the sine of a face's angle to the line of sight, or a distance on the page over the object's size


def select_views(known: KnownObject, selector: Selector, search: Search) -> SelectedViews:
    """The best ten different drawings, each at its best turn of the page.

    Left to itself a search keeps turned and mirrored copies of one or two drawings, and they all fail together.
    """

    def errors(views: list[Angles]) -> dict[Angles, float]:
        found = view_errors(Sample.at_angles(known, views), [Settings.checked(selector)])
        return dict(zip(views, found[:, 0].round(6), strict=True))

    def best(judged: dict[Angles, float]) -> list[Angles]:
        by_direction: dict[tuple[int, int], Angles] = {}
        for view in sorted(judged, key=judged.__getitem__):
            by_direction.setdefault(view[:2], view)
        return list(by_direction.values())[:VIEWS]

    judged = errors(directions(known))
    finalists, turns = (list(judged), STEPS) if search == "full" else (best(judged), STEPS[::COARSENESS])
    return SelectedViews(known.name, best(judged | errors([(x, y, z) for x, y, _ in finalists for z in turns[1:]])))


def directions(known: KnownObject) -> list[Angles]:
    """The angles of each different drawing in which no face is edge on and no corner hides another.

    The thesis weeds out bad views by eye.
    """
    from scipy.spatial.distance import pdist

    grid: list[Angles] = [(x, y, 0) for x, y in product(STEPS, STEPS)]
    sample = Sample.at_angles(known, grid)
    drawings: dict[bytes, Angles] = {}
    for view, pose, rotation in zip(grid, sample.poses, sample.rotations, strict=True):
        gaps = np.sort(pdist(pose[:, :2]))  # which neither a turn nor a mirror changes
        if gaps[0] > EDGE_ON * SIZE and np.abs(known.normals @ rotation[2]).min() > EDGE_ON:
            drawings.setdefault(gaps.round(3).tobytes(), view)
    return list(drawings.values()) or grid


def selected_samples(
    objects: Sequence[KnownObject],
    selector: Selector,
    search: Search,
    folder: Path,
    workers: int | None = None,
    cluster: str | None = None,
) -> Work[list[Sample]]:
    """Returns each object's best views. Any that are not shipped are searched for, and kept in `folder`."""
    name = file_name(selector, search)
    shipped, stored = shipped_views(selector), read_views(folder / name)
    if missing := [known for known in objects if known.digest not in shipped and known.digest not in stored]:
        select = partial(select_views, selector=selector, search=search)
        found = parallel_map(select, missing, len(missing), workers=workers, cluster=cluster)
        folder.mkdir(parents=True, exist_ok=True)
        yield 0.0
        for done, (selection, known) in enumerate(zip(found, missing, strict=True), 1):
            stored[known.digest] = selection
            write_views(stored, folder / name)
            yield done / len(missing)
    selections = shipped | stored
    return [Sample.at_angles(known, selections[known.digest].angles) for known in objects]


def shipped_views(selector: Selector) -> dict[str, SelectedViews]:
    """The shipped views, by each object's digest. They come from the full search."""
    return read_views(SHIPPED / file_name(selector, "full"))


def file_name(selector: Selector, search: Search) -> str:
    return f"views-{selector}-{search}.json"
