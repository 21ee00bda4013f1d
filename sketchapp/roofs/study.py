"""What an entrant has opened: scenes, perhaps with their truth, and one or more submissions."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.geometry.arrays import diagonal
from sketchapp.jobs.parallel import Progress, unwatched
from sketchapp.roofs.conventions import Conventions, Unit, Up
from sketchapp.roofs.formats.catalogue import TRUTH, Catalogue, read_catalogue
from sketchapp.roofs.formats.records import SCENE_FIELDS, Entry, Record, entry_of, year_of
from sketchapp.roofs.formats.wireframes import VERTEX_FIELDS
from sketchapp.roofs.metrics.hss import MAX_TUBES
from sketchapp.roofs.metrics.wed import true_length
from sketchapp.roofs.results import abridged, are_simulated

Submission = Mapping[str, Entry]  # by scene id


@dataclass(frozen=True, eq=False)
class Study:
    scenes: Mapping[str, Entry]  # by id; an entry's wireframe is the truth
    submissions: Mapping[str, Submission]  # by name
    year: int | None = None  # these three are the user's word, which overrides what the files suggest
    unit: Unit | None = None
    up: Up | None = None
    skipped: Mapping[str, str] = field(default_factory=dict)  # corrupt scenes, and what is wrong with each
    unrecognised: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def conventions_of(self, scene: Entry) -> Conventions:
        return scene.conventions.overridden(self.year, self.unit, self.up)

    @property
    def conventions(self) -> Conventions:
        """Those of the first scene, which decide the ranking metric."""
        return self.conventions_of(next(iter(self.scenes.values()), Entry("")))

    def unknown_ids(self, submission: str) -> list[str]:
        return [name for name in self.submissions[submission] if name not in self.scenes and name not in self.skipped]

    def notices(self, most: int = 8) -> list[str]:
        """All that the user should be told about the files, a sentence each, with at most `most` names in a list."""
        notices = [*self.warnings, *(f"Skipped scene {name}: {fault}" for name, fault in self.skipped.items())]
        if are_simulated(self.scenes):
            notices.append("These scenes are simulated: their scores cannot be compared with a leaderboard's.")
        truths = [scene.wireframe for scene in self.scenes.values() if scene.wireframe is not None][:50]
        if truths:
            size = np.median([diagonal(truth.vertices) for truth in truths]) / self.conventions.metre
            if not 2 < size < 300:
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
    progress: Progress = unwatched,
) -> Study:
    """Each side is a path, several paths, a (vertices, edges) pair, records, or a dict of wireframes by scene id.

    Predictions may also be a dict of any of those, by the submission's name.
    """
    Conventions().overridden(year, unit, up)  # refuses bad values before the slow part
    offered, known = catalogue_of(predictions, "prediction", progress), catalogue_of(truth, TRUTH, progress)
    warnings = [*offered.damaged, *known.damaged]

    # A folder may hold the truth beside the predictions, whichever side it is given as.
    home = known if known.groups or TRUTH not in offered.groups else offered
    truths = home.groups.get(TRUTH) or [entry for group in home.groups.values() for entry in group]
    methods = {name: group for name, group in offered.groups.items() if name != TRUTH or home is known}
    if len(methods) > 1:
        methods.pop(TRUTH, None)
    if not methods and TRUTH in known.groups:
        methods = {name: group for name, group in known.groups.items() if name != TRUTH}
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
        scenes = {name: replace(entry, wireframe=None, fault="") for name, entry in predicted.items()}
    if len(scenes) == len(surroundings) == 1:
        surroundings = dict(zip(scenes, surroundings.values(), strict=True))
    for name, around in surroundings.items():
        scenes[name] = replace(scenes.get(name, around), fetch=around.fetch)

    years = Counter(entry.year for entry in scenes.values() if entry.year)
    if len(years) > 1:
        warnings.append(f"The scenes are of several years ({', '.join(map(str, years))}); each keeps its own unit.")
    hinted = next((entry.year for group in methods.values() for entry in group if entry.year), None)
    skipped = {name: fault for name, entry in scenes.items() if (fault := _fault(entry))}
    scenes = {name: _as_scene(entry, hinted) for name, entry in scenes.items() if name not in skipped}
    if not scenes:
        raise ValueError(
            next((f"scene {name}: {fault}" for name, fault in skipped.items()), "there are no scenes to look at")
        )
    unrecognised = tuple(dict.fromkeys([*offered.unrecognised, *known.unrecognised]))
    return Study(scenes, submissions, year, unit, up, skipped, unrecognised, tuple(dict.fromkeys(warnings)))


def _as_scene(entry: Entry, year: int | None) -> Entry:
    """Test sets leave the truth out, or leave it empty."""
    has_truth = entry.wireframe is not None and len(entry.wireframe.vertices)
    return replace(entry, wireframe=entry.wireframe if has_truth else None, year=entry.year or year)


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
    """Several wireframes for a single scene are rival predictions of it."""
    if single_scene and len(groups) == 1 and len(entries := next(iter(groups.values()))) > 1:
        return {entry.id: [entry] for entry in entries}
    return groups


def _by_id(entries: list[Entry], owner: str, warnings: list[str]) -> dict[str, Entry]:
    by_id: dict[str, Entry] = {}
    if repeats := [entry.id for entry in entries if by_id.setdefault(entry.id, entry) is not entry]:
        warnings.append(f"Listed more than once in {owner}, and the first is used: {abridged(repeats)}")
    return by_id


def paths_in(source: Any) -> list[Path] | None:
    """If `source` is a path or a list of them."""
    listed = source if isinstance(source, list | tuple) else [source]
    return [Path(path).expanduser() for path in listed] if all(map(_is_path, listed)) else None


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def catalogue_of(source: Any, name: str, progress: Progress = unwatched) -> Catalogue:
    """One side of a study. `name` is for its wireframes, if they bring no name of their own."""
    if source is None:
        return Catalogue()
    if isinstance(source, Catalogue):
        return source
    if hasattr(source, "to_dict") and hasattr(source, "columns"):  # a pandas table
        source = source.to_dict("records")
    if (paths := paths_in(source)) is not None:
        return read_catalogue(paths, progress)
    if (fields := _wireframe_fields(source)) is not None:
        return Catalogue({name: [_entry_in_memory(fields, "scene")]}, loose=True)
    if not isinstance(source, list | tuple | Mapping) or _nesting(source) == 2:  # vertices with no edges
        raise ValueError(f"the {name} must be a path, a (vertices, edges) pair, or a dict of those by scene id")

    catalogue = Catalogue()
    for key, value in source.items() if isinstance(source, Mapping) else enumerate(source):
        if (fields := _wireframe_fields(value)) is not None:
            catalogue.groups.setdefault(name, []).append(_entry_in_memory(fields, str(key)))
            continue
        inner = catalogue_of(value, f"{name} {key}", progress)
        entries = [entry for group in inner.groups.values() for entry in group]
        if _is_path(value) and inner.loose and len(entries) == 1:  # one scene's file
            catalogue.groups.setdefault(name, []).append(replace(entries[0], id=str(key)))
        elif value is not None:
            catalogue.groups[str(key)] = entries
            catalogue.loose |= inner.loose
        catalogue.unrecognised += inner.unrecognised
        catalogue.damaged += inner.damaged
    return catalogue if catalogue.groups else Catalogue({name: []})


def _entry_in_memory(fields: Mapping[str, Any], name: str) -> Entry:
    record = {key: fields[key] for key in SCENE_FIELDS if key in fields}
    return entry_of(fields, name, year_of(fields), partial(_select, record))


def _select(record: Record, fields: Collection[str]) -> Record:
    return {key: value for key, value in record.items() if key in fields}


def _wireframe_fields(value: Any) -> Mapping[str, Any] | None:
    """If `value` is one wireframe, as a record, an object or a pair of arrays."""
    if isinstance(value, Mapping):
        return value if any(name in value for name in (*VERTEX_FIELDS, "order_id")) else None
    if hasattr(value, "vertices") and hasattr(value, "edges"):
        return {"vertices": value.vertices, "edges": value.edges}
    if isinstance(value, list | tuple) and len(value) == 2 and _nesting(value[0]) in (1, 2):
        return {"vertices": value[0], "edges": value[1]}
    return None


def _nesting(value: Any) -> int:
    """How many levels of lists lie above the numbers; negative if something else is at the bottom."""
    if isinstance(value, list | tuple):
        return 1 + _nesting(value[0]) if value else 1
    return getattr(value, "ndim", 0 if isinstance(value, int | float) else -9)
