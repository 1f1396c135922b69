"""Wakeline beside MemPalace, on real memories.

    python -m benchmarks.search.mempalace --life QUESTIONS BUILT [--life …]

MemPalace reads no mailbox, so each Item of a life becomes a text file, and both take in that
folder. Both are then asked each question once, through their MCP servers. See `lives.py` for
QUESTIONS and BUILT. The first run installs MemPalace in the user's cache folder.
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import Daemon, Latency, print_table, resident_megabytes, timed
from benchmarks.lives import Life, Question
from benchmarks.search.peers import MemPalace
from benchmarks.wide.interfaces import Mcp
from wakeline.store import items

HITS, PROCESSES = 5, 5
WARMING = "what is there"

Figures = dict[str, float]
Hit = tuple[str, str]  # its file, and the text that was shown of it


def write_out(life: Life, folder: Path) -> None:
    folder.mkdir()
    with life.opened({"reader": False}) as memory, memory.store.read() as db:
        for item in items.after(db, 0, -1):
            head = [item.title, item.author and f"From {item.author}, {item.at:%d %B %Y}"]
            name = re.sub(r"\W+", "-", item.title)[:60]
            text = "\n\n".join(filter(None, [*head, item.text]))
            (folder / f"{name}-{item.seq}.md").write_text(text)


def asking(search: Callable[[str], list[Hit]], questions: list[Question], files: Path) -> Figures:
    search(WARMING)
    seconds, shown, within, sizes = [], [], [], []
    for question in questions:
        start = time.perf_counter()
        hits = search(question.text)
        seconds.append(time.perf_counter() - start)
        if question.must:
            whole = ((files / Path(file).name).read_text() for file, _ in hits)
            within.append(any(map(question.is_answered_in, whole)))
            shown.append(any(question.is_answered_in(text) for _, text in hits))
            sizes.append(sum(len(text) for _, text in hits))
    latency = Latency.of(seconds)
    return {
        "Query p50, ms": latency.p50,
        "Query p95, ms": latency.p95,
        f"The text of one of five hits holds the answer, of {len(shown)}": sum(shown),
        "The file of one does": sum(within),
        "Characters in the five": statistics.mean(map(float, sizes)),
    }


def whole_process(program: Daemon | MemPalace, questions: list[Question]) -> Figures:
    commands = (program.command("search", f"{it.text} again") for it in questions[:PROCESSES])
    runs = (timed(subprocess.check_output, it, env=program.environment) for it in commands)
    return {"Whole process, ms": 1000 * statistics.median(runs)}


def of_wakeline(daemon: Daemon, files: Path, questions: list[Question]) -> Figures:
    """Taking in ends when all is embedded and derived."""
    daemon.settle()
    start = time.perf_counter()
    daemon.call("source add", kind="folder", location=files, agents="open")
    daemon.settle()
    figures = {"Taking in, s": time.perf_counter() - start}
    with Mcp.of(daemon) as mcp:

        def search(query: str) -> list[Hit]:
            hits = json.loads(mcp("search", {"query": query, "limit": HITS}))["hits"]
            return [(it["ref"], _shown(it)) for it in hits]

        figures |= asking(search, questions, files)
        size = daemon.resident_megabytes() + resident_megabytes(mcp.process.pid)
    return figures | {"Resident, MB": size} | whole_process(daemon, questions)


def _shown(hit: dict) -> str:
    more = (it if isinstance(it, str) else it["text"] for it in hit.get("more", ()))
    return "\n".join([hit["text"], *more])


def of_mempalace(home: Path, files: Path, questions: list[Question]) -> list[Figures]:
    """As it comes, and with keyword matches added to its candidates."""
    palace = MemPalace(home)
    mining = palace.command("mine", str(files))
    taking = {"Taking in, s": timed(subprocess.check_output, mining, env=palace.environment)}

    def served(strategy: str) -> Figures:
        with Mcp(palace.server, palace.environment) as mcp:

            def search(query: str) -> list[Hit]:
                inputs = {"query": query, "limit": HITS, "candidate_strategy": strategy}
                hits = json.loads(mcp("mempalace_search", inputs))["results"]
                return [(it["source_file"], it["text"]) for it in hits]

            figures = asking(search, questions, files)
            return figures | {"Resident, MB": resident_megabytes(mcp.process.pid)}

    return [taking | served("vector") | whole_process(palace, questions), served("union")]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--life", type=Path, nargs=2, action="append", required=True)
    for life in (Life(*folders) for folders in parser.parse_args().life):
        daemon = Daemon()
        daemon.environment["WAKELINE_READER"] = "off"  # a search does not use it
        write_out(life, files := daemon.scratch / "files")
        theirs = of_mempalace(daemon.scratch / "mempalace", files, life.questions)
        with daemon:
            ours = of_wakeline(daemon, files, life.questions)
        rows = [(name, *(each.get(name) for each in (ours, *theirs))) for name in ours]
        print_table((life.name, "Wakeline", "MemPalace", "With `union`"), rows)


if __name__ == "__main__":
    main()
