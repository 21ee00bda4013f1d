"""Which code reads or writes each kind of file. To add a format, add a row: its module is imported when it is used."""

import os
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.cad.part import Part
from sketchapp.document.document import Document
from sketchapp.geometry.solid import Solid


class Format(NamedTuple):
    name: str  # for a file dialog
    function: str  # as module:name, within this package
    holds_status: bool = False  # so a solid that was not solved cannot pass for one that was
    of_part: bool = True  # a solid's writer is given the finished Part, rather than the Solid

    def resolve(self) -> Callable[..., Any]:
        return pkgutil.resolve_name(f"{__package__}.{self.function}")


# function(path) -> Document
DRAWING_READERS = {
    ".json": Format("Sketchapp drawing", "drawing_json:read_drawing"),
    ".svg": Format("SVG drawing", "svg:read_svg"),
    ".svgz": Format("SVG drawing", "svg:read_svg"),
    ".dxf": Format("DXF drawing", "dxf:read_dxf"),
    ".pdf": Format("PDF drawing or scan", "pdf:read_pdf"),
} | dict.fromkeys(
    (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif"),
    Format("Picture", "picture:read_picture"),
)
DWG_ADVICE = (
    "DWG is AutoCAD's own format, and cannot be read. Save it as DXF or PDF from your CAD program, "
    "or convert it with the free ODA File Converter or LibreDWG's dwg2dxf"
)
# function(document, path)
DRAWING_WRITERS = {
    ".json": Format("Sketchapp drawing", "drawing_json:write_drawing"),
    ".svg": Format("Tidied drawing, SVG", "export.pages:write_tidied"),
    ".dxf": Format("Tidied drawing, DXF", "export.pages:write_tidied"),
    ".pdf": Format("Tidied drawing, PDF", "export.pages:write_tidied"),
    ".png": Format("Tidied drawing, PNG", "export.pages:write_tidied"),
}
# function(part or solid, path)
SOLID_WRITERS = {
    ".step": Format("STEP", "export.step:write_step"),
    ".stp": Format("STEP", "export.step:write_step"),
    ".3mf": Format("3MF", "export.three_mf:write_3mf"),
    ".stl": Format("STL", "export.stl:write_stl"),
    ".obj": Format("Wavefront OBJ", "export.obj:write_obj"),
    ".glb": Format("Binary glTF", "export.glb:write_glb"),
    ".ply": Format("PLY", "export.ply:write_ply"),
    ".pdf": Format("Three-view sheet, PDF", "export.pages:write_sheet"),
    ".svg": Format("Three-view sheet, SVG", "export.pages:write_sheet"),
    ".dxf": Format("Three-view sheet, DXF", "export.pages:write_sheet"),
    ".png": Format("Picture, PNG", "export.png:write_picture"),
    ".gif": Format("Animation, GIF", "export.gif:write_gif", of_part=False),
    ".json": Format("Solid as JSON", "solid_json:write_solid", holds_status=True, of_part=False),
}
# function(page, path)
PAGE_WRITERS = {
    ".svg": Format("SVG", "export.svg:write_svg"),
    ".dxf": Format("DXF", "export.dxf:write_dxf"),
    ".pdf": Format("PDF", "export.pdf:write_pdf"),
    ".png": Format("PNG", "export.png:write_page"),
}


def load(path: str | os.PathLike[str]) -> Document:
    """Open a drawing. Raises ValueError, naming the file and the cause, if it is not one."""
    if Path(path).suffix.lower() == ".dwg":
        raise ValueError(f"{os.fspath(path)}: {DWG_ADVICE}")
    return format_of(path, DRAWING_READERS).resolve()(Path(path))


def save(value: Document | Solid | Part, path: str | os.PathLike[str]) -> None:
    """Write a drawing or a solid in the format of the path's extension. A failure leaves any existing file whole."""
    if not isinstance(value, Document | Solid | Part):
        raise ValueError(f"only a Document or a Solid can be saved, not {type(value).__name__}")
    writer = format_of(path, DRAWING_WRITERS if isinstance(value, Document) else SOLID_WRITERS)
    if isinstance(value, Document):
        value = value.with_body()
    elif isinstance(value, Solid) and writer.of_part:
        value = Part.of(value)
    elif isinstance(value, Part) and not writer.of_part:
        value = value.source
    writer.resolve()(value, Path(path))


def format_of(path: str | os.PathLike[str], formats: dict[str, Format]) -> Format:
    if (extension := Path(path).suffix.lower()) not in formats:
        raise ValueError(f"{os.fspath(path)}: the name must end in {' or '.join(formats)}")
    return formats[extension]
