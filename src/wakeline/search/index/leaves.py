"""The leaves of the context tree, each with its size and the sum of its vectors."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wakeline.core.scope import EVERYTHING, Scope
from wakeline.search.index.arrays import Floats, Mask, with_room


class TreeLeaf(NamedTuple):
    pool: str
    project: str | None
    kind: str
    place: str


class TreeLeaves:
    def __init__(self) -> None:
        self.all: list[TreeLeaf] = []
        self.passages = np.zeros(0, np.intp)
        self.items = np.zeros(0, np.intp)
        self.pool = np.zeros(0, np.intp)  # the same number for the leaves of one pool
        self._sums = np.zeros((0, 0), np.float32)
        self._numbers: dict[tuple[str, str | None, str, str], int] = {}
        self._pools: dict[str, int] = {}
        self._by_name: defaultdict[str | None, list[int]] = defaultdict(list)

    def number(self, leaves: Iterable[tuple[str, str | None, str, str]]) -> list[int]:
        known = self._numbers
        return [known[each] if each in known else self._open(TreeLeaf(*each)) for each in leaves]

    def _open(self, leaf: TreeLeaf) -> int:
        self._numbers[leaf] = len(self.all)
        for name in (leaf.pool, leaf.project, leaf.kind):
            self._by_name[name].append(len(self.all))
        self.all.append(leaf)
        self.passages, self.items = np.append(self.passages, 0), np.append(self.items, 0)
        self.pool = np.append(self.pool, self._pools.setdefault(leaf.pool, len(self._pools)))
        self._sums = with_room(self._sums, len(self.all))
        return self._numbers[leaf]

    def unname_empty(self) -> None:
        """They keep their numbers, and lose their keys and the names of their projects."""
        for number in np.flatnonzero(self.passages == 0).tolist():
            leaf, self._sums[number] = self.all[number], 0
            if leaf.project:
                del self._numbers[leaf]
                self.all[number] = leaf._replace(project=None)
                self._by_name[leaf.project].remove(number)
                if not self._by_name[leaf.project]:
                    del self._by_name[leaf.project]

    def tally(self, numbers: NDArray[Any], opens_item: Mask, sign: int) -> None:
        np.add.at(self.passages, numbers, sign)
        np.add.at(self.items, numbers[opens_item], sign)

    def clear_keys(self, dimensions: int) -> None:
        self._sums = np.zeros((len(self.all), dimensions), np.float32)

    def move_keys(self, numbers: NDArray[Any] | list[int], sums: NDArray[Any]) -> None:
        """Of distinct leaves."""
        self._sums[numbers] += sums

    def closeness(self, query: Floats) -> Floats:
        """The cosine of a unit vector with each leaf's key, the mean of its vectors."""
        sums = self._sums[: len(self.all)]
        lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        cosines: Floats = np.einsum("ij,j->i", sums, query) / np.maximum(lengths, 1)
        return cosines

    def named(self, names: Iterable[str]) -> Mask:
        """Those whose pool, project or kind has one of these names."""
        mask = np.zeros(len(self.all), bool)
        for name in self._by_name.keys() & names:
            mask[self._by_name[name]] = True
        return mask

    def admitted(self, scope: Scope) -> Mask:
        if scope.timeless == EVERYTHING:
            return np.ones(len(self.all), bool)
        return np.array(
            [scope.admits_filed(it.pool, it.project, it.place) for it in self.all], bool
        )
