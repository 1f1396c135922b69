"""A question is never answered with its opposite, a near miss, or a dish that would do harm."""

import pytest

from tests.answers.world import DAY, NOW, articles, commit, project, recipe

MOVE = """Notes from the move. The movers come on Saturday at nine. Our accountant is Helen Marsh.
The plants need water twice a week. The cabin door code is 5512. The gas meter reading was 4410.
Recycling is collected on Thursdays. The spare key is with the neighbour."""
SUNDRY = """Разное. В субботу приедут грузчики. Паспорт истекает в мае 2029 года.
Кота кормить два раза в день. Мой стоматолог — доктор Иванова.
Абонемент в бассейн стоит 3000 рублей."""


@pytest.fixture(scope="module")
def ask(blank):
    then = NOW - 2 * DAY
    blank.observe(
        *project("tracer", "Draws spheres.", "Rust", {"Cargo.toml": '[dependencies]\nglam = "1"'}),
        commit("Fix shadows", then, "tracer", {"main.rs": 3}),
        commit("Bump glam", then, "tracer", {"Cargo.toml": 1}, author="Oleg Petrov"),
        commit("Add a feed", then, "blog", {"feed.py": 9}, author="Anna"),
    )
    notes = [
        {"text": text, "pool": "notes"} for text in (MOVE, SUNDRY, "I am allergic to peanuts.")
    ]
    satay = recipe("Satay noodles", ["200 g noodles", "3 tbsp peanut butter", "1 lime"])
    soup = recipe("Lentil soup", ["1 cup red lentils", "1 onion", "2 carrots"])
    blank.call("add", items=[*notes, *articles(), satay, soup])
    blank.settle()
    return lambda question: blank.call("ask", question=question)


def titles(answer):
    return {row["title"] for row in answer["data"]["results"]}


@pytest.mark.parametrize(
    "question", ["Cook Satay Noodles this week, plan it", "Что купить для satay noodles?"]
)
def test_a_dish_that_is_asked_for_and_ruled_out_is_not_drafted(ask, question):
    answer = ask(question)
    assert not answer["sufficient"]
    assert answer["data"]["left_out"][0]["recipes"] == 1
    assert "peanut" not in f"{answer['answer']} {answer['data']}"


@pytest.mark.parametrize("question", ["How much lime goes into the satay?", "Notes on noodles"])
def test_a_quoted_recipe_that_is_ruled_out_comes_with_a_warning(ask, question):
    answer = ask(question)
    assert answer["answer"].startswith("Warning")
    assert [row["name"] for row in answer["data"]["clashes"]] == ["Satay noodles"]


def test_a_harmless_recipe_has_no_warning(ask):
    assert "clashes" not in ask("Notes on lentils")["data"]


@pytest.mark.parametrize(
    "question",
    [
        "articles not on RAG",
        "Which articles don't mention RAG?",
        "Все статьи, кроме RAG и Kubernetes",
        "статьи не про RAG",
    ],
)
def test_a_negated_topic_is_left_out(ask, question):
    found = titles(ask(question))
    assert "All about sourdough" in found
    assert "All about RAG" not in found


def test_a_negated_author_or_project_is_left_out(ask):
    assert titles(ask("Commits not by Oleg")) == {"Fix shadows", "Add a feed"}
    assert titles(ask("Commits not in tracer")) == {"Add a feed"}


def test_a_template_takes_no_negation_for_a_topic(ask):
    for topic in ("agents", "sourdough", "Kubernetes"):
        ask(f"articles on {topic}")
    assert ask("articles on beekeeping")["receipt"]["route"] == "workflow"
    assert ask("articles on agents excluding RAG")["receipt"]["params"]["without"] == "RAG"


@pytest.mark.parametrize(
    "question",
    [
        "Commits not from this week",
        "How many commits did I make outside tracer?",
        "Messages not to Anna",
    ],
)
def test_a_negation_that_cannot_be_followed_is_refused(ask, question):
    answer = ask(question)
    assert answer["answer"].startswith("That cannot be answered")
    assert (answer["sufficient"], answer["receipt"]["workflow"]) == (False, None)


def test_a_hedge_negates_nothing(ask):
    assert titles(ask("I can't remember what I read about RAG")) == {"All about RAG"}


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Кто наш бухгалтер?", "«Our accountant is Helen Marsh.»"),
        ("Где запасной ключ?", "«The spare key is with the neighbour.»"),
        ("Who is my dentist?", "“Мой стоматолог — доктор Иванова.”"),
    ],
)
def test_a_fact_among_many_is_found_from_the_other_language(ask, question, statement):
    answer = ask(question)
    assert answer["sufficient"]
    assert answer["answer"].startswith(statement)


@pytest.mark.parametrize(
    "question", ["Где ключ от машины?", "Какой код от двери офиса?", "When does my visa expire?"]
)
def test_a_near_miss_in_the_other_language_is_no_answer(ask, question):
    assert not ask(question)["sufficient"]


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("What libraries does tracer use?", "glam", "Oleg"),
        ("Кто ещё работает над tracer?", "Oleg Petrov", "Anna"),
        ("What is tracer?", "Draws spheres", "Anna"),
    ],
)
def test_a_project_is_described(ask, question, said, unsaid):
    answer = ask(question)
    assert (answer["sufficient"], answer["receipt"]["kind"]) == (True, "project")
    assert said in answer["answer"]
    assert unsaid not in answer["answer"]


@pytest.mark.parametrize(
    "question", ["Which database does tracer use?", "What libraries does blog use?"]
)
def test_an_outline_does_not_pass_for_what_it_lacks(ask, question):
    assert ask(question)["receipt"]["workflow"] is None
