"""How fast new text becomes findable. Both engines embed all of it for real."""

import textwrap
from argparse import Namespace
from collections.abc import Sequence

from benchmarks.harness import Daemon, cpu_seconds, print_table, timed
from benchmarks.search import data
from benchmarks.search.data import Item
from benchmarks.search.peers import Chroma
from benchmarks.search.synthetic import Corpus

PASSAGE = 1_000


def ingest(options: Namespace) -> None:
    share = 4 if options.quick else 1
    turns = [item for each in data.conversations(options.data) for item in each.items]
    messages = [turn | {"ref": str(number)} for number, turn in enumerate(turns[: 800 // share])]
    prose = " ".join(item["text"] for item in data.paragraphs(options.data, "en", "en").items)
    prose += " ".join(turn["text"] for turn in turns)
    pieces = textwrap.wrap(prose[: PASSAGE * 200 // share], PASSAGE)
    passages = [{"ref": str(number), "text": text} for number, text in enumerate(pieces)]

    (message_rates, _), (passage_rates, passage_cpu_rates) = _rates(messages), _rates(passages)
    many = Corpus(options.data).items(0, 20_000 // share)
    with Daemon() as daemon:
        daemon.settle()
        keyword_rates = len(many) / timed(daemon.add, many), message_rates[1]
    print_table(
        ("Per second", "Wakeline", "Chroma", "Ratio"),
        [
            (name, ours, theirs, f"{ours / theirs:.1f}x")
            for name, (ours, theirs) in {
                "Messages embedded": message_rates,
                "1,000-character passages embedded": passage_rates,
                "The same, per second of processor time": passage_cpu_rates,
                "Messages made findable by keyword": keyword_rates,
            }.items()
        ],
    )


def _rates(items: Sequence[Item]) -> list[tuple[float, float]]:
    """By the clock, and by processor time, which a busy machine disturbs less."""
    with Daemon() as daemon:
        daemon.settle()
        before = cpu_seconds(daemon.process.pid)
        ours = timed(daemon.add, items) + timed(daemon.settle, "embedding")
        our_cpu = cpu_seconds(daemon.process.pid) - before
    with Chroma() as chroma:
        chroma.call("embed", ["warm"])
        before = cpu_seconds(chroma.process.pid)
        theirs = chroma.timed("add", [i["ref"] for i in items], [i["text"] for i in items])
        their_cpu = cpu_seconds(chroma.process.pid) - before
    return [(len(items) / a, len(items) / b) for a, b in ((ours, theirs), (our_cpu, their_cpu))]
