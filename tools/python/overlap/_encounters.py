"""Who met whom in a trajectory table, and for how long."""

from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Floats, Integers, Records, as_array, each
from ._extension import lib
from ._results import BEGIN
from ._world import World

# The columns of the array that holds each row's shape. NaN is a size that the row does not have.
_RADIUS, _HALF_HEIGHT, _HALF_X, _HALF_Y, _HALF_Z = range(5)


def encounters(
    frame: ArrayLike,
    id: ArrayLike,
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike = 0,
    *,
    radius: ArrayLike = np.nan,
    half_height: ArrayLike = np.nan,
    half_x: ArrayLike = np.nan,
    half_y: ArrayLike = np.nan,
    half_z: ArrayLike = np.nan,
    yaw: ArrayLike = 0,
    absent: Literal["destroy", "keep"] = "destroy",
    lost: Literal["refuse", "absent"] = "refuse",
    threads: int = 1,
) -> Records:
    """Each unbroken run of frames in which two objects overlap, as `overlap run` finds them.

    The arguments are a table's columns, with a row for each object in each frame, in any order. From `x` on,
    a single number stands for a whole column.

    Args:
        frame: numbers or times. Each distinct one is a step.
        id: numbers or strings.
        x, y, z: the centre.
        radius: a sphere's, or with `half_height` an upright capsule's.
        half_x, half_y, half_z: half of a box's size. Boxes in one plane need no `half_z`.
        yaw: a box's heading in degrees, from x towards y.
        absent: whether an object with no row in a frame is gone, or stays where it was.
        lost: whether a row whose position or heading is NaN is refused, or is left out.

    Returns:
        A structured array of `self` and `other`, the lower id and the higher, and `first_frame` and
        `last_frame`, in both of which they overlap. It is in order of first frame and then of ids.
    """
    if absent not in ("destroy", "keep") or lost not in ("refuse", "absent"):
        raise ValueError('absent must be "destroy" or "keep", and lost must be "refuse" or "absent"')
    frames, ids = _column(frame, "frame"), _column(id, "id")
    if len(frames) != len(ids):
        raise ValueError(f"frame has {len(frames)} rows, and id has {len(ids)}")
    places = _numbers(len(ids), x=x, y=y, z=z, yaw=yaw)
    sizes = _numbers(
        len(ids), radius=radius, half_height=half_height, half_x=half_x, half_y=half_y, half_z=half_z
    )
    places[np.isnan(sizes[:, _HALF_X]), 3] = 0

    is_lost = np.isnan(places).sum(axis=1) > 0
    if lost == "refuse":
        _refuse(is_lost, 'has a position or yaw that is NaN; lost="absent" leaves such rows out')
    _check_sizes(sizes, places[:, 2], ~is_lost)
    frames, steps = _distinct(frames, ~is_lost, "frame")
    ids, objects = _distinct(ids, ~is_lost, "id")
    if any(isinstance(value, str | bytes) for value in frames):
        raise TypeError("frame must be numbers or times, not text")

    order = np.lexsort((objects, steps))
    steps, objects, kept = steps[order], objects[order], np.flatnonzero(~is_lost)[order]
    for twice in np.flatnonzero((np.diff(steps) == 0) & (np.diff(objects) == 0))[:1]:
        raise ValueError(f"the id {ids[objects[twice]]} is in frame {frames[steps[twice]]} twice")
    with World(threads) as world:
        changes = _play(world, steps, objects, places[kept], sizes[kept], absent == "keep")
    return _runs(changes, frames, ids)


def _column(value: ArrayLike, name: str) -> NDArray[Any]:
    # From a list that has strings, NumPy would make text of the numbers and NaNs too.
    column = as_array(value, name)
    if column.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {column.shape}")
    return np.array(value, object) if column.dtype.kind in "UT" else column


def _numbers(count: int, **columns: ArrayLike) -> Floats:
    table = np.column_stack([each(value, name, count) for name, value in columns.items()])
    for name, column in zip(columns, table.T, strict=True):
        _refuse(np.isinf(column), f"has an infinite {name}")
    return table


def _refuse(wrong: NDArray[np.bool_], fault: str) -> None:
    if wrong.any():
        raise ValueError(f"row {wrong.argmax()} {fault}")


