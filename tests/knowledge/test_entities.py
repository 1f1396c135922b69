import mailbox

import pytest

from wakeline.core.errors import Conflict, InvalidInput
from wakeline.core.records import Kind, Observation
from wakeline.sources.exports.chats import Chat


def entities(wakeline, **inputs):
    wakeline.settle()
    return {each["name"]: each for each in wakeline.call("entity list", **inputs)["entities"]}


def test_people_projects_tools_and_organisations_are_found(wakeline):
    wakeline.add("Yesterday Anna Petrova said project Atlas needs postgres.", pool="notes")
    wakeline.add("Встреча с Иваном Орловым из ООО «Ромашка».", pool="notes")
    wakeline.add("Signed with Globex Ltd. Rust ate the black gate.", author="Иван Орлов")
    assert {name: each["kind"] for name, each in entities(wakeline).items()} == {
        "Anna Petrova": "person",
        "Иван Орлов": "person",
        "Atlas": "project",
        "PostgreSQL": "tool",
        "Globex": "organisation",
        "Ромашка": "organisation",
    }
    assert entities(wakeline, query="Ivan")["Иван Орлов"]["mentions"] == 2
    assert list(entities(wakeline, query="pg")) == ["PostgreSQL"]


def test_ambiguous_names_stay_apart_until_merged_and_a_merge_can_be_undone(wakeline):
    for author in ("Anna", "Anna Petrova", "Anna Smith"):
        wakeline.add("hello", pool="messages", author=author, ref=author)
    ids = {name: each["id"] for name, each in entities(wakeline).items()}
    assert wakeline.call("entity list")["suggestions"] == []
    wakeline.call("entity merge", id=ids["Anna"], into=ids["Anna Petrova"])
    wakeline.add("hello again", pool="messages", author="Anna", ref="Anna")
    merged = entities(wakeline)["Anna Petrova"]
    assert [alias["name"] for alias in merged["aliases"]] == ["Anna Petrova", "Anna"]
    with pytest.raises(InvalidInput):
        wakeline.call("entity merge", id=ids["Anna Petrova"], into=ids["Anna"])
    wakeline.call("entity unmerge", id=ids["Anna"])
    assert entities(wakeline).keys() == ids.keys()
    with pytest.raises(Conflict):
        wakeline.call("entity unmerge", id=ids["Anna"])


def test_evidence_merges_names_for_as_long_as_it_is_kept(wakeline):
    wakeline.add("hello", pool="messages", author="ap@example.com")
    proof = wakeline.add("hi", pool="messages", author="Anna Petrova <ap@example.com>")
    assert list(entities(wakeline)) == ["Anna Petrova"]
    wakeline.call("forget", id=proof)
    assert list(entities(wakeline)) == ["ap@example.com"]


def test_on_a_list_the_user_deals_with_those_in_their_threads_and_not_with_the_list(
    wakeline, tmp_path
):
    me, ola, ivo = "kit@example.com", "Ola Brandt <ola@example.com>", "Ivo Lund <ivo@example.com>"
    posts = [
        (ola, "Glazium crash", "It crashes whenever I fire.", None),
        (me, "Re: Glazium crash", "Do restart Glazium, as I did in Tromvik.", 0),
        (me, "Cones", "I made them with Orton, as Glazium has Orton cones.", None),
        (me, "More cones", "I fire with Orton.", None),
        *[(ivo, f"News {n}", f"I have news number {n}.", None) for n in range(4)],
    ]
    box = mailbox.mbox(tmp_path / "list.mbox")
    for n, (sender, subject, text, answers) in enumerate(posts):
        headers = f"From: {sender}\nTo: kiln-users@example.org\nSubject: [kiln-users] {subject}"
        headers += "" if sender == me else "\nList-Id: <kiln-users.example.org>"
        headers += "" if answers is None else f"\nIn-Reply-To: <{answers}@example.com>"
        date = f"{n + 1} Jan 2026 10:00 +0000"
        box.add(f"{headers}\nMessage-ID: <{n}@example.com>\nDate: {date}\n\n{text}\n")
    box.close()
    wakeline.call("settings set", key="me", value=me)
    wakeline.call("import", path=str(tmp_path / "list.mbox"))
    assert {name: each["kind"] for name, each in entities(wakeline).items()} == {
        "kiln": "project",
        "Ola Brandt": "person",
        "Glazium": "tool",
    }


