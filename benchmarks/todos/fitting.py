"""Fits the opinion on promises, requests and replies: `python -m benchmarks.todos.fitting DATA`.

docs/todos.md says what DATA holds. Before the weights are written, it prints how well each mailbox,
chat and notebook is read by a fit that has not seen it.
"""

import argparse
import json
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import LABELS, OWNERS, key_of, messages_in
from benchmarks.regression import Example, descend
from benchmarks.todos.sentences import rows
from tests.knowledge.todos.sentences import LABELLED, WRITTEN
from wakeline.core.payloads import MessageData
from wakeline.core.records import MAIL, ME
from wakeline.extract.todos.circumstances import is_from_outside, lines_of, lines_of_note
from wakeline.extract.todos.reading import as_prose
from wakeline.language.commitments import opinion
from wakeline.language.commitments.detection import SURE, USUAL, by_grammar
from wakeline.language.commitments.lists import entries
from wakeline.language.commitments.opinion import Act
from wakeline.language.commitments.replies import signs_of_delay
from wakeline.language.tokens import folded_words

FEWEST_SIGHTINGS = 4
SMALLEST_WEIGHT = 0.14
PENALTY = 3.0
STEPS = 120
FOLDS = 4
WORTH_OF_A_DOUBT = 0.3  # as a yes
DOUBTFUL = " (doubtful)"  # ends the source of such a sentence, so that it is not scored
PUBLIC = ("email", "meetings", "requests")  # these also count "let me know if…" and its like
WORTH = {"mailboxes": 0.4, "invented": 2.0, "jotted": 0.3, "replies": 3.0} | dict.fromkeys(
    PUBLIC, 0.1
)
# These were labelled more or less generously. Each gets a bias of its own, which is not kept.
APART = ("mailboxes", "support", *PUBLIC)

InContext = tuple[str, tuple[str, ...], str]  # a sentence, its circumstances and its whole text


class Sentence(NamedTuple):
    text: str
    marks: str  # the first letter of each Act that it is, in lower case if that is doubtful
    corpus: str
    source: str = ""  # empty if it is only ever trained on
    circumstances: tuple[str, ...] = ()


def labels_in(name: str) -> Iterator[tuple[str, dict[str, str]]]:
    for line in (LABELS / "todos" / name).read_text().splitlines()[1:]:
        path, labels = line.split("\t")
        yield path, dict(label.partition(":")[::2] for label in labels.split())


def labelled(data: Path) -> Iterator[Sentence]:
    """The sentences of the public material whose keys have a label."""
    for path, marks in labels_in("sentences.txt"):
        corpus, name = path.split("/")[:2]
        me = OWNERS.get(f"{corpus}/{name}", [])
        found = noted_in(data / path) if corpus == "notes" else sentences_in(data / path, me)
        source = path if corpus in ("lists", "slack") else f"{corpus}/{name}"
        for text, circumstances, _ in found:
            if (mark := marks.pop(key_of(text), None)) is not None:
                yield Sentence(text, mark, corpus, source, circumstances)


def replies(data: Path) -> Iterator[Example]:
    for path, marks in labels_in("replies.txt"):
        for mail in messages_in(data / path, []):
            for each in (mail, *mail.quotes):
                if (mark := marks.pop(key_of(each.text), None)) is not None:
                    signs = signs_of_delay(as_prose(each.text, is_mail=True), WRITTEN)
                    source = f"replies/{path.split('/')[1]}"
                    yield Example(
                        opinion.features("", [*signs]), bool(mark), WORTH["replies"], source
                    )


def noted_in(path: Path) -> Iterator[InContext]:
    text = path.read_text("utf-8", errors="replace")
    for line, circumstances in lines_of_note(text, entries(text, WRITTEN, name=path.name)):
        yield line.text, tuple(circumstances), text


def sentences_in(path: Path, me: list[str]) -> Iterator[InContext]:
    """An inbox does not show whom its owner writes to, unless a mail quotes them."""
    is_user = partial(is_called, me)
    for message in messages_in(path, me):
        is_answer = any(quote.author == ME for quote in message.quotes)
        for each in (message, *message.quotes):
            is_stranger = is_from_outside(each) and not is_answer
            seen = replace(each, data={**each.data, **MessageData(stranger=is_stranger)})
            body = as_prose(each.text, is_mail=each.as_message.service == MAIL)
            for line, circumstances in lines_of(seen, entries(body, WRITTEN, is_user), is_user):
                yield line.text, tuple(circumstances), body


