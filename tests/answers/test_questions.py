"""The questions that work with no provider."""

from datetime import timedelta

import pytest

from tests.answers.world import DAY, HOUR, NOW, THEN, WEEKDAY, commit, fill, focus
from wakeline.core.collecting import Gap
from wakeline.store import activity

RUSSIAN_DAY = (
    "в понедельник",
    "во вторник",
    "в среду",
    "в четверг",
    "в пятницу",
    "в субботу",
    "в воскресенье",
)[THEN.weekday()]


def ask(client, question, **inputs):
    return client.call("ask", question=question, **inputs)


def titles(answer):
    return [citation["title"] for citation in answer["receipt"]["evidence"]]


@pytest.mark.parametrize(
    "question", ["What was I working on, and what should I do next?", "Напомни, на чём я закончил"]
)
def test_what_was_i_working_on(world, question):
    answer = ask(world, question)
    assert answer["receipt"]["kind"] == "briefing"
    assert "Sample the sky" in answer["answer"]
    assert "Renew the domain" in answer["answer"]


@pytest.mark.parametrize(
    ("question", "todos_lead"),
    [
        ("What should I do next?", True),
        ("Что мне делать дальше?", True),
        ("Над чем я работал и что делать дальше?", False),
    ],
)
def test_the_half_of_the_briefing_that_was_asked_for_comes_first(world, question, todos_lead):
    text = ask(world, question)["answer"]
    assert (text.index("Renew the domain") < text.index("Sample the sky")) == todos_lead


def test_the_dashboard_holds_the_true_figures(world):
    answer = ask(world, "Show my productivity dashboard")
    data = answer["data"]
    assert sum(row["seconds"] for row in data["screen_time"]) == 170 * 60
    assert [(row["commits"], row["lines"]) for row in data["commits"]] == [(3, 177)]
    assert [row["title"] for row in data["schedule"]] == ["Quarterly planning"]
    assert (data["tasks"][0]["done"], data["tasks"][0]["open"]) == (1, 1)
    assert "12:00 to 15:00" in data["habits"][0]["text"]
    assert {"name": "seconds", "type": "integer", "unit": "seconds"} in answer["columns"][
        "screen_time"
    ]


def test_a_suggestion_needs_its_numbers(wakeline):
    def suggestions(hour):
        wakeline.observe(
            *(
                commit(f"Step {n}", THEN + hour * HOUR + timedelta(minutes=n), "kiln", {"a.py": 1})
                for n in range(6)
            )
        )
        return str(wakeline.call("workflow run", id="dashboard")["data"]["suggestions"])

    assert "22:00" not in suggestions(10)
    assert "50% of your commits fell between 22:00 and 05:00" in suggestions(23)


@pytest.mark.parametrize(
    "question",
    [
        "Write a web scraper similar to my past projects",
        "Сделай скрапер как в моих старых проектах",
    ],
)
def test_a_prompt_from_past_projects(world, question):
    answer = ask(world, question)
    best = answer["data"]["projects"][0]
    assert (best["project"], best["libraries"]) == ("pricewatch", ["httpx", "selectolax"])
    assert "src/pricewatch/spider.py" in answer["answer"]
    assert "Python" in answer["answer"].split("---")[1].splitlines()[1]
    assert "glam" not in answer["answer"]


@pytest.mark.parametrize(
    "question",
    [
        f"What did I do with that API refactor {WEEKDAY}?",
        f"Что я делал с рефакторингом API {RUSSIAN_DAY}?",
    ],
)
def test_one_piece_of_work_with_what_surrounded_it(world, question):
    answer = ask(world, question)
    assert [row["path"] for row in answer["data"]["files"]] == ["api/routes.py", "api/cursor.py"]
    assert [row["author"] or row["title"] for row in answer["data"]["related"]] == [
        "API design review",
        "Anna Orlova",
    ]
    assert "Refactor the API error types" not in titles(answer)


def test_a_misremembered_day_is_pointed_out(world):
    answer = ask(world, "What did I do with the footer typo yesterday?")
    assert "another day" in answer["answer"]
    assert titles(answer)[0] == "Fix a typo in the footer"


@pytest.mark.parametrize("question", ["Articles on RAG", "Найди статьи про RAG"])
def test_articles_on_a_topic(world, question):
    assert titles(ask(world, question)) == ["All about RAG"]


@pytest.mark.parametrize(
    "question",
    [
        "Compare my Python vs Rust project activity in the last 10 days",
        "Сравни питон и Rust за последние 10 дней",
    ],
)
def test_a_comparison_counts_only_the_users_own_work(world, question):
    rows = ask(world, question)["data"]["comparison"]
    figures = [(row["subject"], row["commits"], row["lines"], row["seconds"]) for row in rows]
    assert figures == [("Python", 2, 122, 7200), ("Rust", 1, 55, 1800)]


