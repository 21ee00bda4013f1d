"""`sketchapp [FILE...] [--truth TRUTH]`"""

import pkgutil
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
    launch = pkgutil.resolve_name("sketchapp.gui.launch:launch")  # the other commands do without Qt
    if not truth:
        return launch(list(files))
    return launch([], (tuple(map(Path.absolute, files)), tuple(map(Path.absolute, truth))))
