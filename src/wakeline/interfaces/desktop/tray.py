"""The tray or menu bar item. Its glyph never changes; its menu tells the state."""

import sys
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from wakeline.interfaces.desktop.autostart import Autostart
from wakeline.interfaces.desktop.link import Link
from wakeline.interfaces.desktop.monitor import Monitor
from wakeline.interfaces.desktop.states import Phase, State
from wakeline.interfaces.desktop.theme import glyph
from wakeline.language.phrasing import Voice, one_line

LONGEST_LINE = 64


class Tray(QSystemTrayIcon):
    island_wanted = Signal()
    page_wanted = Signal(str)
    leave_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, link: Link, monitor: Monitor, say: Voice) -> None:
        super().__init__(glyph(as_mask=sys.platform == "darwin"))
        self._link, self._monitor, self._say = link, monitor, say
        self._autostart = Autostart(link.home)
        self._lines: list[QAction] = []
        self._menu = menu = QMenu()
        menu.setWindowTitle("Wakeline")
        self._add("show", self.island_wanted.emit)
        self._web = self._add("open_web", lambda: self.page_wanted.emit("today"))
        menu.addSeparator()
        self._end_of_lines = menu.addSeparator()
        self._pause = self._add("pause_all", monitor.switch)
        self._resume = self._add("resume_all", monitor.switch)
        self._start = self._add("start", monitor.switch)
        menu.addSeparator()
        self._at_login = self._add("at_login", self._switch_autostart)
        self._at_login.setCheckable(True)
        self._add("leave", self.leave_wanted.emit)
        self._add("quit", self.quit_wanted.emit)
        menu.aboutToShow.connect(self._refresh)
        self.setContextMenu(menu)
        self.activated.connect(self._clicked)

    def show_state(self, state: State) -> None:
        self.setToolTip(f"Wakeline: {state.headline}")  # our own words: a tooltip may be markup
        self._web.setEnabled(state.is_up)
        self._pause.setEnabled(state.phase is Phase.RUNNING)
        self._resume.setEnabled(state.phase is Phase.PAUSED)
        if self._menu.isVisible():  # a row more or less would move the items under the pointer
            self._lines[0].setText(state.headline)
        else:
            self._list(state)

    def _list(self, state: State) -> None:
        self._start.setVisible(state.phase is Phase.STOPPED)
        for line in self._lines:
            self._menu.removeAction(line)
            line.deleteLater()
        self._lines = [self._line(text) for text in (state.headline, *state.notices)]
        for source in state.sources:
            self._lines.append(self._line(f"{source.name} — {source.state}", page="sources"))
            if source.error:
                self._lines.append(self._line(f"↳ {source.error}", page="sources"))
        self._menu.insertActions(self._end_of_lines, self._lines)

    def _add(self, phrase: str, action: Callable[[], object]) -> QAction:
        added = self._menu.addAction(self._say(phrase))
        added.triggered.connect(lambda: action())
        return added

    def _line(self, text: str, page: str = "") -> QAction:
        line = QAction(one_line(text, LONGEST_LINE).replace("&", "&&"), self._menu)
        line.setMenuRole(QAction.MenuRole.NoRole)  # macOS moves items that it thinks it knows
        line.setEnabled(bool(page))
        line.triggered.connect(lambda: self.page_wanted.emit(page))
        return line

    def _refresh(self) -> None:
        self._list(self._monitor.state)
        self._monitor.refresh()
        self._link.run(lambda: bool(self._autostart.current()), self._at_login.setChecked)

    def _switch_autostart(self) -> None:
        if self._at_login.isChecked():
            self._link.run(lambda: self._autostart.enable(with_tray=True), lambda _: None)
        else:
            self._link.run(self._autostart.disable, lambda _: None)

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        opens_menu = sys.platform == "darwin"
        if reason is QSystemTrayIcon.ActivationReason.Trigger and not opens_menu:
            self.island_wanted.emit()
