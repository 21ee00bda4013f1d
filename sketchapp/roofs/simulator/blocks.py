"""A house as a union of roofed boxes, and the true wireframe of its roof."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from sketchapp.geometry.arrays import Floats, unit
from sketchapp.roofs.facets import Facet, heights, wireframe_of
from sketchapp.roofs.wireframe import Wireframe

_OUTWARD = np.array([[0.0, -1], [1, 0], [0, 1], [-1, 0]])  # of the front, right, back and left sides
_CORNERS = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])  # each begins the side of its number


@dataclass(frozen=True, eq=False)
class Block:
    centre: Floats  # (2,)
    angle: float  # of its width, from the X axis
    size: tuple[float, float]  # the roof's width and depth
    eaves: float  # height
    pitches: tuple[float, ...]  # rise over run from each side; 0 where there is a gable
    overhang: float
    knee: tuple[float, float] | None = None  # of a gambrel: how far in from the eaves it bends, and the pitch above

    @cached_property
    def turn(self) -> Floats:
        """Returns its (2, 2) own axes, as rows."""
        return np.array([[np.cos(self.angle), np.sin(self.angle)], [-np.sin(self.angle), np.cos(self.angle)]])

    def outward(self, side: int) -> Floats:
        return _OUTWARD[side] @ self.turn

    def reach(self, side: int) -> float:
        """Returns the distance from the centre to the roof's edge on a side."""
        return self.size[1 - side % 2] / 2

    def footprint(self, inset: float = 0.0) -> Floats:
        return self.centre + _CORNERS * (np.array(self.size) / 2 - inset) @ self.turn

    @cached_property
    def planes(self) -> Floats:
        """Returns the (k, 3) planes, of which the roof is the lowest."""
        planes = [self._plane(side, pitch, self.eaves) for side, pitch in enumerate(self.pitches) if pitch]
        if self.knee:
            run, upper = self.knee
            bent = [(side, self.eaves + pitch * run) for side, pitch in enumerate(self.pitches) if pitch]
            planes += [self._plane(side, upper, height - upper * run) for side, height in bent[: None if upper else 1]]
        return np.array(planes or [[0, 0, self.eaves]], float)

    def _plane(self, side: int, pitch: float, eaves: float) -> list[float]:
        return [
            *(-pitch * self.outward(side)),
            eaves + pitch * (self.reach(side) + float(self.outward(side) @ self.centre)),
        ]

    def top(self, plan: Floats) -> Floats:
        return np.min([heights(plane, plan) for plane in self.planes], axis=0)

    def walls(self) -> list[Floats]:
        """Returns the convex outline of each wall, from the ground to just under the roof, with its foot first."""
        corners, walls = self.footprint(self.overhang), []
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            under = [
                (plane[:2] @ (end - start), -1, float(heights(plane, start)) - 0.03) for plane in self.planes
            ]  # in the wall's own frame: the share of its length, and height
            shares, levels = clipped(np.array([[0.0, 0], [1, 0], [1, 50], [0, 50]]), np.array(under)).T
            walls.append(np.column_stack([start + shares[:, None] * (end - start), levels]))
        return walls


def clipped(polygon: Floats, limits: Floats) -> Floats:
    """Returns the part of a convex (k, 2) polygon where limit · (x, y, 1) is positive for every limit."""
    for limit in limits:
        values, kept = heights(limit, polygon) - 1e-9, []
        for here in range(len(polygon)):
            after = (here + 1) % len(polygon)
            if values[here] > 0:
                kept.append(polygon[here])
            if (values[here] > 0) != (values[after] > 0):
                share = values[here] / (values[here] - values[after])
                kept.append(polygon[here] + share * (polygon[after] - polygon[here]))
        polygon = np.reshape(kept, (-1, 2))
    return polygon


@dataclass(frozen=True, eq=False)
class House:
    blocks: Sequence[Block]
    facets: Sequence[Facet]
    roof: Wireframe
    edge_names: Sequence[str]  # gestalt classes

    @property
    def corner_names(self) -> list[str]:
        meeting: list[set[str]] = [set() for _ in self.roof.vertices]
        for edge, name in zip(self.roof.edges.tolist(), self.edge_names, strict=True):
            for end in edge:
                meeting[end].add(name.removeprefix("step_"))
        kinds = {"ridge": "apex", "eave": "eave_end_point", "flashing": "flashing_end_point"}
        return [next((kind for name, kind in kinds.items() if name in names), "apex") for names in meeting]


def house_of(blocks: Sequence[Block]) -> House:
    facets = _facets(blocks)
    roof, beside = wireframe_of(facets, weld=0.05)
    pairs = zip(roof.segments, beside, strict=True)
    names = [_name(ends, [facets[number] for number in both], blocks) for ends, both in pairs]
    return House(blocks, facets, roof, names)


def _facets(blocks: Sequence[Block]) -> list[Facet]:
    """Returns what is left of each plane outside the other blocks."""
    facets: list[Facet] = []
    for block in blocks:
        for number, plane in enumerate(block.planes):
            region = shapely.Polygon(clipped(block.footprint(), np.delete(block.planes, number, axis=0) - plane))
            for other in blocks:
                # Roofs on one level meet out to their eaves. A lower roof runs under the overhang, up to the wall.
                reach = other.footprint(0 if other.eaves == block.eaves else other.overhang)
                if other is not block and len(buried := clipped(reach, other.planes - plane)) > 2:
                    region = region.difference(shapely.Polygon(buried), grid_size=1e-6)
            twin = next((facet for facet in facets if np.allclose(facet.plane, plane)), None)
            if twin:
                facets.remove(twin)
            facets.append(Facet(plane, region.union(twin.region, grid_size=1e-6) if twin else region))
    return facets


def _name(ends: Floats, beside: Sequence[Facet], blocks: Sequence[Block]) -> str:
    level, middle = abs(ends[0, 2] - ends[1, 2]) < 0.02, ends.mean(axis=0)
    step = 0.05 * unit(ends[1, :2] - ends[0, :2])[::-1] * [1, -1]
    inward = step if beside[0].region.contains(shapely.Point(middle[:2] + step)) else -step
    if len(beside) > 1:
        convex = heights(beside[1].plane - beside[0].plane, middle[:2] + inward) > 0
        if convex and level and beside[0].plane[:2] @ beside[1].plane[:2] > 0.1:
            return "transition_line"
        return "valley" if not convex else "ridge" if level else "hip"
    outside = middle[:2] - inward
    for block in blocks:
        if shapely.Polygon(block.footprint(block.overhang)).contains(shapely.Point(outside)) and (
            block.top(outside) > middle[2] + 0.05
        ):
            return "flashing" if level else "step_flashing"
    return "eave" if level else "rake"
