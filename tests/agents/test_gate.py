"""Opening and hiding places. `test_boundary.py` walks every operation."""

import json
import shutil
from functools import partial

import apsw
import pytest

from tests.sources.folder.repos import Repo, write
from tests.support import eventually
from wakeline.agents.code_projects import is_code_project
from wakeline.agents.relevance import is_about_work
from wakeline.core.errors import NotFound
from wakeline.core.records import Kind, Observation
from wakeline.operations.memory import USER
from wakeline.operations.registry import operations
from wakeline.sources.transcripts.turns import Role, Step, observations
from wakeline.store import assertions
from wakeline.store.migrate import MIGRATIONS

MAIL = "From: Rita <rita@example.org>\nTo: ann@example.org\nSubject: Glaze\n\nThe kiln is mailed.\n"


def seen(wakeline):
    """The last word of each text about the kiln that an agent finds."""
    hits = wakeline.search("kiln", as_agent="codex", limit=50)
    return {hit["text"].split()[-1].strip(".") for hit in hits if "kiln is" in hit["text"]}


def output(wakeline, name, /, **inputs):
    operation = operations()[name]
    result = operation.run(wakeline.memory, USER, json.dumps(inputs).encode())
    return str(list(operation.render(result)))


def states(wakeline):
    return {each["name"]: each["state"] for each in wakeline.call("project list")["places"]}


@pytest.mark.parametrize(
    ("files", "is_code"),
    [
        ("main.py README.md", True),
        ("pyproject.toml README.md", True),
        (".git/HEAD bot.go NOTES.md TODO.md docs/a.md docs/b.md logo.png", True),
        ("diary.md backup.sh", False),
        ("requirements.txt tax.pdf", False),
        ("passwords.csv scan.png tidy.py", False),
        ("diary.md sdk/a.c sdk/b.c sdk/c.c", False),
        ("diary.md app/package.json app/a.js app/b.js", False),
        (".git/HEAD monday.md tuesday.md count.py", False),
        (".obsidian/app.json package.json a.js", False),
        ("package.json " + " ".join(f"{day}.md" for day in range(30)), False),
    ],
)
def test_what_is_a_code_project(tmp_path, files, is_code):
    for name in files.split():
        write(tmp_path / name, "")
    assert is_code_project(str(tmp_path)) is is_code


def test_a_folder_is_closed_until_opened_and_code_inside_it_is_open(wakeline, tmp_path):
    write(tmp_path / "Documents/diary.md", "The kiln is private.")
    write(tmp_path / "Documents/old/bot/pyproject.toml", "")
    write(tmp_path / "Documents/old/bot/README.md", "The kiln is code.")
    wakeline.connect("folder", tmp_path / "Documents")
    wakeline.call("pool open", name="documents")
    assert seen(wakeline) == {"code"}
    assert states(wakeline) == {"bot": "open", "Documents": "closed", "answers": "closed"}
    wakeline.call("project hide", name="Documents")
    assert seen(wakeline) == set()
    wakeline.call("project open", name="Documents")
    assert seen(wakeline) == {"code", "private"}
    with pytest.raises(NotFound):  # it would go on being seen as a part of Documents
        wakeline.call("project hide", name=write(tmp_path / "Documents/tax/a.md", "").parent)


def test_a_folder_is_opened_or_hidden_before_it_is_read(wakeline, tmp_path):
    write(tmp_path / "wiki/glaze.md", "The kiln is shared.")
    Repo(tmp_path / "work/client").commit("Start", {"main.py": "# The kiln is secret."})
    wakeline.call("pause")
    added = wakeline.call("source add", kind="folder", location=tmp_path / "wiki", agents="open")
    assert added["agents"] == "open"
    wakeline.call("source add", kind="folder", location=tmp_path / "work")
    wakeline.call("project hide", name="work")
    assert states(wakeline)[str(tmp_path / "work")] == "hidden"
    wakeline.call("resume")
    eventually(lambda: any("secret" in hit["text"] for hit in wakeline.search("kiln")))
    wakeline.settle()
    assert seen(wakeline) == {"shared"}


