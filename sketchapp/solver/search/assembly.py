"""Joining a drawing's pieces into one solid: pockets, bosses and through-holes.

A joint lays a face of one piece in the plane of a larger face of another, where it becomes a hole. Pieces are added
one at a time, largest first, keeping the few partial assemblies that cost least and do not cut themselves.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from sketchapp.geometry.arrays import Floats, Ints
from sketchapp.geometry.facts import Kind
from sketchapp.geometry.packed_faces import PackedFaces
from sketchapp.solver import priors
from sketchapp.solver.fitting.model_selection import LARGEST_WHOLE
from sketchapp.solver.initialisation.depth import depth_along_axes
from sketchapp.solver.model import camera_model
from sketchapp.solver.model.body import Body
from sketchapp.solver.model.normalised_drawing import NormalisedDrawing
from sketchapp.solver.model.shape import Shape
from sketchapp.solver.search.blocks import is_buried, is_surrounded, standings
from sketchapp.solver.search.face_attachment import FaceAttachment
from sketchapp.solver.search.joint_prices import centring, disobedience, kind_price
from sketchapp.solver.search.kit import Assembly, Kit
from sketchapp.solver.search.reading import pin_cost

MOST_CUTS = 3
MOST_WAITING = 12  # pieces looked at for one with a good seat
MOST_CHECKS = 2500  # of seats, in all; pieces left after that stand apart
MOST_ALONE = 12  # separate solids that get a camera of their own
MOST_LOOSE = 3  # pieces; among more, one that no coincidence holds is left apart from the rest
MOST_OPENED = 3  # ways of closing some of the narrow gaps that one seat leaves
MOST_TRIED = 40  # seats examined for one piece, for each assembly kept


class Assembler(Kit):
    def __init__(
        self, sketch: NormalisedDrawing, root: Shape, others: list[Body], solve_alone: Callable[[Body], Floats]
    ) -> None:
        """`solve_alone` gives a separate solid's nearness."""
        super().__init__(sketch, root, others)
        self.solve_alone, faces = solve_alone, self.all.faces
        self.error = max(root.noise, 2e-4)
        self.slacks = 1.5 * self.error + 0.001, 5 * self.error + 0.003
        pairs = self.all.facets(self.seen).enclosures(2 * sketch.errors(self.error))
        self.nested = np.array(
            [(a, b) for a, b in pairs.tolist() if set(faces[a][0]).isdisjoint(faces[b][0])], np.int64
        ).reshape(-1, 2)
        self._overlapping: dict[int, list[int]] = defaultdict(list)
        for a, b in self.nested.tolist():
            self._overlapping[a].append(b)
            self._overlapping[b].append(a)
        along_axes = depth_along_axes(sketch, self.all, self.settings)[0] if others else self.seen[:, 2]
        self.seatings = [FaceAttachment(sketch, piece, self.settings, along_axes) for piece in self.pieces]
        self._alone: dict[int, Floats] = {}
        self._checks = 0

    def assemblies(self, width: int) -> list[Assembly]:
        """Up to `width` assemblies of all the pieces, cheapest first, by beam search."""
        beam = self._firsts
        for _ in self.pieces[1:]:
            children: dict[bytes, Assembly] = {}
            for parent in beam:
                self.sketch.checkpoint()
                costs = sorted(child.cost for child in children.values())
                for child in self._children(parent, width, costs[width - 1] if len(costs) >= width else np.inf):
                    children.setdefault(child.key, child)
            beam = sorted(children.values(), key=lambda child: child.cost)[:width]
        return beam

    def as_blocks(self) -> Assembly | None:
        """The assembly of blocks with no joints. None if no block is held in place, or a surrounded one is not."""
        assembly = self._firsts[0]
        for piece in range(1, len(self.pieces)):
            before, assembly = assembly, self._apart(assembly, piece, self.seatings[piece].unseated)
            if assembly.prior - before.prior >= priors.SEPARATE and self._is_surrounded(assembly, piece):
                return None
        return assembly if assembly.prior < priors.SEPARATE * (len(self.pieces) - 1) else None

    def buries(self, fitted: Shape) -> bool:
        """Whether fitting all the pieces has sunk a surrounded one into the rest, which `_as_block` would not have."""
        faces, whole = fitted.body.facets(fitted.state), replace(self._firsts[0], turns=np.ones(len(self.pieces), int))
        sunk = (k for k, piece in enumerate(self.pieces) if k and is_buried(faces, piece.facets(fitted.state)))
        return any(self._is_surrounded(whole, piece) for piece in sunk)

    @cached_property
    def _firsts(self) -> list[Assembly]:
        """The root alone. Two of its faces that nearly meet are a hole's mouth, or else the sides of a thin wall."""
        turns = np.zeros(len(self.pieces), np.int64)
        turns[0] = 1
        first = Assembly(self.seen[:, 2], turns, np.arange(len(self.piece_of)), np.zeros(len(self.all.edges)))
        firsts = map(self._redashed, self._with_coinciding_faces(first, 0, exact=True))
        return sorted(firsts, key=lambda each: each.cost)

    def _children(self, parent: Assembly, width: int, bar: float) -> list[Assembly]:
        """The assemblies with one more piece: the largest that has a good seat or, failing that, any."""
        waiting, fallback = np.flatnonzero(parent.turns == 0).tolist(), []
        planes = self.all.facets(self._points(parent)).planes
        is_placed = parent.turns[self.piece_of[self.nested]] != 0
        touching = np.unique(self.piece_of[self.nested[is_placed[:, ::-1] & ~is_placed]])
        for piece in touching[:MOST_WAITING].tolist() if self._checks < MOST_CHECKS else []:
            children, had_good_seat = self._seated(parent, piece, planes, width, bar)
            if had_good_seat:
                return children
            fallback += children
        return [*fallback, self._apart(parent, waiting[0], self._nearness_alone(waiting[0]))]

    def _seated(
        self, parent: Assembly, piece: int, planes: Floats, width: int, bar: float
    ) -> tuple[list[Assembly], bool]:
        pairs = self._open_pairs(parent, piece, within=False)
        if not len(pairs) or self._is_placed(parent)[self.pieces[piece].vertices].any():
            return [], False
        is_mouth = self.piece_of[pairs[:, 0]] == piece
        own, other = np.where(is_mouth[:, None], pairs, pairs[:, ::-1]).T
        slopes = (
            planes[other][:, [0, 1, 3]]
            * [-1, -1, 1]
            / np.copysign(np.abs(planes[other, 2:3]) + 1e-9, planes[other, 2:3])
        )
        seats = self.seatings[piece].on(own - np.searchsorted(self.piece_of, piece), slopes)
        children: list[Assembly] = []
        good = False
        for seat in np.argsort(seats.costs, kind="stable")[:MOST_TRIED].tolist():
            costs = sorted([bar, *(child.cost for child in children)])
            hoped = parent.cost + seats.costs[seat] + 2 * priors.SECOND_JOINT
            obedient = not self.sketch.hints.required or costs[0] < parent.cost + priors.DISOBEYS / 2
            if seats.costs[seat] > 2 * priors.SEPARATE or (
                obedient and hoped > min(bar, costs[min(width, len(costs)) - 1])
            ):
                good |= seats.costs[seat] < priors.GOOD_SEAT
                break
            nearness, turns, hosts = parent.nearness.copy(), parent.turns.copy(), parent.hosts.copy()
            nearness[self.pieces[piece].vertices] = seats.depths[seat]
            # A hole runs the opposite way round to the outline that holds it.
            turns[piece] = (
                -np.sign(planes[own[seat], 2] * planes[other[seat], 2]) * parent.turns[self.piece_of[other[seat]]] or 1
            )
            hosts[pairs[seat, 0]] = pairs[seat, 1]
            child = replace(parent, nearness=nearness, turns=turns, hosts=hosts, guess=parent.guess + seats.costs[seat])
            for variant in self._with_coinciding_faces(child, piece):
                if checked := self._checked(parent, variant, piece):
                    children.append(checked)
                    good |= checked.guess - parent.guess < priors.GOOD_SEAT
        return children, good

    def _open_pairs(self, assembly: Assembly, piece: int, within: bool) -> Ints:
        """(hole, host) pairs that could still be joined, between a piece and those placed or, if `within`, itself."""
        pieces, hosts = self.piece_of[self.nested], assembly.hosts
        own = pieces == piece
        wanted = (own.any(axis=1) if within else own.sum(axis=1) == 1) & (own | (assembly.turns[pieces] != 0)).all(
            axis=1
        )
        pairs = self.nested[wanted & (hosts[self.nested] == self.nested).all(axis=1)]
        # A hole has no holes of its own, and is neither in nor around another of the same face.
        pairs = pairs[np.bincount(hosts)[pairs[:, 0]] == 1]
        known = hosts.tolist()
        clear = [not any(known[k] == host != k for k in self._overlapping[hole]) for hole, host in pairs.tolist()]
        return pairs[clear] if clear else pairs

    def _with_coinciding_faces(self, assembly: Assembly, piece: int, exact: bool = False) -> list[Assembly]:
        """The assembly with further joints wherever the piece's faces lie against others, as a through-hole's far end
        does. All such gaps are closed in the first, and the widest are left open, one more at a time, in the next few.
        """
        pairs = self._open_pairs(assembly, piece, within=True)
        if not len(pairs):
            return [assembly]
        facets = self.all.facets(points := self._points(assembly))
        planes = facets.planes * assembly.turns[self.piece_of, None]
        of_holes, of_hosts = planes[pairs.T]
        opposed = np.vecdot(of_holes[:, :3], of_hosts[:, :3]) < -0.9
        if not opposed.any():
            return [assembly]
        gaps = np.abs(np.vecdot(facets.centres[pairs[:, 0]], of_hosts[:, :3]) - of_hosts[:, 3])
        sizes = np.ptp(points[self.pieces[piece].vertices], axis=0).max()
        misfits = gaps / (1.5 * self.error + (0.001 if exact else 0.008 * sizes + 0.001))
        found = [assembly]
        for pair in gaps.argsort()[: np.count_nonzero(misfits < 3.5)].tolist():
            (hole, host), last = pairs[pair], found[-1]
            if not opposed[pair] or (last.hosts[pairs[pair]] != pairs[pair]).any() or (last.hosts == hole).sum() > 1:
                continue
            if any(last.hosts[other] != other for other in self._beside[hole]):
                continue  # two holes share no line
            hosts, nearness = last.hosts.copy(), last.nearness.copy()
            hosts[hole] = host
            moved, kept = (hole, host) if self.piece_of[hole] == piece else (host, hole)
            if abs(planes[kept, 2]) > 0.1:
                loop = self.all.loops[moved]
                nearness[loop] = (planes[kept, 3] - points[loop, :2] @ planes[kept, :2]) / planes[kept, 2]
            if exact and gaps[pair] < self.error / 10:
                found.pop()  # no wall is so thin
            guess = last.guess + priors.SECOND_JOINT + misfits[pair] ** 2 / 2
            forced = last.forced or bool(gaps[pair] > 3 * self.error)
            found.append(replace(last, hosts=hosts, nearness=nearness, guess=guess, forced=forced))
        return [*found[:0:-1][:MOST_OPENED], found[0]]

    def _checked(self, parent: Assembly, child: Assembly, piece: int) -> Assembly | None:
        """The child with the rest of its costs; None if it clearly cuts itself."""
        self._checks += 1
        facets = self._facets(child)
        lines = self._lines_near[piece][child.turns[self.line_piece[self._lines_near[piece]]] != 0]
        grazes, cuts = (
            np.count_nonzero(facets.cuts(self.all.edges[lines], slack, lying=False) >= 0) for slack in self.slacks
        )
        if min(grazes, cuts) > MOST_CUTS:
            return None
        holes = np.flatnonzero(child.hosts != parent.hosts).tolist()
        unjoined = self.all.facets(facets.points)
        joints = [self._joint(child, unjoined, hole) for hole in holes]
        prior = child.prior + disobedience(joints, set(self.pieces[piece].vertices.tolist()), self.sketch.hints)
        is_boss = all(joint.kind == Kind.BOSS for joint in joints)
        prior += kind_price(is_boss, parent.are_bosses)
        corners = camera_model.state_from(facets.points, self.settings)
        hosts = child.hosts[holes]
        prior += priors.FROM_BEHIND * (unjoined.planes[hosts, 2] * child.turns[self.piece_of[hosts]] < 0).all()
        guess = (
            child.guess
            + priors.GRAZE * bool(grazes)
            + priors.CUT * min(grazes, cuts)
            - max(centring(corners, self.error, *joint.parts) for joint in joints)
        )
        guess += self._pin_cost(child) - self._pin_cost(parent)
        dashes = self._dashes(child, facets, lines)
        return replace(child, dashes=dashes, guess=guess, prior=prior, are_bosses=(*parent.are_bosses, is_boss))

    @cached_property
    def _beside(self) -> list[list[int]]:
        """For each face, those that share a line with it."""
        return [own.tolist() for own in np.split(self.face_of[self.all.twins], self.all.starts[1:-1])]

    @cached_property
    def _lines_near(self) -> list[Ints]:
        """For each piece, the lines whose boxes on the page meet its own."""
        ends = self.seen[self.all.edges, :2]
        low, high = ends.min(axis=1), ends.max(axis=1)
        pages = (self.seen[piece.vertices, :2] for piece in self.pieces)
        return [np.flatnonzero(((high >= own.min(axis=0)) & (low <= own.max(axis=0))).all(axis=1)) for own in pages]

    def _pin_cost(self, assembly: Assembly) -> float:
        return pin_cost(self.sketch, assembly.nearness, self._placed(assembly)) if self.sketch.hints.pinned else 0.0

    def _nearness_alone(self, piece: int) -> Floats:
        """The nearness of a separate solid's vertices: along the root's axes if it follows them, or else by its own."""
        body, attachment = self.pieces[piece], self.seatings[piece]
        if piece not in self._alone:
            square = attachment.unseated_credit > 2 * len(body.edges) or self.root.family != camera_model.ORTHOGRAPHIC
            crowded = len(self._alone) >= MOST_ALONE
            self._alone[piece] = attachment.unseated if square or crowded else self.solve_alone(body)[body.vertices]
        return self._alone[piece]

    def _apart(self, parent: Assembly, piece: int, nearness: Floats) -> Assembly:
        """The assembly with the piece as a solid of its own: through a corner that it shares, or else as a block."""
        body = self.pieces[piece]
        placed = self._placed(parent)
        points, shared = self._points(parent), self._is_placed(parent)[body.vertices]
        points[body.vertices, 2] = nearness
        if self.sketch.hints.pinned and not np.isnan(pins := self.sketch.pins[body.vertices]).all():
            shared, offset = ~np.isnan(pins), np.nanmean([*(parent.nearness - self.sketch.pins)[placed], 0])
            points[body.vertices, 2] += (pins + offset - nearness)[shared].mean()
        elif shared.any():
            points[body.vertices, 2] += (parent.nearness - points[:, 2])[body.vertices[shared]].mean()
        turns = parent.turns.copy()
        turns[piece] = 1 if body.facets(points).volume > 0 else -1
        child = replace(parent, nearness=points[:, 2], turns=turns, prior=parent.prior + priors.SEPARATE)
        if shared.any():
            return self._redashed(child)
        return min(self._as_block(child, piece), key=lambda each: each.cost)

    def _as_block(self, assembly: Assembly, piece: int) -> Iterator[Assembly]:
        """The assemblies with the piece flush with the rest in each way, and one with it in front of them all."""
        vertices, placed = self.pieces[piece].vertices, self._placed(assembly)
        rest, slack = np.setdiff1d(placed, vertices), 3 * self.error + 0.001
        own = self.piece_of[np.unique(assembly.hosts[assembly.turns[self.piece_of] != 0])] == piece

        def shifted(shift: float) -> Assembly:
            nearness = assembly.nearness.copy()
            nearness[vertices] += shift
            return replace(assembly, nearness=nearness)

        def in_space(shift: float) -> PackedFaces:
            seen = self._facets(shifted(shift))
            return PackedFaces.packed(camera_model.state_from(seen.points, self.settings), seen.sides, seen.starts)

        lines, few = self.all.edges[assembly.turns[self.line_piece] != 0], len(self.seen) <= LARGEST_WHOLE
        surrounded = self._is_surrounded(assembly, piece)
        for standing in standings(in_space, own, slack)[: None if few else 1]:
            faces = in_space(standing.shift)
            ours, theirs = faces.points[vertices], faces.points[rest]
            buried = is_buried(faces, self.pieces[piece].facets(faces.points))
            overlaps = buried or (not standing.touches and bool((faces.cuts(lines, slack, lying=False) >= 0).any()))
            if overlaps and surrounded:
                continue  # nobody draws a block inside another: this is a pocket that has found no seat
            juts = (ours < theirs.min(axis=0) - slack).any() or (ours > theirs.max(axis=0) + slack).any()
            # Any block can be slid until it meets the rest, so a coincidence must hold it or it must stand.
            held = standing.touches and standing.credit > priors.FLUSH
            stands = standing.credit >= priors.SUPPORTED and juts and few and len(self.pieces) <= MOST_LOOSE
            if held or stands or not (overlaps or standing.touches):
                guess = assembly.guess - standing.credit + priors.OVERLAPPING * overlaps
                prior = assembly.prior - priors.AS_ONE * held
                yield self._redashed(replace(shifted(standing.shift), guess=guess, prior=prior))
        yield self._redashed(shifted(assembly.nearness[rest].max() - assembly.nearness[vertices].min() + 0.02))

    def _is_surrounded(self, assembly: Assembly, piece: int) -> bool:
        own = self.pieces[piece].vertices
        return is_surrounded(self.seen[own, :2], self.seen[np.setdiff1d(self._placed(assembly), own), :2], self.error)
