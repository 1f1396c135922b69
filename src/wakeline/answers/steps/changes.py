"""The step that finds who made a change, or the release that first held it."""

from wakeline.answers import plan
from wakeline.answers.computing import changes
from wakeline.answers.computing.releases import release_called, releases
from wakeline.answers.context import Context
from wakeline.answers.steps.computing import table_of
from wakeline.core.answer import Column, Table
from wakeline.core.errors import InvalidInput
from wakeline.core.records import ME, Item
from wakeline.core.scope import Scope
from wakeline.store.happenings import Happening, of_item

LATEST = "latest"


def change(step: plan.Change, context: Context) -> Table:
    """Nothing, if the commits that fit are of several people or in several releases."""
    if step.asks not in ("who", "release"):
        raise InvalidInput('`asks` is "who" or "release".')
    scope = context.scope_of(step)
    if step.asks == "release":
        return table_of(_release(step, scope, context), context)
    commits = _commits(step, scope, context)
    commits = commits if len({each.author or ME for each in commits}) == 1 else []
    # The user who merges a patch is often put down as its co-author.
    helpers = {it.id: changes.co_authors(it) for it in commits if it.author in (ME, None)}
    if not step.release:  # a commit of one's own is seldom what "who wrote it?" is about
        commits = [each for each in commits if helpers.get(each.id) != []]
    table = table_of([*map(of_item, commits)], context)
    rows = [row | {"co_authors": helpers.get(row["id"], [])} for row in table.rows]
    return Table((*table.columns, Column("co_authors", "list")), rows, table.evidence)


def _commits(step: plan.Change, scope: Scope, context: Context) -> list[Item]:
    if step.release == LATEST:
        release = max(releases("", scope, context), default=None)
    elif step.release:
        release = release_called(step.release, scope, context)
    else:
        authors = context.people_called(step.author)
        is_unknown = step.author and not authors
        return [] if is_unknown else changes.commits_described(step.text, authors, scope, context)
    return changes.commits_listed(step.text, release, context) if release else []


def _release(step: plan.Change, scope: Scope, context: Context) -> list[Happening]:
    """It, and then the commits that it was known by."""
    if not step.author and (told := changes.first_release_telling(step.text, scope, context)):
        return [told]
    commits = _commits(step, scope, context)
    holding = {changes.release_holding(each, context) for each in commits}
    release = holding.pop() if len(holding) == 1 else None
    return [release, *map(of_item, commits)] if release else []
