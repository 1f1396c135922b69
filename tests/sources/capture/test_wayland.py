"""The watcher in a real sway.

sway also plays the other compositors, with the interfaces that they lack hidden from the watcher.
The accessibility bus and the windows are real; GNOME's and KDE's own services are stand-ins.
"""

import contextlib
import getpass
import signal
import subprocess
import threading
import time
from unittest.mock import Mock

import pytest
from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.threading import ReceiveStopped, open_dbus_connection

from tests.sources.capture.sway import GTK_3, GTK_4, OWNER, widget
from tests.sources.capture.watching import NOTES, Watching
from tests.support import eventually
from wakeline.core.errors import Unavailable
from wakeline.core.records import Kind
from wakeline.core.workers import Worker
from wakeline.sources import platforms
from wakeline.sources.platforms import atspi, linux, wayland

HIDDEN = "zeppelin marmalade"


@pytest.fixture
def watching(sway, tmp_path, monkeypatch):
    monkeypatch.setattr(wayland, "LOCKERS", set())  # a test beside this one may run a locker
    return lambda **options: Watching(tmp_path, **options)


@pytest.fixture
def wlroots(monkeypatch):
    monkeypatch.setattr(wayland.sway, "socket_of", lambda _: None)


@pytest.fixture
def kde(sway, wlroots, monkeypatch):
    monkeypatch.setattr(wayland, "TOPLEVELS", "none")
    with service("org.freedesktop.ScreenSaver", GetActive=("b", False)) as answers:
        yield answers


@pytest.fixture
def gnome(sway, wlroots, monkeypatch):
    for name in ("TOPLEVELS", "EXT_IDLE", "KDE_IDLE"):
        monkeypatch.setattr(wayland, name, "none")
    names = ("org.gnome.ScreenSaver", "org.gnome.Mutter.IdleMonitor")
    with service(*names, GetActive=("b", False), GetIdletime=("t", 0)) as answers:
        yield answers


@contextlib.contextmanager
def service(*names, **answers):
    def serve():
        with contextlib.suppress(ReceiveStopped):
            while request := bus.receive():
                if request.header.message_type is MessageType.method_call:
                    signature, value = answers[request.header.fields[HeaderFields.member]]
                    bus.send(new_method_return(request, signature, (value,)))

    with open_dbus_connection() as bus:
        for name in names:
            bus.send(message_bus.RequestName(name), serial := next(bus.outgoing_serial))
            while bus.receive().header.fields.get(HeaderFields.reply_serial) != serial:
                pass
        (server := threading.Thread(target=serve)).start()
        try:
            yield answers
        finally:
            bus.interrupt()
            server.join()


def label(text, **properties):
    return widget("Label", label=text, **properties)


def editor(sway, text, library):
    file = f'<object class="GtkTextBuffer" id="it"><property name="text">{text}</property></object>'
    view = widget("ScrolledWindow", widget("TextView", buffer="it"), vexpand=True)
    sway.gtk("Editor", view, beside=file, library=library)


def test_sway_is_read_but_for_its_excluded_windows(sway, watching):
    watch = watching(exclude=["my*bank"])
    sway.terminal("vim глазурь.py", NOTES)
    sway.terminal("Vault", HIDDEN, "org.gnome.World.Secrets")
    for row, title in enumerate(["Search — Wakeline", "My Savings Bank"]):
        sway.terminal(title, HIDDEN)
        sway.do(f"floating enable, resize set 400 100, move position 50 {300 + 200 * row}")
        watch.look(4)
    sway.focus("vim")
    watch.until_it_knows("cracked kiln подрядчика").until_it_times("vim глазурь.py").look()
    assert not [word for word in ("zeppelin", "Wakeline", "Vault", "Bank") if watch.mentions(word)]
    assert watch.of(Kind.FOCUS)[-1].data["app"] == "foot"
    assert watch.gaps() == []


def test_a_scaled_display_is_cut_along_its_windows(sway, watching):
    sway.do("output * scale 1.5")
    sway.terminal("Vault", HIDDEN, "KeePassXC")
    sway.terminal("notes", "porcelain arrived")
    assert not watching().until_it_knows("porcelain arrived").look().mentions("zeppelin")


