"""How English takes on a task or hands one over. Sentences arrive in lower case."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.lexicon import (
    IDLE_VERBS,
    KNOWN_VERBS,
    TASK_VERBS,
    VERBS,
    Lead,
    any_of,
    phrases,
)

ASIDES = rf"(?:{phrases('asides')},? )*"
# Where a clause may start without its subject.
OPENING = (
    r"(?:^(?:(?:ok(?:ay)?|sure|yes|yep|yeah|right|so|and|also|oh|btw|then|no problem) )*"
    r"|[,;:] |\s[-–—] )"
)
I_AM = r"\bi(?:'m|m| am)"
I_WILL = r"\bi(?:'ll?| ll| ?wi?ll?)[*_]*"  # as it is typed in a hurry, too
WE_WILL = r"\bwe(?:'ll| will| shall)"
I_HAVE = r"\bi(?:'ve| have)?"
_I_OR_NOBODY = rf"(?:{I_HAVE} |^)"
_PERSON = r"(?:\w+ ){0,3}?"
_DAY = r"(?:(?:by|on|before|this|next) )?(?:tomorrow|tonight|weekend|week|\w+day)[,:]? "


class NewVerb(Enum):
    """What to make of a word after the cue that is not among the known task verbs."""

    NEVER = auto()  # the cue is too loose to show that a verb follows
    WITH_OBJECT = auto()  # a verb, if an object follows at once
    ALWAYS = auto()  # a verb for sure; it needs a deadline unless its object is plain to see


@dataclass(frozen=True)
class Cue:
    wordings: tuple[str, ...]
    new_verb: NewVerb = NewVerb.ALWAYS
    needs_deadline: bool = False
    is_duty: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Ends where the `verb` begins."""
        wording = "|".join(self.wordings)
        return re.compile(rf"(?:{wording})\b{ASIDES}(?=(?P<verb>[a-z][a-z-]*))")


