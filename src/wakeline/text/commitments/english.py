"""How English takes on a task or hands one over. Sentences arrive in lower case."""

import re
from collections.abc import Iterator

from wakeline.text.commitments.lexicon import IDIOM, IDLE_VERBS, NOT_VERBS, TASK_VERBS, Lead

_ASIDE = (
    r"(?:(?:also|just|still|really|hereby|then|now|first|please|pls|(?!f|app|rep|sup|re|prob|poss|like"
    r"|hope)[a-z]{3,}ly|go ahead and|make (?:sure|certain) (?:to|i)|be sure to|try (?:to|and)"
    r"|remember to|have to|need to|get a?round to|(?:find|make) (?:some )?time to"
    r"|be (?:happy|glad|able) to|go and|be the one to|for sure|of course|finally),? )*"
)
_OPENING = (
    r"(?:^(?:(?:ok(?:ay)?|sure|yes|yep|yeah|right|so|and|also|oh|btw|then|no problem) )*"
    r"|[,;:] |\s[-–—] )"
)
_DAY = r"(?:(?:by|on|before|this|next) )?(?:tomorrow|tonight|weekend|week|\w+day)[,:]? "
_I_AM = r"i(?:'m|m| am)"
_I_HAVE = r"i(?:'ve| have)?"
_PERSON = r"(?:\w+ ){0,3}?"


def _cue(*wordings: str) -> re.Pattern[str]:
    """Any of these wordings, up to the verb that follows."""
    return re.compile(rf"(?:{'|'.join(wordings)})\b{_ASIDE}(?=(?P<verb>[a-z][a-z-]*))")


_PROMISE = _cue(
    rf"\bi {_ASIDE}(?:will|shall) |\bi'll ",
    rf"\b{_I_AM} {_ASIDE}(?:going to|gonna|(?:planning|committed|committing|on the hook) to) ",
    rf"\bi {_ASIDE}(?:promise|commit|undertake|intend|plan|agree|volunteer|pledge|swear) to ",
    rf"\b{_I_HAVE} (?:promised|agreed|committed|volunteered|offered|signed up) {_PERSON}to ",
    rf"\b{_I_HAVE} (?:promised|told|said|assured|gave .{{1,20}} my word) {_PERSON}i(?:'d| would) ",
    r"\b(?:count on|leave it to|rely on|expect) me to ",
)
_DUTY = _cue(
    rf"\bi {_ASIDE}(?:need to|have to|must|gotta|have got to|have yet to) ",
    rf"\bi've {_ASIDE}(?:got to|gotta) |\b{_I_AM} (?:supposed |due |expected |meant )?to ",
    r"\b(?:remind me(?: \w+){0,3}?|(?:reminder|note) to (?:my)?self|^reminder|it's (?:on|up to) me"
    r"|my (?:job|task|turn|action item|next step)(?: is)?|action (?:item )?(?:for|on) me"
    r"|tak(?:e|ing) (?:the|an) action(?: item)?)(?: to|:|,) ",
    rf"{_OPENING}(?:(?:i )?(?:don't|do not|mustn't|must not|can't) forget|remember) to ",
    r"\bi (?:won't|will not|mustn't|must not) forget to ",
)
# With the subject left out, only a known task verb shows that "will" is not a name.
_CLIPPED = _cue(
    rf"{_OPENING}{_ASIDE}(?:will|ill|gonna|going to|promised? to) ",
    rf"{_OPENING}{_ASIDE}(?P<duty>need to|have to|got to|gotta|must) ",
    r"(?:^|(?<=\bi))(?:'m| am| have|'ve)? (?:(?!\b(?:is|was|are|he|she|they|it)\b).){1,60}"
    r"\b(?:and|but) will ",
)
_OFFER = _cue(
    rf"\bi {_ASIDE}(?:can|should|ought to|aim to|expect to|mean to) |\bi(?:'d| had) better ",
    r"\bi(?:'ll| will) do my best to ",
    r"\b(?:let me|lemme) |\bwe(?:'ll| will| need to| have to| must|'re going to) ",
    rf"(?:{_OPENING}|\b{_I_AM} |\bi'd be )(?:happy|glad|planning|plan|aiming|scheduled|set) to ",
    rf"\bi(?:'ve been| have been| was) (?:asked|assigned|told) to |^{_DAY}i ",
    r"\b(?:my|the) (?:plan|goal|aim) is (?:for me )?to ",
    rf"\b{_I_HAVE} (?:still )?(?:have|got) (?:an?|the|my|some|\w+) (?:\w+ ){{1,3}}to ",
)
# However the resolve is worded: "I want to", "I'm down to", "I have every intention to".
_RESOLVE = _cue(
    r"\bi(?:'m| am|'ve| have|'d)? (?:(?!(?:not|never|no|\w+n't|\w+ed|was|had|meant|forgot|went|came"
    r"|got|like|love|hate|hop\w+|wish\w*|tend|think\w*|writing|unable|afraid|too|you|him|her|them"
    r"|able|sorry|how|\w+self) )[\w']+ ){1,3}to "
)
# The second verb of "I'll keep the receipts and file them".
_AND_THEN = _cue(r"\bi(?:'ll| will) (?!not|never)(?:\w+ ){1,6}and ")
_LOOKING_INTO = _cue(r"\b(?:let me|lemme) (?=.*\b(?:get back|report back|let you know|send))")
_ERRAND = _cue(rf"^(?:{_DAY})?")
_UNDER_WAY = re.compile(
    rf"(?:(?P<subject>\b{_I_AM} |\bi(?:'ll| will) be |\bi {_ASIDE}(?:commit to|plan on) )"
    rf"(?:planning on |committ\w+ to )?|{_OPENING})"
    r"(?=(?P<stem>[a-z]+)ing\b)"
)
_MERELY_BUSY = frozenset({"work", "look", "get", "do", "take", "make", "start", "run", "turn"})

