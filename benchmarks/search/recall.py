"""How much of the right evidence each engine finds."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from benchmarks.harness import Daemon, print_table
from benchmarks.search import data
from benchmarks.search.changes import changes
from benchmarks.search.data import Collection, Question
from benchmarks.search.peers import Bm25, Chroma

ENGINES = ("Wakeline", "Chroma", "BM25")
HEADER = ("Measure", *ENGINES, "Best peer's misses / ours")
LANGUAGES = {"en": "English", "ru": "Russian"}


class Trial:
    """What each engine found for each question."""

    def __init__(self) -> None:
        self._found: defaultdict[str, list[tuple[Question, list[str]]]] = defaultdict(list)

    def ask(self, engines: "Engines", questions: Sequence[Question]) -> "Trial":
        for question in questions:
            for name, refs in zip(ENGINES, engines.search(question.text), strict=True):
                self._found[name].append((question, refs))
        return self

    def row(self, name: str, depth: int) -> list[object]:
        ours, *peers = (
            mean(question.recall(refs, depth) for question, refs in self._found[engine])
            for engine in ENGINES
        )
        ratio = f"{(1 - max(peers)) / (1 - ours):.2f}x" if ours < 1 else "no misses"
        return [f"{name}, recall@{depth} ({len(self._found[ENGINES[0]])})", ours, *peers, ratio]


class Engines:
    def __init__(self, daemon: Daemon, chroma: Chroma, collection: Collection) -> None:
        daemon.add(collection.items)
        daemon.settle("embedding")
        chroma.load(collection.items)
        self._daemon, self._chroma, self._bm25 = daemon, chroma, Bm25(collection.items)

    def search(self, query: str) -> list[list[str]]:
        hits = self._daemon.call("search", query=query)["hits"]
        return [[hit["ref"] for hit in hits], self._chroma.search(query), self._bm25.search(query)]


def conversations(options: Namespace) -> None:
    everyone = data.conversations(options.data)
    trial, own, foreign = Trial(), [], []
    for number, each in enumerate(everyone[: 1 if options.quick else None]):
        with Daemon() as daemon, Chroma() as chroma:
            trial.ask(Engines(daemon, chroma, each), each.questions)
            for verdicts, asker in ((own, each), (foreign, everyone[number - 1])):
                verdicts += [
                    daemon.call("search", query=q.text)["sufficient"] for q in asker.questions
                ]
    print_table(HEADER, [trial.row("Conversations", depth) for depth in (5, 10)])
    print_table(
        ("Questions", "Judged sufficient"),
        [("Answerable", float(mean(own))), ("Of another person's memory", float(mean(foreign)))],
    )


def languages(options: Namespace) -> None:
    rows = []
    for written, written_name in LANGUAGES.items():
        with Daemon() as daemon, Chroma() as chroma:
            engines = Engines(daemon, chroma, data.paragraphs(options.data, written, written))
            for asked, asked_name in LANGUAGES.items():
                questions = data.paragraphs(options.data, written, asked).questions
                trial = Trial().ask(engines, questions[: 50 if options.quick else None])
                rows.append(trial.row(f"{asked_name} question, {written_name} text", 5))
    print_table(HEADER, rows)


def files(options: Namespace) -> None:
    rows = []
    for folder in options.sources:
        collection = changes(folder, 50 if options.quick else 300)
        with Daemon() as daemon, Chroma() as chroma:
            trial = Trial().ask(Engines(daemon, chroma, collection), collection.questions)
        name = f"{folder.parent.name}/{folder.name}, {len(collection.items)} files"
        rows += [trial.row(name, depth) for depth in (5, 10)]
    print_table(HEADER, rows)
