"""A model's tokenizer: SentencePiece's unigram model, or any that `tokenizers` runs."""

import itertools
import math
import shutil
from pathlib import Path
from typing import Protocol

import numpy as np

from wakeline.core.caches import forgettable
from wakeline.core.home.paths import replacing

SENTENCEPIECE, GENERAL = "sentencepiece.bpe.model", "tokenizer.json"
BYTE_PAIRS = ("vocab.json", "merges.txt")
PUBLISHED_FILES = [SENTENCEPIECE, GENERAL, *BYTE_PAIRS]
TRIE = "unigram.npz"
SPACE = "▁"  # as SentencePiece writes it
UNKNOWN, UNKNOWN_PENALTY = 3, 10
LONGEST_PIECE = 16
WORDS_KEPT = 8_000

Piece = tuple[int, int]  # a token, and its length in characters


class Tokenizer(Protocol):
    opening: int
    closing: int

    def encode(self, text: str) -> list[int]: ...

    def places(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each token is."""


def save(source: Path, target: Path) -> None:
    if (source / SENTENCEPIECE).exists():
        _save_trie(source, target)
    elif (source / GENERAL).exists():
        shutil.copyfile(source / GENERAL, target / GENERAL)
    else:
        from tokenizers import ByteLevelBPETokenizer, processors

        pairs = ByteLevelBPETokenizer(*(str(source / name) for name in BYTE_PAIRS))
        pairs.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), True, False)
        pairs.save(str(target / GENERAL))


def load(folder: Path) -> Tokenizer:
    if (folder / GENERAL).exists():
        return General(folder / GENERAL)
    if not (folder / TRIE).exists():  # 0.2.0 kept the published file
        _save_trie(folder, folder)
    return Unigram(folder / TRIE)


class General:
    def __init__(self, file: Path) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self.opening, self.closing = self._tokenizer.encode("").ids

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def places(self, text: str) -> list[tuple[int, int]]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)


class Unigram:
    """XLM-R's tokens, as `sentencepiece` gives them, from a trie that is built once.

    For these 250,000 pieces the libraries build theirs at every start: `sentencepiece` in 0.7 s
    and 36 MB, and `tokenizers` in 280 MB.
    """

    opening, closing = 0, 2

    def __init__(self, file: Path) -> None:
        from marisa_trie import Trie
        from sentencepiece import SentencePieceNormalizer

        with np.load(file) as saved:
            self._normaliser = SentencePieceNormalizer(
                model_proto=saved["normaliser"].tobytes(),
                add_dummy_prefix=True,  # 0.2.2, the last for Intel Macs, would turn these off
                escape_whitespaces=True,
                remove_extra_whitespaces=True,
            )
            self._trie = Trie().frombytes(saved["trie"].tobytes())
            self._tokens, self._scores = saved["tokens"].data, saved["scores"].data
        self._unknown_score = float(np.min(self._scores)) - UNKNOWN_PENALTY
        self._pieces_of = forgettable(WORDS_KEPT)(self._likeliest)

    def encode(self, text: str) -> list[int]:
        return [token for token, _ in self._pieces(self._normaliser.normalize(text))]

    def places(self, text: str) -> list[tuple[int, int]]:
        normal, offsets = self._normaliser.normalize(text, with_offsets=True)
        ends = itertools.accumulate((length for _, length in self._pieces(normal)), initial=0)
        return list(itertools.pairwise(offsets[end] for end in ends))

    def _pieces(self, normal: str) -> list[Piece]:
        return [piece for word in normal.split(SPACE)[1:] for piece in self._pieces_of(word)]

    def _likeliest(self, word: str) -> tuple[Piece, ...]:
        """The way to cut a word whose pieces have the highest sum of scores."""
        word = SPACE + word
        best, last = [0.0] + [-math.inf] * len(word), [(UNKNOWN, 1)] * (len(word) + 1)
        for start in range(len(word)):
            if (score := best[start] + self._unknown_score) > best[start + 1]:
                best[start + 1], last[start + 1] = score, (UNKNOWN, 1)
            ahead = word[start : start + LONGEST_PIECE]
            for piece, key in self._trie.iter_prefixes_with_ids(ahead):
                if (score := best[start] + self._scores[key]) > best[end := start + len(piece)]:
                    best[end], last[end] = score, (self._tokens[key], len(piece))
        pieces: list[Piece] = []
        end = len(word)
        while end:
            token, length = last[end]
            end -= length
            if pieces and token == pieces[-1][0] == UNKNOWN:  # a run of them is one token
                length += pieces.pop()[1]
            pieces.append((token, length))
        return tuple(reversed(pieces))


def _save_trie(source: Path, target: Path) -> None:
    from marisa_trie import Trie
    from sentencepiece import SentencePieceProcessor
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    # On Windows it cannot open a path such as C:\Users\Иван itself.
    published = (source / SENTENCEPIECE).read_bytes()
    model = SentencePieceProcessor(model_proto=published)
    # A model without pieces, since 0.2.2 cannot load the rules by themselves.
    normaliser = ModelProto(normalizer_spec=ModelProto.FromString(published).normalizer_spec)
    numbers = [n for n in range(len(model)) if not (model.is_control(n) or model.is_unknown(n))]
    pieces = model.id_to_piece(numbers)
    trie = Trie(pieces)
    by_key = np.array(numbers, np.int32)[np.argsort([trie[piece] for piece in pieces])]
    with replacing(target / TRIE) as file:
        np.savez(
            file,
            normaliser=np.frombuffer(normaliser.SerializeToString(), np.uint8),
            trie=np.frombuffer(trie.tobytes(), np.uint8),
            tokens=by_key + 1,  # XLM-R's numbers are SentencePiece's plus one
            scores=np.array(model.get_score(by_key.tolist()), np.float32),
        )