_PROMISE = Cue(
    (
        rf"{I_WILL},? |\bi {ASIDES}(?:will|shall) ",
        rf"{I_AM} {ASIDES}(?:going to|gonna) |\bi'?mm?a ",
        rf"{I_AM} {ASIDES}(?:planning|committed|committing|on the hook|assigned) to ",
        rf"\bi {ASIDES}(?:promise|commit|undertake|intend|plan|agree|volunteer|pledge|swear) to ",
        rf"{I_HAVE} (?:promised|agreed|committed|volunteered|offered|signed up) {_PERSON}to ",
        # "Told Anna I'd…"
        rf"{_I_OR_NOBODY}(?:promised|told|said|assured|gave .{{1,20}} my word) {_PERSON}"
        r"i(?:'d| would) ",
        r"\b(?:count on|leave it to|rely on|expect) me to ",
    )
)
_DUTY = Cue(
    (
        rf"\bi (?:do )?{ASIDES}(?:need to|have to|must|gotta|have got to|have yet to) ",
        rf"\bi've {ASIDES}(?:got to|gotta) ",
        rf"{I_AM} (?:supposed |due |expected |meant |making a note )?to ",
        r"\b(?:remind me(?: \w+){0,3}?|^reminder)(?: to|:|,) ",
        r"\b(?:(?:reminder|note) to (?:my)?self|mental note)(?: to|:|,) ",
        r"\bmy (?:job|task|turn|action item|next step)(?: is)?(?: to|:|,) ",
        r"\b(?:action (?:item )?(?:for|on) me|it's (?:on|up to) me)(?: to|:|,) ",
        r"\btak(?:e|ing) (?:the|an) action(?: item)?(?: to|:|,) ",
        rf"{OPENING}(?:(?:i )?(?:don't|do not|mustn't|must not|can't) forget|remember) to ",
        r"\bi (?:won't|will not|mustn't|must not) forget to ",
    ),
    is_duty=True,
)
# With the subject left out, "will" may be a name and "must" a guess.
_CLIPPED_WILL = Cue(
    (
        rf"{OPENING}{ASIDES}(?:will|shall|ill) ",
        # "I read it and will reply", unless another subject comes between.
        r"(?:^|(?<=\bi))(?:'m| am| have|'ve)? (?:(?!\b(?:is|was|are|he|she|they|it)\b).){1,60}"
        r"\b(?:and|but) will ",
    ),
    NewVerb.WITH_OBJECT,
)
_CLIPPED_PLAN = Cue((rf"{OPENING}{ASIDES}(?:gonna|going to|promised? to|agreed to) ",))
_CLIPPED_NEED = Cue((rf"{OPENING}{ASIDES}(?:need to|need 2|have to|got to|gotta) ",), is_duty=True)
_CLIPPED_MUST = Cue((rf"{OPENING}{ASIDES}must ",), NewVerb.NEVER, is_duty=True)
_STAND_UP = Cue((r"(?:^|\s)today: ",), NewVerb.NEVER)
# "Let me…" is mostly done on the spot, unless it takes time or something is to come of it.
_FOLLOW_UP = Cue(
    (
        r"\b(?:let me|lemme) (?=.*\b(?:get back|report back|let you know|send))",
        r"\b(?:let me|lemme) (?=look into|check with|follow up|dig |take care|reach out|chase)",
    ),
    NewVerb.NEVER,
)
_OFFER = Cue(
    (
        rf"\bi {ASIDES}(?:can(?! confirm| report)|ought to|aim to|expect to|mean to) ",
        rf"{I_WILL} do my best to ",
        r"\bwe(?: need to| have to|(?:'re| are) going to) ",
        rf"(?:{OPENING}|{I_AM} |\bi'd be )(?:happy|glad|planning|plan|aiming|scheduled|set) to ",
        r"\bi(?:'ve been| have been| was) (?:asked|assigned|told) to ",
        r"\b(?:my|the) (?:plan|goal|aim) is (?:for me )?to ",
        # "I have a report to finish"
        rf"{I_HAVE} (?:still )?(?:have|got) (?:\w+ ){{2,4}}to ",
        # The second verb of "I'll keep the receipts and file them".
        rf"{I_WILL} (?!not|never)(?:\w+ ){{1,6}}and ",
    ),
    needs_deadline=True,
)
_NO_RESOLVE = (
    r"not|never|no|\w+n't|unable|afraid|too|sorry|able|how"  # denied
    r"|\w+ed|was|had|meant|forgot|went|came|got"  # past
    r"|like|love|hate|hop\w+|wish\w*|tend|think\w*|writing"  # a feeling, or no plan at all
    r"|you|him|her|them|\w+self"  # somebody else's
)
_INCLINATION = Cue(
    (
        rf"\bi {ASIDES}should |\bi(?:'d| had) (?:better|best) |\b(?:let me|lemme) ",
        rf"{WE_WILL} |\bwe must |^(?!today|yesterday){_DAY}i ",  # "Today I read…" is past
        # "I'll stay late to finish it"
        rf"{I_WILL} (?!not|never|be (?:unable|afraid|too|sorry) )(?:\w+ ){{1,4}}to ",
        # However a resolve is worded: "I want to", "I'm down to", "I have every intention to".
        rf"\bi(?:'m| am|'ve| have|'d)? (?:(?!(?:{_NO_RESOLVE}) )[\w']+ ){{1,3}}to ",
    ),
    NewVerb.NEVER,
    needs_deadline=True,
)
PROMISES = (
    *(_PROMISE, _DUTY, _CLIPPED_WILL, _CLIPPED_PLAN, _CLIPPED_NEED, _CLIPPED_MUST),
    *(_STAND_UP, _FOLLOW_UP, _OFFER, _INCLINATION),
)

# A bare imperative, which in one's own notes is addressed to oneself.
ERRANDS = (Cue((rf"^(?:{_DAY})?",), NewVerb.NEVER, needs_deadline=True, is_duty=True),)

_ASKING = Cue(
    (
        r"\b(?:can|could|would|will) (?:you|u) (?:possibly |maybe )?",
        r"\b(?:i|we)(?: need|'d like| would like| want) you to ",
        r"\b(?:any chance|(?:great|good|helpful|grateful|appreciate it) if) you (?:can|could) ",
        r"\b(?:are|would) you (?:be )?able to ",
        rf"{OPENING}(?:please|pls|plz|kindly) ",
    )
)
_URGING = Cue(
    (
        rf"{OPENING}(?:please|pls|plz), |^(?=.*,? (?:please|pls)\W*$)",
        rf"{OPENING}(?:please )?(?:don't forget|remember|make sure|be sure) (?:to|you) ",
    ),
    NewVerb.NEVER,
)
_ORDER = Cue((r"\byou(?:'ll)? (?:need|have) to ", "^"), NewVerb.NEVER, needs_deadline=True)
REQUESTS = (_ASKING, _URGING, _ORDER)

# What is a task only for whoever says yes to it.
PLEAS = (
    Cue(
        (
            r"\b(?:can|could|would|will) (?:you|u|someone|somebody|anyone|anybody|one of you) ",
            r"\bwho (?:can|could|will|wants to) |(?<!\bi )\b(?:want to|wanna) (?=.*\?)",
            r"\b(?:someone|somebody) (?:needs to|has to|should|to) ",
            rf"{OPENING}(?:please|pls),? |\bwe need to ",
        )
    ),
)