def test_xwayland_is_never_taken_for_the_desktop(sway, monkeypatch):
    monkeypatch.setenv("DISPLAY", sway.x_display)
    monkeypatch.setitem(sway.env, "DISPLAY", sway.x_display)
    sway.open("legacy", "xterm", "-T", "legacy", "-e", "cat", **OWNER)
    admit = ["xhost", f"+si:localuser:{getpass.getuser()}"]  # sway may run as another user
    subprocess.run(admit, check=True, **OWNER)
    desktop = platforms.current().desktop()
    assert desktop.focused().app == "XTerm"
    sway.terminal("native")
    assert desktop.focused().title == "native"
    monkeypatch.delenv("WAYLAND_DISPLAY")
    with Worker() as worker, pytest.raises(Unavailable, match="part of Wayland"):
        worker.call(linux.desktop)  # Xlib cannot meet two kinds of server in one process


def test_idle_time_follows_the_keyboard(sway):
    desktop = platforms.current().desktop()
    eventually(lambda: desktop.idle_seconds() > 1)
    before = time.monotonic()
    sway.press()
    eventually(lambda: desktop.idle_seconds() <= time.monotonic() - before)


@pytest.mark.parametrize(("version", "opcode"), [(1, 1), (2, 2), (3, 2)])
def test_the_newer_idle_protocol_is_preferred_against_a_stand_in(version, opcode):
    """Debian's sway predates it."""
    newer = Mock(
        offers={"wl_seat": (1, 7), wayland.KDE_IDLE: (2, 1), wayland.EXT_IDLE: (3, version)}
    )
    newer.bind = lambda *interface: interface
    timer = wayland.IdleTimer(newer)
    notifier, seat = ("ext_idle_notifier_v1", min(version, 2)), ("wl_seat", 1)
    newer.send.assert_called_once_with(notifier, opcode, newer.new.return_value, 1000, seat)
    [listener] = newer.new.call_args.args
    listener(0, b"")
    assert timer.seconds() >= 1
    listener(1, b"")
    assert timer.seconds() == 0


def test_nothing_is_seen_while_sway_is_locked_by_any_program(sway, watching):
    sway.terminal("notes", NOTES)
    desktop = platforms.current().desktop()
    eventually(desktop.focused)
    sway.start("swaylock", "--color", "00000000")  # the windows show through it
    eventually(lambda: not desktop.focused())
    assert watching().look().events == []


def test_a_private_browser_window_stays_out_of_sways_pictures(sway, watching):
    sway.browser("Zeppelin tours", "<h1>marmalade excursions</h1>", "--incognito")
    watch = watching().look()
    sway.terminal("notes", "porcelain arrived")
    watch.until_it_knows("porcelain").look()
    assert not watch.mentions("zeppelin") and not watch.mentions("marmalade")


def test_a_browser_that_is_slow_to_draw_is_not_taken_for_an_ordinary_one(
    sway, watching, monkeypatch
):
    sway.browser("Zeppelin tours", "<h1>marmalade excursions</h1>", "--incognito")
    watch, shoot = watching(), wayland.sway.Sway.shoot

    def blank(*arguments):
        display, frame = shoot(*arguments)
        return display, frame * 0

    with monkeypatch.context() as patch:
        patch.setattr(wayland.sway.Sway, "shoot", blank)
        watch.look()
    assert not watch.look().mentions("zeppelin") and not watch.mentions("marmalade")


@pytest.mark.parametrize(("scale", "neighbours"), [(1, 2), (2.5, 0)])
def test_a_browser_too_narrow_for_its_badge_gives_only_its_name(sway, watching, scale, neighbours):
    sway.do(f"output * scale {scale}")
    for number in range(neighbours):
        sway.terminal(f"notes {number}")
    sway.browser("Zeppelin tours", "<h1>marmalade excursions</h1>", "--incognito")
    watch = watching().until_it_times("chromium").look()
    assert not watch.mentions("zeppelin") and not watch.mentions("marmalade")


def test_a_missing_grim_is_named(sway, watching, monkeypatch):
    sway.terminal("notes")
    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="needs grim"):
        patch.setenv("PATH", "")
        watching().look()


def test_other_wlroots_compositors_give_titles_and_accessible_text(
    sway, wlroots, watching, monkeypatch
):
    watch = watching()
    terminal = sway.terminal("mute", HIDDEN)
    eventually(lambda: watch.look(1).gaps())
    assert "written to disk" in watch.gaps()[0].reason
    assert watch.until_it_times("mute").of(Kind.SCREEN) == []
    sway.end(terminal)
    sway.gtk("Глазурь", label(NOTES))
    watch.until_it_knows("kiln подрядчик").until_it_times("Глазурь")
    monkeypatch.setattr(wayland, "LOCKERS", {"swaylock"})
    sway.start("swaylock")
    eventually(platforms.current().desktop().is_locked)


