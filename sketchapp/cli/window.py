"""`sketchapp [FILE...] [--truth TRUTH]`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def open_window(*files: Path, truth: Annotated[list[Path] | None, Parameter(consume_multiple=True)] = None) -> int:
    """Open the window.

    Args:
        files: Drawings to open, or roof predictions to inspect.
        truth: The scenes that the roof predictions are of.
    """
    for path in (*files, *(truth or ())):
        if not path.exists():
            raise ValueError(f"{path}: there is no such file or folder")

    from sketchapp.gui.launch import launch

    if not truth:
        return launch(list(files))
    from sketchapp.gui.roofs.tasks import Request

    return launch([], Request(tuple(map(Path.absolute, files)), tuple(map(Path.absolute, truth))))
