"""python -m benchmarks.search DATA [SECTION…]

DATA holds conversations/locomo.json and retrieval/xquad.json. The first run installs Chroma into
an environment of its own, in the user's cache folder.
"""

import argparse
import time
from pathlib import Path

from benchmarks.search import recall
from benchmarks.search.ingest import ingest
from benchmarks.search.scale import scale

SECTIONS = {
    section.__name__: section
    for section in (recall.conversations, recall.languages, recall.files, ingest, scale)
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="a small part of everything")
    parser.add_argument("--sizes", type=int, nargs="+", help="default: 10000 100000")
    parser.add_argument(
        "--sources",
        type=lambda path: Path(path).resolve(),
        nargs="+",
        default=[Path(__file__).resolve().parents[2] / "src"],
        help="folders of code, each in a git repository or under a GNU ChangeLog",
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(unknown)}")
    options.sizes = sorted(options.sizes or ([5_000] if options.quick else [10_000, 100_000]))
    for name in options.sections or SECTIONS:
        print(f"## {name.capitalize()}\n", flush=True)
        start = time.monotonic()
        SECTIONS[name](options)
        print(f"This took {time.monotonic() - start:.0f} s.\n")


main()
