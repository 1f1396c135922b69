"""Ask once, then poll the learnt workflow by its id, as a status bar or a dashboard would.

python examples/poll_workflow.py "Compare my Python vs Rust activity this month"
"""

import argparse
import json
import time

from wakeline import Wakeline

parser = argparse.ArgumentParser()
parser.add_argument("question")
parser.add_argument("--every", type=float, default=5, help="seconds between polls")
parser.add_argument("--times", type=int, default=12)
arguments = parser.parse_args()

memory = Wakeline()
answer = memory.ask(arguments.question)
workflow = answer["receipt"]["workflow"]
if workflow is None:
    raise SystemExit(answer["answer"])

shown = None
for _ in range(arguments.times):
    # No navigator runs here, and "this month" is read afresh each time.
    tables = memory.run_workflow(workflow)["data"]
    if tables != shown:
        print(json.dumps(tables, ensure_ascii=False), flush=True)
        shown = tables
    time.sleep(arguments.every)
