"""Parsing a request, within bounds on its shape.

Parsing takes hundreds of bytes for each value. Validation takes as many for each wrong one, and
a copy of every key above it. Without bounds, a small body could take gigabytes.
"""

import re
from typing import Any

from pydantic_core import from_json

from wakeline.core.errors import InvalidInput, TooLarge
from wakeline.core.patterns import lazy_regex

MOST_KEYS = 200  # of one object
LONGEST_KEY = 200
_STRING = lazy_regex(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def parse(body: bytes, most_values: int) -> dict[str, Any]:
    """An empty body is an empty object."""
    check_values(body, most_values)
    try:
        parsed = from_json(body or b"{}", cache_strings="keys")
    except ValueError as error:
        raise InvalidInput(f"Invalid JSON: {error}") from None
    if not isinstance(parsed, dict):
        raise InvalidInput("The body must be a JSON object.")
    _check_keys(parsed)
    return parsed


def check_values(body: bytes, most: int) -> None:
    # Quoted text may hold any marks. Each value may be a string, and have one for its key.
    if _count_values(body) > most and _count_values(_STRING.sub(b"", body, 2 * most + 1)) > most:
        raise TooLarge(f"This request may hold {most:,} values. Split it.")


def _count_values(body: bytes) -> int:
    """Each one follows a comma or an opening bracket."""
    return sum(map(body.count, b",[{"))


def _check_keys(value: dict[str, Any] | list[Any]) -> None:
    if isinstance(value, dict):
        if len(value) > MOST_KEYS:
            raise TooLarge(f"An object may hold {MOST_KEYS} keys.")
        if max(map(len, value), default=0) > LONGEST_KEY:
            raise TooLarge(f"A key may hold {LONGEST_KEY} characters.")
    for inner in value.values() if isinstance(value, dict) else value:
        if type(inner) in (dict, list):
            _check_keys(inner)
