"""Todos, asked for by how their deadline stands."""

import pytest

from tests.answers.world import DAY, NOW

LATE, AHEAD, UNDATED = "Pay", "Renew", "Sort"


@pytest.fixture(scope="module")
def memory(blank):
    blank.call("todo add", text=f"Pay the fine by {NOW - 9 * DAY:%Y-%m-%d}")
    blank.call("todo add", text=f"Renew the domain by {NOW + 9 * DAY:%Y-%m-%d}")
    blank.call("todo add", text="Sort the attic")
    blank.settle()
    return blank


@pytest.mark.parametrize(
    ("question", "listed"),
    [
        ("What is overdue?", {LATE}),
        ("Is anything late?", {LATE}),
        ("Which tasks are past due?", {LATE}),
        ("Which deadlines have I missed?", {LATE}),
        ("Что просрочено?", {LATE}),
        ("Покажи просроченные задачи", {LATE}),
        ("Which todos are not overdue?", {AHEAD, UNDATED}),
        ("Which todos have no deadline?", {UNDATED}),
        ("Which tasks don't have a due date?", {UNDATED}),
        ("Show my undated tasks", {UNDATED}),
        ("Какие задачи без срока?", {UNDATED}),
        ("У каких задач нет дедлайна?", {UNDATED}),
        ("Which todos have a deadline?", {LATE, AHEAD}),
        ("Anything urgent or late?", {LATE, AHEAD, UNDATED}),
        ("What are my todos?", {LATE, AHEAD, UNDATED}),
    ],
)
def test_only_those_are_listed(memory, question, listed):
    rows = memory.call("ask", question=question)["data"]["todos"]
    assert {row["text"].split()[0] for row in rows} == listed


def test_nothing_overdue_is_an_answer(wakeline):
    wakeline.call("todo add", text="Sort the attic")
    wakeline.settle()
    assert wakeline.call("ask", question="What is overdue?")["answer"].startswith("No such todos")
