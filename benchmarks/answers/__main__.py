import argparse
from pathlib import Path

from benchmarks.answers.latency import latency
from benchmarks.answers.sufficiency import sufficiency
from benchmarks.answers.wordings import wordings

PARTS = {part.__name__: part for part in (wordings, sufficiency, latency)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.answers")
parser.add_argument("data", type=Path, help="the folder that holds conversations/locomo.json")
parser.add_argument("--only", choices=PARTS, help="one part alone")
parser.add_argument("--quick", action="store_true", help="10,000 items and two conversations")
parser.add_argument("--misses", action="store_true", help="list the wordings that were misread")
options = parser.parse_args()
for name in [options.only] if options.only else PARTS:
    PARTS[name](options)
