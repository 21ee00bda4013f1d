"""The first steps of every reader of a whole file: its bytes, within a limit, and its name before any refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def named(prefix: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{prefix}: {error}") from None


def content_of(path: Path, max_bytes: int) -> bytes:
    """Returns a file's bytes. Raises ValueError if it is empty or too large."""
    if path.stat().st_size > max_bytes:
        raise ValueError(f"it is too large: the limit for its kind is {max_bytes // 2**20} MiB")
    with path.open("rb") as file:
        content = file.read(max_bytes)  # a pipe or a device states no size
    if not content or content.isspace():
        raise ValueError("the file is empty")
    return content
