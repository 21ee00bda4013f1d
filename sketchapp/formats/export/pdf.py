"""A page as PDF."""

from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont, shapeStr
from reportlab.pdfgen.canvas import Canvas

from sketchapp.cad.page import Page, PageArc, Text
from sketchapp.formats.atomic import write_bytes
from sketchapp.formats.export.fonts import USUAL, TextRun, runs_of
from sketchapp.formats.export.pages import title_of

# Every PDF reader supplies these, so they serve where this computer has no font: each with a code page that it covers.
READERS_FONTS = {
    "STSong-Light": "gb2312",
    "HeiseiKakuGo-W5": "shift_jis",
    "HYGothic-Medium": "euc_kr",
    "MSung-Light": "big5",
}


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
            _letter(canvas, mark)
        elif isinstance(mark, PageArc):
            canvas.arc(*(mark.centre - mark.radius), *(mark.centre + mark.radius), mark.start, mark.sweep)
        else:
            outline = canvas.beginPath()
            outline.moveTo(*mark.points[0])
            for point in mark.points[1:]:
                outline.lineTo(*point)
            canvas.drawPath(outline, stroke=not mark.filled, fill=mark.filled)
        canvas.restoreState()
    write_bytes(path, canvas.getpdfdata())


def _letter(canvas: Canvas, mark: Text) -> None:
    """Draw a text. HarfBuzz joins and orders the letters of scripts that need it."""
    if mark.text.encode("cp1252", "ignore").decode("cp1252") == mark.text:
        canvas.setFont("Helvetica", mark.size)
        (canvas.drawCentredString if mark.centred else canvas.drawString)(0, 0, mark.text)
        return
    line = canvas.beginText()
    for run in runs_of(mark.text):
        for font, text in _in_fonts(run):
            line.setFont(font, mark.size)
            line.textOut(shapeStr(text, font, mark.size) if run.font else text)
    canvas.drawText(line)


def _in_fonts(run: TextRun) -> list[tuple[str, str]]:
    if run.font is None:
        whole = [
            name for name, page in READERS_FONTS.items() if run.text.encode(page, "ignore").decode(page) == run.text
        ]
        if not whole and len(run.text) > 1:
            return [pair for letter in run.text for pair in _in_fonts(TextRun(letter, None))]
        font = UnicodeCIDFont(whole[0]) if whole else TTFont(USUAL.stem, USUAL)
    else:
        font = TTFont(run.font.stem, run.font)
    if font.fontName not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(font)
    return [(font.fontName, run.text)]
