"""Text as a model's token numbers."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wakeline.models.embedder.build import SENTENCEPIECE, TOKENIZER


class Tokenizer(NamedTuple):
    encode: Callable[[str], list[int]]
    opening: int
    closing: int


def load_tokenizer(folder: Path) -> Tokenizer:
    """`sentencepiece` takes a fifth of the memory of `tokenizers` for the same vocabulary."""
    if (folder / SENTENCEPIECE).exists():
        from sentencepiece import SentencePieceProcessor

        pieces = SentencePieceProcessor(model_file=str(folder / SENTENCEPIECE))
        # XLM-R's numbers are SentencePiece's plus one, and 3 stands for an unknown piece.
        return Tokenizer(lambda text: [n + 1 if n else 3 for n in pieces.encode(text)], 0, 2)

    import tokenizers

    general = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
    general.no_truncation()
    general.no_padding()
    opening, closing = general.encode("").ids
    return Tokenizer(
        lambda text: general.encode(text, add_special_tokens=False).ids, opening, closing
    )
