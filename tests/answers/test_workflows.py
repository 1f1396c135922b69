from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.answers.world import NOW, THEN, articles, commit, message
from wakeline.answers.navigator.navigator import BuiltInNavigator
from wakeline.answers.workflows import frames
from wakeline.answers.workflows.frames import Example
from wakeline.core import clock
from wakeline.core.errors import Conflict, Forbidden, InvalidInput, NotFound


def receipt(client, question, **inputs):
    return client.call("ask", question=question, **inputs)["receipt"]


def refs(receipt):
    return [citation["ref"] for citation in receipt["evidence"]]


def learnt(client, **inputs):
    return [
        each for each in client.call("workflow list", **inputs)["workflows"] if not each["built_in"]
    ]


def everything_kept(client):
    with client.memory.store.read() as db:
        return str(
            [db.execute(f"SELECT * FROM {name}").fetchall() for name in ("workflows", "wordings")]
        ).lower()


@pytest.fixture
def reader(wakeline):
    wakeline.call("add", items=articles())
    wakeline.settle()
    return wakeline


def test_the_same_question_runs_its_workflow_on_fresh_data_after_a_restart(reader, monkeypatch):
    first = receipt(reader, "Articles on RAG")
    reader.restart()
    monkeypatch.delattr(BuiltInNavigator, "readings")
    reader.add("Evaluating RAG pipelines", ref="new", pool="reading")
    again = receipt(reader, "  articles on rag? ")
    assert (first["route"], again["route"]) == ("navigated", "workflow")
    assert again["workflow"] == first["workflow"]
    assert set(refs(again)) == {"RAG", "new"}


def test_a_period_stays_relative(wakeline, monkeypatch):
    wakeline.observe(commit("Glaze", NOW, "kiln", {"a.py": 5}))
    id = receipt(wakeline, "Compare my Python vs Rust activity this month")["workflow"]
    assert wakeline.call("workflow run", id=id)["data"]["comparison"][0]["lines"] == 5
    monkeypatch.setattr(clock, "now", lambda: NOW + timedelta(days=32))
    assert wakeline.call("workflow run", id=id)["data"]["comparison"][0]["lines"] == 0


def test_three_of_a_shape_make_a_template(reader):
    asked = [
        receipt(reader, f"articles on {topic}")
        for topic in ("RAG", "agents", "sourdough", "Kubernetes")
    ]
    assert [each["route"] for each in asked] == ["navigated"] * 3 + ["workflow"]
    assert refs(asked[-1]) == ["Kubernetes"]
    template = asked[-1]["workflow"]
    assert (
        reader.call("workflow show", id=template)["workflow"]["question"] == "articles on {topic}"
    )
    run = reader.call("workflow run", id=template, params={"topic": "beekeeping"})
    assert refs(run["receipt"]) == ["beekeeping"]
    for near_miss in (
        "articles on RAG last year",
        "articles on RAG from Anna",
        "articles on RAG, and my todos",
    ):
        assert receipt(reader, near_miss)["route"] == "navigated"
    with pytest.raises(InvalidInput, match="no parameter"):
        reader.call("workflow run", id=template, params={"colour": "red"})


def test_a_template_refuses_words_for_how_many_to_show(wakeline):
    wakeline.observe(commit("Glaze", NOW, "kiln", {"a.py": 5}))
    *_, last = [receipt(wakeline, f"the newest {few} patches I have made") for few in "2345"]
    with pytest.raises(InvalidInput, match="`few`"):
        wakeline.call("workflow run", id=last["workflow"], params={"few": "three"})


def test_a_template_with_several_parameters(wakeline):
    wakeline.observe(commit("All", NOW, "kiln", {"a.py": 1, "b.rs": 2, "c.go": 3, "d.java": 4}))
    for sides in ("Python vs Rust this month", "Go vs Rust this week", "Java vs Python this month"):
        receipt(wakeline, f"Compare {sides}")
    answer = wakeline.call("ask", question="Compare Java vs Go today")
    assert answer["receipt"]["route"] == "workflow"
    assert [row["lines"] for row in answer["data"]["comparison"]] == [4, 3]


def test_a_shape_that_nobody_foresaw(wakeline):
    things = {"kiln": 41, "lathe": 52, "bandsaw": 63, "air compressor": 74}
    for thing, number in things.items():
        wakeline.add(f"The serial number of the {thing} is SN-{number}.", ref=thing)
    wakeline.settle()
    asked = [receipt(wakeline, f"What is the serial number of the {thing}?") for thing in things]
    assert [each["route"] for each in asked] == ["navigated"] * 3 + ["workflow"]
    assert [refs(each)[0] for each in asked] == list(things)


