"""Overlap turns moving shapes into begin, end and hit events, with NumPy arrays in and out.

Start with `World`, or with `encounters` for a trajectory table.
"""

from ._encounters import encounters
from ._extension import lib as _lib
from ._filters import (
    BLOCK,
    FIRST_FREE_CHANNEL,
    IGNORE,
    OVERLAP,
    PAWN,
    VISIBILITY,
    WORLD_DYNAMIC,
    WORLD_STATIC,
    Filter,
    QueryFilter,
)
from ._ids import NOTHING
from ._library import Error
from ._library import text as _text
from ._results import BEGIN, END, HIT, NO_TRIANGLE
from ._shapes import Box, Capsule, HeightField, Hull, Mesh, Shape, Sphere
from ._world import Snapshot, World, replay

__version__ = _text(_lib.ovl_version())

__all__ = [
    "BEGIN",
    "BLOCK",
    "END",
    "FIRST_FREE_CHANNEL",
    "HIT",
    "IGNORE",
    "NOTHING",
    "NO_TRIANGLE",
    "OVERLAP",
    "PAWN",
    "VISIBILITY",
    "WORLD_DYNAMIC",
    "WORLD_STATIC",
    "Box",
    "Capsule",
    "Error",
    "Filter",
    "HeightField",
    "Hull",
    "Mesh",
    "QueryFilter",
    "Shape",
    "Snapshot",
    "Sphere",
    "World",
    "encounters",
    "replay",
]
