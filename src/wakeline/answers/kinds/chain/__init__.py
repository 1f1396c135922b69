"""Two steps: "What does the person who fixed the kiln charge?" first asks who fixed it."""

import re
from functools import cached_property

from wakeline.answers.executor import Run
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.kinds.fact import lead_of
from wakeline.answers.kinds.tally import KIND as TALLY
from wakeline.answers.navigator.slots import PARSED, POSSIBLE, Slots
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.steps.computing import EARLIEST, NAME_HOLE
from wakeline.answers.views.page import Page
from wakeline.core.text import joined

NEAREST_SHOWN = 3
ROLE_ALONE = 0.5
_CLAUSE = r"(?P<clause>[^,.?]+?(\.\w[^,.?]*?)*)(?=\s*[,.?]( |$)| also |$)"
_SOMEONE = pattern(
    rf"""((the|that) (person|guy|man|woman|lady|one|dev|developer|colleague|contributor|user|member)
    \s+(who|that|(?P<owning>whose|with))|whoever|the( [\w-]+)? (?P<role>(?!people)[\w-]*[^\Ws]) who
    |(тот|того|тому|человек\w*|парень|парня|девушк\w+),? (кто|котор\w+)) {_CLAUSE}"""
)
_SOMETHING = pattern(
    rf"""(the (?P<sort>[\w-]+( [\w-]+)??) (that|which|(?=(i|we) \w))
    |(?P<sort_ru>\w+), (\w\w? )?котор\w+)\s*{_CLAUSE}"""
)
# After "what does", the question's own verb is still to come: it ends the clause.
_AWAITS_A_VERB = pattern(r"(do|does|did|will|would|can|could|should)\s*$")
_OWN_VERB = pattern(
    r"""(?<!\bto\s)(?<!n't\s)((first|last|later|originally|finally) )?
    (say|ask|think|suggest|recommend|want|end up
    |[\w-]+( (me|us))?( (for|from|at|in|on|with|about|to|up))?$)"""
)
_ONLY_WHO = pattern("(who|what)('s| is| was)( the name of)?$")
_STRANDED = pattern("(from|for|at|about|called|named)$")
_PRONOUN = pattern("he|she|they|him|her|он|она|(?P<owning>his|their)")
_ASKS = pattern("what|which|who|when|where|how|why|что|как\\w*|когда|где|сколько")
_DAYS = {
    "0": """(on )?the (same )?day(?! (before|after) )( (that|as|when|of))?
        |в (тот же )?день,?( когда| что и)""",
    "-1": "(on )?the day before|за день до( того,? как)?|накануне",
    "1": "(on )?the day after|на следующий день после( того,? как)?",
    "week before": "(in |from )?the week before|за неделю до( того,? как)?",
    "week after": "(in |from )?the week after|через неделю после( того,? как)?",
    "as of": r"""at the time( (that|when|of))?|as of|на момент
        |when(?= \S+ v?\d+\.\d\S* \w+ (out|released)$)""",
}
_RELATIVE_DAYS = {link: pattern(rf"(?<=\w\s)({it}) (?P<event>.+)$") for link, it in _DAYS.items()}
_AT_FIRST = pattern(
    r"""(right |back )?(at|in) the (very )?(beginning|start|outset)(?! of)|originally|initially
    |at first(?=\W*$)|to (begin|start) with(?=\W*$)|изначально|первоначально|поначалу|вначале
    |в самом начале(?=\W*$)
    |(?<=\s)(?P<kind>original|initial|(изначальн|первоначальн|исходн)\w+)(?= \w)"""
)


class ChainSlots(Slots):
    @cached_property
    def params(self) -> dict[str, str]:
        text = Unread(self.question).text
        is_russian = self.context.language == "ru"
        if (found := _SOMEONE.search(text)) and not _asks_only_who(found):
            who = {"whose": "whose", "with": "who has"}.get(found["owning"], "who")
            return _two_steps(found, "who", "кто" if is_russian else who)
        for link, phrase in _RELATIVE_DAYS.items():
            if (found := phrase.search(text)) and not self.wording.when:
                return {
                    "first": found["event"],
                    "link": link,
                    "then": text[: found.start()].strip(),
                }
        if found := _AT_FIRST.search(text):
            plain = " ".join(_AT_FIRST.sub("", text).split())
            reworded = f"{plain} {'сначала' if is_russian else 'at first'}"  # as the models follow
            return {"first": text if found["kind"] else reworded, "link": EARLIEST, "then": plain}
        if found := _SOMETHING.search(text):
            which = f"какой {found['sort_ru']}" if found["sort_ru"] else f"which {found['sort']}"
            return _two_steps(found, "which", which)
        return {}

    def chance(self, guess: float) -> float:
        """A thing is mostly described in the very passage that answers."""
        return POSSIBLE if self.params.get("link") == "which" else PARSED * bool(self.params)

    @property
    def conclusiveness(self) -> float:
        """One passage would answer the first step as though it were the whole."""
        someone = _SOMEONE.search(self.question)
        # One passage may well tell of "the plumber who…", unless a whole question follows.
        if someone and someone["role"] and not _ASKS.search(self.question, someone.end()):
            return ROLE_ALONE
        return self.params["link"] not in ("which", EARLIEST)


def _asks_only_who(found: re.Match[str]) -> bool:
    """ "What is the name of the plumber who…" has one step."""
    return bool(found["role"] and _ONLY_WHO.match(found.string[: found.start()].strip()))


def _two_steps(found: re.Match[str], link: str, asking: str) -> dict[str, str]:
    before, after = found.string[: found.start()], found.string[found.end() :].lstrip(",.? ")
    clause = found["clause"]
    ending = _OWN_VERB if _AWAITS_A_VERB.search(before) and not after else _STRANDED
    if own := ending.search(clause, 1):
        clause, after = clause[: own.start()].strip(), joined(" ", clause[own.start() :], after)
    is_set_apart = _ASKS.search(after) and _PRONOUN.search(after) and not before
    then = _PRONOUN.sub(_hole_for, after, 1) if is_set_apart else f"{before}{NAME_HOLE} {after}"
    return {"first": f"{asking} {clause}", "link": link, "then": then.strip()}


def _hole_for(pronoun: re.Match[str]) -> str:
    return f"{NAME_HOLE}'s" if pronoun["owning"] else NAME_HOLE


def chain(page: Page) -> None:
    page.confidence = None  # each step has had to be sure by itself
    if not page.sufficient:
        page.tell("not_enough")
        page.bullets(page.say("nearest"), map(page.happening, page.rows("passages")), NEAREST_SHOWN)
    elif "asked" in page.tables:
        plan = TALLY.plan.with_params(page.rows("asked")[0])
        counted = Page(
            Run(plan, {"found": page.run.found["passages"]}), page.context, TALLY.phrases
        )
        TALLY.view(counted)
        page.blocks += counted.blocks
    else:
        page.keep("passages", [best := page.rows("passages")[0]])
        page.write(lead_of(page, best), page.happening(best))
    for link in page.rows("link"):
        value = page.say.quote(link["answer"]) if "answer" in link else page.dated(link["at"])
        words = page.say.quote(link["quote"] or link["title"] or "")
        page.write(
            joined(" ", page.say("rests_on", words=page.params["first"]), value),
            joined(" ", words, page.source(link)) if link["id"] else "",
        )


KIND = QuestionKind(__name__, view=chain, slots=ChainSlots)
