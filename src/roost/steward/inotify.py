"""Linux's inotify. One instance serves all checkouts, since a user may have only 128."""

import ctypes
import os
import struct
import threading
from collections.abc import Callable, Iterator
from typing import TypeAlias

# It is given the number of the watch, a name in that folder, and whether folders came or went.
Listener: TypeAlias = Callable[[int, str, bool], None]

_MODIFY, _ATTRIB, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x4, 0x40, 0x80, 0x100, 0x200
_DELETE_SELF, _MOVE_SELF, _OVERFLOW, _IGNORED = 0x400, 0x800, 0x4000, 0x8000
_ONLY_FOLDER, _SKIP_UNLINKED, _IS_FOLDER = 0x1000000, 0x4000000, 0x40000000
_CHANGES = _MODIFY | _ATTRIB | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _DELETE_SELF | _MOVE_SELF
_RESHAPES = _IS_FOLDER | _DELETE_SELF | _MOVE_SELF | _OVERFLOW
_EVENT = struct.Struct("iIII")


class Inotify:
    def __init__(self) -> None:
        """Raises OSError where there is none to be had."""
        self._libc = ctypes.CDLL(None, use_errno=True)
        if not hasattr(self._libc, "inotify_init1"):
            raise OSError("this system has no inotify")
        self._descriptor = _checked(self._libc.inotify_init1(os.O_CLOEXEC))
        self._listeners: dict[int, set[Listener]] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._dispatch, name="inotify", daemon=True).start()

    def add(self, folder: str, listener: Listener) -> int:
        """Returns the number of the watch, which is the same each time for one folder."""
        mask = _CHANGES | _ONLY_FOLDER | _SKIP_UNLINKED
        with self._lock:
            number = _checked(self._libc.inotify_add_watch(self._descriptor, os.fsencode(folder), mask))
            self._listeners.setdefault(number, set()).add(listener)
        return number

    def remove(self, number: int, listener: Listener) -> None:
        with self._lock:
            listeners = self._listeners.get(number, set())
            listeners.discard(listener)
            if not listeners and self._listeners.pop(number, None) is not None:
                self._libc.inotify_rm_watch(self._descriptor, number)

    def _dispatch(self) -> None:
        while True:
            for number, mask, name in _events(os.read(self._descriptor, 1 << 16)):
                with self._lock:
                    if mask & _IGNORED:
                        self._listeners.pop(number, None)
                    everyone = self._listeners.values() if mask & _OVERFLOW else ()
                    listeners = self._listeners.get(number, set()).union(*everyone)
                for listener in listeners:
                    listener(number, name, bool(mask & _RESHAPES))


def _events(data: bytes) -> Iterator[tuple[int, int, str]]:
    end = 0
    while end < len(data):
        number, mask, _cookie, size = _EVENT.unpack_from(data, end)
        end += _EVENT.size + size
        yield number, mask, os.fsdecode(data[end - size : end].rstrip(b"\0"))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
