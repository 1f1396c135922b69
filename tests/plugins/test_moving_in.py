import contextlib
import os
import sqlite3

import pytest

from wakeline.core.errors import InvalidInput

KILN, GLAZE = "3f2b6c1e-0000-4000-8000-00000000000a", "3f2b6c1e-0000-4000-8000-00000000000b"


def database(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def notes_of(wakeline):
    return {note["path"]: note for note in wakeline.call("note list")["notes"]}


def test_opencontext_keeps_its_folders_ids_and_links(wakeline, tmp_path):
    store = tmp_path / ".opencontext"
    database(
        store / "opencontext.db",
        f"""CREATE TABLE folders (id, rel_path, description);
        CREATE TABLE docs (id, folder_id, rel_path, description, stable_id);
        INSERT INTO folders VALUES (1, 'studio', 'All about pots');
        INSERT INTO docs VALUES (1, 1, 'studio/kiln.md', 'Firing', '{KILN}'),
            (2, 1, 'studio/glaze.md', NULL, '{GLAZE}'), (3, 1, '../config.json', '', 'x');""",
    )
    for path, content in {
        "config.json": b'{"key": "withheld"}',
        "contexts/studio/kiln.md": f"Cone six. See [glaze](oc://doc/{GLAZE}).".encode(),
        "contexts/studio/glaze.md": "Синяя глазурь лежит на верхней полке".encode("cp1251"),
        "contexts/.ideas/inbox/mugs.md": b"[//]: # (idea:id=a1 created_at=2026-01-02)\nTall mugs",
    }.items():
        (store / path).parent.mkdir(parents=True, exist_ok=True)
        (store / path).write_bytes(content)
    os.utime(store / "contexts/studio/kiln.md", (1_700_000_000,) * 2)
    mine = wakeline.call("note write", path="studio/glaze", text="My own glaze note")

    with pytest.raises(InvalidInput):  # its notes would be open all the same
        wakeline.call("import", path=store, agents="hidden")
    imported = wakeline.call("import", path=store)
    assert (imported["added"], imported["problem_count"]) == (3, 1)
    listed, kiln = notes_of(wakeline), wakeline.call("note read", id=KILN)
    assert listed["studio/kiln.md"]["description"] == "Firing" and "ideas/inbox/mugs.md" in listed
    assert kiln["links"] == [{"id": GLAZE, "path": "studio/glaze (2).md"}]
    assert kiln["at"].startswith("2023")
    assert wakeline.call("note list")["folders"] == {"studio": "All about pots"}
    assert wakeline.call("note read", id=mine["id"])["text"] == "My own glaze note"
    assert wakeline.search("синяя глазурь")[0]["id"] == GLAZE

    wakeline.call("note write", path="studio/kiln", text="Cone nine now.")
    wakeline.call("forget", id=GLAZE)
    assert wakeline.call("import", path=store / "opencontext.db")["added"] == 0
    assert wakeline.call("note read", id=KILN)["text"] == "Cone nine now."


def test_minecontext_brings_notes_todos_and_typed_contexts(wakeline, tmp_path):
    persist = tmp_path / "MineContext" / "persist"
    database(
        persist / "sqlite/app.db",
        """CREATE TABLE vaults (id, title, content, parent_id, is_folder, is_deleted,
            document_type, created_at DEFAULT '2026-03-01 09:00:00');
        INSERT INTO vaults (id, title, content, parent_id, is_folder, is_deleted, document_type)
        VALUES (1, '../Studio', NULL, NULL, 1, 0, 'vaults'),
            (2, 'A/B', 'Cone six', 1, 0, 0, 'vaults'),
            (3, 'Bin', NULL, NULL, 1, 1, 'vaults'), (4, 'Old', 'Thrown out', 3, 0, 0, 'vaults'),
            (5, 'Monday', 'Mixed celadon all day', NULL, 0, 0, 'DailyReport'),
            (6, NULL, 'No name', NULL, 0, 0, 'Note'),
            (7, NULL, 'No name either', NULL, 0, 0, 'Note');
        CREATE TABLE todo (id, content, start_time, end_time, status, urgency);
        INSERT INTO todo VALUES
            (1, 'Order clay', '2026-03-01T09:00:00Z', '2099-03-05 17:00:00', 0, 3),
            (2, 'Sweep the floor', '2026-03-01T09:00:00Z', '2026-03-02T10:00:00Z', 1, 0),
            (3, NULL, 'never', NULL, 0, 0);
        CREATE TABLE activity (id, title, content, start_time, end_time);
        INSERT INTO activity
        VALUES (1, 'Trimming', 'Trimmed twelve bowls', '2026-03-01 10:00:00', 0);""",
    )
    database(
        persist / "chromadb/chroma.sqlite3",
        """CREATE TABLE collections AS SELECT 'c' id, 'procedural_context' name;
        CREATE TABLE segments AS SELECT 's' id, 'c' collection;
        CREATE TABLE embeddings AS SELECT 1 id, 's' segment_id, 'u1' embedding_id;
        CREATE TABLE embedding_metadata (id, key, string_value);
        INSERT INTO embedding_metadata VALUES (1, 'summary', 'The red button resets the pyrometer'),
            (1, 'keywords', '["thermocouple"]'), (1, 'create_time', '2026-03-01T10:00:00');""",
    )
    assert wakeline.call("import", path=persist.parent)["added"] == 8
    wakeline.settle()
    assert set(notes_of(wakeline)) == {"Studio/A B.md", "Untitled.md", "Untitled (2).md"}
    [pending] = wakeline.call("todo list")["todos"]
    assert (pending["state"], pending["urgency"]) == ("suggested", "high")
    assert pending["due"].startswith("2099-03-05T17:00")
    [done] = wakeline.call("todo list", state="done")["todos"]
    assert done["due"] is None and done["done_at"].startswith("2026-03-02T10:00")
    assert "red button" in wakeline.search("thermocouple", types=["procedural"])[0]["text"]
    assert wakeline.call("assertion list", type="procedural")["assertions"]
    for words in ("celadon", "bowls"):
        assert words in wakeline.search(words)[0]["text"]
        assert words not in str(wakeline.search(words, as_agent="codex"))
    assert wakeline.call("import", path=persist / "sqlite/app.db")["added"] == 0
