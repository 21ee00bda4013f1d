"""`sketchapp inflate IN... -o OUT`"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter

from sketchapp.cli.errors import BAD_INPUT, UNSOLVED, complain
from sketchapp.inflate.settings import PRESETS, Settings, Weights, checked_weights


class Job(NamedTuple):
    source: Path
    target: Path
    trace: Path | None


def inflate(
    *drawings: Path,
    output: Annotated[str, Parameter(alias="-o")],
    format: str | None = None,
    method: Literal["auto", "adaptive", "fixed"] = "auto",
    camera: Literal["auto", "orthographic", "oblique", "perspective"] | None = None,
    weights: str | None = None,
    trace: Path | None = None,
) -> int:
    """Turn drawings into solids, with no window.

    Exits with 1 if a drawing could not be solved, and with 2 if one could not be read.

    Args:
        drawings: The files to read: JSON, SVG, DXF, PNG or JPEG.
        output: The file to write, whose extension picks the format; or a folder, with --format.
        format: The extension of the files to write into the folder, such as obj or json.
        method: The hill climb of Du (2010) has adaptive or fixed weights.
        camera: How the drawings were projected. By default, as each file says, or else found from its lines.
        weights: For the hill climb: a preset, twelve numbers with commas between, or a JSON file.
        trace: Write the hill climb's steps to this CSV file, or into this folder if the output is one.
    """
    if camera in ("oblique", "perspective") and (method != "auto" or weights or trace):
        raise ValueError(f"the hill climb reads orthographic drawings only, so it cannot take --camera {camera}")
    chosen = None if weights is None else _weights(weights)
    jobs = _plan(drawings, output, format, trace)
    _check_clashes(jobs, also_read=[Path(weights)] if weights else [])
    status = 0
    for job in jobs:
        try:
            status = max(status, _run(job, method, camera, chosen, make_folders=_is_folder(output, format)))
        except (ValueError, OSError) as error:
            complain(error)
            status = BAD_INPUT
    return status


def _run(job: Job, method: str, camera: str | None, weights: Weights | None, make_folders: bool) -> int:
    from sketchapp.document.hinting import with_camera
    from sketchapp.document.methods import inflate_drawing
    from sketchapp.formats.registry import SOLID_WRITERS, format_of, load, save
    from sketchapp.formats.trace_csv import write_trace

    document, climbed = load(job.source), None
    if camera:
        document = with_camera(document, camera)
    if document.notes:
        print(f"{job.source}: {' '.join(document.notes)}")
    try:
        if job.trace:
            settings = Settings.checked("adaptive" if method == "auto" else method, weights)
            climbed = inflate_drawing(document.drawing(), settings)
        solid = climbed.solid if climbed else document.solve(method, weights=weights)
    except ValueError as error:
        raise ValueError(f"{job.source}: {error}") from None
    for path in (job.target, job.trace):
        if path and make_folders:
            path.parent.mkdir(parents=True, exist_ok=True)
    if climbed and job.trace:
        write_trace(climbed.trace, job.trace)
    if solid.status.solved or format_of(job.target, SOLID_WRITERS).holds_status:
        save(solid, job.target)
    if solid.problems or not solid.status.solved:
        complain(f"{job.source}: {solid.status}: {'; '.join(problem.message for problem in solid.problems)}")
    if not solid.status.solved:
        return UNSOLVED
    print(f"{job.target}: {solid.status}, {len(solid.faces)} faces")
    return 0


def _plan(drawings: tuple[Path, ...], output: str, format: str | None, trace: Path | None) -> list[Job]:
    from sketchapp.formats.registry import SOLID_WRITERS, format_of

    if not drawings:
        raise ValueError("name at least one drawing to inflate")
    if not _is_folder(output, format):
        if len(drawings) > 1:
            raise ValueError("for several drawings, give a folder as the output, and --format")
        format_of(output, SOLID_WRITERS)
        if format and _extension(format) != Path(output).suffix.lower():
            raise ValueError(f"{output}: the name disagrees with --format {format}")
        if trace and trace.suffix.lower() != ".csv":
            raise ValueError(f"{trace}: the name of a trace must end in .csv")
        return [Job(drawings[0], Path(output), trace)]
    if format is None or _extension(format) not in SOLID_WRITERS:
        raise ValueError(f"to write into a folder, give --format {' or '.join(name[1:] for name in SOLID_WRITERS)}")
    return [
        Job(source, Path(output, source.stem + _extension(format)), trace / f"{source.stem}.csv" if trace else None)
        for source in drawings
    ]


def _is_folder(output: str, format: str | None) -> bool:
    from sketchapp.formats.registry import SOLID_WRITERS

    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return True
    return format is not None and Path(output).suffix.lower() not in SOLID_WRITERS


def _extension(format: str) -> str:
    return "." + format.lower().removeprefix(".")


def _check_clashes(jobs: list[Job], also_read: list[Path]) -> None:
    """Before anything is written. Names that differ only in case are one file on macOS and Windows."""

    def identity(path: Path) -> str:
        return os.path.realpath(path).casefold()

    read, written = {identity(path) for path in [*also_read, *(job.source for job in jobs)]}, set()
    for path in (path for job in jobs for path in (job.target, job.trace) if path):
        if identity(path) in read:
            raise ValueError(f"{path}: the result would replace an input; choose another output")
        if identity(path) in written:
            raise ValueError(f"{path}: two results would have this name")
        written.add(identity(path))


def _weights(text: str) -> Weights:
    from sketchapp.formats.weights_json import read_weights

    if text in PRESETS:
        return PRESETS[text]
    if Path(text).suffix.lower() == ".json":
        return read_weights(Path(text))
    words = re.findall(r"[^\s,\[\]]+", text)
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        raise ValueError(
            f"--weights takes twelve numbers, a .json file or a preset ({', '.join(PRESETS)}), not {text!r}"
        ) from None
    return checked_weights(numbers)
