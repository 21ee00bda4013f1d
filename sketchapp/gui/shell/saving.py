"""Asking where to save a file."""

import os
from collections.abc import Collection
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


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
