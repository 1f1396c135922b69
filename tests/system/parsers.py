"""The parsers of text that are written here, and the pieces that their patterns look for."""

from datetime import UTC, datetime

from wakeline.core.network import is_address, split_password
from wakeline.core.records import Item, Kind
from wakeline.core.terminal import printable
from wakeline.extract.rules import mentions
from wakeline.knowledge.rulebook import Rulebook
from wakeline.language import dependencies, passages
from wakeline.language.dates import find_deadline, find_window
from wakeline.language.open_lines import open_lines
from wakeline.language.reduction import reduce
from wakeline.language.secrets import redact
from wakeline.language.secrets.misread import redact_recognised
from wakeline.language.sentences import sentences
from wakeline.language.terms import identifiers, terms
from wakeline.notes.links import links_in
from wakeline.notes.outline import outline
from wakeline.search.ranking.query import read_query
from wakeline.sources.browser.addresses import Addresses
from wakeline.sources.documents import markdown
from wakeline.sources.documents.conversations import is_conversation

NOW = datetime(2026, 3, 31, 23, 30, tzinfo=UTC)
PIECES = [
    *" \t\n\r\f\0\x1b.,:;!?-_=+*/\\|@#$%&^~'\"`()[]{}<>aAя01²٣İß自😀\u0301\u202e\ufeff",
    *("\n\n", "\r\n", "- [ ] ", "---\n", "```", "[[", "](", "# ", "> ", "a.", "a-", "1.", "Ab "),
    *("http://", "a@", "password", "token=", "key: ", "-----BEGIN ", "eyJ", "<@", "<a ", "&#"),
    *(
        "I will ",
        "I prefer ",
        "not ",
        "we use ",
        "is ",
        "TODO: ",
        "please ",
        "and ",
        "надо ",
        "не ",
    ),
    *("by ", "in ", "last ", "next ", "ago ", "from ", "to ", "at ", "через ", "до ", "назад "),
    *("Friday ", "February ", "марта ", "days ", "weeks ", "years ", "лет ", "week ", "pm ", "Q"),
    *("0 ", "29 ", "31 ", "53 ", "9999 ", "99999999999 ", "24:60 ", "0001-01-01 ", "9999-12-31 "),
]


def item(text, kind, pool):
    times = dict.fromkeys(["at", "recorded_at", "last_seen"], NOW)
    unset = dict.fromkeys(["until", "thread", "project"])
    fixed = {"id": "i", "seq": 1, "source": "added", "ref": "r", "sections": (), "times_seen": 1}
    about = {"kind": kind, "pool": pool, "author": "me", "data": {}, "title": text[:200]}
    return Item(text=text, **times, **unset, **fixed, **about)


def rules(text, kind, pool):
    readers = [mentions.read, *(rule.read for rule in Rulebook().rules)]
    return [list(read(item(text, kind, pool))) for read in readers]


PARSERS = {
    "redaction": redact,
    "misread secrets": redact_recognised,
    "reduction": reduce,
    "sentences": sentences,
    "terms": lambda text: (terms(text), identifiers(text)),
    "passages": lambda text: [
        passages.passages(text, it) for it in (passages.PROSE, passages.CODE)
    ],
    "deadlines": lambda text: find_deadline(text, NOW),
    "windows": lambda text: (find_window(text, NOW), find_window(text, NOW, forward=True)),
    "query": lambda text: read_query(text, NOW),
    "open lines": lambda text: (open_lines(text, prose=True), open_lines(text, prose=False)),
    "markdown": markdown.describe,
    "conversations": lambda text: is_conversation("a.txt", text),
    "notes": lambda text: (links_in(text), outline("a.md", text, {})),
    "manifests": lambda text: [dependencies.declared(it, text) for it in dependencies.MANIFESTS],
    "addresses": lambda text: [
        (is_address(url), split_password(url[:4_096]), Addresses([], 1).kept(url))
        for url in (text, f"https://a.example/{text}")
    ],
    "terminal": printable,
    "rules on a note": lambda text: rules(text, Kind.NOTE, "notes"),
    "rules on a message": lambda text: rules(text, Kind.MESSAGE, "messages"),
    "rules on a command": lambda text: rules(text, Kind.COMMAND, "terminal"),
}
