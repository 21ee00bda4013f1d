"""One metric's score, over a stacked bar and a list of its terms. Clicking a term lights what causes it."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sketchapp.gui.theme import theme, translucent
from sketchapp.roofs.explanation import TERM_COLOURS
from sketchapp.roofs.metrics.costs import Term

Align = Qt.AlignmentFlag
PAD, BAR_TOP, BAR_HEIGHT, LIST_TOP, LINE_HEIGHT = 12, 58, 16, 80, 20
FOLDED_HEIGHT = 34


class CostCard(QWidget):
    chosen = Signal(object)  # a term's name, or None for the metric as a whole

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self.score, self.change, self.caption = title, 0.0, "", ""
        self.aside = ""  # shown where `change` would be
        self.terms: tuple[Term, ...] = ()
        self.whole = 1.0  # the value of the bar's full length
        self.active = False
        self.lit: str | None = None
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.fold(False)

    def fold(self, folded: bool) -> None:
        """A folded card shows only its score, until it is clicked."""
        self.folded = folded
        self.setFixedHeight(FOLDED_HEIGHT if folded else LIST_TOP + 5 * LINE_HEIGHT + 8)

    def segment(self, number: int) -> QRectF:
        scale = (self.width() - 2 * PAD) / (self.whole or 1)
        before = sum(term.total for term in self.terms[:number])
        return QRectF(PAD + before * scale, BAR_TOP, self.terms[number].total * scale, BAR_HEIGHT)

    def line(self, number: int) -> QRectF:
        return QRectF(PAD / 2, LIST_TOP + number * LINE_HEIGHT, self.width() - PAD, LINE_HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        hits = (
            term.name for n, term in enumerate(self.terms) if self.segment(n).contains(at) or self.line(n).contains(at)
        )
        name = next(hits, None)
        self.chosen.emit(None if name == self.lit else name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            names = [None, *(term.name for term in self.terms)]
            self.chosen.emit(None if self.folded else names[(names.index(self.lit) + 1) % len(names)])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.muted if self.active else colours.border), 2 if self.hasFocus() else 1))
            painter.setBrush(QColor(colours.raised))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)
            if self.folded:
                words = QRectF(self.rect()).adjusted(PAD, 0, -PAD, 0)
                painter.setPen(QColor(colours.text))
                painter.drawText(words, Align.AlignVCenter, f"{self.title} {self.score:.3f}  {self.change}")
                painter.setPen(QColor(colours.muted))
                painter.drawText(words, Align.AlignVCenter | Align.AlignRight, "Show its terms")
                return
            self._paint_heading(painter)
            self._paint_bar(painter)
            for number, term in enumerate(self.terms):
                line = self.line(number)
                painter.setPen(Qt.PenStyle.NoPen)
                if term.name == self.lit:
                    painter.setBrush(QColor(colours.accent_soft))
                    painter.drawRoundedRect(line, 5, 5)
                painter.setBrush(QColor(TERM_COLOURS[term.name]))
                painter.drawEllipse(QPointF(PAD + 5, line.center().y()), 5, 5)
                painter.setPen(QColor(colours.text if term.total >= 5e-4 else colours.muted))
                words = line.adjusted(PAD + 12, 0, -PAD / 2, 0)
                painter.drawText(words, Align.AlignVCenter, term.name.capitalize())
                painter.drawText(words, Align.AlignVCenter | Align.AlignRight, f"{term.total:.3f}")

    def _paint_heading(self, painter: QPainter) -> None:
        heading, large = QRectF(PAD, 8, self.width() - 2 * PAD, 28), self.font()
        large.setPixelSize(20)
        large.setWeight(QFont.Weight.DemiBold)
        painter.setFont(large)
        painter.setPen(QColor(theme().text))
        painter.drawText(heading, Align.AlignVCenter, f"{self.title} {self.score:.3f}")
        painter.setFont(self.font())
        painter.setPen(QColor(theme().text if self.change else theme().muted))
        painter.drawText(heading, Align.AlignVCenter | Align.AlignRight, self.change or self.aside)
        painter.setPen(QColor(theme().muted))
        painter.drawText(QRectF(PAD, 35, heading.width(), 18), Align.AlignVCenter, self.caption)

    def _paint_bar(self, painter: QPainter) -> None:
        track = QPainterPath()
        track.addRoundedRect(QRectF(PAD, BAR_TOP, self.width() - 2 * PAD, BAR_HEIGHT), 4, 4)
        painter.fillPath(track, QColor(theme().hover))
        painter.setClipPath(track)
        for number, term in enumerate(self.terms):
            if (segment := self.segment(number)).width() > 1:
                colour = translucent(TERM_COLOURS[term.name], 1 if self.lit in (None, term.name) else 0.3)
                painter.fillRect(segment.adjusted(0, 0, -1, 0), colour)
        painter.setClipping(False)
