"""Whether the evidence denies what a question takes for granted, as "why did we…" does."""

from wakeline.answers.reading.asked import Wants
from wakeline.answers.reading.statements import DENIAL, Statement
from wakeline.core.patterns import lazy_regex
from wakeline.language.terms import terms
from wakeline.models.reader import Reader

REFUTED = -2.5  # the verifier's "yes" against "no", which is also its word for "not told"
_TAKEN_FOR_GRANTED = lazy_regex(
    r"(?:Why|When(?= did| was| were)) ((?:did|do|does|is|are|was|were) .*)"
)
_CONDITION = lazy_regex(
    r"(?i)\b(?:until|till|before|after|unless|if|when|without|except|only|but"
    r"|пока|до|после|если|когда|без|кроме|только|но|а)\b"
)
_REASON_BEGINS = lazy_regex(r"(?i)[:(—]| - |\b(?:because|since|as|потому|так как)\b")


def is_contradicted(statement: Statement, reader: Reader | None) -> bool:
    """With the question's own words a denial tells. With others, only the verifier can.

    Its "no" to a question that is itself negative tells nothing.
    """
    asked = statement.asked
    if asked.wants not in (Wants.REASON, Wants.TIME):
        return False
    if statement.has_every_word:
        return _has_the_other_sign(statement)
    premise = _TAKEN_FOR_GRANTED.match(asked.plainly)
    if not (premise and reader and statement.opinion) or DENIAL.search(asked.text):
        return False
    question = premise[1][0].upper() + premise[1][1:]
    [opinion] = reader.opinions(question, [(statement.claim[0], "yes")])
    return opinion.affirms < REFUTED


def _has_the_other_sign(statement: Statement) -> bool:
    asked, sentence = statement.asked, statement.sentence
    if DENIAL.search(asked.text):
        is_told_plainly = not (statement.gives_a_reason or DENIAL.search(statement.quote))
        return is_told_plainly and asked.wants is Wants.REASON and statement.quote == sentence
    clause = max(_REASON_BEGINS.split(sentence), key=lambda it: asked.share_in(set(terms(it))))
    denied = {term for it in DENIAL.finditer(clause) for term in terms(clause[it.end() :])[:1]}
    return bool(asked.share_in(denied)) and not _CONDITION.search(clause)