def test_a_fact_is_its_passage_with_a_receipt(world):
    answer = ask(world, "Where is the spare key?")
    assert answer["sufficient"]
    opening = answer["answer"].splitlines()[:2]  # a few words may lead
    assert "“The spare key to the workshop is under the blue flowerpot.”" in opening
    assert answer["receipt"]["provider"] == "built-in"
    assert answer["receipt"]["sources"] == [{"id": "added", "kind": "added"}]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is the capital of Peru?", "not enough evidence"),
        ("What is Melanie working on?", "not enough evidence"),
        ("Как зовут кошку соседа?", "недостаточно данных"),
        ("How much did I spend on fuel?", "ot enough evidence"),
        ("Messages from Zoe", "Not enough evidence"),
    ],
)
def test_not_enough_evidence(world, question, words):
    answer = ask(world, question)
    assert (answer["sufficient"], answer["receipt"]["workflow"]) == (False, None)
    assert words in answer["answer"]


@pytest.mark.parametrize(
    "question", ["?", "{topic} $x", "it's \"open (NOT", "自行车", "\x1b[2J", "compare x vs " * 150]
)
def test_any_text_is_a_question(world, question):
    assert ask(world, question)["answer"]


def test_facts_are_told_from_assertions(wakeline):
    wakeline.call("remember", key="staging database host", value="db7.internal")
    wakeline.call("remember", key="deploy region", value="eu-north", as_agent="codex")
    assert (
        "Fact, from you: staging database host: db7"
        in ask(wakeline, "What is the staging database host?")["answer"]
    )
    assert (
        "Assertion, not confirmed: “deploy region"
        in ask(wakeline, "What is the deploy region?")["answer"]
    )
    assert (
        "db7" not in ask(wakeline, "What is the production database host?")["answer"].split("\n")[0]
    )


def test_a_conflict_is_pointed_out(wakeline):
    wakeline.add("I prefer tabs for indentation.", pool="notes", at=NOW - 9 * DAY)
    wakeline.add("I prefer spaces for indentation.", pool="notes", at=NOW - DAY)
    wakeline.settle()
    answer = ask(wakeline, "What do I use for indentation?")
    assert "conflict" in answer["answer"]
    assert ["spaces" in side["text"] for side in answer["data"]["conflicts"]] == [True, False]


def test_a_reversed_decision_comes_second(wakeline):
    wakeline.add("We will use Redis for the queue", pool="notes", at=NOW - 230 * DAY, title="May")
    wakeline.add("The queue moves to Postgres", pool="notes", at=NOW - 6 * DAY, title="Now")
    wakeline.settle()
    assert titles(ask(wakeline, "What do we use for the queue?")) == ["Now", "May"]


def test_old_knowledge_is_called_stale(wakeline):
    wakeline.add("The boiler service code is 4471.", pool="documents", at=NOW - 900 * DAY)
    wakeline.settle()
    assert "stale" in ask(wakeline, "What is the boiler service code?")["answer"]


def test_an_inflected_month_is_cited_first(wakeline):
    wakeline.add("Чинили насос в скважине", title="март", at="2026-03-12")
    wakeline.add("Чинили насос в подвале", title="август", at="2026-08-12")
    wakeline.settle()
    assert titles(ask(wakeline, "Что чинили в марте 2026 года?"))[0] == "март"


def test_a_gap_in_the_period_is_mentioned_to_the_user_alone(wakeline):
    wakeline.observe(focus("Code", THEN, 30), commit("Glaze", THEN, "kiln", {"a.py": 1}))
    with wakeline.memory.store.write() as db:
        activity.record_gap(db, "screen-time", "s", Gap(THEN + HOUR, THEN + 3 * HOUR, "paused"))
    assert "screen-time: 2 h" in ask(wakeline, "Show my dashboard")["answer"]
    assert "gaps" not in ask(wakeline, "Show my dashboard", as_agent="codex")["data"]


def test_without_the_embedder_words_are_enough(wakeline, tmp_path):
    wakeline.memory.settings.update({"embedder": str(tmp_path)})
    wakeline.restart()
    fill(wakeline)
    assert not wakeline.memory.search.embedder.available
    for question, kind in {
        "Where did I leave off, and what's next?": "briefing",
        "Покажи дашборд": "dashboard",
        "Articles on sourdough": "listing",
        "Where is the spare key?": "fact",
    }.items():
        answer = ask(wakeline, question)
        assert (answer["receipt"]["kind"], answer["sufficient"]) == (kind, True)


def test_the_command_line_streams_the_answer_once(daemon):
    daemon.add("The spare key is under the blue flowerpot.")
    printed = daemon.cli("ask", "Where", "is", "the", "spare", "key?").stdout
    assert printed.count("key is under the blue flowerpot") == 1
    assert "navigated" in printed