def test_a_repository_made_in_a_hidden_folder_exposes_nothing(wakeline, tmp_path):
    write(tmp_path / "work/new/main.py", "# The kiln is new.")
    write(tmp_path / "work/sibling/main.py", "# The kiln is near.")
    wakeline.connect("folder", tmp_path / "work")
    wakeline.call("project hide", name="work")
    Repo(tmp_path / "work/new").commit("Start")
    wakeline.restart()
    eventually(lambda: "new" in states(wakeline))
    wakeline.settle()
    assert seen(wakeline) == set()


def test_imported_mail_follows_its_pool_and_other_imports_stay_closed(wakeline, tmp_path):
    wakeline.call("import", path=write(tmp_path / "glaze.eml", MAIL))
    letter = write(tmp_path / "letter.txt", "The kiln is imported.")
    assert wakeline.call("import", path=letter)["agents"] == "closed"
    assert seen(wakeline) == set()
    for pool in ("messages", "documents"):
        wakeline.call("pool open", name=pool)
    assert seen(wakeline) == {"mailed"}
    wakeline.call("project open", name=letter)
    assert seen(wakeline) == {"mailed", "imported"}


def test_a_vaults_exclusions_follow_its_settings(wakeline, tmp_path):
    settings = write(tmp_path / "vault/.obsidian/app.json", "{}")
    write(tmp_path / "vault/Private/diary.md", "The kiln is private.")
    write(tmp_path / "vault/glaze.md", "The kiln is shared.")
    wakeline.connect("folder", tmp_path / "vault", agents="open")
    for content, expected in (
        (json.dumps({"userIgnoreFilters": ["Private/"]}), {"shared"}),
        ("{}", {"shared", "private"}),
        ("{damaged", set()),
    ):
        settings.write_text(content)
        eventually(lambda expected=expected: seen(wakeline) == expected)
    assert len(wakeline.search("kiln")) == 2


def test_a_command_that_names_a_hidden_project_is_hidden_with_it(wakeline):
    def run(line):
        wakeline.observe(Observation(ref=line, kind=Kind.COMMAND, pool="terminal", text=line))

    wakeline.add("A contract.", project="acme")
    run("grep -r ../acme -e kiln is before")
    run("grep -r acme-free -e kiln is unrelated")
    wakeline.call("project hide", name="acme")
    run("cd ACME && echo kiln is after")
    assert seen(wakeline) == {"unrelated"}
    wakeline.call("project open", name="acme")
    assert seen(wakeline) == {"before", "unrelated", "after"}


def test_lost_settings_reopen_nothing_and_edited_ones_hold(wakeline):
    wakeline.add("The kiln is secret.", pool="notes", project="acme")
    wakeline.add("The kiln is read.", pool="reading")
    wakeline.home.settings.write_text('[agents]\nhidden_projects = ["acme"]\n')
    wakeline.call("pool hide", name="reading")
    wakeline.close()
    wakeline.home.settings.write_text("")
    wakeline.open()
    assert seen(wakeline) == set()
    assert wakeline.call("settings list")["agents"]["hidden_projects"] == ["acme"]
    wakeline.call("settings set", key="agents.pools")
    assert seen(wakeline) == {"read"}
    wakeline.home.settings.write_text("[agents]\nhidden_projects = []\n")
    assert seen(wakeline) == {"read", "secret"}


