"""DXF drawings: lines, arcs, polylines, splines and blocks, with hidden lines told by their line type or layer."""

import codecs
import io
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import ezdxf
import ezdxf.path
import ezdxf.recover
import numpy as np
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.math import OCS, Bezier3P, Bezier4P, ConstructionEllipse, Matrix44

from sketchapp.document.document import Document
from sketchapp.formats.importing import MAX_VECTOR_BYTES, Budget, Refusal, noted
from sketchapp.formats.reading import content_of, named
from sketchapp.formats.registry import DWG_ADVICE
from sketchapp.formats.tracing import document_of_paths
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.vectorise import vectors

OUTLINES = {"LINE", "LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "3DFACE"}
ROUND = {"ARC", "CIRCLE", "ELLIPSE"}
FILLS = {"SOLID", "TRACE"}
FLAT = 1e-4  # of the drawing's size: how far from one plane its points may lie
DWG = re.compile(rb"AC1\d{3}\0")
ENTITY = re.compile(rb"\n0\n[A-Z]")
SECTION_END = re.compile(rb"\n(?=0\n(?:ENDSEC|SECTION|EOF)\b)")
DECIMAL_COMMA = re.compile(rb"(?m)^([-+]?\d*),(\d+(?:[eE][-+]?\d+)?)$")
HIDDEN = re.compile("HIDDEN|DASH|DOT", re.IGNORECASE)  # for a line type that the file names but does not define
AXES = re.compile("CENTER|PHANTOM|DASHDOT|ISO0[48]W", re.IGNORECASE)
HIDDEN_LAYER = re.compile("(?<![a-z])(hidden|hidn|hid)(?![a-z])|hiddenline", re.IGNORECASE)
DAMAGE = (
    ezdxf.DXFError,
    ValueError,
    StopIteration,
    LookupError,
    ArithmeticError,
    TypeError,
    AttributeError,
    struct.error,
)

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # else its remarks on odd files go to standard error


class Context(NamedTuple):
    """What a block's entities take from the reference that places it."""

    matrix: Matrix44
    layer: str = "0"
    linetype: str = "CONTINUOUS"
    depth: int = 0


def read_dxf(path: Path) -> Document:
    """Returns a DXF file's document.

    Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing.
    """
    with named(path):
        content = content_of(path, MAX_VECTOR_BYTES)
        try:
            source = _parse(content)
            reader = _DxfReader(source)
            found = (list(reader.paths(layout, Context(Matrix44()))) for layout in source.layouts)
            paths = list(reader.paths(source.modelspace(), Context(Matrix44()))) or next(filter(None, found), [])
        except Refusal:
            raise
        except DAMAGE as error:
            raise ValueError(f"the DXF is cut short or damaged ({str(error).strip() or 'it ends too soon'})") from None
        points = np.concatenate([np.empty((0, 3)), *(each.points for each in paths)])
        axes = _axes_of_plane(points)
        flat = ([part[:, :2] if axes is None else part @ axes for part in each.segments] for each in paths)
        document = document_of_paths([each._replace(segments=parts) for each, parts in zip(paths, flat, strict=True)])
    if axes is None and np.ptp(points[:, 2]) > 0.01 * diagonal(points):
        return noted(document, "Its lines have heights, which were ignored.")
    return document


def _axes_of_plane(points: Floats) -> Floats | None:
    """The page's x and y as (3, 2) columns, if the points lie in a plane that is not level.

    The plane is seen from above or, if it is upright, from the front or the right, with z up.
    """
    if len(points) < 3 or not (np.abs(points) < 1e100).all() or np.ptp(points[:, 2]) <= FLAT * diagonal(points):
        return None
    normal = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][2]
    if np.ptp(points @ normal) > FLAT * diagonal(points):
        return None
    frame = OCS(normal if normal @ (1e-3, -1e-2, 1) > 0 else -normal)
    return np.array([frame.ux.xyz, frame.uy.xyz]).T


def _parse(content: bytes) -> Any:
    if DWG.match(content):
        raise Refusal(DWG_ADVICE)
    if content.startswith(b"AutoCAD Binary DXF"):
        return Drawing.load(binary_tags_loader(content))
    text = b"\n".join(map(bytes.strip, content.removeprefix(codecs.BOM_UTF8).strip().splitlines()))
    if b"0\nSECTION\n" not in text:
        raise Refusal("not a DXF file, or its start is damaged")
    Budget().spend(sum(1 for _ in ENTITY.finditer(text)))  # before the slow work of parsing them
    start = text.find(b"\n2\nENTITIES\n")
    if start < 0 or not SECTION_END.search(text, start):  # recovery would give only some of the lines
        raise ValueError("its list of entities does not end")
    text = DECIMAL_COMMA.sub(rb"\1.\2", text)  # recovery would drop the decimals
    text = text.replace(b"\n0\nVIEWPORT\n", b"\n0\nUNREAD\n")  # ezdxf fails on an R12 one with no extended data
    whole = text[: max(end.end() for end in SECTION_END.finditer(text, start))]
    return ezdxf.recover.read(io.BytesIO(whole + b"0\nEOF\n"))[0]


