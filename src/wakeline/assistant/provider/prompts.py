"""Messages for the provider, in which source text is data that cannot close its quoting."""

import json
from functools import cache
from typing import Any

from wakeline.models.provider import Message
from wakeline.text.packaged import packaged_toml

# JSON hides quotation marks and line breaks. This hides tags, and with them a chat template's
# control tokens, such as <|im_start|> and [INST].
_HIDDEN = {"<": r"\u003c", ">": r"\u003e", "[INST]": r"\u005bINST]", "[/INST]": r"\u005b/INST]"}


def instructions(task: str, **values: str) -> Message:
    return {"role": "system", "content": f"{_texts()[task].format(**values)}\n{_texts()['data']}"}


def quoting(data: Any, question: str = "") -> Message:
    quoted = json.dumps(data, ensure_ascii=False, default=str)
    for text, escape in _HIDDEN.items():
        quoted = quoted.replace(text, escape)
    return {"role": "user", "content": f"<data>\n{quoted}\n</data>\n{question}".rstrip()}


@cache
def _texts() -> dict[str, str]:
    return packaged_toml(__package__, "prompts.toml")
