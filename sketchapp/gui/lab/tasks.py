"""What the Lab runs in the background, and what comes back. There is no Qt here."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sketchapp.cad.visibility import from_above
from sketchapp.document.document import Document
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.problem import Status
from sketchapp.geometry.solid import Solid
from sketchapp.geometry.triangulate import triangulate
from sketchapp.gui.viewer.model import Model
from sketchapp.hillclimb.error import aligned, depth_error
from sketchapp.hillclimb.settings import Settings
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.learn.events import LearningResult
from sketchapp.learn.objects import SHIPPED, read_objects
from sketchapp.learn.plan import Plan
from sketchapp.learn.samples import Sample

if TYPE_CHECKING:
    from sketchapp.learn.run import Run


@dataclass(frozen=True, eq=False)
class Upright(Model):
    """A known object, which needs no guess at which way is up."""

    @classmethod
    def of(cls, solid: Solid) -> Upright:
        solid = replace(solid, vertices=np.array(solid.vertices))  # a mesh library's array would bring the library
        return cls(solid, *triangulate(solid.vertices, solid.faces))

    @cached_property
    def level(self) -> Floats:
        return from_above(0, 0)


class Specimen(NamedTuple):
    name: str
    model: Model
    views: Floats  # (k, 3, 3) rotations: those shipped as its training views, if any


class Shelf(NamedTuple):
    folders: tuple[Path, ...]
    skipped: list[str]


class ReconstructionPair(NamedTuple):
    sample: Sample
    truth: Model
    models: list[list[Model]]  # by view, then by settings; in the object's own frame
    errors: Floats  # (views, settings)


def base_body(folders: tuple[Path, ...], *, checkpoint: Checkpoint) -> Generator[Specimen, None, Shelf]:
    """Hundreds of exhibits in one message would stall the window."""
    from sketchapp.formats.learning_json import read_views
    from sketchapp.learn.views import file_name

    database, views = read_objects(folders, shipped=True), read_views(SHIPPED / file_name(Plan.selector, Plan.search))
    for known in database.objects:
        selected = Sample.at_angles(known, views[known.digest].angles if known.digest in views else [])
        yield Specimen(known.name, Upright.of(known.solid), selected.rotations)
    return Shelf(folders, database.skipped)


def draw(solid: Solid, rotation: Floats, jitter: float, dashes: bool, *, checkpoint: Checkpoint) -> Document:
    from sketchapp.learn.projection import project

    return project(solid, rotation, jitter, dashes)


def learn(plan: Plan, *, checkpoint: Checkpoint) -> Run[LearningResult]:
    from sketchapp.learn import run

    with run.judging("lab", plan) as judge:
        return (yield from run.learn(plan, judge))


def compare(sample: Sample, candidates: Sequence[Settings], *, checkpoint: Checkpoint) -> ReconstructionPair:
    from sketchapp.learn.fitness import reconstructions

    truth = Upright.of(replace(sample.known.solid, status=Status.APPROXIMATE))  # so that it is shown as the others are
    models, errors = [], []
    for found, pose, rotation in zip(reconstructions(sample, candidates), sample.poses, sample.rotations, strict=True):
        checkpoint()
        models.append([truth.moved_to(np.c_[pose[:, :2], aligned(z, pose[:, 2])] @ rotation) for z in found])
        errors.append([depth_error(z, pose[:, 2]) for z in found])
    return ReconstructionPair(sample, truth, models, np.array(errors))