_NEVER_TASKS = IDLE_VERBS.union(VERBS["not_verbs"].split())
_IRREGULAR = dict(pair.split(":") for pair in VERBS["irregular"].split())
_MERELY_BUSY = frozenset(
    {"work", "look", "get", "do", "take", "make", "start", "run", "turn", "plan"}
)
_OFTEN_COURTESY = frozenset({"let", "tell", "visit", "contact", "keep"})

# What follows a cue, from its verb on.
_IDIOM = lazy_regex(phrases("idioms"))
_RESULT = lazy_regex(phrases("results"))
_DETERMINER = r"(?:the|an?|my|your|our|his|her|their|those|these|some|all)\b"
_OBJECT_AT_ONCE = lazy_regex(r"\S+ (?:the|my|our|these|those)\b")
_OBJECT_SOON = any_of(
    rf"\S+ (?:\w+ ){{0,2}}(?:{_DETERMINER}|(?:up|out|off|two|three|four|five|\d+)\b)",
    r"\S+ (?:you|him|them) \w+ \w",
    r"(?:re|de|un)\w{4,} \w+|\w{3,}(?:i[sz]e|ify) \w+",  # built as verbs of doing are
)
_PERFECT = lazy_regex(r"have (?!the |it |them |an? |my |your )")  # "I should have sent it"
_NO_OBJECT = lazy_regex(
    r"[\w-]+(?:,|\W*$| (?:(?:on|by|at|in)(?! the)|next|this \w+day|to(?:morrow|day|night))\b)"
)
_IS_A_NOUN = lazy_regex(
    r"\S+ (?:is|are|was|were|has|had|of|will|starts?|went|at|on|from|not|\w+ed)\b"
)

# Wordings whose verb ends in -ing.
_STEM = r"(?=(?P<stem>[a-z]+)ing\b)"
_UNDERTAKEN = lazy_regex(
    rf"(?:{I_WILL} be |\bi {ASIDES}(?:commit to|take responsibility for) )"
    rf"(?=\w+ (?:the|your|you|(?:out|over|back) (?:the|an?))\b){_STEM}"
)
_UNDER_WAY = lazy_regex(
    rf"(?:(?:{I_AM} |{I_WILL} be |\bi {ASIDES}(?:commit to|plan on) )"
    r"(?:planning on |committ\w+ to )?"
    rf"|{WE_WILL} be (?=\w+ (?:out|over|the|an?|you|it)\b)"
    # With no subject, only an object tells "Sending it" from "Meeting is at five".
    rf"|{OPENING}(?=\S+ (?:it|them|the|an?|my|your|you|over|out)\b(?!.*\b(?:is|was)\b))){_STEM}"
)
_MINDING = lazy_regex(rf"\b(?:(?:would|do) you |^)mind {_STEM}")

# Wordings with no verb of the doer's own.
_OWED = any_of(
    # "I owe you a reply", but not "I owe you a lot"
    r"\bi (?:still )?owe (?=(?:the |my )?\w+ (?:an?|the|that|my|some|\w+ on|\W?\d)\b"
    r"(?! ?(?:lot|apolog|favo)))",
    r"\bleave (?!it\b|that\b|this\b)(?=.{3,40} (?:with|to) me\b)",
    r"\bgive me (?:a|until|till)\b.*(?:\bwill|'ll) be (?:ready|done|fixed)\b",
    rf"{I_AM} on the hook for |(?:\bis|'s) on my (?:to-?do )?(?:list|plate)\b",
)
_OWED_IF_DATED = any_of(
    # What the reader will get.
    r"\byou(?:'ll| will| should) (?:have|get|receive|hear|see)\b(?=.*\b(?:by|before|from me|my)\b)",
    r"\byou(?:'ll| will) (?:have|get) (?:it|them|the)\b|\bcoming your way\b",
    r"(?:^|, |\byou can )expect (?:it|them|the|an?|my|our|to hear)\b",
    r"(?:\bwill|'ll) be (?:with you|in your (?:inbox|hands)|on your desk|(?:ready|done) by)\b",
    rf"(?:{I_WILL} be|{I_AM}) getting (?:with|back (?:to|with)|in touch)\b",
    r"\bconsider .{1,40} (?:done|sent|paid|\w+ed)\b",
    # Whose it is.
    rf"{I_AM} (?:on it|responsible for|in charge of|taking (?:care of|on|over))\b|^on it\b",
    r"\bleave .{1,40} (?:with|to) me\b|(?:\bis|\bare|'s) on me\b|\bi've got .{1,40} covered\b",
    r"\bmy (?:deadline|action item)\b|\b(?:put me down|sign me up) for\b",
    rf"{I_AM} taking (?:the|my) \w+ to\b|{I_WILL} be (?:done|finished|through) with\b",
    # One's word.
    r"\byou have my word\b|\bi (?:promise|guarantee|swear)\b(?!.*(?:not|n't|never)\b)",
    rf"{I_HAVE} promised \w+ (?:an?|the|my)\b",
)
_WANTED = lazy_regex(r"\b(?:i|we) need (?=your |.* from you\b)|\bcan i (?:get|have) (?=your |the )")


