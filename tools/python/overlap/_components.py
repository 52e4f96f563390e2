"""Making, changing, reading and destroying components."""

from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, Integers, each, each_or_none, id_list, rows
from ._core import HasCore, exclusive
from ._extension import ffi, lib
from ._filters import Filter, filter_struct
from ._library import check, define, pointer
from ._shapes import Box, Capsule, Shape, Sphere, shape_fields


class Options(TypedDict, total=False):
    """What every call that adds components takes: see `World.add`."""

    ids: ArrayLike | None
    rotations: ArrayLike | None
    scales: ArrayLike | None
    filter: Filter | str
    ignores: ArrayLike


class Components(HasCore):
    """The part of a World that holds its components."""

    def add(self, shape: Shape, positions: ArrayLike, **options: Unpack[Options]) -> Integers:
        """Puts a shape at each of (n, 3) positions, and returns their ids. What they overlap begins at once.

        Options:
            ids: n integers from 0. By default they count on from the highest so far.
            rotations: a quaternion (x, y, z, w), or n of them.
            scales: three factors, or n rows of them.
            filter: a Filter, or a profile's name. By default they overlap everything.
            ignores: ids that they neither overlap nor block.
        """
        return self._add(shape, rows(positions, "positions"), None, **options)

    def add_spheres(self, positions: ArrayLike, radius: ArrayLike, **options: Unpack[Options]) -> Integers:
        """As `add`, with a radius or n of them."""
        positions = rows(positions, "positions")
        return self._add(Sphere(0), positions, each(radius, "radius", len(positions)), **options)

    def add_boxes(
        self, positions: ArrayLike, half_extents: ArrayLike, **options: Unpack[Options]
    ) -> Integers:
        """As `add`, with three half extents or n rows of them."""
        positions = rows(positions, "positions")
        sizes = each(half_extents, "half_extents", len(positions), 3)
        return self._add(Box((0, 0, 0)), positions, sizes, **options)

    def add_capsules(
        self, positions: ArrayLike, radius: ArrayLike, half_height: ArrayLike, **options: Unpack[Options]
    ) -> Integers:
        """As `add`, for capsules along z, with one or n of each size. The half height includes the cap."""
        positions = rows(positions, "positions")
        sizes = each(radius, "radius", len(positions)), each(half_height, "half_height", len(positions))
        return self._add(Capsule(0, 0), positions, np.column_stack(sizes), **options)

    @exclusive
    def _add(
        self,
        shape: Shape,
        positions: Floats,
        sizes: Floats | None,
        *,
        ids: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        filter: Filter | str = Filter.profile,
        ignores: ArrayLike = (),
    ) -> Integers:
        core, count = self._core, len(positions)
        new = np.array(id_list(core.ids.next + np.arange(count, dtype=np.uint64) if ids is None else ids))
        if len(new) != count:
            raise ValueError(f"there are {len(new)} ids for {count} positions")
        core.ids.check_new(new)
        ignored, struct = core.actors(ignores), filter_struct(filter)
        shared = define(
            "component_def",
            filter=struct[0],
            ignores=ignored,
            ignore_count=len(ignored),
            **shape_fields(shape),
        )
        handles = np.zeros(count, np.uint64)
        definition = define(
            "bulk_component_def",
            count=count,
            shared=shared,
            positions=positions,
            rotations=each_or_none(rotations, "rotations", count, 4),
            scales=each_or_none(scales, "scales", count, 3),
            sizes=sizes,
            user_data=new,
            components=handles,
        )
        # A Ctrl-C is raised as the call returns, and must not leave components that have no id.
        try:
            status = lib.ovl_create_components(core.pointer, definition, ffi.NULL)
        finally:
            core.ids.add(new[handles != 0], handles[handles != 0])
        return core.outcome(status, lambda: new)

    @exclusive
    def remove(self, ids: ArrayLike) -> None:
        """Destroys components, which ends their overlaps."""
        core, ids = self._core, id_list(ids)
        handles = core.handles(ids).copy()
        core.ids.remove(ids)
        components = pointer(handles, "ovl_component *")
        status = lib.ovl_destroy_components(core.pointer, components, len(handles), 0, ffi.NULL)
        core.outcome(status, lambda: None)

    @exclusive
    def change(
        self,
        id: int,
        *,
        shape: Shape | None = None,
        filter: Filter | str | None = None,
        ignores: ArrayLike | None = None,
    ) -> None:
        """Replaces what is given of a component's shape, filter and ignored ids, and updates it at once."""
        core = self._core
        fields: dict[str, Any] = {} if shape is None else dict(shape_fields(shape))
        if "shape" in fields:
            fields["shape"] = ffi.new("ovl_shape *", fields["shape"])
        if filter is not None:
            fields["filter"] = filter_struct(filter)
        if ignores is not None:
            ignored = core.actors(ignores)
            fields.update(set_ignores=True, ignores=ignored, ignore_count=len(ignored))
        status = lib.ovl_change_component(core.pointer, core.component(id), define("change_def", **fields))
        core.outcome(status, lambda: None)

    @exclusive
    def ids(self) -> Integers:
        """The id of every component, ascending."""
        return self._core.ids.living()

    def positions(self, ids: ArrayLike) -> Floats:
        """Where components are, as an (n, 3) array."""
        return self._transforms(ids, "positions", 3)

    def rotations(self, ids: ArrayLike) -> Floats:
        """How components are turned, as an (n, 4) array of quaternions (x, y, z, w)."""
        return self._transforms(ids, "rotations", 4)

    @exclusive
    def _transforms(self, ids: ArrayLike, part: str, width: int) -> Floats:
        handles = self._core.handles(ids)
        result = np.empty((len(handles), width))
        definition = define("bulk_transform_def", count=len(handles), components=handles, **{part: result})
        self._core.check(lib.ovl_get_transforms(self._core.pointer, definition, ffi.NULL))
        return result

    @exclusive
    def links(self) -> Integers:
        """The pairs that overlap, each once, as an (m, 2) array of ids."""
        world, count = self._core.pointer, ffi.new("size_t *")
        check(lib.ovl_get_links(world, define("bulk_link_def"), count))
        pairs = np.empty((count[0], 2), np.int64)
        check(lib.ovl_get_links(world, define("bulk_link_def", capacity=len(pairs), user_data=pairs), count))
        return pairs
