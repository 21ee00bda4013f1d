"""What `sketchapp learn` and `sketchapp tables` share: their options, and showing a run as it goes."""

from __future__ import annotations

import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cyclopts import Parameter
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

from sketchapp.cli.output import RESUMABLE, complain, say
from sketchapp.learn.events import OPTIMISERS, Generation, Pace, Progress, Skipped
from sketchapp.learn.plan import Plan, Search, Selector
from sketchapp.learn.run import Run

Value = TypeVar("Value")
LOGGED_SECONDS = 10.0  # between lines of progress, where there is no terminal to draw a bar on


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class LearningOptions:
    """
    Args:
        quick: A shorter search, on three views of each object. The test is the same.
        seed: Decides the halves and the search, so that a run can be repeated.
        json: Print the result as JSON.
        generations: The most that a search may take: 100, or 15 if quick.
        patience: Stop a search after this many generations with no better best.
        training_views: How many of each object's ten views a search uses.
        objects: A folder or file of OBJ, STL or OFF meshes, or a JSONL list of solids, to add. May be repeated.
        only: Leave out the objects that come with Sketchapp.
        judge_on: Solids that are never learned from, to compare the weights on afterwards. May be repeated.
        selector: The climb that picks each object's ten best views.
        search: For views that are not shipped: full climbs every different drawing of the 18³, and coarse about 150.
        checkpoint: The file to resume from and keep. Without it, one is kept in the cache until the run ends.
        workers: How many processes to use. The default is one for each core.
        cluster: Climb on the Dask cluster whose scheduler has this address.
    """

    quick: bool = False
    seed: int = 0
    json: bool = False
    generations: int | None = None
    patience: int = Plan.patience
    training_views: int | None = None
    objects: tuple[Path, ...] = ()
    only: bool = False
    judge_on: tuple[Path, ...] = ()
    selector: Selector = Plan.selector
    search: Search = Plan.search
    checkpoint: Path | None = None
    workers: int | None = None
    cluster: str | None = None

    def plan(self) -> Plan:
        plan = Plan(
            seed=self.seed,
            patience=self.patience,
            selector=self.selector,
            search=self.search,
            objects=self.objects,
            shipped=not self.only,
            others=self.judge_on,
        )
        return (plan.quick() if self.quick else plan).sized(self.generations, self.training_views)


def watch(run: Run[Value]) -> Value:
    """Run to the end, with progress on standard error."""
    console, pace, best = Console(stderr=True), Pace(), ""
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TextColumn("{task.fields[notes]}")
    logged = console.get_time()
    with closing(run), Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1, notes="")
        try:
            while True:
                match event := next(run):
                    case Skipped():
                        complain(f"skipped {event.message}")
                    case Generation():
                        best = f"{OPTIMISERS[event.optimiser]} generation {event.number}, error {event.best_error:,.0f}"
                    case Progress():
                        notes = "; ".join(filter(None, [pace.time_left(event), best]))
                        bar.update(task, description=event.stage, completed=event.share, notes=notes)
                        if not console.is_terminal and console.get_time() > logged + LOGGED_SECONDS:
                            say(f"{event.stage}: {event.share:.0%}; {notes}", sys.stderr)
                            logged = console.get_time()
        except StopIteration as finished:
            return finished.value
        except KeyboardInterrupt:
            complain(RESUMABLE)
            raise