def promises(sentence: str) -> Iterator[Lead]:
    yield from _cued(sentence, PROMISES)
    for pattern in (_UNDERTAKEN, _UNDER_WAY):
        for match in pattern.finditer(sentence):
            if (verb := _base_form(match["stem"])) and verb not in _MERELY_BUSY:
                yield Lead(*match.span(), verb, needs_deadline=pattern is _UNDER_WAY)
    for pattern in (_OWED, _OWED_IF_DATED):
        if owed := pattern.search(sentence):
            yield Lead(owed.start(), 0, "do", needs_deadline=pattern is _OWED_IF_DATED)


def errands(sentence: str) -> Iterator[Lead]:
    return _cued(sentence, ERRANDS)


def requests(sentence: str) -> Iterator[Lead]:
    for lead in _cued(sentence, REQUESTS):
        yield replace(lead, needs_deadline=True) if lead.verb in _OFTEN_COURTESY else lead
    if (minding := _MINDING.search(sentence)) and (verb := _base_form(minding["stem"])):
        yield Lead(*minding.span(), verb)
    if wanted := _WANTED.search(sentence):
        yield Lead(*wanted.span(), "do", needs_deadline=True)


def pleas(sentence: str) -> Iterator[Lead]:
    return (replace(lead, needs_deadline=False) for lead in _cued(sentence, PLEAS))


def verb_of(word: str) -> str | None:
    """The task verb that a word is a form of: "fixed", "fixes", "fixing"."""
    return word if word in TASK_VERBS else _base_form(re.sub("(ing|ed|es|s)$", "", word))


def first_task(sentence: str) -> Lead | None:
    """Where a task is first named, whatever leads up to it."""
    for word in re.finditer(r"[\w-]+", sentence):
        if word[0] in TASK_VERBS or _RESULT.match(sentence, word.start()):
            return Lead(word.start(), word.start(), word[0])
    return None


def done_by(word: str) -> str | None:
    """The task verb of which a word is the past: "fixed", "sent"."""
    return _base_form(re.sub("i$", "y", word[:-2])) if word.endswith("ed") else _IRREGULAR.get(word)


def _cued(sentence: str, wanted: Iterable[Cue]) -> Iterator[Lead]:
    for cue in wanted:
        for match in cue.pattern.finditer(sentence):
            is_known = _is_known_task(match)
            if is_known or _may_be_task(match, cue.new_verb):
                is_sure = is_known or _OBJECT_SOON.match(sentence, match.end())
                is_weak = cue.needs_deadline or not is_sure
                yield Lead(*match.span(), match["verb"], is_weak, cue.is_duty)


def _is_known_task(match: re.Match[str]) -> bool:
    sentence, at = match.string, match.end()
    if not match[0].strip() and _IS_A_NOUN.match(sentence, at):  # "Review is at five"
        return False
    if _RESULT.match(sentence, at):
        return not (match[0].endswith(("should ", "must ")) and _PERFECT.match(sentence, at))
    return match["verb"] in TASK_VERBS and not _IDIOM.match(sentence, at)


def _may_be_task(match: re.Match[str], new_verb: NewVerb) -> bool:
    sentence, at = match.string, match.end()
    if new_verb is NewVerb.NEVER or match["verb"] in _NEVER_TASKS or _IDIOM.match(sentence, at):
        return False
    if match["verb"] not in KNOWN_VERBS and _NO_OBJECT.match(sentence, at):
        return False  # "I'm going to Chicago tomorrow"
    return new_verb is NewVerb.ALWAYS or bool(_OBJECT_AT_ONCE.match(sentence, at))


def _base_form(stem: str) -> str | None:
    undoubled = stem[:-1] if stem[-2:-1] == stem[-1:] else stem
    return next((verb for verb in (stem, f"{stem}e", undoubled) if verb in TASK_VERBS), None)
