"""Callers' values as the packed arrays that the library reads, with their types and shapes checked."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Records: TypeAlias = NDArray[np.void]


def as_array(value: ArrayLike, name: str) -> NDArray[Any]:
    """Any array. NumPy alone would drop a mask, and expose the values under it."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None


def floats(value: ArrayLike, name: str) -> Floats:
    """Real numbers, in any shape.

    It is always a copy. The library checks an array and then reads it again, and without the GIL another
    thread could write a NaN in between.
    """
    array = as_array(value, name)
    if array.dtype.kind not in "fiuO":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    try:
        return array.astype(np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must be real numbers: {error}") from None


def integers(value: ArrayLike, name: str) -> Integers:
    """Whole numbers, in any shape. They may be floats, as in a table that was read as one array."""
    array = as_array(value, name)
    if array.dtype.kind not in "fiuO":
        raise TypeError(f"{name} must be whole numbers, not {array.dtype}")
    try:
        with np.errstate(invalid="ignore"):
            whole = array.astype(np.int64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must be whole numbers: {error}") from None
    if whole is not array and (wrong := whole != array).any():
        raise ValueError(f"{name} must be whole numbers below 2**63, and {array[wrong][0]!r} is not")
    return whole


def id_list(value: ArrayLike, name: str = "ids") -> Integers:
    """One id or a list of them, as a list."""
    ids = np.atleast_1d(integers(value, name))
    if ids.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {ids.shape}")
    return ids


def rows(value: ArrayLike, name: str, count: int | None = None) -> Floats:
    """Points, as an (n, 3) array. A lone point is one row."""
    array = floats(value, name)
    points = array.reshape(-1, 3) if array.shape in ((0,), (3,)) else array
    if points.shape[1:] != (3,) or count not in (None, len(points)):
        raise ValueError(f"{name} must have shape ({'n' if count is None else count}, 3), not {array.shape}")
    return points


def each(value: ArrayLike, name: str, count: int, *shape: int) -> Floats:
    """A value of this shape for each of `count`, from one for them all or from `count` of them."""
    array = floats(value, name)
    if array.shape not in (shape, (count, *shape)):
        raise ValueError(f"{name} must have shape {shape} or {(count, *shape)}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, (count, *shape)))


def each_or_none(value: ArrayLike | None, name: str, count: int, *shape: int) -> Floats | None:
    """The same, for what may be left out."""
    return None if value is None else each(value, name, count, *shape)


def vector(value: ArrayLike | None, name: str, length: int = 3) -> list[float] | None:
    """One vector or quaternion, to be a struct's field."""
    if value is None:
        return None
    array = floats(value, name)
    if array.shape != (length,):
        raise ValueError(f"{name} must have shape ({length},), not {array.shape}")
    return list(array)


def transform(
    position: ArrayLike | None, rotation: ArrayLike | None, scale: ArrayLike | None
) -> dict[str, list[float] | None]:
    """The fields of an ovl_transform."""
    return {
        "position": vector(position, "position"),
        "rotation": vector(rotation, "rotation", 4),
        "scale": vector(scale, "scale"),
    }
