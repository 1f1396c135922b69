"""What is worth an agent's attention. Context that is merely near does more harm than none."""

import functools

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Kind
from wakeline.extract import lexicon
from wakeline.extract.lexicon import Sort, Term
from wakeline.language.packaged import packaged_toml
from wakeline.language.terms import stem, terms, words
from wakeline.language.tokens import fold
from wakeline.search.results import Hit

FEWEST_SHARED_TERMS = 2
LEAST_SIMILARITY = (0.55, 0.45, 0.3, 0.2)  # by the number of shared terms
MOST_OF_THE_TASK = 0.5
ROUTINE, MOST_ROUTINE_TERMS = "routine_terms.toml", 5
MOST_CLAUSES, EXPLAINING_CHARACTERS = 2, 100
TOOL = "<tool>"
NOT_FOR_WORK = frozenset({"chat", "payments", "operating system", "theme", "seat", "units"})
ORDINARY_WORDS = frozenset(
    {
        *("rust", "java", "swift", "ruby", "dart", "elixir", "cassandra", "celery", "flask", "gin"),
        *(
            "rails",
            "express",
            "flutter",
            "react",
            "angular",
            "jest",
            "mocha",
            "playwright",
            "black",
        ),
        *("cypress", "testify", "biome", "prettier", "uv", "poetry", "pip", "yarn", "bun", "cargo"),
        *("helix", "zed", "azure", "nomad", "linear", "asana", "sketch", "caddy", "tabs", "spaces"),
    }
)
_CLAUSE_END = lazy_regex(r"[.,;?!]\s+(?=\S)|\n+")


def is_about_work(subject: str, value: str = "") -> bool:
    """Whether an answer's key, or a stated preference, is plainly about how to work.

    A word with two meanings counts only when nothing beside it speaks of something else, or
    when such words far outnumber the rest.
    """
    read = [term for term in lexicon.read(subject) if term.sort is not Sort.LIKING]
    unambiguous = (term for term in read if term.key not in ORDINARY_WORDS)
    if _has_cue("work", subject) or any(_is_a_tool(term, subject) for term in unambiguous):
        return True
    cues, said = _cues(), set[str]()
    for term in read:
        said |= {TOOL} if _is_a_tool(term, subject) else set(map(stem, words(fold(term.written))))
    doubtful = said & {*cues["maybe_work"], TOOL}
    if not value:  # a sentence
        hints = doubtful | (_stems(subject) & cues["maybe_work"])
        others = said - hints - cues["neutral"]
        return len(hints) > (len(others) + 1 if others else 0)
    if not doubtful or not said <= doubtful | cues["neutral"]:
        return False
    is_a_number = not any(map(str.isalpha, value)) and not said & cues["neutral"]
    if [term.sort for term in read] == [Sort.TASTES] and value.isalpha():
        # "shell: fish" and "licence: MIT", but not "editor: Maria" or "love language: gifts"
        is_known = lexicon.tool_named(value) or value.isupper() or _has_cue("neutral", value)
        return bool(is_known) or (value.islower() and len(lexicon.read(subject)) == 1)
    is_a_name = value.istitle() and not _stems(value) <= cues["neutral"]
    # "default branch: main" names a thing of work, and "main branch: Oak Street" does not.
    is_qualified = len(said) > 1 or (len(lexicon.read(subject)) > 1 and value.islower())
    return (is_qualified and not (is_a_number or is_a_name)) or is_about_work(value)


def _is_a_tool(term: Term, text: str) -> bool:
    tool = lexicon.tool_named(term.written) if term.sort is Sort.TOOLS else None
    if tool is None or tool.purposes <= NOT_FOR_WORK:
        return False
    return term.key not in ORDINARY_WORDS or tool.name in text  # Poetry, and not poetry


def calls_for_precedent(task: str) -> bool:
    return _has_cue("precedent", task)


def shared_terms(task: str, text: str) -> int:
    """Synonyms and translations that the lexicon knows count as the same term."""
    return max(
        len(set(terms(task)).intersection(terms(text))),
        len(lexicon.meaning(task) & lexicon.meaning(text)),
    )


def bears_on(task: str, subject: str) -> bool:
    """Whether a task names a short thing, such as a key or a todo."""
    return shared_terms(task, subject) >= max(1, min(FEWEST_SHARED_TERMS, len(terms(subject))))


def subject_of(task: str) -> str:
    return " ".join(word for word in task.split() if not _stems(word) <= _cues()["idle"])


def is_routine(task: str) -> bool:
    """A short prompt in the words that everybody uses, or one verb for what was just talked of.

    `python -m benchmarks.agents.fitting` finds those words in real prompts.
    """
    subject = set(terms(subject_of(task)))
    if len(subject) > MOST_ROUTINE_TERMS or _has_cue("momentous", task):
        return False
    points_back = not _cues()["pointing_back"].isdisjoint(_stems(task)) and len(terms(task)) == 1
    return points_back or subject <= _routine_terms()


def questions_in(task: str) -> list[str]:
    """The task, and each of its longest clauses, since a warning may be about just one."""
    clauses = [it for it in _CLAUSE_END.split(task) if len(terms(subject_of(it))) > 1]
    return list(dict.fromkeys([task, *sorted(clauses, key=len, reverse=True)[:MOST_CLAUSES]]))


def checklist_for(task: str) -> str:
    """What to look for in the documents, if the task is a release or the like."""
    named = next((word for word in words(task) if _has_cue("momentous", word)), None)
    return f"{named} {'process' if named.isascii() else 'порядок'}" if named else ""


def is_close(task: str, hit: Hit) -> bool:
    """The fewer of the task's telling words a passage has, the closer it must be in meaning."""
    subject = subject_of(task)
    asked, shared = len(set(terms(subject))), shared_terms(subject, f"{hit.title} {hit.text}")
    if asked and shared >= asked:
        return True
    if hit.similarity is None:
        return shared >= FEWEST_SHARED_TERMS and hit.relevant
    if shared >= FEWEST_SHARED_TERMS and hit.coverage >= MOST_OF_THE_TASK:
        return True
    # Few commits explain themselves, so one that does is worth a little more doubt.
    explains = hit.kind is Kind.COMMIT and len(hit.text) > EXPLAINING_CHARACTERS
    least = LEAST_SIMILARITY[min(shared + (explains and shared > 0), len(LEAST_SIMILARITY) - 1)]
    return asked >= FEWEST_SHARED_TERMS and hit.similarity >= least


def _has_cue(name: str, text: str) -> bool:
    return not _cues()[name].isdisjoint(_stems(text))


@functools.cache
def _cues() -> dict[str, set[str]]:
    lists = packaged_toml(__package__, "cues.toml")
    return {name: _stems(text) for name, text in lists.items()}


@functools.cache
def _routine_terms() -> set[str]:
    return set(packaged_toml(__package__, ROUTINE)["terms"].split())


def _stems(text: str) -> set[str]:
    return set(map(stem, words(fold(text))))
