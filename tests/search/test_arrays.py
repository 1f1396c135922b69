from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakeline.search.index.arrays import places_of, top
from wakeline.search.index.postings import Postings, Run

KEYS = [0, 1, 7, 2**31, 2**32 - 1]
ROWS = st.lists(st.lists(st.sampled_from(KEYS), max_size=8), min_size=1, max_size=6)
HASHES = st.lists(st.sampled_from([0, 1, -1, 2**16, 2**16 + 1, -(2**63), 2**63 - 1]))


@given(st.lists(ROWS, max_size=8))
def test_postings_count_what_was_added_however_they_merge(batches):
    postings, rows = Postings(), []
    for batch in batches:
        run = Run.of_terms([np.array(row, "<u4").tobytes() for row in batch])
        postings = postings.extended(len(rows), run)
        rows += batch
    expected = Counter((KEYS.index(key), row) for row, keys in enumerate(rows) for key in keys)
    found = zip(*postings.matches(KEYS), strict=True)
    assert sorted(found) == sorted((*place, times) for place, times in expected.items())
    assert postings.frequencies(KEYS).tolist() == [sum(key in row for row in rows) for key in KEYS]
    both = [row for lot in postings.holding_all(KEYS[1:3]) for row in lot]
    assert both == [row for row, keys in enumerate(rows) if {*KEYS[1:3]} <= {*keys}]


@given(HASHES, HASHES)
def test_hashes_that_share_their_low_bits_are_told_apart(hashes, wanted):
    distinct = np.unique(np.array(wanted, np.int64))
    found, which = places_of(np.array(hashes, np.int64), distinct)
    assert found.tolist() == [place for place, each in enumerate(hashes) if each in wanted]
    assert distinct[which].tolist() == [each for each in hashes if each in wanted]


@pytest.mark.parametrize("levels", [2, 50, 10**6])
@pytest.mark.parametrize("count", [1, 100, 1_000, 30_000])
def test_top_is_exact(levels, count):
    scores = np.random.default_rng(count).integers(levels, size=20_000)
    assert sorted(scores[top(scores, count)]) == sorted(scores)[-count:]