def _check_sizes(sizes: Floats, z: Floats, kept: NDArray[np.bool_]) -> None:
    has = ~np.isnan(sizes)
    is_box = has[:, _HALF_X:].any(axis=1)
    whole = np.where(is_box, has[:, _HALF_X] & has[:, _HALF_Y], has[:, _RADIUS])
    _refuse(kept & ~whole, "has no size: give radius, or half_x and half_y")
    _refuse(kept & is_box & has[:, :_HALF_X].any(axis=1), "has the sizes of both a box and a round shape")
    _refuse(kept & (sizes < 0).any(axis=1), "has a negative size")
    flat = kept & is_box & ~has[:, _HALF_Z]
    if flat.any():
        _refuse(flat & (z != z[flat][0]), "has another z, so boxes need half_z or would pass over each other")


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def _distinct(column: NDArray[Any], kept: NDArray[np.bool_], name: str) -> tuple[NDArray[Any], Integers]:
    """The distinct values of the kept rows, ascending, and the place of each row's among them."""
    if column.dtype != object:
        _refuse(kept & (column != column), f"has no {name}")
        return np.unique(column[kept], return_inverse=True)
    # Hashing objects is many times as quick as sorting them all.
    values = column[kept].tolist()
    distinct = set(values)
    if any(map(_is_missing, distinct)):
        _refuse(kept & np.array([_is_missing(value) for value in column]), f"has no {name}")
    ordered = sorted(distinct, key=lambda value: (isinstance(value, str), value))
    places = {value: place for place, value in enumerate(ordered)}
    return np.fromiter(ordered, object), np.fromiter(map(places.__getitem__, values), np.int64)


def _quaternions(yaws: Floats) -> Floats:
    """By the library's own trigonometry, so that boxes which only just touch do so on every machine."""
    distinct, places = np.unique(yaws, return_inverse=True)
    turns = (lib.ovl_quat_from_angles(0, yaw, 0) for yaw in distinct.tolist())
    return np.array([(turn.x, turn.y, turn.z, turn.w) for turn in turns]).reshape(-1, 4)[places]


def _add(world: World, ids: Integers, positions: Floats, rotations: Floats, sizes: Floats) -> None:
    is_box, is_capsule = sizes[:, _HALF_X] >= 0, sizes[:, _HALF_HEIGHT] >= 0
    if (rows := is_box).any():
        world.add_boxes(
            positions[rows], sizes[rows, _HALF_X:].clip(0), ids=ids[rows], rotations=rotations[rows]
        )
    if (rows := is_capsule).any():
        world.add_capsules(positions[rows], sizes[rows, _RADIUS], sizes[rows, _HALF_HEIGHT], ids=ids[rows])
    if (rows := ~is_box & ~is_capsule).any():
        world.add_spheres(positions[rows], sizes[rows, _RADIUS], ids=ids[rows])


def _play(
    world: World, steps: Integers, objects: Integers, places: Floats, sizes: Floats, keep_absent: bool
) -> Integers:
    """Rows of the lower object, the higher, the step, and 1 for a begin or -1 for an end."""
    changes = []

    def step(number: int) -> None:
        events = world.step()
        pairs = np.sort(np.column_stack((events["self"], events["other"])))
        signs = np.where(events["kind"] == BEGIN, 1, -1)
        changes.append(np.column_stack((pairs, np.full(len(events), number), signs)))

    positions, rotations = places[:, :3], _quaternions(places[:, 3])
    sizes, turns = np.nan_to_num(sizes, nan=-1), places[:, 3].any()
    latest_row = np.full(objects.max(initial=0) + 1, -1)
    living = objects[:0]
    starts = np.flatnonzero(np.diff(steps, prepend=-1, append=-1))
    for number, (start, end) in enumerate(pairwise(starts)):
        rows, present = np.arange(start, end), objects[start:end]
        before = latest_row[present]
        latest_row[present] = rows
        gone = living[:0] if keep_absent else living[latest_row[living] < start]
        latest_row[gone] = -1
        living = present

        # One that changes size is made again, as sizes cannot be queued in bulk.
        same = (before >= 0) & (sizes[before] == sizes[rows]).all(axis=1)
        if len(removed := np.append(gone, present[(before >= 0) & ~same])):
            world.remove(removed)
        moved, added = rows[same], rows[~same]
        world.queue_moves(objects[moved], positions[moved], rotations[moved] if turns else None)
        step(number)
        # Those that are added meet the others at once, so they wait until the others are in place.
        if len(added):
            _add(world, objects[added], positions[added], rotations[added], sizes[added])
            step(number)
    world.remove(world.ids())
    step(int(steps.max(initial=-1)) + 1)
    return np.concatenate(changes)


def _runs(changes: Integers, frames: NDArray[Any], ids: NDArray[Any]) -> Records:
    """Pairs each begin with its end. An end and a begin in one step cancel, as after a change of size."""
    changes = changes[np.lexsort(changes[:, 2::-1].T)]
    firsts = np.flatnonzero(np.diff(changes[:, :3], axis=0, prepend=-1).any(axis=1))
    changes = changes[firsts[np.add.reduceat(changes[:, 3], firsts) != 0]]
    order = np.argsort(changes[::2, 2], kind="stable")
    begins, ends = changes[::2][order], changes[1::2][order]
    columns = {
        "self": ids[begins[:, 0]],
        "other": ids[begins[:, 1]],
        "first_frame": frames[begins[:, 2]],
        "last_frame": frames[ends[:, 2] - 1],
    }
    result = np.empty(len(begins), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        result[name] = column
    return result
