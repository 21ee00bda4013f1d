"""A progress bar on standard error, for terminals only."""

from collections.abc import Iterator
from contextlib import contextmanager

from sketchapp.jobs.parallel import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task(title, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