# Promises that have no verb of the user's own, and how strong each is.
_OWNED = re.compile(
    r"\bi (?:still )?owe (?=(?:the |my )?\w+ (?:an?|the|that|my|some|\W?\d)\b"
    r"(?! ?(?:lot|apolog|favo)))"
    r"|\bleave (?!it\b|that\b|this\b)(?=.{3,40} (?:with|to) me\b)"
    r"|\bgive me (?:a|until|till)\b.*(?:\bwill|'ll) be (?:ready|done|fixed)\b"
    rf"|\b{_I_AM} on the hook for |\bis on my (?:to-?do )?(?:list|plate)\b"
)
_OWNED_IF_DATED = re.compile(
    r"\byou(?:'ll| will| should) (?:have|get|receive|hear|see)\b(?=.*\b(?:by|before|from me|my)\b)"
    r"|\byou(?:'ll| will) (?:have|get) (?:it|them|the)\b|(?:^|, |\byou can )expect\b"
    rf"|\b{_I_AM} (?:on it|responsible for|in charge of|taking (?:care of|on|over))\b|^on it\b"
    r"|\bleave .{1,40} (?:with|to) me\b|\bconsider .{1,40} (?:done|sent|\w+ed)\b"
    r"|\byou have my word\b|\bi (?:promise|guarantee|swear)\b(?!.*(?:not|n't|never)\b)"
    r"|(?:\bis|\bare|'s) on me\b"
    rf"|\b{_I_HAVE} promised \w+ (?:an?|the|my)\b|\b{_I_AM} taking (?:the|my) \w+ to\b"
    r"|\bmy (?:deadline|action item)\b|\b(?:put me down|sign me up) for\b"
    r"|(?:\bwill|'ll) be (?:with you|in your (?:inbox|hands)|on your desk|(?:ready|done) by)\b"
    r"|\bi(?:'ll| will) be (?:done|finished|through) with\b|\bi've got .{1,40} covered\b"
)

_REQUEST = _cue(
    r"\b(?:can|could|would|will) (?:you|u) (?:possibly |maybe )?",
    rf"{_OPENING}(?:please|pls|plz|kindly),? |^(?=.*,? (?:please|pls)\W*$)",
    r"\b(?:i|we)(?: need|'d like| would like| want) you to ",
    r"\b(?:any chance|(?:great|good|helpful|grateful|appreciate it) if) you (?:can|could) ",
    r"\b(?:are|would) you (?:be )?able to ",
    rf"{_OPENING}(?:please )?(?:don't forget|remember|make sure|be sure) (?:to|you) ",
)
_PLEA = _cue(
    r"\b(?:can|could|would|will) (?:you|u|someone|somebody|anyone|anybody|one of you) ",
    r"\bwho (?:can|could|will|wants to) |\b(?:someone|somebody) (?:needs to|has to|should|to) ",
    rf"{_OPENING}(?:please|pls),? |\bwe need to ",
)
_ORDER = _cue(r"\byou(?:'ll)? (?:need|have) to ", "^")
_MINDING = re.compile(r"\b(?:(?:would|do) you |^)mind (?=(?P<stem>[a-z]+)ing\b)")
_WANTED = re.compile(r"\b(?:i|we) need (?=your |.* from you\b)|\bcan i (?:get|have) (?=your |the )")
_OFTEN_COURTESY = frozenset({"let", "tell", "visit", "contact", "keep"})

