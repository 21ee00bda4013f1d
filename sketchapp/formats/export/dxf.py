"""A page as DXF, with a layer for each style of line. The part is at its true size, in millimetres."""

import re
from pathlib import Path

from ezdxf import units
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new

from sketchapp.cad.page import Page, PageArc, Style, Text
from sketchapp.formats.atomic import atomic_path

CAPITAL_HEIGHT = 0.72  # of the em: DXF sizes text by its capitals
LINE_WEIGHTS = 100  # to the millimetre


def write_dxf(page: Page, path: Path) -> None:
    document, true = new("R2010", units=units.MM), 1 / page.scale
    for style in Style:
        layer = document.layers.add(style.name, lineweight=round(style.value.width * LINE_WEIGHTS))
        if dashes := [true * dash * (-1) ** k for k, dash in enumerate(style.value.dashes)]:
            document.linetypes.add(style.name, [sum(map(abs, dashes)), *dashes])
            layer.dxf.linetype = style.name
    space = document.modelspace()
    for mark in page.marks:
        on = {"layer": mark.style.name}
        if isinstance(mark, Text):
            text = space.add_text(
                _literal(mark.text), height=true * mark.size * CAPITAL_HEIGHT, rotation=mark.angle, dxfattribs=on
            )
            align = TextEntityAlignment.CENTER if mark.centred else TextEntityAlignment.LEFT
            text.set_placement((true * mark.at).tolist(), align=align)
        elif isinstance(mark, PageArc) and mark.sweep > 359.99:
            space.add_circle((true * mark.centre).tolist(), true * mark.radius, on)
        elif isinstance(mark, PageArc):
            centre = (true * mark.centre).tolist()
            space.add_arc(centre, true * mark.radius, mark.start, mark.start + mark.sweep, dxfattribs=on)
        elif mark.filled:
            space.add_solid((true * mark.points).tolist(), on)
        elif len(mark.points) == 2:
            start, end = (true * mark.points).tolist()
            space.add_line(start, end, on)
        else:
            space.add_lwpolyline((true * mark.points).tolist(), dxfattribs=on)
    width, height = true * page.width, true * page.height
    document.set_modelspace_vport(height, (width / 2, height / 2))
    # LibreOffice fits the stated extents to its page. ezdxf leaves a zero corner out of the header, hence both.
    document.header["$EXTMIN"] = space.dxf.extmin = (0, 0, 0)
    document.header["$EXTMAX"] = space.dxf.extmax = (width, height, 0)
    with atomic_path(path) as draft:
        document.saveas(draft)


def _literal(text: str) -> str:
    """DXF would read "%%c" as Ø, "^J" as a line break and "\\U+0041" as A. A caret and a space make a caret."""
    return re.sub(r"%(?=%)|\\(?=[UuMm]\+)", r"\g<0> ", text).replace("^", "^ ")
