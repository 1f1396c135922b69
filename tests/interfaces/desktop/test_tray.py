import shutil
import signal
import subprocess
import sys
from datetime import timedelta

import psutil

from tests.support import eventually
from wakeline.core import clock
from wakeline.core.client.connection import find_daemon
from wakeline.core.home.lock import is_owned
from wakeline.interfaces.desktop.autostart import Autostart


def test_the_menu_shows_each_source_as_it_is_and_pauses_all(sit_down, daemon, tmp_path):
    for name in ("R&D <b>", "gone"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text(f"Notes on {name}")
        daemon.connect("folder", tmp_path / name)
    shutil.rmtree(tmp_path / "gone")
    eventually(lambda: any(it["state"] == "failed" for it in daemon.call("status")["sources"]))
    user = sit_down()

    user.open_menu("1 source failed")
    for words in ("Folder · gone — Failed", "Folder · R&D <b> — Running"):
        user.find("QMenu", words)
    user.find("QMenu", "Resume All", disabled=True)
    user.click(user.find("QMenu", "Pause All"))
    eventually(lambda: daemon.call("status")["paused"])

    user.open_menu("Paused")
    user.find("QMenu", "R&D <b> — Paused")
    user.click(user.find("QMenu", "Resume All", disabled=False))
    eventually(lambda: not daemon.call("status")["paused"])

    user.choose("Launch at Login")
    eventually(Autostart(daemon.home).current)
    user.choose("Launch at Login")
    eventually(lambda: not Autostart(daemon.home).current())

    user.choose("Show Wakeline")
    user.find("Panel", role="EditableText", focused=True)
    user.find("Panel", "cannot be read", role="ListItem")
    user.choose("Hide Icon")
    assert user.app.wait(30) == 0 and find_daemon(daemon.home)


def test_an_open_menu_keeps_its_items_in_place(sit_down, daemon):
    user = sit_down()
    user.open_menu("No sources yet")
    place = user.find("QMenu", "Quit Wakeline")["frame"]
    daemon.cli("stop")
    user.find("QMenu", "Stopped")
    assert user.find("QMenu", "Quit Wakeline")["frame"] == place
    user.click(user.find("QMenu", "Quit Wakeline"))
    assert user.app.wait(30) == 0


def test_a_crashed_daemon_comes_back_and_a_stopped_one_stays_stopped(sit_down, daemon):
    user = sit_down()
    user.launch_again()
    user.find("Panel", "No sources yet")
    first = find_daemon(daemon.home).pid
    psutil.Process(first).send_signal(signal.SIGKILL)
    eventually(lambda: (address := find_daemon(daemon.home)) and address.pid != first)
    user.find("Panel", "No sources yet")

    daemon.cli("stop")
    user.find("Panel", "Stopped")
    user.press("ctrl+2")
    user.find("Panel", "not running")
    user.press("Escape")
    user.launch_again()
    user.find("Panel", "Start Wakeline", selected=True)
    assert not is_owned(daemon.home)
    user.press("Return")
    user.find("Panel", "No sources yet")

    user.choose("Quit Wakeline")
    assert user.app.wait(60) == 0 and not find_daemon(daemon.home)


def test_reminders_in_russian_on_a_dark_desktop(sit_down, daemon, desk):
    def add(text, minutes, **caller):
        due = (clock.now() + timedelta(minutes=minutes)).isoformat()
        return daemon.call("todo add", text=text, due=due, **caller)["id"]

    call, pay = add("Позвонить <b>Анне</b>", -1), add("Оплатить аренду", -5)
    add("Продлить домен", -9)
    add("Сдать отчёт", 3 * 24 * 60)
    add("Send me the keys", 0, as_agent="bot")
    editor = desk.terminal("editor", geometry="40x5+0+600")
    user = sit_down(LANGUAGE="ru_RU", QT_QPA_PLATFORMTHEME="gtk3", GTK_THEME="Adwaita:dark")

    user.find("Reminder", "Позвонить <b>Анне</b>")
    user.find("Reminder", "и ещё 2")
    assert desk.do("getactivewindow", "getwindowname") == "editor"
    assert user.window("Reminder")["lightness"] < 0.2
    user.look("Light")
    eventually(lambda: user.window("Reminder")["lightness"] > 0.8, 10)

    user.click(user.find("Reminder", "Готово"))
    user.find("Reminder", "Оплатить аренду")
    user.click(user.find("Reminder", "Через час"))
    user.find("Reminder", "Продлить домен")
    user.click(user.find("Reminder", "Закрыть"))
    user.without("Reminder")
    assert [todo["id"] for todo in daemon.call("todo list", state="done")["todos"]] == [call]
    todos = daemon.call("todo list", all=True)["todos"]
    assert [todo["id"] for todo in todos if todo["snoozed_until"]] == [pay]

    user.launch_again()
    user.find("Panel", "Продлить домен")
    user.press("Escape")
    user.without("Panel")
    assert "Reminder" not in user.look()
    desk.end(editor)


def test_without_a_display_it_says_so_in_one_line(home):
    env = {"WAKELINE_HOME": str(home.path)}
    command = [sys.executable, "-m", "wakeline", "desktop"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("wakeline: No display") and result.stderr.count("\n") == 1
    assert not home.address.exists()
