"""Ownership of a world or snapshot: one call at a time, none once it is closed, and none torn by a fork."""

import os
import threading
import weakref
from collections.abc import Callable
from typing import TypeVar

from ._library import CData

Result = TypeVar("Result")


class Owned:
    """A pointer that is used only inside `use`, since the library runs without the GIL."""

    def __init__(self, name: str, pointer: CData, destroy: Callable[[CData], None]) -> None:
        self.pointer = pointer
        self._name = name
        self._destroy = destroy
        self._lock = threading.RLock()
        self._busy = False
        self._why_gone = "is closed"
        _everything.add(self)

    def use(self, call: Callable[[], Result]) -> Result:
        """Makes a call once other threads have finished theirs."""
        with self._lock:
            if self.pointer is None:
                raise ValueError(f"the {self._name} {self._why_gone}")
            # A signal handler can run in the middle of a call, on the thread that holds the lock.
            if self._busy:
                raise RuntimeError(f"the {self._name} is in the middle of another call on this thread")
            try:
                self._busy = True
                return call()
            finally:
                self._busy = False

    def close(self) -> None:
        """Frees it, unless that has been done."""
        with self._lock:
            if self.pointer is not None:
                self.use(self.free)

    def free(self) -> None:
        """The work of `close`."""
        pointer, self.pointer = self.pointer, None
        self._destroy(pointer)

    def after_fork(self) -> None:
        """Only the forking thread is in the child, so another's call is half done for ever."""
        self._lock = threading.RLock()
        if self._busy:
            self.pointer = None
            self._why_gone = "was in the middle of a call when this process was forked"


_everything: weakref.WeakSet[Owned] = weakref.WeakSet()


def _after_fork() -> None:
    for owned in _everything:
        owned.after_fork()


os.register_at_fork(after_in_child=_after_fork)
