"""Finding the secrets of a whole text, and cutting out the sure ones."""

from collections.abc import Iterable

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets.labelled import announced
from wakeline.language.secrets.labels import labels_in
from wakeline.language.secrets.shapes import by_shape, unlabelled
from wakeline.language.secrets.tables import in_columns
from wakeline.language.secrets.values import REDACTED, Secret

Span = tuple[int, int]

_NOT_A_BREAK = lazy_regex(r"[^\n\r\f]+")


def redact(text: str) -> str:
    """The text without what is surely a secret. Lines and pages keep their numbers."""
    return replaced(text, spans, REDACTED) if (spans := sure_secrets(text)) else text


def redact_answer(key: str, value: str) -> str:
    """The value, judged by what its key says of it."""
    label = f"{key.rstrip(' ?:')}: "
    spans = [(max(0, a - len(label)), b - len(label)) for a, b in sure_secrets(label + value)]
    return redact(replaced(value, [span for span in spans if span[1] > 0], REDACTED))


def sure_secrets(text: str) -> list[Span]:
    return joined([each[:2] for each in _secrets(text, only_sure=True) if each.is_sure])


def possible_secrets(text: str) -> list[Secret]:
    """The sure ones too. They may overlap."""
    return [*_secrets(text, only_sure=False), *unlabelled(text)]


def _secrets(text: str, *, only_sure: bool) -> Iterable[Secret]:
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    yield from by_shape(text, lowered, only_sure=only_sure)
    if labels := labels_in(text, lowered, only_sure=only_sure):
        within_a_secret = range(0)
        for label in labels:
            if label.start not in within_a_secret:
                for secret in announced(text, label, only_sure=only_sure):
                    within_a_secret = within_a_secret if secret.is_guess else range(*secret[:2])
                    yield secret
        yield from in_columns(text, labels)


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def replaced(text: str, spans: Iterable[Span], mark: str) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], _NOT_A_BREAK.sub(mark, text[start:end])]
        position = end
    return "".join((*pieces, text[position:]))
