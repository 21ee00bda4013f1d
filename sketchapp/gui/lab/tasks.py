"""What the Lab runs in the background."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sketchapp.document.document import Document
from sketchapp.formats.learning_json import read_views
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.hidden_lines import NO_STRETCHES, Stretches, partly_hidden
from sketchapp.geometry.problem import Status
from sketchapp.gui.lab.messages import ReconstructionPair, Shelf, Specimen, Upright
from sketchapp.gui.viewer.model import Model
from sketchapp.hillclimb.error import aligned, depth_error
from sketchapp.hillclimb.settings import Settings
from sketchapp.jobs.cancel import Checkpoint
from sketchapp.learn import run
from sketchapp.learn.events import LearningResult
from sketchapp.learn.fitness import reconstructions
from sketchapp.learn.objects import SHIPPED, read_objects
from sketchapp.learn.plan import Plan
from sketchapp.learn.projection import project
from sketchapp.learn.run import Run
from sketchapp.learn.samples import Sample
from sketchapp.learn.views import file_name


def list_objects(folders: tuple[Path, ...]) -> Shelf:
    database, views = read_objects(folders, shipped=True), read_views(SHIPPED / file_name(Plan.selector, Plan.search))
    specimens = []
    for known in database.objects:
        selected = Sample.at_angles(known, views[known.digest].angles if known.digest in views else [])
        specimens.append(Specimen(known.name, Upright.of(known.solid), selected.rotations))
    return Shelf(folders, specimens, database.skipped)


def draw(model: Model, rotation: Floats, jitter: float, dashes: bool) -> tuple[Document, Stretches]:
    document = project(model.solid, rotation, jitter, dashes)
    seen, edges = model.solid.vertices @ rotation.T, document.drawing().edges
    return document, partly_hidden(seen, edges, model.triangles) if dashes else NO_STRETCHES


def learn(plan: Plan) -> Run[LearningResult]:
    with run.judging("lab", plan) as judge:
        return (yield from run.learn(plan, judge))


def compare(sample: Sample, candidates: Sequence[Settings], *, checkpoint: Checkpoint) -> ReconstructionPair:
    truth = Upright.of(replace(sample.known.solid, status=Status.APPROXIMATE))  # so that it is shown as the others are
    models, errors = [], []
    for found, pose, rotation in zip(reconstructions(sample, candidates), sample.poses, sample.rotations, strict=True):
        checkpoint()
        models.append([truth.moved_to(np.c_[pose[:, :2], aligned(z, pose[:, 2])] @ rotation) for z in found])
        errors.append([depth_error(z, pose[:, 2]) for z in found])
    return ReconstructionPair(sample, truth, models, np.array(errors))
