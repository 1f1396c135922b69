"""Questions and answers on screen. Text is inserted as text, and only a citation is a link."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextBrowser

from wakeline.desktop import theme
from wakeline.desktop.conversation import Turn
from wakeline.text.phrasing import Voice
from wakeline.text.prose import Block, Span, blocks, spans

_ITEM_ID = re.compile(r" ?\[[a-z2-7]{12}\]")  # left out until the receipt gives it a number
_DEPTHS = {"point": 1, "subpoint": 2}
LINE_PERCENT, INDENT = 122, 16


class Transcript(QTextBrowser):
    cited = Signal(str)

    def __init__(self, say: Voice) -> None:
        super().__init__(openLinks=False)
        self._say = say
        self._shown_turns = 0
        self._following = 0  # where the view was last put, unless the reader has moved it
        self.setAccessibleName(say("answer"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setViewportMargins(4, 0, 4, 0)
        self.document().setDocumentMargin(14)
        self.setTabStopDistance(INDENT)
        self.anchorClicked.connect(lambda link: self.cited.emit(link.fragment()))

    def show_turns(self, turns: Sequence[Turn]) -> None:
        """A new question scrolls to the top; after that the view stays where the reader has it."""
        bar = self.verticalScrollBar()
        scrolled = bar.value()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        starts = [self._write_turn(cursor, turn) for turn in turns]
        cursor.endEditBlock()
        if len(turns) != self._shown_turns or scrolled == self._following:
            latest = self.document().findBlockByNumber(starts[-1] if starts else 0)
            top = self.document().documentLayout().blockBoundingRect(latest).top()
            self.document().size()  # lays the rest out, which gives the bar its range
            bar.setValue(int(top - self.document().documentMargin()))
            self._following = bar.value()
        else:
            bar.setValue(scrolled)
        self._shown_turns = len(turns)

    def _write_turn(self, cursor: QTextCursor, turn: Turn) -> int:
        """Returns the number of its first block."""
        _begin(cursor, above=22)
        first = cursor.blockNumber()
        cursor.insertText(turn.question, _style("muted", QFont.Weight.Medium))
        for block in blocks(_ITEM_ID.sub("", turn.answer) if turn.is_streaming else turn.answer):
            _write_block(cursor, block, turn)
        if not (turn.answer or turn.notices):
            _begin(cursor, above=8)
            cursor.insertText(
                self._say("looking" if turn.is_streaming else "no_answer"), _style("muted")
            )
        for notice in turn.notices:
            _begin(cursor, above=8)
            cursor.insertText(notice, _style("warn"))
        return first


def _write_block(cursor: QTextCursor, block: Block, turn: Turn) -> None:
    is_heading = block.kind == "heading"
    _begin(cursor, above=3 if block.kind in _DEPTHS else 12 if is_heading else 8)
    if depth := _DEPTHS.get(block.kind):
        hanging = QTextBlockFormat()
        hanging.setLeftMargin(depth * INDENT)
        hanging.setTextIndent(-INDENT)
        cursor.mergeBlockFormat(hanging)
        cursor.insertText("•\t", _style("muted"))
    for span in spans(block.text, turn.evidence):
        _write_span(cursor, span, QFont.Weight.DemiBold if is_heading else QFont.Weight.Normal)


def _write_span(cursor: QTextCursor, span: Span, weight: QFont.Weight) -> None:
    style = _style("accent" if span.cited else "text", weight)
    if span.cited:
        style.setAnchor(True)
        style.setAnchorHref(f"#{span.cited.id}")
    elif span.kind == "code":
        style.setFontFamilies(
            [QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()]
        )
    cursor.insertText(f"\N{NO-BREAK SPACE}[{span.text}]" if span.cited else span.text, style)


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
