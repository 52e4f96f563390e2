"""The library's results as structured arrays. Each is a copy, with ids in place of handles."""

from typing import Any

import numpy as np

from ._arguments import Records
from ._extension import ffi, lib
from ._ids import NOTHING
from ._library import CData, layout, pointer

BEGIN: int = lib.OVL_EVENT_BEGIN
END: int = lib.OVL_EVENT_END
HIT: int = lib.OVL_EVENT_HIT
NO_TRIANGLE: int = lib.OVL_NO_TRIANGLE

_EVENT = layout("event_row")


def packed_fields(struct: np.dtype[Any]) -> list[tuple[str, np.dtype[Any]]]:
    """A struct's fields, to make a dtype without its padding or its `size`."""
    return [(name, struct[name]) for name in struct.names or () if name != "size"]


def step_events(world: CData) -> Records:
    """The last step's events."""
    events = np.empty(lib.write_event_rows(world, ffi.NULL), _EVENT)
    lib.write_event_rows(world, pointer(events))
    return events


def found(hits: Records, detail: str) -> Records:
    """Hits as an `id`, which is NOTHING for a miss, and the fields of their contact or gap."""
    fields = packed_fields(hits.dtype[detail])
    result = np.empty(len(hits), [("id", np.int64), *fields])
    result["id"] = np.where(hits["component"] != 0, hits["user_data"].astype(np.int64), NOTHING)
    for name, _ in fields:
        result[name] = hits[detail][name]
    return result