def test_only_the_tag_that_names_a_list_is_a_project(wakeline, tmp_path):
    me, box = "ann@example.com", mailbox.mbox(tmp_path / "list.mbox")
    for n, subject in enumerate(["[PATCH v2] Cones", "[RFC] [Kiln] Shelves"] * 3):
        headers = f"From: {me}\nTo: kiln@lists.example.org\nSubject: {subject}"
        date = f"{n + 1} Jan 2026 10:00 +0000"
        box.add(f"{headers}\nMessage-ID: <{n}@example.com>\nDate: {date}\n\nHere is take {n}.\n")
    box.close()
    wakeline.call("settings set", key="me", value=me)
    wakeline.call("import", path=str(tmp_path / "list.mbox"))
    assert {name: each["kind"] for name, each in entities(wakeline).items()} == {"Kiln": "project"}


def test_a_subject_may_name_a_firm_and_a_place_is_none(wakeline):
    sent = {"Tessaly Invoice": "I sent it from Tromvik.", "Re: Tessaly order": "I am in Tromvik."}
    sent["Clay"] = "I agreed it with Tessaly in Tromvik."
    details = {
        "kind": Kind.MESSAGE,
        "pool": "messages",
        "author": "me",
        "data": {"service": "mail"},
    }
    wakeline.observe(*(Observation(ref=it, title=it, text=sent[it], **details) for it in sent))
    assert {it["kind"]: name for name, it in entities(wakeline).items()} == {
        "organisation": "Tessaly"
    }


def test_a_nickname_with_a_status_is_its_owner_and_so_is_a_longer_name_at_one_address(wakeline):
    nicknames = ("kilnrat", "kilnrat|away", "kilnrat_is_here", "anna", "anna_smith")
    for author in (*nicknames, "Omar Said <o@example.com>", "Omar Said Haddad <o@example.com>"):
        wakeline.add("hello", pool="messages", author=author, ref=author)
    assert sorted(entities(wakeline)) == ["Omar Said Haddad", "anna", "anna_smith", "kilnrat"]


def test_the_graph_links_what_appears_together(wakeline):
    said = wakeline.add("We need Redis here", pool="messages", author="Anna", project="kiln")
    wakeline.add("Lovely day", pool="messages", author="Boris", project="loom")
    wakeline.settle()
    graph = wakeline.call("graph", query="kiln")
    names = {each["id"]: each["name"] for each in graph["entities"]}
    assert {(names[k["source"]], k["relation"], names[k["target"]]) for k in graph["links"]} == {
        ("Anna", "takes part in", "kiln"),
        ("kiln", "uses", "Redis"),
        ("Anna", "is mentioned with", "Redis"),
    }
    assert {link["evidence"]["id"] for link in graph["links"]} == {said}


def test_the_forms_of_a_full_name_are_one_person_until_one_is_set_apart(wakeline):
    forms = ["Weber, Ann", "Ann B. Weber", "ANN WEBER <aw@example.com>", "aw@example.com"]
    forms += ["Ann Weber <ann@example.org>", "ann.weber@example.net", "annweber"]
    for n, author in enumerate([*forms, "Ann Miller", "Bob Stone", "Robert Stone", "amiller"]):
        wakeline.add(f"hello {n}", pool="messages", author=author)
    found = entities(wakeline)
    assert {alias["name"] for alias in found["Ann Weber"]["aliases"]} == set(forms)
    offered = wakeline.call("entity list")["suggestions"]
    assert {frozenset((it["entity"]["name"], it["into"]["name"])) for it in offered} == {
        frozenset(("Bob Stone", "Robert Stone")),
        frozenset(("amiller", "Ann Miller")),
    }
    namesake = next(it for it in found["Ann Weber"]["aliases"] if it["name"] == forms[4])
    wakeline.call("entity unmerge", id=namesake["id"])
    assert people(wakeline)[forms[4]] == 1


