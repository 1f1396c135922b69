import hashlib
import os
import random
import shutil
import time

import pytest

from tests.support import eventually, traces_of
from wakeline.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from wakeline.notes.files import NotesFolder
from wakeline.notes.outline import outline

KILN = "# Kiln\n\nFire the blue glaze to cone six, then cool slowly overnight with the vent shut.\n"


def write(wakeline, path, text, **more):
    return wakeline.call("note write", path=path, text=text, **more)


def paths(wakeline):
    return {note["id"]: note["path"] for note in wakeline.call("note list")["notes"]}


def test_a_note_is_a_plain_file_with_a_manifest_entry(wakeline, home):
    id = write(wakeline, "studio/kiln", KILN)["id"]
    assert (home.notes / "studio/kiln.md").read_text() == KILN
    [entry] = wakeline.call("note list", folder="studio")["notes"]
    assert (entry["id"], entry["hash"]) == (id, hashlib.sha256(KILN.encode()).hexdigest())
    assert entry["description"].startswith("Fire the blue glaze")
    assert wakeline.call("note list", folder="stud")["notes"] == []


def test_revisions_cost_only_their_changes_and_are_forgotten_whole(wakeline, monkeypatch):
    monkeypatch.setattr("wakeline.store.notes.WHOLE_EVERY", 10)
    chance, texts = random.Random(0), []
    text = "".join(f"Shelf {n} holds the «чашки», glazed{' ' * (n % 2)}.\n" for n in range(100))
    for _ in range(25):
        for edit in chance.choices(["", "zebrawood ", '"\\\n\n', "🏺, ", text[500:700]], k=3):
            at = chance.randrange(len(text))
            text = text[:at] + edit + text[at + chance.randint(1, 40) :]
        texts.append(text)
        id = write(wakeline, "shelves.md", text)["id"]

    assert [wakeline.call("note read", id=id, revision=n + 1)["text"] for n in range(25)] == texts
    listed = wakeline.call("note history", id=id)["revisions"]
    assert [it["bytes"] for it in listed] == [len(it.encode()) for it in reversed(texts)]
    with wakeline.memory.store.write() as db:
        assert db.execute("SELECT sum(length(text)) FROM note_revisions").get < 5 * len(text)
        db.execute("DELETE FROM note_revisions WHERE revision = 12")  # as a salvage may leave it
    with pytest.raises(NotFound):
        wakeline.call("note read", id=id, revision=11)
    assert wakeline.call("note read", id=id, revision=10)["text"] == texts[9]
    wakeline.call("forget", id=id)
    assert traces_of(wakeline.memory.store, "zebrawood") == 0


def test_every_revision_can_be_read_compared_and_restored(wakeline):
    id = write(wakeline, "kiln.md", KILN)["id"]
    assert write(wakeline, "kiln.md", KILN.replace("six", "nine"))["revision"] == 2
    assert wakeline.call("note read", id=f"{id}@1")["text"] == KILN
    assert "+Fire the blue glaze to cone nine" in wakeline.call("note diff", id=id)["diff"]
    assert wakeline.call("note restore", id=id, revision=1)["revision"] == 3
    assert wakeline.call("note read", id=id)["text"] == KILN
    assert [r["revision"] for r in wakeline.call("note history", id=id)["revisions"]] == [3, 2, 1]


def test_a_write_over_an_outside_edit_is_refused(wakeline, home):
    write(wakeline, "kiln.md", KILN)
    (home.notes / "kiln.md").write_text("edited elsewhere")
    with pytest.raises(Conflict, match="changed since it was read"):
        write(wakeline, "kiln.md", "mine", revision=1)
    assert (home.notes / "kiln.md").read_text() == "edited elsewhere"


