"""Releases and the changes in them: when, which one, and by whom."""

from dataclasses import replace

import pytest

from tests.answers.test_computing import ANNA, BORIS, day, tag, text
from tests.answers.world import commit, project

CHANGELOG = """# Changelog

## 1.3.0 (2021-06-20)

### Added

- A gauge for the flue. #31

### Fixed

- The ConeChart no longer flickers. #30

## 1.2.1 (2021-05-20)

- Spelling.

## 1.2.0 (2021-05-02)

- A timer for each firing.
- The ConeChart shows each cone in colour.

## 1.0.0 (2020-03-01)

The first stable version.
"""


@pytest.fixture(scope="module")
def ask(blank):
    def made(subject, number, author="me"):
        return commit(subject, day(number), "kiln", {"a.py": 1}, author)

    paired = made("Calibrate the thermocouple", 20)
    trailers = "Co-authored-by: Dana Voss <d@x.test>\nCo-authored-by: lint[bot] <l@x.test>"
    blank.observe(
        *project("kiln", "Times firings.", "Python", {}),
        *project("wheel", "Spins.", "Python", {}),
        text("CHANGELOG.md", CHANGELOG, "/work/kiln", "documents"),
        tag("v2.0", "2.0", 5),
        tag("v2.1", "2.1", 100),
        replace(paired, text=f"{paired.title}\n\n{trailers}"),
        made("Add a countdown to each firing", 50, BORIS),
        made("Draw once a frame (#30)", 55, ANNA),  # it waited for two releases
        made("Read the flue (#31)", 90, "Carl Ek"),
        made("Add damper support", 70),
        made("Update to glazelib 2.0", 10),
        made("Upgrade to glazelib 3.0", 30),
        made("renovate: ask weekly", 11),
        *(made(f"Pin clay {it}", it, "renovate[bot]") for it in (95, 96)),
    )
    blank.settle()
    return lambda question: blank.call("ask", question=question)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("when did kiln 1.2 go out?", "1.2.0, 2 May 2021"),
        ("Когда вышел wheel 2.1?", "2.1, 8 июня 2021"),
        ("what version is kiln at?", "1.3.0"),
        ("What's the current version of wheel?", "2.1"),
        ("list the kiln releases from 2021", "1.2.0, 1.2.1 and 1.3.0: 3"),
        ("What was the newest kiln release when wheel 2.1 came out?", "1.2.1"),
        ("which kiln release first had ConeChart?", "1.2.0"),
        ("В какой версии kiln появился ConeChart?", "1.2.0"),
        ("which release shipped Boris's change?", "1.2.0"),
        ("which release did Anna's patch go out in?", "1.3.0"),
        ("Which version added damper support?", "1.2.1"),
        ("who wrote the fix in kiln 1.3.0?", "Anna Orlova"),
        ("who contributed the gauge in kiln's latest release?", "Carl Ek"),
        ("who contributed the countdown?", "Boris Lang"),
        ("number of renovate commits in kiln", "2 commits from"),
        ("Who made the last outside commit to kiln, bots aside?", "Carl Ek"),
        ("How many outside contributors does kiln have?", "3 people"),
        ("How many times did I upgrade glazelib?", "2 times"),
        ("How many times did I upgrade glazelib in kiln?", "2 times"),
        ("When did I first upgrade glazelib?", "10 March 2021"),
    ],
)
def test_tags_changelogs_and_commits_answer(ask, question, opening):
    answer = ask(question)
    assert answer["answer"].startswith(opening), answer["receipt"]["params"]
    assert answer["sufficient"]


def test_a_co_author_is_named_and_a_bot_is_not(ask):
    assert ask("who helped me calibrate the thermocouple?")["answer"].startswith(
        "You, with Dana Voss\n"
    )


@pytest.mark.parametrize(
    "question",
    [
        "when did kiln 1.1 go out?",
        "which kiln release first had WheelChart?",
        "which release removed damper support?",
        "which release shipped Zoe's change?",
        "who wrote the fix in kiln 1.2.1?",
        "who contributed the pyrometer?",
        "what version is clay at?",
    ],
)
def test_a_change_or_release_that_never_was_is_refused(ask, question):
    assert not ask(question)["sufficient"]
