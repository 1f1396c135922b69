"""Questions and answers on screen. Text is inserted as text, and only a citation is a link."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser

from wakeline.core.patterns import lazy_regex
from wakeline.core.text import Line, Span
from wakeline.interfaces.answer_layout import numbered, shown
from wakeline.interfaces.desktop import theme
from wakeline.interfaces.desktop.conversation import Turn
from wakeline.interfaces.messages import plainly
from wakeline.language.phrasing import Voice
from wakeline.language.prose import blocks_of

_ITEM_ID = lazy_regex(r" ?\[[a-z2-7]{12}\]")  # left out until the receipt gives it a number
_DEPTHS = {"point": 1, "subpoint": 2, "detail": 1}
LINE_PERCENT, INDENT = 122, 16


class Transcript(QTextBrowser):
    cited = Signal(str)

    def __init__(self, say: Voice) -> None:
        super().__init__(openLinks=False)
        self._say = say
        self._starts: list[int] = []  # the number of each turn's first block
        self._is_following = True
        self.setAccessibleName(say("answer"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # The keyboard reaches citations in the list of evidence, so Tab passes them by.
        by_keyboard = Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        self.setTextInteractionFlags(self.textInteractionFlags() & ~by_keyboard)
        self.setViewportMargins(4, 0, 4, 0)
        self.document().setDocumentMargin(14)
        self.setTabStopDistance(INDENT)
        self.anchorClicked.connect(lambda link: self.cited.emit(link.fragment()))
        self.verticalScrollBar().rangeChanged.connect(
            self._follow, Qt.ConnectionType.QueuedConnection
        )
        self.verticalScrollBar().actionTriggered.connect(self._let_go)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        """The view follows each new question, until the reader scrolls."""
        self._is_following |= len(turns) != len(self._starts)
        scrolled = self.verticalScrollBar().value()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._starts = [self._write_turn(cursor, turn) for turn in turns]
        cursor.endEditBlock()
        self.setTextCursor(QTextCursor(self._latest()))  # taking the focus scrolls to it
        self.document().size()  # finishes the layout, which gives the bar its range
        self.verticalScrollBar().setValue(scrolled)
        self._follow()

    def _latest(self) -> QTextBlock:
        return self.document().findBlockByNumber(max(self._starts, default=0))

    def _follow(self) -> None:
        if self._is_following:
            top = self.document().documentLayout().blockBoundingRect(self._latest()).top()
            self.verticalScrollBar().setValue(int(top - self.document().documentMargin()))

    def _let_go(self) -> None:
        self._is_following = False

    def _write_turn(self, cursor: QTextCursor, turn: Turn) -> int:
        """Returns the number of its first block."""
        _begin(cursor, above=22)
        first = cursor.blockNumber()
        cursor.insertText(turn.question, _style("muted", QFont.Weight.Medium))
        numbers = {id: number for id, (number, _) in numbered(turn.evidence).items()}
        for line in shown(turn.blocks or blocks_of(_ITEM_ID.sub("", turn.answer), ())):
            _write_line(cursor, line, numbers)
        if not (turn.answer or turn.notices):
            _begin(cursor, above=8)
            cursor.insertText(
                self._say("looking" if turn.is_streaming else "no_answer"), _style("muted")
            )
        for passage in turn.nearest if turn.is_streaming else ():
            _begin(cursor, above=8)
            cursor.insertText(f"… {passage}", _style("muted"))
        for notice in turn.notices:
            _begin(cursor, above=8)
            cursor.insertText(plainly(notice, self._say.language), _style("warn"))
        return first


def _write_line(cursor: QTextCursor, line: Line, numbers: dict[str, int]) -> None:
    is_heading = line.kind in ("heading", "lead")
    _begin(cursor, above=3 if line.kind in _DEPTHS else 12 if is_heading else 8)
    if depth := _DEPTHS.get(line.kind):
        hanging = QTextBlockFormat()
        hanging.setLeftMargin(depth * INDENT)
        hanging.setTextIndent(-INDENT)
        cursor.mergeBlockFormat(hanging)
        cursor.insertText("\t" if line.kind == "detail" else "•\t", _style("muted"))
    for span in line.spans:
        if span.kind != "citation":
            _write_span(cursor, span, QFont.Weight.DemiBold if is_heading else QFont.Weight.Normal)
        elif span.text in numbers:
            _write_citation(cursor, span.text, numbers[span.text])


def _write_span(cursor: QTextCursor, span: Span, weight: QFont.Weight) -> None:
    style = _style("warn" if span.kind == "doubt" else "text", weight)
    if span.kind == "code":
        style.setFontFamilies(
            [QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()]
        )
    cursor.insertText(span.text if span.kind == "code" else str(span), style)


def _write_citation(cursor: QTextCursor, id: str, number: int) -> None:
    style = _style("accent")
    style.setAnchor(True)
    style.setAnchorHref(f"#{id}")
    cursor.insertText(f"\N{NO-BREAK SPACE}[{number}]", style)


def _begin(cursor: QTextCursor, above: int) -> None:
    block = QTextBlockFormat()
    block.setLineHeight(LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.atStart():
        cursor.setBlockFormat(block)
    else:
        block.setTopMargin(above)
        cursor.insertBlock(block, _style("muted"))


def _style(colour: str, weight: QFont.Weight = QFont.Weight.Normal) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(theme.current().colour(colour))
    style.setFontWeight(weight)
    return style
