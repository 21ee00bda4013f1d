"""Which code reads or writes each kind of file. To add a format, add a row: its module is imported when it is used."""

import os
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.document.document import Document
from sketchapp.geometry.solid import Solid


class Format(NamedTuple):
    name: str  # for a file dialog
    function: str  # as module:name, within this package
    holds_status: bool = False  # so a solid that was not solved cannot pass for one that was

    def resolve(self) -> Callable[..., Any]:
        return pkgutil.resolve_name(f"{__package__}.{self.function}")


# function(path) -> Document
DRAWING_READERS = {
    ".json": Format("Sketchapp drawing", "drawing_json:read_drawing"),
    ".svg": Format("SVG drawing", "svg:read_svg"),
    ".dxf": Format("DXF drawing", "dxf:read_dxf"),
    ".png": Format("PNG picture", "picture:read_picture"),
    ".jpg": Format("JPEG picture", "picture:read_picture"),
    ".jpeg": Format("JPEG picture", "picture:read_picture"),
}
# function(document, path)
DRAWING_WRITERS = {
    ".json": Format("Sketchapp drawing", "drawing_json:write_drawing"),
}
# function(solid, path)
SOLID_WRITERS = {
    ".obj": Format("Wavefront OBJ", "obj:write_obj"),
    ".json": Format("Solid as JSON", "solid_json:write_solid", holds_status=True),
}


def load(path: str | os.PathLike[str]) -> Document:
    """Open a drawing. Raises ValueError, naming the file and the cause, if it is not one."""
    return format_of(path, DRAWING_READERS).resolve()(Path(path))


def save(value: Document | Solid, path: str | os.PathLike[str]) -> None:
    """Write a drawing or a solid in the format of the path's extension. A failure leaves any existing file whole."""
    if not isinstance(value, Document | Solid):
        raise ValueError(f"only a Document or a Solid can be saved, not {type(value).__name__}")
    format_of(path, DRAWING_WRITERS if isinstance(value, Document) else SOLID_WRITERS).resolve()(value, Path(path))


def format_of(path: str | os.PathLike[str], formats: dict[str, Format]) -> Format:
    if (extension := Path(path).suffix.lower()) not in formats:
        raise ValueError(f"{os.fspath(path)}: the name must end in {' or '.join(formats)}")
    return formats[extension]