def is_called(me: list[str], name: str) -> bool:
    """As the daemon decides it, without asking git who runs this."""
    return bool(name) and set(folded_words(name)) <= set(folded_words(" ".join(me[:1])))


def others(act: Act, data: Path) -> Iterator[Sentence]:
    for name in ("email", "meetings") if act is Act.PROMISE else ("requests",):
        for row in rows(data / "commitments" / f"{name}.jsonl"):
            if row.get("votes") != 1:
                yield Sentence(row["text"], act.name[0] * bool(row["label"]), name)
    invented = tomllib.loads((LABELLED / "todos-development.toml").read_text("utf-8"))
    yes, no = ("promises", "other") if act is Act.PROMISE else ("requests", "not_requests")
    for label, mark in ((yes, act.name[0]), (no, "")):
        for text in invented[label]["en"].splitlines():
            yield Sentence(text, mark, "invented")
            if act is Act.PROMISE:
                for line, jotted in lines_of_note(text, entries(text, WRITTEN)):
                    yield Sentence(line.text, mark, "jotted", "", tuple(jotted))


def examples(act: Act, sentences: Iterable[Sentence]) -> Iterator[Example]:
    """A doubtful sentence is only trained on. Nobody is asked for anything in a note."""
    for each in sentences:
        if act is Act.PROMISE or each.corpus != "notes":
            verdicts = [*by_grammar(act, each.text, WRITTEN)[1], *each.circumstances]
            bias = {f"FROM {each.corpus}"} if each.corpus in APART else set()
            is_doubtful = act[0] in each.marks
            yield Example(
                opinion.features(each.text, verdicts) | bias,
                act[0] in each.marks.lower(),
                WORTH.get(each.corpus, 1) * WORTH_OF_A_DOUBT**is_doubtful,
                each.source + DOUBTFUL * is_doubtful,
            )


def fit(seen: list[Example]) -> dict[str, float]:
    """Fitted again without the slight weights, so that the file stays small."""
    counts = Counter(feature for each in seen for feature in each.features)
    fitted = partial(descend, seen, penalty=PENALTY, steps=STEPS, is_free=is_free)
    weights = fitted(sorted(name for name, n in counts.items() if n >= FEWEST_SIGHTINGS))
    weights = fitted([name for name in weights if abs(weights[name]) >= SMALLEST_WEIGHT])
    return {name: weight for name, weight in weights.items() if not name.startswith("FROM ")}


def is_free(feature: str) -> bool:
    """The biases, and the grammar's verdict."""
    return feature == "^" or feature.startswith(("FOUND", "FROM "))


def cross_validate(act: Act, seen: list[Example]) -> None:
    sources = sorted({each.source.removesuffix(DOUBTFUL) for each in seen} - {""})
    scored = []
    for held in (set(sources[fold::FOLDS]) for fold in range(FOLDS)):
        weights = fit([each for each in seen if each.source.removesuffix(DOUBTFUL) not in held])
        scored += [
            (each, 1 / (1 + np.exp(-sum(weights.get(name, 0) for name in each.features))))
            for each in seen
            if each.source in held
        ]
    for corpus in sorted({source.partition("/")[0] for source in sources}.difference(APART)):
        judged = [(each, chance) for each, chance in scored if each.source.startswith(corpus)]
        real = sum(each.is_act for each, _ in judged)
        by_grammar_alone = [each for each, _ in judged if "FOUND" in each.features]
        ways = {} if act is Act.DELAY else {"grammar alone": by_grammar_alone}
        for bar in (0.45, USUAL, SURE):
            ways[f"chance over {bar}"] = [each for each, chance in judged if chance >= bar]
        for way, found in ways.items():
            right = sum(each.is_act for each in found)
            shares = f"found {right / real:.2f} of {real}, right {right / max(len(found), 1):.2f}"
            print(f"{act:8} {corpus:8} {way:16} {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    real = list(labelled(data))
    print("labelled sentences found:", dict(Counter(each.corpus for each in real)))
    lines = ["# Written by `python -m benchmarks.todos.fitting`."]
    for act in Act:
        is_delay = act is Act.DELAY
        seen = list(replies(data) if is_delay else examples(act, (*real, *others(act, data))))
        cross_validate(act, seen)
        lines += ["", f"[{act}]", *(f"{json.dumps(k)} = {v}" for k, v in fit(seen).items())]
    Path(opinion.__file__).with_name(opinion.WEIGHTS).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
