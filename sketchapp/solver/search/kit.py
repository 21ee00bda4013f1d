"""A drawing's pieces, and the geometry of any way of placing and joining them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from sketchapp.geometry.arrays import Face, Flags, Floats, Ints
from sketchapp.geometry.facts import Fact, Kind
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.reading import dash_costs


@dataclass(frozen=True, eq=False)
class Assembly:
    """Some pieces, placed and joined. Faces are numbered through all the pieces."""

    nearness: Floats  # (n,)
    turns: Ints  # (p,) for each piece, 1, or -1 if its faces are reversed, or 0 until it is placed
    hosts: Ints  # (f,) for each face, itself, or the face that it is a hole in
    dashes: Floats  # (m,) what each line's dashes cost
    guess: float = 0.0  # nats that the full score will weigh better
    prior: float = 0.0  # nats that it will take over
    are_bosses: tuple[bool, ...] = ()  # for each piece that has been seated; the rest are pockets
    forced: bool = False  # whether a joint closed a gap that the drawing could show, as a thin floor would be

    @property
    def cost(self) -> float:
        return self.guess + self.prior + float(self.dashes.sum())

    @property
    def key(self) -> bytes:
        """The same for assemblies that have the same joints."""
        return self.hosts.tobytes() + self.turns.tobytes()


class Kit:
    def __init__(self, sketch: NormalisedDrawing, root: Shape, others: list[Body]) -> None:
        """`root` is the largest piece, solved and facing outwards."""
        self.sketch, self.root = sketch, root
        self.pieces = [root.body, *others]
        faces = [face for piece in self.pieces for face in piece.faces]
        self.all = Body(faces, np.vstack([piece.edges for piece in self.pieces]))
        self.piece_of = np.repeat(np.arange(len(self.pieces)), [len(piece.faces) for piece in self.pieces])
        self.line_piece = np.repeat(np.arange(len(self.pieces)), [len(piece.edges) for piece in self.pieces])
        self.face_of = np.repeat(np.arange(len(faces)), np.diff(self.all.starts))
        self.settings, self.seen = camera_model.settings_of(root.state), camera_model.seen_in(root.state)
        for piece in others:
            self.seen[piece.vertices, :2] = sketch.page[piece.vertices]

    def shape(self, assembly: Assembly) -> Shape:
        """The assembly as a rough shape, ready to be regularised."""
        faces: dict[int, Face] = {}
        for face in np.argsort(assembly.hosts != np.arange(len(assembly.hosts)), kind="stable").tolist():
            faces.setdefault(assembly.hosts[face], []).append(
                self.all.loops[face][:: assembly.turns[self.piece_of[face]]]
            )
        body = Body(list(faces.values()), self.all.edges, tuple(piece.closed_pieces[0] for piece in self.pieces))
        return Shape(
            body, self.root.family, camera_model.state_from(self._points(assembly), self.settings), self.root.noise
        )

    def joints(self, assembly: Assembly) -> tuple[Fact, ...]:
        """A fact for each hole, which is the mouth of a pocket or the foot of a boss."""
        holes = np.flatnonzero(assembly.hosts != np.arange(len(assembly.hosts)))
        facets = self.all.facets(self._points(assembly))
        return tuple(self._joint(assembly, facets, hole) for hole in holes.tolist())

    def _joint(self, assembly: Assembly, facets: PackedFaces, hole: int) -> Fact:
        """Whether one hole is a pocket's or a boss's. `facets` are those of `all`."""
        piece = self.piece_of[hole]
        hollow = (facets.planes[:, 3] * facets.areas) @ (self.piece_of == piece) * assembly.turns[piece] < 0
        loops = tuple(self.all.loops[hole]), tuple(self.all.loops[assembly.hosts[hole]])
        return Fact(Kind.POCKET if hollow else Kind.BOSS, loops)

    def _placed(self, assembly: Assembly) -> Ints:
        return np.flatnonzero(self._is_placed(assembly))

    def _is_placed(self, assembly: Assembly) -> Flags:
        placed = np.zeros(len(self.seen), bool)
        placed[self.all.edges[assembly.turns[self.line_piece] != 0]] = True
        return placed

    def _redashed(self, assembly: Assembly) -> Assembly:
        lines = np.flatnonzero(assembly.turns[self.line_piece])
        return replace(assembly, dashes=self._dashes(assembly, self._facets(assembly), lines))

    def _points(self, assembly: Assembly) -> Floats:
        points = self.seen.copy()
        points[:, 2] = assembly.nearness
        return points

    def _facets(self, assembly: Assembly) -> PackedFaces:
        """The placed faces, with their holes."""
        turns, hosts = assembly.turns[self.piece_of[self.face_of]], assembly.hosts[self.face_of]
        order = turns.nonzero()[0]
        order = order[hosts[order].argsort(kind="stable")]
        sides = np.where(turns[:, None] < 0, self.all.sides[:, ::-1], self.all.sides).take(order, axis=0)
        counts = np.bincount(hosts[order])
        return PackedFaces.packed(self._points(assembly), sides, np.append(0, counts[counts > 0].cumsum()))

    def _dashes(self, assembly: Assembly, facets: PackedFaces, lines: Ints) -> Floats:
        dashes = assembly.dashes.copy()
        dashes[lines] = dash_costs(self.sketch, facets, self.all.edges[lines])
        return dashes
