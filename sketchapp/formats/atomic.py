"""Writing a file so that it is either wholly replaced or left as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty file to write, which takes the place of `path` if the block succeeds.

    It has the same extension, for writers that go by that. A symbolic link is followed, and permissions are kept.
    An OSError names `path`, not the temporary file.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".sketchapp-{secrets.token_hex(6)}{Path(path).suffix}")
    try:
        exists = target.exists()
        if exists:
            target.open("r+b").close()  # renaming would go straight through a file that its owner made read-only
        draft.touch(exist_ok=False)
        try:
            if exists:
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno is None or error.filename not in {None, str(draft), str(target)}:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def write_bytes(path: str | os.PathLike[str], content: bytes) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(content)
