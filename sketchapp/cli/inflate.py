"""`sketchapp inflate IN... -o OUT`"""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter

from sketchapp.cad.handedness import is_a_guess
from sketchapp.cad.part import Part, lid_suffix
from sketchapp.cli.design import DesignOptions, items_from
from sketchapp.cli.output import BAD_INPUT, UNSOLVED, check_place, complain, say
from sketchapp.document.document import Document
from sketchapp.document.hinting import with_camera
from sketchapp.formats.registry import DRAWING_READERS, PAGE_WRITERS, SOLID_WRITERS, format_of, load, save
from sketchapp.formats.trace_csv import write_trace
from sketchapp.formats.weights_json import read_weights
from sketchapp.geometry.design import Design, Item
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.hillclimb.inflation import inflate_drawing
from sketchapp.hillclimb.settings import PRESETS, Settings, Weights, checked_weights
from sketchapp.hillclimb.trace import Trace


class Conversion(NamedTuple):
    source: Path
    target: Path
    trace: Path | None


class Wishes(NamedTuple):
    """The options that apply to every drawing."""

    method: str
    camera: str | None
    weights: Weights | None
    items: list[Item]
    unit: str | None
    mirror: bool
    tidy: bool
    apart: bool
    frame: bool
    make_folders: bool


def inflate(
    *drawings: Path,
    output: Annotated[str, Parameter(alias="-o")],
    format: str | None = None,
    method: Literal["auto", "adaptive", "fixed"] = "auto",
    camera: Literal["auto", "orthographic", "oblique", "perspective"] | None = None,
    weights: str | None = None,
    trace: Path | None = None,
    tidy: bool = False,
    mirror: bool = False,
    unit: Literal["mm", "cm", "m", "in"] | None = None,
    apart: bool = False,
    frame: bool = False,
    design: DesignOptions = None,
) -> int:
    """Turn drawings into solids, with no window.

    Exits with 1 if a drawing could not be solved, and with 2 if one could not be read.

    Args:
        drawings: The files to read, or folders of them: JSON, SVG, DXF, PDF or pictures.
        output: The file to write, whose extension picks the format; or a folder, with --format.
        format: The extension of the files to write into the folder, such as step or stl.
        method: The hill climb of Du (2010) has adaptive or fixed weights.
        camera: How the drawings were projected. By default, as each file says, or else found from its lines.
        weights: For the hill climb: a preset, twelve numbers with commas between, or a JSON file.
        trace: Write the hill climb's steps to this CSV file, or into this folder if the output is one.
        tidy: Write the tidied drawing, as SVG, DXF, PDF or PNG, and not the part.
        mirror: Write the other reading, with near and far swapped: the mirror image.
        unit: Of bare numbers in these options (else mm), and of the figures on a sheet.
        apart: Write a lid into a file of its own, whose name ends in -lid.
        frame: Read every line as a bar, with no faces between. It needs --thickness.
    """
    if camera in ("oblique", "perspective") and (method != "auto" or weights or trace):
        raise ValueError(f"the hill climb reads orthographic drawings only, so it cannot take --camera {camera}")
    chosen = None if weights is None else _weights(weights)
    items = items_from(design or [], unit or "mm")
    wishes = Wishes(method, camera, chosen, items, unit, mirror, tidy, apart, frame, _is_folder(output, format))
    jobs = _plan([file for path in drawings for file in _drawings_in(path)], output, format, trace)
    if tidy:
        _check_tidy(jobs[0].target, wishes)
    _check_clashes(jobs, also_read=[Path(weights)] if weights else [])
    status = 0
    for job in jobs:
        try:
            status = max(status, _run(job, wishes))
        except (ValueError, OSError) as error:
            complain(error)
            status = BAD_INPUT
    return status


