"""Tells what the user says from what the microphone picks up from the speakers.

Sound is compared with sound, so it does not matter when or how well either is transcribed.
"""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wakeline.core.errors import Unavailable
from wakeline.models.speech import RATE, Sound
from wakeline.models.speech.voice import SILENCE, Utterance

MOST_LAG_SECONDS = 1.5  # between the two streams: buffers, and wireless speakers
BLOCKS_KEPT = 64  # of a second each: the longest utterance, behind the longest backlog
RETRY_SECONDS = 20

WINDOW, HOP = 512, 128  # samples
VOICE_BINS = slice(6, 126)  # 190 to 3,900 Hz, which small speakers and calls both carry
BINS_IN_BAND = 6
STANDS_OUT = 6  # deviations by which the best lag must beat the others to be an echo
RINGING = 10 ** (-6 * HOP / RATE / 0.6)  # each hop, in a room that takes 0.6 s to fall silent
MARGIN = 8  # how many times stronger than the expected echo the user's voice is
OWN_SHARE = 0.3  # of the sound in a stretch
SMOOTHING_HOPS, FEWEST_OWN_HOPS, PADDING_HOPS, BREATH_HOPS = 40, 30, 25, 50

Spectra = NDArray[np.floating]  # power, by hop and frequency


class Block(NamedTuple):
    start: float
    sound: Sound
    lost_since: float | None = None  # when the sound that was dropped just before it began

    @property
    def end(self) -> float:
        return self.start + len(self.sound) / RATE


def in_time(blocks: Sequence[Block]) -> list[Block]:
    """Blocks are timed as they arrive, so those that were held up overlap the ones after them."""
    moved, following = [], math.inf
    for block in reversed(blocks):
        following = block.start - max(0, block.end - following)
        moved.append(block._replace(start=following))
    return moved[::-1]


class Speakers:
    """What they played in the last minute. It is only compared, and never transcribed."""

    def __init__(self, record: Callable[[], Iterator[Sound]]) -> None:
        self._blocks: deque[Block] = deque(maxlen=BLOCKS_KEPT)
        threading.Thread(target=self._follow, args=(record,), daemon=True).start()

    def around(self, utterance: Utterance) -> Sound:
        since, until = utterance.start - MOST_LAG_SECONDS, utterance.end + MOST_LAG_SECONDS
        blocks = [it for it in in_time(self._blocks.copy()) if since < it.end and it.start < until]
        played, reached = np.zeros(int((until - since) * RATE), np.float32), None
        for start, sound, _ in blocks:
            at = int((start - since) * RATE)
            # Blocks arrive unevenly, but follow one another exactly unless the stream broke off.
            at = at if reached is None or at - reached > RATE else reached
            part = sound[max(0, -at) : max(0, len(played) - at)]
            played[max(0, at) : max(0, at) + len(part)], reached = part, at + len(sound)
        return played

    def _follow(self, record: Callable[[], Iterator[Sound]]) -> None:
        while True:
            with contextlib.suppress(Unavailable):  # the microphone works without speakers
                for sound in record():
                    self._blocks.append(Block(time.time() - len(sound) / RATE, sound))
            time.sleep(RETRY_SECONDS)


def without_echo(utterance: Utterance, played: Sound) -> list[Utterance]:
    """The stretches in which the user speaks. `played` begins earlier and ends later."""
    if np.abs(played).max() < SILENCE:
        return [utterance]
    heard, source = _spectra(utterance.sound), _spectra(played)
    if (lag := _lag(heard, source)) is None:  # as with headphones
        return [utterance]
    heard, source = _bands(heard), _bands(source)
    expected = _expected(heard, _ringing(source)[lag : lag + len(heard)])
    return [
        Utterance(utterance.start + first * HOP / RATE, utterance.sound[first * HOP : last * HOP])
        for first, last in _own_stretches(heard, expected)
    ]


def _spectra(sound: Sound) -> Spectra:
    frames = sliding_window_view(sound, WINDOW)[::HOP] * np.hanning(WINDOW)
    power: Spectra = np.abs(np.fft.rfft(frames)[:, VOICE_BINS]) ** 2
    power += 1e-5 * power.mean() + 1e-20  # a floor, for the logarithms
    return power


def _lag(heard: Spectra, source: Spectra) -> int | None:
    """The hop of the source at which the same tones begin as were heard, if there is one."""
    ours, theirs = (np.fft.rfft(_onsets(each), len(source), axis=0) for each in (heard, source))
    fits = np.fft.irfft((theirs * ours.conj()).sum(axis=1), len(source))
    lag = int(fits[: len(source) - len(heard) + 1].argmax())
    others = np.delete(fits, np.s_[max(0, lag - 8) : lag + 9])
    # Lags at which the speakers were silent fit neither well nor badly, and must not count.
    spread = np.sqrt((others**4).sum() / (3 * (others**2).sum() + 1e-20))
    return lag if fits[lag] > STANDS_OUT * spread else None


def _onsets(spectra: Spectra) -> Spectra:
    """How each tone grows beside the others. Neither a room nor a volume knob changes that much."""
    rises = np.log(spectra[3:] / spectra[:-3])
    onsets: Spectra = np.tanh(rises - rises.mean(axis=1, keepdims=True))
    return onsets


def _bands(spectra: Spectra) -> Spectra:
    bands: Spectra = spectra.reshape(len(spectra), -1, BINS_IN_BAND).sum(axis=2)
    return bands


def _ringing(source: Spectra) -> Spectra:
    rung = source.copy()
    for hop in range(1, len(rung)):
        rung[hop] = np.maximum(rung[hop], RINGING * rung[hop - 1])
    return rung


def _expected(heard: Spectra, source: Spectra) -> Spectra:
    """The echo and the noise. Each band's gain is taken low, since the user only adds to it."""
    is_loud = source >= np.quantile(source, 0.8, axis=0)
    gains = np.nanquantile(np.where(is_loud, heard / source, np.nan), 0.4, axis=0)
    expected: Spectra = gains * source + np.quantile(heard, 0.1, axis=0)
    return expected


def _own_stretches(heard: Spectra, expected: Spectra) -> list[tuple[int, int]]:
    def smoothed(values: Spectra, hops: int) -> Spectra:
        sums: Spectra = np.convolve(values, np.ones(hops))
        return sums[hops // 2 :][: len(values)]

    def stretches(marks: NDArray[np.bool_]) -> list[tuple[int, int]]:
        edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
        return list(zip(edges[::2], edges[1::2], strict=True))

    loudness = np.sqrt(heard)
    unexplained = smoothed((loudness * (heard > MARGIN * expected)).sum(axis=1), SMOOTHING_HOPS)
    is_own = unexplained > OWN_SHARE * smoothed(loudness.sum(axis=1), SMOOTHING_HOPS)
    kept = np.zeros(len(heard), np.bool_)
    for first, last in stretches(is_own):
        if last - first >= FEWEST_OWN_HOPS:
            kept[max(0, first - PADDING_HOPS) : last + PADDING_HOPS] = True
    for (_, last), (first, _) in pairwise(stretches(kept)):
        kept[last:first] = first - last < BREATH_HOPS  # a soft word within the user's sentence
    return stretches(kept)