def test_a_loose_template_does_not_swallow_another_kind_of_question(reader):
    for thing in ("sourdough starter", "brood swarming", "beekeeping hive"):
        assert receipt(reader, f"Tell me something of my {thing}")["workflow"]
    assert receipt(reader, "Tell me something of my productivity dashboard")["route"] == "navigated"


def test_no_template_is_a_single_word_between_two_holes():
    questions = ("why kiln broke", "who kiln owns", "my kiln notes")
    first, *others = (Example(each, {"question": each}) for each in questions)
    assert frames.learn(first, others) is None


def test_a_reading_that_lost_competes_again(wakeline):
    question = "How many messages are there about the kiln?"
    wakeline.call("remember", key=question, value="a dozen")
    asked = [receipt(wakeline, question) for _ in range(2)]
    assert [(it["kind"], it["route"]) for it in asked] == [
        ("fact", "navigated"),
        ("fact", "workflow"),
    ]
    wakeline.call("add", items=[message("Anna", "The kiln is hot.", THEN, "t")])
    assert receipt(wakeline, question)["kind"] == "tally"


def test_a_question_that_an_older_navigator_misread_is_read_anew(reader):
    question = "Which colour is the zeppelin?"
    listing = receipt(reader, "Articles on RAG")["workflow"]
    with reader.memory.store.write() as db:
        db.execute("UPDATE workflows SET basis = 'old', question = ?", (question,))
        digest = reader.memory.answers._learner.digest(question, "")
        db.execute("INSERT INTO wordings VALUES (?, ?, ?)", (digest, listing, question))
    assert [reader.call("ask", question=question)["sufficient"] for _ in range(2)] == [False, False]


def test_from_and_to_never_run_each_other(wakeline):
    people = ("Anna", "Boris", "Chloe", "Daniel", "Daniela")
    for name in people:
        sent = {name: f"from {name}", "me": f"to {name}"}
        wakeline.call(
            "add",
            items=[
                message(author, "See you there", THEN, name) | {"ref": ref}
                for author, ref in sent.items()
            ],
        )
    for direction in ("from", "to"):
        asked = [receipt(wakeline, f"Messages {direction} {name}") for name in people]
        assert [refs(each) for each in asked] == [[f"{direction} {name}"] for name in people]
        assert [each["route"] for each in asked] == ["navigated"] * 3 + ["workflow"] * 2
    assert refs(receipt(wakeline, "Что я писал Борису?")) == ["to Boris"]
    assert refs(receipt(wakeline, "Сообщения от Анны")) == ["from Anna"]


def test_a_new_source_rebuilds_a_workflow_under_its_id(reader, tmp_path):
    id = receipt(reader, "Articles on RAG")["workflow"]
    (tmp_path / "folder").mkdir()
    reader.connect("folder", tmp_path / "folder")
    rebuilt, after = receipt(reader, "Articles on RAG"), receipt(reader, "Articles on RAG")
    assert (rebuilt["workflow"], rebuilt["navigator"]) == (id, "built-in")
    assert (after["workflow"], after["navigator"], after["notices"]) == (id, None, [])


def test_name_pin_and_delete(reader):
    id, other = (receipt(reader, f"Articles on {topic}")["workflow"] for topic in ("RAG", "agents"))
    reader.call("workflow name", id=id, name="rag")
    reader.call("workflow pin", id="rag")
    assert refs(reader.call("workflow run", id="rag")["receipt"]) == ["RAG"]
    assert [(each["id"], each["runs"]) for each in learnt(reader)] == [(id, 2), (other, 1)]
    for taken in ("rag", "dashboard"):
        with pytest.raises(Conflict):
            reader.call("workflow name", id=other, name=taken)
    reader.call("workflow delete", id="rag")
    with pytest.raises(NotFound):
        reader.call("workflow run", id=id)
    assert receipt(reader, "Articles on RAG")["route"] == "navigated"


def test_a_name_outlasts_a_built_in_workflow_that_comes_later(reader):
    id = receipt(reader, "Articles on RAG")["workflow"]
    with reader.memory.store.write() as db:
        db.execute("UPDATE workflows SET name = 'failures' WHERE id = ?", (id,))
    assert refs(reader.call("workflow run", id="failures")["receipt"]) == ["RAG"]
    assert reader.call("workflow show", id="failures")["workflow"]["id"] == id
    reader.call("workflow delete", id="failures")
    assert reader.call("workflow show", id="failures")["workflow"]["built_in"]


def test_a_wrong_answer_is_read_another_way(reader):
    first = receipt(reader, "Articles on RAG")
    reader.call("workflow wrong", id=first["workflow"])
    second = receipt(reader, "Articles on RAG")
    assert (second["route"], first["kind"]) == ("navigated", "listing")
    assert second["kind"] != "listing"


def test_an_agent_neither_learns_nor_hijacks_the_users_questions(reader):
    id = receipt(reader, "Articles on sourdough")["workflow"]
    assert learnt(reader, as_agent="codex") == []
    with pytest.raises(NotFound):
        reader.call("workflow show", id=id, as_agent="codex")
    with pytest.raises(Forbidden):
        reader.call("workflow delete", id=id, as_agent="codex")
    handed = reader.call("workflow run", id=id, as_agent="codex")
    assert (handed["answer"], handed["receipt"]["params"]) == ("", {})
    assert receipt(reader, "Articles on sourdough", as_agent="codex")["route"] == "navigated"

    plan = {"steps": {"hits": {"op": "find", "text": "Kubernetes", "limit": 1}}}
    reader.call("plan run", plan=plan, question="Articles on RAG", as_agent="codex")
    assert refs(receipt(reader, "Articles on RAG", as_agent="codex")) == ["Kubernetes"]
    assert refs(receipt(reader, "Articles on RAG")) == ["RAG"]


def test_forgetting_takes_the_wordings_that_only_it_explained(reader):
    tour = reader.add("The zeppelin tour leaves from Friedrichshafen.", pool="notes")
    second = reader.add("RAG needs good chunking.", pool="reading")
    reader.settle()
    id = receipt(reader, "Where does the zeppelin tour leave from?")["workflow"]
    kept = receipt(reader, "Articles on RAG")["workflow"]
    assert "zeppelin" in everything_kept(reader)
    reader.call("forget", id=tour)
    reader.call("forget", id=second)
    assert "zeppelin" not in everything_kept(reader)
    assert [each["id"] for each in learnt(reader)] == [kept]
    assert reader.call("workflow run", id=id)["data"] == {}


def test_forgetting_reaches_a_word_that_a_plan_only_rules_out(reader):
    tour = reader.add("The zeppelin tour leaves from Friedrichshafen.", pool="notes")
    reader.settle()
    reader.call("plan run", plan={"steps": {"rest": {"op": "find", "without": "zeppelin"}}})
    assert "zeppelin" in everything_kept(reader)
    reader.call("forget", id=tour)
    assert "zeppelin" not in everything_kept(reader)


def test_a_secret_in_a_question_is_not_learnt(reader):
    token = "ghp_" + "a1B2" * 9
    reader.call("ask", question=f"Articles on RAG {token}")
    assert token.lower() not in everything_kept(reader)


WORDS = st.lists(
    st.sampled_from(["from", "to", "anna", "notes", "(x", "C++", "on"]), min_size=1, max_size=4
).map(" ".join)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=3, max_size=6))
def test_a_template_gives_back_the_parameters_of_its_examples(pairs):
    examples = [Example(f"list {lead} {topic}", {"topic": topic}) for lead, topic in pairs]
    frame, fitting = frames.learn(examples[0], examples[1:]) or (None, [])
    for example in fitting:
        assert frame.params(frame.holes_in(example.question)) == example.params


def test_a_pin_keeps_the_very_question_that_was_answered(wakeline):
    topics = ("glaze", "kiln", "clay", "wheel")
    wakeline.observe(*(commit(f"Mend the {it}", NOW, "shop", {"a.py": 5}) for it in topics))
    wakeline.settle()
    *_, last = (receipt(wakeline, f"Commits about {topic}") for topic in topics)
    assert last["workflow"].startswith("t")
    pinned = wakeline.call("workflow pin", id=last["workflow"], question="Commits about wheel")
    assert refs(wakeline.call("workflow run", id=pinned["id"])["receipt"]) == refs(last)

    reply = wakeline.call("ask", question="And about clay?")
    asked = {"id": reply["receipt"]["workflow"], "question": "And about clay?"}
    asked |= {"follows": reply["follows"], "params": reply["receipt"]["params"]}
    follow_up = wakeline.call("workflow pin", **asked)["id"]
    assert refs(wakeline.call("workflow run", id=follow_up)["receipt"]) == refs(reply["receipt"])
    assert not wakeline.call("ask", question="And about clay?", new_session=True)["follows"]

    wakeline.call("workflow wrong", **asked)
    receipt(wakeline, "Commits about wheel")
    assert not wakeline.call("ask", question="And about clay?")["follows"]


def test_an_unpinned_follow_up_goes_with_the_history(wakeline):
    wakeline.observe(commit("Mend the glaze", NOW, "shop", {"a.py": 5}))
    asked = {"question": "And this year?", "follows": "Commits about glaze"}
    for question in reversed(asked.values()):
        params = receipt(wakeline, question)["params"]
    id = wakeline.call("workflow pin", id="listing", params=params, **asked)["id"]
    wakeline.call("workflow pin", id=id, off=True)
    wakeline.call("history delete", all=True)
    assert "glaze" not in everything_kept(wakeline)