def _run(job: Conversion, wishes: Wishes) -> int:
    document = _read(job.source, wishes)
    writer = format_of(job.target, SOLID_WRITERS)
    try:
        solid, trace = _solve(document, wishes, traced=job.trace is not None)
        makeable = solid.status.solved and solid.closed
        part = Part.of(solid) if makeable and not (writer.holds_status or wishes.tidy) else None
        if solid.unmet:
            raise ValueError("; ".join(solid.unmet.values()))
    except ValueError as error:
        raise ValueError(f"{job.source}: {error}") from None
    for path in (job.target, job.trace):
        if path and wishes.make_folders:
            path.parent.mkdir(parents=True, exist_ok=True)
    if trace and job.trace:
        write_trace(trace, job.trace)
    if wishes.tidy:
        save(document, job.target)
    elif part and trace and job.target.suffix.lower() == ".gif":
        writer.resolve()(solid, job.target, trace)
    elif part and wishes.apart and writer.of_part:
        for number, body in enumerate(part.bodies):
            save(body, job.target.with_stem(job.target.stem + lid_suffix(number)))
    elif part or writer.holds_status:
        save(part or solid, job.target)
    if solid.problems or not makeable:
        complain(f"{job.source}: {solid.status}: {_causes(solid)}")
    if not (makeable or (solid.status.solved and writer.holds_status)):
        return UNSOLVED
    say(f"{job.target}: {solid.status}, {len(set(solid.patches))} faces" + (f", {part.size_statement}" if part else ""))
    if part and not wishes.mirror and is_a_guess(document.drawing(), part):
        say(f"{job.target}: with no dashed lines, its mirror image fits too; --mirror writes that")
    return 0


def _causes(solid: Solid) -> str:
    """The solid's problems as one line, with what follows from them where there is no page to mark."""
    causes = "; ".join(problem.message for problem in solid.problems) or "its faces do not close"
    if solid.is_thin:
        return f"{causes}. For sticks or sheets, give --thickness"
    if solid.status == Status.UNDERDETERMINED:
        return f"{causes}. The likeliest solid is written; the window shows what was guessed"
    return causes


def _read(source: Path, wishes: Wishes) -> Document:
    document = load(source)
    if document.notes:
        say(f"{source}: {' '.join(document.notes)}")
    if wishes.camera:
        document = with_camera(document, wishes.camera)
    if wishes.frame:
        document = replace(document, hints=replace(document.hints, frame=True))
    if wishes.unit:
        document = replace(document, design=Design(document.design.items, wishes.unit))
    try:
        return document.adding(*wishes.items)
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


def _solve(document: Document, wishes: Wishes, traced: bool) -> tuple[Solid, Trace | None]:
    if traced or wishes.method != "auto":
        settings = Settings.checked("adaptive" if wishes.method == "auto" else wishes.method, wishes.weights)
        climbed = inflate_drawing(document.drawing(), settings)
        solid, trace = document.sized(climbed.solid), climbed.trace
    else:
        solid, trace = document.solve(weights=wishes.weights), None
    return solid.mirrored() if wishes.mirror else solid, trace


def _drawings_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in DRAWING_READERS):
        return found
    raise ValueError(f"{path}: there are no drawings in this folder")


def _plan(drawings: list[Path], output: str, format: str | None, trace: Path | None) -> list[Conversion]:
    if not drawings:
        raise ValueError("name at least one drawing to inflate")
    if not _is_folder(output, format):
        if len(drawings) > 1:
            raise ValueError(f"for {drawings[0]} and {drawings[1]} at once, give a folder as the output, and --format")
        format_of(output, SOLID_WRITERS)
        if format and _extension(format) != Path(output).suffix.lower():
            raise ValueError(f"{output}: the name disagrees with --format {format}")
        check_place(Path(output))
        if trace:
            check_place(trace, ".csv")
        return [Conversion(drawings[0], Path(output), trace)]
    if format is None or _extension(format) not in SOLID_WRITERS:
        raise ValueError(f"to write into a folder, give --format {' or '.join(name[1:] for name in SOLID_WRITERS)}")
    return [
        Conversion(
            source, Path(output, source.stem + _extension(format)), trace / f"{source.stem}.csv" if trace else None
        )
        for source in drawings
    ]


def _check_tidy(target: Path, wishes: Wishes) -> None:
    format_of(target, PAGE_WRITERS)
    if wishes.mirror or wishes.weights is not None or wishes.method != "auto":
        raise ValueError("--tidy draws the exact solid as it was seen, so it takes no --mirror, --method or --weights")


def _is_folder(output: str, format: str | None) -> bool:
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return True
    return format is not None and Path(output).suffix.lower() not in SOLID_WRITERS


def _extension(format: str) -> str:
    return "." + format.lower().removeprefix(".")


def _check_clashes(jobs: list[Conversion], also_read: list[Path]) -> None:
    """Raise ValueError if an output would clash with another file, before anything is written.

    Names that differ only in case are one file on macOS and Windows.
    """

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
