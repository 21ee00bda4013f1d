"""Persistent naming: a shape whose faces keep their names through OpenCASCADE's record of each operation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from OCP.BRepAlgoAPI import BRepAlgoAPI_Common, BRepAlgoAPI_Cut, BRepAlgoAPI_Fuse

from sketchapp.cad import kernel
from sketchapp.cad.kernel import Shape
from sketchapp.cad.tessellation import tessellated
from sketchapp.geometry.mesh import Mesh
from sketchapp.geometry.naming import FaceName

FaceNames = tuple[FaceName, ...]  # of one face, oldest first: faces that merge pool their names


@dataclass(frozen=True, eq=False)
class NamedShape:
    """A name belongs to several faces once its face has been cut in two."""

    shape: Shape
    names: Sequence[FaceNames]  # for each of `faces`

    @classmethod
    def of(cls, shape: Shape, name: Callable[[Shape], FaceName]) -> NamedShape:
        return cls(shape, [(name(face),) for face in kernel.faces(shape)])

    @classmethod
    def traced(
        cls,
        shape: Shape,
        history: Any,
        sources: Iterable[NamedShape],
        made: Iterable[tuple[Shape, FaceName]] = (),
        otherwise: FaceName | None = None,
    ) -> NamedShape:
        """Returns the shape, each face named as those that `history` modified into it, or else as it was `made`."""
        index = kernel.index_of(shape)
        names: list[FaceNames] = [()] * (index.Extent() + 1)  # a face that is not in the result is numbered 0
        for source in sources:
            for face, own in zip(source.faces, source.names, strict=True):
                kept = index.FindIndex(face)
                for place in [kept] if kept else map(index.FindIndex, kernel.unlisted(history.Modified(face))):
                    names[place] = tuple(dict.fromkeys(names[place] + own)) if place else ()
        for face, name in made:
            place = index.FindIndex(face)
            names[place] = names[place] or (name,)
        if otherwise is None and not all(names[1:]):
            raise ValueError("its faces could not be told apart")
        return cls(shape, [own or (otherwise or (),) for own in names[1:]])

    @cached_property
    def faces(self) -> list[Shape]:
        return kernel.faces(self.shape)

    @cached_property
    def called(self) -> dict[FaceName, list[Shape]]:
        found = defaultdict(list)
        for face, names in zip(self.faces, self.names, strict=True):
            for name in names:
                found[name].append(face)
        return dict(found)

    @cached_property
    def meeting(self) -> list[tuple[Shape, list[int]]]:
        """Each edge, with the index of the face on either side."""
        found: dict[int, tuple[Shape, list[int]]] = {}
        for index, face in enumerate(self.faces):
            for edge in kernel.edges(face):
                found.setdefault(hash(edge), (edge, []))[1].append(index)
        return list(found.values())

    @cached_property
    def mesh(self) -> Mesh:
        return tessellated(self.shape)

    @property
    def meshes_well(self) -> bool:
        """Whether its mesh is closed and has its volume. An offset or a blend can be valid and yet fail this."""
        try:
            return self.mesh.closed and abs(self.mesh.volume / kernel.volume(self.shape) - 1) < 0.02
        except ValueError:
            return False

    @cached_property
    def pieces(self) -> int:
        return len(kernel.solids(self.shape))

    def cut(self, *tools: NamedShape) -> NamedShape:
        return self._combined(BRepAlgoAPI_Cut(), tools)

    def fused(self, *tools: NamedShape) -> NamedShape:
        return self._combined(BRepAlgoAPI_Fuse(), tools)

    def common(self, tool: NamedShape) -> NamedShape:
        return self._combined(BRepAlgoAPI_Common(), [tool])

    def simplified(self) -> NamedShape:
        """Returns the shape with neighbouring faces on one surface joined."""
        joiner = kernel.unifier(self.shape)
        return self.traced(joiner.Shape(), joiner.History(), [self])

    def is_valid_after(self, earlier: NamedShape) -> bool:
        known = kernel.index_of(earlier.shape)
        return kernel.is_valid(self.shape, [face for face in self.faces if not known.Contains(face)])

    def _combined(self, operation: Any, tools: Sequence[NamedShape]) -> NamedShape:
        kernel.combined(operation, self.shape, [tool.shape for tool in tools])
        return self.traced(kernel.together(kernel.solids(operation.Shape())), operation, [self, *tools])
