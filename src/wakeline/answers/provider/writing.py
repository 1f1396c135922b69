"""The provider rewrites the built-in answer. Nothing is passed on before it has been checked."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import takewhile

from wakeline.answers.context import Context
from wakeline.answers.hooks import each_hook
from wakeline.answers.kinds import question_kinds
from wakeline.answers.provider.prompts import for_provider, instructions, quoting
from wakeline.answers.provider.support import UNSUPPORTED, Support
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.core.answer import Answer
from wakeline.core.overruled import Overruled, without
from wakeline.core.patterns import lazy_regex
from wakeline.core.terminal import printable
from wakeline.core.text import Block, Text, joined, lines_of, plain
from wakeline.language.phrasing import language_of_text
from wakeline.language.prose import CITATION, blocks_of
from wakeline.language.terms import terms
from wakeline.models.provider import Nonsense, Provider

DRAFT_CHARACTERS, PASSAGES = 6_000, 6
SHARE_RETOLD = 0.6  # of a statement's words
LANGUAGES = {"en": "English", "ru": "Russian"}

_BRACKETS = lazy_regex(r"( *)!?\[([^\[\]\n]{1,200})\](\([^()\n]*\))?")
_SENTENCE_END = lazy_regex(r"(?<!\d)[.!?…]+(?: *\[[^\[\]\n]*\])*(?= +[^ \[])|\n")


def may_hold_a_secret(answer: Answer, context: Context) -> bool:
    """In the part that the provider would reword, where the user would then miss it."""
    draft = _draft(answer)
    return bool(for_provider(draft, answer.receipt.evidence, context) != draft)


def is_for_rewriting(answer: Answer) -> bool:
    """A refusal, a figure or what a plugin guards is passed on in its own words."""
    kind = question_kinds().get(answer.receipt.kind or "")
    if not answer.sufficient or (kind and kind.spec.exact):
        return False
    for hooks, blamed in each_hook():
        with blamed():
            if hooks.keeps_exact(answer.answer):
                return False
    return True


def rewritten(
    provider: Provider, question: str, answer: Answer, context: Context, say: Callable[[str], None]
) -> list[Block]:
    draft, passages = _draft(answer), _passages(answer)
    messages = [
        instructions("write", language=LANGUAGES[context.language]),
        quoting(
            for_provider({"draft": draft, "passages": passages}, answer.receipt.evidence, context),
            question,
        ),
    ]
    told = _standing(answer, "\n".join(line.words for line in lines_of(answer.blocks)))
    evidence = [each["text"] for each in passages] + told[:DRAFT_CHARACTERS].splitlines()
    evidence += [f"{each['title']} {each['author']}" for each in passages]
    support = Support(question, evidence, context.knowledge.similarity, _vetting(context))
    ids = {each.id for each in answer.receipt.evidence}

    asked = Asked(question, context.now)
    text = held = ""
    first: Sequence[Block] = ()
    with closing(provider.write("answer", messages)) as pieces:
        for sentence in _sentences(pieces):
            held += (cleaned := _with_citations(printable(sentence), ids, draft))
            support.weigh(CITATION.sub(lambda cited: "" if cited[1] in ids else cited[0], cleaned))
            if support.holds and held.strip():
                piece = held.rstrip() if text else held.strip()
                if not text and (first := _answer_left_out(answer, asked, piece)):
                    say(f"{plain(first)}\n\n")
                say(piece)
                text, held = text + piece, held[len(held.rstrip()) :]
    if not support.holds:
        raise Nonsense(UNSUPPORTED if (text + held).strip() else "wrote nothing")
    if rest := _not_rewritten(answer, text)[len(first) :]:
        say(f"\n\n{plain(rest)}")
    return [*first, *blocks_of(text, ids), *rest]


def _vetting(context: Context) -> Callable[[str], None]:
    """A test that raises at a sentence to which any plugin objects."""
    objectors = []
    for hooks, blamed in each_hook():
        with blamed():
            objectors.append((hooks.objector(context), blamed))

    def vet(sentence: str) -> None:
        for objector, blamed in objectors:
            with blamed():
                objection = objector(sentence)
            if objection:
                raise Nonsense(objection)

    return vet


def _opening(answer: Answer) -> list[Block]:
    return list(takewhile(lambda block: not block.is_exact, answer.blocks))


def _draft(answer: Answer) -> str:
    return _standing(answer, plain(answer.blocks))[:DRAFT_CHARACTERS]


def _answer_left_out(answer: Answer, asked: Asked, opening: str) -> Sequence[Block]:
    """What was read from the evidence leads, unless the provider's first words tell it.

    Shared words cannot show that a yes or a no was kept.
    """
    row = next(iter(answer.data.get("passages", ())), {})
    if "quote" not in row:
        return ()
    said, quote = set(terms(opening)), row["quote"]
    news = set(terms(quote)) - asked.terms
    is_translated = language_of_text(quote) != language_of_text(opening)
    is_told = is_translated or len(said & news) >= SHARE_RETOLD * len(news)
    if row["answer"]:
        is_told &= said.issuperset(terms(answer.answer.partition("\n")[0]))
    return () if is_told and asked.wants is not Wants.YES_OR_NO else answer.blocks[:1]


def _not_rewritten(answer: Answer, written: str) -> Sequence[Block]:
    """What follows the provider's words. If some blocks are exact, all that those words omit."""
    opening, said = _opening(answer), set(terms(written))
    if not (exact := answer.blocks[len(opening) :]):
        return answer.blocks if _has_caveats(answer) else []
    left_out = [
        Text(*each.spans)
        for line in lines_of(opening)
        for each in line.statements()
        if len(said & (own := set(terms(each.words)))) < SHARE_RETOLD * len(own)
    ]
    return [Block.of(joined(" ", *left_out)), *exact] if left_out else exact


def _passages(answer: Answer) -> list[dict[str, str]]:
    cited = {each.id for each in answer.receipt.evidence}
    rows = (row for table in answer.data.values() for row in table)
    found = [row for row in rows if "ref" in row and row.get("id") in cited]
    names = ("id", "title", "author", "text")
    return [
        {name: _standing(answer, str(row.get(name) or "")) for name in names}
        for row in found[:PASSAGES]
    ]


def _standing(answer: Answer, text: str) -> str:
    """What the user rejected is neither shown to the provider nor support for what it writes."""
    return without((Overruled(**row) for row in answer.data.get("overruled", ())), text)


def _has_caveats(answer: Answer) -> bool:
    """A verdict, a conflict, stale knowledge or a Gap is not left to the provider's wording."""
    is_stale = any(row.get("stale") for table in answer.data.values() for row in table)
    return is_stale or any(map(answer.data.get, ("overruled", "conflicts", "gaps")))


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
