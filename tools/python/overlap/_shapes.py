"""Primitives and geometries. None changes once it is made, so any worlds and threads may share one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import each, floats, integers, rows, vector
from ._extension import ffi, lib
from ._library import check, define


class Shape:
    """A Sphere, Box, Capsule, Hull, Mesh or HeightField."""

    _fields: dict[str, Any]


def shape_fields(shape: Shape) -> dict[str, Any]:
    """What to set in a struct that has a `shape` and a `geometry`."""
    if not isinstance(shape, Shape):
        raise TypeError(f"shape must be a Sphere, Box, Capsule, Hull, Mesh or HeightField, not {shape!r}")
    return shape._fields


class Sphere(Shape):
    """A sphere. With a radius of 0 it is a point."""

    def __init__(self, radius: float) -> None:
        self._fields = {"shape": lib.ovl_sphere(radius)}


class Box(Shape):
    """A box, given by half of its size along x, y and z."""

    def __init__(self, half_extents: ArrayLike) -> None:
        self._fields = {"shape": {"kind": lib.OVL_SHAPE_BOX, "size": vector(half_extents, "half_extents")}}


class Capsule(Shape):
    """A capsule along z. The half height includes the cap."""

    def __init__(self, radius: float, half_height: float) -> None:
        self._fields = {"shape": lib.ovl_capsule(radius, half_height)}


def _geometry(kind: int, **fields: Any) -> dict[str, Any]:
    made, why = ffi.new("ovl_geometry **"), ffi.new("ovl_refusal *")
    check(lib.ovl_create_geometry(define("geometry_def", kind=kind, **fields), made, why), why.message)
    return {"geometry": ffi.gc(made[0], lib.ovl_release_geometry)}


class Hull(Shape):
    """The solid convex hull of an (n, 3) array of points."""

    def __init__(self, points: ArrayLike) -> None:
        points = rows(points, "points")
        self._fields = _geometry(lib.OVL_GEOMETRY_HULL, points=points, point_count=len(points))


class Mesh(Shape):
    """Triangles, as an (m, 3) array of indices into (n, 3) points. A closed mesh is hollow."""

    def __init__(self, points: ArrayLike, triangles: ArrayLike) -> None:
        points, triangles = rows(points, "points"), integers(triangles, "triangles")
        if triangles.shape[1:] != (3,):
            raise ValueError(f"triangles must have shape (m, 3), not {triangles.shape}")
        corners = triangles.astype(np.uint32, order="C")
        if (wrong := corners != triangles).any():
            raise ValueError(f"triangles has {triangles[wrong][0]}, which is not the index of a point")
        self._fields = _geometry(
            lib.OVL_GEOMETRY_MESH,
            points=points,
            point_count=len(points),
            triangles=corners,
            triangle_count=len(corners),
        )


class HeightField(Shape):
    """A mesh over a grid, with `heights[j, i]` at x = i * cell[0] and y = j * cell[1]. NaN is a hole."""

    def __init__(self, heights: ArrayLike, cell: ArrayLike = 1) -> None:
        heights = floats(heights, "heights")
        if heights.ndim != 2:
            raise ValueError(f"heights must have shape (rows, columns), not {heights.shape}")
        cell_x, cell_y = each(cell, "cell", 2)
        self._fields = _geometry(
            lib.OVL_GEOMETRY_HEIGHT_FIELD,
            heights=heights,
            rows=heights.shape[0],
            columns=heights.shape[1],
            cell_x=cell_x,
            cell_y=cell_y,
        )
