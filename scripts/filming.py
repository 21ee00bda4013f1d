"""Small pictures and animations of the real window, as a simulated user works in it."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtTest import QTest

from tests.gui.conftest import User
from tests.gui.maker import Maker

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ARROW = np.array([(0, 0), (0, 20), (5, 16), (9, 24), (12, 22), (9, 15), (15, 15)])
FRAME = 60  # milliseconds
WIDTH = 820


def picture_of(widget):
    return Image.fromqpixmap(widget.grab()).convert("RGB")


class Camera:
    """Films a widget, and draws in the pointer, which a grab leaves out."""

    def __init__(self, panes):
        self.panes, self.pointer = panes, np.array([-50, -50])
        self.frames, self.durations = [], []

    def shoot(self, milliseconds=FRAME):
        QTest.qWait(1)
        frame = picture_of(self.panes)
        ImageDraw.Draw(frame).polygon((ARROW + self.pointer).ravel().tolist(), "black", "white")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def save(self, name, width=WIDTH):
        self.frames.insert(0, self.frames.pop())  # the last frame first, for viewers that show one frame
        self.durations.insert(0, self.durations.pop())
        frames = [frame.resize((width, width * frame.height // frame.width), Image.LANCZOS) for frame in self.frames]
        sample = Image.fromarray(np.vstack([np.array(frame) for frame in frames[::4]]))
        palette = sample.quantize(96, Image.Quantize.FASTOCTREE, kmeans=2)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        first.save(
            IMAGES / f"{name}.gif", save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True
        )


class FilmedUser(User):
    def __init__(self, widget, camera):
        super().__init__(widget)
        self.camera = camera

    def move(self, pixel):
        super().move(pixel)
        pointer = np.add(pixel, self.widget.mapTo(self.camera.panes, self.widget.rect().topLeft()).toTuple())
        if np.linalg.norm(pointer - self.camera.pointer) > 22:
            self.camera.pointer = pointer
            self.camera.shoot()

    def type(self, keys):
        if keys == "Return":
            self.camera.shoot(450)
        super().type(keys)


class FilmedMaker(Maker):
    def __init__(self, sketch):
        super().__init__(sketch)
        self.camera = Camera(sketch.editor.parentWidget())
        self.on_page, self.on_solid = (FilmedUser(pane, self.camera) for pane in (sketch.canvas, sketch.stage.view))

    def stroke(self, *corners):
        super().stroke(*corners)
        self.until(lambda: self.sketch.stage.view.orbit is self.sketch.stage.view.destination)
        self.camera.shoot(700)


def keep(picture, name, width=None):
    if width:
        picture = picture.resize((width, width * picture.height // picture.width), Image.LANCZOS)
    picture = picture.convert("RGB")
    picture.quantize(128, Image.Quantize.FASTOCTREE, kmeans=2, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )
