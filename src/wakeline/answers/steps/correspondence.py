"""What a person wrote, and what the user wrote to them. The two are never mixed up."""

from wakeline.answers import reading
from wakeline.answers.context import Context
from wakeline.answers.names import is_named_in
from wakeline.answers.plan import Find
from wakeline.core.records import ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.language.phrasing import language_of_text
from wakeline.search.results import Hit
from wakeline.store import items, people

CANDIDATES = 100


def find(step: Find, scope: Scope, context: Context) -> list[Hit] | list[Item]:
    authors = [ME] if step.author.casefold() == ME else context.people_called(step.author)
    limit = CANDIDATES if step.text else step.limit
    sent = _sent_to(step.to, scope, limit, context) if step.to else []
    if step.text:
        ids = {item.id for item in sent}
        query = " ".join([step.text, *(name for name in authors[:1] if name != ME)])
        hits = context.search.find(query, scope, CANDIDATES, now=context.now).hits
        theirs = [hit for hit in hits if _author_of(hit) in authors or hit.id in ids]
        relevant = [hit for hit in theirs if hit.relevant]
        return (relevant or in_translation(step.text, theirs, scope, context))[: step.limit]
    with context.store.read() as db:
        written = [item for name in authors for item in people.written_by(db, name, scope, limit)]
    both = {item.id: item for item in (*written, *sent)}
    return sorted(both.values(), key=lambda item: item.at, reverse=True)[:limit]


def in_translation(topic: str, hits: list[Hit], scope: Scope, context: Context) -> list[Hit]:
    """Search is unsure of a text in another language, so such a text must also stand reading."""
    foreign = [hit for hit in hits if language_of_text(hit.text) != language_of_text(topic)]
    if not foreign or not (evidence := reading.read(topic, context, scope)).is_sufficient:
        return []
    return [hit for hit in foreign if hit.id == evidence.statements[0].part.item.id]


def _author_of(hit: Hit) -> str | None:
    return hit.author or (ME if hit.kind is Kind.COMMIT else None)


def threads_with(name: str, context: Context) -> set[str]:
    authors = context.people_called(name)
    with context.store.read() as db:
        return {thread for each in authors for thread in people.threads_of(db, each, context.scope)}


def _sent_to(name: str, scope: Scope, limit: int, context: Context) -> list[Item]:
    """The user's messages in that person's conversations, or that are addressed to them."""
    threads = threads_with(name, context)
    with context.store.read() as db:
        headings = people.sent_headings(db, scope)
        seqs = [seq for seq, heading in headings.items() if is_named_in(name, heading)][:limit]
        seqs += people.sent_in(db, threads, scope, limit) if threads else []
        return list(items.by_seqs(db, seqs).values())
