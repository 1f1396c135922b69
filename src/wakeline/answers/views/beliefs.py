"""Views of Facts and Assertions."""

from wakeline.answers.views.page import Page


def believed(page: Page) -> None:
    if not page.rows("claims"):
        page.tell("not_enough")
    page.bullets(page.say("believed", period=page.period), map(page.claim, page.rows("claims")), 20)


def preferences(page: Page) -> None:
    if not page.rows("preferences"):
        page.tell("no_preferences")
    page.bullets(page.say("preferences"), map(page.claim, page.rows("preferences")), limit=25)