def test_an_outside_edit_is_noticed_unasked(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    (home.notes / "kiln.md").write_bytes("Смета на забор и калитку для дачи".encode("cp1251"))
    eventually(lambda: wakeline.call("show", id=id)["text"].startswith("Смета на забор"))


def test_a_note_that_stays_empty_is_a_revision(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    (home.notes / "kiln.md").write_text("")
    eventually(lambda: wakeline.call("show", id=id)["text"] == "")


def test_the_id_survives_a_move_with_an_edit_while_stopped(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    wakeline.close()
    (home.notes / "kiln.md").unlink()
    (home.notes / "other.md").write_text("Something else entirely")
    (home.notes / "firing.md").write_text(KILN + "Check the shelf.\n")
    wakeline.open()
    assert paths(wakeline)[id] == "firing.md"


def test_a_backup_copy_does_not_take_the_id(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    wakeline.call("pause")
    shutil.copy(home.notes / "kiln.md", home.notes / "backup.md")
    (home.notes / "kiln.md").write_text("All new")
    assert paths(wakeline)[id] == "kiln.md"


def test_ids_follow_files_through_random_renames_and_swaps(wakeline, home):
    rng = random.Random(7)
    where = {write(wakeline, f"{n}.md", f"note number {n}")["id"]: f"{n}.md" for n in range(6)}
    wakeline.call("pause")
    for turn in range(40):
        one, other = rng.sample(sorted(where), 2)
        spare = f"moved-{turn}.md"
        (home.notes / where[one]).rename(home.notes / spare)
        if rng.random() < 0.5:
            (home.notes / where[other]).rename(home.notes / where[one])
            where[other] = where[one]
        where[one] = spare
        if rng.random() < 0.5:
            assert paths(wakeline) == where
    assert paths(wakeline) == where


def test_a_deleted_note_comes_back(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    (home.notes / "kiln.md").unlink()
    assert paths(wakeline) == {}
    wakeline.call("note restore", id=id)
    assert paths(wakeline) == {id: "kiln.md"}
    assert wakeline.call("show", id=id)["text"] == KILN


def test_links_survive_a_move(wakeline):
    glazes = write(wakeline, "glazes.md", "See [[Kiln]].")["id"]
    kiln = write(wakeline, "studio/kiln.md", "Uses [glazes](../glazes.md).")["id"]
    wakeline.call("note move", id=kiln, path="archive/oven.md")
    write(wakeline, "glazes.md", "Edited. See [[Kiln]].")
    note = wakeline.call("note read", id=kiln)
    assert [link["id"] for link in note["links"] + note["backlinks"]] == [glazes, glazes]


@pytest.mark.parametrize("removal", ["note delete", "forget"])
def test_a_link_passes_to_the_namesake_of_a_note_that_goes(wakeline, removal):
    near, far = (write(wakeline, path, path)["id"] for path in ("kiln.md", "old/kiln.md"))
    index = write(wakeline, "index.md", "See [[Kiln]].")["id"]
    wakeline.call(removal, id=near)
    assert [link["id"] for link in wakeline.call("note read", id=far)["backlinks"]] == [index]


def test_a_move_never_overwrites(wakeline):
    id = write(wakeline, "a.md", "a")["id"]
    write(wakeline, "b.md", "b")
    with pytest.raises(Conflict):
        wakeline.call("note move", id=id, path="b.md")


@pytest.mark.parametrize(
    "path", ["../x.md", "/tmp/x.md", "a/../../x.md", "a\\..\\x.md", "C:x.md", ".git/x", "out/x.md"]
)
def test_paths_cannot_leave_notes(wakeline, home, tmp_path, path):
    (home.notes / "out").symlink_to(tmp_path)
    with pytest.raises(InvalidInput):
        write(wakeline, path, "text")


def test_agents_get_neither_hidden_notes_nor_secrets(wakeline):
    wakeline.add("a line of code", project="skunk", pool="code")
    hidden = write(wakeline, "skunk/plan.md", "the plan")["id"]
    open_note = write(wakeline, "open.md", "[[plan]] password = hunter2hunter2")["id"]
    wakeline.call("settings set", key="agents.hidden_projects", value="skunk")
    seen = wakeline.call("note read", as_agent="codex", id=open_note)
    assert "hunter2" not in seen["text"]
    assert seen["links"] == []
    assert len(wakeline.call("note list", as_agent="codex")["notes"]) == 1
    with pytest.raises(NotFound):
        wakeline.call("note read", as_agent="codex", id=hidden)
    with pytest.raises(Forbidden):
        write(wakeline, "skunk/plan.md", "overwritten", as_agent="codex")


def test_what_an_agent_writes_is_not_the_users_words(wakeline):
    id = write(wakeline, "log.md", "I'll rewrite it all by Friday", as_agent="codex")["id"]
    assert wakeline.call("show", id=id)["author"] == "agent:codex"


def test_forgetting_a_note_takes_its_file_and_history(wakeline, home):
    id = write(wakeline, "kiln.md", KILN)["id"]
    assert wakeline.call("forget", since="2000-01-01")["items"] == 0
    wakeline.call("forget", id=id)
    assert not (home.notes / "kiln.md").exists()
    with pytest.raises(NotFound):
        wakeline.call("note read", id=id, revision=1)


def test_a_file_that_is_not_text_does_not_stop_the_other_notes(wakeline, home):
    write(wakeline, "kiln.md", KILN)
    (home.notes / "damaged.md").write_bytes(bytes(range(32)) * 9)
    (home.notes / "glaze.md").write_text("Tenmoku needs more iron.")
    assert sorted(paths(wakeline).values()) == ["glaze.md", "kiln.md"]
    with pytest.raises(Conflict, match="not a readable note"):
        write(wakeline, "damaged.md", "mine")


def test_a_name_that_only_ends_like_another_is_no_hint_of_a_move(wakeline, home):
    id = write(wakeline, "workplan.md", "alpha beta gamma delta epsilon zeta")["id"]
    (home.notes / ".draft").write_text("alpha beta gamma one two three")
    (home.notes / "workplan.md").unlink()
    (home.notes / ".draft").rename(home.notes / "plan.md")
    assert id not in paths(wakeline)


@pytest.mark.parametrize(
    "text",
    [
        "---\nproject: pump\n---",
        "--- \r\nproject: pump\r\n--- \r\nThe seal leaks.",
        "\n---\nproject: pump\n...\nThe seal leaks.",
    ],
)
def test_front_matter_as_editors_save_it_keeps_a_note_in_its_project(text):
    assert outline("seal.md", text, {}).project == "pump"


def test_a_folded_description_is_not_taken_for_its_mark():
    text = "---\ndescription: >-\n  On seals\n---\nThe seal leaks."
    assert outline("seal.md", text, {}).summary == "The seal leaks."


def test_a_secret_is_redacted_before_the_summary_cuts_it_in_two(wakeline):
    write(wakeline, "deploy.md", "word " * 28 + "ghp_" + "a1B2c3D4e5" * 4)
    [entry] = wakeline.call("note list")["notes"]
    assert entry["description"].endswith("[redacted]")


@pytest.mark.parametrize("path", ["plan: june", "a/nul", "COM1.old", "why?", "drafts./a"])
def test_a_name_that_windows_would_misplace_is_refused_there(tmp_path, monkeypatch, path):
    folder = NotesFolder(tmp_path)
    assert folder.check(path) == f"{path}.md"
    monkeypatch.setattr("sys.platform", "win32")
    assert folder.check("console/null") == "console/null.md"
    with pytest.raises(InvalidInput, match="Windows"):
        folder.check(path)


LOGINS = """# Logins

Router password:
meadowlark

Mail password:
riverstone

DB_PASSWORD=hunter22
"""


def rewrite(wakeline, edit, agent="claude"):
    id = write(wakeline, "logins.md", LOGINS)["id"]
    seen = wakeline.call("note read" if agent else "show", as_agent=agent, id=id)["text"]
    assert "hunter22" not in seen
    wakeline.call("note write", as_agent=agent, path="logins.md", text=edit(seen))
    return wakeline.call("note read", id=id)["text"]


def swap_logins(text):
    title, router, mail, rest = text.split("\n\n")
    return "\n\n".join([title, mail, router, rest])


def without_router(text):
    title, _, *rest = text.split("\n\n")
    return "\n\n".join([title, *rest])


@pytest.mark.parametrize("agent", ["claude", None])
def test_a_note_that_is_read_and_written_back_keeps_its_secrets(wakeline, agent):
    for edit in (
        lambda text: text + "Ask Sam about the VPN.\n",
        lambda text: text.replace("DB_PASSWORD", "export STAGING_DB_PASSWORD"),
        lambda text: text.replace("Router", "Attic router"),
        swap_logins,
        without_router,
    ):
        assert rewrite(wakeline, edit, agent) == edit(LOGINS)


def test_an_agent_cannot_uncover_a_secret_by_editing_its_label(wakeline, home):
    with pytest.raises(InvalidInput, match="Nothing was written"):
        rewrite(wakeline, lambda text: text.replace("Router password", "Router colour"))
    assert (home.notes / "logins.md").read_text() == LOGINS


def test_a_mask_that_could_stand_for_any_secret_is_refused(wakeline, home):
    with pytest.raises(InvalidInput, match="not clear which secret"):
        rewrite(wakeline, lambda text: "One is left:\n[masked]\n")
    assert (home.notes / "logins.md").read_text() == LOGINS


def test_a_new_file_that_is_seen_while_still_empty_is_not_yet_a_note(wakeline, home):
    write(wakeline, "kiln.md", KILN)
    (home.notes / "damaged.md").touch()
    os.utime(home.notes / "damaged.md", (time.time() + 0.9,) * 2)  # leaves a slow machine time
    assert list(paths(wakeline).values()) == ["kiln.md"]
    (home.notes / "damaged.md").write_bytes(bytes(range(32)) * 9)
    assert list(paths(wakeline).values()) == ["kiln.md"]


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\r\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\n")],
)
def test_a_file_keeps_its_line_ends_and_its_mark(wakeline, home, encoding, end):
    file = home.path / "notes/kiln.md"
    file.write_bytes(f"Обжиг{end}".encode(encoding))
    note = wakeline.call("note read", id="kiln")
    wakeline.call("note edit", id=note["id"], text=note["text"] + "Glaze\n")
    assert file.read_bytes() == f"Обжиг{end}Glaze{end}".encode(encoding)
    assert wakeline.call("note read", id="kiln")["text"] == "Обжиг\nGlaze\n"


def test_an_edit_of_a_deleted_note_overwrites_no_other(wakeline):
    id = wakeline.call("note write", path="kiln", text="Cone six")["id"]
    wakeline.call("note move", id=id, path="oven")
    wakeline.call("note delete", id=id)
    other = wakeline.call("note write", path="spare", text="Bread")["id"]
    wakeline.call("note move", id=other, path="oven")
    with pytest.raises(Conflict):
        wakeline.call("note edit", id=id, text="Cone ten", revision=1)
    assert wakeline.call("note edit", id=id, text="Cone ten", revision=0)["path"] == "oven (2).md"
    assert wakeline.call("note read", id="oven")["text"] == "Bread"


def test_links_prefer_their_own_folder_and_outlive_moves(wakeline):
    paths = ("plan", "b/plan", "b/plan (2)", "b/deep/list", "gone")
    ids = {path: wakeline.call("note write", path=path, text=path)["id"] for path in paths}
    text = '[[Plan]] [[deep/list]] [[gone]] [a](../plan.md "Top") [b](<plan (2).md>)\n[c]: plan.md'
    index = wakeline.call("note write", path="b/index", text=text)["id"]
    wakeline.call("note move", id="gone", path="went")
    wakeline.call("note delete", id=ids["gone"])
    ids["gone"] = wakeline.call("note write", path="c/gone", text="Its heir")["id"]
    for number, id in enumerate([index, *ids.values()]):
        wakeline.call("note move", id=id, path=f"moved/{number}")
    wanted = {"[[plan]]": "b/plan", "[[deep/list]]": "b/deep/list", "[[gone]]": "gone"}
    wanted |= {"../plan.md": "plan", "plan (2).md": "b/plan (2)", "plan.md": "b/plan"}
    for link, path in wanted.items():
        assert wakeline.call("note follow", id=index, link=link)["id"] == ids[path], link
