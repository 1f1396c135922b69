"""Results go to stdout and progress to stderr, so that pipes stay clean."""

import os
import sys

BAR_WIDTH = 24


def text_type() -> str:
    """The media type that asks the daemon for a terminal's rendering."""
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return "text/plain; colour" if wants_colour and sys.stdout.isatty() else "text/plain"


def write(content: bytes) -> None:
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()


def show_progress(label: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        share = min(done / total, 1) if total else 0
        filled = round(BAR_WIDTH * share)
        bar = "━" * filled + "·" * (BAR_WIDTH - filled)
        print(f"\r{bar} {share:4.0%}  {label}\x1b[K", end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
