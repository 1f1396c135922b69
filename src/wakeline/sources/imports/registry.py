"""Every export that `import` recognises. The first to claim a file reads it."""

from wakeline.sources.imports import (
    activitywatch,
    chatgpt,
    claude,
    discord,
    gemini,
    slack,
    telegram,
)

IMPORTERS = {
    "ChatGPT": chatgpt.IMPORTER,
    "Claude": claude.IMPORTER,
    "Gemini": gemini.JSON,
    "Gemini (HTML)": gemini.HTML,
    "Slack": slack.IMPORTER,
    "Discord": discord.IMPORTER,
    "Telegram": telegram.IMPORTER,
    "ActivityWatch": activitywatch.IMPORTER,
}
