"""Worlds: the step, snapshots, saves and recordings."""

import os
import weakref
from collections.abc import Iterator
from typing import NoReturn, Self

import numpy as np

from ._arguments import Records
from ._components import Components
from ._core import exclusive
from ._extension import ffi, lib
from ._ids import Ids
from ._library import check, define, pointer
from ._movement import Movement
from ._owned import Owned
from ._queries import Queries
from ._results import step_events


class Snapshot:
    """A world's state in memory, which `World.snapshot` fills and any World can restore."""

    def __init__(self) -> None:
        made = ffi.new("ovl_snapshot **")
        check(lib.ovl_create_snapshot(ffi.NULL, made))
        self._owned = Owned("snapshot", made[0], lib.ovl_destroy_snapshot)
        self._ids = Ids()
        weakref.finalize(self, self._owned.close)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Snapshot cannot be copied or pickled: use World.save")


def _owned(snapshot: Snapshot) -> Owned:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"a Snapshot is needed, not {type(snapshot).__name__}; World.load takes a save")
    return snapshot._owned


class World(Components, Movement, Queries):
    """Moving shapes, each with an id, and the links between those that overlap.

    Args:
        threads: how many share a step or a batch of queries. Results do not depend on it.
        history: how many steps are remembered, for queries with an `at`.
        centimetres_per_unit: 100 for metres. It scales characters' defaults and how far short sweeps stop.
        pull_back: whether blocked sweeps stop just short.
        max_links: the most pairs that may be linked; 0 means 8,000,000 and 32 more for each component.
        frame: the number of the first step.

    Threads that call one world take turns. It is freed by `close`, by a `with` block or when it is collected.
    """

    def __init__(
        self,
        threads: int = 1,
        *,
        history: int = 0,
        centimetres_per_unit: float = 1,
        pull_back: bool = True,
        max_links: int = 0,
        frame: int = 0,
    ) -> None:
        super().__init__(define("world_def", pull_back=pull_back, frame=frame))
        # The setters name what they refuse, which making a world cannot.
        core = self._core
        given = define(
            "world_def",
            threads=threads,
            history=history,
            centimetres_per_unit=centimetres_per_unit,
            max_links=max_links,
        )
        core.check(lib.ovl_set_threads(core.pointer, given.threads))
        core.check(lib.ovl_set_history(core.pointer, given.history))
        core.check(lib.ovl_set_centimetres_per_unit(core.pointer, given.centimetres_per_unit))
        core.check(lib.ovl_set_max_links(core.pointer, given.max_links))

    def close(self) -> None:
        """Ends any recording and frees the world. The arrays that it has returned stay as they are."""
        self._core.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled: use save and World.load")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @exclusive
    def step(self) -> Records:
        """Carries out the queued moves and walks, and returns the events since the last step, in order.

        `kind` is BEGIN, END or HIT, and `self` and `other` are ids. `destroyed` marks an end that `remove`
        caused. A hit, or a begin that is `swept`, has the fields of a contact, as `cast` gives them.
        """
        world = self._core.pointer
        return self._core.outcome(lib.ovl_step(world), lambda: step_events(world))

    @property
    def frame(self) -> int:
        """The number of the next step."""
        return int(self._core.use(lambda: lib.ovl_frame(self._core.pointer)))

    @exclusive
    def state_hash(self) -> int:
        """A hash of all that decides future events. Worlds given the same calls agree, on any machine."""
        return int(lib.ovl_state_hash(self._core.pointer))

    @exclusive
    def snapshot(self, into: Snapshot | None = None) -> Snapshot:
        """The world's state, for `restore`. Filling an earlier snapshot again is quicker than a new one."""
        snapshot = Snapshot() if into is None else into

        def fill() -> None:
            before, snapshot._ids = snapshot._ids, self._core.ids.copy()
            if status := lib.ovl_save(self._core.pointer, snapshot._owned.pointer):
                snapshot._ids = before
                check(status)

        _owned(snapshot).use(fill)
        return snapshot

    @exclusive
    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a snapshot of this or any other world, ids included. It posts no events."""

        def go_back() -> None:
            # The ids go first, since a Ctrl-C is raised as the call returns.
            before, self._core.ids = self._core.ids, snapshot._ids.copy()
            if status := lib.ovl_restore(self._core.pointer, snapshot._owned.pointer):
                self._core.ids = before
                self._core.check(status)

        _owned(snapshot).use(go_back)

    @exclusive
    def save(self) -> bytes:
        """The world as bytes that `World.load` takes, in any process and with any later release."""
        core, size = self._core, ffi.new("size_t *")
        core.check(lib.ovl_write_world_to_buffer(core.pointer, ffi.NULL, 0, size))
        room = ffi.new("char[]", size[0])
        core.check(lib.ovl_write_world_to_buffer(core.pointer, room, len(room), size))
        return bytes(ffi.buffer(room))

    @classmethod
    def load(cls, save: bytes, threads: int = 1, *, max_links: int = 0) -> Self:
        """A new world from a save. Default ids count on from the highest in it."""
        world = cls(threads, max_links=max_links)
        core, save = world._core, bytes(memoryview(save))
        core.check(lib.ovl_load_world(core.pointer, save, len(save)))
        stats = lib.ovl_get_stats(core.pointer)
        handles = np.zeros(stats.components, np.uint64)
        check(lib.ovl_get_components(core.pointer, pointer(handles), len(handles), ffi.new("size_t *")))
        infos = [core.read(component) for component in ffi.from_buffer("ovl_component[]", handles)]
        ids = np.array([info.user_data for info in infos], np.uint64).astype(np.int64)
        if len({info.actor.index for info in infos}) < len(infos):
            raise ValueError("the save has an actor with several components, which only the C API can hold")
        core.ids.check_new(ids)
        core.ids.add(ids, handles)
        return world

    @exclusive
    def start_recording(self, path: str | os.PathLike[str], *, queries: bool = True) -> None:
        """Writes the world and then every call on it to a file, for `overlap view`, `tune` and the rest."""
        self._core.start_recording(os.fspath(path), queries)

    @exclusive
    def stop_recording(self) -> None:
        """Ends any recording. If a write has failed, this or `close` raises OSError."""
        self._core.stop_recording()


def replay(recording: bytes, threads: int = 1) -> Iterator[tuple[int, Records]]:
    """Plays the bytes of a recording, and yields each step's frame number and events."""
    source = np.frombuffer(bytes(memoryview(recording)), np.uint8)
    made, preview = ffi.new("ovl_replay **"), ffi.new("ovl_replay_preview *")
    check(lib.ovl_create_replay(define("replay_def", bytes=source, byte_count=len(source)), made))
    with World(threads) as world, ffi.gc(made[0], lib.ovl_destroy_replay) as player:
        core = world._core

        def play_frame() -> Records:
            check(lib.ovl_replay_frame(player, core.pointer), lib.ovl_replay_error(player))
            return step_events(core.pointer)

        while not lib.ovl_replay_finished(player):
            check(
                lib.ovl_preview_replay(player, preview, ffi.sizeof(preview[0])), lib.ovl_replay_error(player)
            )
            events = core.use(play_frame)
            if preview.frame_steps:
                yield preview.frame, events
