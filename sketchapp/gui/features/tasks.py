"""What the part tools run in the background. The window never imports this, nor OpenCASCADE with it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sketchapp.cad import kernel
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.handedness import is_a_guess
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.part import Part
from sketchapp.cad.render import render, visible_runs
from sketchapp.cad.section import CUT, sectioned
from sketchapp.cad.tidied import tidied_page
from sketchapp.document.document import Document
from sketchapp.formats import registry
from sketchapp.formats.export.png import USUAL_VIEW, picture_of
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Design
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.naming import Made
from sketchapp.geometry.raster import rasterise
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.gui.features.page_map import PageMap
from sketchapp.gui.features.results import Finished, Preview, Showing
from sketchapp.jobs.cancel import Checkpoint

PAGE_PIXELS = 500  # across the picture that decides which edges show on the page


def warm_up() -> None:
    """Importing this module is most of the work: it loads OpenCASCADE."""
    rasterise(np.eye(3)[None], (1, 1))


def finish(solid: Solid, design: Design, showing: Showing, *, checkpoint: Checkpoint) -> Finished:
    """`design` has the dimensions that the solid already obeys, and any features."""
    part = Part.as_far_as_possible(replace(solid, design=design), checkpoint)
    build = part.build
    shown = list(build.bodies[: None if showing.lids else 1])
    box = kernel.bounds(kernel.together([body.shape for body in build.bodies]))
    on_page = _on_page(shown, solid, PageMap(solid, part.solid))
    if showing.section:
        axis, side, share = showing.section
        level = box[::side, axis] @ [1 - share, share]
        with kernel.refusing():
            shown = sectioned(shown, side * np.eye(3)[axis], float(side * level)) or shown
    mesh = Mesh.joined([body.mesh for body in shown])
    names = [None if own[0] == CUT else own[0] for body in shown for own in body.names]
    volume = sum(kernel.volume(body.shape) for body in build.bodies)
    area = sum(body.mesh.area for body in build.bodies)
    facts = part.unmet, box, volume, area, build.sites, len(build.bodies), showing, on_page
    return Finished(part.source, build.datums, mesh, names, *facts)


def preview_part(document: Document, solid: Solid, size: tuple[int, int], *, checkpoint: Checkpoint) -> Preview:
    part = Part.of(_designed(document, solid), checkpoint)
    count = 2 if is_a_guess(document.drawing(), part) else 1
    picture = np.array(render(part.mesh, USUAL_VIEW, (size[0] // count, size[1])))
    return Preview([picture, picture[:, ::-1]][:count], part.size_statement, len(part.bodies))


def preview_page(
    document: Document, solid: Solid, title: str | None, mirror: bool, size: tuple[int, int], *, checkpoint: Checkpoint
) -> np.ndarray:
    """The sheet or, with no `title`, the tidied drawing."""
    if title is None:
        return np.array(picture_of(tidied_page(document.drawing(), document.solve(checkpoint=checkpoint)), size))
    return np.array(picture_of(sheet_of(Part.of(_designed(document, solid, mirror), checkpoint), title), size))


def export(document: Document, solid: Solid, path: Path, mirror: bool, tidy: bool, body: int | None = None) -> Path:
    """Writes the part and returns its path. With `body`, it writes only that one."""
    if tidy:
        registry.format_of(path, registry.PAGE_WRITERS)
        registry.save(document, path)
    else:
        solid = _designed(document, solid, mirror)
        registry.save(solid if body is None else Part.of(solid).bodies[body], path)
    return path


def _designed(document: Document, solid: Solid, mirror: bool = False) -> Solid:
    """The hill climb's solid comes without the document's dimensions and features."""
    solid = solid if solid.design.items else document.sized(replace(solid, origin=Origin()))
    return solid.mirrored() if mirror else solid


def _on_page(bodies: list[NamedShape], solid: Solid, to_page: PageMap) -> Floats:
    """(m, 2, 2): what shows, as it was drawn, of the edges and silhouettes of the patches that features made."""
    mesh = Mesh.joined([body.mesh for body in bodies])
    drawn = set(solid.curved.keys if solid.curved else ())
    made = np.array([isinstance(name, Made) and name not in drawn for body in bodies for name, *_ in body.names])
    seen, (ends, beside) = to_page(mesh.vertices) * [1, 1, PAGE_PIXELS], mesh.seams
    low, scale = seen[:, :2].min(axis=0), PAGE_PIXELS / np.ptp(seen[:, :2], axis=0).max()
    seen[:, :2] = (seen[:, :2] - low) * scale
    facing, patches = replace(mesh, vertices=seen).area_vectors[:, 2] > 0, mesh.patches[beside]
    shown = (patches[:, 0] != patches[:, 1]) | (facing[beside[:, 0]] != facing[beside[:, 1]])
    lines = seen[ends[shown & made[patches].any(axis=1) & facing[beside].any(axis=1)]]
    nearness = rasterise(seen[mesh.triangles[facing]], (PAGE_PIXELS + 1,) * 2)[1]
    return visible_runs(lines, nearness) / scale + low
