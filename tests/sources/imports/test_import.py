import contextlib
import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.documents.samples import zipped
from tests.sources.histories.mirror import Mirror, write_json
from tests.support import eventually
from wakeline.core.collecting import Checkpoint
from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.records import Observation
from wakeline.sources import imports
from wakeline.sources.exports import json_stream
from wakeline.sources.imports import files


def conversations(count):
    return [
        {"uuid": str(n), "chat_messages": [{"sender": "human", "text": f"Обжиг {n}"}]}
        for n in range(1, count + 1)
    ]


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return path


def test_a_folder_is_imported_once_and_a_bad_file_fails_alone(tmp_path, wakeline):
    (folder := tmp_path / "downloads").mkdir()
    members = {"a/conversations.json": json.dumps(conversations(2)), "a/users.json": "[]"}
    members |= {"a/plan.md": "Buy feldspar", "__MACOSX/._a": "x", "../out.md": "x"}
    archive(folder / "export.zip", members)
    (folder / "note.txt").write_text("Cone nine")
    (folder / "mystery.bin").write_bytes(b"\0\1\2")
    (folder / "secrets.txt").write_text("Never read")

    result = wakeline.call("import", path=folder)
    assert result["added"] == 4
    assert [problem["ref"] for problem in result["problems"]] == [str(folder / "mystery.bin")]
    assert wakeline.search("feldspar")[0]["ref"] == str(folder / "export.zip/a/plan.md")
    assert wakeline.call("import", path=folder)["added"] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"\0\1\2", "nor an intact export of ChatGPT"),
        (".env", b"KILN=1", "no text, document"),
        ("a.zip", b"PK\3\4 cut short", "damaged"),
        ("a.zip", zipped({"b.zip": b"PK\3\4 cut short"}), "damaged, or lies too deep"),
        ("a.json", b'[{"chat_messages": [{"sen', "cut short"),
    ],
    ids=["binary", "secrets", "damaged", "nested", "cut"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Unreadable, match=cause):
        Mirror(imports, tmp_path / name).read()


@pytest.mark.parametrize(
    ("name", "content", "pool", "text"),
    [
        ("a.json", '{"glaze": {"name": "\\u0451"}}', "documents", "glaze.name: ё"),
        ("kiln.log", "14:45 cone six", "documents", "14:45 cone six"),
        ("README", "Cone six", "documents", "Cone six"),
        ("ramp.py", "CONE = 6  # six", "code", "CONE = 6  # six"),
    ],
)
def test_plain_files_are_read(tmp_path, name, content, pool, text):
    (tmp_path / name).write_text(content)
    (tmp_path / "package-lock.json").write_text('{"name": "generated"}')
    [file] = Mirror(imports, tmp_path).read()
    assert (file.title, file.pool, file.text) == (name, pool, text)


def test_json_beside_an_export_is_as_private(tmp_path):
    write_json(tmp_path / "conversations.json", conversations(1))
    write_json(tmp_path / "login_history.json", {"city": "Delft"})
    assert [it.pool for it in Mirror(imports, tmp_path).read()] == ["messages", "messages"]


@given(st.integers(197, 202), st.text('[]{}\\"a'), st.integers(65_300, 65_540))
def test_nesting_is_counted_outside_strings_wherever_a_piece_ends(depth, text, padding):
    nested = "[" * (depth - 1) + json.dumps(text) + "]" * (depth - 1)
    content = f"[{json.dumps(text + 'a' * padding + text)}, {nested}]".encode()
    with pytest.raises(TooLarge) if depth > 200 else contextlib.nullcontext():
        assert list(json_stream.values(io.BytesIO(content), "item")) == json.loads(content)


def test_an_export_cut_short_gives_what_it_has(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(conversations(3))[:-9])
    mirror = Mirror(imports, path)
    assert len(mirror.read()) == 2
    assert "cut short" in mirror.problems[str(path)]


def test_a_zip_bomb_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED_BYTES", 1000)
    bomb = archive(tmp_path / "a.zip", {"a.json": " " * 10**6})
    with pytest.raises(TooLarge), files.contents_of(bomb, tmp_path):
        pass


@pytest.mark.parametrize(("count", "read_again"), [(1000, 601), (1001, 1001)])
def test_an_import_resumes_unless_its_file_changed(tmp_path, count, read_again):
    path = write_json(tmp_path / "a.json", conversations(1000))
    mirror = Mirror(imports, path)
    for event in (events := mirror.events()):
        mirror.take(event)
        if isinstance(event, Checkpoint):
            events.close()
    if count != 1000:
        write_json(path, conversations(count))

    assert sum(isinstance(event, Observation) for event in mirror.events()) == read_again
    assert len(mirror.read()) == count


@given(
    st.lists(st.text('a\\u"dя😀\n')),
    st.integers(65_500, 65_540),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_streamed_json_equals_parsed_json_wherever_a_piece_ends(texts, padding, encoding):
    content = ["a" * padding, *texts]
    stream = io.BytesIO(json.dumps(content).encode(encoding))
    assert list(json_stream.values(stream, "item")) == content


def test_a_killed_import_finishes_by_itself(tmp_path, daemon):
    path = write_json(tmp_path / "a.json", conversations(4000))
    daemon.call("status")
    with subprocess.Popen(
        [sys.executable, "-m", "wakeline", "import", path],
        env=os.environ | {"WAKELINE_HOME": str(daemon.home.path)},
        stderr=subprocess.DEVNULL,
    ):
        eventually(lambda: daemon.call("status")["observations"], pause=0.05)
        daemon.kill()
    eventually(lambda: daemon.call("status")["observations"] == 4000)


def test_archives_within_an_archive_are_opened_within_its_limits(tmp_path, monkeypatch):
    inner = zipped({"conversations.json": json.dumps(conversations(1)), ".env": "KILN=1"})
    (tmp_path / "a.zip").write_bytes(zipped({"batch.zip": inner}))
    assert Mirror(imports, tmp_path / "a.zip").said() == [("me", "Обжиг 1")]
    monkeypatch.setattr(files, "MOST_UNPACKED_BYTES", len(inner) + 10)
    with pytest.raises(TooLarge), files.contents_of(tmp_path / "a.zip", tmp_path):
        pass
    monkeypatch.undo()
    monkeypatch.setattr(files, "MOST_NESTING", 1)
    with files.contents_of(tmp_path / "a.zip", tmp_path) as contents:
        assert [file.path.name for file in contents.files] == ["batch.zip"]


def test_an_import_counts_and_names_what_it_left_out(wakeline, tmp_path):
    (folder := tmp_path.resolve() / "in").mkdir()
    (folder / "a.zip").write_bytes(zipped({"a.txt": "Clay", "key.pem": "x"}))
    (folder / ".env").write_text("KILN=1")
    id = wakeline.call("import", path=folder)["source"]
    assert wakeline.call("source list")["sources"][0]["left_out"] == {"secret": 2}
    [group] = wakeline.call("source skipped", id=id)["groups"]
    assert group["paths"] == [str(folder / ".env"), str(folder / "a.zip/key.pem")]
