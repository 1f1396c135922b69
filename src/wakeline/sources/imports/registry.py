"""Every export that `import` recognises. The first to claim a file reads it."""

from wakeline.sources.imports import (
    activitywatch,
    chatgpt,
    claude,
    discord,
    discord_package,
    gemini,
    slack,
    telegram,
    telegram_html,
)
from wakeline.sources.imports.export import Head

IMPORTERS = {
    "ChatGPT": chatgpt.IMPORTER,
    "Claude": claude.IMPORTER,
    "Gemini": gemini.JSON,
    "Gemini (HTML)": gemini.HTML,
    "Slack": slack.IMPORTER,
    "Discord": discord.IMPORTER,
    "Discord (HTML)": discord.HTML,
    "Discord (data package)": discord_package.IMPORTER,
    "Telegram": telegram.IMPORTER,
    "Telegram (HTML)": telegram_html.IMPORTER,
    "ActivityWatch": activitywatch.IMPORTER,
}


def importer_of(beginning: bytes) -> str | None:
    head = Head(beginning)
    return next((name for name, each in IMPORTERS.items() if each.recognises(head)), None)
