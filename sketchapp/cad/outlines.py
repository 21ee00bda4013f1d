"""A shape's edges and silhouettes as seen from one side, each piece visible or hidden, and none drawn twice."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Curve
from OCP.GeomAbs import GeomAbs_Circle, GeomAbs_Line
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt
from OCP.HLRAlgo import HLRAlgo_Projector
from OCP.HLRBRep import HLRBRep_Algo, HLRBRep_HLRToShape

from sketchapp.cad import kernel
from sketchapp.cad.page import PageArc, PageStroke, Style
from sketchapp.geometry.arrays import Floats, unit

SAME = 4  # decimals of a millimetre
SAMPLES = 48
Run = tuple[float, float, Style]  # from and to, along a line or round a circle


def outlines(shape: kernel.Shape, view: Floats, *, smooth: bool = False) -> list[PageStroke | PageArc]:
    """Returns the marks of a shape, hidden ones first. `view` has the page's right and up as its rows.

    With `smooth`, the visible edges where one face runs smoothly into the next are drawn too.
    """
    lines: dict[tuple[float, ...], list[Run]] = defaultdict(list)
    circles: dict[tuple[float, ...], list[Run]] = defaultdict(list)
    exact: dict[tuple[float, ...], Floats] = {}
    marks: list[PageStroke | PageArc] = []
    for curve, style in seen_curves(shape, view, smooth):
        steps = np.linspace(
            curve.FirstParameter(), curve.LastParameter(), 2 if curve.GetType() == GeomAbs_Line else SAMPLES
        )
        points = np.array([curve.Value(step).Coord()[:2] for step in steps])
        along = unit(points[np.linalg.norm(points - points[0], axis=1).argmax()] - points[0])
        along *= np.sign(along @ [1, 1e-3])
        if curve.GetType() == GeomAbs_Circle:
            circle = np.array([*curve.Circle().Location().Coord()[:2], curve.Circle().Radius()])
            turns = np.degrees(np.unwrap(np.angle((points - circle[:2]) @ [1, 1j])))
            start, sweep = turns.min() % 360, np.ptp(turns)
            exact[key := tuple(circle.round(SAME))] = circle
            circles[key] += [(start, min(start + sweep, 360), style), (0, max(start + sweep - 360, 0), style)]
        elif np.ptp(across := points @ [-along[1], along[0]]) < 10**-SAME:  # a circle seen from the side is one too
            line = exact.setdefault(key := (*along.round(6), across[0].round(SAME), 0), np.array([*along, across[0]]))
            lines[key].append(((points @ line[:2]).min(), (points @ line[:2]).max(), style))
        else:
            marks.append(PageStroke(points, style))
    for key, runs in lines.items():
        x, y, offset = exact[key]
        marks += [PageStroke(np.outer(run[:2], [x, y]) + offset * np.array([-y, x]), run[2]) for run in _merged(runs)]
    for key, runs in circles.items():
        marks += [
            PageArc(exact[key][:2], exact[key][2], start, end - start, style) for start, end, style in _merged(runs)
        ]
    return sorted(marks, key=lambda mark: mark.style is Style.VISIBLE)


def seen_curves(shape: kernel.Shape, view: Floats, smooth: bool) -> Iterator[tuple[BRepAdaptor_Curve, Style]]:
    finder = HLRBRep_Algo()
    finder.Add(shape)
    finder.Projector(HLRAlgo_Projector(gp_Ax2(gp_Pnt(), gp_Dir(*np.cross(*view)), gp_Dir(*view[0]))))
    finder.Update()
    finder.Hide()
    found = HLRBRep_HLRToShape(finder)
    for style, compounds in (
        (Style.VISIBLE, (found.VCompound(), found.OutLineVCompound(), *[found.Rg1LineVCompound()] * smooth)),
        (Style.HIDDEN, (found.HCompound(), found.OutLineHCompound())),
    ):
        for compound in compounds:
            yield from ((BRepAdaptor_Curve(edge), style) for edge in kernel.edges(compound))


def _merged(runs: list[Run]) -> Iterator[Run]:
    """Yields the runs without overlaps. A visible one covers a hidden one."""

    def style_of(piece: tuple[float, float]) -> Style | None:
        styles = {style for start, end, style in runs if start < sum(piece) / 2 < end}
        return Style.VISIBLE if Style.VISIBLE in styles else Style.HIDDEN if styles else None

    stops = sorted({stop for run in runs for stop in run[:2]})
    for style, group in groupby((piece for piece in pairwise(stops) if piece[1] - piece[0] > 10**-SAME), style_of):
        if style:
            pieces = list(group)
            yield pieces[0][0], pieces[-1][1], style
