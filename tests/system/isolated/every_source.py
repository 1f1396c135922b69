"""Every kind of source and a provider, under strace, with a marker in all that each one holds.

The tests share one daemon and run in order.
"""

import contextlib
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import time
import zipfile
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.answers.provider import ollama
from tests.plugins.stand_ins import GitHub, Slack, repository
from tests.sources.calendar.samples import calendar, event
from tests.sources.capture.desk import Desk
from tests.sources.capture.studio import Studio
from tests.sources.capture.test_ocr import picture
from tests.sources.documents import samples
from tests.sources.folder.repos import Repo, write
from tests.sources.histories.mirror import write_json
from tests.sources.histories.test_terminal import Shell
from tests.support import Daemon, eventually, traces_of
from tests.system.forked import opened
from tests.web_server import Site
from wakeline.core.client.connection import find_daemon
from wakeline.core.clock import now
from wakeline.core.home.paths import Home
from wakeline.core.home.secrets import Secrets
from wakeline.core.pools import POOLS
from wakeline.language.prose import CITATION
from wakeline.lifecycle.archive.age import Decrypting
from wakeline.sources.registry import SOURCES
from wakeline.store.database import Store

MARK = "quokka"  # in every text, title, name and path
SPOKEN = ["landlord", "garden", "eleph"]  # stems of real words, which alone can be heard
CREDENTIALS = ["private-7f3a9c", "hunter2pass", "ghp_Zx81Qm4Lr0Vb7Ty2Wn5Kc9Hd3Js6Pf0Ae1Ug"]
TRACED_SECONDS = 25  # onnxruntime's telemetry, for one, waits about 10
PROMISE = f"I will feed the {MARK} by Friday"
DOWNLOADS = Path(os.environ["DOWNLOADS"])
QUESTIONS = {
    "What was I working on, and what should I do next?": "Where you stopped",
    "Над чем я работал и что мне делать дальше?": "Где вы остановились",
}
# What the briefing must say, from each pool.
TOLD = {
    "commits": f"Teach the {MARK} to hop",
    "code": f"{MARK}.py",
    "calendar": f"{MARK} planning",
    "terminal": f"grep -q wombat {MARK}.py",
    "screen": f"{MARK} window",
    "audio": "landlord",
    "browsing": f"A {MARK} page",
}


class Model(Site):
    """An OpenAI-compatible server that always says the same."""

    def __init__(self):
        super().__init__()
        self._server.RequestHandlerClass.do_POST = self._server.RequestHandlerClass.do_GET
        self.serve("/v1/models", json.dumps({"data": [{"id": "small"}]}))
        self.pages["/v1/chat/completions"] = self._complete

    def _complete(self, request):
        request.rfile.read(int(request.headers["Content-Length"]))
        message = {"content": f"Feed the {MARK} [1]."}
        return 200, {}, json.dumps({"choices": [{"message": message}]}).encode()


def connect_files(daemon, folder):
    repo = Repo(folder / "code" / f"{MARK}-app")
    repo.git("remote", "add", "origin", f"https://ann:{CREDENTIALS[1]}@git.example/{MARK}.git")
    files = {f"{MARK}.py": f"# TODO: {PROMISE}\n", f"{MARK}.pdf": samples.pdf(f"{MARK} paper")}
    files |= {f"{MARK}-broken.pdf": b"%PDF-1.7 cut short", f"{MARK}-empty.py": ""}
    repo.commit(f"Add the {MARK}", files, author=f"Ann {MARK.title()} <ann@example.com>")
    repo.commit(TOLD["commits"], {"hop.py": "height = 1\n"}, days_ago=0.01)
    write(repo.path / TOLD["code"], f"# TODO: {PROMISE}\nawake = False\n")
    history = write(folder / ".zsh_history", f": {int(time.time())}:0;make {MARK}\n")
    turn = {"type": "user", "uuid": "1", "isSidechain": False, "cwd": str(repo.path)}
    turn |= {"timestamp": now().isoformat(), "message": {"content": PROMISE}}
    write(folder / f"agents/-{MARK}-app/session.jsonl", json.dumps(turn) + "\n")
    with contextlib.closing(sqlite3.connect(folder / "places.sqlite")) as db:
        db.executescript(f"""
            CREATE TABLE moz_places(id, url, title, hidden);
            CREATE TABLE moz_historyvisits(id, place_id, visit_date);
            CREATE TABLE moz_bookmarks(fk, title, dateAdded);
            INSERT INTO moz_places VALUES (1, 'https://{MARK}.example/', 'A {MARK} page', 0);
            INSERT INTO moz_historyvisits VALUES (1, 1, {time.time() * 10**6:.0f});""")
    places = {"folder": folder / "code", "terminal": history, "agents": folder / "agents"}
    for kind, place in (places | {"browser": folder / "places.sqlite"}).items():
        daemon.call("source add", kind=kind, location=place)