# Tasks that begin with a verb which alone would be idle.
_RESULT = re.compile(
    r"have .*\b(?:ready|done|to you|for you|over|sent|written|out|up|by|before|\w{3,}ed)\b"
    r"|have (?:an?|another) (?:\w+ )?(?:look|word|go|chat|call|draft)|let (?:\w+ ){1,2}know"
    r"|see (?:to|about|that|the \w+ about) "
    r"|keep (?:\w+ ){1,2}(?:posted|updated|informed)|keep an eye|be in touch|stop by"
    r"|pass (?:\w+ ){1,4}(?:on|along|to)\b|take care of|go (?:over|through) |speak (?:to|with) "
)
_TAKES_OBJECT = re.compile(
    r"\S+ (?:\w+ ){0,2}(?:the|an?|my|your|our|his|her|their|those|these|some|all|up|out|off)\b"
    r"|\S+ (?:you|him|them) \w+ \w"
)
_ACTS_ON_SOMETHING = re.compile(
    r"\S+ (?:it|them|the|an?|my|your|you|over|out)\b(?!.*\b(?:is|was)\b)"
)
_IS_A_NOUN = re.compile(
    r"\S+ (?:is|are|was|were|has|had|of|will|starts?|went|at|on|from|not|\w+ed)\b|\S+:"
)


def promises(sentence: str) -> Iterator[Lead]:
    for pattern in (_PROMISE, _DUTY, _CLIPPED, _OFFER, _LOOKING_INTO, _AND_THEN, _RESOLVE):
        for match in pattern.finditer(sentence):
            is_task = _is_task(match)
            if is_task or (_allows_any_verb(pattern, match) and _may_be_task(match)):
                is_sure = is_task or bool(_TAKES_OBJECT.match(sentence, match.end()))
                is_duty = pattern is _DUTY or bool(match.groupdict().get("duty"))
                is_weak = pattern in (_OFFER, _AND_THEN, _RESOLVE) or not is_sure
                yield Lead(*match.span(), match["verb"], is_weak, is_duty)
    for match in _UNDER_WAY.finditer(sentence):
        verb = _base_form(match["stem"])
        is_verb = match["subject"] or _ACTS_ON_SOMETHING.match(sentence, match.end())
        if verb and is_verb and verb not in _MERELY_BUSY:
            yield Lead(*match.span(), verb, needs_deadline=True)
    for pattern in (_OWNED, _OWNED_IF_DATED):
        if owned := pattern.search(sentence):
            yield Lead(owned.start(), 0, "do", needs_deadline=pattern is _OWNED_IF_DATED)


def errands(sentence: str) -> Iterator[Lead]:
    """A bare imperative, which in one's own notes is addressed to oneself."""
    match = _ERRAND.match(sentence)
    if match and _is_imperative(match):
        yield Lead(*match.span(), match["verb"], needs_deadline=True, is_duty=True)


def requests(sentence: str) -> Iterator[Lead]:
    for pattern in (_REQUEST, _ORDER):
        for match in filter(_is_imperative, pattern.finditer(sentence)):
            is_weak = pattern is _ORDER or match["verb"] in _OFTEN_COURTESY
            yield Lead(*match.span(), match["verb"], is_weak)
    if (minding := _MINDING.search(sentence)) and (verb := _base_form(minding["stem"])):
        yield Lead(*minding.span(), verb)
    if wanted := _WANTED.search(sentence):
        yield Lead(*wanted.span(), "do", needs_deadline=True)


def pleas(sentence: str) -> Iterator[Lead]:
    """What is a task only for whoever says yes to it."""
    for match in _PLEA.finditer(sentence):
        if _is_task(match) or _may_be_task(match):
            yield Lead(*match.span(), match["verb"])


def verb_of(word: str) -> str | None:
    """The task verb that a word is a form of: "fixed", "fixes", "fixing"."""
    return word if word in TASK_VERBS else _base_form(re.sub("(ing|ed|es|s)$", "", word))


def _is_task(match: re.Match[str]) -> bool:
    is_past = match[0].endswith(("should ", "must ")) and match["verb"] == "have"
    if _RESULT.match(match.string, match.end()):
        return not is_past
    return match["verb"] in TASK_VERBS and not IDIOM.match(match.string, match.end())


def _allows_any_verb(pattern: re.Pattern[str], match: re.Match[str]) -> bool:
    """After "I'll" or "going to" stands a verb for sure, even one that the lexicon lacks."""
    if pattern in (_CLIPPED, _OFFER):
        return match[0].endswith((" to ", "i can ", "gotta ", "gonna "))
    return pattern in (_PROMISE, _DUTY, _AND_THEN)


def _may_be_task(match: re.Match[str]) -> bool:
    is_idle = match["verb"] in IDLE_VERBS or match["verb"] in NOT_VERBS
    return not is_idle and not IDIOM.match(match.string, match.end())


def _is_imperative(match: re.Match[str]) -> bool:
    is_bare = not match[0].strip()
    return _is_task(match) and not (is_bare and _IS_A_NOUN.match(match.string, match.end()))


def _base_form(stem: str) -> str | None:
    undoubled = stem[:-1] if stem[-2:-1] == stem[-1:] else stem
    return next((verb for verb in (stem, f"{stem}e", undoubled) if verb in TASK_VERBS), None)
