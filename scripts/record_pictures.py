"""Record the README's and the manual's pictures, or those named, by using the real window.

Run it as `xvfb-run -a -s "-screen 0 1600x1000x24" python -m scripts.record_pictures [NAME...]`.
"""

import io
import sys
import tempfile
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest

import sketchapp
from benchmarks.inputs import skyline
from scripts.filming import IMAGES, WIDTH, Camera, FilmedMaker, keep, picture_of
from sketchapp import Document, Part
from sketchapp.cad.drawing_sheet import sheet_of
from sketchapp.cad.visibility import from_above
from sketchapp.document import edits
from sketchapp.formats.drawing_json import decode
from sketchapp.formats.export.png import picture_of as page_picture
from sketchapp.geometry.drawing import Drawing
from sketchapp.geometry.facets import solid_of
from sketchapp.gui.commands import Command
from sketchapp.gui.features.export_dialog import ExportDialog
from sketchapp.gui.jobs import shared_worker
from sketchapp.gui.launch import make_application
from sketchapp.gui.roofs.messages import Request
from sketchapp.gui.shell.profile import Profile
from sketchapp.gui.shell.window import MainWindow
from sketchapp.gui.shell.workspaces import INSPECTOR, LAB
from sketchapp.gui.sketch.examples import examples
from sketchapp.learn.plan import Plan
from sketchapp.learn.projection import project
from sketchapp.roofs.simulator.scenes import Simulation
from tests.gui import parts
from tests.gui.maker import Maker
from tests.hand import STEP, QuickHand
from tests.known_solids import box, dashed, extruded
from tests.vectorise.figures import Style, render

EXAMPLES = dict(examples())


def show(window, document):
    """Open a drawing, and return a maker once its solid has come to rest."""
    maker = Maker(sketch := window.workspace)
    sketch.files.replace(document)
    settle(maker)
    return maker


def settle(maker):
    session, view = maker.sketch.session, maker.sketch.stage.view
    maker.until(lambda: session.model and not session.model_is_stale and view.orbit is view.destination)
    maker.catch_up()
    maker.pause(1500)


def keep_panes(maker, name):
    keep(picture_of(maker.sketch.editor.parentWidget()), name)


def doodle(window):
    maker = FilmedMaker(window.workspace)
    maker.key("B")
    front, back, *rails = QuickHand(1).doodle(STEP, 1.05)
    for path in front, *rails, back:
        maker.on_page.trace(path + np.array([20, 130]))
        maker.catch_up()
    settle(maker)
    maker.camera.shoot(1500)
    maker.key("K")
    maker.click_line((83, 550), (356, 550))
    maker.enter("60")
    maker.camera.shoot(900)
    points = maker.part.finished.mesh.vertices
    _, tread, top = np.unique(points[:, 2].round(3))
    maker.key("O")
    maker.click_part(points[np.isclose(points[:, 2], tread, atol=1e-2)].mean(axis=0))
    maker.enter("10\t\t\t\t15")
    maker.camera.shoot(900)
    maker.key("Shift+F")
    maker.click_part(points[np.isclose(points[:, 2], top, atol=1e-2)].mean(axis=0))
    maker.enter("4")
    maker.camera.shoot(900)
    maker.key("Esc")
    maker.on_solid.trace(np.linspace((300, 110), (400, 125), 10))
    maker.camera.shoot(2500)
    maker.camera.save("doodle")


def tutorial(window):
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
    maker.camera.save("bracket")
    maker.key("Ctrl+E")
    dialog = sketch.findChild(ExportDialog)
    maker.until(dialog.extent.text)
    keep(picture_of(dialog), "tutorial-export")
    keep(page_picture(sheet_of(Part.of(maker.solid), "bracket"), (1400, 1000)), "sheet")
    dialog.reject()


def flange(window):
    maker = Maker(window.workspace)
    for keys, start, end in (
        ("Shift+C", (270, 430), (440, 430)),
        ("Q", (270, 430), (271, 480)),
        ("Shift+G", (270, 430), (350, 430)),
        ("Q", (270, 430), (271, 300)),
        ("Shift+G", (270, 300), (315, 300)),
        ("Q", (270, 300), (271, 560)),
    ):
        maker.key(keys)
        maker.on_page.drag(start, end)
        maker.until(lambda: maker.sketch.session.current_model)
    maker.key("K")
    for pixel, size in (((355, 578), "60"), ((270, 271), "16")):
        maker.on_page.click(pixel)
        maker.catch_up()
        maker.enter(size)
    maker.key("V")
    maker.on_solid.move((5, 700))
    maker.pause(1500)
    keep_panes(maker, "tutorial-round")


def part(window):
    maker = Maker(window.workspace)
    parts.a_case(maker)
    for keys in ("V", "Shift+S"):
        maker.key(keys)
    maker.sketch.part.section.slider.setValue(143)
    maker.catch_up()
    maker.on_solid.move((5, 700))
    maker.pause(500)
    keep(picture_of(window), "part")


def climb(window):
    maker, camera = show(window, EXAMPLES["House"]), Camera(window.workspace)
    window.shell.actions[Command.CLIMB].trigger()
    mode = maker.sketch.mode
    maker.until(lambda: mode.runs and not mode.player.more_to_come)
    mode.player.seek(0)
    maker.pause(1000)
    for step in np.unique(np.geomspace(1, mode.player.last + 1, 30).round().astype(int) - 1):
        mode.player.seek(int(step))
        camera.shoot(220 if step else 800)
    camera.shoot(2000)
    camera.save("climb", 1100)


