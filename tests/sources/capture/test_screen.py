"""The watcher on a real X server."""

from contextlib import closing

import pytest
from Xlib import X, Xatom, display

from tests.sources.capture.watching import NOTES, Watching
from tests.support import eventually
from wakeline.core.records import Kind
from wakeline.models.ocr.tesseract import Tesseract
from wakeline.sources import platforms
from wakeline.sources.screen import lines


@pytest.fixture
def watching(desk, tmp_path):
    return lambda **options: Watching(tmp_path, **options)


@pytest.fixture
def lines_read(monkeypatch):
    read, texts = Tesseract.read_line, []
    monkeypatch.setattr(Tesseract, "read_line", lambda *it: texts.append(read(*it)) or texts[-1])
    return texts


def test_a_dark_terminal_is_read_once_in_both_languages(desk, watching, lines_read):
    desk.terminal("vim глазурь.py", NOTES)
    watch = watching().until_it_knows("cracked kiln договоры подрядчика shrinkage 4096").look()
    lines_read.clear()
    watch.look(30)
    assert lines_read == []
    assert len({each.ref for each in watch.of(Kind.SCREEN)}) == 1
    assert watch.of(Kind.FOCUS)[-1].title == "vim глазурь.py"
    assert watch.of(Kind.FOCUS)[-1].data == {"app": "XTerm", "language": "Python"}


def test_scrolling_reads_only_the_new_line(desk, watching, lines_read):
    desk.terminal("log", NOTES, geometry="90x4+0+0")
    watch = watching().until_it_knows("shrinkage").look()
    lines_read.clear()
    desk.do("type", "porcelain arrived\n")
    watch.until_it_knows("porcelain arrived")
    assert not [text for text in lines_read if "shrinkage" in text or "папке" in text]


def test_a_screen_seen_again_extends_one_context_and_stays_forgotten(desk, watching, wakeline):
    desk.terminal("notes", NOTES)
    watching().until_it_knows("shrinkage")  # it is drawn
    first, after_restart = (watching().until_it_knows("kiln shrinkage") for _ in range(2))
    for watch in (first, after_restart.look(70)):
        wakeline.observe(*watch.of(Kind.SCREEN), passive=True)
    [hit] = wakeline.search("shrinkage")
    assert wakeline.call("show", id=hit["id"])["until"]
    wakeline.call("forget", id=hit["id"])
    desk.do("type", "porcelain arrived\n")
    wakeline.observe(*first.until_it_knows("porcelain").of(Kind.SCREEN), passive=True)
    assert not [hit for hit in wakeline.search("shrinkage") if "shrink" in hit["text"]]


def test_excluded_windows_leave_nothing_in_front_or_behind(desk, watching):
    watch = watching(exclude=["my*bank"])
    desk.terminal("notes", NOTES, "90x20+0+0")
    hidden = [("Search — Wakeline", "XTerm"), ("Vault", "KeePassXC"), ("My Savings Bank", "XTerm")]
    for row, (title, app) in enumerate(hidden):
        desk.terminal(title, "zeppelin marmalade", f"40x2+100+{160 + 90 * row}", app)
        watch.look()
    desk.terminal("beside", "porcelain arrived", "30x2+900+0")
    watch.until_it_knows("kiln porcelain").look()
    assert not [word for word in ("zeppelin", "Wakeline", "Vault", "Bank") if watch.mentions(word)]
    assert {e.title for e in watch.of(Kind.SCREEN) if "kiln" in e.text} == {"notes"}


def test_a_browser_is_read_but_not_its_private_window(desk, watching):
    watch, timing = watching(), watching(reads_text=False)
    timing.look(1)
    desk.browser("Pottery", f"<pre style='margin-top:120px'>{NOTES}</pre>")
    watch.until_it_knows("kiln подрядчик")
    assert timing.look().mentions("Pottery")
    # Further on, a temporary folder's name may look like a secret.
    assert watch.of(Kind.SCREEN)[-1].data["url"].startswith(f"/{desk.folder.parts[1]}/")
    desk.browser("Zeppelin tours", "<h1>marmalade excursions</h1>", "--incognito")
    for each in (watch, timing):
        assert not each.look(15).mentions("zeppelin")
    assert not watch.mentions("marmalade")


def test_the_scale_of_an_x_display_follows_its_resolution(desk):
    desk.terminal("notes")
    assert platforms.current().desktop().focused().scale == 1
    with closing(display.Display()) as connection:
        root = connection.screen().root
        root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, b"Xft.dpi:\t192\n")
        connection.sync()
        scale = platforms.current().desktop().focused().scale
        root.delete_property(Xatom.RESOURCE_MANAGER)
        connection.sync()
    assert scale == 2


def test_a_task_on_screen_is_offered_with_its_place(desk, watching, wakeline):
    desk.terminal("Team chat", f"Please send the invoice to the landlord by Friday.\n{NOTES}")
    wakeline.observe(*watching().until_it_knows("invoice landlord").of(Kind.SCREEN), passive=True)
    wakeline.settle()
    [todo] = wakeline.call("todo list")["todos"]
    assert (todo["state"], todo["assignee"]) == ("suggested", None)
    assert todo["evidence"][0]["title"] == "Team chat"


def test_secrets_are_cut_before_reduction(desk, watching):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    desk.terminal("env", f"API_KEY=marmalade77\n{token}\n4111 1111 1111 1111\nporcelain arrived")
    watch = watching().until_it_knows("porcelain")
    kept = " ".join(each.text for each in watch.of(Kind.SCREEN)).lower()
    assert not [piece for piece in ("marmalad", "1111", "jk2", "vw4") if piece in kept]


def test_nothing_is_seen_while_idle_or_locked(desk, watching):
    desk.terminal("notes", NOTES)
    desktop = platforms.current().desktop()
    eventually(lambda: desktop.idle_seconds() > 0.05)
    assert watching(idle=0.05).look().events == []

    connection = display.Display()
    root = connection.screen().root
    with closing(connection):
        root.create_window(0, 0, 1280, 800, 0, X.CopyFromParent, override_redirect=True).map()
        connection.sync()
        assert watching().look().events == []


def test_time_is_counted_once_when_both_sources_run(desk, watching, lines_read):
    desk.terminal("notes", NOTES)
    timing = watching(reads_text=False).look()
    assert lines_read == []
    assert timing.of(Kind.FOCUS)
    assert watching().until_it_knows("kiln").of(Kind.FOCUS) == []


def test_a_spent_budget_is_a_gap(desk, watching, monkeypatch):
    monkeypatch.setattr(lines, "BURST_SECONDS", 0)
    desk.terminal("notes", NOTES)
    watch = watching()
    eventually(lambda: watch.look().gaps())
    assert watch.of(Kind.SCREEN) == []