def type_in_a_shell(daemon, folder, user):
    daemon.connect("terminal")
    unrecorded = f" cd {folder}/code/{MARK}-app"
    Shell("bash", user, daemon.home.path).type(unrecorded, TOLD["terminal"])


def connect_servers(daemon, site, github, slack):
    planning = event(TOLD["calendar"], f"DTSTART:{now() + timedelta(hours=3):%Y%m%dT%H%M%S}")
    meeting = event(f"{MARK} review", f"DTSTART:{now():%Y%m%dT%H%M%S}", f"LOCATION:{MARK} hall")
    broken = event(f"{MARK} broken")
    feed = site.serve(f"/{CREDENTIALS[0]}/{MARK}.ics", calendar(meeting, planning, broken))
    daemon.call("source add", kind="calendar", location=feed)
    missing = site.url.replace("//", f"//ann:{CREDENTIALS[1]}@") + f"/{MARK}/gone.ics"
    daemon.call("source add", kind="calendar", location=missing)
    github.token, github.repositories = CREDENTIALS[2], [repository(f"{MARK}-hub")]
    daemon.call("source add", kind="github", location=github.url, secret=CREDENTIALS[2])
    slack.token = CREDENTIALS[0]
    slack.say("D1", "U2", f"The {MARK} is asleep.", 60)
    daemon.call("source add", kind="slack", location=slack.url, secret=slack.token)
    page = f"<title>{MARK} news</title><article><p>{f'All about the {MARK}. ' * 30}</article>"
    daemon.add(site.serve(f"/{MARK}", page, Content_Type="text/html"))


def import_files(daemon, folder):
    chat = {"id": 1, "from_id": 1, "from": MARK, "date": "2026-03-02T10:00:00", "text": PROMISE}
    write_json(folder / "result.json", {"id": 1, "name": MARK, "messages": [chat]})
    write(folder / f"{MARK}.ics", calendar(event(f"{MARK} party", "DTSTART:20260302T100000Z")))
    write(folder / f"{MARK}.zip", samples.zipped({f"{MARK}.md": f"A packed {MARK}"}))
    write(folder / f"{MARK}.bin", b"\0\1\2")
    picture(lines=[f"The {MARK} cracked the glaze"], size=24).save(folder / "Screenshot.png")
    shutil.copy(DOWNLOADS / "recording.wav", folder / f"{MARK}.wav")
    return daemon.call("import", path=folder)


def capture(daemon, desk, studio):
    desk.terminal(f"{MARK} window", f"The {MARK} sleeps beside the kiln all through the night.")
    for kind in ("screen", "screen-time", "microphone", "system-audio"):
        daemon.call("source add", kind=kind)
    daemon.call("source add", kind="microphone", location=f"{MARK}-headset")
    daemon.settle()
    for player in [studio.play(sink, DOWNLOADS / f"{sink}.wav") for sink in ("room", "speakers")]:
        player.wait()


def unheard(daemon):
    hits = daemon.search(" ".join([*SPOKEN, "sleeps"]), pools=["screen", "audio"], limit=50)
    text = " ".join(daemon.call("show", id=hit["id"])["text"] for hit in hits).lower()
    return [word for word in [*SPOKEN, "sleep"] if word not in text]


