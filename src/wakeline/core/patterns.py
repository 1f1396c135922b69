"""Regular expressions that cost nothing until they are used."""

import functools
import re
from typing import Any, AnyStr, cast


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile` for what is made on import: there are hundreds, and a start needs few.

    Call its methods. The functions of `re` do not take it.
    """
    return cast("re.Pattern[AnyStr]", _LazyRegex(pattern, flags))


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    @functools.cached_property
    def _compiled(self) -> re.Pattern[Any]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = found = getattr(self._compiled, name)  # so the next use is direct
        return found
