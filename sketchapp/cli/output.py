"""What every command prints, and the statuses that it ends with."""

import errno
import os
import sys
from pathlib import Path
from typing import TextIO

UNSOLVED = 1
BAD_INPUT = 2
INTERRUPTED = 130

RESUMABLE = "interrupted; give the same command to carry on from here"


def say(text: str, stream: TextIO | None = None) -> None:
    """Print a line. A reader that has left, as `head` does, must not stop the work or cost the files."""
    stream = stream or sys.stdout
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as either
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(cause: Exception | str) -> None:
    """Print the cause as one line on standard error."""
    if isinstance(cause, OSError) and cause.filename:
        cause = f"{cause.filename}: {cause.strerror}"
    say(f"sketchapp: {' '.join(str(cause).splitlines())}", sys.stderr)


def check_place(path: Path, *extensions: str) -> None:
    """Refuses a file that could not be written, before the work is done."""
    if extensions and path.suffix.lower() not in extensions:
        raise ValueError(f"{path}: the name must end in {' or '.join(extensions)}")
    if path.is_dir():
        raise ValueError(f"{path}: it is a folder")
    if not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}")
