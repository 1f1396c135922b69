"""Reading a question as a tally. It is one only if every word of it has a part in that tally."""

import re
from collections.abc import Mapping
from copy import copy
from functools import cache

from wakeline.answers.computing.mentions import telling_terms
from wakeline.answers.computing.releases import RELEASED, VERSION, in_full, names_in
from wakeline.answers.context import Context
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.words import Word, listed, negation_in, words_of
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Kind
from wakeline.language.dates import find_exact_window, find_weekdays
from wakeline.language.numbers import NUMBER_WORDS
from wakeline.language.packaged import packaged_toml
from wakeline.language.terms import terms
from wakeline.store import happenings, items
from wakeline.store.happenings import FILES_JUDGED

# A phrase runs on until the question's own words come back.
_REST = r"""[^\0,;]+?(?= (did|do|have|has|was|were|are|from|by|я)\s
    |( (get|receive|have|in))?\s*([\0,;]|$))"""
_BETWEEN = pattern(rf"(between|между) (?P<after>.+?) (and|и) (?P<before>{_REST})")
_AFTER = pattern(rf"(since|after|после|с момента|со времени) (?P<after>{_REST})")
_BEFORE = pattern(rf"(before|prior to|until|до|перед) (?P<before>{_REST})")
_QUOTED = lazy_regex(r"""(?<!\w)["“«'](?P<words>[^"”»\0]{2,200})["”»'](?!\w)""")
_MENTIONING = pattern(
    rf"(that )?(mention(s|ed|ing)?|contain(s|ing)?|упомина\w+|с упоминанием) (?P<words>{_REST})"
)
_ABOUT = pattern(
    rf"""(about|regarding|concerning|tagged|titled|with (the )?(subject|tag)
    |on the (subject|topic) of
    |про|об?(?! (ч[её]м|ком) )|на тему|по теме|с тегом) (?P<words>{_REST})"""
)
_ON = pattern(rf"on (?P<words>{_REST})")
_INSIDE = pattern(r"(in|under|в) (?P<name>[\w./-]+)")
_PLACE = pattern(
    r"""(?P<channel>\#[\w-]+)( channel)?
    |((in|to|on|of|under) (the )?|the )
    (?P<named>((?!(in|to|the|did|most|which|what) )[^\s\0]+ ){1,8}?)
    (channel|thread|discussion|conversation|folder|category|chat)
    |(в )?(канале|треде|ветке|папке|разделе|чате) (?P<following>[^\s\0]+)"""
)
# What was replied to is a thread, whatever it is called.
_REPLIED_TO = pattern(
    r"""(?<=\s)(the|my|\w+'s) (?P<named>((?!(in|to|the|did) )[^\s\0]+ ){1,8}?)
    (question|e?-?mail|message|post|announcement)(?=( (get|got|receive))?\s*(\0|$))"""
)
_MENTIONED = pattern(
    r"""mention(ed)?|c[oa]me up|br(ing|ought) up|discuss(ed)?|work(ed|ing)? on
    |(hear|heard|talk|talked|wr[io]te|written) (about|of)
    |упом[яи]н\w+|обсужда\w+|((на)?писал|говорил|у?слышал)[аи]? (про|об?)"""
)
_DAYS_DONE = pattern("days(?= (did|have) (i|we) )")
_AGAIN = pattern("ever|so far|in total|altogether|start(ed)?|beg[ia]n|всего")
_THREAD = pattern(
    r"""((in|to|on|of) )?(the|that)[\0\s]+(thread|discussion)
    |(?<=\s)(to )?(my|(\w+ )??(?!(did|to) )\w+'s) (thread|question)(?= (about|on) )"""
)
_SOMEONES = lazy_regex(r"(?<=\w)'s (thread|question|post)(?=[\0\s]*$)")
_REPOSITORY = pattern(
    r"""(my )?(?P<name>[\w.-]+) (repo|repository|project)
    |(репозитори|проект)\w* (?P<following>[\w.-]+)"""
)
_COMMITTED_TO = pattern(r"(to|in) (my )?(?P<name>[\w.-]+)")
_FILE = lazy_regex(r"(?<![\w./-])([\w./-]+\.[A-Za-z]{1,4}|[A-Z]{5,})(?![\w/-])")
_FEW = pattern(r"(?:(?<=\0\s)|(?=\w+\s\0))(?P<number>[2-9]|10|two|three|four|five|ten)(?= [\w\0])")
_OF_A_YEAR = lazy_regex(r"\b(?:of|from)(?= \d{4}\W*$)|\bof(?= \d{4}\b)")
_PLURAL = lazy_regex(r"s$|[аыия]$|ов$|ей$")
_OF_AUTHORS = ("commits", "mail", "messages", "threads", "replies", "writings", "notes")
_LISTED = ("releases", "posts", "notes", "threads", "writings")
_WRITTEN_TO = ("mail", "messages", "replies")
_BEFORE_AN_AUTHOR = ("did", "has", "does", "have", "was", "is", "у")
MOST_WORDS, MOST_DEED_WORDS, MOST_NAME_WORDS = 30, 5, 3


