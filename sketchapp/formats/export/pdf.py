"""A page as PDF."""

from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from sketchapp.cad.page import Arc, Page, Text
from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.export.pages import title_of


def write_pdf(page: Page, path: Path) -> None:
    canvas = Canvas(None, (page.width * mm, page.height * mm))
    canvas.setTitle(title_of(path))
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("Sketchapp")
    canvas.scale(mm, mm)
    for mark in page.marks:
        pen = mark.style.value
        canvas.saveState()
        canvas.setStrokeColor(pen.colour)
        canvas.setFillColor(pen.colour)
        canvas.setLineWidth(pen.width)
        canvas.setLineCap(0 if pen.dashes else 1)
        canvas.setDash(list(pen.dashes))
        if isinstance(mark, Text):
            canvas.translate(*mark.at)
            canvas.rotate(mark.angle)
            canvas.setFont("Helvetica", mark.size)
            (canvas.drawCentredString if mark.centred else canvas.drawString)(0, 0, mark.text)
        elif isinstance(mark, Arc):
            canvas.arc(*(mark.centre - mark.radius), *(mark.centre + mark.radius), mark.start, mark.sweep)
        else:
            outline = canvas.beginPath()
            outline.moveTo(*mark.points[0])
            for point in mark.points[1:]:
                outline.lineTo(*point)
            canvas.drawPath(outline, stroke=not mark.filled, fill=mark.filled)
        canvas.restoreState()
    write_bytes(path, canvas.getpdfdata())
