"""Whether the evidence bears out what the provider wrote, judged a sentence at a time.

It is judged by words, and by meaning only across languages. That catches invention and babble,
but not the evidence's own words in a misleading order.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from wakeline.answers.words import words_of
from wakeline.core.patterns import lazy_regex
from wakeline.extract.rule import Similarity
from wakeline.language.phrasing import language_of_text
from wakeline.language.terms import terms
from wakeline.models.provider import Nonsense

LEAST_SHARE_SUPPORTED = 0.5
WORDS_OF_A_CLAIM = 3
TRANSLATION = 0.55  # a cosine
MOST_REPEATS = 2
MOST_TRANSLATED_FROM = 12
UNSUPPORTED = "wrote something that the evidence does not support"

# What any answer may say without the evidence saying it.
_CONNECTIVES = """
    according based answer note message record memory source evidence say said mention
    mentioned wrote written state stated show found find see seem appear likely probably yes
    also currently located kept stored suggested inferred certain summary short
    согласно судя ответ заметка заметке сообщение запись записи памяти источник сказано указано
    написано говорится похоже вероятно да также сейчас находится лежит хранится ваш ваша вашей
    ваши вашим итак"""
_NUMBER = lazy_regex(r"\d+")
_LIST_NUMBER = lazy_regex(r"^\s*\d+[.)]\s")
_ADDRESS = lazy_regex(r"(?:\w+://|www\.|[\w.+-]+@)[^\s<>()\[\]\"'”»]*[\w/]")
_MARKUP = lazy_regex(r'</?[\w|]+|[{}]|"\w+":')
_NEGATION = lazy_regex(r"\b(?:not|no|never|cannot|не|нет|никогда|нельзя)\b|n['’]t\b", re.I)


@cache
def _connectives() -> frozenset[str]:
    return frozenset(terms(_CONNECTIVES))


class Support:
    def __init__(
        self,
        question: str,
        evidence: Sequence[str],
        similarity: Similarity,
        vet: Callable[[str], None],
    ) -> None:
        self._evidence, self._similarity, self._vet = evidence, similarity, vet
        self._whole = "\n".join([*evidence, question])
        self._known, self._asked = set(terms(" ".join(evidence))), set(terms(question))
        self._numbers = _numbers_in(self._whole)
        self._said: Counter[frozenset[str]] = Counter()
        self._supported = self._unsupported = 0

    @property
    def holds(self) -> bool:
        """Whether what was written so far says something, and mostly what the evidence says."""
        total = self._supported + self._unsupported
        return bool(self._supported) and self._supported >= LEAST_SHARE_SUPPORTED * total

    def weigh(self, sentence: str) -> None:
        """Raises Nonsense at one that nothing after it could make up for."""
        sentence = _LIST_NUMBER.sub("", sentence)
        said = frozenset(terms(sentence))
        self._said[said] += 1
        if said and (self._said[said] > MOST_REPEATS or _stutters(sentence)):
            raise Nonsense("repeated itself")
        self._vet(sentence)
        if any(mark not in self._whole for mark in _MARKUP.findall(sentence)):
            raise Nonsense("wrote markup or its own prompt instead of an answer")
        addresses = _ADDRESS.findall(sentence)
        if _numbers_in(sentence) - self._numbers or any(a not in self._whole for a in addresses):
            raise Nonsense(UNSUPPORTED)
        claimed = said - self._asked - _connectives()
        new = claimed - self._known
        if new and self._is_translated(sentence):
            new = frozenset()
        elif self._invents(sentence, claimed, new):
            raise Nonsense(UNSUPPORTED)
        self._supported += len(claimed - new)
        self._unsupported += len(new)

    def _invents(self, sentence: str, claimed: frozenset[str], new: frozenset[str]) -> bool:
        names = (word for word in words_of(sentence)[1:] if word.text.istitle())
        return (
            (len(new) >= WORDS_OF_A_CLAIM and len(new) > LEAST_SHARE_SUPPORTED * len(claimed))
            or any(name.stem in new and sentence[name.start - 2].isalnum() for name in names)
            or bool(_NEGATION.search(sentence) and not _NEGATION.search(self._whole))
        )

    def _is_translated(self, sentence: str) -> bool:
        language = language_of_text(sentence)
        foreign = [text for text in self._evidence if language_of_text(text) != language]
        return any(
            self._similarity(sentence, text) >= TRANSLATION
            for text in foreign[:MOST_TRANSLATED_FROM]
        )


def _numbers_in(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in _NUMBER.findall(text)}


def _stutters(sentence: str) -> bool:
    words = sentence.lower().split()
    return len(words) > 8 and 3 * len(set(words)) < len(words)
