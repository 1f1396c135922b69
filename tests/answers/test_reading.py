"""With the models that read evidence: the answer comes first, or is honestly absent."""

import json
from datetime import datetime

import pytest
from hypothesis import given, strategies

from tests.answers.test_computing import text
from tests.answers.world import DAY, HOUR, NOW, commit, message
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.operations.memory import Caller
from wakeline.operations.registry import operations

pytestmark = pytest.mark.slow

FLAT = """Notes on the flat. The cabin door code is 5512. Our accountant is Helen Marsh.
The spare key is with the neighbour. Recycling is collected on Thursdays."""
LOG = """- Fixed the gate
- Reviewed a patch
- Sent 100 stickers to Manish
- Renewed the domain
- Ordered toner
- Went home"""
KILN = f"""{"The studio is cold in winter and the shelves are full. " * 7}
To restart the kiln controller, type this:

    kilnctl reset --cold-start --skip-the-self-test --keep-schedule"""
RELEASED = datetime(2024, 3, 5, 12).astimezone()


def note(text, days=2):
    return {"text": text, "pool": "notes", "at": NOW - days * DAY}


@pytest.fixture(scope="module")
def ask(blank):
    blank.memory.settings.update({"reader": True})
    blank.observe(
        commit("Release tracer 0.2.11", RELEASED, "tracer", {"Cargo.toml": 1}),
        commit("Release tracer-gui 0.2.0", RELEASED + DAY, "tracer", {"Cargo.toml": 1}),
        commit("Add soft shadows", NOW - DAY, "tracer", {"main.rs": 3}, author="Oleg Petrov"),
        text("car.md", "The *spare* tyre is in the _garden shed_."),
    )
    notes = [
        note(FLAT),
        note("We chose Hetzner because it costs a third of what AWS does."),
        note("The plumber is Dmitri Volkov."),
        note("The parking fee is 80 euros a month.", days=200),
        note("They raised the parking fee to 95 euros.", days=10),
        note("The lease does not allow pets."),
        note("The book club meets on Tuesdays.", days=200),
        note("From now on book club is on Fridays."),
        note(LOG),
        note(KILN),
        note("Links use a dash. An exclamation mark is special to the shell, so it broke them."),
        note("We rejected Kafka because it is too heavy for us."),
        note("Our electrician is Tomas Berg, 070 555 1892."),
        note("The old logo looked dated. So I redrew the icons."),
        note("Паспорт истекает в мае 2029 года."),
    ]
    chat = [
        message("Glyn Hart", "I am setting up a hotspot for a pub.", NOW - 5 * DAY, "dm-7"),
        message("lists@example.org", "The ferry leaves at 7:40.", NOW - DAY, "list")
        | {"title": "Sailing Digest, Vol 5, Issue 20"},
        message("me", "Which printer should I order?", NOW - 3 * HOUR, "dm-4"),
        message("Anna", "The Brother HL-2350, it never jams.", NOW - 2 * HOUR, "dm-4"),
    ]
    blank.call("add", items=[*notes, *chat])
    blank.settle()
    assert blank.memory.answers.reader.is_ready
    return lambda question: blank.call("workflow run", id="fact", params={"question": question})


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Who is our accountant?", "“Helen Marsh”\n“Our accountant is Helen Marsh.”\n— "),
        ("When did I release tracer 0.2.11?", "5 March 2024\n“Release tracer 0.2.11”"),
        ("Who added soft shadows?", "Oleg Petrov\n“Add soft shadows”"),
        ("Does the lease allow pets?", "No\n“The lease does not allow pets.”"),
        ("Did we choose Hetzner?", "Yes\n“We chose Hetzner because"),
        ("Who is setting up a hotspot?", "Glyn Hart\n“I am setting up"),
        ("How many stickers did I send Manish?", "“100”\n“Sent 100 stickers to Manish”\n"),
        ("Why did I redraw the icons?", "“The old logo looked dated. So"),
        ("electrician's phone number", "“070 555 1892”\n"),
        ("Why Hetzner?", "“We chose Hetzner because"),
        ("Why did we pick Hetzner?", "“We chose Hetzner because"),
    ],
)
def test_the_answer_leads_and_its_sentence_follows(ask, question, opening):
    answer = ask(question)
    assert answer["sufficient"]
    assert answer["answer"].startswith(opening)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Как зовут сантехника?", "Dmitri Volkov"),
        ("Где запасной ключ?", "with the neighbour"),
        ("When does my passport expire?", "2029"),
    ],
)
def test_a_question_is_answered_from_the_other_language(ask, question, words):
    answer = ask(question)
    assert answer["sufficient"]
    assert words in answer["data"]["passages"][0]["quote"]


