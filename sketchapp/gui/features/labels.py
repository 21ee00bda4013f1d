"""The labels of a part's dimensions, guesses and features."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from sketchapp.cad import measure
from sketchapp.cad.guesses import guessed_dimensions
from sketchapp.cad.references import NEAR
from sketchapp.cad.sites import Site
from sketchapp.geometry.arrays import Floats, unit
from sketchapp.geometry.design import Angle, Dimension, Distance, Size
from sketchapp.geometry.drawn import DIAMETERS, kind_of
from sketchapp.geometry.features import Feature, Hollow, Rib, Split
from sketchapp.geometry.lengths import text_in
from sketchapp.geometry.naming import Made
from sketchapp.geometry.segments import around
from sketchapp.gui.features.pick_model import PickModel
from sketchapp.gui.features.tags import Tag

STAND_OFF = 0.09  # of the part's diagonal


def standing(part: PickModel) -> Iterator[Tag]:
    """Features that are alike share one label, which counts them and their copies."""
    unmet = part.finished.unmet
    for item in part.design.dimensions:
        with suppress(ValueError):  # the history lists it, or it is a hole's, which has a label of its own
            yield dimension_tag(part, item)._replace(problem=unmet.get(item, ""))
    alike: dict[str, list[tuple[Feature, Floats]]] = defaultdict(list)
    for name, sites in part.finished.sites.items():
        for site in sites:
            if site.by == name and (feature := part.features.get(site.feature.name)):
                alike[_words(feature, part.unit)].append((feature, site.frame.origin))
    firsts = {name.by: patch for patch, name in enumerate(part.finished.names) if isinstance(name, Made)}
    for name, patch in firsts.items():
        if (feature := part.features.get(name)) and name not in part.finished.sites:
            point = part.mesh.corners[np.argmax(part.mesh.patches == patch)].mean(axis=0)
            alike[_words(feature, part.unit)].append((feature, point))
    for words, members in alike.items():
        guessed = {size for feature, _ in members for size in feature.guessed}
        text = f"{len(members)}× " * (len(members) > 1) + with_guesses(words, guessed)
        yield Tag(text, members[0][1], item=members[0][0], guess=bool(guessed), aside=True)


def with_guesses(words: str, guessed: Collection[str]) -> str:
    """Returns a feature's label, marked to show whether its sizes are guesses, or only its place."""
    if any("offset" not in size for size in guessed):
        return f"≈ {words}"
    return f"{words}, ≈ place" if guessed else words


def guesses(part: PickModel) -> list[Tag]:
    """Returns the tags of the drawn body's sizes that have not been typed."""
    tags: dict[object, Tag] = {}
    for guess in guessed_dimensions(part.model.placed):
        with suppress(ValueError):  # a feature has taken its face away
            tag = dimension_tag(part, guess)
            tags.setdefault(tag.text if tag.aside else guess, tag)  # one label does for round things that are alike
    return [tag._replace(text=f"≈ {tag.text}", guess=True) for tag in tags.values()]


def dimension_tag(part: PickModel, item: Dimension) -> Tag:
    """Returns a dimension's tag. Raises ValueError if it has no place on the solid."""
    solid, text, reach = part.solid, item.label(part.unit), STAND_OFF * np.linalg.norm(part.size)
    if isinstance(item, Size):
        if not len(spans := measure.spans_round(item, solid)):
            return Tag(text, _on_drawn_face(part, item), item=item, aside=True)
        return _beside(text_in(part.unit, item.value), item, list(spans), reach)
    if isinstance(item, Angle):
        apex, ways = solid.vertices[item.first[0]], [measure.vector(solid, edge) for edge in (item.first, item.second)]
        arc = apex + reach * unit(np.linspace(unit(ways[0]), unit(ways[1]), 17))
        return Tag(text, apex + 1.7 * (arc[8] - apex), tuple(pairwise(arc)), item)
    start, end = measure.ends_of(item, solid)
    if isinstance(item, Distance):
        return Tag(text, (start + end) / 2, ((start, end),), item)
    return _beside(text, item, _likes(part, start, end), reach)


def _beside(text: str, item: Dimension, spans: list[Floats], reach: float) -> Tag:
    """Returns a dimension line that may stand off in any direction from any of some (2, 3) parallel spans."""
    first, *others = (
        Tag(text, (a + b) / 2 + away, ((a, a + 1.15 * away), (b, b + 1.15 * away), (a + away, b + away)), item)
        for a, b in spans
        for away in reach * _square_to(b - a)
    )
    return first._replace(places=tuple(others))


def outline_tag(site: Site) -> Tag:
    """Returns a tag that has only lines."""
    frame = site.frame
    if isinstance(site.feature, Rib) and site.line is not None:
        web = frame.origin + np.vstack([np.zeros(3), site.line @ frame.axes])
        sides = (around(web + half * site.feature.thickness * frame.axes[0]) for half in (-0.5, 0.5))
        return Tag("", frame.origin, tuple(np.vstack(list(sides))))
    return Tag("", frame.origin, tuple(around(frame.at(site.ring))))


def _on_drawn_face(part: PickModel, size: Size) -> Floats:
    """Returns the point of the faces that have a size which is nearest to the drawing's viewer."""
    own = measure.measure_of(size, part.solid).faces
    is_round = own or kind_of(size.name) in DIAMETERS  # a cone's smaller diameter has no face to itself
    faces = own or next(step.faces for step in part.solid.drawn if step.name == size.of)
    if not len(corners := np.concatenate([np.empty((0, 3, 3)), *map(part.triangles_of, faces)])):
        raise ValueError("it has no face")
    points = measure.at_diameter(size, part.solid, corners.reshape(-1, 3)) if is_round else corners.mean(axis=1)
    return points[part.to_view(points)[:, 2].argmax()]


def _words(feature: Feature, unit: str) -> str:
    label = feature.label(unit).split(", count")[0]
    return label if isinstance(feature, Hollow | Split) else f"{feature.noun} {label.replace(f' {unit}', '')}"


def _likes(part: PickModel, start: Floats, end: Floats) -> list[Floats]:
    """The line itself, and the nearest edges of the drawn body that span the same levels in the same direction."""
    ends, run = part.solid.vertices[np.vstack([part.solid.edges, part.solid.edges[:, ::-1]])], end - start
    alike = (np.abs(ends[:, 1] - ends[:, 0] - run).max(axis=1) < NEAR) & (
        np.abs((ends[:, 0] - start) @ unit(run)) < NEAR
    )
    return [np.array([start, end]), *sorted(ends[alike], key=lambda each: np.linalg.norm(each[0] - start))[1:4]]


def _square_to(run: Floats) -> Floats:
    """Four directions, which follow the part's axes as nearly as they can."""
    axes = np.eye(3)[np.sort(np.abs(run).argsort()[:2])]
    ways = unit(axes - np.outer(axes @ unit(run), unit(run)))
    return np.vstack([-ways, ways])
