"""A page as SVG, at its size on paper, with a group for each style of line."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sketchapp.cad.page import Mark, Page, PageArc, PageStroke, Style
from sketchapp.formats.atomic import write_bytes
from sketchapp.geometry.lengths import figure


def write_svg(page: Page, path: Path) -> None:
    width, height = figure(page.width, 4), figure(page.height, 4)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}mm", height=f"{height}mm")
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "font-family": "Helvetica, Arial, sans-serif"}
    for style in Style:
        if marks := [mark for mark in page.marks if mark.style is style]:
            group = SubElement(root, "g", id=style.name.lower(), fill="none", stroke=style.value.colour)
            group.set("stroke-width", str(style.value.width))
            if style.value.dashes:
                group.set("stroke-dasharray", " ".join(map(str, style.value.dashes)))
            else:
                group.set("stroke-linecap", "round")
            group.extend([_element(mark, page.height) for mark in marks])
    indent(root)
    write_bytes(path, tostring(root, "utf-8", xml_declaration=True))


def _element(mark: Mark, height: float) -> Element:
    def place(x: float, y: float) -> tuple[str, str]:
        return figure(x, 4), figure(height - y, 4)

    ink = {"fill": mark.style.value.colour, "stroke": "none"}
    if isinstance(mark, PageArc) and mark.sweep > 359.99:
        x, y = place(*mark.centre)
        return Element("circle", cx=x, cy=y, r=figure(mark.radius, 4))
    if isinstance(mark, PageArc):
        start, end = (" ".join(place(*point)) for point in mark.points[[0, -1]])
        radius = figure(mark.radius, 4)
        return Element("path", d=f"M {start} A {radius} {radius} 0 {int(mark.sweep > 180)} 0 {end}")
    if isinstance(mark, PageStroke):
        points = " ".join(",".join(place(*point)) for point in mark.points)
        return Element("polygon", ink, points=points) if mark.filled else Element("polyline", points=points)
    x, y = place(*mark.at)
    text = Element("text", ink | {"font-size": figure(mark.size)}, x=x, y=y)
    text.text = mark.text
    if mark.centred:
        text.set("text-anchor", "middle")
    if mark.angle:
        text.set("transform", f"rotate({figure(-mark.angle)} {x} {y})")
    return text
