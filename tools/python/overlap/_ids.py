"""From the caller's ids to the library's handles, and back, a whole array at a time."""

import copy
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import Integers

Handles: TypeAlias = NDArray[np.uint64]

_HANDLE_PARTS = np.dtype([("index", np.uint32), ("generation", np.uint32)])
NOTHING = -1


class Ids:
    """The living components. An id's low bits choose its bucket, and a dict has those that found it taken.

    A dict of them all would take as long to look through as the step takes to run.
    """

    def __init__(self) -> None:
        self.next = 0
        self.count = 0
        self._by_slot = np.empty(0, np.int64)
        self._make_buckets(16)

    def _make_buckets(self, count: int) -> None:
        self._ids = np.full(count, NOTHING, np.int64)
        self._handles = np.zeros(count, np.uint64)
        self._crowded: dict[int, int] = {}

    def _buckets(self, ids: Integers) -> Integers:
        return ids & (len(self._ids) - 1)

    def _place(self, ids: Integers, handles: Handles) -> None:
        buckets = self._buckets(ids)
        free = self._ids[buckets] == NOTHING
        self._ids[buckets[free]] = ids[free]
        placed = self._ids[buckets] == ids
        self._handles[buckets[placed]] = handles[placed]
        self._crowded.update(zip(ids[~placed].tolist(), handles[~placed].tolist(), strict=True))

    def living(self) -> Integers:
        """Every id, ascending."""
        return np.sort(np.append(self._ids[self._ids != NOTHING], np.fromiter(self._crowded, np.int64)))

    def find(self, ids: Integers) -> Handles:
        """Each id's handle, or 0."""
        buckets = self._buckets(ids)
        handles = self._handles[buckets]
        elsewhere = np.flatnonzero(self._ids[buckets] != ids)
        handles[elsewhere] = [self._crowded.get(id, 0) for id in ids[elsewhere].tolist()]
        return handles

    def handles(self, ids: Integers) -> Handles:
        """Each id's handle, which must exist. The array lasts until the next change."""
        # The usual call is for a run of ids in a world with no gaps, where the handles lie side by side.
        if len(ids) and self.count == self.next and not self._crowded:
            first, end = int(ids[0]), int(ids[-1]) + 1
            if first >= 0 and first + len(ids) == end <= self.next and (ids[1:] > ids[:-1]).all():
                return self._handles[first:end]
        handles = self.find(ids)
        if np.count_nonzero(handles) < len(handles):
            raise KeyError(f"no component has the id {ids[handles == 0][0]}")
        return handles

    def of(self, handles: Handles) -> Integers:
        """Each handle's id, or NOTHING for a null one or one that has been destroyed."""
        ids = self._by_slot[handles.view(_HANDLE_PARTS)["index"]]
        return np.where((handles != 0) & (self.find(ids) == handles), ids, NOTHING)

    def check_new(self, ids: Integers) -> None:
        """Refuses ids that new components may not have."""
        ordered = np.sort(ids)
        for wrong, fault in (
            (ids[ids < 0], "is negative"),
            (ordered[1:][ordered[1:] == ordered[:-1]], "is given twice"),
            (ids[self.find(ids) != 0], "is in use"),
        ):
            if len(wrong):
                raise ValueError(f"the id {wrong[0]} {fault}")

    def add(self, ids: Integers, handles: Handles) -> None:
        """Learns of new components."""
        if not len(ids):
            return
        self.count += len(ids)
        self.next = max(self.next, int(ids.max()) + 1)
        if self.count > len(self._ids) // 2:
            old_ids = self.living()
            old_handles = self.find(old_ids)
            self._make_buckets(2 << self.count.bit_length())
            self._place(old_ids, old_handles)
        self._place(ids, handles)

        slots = handles.view(_HANDLE_PARTS)["index"]
        if slots.max() >= len(self._by_slot):
            self._by_slot = np.resize(self._by_slot, 2 * int(slots.max()) + 1)
        self._by_slot[slots] = ids

    def remove(self, ids: Integers) -> None:
        """Forgets living components, which may be listed more than once."""
        ids = np.unique(ids)
        buckets = self._buckets(ids)
        placed = self._ids[buckets] == ids
        self._ids[buckets[placed]] = NOTHING
        self._handles[buckets[placed]] = 0
        for id in ids[~placed].tolist():
            del self._crowded[id]
        self.count -= len(ids)

    def copy(self) -> "Ids":
        """A copy that shares nothing."""
        twin = Ids()
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin
