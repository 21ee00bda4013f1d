"""Pushing an outline or a face into the part, or pulling it out."""

import numpy as np

from sketchapp.cad.references import NEAR
from sketchapp.geometry.arrays import Floats
from sketchapp.geometry.features import Cut, Marking, Pad
from sketchapp.geometry.lengths import signed_millimetres, text_in
from sketchapp.gui.canvas.page import Pointer
from sketchapp.gui.features.panes import PartPane
from sketchapp.gui.features.pick_model import Pick
from sketchapp.gui.features.sketching import SNAP, Gesture
from sketchapp.gui.features.tags import Tag
from sketchapp.gui.picking import front_triangle

HEAD_ON = 0.15  # a normal that is foreshortened to less cannot be dragged along
MOST_POSTS = 24  # lines from the outline to its moved copy


class Pushing(Gesture):
    hint = "Drag out to add, or in to cut, or type the distance and press Enter. Ctrl turns off snapping. Esc cancels."

    def __init__(self, pane: PartPane, pointer: Pointer, pick: Pick) -> None:
        super().__init__(pane, pointer)
        assert pick.face
        self._pick, self._face, self._frame = pick, pick.face, pane.part.datums.frame(pick.face)
        self.old = pick.marking.feature if pick.marking and isinstance(pick.marking.feature, Marking) else None
        self.typed = ""
        slopes = pane.slopes(pick.point, self._frame.axes)
        scale = float(np.linalg.norm(slopes, axis=1).max())
        self._way = slopes[2] if np.linalg.norm(slopes[2]) > HEAD_ON * scale else np.array([0, -scale])
        local = self._frame.local(pane.part.mesh.vertices)
        # The wall ends at the first triangle behind the face, straight in from the pointer.
        behind = pane.part.mesh.triangles[(pane.part.mesh.area_vectors @ self._frame.normal < -NEAR)]
        behind = behind[local[behind, 2].min(axis=1) < -100 * NEAR]
        far = front_triangle(local[:, :2], local[:, 2], behind, self._frame.local(pick.point)[:2])
        self._wall = -far[1] if far and self.old else np.inf
        level = np.abs(pane.part.mesh.area_vectors @ self._frame.axes[:2].T).max(axis=1) < NEAR
        self._levels = np.unique(local[pane.part.mesh.triangles[level, 0], 2].round(6))

    @property
    def height(self) -> float:
        """Outwards; minus infinity is through. A typed distance goes the way that the drag has, unless negative."""
        height = float((self.pointer.pixel - self.start.pixel) @ self._way / (self._way @ self._way))
        slack = 0.0 if self.pointer.free else SNAP / float(np.linalg.norm(self._way))
        if self.typed:
            return signed_millimetres(self.typed, self.pane.part.unit) * (-1 if height < -slack / 2 else 1)
        if height < min(slack - self._wall, -self._wall / 2) and not self.pointer.free:
            return -np.inf
        nearest = float(self._levels[np.abs(self._levels - height).argmin()])
        return nearest if nearest and abs(nearest - height) < slack else height

    def release(self, pointer: Pointer) -> object:
        made = super().release(pointer) if not self.typed else None
        self.is_held = False
        return made

    def result(self) -> Cut | Pad:
        height, old, fresh = self.height, self.old, self.pane.part.design.fresh_name
        face, outline, guessed = (old.face, old.outline, old.guessed) if old else (self._face, None, ())
        if abs(height) < 1e-3:
            raise ValueError("Drag it out of the face, or into it.")
        if height == -np.inf:
            return Cut(face, outline, name=fresh("cut"), guessed=guessed)
        if height < 0:
            return Cut(face, outline, -height, name=fresh("cut"), guessed=guessed + ("depth",) * (not self.typed))
        return Pad(face, outline, height, name=fresh("pad"), guessed=guessed + ("height",) * (not self.typed))

    def tags(self) -> list[Tag]:
        try:
            height = self.height
        except ValueError:  # it is half typed
            height = 0.0
        words = ("Cut", "Pull" if self.old is None else "Pad")[height >= 0]
        text = "Through" if height == -np.inf else f"{words} {text_in(self.pane.part.unit, abs(height))}"
        step: Floats = (-self._wall if height == -np.inf else height) * self._frame.normal
        lines = self._pick.lines
        feet = lines[:: 1 + len(lines) // MOST_POSTS, 0]
        moved = np.vstack([lines + step, np.stack([feet, feet + step], axis=1)])
        return [Tag(f"{words} {self.typed}" if self.typed else text, self._pick.point + step, tuple(moved))]
