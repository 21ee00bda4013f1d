import re
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QAction, QColor, QGuiApplication
from PySide6.QtWidgets import QLabel, QMenu

from sketchapp import gui
from sketchapp.gui.commands import Command
from sketchapp.gui.icons import icon
from sketchapp.gui.shell import window as window_module
from sketchapp.gui.shell.banner import Banner
from sketchapp.gui.shell.shortcuts import ShortcutSheet
from sketchapp.gui.shell.workspace import Workspace
from sketchapp.gui.shell.workspaces import INSPECTOR, LAB, SKETCH, WORKSPACES, WorkspaceEntry
from sketchapp.gui.theme import DARK


def test_no_key_does_two_things(window, sketch):
    sketch.set_mode(Command.CLIMB)
    actions = [*window.actions(), *sketch.findChildren(QAction)]
    keys = Counter(key.toString() for action in actions for key in action.shortcuts())
    assert [key for key, count in keys.items() if key and count > 1] == []


@pytest.mark.parametrize("entry", [SKETCH, INSPECTOR])
def test_no_menu_underlines_a_letter_twice(window, entry):
    window.show_workspace(entry)
    for menu in window.findChildren(QMenu):
        texts = [action.text().lower() for action in menu.actions() if action.isVisible() and "&" in action.text()]
        letters = [text.partition("&")[2][0] for text in texts]
        assert [text for text, letter in zip(texts, letters, strict=True) if letters.count(letter) > 1] == []


def test_the_shortcut_sheet_cuts_no_text_and_fits_a_small_screen(window, qtbot):
    window.shell.actions[Command.SHORTCUTS].trigger()
    sheet = window.findChild(ShortcutSheet)
    qtbot.wait(30)
    labels = sheet.findChildren(QLabel)
    assert {"Ctrl+2", "Play or pause"} < {label.text() for label in labels}
    assert all(label.width() >= label.sizeHint().width() for label in labels)
    assert QRect(0, 0, 1280, 690).contains(sheet.rect())


def test_starting_with_roofs_keeps_the_preferences_of_the_sketch(open_window):
    window = open_window()
    window.begin([])
    window.shell.actions[Command.PEN_TOOL].trigger()
    window.close()
    window = open_window()
    window.begin([], INSPECTOR)
    window.close()
    window = open_window()
    window.begin([], INSPECTOR)
    window.show_workspace(SKETCH)
    assert window.shell.actions[Command.PEN_TOOL].isChecked()


def test_every_glyph_that_the_code_names_exists(qapp):
    sources = "".join(path.read_text("utf-8") for path in Path(gui.__file__).parent.rglob("*.py"))
    for name in set(re.findall(r'"((?:ph|mdi6)\.[a-z0-9-]+)"', sources)):
        picture = icon(name).pixmap(20).toImage()
        assert any(picture.constBits()), name


def test_the_theme_reaches_the_canvas_and_is_remembered(window, sketch, open_window):
    window.shell.actions[Command.THEME_DARK].trigger()
    assert sketch.canvas.grab().toImage().pixelColor(1, 1).lightness() < QColor(DARK.faint).lightness()
    assert open_window().shell.actions[Command.THEME_DARK].isChecked()


def test_an_unexpected_error_keeps_the_drawing_and_offers_a_report(qtbot, window, sketch, user):
    user.drag((100, 200), (300, 200))
    window.report_error(KeyError, KeyError("no such corner"), None)
    qtbot.waitUntil(window.shell.banner.isVisible)
    window.shell.banner.buttons[0].click()
    assert "KeyError: 'no such corner'" in QGuiApplication.clipboard().text()
    assert len(sketch.session.document.lines) == 1


def test_each_workspace_offers_only_its_own_commands(monkeypatch, open_window):
    other = WorkspaceEntry("Other", "ph.house", f"{Workspace.__module__}:Workspace")
    monkeypatch.setattr(window_module, "WORKSPACES", [*WORKSPACES, other])
    window = open_window()
    window.show_workspace(other)
    assert not window.shell.actions[Command.LINE_TOOL].isEnabled()
    assert window.shell.actions[Command.QUIT].isEnabled()
    window.show_workspace(WORKSPACES[0])
    assert window.shell.actions[Command.LINE_TOOL].isEnabled()
    assert not window.shell.actions[Command.UNDO].isEnabled()


def test_a_message_stays_with_its_workspace(window, sketch, qtbot):
    sketch.shell.banner.refuse("Could not open the file", ValueError("It is empty"))
    window.show_workspace(LAB)
    assert not any(banner.isVisible() for banner in window.findChildren(Banner))
    window.show_workspace(SKETCH)
    assert sketch.shell.banner.isVisible()


def test_a_moved_divider_is_remembered(window, sketch, user, open_window):
    width, handle = sketch.editor.width(), sketch.editor.parentWidget().handle(1)
    start = handle.mapTo(window, handle.rect().center())
    user.on(window).drag(start.toTuple(), (start.x() - 80, start.y()))
    window.close()
    assert open_window().workspace.editor.width() == pytest.approx(width - 80, abs=3)
