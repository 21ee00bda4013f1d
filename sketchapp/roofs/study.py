"""What an entrant has opened: scenes, perhaps with their truth, and one or more submissions."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import diagonal
from sketchapp.jobs.parallel import Progress, unwatched
from sketchapp.roofs.conventions import Conventions, Unit, Up, is_normalised
from sketchapp.roofs.formats.catalogue import TRUTH, Catalogue, apart_from, read_catalogue
from sketchapp.roofs.formats.records import CONFIDENCE_FIELDS, SCENE_FIELDS, Entry, Record, entry_of, year_of
from sketchapp.roofs.formats.wireframes import VERTEX_FIELDS
from sketchapp.roofs.metrics.hss import MAX_TUBES
from sketchapp.roofs.metrics.wed import true_length
from sketchapp.roofs.results import abridged, are_simulated

Submission = Mapping[str, Entry]  # by scene id


@dataclass(frozen=True, eq=False)
class Study:
    scenes: Mapping[str, Entry]  # by id; an entry's wireframe is the truth
    submissions: Mapping[str, Submission]  # by name
    year: int | None = None  # these four are the user's word, which overrides what the files suggest
    unit: Unit | None = None
    up: Up | None = None
    threshold: float | None = None
    skipped: Mapping[str, str] = field(default_factory=dict)  # corrupt scenes, and what is wrong with each
    unrecognised: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()  # that it was read from, which no remedied submission may replace

    def conventions_of(self, scene: Entry) -> Conventions:
        return scene.conventions.overridden(self.year, self.unit, self.up, self.threshold)

    @property
    def conventions(self) -> Conventions:
        """Returns the first scene's conventions, which decide the ranking metric."""
        return self.conventions_of(next(iter(self.scenes.values()), Entry("")))

    @property
    def has_truth(self) -> bool:
        return any(scene.wireframe is not None for scene in self.scenes.values())

    @property
    def columns(self) -> list[str]:
        """Returns the measures that a table shows at first: those of the year's own metric."""
        ranking = self.conventions.ranking
        if not self.submissions:
            return ["true_vertices"]
        if not self.has_truth:
            return ["vertices", "edges"]
        if len(self.submissions) > 1:
            return [ranking]
        return ["wed", "wed_corrected", "wed_one_line", "hss"] if ranking == "wed" else ["hss", "corner_f1", "edge_iou"]

    def unknown_ids(self, submission: str) -> list[str]:
        return [name for name in self.submissions[submission] if name not in self.scenes and name not in self.skipped]

    def notices(self, most: int = 8) -> list[str]:
        """Returns what the user should be told about the files, a sentence each, listing at most `most` names."""
        notices = [*self.warnings, *(f"Skipped scene {name}: {fault}" for name, fault in self.skipped.items())]
        if are_simulated(self.scenes):
            notices.append("These scenes are simulated: their scores cannot be compared with a leaderboard's.")
        truths = [scene.wireframe for scene in self.scenes.values() if scene.wireframe is not None][:50]
        if truths:
            size = np.median([diagonal(truth.vertices) for truth in truths]) / self.conventions.metre
            if all(is_normalised(truth.vertices) for truth in truths):
                if self.threshold is None:
                    notices.append("The true roofs look normalised, which needs a threshold such as 0.1.")
            elif not 2 < size < 300:
                notices.append(f"In this unit a typical true roof is {size:.3g} m across. Is the unit right?")
        for name in self.submissions:
            if unknown := self.unknown_ids(name):
                notices.append(f"Unknown scene ids in {name} ({len(unknown)}): {abridged(unknown, most)}")
        if self.unrecognised:
            notices.append(f"Not recognised ({len(self.unrecognised)}): {abridged(self.unrecognised, most)}")
        return notices


