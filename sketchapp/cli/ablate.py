"""`sketchapp ablate SCENES... [--scene ID]`"""

import json as json_module
from pathlib import Path

from sketchapp.cli.output import complain, say
from sketchapp.cli.progress import progress_bar
from sketchapp.cli.scenes import SceneOptions
from sketchapp.roofs.predictors.ablation import TERMS, ablate_study, mean_scores
from sketchapp.roofs.predictors.batch import read_scenes
from sketchapp.roofs.results import are_simulated
from sketchapp.roofs.text_report import aligned


def ablate(
    *scenes: Path,
    scene: str | None = None,
    json: bool = False,
    options: SceneOptions = SceneOptions(),
) -> int:
    """Print Tables 1 and 2 of Rozumnyi's paper for your scenes: WED by method, and its terms in one scene.

    Args:
        scenes: Shards, records or folders of them, with their truth.
        scene: The id of the scene for Table 2. The default is the first.
        json: Print both tables as JSON.
    """
    if not scenes:
        raise ValueError("name the scenes")
    with progress_bar("Reading") as progress:
        study = options.study(None, read_scenes(scenes, progress))
    if scene is not None and (scene not in study.scenes or study.scenes[scene].wireframe is None):
        raise ValueError(f"there is no scene {scene} with a true wireframe")
    with progress_bar("Predicting") as progress:
        ablations = list(ablate_study(study, progress=progress, **options.spreading))
    failures = [f"scene {each.id} has an empty prediction: {each.failure}" for each in ablations if each.failure]
    for notice in *study.notices(), *failures:
        complain(notice)

    means, single = mean_scores(ablations), next(each for each in ablations if scene in (None, each.id))
    simulated, unit = are_simulated(study.scenes), study.conventions_of(study.scenes[single.id]).unit
    if json:
        about = {"scenes": len(ablations), "simulated": simulated, "scene": single.id, "unit": unit}
        say(json_module.dumps({**about, "table_1": means, "table_2": single.terms}))
        return 0
    say(f"Table 1. Mean WED over {len(ablations):,} {'simulated ' * simulated}scene{'s' * (len(ablations) > 1)}\n")
    say(aligned([["Method", "WED", ""], *([name, f"{mean:.3f}", ""] for name, mean in means.items())]))
    say("\n" + aligned([[f"Table 2. The terms of WED in {single.id}, in {unit}", ""]]) + "\n")
    rows = [
        [name, *(f"{value:.{3 if key == 'wed' else 1}f}" for key, value in terms.items()), ""]
        for name, terms in single.terms.items()
    ]
    say(aligned([["Method", *TERMS.values(), ""], *rows]))
    return 0
