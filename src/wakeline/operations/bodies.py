"""A bound on the shape of a request, checked before it is parsed."""

import re

from wakeline.domain.errors import TooLarge

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def check_values(body: bytes, most: int) -> None:
    """Validation takes a kilobyte for each wrong value, so a small body could take gigabytes."""
    if body.count(b",") >= most and _STRING.sub(b"", body, 2 * most).count(b",") >= most:
        raise TooLarge(f"This request may hold {most:,} values. Split it.")
