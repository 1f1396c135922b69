"""Whisper, on one thread."""

import weakref
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wakeline.core.errors import InvalidInput, Unavailable
from wakeline.core.extras import needs_extra
from wakeline.core.workers.resources import trim_heap
from wakeline.models import cache
from wakeline.models.speech import RATE, Sound

ENGLISH_MODEL = "openai/whisper-base"  # in other languages it only tells which one is spoken
LARGER_MODEL = "openai/whisper-small"
FORMAT = 1
WINDOW_SECONDS = 30  # a call costs about the same however little of this is filled
FRAME, HOP = 400, 160  # samples
TOKENS_PER_SECOND = 12
LEAST_LOG_PROBABILITY = -1.25
LIKELY_NO_SPEECH, DOUBTFUL = 0.6, -0.6
SURE_LANGUAGE = 0.6
MOST_COMPRESSION = 3.0  # text that shrinks more than this is the model going round in a loop


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    language: str
    chance: float  # of that language, among all that the model knows

    @property
    def is_speech(self) -> bool:
        """The English model may make out no word of a language that it does recognise."""
        return bool(self.text) or self.chance > SURE_LANGUAGE


def model_for(language: str | None) -> str:
    return ENGLISH_MODEL if language == "en" else LARGER_MODEL


def is_prepared(name: str) -> bool:
    return folder_of(name).exists()


def folder_of(name: str) -> Path:
    return cache.folder_for("whisper", FORMAT, name)


def prepare(name: str) -> None:
    """Download and convert a model. It takes much memory, so it has a Worker to itself."""
    with needs_extra("audio"):
        from wakeline.models.speech.convert import PUBLISHED_FILES, convert
    try:
        source = cache.fetch(name, PUBLISHED_FILES)
        if not all((source / file).is_file() for file in PUBLISHED_FILES):
            raise Unavailable("it is not a multilingual Whisper model in safetensors")
    except Unavailable as error:
        raise Unavailable(f"The speech model {name} is missing: {error}.") from None
    cache.build_once(folder_of(name), lambda draft: convert(source, draft))


_in_use = weakref.WeakValueDictionary[tuple[str, tuple[str, ...]], "Whisper"]()


class Recogniser:
    """Transcribes with the model that fits the language, if that is prepared.

    It holds one model, and shares it with the other Recognisers of its process.
    """

    def __init__(self, models: Mapping[str, str]) -> None:
        """A model for each language that may be spoken. The first model must be prepared."""
        self._models, self._name = models, next(iter(models.values()))
        self._whisper: Whisper | None = None

    def transcribe(self, sound: Sound) -> Transcript:
        heard = self._loaded().transcribe(sound)
        # Some short Russian passes for English, so doubts go to the last model.
        is_sure = heard.chance > SURE_LANGUAGE
        fitting = self._models[heard.language] if is_sure else [*self._models.values()][-1]
        if fitting == self._name or not is_prepared(fitting):
            return heard
        self._name, self._whisper = fitting, None
        # The larger model's English is no worse, so only the way up needs a second hearing.
        return heard if fitting == ENGLISH_MODEL else self._loaded().transcribe(sound)

    def unload(self) -> None:
        if self._whisper:
            self._whisper = None
            trim_heap()

    def _loaded(self) -> "Whisper":
        key = (self._name, tuple(self._models))
        self._whisper = _in_use[key] = _in_use.get(key) or Whisper(*key)
        return self._whisper


class Whisper:
    """A prepared model, limited to the user's languages: it takes short Russian for Spanish."""

    def __init__(self, name: str, languages: Sequence[str]) -> None:
        with needs_extra("audio"):
            import ctranslate2
            from tokenizers import Tokenizer
        folder = folder_of(name)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._languages = {f"<|{language}|>": language for language in languages}
        if None in map(self._tokenizer.token_to_id, self._languages):
            raise InvalidInput("Name each spoken language by its code, such as en or ru.")
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=1)
        self._as_input = ctranslate2.StorageView.from_array

    def transcribe(self, sound: Sound) -> Transcript:
        """Up to WINDOW_SECONDS of speech in one language. The text is empty if none was heard."""
        encoded = self._model.encode(self._as_input(spectrum(sound, self._model.n_mels)[None]))
        [ranked] = self._model.detect_language(encoded)
        language, chance = next(each for each in ranked if each[0] in self._languages)
        [result] = self._model.generate(
            encoded,
            [["<|startoftranscript|>", language, "<|transcribe|>", "<|notimestamps|>"]],
            beam_size=1,
            max_length=2 * (16 + TOKENS_PER_SECOND * len(sound) // RATE),  # half is for prompts
            return_scores=True,
            return_no_speech_prob=True,
        )
        del encoded
        trim_heap()  # a hearing takes as much memory again as the model
        text = self._tokenizer.decode(result.sequences_ids[0]).strip()
        is_invented = _is_invented(text, result.scores[0], result.no_speech_prob)
        return Transcript("" if is_invented else text, self._languages[language], chance)


def spectrum(sound: Sound, bands: int) -> Sound:
    """The log-mel spectrum. faster-whisper has one, but importing it loads 20 MB of decoders.

    The window is filled up with silence, as in training. Zeros in the spectrum are not silence.
    """
    window = np.pad(sound, (0, WINDOW_SECONDS * RATE - len(sound)))
    frames = sliding_window_view(np.pad(window, FRAME // 2, "reflect"), FRAME)[:-1:HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(_mel_filters(bands) @ power.T, 1e-10))
    scaled: Sound = np.maximum(levels, levels.max() - 8) / 4 + 1
    return scaled


def _mel_filters(bands: int) -> Sound:
    """Triangles of equal area on Slaney's scale, which is even below 1 kHz (15 mels)."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    tones = np.fft.rfftfreq(FRAME, 1 / RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(tones, at, (0, 2 / np.ptp(at), 0)) for at in corners], np.float32)


def _is_invented(text: str, log_probability: float, no_speech: float) -> bool:
    return (
        log_probability < (DOUBTFUL if no_speech > LIKELY_NO_SPEECH else LEAST_LOG_PROBABILITY)
        or len(text) > MOST_COMPRESSION * len(zlib.compress(text.encode()))
        or text.startswith(("[", "(", "♪"))  # "[Music]"
    )
