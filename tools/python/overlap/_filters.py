"""What a component meets, and what a query sees."""

from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import count, takewhile
from operator import index

from numpy.typing import ArrayLike

from ._extension import lib
from ._library import CData, check, define, fill, text

IGNORE: int = lib.OVL_IGNORE
OVERLAP: int = lib.OVL_OVERLAP
BLOCK: int = lib.OVL_BLOCK

WORLD_STATIC: int = lib.OVL_CHANNEL_WORLD_STATIC
WORLD_DYNAMIC: int = lib.OVL_CHANNEL_WORLD_DYNAMIC
PAWN: int = lib.OVL_CHANNEL_PAWN
VISIBILITY: int = lib.OVL_CHANNEL_VISIBILITY
FIRST_FREE_CHANNEL: int = lib.OVL_CHANNEL_FIRST_FREE

_PROFILES = [text(name) for name in takewhile(bool, map(lib.ovl_profile_name, count()))]


@dataclass(frozen=True)
class Filter:
    """What a component meets. A pair's response is the weaker of its two sides'.

    It starts as a `profile`, such as "Pawn", "Trigger" or "BlockAll". `channel` replaces that one's, and
    `responses` gives IGNORE, OVERLAP or BLOCK for some channels. Without `events` it is never linked.
    """

    profile: str = "OverlapAllDynamic"
    _: KW_ONLY
    channel: int | None = None
    responses: Mapping[int, int] = field(default_factory=dict)
    events: bool = True


@dataclass(frozen=True, kw_only=True)
class QueryFilter:
    """Which components a query sees: by default, all that are solid.

    Those that are left are on one of `channels`, respond to `trace_channel` with `least_response` or more,
    are not among the ids in `ignore`, and would block the id `blockers_of`. With `each_triangle`, `cast` and
    `near` give a result for each triangle of a mesh.
    """

    channels: Collection[int] | None = None
    trace_channel: int = VISIBILITY
    least_response: int = IGNORE
    ignore: ArrayLike = ()
    blockers_of: int | None = None
    each_triangle: bool = False


def checked_channel(channel: int) -> int:
    """A channel's number, which is safe to use as an index."""
    if not 0 <= index(channel) < lib.OVL_CHANNEL_COUNT:
        raise ValueError(f"channels are from 0 to {lib.OVL_CHANNEL_COUNT - 1}, not {channel}")
    return index(channel)


def filter_struct(filter: Filter | str) -> CData:
    """The ovl_filter for a Filter, or for a profile's name."""
    filter = filter if isinstance(filter, Filter) else Filter(str(filter))
    if filter.profile not in _PROFILES:
        raise ValueError(f"there is no profile {filter.profile!r}; there are {', '.join(_PROFILES)}")
    struct = define("filter")
    check(lib.ovl_apply_profile(struct, _PROFILES.index(filter.profile)))
    fill(struct, channel=filter.channel, events=filter.events)
    for channel, response in filter.responses.items():
        struct.responses[checked_channel(channel)] = response
    return struct