def use(daemon):
    daemon.call("note write", path=f"{MARK}/{MARK}.md", text=f"# {MARK}\n\nA note on the {MARK}.")
    daemon.call("remember", key=f"{MARK} food", value=f"{MARK} leaves")
    daemon.call("todo add", text=f"Brush the {MARK}")
    daemon.settle()
    daemon.call("brief")
    daemon.call("report", period="day")
    daemon.call("ask", question=f"What should I do about the {MARK}?")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    fresh = tmp_path_factory.mktemp
    daemon, trace = Daemon(Home(fresh("home"))), fresh("trace") / "calls"
    with contextlib.ExitStack() as stack:
        site, github, model = (stack.enter_context(each()) for each in (Site, GitHub, Model))
        slack = stack.enter_context(Slack())
        desk = stack.enter_context(contextlib.closing(Desk(fresh("desk"))))
        studio = stack.enter_context(contextlib.closing(Studio(fresh("sound"))))
        environment = os.environ | studio.variables | {"WAKELINE_HOME": str(daemon.home.path)}
        environment |= {"DISPLAY": desk.display, "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={trace}-no"}
        del environment["ORT_DISABLE_TELEMETRY"]  # the product has to see to that itself
        del environment["WAKELINE_WARM_UP"]
        strace = ["strace", "-f", "--seccomp-bpf", "-o", trace, "-s", "0"]
        strace += ["-e", "connect,bind,sendto,sendmsg,sendmmsg"]
        log = stack.enter_context(daemon.home.log.open("wb"))
        serve = [*strace, sys.executable, "-m", "wakeline", "serve"]
        stack.enter_context(subprocess.Popen(serve, env=environment, stdout=log, stderr=log))
        stack.callback(daemon.close)
        eventually(lambda: find_daemon(daemon.home))
        began = time.monotonic()
        daemon.call("provider set", url=f"{model.url}/v1", model="small")
        connect_files(daemon, files := fresh(MARK))
        connect_servers(daemon, site, github, slack)
        type_in_a_shell(daemon, files, fresh("user"))
        capture(daemon, desk, studio)
        imported = import_files(daemon, fresh(MARK))
        with contextlib.suppress(AssertionError):  # the first test says what is missing
            eventually(lambda: not unheard(daemon))
        use(daemon)
        time.sleep(max(0, began + TRACED_SECONDS - time.monotonic()))
        urls = [daemon.address.url, site.url, github.url, slack.url, model.url]
        yield SimpleNamespace(daemon=daemon, trace=trace, urls=urls, imported=imported, model=model)


def markers_in(text):
    return re.findall(f"(?i).{{0,60}}(?:{'|'.join([MARK, *SPOKEN, *CREDENTIALS])}).{{0,20}}", text)


def test_every_source_and_the_provider_took_part(run):
    sources = run.daemon.call("source list")["sources"]
    assert {each["kind"] for each in sources if not each["error"]} == {*SOURCES.built_in} - {
        "eventkit",
        "imap",  # Dovecot cannot give up root in a user namespace
    }
    assert unheard(run.daemon) == []
    for pool in POOLS.keys() - {"audio"}:
        assert MARK in str(run.daemon.search(MARK, pools=[pool])).lower(), pool
    assert "/v1/chat/completions" in [request.path for request in run.model.requests]


def assert_draws_on_all(answer):
    """Each pool has a line that says its part and cites it."""
    pools = {each["id"]: each["pool"] for each in answer["receipt"]["evidence"]}
    lines = answer["answer"].splitlines()
    assert answer["sufficient"]
    for pool, words in TOLD.items():
        cited = (id for line in lines if words in line for id in CITATION.findall(line))
        assert pool in map(pools.get, cited), answer["answer"]


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_briefing_draws_on_every_source(run, question):
    answer = run.daemon.call("ask", question=question, built_in=True)
    assert_draws_on_all(answer)
    assert answer["answer"].split("\n\n")[1].startswith(QUESTIONS[question])


@pytest.mark.timeout(600)
def test_the_briefing_draws_on_every_source_through_a_real_provider(run, tmp_path):
    """Whatever so small a model writes, and whether or not that passes the checks."""
    with ollama.serving(DOWNLOADS / "weights", tmp_path) as url:
        run.urls.append(url)
        run.daemon.call("settings set", key="provider.seconds", value=240)
        run.daemon.call("provider set", url=url, model="tiny")
        for question in QUESTIONS:
            before = len(ollama.outcomes(run.daemon, "answer"))
            answer = run.daemon.call("ask", question=question)
            assert_draws_on_all(answer)
            outcomes = ollama.outcomes(run.daemon, "answer")
            assert len(outcomes) > before, answer["receipt"]["notices"]
            assert outcomes[0] in {*ollama.HEARD, "cut short"}
            is_refused = any("Local Provider" in it for it in answer["receipt"]["notices"])
            assert answer["receipt"]["provider"] == ("built-in" if is_refused else "tiny")
        run.daemon.call("provider remove")


