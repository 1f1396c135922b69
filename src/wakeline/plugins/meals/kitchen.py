"""The `kitchen` step, the two kinds of question that run it, and the check of all other answers."""

from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from typing import Literal

from pydantic import Field

from wakeline.plugin import (
    AnswerHooks,
    Column,
    Context,
    Findings,
    Item,
    Page,
    QuestionKind,
    Row,
    Slots,
    Step,
    StepKind,
    StepText,
    Table,
    distinct,
    one_line,
    terms,
    words_of,
)
from wakeline.plugins.meals import drafts, foods
from wakeline.plugins.meals.diet import diet_of
from wakeline.plugins.meals.recipes import Recipe, Saved, entries_in, is_shopping_list, recipes_in

KEPT_ON_PURPOSE = ("notes", "documents", "reading")
RECIPES_READ, LISTS_READ, LISTS_USED = 40, 10, 3
MAX_CHARACTERS = 30_000  # a recipe is checked whole or not used
LIST_CHARACTERS = 1_000
RULED_OUT = "named a food that your allergies or diet rule out"
RECIPE_COLUMNS = (Column("name"), Column("ingredients", "list"), Column("evidence", "evidence"))
LIST_COLUMNS = (Column("item"), Column("evidence", "evidence"))


class Kitchen(Step):
    """Saved recipes and shopping lists, without what allergies, diets and dislikes rule out."""

    op: Literal["kitchen"]
    request: StepText = Field("", description="Words that may state further restrictions")


class FoodSlots(Slots):
    def chance(self, guess: float) -> float:
        """A search for a saved dish would quote its recipe, whatever is in it."""
        return 1 if guess and self._names_a_dish else guess

    @property
    def conclusiveness(self) -> float:
        return self._names_a_dish or super().conclusiveness

    @cached_property
    def _names_a_dish(self) -> bool:
        return any(_is_asked_for(recipe, self.request) for recipe, _ in _saved(self.context)[1])


class FoodHooks(AnswerHooks):
    def amend(self, page: Page) -> None:
        """A recipe that is quoted, and not drafted from, is still held against the diet."""
        rows = page.found_rows
        if rows and (clashes := _ruled_out_among(rows, page.context)).rows:
            page.tables["clashes"] = clashes
            names = [page.say.quote(row["name"]) for row in clashes.rows]
            page.open_with(drafts.voice_for(page)("clash", names=names))

    def keeps_exact(self, text: str) -> bool:
        return bool(foods.mentions(text) & foods.cues("allergy_words"))

    def objector(self, context: Context) -> Callable[[str], str | None]:
        diet = diet_of(context, "")
        return lambda sentence: None if diet.allows(sentence) else RULED_OUT

    def gives_way(self, item: Item) -> bool:
        return is_shopping_list(Saved(item.title, item.ref, item.text[:LIST_CHARACTERS]))


def kitchen(step: Kitchen, context: Context) -> Findings:
    """What is ruled out is counted but never named, so that no draft can pass it on."""
    diet = diet_of(context, step.request)
    lists, recipes = _saved(context)
    named = [each for each in recipes if _is_asked_for(each[0], step.request)]
    if named:
        lists, recipes = [], named
    allowed = [each for each in recipes if not diet.forbidden.is_in(each[0].mentioned)]
    dishes = [one_line(dish) for dish in diet.favourites if diet.allows(dish) and not named]
    wanted = [(entry, item) for item in lists for entry in entries_in(item.text)]
    to_buy = [(entry, item) for entry, item in wanted if diet.allows(entry)]
    counts = {
        "recipes": len(recipes) - len(allowed),
        "list_items": len(wanted) - len(to_buy),
        "named": len(named),
        "restrictions": diet.restrictions,
    }
    tables = {
        "recipes": _recipe_table(_in_turn(allowed, context), dishes),
        "listed": _list_table(to_buy),
        "left_out": Table([Column(name, "integer") for name in counts], [counts], diet.evidence),
    }
    return Findings(sufficient=bool(allowed or dishes or to_buy), tables=tables)


def _ruled_out_among(found: list[Row], context: Context) -> Table:
    """The recipes in some found rows that the user cannot eat."""
    ids = [
        row["id"]
        for row in found
        if not foods.names().keys().isdisjoint(terms(f"{row['title']} {row['text']}"))
    ]
    recipes = [
        (recipe, item)
        for item in context.items(ids)
        if not is_shopping_list(saved := Saved(item.title, item.ref, item.text[:MAX_CHARACTERS]))
        for recipe in recipes_in(saved)
    ]
    forbidden = diet_of(context, "").forbidden if recipes else foods.Forbidden(())
    return _recipe_table([each for each in recipes if forbidden.is_in(each[0].mentioned)], [])


def _is_asked_for(recipe: Recipe, request: str) -> bool:
    """By its whole name, before any "without". "Plan my meals" does not ask for a note "Meals"."""
    avoiding = foods.plain_words("avoiding_words")
    wanted = takewhile(lambda word: word.folded not in avoiding, words_of(request))
    name = set(terms(recipe.name)) - MEALS.framing - SHOPPING.framing
    return bool(name) and name <= {word.stem for word in wanted}


def _saved(context: Context) -> tuple[list[Item], list[tuple[Recipe, Item]]]:
    """From what names the most foods, or calls itself a list; the newest first."""
    words = foods.names().keys() | foods.cues("recipe_words")
    found = context.items_with(words, KEPT_ON_PURPOSE, at_least=2, limit=RECIPES_READ)
    found += context.items_with(foods.cues("list_words"), KEPT_ON_PURPOSE, limit=LISTS_READ)
    found = sorted({item.id: item for item in found}.values(), key=lambda it: it.at, reverse=True)
    lists, recipes = [], []
    for item in (item for item in found if len(item.text) <= MAX_CHARACTERS):
        if is_shopping_list(saved := Saved(item.title, item.ref, item.text)):
            lists.append(item)
        else:
            recipes += [(recipe, item) for recipe in recipes_in(saved)]
    return lists[:LISTS_USED], recipes


def _in_turn(recipes: list[tuple[Recipe, Item]], context: Context) -> list[tuple[Recipe, Item]]:
    """Each week starts seven further on, so that plans vary and a week's list matches its plan."""
    start = 7 * context.now.isocalendar().week % len(recipes) if recipes else 0
    return recipes[start:] + recipes[:start]


def _recipe_table(recipes: list[tuple[Recipe, Item]], dishes: list[str]) -> Table:
    rows = [
        {"name": each.name, "ingredients": each.ingredients, "evidence": [item.id]}
        for each, item in recipes
    ]
    rows += [{"name": dish, "ingredients": [], "evidence": []} for dish in dishes]
    return Table(RECIPE_COLUMNS, rows, distinct(item.citation for _, item in recipes))


def _list_table(entries: list[tuple[str, Item]]) -> Table:
    rows = [{"item": entry, "evidence": [item.id]} for entry, item in entries]
    return Table(LIST_COLUMNS, rows, distinct(item.citation for _, item in entries))


STEP, HOOKS = StepKind(Kitchen, kitchen), FoodHooks()
MEALS = QuestionKind(__package__, drafts.meals, FoodSlots, file="meals.toml")
SHOPPING = QuestionKind(__package__, drafts.shopping, FoodSlots, file="shopping.toml")