@cache
def _phrases(table: str) -> Mapping[str, re.Pattern[str]]:
    written = packaged_toml(__package__, "grammar.toml")[table]
    return {name: pattern(text) for name, text in written.items()}


def tally_in(question: str, context: Context) -> dict[str, str]:
    """The parameters of the tally that it asks for, if it does."""
    is_short = len(question.split()) <= MOST_WORDS
    ends = (_phrases("phrases")[name] for name in ("begun", "ended"))
    cues = (*_phrases("asks").values(), *ends, RELEASED)
    asks = is_short and any(each.search(Unread(question).text) for each in cues)
    return _Parser(question, context).params() if asks else {}


class _Parser:
    """Takes each part out of the question in turn. Longer phrases go before the words in them."""

    def __init__(self, question: str, context: Context) -> None:
        self._rest, self._context = Unread(question), context
        self._question = self._rest.text
        self._found: dict[str, str] = {}
        self._noun: re.Match[str] | None = None

    def params(self) -> dict[str, str]:
        """Nothing, unless it is understood to the last word."""
        if self._has("lapse") or self._has("clause"):
            return {}
        if release := self._dated_release():
            return release
        self._period()
        if quoted := self._rest.take(_QUOTED):
            self._found["topic"] = quoted["words"]
        asked = self._first_of("asks")
        self._found["asks"] = asked or self._end_of_its_life()
        if asked in ("first", "last", "most") and (few := self._rest.take(_FEW)):
            self._found["few"] = str(NUMBER_WORDS.get(few["number"].lower(), few["number"]))
        bots = self._take("bots")
        others = self._take("others") or (bots and bots["me"])
        self._bounds()
        own_words = _PLACE.sub("", self._rest.text)  # a thread may be called anything
        is_left = _phrases("phrases")["unfollowed"].search(own_words) or negation_in(own_words)
        if is_left or not self._found["asks"]:
            return {}
        self._found["not_by"] = ME if others else ""
        before = copy(self._rest), dict(self._found)
        if not self._things():
            self._rest, self._found = before
            if not (asked and self._times()):
                return {}
        is_of_others = others and self._found["what"] == "commits" and self._found["by"] == "author"
        self._found["only_people"] = "yes" if bots or is_of_others else ""
        asks = self._found["asks"]
        self._found["order"] = asks if asks in ("first", "last") else ""
        return {"what": ""} | {name: value for name, value in self._found.items() if value}

    def _dated_release(self) -> dict[str, str]:
        """ "When did kiln 1.2 go out?" is of 1.2.0 alone."""
        rest = copy(self._rest)
        if not (rest.take(_phrases("phrases")["when"]) and rest.take(RELEASED)):
            return {}
        rest.take(_phrases("nouns")["releases"])
        version = rest.take(VERSION)
        name = rest.take_words(rest.words)
        if not (version and "." in version[1]) or " " in name:
            return {}
        topic = f"{name} {in_full(version[1])}".strip()
        return {"asks": "first", "order": "first", "what": "releases", "topic": topic}

    def _end_of_its_life(self) -> str:
        """When a thread or a project began or ended."""
        ends = {"first": "begun", "last": "ended"} if self._has("when") else {}
        return next((end for end, phrase in ends.items() if self._take(phrase)), "")

    def _period(self) -> None:
        """ "Before March" is a bound, and no name for March."""
        if weekdays := find_weekdays(self._rest.text):
            self._found["days"] = self._rest.text[slice(*weekdays.span)]
            self._rest.drop(*weekdays.span)
        text = _OF_A_YEAR.sub(lambda it: "in".ljust(len(it[0])), self._rest.text)
        window = find_exact_window(text, self._context.now)
        if not window:
            return
        words = " ".join(text[slice(*window.span)].split())
        if not (_BEFORE.match(words) or (_AFTER.match(words) and "since" not in words.lower())):
            self._found["when"] = words
            self._rest.drop(*window.span)

    def _bounds(self) -> None:
        """After "kiln 1.0", it is kiln's commits or releases that are meant."""
        for phrase in (_BETWEEN, _BEFORE, _AFTER):
            if found := self._rest.take(phrase):
                self._found |= found.groupdict()
        nouns = _phrases("nouns")
        if any(nouns[sort].search(self._rest.text) for sort in ("commits", "releases")):
            bound = self._found.get("after") or self._found.get("before", "")
            names = names_in(bound) if VERSION.search(bound) else []
            if len(names) == 1 and (project := self._context.project_meant(names[0])):
                self._found["project"] = project

    def _things(self) -> bool:
        """Stored things of one sort: commits, mail, releases…"""
        found, rest = self._found, self._rest
        is_times = self._take("times") or "often" in self._question
        self._place()
        self._repository()
        self._topic(_MENTIONING, "holding")
        is_about = self._topic(_ABOUT, "topic")
        found["by"] = "" if is_times else self._grouping()
        found["what"] = self._sort() or self._verb_of_saying(is_about) or self._implied_sort()
        if not found["what"] and found["asks"] == "count" and self._has("received"):
            return self._mail_called()
        if not found["what"] or not self._is_asked_of_the_things(is_times):
            return False
        self._people()
        self._take("when")
        if self._has("who") and found["asks"] in ("first", "last"):
            found["by"] = "recipient" if found.get("author") == ME else "author"
        rest.take_all(_phrases("phrases")["idle"])
        self._project()
        self._topic(_ON, "topic")
        if found["what"] in ("notes", "posts") and (inside := _INSIDE.search(rest.text)):
            self._folder(inside["name"], {inside["name"].lower()})
        self._qualifiers()
        self._file()
        if found["what"] == "messages" and (inside := _INSIDE.search(rest.text)):
            self._channel(inside)
        if found["what"] == "posts":
            self._posts()
        elif found["what"] == "writings" and found.pop("author", "") != ME:
            return False
        return not rest.words and self._suits_its_sort() and not self._is_any_writing()

    def _verb_of_saying(self, is_about: bool) -> str:
        """Whatever one does to a person "about" something, one says: "chase Anna about clay"."""
        said = self._said()
        if not (is_about and len(said) > 1 and self._has("me") and self._is_known(said[1:])):
            return ""
        self._rest.take_words(said[:1])
        return "messages"

    def _implied_sort(self) -> str:
        """What a project has is commits. What a thread, a list or a person has is messages."""
        found, said = self._found, self._said()
        is_ordered = found["asks"] in ("first", "last")
        is_worked = self._has("worked", "begun", "me")
        is_a_project = len(said) == 1 and self._context.project_meant(said[0].text)
        named = is_a_project or found.get("project") or _FILE.search(self._rest.text)
        if named and ((is_ordered and is_worked) or (found["by"] and self._has("worked"))):
            self._take("worked")
            return "commits"
        if found["by"] == "folder" and self._has("me"):
            return "notes"
        others = [word for word in said if not self._context.project_meant(word.text)]
        if found["asks"] == "list" and 0 < len(others) < len(said) and self._is_known(others):
            return "commits"
        is_of_a_person = is_ordered and said and self._is_known(said) and not self._has("me")
        is_of_people = found["by"] == "author" or self._has("who")
        is_implied = (
            (is_ordered and found.get("place"))
            or (is_of_people and found.get("holding"))
            or (found["by"] and self._has("forum"))
            or is_of_a_person
        )
        return "messages" if is_implied else ""

    def _repository(self) -> None:
        """It goes before the nouns, since a repository may be called "notes"."""
        text = self._rest.text
        is_of_commits = self._has("committer") or _phrases("verbs")["commits"].search(text)
        phrases = (_REPOSITORY, _COMMITTED_TO) if is_of_commits else (_REPOSITORY,)
        for found in (each for phrase in phrases for each in phrase.finditer(text)):
            if project := self._context.project_called(found["name"] or found["following"]):
                self._found["project"] = project
                self._rest.drop(*found.span())
                return
        if self._has("committer"):
            self._project()

    def _file(self) -> None:
        """Commits have a file for their place."""
        named = _FILE.search(self._rest.text)
        if named and self._found["what"] == "commits" and self._has("worked"):
            self._take("worked")
            self._found["place"] = named[0]
            self._rest.drop(*named.span())

    def _channel(self, inside: re.Match[str]) -> None:
        """People leave out its #."""
        if "place" not in self._found and telling_terms(inside["name"]):
            self._found["place"] = f"#{inside['name']}"
            self._rest.drop(*inside.span())

    def _mail_called(self) -> bool:
        """Mail is often called by its subject: "How many booking confirmations did I get?"."""
        found = self._found
        found["what"] = "mail"
        self._people()
        self._rest.take(pattern("we|мы"))
        self._rest.take_all(_phrases("phrases")["idle"])
        words = self._rest.words
        is_one_phrase = words and _run_from(words[0], words, self._question) == words
        is_a_subject = bool(is_one_phrase and len(words) > 1 and not found.get("place"))
        found["place"] = self._rest.take_words(words)
        return is_a_subject and not found["by"]

    def _place(self) -> None:
        """In "the thread about kilns", the topic is the place."""
        if service := self._take("service"):
            self._found["place"] = service["name"]
        if self._is_of_replies() and (owned := _SOMEONES.search(self._rest.text)):
            self._rest.drop(*owned.span())
        elif named := self._rest.take(_PLACE):
            self._found["place"] = (
                named["channel"] or named["named"] or named["following"]
            ).strip()
        elif self._is_of_replies() and (named := self._rest.take(_REPLIED_TO)):
            self._found["place"] = named["named"].strip()
        elif self._is_of_one_thread() and self._rest.take(_THREAD):
            self._found["place"] = self._found.pop("topic", "")
            self._topic(_ABOUT, "place")
            self._topic(_ON, "place")

    def _is_of_one_thread(self) -> bool:
        """Not in "the longest thread"."""
        return self._found["asks"] != "most" or bool(self._has("who"))

    def _is_of_replies(self) -> bool:
        return any(_phrases(it)["replies"].search(self._rest.text) for it in ("nouns", "verbs"))

    def _topic(self, cue: re.Pattern[str], name: str) -> bool:
        found = cue.search(self._rest.text)
        if not (found and telling_terms(found["words"])) or self._found.get(name):
            return False
        self._found[name] = found["words"].strip()
        self._rest.drop(*found.span())
        return True

    def _grouping(self) -> str:
        """What stands right after "which", "how many" or "busiest"; else the people of "who"."""
        if self._found["asks"] in ("first", "last"):
            self._take("someone")
            return ""
        for name, phrase in _phrases("groups").items():
            found = phrase.search(self._rest.text)
            if found and not any(word.start < found.start() for word in self._said()):
                is_a_subject = name == "folder" and self._has("forum")
                if (name == "thread" and self._found["asks"] != "most") or is_a_subject:
                    return ""
                self._rest.drop(*found.span())
                return name
        return "author" if self._has("who") else ""

    def _sort(self) -> str:
        """By its noun, or else by its verb."""
        nouns = {name: it.search(self._rest.text) for name, it in _phrases("nouns").items()}
        named = [(found.start(), name) for name, found in nouns.items() if found]
        sort = min(named)[1] if named else ""
        self._noun = self._rest.take(_phrases("nouns")[sort]) if sort else None
        if not sort and self._has("length") and self._found.get("place"):
            self._noun = self._has("length")
            return "messages"
        if not sort and (sort := self._raised() or self._named_folder()):
            return sort
        verbs = _phrases("verbs")
        verb = next((name for name, it in verbs.items() if it.search(self._rest.text)), "")
        if sort == "threads" and (self._take("joined") or verb == "replies"):
            self._rest.take(verbs["replies"])
            self._found["by"] = "thread"
            return "replies" if verb == "replies" else "messages"
        if not sort and self._is_own_writing():
            self._take("writing")
            return "writings"
        if verb == "threads" and not (sort == verb or (self._found.get("place") and not sort)):
            return sort
        if verb and (not sort or sort in (verb, "posts", "mail", "messages")):
            self._rest.take(verbs[verb])
            sort = sort or verb
        is_of_people = self._found["by"] == "author" or self._has("who")
        if not (sort or self._found.get("place")) and is_of_people:
            self._take("committer")
            if self._has("committer"):
                return "commits"
            return "messages" if self._has("poster") else ""
        is_of_messages = self._found["by"] in ("channel", "thread") or self._found.get("place")
        return sort or ("messages" if is_of_messages and self._found["by"] else "")

    def _is_own_writing(self) -> bool:
        """What the user wrote to nobody in particular."""
        is_grouped = self._found["by"] in ("author", "channel", "thread")
        is_addressed = is_grouped or self._found.get("place") or self._has("who", "forum")
        is_own = self._has("writing") and self._has("me") and not self._has("when")
        return bool(is_own and not (is_addressed or self._said()))

    def _raised(self) -> str:
        """The questions that someone asked, and the topics that came up, are threads."""
        found = self._found
        if not self._has("raised") or found.get("place"):
            return ""
        matters = _phrases("phrases")["matters"].search(self._rest.text)
        is_of_someone = any(self._is_known([word]) for word in self._said())
        is_open_ended = found.get("when") or found["asks"] != "list" or self._has("until_now")
        is_who = self._has("who") or found["by"] == "author"
        if not (
            (is_who and found.get("topic"))
            or ((matters or is_open_ended) and (is_of_someone or self._has("forum")))
        ) or (found["asks"] in ("first", "last") and self._has("when")):
            return ""
        raised = self._take("raised")
        self._noun = self._take("matters") or raised
        return "threads"

    def _named_folder(self) -> str:
        """Texts are often called what their folder is: "recipes", "TILs"."""
        for word in self._said():
            if named := self._folder(word.text, {word.folded, word.stem, f"{word.folded}s"}):
                self._noun = named
                return "notes"
        return ""

    def _folder(self, written: str, names: set[str]) -> re.Match[str] | None:
        """Takes these words, if a folder or project of texts has one of these names."""
        if not (folder := _folder_of_texts(names, self._context)):
            return None
        self._found["project" if self._context.project_called(folder) else "place"] = folder
        return self._rest.take(pattern(re.escape(written)))

    def _is_asked_of_the_things(self, is_times: object) -> bool:
        """ "How many guests came to the meeting" and "which release fixed it" ask for more."""
        asks, by, noun = self._found["asks"], self._found["by"], self._noun
        if asks == "most":
            return bool(by)
        if asks == "list":
            if self._found["what"] == "threads" and by and self._found.get("place"):  # its starter
                self._found |= {"asks": "first", "by": ""}
                return True
            what, bounds = self._found["what"], self._found.keys() & {"after", "before"}
            is_plural = noun and (_PLURAL.search(noun[0].lower()) or self._has("raised"))
            if what == "releases" and len(bounds) == 1 and not is_plural:  # the next to it
                self._found["asks"] = "first" if "after" in bounds else "last"
                return True
            if what == "releases" and not is_plural and self._is_of_where_it_stands():
                self._found["asks"] = "last"
                return True
            period = self._found.get("when") or self._context.scope.since
            is_a_period = what in ("posts", "writings") and not noun and period
            is_a_period = is_a_period or (self._context.scope.since if what == "commits" else None)
            is_someones = what == "commits" and not noun and self._said() and not self._has("me")
            return bool(by or is_a_period or is_someones or (is_plural and what in _LISTED))
        return bool(asks != "count" or noun or by or is_times or self._found["what"] == "writings")

    def _is_of_where_it_stands(self) -> bool:
        """Only of a project: the version of a tool that one is on need not be its newest."""
        is_standing, said = self._has("standing"), self._said()
        self._rest.take_all(_phrases("phrases")["standing"])
        return bool(is_standing and len(said) == 1 and self._context.project_meant(said[0].text))

    def _people(self) -> None:
        found, what = self._found, self._found["what"]
        is_held = self._take("held")  # mail that one has is not only what one wrote
        is_received, is_exchanged = self._take("received"), self._take("exchanged")
        to_me, is_mine = self._take("to_me"), self._take("me")
        is_mine = is_mine or (is_held if what == "commits" else None)
        is_in_inbox = is_received and "my" in is_received[0].lower().split()
        if what in _WRITTEN_TO and (to_me or is_in_inbox or (is_mine and is_received)):
            found["not_by"], is_mine = ME, None
        while person := self._person():
            name, cue = person
            if cue in ("and", "or", "и", "или"):
                found["what"] = ""  # a tally has one author
            if cue in listed("partner_cues") or is_exchanged or what == "meetings":
                found["author"] = found["to"] = name
            elif cue in listed("author_cues"):
                found["author"] = name
            else:
                is_object = cue in listed("recipient_cues") or is_mine or found.get("author")
                is_object = is_object or (is_received if what in _WRITTEN_TO else None)
                is_object = is_object or _phrases("verbs")["replies"].fullmatch(cue)
                found["to" if is_object else "author"] = name
        if found.get("author", ME) != ME:
            found["not_by"] = ""
        is_to_anyone = (
            found.get("to") and found["by"] != "author" and not self._has("who", "received")
        )
        if (is_mine or is_to_anyone) and what in (*_OF_AUTHORS[:-1], "posts"):
            found.setdefault("author", ME)
        if found["by"] == "author" and found.get("author") and what in _WRITTEN_TO:
            found["by"] = "recipient"

    def _person(self) -> tuple[str, str] | None:
        """A name with the word before it. In lower case, it must stand where a name would."""
        every, said = words_of(self._question), self._said()
        for word in said:
            cue = next((it.folded for it in reversed(every) if it.end <= word.start), "")
            if self._context.project_called(word.text):
                continue
            run = _run_from(word, said, self._question)[:MOST_NAME_WORDS]
            known = (run[:size] for size in range(len(run), 0, -1) if self._is_known(run[:size]))
            is_written_to = self._found["what"] in (*_WRITTEN_TO, "meetings") and (
                cue in listed("recipient_cues") | listed("partner_cues") or cue in ("email", "send")
            )
            name = next(known, None) or [it for it in run if is_written_to and it.text.istitle()]
            if name and not self._qualifies_the_noun(name, cue):
                return self._rest.take_words(name), cue
        return None

    def _is_known(self, name: list[Word]) -> bool:
        return bool(self._context.people_called(" ".join(word.text for word in name)))

    def _qualifies_the_noun(self, name: list[Word], cue: str) -> bool:
        """In "team meetings" nobody is meant, though some sender is called Team."""
        between = self._question[name[-1].end : self._noun.start()] if self._noun else "."
        if self._found["what"] == "commits":  # whoever is called so has made them
            return False
        return between.isspace() and not name[0].text.istitle() and cue not in _BEFORE_AN_AUTHOR

    def _project(self) -> None:
        for word in self._rest.words:
            if project := self._context.project_meant(word.text):
                self._found.setdefault("project", project)
                self._rest.drop(word.start, word.end)
                return

    def _qualifiers(self) -> None:
        """The words right before the noun say which are meant: "design meetings"."""
        words, noun = self._rest.words, self._noun
        is_of_releases = self._found["what"] == "releases"
        if noun and not is_of_releases:
            words = [word for word in words if word.end <= noun.start()]
            if words and _run_from(words[0], words, self._question) != words:
                return
            is_adjacent = words and self._question[words[-1].end : noun.start()] in (" ", "'s ")
            is_set_apart = self._found["what"] == "meetings" and self._found["asks"] == "first"
            words = words if is_adjacent or is_set_apart else []
        elif not is_of_releases or len(_names(self._rest.text, words)) > 1:
            return
        if words and not self._found.get("topic"):
            self._found["topic"] = self._rest.take_words(words)

    def _posts(self) -> None:
        """The user's own texts, in their folder if there is one; else what was posted to others."""
        found, context = self._found, self._context
        folder = _folder_of_texts(
            {"posts", "_posts", "post", "blog", "articles", "essays"}, context
        )
        with context.store.read() as db:
            has_messages = items.select(db, context.scope, [Kind.MESSAGE], limit=1, with_text=False)
        is_posted = self._noun and re.search("post|пост", self._noun[0], re.IGNORECASE)
        is_own = found.get("author", ME) == ME and found["by"] != "author"
        if not is_own or (is_posted and has_messages and not folder):
            found["what"] = "messages" if is_posted else ""
            return
        found |= {"what": "notes", "author": ""}
        if folder:
            found.setdefault("project" if context.project_called(folder) else "place", folder)

    def _suits_its_sort(self) -> bool:
        """A filter that a sort does not have would be ignored, and the count be of too much."""
        found, what = self._found, self._found["what"]
        given = {name for name, value in found.items() if value} - {"asks", "what", "when"}
        given -= {"after", "before", "project", "topic", "few", "days"}
        if what == "meetings":
            return given <= {"to", "author", "by"} and found["by"] != "author"
        if what == "releases":
            return given <= {"by"} and found["by"] not in ("author", "recipient")
        return bool(what) and (what in _WRITTEN_TO or "to" not in given)

    def _is_any_writing(self) -> bool:
        """ "When did I first write about it?" is of notes as much as of messages."""
        found = self._found
        is_narrowed = self._noun or found["by"] or found.get("to") or found.get("place")
        is_of_messages = found["what"] == "messages" and not is_narrowed
        return is_of_messages and bool(_MENTIONED.search(self._question))

    def _times(self) -> bool:
        """The times that something was done or mentioned, as sentences tell of them."""
        found, rest = self._found, self._rest
        is_dated = self._take("when") or re.search(r"\btime\b|\bраз\b", self._question)
        is_counted = self._take("times") or rest.take(_DAYS_DONE) or "often" in self._question
        if not (is_counted if found["asks"] == "count" else is_dated):
            return False
        if found["asks"] not in ("count", "first", "last") or found["not_by"]:
            return False
        found |= {"what": "", "by": ""}
        self._noun = None
        is_mine, is_ours = self._take("me"), rest.take(pattern("we|мы"))
        person = None if is_mine or is_ours else self._person()
        found["author"] = ME if is_mine else person[0] if person else ""
        is_mention = rest.take(_MENTIONED)
        rest.take_all(_AGAIN)
        if is_mention:
            self._take("forum")
        words = rest.words
        is_deed = (found["author"] or is_ours) and not is_mention
        found["topic" if is_deed else "holding"] = rest.take_words(words)
        return bool(is_deed or is_mention) and 0 < len(words) <= MOST_DEED_WORDS

    def _said(self) -> list[Word]:
        """The words that are left, without those that such a question holds anyway."""
        rest = copy(self._rest)
        for table in ("phrases", "verbs"):
            for phrase in _phrases(table).values():
                rest.take_all(phrase)
        return rest.words

    def _first_of(self, table: str) -> str:
        return next((name for name, it in _phrases(table).items() if self._rest.take(it)), "")

    def _take(self, name: str) -> re.Match[str] | None:
        return self._rest.take(_phrases("phrases")[name])

    def _has(self, *names: str) -> re.Match[str] | None:
        found = (_phrases("phrases")[name].search(self._question) for name in names)
        return next(filter(None, found), None)


def _folder_of_texts(names: set[str], context: Context) -> str:
    """The first of these that is the name of a project or folder with little else than texts."""
    for name in sorted(names):
        scope = context.scope.timeless.within(project=(project := context.project_called(name)))
        among = None if project else context.search.named(terms(name), scope, FILES_JUDGED)
        with context.store.read() as db:
            if among != [] and happenings.is_folder_of_texts(db, name, among, scope):
                return name
    return ""


def _run_from(first: Word, words: list[Word], text: str) -> list[Word]:
    """It and the words that follow it with nothing but a space or a hyphen between."""
    run = [first]
    for word in words[words.index(first) + 1 :]:
        if text[run[-1].end : word.start] not in (" ", "-", ". ", ".", "/"):
            break
        run.append(word)
    return run


def _names(text: str, words: list[Word]) -> list[str]:
    """The names among these words, beside a version. A hyphen makes one of two."""
    stretch = text[words[0].start : words[-1].end] if words else ""
    return VERSION.sub("", stretch).replace("\0", " ").split()
