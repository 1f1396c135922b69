"""How fast new text becomes findable. Both engines embed all of it for real."""

import textwrap
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pydoc_data.topics import topics
from statistics import fmean

from benchmarks.harness import Daemon, print_table, timed
from benchmarks.processor import processor_seconds
from benchmarks.search import data
from benchmarks.search.data import Item
from benchmarks.search.peers import Chroma
from benchmarks.search.synthetic import Corpus

PASSAGE = 1_000
Rates = tuple[float, float]  # by the clock, and by processor time, which other work disturbs less


def ingest(options: Namespace) -> None:
    share = 4 if options.quick else 1
    turns = [item for each in data.conversations(options.data) for item in each.items]
    messages = [turn | {"ref": str(number)} for number, turn in enumerate(turns[: 800 // share])]
    prose = " ".join(item["text"] for item in data.paragraphs(options.data, "en", "en").items)
    talk = " ".join(turn["text"] for turn in turns)
    passages = _passages((prose + talk)[: PASSAGE * 200 // share])

    rates = {
        "Messages embedded": (_ours(messages), of_messages := _theirs(messages)),
        "1,000-character passages embedded": (_ours(passages), of_passages := _theirs(passages)),
    }
    others, recalls = _passages(" ".join([talk, *topics.values()])), []
    for written, asked in (("en", "ru"), ("ru", "en")):
        collection = data.paragraphs(options.data, written, asked)
        ours, recall = _first_pass(collection, others)
        rates[f"Passages findable by meaning, with XQuAD in `{written}`"] = ours, of_passages
        recalls.append((f"`{asked}` question, `{written}` text", len(others), recall))
    many = Corpus(options.data).items(0, 20_000 // share)
    with Daemon() as daemon:
        daemon.settle()
        ours = _rates(len(many), daemon.process.pid, lambda: daemon.add(many))
        rates["Messages findable by keyword"] = ours, of_messages
    print_table(
        ("Per second", "Wakeline", "Chroma", "Ratio", "Ratio by processor time"),
        [
            (
                name,
                ours[0],
                theirs[0],
                *(f"{a / b:.1f}x" for a, b in zip(ours, theirs, strict=True)),
            )
            for name, (ours, theirs) in rates.items()
        ],
    )
    print_table(("When the first pass ends", "Other passages", "Recall@5"), recalls)


def _passages(prose: str) -> list[Item]:
    return [{"ref": str(n), "text": text} for n, text in enumerate(textwrap.wrap(prose, PASSAGE))]


def _rates(count: float, pid: int, work: Callable[[], object]) -> Rates:
    before = processor_seconds(pid)
    return count / timed(work), count / (processor_seconds(pid) - before)


def _ours(items: Sequence[Item]) -> Rates:
    with Daemon() as daemon:
        daemon.settle()
        return _rates(
            len(items), daemon.process.pid, lambda: (daemon.add(items), daemon.settle("embedding"))
        )


def _theirs(items: Sequence[Item]) -> Rates:
    refs, texts = ([item[field] for item in items] for field in ("ref", "text"))
    with Chroma() as chroma:
        chroma.call("embed", ["warm"])
        return _rates(len(items), chroma.process.pid, lambda: chroma.call("add", refs, texts))


def _first_pass(collection: data.Collection, others: Sequence[Item]) -> tuple[Rates, float]:
    """The paragraphs that are asked about are older than the rest, so none is refined by then."""
    items = [{"ref": "oldest", "text": "Zeppelin"}, *collection.items, *others]
    items = [it | {"at": datetime(2020, 1, 1) + timedelta(minutes=n)} for n, it in enumerate(items)]

    def take_in() -> None:
        daemon.add(items)
        daemon.call("resume")
        while (
            daemon.call("search", query="Zeppelin", until="2020-01-01T00:00:30")["hits"][0][
                "similarity"
            ]
            is None
        ):
            time.sleep(0.2)
        daemon.call("pause")

    with Daemon() as daemon:
        daemon.settle()
        daemon.call("pause")
        rates = _rates(sum(len(it["text"]) for it in items) / PASSAGE, daemon.process.pid, take_in)
        found = ((it, daemon.call("search", query=it.text)["hits"]) for it in collection.questions)
        return rates, fmean(it.recall([hit["ref"] for hit in hits], 5) for it, hits in found)
