import io
import sys
import threading
from types import SimpleNamespace
from unittest.mock import Mock

import av
import numpy as np
import pytest

from tests.sources.capture.studio import music, save, speak, through_a_room
from tests.support import eventually
from wakeline.core.collecting import Gap, Run
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.models.cache import REVISIONS
from wakeline.models.speech import RATE
from wakeline.models.speech.voice import Gate, Utterance
from wakeline.models.speech.whisper import ENGLISH_MODEL, LARGER_MODEL, prepare, spectrum
from wakeline.sources import platforms
from wakeline.sources.audio import Options, Stream, Wanted, files, options_of
from wakeline.sources.audio.ear import listen
from wakeline.sources.audio.echo import MOST_LAG_SECONDS, Speakers, without_echo
from wakeline.sources.audio.listener import Inlet, Listener, news_of
from wakeline.sources.audio.scribe import Scribe

SENTENCE = "The garden behind the library is full of yellow flowers."
PROMISE = "I will send the invoice to the landlord by Friday."


def utterances(sound, block=RATE // 2):
    gate = Gate()
    heard = [gate.feed(sound[at : at + block], at / RATE) for at in range(0, len(sound), block)]
    return [each for some in (*heard, gate.close()) for each in some]


def test_silence_noise_and_music_do_not_pass_the_gate():
    noise = np.random.default_rng(0).normal(0, 0.02, 5 * RATE).astype(np.float32)
    assert utterances(np.concatenate([np.zeros(RATE, np.float32), noise, music(10)])) == []


@pytest.mark.parametrize("loudness", [1, 0.004])
def test_speech_passes_the_gate_at_its_time(loudness):
    voice = speak(PROMISE) * np.float32(loudness)
    [heard] = utterances(np.pad(voice, 3 * RATE))
    assert heard.start == pytest.approx(3.3, abs=0.4)
    assert heard.seconds == pytest.approx(len(voice) / RATE, abs=0.8)


@pytest.mark.parametrize(
    ("given", "models"),
    [
        ({}, [("en", ENGLISH_MODEL), ("ru", LARGER_MODEL)]),
        ({"languages": "RU, en"}, [("en", ENGLISH_MODEL), ("ru", LARGER_MODEL)]),
        ({"languages": "de"}, [("de", LARGER_MODEL)]),
        ({"model": "own"}, [("en", "own"), ("ru", "own")]),
    ],
)
def test_each_language_has_its_model(given, models):
    assert list(options_of(Run(options=given), Stream.MICROPHONE, "").models.items()) == models


def test_both_models_are_pinned():
    assert {ENGLISH_MODEL, LARGER_MODEL} <= REVISIONS.keys()


@pytest.mark.slow
def test_a_model_is_wanted_only_once_its_language_is_heard(tmp_path):
    prepare(ENGLISH_MODEL)

    def wanted(models):
        scribe = Scribe(Options(Stream.RECORDING, "", models))
        events = [*scribe.add(Utterance(0, speak(PROMISE))), *scribe.flush()]
        return [each.model for each in events if isinstance(each, Wanted)]

    assert wanted({"en": ENGLISH_MODEL, "ru": str(tmp_path)}) == []
    assert wanted({"ru": ENGLISH_MODEL, "en": str(tmp_path)}) == [str(tmp_path)]


def kept_of(heard, played, lag):
    """Whether each sample is taken for the user's."""
    played = np.pad(played, (int((MOST_LAG_SECONDS - lag) * RATE), len(heard) + 3 * RATE))
    kept = np.zeros(len(heard), bool)
    for own in without_echo(Utterance(0, heard), played[: len(heard) + 3 * RATE]):
        kept[int(own.start * RATE) : int(own.end * RATE)] = True
    return kept


@pytest.mark.parametrize(("seed", "lag"), [(0, -1), (1, 0), (2, 0.3), (3, 1.2)])
def test_a_caller_on_the_speakers_is_not_the_user(seed, lag):
    caller, user = speak(f"{SENTENCE} {SENTENCE.replace('garden', 'yard')}"), speak(PROMISE)
    echo, voiced = through_a_room(caller, seed), np.abs(user) > 0.05
    assert not kept_of(echo, caller, lag).any()
    assert kept_of(user, caller, lag).all()  # with headphones

    in_turn = kept_of(np.concatenate([echo, user]), caller, lag)
    assert not in_turn[: len(echo)].any()
    assert in_turn[len(echo) :][voiced].all()

    over = kept_of(echo + np.pad(user, (0, len(echo) - len(user))), caller, lag)
    assert over[: len(user)][voiced].mean() > 0.9
    assert not over[len(user) :].any()


@pytest.mark.parametrize("delays", [[0, 0.4] * 4, [0, 0, 3, 2, 1, 0, 0, 0]])
def test_what_the_speakers_played_is_whole_though_it_arrived_unevenly(monkeypatch, delays):
    sound, ended = np.arange(1, 8 * RATE + 1, dtype=np.float32), threading.Event()
    arrivals = iter(np.arange(1, 9) + delays)
    clock = SimpleNamespace(time=lambda: next(arrivals))
    monkeypatch.setattr("wakeline.sources.audio.echo.time", clock)

    def record():
        yield from np.split(sound, 8)
        ended.set()
        threading.Event().wait()

    speakers = Speakers(record)
    ended.wait()
    played = speakers.around(Utterance(3, sound[: 2 * RATE]))
    assert played[0] == pytest.approx((3 - MOST_LAG_SECONDS) * RATE, abs=RATE / 2)
    assert set(np.diff(played[:-RATE])) == {1}


def test_a_backlog_is_dropped_and_leaves_a_gap(monkeypatch):
    monkeypatch.setattr("wakeline.sources.audio.listener.MOST_BLOCKS", 2)
    overflowed, drained = threading.Event(), threading.Event()

    def sounds():
        yield from [np.zeros(RATE, np.float32)] * 10
        overflowed.set()
        drained.wait()
        yield np.zeros(RATE, np.float32)

    source, listener = Inlet(sounds()), Listener(Options(Stream.MICROPHONE, "", {"en": ""}))
    overflowed.wait()
    assert [list(listener.hear(block)) for block in source.take()] == [[], []]
    drained.set()
    [block] = eventually(source.take)
    assert [type(event) for event in listener.hear(block)] == [Gap]


def test_a_stream_that_fails_lets_go_of_its_device(monkeypatch):
    released = threading.Event()

    def record(device):
        try:
            while not released.wait(0.01):
                yield np.zeros(RATE // 100, np.float32)
        finally:
            released.set()

    monkeypatch.setattr(platforms.current(), "system_audio", record)
    monkeypatch.setattr(Listener, "hear", Mock(side_effect=Unavailable("There is no model.")))
    options = Options(Stream.SYSTEM_AUDIO, "", {"en": ""})
    with pytest.raises(Unavailable):
        eventually(lambda: list(news_of(0, options)))
    assert released.wait(30)


def test_a_worker_that_cannot_start_is_an_error_and_no_silence(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(FileNotFoundError):
        next(listen(Options(Stream.MICROPHONE, "", {"en": ""}), threading.Event()))


def test_the_spectrum_is_the_one_that_whisper_was_trained_on():
    from faster_whisper.feature_extractor import FeatureExtractor

    sound = np.pad(music(2), (0, 28 * RATE))
    assert np.allclose(spectrum(music(2), 80), FeatureExtractor()(sound, padding=0), atol=1e-3)


@pytest.mark.slow
def test_a_recording_keeps_its_words_and_is_nobodys_promise(wakeline, tmp_path):
    path = save(tmp_path / "memo.wav", np.concatenate([speak(SENTENCE), speak(PROMISE)]))
    assert wakeline.call("import", path=path)["added"] == 1
    [hit] = wakeline.search("yellow flowers")
    item = wakeline.call("show", id=hit["id"])
    assert (item["pool"], item["author"], item["data"]["language"]) == ("audio", None, "en")
    assert "garden behind the library" in item["text"]
    assert "garden behind the library" in hit["text"]


def test_a_damaged_recording_is_refused(wakeline, tmp_path):
    (path := tmp_path / "memo.mp3").write_bytes(b"\0not a sound" * 100)
    with pytest.raises(Unreadable, match="damaged"):
        wakeline.call("import", path=path)


def encoded(format, codec, rate=48_000, layout="mono"):
    """Four seconds of a tone."""
    tone = np.sin(np.arange(4 * rate, dtype=np.float32) / 10)[None] / 3
    frame = av.AudioFrame.from_ndarray(tone, format="flt", layout="mono")
    frame.sample_rate = rate
    with av.open(file := io.BytesIO(), "w", format=format) as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def seconds_in(path, content):
    path.write_bytes(content)
    with files._opened(path) as container:
        return sum(map(len, files._sounds(container))) / RATE


@pytest.mark.parametrize("form", [("mp3", "libmp3lame"), ("flac", "flac"), ("adts", "aac")])
def test_a_recording_that_is_cut_off_or_has_a_hole_gives_the_rest(tmp_path, form):
    whole, noise = encoded(*form), np.random.default_rng(0).bytes(900)
    half = len(whole) // 2
    assert seconds_in(tmp_path / "cut", whole[: half + 1]) > 1.5
    assert seconds_in(tmp_path / "holed", whole[:half] + noise + whole[half + 900 :]) > 3


def test_recordings_that_were_joined_are_read_to_the_end(tmp_path):
    joined = encoded("mp3", "libmp3lame") + encoded("mp3", "libmp3lame", 22_050, "stereo")
    assert seconds_in(tmp_path / "joined.mp3", joined) == pytest.approx(8, abs=0.5)
