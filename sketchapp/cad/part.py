"""A solid as it would be made: standing on the ground, in millimetres, with its holes, bosses and hollow."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.cad.references import site_of
from sketchapp.geometry.design import Boss, Item
from sketchapp.geometry.lengths import number_in
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.placement import DEFAULT_SIZE
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going

if TYPE_CHECKING:
    from sketchapp.cad.kernel import Shape


@dataclass(frozen=True, eq=False)
class Part:
    """OpenCASCADE is loaded only for features, or once `shape` is asked for."""

    source: Solid  # as it was given
    solid: Solid  # placed
    checkpoint: Checkpoint = keep_going

    @classmethod
    def of(cls, solid: Solid, checkpoint: Checkpoint = keep_going) -> Part:
        """Raises ValueError, naming the cause, unless it is a closed solid with all of its design."""
        part = cls.as_far_as_possible(solid, checkpoint)
        if part.unmet:
            raise ValueError("; ".join(part.unmet.values()))
        return part

    @classmethod
    def as_far_as_possible(cls, solid: Solid, checkpoint: Checkpoint = keep_going) -> Part:
        """Without whatever is in `unmet`."""
        if not isinstance(solid, Solid):
            raise ValueError(f"a part is made of a Solid, as `solve()` returns, not of a {type(solid).__name__}")
        if not (solid.status.solved and solid.closed):
            cause = "; ".join(problem.message for problem in solid.problems) or "its faces leave a gap"
            raise ValueError(f"this is not a closed solid ({solid.status}): {cause}")
        placed = solid.placed()
        if not placed.volume > 1e-9 * np.ptp(placed.vertices[placed.edges.ravel()], axis=0).max() ** 3:
            raise ValueError("this is not a closed solid: it is flat, or inside out")
        return cls(solid, replace(placed, vertices=placed.vertices - [0, 0, _lowest(placed)]), checkpoint)

    @property
    def shape(self) -> Shape:
        return self._built[0]

    @property
    def unmet(self) -> dict[Item, str]:
        return {**self.solid.unmet, **(self._built[1] if self.solid.design.features else {})}

    @cached_property
    def mesh(self) -> Mesh:
        if not self.solid.design.features:
            mesh = Mesh.of(self.solid)
            mesh = replace(mesh, vertices=mesh.vertices.round(9) + 0.0)  # 40, not 39.999999999999993
        else:
            from sketchapp.cad.kernel import tessellated

            mesh = tessellated(self.shape)
        if not mesh.closed:
            raise ValueError("the solid's faces overlap or cut through each other, so they make no closed mesh")
        return mesh

    @property
    def volume(self) -> float:
        """In cubic millimetres, with true cylinders."""
        if not self.solid.design.features:
            return self.solid.volume
        from sketchapp.cad.kernel import volume

        return volume(self.shape)

    @property
    def size_statement(self) -> str:
        unit = self.solid.design.unit
        size = f"{' × '.join(number_in(unit, side) for side in self.mesh.size)} {unit}"
        return size if self.solid.scale else f"{size} (no length given, so {DEFAULT_SIZE:g} mm long)"

    @cached_property
    def _built(self) -> tuple[Shape, dict[Item, str]]:
        from sketchapp.cad.features import build

        return build(self.solid, self.checkpoint)


def _lowest(placed: Solid) -> float:
    """A boss may reach below the base."""
    levels = [0.0]
    for boss in placed.design.of_kind(Boss):
        if boss not in placed.unmet:
            site = site_of(boss, placed)
            rim = boss.diameter / 2 * np.hypot(*site.outwards[:2])
            levels.append(site.centre[2] + min(0.0, (boss.depth or 0.0) * site.outwards[2]) - rim)
    return min(levels)
