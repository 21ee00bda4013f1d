"""Making sense of the files and folders that an entrant points at: which are scenes, and whose predictions."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from sketchapp.jobs.parallel import Progress, unwatched
from sketchapp.roofs.formats import clouds, colmap, shards
from sketchapp.roofs.formats.members import check_size, read_npz, reading
from sketchapp.roofs.formats.records import CONFIDENCE_FIELDS, SCENE_FIELDS, Entry, Index, Record, entry_of, year_of
from sketchapp.roofs.formats.submissions import index_json
from sketchapp.roofs.formats.wireframes import FIELDS, read_obj

TABLE_SUFFIXES = (".parquet", ".arrow", ".feather")
MAX_FILES = 500_000

TRUTH = "truth"
# Names that tell a file's role, which leaves it to the folder to tell its scene.
_TRUTH_NAME = re.compile(r"ground[ _-]?truth|gt|truth|true", re.IGNORECASE)
_ROLE_NAME = re.compile(rf"{_TRUTH_NAME.pattern}|pred(icted|ictions?)?|wireframe|points|(point_?)?cloud", re.IGNORECASE)
_MODEL_FILE = re.compile(r"(cameras|images|points3d|rigs|frames)\.(txt|bin)", re.IGNORECASE)


@dataclass
class Catalogue:
    """Scenes in groups. A group is a shard or table, a method whose files share a name or folder, or `TRUTH`."""

    groups: dict[str, list[Entry]] = field(default_factory=dict)
    surroundings: dict[str, Entry] = field(default_factory=dict)  # loose clouds and COLMAP models, by scene
    unrecognised: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    loose: bool = False  # whether wireframes were given one by one, so that their ids mean little
    paths: tuple[Path, ...] = ()  # that it was read from
    containers: set[str] = field(default_factory=set)  # groups that hold whole scenes, or are named as the truth
    bare: set[str] = field(default_factory=set)  # tables of nothing but wireframes, that were found in a folder

    def truth_and_others(self) -> tuple[dict[str, list[Entry]], dict[str, list[Entry]]]:
        """Returns its groups, taken as scenes: those that are the truth, and the predictions that lie among them.

        Raises ValueError if there is no telling which is which.
        """
        if TRUTH in self.groups:
            tiers = [{TRUTH}]
        elif self.bare == self.groups.keys() and not self.surroundings:
            tiers = [self.bare]
        else:  # beside anything else, a bare table is a submission
            tiers = [self.containers, self.groups.keys() - self.bare - self.containers]
        truth: dict[str, list[Entry]] = {}
        for tier in tiers:
            taken = {entry.id for group in truth.values() for entry in group if entry.wireframe}
            found = {name: group for name, group in self.groups.items() if name in tier}
            found = {name: group for name, group in found.items() if taken.isdisjoint(each.id for each in group)}
            if tier is not self.containers:
                _check_agreement(found)
            truth |= found
        others = {name: group for name, group in self.groups.items() if name not in truth}
        return {name: group for name, group in self.groups.items() if name in truth}, others


def _check_agreement(groups: dict[str, list[Entry]]) -> None:
    seen: dict[str, tuple[str, Entry]] = {}
    for name, group in groups.items():
        for entry in group:
            owner, first = seen.setdefault(entry.id, (name, entry))
            if owner != name and first.wireframe and entry.wireframe and not first.wireframe.equals(entry.wireframe):
                raise ValueError(
                    f"{owner} and {name} differ on scene {entry.id}, and either could be the truth. "
                    "Give the truth's own files, or name them `gt`"
                )


def read_catalogue(paths: Sequence[Path], progress: Progress = unwatched, without: Sequence[Path] = ()) -> Catalogue:
    """Indexes files and folders, less any of `without` that lie inside those folders.

    Progress is in bytes. Raises ValueError if a path yields nothing.
    """
    files = [(file, path) for path in paths for file in files_in(path, without)]
    sizes = [file.stat().st_size for file, _ in files]
    catalogue, total, done = Catalogue(paths=tuple(paths)), sum(sizes), 0
    wireframes: dict[Path, Entry] = {}
    extras: list[Path] = []
    for (file, given), size in zip(files, sizes, strict=True):
        progress(done, total)
        found = None
        if _is_surroundings(file):
            extras.append(file)
        else:
            try:
                found = _index_file(file, partial(_report_share, progress, done, size, total))
            except ValueError as error:
                if file == given and len(paths) == 1:
                    raise
                if file.suffix.lower() in (".obj", ".npz", ".json"):
                    found = Entry("", fault=str(error))
                else:
                    found = Index(damaged=[str(error)])
            if found is None and file == given:
                raise ValueError(f"{file.name}: it holds no wireframes, scenes or points that Sketchapp can read")
            if found is None:
                catalogue.unrecognised.append(str(file.relative_to(given)))
        if isinstance(found, Entry):
            wireframes[file.absolute()] = found
            catalogue.loose |= file == given and not found.id
        elif found is not None:
            catalogue.unrecognised += found.unrecognised
            catalogue.damaged += found.damaged
            if found.entries or not found.damaged:
                name = file.name.partition(".")[0]
                clashes = sum(other.name == file.name for other, _ in files) > 1
                name = f"{file.absolute().parent.name}/{name}" if clashes else name
                name = _unused(name, file.name, catalogue.groups)
                catalogue.groups[name] = found.entries
                if holds_scenes(file):
                    catalogue.containers.add(name)
                elif file != given:
                    catalogue.bare.add(name)
        done += size
    progress(total, total)
    _arrange(catalogue, wireframes, [file.absolute() for file in extras])
    if len(paths) == 1:
        _join_parts(catalogue, paths[0].resolve().name)
    if paths and not catalogue.groups and not catalogue.surroundings:
        raise ValueError(catalogue.damaged[0] if catalogue.damaged else f"{paths[0]}: found no scenes or wireframes")
    return catalogue


def _join_parts(catalogue: Catalogue, name: str) -> None:
    """Groups of one kind that share no scene are parts of one whole, where rival methods would share them."""
    groups, everything = catalogue.groups, [entry for group in catalogue.groups.values() for entry in group]
    is_one_kind = len(catalogue.bare) in (0, len(groups)) and TRUTH not in groups
    if len(groups) > 1 and is_one_kind and len({entry.id for entry in everything}) == len(everything):
        catalogue.groups = {name: everything}
        catalogue.containers = {name} if catalogue.containers else set()
        catalogue.bare = {name} if catalogue.bare else set()


def holds_scenes(path: Path) -> bool:
    """Returns whether a path that came with no role looks like scenes or their truth, rather than predictions."""
    files = files_in(path)
    if _TRUTH_NAME.fullmatch(path.stem) or any(file.name.lower().endswith(shards.SUFFIXES) for file in files):
        return True
    if table := next((file for file in files if file.suffix.lower() in TABLE_SUFFIXES), None):
        with reading(table.name):
            return any(name in SCENE_FIELDS for name in _tables().open_table(table).columns)
    has_truth = any(_TRUTH_NAME.fullmatch(name) for file in files for name in (file.stem, file.parent.name))
    return (path.is_dir() and has_truth) or any(map(_is_surroundings, files))


def _tables() -> ModuleType:
    """Returns the table reader, loaded by name since the window imports this file and has no use for pyarrow."""
    return import_module("sketchapp.roofs.formats.tables")


def _is_surroundings(file: Path) -> bool:
    return bool(_MODEL_FILE.fullmatch(file.name)) or clouds.is_cloud(file)


def _unused(name: str, fuller: str, taken: Collection[str]) -> str:
    names = (name, fuller, *(f"{name} ({number})" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)


def _report_share(progress: Progress, before: int, size: int, total: int, done: int, of: int) -> None:
    progress(before + size * done // max(of, 1), total)


def files_in(path: Path, without: Sequence[Path] = ()) -> list[Path]:
    """Returns the files at a path, less those of `without` inside it: the other side of a comparison."""
    if path.is_file():
        is_model = _MODEL_FILE.fullmatch(path.name)
        return [file for file in path.parent.iterdir() if _MODEL_FILE.fullmatch(file.name)] if is_model else [path]
    if not path.is_dir():
        raise ValueError(f"{path}: no such file or folder")
    files, inside = [], {other.resolve() for other in without} - {path.resolve(), *path.resolve().parents}
    for file in path.rglob("*"):
        if inside and not inside.isdisjoint([file.resolve(), *file.resolve().parents]):
            continue
        if file.is_file() and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts):
            files.append(file)
        if len(files) > MAX_FILES:
            raise ValueError(f"{path}: over the limit of {MAX_FILES:,} files")
    return sorted(files, key=lambda file: natural_order(str(file)))


def apart_from(paths: Sequence[Path], others: Sequence[Path]) -> tuple[Path, ...]:
    """Returns the truth's paths without the predictions' own, which a wildcard sweeps up too; but never none."""
    places = {other.resolve() for other in others}
    return tuple(path for path in paths if path.resolve() not in places) or tuple(paths)


def natural_order(name: str) -> list[str]:
    """Returns a sort key that puts "Roof 2" before "Roof 10"."""
    return [part.rjust(20, "0") if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def _index_file(file: Path, progress: Progress) -> Index | Entry | None:
    name = file.name.lower()
    with reading(file.name):
        if name.endswith(".obj"):
            return Entry("", read_obj(file))
        if name.endswith(".npz"):
            check_size(file.stat().st_size)
            entry = entry_of(fields := read_npz(file.read_bytes(), (*FIELDS, *CONFIDENCE_FIELDS)), "", year_of(fields))
            return entry if entry.wireframe or entry.fault else None
        if name.endswith(shards.SUFFIXES):
            return shards.index_shard(file, progress)
        if name.endswith(TABLE_SUFFIXES):
            return _tables().index_table(file, progress)
        return index_json(file) if name.endswith(".json") else None


def _arrange(catalogue: Catalogue, wireframes: dict[Path, Entry], extras: list[Path]) -> None:
    """Sorts loose files into groups. They lie either as `method/scene.obj` or as `scene/method.obj`."""
    stems, folders = {file.stem for file in wireframes}, {file.parent for file in wireframes}
    by_folder = any(map(_ROLE_NAME.fullmatch, stems)) or (
        len(stems) == 1 and len(folders) > 1 and not any(_TRUTH_NAME.fullmatch(folder.name) for folder in folders)
    )
    groups = defaultdict(list)
    for file, entry in wireframes.items():
        stem = file.stem.removesuffix(".wireframe")
        scene, group = (file.parent.name, stem) if by_folder else (stem, file.parent.name)
        groups[group, file.parent.parent].append(replace(entry, id=entry.id or scene))
    namesakes = Counter(group for group, _ in groups)
    for (group, above), entries in groups.items():
        if _TRUTH_NAME.fullmatch(group):
            group = TRUTH
        elif namesakes[group] > 1:
            group = f"{above.name}/{group}"
        elif catalogue.loose and len(entries) == 1 and not by_folder:
            group = _unused(entries[0].id, group, catalogue.groups)
        catalogue.groups.setdefault(group, []).extend(entries)

    by_scene = defaultdict(list)
    for file in extras:
        if _MODEL_FILE.fullmatch(file.name):
            scene = next((up.name for up in file.parents if up.name.lower() not in ("0", "sparse", "colmap")), "")
        else:
            scene = file.parent.name if by_folder or _ROLE_NAME.fullmatch(file.stem) else file.stem
        by_scene[scene].append(file)
    catalogue.surroundings = {scene: Entry(scene, fetch=partial(_fetch, files)) for scene, files in by_scene.items()}


def _fetch(files: Iterable[Path], fields: Collection[str]) -> Record:
    record: Record = {}
    wanted = colmap.ALL_FILES if "points3d" in fields else colmap.POSE_FILES
    for file in files:
        if not _MODEL_FILE.fullmatch(file.name):
            if "cloud" in fields:
                record["cloud"] = clouds.read_cloud(file)
        elif file.name.lower().startswith(wanted):
            check_size(file.stat().st_size)
            record.setdefault("colmap", {})[file.name] = file.read_bytes()
    return record
