"""How every command ends badly: one line on standard error, and a status."""

import sys

UNSOLVED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def complain(cause: Exception | str) -> None:
    if isinstance(cause, OSError) and cause.filename:
        cause = f"{cause.filename}: {cause.strerror}"
    print("sketchapp:", " ".join(str(cause).splitlines()), file=sys.stderr)
