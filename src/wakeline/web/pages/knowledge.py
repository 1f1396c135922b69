"""What Wakeline believes, and the user's verdicts on it."""

from typing import Any

from wakeline.domain.assertions import Predicate
from wakeline.web import layout
from wakeline.web.visit import Visit

ROWS, WAITING, NODES = 100, 30, 25


def review(visit: Visit) -> dict[str, Any]:
    waiting = visit.call("review", limit=WAITING)
    suggested = visit.call("todo list", state="suggested", limit=WAITING, language=visit.language)
    return {
        "conflicts": waiting.conflicts,
        "todos": suggested.todos,
        "assertions": [each for each in waiting.assertions if each.predicate != Predicate.TODO],
        "merges": visit.call("entity list", limit=ROWS).suggestions[:WAITING],
    }


def todos(visit: Visit) -> dict[str, Any]:
    view, limit = visit.choice("view", "current", "all", "done", "rejected"), visit.limit(ROWS)
    state = view if view in ("done", "rejected") else None
    listed = visit.call(
        "todo list", state=state, all=view == "all", limit=limit, language=visit.language
    )
    return {"view": view, "limit": limit, "todos": listed.todos}


def facts(visit: Visit) -> dict[str, Any]:
    view = visit.choice("view", "fact", "preferences", "assertion", "rejected")
    limit = visit.limit(ROWS)
    if view == "preferences":
        found = visit.call("preference list").preferences
    else:
        found = visit.call("assertion list", trust=view, limit=limit).assertions
    return {
        "view": view,
        "limit": limit,
        "is_cut": view != "preferences" and len(found) == limit,
        "assertions": [each for each in found if each.predicate != Predicate.TODO],
    }


def graph(visit: Visit) -> dict[str, Any]:
    query = visit.get("id") or visit.get("q")
    found = visit.call("graph", query=query, limit=NODES)
    centre = found.entities[0] if query and found.entities else None
    return {"nodes": layout.place(found), "links": found.links, "centre": centre}
