"""What all of a world's calls share: the pointer and its lock, the ids, and the recording's file."""

import functools
import os
import weakref
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import id_list
from ._extension import ffi, lib
from ._ids import Handles, Ids
from ._library import CData, check, define, pointer, refusal
from ._owned import Owned, Result


class Core(Owned):
    """Apart from the World, so that it can be closed once that has been collected."""

    def __init__(self, definition: CData) -> None:
        self.ids = Ids()
        self._sink: CData = None
        self._path = ""
        made = ffi.new("ovl_world **")
        check(lib.ovl_create_world(definition, made))
        super().__init__("world", made[0], lib.ovl_destroy_world)

    def check(self, status: int) -> None:
        """Raises the refusal of a call that leaves its reason in the world."""
        check(status, lib.ovl_last_error(self.pointer))

    def outcome(self, status: int, result: Callable[[], Result]) -> Result:
        """The result of a change, which rides on the exception if a limit held back only part of it."""
        if status == lib.OVL_OK:
            return result()
        error = refusal(status, lib.ovl_last_error(self.pointer))
        if status == lib.OVL_ERROR_LIMIT and lib.ovl_was_carried_out(self.pointer):
            error.carried_out, error.result = True, result()
        raise error

    def handles(self, ids: ArrayLike) -> Handles:
        """Components as an array."""
        return self.ids.handles(id_list(ids))

    def components(self, ids: ArrayLike) -> CData:
        """Components as structs, for the calls that take one."""
        return ffi.from_buffer("ovl_component[]", self.handles(ids))

    def component(self, id: int) -> CData:
        """One component."""
        components = self.components(id)
        if len(components) != 1:
            raise ValueError(f"this call takes one id, not {len(components)}")
        return ffi.new("ovl_component *", components[0])[0]

    def read(self, component: CData) -> CData:
        """Its ovl_component_info."""
        info = ffi.new("ovl_component_info *")
        check(lib.ovl_get_component(self.pointer, component, info))
        return info

    def actors(self, ids: ArrayLike) -> Handles:
        """The actors that own these components."""
        components = self.components(ids)
        actors = np.zeros(len(components), np.uint64)
        for place, component in enumerate(components):
            info = self.read(component)
            pointer(actors, "ovl_actor *")[place] = info.actor
        return actors

    def start_recording(self, path: str, queries: bool) -> None:
        """Opens the file only once nothing else can be refused, since that empties it."""
        if self._sink is not None:
            raise ValueError(f"the world is being recorded already, to {self._path}")
        sink = ffi.new("file_sink *")
        write = ffi.addressof(lib, "write_to_sink")
        definition = define("recording_def", queries=queries, write=write, context=sink)
        check(lib.ovl_world_status(self.pointer))
        sink.descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        self._sink, self._path = sink, path
        if status := lib.ovl_start_recording(self.pointer, definition):
            self.stop_recording()
            self.check(status)

    def stop_recording(self) -> None:
        """Ends any recording, and raises what made it stop early."""
        if self._sink is None:
            return
        status = lib.ovl_stop_recording(self.pointer)
        sink, self._sink = self._sink, None
        os.close(sink.descriptor)
        if sink.error:
            raise OSError(sink.error, os.strerror(sink.error), self._path)
        self.check(status)

    def free(self) -> None:
        """Ends the recording first."""
        try:
            self.stop_recording()
        finally:
            super().free()

    def after_fork(self) -> None:
        """The recording is the parent's, so the child must not add to it."""
        super().after_fork()
        if self._sink is not None:
            os.close(self._sink.descriptor)
            self._sink.descriptor = -1
            if self.pointer is not None:
                lib.ovl_stop_recording(self.pointer)
            self._sink = None


class HasCore:
    """The base of the classes that make up a World."""

    def __init__(self, definition: CData) -> None:
        self._core = Core(definition)
        weakref.finalize(self, self._core.close)


Self = TypeVar("Self", bound=HasCore)
Arguments = ParamSpec("Arguments")


def exclusive(
    method: Callable[Concatenate[Self, Arguments], Result],
) -> Callable[Concatenate[Self, Arguments], Result]:
    """Gives a method the world to itself."""

    @functools.wraps(method)
    def in_turn(self: Self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self._core.use(lambda: method(self, *args, **kwargs))

    return in_turn
