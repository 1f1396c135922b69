"""A factual question: the passage that answers it, and how far it can be trusted."""

from datetime import timedelta
from itertools import groupby

from wakeline.answers.views.page import Page
from wakeline.domain.answer import Row
from wakeline.text.sentences import sentences
from wakeline.text.terms import terms

QUOTED_CHARACTERS = 500
ALSO_SHOWN = 3
OLD = timedelta(days=365)


def fact(page: Page) -> None:
    remembered = page.rows("remembered")
    is_found = page.run.found["passages"].sufficient
    page.sufficient = bool(remembered) or is_found
    asked = set(terms(page.params["question"]))
    passages = _in_order(
        page,
        [
            row
            for n, row in enumerate(page.rows("passages"))
            if row["relevant"] or (is_found and not n)
        ],
        asked,
    )
    page.keep("passages", passages)
    shown = passages[: 1 + ALSO_SHOWN]
    claims = [row for row in page.rows("claims") if shown and _bears_on(row, shown[0], asked)]
    page.keep("claims", claims)
    page.keep("conflicts", page.rows("conflicts") if page.sufficient else [])

    page.write(*map(page.claim, remembered))
    shown = [row for row in shown if not any(row["id"] in each["evidence"] for each in remembered)]
    if is_found and not remembered:
        _quote(page, shown.pop(0), claims, asked)
    elif not remembered:
        page.tell("not_enough")
    for _, sides in groupby(page.rows("conflicts"), lambda row: row["conflict"]):
        page.bullets(page.say("conflict"), map(page.claim, sides))
    lines = (
        f"{page.say.quote(_answering(row['text'], asked))} {page.source(row)}" for row in shown
    )
    page.bullets(page.say("also" if page.sufficient else "nearest"), lines)


def _quote(page: Page, row: Row, claims: list[Row], asked: set[str]) -> None:
    quote = page.say.quote(_answering(row["text"], asked), QUOTED_CHARACTERS)
    title = page.say.quote(row["title"], 80) if row["title"] not in row["text"] else ""
    page.write(quote, f"— {title} {page.source(row)}".replace("  ", " "))
    in_conflict = {side["id"] for side in page.rows("conflicts")}
    page.write(*(page.claim(claim) for claim in claims[:2] if claim["id"] not in in_conflict))
    if not claims and page.say.now - row["at"] > OLD:
        page.tell("old", at=row["at"])


def _in_order(page: Page, passages: list[Row], asked: set[str]) -> list[Row]:
    """What the user rejected, or a later source contradicts, gives way to the rest."""
    doubted = [
        row for row in page.rows("claims") if row["trust"] == "rejected" or row["superseded"]
    ]
    for _, group in groupby(page.rows("conflicts"), lambda row: row["conflict"]):
        doubted += sorted(group, key=lambda side: side["trust"] != "fact")[1:]
    return sorted(passages, key=lambda row: any(_bears_on(claim, row, asked) for claim in doubted))


def _bears_on(claim: Row, passage: Row, asked: set[str]) -> bool:
    """Whether a claim was read from the part of a passage that the question is about."""
    is_general = claim["predicate"] in ("habit", "context") and claim["trust"] == "assertion"
    return (
        not is_general
        and passage["id"] in claim["evidence"]
        and bool(asked & set(terms(claim["text"])))
    )


def _answering(text: str, asked: set[str]) -> str:
    """A short passage whole; a long one from the sentence that shares most with the question."""
    if len(text) <= QUOTED_CHARACTERS:
        return text
    parts = sentences(text) or [text]
    best = max(range(len(parts)), key=lambda index: len(asked.intersection(terms(parts[index]))))
    return " ".join(parts[best:])
