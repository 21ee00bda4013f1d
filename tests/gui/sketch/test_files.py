import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

from sketchapp.formats.drawing_json import read_drawing, write_drawing
from sketchapp.gui.sketch import files

Button = QMessageBox.StandardButton

CRASH = """
import os, sys
from pathlib import Path
from sketchapp.gui.sketch.examples import examples
from sketchapp.gui.sketch.recovery import RecoveryFiles
slot = RecoveryFiles(Path(sys.argv[1]) / "left.json")
slot.write(examples()[0].document, Path("/drawings/café.json"))
os._exit(9)
"""


@pytest.fixture
def edited(sketch, user):
    user.drag((100, 200), (300, 200))
    return sketch.session.document


def test_save_asks_where_once_and_adds_the_extension(monkeypatch, qtbot, tmp_path, window, user, edited):
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: dialog.selectFile(str(tmp_path / "a & b")) or 1)
    assert window.isWindowModified()
    user.type("Ctrl+S")
    path = tmp_path / "a & b.json"
    qtbot.waitUntil(lambda: not window.isWindowModified())
    assert window.shell.profile.recent == [path]
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: pytest.fail("asked again"))
    user.drag((100, 200), (300, 400))
    user.type("Ctrl+S")
    qtbot.waitUntil(lambda: len(read_drawing(path).lines) == 2)


def test_drawing_goes_on_while_a_slow_disk_saves_and_stays_unsaved(monkeypatch, qtbot, tmp_path, sketch, user, edited):
    ready = threading.Event()
    monkeypatch.setattr(files, "write_drawing", lambda *arguments: ready.wait(20) and write_drawing(*arguments))
    with qtbot.waitSignal(sketch.session.saved):
        sketch.files.save_to(tmp_path / "slow.json")
        user.drag((100, 200), (300, 400))
        ready.set()
    assert len(read_drawing(tmp_path / "slow.json").lines) == 1
    assert sketch.session.modified


def test_a_name_with_a_dot_gets_the_extension_and_replaces_nothing_unasked(monkeypatch, qtbot, tmp_path, user, edited):
    (tmp_path / "box v1.1.json").write_text("earlier work")
    typed, offered = ["box v1.1", "box v1.2"], []

    def choose(dialog):
        offered.extend(dialog.selectedFiles())
        dialog.selectFile(str(tmp_path / typed.pop(0)))
        return 1

    monkeypatch.setattr(QFileDialog, "exec", choose)
    user.type("Ctrl+S")
    qtbot.waitUntil((tmp_path / "box v1.2.json").exists)
    assert offered[1].endswith("box v1.1.json")
    assert (tmp_path / "box v1.1.json").read_text() == "earlier work"
    assert len(read_drawing(tmp_path / "box v1.2.json").lines) == 1


def test_closing_asks_first_and_a_failed_save_keeps_the_window(tmp_path, window, sketch, answer, edited):
    answer(Button.Cancel)
    assert not window.close()
    sketch.session.path = tmp_path / "absent" / "box.json"
    answer(Button.Save)
    assert not window.close()
    assert "box.json" in window.shell.banner.message.text()
    assert sketch.session.document is edited
    sketch.files.save_to(tmp_path / "box.json")
    assert sketch.files.may_discard()
    assert window.shell.banner.isHidden()


def test_a_dropped_file_opens(qtbot, tmp_path, window, sketch, example):
    write_drawing(example["Wedge"], tmp_path / "wedge.json")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "wedge.json")])
    with qtbot.waitSignal(sketch.session.replaced, timeout=20_000):
        window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.NoButton, Qt.NoModifier))
    assert sketch.session.document == example["Wedge"]
    assert window.windowTitle().startswith("wedge.json")


def test_a_bad_file_gets_a_message_and_leaves_the_drawing(qtbot, tmp_path, window, sketch, edited):
    (tmp_path / "bad.json").write_text('{"vertices": [[0, 0]], "edges": [[0, 7]]}')
    window.open_files([tmp_path / "bad.json"])
    qtbot.waitUntil(window.shell.banner.isVisible, timeout=20_000)
    assert "bad.json: edge 0 refers to vertex 7" in window.shell.banner.message.text()
    assert sketch.session.document is edited


