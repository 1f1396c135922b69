import io
import random

import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from wakeline.models import tokenizer

KNOWN = "kiln glaze wheel clay cracked firing печь глазурь треснула 1200 cone-6 café".split()  # noqa: SIM905
STRANGE = ["😀😀", "陶芸", "ﬁ", "½", "<s>", "▁", "\0", "\n\t", "\u200b", "e\u0301", "Z"]


@pytest.fixture(scope="module")
def published():
    chance, model = random.Random(0), io.BytesIO()
    lines = ("".join(chance.choices([*KNOWN, *" " * 9], k=12)) for _ in range(200))
    SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=model, vocab_size=55, num_threads=1, minloglevel=2
    )
    return model.getvalue()


@pytest.mark.parametrize("is_kept_by_an_older_version", [False, True])
def test_tokens_are_sentencepieces_own(published, tmp_path, is_kept_by_an_older_version):
    (tmp_path / tokenizer.SENTENCEPIECE).write_bytes(published)
    if not is_kept_by_an_older_version:
        tokenizer.save(tmp_path, tmp_path)
        (tmp_path / tokenizer.SENTENCEPIECE).unlink()
    ours, theirs = tokenizer.load(tmp_path), SentencePieceProcessor(model_proto=published)
    chance = random.Random(1)
    parts = [*KNOWN, *STRANGE, *(word[:3] for word in KNOWN), *" " * 12]
    for length in range(300):
        text = "".join(chance.choices(parts, k=length % 20))
        expected = theirs.encode(text, return_type="offset_mapping")
        assert ours.encode(text) == [n + 1 if n else tokenizer.UNKNOWN for n in expected["ids"]]
        assert ours.places(text) == expected["offsets"]