def test_the_reply_leads_and_not_the_question(ask):
    answer = ask("Which printer should I order?")
    assert answer["sufficient"]
    assert answer["data"]["passages"][0]["author"] == "Anna"


@pytest.mark.parametrize(
    ("question", "new", "old"),
    [
        ("How much is the parking fee?", "“95 euros”", "80 euros"),
        ("When does the book club meet?", "“Fridays”", "Tuesdays"),
    ],
)
def test_the_newest_value_leads_with_the_earlier_beside_it(ask, question, new, old):
    lead, _, earlier = ask(question)["answer"].partition("Earlier:")
    assert lead.startswith(new)
    assert old in earlier


@pytest.mark.parametrize(
    "question",
    [
        "When did I release tracer 0.2.0?",
        "What is the office door code?",
        "Why did we pick Linode?",
        "What does Helen Marsh charge?",
        "Как зовут стоматолога?",
    ],
)
def test_a_near_miss_is_refused(ask, question):
    answer = ask(question)
    assert not answer["sufficient"]
    assert answer["answer"].startswith("There is not enough evidence")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Why does the lease allow pets?", "does not allow"),
        ("Why did we choose Kafka?", "We rejected Kafka"),
    ],
)
def test_a_false_premise_is_not_agreed_with(ask, question, words):
    answer = ask(question)
    assert not answer["sufficient"]
    assert words in answer["answer"]


def test_a_negative_question_has_no_false_premise(ask):
    answer = ask("Why do links use a dash and not a bang?")
    assert not answer["data"]["passages"][0]["is_contrary"]


def test_a_lead_in_is_quoted_with_what_it_announces(ask):
    answer = ask("How do I restart the kiln controller?")
    assert answer["sufficient"]
    assert "kilnctl reset" in answer["data"]["passages"][0]["quote"]


def test_a_quote_from_a_markdown_file_has_no_marks_of_emphasis(ask):
    row = ask("Where is the spare tyre?")["data"]["passages"][0]
    assert row["quote"] == "The spare tyre is in the garden shed."


def test_a_name_in_small_letters_is_read_as_the_memory_writes_it():
    asked = Asked("why did we leave hetzner for a rack?", NOW)
    asked.capitalise_like("We moved from Hetzner to a rack. Rack space is cheap.")
    assert asked.plainly == "Why did we leave Hetzner for a rack?"


def test_a_digest_is_not_quoted_as_its_senders_words(ask):
    row = ask("When does the ferry leave?")["data"]["passages"][0]
    assert (row["quote"], row["author"]) == ("The ferry leaves at 7:40.", None)


def test_the_nearest_passages_come_while_the_models_read_and_only_then(ask, blank):
    shown, body = [], json.dumps({"question": "Who is the plumber?", "new_session": True}).encode()
    for _ in range(2):
        operations()["ask"].run(blank.memory, Caller(nearest=shown.append), body)
    [nearest] = shown
    assert nearest[0] == "The plumber is Dmitri Volkov."


@pytest.mark.parametrize(
    ("question", "wants"),
    [
        ("what day did I book it", Wants.TIME),
        ("who called when I was out?", Wants.PERSON),
        ("did she say who called?", Wants.YES_OR_NO),
        ("which time zone is the server in?", Wants.THING),
        ("сколько стоит билет", Wants.NUMBER),
        ("Почему отменили рейс?", Wants.REASON),
        ("staging host", Wants.THING),
    ],
)
def test_a_question_says_what_type_of_thing_it_wants(question, wants):
    assert Asked(question, NOW).wants is wants


@pytest.mark.parametrize(
    ("question", "plainly"),
    [
        ("remind me why we left", "Why we left?"),
        ("what is the current rent these days", "What is the rent?"),
        ("latest version I published", "What is the version I published?"),
        ("is it paid", "Is it paid?"),
    ],
)
def test_the_models_get_a_whole_question_without_asides(question, plainly):
    assert Asked(question, NOW).plainly == plainly


@given(strategies.text(max_size=60))
def test_any_text_can_be_asked(text):
    assert Asked(text, NOW).text.endswith("?")
