"""Reading the small files that sit inside shards and records, with no unpickling and no unbounded inflating."""

import io
import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

MAX_MEMBER_BYTES = 512 << 20  # a real scene's largest part is a few megabytes
MAX_INFLATION = 200  # text and arrays pack about tenfold
SMALL_BYTES = 32 << 20  # so little may be packed as tightly as it likes

_DAMAGE = (ValueError, OSError, EOFError, LookupError, TypeError, OverflowError, RuntimeError, MemoryError)


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns whatever a parser raises at a damaged file into a ValueError that names it."""
    try:
        yield
    except json.JSONDecodeError as error:
        advice = "; save the records as one array, not one to a line" * ((error.msg, error.colno) == ("Extra data", 1))
        raise ValueError(f"{name}: not valid JSON at line {error.lineno}, column {error.colno}{advice}") from error
    except RecursionError as error:
        raise ValueError(f"{name}: it is nested too deeply") from error
    except (*_DAMAGE, struct.error, zipfile.BadZipFile, zlib.error) as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error).partition("\n")[0]
        raise ValueError(f"{name}: {reason or 'damaged'}") from error


def check_size(size: int) -> None:
    if size > MAX_MEMBER_BYTES:
        raise ValueError(f"{size >> 20:,} MB is over the limit of {MAX_MEMBER_BYTES >> 20} MB")


def check_inflation(packed: int, inflated: int) -> None:
    if inflated > max(SMALL_BYTES, MAX_INFLATION * packed):
        raise ValueError(f"it inflates to more than {MAX_INFLATION} times its size, the limit")


def unzip(data: bytes, wanted: tuple[str, ...] = ("",)) -> dict[str, bytes]:
    """Returns the members whose lower-cased base names start with one of `wanted`, by base name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {info.filename.rpartition("/")[2]: info for info in archive.infolist() if not info.is_dir()}
        members = {name: info for name, info in members.items() if name.lower().startswith(wanted)}
        check_size(size := sum(info.file_size for info in members.values()))
        check_inflation(len(data), size)
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in members.values()):
            raise ValueError("it is not zipped with Deflate, the usual method")  # zipfile cannot cap the others
        # With no size given, zipfile inflates all of a member before it compares that with the size declared.
        return {name: archive.open(info).read(info.file_size) for name, info in members.items()}


def read_npy(data: bytes) -> Any:
    if b"'|O'" in data[:256]:
        raise ValueError("it holds pickled objects, which are never loaded; save plain arrays")
    return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)


def read_npz(data: bytes, wanted: tuple[str, ...] = ("",)) -> dict[str, Any]:
    return {name.removesuffix(".npy"): read_npy(member) for name, member in unzip(data, wanted).items()}


def lines(data: bytes) -> list[str]:
    return data.decode("utf-8-sig", errors="replace").splitlines()
