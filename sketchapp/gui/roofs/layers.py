"""Turning an explanation into what the 3D view draws."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

import numpy as np
from PySide6.QtGui import QColor

from sketchapp.geometry.arrays import Flags, Floats, unit
from sketchapp.gui.roofs.colours import CLASS_COLOURS, side_colour
from sketchapp.gui.theme import theme, translucent
from sketchapp.gui.viewer.layers import Dots, Layer, Lines, Triangles
from sketchapp.roofs.explanation import TERM_COLOURS, Account, Explanation
from sketchapp.roofs.metrics.costs import CostKind, CostPart
from sketchapp.roofs.scene import Pinhole, Scene
from sketchapp.roofs.wireframe import Wireframe

Layers = dict[str, Layer]


class Show(Enum):
    MATCHES = "Match Lines"
    CLASSES = "Edge Classes"
    TUBES = "HSS Tubes"
    CLOUD = "Point Cloud"
    MESH = "Mesh"
    CAMERAS = "Cameras"


@dataclass(frozen=True, eq=False)
class Frame:
    """From a file's axes to the view's, which have +Z up and the house at the origin: map coordinates would jitter."""

    origin: Floats
    rotation: Floats

    def shown(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.rotation.T

    def in_file(self, points: Floats) -> Floats:
        return points @ self.rotation + self.origin


@dataclass(frozen=True, eq=False)
class Exhibit:
    """What one pane shows, in the view's frame."""

    explanation: Explanation
    account: Account | None
    frame: Frame
    prediction: Wireframe  # where the metric has placed it
    truth: Wireframe
    sides: tuple[bool, ...]  # True for the prediction and False for the truth, in the order of drawing

    def side(self, predicted: bool) -> Wireframe:
        return self.prediction if predicted else self.truth

    def unmatched(self, kind: CostKind) -> Flags:
        side = self.side(kind.is_predicted)
        return (
            self.account.unmatched[kind]
            if self.account
            else np.zeros(len(side.vertices if kind.is_vertex else side.edges), bool)
        )

    def geometry(self, part: CostPart) -> Floats | None:
        """Returns a vertex's (3,) position or an edge's (2, 3) ends, if it is on show."""
        side = self.side(part.kind.is_predicted)
        if part.kind.is_predicted not in self.sides or not self.explanation.has(part):
            return None
        if part.kind.is_vertex:
            return side.vertices[part.row]
        return side.vertices[side.edges[part.row]] if side.in_range[part.row] else None


def wireframe_layers(exhibit: Exhibit, shown: Collection[Show], dimmed: bool) -> Layers:
    layers: Layers = {}
    opacity = 0.4 if dimmed else 1.0
    # Markers shrink as they multiply, and rings lie under every edge, so that neither hides the geometry.
    count = sum(len(exhibit.side(predicted).vertices) for predicted in exhibit.sides)
    size = float(np.interp(count, [20, 150], [7, 4.5]))
    for predicted in exhibit.sides:
        name, colour = "predicted" if predicted else "true", translucent(side_colour(predicted), opacity)
        alone = exhibit.unmatched(CostKind.PREDICTED_VERTEX if predicted else CostKind.TRUE_VERTEX)
        points = exhibit.side(predicted).vertices[alone]
        layers[f"{name} rings"] = Dots(points, colour, size + 3, on_top=True)
        layers[f"{name} holes"] = Dots(points, theme().backdrop, size, on_top=True)
    for predicted in exhibit.sides:
        side, colour = exhibit.side(predicted), translucent(side_colour(predicted), opacity)
        name = "predicted" if predicted else "true"
        colours = np.tile(np.array(colour.getRgbF()), (len(side.edges), 1))
        if Show.CLASSES in shown:
            for row, title in enumerate(class_names(exhibit, predicted)):
                colours[row] = translucent(CLASS_COLOURS.get(title, theme().muted), opacity).getRgbF()
        ends, colours = side.segments, colours[side.in_range]
        alone = exhibit.unmatched(CostKind.PREDICTED_EDGE if predicted else CostKind.TRUE_EDGE)[side.in_range]
        width = (2.0 if predicted else 2.5) * size / 7
        layers[f"{name} edges"] = Lines(ends[~alone], colours[~alone], width, on_top=True)
        layers[f"{name} unmatched edges"] = Lines(ends[alone], colours[alone], width, dashed=True, on_top=True)
        alone = exhibit.unmatched(CostKind.PREDICTED_VERTEX if predicted else CostKind.TRUE_VERTEX)
        layers[f"{name} vertices"] = Dots(side.vertices[~alone], colour, size if predicted else size + 1, on_top=True)
        tubes = exhibit.explanation.tubes.get(CostKind.PREDICTED_EDGE if predicted else CostKind.TRUE_EDGE)
        if Show.TUBES in shown and tubes is not None:
            layers[f"{name} tubes"] = _glass(exhibit.frame.shown(tubes), translucent(side_colour(predicted), 0.16))

    if exhibit.account and len(exhibit.sides) == 2 and Show.MATCHES in shown:
        predicted_rows, true_rows = exhibit.account.pairs.T
        ends = np.stack([exhibit.prediction.vertices[predicted_rows], exhibit.truth.vertices[true_rows]], axis=1)
        layers["matches"] = Lines(ends, translucent(theme().text, 0.75 * opacity), 1.3, on_top=True)
    return layers


