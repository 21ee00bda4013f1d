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

_DAMAGE = (ValueError, OSError, EOFError, LookupError, TypeError, OverflowError, RuntimeError, MemoryError)


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns whatever a parser raises at a damaged file into a ValueError that names it."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise ValueError(f"{name}: not valid JSON at line {error.lineno}, column {error.colno}") from error
    except (*_DAMAGE, struct.error, zipfile.BadZipFile, zlib.error) as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error).partition("\n")[0]
        raise ValueError(f"{name}: {reason or 'damaged'}") from error


def check_size(size: int) -> None:
    if size > MAX_MEMBER_BYTES:
        raise ValueError(f"{size >> 20:,} MB is over the limit of {MAX_MEMBER_BYTES >> 20} MB")


def unzip(data: bytes, wanted: tuple[str, ...] = ("",)) -> dict[str, bytes]:
    """The members whose lower-cased base names start with one of `wanted`, by base name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {info.filename.rpartition("/")[2]: info for info in archive.infolist() if not info.is_dir()}
        members = {name: info for name, info in members.items() if name.lower().startswith(wanted)}
        check_size(sum(info.file_size for info in members.values()))
        return {name: archive.read(info) for name, info in members.items()}


def read_npy(data: bytes) -> Any:
    if b"'|O'" in data[:256]:
        raise ValueError("it holds pickled objects, which are never loaded; save plain arrays")
    return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)


def read_npz(data: bytes, wanted: tuple[str, ...] = ("",)) -> dict[str, Any]:
    return {name.removesuffix(".npy"): read_npy(member) for name, member in unzip(data, wanted).items()}


def lines(data: bytes) -> list[str]:
    return data.decode("utf-8-sig", errors="replace").splitlines()
