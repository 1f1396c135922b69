"""Saved recipes and shopping lists, within what the user can eat."""

from wakeline.answers.context import Context
from wakeline.answers.food import lexicon, restrictions
from wakeline.answers.food.recipes import Recipe, entries_in, is_shopping_list, recipes_in
from wakeline.answers.plan import Kitchen
from wakeline.answers.steps.beliefs import table_of
from wakeline.domain.answer import Column, Findings, Row, Table, distinct
from wakeline.domain.assertions import Assertion, Predicate, Trust
from wakeline.domain.records import ME, Item
from wakeline.knowledge.lexicon import meaning
from wakeline.store import assertions, items
from wakeline.text.phrasing import one_line

KEPT_ON_PURPOSE = ("notes", "documents", "reading")
OWN_WORDS = ("notes", "documents", "messages", "agents", "audio")
READ = 40
REMEMBERED_READ = 200
RECIPE_COLUMNS = (Column("name"), Column("ingredients", "list"), Column("evidence", "evidence"))
LIST_COLUMNS = (Column("item"), Column("evidence", "evidence"))


def kitchen(step: Kitchen, context: Context) -> Findings:
    """What is ruled out is counted but never named, so that no draft can pass it on."""
    remembered = _remembered(context)
    believed = {
        each.id: each for each in (*context.knowledge.preferences(context.scope), *remembered)
    }
    rules = [
        (each, restrictions.of_assertion(each))
        for each in believed.values()
        if each.predicate is not Predicate.HABIT
    ]
    respected = [each for each, names in rules if names or _is_about(each, "restriction_keys")]
    written = [
        (item, names)
        for item in _on_allergies(context)
        if (names := restrictions.of_text(item.text))
    ]
    banned = restrictions.of_request(step.request).union(
        *(names for _, names in (*rules, *written))
    )
    forbidden = lexicon.Forbidden(banned)

    saved = _saved(context)
    lists = [item for item in saved if is_shopping_list(item)]
    recipes = [recipe for item in saved if item not in lists for recipe in recipes_in(item)]
    allowed = [recipe for recipe in recipes if not forbidden.is_in(recipe.mentioned)]
    liked = (each for each in remembered if _is_about(each, "dish_keys") and each not in respected)
    dishes = [one_line(dish) for each in liked for dish in each.value.split(",")]
    wanted = [(entry, item) for item in lists[:3] for entry in entries_in(item.text)]
    to_buy = [
        (entry, item) for entry, item in wanted if not forbidden.is_in(lexicon.mentions(entry))
    ]

    rows = list(map(_row, _in_turn(allowed, context)))
    rows += [
        {"name": dish, "ingredients": [], "evidence": []}
        for dish in dishes
        if not forbidden.is_in(lexicon.mentions(dish))
    ]
    known = table_of(respected)
    count = {
        "recipes": len(recipes) - len(allowed),
        "list_items": len(wanted) - len(to_buy),
        "restrictions": len(respected) or len(written),
    }
    tables = {
        "recipes": Table(RECIPE_COLUMNS, rows, distinct(each.item.citation for each in allowed)),
        "listed": Table(
            LIST_COLUMNS,
            [{"item": entry, "evidence": [item.id]} for entry, item in to_buy],
            distinct(item.citation for _, item in to_buy),
        ),
        "left_out": Table(
            [Column(name, "integer") for name in count],
            [count],
            distinct([*known.evidence, *(item.citation for item, _ in written)]),
        ),
    }
    return Findings(text="", sufficient=bool(rows or to_buy), tables=tables)


def _saved(context: Context) -> list[Item]:
    """What names the most foods, and what calls itself a recipe or a list; the newest first."""
    scope = context.scope.within(KEPT_ON_PURPOSE)
    words = lexicon.foods().keys() | lexicon.cues("recipe_words")
    seqs = context.search.holding(words, scope, at_least=2, limit=READ)
    seqs += context.search.holding(lexicon.cues("list_words"), scope, limit=READ // 4)
    with context.store.read() as db:
        return sorted(items.by_seqs(db, seqs).values(), key=lambda item: item.at, reverse=True)


def _on_allergies(context: Context) -> list[Item]:
    """The user's own words, unless they have rejected what was read from them."""
    seqs = context.search.holding(
        lexicon.cues("allergy_words"),
        context.scope.within(OWN_WORDS),
        limit=READ,
    )
    with context.store.read() as db:
        found = [item for item in items.by_seqs(db, seqs).values() if item.author in (None, ME)]
    read = context.knowledge.resting_on([item.id for item in found], context.scope)
    allergies = [each for each in read if each.data.get("stance") == "allergy"]
    rejected = {
        cited.id for each in allergies if each.trust is Trust.REJECTED for cited in each.evidence
    }
    return [item for item in found if item.id not in rejected]


def _remembered(context: Context) -> list[Assertion]:
    keys = lexicon.plain_words("restriction_keys") | lexicon.plain_words("dish_keys")
    wanted = assertions.Filter(predicates=[Predicate.ANSWER])
    with context.store.read() as db:
        return assertions.sharing_terms(
            db, context.scope, meaning(" ".join(keys)), wanted, REMEMBERED_READ
        )


def _is_about(assertion: Assertion, cues: str) -> bool:
    is_answer = assertion.predicate is Predicate.ANSWER
    return is_answer and bool(lexicon.mentions(assertion.subject) & lexicon.cues(cues))


def _in_turn(recipes: list[Recipe], context: Context) -> list[Recipe]:
    """Each week starts seven further on, so that plans vary and a week's list matches its plan."""
    start = 7 * context.now.isocalendar().week % len(recipes) if recipes else 0
    return recipes[start:] + recipes[:start]


def _row(recipe: Recipe) -> Row:
    return {"name": recipe.name, "ingredients": recipe.ingredients, "evidence": [recipe.item.id]}
