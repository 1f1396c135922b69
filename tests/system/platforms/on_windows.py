"""What only Windows, or Wine, can show."""

import asyncio
import os
import shutil
import sys
import threading

import psutil
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from PIL import Image, ImageDraw, ImageFont

from wakeline.core.client.connection import find_daemon
from wakeline.core.client.job_objects import is_in_a_job
from wakeline.core.home import paths
from wakeline.models import tokenizer
from wakeline.models.ocr import read_image
from wakeline.models.ocr.tesseract import _language_data

BIRTHDAY = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
SUMMARY:Birthday
DTSTART;VALUE=DATE:19650301
RRULE:FREQ=YEARLY
END:VEVENT
END:VCALENDAR
"""


def test_a_daemon_outlives_the_mcp_client_that_started_it(daemon):
    async def session():
        variables = os.environ | {"WAKELINE_HOME": str(daemon.home.path)}
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "wakeline", "mcp"], env=variables
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            await client.call_tool("search", {"query": "hinges"})
            assert all(is_in_a_job(it.pid) for it in psutil.Process().children())
            return find_daemon(daemon.home).pid

    pid = asyncio.run(session())
    assert not is_in_a_job(pid)
    assert daemon.address.pid == pid


def test_times_before_1970_are_kept_and_stall_nothing(wakeline, tmp_path):
    (shed := tmp_path / "shed").mkdir()
    (shed / "deed.md").write_text("The deed of the shed")
    os.utime(shed / "deed.md", (-150_000_000,) * 2)
    (tmp_path / "family.ics").write_text(BIRTHDAY)
    wakeline.add("I will send the deed tomorrow", at="1965-03-01T10:00", author="me")
    wakeline.connect("folder", shed)
    wakeline.connect("calendar", tmp_path / "family.ics")
    assert {it["state"] for it in wakeline.call("status")["sources"]} == {"running"}
    assert [hit["at"][:4] for hit in wakeline.search("deed", until="1970-01-01")].count("1965") >= 2
    [event] = wakeline.call("schedule", since="2026-02-27", until="2026-03-05")["events"]
    assert event["start"].startswith("2026-03-01")


def test_a_file_that_is_open_is_waited_for(tmp_path, monkeypatch):
    (path := tmp_path / "plan.md").write_text("old")
    with path.open() as held:
        monkeypatch.setattr(paths, "IN_USE_SECONDS", 0)
        with pytest.raises(PermissionError, match="open in another program"):
            paths.write_private(path, "new")
        assert [it.read_text() for it in tmp_path.iterdir()] == ["old"]
        monkeypatch.setattr(paths, "IN_USE_SECONDS", 100)
        threading.Timer(0.2, held.close).start()
        paths.write_private(path, "new")
    assert path.read_text() == "new"


def test_a_tokenizer_loads_whatever_the_users_name(tmp_path):
    (folder := tmp_path / "Иван").mkdir()
    shutil.copy(next(paths.models_folder().glob(f"embedder-*[0-9a-f]/{tokenizer.TRIE}")), folder)
    assert tokenizer.load(folder).encode("kiln")


def test_text_is_recognised_whatever_the_users_name(tmp_path, monkeypatch):
    shutil.copytree(_language_data()[0], tmp_path / "Иван")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path / "Иван"))
    image = Image.new("L", (500, 60), 255)
    ImageDraw.Draw(image).text((15, 15), "The glaze cracked", 0, ImageFont.load_default(22))
    assert read_image(image) == "The glaze cracked"