def solver(window):
    drawing = EXAMPLES["Plinth"].drawing()
    shaky = drawing.vertices + np.random.default_rng(0).normal(0, 3, drawing.vertices.shape)
    keep_panes(show(window, Document.from_drawing(replace(drawing, vertices=shaky))), "solver")


def in_sight(window):
    whole = extruded([[0, 0], [3, 0], [3, 1], [2, 1], [2, 2], [1, 2], [1, 3], [0, 3]], 2.5)
    dashed = project(solid_of(whole.vertices, whole.faces), from_above(50, 25), jitter=0.003, dashes=True)
    drawing = edits.erase(dashed, lines=[k for k, line in dashed.lines.items() if line.hidden]).drawing()
    keep_panes(show(window, Document.from_drawing(drawing)), "lines-in-sight")


def hints(window):
    maker = show(window, EXAMPLES["House"])
    maker.sketch.side.tabs.setCurrentIndex(1)
    maker.pause(300)
    keep(picture_of(window), "window")


def curves(window):
    show(window, EXAMPLES["Bearing Bracket"])
    keep(picture_of(window), "drawing")


def tools(window):
    maker = Maker(window.workspace)
    maker.key("L")
    for start, end in ((110, 330), (320, 420)), ((320, 420), (460, 330)), ((110, 330), (110, 500)):
        maker.on_page.drag(start, end)
        maker.catch_up()
    maker.on_page.press((110, 330))
    maker.on_page.move((200, 270))
    maker.on_page.move((252, 243))
    maker.pause(500)
    keep(picture_of(maker.sketch.canvas).crop((0, 0, 554, 560)), "tools")
    maker.key("Esc")


def importing(window):
    """The photograph is simulated."""
    style = Style(size=800, pen=3.5, ink=(30, 40, 110), wobble=0.006, labels=True, medium="photograph")
    photograph, _ = render(EXAMPLES["Channel"].drawing(), style, np.random.default_rng(1))
    with tempfile.TemporaryDirectory() as folder:
        photograph.save(path := Path(folder) / "photograph.jpg")
        keep_panes(show(window, sketchapp.load(path)), "importing")


def inspector(window):
    maker, roofs = Maker(window.workspace), window.show_workspace(INSPECTOR)
    state = roofs.state
    maker.until(lambda: state.scene and state.is_settled and not (state.opening.busy or state.scoring.busy))
    roofs.overview.table.choose("t-plan")
    roofs.tabs.setCurrentIndex(1)
    maker.until(lambda: state.is_settled and state.scene and state.scene.id == "t-plan")
    maker.pause(10_000)
    keep(picture_of(window), "inspector")


def predict(window):
    maker, roofs = Maker(window.workspace), window.show_workspace(INSPECTOR)
    state, panel = roofs.state, roofs.predicting
    with tempfile.TemporaryDirectory() as folder:
        state.open(Request(truth=(Simulation(seed=3).write(folder, 6, workers=1),)))
        maker.until(lambda: state.scene and state.is_settled and state.scene.id.startswith("simulated"))
        roofs.tabs.setCurrentWidget(panel)
        panel.run_all.click()
        maker.until(lambda: state.submission == "fused (new)" and state.is_settled and not state.scoring.busy)
        roofs.overview.table.choose("simulated-3-00002")
        maker.pause(1000)
        panel.run_one.click()
        maker.until(lambda: panel.trial)
        maker.pause(3000)
        keep(picture_of(window), "predict")


def lab(window):
    maker, workspace = Maker(window.workspace), window.show_workspace(LAB)
    workspace.tabs.setCurrentIndex(1)
    workspace.learner.run(Plan().quick())
    maker.until(lambda: workspace.learner.results.comparison)
    maker.pause(1000)
    keep(picture_of(window), "lab")


def limits(window):
    known = skyline(320, np.random.default_rng(0))
    keep_panes(show(window, Document.from_drawing(dashed(known, known.seen(27, 21)))), "limits")


def written(window):
    """These are what Python and the command line write, with no need of the window."""
    roofs = files("sketchapp.resources") / "roofs"
    figure = sketchapp.inspect(roofs / "second-try.json", roofs / "scenes.parquet", window=False).png
    keep(Image.open(io.BytesIO(figure)), "roof-costs", WIDTH)
    tetrahedron = (IMAGES.parent / "file-format.md").read_text("utf-8").split("```")[1].removeprefix("json")
    base = np.array([[0, 0], [80, -25], [130, 15], [50, 40]])
    documents = {
        "python": Document.from_drawing(Drawing.checked(np.vstack([base, base + np.array([0, 70])]), box().edges)),
        "command-line": EXAMPLES["House"],
        "file-format": decode(tetrahedron.encode()),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, document in documents.items():
            pair = Image.new("RGB", (WIDTH, 300), "white")
            for place, result in enumerate((document, document.solve())):
                sketchapp.save(result, path := Path(folder) / "result.png")
                (half := Image.open(path).convert("RGBA")).thumbnail((WIDTH // 2, 300), Image.LANCZOS)
                pair.paste(half, ((2 * place + 1) * WIDTH // 4 - half.width // 2, 150 - half.height // 2), half)
            keep(pair, name)


RECORDERS = (
    doodle,
    tutorial,
    flange,
    part,
    climb,
    solver,
    in_sight,
    hints,
    curves,
    tools,
    importing,
    inspector,
    predict,
    lab,
    limits,
    written,
)


def main(*names):
    application = make_application()
    for record in (each for each in RECORDERS if each.__name__ in names or not names):
        with tempfile.TemporaryDirectory() as folder:
            window = MainWindow(Profile(Path(folder)))
            window.show()
            window.activateWindow()
            QTest.qWaitForWindowActive(window)
            record(window)
            window.workspace.shut()
            window.hide()
    shared_worker().stop()
    application.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
