"""Tables 4.2, 4.3 and 4.4 of the thesis, on our objects."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from sketchapp.geometry.arrays import Floats
from sketchapp.hillclimb.settings import Settings
from sketchapp.learn.events import OPTIMISERS, Group, LearningResult, Progress, Result
from sketchapp.learn.fitness import Judge
from sketchapp.learn.optimisers import RECIPES
from sketchapp.learn.plan import Plan
from sketchapp.learn.run import Run, gather, learn_from, samples_of, staged

SPLITS = "abc"
Row = dict[str, str | int | float | list[float] | None]


@dataclass(frozen=True, eq=False)
class Tables:
    plan: Plan
    manual: dict[str, Floats]  # 4.2: (2, objects) errors with adaptive and fixed weights, for each choice of views
    whole: list[LearningResult]  # 4.3: adaptive, then fixed
    halves: list[LearningResult]  # 4.4: by split, then setting

    def rows(self) -> dict[str, list[Row]]:
        return {
            "4.2": [_manual_row(views, *errors) for views, errors in self.manual.items()],
            "4.3": [
                {"weights are": "adaptive" if outcome.plan.adaptive else "fixed", **_row(outcome, result)}
                for outcome in self.whole
                for result in (None, *outcome.results)
            ],
            "4.4": [
                {"split": SPLITS[outcome.plan.split or 0], **_row(outcome, result)}
                for outcome in self.halves
                for result in [None] * (outcome.plan.setting == 1) + outcome.results
            ],
        }


def reproduce(plan: Plan, judge: Judge) -> Run[Tables]:
    """Run the experiments of all three tables. CMA-ES runs beside Learning 1.

    The plan gives the seed, the objects and each search's length.
    """
    objects, others = yield from gather(plan)
    choices = {
        "selected by fixed weights": replace(plan, selector="fixed"),
        "selected by adaptive weights": replace(plan, selector="adaptive"),
        "unselected": replace(plan, selected=False),
    }
    manual = {}
    for views, choice in choices.items():
        work = judge.errors([Settings(), Settings(adaptive=False)], (yield from samples_of(objects, choice, judge)))
        manual[views] = yield from staged(work, f"Table 4.2, {views}")
    plans = [
        replace(plan, split=split, setting=setting, optimiser="both" if setting == 1 else "evolution")
        for split in range(len(SPLITS))
        for setting in RECIPES
    ]
    plans += [replace(plan, split=None, adaptive=adaptive) for adaptive in (True, False)]
    outcomes = []
    for number, each in enumerate(plans):
        outcomes.append((yield from _as_part(learn_from(objects, others, each, judge), number, len(plans))))
    return Tables(plan, manual, outcomes[-2:], outcomes[:-2])


def as_markdown(tables: Tables) -> str:
    plan = tables.plan
    lines = [
        f"Seed {plan.seed}. Searches ran on {plan.training_views} views of each object, selected by {plan.selector} "
        f"weights, for {plan.generations} generations or until {plan.patience} had brought no better best. Views that "
        f"are not shipped came from a {plan.search} search."
    ]
    for name, rows in tables.rows().items():
        body = [_line(_cell(column, value) for column, value in row.items()) for row in rows]
        lines += ["", f"Table {name}", "", _line(map(str.capitalize, rows[0])), "|---" * len(rows[0]) + "|", *body]
    return "\n".join(lines)


def _as_part(run: Run[LearningResult], number: int, count: int) -> Run[LearningResult]:
    """Report a run as one of `count` parts of a single bar, since the searches take nearly all the time."""
    with closing(run):
        while True:
            try:
                event = next(run)
            except StopIteration as finished:
                return finished.value
            if isinstance(event, Progress) and event.stage == "Learning":
                yield Progress("Tables 4.3 and 4.4", (number + event.share) / count)


def _manual_row(views: str, adaptive: Floats, fixed: Floats) -> Row:
    return {
        "views": views,
        "adaptive": float(adaptive.sum()),
        "fixed": float(fixed.sum()),
        "ratio": float(adaptive.sum() / fixed.sum()),
        "objects where adaptive wins": int((adaptive < fixed).sum()),
    }


def _row(outcome: LearningResult, result: Result | None) -> Row:
    """A table's row for a result, or for the manual weights if there is none."""
    row: Row = {"run": "Manual", "weights": None, "generations": None, "evaluations": None}
    if result:
        last = result.last
        name = f"Learning {outcome.plan.setting}" if last.optimiser == "evolution" else OPTIMISERS[last.optimiser]
        row = {"run": name, "weights": list(last.best), "generations": last.number, "evaluations": last.evaluations}
    for group, errors in (result.errors if result else outcome.manual).items():
        row[group.value] = float(errors.sum())
        if group is not Group.TRAINING:
            row[f"{group} gain"] = outcome.improvement(group, result) if result else None
    return row


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(column: str, value: object) -> str:
    if isinstance(value, list):
        return " ".join(f"{weight:.0f}" for weight in value)
    if isinstance(value, float):
        return f"{value:.0%}" if column == "ratio" else f"{value:+.0%}" if column.endswith("gain") else f"{value:,.0f}"
    return "" if value is None else str(value)
