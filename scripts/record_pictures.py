"""Record the README's animation and the manual's pictures of parts, by making them in the real window.

Run it as `xvfb-run -a -s "-screen 0 1600x1000x24" python -m scripts.record_pictures`.
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtTest import QTest

from sketchapp import Document, Part
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.formats.export.png import picture_of as page_picture
from sketchapp.gui.features.export_dialog import ExportDialog
from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.launch import make_application
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from tests.gui import parts
from tests.gui.conftest import User
from tests.gui.maker import Maker

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ARROW = np.array([(0, 0), (0, 20), (5, 16), (9, 24), (12, 22), (9, 15), (15, 15)])
FRAME = 60  # milliseconds
WIDTH = 820


def picture_of(widget):
    return Image.fromqpixmap(widget.grab()).convert("RGB")


class Camera:
    """Films the canvas and the 3D view, and draws in the pointer, which a grab leaves out."""

    def __init__(self, sketch):
        self.panes, self.pointer = sketch.editor.parentWidget(), np.array([-50, -50])
        self.frames, self.durations = [], []

    def shoot(self, milliseconds=FRAME):
        QTest.qWait(1)
        frame = picture_of(self.panes)
        ImageDraw.Draw(frame).polygon((ARROW + self.pointer).ravel().tolist(), "black", "white")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def save(self, path):
        self.frames.insert(0, self.frames.pop())  # the finished part first, for viewers that show one frame
        self.durations.insert(0, self.durations.pop())
        frames = [frame.resize((WIDTH, WIDTH * frame.height // frame.width), Image.LANCZOS) for frame in self.frames]
        sample = Image.fromarray(np.vstack([np.array(frame) for frame in frames[::4]]))
        palette = sample.quantize(96, Image.Quantize.FASTOCTREE, kmeans=2)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)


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
        self.camera = Camera(sketch)
        self.on_page, self.on_solid = (FilmedUser(pane, self.camera) for pane in (sketch.canvas, sketch.stage.view))

    def stroke(self, *corners):
        super().stroke(*corners)
        self.until(lambda: self.sketch.stage.view.orbit is self.sketch.stage.view.destination)
        self.camera.shoot(700)


def keep(picture, name):
    picture.quantize(128, Image.Quantize.FASTOCTREE, kmeans=2, dither=Image.Dither.NONE).save(
        IMAGES / f"{name}.png", optimize=True
    )


def record_a_case(window):
    maker = Maker(window.workspace)
    maker.sketch.session.open(Document())
    parts.a_case(maker)
    for keys in ("V", "Shift+S"):
        maker.key(keys)
    maker.sketch.part.section.slider.setValue(143)
    maker.catch_up()
    maker.on_solid.move((5, 700))
    maker.pause(500)
    keep(picture_of(window), "part")


def main():
    application = make_application()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Profile(Path(folder)))
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        maker = FilmedMaker(sketch := window.workspace)
        steps = {
            "sketch": parts.sketch_a_bracket,
            "size": parts.size_it,
            "slot": parts.cut_its_slot,
            "rib": parts.strengthen_it,
            "holes": parts.drill_it,
        }
        for name, step in steps.items():
            step(maker)
            maker.on_solid.move((5, 700))
            maker.pause(1500)
            keep(picture_of(maker.camera.panes), f"tutorial-{name}")
        maker.key("Esc")
        maker.on_solid.trace(np.linspace((420, 150), (300, 160), 12))
        maker.camera.shoot(2500)
        maker.camera.save(IMAGES / "bracket.gif")
        maker.key("Ctrl+E")
        dialog = sketch.findChild(ExportDialog)
        maker.until(dialog.extent.text)
        keep(picture_of(dialog), "tutorial-export")
        keep(page_picture(sheet_of(Part.of(maker.solid), "bracket"), (1400, 1000)), "sheet")
        dialog.reject()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        record_a_case(window)
        sketch.shut()
        shared_worker().stop()
        application.quit()


if __name__ == "__main__":
    main()
