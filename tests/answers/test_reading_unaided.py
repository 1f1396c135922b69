"""Without the models that read evidence, as in a user's first minutes."""

import pytest

from tests.answers.world import NOW

NOTES = [
    """Project notes.
The cache lives in /var/cache/app.
The cache is cleared on deploy.
Logs are kept for 30 days.
The on-call phone is with Priya.
The database is backed up to S3.""",
    "The lease does not allow pets.",
    "I never joined the gym on Park Street.",
    "We decided to use Postgres for billing.",
    "The bakery does not open until 10:00.",
    "The import failed because the disk was not mounted.",
]


@pytest.fixture(scope="module")
def ask(blank):
    blank.call("add", items=[{"text": text, "pool": "notes", "at": NOW} for text in NOTES])
    blank.settle()
    assert not blank.memory.answers.reader.is_ready
    return lambda question: blank.call("workflow run", id="fact", params={"question": question})


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("where is the database backed up", "S3"),
        ("how long are logs kept", "30 days"),
        ("when does the bakery open", "10:00"),
        ("why did the import fail", "not mounted"),
    ],
)
def test_a_sentence_with_every_word_of_the_question_answers(ask, question, words):
    answer = ask(question)
    assert answer["sufficient"]
    assert words in answer["data"]["passages"][0]["quote"]


@pytest.mark.parametrize(
    ("question", "quote"),
    [
        ("why does the lease allow pets?", NOTES[1]),
        ("when did I join the gym on Park Street?", NOTES[2]),
        ("why did we decide not to use Postgres for billing?", NOTES[3]),
    ],
)
def test_a_false_premise_gets_the_sentence_that_denies_it(ask, question, quote):
    answer = ask(question)
    assert not answer["sufficient"]
    assert answer["answer"].startswith(f"Your memory does not bear that out. It says: “{quote}”")
