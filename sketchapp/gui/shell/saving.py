"""Asking before work is lost, and where to save it."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Button = QMessageBox.StandardButton


def revision_of(path: Path) -> str:
    """Text that changes whenever the file is written. It is empty if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


def ask_about_conflict(parent: QWidget, name: str) -> Button:
    """Save stands for Save As, and Discard for replacing what is on disk."""
    question = f"“{name}” has been changed by another window or program since you opened or saved it."
    choices = {Button.Save: "Save As…", Button.Discard: "Replace"}
    return _ask_which(parent, "File Changed", question, "If you replace it, those changes are lost.", choices)


def may_lose(parent: QWidget, question: str, save: Callable[[], bool]) -> bool:
    """Ask about unsaved work. False if the user cancels, or chooses to save it and `save` does not."""
    choices = {Button.Save: "", Button.Discard: ""}
    answer = _ask_which(parent, "Unsaved Work", question, "They will be lost if you do not.", choices)
    return save() if answer == Button.Save else answer == Button.Discard


def confirm(parent: QWidget, title: str, question: str, consequence: str, act: str) -> bool:
    """Whether the user goes ahead with something that loses work. `act` is the text of that button."""
    return _ask_which(parent, title, question, consequence, {Button.Discard: act}) == Button.Discard


def _ask_which(parent: QWidget, title: str, question: str, consequence: str, choices: Mapping[Button, str]) -> Button:
    """Cancel is offered too. A choice with no text keeps the system's own, and Enter never loses work."""
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setInformativeText(consequence)
    for choice, text in {**choices, Button.Cancel: ""}.items():
        button = box.addButton(choice)
        button.setText(text or button.text())
    box.setDefaultButton(Button.Save if Button.Save in choices else Button.Cancel)
    answer = box.exec()
    box.deleteLater()
    return Button(answer)


def ask_where(parent: QWidget, title: str, kind: str, suggestion: Path, others: Collection[str] = ()) -> Path | None:
    """A path with the suggestion's extension, unless one of the `others` is typed. None if the user cancels."""
    suffix = suggestion.suffix
    while path := _ask(parent, title, f"{kind} (*{suffix})", suggestion):
        if path.suffix.lower() in (suffix, *others):
            return path
        # Qt takes "bracket v1.2" to have an extension. If the full name is taken, the dialog must ask about replacing.
        suggestion = path.with_name(path.name + suffix)
        if not os.path.lexists(suggestion):  # unlike Path.exists, it copes with a name that is too long
            return suggestion
    return None


def _ask(parent: QWidget, title: str, types: str, suggestion: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(suggestion.parent), types)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(suggestion.name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
