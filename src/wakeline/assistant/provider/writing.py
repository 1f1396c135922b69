"""The provider rewrites the built-in answer. Nothing is passed on before it has been checked."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing

from wakeline.answers.context import Context
from wakeline.answers.food import lexicon
from wakeline.answers.food.diet import diet_of
from wakeline.assistant.provider.prompts import instructions, quoting
from wakeline.assistant.provider.support import UNSUPPORTED, Support
from wakeline.domain.answer import Answer
from wakeline.domain.terminal import printable
from wakeline.models.provider import Nonsense, Provider
from wakeline.text.prose import CITATION

DRAFT_CHARACTERS, PASSAGES = 6_000, 6
LANGUAGES = {"en": "English", "ru": "Russian"}
# Drafts and prompts are exact as they stand: rewording could only add an allergen, or unquote
# source text for another model.
EXACT_KINDS = ("meals", "shopping", "similar")

_BRACKETS = re.compile(r"( *)!?\[([^\[\]\n]{1,200})\](\([^()\n]*\))?")
_SENTENCE_END = re.compile(r"(?<!\d)[.!?…]+(?: *\[[^\[\]\n]*\])*(?= +[^ \[])|\n")


def is_for_rewriting(answer: Answer) -> bool:
    """What is said about an allergy is passed on in its own words."""
    is_on_allergies = lexicon.mentions(answer.answer) & lexicon.cues("allergy_words")
    return answer.sufficient and answer.receipt.kind not in EXACT_KINDS and not is_on_allergies


def rewritten(
    provider: Provider, question: str, answer: Answer, context: Context, say: Callable[[str], None]
) -> str:
    draft, passages = answer.answer[:DRAFT_CHARACTERS], _passages(answer)
    messages = [
        instructions("write", language=LANGUAGES[context.language]),
        quoting({"draft": draft, "passages": passages}, question),
    ]
    evidence = [each["text"] for each in passages] + CITATION.sub("", draft).splitlines()
    evidence += [f"{each['title']} {each['author']}" for each in passages]
    diet = diet_of(context, "")
    support = Support(question, evidence, context.knowledge.similarity, diet.allows)
    ids = {each.id for each in answer.receipt.evidence}

    text = held = ""
    with closing(provider.write("answer", messages)) as pieces:
        for sentence in _sentences(pieces):
            held += (cleaned := _with_citations(printable(sentence), ids, draft))
            support.weigh(CITATION.sub(lambda cited: "" if cited[1] in ids else cited[0], cleaned))
            if support.holds and held.strip():
                piece = held.rstrip() if text else held.strip()
                say(piece)
                text, held = text + piece, held[len(held.rstrip()) :]
    if not support.holds:
        raise Nonsense(UNSUPPORTED if (text + held).strip() else "wrote nothing")
    if _has_caveats(answer):
        say(caveats := f"\n\n{answer.answer}")
        return text + caveats
    return text


def _passages(answer: Answer) -> list[dict[str, str]]:
    cited = {each.id for each in answer.receipt.evidence}
    rows = (row for table in answer.data.values() for row in table)
    found = [row for row in rows if "ref" in row and row.get("id") in cited]
    names = ("id", "title", "author", "text")
    return [{name: str(row.get(name) or "") for name in names} for row in found[:PASSAGES]]


def _has_caveats(answer: Answer) -> bool:
    """A conflict, stale knowledge or a Gap is too important to leave to the provider's wording."""
    is_stale = any(row.get("stale") for table in answer.data.values() for row in table)
    return is_stale or bool(answer.data.get("conflicts") or answer.data.get("gaps"))


def _sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each with the citations that follow it, and nothing lost between them."""
    text = ""
    for piece in pieces:
        text += piece
        while end := _SENTENCE_END.search(text):
            yield text[: end.end()]
            text = text[end.end() :]
    yield text


def _with_citations(sentence: str, ids: Collection[str], draft: str) -> str:
    """Only those of the receipt. A link keeps its words and loses its target."""

    def kept(found: re.Match[str]) -> str:
        space, inside, target = found.groups()
        if cited := [name for name in re.findall(r"\w+", inside) if name in ids]:
            return space + " ".join(f"[{id}]" for id in cited)
        if target:
            return space + inside
        is_quoted = f"[{inside}]" in draft and not re.fullmatch(r"\w{8,}", inside)
        return found[0] if is_quoted else ""

    return _BRACKETS.sub(kept, sentence)
