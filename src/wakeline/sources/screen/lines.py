"""Reads each line once, wherever it moves, and within a budget."""

import time
from collections import OrderedDict

from wakeline.models.ocr.engine import shared_engine
from wakeline.models.ocr.layout import Grey

LINES_KEPT = 3000
SHARE_OF_A_CORE = 0.06
BURST_SECONDS = 30  # of processor time: about fifteen full screens


def key_of(line: Grey) -> int:
    return hash((line.shape, line.tobytes()))


class LineReader:
    def __init__(self) -> None:
        self.share = SHARE_OF_A_CORE
        self.has_refused = False
        self._engine = shared_engine()
        self._texts: OrderedDict[int, str] = OrderedDict()
        self._credit, self._credited = float(BURST_SECONDS), time.monotonic()

    def recall(self, key: int) -> str | None:
        if key in self._texts:
            self._texts.move_to_end(key)
        return self._texts.get(key)

    def read(self, line: Grey) -> str | None:
        """The text of a line, or None if the budget is spent."""
        key = key_of(line)
        if (text := self.recall(key)) is not None:
            return text
        moment = time.monotonic()
        self._credit = min(BURST_SECONDS, self._credit + (moment - self._credited) * self.share)
        self._credited = moment
        if self._credit <= 0:
            self.has_refused = True
            return None
        began = time.process_time()
        text = self._texts[key] = self._engine.read_line(line)
        self._credit -= time.process_time() - began
        if len(self._texts) > LINES_KEPT:
            self._texts.popitem(last=False)
        return text

    def forget(self) -> None:
        self._texts.clear()
