"""`sketchapp learn`"""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from sketchapp.cli.learning import LearningOptions, watch
from sketchapp.cli.output import check_place, say
from sketchapp.formats.weights_json import check_replaceable, write_weights
from sketchapp.hillclimb.settings import PRESETS, Regularity
from sketchapp.learn import run
from sketchapp.learn.events import OPTIMISERS, LearningResult, Result


def learn(
    *,
    options: LearningOptions = LearningOptions(),
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    setting: Literal[1, 2, 3] = 1,
    method: Literal["adaptive", "fixed"] = "adaptive",
    optimiser: Literal["evolution", "cma-es", "both"] = "evolution",
    views: Literal["selected", "unselected"] = "selected",
) -> int:
    """Learn the hill climb's weights on half of the objects, and test them on the other half.

    An interrupted run carries on when the same command is given again.

    Args:
        output: Write the weights to this JSON file.
        setting: The thesis's Learning 1 pins MSDA's weight, 2 pins planarity's, and 3 pins none.
        method: The climb to learn weights for.
        optimiser: With both, CMA-ES gets as many evaluations as the thesis's evolution took.
        views: Learn from each object's best views, as the thesis does, or from random ones.
    """
    plan = replace(
        options.plan(),
        setting=setting,
        adaptive=method == "adaptive",
        optimiser=optimiser,
        selected=views == "selected",
    )
    if output:
        _check_output(output, options.checkpoint)
    with run.judging("learn", plan, options.checkpoint, options.workers, options.cluster) as judge:
        outcome = watch(run.learn(plan, judge))
        say(json.dumps(_as_json(outcome)) if options.json else _as_text(outcome))
        if output:
            write_weights(outcome.best.last.best, output)
    return 0


def _check_output(output: Path, checkpoint: Path | None) -> None:
    check_place(output, ".json")
    if checkpoint and checkpoint.resolve() == output.resolve():
        raise ValueError(f"{output}: the weights and the checkpoint need a file each")
    check_replaceable(output)


def _as_json(outcome: LearningResult) -> dict[str, Any]:
    def of(result: Result) -> dict[str, Any]:
        last = result.last
        fields: dict[str, Any] = {
            "weights": last.best,
            "optimiser": last.optimiser,
            "generations": last.number,
            "evaluations": last.evaluations,
        }
        for group, errors in result.errors.items():
            fields[f"{group}_error_manual"] = outcome.manual[group].sum()
            fields[f"{group}_error_learned"] = errors.sum()
            fields[f"{group}_improvement"] = outcome.improvement(group, result)
        return fields

    objects = {
        group: [
            {"name": sample.known.name, "manual": manual, "learned": learned}
            for sample, manual, learned in zip(samples, outcome.manual[group], outcome.best.errors[group], strict=True)
        ]
        for group, samples in outcome.samples.items()
    }
    return {
        **of(outcome.best),
        "regularities": [regularity.key for regularity in Regularity],
        "seed": outcome.plan.seed,
        "searches": list(map(of, outcome.results)),
        "objects": objects,
    }


def _as_text(outcome: LearningResult) -> str:
    def line(name: str, manual: str, learned: list[str]) -> str:
        return f"{name:30}{manual:>9}" + "".join(f"{cell:>18}" for cell in learned)

    results, ends = outcome.results, [result.last for result in outcome.results]
    lines = [line("Weight", "Manual", [OPTIMISERS[end.optimiser] for end in ends])]
    lines += [line(r.label, f"{PRESETS['manual'][r]:.2f}", [f"{end.best[r]:.2f}" for end in ends]) for r in Regularity]
    lines += ["", line("Generations", "", [str(end.number) for end in ends])]
    lines += [line("Evaluations", "", [f"{end.evaluations:,}" for end in ends]), "", "Error (and gain)"]
    for group, manual in outcome.manual.items():
        cells = [f"{each.errors[group].sum():,.0f} ({outcome.improvement(group, each):+.0%})" for each in results]
        lines.append(line(f"{group.label}, {len(manual)} objects", f"{manual.sum():,.0f}", cells))
    return "\n".join(lines)
