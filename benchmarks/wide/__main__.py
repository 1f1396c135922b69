"""Times every operation through HTTP, the CLI and MCP, and every page of the web app."""

import argparse
import re
import shutil
from pathlib import Path

from benchmarks.harness import Daemon, print_table
from benchmarks.search.synthetic import Corpus
from benchmarks.wide import cases, footprint, timing
from benchmarks.wide.building import build
from benchmarks.wide.life import A_YEAR
from benchmarks.wide.stage import Stage


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wide", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds conversations/locomo.json")
    size = parser.add_mutually_exclusive_group()
    sized = {"dest": "size", "action": "store_const", "default": A_YEAR}
    size.add_argument("--quick", const=A_YEAR // 10, help="10,000 items", **sized)
    size.add_argument("--large", const=A_YEAR * 10, help="1,000,000 items: ten years", **sized)
    parser.add_argument("--keep", type=Path, help="a folder to build the memory in, or to reuse")
    parser.add_argument("--only", default="", help="a pattern that the cases' names must match")
    parser.add_argument("--calls", type=int, default=6, help="of each case through each interface")
    parser.add_argument("--rest", type=float, default=60, help="seconds to watch the idle daemon")
    return parser.parse_args()


def report(stage: Stage, options: argparse.Namespace) -> None:
    interactive, visits, bulk = (
        {name: case for name, case in table.items() if re.search(options.only, name)}
        for table in (cases.INTERACTIVE, cases.VISITS, cases.BULK)
    )
    size = stage.call("status")["observations"]
    costs = list(footprint.starting(stage))
    timing.report_operations(stage, interactive, options.calls)
    timing.report_pages(stage, visits, options.calls)
    print_table((f"{size:,} items", ""), [*costs, *footprint.resting(stage, options.rest)])
    timing.report_bulk(stage, bulk)


def main() -> None:
    options = parse()
    if missing := cases.operations_without_case():
        raise SystemExit(f"benchmarks/wide/cases.py lacks: {', '.join(sorted(missing))}")
    daemon = Daemon()
    builder = Daemon(options.keep.resolve()) if options.keep else daemon
    life = build(builder, Corpus(options.data), options.size)
    if options.keep:  # the cases write and forget, so they get a copy
        shutil.copytree(builder.folder, daemon.folder, dirs_exist_ok=True)
    with daemon:
        daemon.settle()
        report(Stage(daemon, life), options)


if __name__ == "__main__":
    main()
