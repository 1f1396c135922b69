"""`wakeline desktop`, which answers each line on stdin with what a screen reader would find."""

import json
import os
import sys
import threading

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QTextBrowser

from wakeline.cli import main


def in_view(widget):
    if not isinstance(widget, QTextBrowser):
        return ""
    frame = widget.viewport().rect()
    start, end = (
        widget.cursorForPosition(at).position() for at in (frame.topLeft(), frame.bottomRight())
    )
    return widget.toPlainText()[start:end]


def nodes(node):
    state, frame = node.state(), node.rect()
    is_item = node.role() is QAccessible.Role.ListItem  # which may be scrolled out of sight
    if state.invisible and not is_item:
        return
    text = node.textInterface()
    yield {
        "role": node.role().name,
        "name": node.text(QAccessible.Text.Name),
        "text": text.text(0, text.characterCount()) if text else "",
        "frame": frame.getRect(),
        "in_view": in_view(node.object()),
        **{
            flag: bool(getattr(state, flag))
            for flag in ("focused", "focusable", "disabled", "selected")
        },
    }
    for number in range(node.childCount()):
        yield from nodes(node.child(number))
    if node.role() is QAccessible.Role.List:  # Qt renews its cells only for a real screen reader
        QAccessible.deleteAccessibleInterface(QAccessible.uniqueId(node))


def answer(line):
    if line in ("Dark", "Light"):
        QApplication.styleHints().setColorScheme(Qt.ColorScheme[line])
    elif line.startswith("copy "):
        QApplication.clipboard().setText(line.removeprefix("copy "))
    windows = {
        window.metaObject().className(): window
        for window in QApplication.topLevelWidgets()
        if window.isVisible()
    }
    if line.endswith(".png"):
        QApplication.primaryScreen().grabWindow(0).save(line)
    described = {
        kind: {
            "title": window.windowTitle(),
            "tip": window.toolTip(),
            "frame": window.geometry().getRect(),
            "lightness": window.grab().toImage().pixelColor(20, 3).lightnessF(),
            "nodes": list(nodes(QAccessible.queryAccessibleInterface(window))),
        }
        for kind, window in windows.items()
    }
    print(json.dumps(described), flush=True)


def listen():
    for line in sys.stdin:
        QTimer.singleShot(0, QApplication.instance(), lambda line=line: answer(line.strip()))
    os._exit(0)


if __name__ == "__main__":
    loop = QApplication.exec
    QApplication.exec = lambda _: (threading.Thread(target=listen, daemon=True).start(), loop())
    main()
    os._exit(0)
