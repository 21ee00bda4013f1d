"""A solid with shaded faces and edges, whose parts can be pointed at and lit."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from sketchapp.geometry.arrays import Floats, sides
from sketchapp.geometry.segments import closest_points, cross
from sketchapp.gui import picking
from sketchapp.gui.picking import NOTHING, Highlight
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.viewer.layers import Dots, Lines, Triangles
from sketchapp.gui.viewer.model import Model
from sketchapp.gui.viewer.orbit import EYE_DISTANCE, Orbit
from sketchapp.gui.viewer.tessellation import Tessellation
from sketchapp.gui.viewer.view import View3D

REVEAL_DEGREES = 26.0
REVEAL_MILLISECONDS = 1400
MOST_TETHERED = 60  # edges; with more, lines back to the page would only clutter the solid
OUTGROWN = 1.15  # of the framed radius
DEPTH_SLACK = 0.02  # an edge this little behind the face under the pointer still counts as seen


class SolidView(View3D):
    hovered = Signal(object)  # a Highlight
    restyled = Signal()  # the layers were cleared, and the solid's own set again

    def __init__(self) -> None:
        super().__init__()
        self.model: Model | None = None
        self.tessellation: Tessellation | None = None
        self._lights: list[Highlight] = []
        self.shows_mirrors = False
        self.lights_parts = True  # under the pointer
        self.face_page()
        self.pointed.connect(self._hover)
        self.orbit_changed.connect(self._draw_silhouettes)

    @property
    def level(self) -> Floats:
        return self.model.level if self.model else np.eye(3)

    def show_model(self, model: Model | None) -> None:
        self.model, self.tessellation = model, None
        self.restyle()

    def set_tessellation(self, tessellation: Tessellation | None) -> None:
        """Show the model with its features. The view draws back if they reach far outside it."""
        if tessellation is not self.tessellation:
            self.tessellation, centre, radius = tessellation, self._centre, self._radius
            self._centre, self._radius = np.zeros(3), 1.0
            if tessellation and np.linalg.norm(tessellation.points, axis=1).max() > OUTGROWN:
                self.set_bounds(
                    np.vstack([tessellation.points, self.model.points if self.model else tessellation.points])
                )
            if self._radius + np.linalg.norm(self._centre - centre) > OUTGROWN * radius:
                self.fit()
            self.restyle()

    def light(self, highlights: Iterable[Highlight]) -> None:
        self._lights = list(highlights)
        self._draw_lights()

    @property
    def as_drawn(self) -> Orbit:
        """The view from where the drawing was made, and through its own kind of camera."""
        shear, convergence = self.model.lens if self.model else (np.zeros(2), 0.0)
        perspective = self.orbit.perspective
        convergence -= (perspective and bool(convergence)) / EYE_DISTANCE / self.framed(self.orbit).reach
        return self.framed(Orbit(perspective=perspective, shear=shear, convergence=convergence))

    def face_page(self) -> None:
        self.set_orbit(self.as_drawn)

    def reveal(self, milliseconds: int = REVEAL_MILLISECONDS) -> None:
        """Ease to a little way round from the drawing's direction, so that depth is seen."""
        aside = Orbit(self.model.aside(REVEAL_DEGREES) if self.model else np.eye(3), perspective=self.orbit.perspective)
        self.fly_to(self.framed(aside.turned(self.level[1], 0, 2)), milliseconds)

    def restyle(self) -> None:
        self.layers.clear()
        if model := self.model:
            if model.is_whole and model.solid.closed:
                self.set_layer("ground", _ground(model))
            corners, edges = model.points[model.triangles], model.points[model.solid.true_edges]
            is_guess = np.isin((self.tessellation or model).owners, model.solid.guessed)
            shades = 1 * is_guess
            if tessellation := self.tessellation:
                shades[tessellation.cut] = 2
                corners, edges = tessellation.points[tessellation.triangles], tessellation.points[tessellation.edges]
            normals = (self.tessellation or model).normals
            palette = np.array(
                [QColor(each).getRgbF() for each in (theme().solid, theme().guessed, theme().highlight_soft)]
            )
            self.set_layer("faces", Triangles(corners, palette[shades] if shades.any() else theme().solid, normals))
            if is_guess.any() and not tessellation:  # they are mostly at the back, so they also show through
                self.set_layer("guessed", Triangles(corners[is_guess], translucent(theme().guessed, 0.4), on_top=True))
            self.set_layer("edges", Lines(edges, theme().solid_edge, 1.6, hidden_opacity=0.12 if tessellation else 0.3))
            if model.solid.seams:
                self.set_layer("seams", Lines(model.points[np.array(model.solid.seams)], theme().solid_edge, 1.1))
            if model.markings is not None and len(model.markings):
                self.set_layer("markings", Lines(model.shrunk(model.markings), theme().solid_edge, 1.2))
            if model.stands_as and len(edges) <= MOST_TETHERED:
                self._draw_page(model)
            if model.assumed and self.shows_mirrors and not self.tessellation:
                centre_lines = model.shrunk(model.assumed.centre_lines)
                self.set_layer("centre lines", Lines(centre_lines, translucent(theme().solid_edge, 0.22), 1))
        self._draw_silhouettes()
        self._draw_lights()
        self.restyled.emit()
        self.surface.update()

    def part_at(self, pixel: Floats) -> Highlight:
        """The visible vertex, edge or face under a pixel."""
        if (model := self.model) is None:
            return NOTHING
        pixels, nearness = self.project(model.points)

        def seen(point: Floats, near: float) -> bool:
            cover = picking.front_triangle(pixels, nearness, model.triangles, point)
            return cover is None or cover[1] <= near + DEPTH_SLACK

        edges = model.solid.true_edges
        vertex = picking.nearest_vertex(pixels, edges, pixel)
        if vertex is not None and seen(pixels[vertex], nearness[vertex]):
            return Highlight(vertices=(vertex,))
        if (edge := picking.nearest_edge(pixels, edges, pixel)) is not None:
            a, b = edges[edge].tolist()
            point = closest_points(pixels[None, [a, b]], pixel)[0]
            along = np.linalg.norm(point - pixels[a]) / max(float(np.linalg.norm(pixels[b] - pixels[a])), 1e-9)
            if seen(point, nearness[a] + along * (nearness[b] - nearness[a])):
                return Highlight(edges=((a, b),))
        triangle = self.triangle_at(pixel)
        face = -1 if triangle is None else (self.tessellation or model).owners[triangle]
        return picking.face_light(model.solid, face) if face >= 0 else NOTHING

    def triangle_at(self, pixel: Floats) -> int | None:
        """Returns the triangle under a pixel: of the tessellation if there is one, and otherwise of the model."""
        shown = self.tessellation or self.model
        cover = shown and picking.front_triangle(*self.project(shown.points), shown.triangles, pixel)
        return cover[0] if cover else None

    def _draw_page(self, model: Model) -> None:
        """Part way through a climb: the flat drawing, and how far each corner has come from it."""
        page, used = model.shrunk(model.solid.vertices * [1, 1, 0]), np.unique(model.solid.edges)
        self.set_layer("page", Lines(page[model.solid.edges], translucent(theme().muted, 0.3), 1, on_top=True))
        tethers = np.stack([page[used], model.points[used]], axis=1)
        self.set_layer("tethers", Lines(tethers, translucent(theme().highlight, 0.75), 1.5, on_top=True))

    def _draw_silhouettes(self) -> None:
        """A curved face is outlined where it turns away from the eye."""
        if (shown := self.tessellation or self.model) and len(shown.folds[0]):
            (ends, beside), (a, b, c) = shown.folds, self.project(shown.points)[0][shown.triangles.T]
            is_facing = cross(b - a, c - a) > 0
            turning = ends[is_facing[beside[:, 0]] != is_facing[beside[:, 1]]]
            self.set_layer("silhouettes", Lines(shown.points[turning], theme().solid_edge, 1.4))

    def _hover(self, pixel: Floats | None) -> None:
        self.hovered.emit(
            NOTHING if pixel is None or self.tessellation or not self.lights_parts else self.part_at(pixel)
        )

    def _draw_lights(self) -> None:
        if (model := self.model) is None:
            return
        lights = [light for light in self._lights if light.fits(len(model.points))]
        lit = {tuple(face[0]) for light in lights for face in light.faces}
        faces = [index for index, face in enumerate(model.solid.faces) if tuple(face[0]) in lit] if lit else []
        shown = self.tessellation or model
        triangles = shown.points[shown.triangles[np.isin(shown.owners, faces)]]
        edges = np.array([edge for light in lights for edge in light.outline], int).reshape(-1, 2)
        vertices = [vertex for light in lights for vertex in light.vertices]
        colour = theme().highlight
        self.set_layer("lit faces", Triangles(triangles, theme().highlight_soft))
        self.set_layer("lit behind", Triangles(triangles, translucent(colour, 0.25), on_top=True))
        self.set_layer("lit edges", Lines(model.points[edges], colour, 3, on_top=True))
        self.set_layer("lit vertices", Dots(model.points[vertices], colour, 11, on_top=True))
        figures = [model.shrunk(np.array(figure)) for light in lights for figure in light.figures]
        rims = [figure[sides(list(range(len(figure))))] for figure in figures]
        fans = [figure[[0, k - 1, k]] for figure in figures for k in range(2, len(figure))]
        self.set_layer("lit sheets", Triangles(np.reshape(fans, (-1, 3, 3)), translucent(colour, 0.18)))
        self.set_layer("lit rims", Lines(np.concatenate([np.empty((0, 2, 3)), *rims]), colour, 2, hidden_opacity=0.8))


def _ground(model: Model) -> Lines:
    """A grid under the solid, in short pieces that fade with distance."""
    ticks = np.linspace(-1.6, 1.6, 17)
    nodes = np.stack(np.meshgrid(ticks, ticks), axis=-1)
    pieces = np.concatenate([np.stack([n[:, :-1], n[:, 1:]], axis=2) for n in (nodes, nodes.swapaxes(0, 1))])
    pieces = pieces.reshape(-1, 2, 2)
    colours = np.tile(np.array(QColor(theme().faint).getRgbF()), (len(pieces), 1))
    colours[:, 3] = 0.6 * np.clip(1 - (np.linalg.norm(pieces.mean(axis=1), axis=1) / ticks[-1]) ** 2, 0, 1)
    floor = (model.points[model.solid.edges] @ model.level[1]).min()
    return Lines(pieces @ model.level[[0, 2]] + floor * model.level[1], colours, 1)
