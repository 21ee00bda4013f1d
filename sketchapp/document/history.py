"""Unlimited undo and redo, by keeping each document."""

from dataclasses import replace
from typing import NamedTuple

from sketchapp.document.document import Document


class Snapshot(NamedTuple):
    document: Document
    label: str  # of the edit that leads away from it or to it, such as "Draw Line"


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._past: list[Snapshot] = []
        self._future: list[Snapshot] = []

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def commit(self, document: Document, label: str) -> None:
        """Make `document` the present one. An edit that changes nothing is not a step."""
        if document != self.document:
            self._future.clear()
            self._leave_for(document, self._past, label)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, source: list[Snapshot], trail: list[Snapshot]) -> None:
        if source:
            document, label = source.pop()
            self._leave_for(document, trail, label)

    def _leave_for(self, document: Document, trail: list[Snapshot], label: str) -> None:
        trail.append(Snapshot(replace(self.document), label))  # the copy drops whatever was cached
        self.document = document
