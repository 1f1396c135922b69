"""Keeps each quoted message findable once, under its own author and time.

All that mails quote is filed by the message that it is of. Those of its words that no stored mail
has are one Item, which is made again whenever a mail that bears on it comes or goes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from apsw import Connection

from wakeline.core.payloads import FileData, MessageData
from wakeline.core.pools import PRIVATE
from wakeline.core.records import MAIL, NOT_PROSE, SECTION_BREAK, Item, Observation, Removal
from wakeline.language.mail.addresses import topic_of
from wakeline.language.mail.times import ZONES_APART
from wakeline.lifecycle.forgetting.tombstones import Tombstones
from wakeline.lifecycle.mail.sameness import is_copy, is_same, paragraphs_beyond
from wakeline.lifecycle.mail.threads import ANSWERED_WITHIN, join_thread
from wakeline.store import item_writes, items
from wakeline.store import mail as mails
from wakeline.store.database import Store
from wakeline.store.mail import Near, Quotation

_UNSTORED = "unstored "  # begins the name of an original that is known only as quoted


class Quotations:
    """Part of Intake, whose transaction it works in."""

    def __init__(
        self,
        store: Store,
        take: Callable[[str, Sequence[Observation], bool], object],
        remove: Callable[[Sequence[Item], Removal], None],
    ) -> None:
        self._store, self._take, self._remove = store, take, remove

    def copy_of(self, db: Connection, item: Item, passive: bool) -> Item | None:
        """The same mail under another id, where either of the two is followed on a server."""
        if not _is_mail(item):
            return None
        stored = mails.sent_at(db, self._topic(item), item.at, only_passive=not passive)
        return next((it for it in stored if is_copy(item, it)), None)

    def arrived(self, db: Connection, stored: Iterable[tuple[Item, Sequence[Observation]]]) -> None:
        """Items that were just stored, each with what it quotes."""
        arrivals = [(item, quotes) for item, quotes in stored if _is_mail(item)]
        if not arrivals:
            return
        changed = {it.original for it in mails.take_out(db, "mail", (it.id for it, _ in arrivals))}
        for mail, _ in arrivals:
            mails.add(db, mail, topic := self._topic(mail))
            join_thread(db, mail, topic)
            changed |= self._claim(db, mail, topic)
        graves = Tombstones(self._store, db)
        for mail, quotes in arrivals:
            for position, quote in enumerate(quotes, 1):
                message = replace(quote, at=quote.at or mail.at)
                if message.text and not graves.block_of_quotation(message, mail):
                    changed.add(self._file(db, mail.id, position, message))
        self._show(db, changed)

    def left(self, db: Connection, leaving: Sequence[Item], reason: Removal) -> None:
        """Items that were just deleted."""
        ids = [it.id for it in leaving if it.as_message.service == MAIL or it.as_message.quoted]
        if not ids or reason is Removal.SUPERSEDED:
            return
        mails.drop(db, ids)
        changed = {it.original for it in mails.take_out(db, "mail", ids)}
        orphans = mails.take_out(db, "original", ids)
        if reason is Removal.GONE:  # the mails that quote it still do
            changed |= {self._file(db, it.mail, it.position, it.message) for it in orphans}
            changed |= mails.originals_shown_as(db, ids)
        else:
            mails.take_out(db, "shown_as", ids)
        self._show(db, changed | {it.original for it in orphans})

    def places_changed(self, db: Connection) -> None:
        """An Item may hold words from mails that no longer share a place."""
        self._show(db, mails.quoted_in_several_sources(db))

    def _claim(self, db: Connection, mail: Item, topic: bytes) -> set[str]:
        """Make it the original of what was quoted from it before it came."""
        near = Near(topic, mail.author, mail.at, ZONES_APART, ANSWERED_WITHIN)
        changed = {mail.id} if mails.quotations_of(db, mail.id) else set()
        for it in mails.quotations_near(db, near, _UNSTORED):
            is_open = it.mail != mail.id and it.original.startswith(_UNSTORED)
            if is_open and is_same(it.message, mail):
                mails.set_original(db, it.original, mail.id, self._shown_as(mail.id))
                item_writes.forward(db, it.shown_as, mail.id)
                changed |= {it.original, mail.id}
        return changed

    def _file(self, db: Connection, mail: str, position: int, message: Observation) -> str:
        """Returns its original."""
        assert message.at
        is_undated, topic = message.as_message.undated, self._topic(message)
        before = ANSWERED_WITHIN if is_undated else ZONES_APART
        near = Near(topic, message.author, message.at, before, ZONES_APART)
        stored = (
            it.id for it in mails.mails_near(db, near) if it.id != mail and is_same(message, it)
        )
        quoted = (
            it.original
            for it in mails.quotations_near(db, near._replace(after=ANSWERED_WITHIN))
            if it.original != mail
            and (is_same(message, it.message) or is_same(it.message, message))
        )
        original = next(stored, None) or next(quoted, None) or self._name(message)
        quotation = Quotation(mail, position, original, self._shown_as(original), message)
        mails.add_quotation(db, quotation, topic, message.at)
        return original

    def _show(self, db: Connection, originals: Iterable[str]) -> None:
        by_source = defaultdict[tuple[str, bool], list[Observation]](list)
        for original in sorted(originals):
            id = self._shown_as(original)
            quotations = mails.quotations_of(db, original)
            if shown := quotations and _shown(db, id, items.get(db, original), quotations):
                mail, observation = shown
                is_passive = item_writes.held(db, [mail.id])[mail.id].passive
                by_source[mail.source, is_passive].append(observation)
            elif stale := items.get(db, id):
                self._remove([stale], Removal.GONE)
        for (source, is_passive), observations in by_source.items():
            self._take(source, observations, is_passive)

    def _topic(self, message: Item | Observation) -> bytes:
        return self._store.digest(topic_of(message.title).encode(), 8)

    def _name(self, it: Observation) -> str:
        moment = it.at and it.at.timestamp()
        return _UNSTORED + item_writes.id_from(self._store, f"{it.author} {moment} {it.text}")

    def _shown_as(self, original: str) -> str:
        return item_writes.id_from(self._store, f"quoted from {original}")


def _is_mail(item: Item) -> bool:
    return item.as_message.service == MAIL and not item.as_message.quoted


def _shown(
    db: Connection, id: str, original: Item | None, quotations: list[Quotation]
) -> tuple[Item, Observation] | None:
    """The fullest quotation with what the others add to it, and the mail that it is filed with."""
    quoting = items.by_ids(db, [it.mail for it in quotations], with_text=False)
    ranked = sorted(quotations, key=lambda it: _rank(it, quoting[it.mail]))
    lead, mail = ranked[0], quoting[ranked[0].mail]
    known = original.text if original else ""
    paragraphs: list[tuple[str, str]] = []
    for it in ranked:
        # Words from a place that agents may not see must not join an Item that they may.
        if (quoting[it.mail].place, quoting[it.mail].project) == (mail.place, mail.project):
            more = paragraphs_beyond(it.message, known)
            new = [each for each in more if not (known and each[0] in NOT_PROSE)]
            paragraphs += new
            known = "\n".join([known, *(text for _, text in new)]) if new else known
    if not paragraphs:
        return None
    sections = {label: list[str]() for label, _ in paragraphs}
    for label, text in paragraphs:
        sections[label].append(text)
    placing = FileData(path=mail.as_file.path, private=mail.place == PRIVATE).filled()
    return mail, replace(
        lead.message,
        id=id,
        ref=f"{mail.ref}#quoted-{lead.position}",
        pool=mail.pool,
        text=SECTION_BREAK.join(map("\n\n".join, sections.values())),
        sections=tuple(sections) if any(sections) else (),
        thread=mail.thread,
        project=mail.project,
        data={**lead.message.data, **placing, **MessageData(depth=lead.position)},
        version=item_writes.DERIVED,
    )


def _rank(quotation: Quotation, mail: Item) -> tuple[object, ...]:
    """The same whichever came first. The earliest mail is the likeliest to have it unchanged."""
    it = quotation.message
    return it.as_message.undated, -len(it.text).bit_length(), mail.at, mail.id, quotation.position
