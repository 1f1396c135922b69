"""Array types, and the few operations that NumPy lacks."""

from typing import Any, Literal, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

SAMPLED_RANK = 32


def with_room(array: Array, length: int, order: Literal["C", "F"] = "C") -> Array:
    """The array, or a longer copy. One that is filled at a stroke gets little room to spare."""
    if length <= len(array):
        return array
    room = max(len(array) * 3 // 2, length * 9 // 8)
    longer = np.zeros((room, *array.shape[1:]), array.dtype, order)
    longer[: len(array)] = array
    return cast("Array", longer)


def ranges(starts: NDArray[Any], stops: NDArray[Any]) -> Rows:
    """Every `arange(start, stop)`, joined."""
    lengths = stops - starts
    offsets = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    joined: Rows = np.arange(len(offsets)) + offsets
    return joined


def top(scores: NDArray[Any], count: int) -> Rows:
    """The places of the highest scores, in no order."""
    if len(scores) <= count:
        return np.arange(len(scores))
    # A sample gives a floor that about twice as many reach, which is cheaper than a partition.
    stride = 2 * count // SAMPLED_RANK
    if stride > 1 and len(scores) > 8 * count:
        floor = np.partition(scores[::stride], -SAMPLED_RANK)[-SAMPLED_RANK]
        above = np.flatnonzero(scores >= floor)
        if len(above) >= count:
            return above[np.argpartition(scores[above], -count)[-count:]]
    return np.argpartition(scores, -count)[-count:]


def places_of(numbers: NDArray[Any], wanted: NDArray[Any]) -> tuple[Rows, Rows]:
    """Where any of the wanted ones, which are sorted and distinct, stand; and which each is.

    Their low bits rule out nearly all the rest, which is cheaper than a search for each.
    """
    is_possible = np.zeros(2**16, bool)
    is_possible[wanted.astype(np.uint16)] = True
    places = np.flatnonzero(is_possible.take(numbers.astype(np.uint16)))
    which = np.minimum(wanted.searchsorted(numbers[places]), len(wanted) - 1)
    is_wanted = wanted[which] == numbers[places]
    return places[is_wanted], which[is_wanted]


def occurrence(keys: NDArray[Any]) -> Rows:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    return counts
