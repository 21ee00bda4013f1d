"""New, open, save, export and recovery. Nothing here lets unsaved work go without asking."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from sketchapp.cad.part import lid_suffix
from sketchapp.document.document import Document
from sketchapp.formats.drawing_json import write_drawing
from sketchapp.formats.registry import DRAWING_READERS, DRAWING_WRITERS, SOLID_WRITERS, Format
from sketchapp.gui.commands import Command, Handlers
from sketchapp.gui.features.export_dialog import TIDIED, Choice, ExportDialog
from sketchapp.gui.io_thread import IoThread
from sketchapp.gui.jobs import Job
from sketchapp.gui.pixels import png_of
from sketchapp.gui.session import UNTITLED, Session
from sketchapp.gui.shell.saving import Button, ask_about_conflict, ask_where, may_lose, revision_of
from sketchapp.gui.shell.workspace import WorkspaceHost
from sketchapp.gui.sketch import pasting
from sketchapp.gui.sketch.exporter import Export, Exporter
from sketchapp.gui.sketch.recovery import Recovery, RecoveryFiles

LAST_EXPORT = "sketch/export"
NOT_SAVED = "Could not save"
READING = "Reading the drawing…"


class Files(QObject):
    def __init__(self, parent: QWidget, session: Session, shell: WorkspaceHost) -> None:
        super().__init__(parent)
        self._parent, self._session, self._shell = parent, session, shell
        self.recovery = Recovery(session, shell.profile.recovery_folder)
        self.recovery.failed.connect(self._warn_of_recovery)
        self._loading = Job(self, refused=partial(shell.banner.refuse, "Could not open the file"))
        self._loading.finished.connect(self._opened)
        self._pasting = Job(self, refused=partial(shell.banner.refuse, "Could not paste"))
        self._pasting.finished.connect(self._pasted)
        for job in (self._loading, self._pasting):
            job.busy_changed.connect(self._show_busy)
        self.exporter = Exporter(parent, shell.banner)
        self._writing = IoThread(self)
        self._opening: list[Path] = []
        self._revision = ""

    def handlers(self) -> Handlers:
        return {
            Command.NEW: partial(self.replace, Document()),
            Command.OPEN: self._ask_to_open,
            Command.PASTE: self.paste,
            Command.SAVE: self.save,
            Command.SAVE_AS: self._save_as,
            Command.EXPORT: self._ask_to_export,
        }

    def replace(
        self,
        document: Document,
        name: str = UNTITLED,
        path: Path | None = None,
        *,
        saved: bool = True,
        revision: str = "",
    ) -> bool:
        if not self.may_discard():
            return False
        self._loading.cancel()
        self._pasting.cancel()
        self._shell.banner.hide()
        self._session.open(document, name, path, saved=saved, revision=revision)
        if document.notes:
            self._shell.banner.tell(" ".join(document.notes))
        return True

    def may_discard(self) -> bool:
        self._writing.wait()
        question = f"Save the changes to “{self._session.name}”?"
        return not self._session.modified or may_lose(self._parent, question, self._save_and_wait)

    def shut(self) -> None:
        self._writing.wait()
        self._loading.cancel()
        self._pasting.cancel()
        self.exporter.shut()
        self.recovery.close()

    # Opening

    def open(self, paths: list[Path]) -> None:
        self._opening = [path.absolute() for path in paths]
        self._revision = revision_of(paths[0])  # before it is read, so that no change can be missed
        self._loading.start("sketchapp.formats.registry:load", self._opening[0])

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData() or QMimeData()
        if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self.open(paths)
        elif file := pasting.file_in(data):
            self._pasting.start(*file)
        elif data.hasImage():
            encode = partial(png_of, QImage(data.imageData()), quickly=True)
            self._writing.run(encode, partial(self._pasting.start, pasting.DECODE_PICTURE))
        else:
            self._shell.banner.tell(
                "There is nothing to paste: copy a picture, an SVG or PDF drawing, or a file first."
            )

    def _pasted(self, document: Document) -> None:
        self.replace(document, saved=False)

    def _show_busy(self, busy: bool) -> None:
        """Tracing a photograph takes a second or two."""
        if busy:
            QTimer.singleShot(300, self, self._tell_if_reading)
        else:
            self._shell.banner.withdraw(READING)

    def _tell_if_reading(self) -> None:
        if self._loading.busy or self._pasting.busy:
            self._shell.banner.tell(READING)

    def _ask_to_open(self) -> None:
        types = f"Drawings ({' '.join(f'*{suffix}' for suffix in DRAWING_READERS)} *.dwg);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._parent, "Open", str(self._shell.profile.last_folder), types)
        if name:
            self.open([Path(name)])

    def _opened(self, document: Document) -> None:
        path = self._opening[0]
        # Save writes our own format, so it must not go back over a file that was imported from another.
        if self.replace(document, path.name, path if path.suffix.lower() == ".json" else None, revision=self._revision):
            self._shell.profile.remember(path)
            if len(self._opening) > 1:
                only = f"A window holds one drawing, so only {path.name} was opened."
                self._shell.banner.tell(" ".join([only, *document.notes]))
            elif not document.notes:
                self.offer_recovery()

    # Saving

    def save(self) -> None:
        self._writing.wait()
        path = self._session.path
        changed = path and revision_of(path) not in ("", self._session.revision)
        answer = ask_about_conflict(self._parent, self._session.name) if changed else Button.Discard
        if path is None or answer == Button.Save:
            self._save_as()
        elif answer == Button.Discard:
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        document, banner = self._session.document_to_keep, self._shell.banner

        def write() -> str:
            write_drawing(document, path)
            return revision_of(path)

        def saved(revision: str) -> None:
            banner.withdraw(f"{NOT_SAVED}.")
            self._session.mark_saved(document, path, revision)
            self._shell.profile.remember(path)

        self._writing.run(write, saved, partial(banner.refuse, NOT_SAVED))

    def _save_and_wait(self) -> bool:
        self.save()
        self._writing.wait()
        return not self._session.modified

    def export_to(self, path: Path, *, mirror: bool = False, tidy: bool = False, body: int | None = None) -> None:
        self._writing.wait()
        if self._session.path and path.resolve() == self._session.path.resolve():
            self._shell.banner.refuse("No file was written", ValueError(f"{path.name} is the drawing itself."))
        elif self._session.model:
            self.exporter.export(Export(self._session.document, self._session.model.solid, path, mirror, tidy, body))

    def _save_as(self) -> None:
        if path := self._ask_where("Save As", "", ".json", {".json": DRAWING_WRITERS[".json"]}):
            self.save_to(path)

    def _ask_to_export(self) -> None:
        session, last = self._session, str(self._shell.profile.settings.value(LAST_EXPORT, ""))
        if session.model:
            subject, title = (session.document, session.model.solid), Path(session.name).stem
            dialog = ExportDialog(self._parent, self.exporter.worker, *subject, title, last)
            dialog.chosen.connect(self._ask_where_to_export)
            dialog.open()

    def _ask_where_to_export(self, choice: Choice, mirror: bool, files: int) -> None:
        """With more than one of `files`, each body goes into its own."""
        self._shell.profile.settings.setValue(LAST_EXPORT, choice.key)
        tidy = choice.group == TIDIED
        writers = DRAWING_WRITERS if tidy else SOLID_WRITERS
        for body in range(files):
            if not (
                path := self._ask_where(
                    "Export the Lid" if body else "Export", lid_suffix(body), choice.suffix, writers
                )
            ):
                return
            self.export_to(path, mirror=mirror, tidy=tidy, body=body if files > 1 else None)

    def _ask_where(self, title: str, ending: str, suffix: str, formats: dict[str, Format]) -> Path | None:
        folder = self._session.path.parent if self._session.path else self._shell.profile.last_folder
        suggestion = folder / f"{Path(self._session.name).stem}{ending}{suffix}"
        return ask_where(self._parent, title, formats[suffix].name, suggestion, formats)

    # Recovering

    def recover(self) -> None:
        """Bring back the latest work that a crash left behind."""
        if orphan := self.recovery.find_orphan():
            self._restore(orphan)

    def offer_recovery(self) -> None:
        if orphan := self.recovery.find_orphan():
            orphan.release()
            self._shell.banner.tell("There is unsaved work from an earlier run.", {"Restore": self.recover})

    def _restore(self, orphan: RecoveryFiles) -> None:
        try:
            document, path = orphan.read()
        except (OSError, ValueError) as error:
            choices = {"Delete It": orphan.clear}
            self._shell.banner.tell(f"Unsaved work from an earlier run could not be read. {error}", choices)
            orphan.release()
            return
        if not self.may_discard():
            orphan.release()
            return
        self.recovery.adopt(orphan)
        self._session.open(document, path.name if path else UNTITLED, path, saved=False, revision=orphan.revision)
        self._shell.banner.tell("Sketchapp did not close properly last time. Your unsaved drawing is back.")

    def _warn_of_recovery(self, error: Exception) -> None:
        self._shell.banner.refuse("Could not keep a recovery copy, so save your work soon", error)
