"""The questions that can be asked of a whole study, for `sketchapp score` and `sketchapp.inspect` alike."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from sketchapp.jobs.parallel import Progress, unwatched
from sketchapp.roofs.figure import draw_gallery
from sketchapp.roofs.filtering import scene_filter
from sketchapp.roofs.losses import find_losses, sum_losses
from sketchapp.roofs.remedies.batch import remedies_for, save_remedied, try_remedy
from sketchapp.roofs.remedies.steps import RemedyStep
from sketchapp.roofs.remedies.trial import RemedyTrial
from sketchapp.roofs.report import MEASURES, worst_first
from sketchapp.roofs.results import Loss, SceneRow
from sketchapp.roofs.scoring import score_study, usable
from sketchapp.roofs.study import Study
from sketchapp.roofs.thumbnails import Thumbnail

MOST_IN_GALLERY = 120

Watch = Callable[[str], AbstractContextManager[Progress]]  # shows a piece of work's progress, given its title


@dataclass(eq=False)
class Review:
    """Where a method takes a submission's name, None is the first."""

    study: Study
    spreading: dict[str, Any] = field(default_factory=dict)  # `workers` and `cluster`
    watch: Watch = lambda title: nullcontext(unwatched)
    _losses: dict[str, list[Loss]] = field(default_factory=dict)

    @cached_property
    def scenes(self) -> list[Sequence[SceneRow]]:
        """Returns each scene's rows, one for each submission, the worst scene first."""
        with self.watch("Scoring") as progress:
            scored = score_study(self.study, progress=progress, **self.spreading)
            return worst_first(scored, self.study.conventions.ranking)

    def listed(
        self, search: str = "", loss: str | None = None, submission: str | None = None
    ) -> list[Sequence[SceneRow]]:
        """Returns the scenes that pass a filter. Given a loss, only those that have it, with the most to gain first."""
        scenes = self.scenes
        if loss is not None:
            by_id = {rows[0].id: rows for rows in scenes}
            scenes = [by_id[name] for name in self._loss_named(loss, submission).scenes]
        passes = scene_filter(search, self._place_of(submission))
        return [rows for rows in scenes if passes(rows[0].id, rows)]

    def losses(self, submission: str | None = None) -> list[Loss]:
        if (name := self.named(submission)) not in self._losses:
            with self.watch("Finding losses") as progress:
                found = list(find_losses(self.study, name, progress=progress, **self.spreading))
            self._losses[name] = sum_losses(found, self.study.conventions.ranking)
        return self._losses[name]

    def try_in_turn(self, steps: Sequence[RemedyStep], submission: str | None = None) -> list[RemedyTrial]:
        """Tries each remedy on top of those before it. All are tuned on the same half, so the other stays unseen."""
        trials: list[RemedyTrial] = []
        for step in steps:
            trials.append(self._try(step, trials[-1].steps if trials else (), submission))
        return trials

    def try_each(self, submission: str | None = None) -> list[RemedyTrial]:
        """Tries every remedy on its own, and returns the most helpful first and oracles last."""
        remedies = remedies_for(self.study, self.named(submission))
        trials = [self._try(RemedyStep(remedy), (), submission) for remedy in remedies]
        return sorted(trials, key=lambda trial: (trial.is_oracle, -trial.gain))

    def save(self, steps: Sequence[RemedyStep], path: Path, submission: str | None = None) -> int:
        with self.watch("Saving") as progress:
            return save_remedied(self.study, self.named(submission), steps, path, progress)

    def gallery(self, scenes: Sequence[Sequence[SceneRow]], submission: str | None = None) -> bytes:
        """Returns a PNG of the first of these scenes."""
        study, ranking, tiles = self.study, self.study.conventions.ranking, []
        for rows in scenes[:MOST_IN_GALLERY]:
            row = rows[self._place_of(submission)]
            scene, offer = study.scenes[row.id], study.submissions.get(row.submission, {}).get(row.id)
            thumbnail = Thumbnail.of(usable(offer), scene.wireframe, study.conventions_of(scene))
            tiles.append((row.id, MEASURES[ranking].text(row.values.get(ranking)), thumbnail))
        return draw_gallery(tiles, f"{MEASURES[ranking].title} of {len(tiles):,} of {len(scenes):,} scenes")

    def _try(self, step: RemedyStep, earlier: Sequence[RemedyStep], submission: str | None) -> RemedyTrial:
        with self.watch(step.remedy.title) as progress:
            return try_remedy(self.study, self.named(submission), step, earlier, progress=progress, **self.spreading)

    def named(self, submission: str | None) -> str:
        names = list(self.study.submissions)
        if not names:
            raise ValueError("there are no predictions")
        if submission is not None and submission not in names:
            raise ValueError(f"there is no submission {submission}; choose from {', '.join(names)}")
        return names[0] if submission is None else submission

    def _place_of(self, submission: str | None) -> int:
        return 0 if submission is None else list(self.study.submissions).index(self.named(submission))

    def _loss_named(self, name: str, submission: str | None) -> Loss:
        def plain(text: str) -> str:
            return text.lower().replace("-", " ").replace("_", " ").strip()

        losses = self.losses(submission)
        if found := next((loss for loss in losses if plain(loss.name) == plain(name)), None):
            return found
        raise ValueError(f"nothing is lost to {name}; choose from {', '.join(loss.name for loss in losses)}")
