"""The two kinds of page, the three-view sheet and the tidied drawing, in whichever format the name asks for."""

from pathlib import Path

from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.part import Part
from sketchapp.cad.tidied import tidied_page
from sketchapp.document.document import Document
from sketchapp.formats.registry import PAGE_WRITERS, format_of


def title_of(path: Path) -> str:
    """The file's name as a title, without control characters or bytes that are not text."""
    return "".join(filter(str.isprintable, path.stem))


def write_sheet(part: Part, path: Path) -> None:
    format_of(path, PAGE_WRITERS).resolve()(sheet_of(part, title_of(path)), path)


def write_tidied(document: Document, path: Path) -> None:
    format_of(path, PAGE_WRITERS).resolve()(tidied_page(document.drawing(), document.solve()), path)
