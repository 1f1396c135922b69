"""Whether a Lead is meant in earnest, and says enough to be a task. Sentences are lower case."""

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.lexicon import LIGHT_VERBS, Lead, any_of, phrases

_LONGEST_RUN_UP = 4  # words; a need that comes later in its clause is part of an argument
_FEWEST_NAMING_WORDS = 2  # a verb, and what it is done to

_MUSING = lazy_regex(phrases("musing"))
_DOUBT = lazy_regex(phrases("doubt"))
_CONDITION = lazy_regex(phrases("condition"))
_COURTESY = lazy_regex(phrases("courtesy"))
_CALLED_OFF = lazy_regex(phrases("called_off"))
_SIGNPOSTING = lazy_regex(phrases("signposting"))
_OFFHAND = lazy_regex(phrases("offhand"))
_VAGUE = lazy_regex(rf"(?:\W|{phrases('vague')})*")
# Not "Anna said that the link is broken, I'll fix it", where her part has ended.
_REPORTED = lazy_regex(rf"{phrases('reporting')}(?!,? (?:that|the|что) .*(?:,| so| но) )")
_QUOTED = any_of(
    r"(?<!\d)\"[^\"]*\"?", "“[^”]*”?", "«[^»]*»?", "„[^“]*“?", "`[^`]*`", r"(?<!\w)['‘].*?'(?!\w)"
)

# After one of these a sentence starts afresh.
_TURN = any_of(
    r"; |\b(?:but|so|но|поэтому|так что) | [-–—] (?=[a-z])", r"\band (?=i(?:'ll| will) )"
)
# A comma that ends a statement, and not one that hangs the rest on it: «не уверен, что успею».
_COMMA = lazy_regex(r", (?!что\b|будто\b)")
_LONGEST_HEDGE = 3  # words, as in "to be honest maybe, I'll…" or «я не знаю, сделаю…»
# What follows describes the task's object, as in "the job that runs every night", or is a
# statement of its own: "I'll send it to Ann, maybe she can use it".
_SUBORDINATE = lazy_regex(
    r"(?:(?<=\w )(?:\w+ )that \w+ \w|\b(?:which|why|whether)\b|, (?:почему|котор\w+|\w+ ли)\b"
    r"|(?:,| -| and) (?:maybe|hopefully|perhaps|i believe),? (?:he|she|they|we|you|someone)\b)"
)
_REFERS_BACK = lazy_regex(r"\b(?:it|them)\b")


def clause_start(sentence: str, lead: Lead) -> int:
    turns = (turn.end() for turn in _TURN.finditer(sentence))
    return max((turn for turn in turns if turn <= lead.cue), default=0)


def is_meant(sentence: str, lead: Lead) -> bool:
    """Whether the cue is said in earnest, and in the writer's own voice."""
    before = _COURTESY.sub("", sentence[clause_start(sentence, lead) : lead.cue])
    run_up = _run_up(before)
    subordinate = _SUBORDINATE.search(sentence, max(lead.cue, lead.task))
    claimed = sentence[lead.cue : subordinate.start() if subordinate else None]
    return not (
        _CONDITION.search(before)
        or _DOUBT.search(run_up)
        or _MUSING.search(run_up + claimed)
        or _SIGNPOSTING.search(sentence)
        or _REPORTED.search(sentence[: lead.cue])
        or _CALLED_OFF.search(sentence, lead.cue)
        or any(quote.start() <= lead.cue < quote.end() for quote in _QUOTED.finditer(sentence))
    )


def is_borrowed(sentence: str) -> bool:
    """Whether some of it is quoted or reported, so that its "I" may be somebody else."""
    return bool(_REPORTED.search(sentence) or _QUOTED.match(sentence))


def needs_deadline(sentence: str, lead: Lead) -> bool:
    """Whether it takes a deadline to make a task of it, as with "I'll do it"."""
    task = sentence[lead.task :]
    # The object may come first: "About the flowers, I'll pick them up."
    topic = sentence[: lead.task].rpartition(",")[0] if _REFERS_BACK.search(task) else ""
    naming = [word for word in f"{topic} {task}".split() if not _VAGUE.fullmatch(word)]
    run_up = sentence[clause_start(sentence, lead) : lead.cue].rpartition(",")[2]
    return (
        lead.needs_deadline
        or lead.verb in LIGHT_VERBS
        or bool(_OFFHAND.search(task))
        or (lead.is_duty and len(run_up.split()) > _LONGEST_RUN_UP)
        or len(naming) < _FEWEST_NAMING_WORDS
    )


def _run_up(before: str) -> str:
    """The words that bear on the cue: "Maybe, I'll…", but not "It may be the cache, I'll…"."""
    *earlier, own = _COMMA.split(before)
    last = earlier[-1] if earlier else ""
    is_hedge = len(last.split()) <= _LONGEST_HEDGE and _ends_in_hedge(last)
    return f"{last}, {own}" if is_hedge else own


def _ends_in_hedge(words: str) -> bool:
    hedges = (*_MUSING.finditer(f"{words},"), *_DOUBT.finditer(words))
    return any(hedge.end() == len(words) for hedge in hedges)
