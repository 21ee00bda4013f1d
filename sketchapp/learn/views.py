"""The training set (section 3.2): of 18³ views of each object, the ten that are reconstructed best."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from sketchapp.formats.learning_json import Selection, read_views, write_views
from sketchapp.inflate.settings import Settings
from sketchapp.jobs.parallel import parallel_map
from sketchapp.learn.fitness import Work, view_errors
from sketchapp.learn.objects import SHIPPED, SIZE, KnownObject
from sketchapp.learn.plan import VIEWS, Search, Selector
from sketchapp.learn.samples import Angles, Sample

STEPS = range(0, 180, 10)
FINALISTS = 6  # directions that the coarse search tries at every turn of the page
EDGE_ON = 1e-3  # the sine of a face's angle to the line of sight, or a distance on the page over the object's size


def select_views(known: KnownObject, selector: Selector, search: Search) -> Selection:
    """The last angle only turns the page, which changes a climb little, so the coarse search leaves it till last."""
    errors: dict[Angles, float] = {}

    def ranked(views: list[Angles]) -> list[Angles]:
        fresh = [view for view in views if view not in errors]
        found = view_errors(Sample.at_angles(known, fresh), [Settings.checked(selector)])
        errors.update(zip(fresh, found[:, 0].round(6), strict=True))
        return sorted(views, key=errors.__getitem__)

    grid: list[Angles] = [(x, y, 0) for x, y in product(STEPS, STEPS)]
    directions = [view for view in grid if _is_legible(Sample.at_angles(known, [view]))] or grid
    if search == "coarse":
        directions = ranked(directions)[:FINALISTS]
    return Selection(known.name, ranked([(x, y, z) for x, y, _ in directions for z in STEPS])[:VIEWS])


def selected_samples(
    objects: Sequence[KnownObject],
    selector: Selector,
    search: Search,
    folder: Path,
    workers: int | None = None,
    cluster: str | None = None,
) -> Work[list[Sample]]:
    """Views that are not shipped are searched for, and kept in `folder` as each object is done."""
    name = file_name(selector, search)
    shipped, stored = read_views(SHIPPED / name), read_views(folder / name)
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


def file_name(selector: Selector, search: Search) -> str:
    return f"views-{selector}-{search}.json"


def _is_legible(view: Sample) -> bool:
    """No face is edge on and no corner hides another. The thesis weeds such views out by eye."""
    page = view.poses[0, :, :2]
    gaps = np.linalg.norm(page[:, None] - page, axis=2)[np.triu_indices(len(page), 1)]
    return bool(np.abs(view.known.normals @ view.rotations[0, 2]).min() > EDGE_ON and gaps.min() > EDGE_ON * SIZE)
