"""Real conflicts: `python -m benchmarks.conflicts DATA development|held-out [--show]`.

Of the conflicts that are listed, how many are real? Of the real ones, how many are listed? DATA has
a checkout for each `repositories/OWNER+NAME` of the labels, and the mailboxes that they name.
"""

import argparse
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import LABELS, OWNERS, memory_of, messages_in
from benchmarks.todos.sentences import report
from wakeline.core.clock import from_epoch
from wakeline.core.records import Kind, Observation
from wakeline.core.scope import EVERYTHING
from wakeline.knowledge.conflicts import Disagreement

PAGES = ("*.md", "doc/*.md", "docs/*.md", "LICENSE")
MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", ".nvmrc", ".python-version")
SAVED = from_epoch(1_780_000_000)


def files_in(checkout: Path) -> Iterator[Observation]:
    """Those that the labels were made from, all saved at one time, so that none is history."""
    for path in sorted(each for name in PAGES + MANIFESTS for each in checkout.glob(name)):
        if path.is_file() and (text := path.read_text("utf-8", "replace").strip()):
            name = path.relative_to(checkout).as_posix()
            pool = "code" if name in MANIFESTS else "documents"
            details = {"title": name, "text": text, "project": checkout.name, "at": SAVED}
            yield Observation(
                ref=str(path), kind=Kind.FILE, pool=pool, data={"path": name}, **details
            )


def listed_in(data: Path, folder: str) -> list[Disagreement]:
    me = OWNERS.get(folder, [])
    with memory_of(messages_in(data / folder, me) if me else files_in(data / folder), me) as memory:
        return memory.knowledge.conflicts(EVERYTHING)


def measure(data: Path, part: str, show: bool) -> None:
    listed = real = 0
    false, missed = [], []
    for folder, labels in tomllib.loads((LABELS / "conflicts.toml").read_text())[part].items():
        conflicts, patterns = listed_in(data, folder), labels.get("real", [])
        said = [f"{it.subject}: {' / '.join(side.value for side in it.sides)}" for it in conflicts]
        found = {(it, each) for it in patterns for each in said if re.search(it, each, re.I)}
        listed, real = listed + len(said), real + len(patterns)
        false += [f"{folder} {each}" for each in said if each not in {b for _, b in found}]
        missed += [f"{folder} {it}" for it in patterns if it not in {a for a, _ in found}]
    report("listed and real", listed - len(false), listed, false * show)
    report("real and listed", real - len(missed), real, missed * show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=("development", "held-out"))
    parser.add_argument("--show", action="store_true", help="print what is false or missed")
    arguments = parser.parse_args()
    measure(arguments.data, arguments.part, arguments.show)


if __name__ == "__main__":
    main()
