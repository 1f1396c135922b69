"""How soon each page of the web app is usable in a real browser, with 100,000 items.

A page is usable once it is painted and its scripts have run. Run: python -m benchmarks.web DATA
"""

import argparse
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.answers.latency import fill_to
from benchmarks.harness import Daemon, Latency, print_table
from benchmarks.search.synthetic import Corpus
from wakeline.web.pages import SECTIONS

TARGET_MS = 200
NOTES, TODOS, QUESTIONS = 200, 100, 20
# In seconds from the start of the navigation: the daemon's answer, then a usable page.
TIMING = """() => new Promise((resolve) => new PerformanceObserver((painted) => {
    const [load] = performance.getEntriesByType("navigation");
    const usable = Math.max(load.domContentLoadedEventEnd, painted.getEntries()[0].startTime);
    resolve([(load.responseEnd - load.requestStart) / 1000, usable / 1000]);
}).observe({ type: "paint", buffered: true }))"""


def furnish(daemon: Daemon, corpus: Corpus) -> None:
    for number, sentence in enumerate(corpus.sentences[:NOTES]):
        daemon.call("note write", path=f"folder {number % 12}/note {number}.md", text=sentence)
    for number, sentence in enumerate(corpus.sentences[NOTES : NOTES + TODOS]):
        daemon.call("todo add", text=sentence, due=f"in {number + 1} days")
    for question in corpus.questions[:QUESTIONS]:
        daemon.call("ask", question=question, new_session=True)
    daemon.settle()


def addresses(daemon: Daemon) -> list[str]:
    yesterday = date.today() - timedelta(1)
    note = daemon.call("note list")["notes"][0]["id"]
    return [
        *(name for pages in SECTIONS.values() for name in pages),
        "search?q=painting+with+the+kids",
        f"timeline?day={yesterday}",
        "dashboard?days=90",
        "facts?view=assertion",
        "reports?period=week",
        *(f"{page}?id={note}" for page in ("notes", "revisions", "item")),
    ]


def measure(page: Page, daemon: Daemon, visits: int) -> Iterator[tuple[Any, ...]]:
    page.goto(daemon.call("web link", page="activity")["url"])
    base = page.url.removesuffix("activity")
    for address in addresses(daemon):
        timings = []
        for _ in range(visits + 1):
            response = page.goto(base + address)
            if not (response and response.ok):
                raise RuntimeError(f"{address} failed.")
            timings.append(page.evaluate(TIMING))
        (_, first), *later = timings
        served, usable = map(Latency.of, zip(*later, strict=True))
        name = address.partition("=")[0] if "?id=" in address else address
        verdict = "met" if usable.p50 <= TARGET_MS else "missed"
        yield name, served.p50, usable.p50, usable.p95, first * 1000, verdict


def report(daemon: Daemon, visits: int) -> None:
    size = daemon.call("status")["observations"]
    header = f"{size:,} items, ms", "Served p50", "Usable p50", "p95", "First visit", "Target"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table(header, measure(browser.new_page(), daemon, visits))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.web")
    parser.add_argument("data", type=Path, help="the folder that holds conversations/locomo.json")
    parser.add_argument("--quick", action="store_true", help="10,000 items")
    options = parser.parse_args()
    corpus = Corpus(options.data)
    with Daemon() as daemon:
        fill_to(daemon, corpus, 10_000 if options.quick else 100_000)
        furnish(daemon, corpus)
        report(daemon, 5 if options.quick else 15)


if __name__ == "__main__":
    main()
