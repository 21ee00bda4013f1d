"""A guess at the graph that a drawing stands for."""

from dataclasses import dataclass

from sketchapp.faces.skeleton import Skeleton


@dataclass(frozen=True)
class Hypothesis:
    skeleton: Skeleton  # the drawing's own vertices, then any twins
    twins: int = 0  # corners that were drawn on top of another
    extras: tuple[tuple[int, int], ...] = ()  # lines that were drawn, but are no edges
    inferred: tuple[tuple[int, int], ...] = ()  # edges that were not drawn

    @property
    def strays(self) -> set[int]:
        """The vertices that lie on no edge, and only on extra lines."""
        on_edges = set(self.skeleton.drawing.edges.ravel().tolist()).union(*self.skeleton.stops.values())
        return {vertex for line in self.extras for vertex in line} - on_edges