def test_a_mailbox_lists_those_whom_the_user_deals_with(wakeline, tmp_path):
    me, crowd = (
        "Kit Marsh <kit@example.com>",
        [f"Pat N{'o' * n} <p{n}@example.com>" for n in range(9)],
    )
    mails = [
        (
            me,
            "Ola Brandt <ola@norvik.example>",
            "Glaze",
            "The order from Tessaly came. Ask Norvik.",
        ),
        (me, "Ola Brandt <ola@norvik.example>", "Clay", "I think that Tessaly and Norvik agree."),
        (me, "Kiln Support <support@kiln.example>", "Help", "Is Tessaly late, or is Norvik?"),
        (me, "Evening Shift <evening.shift@example.com>", "Rota", "The rota is up."),
        ("Public Relations <pr@example.com>", me, "Results", "The quarter was good."),
        ("Garden Weekly <hello@garden.example>", me, "Bulbs", "Bulbs are half price."),
        *[
            ("Ivo Lund <ivo@example.com>", ", ".join([me, *crowd]), f"Re: {n}", f"No {n}")
            for n in "abc"
        ],
    ]
    box = mailbox.mbox(tmp_path / "mail.mbox")
    for n, (sender, to, subject, text) in enumerate(mails):
        headers = f"From: {sender}\nTo: {to}\nSubject: {subject}\nMessage-ID: <{n}@example.com>"
        box.add(f"{headers}\nDate: {n + 1} Jan 2026 10:00 +0000\n\n{text}\n")
    box.close()
    wakeline.call("settings set", key="me", value="kit@example.com")
    wakeline.call("import", path=str(tmp_path / "mail.mbox"))
    assert [(name, each["kind"]) for name, each in entities(wakeline).items()] == [
        ("Ola Brandt", "person"),
        ("Tessaly", "organisation"),
        ("Norvik", "organisation"),
        ("Ivo Lund", "person"),
    ]


def test_a_merge_holds_in_search_in_answers_and_after_reading_again(wakeline):
    wakeline.add("The glaze order ships in May.", pool="messages", author="Ann Weber")
    said = wakeline.add("The kiln needs a new fuse.", pool="messages", author="potterbird")
    wakeline.add("The kiln needs a new shelf.", pool="messages", author="Boris Orlov")
    wakeline.settle()

    def found():
        answer = wakeline.call("ask", question="What did Ann Weber say?")["answer"]
        hits = wakeline.call("search", query="Weber")["hits"]
        return "fuse" in answer, said in [hit["id"] for hit in hits if hit["relevant"]]

    assert found() == (False, False)
    wakeline.call("entity merge", id="potterbird", into="ann weber")
    wakeline.memory.knowledge.rebuild()
    assert people(wakeline) == {"Ann Weber": 2, "Boris Orlov": 1}
    assert found() == (True, True)


def test_a_login_joins_its_name_unless_that_has_an_address_elsewhere(wakeline):
    authors = ("Ann Weber", "aweber2@example.com", "Jin Park <jin@a.example>", "jpark@b.example")
    for author in authors:
        wakeline.add(f"A word from {len(author)}", author=author, pool="messages")
    assert people(wakeline) == {"Ann Weber": 2, "Jin Park": 1, "jpark@b.example": 1}


def test_a_firm_is_one_with_its_initials(wakeline):
    wakeline.add("Harbour Lights Trading Ltd sent the terms.", author="me")
    wakeline.add("We have a contract with HLT now.", author="me")
    assert list(entities(wakeline, kind="organisation")) == ["Harbour Lights Trading"]


def people(wakeline):
    return {name: each["mentions"] for name, each in entities(wakeline, kind="person").items()}