def test_a_calendar_a_recording_and_a_screenshot_are_imported(run):
    assert [Path(each["ref"]).name for each in run.imported["problems"]] == [f"{MARK}.bin"]
    [party] = run.daemon.call("schedule", since="2026-03-02", until="2026-03-03")["events"]
    assert party["title"] == f"{MARK} party"
    assert f"{MARK}.wav" in run.daemon.search("elephant", pools=["audio"])[0]["ref"]
    assert run.daemon.search("glaze", pools=["screen"])[0]["ref"].endswith("Screenshot.png")


def test_diagnostics_and_the_logs_hold_no_content(run, tmp_path):
    entries = run.daemon.call("activity", limit=10_000)["entries"]
    assert {"started", "failed", "gap", "request"} <= {entry["event"] for entry in entries}
    assert {"provider", "link", "github", "calendar"} <= {entry["actor"] for entry in entries}
    assert markers_in(json.dumps(entries)) == []
    assert run.daemon.home.log.read_text() == ""
    with zipfile.ZipFile(run.daemon.call("diagnostics", path=tmp_path / "d.zip")["path"]) as report:
        text = "".join(report.read(name).decode() for name in report.namelist())
    assert markers_in(text) == []
    assert os.environ["TMPDIR"] not in text
    assert "127.0.0.1" not in text


def test_the_archive_holds_no_credential(run, tmp_path):
    path = run.daemon.call("archive export", path=tmp_path / "a.age", passphrase="x")["path"]
    clear = Decrypting(io.BytesIO(Path(path).read_bytes()), "x").readall()
    with tarfile.open(fileobj=io.BytesIO(clear)) as tar:
        key = json.load(tar.extractfile("manifest.json"))["key"]
        (tmp_path / "memory.db").write_bytes(tar.extractfile("memory.db").read())
    own = [Secrets(run.daemon.home).store_key(), run.daemon.address.token]
    with contextlib.closing(Store(tmp_path / "memory.db", key)) as store:
        assert traces_of(store, f"{MARK} review")
        assert [s for s in CREDENTIALS + own if traces_of(store, s) or s.encode() in clear] == []


def test_a_forgotten_project_leaves_no_path_while_its_sources_stay(run):
    home = run.daemon.home
    with opened(home) as store:
        assert traces_of(store, f"{MARK}-app")
        run.daemon.call("forget", project=f"{MARK}-app")
        run.daemon.settle()
        assert tables_with(store, f"{MARK}-app") == {}
        assert not traces_of(store, f"{MARK}-app")


def test_forgetting_everything_leaves_no_marker(run):
    daemon, home = run.daemon, run.daemon.home
    for source in [each["id"] for each in daemon.call("source list")["sources"]] + ["added"]:
        daemon.call("forget", source=source)
    for noun, plural in {"note": "notes", "assertion": "assertions"}.items():
        for each in daemon.call(f"{noun} list")[plural]:
            daemon.call("forget", id=each["id"])
    daemon.settle()
    with opened(home) as store:
        for word in [MARK, *SPOKEN]:
            assert tables_with(store, word) == {}
            assert not traces_of(store, word)
    assert markers_in(str([path for path in home.path.rglob("*") if path.is_file()])) == []


def tables_with(store, word):
    """Says where a trace is."""
    with store.read() as db:
        names = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        rows = ((name, row) for (name,) in names for row in db.execute(f"SELECT * FROM {name}"))
        return {name: str(row)[:500] for name, row in rows if word in str(row).lower()}


def test_nothing_but_the_named_servers_was_contacted(run):
    run.daemon.close()
    calls = [line for line in run.trace.read_text().splitlines() if "AF_INET" in line]
    reached = {
        "http://{1}:{0}".format(*re.search(r'htons\((\d+)\).*?"([^"]+)"', call).groups())
        for call in calls
        if " bind(" not in call
    }
    assert reached == set(run.urls[1:])
    assert all(re.search(r'"(127\.0\.0\.1|::1)"', call) for call in calls)
