"""Questions about a world, now or in the past."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Integers, Records, each, each_or_none, id_list, rows, transform, vector
from ._core import HasCore, exclusive
from ._extension import ffi, lib
from ._filters import QueryFilter, checked_channel
from ._library import CData, check, define, layout, pointer
from ._results import found
from ._shapes import Shape, shape_fields

_C_CAST_HIT, _C_NEAR_HIT, _C_INSTANT = layout("ovl_cast_hit"), layout("ovl_near_hit"), layout("ovl_instant")
_EVERYTHING = QueryFilter()

# How many results a query has room for at first. One that finds more is asked again.
_FIRST_CAPACITY = 16


def _instants(at: ArrayLike | None, count: int) -> Records | None:
    if at is None:
        return None
    times = each(at, "at", count)
    if not (abs(times) <= 2**53).all():
        raise ValueError("at must be finite, and a frame of at most 2**53")
    instants = np.empty(count, _C_INSTANT)
    instants["frame"], instants["fraction"] = np.divmod(times, 1)
    return instants


class Queries(HasCore):
    """The part of a World that answers questions."""

    def _filter(self, filter: QueryFilter, at: float | None = None) -> CData:
        if not isinstance(filter, QueryFilter):
            raise TypeError(f"a query's filter must be a QueryFilter, not {filter!r}")
        ignored, channels = self._core.actors(filter.ignore), filter.channels
        return define(
            "query_filter",
            channels=None if channels is None else sum({1 << checked_channel(one) for one in channels}),
            trace_channel=filter.trace_channel,
            least_response=filter.least_response,
            ignore=ignored,
            ignore_count=len(ignored),
            blockers_of=None if filter.blockers_of is None else self._core.component(filter.blockers_of),
            at=_instants(at, 1),
            refusal=ffi.new("ovl_refusal *"),
            each_triangle=filter.each_triangle,
        )

    def _list(self, call: Callable[..., int], definition: CData, dtype: np.dtype[Any]) -> Records:
        count = ffi.new("size_t *", _FIRST_CAPACITY)
        while True:
            hits = np.zeros(count[0], dtype)
            status = call(self._core.pointer, definition, pointer(hits), len(hits), count)
            check(status, definition.filter.refusal.message)
            if count[0] <= len(hits):
                return hits[: count[0]]

    @exclusive
    def _rays(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        filter: QueryFilter,
        shooters: ArrayLike | None,
        at: ArrayLike | None,
        field: str,
        dtype: np.dtype[Any],
    ) -> NDArray[Any]:
        starts = rows(starts, "starts")
        count = len(starts)
        views = {"filter": self._filter(filter), "at": _instants(at, count)}
        if shooters is not None:
            shooters = id_list(shooters, "shooters")
            if len(shooters) != count:
                raise ValueError(f"there are {len(shooters)} shooters for {count} rays")
            if np.size(filter.ignore):
                raise ValueError("rays take either shooters or a filter's ignore, not both")
            views["ignored"] = self._core.actors(shooters)
        result = np.zeros(count, dtype)
        goals = each(goals, "goals", count, 3)
        definition = define(
            "bulk_ray_def", count=count, starts=starts, goals=goals, views=views, **{field: result}
        )
        self._core.check(lib.ovl_cast_rays(self._core.pointer, definition, ffi.NULL))
        return result

    def cast_rays(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        filter: QueryFilter = _EVERYTHING,
        shooters: ArrayLike | None = None,
        at: ArrayLike | None = None,
    ) -> Records:
        """The first thing that each of n rays meets, as `cast` gives it. A miss has the id NOTHING.

        Each ray passes through its own id in `shooters`. `at` is a remembered frame, or n of them: 12.25 is a
        quarter of the way from the end of step 12 to the end of the next.
        """
        return found(self._rays(starts, goals, filter, shooters, at, "hits", _C_CAST_HIT), "contact")

    def rays_meet(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        filter: QueryFilter = _EVERYTHING,
        shooters: ArrayLike | None = None,
        at: ArrayLike | None = None,
    ) -> NDArray[np.bool_]:
        """Whether each ray meets anything, as for a line of sight. It is quicker than `cast_rays`."""
        return self._rays(starts, goals, filter, shooters, at, "met", np.dtype(bool))

    @exclusive
    def cast(
        self,
        shape: Shape,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        entering: bool = False,
        filter: QueryFilter = _EVERYTHING,
        at: float | None = None,
    ) -> Records:
        """All that a shape meets on its way, earliest first. `entering` keeps only what would block a sweep.

        The fields are `id`, `time` as a share of the way, the shape's `location` then, `normal`, `point`,
        `penetrating` and `triangle`.
        """
        definition = define(
            "cast_def",
            entering=entering,
            start={**shape_fields(shape), "transform": transform(start, rotation, None)},
            goal=vector(goal, "goal"),
            filter=self._filter(filter, at),
        )
        return found(self._list(lib.ovl_cast_all, definition, _C_CAST_HIT), "contact")

    @exclusive
    def near(
        self,
        shape: Shape,
        position: ArrayLike,
        within: float,
        *,
        rotation: ArrayLike | None = None,
        filter: QueryFilter = _EVERYTHING,
        at: float | None = None,
    ) -> Records:
        """All that is within a distance of a shape, oldest first.

        The fields are `id`, `distance`, which is minus the depth if they intersect, `normal`, `point`,
        `triangle` and `own_triangle`.
        """
        definition = define(
            "near_def",
            asking={**shape_fields(shape), "transform": transform(position, rotation, None)},
            within=within,
            filter=self._filter(filter, at),
        )
        return found(self._list(lib.ovl_find_near, definition, _C_NEAR_HIT), "gap")

    @exclusive
    def overlapping(
        self,
        shape: Shape,
        positions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        filter: QueryFilter = _EVERYTHING,
        at: ArrayLike | None = None,
    ) -> Integers:
        """What a shape intersects at each of n positions, as (m, 2) rows of a position's index and an id."""
        positions = rows(positions, "positions")
        turns = each_or_none(rotations, "rotations", len(positions), 4)
        seen, instants = self._filter(filter), _instants(at, len(positions))
        asking, capacity = np.arange(len(positions)), _FIRST_CAPACITY
        parts = [np.empty((0, 2), np.int64)]
        # Only the crowded ones are asked again, so that one of them does not lengthen every row.
        while len(asking):
            counts, handles = np.zeros(len(asking), np.uint32), np.zeros((len(asking), capacity), np.uint64)
            definition = define(
                "bulk_overlap_def",
                count=len(asking),
                shape=shape_fields(shape),
                positions=positions[asking],
                rotations=None if turns is None else turns[asking],
                views={"filter": seen, "at": None if instants is None else instants[asking]},
                counts=counts,
                found=handles,
                capacity=capacity,
            )
            self._core.check(lib.ovl_overlap_shapes(self._core.pointer, definition, ffi.NULL))
            whole = counts <= capacity
            row, column = np.nonzero(np.arange(capacity) < (counts * whole)[:, None])
            parts.append(np.column_stack((asking[row], self._core.ids.of(handles[row, column]))))
            asking, capacity = asking[~whole], capacity * 8
        pairs = np.concatenate(parts)
        return pairs[np.argsort(pairs[:, 0], kind="stable")]