def test_an_answer_is_open_if_it_is_about_work_or_an_agent_asked(wakeline):
    def recalled(key):
        return wakeline.call("recall", as_agent="codex", key=key)["value"]

    wakeline.call("remember", key="dentist", value="Dr Molar")
    wakeline.call("remember", key="package manager", value="uv")
    wakeline.call("remember", key="home town", value="Tartu", for_agents=True)
    wakeline.call("remember", as_agent="codex", key="time zone", value="UTC")
    wakeline.call("remember", key="time zone", value="EET")
    keys = ("dentist", "package manager", "home town", "time zone")
    assert list(map(recalled, keys)) == [None, "uv", "Tartu", "EET"]
    guess = wakeline.call("remember", as_agent="codex", key="dentist", value="Dr Molar")
    assert guess["trust"] == "assertion"  # a right guess is not told so
    assert wakeline.call("conflict list")["conflicts"] == []
    wakeline.call("remember", key="dentist", value="Dr Canine")
    assert recalled("dentist") is None
    wakeline.call("project open", name="answers")
    assert wakeline.call("recall", as_agent="codex", key="dentist")["trust"] == "fact"


def test_a_word_with_two_meanings_does_not_make_an_answer_about_work():
    about_work = (
        "test command: pytest -q|code style: short functions|default branch: main|linter: Ruff"
        "|favourite editor: Neovim|staging database host: db2|line length: 100"
        "|стиль коммитов: кратко|shell: zsh|licence: MIT|favourite language: Rust"
        "|I prefer small commits|I prefer tabs over spaces|I prefer Rust|I like short replies"
        "|I prefer short functions with descriptive variable naming"
    )
    personal = (
        "door code: 4821|blood test result: low iron|bank branch: Oak Street|branch code: 204"
        "|code: 4821|test result: positive|код от подъезда: 1234|employer: GitHub|library card: 77"
        "|love language: gifts|editor: Maria|I prefer a blood test at the local branch"
        "|I like the code of the library door|I prefer a short review of my therapy log"
        "|I prefer the Oak Street branch|I like black coffee|I love poetry|I prefer a window seat"
    )
    for texts, expected in ((about_work, True), (personal, False)):
        wrong = [it for it in texts.split("|") if is_about_work(*it.split(": ")) is not expected]
        assert wrong == []


def test_a_prompt_brings_what_the_user_opened_and_a_start_does_not(wakeline, tmp_path):
    Repo(tmp_path / "bot").commit("Start", {"main.py": "import os"})
    write(tmp_path / "wiki/damper.md", "The damper actuator jams in frost.")
    wakeline.connect("folder", tmp_path / "bot")
    wakeline.connect("folder", tmp_path / "wiki")

    def told(**inputs):
        asked = {"cwd": tmp_path / "bot", "session": "one", "task": "Mend the damper actuator"}
        return "frost" in wakeline.call("context", as_agent="codex", **asked | inputs)["text"]

    assert not told(only_new=True)
    wakeline.call("project open", name="wiki")
    assert not told(task="")
    assert told(only_new=True)


def test_a_search_leaves_a_receipt_of_what_it_gave(wakeline):
    id = wakeline.add("The kiln is hot.", pool="notes")
    wakeline.search("kiln", as_agent="codex")
    [receipt] = wakeline.call("agents receipts")["receipts"]
    assert (receipt["operation"], [it["id"] for it in receipt["given"]]) == ("search", [id])


def test_a_private_prompt_and_its_reply_are_the_users_alone(wakeline):
    steps = [
        Step(Role.USER, "1", "<PRIVATE>My salary is 91,300.</PRIVATE> The kiln is dear"),
        Step(Role.AGENT, text="On 91,300 the kiln is affordable"),
        Step(Role.USER, "2", "The kiln is cold"),
        Step(Role.AGENT, text="The kiln is unplugged"),
    ]
    wakeline.observe(*observations("Codex", steps))
    assert seen(wakeline) == {"cold", "unplugged"}
    assert wakeline.search("salary")


def test_a_command_belongs_to_the_project_that_it_ran_in_even_without_git(wakeline, tmp_path):
    write(tmp_path / "bot/main.py", "import os")
    wakeline.connect("folder", tmp_path / "bot")
    for folder in (tmp_path / "bot/src", tmp_path / "elsewhere"):
        text, data = f"echo kiln is {folder.name}", {"cwd": str(folder)}
        run = Observation(ref=text, kind=Kind.COMMAND, pool="terminal", text=text, data=data)
        wakeline.observe(run, source="terminal-0")
    assert seen(wakeline) == {"src"}
    wakeline.call("project open", name="terminal-0")
    assert seen(wakeline) == {"src", "elsewhere"}


def test_an_upgrade_closes_what_was_open_by_accident():
    db = apsw.Connection(":memory:")
    scripts = sorted(MIGRATIONS.glob("*.sql"))
    for script in scripts[:9]:
        db.execute(script.read_text()).fetchall()
    filings = {
        ("added", "notes", None, "plain"): "",
        ("added", "notes", None, "a <private>b"): "private",
        ("folder-1", "documents", "Documents", "tax"): "project",
        ("terminal-1", "terminal", None, "ls"): "terminal-1",
        ("import-1", "documents", None, "statement"): "import-1",
        ("import-1", "messages", None, "mail"): "",
    }
    db.executemany(
        """INSERT INTO items VALUES (NULL, ?4, ?1, 'note', ?2, 0, NULL, NULL, NULL, ?3,
           0, 0, 1, 0, 0, x'', '', ?4, '', '[]', '{}', ?4)""",
        filings,
    )
    db.execute(scripts[9].read_text()).fetchall()
    assert [place for (place,) in db.execute("SELECT place FROM items ORDER BY seq")] == [
        *filings.values()
    ]


def test_a_reply_is_hidden_with_a_prompt_that_names_a_hidden_project(wakeline):
    def turn(id, prompt):
        steps = [Step(Role.USER, id, prompt), Step(Role.AGENT, text=f"The kiln is {id}")]
        return list(observations("Codex", steps))

    wakeline.add("A contract.", project="acme")
    wakeline.observe(*turn("before", "Copy ../acme/src"), *turn("unrelated", "Go on"))
    wakeline.call("project hide", name="acme")
    wakeline.observe(*turn("after", "Read ~/acme/plan"))
    for each in turn("slow", "Read ~/acme/terms"):
        wakeline.observe(each)
    assert seen(wakeline) == {"unrelated"}
    wakeline.call("project open", name="acme")
    assert seen(wakeline) == {"before", "unrelated", "after", "slow"}


def test_git_tells_agents_nothing_of_excluded_files(wakeline, tmp_path):
    def told():
        hits = wakeline.search("bot Start", as_agent="codex", limit=50)
        ids = [hit["id"] for hit in hits if hit["kind"] in ("commit", "worktree", "project")]
        said = json.dumps([wakeline.call("show", as_agent="codex", id=id) for id in ids])
        return {word for word in words if word in said}

    words = {"pump", "valve", "resignation", "dismissal", "biopsy", "salaries", "Zenith", "Nadir"}
    files = dict.fromkeys(("pump.py", "personal/resignation.md", "wiki/HR/dismissal.md"), "x")
    files |= {"README": "<private>Made for Nadir.</private>\n\nIt is for Nadir.", "go.mod": ""}
    files |= {"README.md": "Made for Zenith."}
    Repo(tmp_path / "bot").commit("Start", files)
    for name in ("valve.py", "personal/biopsy.md", "wiki/HR/salaries.md"):
        write(tmp_path / "bot" / name, "x")
    write(tmp_path / "bot/wiki/.obsidian/app.json", '{"userIgnoreFilters": ["HR/"]}')
    wakeline.connect("folder", tmp_path / "bot")
    assert told() == words - {"dismissal", "salaries", "Nadir"}
    write(tmp_path / "bot/.wakelineignore", "personal/\nREADME.md\n")
    eventually(lambda: told() == {"pump", "valve"})


