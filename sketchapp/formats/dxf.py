"""DXF drawings: lines, polylines and blocks, with hidden lines told by their line type or layer."""

import codecs
import io
import logging
import re
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import ezdxf
import ezdxf.path
import numpy as np
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.lldxf.validator import is_dxf_stream
from ezdxf.math import Bezier3P, Bezier4P, Matrix44

from sketchapp.document.document import Document
from sketchapp.formats.importing import MAX_VECTOR_BYTES, Budget, Refusal, document_of
from sketchapp.formats.reading import content_of, named
from sketchapp.geometry.arrays import Floats, diagonal
from sketchapp.vectorise import vectors

OUTLINES = {"LINE", "LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "3DFACE"}
FILLS = {"SOLID", "TRACE"}
ENTITY = re.compile(r"\n0\n[A-Z]")
HIDDEN = re.compile("HIDDEN|DASH|DOT", re.IGNORECASE)  # for a line type that the file names but does not define
AXES = re.compile("CENTER|PHANTOM|DASHDOT|ISO0[48]W", re.IGNORECASE)
HIDDEN_LAYER = re.compile("(?<![a-z])(hidden|hidn|hid)(?![a-z])|hiddenline", re.IGNORECASE)

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # else its remarks on odd files go to standard error


class Context(NamedTuple):
    """What a block's entities take from the reference that places it."""

    matrix: Matrix44
    layer: str = "0"
    linetype: str = "CONTINUOUS"
    depth: int = 0


def read_dxf(path: Path) -> Document:
    """Raises ValueError, naming the file and the cause, if it is damaged, too large or shows no drawing."""
    with named(path):
        content = content_of(path, MAX_VECTOR_BYTES)
        try:
            source = _parse(content)
            reader = _DxfReader(source)
            found = (list(reader.paths(layout, Context(Matrix44()))) for layout in source.layouts)
            paths = list(reader.paths(source.modelspace(), Context(Matrix44()))) or next(filter(None, found), [])
        except Refusal:
            raise
        except (
            ezdxf.DXFError,
            ValueError,
            StopIteration,
            LookupError,
            ArithmeticError,
            TypeError,
            struct.error,
        ) as error:
            raise ValueError(f"the DXF is cut short or damaged ({str(error).strip() or 'it ends too soon'})") from None
        flat = [each._replace(segments=[segment[:, :2] for segment in each.segments]) for each in paths]
        document = document_of(vectors.trace_paths(flat))
    points = np.concatenate([each.points for each in paths])
    if np.ptp(points[:, 2]) > 0.01 * diagonal(points):
        return replace(document, notes=(*document.notes, "Its lines have heights, which were ignored."))
    return document


def _parse(content: bytes) -> Any:
    """No text is kept, so the code page does not matter: names need only agree with each other."""
    if content.startswith(b"AutoCAD Binary DXF"):
        return Drawing.load(binary_tags_loader(content))
    lines = content.removeprefix(codecs.BOM_UTF8).strip().splitlines()
    text = b"\n".join(map(bytes.strip, lines)).decode(errors="surrogateescape")
    if not is_dxf_stream(io.StringIO(text)):
        raise Refusal("not a DXF file, or its start is damaged")
    Budget().spend(sum(1 for _ in ENTITY.finditer(text)))  # before the slow work of parsing them
    return ezdxf.read(io.StringIO(text))


class _DxfReader:
    def __init__(self, source: Any) -> None:
        self._source, self._budget = source, Budget()

    def paths(self, entities: Iterable[Any], outer: Context) -> Iterator[vectors.Path]:
        """With x, y and z. Text, dimensions, leaders and hatching are not among them."""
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
        is_mesh = entity.dxftype() == "POLYLINE" and (entity.is_poly_face_mesh or entity.is_polygon_mesh)
        for part in entity.virtual_entities() if is_mesh else [entity]:
            outline = ezdxf.path.make_path(part).transform(matrix)
            self._budget.spend(len(outline))
            if len(outline):
                starts = [outline.start, *(command.end for command in outline)]
                yield [_sampled(start, command) for start, command in zip(starts, outline, strict=False)]


def _sampled(start: Any, command: Any) -> Floats:
    if command.type == ezdxf.path.Command.CURVE4_TO:
        curve: Any = Bezier4P((start, command.ctrl1, command.ctrl2, command.end))
    elif command.type == ezdxf.path.Command.CURVE3_TO:
        curve = Bezier3P((start, command.ctrl, command.end))
    else:
        return np.array([start.xyz, command.end.xyz])
    return np.array([curve.point(step).xyz for step in vectors.CURVE_STEPS])
