import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from reportlab.pdfgen.canvas import Canvas

from sketchapp.gui.commands import Command
from tests.formats.test_pdf import box
from tests.formats.test_svg import BOX, svg
from tests.gui.conftest import PATIENCE
from tests.vectorise.figures import CABINET, Style, render, same_graph


@pytest.fixture
def picture(tmp_path):
    image, truth = render(CABINET, Style(size=300), np.random.default_rng(0))
    image.paste("red", (0, 0, 25, 25))
    image.save(tmp_path / "box.png")
    return tmp_path / "box.png", truth


def test_a_dropped_picture_is_traced_and_shown_underneath(qtbot, window, sketch, user, picture):
    path, truth = picture
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    with qtbot.waitSignal(sketch.session.replaced, timeout=PATIENCE):
        none = Qt.KeyboardModifier.NoModifier
        window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, none))
    assert same_graph(sketch.session.document.drawing(), truth)
    assert sketch.session.path is None  # so Save cannot write over the picture
    top = sketch.session.document.underlay.box[3]

    def shows_red():
        colour = sketch.canvas.grab().toImage().pixelColor(*sketch.canvas.page.pixel_of((20, top - 20)).astype(int))
        return colour.red() > colour.blue() + 50

    qtbot.waitUntil(shows_red)
    user.type("U")
    assert not shows_red()
    user.type("U")
    window.shell.actions[Command.REMOVE_PICTURE].trigger()
    assert not shows_red()
    user.type("Ctrl+Z")
    qtbot.waitUntil(shows_red)


def test_pasting_pictures_and_svg(qtbot, window, sketch, user, picture):
    clipboard = QGuiApplication.clipboard()
    clipboard.setImage(QImage(picture[0]))
    with qtbot.waitSignal(sketch.session.replaced, timeout=PATIENCE):
        user.type("Ctrl+V")
    assert same_graph(sketch.session.document.drawing(), picture[1])
    assert sketch.session.modified

    clipboard.setText(svg(BOX + '<circle cx="99" cy="-80" r="20" stroke="red"/>'))
    with qtbot.waitSignal(sketch.session.replaced, timeout=PATIENCE):
        user.type("Ctrl+V")
    assert [arc.centre for arc in sketch.session.document.arcs.values()] == [pytest.approx((99, 80))]

    box(canvas := Canvas(None))
    (data := QMimeData()).setData("application/pdf", canvas.getpdfdata())
    clipboard.setMimeData(data)
    with qtbot.waitSignal(sketch.session.replaced, timeout=PATIENCE):
        user.type("Ctrl+V")
    assert same_graph(sketch.session.document.drawing(), CABINET, within=1e-6)

    clipboard.setText("a box")
    user.type("Ctrl+V")
    assert "nothing to paste" in window.shell.banner.message.text()
    assert same_graph(sketch.session.document.drawing(), CABINET)
