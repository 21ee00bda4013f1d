"""`sketchapp.inspect`: the inspector from a notebook or a script."""

from __future__ import annotations

import base64
import html
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from sketchapp.roofs import text_report
from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.explaining import explain
from sketchapp.roofs.figure import draw_figure
from sketchapp.roofs.paired import PairedComparison, comparisons
from sketchapp.roofs.remedies.batch import check_savable
from sketchapp.roofs.remedies.steps import RemedyStep
from sketchapp.roofs.remedies.trial import RemedyTrial
from sketchapp.roofs.report import Summary, summaries
from sketchapp.roofs.results import Loss, SceneRow
from sketchapp.roofs.review import Review
from sketchapp.roofs.scoring import task_for
from sketchapp.roofs.study import Study, catalogue_of, open_study, paths_in

MOST_SCENES_INLINE = 20

Item = TypeVar("Item")


class Findings(list[Item]):
    """A list that prints as a table."""

    def __init__(self, items: Iterable[Item], text: str) -> None:
        super().__init__(items)
        self.text = text

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class GallerySheet:
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(eq=False)
class Inspection:
    """Either the window's process, or the costs and a figure of the worst scene.

    Either way it answers questions about the whole. Where `submission` is not given, it is the first.
    """

    _open: Callable[[], Study]
    process: subprocess.Popen[bytes] | None = None
    text: str = "Opened in the Sketchapp inspector."
    png: bytes | None = None
    rows: list[SceneRow] = field(default_factory=list)  # worst first
    _shown_in: int | None = None  # the notebook cell

    @cached_property
    def totals(self) -> dict[str, Summary]:
        """The totals by submission. Each has Building3D's pooled scores as `building3d`."""
        return summaries(self._review.scenes)

    @cached_property
    def comparisons(self) -> dict[str, PairedComparison]:
        """Each later submission against the first: wins, losses and a paired confidence interval."""
        return comparisons(self._review.scenes, self._review.study.conventions.ranking)

    def losses(self, submission: str | None = None) -> Findings[Loss]:
        """What loses the most, by kind of error, by term and by edge class. Each lists its `scenes`."""
        name, ranking = self._review.named(submission), self._review.study.conventions.ranking
        found = self._review.losses(name)
        return Findings(found, text_report.losses_as_text(name, found, ranking))

    def remedies(
        self, *remedies: str, submission: str | None = None, output: str | os.PathLike[str] | None = None
    ) -> Findings[RemedyTrial]:
        """Apply remedies such as "weld" or "drop-short=0.5" in turn, or with none named try each on its own.

        A threshold that is not given is found on half the scenes. `output` names a new submission to save.
        """
        review, steps = self._review, [RemedyStep.parse(text) for text in remedies]
        name, trials = review.named(submission), []
        if output is not None:
            check_savable(steps, Path(output), review.study.paths)
        if review.study.has_truth or output is None:
            trials = review.try_in_turn(steps, name) if steps else review.try_each(name)
        if output is not None:
            review.save(trials[-1].steps if trials else steps, Path(output), name)
        return Findings(trials, text_report.trials_as_text(name, trials) if trials else f"Saved {output}.")

    def gallery(self, filter: str = "", *, loss: str | None = None, submission: str | None = None) -> GallerySheet:
        """Thumbnails of the scenes that match a filter such as "hss < 0.3", or that have a loss; the worst first."""
        return GallerySheet(self._review.gallery(self._review.listed(filter, loss, submission), submission))

    @cached_property
    def _review(self) -> Review:
        return Review(self._open())

    def _explain_inline(self) -> None:
        study, scenes = self._review.study, self._review.scenes
        worst = explain(task_for(study, study.scenes[scenes[0][0].id]), scenes[0][0].submission)
        blocks = (
            text_report.costs_as_text(worst),
            text_report.table_as_text(study, scenes, most=MOST_SCENES_INLINE),
            text_report.totals_as_text(study, scenes),
            text_report.notices_as_text(study, scenes),
        )
        self.text, self.png = "\n\n".join(block for block in blocks if block), draw_figure(worst)
        self.rows = [row for rows in scenes for row in rows]

    def __repr__(self) -> str:
        return self.text

    def _repr_png_(self) -> bytes | None:
        return self.png

    def _repr_html_(self) -> str:
        image = f'<img src="data:image/png;base64,{base64.b64encode(self.png).decode()}">' if self.png else ""
        return f"{image}<pre>{html.escape(self.text)}</pre>"

    def _ipython_display_(self) -> None:
        """Once in a cell, although as the cell's last value it is asked a second time."""
        from IPython.display import display

        if self._shown_in != (cell := _notebook().execution_count):
            figure = {"image/png": base64.b64encode(self.png).decode()} if self.png else None
            for bundle in filter(None, (figure, {"text/plain": self.text})):
                display(bundle, raw=True)
        self._shown_in = cell


def inspect(
    predictions: Any,
    truth: Any = None,
    *,
    year: int | None = None,
    unit: Unit | None = None,
    up: Up | None = None,
    threshold: float | None = None,
    window: bool | None = None,
) -> Inspection:
    """Open the inspector in a process of its own and return at once. With no display, show the costs here instead.

    Args:
        predictions: A (vertices, edges) pair, a dict of those by scene id, records, or paths. A dict of any of these,
            by name, compares submissions.
        truth: Likewise. Records and shards also bring their clouds and views.
        year: The challenge's year, which sets the unit, the up direction and the ranking metric.
        unit: The unit of the coordinates, if it is not the year's. Bare arrays are taken to be in metres.
        up: The up direction, such as "-y".
        threshold: How near is correct, in the scenes' unit. The default is 0.5 m for HSS, and 1 m for Building3D.
        window: False shows the costs here even if there is a display.
    """
    Conventions().overridden(year, unit, up, threshold)
    inspection = Inspection(partial(open_study, predictions, truth, year=year, unit=unit, up=up, threshold=threshold))
    if _has_display() if window is None else window:
        sides = _portable(predictions, "prediction"), _portable(truth, "truth")
        inspection.process = _open_window((*sides, year, unit, up, threshold))
        return inspection
    inspection._explain_inline()
    if _notebook():
        inspection._ipython_display_()
    else:
        print(inspection)
    return inspection


def _notebook() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _has_display() -> bool:
    if os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
        return False
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _portable(source: Any, name: str) -> Any:
    """Files are left for the window to read, which may take long. Arrays are checked here."""
    if (paths := [] if source is None else paths_in(source)) is not None:
        if absent := [path for path in paths if not path.exists()]:
            raise ValueError(f"{absent[0]}: no such file or folder")
        return tuple(path.absolute() for path in paths)
    catalogue = catalogue_of(source, name)
    entries = [entry for group in catalogue.groups.values() for entry in group]
    if len(entries) == 1 and entries[0].fault:
        raise ValueError(f"{name}: {entries[0].fault}")
    return catalogue


def _open_window(request: tuple[Any, ...]) -> subprocess.Popen[bytes]:
    # A file, unlike a pipe, never makes us wait for the child. Its own session spares it the kernel's interrupts.
    with tempfile.TemporaryFile() as file:
        pickle.dump(request, file)
        file.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "sketchapp.gui.roofs"],
            stdin=file,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
