"""Whether `ask` knows when a memory cannot answer."""

from argparse import Namespace
from collections import Counter

from benchmarks.harness import Daemon, print_table
from benchmarks.search.data import conversations


def sufficiency(options: Namespace) -> None:
    """Each conversation is asked its own questions, and those of the next, about other people."""
    everyone = conversations(options.data)
    tally: Counter[tuple[str, bool]] = Counter()
    for index, own in enumerate(everyone[: 2 if options.quick else None]):
        other = everyone[(index + 1) % len(everyone)]
        with Daemon() as daemon:
            daemon.add(own.items)
            daemon.settle()
            for whose, asked in (("own", own), ("other", other)):
                for question in asked.questions:
                    answer = daemon.call("ask", question=question.text)
                    tally[whose, answer["sufficient"]] += 1
                    if options.misses and answer["receipt"]["kind"] != "fact":
                        print(whose, answer["sufficient"], answer["receipt"]["kind"], question.text)
    rows = [
        (
            name,
            total := tally[whose, True] + tally[whose, False],
            tally[whose, wanted] / total,
            target,
        )
        for name, whose, wanted, target in (
            ("Answerable, and sufficient", "own", True, 0.8),
            ("Of the wrong memory, and not sufficient", "other", False, 0.9),
        )
    ]
    print_table(("Questions", "Asked", "Share", "Target"), rows)
