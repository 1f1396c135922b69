"""An answer has the shape that was asked for: a whole list, a count, or one fact."""

import pytest

from tests.answers.test_computing import ANNA, mail, text
from tests.answers.world import NOW
from wakeline.answers.computing.enumerations import enumerations_in
from wakeline.answers.computing.shapes import gives_no_count, is_one_of_several

STUDIO = """# Studio

The drawbacks of porcelain:

- It warps
  - Most of all in wide bowls
- It costs
  double
- It cracks as it dries

Sponsors keep the studio open, and we thank them.

## Suppliers

### Claybank

Delivers on Mondays.

### Oxide & Co

Slow, but cheap.
"""
MINUTES = """# Firing risks

Attendees: anna, boris

- anna: I think we fire too hot.
- boris: Do you? We could try cone 6.
- anna: I will try it.
"""


@pytest.fixture(scope="module")
def ask(blank):
    blank.observe(
        text("studio.md", STUDIO),
        text("meetings/development/2021-03-02.md", MINUTES),
        text("meetings/board/2021-03-03.md", "Kilnworks lent us a shelf. The delivery was late."),
        mail(ANNA, ["me"], "Fair", 3, text="The stalls at the fair:\nMugs\nTiles\n\nAnna"),
        *(mail(ANNA, ["me"], f"Kiln log report {it}", it) for it in (4, 5)),
    )
    blank.settle()
    return lambda question: blank.call("ask", question=question)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("What are the drawbacks of porcelain?", "“It warps”, “It costs double”, “It cracks as"),
        ("Which suppliers does the studio have?", "“Claybank”, “Oxide & Co”\n"),
        ("Which stalls were at the fair?", "“Mugs”, “Tiles”\n"),
        ("How many dev meetings were there?", "1 meeting"),
        ("How many kiln log reports are in my mail?", "2 emails"),
        ("latest on porcelain?", "The latest on “porcelain”"),
    ],
)
def test_the_whole_answer_leads(ask, question, opening):
    answer = ask(question)
    assert answer["answer"].startswith(opening), answer["receipt"]["params"]
    assert answer["sufficient"]


@pytest.mark.parametrize(
    "question", ["What are the firing risks?", "What are the drawbacks of porcelain 2.0?"]
)
def test_a_talk_or_a_list_of_something_else_is_not_the_list(ask, question):
    assert "As listed under" not in ask(question)["answer"]


@pytest.mark.parametrize(
    "question",
    [
        "How many sponsors keep the studio open?",
        "what did kilnworks give me for reporting the delivery?",
        "what shelf are we on now?",
        "what did the shelf delivery come to with tax",
    ],
)
def test_what_is_only_on_the_topic_is_no_answer(ask, question):
    answer = ask(question)
    assert answer["receipt"]["kind"] == "fact"
    assert not (answer["sufficient"] and question.startswith("How"))


def test_a_question_that_follows_a_description_is_not_answered_by_the_description(ask):
    answer = ask("the supplier who delivers on Mondays, who drives his van?")
    assert (answer["receipt"]["kind"], answer["sufficient"]) == ("chain", False)
    assert answer["receipt"]["params"]["then"] == "who drives …'s van"


def test_code_and_wrapped_prose_are_no_lists():
    wrapped = "She said:\n" + "a line that runs on and on " * 4 + "\nand ends.\n"
    assert not list(enumerations_in(f"Run:\n```\n- a\n- b\n```\n{wrapped}", [(0, 999)]))


@pytest.mark.parametrize(
    ("question", "quote", "is_part"),
    [
        ("Which glazes did I try?", "I tried Tenmoku on the bowls.", True),
        ("Which glazes did I try?", "I tried Shino and Tenmoku.", False),
        ("Which glaze goes on the bowls?", "Tenmoku goes on the bowls.", False),
        ("Which DNS do I use?", "I use Tenmoku.", False),
    ],
)
def test_one_name_is_not_several(question, quote, is_part):
    assert is_one_of_several(question, "Tenmoku", quote) == is_part


@pytest.mark.parametrize(
    ("question", "quote", "lacks"),
    [
        ("How many bowls cracked?", "Two of them cracked.", False),
        ("How many bowls cracked?", "The bowls cracked.", True),
        ("How many times did it trip?", "It tripped twice.", False),
        ("How many times did it trip?", "7. It tripped again in 1.2 (#9).", True),
    ],
)
def test_a_count_needs_a_number(question, quote, lacks):
    assert gives_no_count(question, "", quote, NOW) == lacks