def test_namesakes_part_when_a_second_appears_and_join_when_it_is_forgotten(wakeline):
    wakeline.add("Met with Alex from Acme about pricing.", pool="notes")
    wakeline.add("Alex said that the price is fine.", pool="notes")
    assert people(wakeline) == {"Alex": 2}
    other = wakeline.add("My brother Alex said hello.", pool="notes")
    assert people(wakeline) == {"Alex (Acme)": 1, "Alex (brother)": 1, "Alex": 1}
    wakeline.call("forget", id=other)
    assert people(wakeline) == {"Alex": 2}


def test_a_first_name_means_one_person_only_within_its_chat(wakeline):
    for chat, author in enumerate(("Саша", "Саша", "Иван Орлов", "Иван Орлов")):
        wakeline.observe(*Chat("Telegram", chat, None, direct=True).message(1, author, "да", None))
    wakeline.settle()
    listed = wakeline.call("entity list")["entities"]
    assert [(it["name"], it["mentions"]) for it in listed] == [
        ("Иван Орлов", 2),
        ("Саша", 1),
        ("Саша", 1),
    ]


@pytest.mark.parametrize("thread", ["chat:e738ab8178438cd3", "e738ab8178438cd3"])
def test_the_key_of_a_chat_is_in_no_name(wakeline, thread):
    details = {"author": "Noor", "thread": thread, "data": {"direct": True}}
    wakeline.observe(Observation(ref="1", kind=Kind.MESSAGE, pool="messages", text="hi", **details))
    assert [alias["name"] for alias in entities(wakeline)["Noor"]["aliases"]] == ["Noor"]


def test_a_merge_holds_when_a_namesake_appears_later(wakeline):
    wakeline.add("hello", pool="messages", author="Anna", project="kiln")
    wakeline.add("hi", pool="messages", author="Anna Petrova")
    ids = {name: each["id"] for name, each in entities(wakeline).items()}
    wakeline.call("entity merge", id=ids["Anna"], into=ids["Anna Petrova"])
    wakeline.add("hey", pool="messages", author="Anna", project="loom")
    assert people(wakeline) == {"Anna Petrova": 2, "Anna (loom)": 1}
    wakeline.call("entity unmerge", id=ids["Anna"])
    assert people(wakeline) == {"Anna Petrova": 1, "Anna": 1, "Anna (loom)": 1}


def test_names_that_share_a_robots_address_stay_apart(wakeline):
    for name in ("Anna Petrova", "Boris Ivanov"):
        wakeline.add("New comment", pool="messages", author=f"{name} <noreply@example.com>")
    assert people(wakeline) == {"Anna Petrova": 1, "Boris Ivanov": 1}


def test_an_agent_is_no_person(wakeline):
    wakeline.call("note write", "claude", path="plan.md", text="The queue runs on Redis.")
    assert list(entities(wakeline)) == ["Redis"]


def test_a_project_does_not_use_what_the_user_rejected(wakeline):
    wakeline.add("We decided to use postgres for the job queue.", pool="notes", project="kiln")
    wakeline.settle()
    assert [link["relation"] for link in wakeline.call("graph")["links"]] == ["uses"]
    (said,) = wakeline.call("assertion list", predicate="statement")["assertions"]
    wakeline.call("reject", id=said["id"])
    assert [link["relation"] for link in wakeline.call("graph")["links"]] == ["is mentioned with"]


@pytest.mark.parametrize("by", ["Boris Lenz", "boris@lenz.example", "id"])
def test_unmerging_gives_back_the_person_who_was_merged(wakeline, by):
    boris = ["Boris Lenz <boris@lenz.example>", "Boris Lenz <bl@work.example>"]
    for author in (*boris, "Rita Okafor <rita@okafor.example>"):
        wakeline.add("hello", pool="messages", author=author, ref=author)
    before = entities(wakeline)
    for _ in range(2):
        merged = wakeline.call("entity merge", id="Boris Lenz", into="Rita Okafor")
        with pytest.raises(Conflict):
            wakeline.call("entity unmerge", id="Rita Okafor")
        [id] = (alias["id"] for alias in merged["aliases"] if alias["name"] == boris[0])
        wakeline.call("entity unmerge", id=id if by == "id" else by)
        assert entities(wakeline) == before
    assert wakeline.call("entity unmerge", id="bl@work.example")["name"] == boris[1]
