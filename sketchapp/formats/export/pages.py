"""The two kinds of page, the three-view sheet and the tidied drawing, in whichever format the name asks for."""

from pathlib import Path

from sketchapp.document.document import Document
from sketchapp.formats.registry import PAGE_WRITERS, format_of
from sketchapp.part.part import Part
from sketchapp.part.tidied import tidied_page


def write_sheet(part: Part, path: Path) -> None:
    from sketchapp.part.sheet import sheet_of

    title = "".join(filter(str.isprintable, path.stem))
    format_of(path, PAGE_WRITERS).resolve()(sheet_of(part, title), path)


def write_tidied(document: Document, path: Path) -> None:
    format_of(path, PAGE_WRITERS).resolve()(tidied_page(document.drawing(), document.solve()), path)
