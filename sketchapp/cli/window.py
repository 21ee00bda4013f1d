"""`sketchapp [FILE...]`"""

from pathlib import Path


def open_window(*files: Path) -> int:
    """Open the window.

    Args:
        files: Drawings to open.
    """
    for path in files:
        if not path.exists():
            raise ValueError(f"{path}: there is no such file or command")

    from sketchapp.gui.launch import launch

    return launch(list(files))
