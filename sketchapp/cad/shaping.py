"""Adding to a body or cutting from it, at one site or many at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.cad import kernel
from sketchapp.cad.named_shape import NamedShape
from sketchapp.cad.references import NEAR
from sketchapp.cad.sites import Site
from sketchapp.cad.tool_shapes import tools_of
from sketchapp.cad.walls import Sounder
from sketchapp.geometry.features import Boss, Cut, Hole, Marking, Pad, Placed, Revolve, Round
from sketchapp.geometry.naming import FaceName
from sketchapp.jobs.cancel import Checkpoint


def removes(feature: Placed) -> bool:
    return isinstance(feature, Hole | Cut) or (isinstance(feature, Revolve) and feature.cut)


def owner(bodies: Sequence[NamedShape], face: FaceName, near: np.ndarray) -> int | None:
    """Returns the index of the body that has a face. A lid and its body share their sides."""
    found = [index for index, body in enumerate(bodies) if face in body.called]
    if len(found) > 1:
        return min(found, key=lambda index: kernel.gap(near, kernel.together(bodies[index].called[face])))
    return found[0] if found else None


def shaped(
    body: NamedShape, undrilled: NamedShape, sites: Sequence[Site], earlier: Sequence[Site], checkpoint: Checkpoint
) -> tuple[NamedShape, list[tuple[Site, NamedShape]]]:
    """Returns the new body, and each site's tools. The sites must all add, or all remove."""
    feature = sites[0].feature
    if isinstance(feature, Marking):
        return body, []
    sounder, tools = Sounder(body, undrilled, {site.by for site in earlier if removes(site.feature)}), []
    if run_apart(sites) == len(sites):
        sounder.sound_holes([(site.frame, site.feature) for site in sites if isinstance(site.feature, Hole)])
    for site in sites:
        checkpoint()
        try:
            tools += [(site, tool) for tool in tools_of(site, body, sounder)]
        except ValueError as error:
            raise ValueError(f"at copy {site.copy}, {error}" if site.pattern else error) from None
    shapes = [tool for _, tool in tools]
    if not shapes:
        raise ValueError("it misses the part")
    if isinstance(feature, Revolve) and feature.outline is None:
        result = shapes[0].fused(*shapes[1:]) if len(shapes) > 1 else shapes[0]
    else:
        result = body.cut(*shapes) if removes(feature) else body.fused(*shapes)
    if not result.pieces:
        raise ValueError("it would leave nothing of the part")
    if result.pieces > body.pieces:
        raise ValueError("it would cut the part to pieces" if removes(feature) else "there is no wall under it")
    _check_each_shows(body, result, tools)
    if not all(isinstance(site.feature, Hole) for site in sites):
        result = result.simplified()
    if not result.is_valid_after(body):
        raise ValueError("it would leave a wall of no thickness")
    return result, tools


def _check_each_shows(body: NamedShape, result: NamedShape, tools: list[tuple[Site, NamedShape]]) -> None:
    """Raises ValueError if a tool changed nothing. Most that did change something left a face of their own."""
    oldest = {names[0] for names in result.names}
    shown = {site for site, tool in tools if not oldest.isdisjoint(tool.called)}
    for site, tool in tools:
        if site not in shown and not isinstance(site.feature, Hole):  # a hole has been sounded
            overlap = kernel.volume(kernel.common(body.shape, tool.shape))
            if (overlap if removes(site.feature) else kernel.volume(tool.shape) - overlap) < NEAR:
                which = f"copy {site.copy}" if site.pattern else "it"
                raise ValueError(f"{which} misses the part" if removes(site.feature) else f"{which} adds nothing")
            shown.add(site)


def from_the_top(sites: Iterable[Site], earlier: Sequence[Site]) -> Iterator[Site]:
    """Yields the sites, with a hole that meets a boss or a pad, or a cut within one, raised to the top of that."""
    stands = [site for site in earlier if isinstance(site.feature, Boss | Pad) and site.feature.outline]
    centres = np.reshape([site.frame.origin for site in stands], (-1, 3))
    reaches = np.array([site.reach for site in stands])
    for site in sites:
        while stands and isinstance(site.feature, Hole | Cut) and site.feature.outline:
            near = np.flatnonzero(np.linalg.norm(centres - site.frame.origin, axis=1) < reaches + site.reach)
            if not (height := max((_height_over(site, stands[index]) for index in near), default=0.0)):
                break
            site = replace(site, frame=site.frame.raised(height))
        yield site


def _height_over(site: Site, stand: Site) -> float:
    feature, ring = stand.feature, stand.frame.local(site.frame.at(site.ring))
    if np.abs(ring[:, 2]).max() > NEAR or site.frame.normal @ stand.frame.normal < 0:
        return 0.0
    meets = shapely.intersects if isinstance(site.feature, Hole) else shapely.contains
    if not meets(shapely.Polygon(stand.ring), shapely.Polygon(ring[:, :2])):
        return 0.0
    return feature.height if isinstance(feature, Pad) else (isinstance(feature, Boss) and feature.depth) or 0.0


def run_apart(sites: Iterable[Site]) -> int:
    """Returns how many of the first sites can be made at once: all add or all remove, and none could meet another."""
    axes, count, first = np.empty((0, 7)), 0, None
    for site in sites:
        first, frame = first or site, site.frame
        simple = isinstance(site.feature, Round | Cut | Pad) and site.reach
        offsets, across = axes[:, :3] - frame.origin, np.cross(axes[:, 3:6], frame.normal)
        sines = np.linalg.norm(across, axis=1)
        beside = np.linalg.norm(np.cross(offsets, frame.normal), axis=1)
        gaps = np.where(sines < 1e-9, beside, np.abs((offsets * across).sum(axis=1)) / np.maximum(sines, 1e-9))
        if not simple or removes(site.feature) != removes(first.feature):
            break
        if (gaps < 1.001 * (axes[:, 6] + site.reach)).any():
            break
        axes, count = np.vstack([axes, [*frame.origin, *frame.normal, site.reach]]), count + 1
    return count
