"""How well todos and deadlines are read: `python -m benchmarks.todos DATA [--misses]`.

DATA holds `commitments/` and `deadlines/`. Sentences go through the rule that the daemon runs.
"""

import argparse
import json
import time
import tomllib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from wakeline.domain.records import ME, Item, Kind
from wakeline.knowledge.todos.reading import claims_in
from wakeline.text.dates import find_deadline

WRITTEN = datetime(2026, 3, 10, 11).astimezone()
LABELLED = Path(__file__).with_name("data")
AUTHORS = {"promises": ME, "other": ME, "requests": "Sam", "not_requests": "Sam"}


def message(text: str, author: str) -> Item:
    return Item(
        id="",
        seq=0,
        source="benchmark",
        ref="benchmark",
        kind=Kind.MESSAGE,
        pool="messages",
        title="",
        text=text,
        at=WRITTEN,
        until=None,
        author=author,
        thread=None,
        project=None,
        sections=(),
        data={"direct": True},
        recorded_at=WRITTEN,
        last_seen=WRITTEN,
        times_seen=1,
    )


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def report(name: str, counted: int, total: int, wrong: Sequence[str] = ()) -> None:
    print(f"{name:58}{counted:5} of {total:<5}{counted / total:7.1%}")
    for text in wrong:
        print(f"    {text}")


def report_found(name: str, texts: list[str], author: str, expected: bool, misses: bool) -> None:
    found = [any(claims_in(message(text, author))) for text in texts]
    wrong = [text for text, hit in zip(texts, found, strict=True) if misses and hit != expected]
    report(f"{name}: {'found' if expected else 'false alarms'}", sum(found), len(texts), wrong)


def deadlines(data: Path, misses: bool) -> None:
    for path in sorted((data / "deadlines").glob("*.jsonl")):
        cases, wrong = rows(path), []
        for case in cases:
            found = find_deadline(case["text"], datetime.fromisoformat(case["now"]).astimezone())
            if not found or found.due.date().isoformat() != case["due"]:
                wrong.append(case["text"])
        right = len(cases) - len(wrong)
        report(f"deadlines, {path.stem}: right", right, len(cases), wrong * misses)


def corpora(data: Path, misses: bool) -> None:
    started, sentences = time.process_time(), 0
    for name, author in (("email", ME), ("meetings", ME), ("requests", "Sam")):
        cases = rows(data / "commitments" / f"{name}.jsonl")
        sentences += len(cases)
        for label in (False, True):
            texts = [case["text"] for case in cases if case["label"] == label]
            report_found(name, texts, author, label, misses and not label)
    print(f"{sentences / (time.process_time() - started):,.0f} messages per CPU second")


def model_labelled(misses: bool) -> None:
    for path in sorted(LABELLED.glob("todos-*.toml")):
        for label, languages in tomllib.loads(path.read_text("utf-8")).items():
            for language, texts in languages.items():
                name = f"{path.stem.removeprefix('todos-')}, {label}, {language}"
                expected = label in ("promises", "requests")
                report_found(name, texts.splitlines(), AUTHORS[label], expected, misses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print what was read wrongly")
    arguments = parser.parse_args()
    deadlines(arguments.data, arguments.misses)
    corpora(arguments.data, arguments.misses)
    model_labelled(arguments.misses)


if __name__ == "__main__":
    main()
