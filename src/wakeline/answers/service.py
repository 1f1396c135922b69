"""The answers layer's front: navigate once, then answer from a learnt workflow."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from wakeline.answers import answering
from wakeline.answers.context import Context
from wakeline.answers.hooks import PluginFailed
from wakeline.answers.kinds import Navigator, Reading, question_kinds
from wakeline.answers.names import People
from wakeline.answers.navigator import examples
from wakeline.answers.navigator.classifier import Classifier
from wakeline.answers.navigator.navigator import BuiltInNavigator, plain_search
from wakeline.answers.plan import Plan
from wakeline.answers.workflows.catalogue import Usage, WorkflowCatalogue
from wakeline.answers.workflows.learning import THEN, Learner, Match, reading_of
from wakeline.core import clock
from wakeline.core.answer import BUILT_IN, Answer, Findings, Language, Receipt
from wakeline.core.errors import StoreError
from wakeline.core.home.settings import SettingsFile
from wakeline.core.jobs import Job
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.knowledge.service import Knowledge
from wakeline.language.phrasing import language_of_text
from wakeline.models.reader import Reader
from wakeline.search.service import Search
from wakeline.store import item_lookups, named_values
from wakeline.store.database import Store
from wakeline.store.workflows import USER, Workflow

SEARCHES_AT_ONCE = 3
OUTSIDE = "outside"
REBUILT = "The workflow was rebuilt, since the sources or the navigator had changed."
NO_OTHER_READING = "You marked an answer to this as wrong, and no other reading answers it."


class Attempt(NamedTuple):
    reading: Reading
    findings: Findings
    scope: Scope
    navigator: str | None = None
    faults: Sequence[str] = ()  # of the plugins whose readings were tried before it
    is_contested: bool = False  # on other data, another reading of the question could win


class Answers:
    """`owner` is an agent's name or USER: whose wordings and workflows are used and learnt."""

    def __init__(
        self, store: Store, settings: SettingsFile, search: Search, knowledge: Knowledge
    ) -> None:
        self._store, self._search, self._knowledge = store, search, knowledge
        self.reader = Reader(lambda: settings.current.reader, search.log_download)
        self._people = People()
        self._threads = ThreadPoolExecutor(SEARCHES_AT_ONCE, "plan")
        self._usage = Usage(store)
        classifier = Classifier(search.embedder)
        self._learner = Learner(store, classifier)
        self._navigator = BuiltInNavigator(classifier)
        self.workflows = WorkflowCatalogue(store, self._learner, self._usage)
        self.jobs: list[Job] = [classifier, self._usage, self.reader]

    def ask(
        self,
        question: str,
        scope: Scope = EVERYTHING,
        owner: str = USER,
        *,
        language: Language | None = None,
        also: Sequence[Navigator] = (),
    ) -> Answer:
        """`also` are navigators to try when the built-in one finds no answer."""
        context = self.context(scope, language or language_of_text(question))
        match = self._learner.match(question, owner, context)
        if match and (settled := self._settled(match, context)):
            return settled
        wrong = self._learner.wrong_shapes(question, owner)
        attempt = self._navigate(question, context, wrong, also)
        if match and match.is_read_as(attempt.reading) and not attempt.faults:
            self._usage.note(match.workflow.id)
            receipt = Receipt(workflow=match.workflow.id)
            return self._answer(attempt._replace(navigator=None), receipt)
        if attempt.reading.shape in wrong:
            return self._answer(attempt, Receipt(route="navigated", notices=[NO_OTHER_READING]))
        return self._learn(question, attempt, owner, context)

    def run(
        self,
        id: str,
        params: Mapping[str, str],
        scope: Scope = EVERYTHING,
        owner: str = USER,
        language: Language | None = None,
    ) -> Answer:
        """Run a workflow, learnt or built in, by its ID or name."""
        if kind := question_kinds().get(id):
            attempt = self._attempt(kind.reading(params), self.context(scope, language or "en"))
            return self._answer(attempt, Receipt(workflow=id))
        workflow = self.workflows.find(id, owner)
        context = self.context(scope, language or workflow.language)
        if owner == workflow.owner:
            return self._replay(workflow, dict(params), context)
        answer = self._answer(
            self._attempt(reading_of(workflow, dict(params)), context),
            Receipt(workflow=workflow.id),
        )
        if owner == USER:
            return answer
        # An agent that was handed an ID gets the data, but not the words of the question.
        return replace(answer, answer="", blocks=(), receipt=replace(answer.receipt, params={}))

    def run_plan(
        self, plan: Plan, question: str | None, scope: Scope = EVERYTHING, owner: str = USER
    ) -> Answer:
        """Run a Plan that was made elsewhere. If it answers, it is learnt like any other."""
        context = self.context(scope, language_of_text(question or ""))
        return self._learn(question, self._attempt(Reading(plan), context, OUTSIDE), owner, context)

    def rehearse(self) -> Iterator[None]:
        """Answer an example of each kind, one for each step, and learn nothing from it."""
        examples.all_framing()
        for question in dict(reversed(examples.labelled())).values():
            context = self.context(EVERYTHING, language_of_text(question))
            self._navigate(question, replace(context, reader=None), ())
            yield

    def context(self, scope: Scope, language: Language) -> Context:
        return Context(
            store=self._store,
            search=self._search,
            knowledge=self._knowledge,
            reader=self.reader,
            people=self._people,
            scope=scope,
            language=language,
            now=clock.now(),
        )

    def close(self) -> None:
        self.reader.close()
        self._threads.shutdown()
        with suppress(StoreError):
            self._usage.save()

    def _settled(self, match: Match, context: Context) -> Answer | None:
        """A workflow's answer, unless the navigator might now give another."""
        workflow = match.workflow
        is_foreign = workflow.navigator != BUILT_IN
        is_stale = not workflow.frame and workflow.basis != self._learner.basis()
        with suppress(PluginFailed):
            if is_foreign or is_stale:
                answer = self._replay(workflow, match.holes, context)
                is_read_anew = answer.receipt.navigator is not None
                return answer if is_foreign or is_read_anew else None
            if not (workflow.is_contested or workflow.frame):
                attempt = self._attempt(reading_of(workflow, {}), context)
                if attempt.findings.sufficient:
                    self._usage.note(workflow.id)
                    return self._answer(attempt, Receipt(workflow=workflow.id))
        return None

    def _navigate(
        self,
        question: str,
        context: Context,
        wrong: Collection[str],
        also: Sequence[Navigator] = (),
    ) -> Attempt:
        """The reading of most merit. Those of `also` compete only if it has no answer."""
        faults: list[str] = []
        best = None
        for navigator in (self._navigator, *also):
            readings = navigator.readings(question, context, wrong)
            winner = self._compete(readings, context, navigator.name, faults)
            if winner and winner.findings.sufficient:
                return winner._replace(faults=faults)
            best = best or winner
        best = best or self._attempt(plain_search(question), context, BUILT_IN)
        return best._replace(faults=faults)

    def _compete(
        self, readings: Iterator[Reading], context: Context, navigator: str, faults: list[str]
    ) -> Attempt | None:
        """No merit exceeds its reading's chance, so most readings need never be run.

        If none has any, the likeliest that can say what is missing does.
        """
        best, most, rivals = None, 0.0, -1
        for reading in readings:
            rivals += 1
            if reading.chance <= most:
                break
            try:
                attempt = self._attempt(reading, context, navigator)
            except PluginFailed as fault:
                faults.append(str(fault))
                continue
            merit = answering.merit_of(reading, attempt.findings)
            is_a_trial = reading.subjects or (reading.kind and not reading.kind.spec.examples)
            if merit > most or not (best or attempt.findings.sufficient or is_a_trial):
                best, most = attempt, merit
            if most >= reading.chance:
                break
        return best and best._replace(is_contested=bool(rivals or best.reading.subjects))

    def _replay(self, workflow: Workflow, values: dict[str, str], context: Context) -> Answer:
        self._usage.note(workflow.id)
        receipt, navigator = Receipt(workflow=workflow.id), None
        if workflow.basis != self._learner.basis():
            workflow, navigator = self._rebuild(workflow, context)
            receipt = replace(receipt, notices=[REBUILT])
        return self._answer(
            self._attempt(reading_of(workflow, values), context, navigator), receipt
        )

    def _rebuild(self, workflow: Workflow, context: Context) -> tuple[Workflow, str | None]:
        """Navigate its question again, and keep the old Plan unless the new one answers.

        A Plan from a slower navigator is only checked again, so that no run waits for a model.
        """
        reading, navigator, is_contested = None, None, True
        stands_alone = not workflow.frame and THEN not in (workflow.question or "")
        if workflow.question and stands_alone and workflow.navigator == BUILT_IN:
            wrong = self._learner.wrong_shapes(workflow.question, workflow.owner)
            attempt = self._navigate(workflow.question, context, wrong)
            if attempt.findings.sufficient:
                reading, navigator = attempt.reading, attempt.navigator
                is_contested = attempt.is_contested
        with suppress(StoreError):
            workflow = self._learner.rebuild(
                workflow, reading or reading_of(workflow, {}), is_contested
            )
        return workflow, navigator

    def _learn(
        self, question: str | None, attempt: Attempt, owner: str, context: Context
    ) -> Answer:
        workflow = None
        if attempt.findings.sufficient and not attempt.faults:
            with suppress(StoreError):  # a full disk still answers
                navigator = attempt.navigator or BUILT_IN
                workflow = self._learner.learn(
                    question,
                    attempt.reading,
                    owner,
                    navigator,
                    context.language,
                    attempt.is_contested,
                )
        if workflow:
            self._usage.note(workflow.id)
        return self._answer(
            attempt, Receipt(route="navigated", workflow=workflow.id if workflow else None)
        )

    def _attempt(self, reading: Reading, context: Context, navigator: str | None = None) -> Attempt:
        findings = answering.findings_of(reading, context, self._threads)
        return Attempt(reading, findings, context.scope, navigator)

    def _answer(self, attempt: Attempt, receipt: Receipt) -> Answer:
        """The attempt that is handed over. Only now does a question in it count as asked."""
        for mark in attempt.findings.asks:
            with suppress(StoreError), self._store.write() as db:
                named_values.put(db, mark, 1)
        evidence = attempt.findings.evidence
        with self._store.read() as db:
            sources = item_lookups.sources_of(db, [citation.id for citation in evidence])
        params = {name: value for name, value in attempt.reading.plan.params.items() if value}
        complete = replace(
            receipt,
            navigator=attempt.navigator,
            kind=attempt.reading.kind_name,
            params=params,
            evidence=evidence,
            sources=sources,
            notices=[*receipt.notices, *attempt.faults, *attempt.findings.notices],
        )
        answer = Answer.of(attempt.findings, complete)
        return replace(answer, blocks=()) if attempt.scope.is_for_agent else answer