def open_study(
    predictions: Any = None,
    truth: Any = None,
    *,
    year: int | None = None,
    unit: Unit | None = None,
    up: Up | None = None,
    threshold: float | None = None,
    progress: Progress = unwatched,
) -> Study:
    """Opens both sides. Each is a path, paths, a (vertices, edges) pair, records, or a dict of wireframes by id.

    Predictions may also be a dict of any of those, by the submission's name.
    """
    Conventions().overridden(year, unit, up, threshold)  # refuses bad values before the slow part
    # Either side may lie in the other's folder, and must not be taken for part of it.
    offered = catalogue_of(predictions, "prediction", progress, paths_in(truth) or ())
    if true_paths := paths_in(truth):
        truth = apart_from(true_paths, offered.paths)
    known = catalogue_of(truth, TRUTH, progress, offered.paths)
    warnings = [*offered.damaged, *known.damaged]

    # A folder may hold the truth beside the predictions, whichever side it is given as.
    home = known if known.groups or TRUTH not in offered.groups else offered
    true_groups, others = home.truth_and_others()
    truths, methods = [entry for group in true_groups.values() for entry in group], dict(offered.groups)
    if not methods or home is offered or (others and offered.paths and _same_places(offered.paths, known.paths)):
        methods = others
    elif len(methods) > 1:
        methods.pop(TRUTH, None)
    if others and TRUTH not in true_groups:
        warnings.append(f"Among the scenes, but not taken as their truth: {abridged(list(others))}")
    methods = _as_submissions(methods, single_scene=len(truths) == 1 and offered.loose)
    if len(truths) == 1 and (offered.loose or known.loose):  # a plain pair needs no matching names
        methods = {
            name: [replace(group[0], id=truths[0].id)] if len(group) == 1 else group for name, group in methods.items()
        }

    submissions = {name: _by_id(group, name, warnings) for name, group in methods.items()}
    scenes = _by_id(truths, "the truth", warnings)
    surroundings = offered.surroundings | known.surroundings
    if not scenes:
        predicted = {name: entry for submission in submissions.values() for name, entry in submission.items()}
        # A submission's year is a last resort, for when nothing is known of the scenes.
        scenes = {
            name: replace(entry, wireframe=None, fault="", year=None if surroundings else entry.year)
            for name, entry in predicted.items()
        }
    if len(scenes) == len(surroundings) == 1:
        surroundings = dict(zip(scenes, surroundings.values(), strict=True))
    for name, around in surroundings.items():
        scenes[name] = replace(scenes.get(name, around), fetch=around.fetch)

    years = Counter(entry.year for entry in scenes.values() if entry.year)
    if len(years) > 1:
        warnings.append(f"The scenes are of several years ({', '.join(map(str, years))}); each keeps its own unit.")
    skipped = {name: fault for name, entry in scenes.items() if (fault := _fault(entry))}
    scenes = {name: _as_scene(entry) for name, entry in scenes.items() if name not in skipped}
    if not scenes:
        raise ValueError(
            next((f"scene {name}: {fault}" for name, fault in skipped.items()), "there are no scenes to look at")
        )
    unrecognised = tuple(dict.fromkeys([*offered.unrecognised, *known.unrecognised]))
    noticed, paths = tuple(dict.fromkeys(warnings)), offered.paths + known.paths
    return Study(scenes, submissions, year, unit, up, threshold, skipped, unrecognised, noticed, paths)


def _same_places(these: Sequence[Path], those: Sequence[Path]) -> bool:
    return {path.resolve() for path in these} == {path.resolve() for path in those}


def _as_scene(entry: Entry) -> Entry:
    """Returns the entry as a scene's. Test sets leave the truth out, or leave it empty."""
    has_truth = entry.wireframe is not None and len(entry.wireframe.vertices)
    return replace(entry, wireframe=entry.wireframe if has_truth else None)


def _fault(scene: Entry) -> str:
    if scene.wireframe is not None and len(scene.wireframe.vertices):
        if len(scene.wireframe.edges) > MAX_TUBES:
            return f"its edges are over the limit of {MAX_TUBES:,}"
        try:
            true_length(scene.wireframe)
        except ValueError as error:
            return str(error)
    return scene.fault


