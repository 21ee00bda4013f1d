"""Building a part's history in order. Each state is cached, so an edit rebuilds only what follows it."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from hashlib import blake2b
from itertools import accumulate, groupby

import numpy as np

from sketchapp.cad import kernel, shaping
from sketchapp.cad.blends import blended, run_alike
from sketchapp.cad.frames import FaceFrame
from sketchapp.cad.hollow import hollowed
from sketchapp.cad.lid import parted
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import Datums, DrawnBody
from sketchapp.cad.sites import Site, copies_of, members_of, site_of
from sketchapp.cad.swept_shape import named_shape_of
from sketchapp.geometry.arrays import diagonal
from sketchapp.geometry.features import Blend, Feature, Hole, Hollow, Placed, Revolve, Split
from sketchapp.geometry.naming import FaceName, Made
from sketchapp.geometry.patterns import Pattern
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint

FLAT = 1e-8  # of the diagonal
REMEMBERED = 200  # states; they share the faces that they have in common

_states: OrderedDict[bytes, Build] = OrderedDict()
_building = threading.Lock()


@dataclass(frozen=True, eq=False)
class Build:
    """The part after some of its features. All of them are known by name."""

    bodies: tuple[NamedShape, ...]  # the drawn one, then any lids
    datums: Datums
    sites: Mapping[str, Sequence[Site]] = field(default_factory=dict)  # a pattern's include the originals
    faults: Mapping[str, str] = field(default_factory=dict)  # why each feature that is missing could not be made
    plainer: tuple[NamedShape, ...] = ()  # the first body before each of the latest blends and additions, latest first
    undrilled: NamedShape | None = None  # the first body before the latest run of holes
    cavity: kernel.Shape | None = None
    lids: tuple[FaceFrame, ...] = ()  # the outer face of each

    @cached_property
    def site_of(self) -> Callable[[Placed], Site]:
        """A function that gives the site of a feature that is made next."""
        return cache(partial(site_of, datums=self.datums))

    @property
    def all_sites(self) -> list[Site]:
        return [site for name, sites in self.sites.items() for site in sites if site.by == name]


def rebuilt(solid: Solid, checkpoint: Checkpoint) -> Build:
    """Returns a placed solid's design, built. A feature that cannot be made is left out, with its fault recorded."""
    features = solid.design.active
    first = blake2b(
        solid.vertices.tobytes() + repr((solid.faces, solid.curved and solid.curved.keys)).encode()
    ).digest()
    keys = list(accumulate(features, lambda key, each: blake2b(key + repr(each).encode()).digest(), initial=first))
    with _building:
        done = next((count for count in reversed(range(len(keys))) if keys[count] in _states), 0)
        build = _remembered(keys[done], _states.get(keys[done]) or _first(solid))
        while done < len(features):
            # The last is made alone, since that is the one most likely to be changed next.
            rest = features[done:-1]
            run = features[done : done + max(1, run_alike(rest), shaping.run_apart(_independent(build, rest)))]
            done += len(run)
            build = _remembered(keys[done], _added(build, run, checkpoint))
        return build


def _remembered(key: bytes, build: Build) -> Build:
    _states[key] = build
    _states.move_to_end(key)
    if len(_states) > REMEMBERED:
        _states.popitem(last=False)
    return build


def _first(solid: Solid) -> Build:
    if solid.curved:
        drawn = DrawnBody(Solid(solid.vertices, solid.edges, solid.faces, curved=solid.curved))
        along = FaceFrame(np.zeros(3), np.eye(3))
        with kernel.refusing():
            return _with_bodies(Build((), Datums(drawn)), (named_shape_of(solid.curved),), along)
    if kernel.warp(solid) > FLAT * diagonal(solid.vertices[solid.edges.ravel()]):
        raise ValueError("the solid's faces are not quite flat: solve it by the exact method")
    shape, faces = kernel.polyhedron(solid)
    if not kernel.is_valid(shape):
        raise ValueError("the solid's faces cut through each other")
    drawn = DrawnBody(Solid(solid.vertices, solid.edges, solid.faces))  # only what the cache's key covers
    return Build((NamedShape.traced(shape, None, [], zip(faces, drawn.keys, strict=True)),), Datums(drawn))


def _independent(build: Build, features: Sequence[Feature]) -> Iterator[Site]:
    """Yields the sites of the first features, for as long as they need nothing that is still to be made."""
    with suppress(ValueError):
        for feature in features:
            if not isinstance(feature, Placed):
                return
            yield build.site_of(feature)


def _added(build: Build, features: Sequence[Feature], checkpoint: Checkpoint) -> Build:
    """Returns the build with the features, all made at once for speed. Halving the list finds those that fail."""
    checkpoint()
    try:
        with kernel.refusing():
            return _step(build, features, checkpoint)
    except ValueError as error:
        cause = str(error)
    if half := len(features) // 2:
        return _added(_added(build, features[:half], checkpoint), features[half:], checkpoint)
    return replace(build, faults={**build.faults, features[0].name: cause})


