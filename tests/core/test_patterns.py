import re

import pytest

from tests.support import compile_patterns
from wakeline.core.patterns import lazy_regex


def test_every_pattern_compiles():
    assert len(compile_patterns()) > 500


def test_a_lazy_regex_is_compiled_at_its_first_use():
    broken = lazy_regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.IGNORECASE).findall("aA b a") == ["aA", "a"]
    assert lazy_regex(rb"\d").sub(b"", b"a1") == b"a"