@pytest.mark.parametrize("library", [GTK_3, GTK_4])
def test_accessibility_reads_what_shows_and_no_field(sway, gnome, watching, monkeypatch, library):
    answers, ask = [], atspi.AtSpi._ask
    monkeypatch.setattr(atspi.AtSpi, "_ask", lambda *it: answers.append(ask(*it)) or answers[-1])
    sway.gtk(
        "Glazes",
        label(NOTES),
        widget("Entry", text="zeppelin", visibility=False),
        widget("Entry", text="marmalade"),
        widget("Entry", text="marmalade", editable=False),
        label("walrus", visible=False),
        widget("Revealer", label("walrus")),
        widget("Box", label("Password:"), label("Tr0ub4dor77")),
        library=library,
    )
    watch = watching().until_it_knows("cracked kiln подрядчика 4096").until_it_times("Glazes")
    assert not [word for word in ("zeppelin", "●", "marmalade", "walrus") if word in repr(answers)]
    assert not watch.mentions("Tr0ub4dor")
    assert watch.of(Kind.FOCUS)[-1].data == {"app": "notes"}


def test_accessibility_reads_only_the_lines_in_view_of_a_long_text(sway, kde, watching):
    editor(sway, f"{NOTES}\n" + "filler\n" * 100 + HIDDEN, GTK_3)
    assert not watching().until_it_knows("kiln filler").look().mentions("zeppelin")


def test_a_long_text_in_gtk_4_is_read_around_its_caret(sway, kde, watching):
    editor(sway, HIDDEN + "\nfiller" * 300 + f"\n{NOTES}", GTK_4)  # the caret starts at the end
    assert not watching().until_it_knows("kiln filler").look().mentions("zeppelin")


def test_an_unknown_window_is_a_gap_and_an_excluded_one_is_nothing(sway, kde, watching):
    sway.gtk("Vault", label(HIDDEN), app="keepassxc")
    eventually(atspi.AtSpi().active)
    assert watching().look(12).events == []
    sway.terminal("mute", HIDDEN)
    eventually(lambda: not atspi.AtSpi().active())
    watch = watching().look(11)
    first, second = watch.events
    assert first.end == second.start
    assert "Turn on accessibility" in first.reason


def test_a_program_that_hangs_hides_no_other(sway, kde, watching, monkeypatch):
    hung = sway.gtk("Hung", label(HIDDEN))
    eventually(atspi.AtSpi().active)
    hung.send_signal(signal.SIGSTOP)
    try:
        sway.gtk("Glazes", label(NOTES))
        assert not watching().until_it_knows("kiln").mentions("zeppelin")
    finally:
        hung.send_signal(signal.SIGCONT)


@pytest.mark.parametrize(
    ("desktop", "change"),
    [
        ("gnome", {"GetActive": ("b", True)}),
        ("gnome", {"GetIdletime": ("t", 200_000)}),
        ("kde", {"GetActive": ("b", True)}),
    ],
)
def test_nothing_is_seen_while_the_desktop_says_away(sway, watching, request, desktop, change):
    answers = request.getfixturevalue(desktop)
    sway.gtk("Glazes", label(NOTES))
    watching().until_it_knows("kiln")
    answers |= change
    assert watching().look(12).events == []


def test_a_missing_accessibility_bus_is_named(sway, kde, watching, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path / 'no-bus'}")
    with pytest.raises(Unavailable, match="Install at-spi2-core"):
        watching().look()


def test_a_browser_tells_its_page_but_not_its_passwords_or_private_window(sway, kde, watching):
    page = """<h1>Firing</h1><p>The <a href="#">kiln</a> cooled <b>too</b> quickly.</p>
        <input type="password" value="walrus"><input value="walrus"><p hidden>walrus</p>
        <p style="margin-top: 3000px">walrus</p>"""
    sway.browser("Pottery", page, "--force-renderer-accessibility")
    watch = watching().until_it_knows("firing kiln cooled too quickly")
    assert watch.of(Kind.SCREEN)[-1].data["url"].endswith(".html")
    by_address = watching(exclude=["page-*.html"])
    assert by_address.look(6).of(Kind.SCREEN) == []
    sway.browser("Zeppelin tours", "<h1>marmalade excursions</h1>", "--incognito")
    accessibility = atspi.AtSpi()
    eventually(lambda: (window := accessibility.active()) and "Zeppelin" in window.title)
    watch.look(10)
    assert not [word for word in ("walrus", "zeppelin", "marmalade") if watch.mentions(word)]