def test_a_connected_part_of_a_repository_obeys_the_wakelineignore_above_it(wakeline, tmp_path):
    files = {"docs/a.md": "The kiln is shared.", "docs/pay.md": "The kiln is private."}
    Repo(tmp_path / "bot").commit("Start", files | {".wakelineignore": "pay.md"})
    wakeline.connect("folder", tmp_path / "bot/docs", agents="open")
    assert seen(wakeline) == {"shared"}


@pytest.mark.parametrize("imported", ["vault", "vault/notes", "vault.zip"])
def test_a_vaults_exclusions_hold_when_it_is_imported(wakeline, tmp_path, imported):
    write(tmp_path / "vault/.obsidian/app.json", '{"userIgnoreFilters": ["notes/Health/"]}')
    write(tmp_path / "vault/notes/Health/visit #2.md", "The kiln is private.")
    write(tmp_path / "vault/notes/glaze.md", "The kiln is shared.")
    shutil.make_archive(tmp_path / "vault", "zip", tmp_path, "vault")
    wakeline.call("import", path=tmp_path / imported, agents="open")
    assert seen(wakeline) == {"shared"}
    assert len(wakeline.search("kiln")) == 2


def test_what_is_marked_private_in_a_todo_or_an_answer_is_masked(wakeline):
    wakeline.call("todo add", text="Ask <private>the oncologist</private> tomorrow")
    wakeline.call("remember", key="deploy command", value="<private>make zenith")
    calls = {
        "todo list": {},
        "recall": {"key": "deploy command"},
        "context": {"task": "Ask about the deploy command"},
        "ask": {"question": "What are my todos?"},
    }
    for name, inputs in calls.items():
        told = json.dumps(wakeline.call(name, as_agent="codex", **inputs))
        assert "[masked]" in told
        assert "oncolog" not in told
        assert "zenith" not in told
    assert "oncologist" in json.dumps(wakeline.call("todo list"))


def test_what_opens_a_place_names_the_pools_that_stay_closed(wakeline, tmp_path):
    told = partial(output, wakeline)
    mail = str(write(tmp_path / "box/glaze.eml", MAIL))
    for said in (
        told("import", path=mail, agents="open"),
        told("source add", kind="folder", location=str(tmp_path / "box"), agents="open"),
        told("project open", name=str(tmp_path / "box")),
    ):
        assert "`wakeline pool open messages`" in said
    assert seen(wakeline) == set()

    wakeline.call("pool hide", name="documents")
    letter = str(write(tmp_path / "letter.txt", "The kiln is imported."))
    said = told("import", path=letter, agents="open")
    assert "`wakeline pool open documents`" in said and "Open to agents" not in said
    for pool in ("documents", "messages"):
        wakeline.call("pool open", name=pool)
    assert "Still closed" not in told("import", path=letter, agents="open")
    assert seen(wakeline) == {"mailed", "imported"}
    assert "Hidden from agents" in told("import", path=mail, agents="hidden")
    other = str(mailbox(tmp_path / "other.mbox", "other"))
    assert "`wakeline project hide import-" in told("import", path=other)


def rename_hidden(wakeline, tmp_path):
    Repo(tmp_path / "code/alpha").commit("Start", {"main.py": "import os"})
    wakeline.connect("folder", tmp_path / "code")
    wakeline.call("note write", path="alpha/plan", text="The kiln is secret.")
    wakeline.call("project hide", name="alpha")
    wakeline.close()
    (tmp_path / "code/alpha").rename(tmp_path / "code/beta")
    wakeline.open()
    eventually(lambda: "beta" in states(wakeline), 30)
    wakeline.settle()


def listed_notes(wakeline):
    return [it["path"] for it in wakeline.call("note list", as_agent="codex")["notes"]]