def _step(build: Build, features: Sequence[Feature], checkpoint: Checkpoint) -> Build:
    feature, datums = features[0], build.datums
    if isinstance(feature, Blend):
        bodies = blended(build.bodies, [each for each in features if isinstance(each, Blend)], datums)
        return _with_bodies(replace(build, plainer=(build.bodies[0], *build.plainer)), bodies)
    if isinstance(feature, Hollow | Split):
        return _opened(build, feature)
    if isinstance(feature, Pattern):
        members = members_of(feature, build.sites)
        copies, made = copies_of(feature, members, datums), list(members)
        for _, group in groupby(copies, key=lambda site: site.feature.name):
            made += (sites := list(group))
            build = _shaped(build, sites, checkpoint)
            build = replace(build, sites={**build.sites, feature.name: list(made)})
        return build
    sites = [build.site_of(each) for each in features if isinstance(each, Placed)]
    build = _shaped(build, sites, checkpoint)
    return replace(build, sites={**build.sites, **{site.by: [site] for site in sites}})


def _shaped(build: Build, sites: Sequence[Site], checkpoint: Checkpoint) -> Build:
    bodies, earlier, frames = list(build.bodies), build.all_sites, dict(build.datums.made)
    on_each: dict[int, list[Site]] = {}
    for site, raised in zip(sites, shaping.from_the_top(sites, earlier), strict=True):
        index = shaping.owner(bodies, site.face, site.frame.origin)
        if index is None and raised is site and not site.pattern:  # or else a pad has covered it
            raise ValueError("its face is gone")
        on_each.setdefault(index or 0, []).append(raised)
    for index, own in on_each.items():
        undrilled = build.undrilled if build.undrilled and index == 0 else bodies[index]
        bodies[index], tools = shaping.shaped(bodies[index], undrilled, own, earlier, checkpoint)
        for site, tool in tools:
            for name, (face, *_) in tool.called.items():
                if name in bodies[index].called and (normal := kernel.flat_normal(face)) is not None:
                    outwards = -normal if shaping.removes(site.feature) else normal
                    frames[name] = site.frame.turned_to(kernel.centroid(face), outwards)
    plainer = build.plainer
    if bodies[0] is not build.bodies[0]:
        plainer = () if shaping.removes(sites[0].feature) else (build.bodies[0], *plainer)
    build = replace(
        build, undrilled=(build.undrilled or build.bodies[0]) if isinstance(sites[0].feature, Hole) else None
    )
    datums, first = replace(build.datums, made=frames), sites[0]
    if isinstance(first.feature, Revolve) and first.feature.outline is None and first.line is not None:
        datums = replace(datums, axis=np.array([first.frame.at(first.line[0, :2]), first.line[1] @ first.frame.axes]))
    return replace(build, bodies=tuple(bodies), datums=datums, plainer=plainer)


def _opened(build: Build, feature: Hollow | Split) -> Build:
    face, body = build.datums.key(feature.face), build.bodies[0]
    if face not in body.called:
        raise ValueError("its face is gone, or is on a lid")
    if isinstance(feature, Hollow):
        if build.cavity is not None:
            raise ValueError("the part is hollow already")
        walls, cavity = hollowed(body, feature, face, build.plainer)
        build = replace(build, cavity=cavity, datums=replace(build.datums, wall=feature.thickness), plainer=())
        return _with_bodies(build, (walls, *build.bodies[1:]))
    frame = build.datums.frame(feature.face)
    rest, lid = parted(body, feature, frame, build.cavity, build.datums.wall or 0.0)
    if not (rest.is_valid_after(body) and lid.is_valid_after(body)):
        raise ValueError("it would leave a wall of no thickness")
    build = replace(build, lids=(*build.lids, frame), plainer=())
    return _with_bodies(build, (rest, *build.bodies[1:], lid), frame)


def _with_bodies(build: Build, bodies: tuple[NamedShape, ...], like: FaceFrame | None = None) -> Build:
    """Returns the build with these bodies, and a frame for each new flat face that follows its namesake's."""
    datums, frames = build.datums, dict(build.datums.made)

    def parent(name: FaceName) -> FaceFrame:
        if isinstance(name, Made) and name not in datums.made:
            return parent(name.of[0]) if name.of else like or datums.frame(datums.drawn.keys[0])
        return datums.frame(name)

    for name, faces in (pair for body in bodies for pair in body.called.items()):
        if isinstance(name, Made) and name not in frames and (normal := kernel.flat_normal(faces[0])) is not None:
            middle = np.mean([kernel.centroid(face) for face in faces], axis=0)
            frames[name] = parent(name).turned_to(middle, normal)
    return replace(build, bodies=bodies, datums=replace(datums, made=frames), undrilled=None)
