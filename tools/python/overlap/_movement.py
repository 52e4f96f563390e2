"""Moves, sweeps and characters."""

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Records, each, each_or_none, rows, transform
from ._core import HasCore, exclusive
from ._extension import ffi, lib
from ._library import define, layout, pointer, refusal
from ._results import found, packed_fields

_C_HIT, _C_CHARACTER = layout("ovl_hit"), layout("ovl_character_info")
_CHARACTER = np.dtype(
    [(name, np.int64 if name == "ground" else kind) for name, kind in packed_fields(_C_CHARACTER)]
)


class Movement(HasCore):
    """The part of a World that moves its components."""

    @exclusive
    def queue_moves(
        self,
        ids: ArrayLike,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        *,
        sweep: bool = False,
    ) -> None:
        """Queues (n, 3) positions, quaternions (x, y, z, w) or both, for the next step.

        With `sweep`, each touches what lies on its way and stops at a blocker. The oldest goes first.
        """
        handles = self._core.handles(ids)
        definition = define(
            "bulk_move_def",
            count=len(handles),
            components=handles,
            positions=None if positions is None else rows(positions, "positions", len(handles)),
            rotations=each_or_none(rotations, "rotations", len(handles), 4),
            sweep=sweep,
        )
        self._core.check(lib.ovl_queue_moves(self._core.pointer, definition, ffi.NULL))

    @exclusive
    def move(
        self,
        id: int,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        *,
        sweep: bool = False,
        teleport: bool = False,
        ignore: ArrayLike = (),
    ) -> np.void | None:
        """Moves one component now, and returns what blocked its sweep, if anything did, as `cast` would.

        A sweep passes through the ids in `ignore`. With `teleport` it jumps, and so carries no character.
        """
        core = self._core
        given = {lib.OVL_POSITION: position, lib.OVL_ROTATION: rotation, lib.OVL_SCALE: scale}
        ignored = core.actors(ignore)
        definition = define(
            "move_def",
            parts=sum(part for part, value in given.items() if value is not None),
            transform=transform(position, rotation, scale),
            sweep=sweep,
            teleport=teleport,
            ignore=ignored,
            ignore_count=len(ignored),
        )
        hit = np.zeros(1, _C_HIT)
        status = lib.ovl_move(core.pointer, core.component(id), definition, pointer(hit))
        return core.outcome(status, lambda: found(hit, "contact")[0] if hit["component"][0] else None)

    @exclusive
    def set_characters(
        self,
        ids: ArrayLike,
        *,
        step_height: float | None = None,
        slope: float | None = None,
        gravity: float | None = None,
        fall_speed: float | None = None,
    ) -> None:
        """Makes capsules characters, or changes the settings that are given. `slope` is in degrees.

        They are set in order, so a refusal leaves those before it set.
        """
        definition = define(
            "character_def", step_height=step_height, slope=slope, gravity=gravity, fall_speed=fall_speed
        )
        components = self._core.components(ids)
        for component in components:
            self._core.check(lib.ovl_set_character(self._core.pointer, component, definition))

    @exclusive
    def queue_walks(
        self,
        ids: ArrayLike,
        velocities: ArrayLike,
        seconds: float,
        *,
        jumps: ArrayLike | None = None,
        rises: ArrayLike | None = None,
        half_heights: ArrayLike | None = None,
    ) -> None:
        """Queues characters' walks for the next step. Each argument is one value for them all, or n.

        `jumps` are upward speeds that are taken only on the ground, and `rises` anywhere. `half_heights` make
        them crouch or stand.
        """
        handles = self._core.handles(ids)
        count = len(handles)
        definition = define(
            "bulk_walk_def",
            count=count,
            seconds=seconds,
            components=handles,
            velocities=each(velocities, "velocities", count, 3),
            jumps=each_or_none(jumps, "jumps", count),
            rises=each_or_none(rises, "rises", count),
            half_heights=each_or_none(half_heights, "half_heights", count),
        )
        self._core.check(lib.ovl_queue_walks(self._core.pointer, definition, ffi.NULL))

    @exclusive
    def characters(self, ids: ArrayLike) -> Records:
        """Characters' settings and how their last walks left them, with the fields of ovl_character_info.

        Among them are `velocity`, `crushed`, `met_wall`, and `ground`, which is an id or NOTHING.
        """
        core = self._core
        components = core.components(ids)
        infos = np.zeros(len(components), _C_CHARACTER)
        first = pointer(infos, "ovl_character_info *")
        for place, component in enumerate(components):
            if status := lib.ovl_get_character(core.pointer, component, first + place):
                error = refusal(status)
                error.add_note(f"Entry {place} of ids could not be read as a character.")
                raise error
        result = np.empty(len(infos), _CHARACTER)
        for name, _ in packed_fields(_C_CHARACTER):
            result[name] = core.ids.of(infos[name].copy()) if name == "ground" else infos[name]
        return result
