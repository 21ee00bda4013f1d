"""Hints as the items of a menu."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from sketchapp.gui.hints.offers import offers
from sketchapp.gui.session import HOVER, Session


def add_hints(menu: QMenu, session: Session) -> None:
    """Adds hints about the selection, and the face under the pointer. The hill climb takes none."""
    model, lit = session.current_model, session.lights.get(HOVER)
    if model and model.assumed:
        face = lit.faces[0] if lit and len(lit.faces) == 1 else None
        for offer in offers(session.document, model, session.selection.highlight(session.document), face):
            menu.addAction(offer.label, partial(session.commit, offer.document, offer.label))


def pop_up_hints(parent: QWidget, session: Session, place: QPoint, rest: QMenu | None = None) -> None:
    """A context menu at a place on the screen: the hints, and then the items of `rest`."""
    menu = QMenu(parent.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    add_hints(menu, session)
    if rest:
        menu.addSeparator()
        menu.addActions(rest.actions())
    if menu.isEmpty():
        menu.deleteLater()
    else:
        menu.popup(place)