def _as_submissions(groups: dict[str, list[Entry]], single_scene: bool) -> dict[str, list[Entry]]:
    """Returns the groups as submissions. Several wireframes for a single scene are rival predictions of it."""
    if single_scene and len(groups) == 1 and len(entries := next(iter(groups.values()))) > 1:
        return {entry.id: [entry] for entry in entries}
    return groups


def _by_id(entries: list[Entry], owner: str, warnings: list[str]) -> dict[str, Entry]:
    by_id: dict[str, Entry] = {}
    if repeats := [entry.id for entry in entries if by_id.setdefault(entry.id, entry) is not entry]:
        warnings.append(f"Listed more than once in {owner}, and the first is used: {abridged(repeats)}")
    return by_id


def paths_in(source: Any) -> list[Path] | None:
    """Returns the paths if `source` is a path or a list of them, and otherwise None."""
    listed = source if isinstance(source, list | tuple) else [source]
    return [Path(path).expanduser() for path in listed] if all(map(_is_path, listed)) else None


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def catalogue_of(source: Any, name: str, progress: Progress = unwatched, without: Sequence[Path] = ()) -> Catalogue:
    """Returns one side of a study. `name` is for its wireframes, if they bring no name of their own."""
    if source is None:
        return Catalogue()
    if isinstance(source, Catalogue):
        return source
    if hasattr(source, "to_dict") and hasattr(source, "columns"):  # a pandas table
        source = source.to_dict("records")
    if (paths := paths_in(source)) is not None:
        return read_catalogue(paths, progress, without)
    if (fields := _wireframe_fields(source)) is not None:
        return Catalogue({name: [_entry_in_memory(fields, "scene")]}, loose=True)
    if not isinstance(source, list | tuple | Mapping) or _nesting(source) == 2:  # vertices with no edges
        raise ValueError(f"the {name} must be a path, a (vertices, edges) pair, or a dict of those by scene id")

    catalogue = Catalogue()
    for key, value in source.items() if isinstance(source, Mapping) else enumerate(source):
        if (fields := _wireframe_fields(value)) is not None:
            catalogue.groups.setdefault(name, []).append(_entry_in_memory(fields, str(key)))
            continue
        inner = catalogue_of(value, f"{name} {key}", progress, without)
        entries = [entry for group in inner.groups.values() for entry in group]
        if _is_path(value) and inner.loose and len(entries) == 1:  # one scene's file
            catalogue.groups.setdefault(name, []).append(replace(entries[0], id=str(key)))
        elif value is not None:
            catalogue.groups[str(key)] = entries
            catalogue.loose |= inner.loose
        catalogue.unrecognised += inner.unrecognised
        catalogue.damaged += inner.damaged
        catalogue.paths += inner.paths
    return catalogue if catalogue.groups else Catalogue({name: []})


def _entry_in_memory(fields: Mapping[str, Any], name: str) -> Entry:
    record = {key: fields[key] for key in SCENE_FIELDS if key in fields}
    return entry_of(fields, name, year_of(fields), partial(_select, record))


def _select(record: Record, fields: Collection[str]) -> Record:
    return {key: value for key, value in record.items() if key in fields}


def _wireframe_fields(value: Any) -> Mapping[str, Any] | None:
    """Returns the fields if `value` is one wireframe, as a record, an object or a pair of arrays."""
    if isinstance(value, Mapping):
        return value if any(name in value for name in (*VERTEX_FIELDS, "order_id")) else None
    if hasattr(value, "vertices") and hasattr(value, "edges"):
        return {name: getattr(value, name, None) for name in ("vertices", "edges", *CONFIDENCE_FIELDS)}
    if isinstance(value, list | tuple) and len(value) == 2 and _nesting(value[0]) in (1, 2):
        return {"vertices": value[0], "edges": value[1]}
    return None


def _nesting(value: Any) -> int:
    """Returns how many levels of lists lie above the numbers; negative if something else is at the bottom."""
    if isinstance(value, list | tuple):
        return 1 + _nesting(value[0]) if value else 1
    return getattr(value, "ndim", 0 if isinstance(value, int | float) else -9)
