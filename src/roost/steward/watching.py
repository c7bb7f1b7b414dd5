"""Saying when a checkout may have changed. Whether it has is for a snapshot to find out."""

import contextlib
import threading
import time
from collections.abc import Callable

from roost.git.layout import open_checkout
from roost.git.unignored import unignored_folders
from roost.model.errors import Refusal
from roost.steward.inotify import Inotify, Listener

# inotify misses some changes: to a global ignore file, inside a submodule, from another machine.
_RESCAN_SECONDS = 60


class Watches:
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._watches: dict[str, _Watch] = {}
        self._inotify: Inotify | None = None
        self._lock = threading.Lock()

    def watch(self, path: str, settle: float, longest: float) -> None:
        """Announce a change after `settle` seconds of quiet, or `longest` after it if none comes."""
        with self._lock:
            if self._inotify is None:
                with contextlib.suppress(OSError):
                    self._inotify = Inotify()
            if path not in self._watches:
                self._watches[path] = _Watch(path, self._inotify, self._announce, settle, longest)
            watch = self._watches[path]
            watch.settle, watch.longest = settle, longest
        watch.ready.wait()

    def unwatch(self, path: str) -> None:
        with self._lock:
            if watch := self._watches.pop(path, None):
                watch.stop()


class _Watch:
    def __init__(
        self,
        path: str,
        inotify: Inotify | None,
        announce: Callable[[str], None],
        settle: float,
        longest: float,
    ) -> None:
        self.settle, self.longest = settle, longest
        self.ready = threading.Event()
        self._path, self._inotify, self._announce = path, inotify, announce
        self._held: set[tuple[int, Listener]] = set()  # empty while a timer stands in
        self._news = threading.Condition()
        self._first_change: float | None = None
        self._last_change = 0.0
        self._rescan_at = 0.0
        self._stopped = False
        threading.Thread(target=self._follow, name="watch", daemon=True).start()

    def stop(self) -> None:
        with self._news:
            self._stopped = True
            self._news.notify()

    def _follow(self) -> None:
        try:
            self._scan()
        finally:
            self.ready.set()
        while self._await_due():
            # New folders are watched first: the snapshot then has whatever came before their watch.
            if time.monotonic() >= self._rescan_at:
                self._scan()
            self._announce(self._path)
        self._release(self._held)

    def _await_due(self) -> bool:
        began = time.monotonic()
        with self._news:
            while not self._stopped:
                if not self._held:
                    due = began + min(self.longest, max(2 * self.settle, 1))
                elif self._first_change is None:
                    due = self._rescan_at
                else:
                    due = min(self._last_change + self.settle, self._first_change + self.longest)
                if (remaining := due - time.monotonic()) <= 0:
                    self._first_change = None
                    return True
                self._news.wait(remaining)
        return False

    def _on_file(self, name: str, reshaped: bool) -> None:
        with self._news:
            self._last_change = time.monotonic()
            if reshaped or name in (".gitignore", ".git"):
                self._rescan_at = 0
            if self._first_change is None:
                self._first_change = self._last_change
                self._news.notify()

    def _on_git_file(self, name: str, _reshaped: bool) -> None:
        if name in ("HEAD", "HEAD.lock", "index"):  # git locks HEAD to move the branch that it names
            self._on_file(name, name == "index")  # `git add --force` can open up an ignored folder

    def _scan(self) -> None:
        self._rescan_at = time.monotonic() + _RESCAN_SECONDS
        if self._inotify is None:
            return
        held: set[tuple[int, Listener]] = set()
        try:
            checkout = open_checkout(self._path)
            held.add((self._inotify.add(checkout.git_dir, self._on_git_file), self._on_git_file))
            for folder in unignored_folders(checkout.git):
                with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    held.add((self._inotify.add(folder, self._on_file), self._on_file))
        except (OSError, Refusal):
            # Watches have run out, or git can't say. A timer needs none, and other programs do.
            self._held |= held
            held = set()
        self._release(self._held - held)
        self._held = held

    def _release(self, held: set[tuple[int, Listener]]) -> None:
        if self._inotify:
            for number, listener in held:
                self._inotify.remove(number, listener)