def test_notes_that_use_a_hidden_projects_old_name_are_hidden(wakeline, tmp_path):
    rename_hidden(wakeline, tmp_path)
    id = wakeline.call("note write", path="alpha/plan", text="The kiln is rewritten.")["id"]
    wakeline.call("note move", id=id, path="alpha/old/plan.md")
    write(wakeline.memory.notes.folder.root / "alpha/old/plan.md", "The kiln is edited by hand.")
    wakeline.call("note write", path="Alpha/new", text="The kiln is new.")
    for number, name in enumerate(("alpha", "ALPHA", "Beta")):
        text = f"---\nproject: {name}\n---\nThe kiln is stated."
        wakeline.call("note write", path=f"stated{number}", text=text)
    assert (listed_notes(wakeline), seen(wakeline)) == ([], set())
    wakeline.call("project open", name="beta")
    assert len(listed_notes(wakeline)) == 5


def test_a_note_stays_hidden_when_another_project_takes_the_old_name(wakeline, tmp_path):
    rename_hidden(wakeline, tmp_path)
    Repo(tmp_path / "other/alpha").commit("Begin", {"bot.py": "import sys"})
    wakeline.connect("folder", tmp_path / "other")
    assert states(wakeline)["alpha"] == "open"
    id = wakeline.call("note write", path="alpha/plan", text="The kiln is rewritten.")["id"]
    wakeline.call("note move", id=id, path="alpha/old/plan.md")
    assert (listed_notes(wakeline), seen(wakeline)) == ([], set())
    wakeline.call("note move", id=id, path="plan.md")
    assert seen(wakeline) == {"rewritten"}


@pytest.mark.parametrize("project", [None, "alpha"])
def test_a_note_that_missed_its_projects_rename_is_filed_at_the_start(wakeline, tmp_path, project):
    rename_hidden(wakeline, tmp_path)
    with wakeline.memory.store.write() as db:
        db.execute("UPDATE notes SET project = ?", (project,))
    wakeline.restart()
    wakeline.settle()
    assert listed_notes(wakeline) == []


def test_a_command_with_a_hidden_projects_old_name_is_hidden(wakeline, tmp_path):
    rename_hidden(wakeline, tmp_path)
    line = "grep -r ../alpha -e kiln is late"
    wakeline.observe(Observation(ref=line, kind=Kind.COMMAND, pool="terminal", text=line))
    assert seen(wakeline) == set()
    wakeline.call("project open", name="beta")
    assert seen(wakeline) == {"secret", "late"}


def mailbox(path, word, sender="Rita Glazer", more=""):
    return write(
        path,
        f"From x Mon May  4 10:00:00 2026\nFrom: {sender} <{sender[:3]}@example.org>\n"
        f"To: ann@example.org\nDate: Mon, 4 May 2026 10:00:00 +0000\nSubject: Re: Glaze\n"
        f"Message-ID: <{word}@example.org>\n\n{more}The kiln is {word}.\n",
    )


@pytest.mark.parametrize("by", ["path", "id", "flag"])
def test_an_imported_mailbox_is_hidden_by_itself(wakeline, tmp_path, by):
    def known():
        scope = wakeline.memory.gate.scope()
        with wakeline.memory.store.read() as db:
            said = str(assertions.newest(db, scope, assertions.ANY, 50))
            counted = "SELECT name, place FROM mention_counts JOIN aliases ON seq = alias"
            said += str(
                [name for name, place in db.execute(counted) if place in scope.agent.places]
            )
        return {word for word in ("Zora", "zeppelin") if word in said}

    asked = "Zora, I will send the zeppelin invoice tomorrow. I prefer the zeppelin.\n"
    path = mailbox(tmp_path / "m.mbox", "secret", "Ann Quill", asked)
    path.write_text(path.read_text().replace("To: ann@example.org", "To: Zora Lee <z@example.org>"))
    wakeline.call("import", path=mailbox(tmp_path / "other.mbox", "shared"))
    wish = "hidden" if by == "flag" else None
    id = wakeline.call("import", path=path, me=["Ann Quill"], agents=wish)["source"]
    wakeline.settle()
    assert states(wakeline)[id] == ("hidden" if by == "flag" else "closed")
    wakeline.call("pool open", name="messages")
    if by != "flag":
        assert (states(wakeline)[id], seen(wakeline)) == ("open", {"secret", "shared"})
        wakeline.call("project hide", name=path if by == "path" else id)
    assert (states(wakeline)[id], seen(wakeline), known()) == ("hidden", {"shared"}, set())
    wakeline.restart()
    wakeline.call("import", path=path, me=["Ann Quill"])
    assert seen(wakeline) == {"shared"}
    wakeline.call("project open", name=path)
    assert (seen(wakeline), known()) == ({"secret", "shared"}, {"Zora", "zeppelin"})


