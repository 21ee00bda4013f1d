"""A solid as it would be made: standing on the ground, in millimetres, with all of its features."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchapp.cad.dimensions import refusal
from sketchapp.cad.frames import FaceFrame
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.design import Item
from sketchapp.geometry.features import Feature
from sketchapp.geometry.lengths import number_in
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.placement import DEFAULT_SIZE
from sketchapp.geometry.solid import Solid
from sketchapp.jobs.cancel import Checkpoint, keep_going

if TYPE_CHECKING:
    from sketchapp.cad.rebuild import Build

# By name, so that OpenCASCADE is loaded only for features, or once `shape` is asked for.
REBUILD, KERNEL = "sketchapp.cad.rebuild:rebuilt", "sketchapp.cad.kernel"
GROUND = FaceFrame(np.zeros(3), np.eye(3))
BETWEEN_BODIES = 5.0  # mm, on a printer's bed


@dataclass(frozen=True, eq=False)
class Part:
    source: Solid  # as it was given
    solid: Solid  # placed
    checkpoint: Checkpoint = keep_going
    only: int | None = None  # one of its bodies, which then stands by itself

    @classmethod
    def of(cls, solid: Solid, checkpoint: Checkpoint = keep_going) -> Part:
        """Returns the solid's part.

        Raises ValueError, naming the cause, unless it is a closed solid with all of its design.
        """
        part = cls.as_far_as_possible(solid, checkpoint)
        if part.unmet:
            raise ValueError("; ".join(part.unmet.values()))
        return part

    @classmethod
    def as_far_as_possible(cls, solid: Solid, checkpoint: Checkpoint = keep_going) -> Part:
        """Returns the part without whatever is in its `unmet`."""
        if not isinstance(solid, Solid):
            raise ValueError(f"a part is made of a Solid, as `solve()` returns, not of a {type(solid).__name__}")
        if not (solid.status.solved and solid.closed):
            cause = "; ".join(problem.message for problem in solid.problems) or "its faces leave a gap"
            raise ValueError(f"this is not a closed solid ({solid.status}): {cause}")
        placed = solid.placed()
        if not placed.body_volume > 1e-9 * np.ptp(placed.vertices[placed.edges.ravel()], axis=0).max() ** 3:
            raise ValueError("this is not a closed solid: it is flat, or inside out")
        return cls(solid, placed, checkpoint)

    @cached_property
    def build(self) -> Build:
        """The built history, in the frame of `solid`, which a feature may reach below."""
        return pkgutil.resolve_name(REBUILD)(self.solid, self.checkpoint)

    @cached_property
    def unmet(self) -> dict[Item, str]:
        design = self.solid.design
        unmet: dict[Item, str] = {item: why for item, why in self.solid.unmet.items() if not isinstance(item, Feature)}
        for feature, named in zip(design.features, design.named().features, strict=True):
            if cause := self.build.faults.get(named.name):
                unmet[feature] = refusal(feature, design.unit, cause)
        return unmet

    @property
    def bodies(self) -> list[Part]:
        """Each of its bodies as a part of its own. A lid lies on its outer face."""
        several = self.solid.design.features and self.only is None and len(self.build.bodies) > 1
        return [replace(self, only=index) for index in range(len(self.build.bodies))] if several else [self]

    @cached_property
    def shape(self) -> Any:
        """OpenCASCADE's `TopoDS_Shape`, with the true surfaces."""
        kernel = pkgutil.resolve_name(KERNEL)
        shape = kernel.together([piece for body in self._chosen for piece in kernel.solids(body.shape)])
        if not self.solid.design.features:
            return shape
        turn, step = self._standing
        return kernel.moved(shape, step, turn) if step.any() or self.only else shape

    @cached_property
    def mesh(self) -> Mesh:
        if self._needs_kernel:
            mesh, (turn, step) = Mesh.joined([body.mesh for body in self._chosen]), self._standing
        else:
            mesh, turn, step = Mesh.of(self.solid), np.eye(3), np.zeros(3)
        if not mesh.closed:
            raise ValueError("the solid's faces overlap or cut through each other, so they make no closed mesh")
        return replace(mesh, vertices=(mesh.vertices @ turn.T + step).round(9) + 0.0)  # 40, not 39.999999999999993

    @property
    def on_bed(self) -> list[Mesh]:
        """Its bodies side by side, as they would be printed."""
        meshes, right = [], None
        for mesh in (body.mesh for body in self.bodies):
            step = 0.0 if right is None else right + BETWEEN_BODIES - mesh.vertices[:, 0].min()
            meshes.append(replace(mesh, vertices=(mesh.vertices + np.array([step, 0, 0])).round(9)))
            right = meshes[-1].vertices[:, 0].max()
        return meshes

    @property
    def volume(self) -> float:
        """Its volume in cubic millimetres, with the true surfaces."""
        return pkgutil.resolve_name(KERNEL).volume(self.shape) if self.solid.design.features else self.solid.body_volume

    @property
    def size_statement(self) -> str:
        unit = self.solid.design.unit
        size = np.ptp(self._bounds(self.shape), axis=0) if self._needs_kernel else self.mesh.size
        text = f"{' × '.join(number_in(unit, side) for side in size)} {unit}"
        if self.solid.scale:
            return text
        return f"{text} (no length given, so {DEFAULT_SIZE:g} mm long)"

    @property
    def _needs_kernel(self) -> bool:
        return bool(self.solid.design.features or self.solid.curved)

    @property
    def _chosen(self) -> list[Any]:
        return list(self.build.bodies) if self.only is None else [self.build.bodies[self.only]]

    @cached_property
    def _standing(self) -> tuple[Floats, Floats]:
        """The rotation and then the step that put it on the ground."""
        kernel, turn = pkgutil.resolve_name(KERNEL), np.eye(3)
        shape = kernel.together([body.shape for body in self._chosen])
        if not self.only:
            return turn, np.array([0, 0, -self._bounds(shape)[0, 2]]).round(9)
        across, _, up = GROUND.turned_to(GROUND.origin, -self.build.lids[self.only - 1].normal).axes
        turn = np.array([across, np.cross(up, across), up])
        return turn, -self._bounds(kernel.moved(shape, GROUND.origin, turn))[0].round(9)

    @staticmethod
    def _bounds(shape: Any) -> Floats:
        return pkgutil.resolve_name(KERNEL).bounds(shape)


def lid_suffix(body: int) -> str:
    """Returns what follows a file's name when each body has a file of its own."""
    return "-lid" * (body > 0) + f"-{body}" * (body > 1)
