"""What the part tools run in the background. The window never imports this, nor OpenCASCADE with it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sketchapp.cad import kernel, measure
from sketchapp.cad.dimensions import with_features
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.handedness import is_a_guess
from sketchapp.cad.part import Part
from sketchapp.cad.references import Site, site_of
from sketchapp.cad.render import render
from sketchapp.cad.tidied import tidied_page
from sketchapp.document.document import Document
from sketchapp.formats import registry
from sketchapp.formats.export.png import USUAL_VIEW, picture_of
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Design, Dimension, Hollow, Item, Round
from sketchapp.geometry.placement import mirrored
from sketchapp.geometry.solid import Origin, Solid
from sketchapp.gui.features.pick_model import mapping
from sketchapp.gui.features.results import Finished, Preview
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.viewer.tessellation import Tessellation
from sketchapp.jobs.cancel import Checkpoint

NEAR = 1e-4  # mm


def warm_up() -> None:
    """Importing this module is the work: it loads OpenCASCADE."""


def finish(model: Model, design: Design, *, checkpoint: Checkpoint) -> Finished:
    """`design` has the dimensions that the model already obeys, and any features."""
    part = Part.as_far_as_possible(with_features(model.solid, design), checkpoint)
    area = kernel.area(part.shape)
    return Finished(part.source, _tessellation(part, model), part.unmet, part.mesh.size, part.volume, area)


def check_dimensions(document: Document, excused: list[Item], *, checkpoint: Checkpoint) -> None:
    """Raises ValueError if any cannot be met, other than the `excused`, which already could not."""
    for item, message in document.solve(checkpoint=checkpoint).unmet.items():
        if isinstance(item, Dimension) and item not in excused:
            raise ValueError(message)


def preview_part(document: Document, solid: Solid, size: tuple[int, int], *, checkpoint: Checkpoint) -> Preview:
    part = Part.of(_designed(document, solid), checkpoint)
    count = 2 if is_a_guess(document.drawing(), part) else 1
    picture = np.array(render(part.mesh, USUAL_VIEW, (size[0] // count, size[1])))
    return Preview([picture, picture[:, ::-1]][:count], part.size_statement)


def preview_page(
    document: Document, solid: Solid, title: str | None, mirror: bool, size: tuple[int, int], *, checkpoint: Checkpoint
) -> np.ndarray:
    """The sheet or, with no `title`, the tidied drawing."""
    if title is None:
        return np.array(picture_of(tidied_page(document.drawing(), document.solve(checkpoint=checkpoint)), size))
    return np.array(picture_of(sheet_of(Part.of(_designed(document, solid, mirror), checkpoint), title), size))


def export(document: Document, solid: Solid, path: Path, mirror: bool, tidy: bool) -> Path:
    if tidy:
        registry.format_of(path, registry.PAGE_WRITERS)
    registry.save(document if tidy else _designed(document, solid, mirror), path)
    return path


def _designed(document: Document, solid: Solid, mirror: bool = False) -> Solid:
    """The hill climb's solid comes without the document's dimensions and features."""
    solid = solid if solid.design.items else document.sized(replace(solid, origin=Origin()))
    return mirrored(solid) if mirror else solid


def _tessellation(part: Part, model: Model) -> Tessellation:
    mesh, solid = part.mesh, part.solid
    rounds = {
        index: (item, site_of(item, solid))
        for index, item in enumerate(solid.design.items)
        if isinstance(item, Round) and item not in part.unmet
    }
    normals = np.array([measure.normal(solid, face) for face in range(len(solid.faces))])
    levels = (normals * solid.vertices[[face[0][0] for face in solid.faces]]).sum(axis=1)
    wall = next((hollow.thickness for hollow in solid.design.of_kind(Hollow)), np.nan)
    areas, traits = mesh.area_vectors, []
    for patch in range(mesh.patches.max() + 1):
        own = np.flatnonzero(mesh.patches == patch)
        largest = own[np.linalg.norm(areas[own], axis=1).argmax()]
        middle, facing = mesh.corners[largest].mean(axis=0), normals @ unit(areas[largest])
        heights = normals @ middle - levels
        outer, inner = (facing > 0.999) & (abs(heights) < NEAR), (facing < -0.999) & (abs(heights + wall) < NEAR)
        faces = np.flatnonzero(outer | inner).tolist()
        face = max(faces, key=lambda k: measure.lies_within(solid.vertices, solid.faces[k], middle), default=-1)
        feature = _round_of(mesh.corners[own].reshape(-1, 3), rounds)
        traits.append((face, face >= 0 and inner[face], -1) if feature < 0 else (-1, False, feature))
    owners, lining, features = np.array(traits, np.int64)[mesh.patches].T
    points = mapping(solid, solid.vertices, model.points)(mesh.vertices)
    return Tessellation(points, mesh.triangles, mesh.edges, owners, lining.astype(bool), features)


def _round_of(points: Floats, rounds: dict[int, tuple[Round, Site]]) -> int:
    """The nearest hole or boss whose cylinder just holds these points, or -1."""
    gaps = {
        index: np.linalg.norm(points - site.centre, axis=1).min()
        for index, (item, site) in rounds.items()
        if abs(np.linalg.norm(np.cross(points - site.centre, site.outwards), axis=1).max() - item.diameter / 2) < NEAR
    }
    return min(gaps, key=gaps.__getitem__, default=-1)
