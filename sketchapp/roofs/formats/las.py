"""LAS and LAZ clouds, with their classes and colours."""

import io
import struct
from pathlib import Path

import laspy
import lazrs
import numpy as np

from sketchapp.roofs.scene import Cloud

MAX_POINTS = 20_000_000
_CHUNK = 500_000
_HEADER = struct.Struct("<4s90xHII")  # signature, the header's size, where the points start, and the count of records
_RECORD_BYTES = 54  # at least


def read_las(path: Path) -> Cloud:
    """Points that are flagged as withheld are left out. Raises ValueError if the file is damaged or too large."""
    content = path.read_bytes()
    if not content.startswith(b"LASF"):
        raise ValueError("it is not a LAS or LAZ file: it does not start with LASF")
    _, header_size, start, records = _HEADER.unpack_from(content.ljust(_HEADER.size))
    if not header_size + records * _RECORD_BYTES <= start <= len(content):
        raise ValueError("its LAS header is damaged or cut short")
    try:
        with laspy.open(io.BytesIO(content), laz_backend=laspy.LazBackend.Lazrs, read_evlrs=False) as reader:
            _check_count(reader.header, len(content) - start)
            if reader.header.are_points_compressed:
                _check_compression(reader.header, content)
            parts = [_columns(chunk[~np.asarray(chunk.withheld, bool)]) for chunk in reader.chunk_iterator(_CHUNK)]
    except laspy.LaspyException as error:
        raise ValueError(f"its LAS header is damaged ({error})") from None
    except (RuntimeError, struct.error):  # from the decompressor
        raise ValueError("its compressed points are damaged or cut short") from None
    points, colours, classes = map(np.concatenate, zip(*parts, strict=True))
    if not (np.abs(points) < 1e12).all() or not reader.header.scales.all():
        raise ValueError("its LAS header has no valid scale or offset")
    # The standard asks for 16 bits of colour, but many programs write 8.
    return Cloud(points, (colours >> 8 * int(colours.max() > 255)).astype(np.uint8) if colours.any() else None, classes)


def _check_count(header: laspy.LasHeader, size: int) -> None:
    count = header.point_count
    if not header.are_points_compressed and (held := size // header.point_format.size) < count:
        raise ValueError(f"it is cut short: it holds {held:,} of its {count:,} points")
    if not count:
        raise ValueError("it holds no points")
    if count > MAX_POINTS:
        raise ValueError(f"its {count:,} points are over the limit of {MAX_POINTS:,}: cut it into tiles")


def _check_compression(header: laspy.LasHeader, content: bytes) -> None:
    """Checks sizes that the decompressor trusts. It would abort the program for want of memory rather than raise."""
    layouts = [lazrs.LazVlr(record.record_data) for record in header.vlrs.get("LasZipVlr")]
    (table,) = struct.unpack_from("<q", content, header.offset_to_point_data)
    if table <= header.offset_to_point_data:  # a writer that could not go back puts the table's place last
        (table,) = struct.unpack("<q", content[-8:])
    chunks = int.from_bytes(content[table + 4 : table + 8], "little")
    if not layouts or layouts[0].item_size() != header.point_format.size or chunks > header.point_count + 1:
        raise RuntimeError


def _columns(points: laspy.ScaleAwarePointRecord) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    has_colour = "red" in points.point_format.dimension_names
    colours = np.column_stack([points.red, points.green, points.blue]) if has_colour else np.zeros((0, 3), np.uint16)
    with np.errstate(all="ignore"):  # a wild scale is refused later
        return np.column_stack([points.x, points.y, points.z]), colours, np.array(points.classification, np.uint8)
