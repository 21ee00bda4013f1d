"""`sketchapp.inspect`: the inspector from a notebook or a script."""

from __future__ import annotations

import base64
import html
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from typing import Any

from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.results import Row
from sketchapp.roofs.study import Study, catalogue_of, open_study, paths_in

MOST_SCENES_INLINE = 20


@dataclass(eq=False)
class Inspection:
    """Either the window's process, or the costs and a figure of the worst scene."""

    process: subprocess.Popen[bytes] | None = None
    text: str = "Opened in the Sketchapp inspector."
    png: bytes | None = None
    rows: list[Row] = field(default_factory=list)  # worst first
    _shown_in: int | None = None  # the notebook cell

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
        window: False shows the costs here even if there is a display.
    """
    Conventions().overridden(year, unit, up)
    if _has_display() if window is None else window:
        return Inspection(
            _open_window((_portable(predictions, "prediction"), _portable(truth, "truth"), year, unit, up))
        )
    inspection = _inline(open_study(predictions, truth, year=year, unit=unit, up=up))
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


def _inline(study: Study) -> Inspection:
    from sketchapp.roofs.explanation import explain
    from sketchapp.roofs.figure import draw_figure
    from sketchapp.roofs.report import worst_first
    from sketchapp.roofs.scoring import score_study, task_for
    from sketchapp.roofs.text_report import as_text, costs_as_text

    scenes = worst_first(score_study(study), study.conventions.ranking)
    worst = explain(task_for(study, study.scenes[scenes[0][0].id]), scenes[0][0].submission)
    costs = costs_as_text(worst) if study.submissions else ""
    text = "\n\n".join(filter(None, [costs, as_text(study, scenes, most=MOST_SCENES_INLINE)]))
    return Inspection(None, text, draw_figure(worst), [row for rows in scenes for row in rows])