@pytest.fixture
def box(sketch, example, solved):
    sketch.session.open(example["Box"])
    solved()


def test_every_export_is_written_and_none_over_the_drawing(qtbot, tmp_path, sketch, example, box):
    sketch.files.save_to(tmp_path / "box.json")
    for name in ("box.json", "box.obj", "absent/box.obj", "box.stl", "box.ply"):
        sketch.files.export_to(tmp_path / name)
    qtbot.waitUntil(lambda: not sketch.files.exporter.busy, timeout=60_000)
    assert {path.suffix for path in tmp_path.glob("box.*")} == {".json", ".obj", ".stl", ".ply"}
    assert sum(line.startswith("v ") for line in (tmp_path / "box.obj").read_text().splitlines()) == 8
    assert read_drawing(tmp_path / "box.json") == example["Box"]
    assert "no file was written" in sketch.shell.banner.message.text()


def test_a_long_export_shows_progress_and_can_be_cancelled(qtbot, tmp_path, sketch, box):
    (path := tmp_path / "box.gif").write_text("old")
    sketch.files.export_to(path)
    banner = sketch.shell.banner
    qtbot.waitUntil(banner.progress.isVisible)
    banner.buttons[0].click()
    assert "no file was written" in banner.message.text()
    assert path.read_text() == "old"
    assert {each.name for each in tmp_path.iterdir()} <= {"box.gif", "profile"}


def test_quitting_during_an_export_asks_and_does_not_wait(tmp_path, window, sketch, box, answer):
    sketch.files.export_to(tmp_path / "box.gif")
    answer(Button.Cancel)
    assert not window.close()
    answer(Button.Discard)
    assert window.close()
    assert not (tmp_path / "box.gif").exists()


def test_a_file_that_another_program_changed_is_replaced_only_on_request(
    qtbot, tmp_path, sketch, user, example, answer
):
    def save(reply):
        answer(reply)
        sketch.files.save()
        sketch.files._writing.wait()
        return read_drawing(path)

    write_drawing(example["Box"], path := tmp_path / "shared.json")
    with qtbot.waitSignal(sketch.session.replaced, timeout=60_000):
        sketch.open_files([path])
    for start in ((20, 100), (20, 140)):  # its own saves are no conflict
        user.drag(start, (90, start[1]))
        assert len(save(Button.Cancel).lines) == len(sketch.session.document.lines) > 12
    write_drawing(example["House"], path)
    user.drag((20, 180), (90, 180))
    assert save(Button.Cancel) == example["House"]
    assert sketch.session.modified
    assert len(save(Button.Discard).lines) == len(sketch.session.document.lines)
    assert not sketch.session.modified


def test_unsaved_work_comes_back_after_a_crash_in_one_window_only(open_window, example):
    first, second = open_window(), open_window()
    folder = first.shell.profile.recovery_folder
    assert subprocess.run([sys.executable, "-c", CRASH, folder], check=False).returncode == 9
    for window in (first, second):
        window.workspace.files.recover()
    session = first.workspace.session
    assert (session.document, session.name, session.modified) == (example["House"], "café.json", True)
    assert not second.workspace.session.document.lines
    first.close()
    assert not list(folder.iterdir())


def test_two_windows_keep_recovery_files_of_their_own(qtbot, open_window, example):
    first, second = open_window(), open_window()
    folder = first.shell.profile.recovery_folder
    first.workspace.session.commit(example["Box"], "Draw")
    second.workspace.session.commit(example["Wedge"], "Draw")
    qtbot.waitUntil(lambda: len(list(folder.glob("*.origin"))) == 2)
    assert second.workspace.files.recovery.find_orphan() is None
    first.close()
    assert [read_drawing(file) for file in folder.glob("*.json")] == [example["Wedge"]]
