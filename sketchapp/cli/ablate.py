"""`sketchapp ablate SCENES... [--scene ID]`"""

import json as json_module
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sketchapp.cli.errors import complain
from sketchapp.cli.progress import progress_bar
from sketchapp.geometry.conventions import Unit, Up


def ablate(
    *scenes: Path,
    scene: str | None = None,
    json: bool = False,
    year: Literal[2024, 2025, 2026] | None = None,
    unit: Unit | None = None,
    up: Annotated[Up | None, Parameter(allow_leading_hyphen=True)] = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> int:
    """Print Tables 1 and 2 of Rozumnyi's paper for your scenes: WED by method, and its terms in one scene.

    Args:
        scenes: Shards, records or folders of them, with their truth.
        scene: The id of the scene for Table 2. The default is the first.
        json: Print both tables as JSON.
        year: The challenge's year, if the files' own hints mislead.
        unit: The unit of the coordinates.
        up: The up direction.
        workers: How many processes to use. The default is one for each core.
        cluster: Work on the Dask cluster whose scheduler has this address.
    """
    from sketchapp.roofs.predictors.ablation import TERMS, ablate_study, mean_scores
    from sketchapp.roofs.predictors.batch import read_scenes
    from sketchapp.roofs.results import are_simulated
    from sketchapp.roofs.study import open_study
    from sketchapp.roofs.text_report import aligned

    if not scenes:
        raise ValueError("name the scenes")
    with progress_bar("Reading") as progress:
        study = open_study(None, read_scenes(scenes, progress), year=year, unit=unit, up=up)
    if scene is not None and (scene not in study.scenes or study.scenes[scene].wireframe is None):
        raise ValueError(f"there is no scene {scene} with a true wireframe")
    with progress_bar("Predicting") as progress:
        ablations = list(ablate_study(study, workers=workers, cluster=cluster, progress=progress))
    failures = [f"scene {each.id} has an empty prediction: {each.failure}" for each in ablations if each.failure]
    for notice in *study.notices(), *failures:
        complain(notice)

    means, single = mean_scores(ablations), next(each for each in ablations if scene in (None, each.id))
    simulated, unit = are_simulated(study.scenes), study.conventions_of(study.scenes[single.id]).unit
    if json:
        about = {"scenes": len(ablations), "simulated": simulated, "scene": single.id, "unit": unit}
        print(json_module.dumps({**about, "table_1": means, "table_2": single.terms}))
        return 0
    print(f"Table 1. Mean WED over {len(ablations):,} {'simulated ' * simulated}scene{'s' * (len(ablations) > 1)}\n")
    print(aligned([["Method", "WED", ""], *([name, f"{mean:.3f}", ""] for name, mean in means.items())]))
    print("\n" + aligned([[f"Table 2. The terms of WED in {single.id}, in {unit}", ""]]) + "\n")
    rows = [
        [name, *(f"{value:.{3 if key == 'wed' else 1}f}" for key, value in terms.items()), ""]
        for name, terms in single.terms.items()
    ]
    print(aligned([["Method", *TERMS.values(), ""], *rows]))
    return 0