def ghost_layers(exhibit: Exhibit, colour: QColor) -> Layers:
    """Returns the prediction as it was submitted, while pre-registration or a remedy has moved it."""
    original = exhibit.explanation.prediction
    return {"ghost": Lines(exhibit.frame.shown(original.segments), colour, 1.2)}


def class_names(exhibit: Exhibit, predicted: bool) -> list[str]:
    ids = exhibit.side(predicted).edge_classes
    return [] if ids is None else exhibit.explanation.conventions.class_names(ids)


def term_layers(exhibit: Exhibit, name: str | None) -> Layers:
    """Returns a glow on all that a term blames, the stronger the more it costs."""
    term = next((term for term in exhibit.account.terms if term.name == name), None) if exhibit.account else None
    blamed = [(exhibit.geometry(part), cost) for part, cost in term.blamed()] if term else []
    if term is None or not (found := [(place, cost) for place, cost in blamed if place is not None]):
        return {}
    places, costs = (np.array(column) for column in zip(*found, strict=True))
    colours = np.tile(np.array(QColor(TERM_COLOURS[term.name]).getRgbF()), (len(costs), 1))
    colours[:, 3] = 0.08 + 0.8 * costs / costs.max()
    return {
        "lit": Dots(places, colours, 20, on_top=True) if term.kind.is_vertex else Lines(places, colours, 9, on_top=True)
    }


def part_layers(exhibit: Exhibit, part: CostPart | None, name: str, opacity: float) -> Layers:
    if part is None or (place := exhibit.geometry(part)) is None:
        return {}
    colour = translucent(theme().text, opacity)
    return {
        name: Dots(place[None], colour, 18, True) if part.kind.is_vertex else Lines(place[None], colour, 8, on_top=True)
    }


def surrounding_layers(scene: Scene, frame: Frame, shown: Collection[Show], radius: float, dimmed: bool) -> Layers:
    layers: Layers = {}
    if Show.CLOUD in shown:
        colours, opacity = scene.cloud.colours, 0.2 if dimmed else 0.55
        tints = (
            translucent(theme().muted, opacity)
            if colours is None
            else np.c_[colours / 255, np.full(len(colours), opacity)]
        )
        layers["cloud"] = Dots(frame.shown(scene.cloud.points), tints, 2.2)
    if Show.MESH in shown and scene.mesh is not None:
        layers["mesh"] = _glass(frame.shown(scene.mesh.vertices)[scene.mesh.triangles], translucent(theme().faint, 0.3))
    if Show.CAMERAS in shown and scene.cameras:
        frusta = np.concatenate([_frustum(camera, radius / 3) for camera in scene.cameras])
        layers["cameras"] = Lines(frame.shown(frusta), theme().muted, 1.2)
    return layers


def _frustum(camera: Pinhole, depth: float) -> Floats:
    corners = camera.lift(np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]]) * camera.size, np.full(4, depth))
    return np.array([(corner, end) for k, corner in enumerate(corners) for end in (camera.centre, corners[k - 1])])


def _glass(corners: Floats, colour: QColor) -> Triangles:
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return Triangles(corners, colour, normals, on_top=True)