class _DxfReader:
    def __init__(self, source: Any) -> None:
        self._source, self._budget = source, Budget()

    def paths(self, entities: Iterable[Any], outer: Context) -> Iterator[vectors.Path]:
        """Yields the entities' paths, with x, y and z. Text, dimensions, leaders and hatching are not among them."""
        for entity in entities:
            self._budget.spend(1, outer.depth)
            kind = entity.dxftype()
            if kind not in {"INSERT", *OUTLINES, *FILLS} or entity.dxf.invisible:
                continue
            name = outer.layer if entity.dxf.layer == "0" else entity.dxf.layer
            layer = self._source.layers.get(name) if name in self._source.layers else None
            if layer is not None and (layer.is_frozen() or (layer.is_off() and kind != "INSERT")):
                continue
            inherited = {"BYLAYER": "CONTINUOUS" if layer is None else layer.dxf.linetype, "BYBLOCK": outer.linetype}
            linetype = inherited.get(entity.dxf.linetype.upper(), entity.dxf.linetype)
            if kind == "INSERT":
                yield from self._block(entity, Context(outer.matrix, name, linetype, outer.depth + 1))
            elif not AXES.search(linetype) and name.upper() != "DEFPOINTS":
                hidden = self._is_dashed(linetype) or bool(HIDDEN_LAYER.search(name))
                for segments in self._outlines(entity, outer.matrix):
                    yield vectors.Path(segments, hidden, stroked=kind in OUTLINES, filled=kind in FILLS, pen=name)

    def _block(self, insert: Any, context: Context) -> Iterator[vectors.Path]:
        self._budget.spend(insert.mcount)
        for copy in insert.multi_insert() if insert.mcount > 1 else [insert]:
            yield from self.paths(insert.block() or (), context._replace(matrix=copy.matrix44() @ context.matrix))

    def _is_dashed(self, linetype: str) -> bool:
        if linetype not in self._source.linetypes:
            return bool(HIDDEN.search(linetype))
        return any(tag.code == 49 and tag.value < 0 for tag in self._source.linetypes.get(linetype).pattern_tags.tags)

    def _outlines(self, entity: Any, matrix: Matrix44) -> Iterator[list[Floats]]:
        if entity.dxftype() == "SPLINE":
            yield from filter(None, [self._spans(entity, matrix)])
            return
        is_mesh = entity.dxftype() == "POLYLINE" and (entity.is_poly_face_mesh or entity.is_polygon_mesh)
        for part in entity.virtual_entities() if is_mesh or getattr(entity, "has_arc", False) else [entity]:
            if part.dxftype() in ROUND:
                self._budget.spend(len(quarters := _quarters(part, matrix)))
                yield from filter(None, [quarters])
                continue
            outline = ezdxf.path.make_path(part).transform(matrix)
            self._budget.spend(len(outline))
            if len(outline):
                starts = [outline.start, *(command.end for command in outline)]
                yield [_sampled(start, command) for start, command in zip(starts, outline, strict=False)]

    def _spans(self, spline: Any, matrix: Matrix44) -> list[Floats]:
        """A segment from each knot to the next, since a spline can have corners only there."""
        self._budget.spend(
            max(len(spline.control_points), len(spline.fit_points)) * max(1, spline.dxf.degree // 3) ** 2
        )
        if spline.dxf.degree == 1:
            corners = np.array(list(matrix.transform_vertices(spline.control_points or spline.fit_points)))
            ring = np.concatenate([corners, corners[:1]]) if spline.closed else corners
            spans = [np.array(ends) for ends in pairwise(ring)]
        else:
            curve = spline.construction_tool().transform(matrix)
            knots = np.unique(curve.knots()[curve.degree : curve.count + 1])
            steps = (np.interp(vectors.CURVE_STEPS, (0, 1), ends) for ends in pairwise(knots))
            spans = [np.array(list(curve.points(each))) for each in steps]
        return [span for span in spans if np.ptp(span, axis=0).any()]


def _quarters(entity: Any, matrix: Matrix44) -> list[Floats]:
    """Points that lie exactly on an arc, a circle or an ellipse, as those of Bézier curves would not."""
    if entity.dxftype() == "ELLIPSE":
        ellipse = entity.construction_tool()
    else:
        angles = (entity.dxf.start_angle, entity.dxf.end_angle) if entity.dxftype() == "ARC" else ()
        ellipse = ConstructionEllipse.from_arc(entity.dxf.center, entity.dxf.radius, entity.dxf.extrusion, *angles)
    steps = vectors.quarter_steps(ellipse.param_span) * ellipse.param_span + ellipse.start_param
    return [np.array(list(matrix.transform_vertices(ellipse.vertices(each)))) for each in steps if np.ptp(each)]


def _sampled(start: Any, command: Any) -> Floats:
    if command.type == ezdxf.path.Command.CURVE4_TO:
        curve: Any = Bezier4P((start, command.ctrl1, command.ctrl2, command.end))
    elif command.type == ezdxf.path.Command.CURVE3_TO:
        curve = Bezier3P((start, command.ctrl, command.end))
    else:
        return np.array([start.xyz, command.end.xyz])
    return np.array([curve.point(step).xyz for step in vectors.CURVE_STEPS])