def test_a_hidden_chat_stays_so_when_a_later_export_has_it_too(wakeline, tmp_path):
    chat = "04/05/2026, 10:00 - Rita: Hello\n04/05/2026, 10:01 - Ann: The kiln is secret.\n"
    a, b = (write(tmp_path / it / "WhatsApp Chat with Rita.txt", chat) for it in "ab")
    wakeline.call("pool open", name="messages")
    first = wakeline.call("import", path=a, agents="hidden")
    wakeline.call("import", path=b)
    assert seen(wakeline) == set()
    wakeline.call("project open", name=first["source"])
    assert seen(wakeline) == {"secret"}


def test_what_only_a_hidden_mailbox_quotes_is_hidden(wakeline, tmp_path):
    quote = "On Sun, 3 May 2026 at 09:00, Tom <tom@example.org> wrote:\n> Shall we fire the blue"
    quote += " glaze to cone six on Friday, or wait until the new shelves have come?\n>\n> "
    ends = {"a": "The clay is in the shed by the gate.", "b": "The zeppelin is for sale."}
    for name, end in ends.items():
        path = mailbox(tmp_path / f"{name}.mbox", name)
        path.write_text(f"{path.read_text()}\n{quote}{end}\n")
        wakeline.call("import", path=path)
    wakeline.call("pool open", name="messages")
    for name in ends:
        wakeline.call("project hide", name=tmp_path / f"{name}.mbox")
        found = json.dumps(wakeline.search(ends[name], as_agent="codex"))
        assert ends[name] not in found
        wakeline.call("project open", name=tmp_path / f"{name}.mbox")
        assert ends[name] in json.dumps(wakeline.search(ends[name], as_agent="codex"))


def test_hiding_a_mailbox_is_undone(wakeline, tmp_path):
    wakeline.call("pool open", name="messages")
    wakeline.call("import", path=mailbox(tmp_path / "m.mbox", "shared"))
    wakeline.call("project hide", name=tmp_path / "m.mbox")
    wakeline.memory.changes.take_back(None)
    assert seen(wakeline) == {"shared"}


def test_a_connected_folder_is_hidden_by_its_id(wakeline, tmp_path):
    write(tmp_path / "wiki/glaze.md", "The kiln is shared.")
    wakeline.connect("folder", tmp_path / "wiki", agents="open")
    [source] = wakeline.memory.supervisor.sources()
    wakeline.call("project hide", name=source.id)
    assert seen(wakeline) == set()


def test_the_user_is_told_when_a_new_answer_is_as_open_as_the_old(wakeline):
    def recalled():
        return wakeline.call("recall", as_agent="codex", key="dentist")["value"]

    told = partial(output, wakeline, "remember")
    wakeline.call("remember", key="dentist", value="Dr Remix", for_agents=True)
    assert "Agents can read it" in told(key="dentist", value="Dr Closix")
    assert recalled() == "Dr Closix"
    wakeline.call("forget", id=wakeline.call("remember", key="dentist", value="Dr Closix")["id"])
    wakeline.call("remember", key="dentist", value="Dr Closix")
    assert recalled() is None
    assert "Agents" not in told(key="dentist", value="Dr Molar")
    assert recalled() is None
